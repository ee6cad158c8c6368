/* A figure's data, and the curves that draw it, in ink or in characters. */
#include <math.h>
#include <string.h>

#include "analysis/figures/figure.h"
#include "analysis/print/escape.h"
#include "base/memory.h"

/* What gnuplot's dumb terminal draws its line types with. */
static const char line_glyphs[] = "*#$%@&=";
static const char marker_glyphs[] = "ox^vnzsabcdefghkmpqrtuwyABCDEFGHJKLMNPQRSTUVWYZ";

enum { LINE_GLYPHS = sizeof line_glyphs - 1, MARKER_GLYPHS = sizeof marker_glyphs - 1 };
enum { DOTTED = 0, RULED = -1 }; /* line types: dots; - and | */

size_t uavs_figure_block(struct uavs_figure *figure, const char *label, const char *columns)
{
    uavs_text_printf(&figure->data, "%s# index %zu: ", figure->nblocks > 0 ? "\n\n" : "",
                     figure->nblocks);
    uavs_escape_gnuplot(&figure->data, label);
    uavs_text_printf(&figure->data, "\n# %s\n", columns);
    return figure->nblocks++;
}

void uavs_figure_row(struct uavs_figure *figure, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uavs_text_add(&figure->data, i > 0 ? " " : "");
        if (isfinite(values[i])) {
            uavs_text_printf(&figure->data, "%.9g", values[i]);
        } else {
            uavs_text_add(&figure->data, "NaN");
        }
    }
    uavs_text_add(&figure->data, "\n");
}

static void add_line_style(struct uavs_text *out, struct uavs_pen pen)
{
    static const char *const dashes[] = {"solid", "(6,5)",         "(1,4)", "(8,4,1,4)",
                                         "(3,7)", "(8,4,1,4,1,4)", "(13,5)"};
    uavs_text_printf(out, " lc rgb \"#%06x\" lw %.2g*stroke dt %s", pen.rgb, pen.thickness,
                     dashes[(pen.dash - 1) % UAVS_COUNT(dashes)]);
}

static void add_point_style(struct uavs_text *out, struct uavs_pen pen)
{
    /* gnuplot's filled circle, square, triangles and diamond; a cross; and a star. */
    static const int points[] = {7, 5, 9, 11, 13, 2, 3};
    uavs_text_printf(out, " pt %d ps %.2g*marker", points[(pen.point - 1) % UAVS_COUNT(points)],
                     pen.thickness);
}

static void add_ink(struct uavs_text *out, enum uavs_mark mark, struct uavs_pen pen)
{
    if (mark == UAVS_MARK_BAND) {
        uavs_text_printf(out, "filledcurves fc rgb \"#%06x\" fs transparent solid 0.2 noborder",
                         pen.rgb);
    } else if (mark == UAVS_MARK_BARS) {
        uavs_text_printf(
            out, "vectors heads size screen 0.8/width, 90 fixed lc rgb \"#%06x\" lw 0.7*stroke",
            pen.rgb);
    } else if (mark == UAVS_MARK_TILES) {
        /* The border hides the seams that smoothing would leave. */
        uavs_text_add(out, "boxxyerror lc rgb variable lw 0.3*stroke fs solid 1 border");
    } else if (mark == UAVS_MARK_SHAPES) {
        uavs_text_printf(out,
                         "filledcurves closed lc rgb \"#%06x\" lw %.2g*stroke fs solid 1 border",
                         pen.rgb, pen.thickness);
    } else if (pen.dash == 0) {
        uavs_text_printf(out, "points lc rgb \"#%06x\" lw 0.6*stroke", pen.rgb);
        add_point_style(out, pen);
    } else {
        uavs_text_add(out, pen.point > 0 ? "linespoints" : "lines");
        add_line_style(out, pen);
        if (pen.point > 0) {
            add_point_style(out, pen);
        }
    }
}

/* Colours are numbered as they come. Black lines have only their dashes to tell them apart. */
static size_t ink_number(struct uavs_figure *figure, struct uavs_pen pen)
{
    uint32_t ink = pen.rgb != 0 ? pen.rgb : (uint32_t)pen.dash;
    size_t number = 0;
    while (number < figure->ninks && figure->inks[number] != ink) {
        number++;
    }
    if (number == figure->ninks && number < UAVS_COUNT(figure->inks)) {
        figure->inks[figure->ninks++] = ink;
    }
    return number;
}

struct glyphs {
    int line_type;
    char line, marker; /* 0 for none */
};

/* A line's character stands for its colour. When those run out, lines are dotted and lettered. */
static struct glyphs glyphs_of(struct uavs_figure *figure, struct uavs_pen pen)
{
    struct glyphs glyphs = {DOTTED, pen.dash > 0 ? '.' : 0, 0};
    size_t point = pen.point;
    if (pen.dash > 0 && pen.rgb != UAVS_GREY) {
        size_t ink = ink_number(figure, pen);
        if (ink < LINE_GLYPHS) {
            glyphs = (struct glyphs){(int)ink + 1, line_glyphs[ink], 0};
        } else if (point == 0) {
            point = ink + 1;
        }
    }
    if (point > 0) {
        glyphs.marker = marker_glyphs[(point - 1) % MARKER_GLYPHS];
    }
    return glyphs;
}

struct uavs_swatch_text uavs_figure_swatch_text(struct uavs_figure *figure, struct uavs_pen pen)
{
    struct glyphs glyphs = glyphs_of(figure, pen);
    struct uavs_swatch_text swatch = {"   "};
    if (glyphs.line) {
        memset(swatch.text, glyphs.line, strlen(swatch.text));
    }
    if (glyphs.marker) {
        swatch.text[1] = glyphs.marker;
    }
    return swatch;
}

static void add_glyphs(struct uavs_figure *figure, enum uavs_mark mark, struct uavs_pen pen)
{
    struct uavs_text *out = &figure->commands;
    if (mark == UAVS_MARK_BARS) {
        uavs_text_printf(out, "vectors nohead lt %d", RULED);
        return;
    }
    if (mark == UAVS_MARK_TILES) {
        uavs_text_add(out, "dots");
        return;
    }
    struct glyphs glyphs = glyphs_of(figure, pen);
    uavs_text_printf(out, "%s%s lt %d", glyphs.line ? "lines" : "", glyphs.marker ? "points" : "",
                     glyphs.line_type);
    if (glyphs.marker) {
        uavs_text_printf(out, " pt \"%c\"", glyphs.marker);
    }
}

static void begin_curve(struct uavs_figure *figure, size_t block)
{
    uavs_text_printf(&figure->commands, "%s data index %zu using ",
                     figure->ncurves++ > 0 ? ", \\\n    " : "plot", block);
}

/* Filled with characters, a band would hide what is in it. */
static void dot_edges(struct uavs_figure *figure, size_t block, const char *columns)
{
    const char *low = strchr(columns, ':');
    const char *high = strrchr(columns, ':');
    begin_curve(figure, block);
    uavs_text_printf(&figure->commands, "%.*s with lines lt %d", (int)(high - columns), columns,
                     DOTTED);
    begin_curve(figure, block);
    uavs_text_printf(&figure->commands, "%.*s%s with lines lt %d", (int)(low - columns), columns,
                     high, DOTTED);
}

void uavs_figure_curve(struct uavs_figure *figure, size_t block, const char *columns,
                       enum uavs_mark mark, struct uavs_pen pen)
{
    if (figure->as_text && mark == UAVS_MARK_BAND) {
        dot_edges(figure, block, columns);
        return;
    }
    begin_curve(figure, block);
    bool blank = figure->as_text && mark == UAVS_MARK_TILES;
    uavs_text_printf(&figure->commands, "%s with ", blank ? "1:(-2)" : columns);
    if (figure->as_text) {
        add_glyphs(figure, mark, pen);
    } else {
        add_ink(&figure->commands, mark, pen);
    }
}

void uavs_figure_upright(struct uavs_figure *figure, const char *label, double x,
                         const struct uavs_axis *y, struct uavs_pen pen)
{
    size_t block = uavs_figure_block(figure, label, "x y");
    uavs_figure_row(figure, (double[]){x, y->min}, 2);
    uavs_figure_row(figure, (double[]){x, y->max}, 2);
    uavs_figure_curve(figure, block, "1:2", UAVS_MARK_LINE, pen);
}
