/* A figure's panels: their margins, ticks and axis labels. */
#include <math.h>
#include <stdio.h>

#include "analysis/figure.h"
#include "analysis/lettering.h"

static const double usual_aspect = 0.56; /* of a lone panel's height to the figure's width */
static const double top_mm = 3;
static const double right_mm = 5.5; /* for half of the last tick's label */
static const double tick_room_mm = 3;
static const double least_y_step_mm = 8;
static const double least_x_step_mm = 10;
static const double longest_category_mm = 32;

enum {
    MOST_PLAIN_DECADES = 3,
    MOST_STEPS = 5, /* of a short axis; rounding the step up leaves at least two */
};

/* The smallest of 1, 2 and 5 times a power of ten that is at least `least`. */
static double round_step(double least)
{
    const double slack = 1 - 1e-9;
    double decade = pow(10, floor(log10(least)));
    double times = least / decade * slack;
    return decade * (times <= 1 ? 1 : times <= 2 ? 2 : times <= 5 ? 5 : 10);
}

static int decimals_of(double step)
{
    return (int)fmax(0, ceil(-log10(step) - 1e-9));
}

static double widest_tick_mm(const struct uavs_axis *axis, double step)
{
    char low[32];
    char high[32];
    snprintf(low, sizeof low, "%.*f", decimals_of(step), axis->min);
    snprintf(high, sizeof high, "%.*f", decimals_of(step), axis->max);
    return fmax(uavs_lettering_mm(low), uavs_lettering_mm(high));
}

static double step_of(const struct uavs_axis *axis, double length_mm, bool across)
{
    double per_mm = (axis->max - axis->min) / length_mm;
    double least_mm = fmin(across ? least_x_step_mm : least_y_step_mm, length_mm / MOST_STEPS);
    double step = fmax(axis->step, round_step(per_mm * least_mm));
    double needed_mm = widest_tick_mm(axis, step) + tick_room_mm;
    return across ? fmax(step, round_step(per_mm * needed_mm)) : step;
}

void uavs_axis_span(struct uavs_axis *axis, double least, double most)
{
    const double spare = 1.05;
    const double log_spare = 1.3;
    if (!axis->log) {
        axis->min = 0;
        axis->max = most * spare;
        return;
    }
    double widening = fmax(log_spare, sqrt(10 * least / most));
    axis->min = least / widening;
    axis->max = most * widening;
    axis->fine = true;
}

static void add_power(struct uavs_text *out, int exponent, bool plain)
{
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    if (plain) {
        uavs_text_printf(out, "%g", pow(10, exponent));
        return;
    }
    char digits[16];
    snprintf(digits, sizeof digits, "%d", exponent);
    uavs_text_add(out, "10");
    for (const char *digit = digits; *digit; digit++) {
        uavs_text_add(out, *digit == '-' ? "⁻" : raised[*digit - '0']);
    }
}

static void add_log_ticks(struct uavs_text *out, const struct uavs_axis *axis, char name,
                          double length_mm)
{
    int first = (int)ceil(log10(axis->min) - 1e-9);
    int last = (int)floor(log10(axis->max) + 1e-9);
    bool plain = first >= -MOST_PLAIN_DECADES && last <= MOST_PLAIN_DECADES;
    double doubling_mm = length_mm / log2(axis->max / axis->min);
    double needed_mm = name == 'x' ? uavs_lettering_mm("1000") + 1 : UAVS_LINE_MM;
    bool fine = axis->fine && plain && first <= last && doubling_mm >= needed_mm;
    uavs_text_printf(out, "set logscale %c\nset %ctics (", name, name);
    for (int exponent = first; exponent <= last; exponent++) {
        uavs_text_add(out, exponent > first ? ", \"" : "\"");
        add_power(out, exponent, plain);
        uavs_text_printf(out, "\" 1e%d", exponent);
    }
    /* Where there is room, 2 and 5 get ticks as well. */
    for (int exponent = first - 1; fine && exponent <= last; exponent++) {
        for (int times = 2; times <= 5; times += 3) {
            double tick = times * pow(10, exponent);
            uavs_text_printf(out, ", \"%g\" %g", tick, tick);
        }
    }
    uavs_text_add(out, ")\n");
}

static void add_scale(struct uavs_text *out, const struct uavs_axis *axis, char name,
                      double length_mm)
{
    uavs_text_printf(out, "set %crange [%.12g:%.12g]\n", name, axis->min, axis->max);
    if (axis->log) {
        add_log_ticks(out, axis, name, length_mm);
    } else if (axis->ncategories == 0) {
        double step = step_of(axis, length_mm, name == 'x');
        uavs_text_printf(out, "set %ctics %g format \"%%.%df\"\n", name, step, decimals_of(step));
    }
}

/* Names go level if they fit, and else on end. Gives the height that they take. */
static double add_categories(struct uavs_figure *figure, const struct uavs_axis *x, double base_mm)
{
    double slot_mm = uavs_figure_panel_width_mm(figure) / (double)x->ncategories;
    double widest_mm = 0;
    for (size_t i = 0; i < x->ncategories; i++) {
        widest_mm = fmax(widest_mm, uavs_lettering_mm(x->categories[i]));
    }
    bool level = widest_mm + 1 <= slot_mm;
    double room_mm = level ? slot_mm : fmin(widest_mm, longest_category_mm);
    size_t stride = level ? 1 : (size_t)ceil(0.75 * UAVS_LINE_MM / slot_mm);
    uavs_text_printf(&figure->panels, "set xtics 0, %zu format \"\"\nset grid noxtics\n", stride);
    for (size_t i = 0; i < x->ncategories; i += stride) {
        uavs_lettering_label(&figure->panels, x->categories[i], room_mm,
                             figure->left_mm + ((double)i + 0.5) * slot_mm,
                             base_mm + (level ? 0.8 : 0.5) * UAVS_LINE_MM,
                             level ? "center" : "right rotate by 90");
    }
    return level ? UAVS_LINE_MM : room_mm + 1;
}

void uavs_figure_make_room(struct uavs_figure *figure, const struct uavs_axis *y, double height_mm)
{
    double ticks_mm =
        y->log ? uavs_lettering_mm("0.001") : widest_tick_mm(y, step_of(y, height_mm, false));
    figure->left_mm = fmax(figure->left_mm, UAVS_LINE_MM + 1 + ticks_mm + tick_room_mm);
}

double uavs_figure_panel_width_mm(const struct uavs_figure *figure)
{
    return figure->width_mm - figure->left_mm - right_mm;
}

void uavs_figure_panel(struct uavs_figure *figure, const struct uavs_axis *x,
                       const struct uavs_axis *y, double height_mm)
{
    struct uavs_text *out = &figure->panels;
    double width_mm = uavs_figure_panel_width_mm(figure);
    double from_mm = figure->height_mm + top_mm;
    double to_mm = from_mm + height_mm;
    uavs_text_add(out, figure->ncurves > 0 ? "\n\nunset label\n" : "");
    uavs_text_printf(out,
                     "set margins at screen %.2f/width, at screen 1-%.2f/width, "
                     "at screen 1-%.2f/height, at screen 1-%.2f/height\n",
                     figure->left_mm, right_mm, to_mm, from_mm);
    add_scale(out, x, 'x', width_mm);
    add_scale(out, y, 'y', height_mm);
    double ticks_mm = x->ncategories > 0 ? add_categories(figure, x, to_mm) : UAVS_LINE_MM;
    double label_mm = to_mm + ticks_mm + 0.9 * UAVS_LINE_MM;
    uavs_lettering_label(out, x->label, width_mm + 2 * right_mm, figure->left_mm + width_mm / 2,
                         label_mm, "center");
    uavs_lettering_label(out, y->label, height_mm + 2 * top_mm, 0.6 * UAVS_LINE_MM,
                         (from_mm + to_mm) / 2, "center rotate by 90");
    figure->height_mm = label_mm + 0.7 * UAVS_LINE_MM;
    figure->ncurves = 0;
}

void uavs_figure_only_panel(struct uavs_figure *figure, const struct uavs_axis *x,
                            const struct uavs_axis *y)
{
    double for_label_mm = fmin(ceil(uavs_lettering_mm(y->label) - 2 * top_mm), figure->width_mm);
    double height_mm = fmax(usual_aspect * figure->width_mm, for_label_mm);
    uavs_figure_make_room(figure, y, height_mm);
    uavs_figure_panel(figure, x, y, height_mm);
}
