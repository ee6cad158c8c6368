/* Sobol indices with their intervals: a panel for each metric in each cell. */
#include <math.h>

#include "analysis/figures/plot_kinds.h"
#include "analysis/sample/keys.h"
#include "analysis/sensitivity.h"

static const double row_mm = 6.5;

enum { FIRST, TOTAL, ORDERS, MOST_PANELS = 12 };
static const char *const order_names[ORDERS] = {"first-order", "total"};

struct chart {
    struct uavs_sample *sample;
    struct uavs_sensitivity *metrics;
    size_t npanels, nfactors;
    size_t *ranked; /* the factors, from the least influential to the most */
    struct uavs_axis x, y;
    bool as_text; /* each index then has a row of its own */
};

static struct uavs_pen pen_of(int order)
{
    return (struct uavs_pen){uavs_colour((size_t)order, ORDERS), .point = (size_t)order + 1,
                             .thickness = 1};
}

static struct uavs_estimate index_at(const struct chart *chart, size_t panel, size_t factor,
                                     int order)
{
    size_t ngroups = chart->sample->ngroups;
    const struct uavs_indices *indices =
        &chart->metrics[panel / ngroups].indices[panel % ngroups * chart->nfactors + factor];
    return order == FIRST ? indices->first : indices->total;
}

static double influence_of(const struct chart *chart, size_t factor)
{
    double sum = 0;
    for (size_t panel = 0; panel < chart->npanels; panel++) {
        sum += fmax(index_at(chart, panel, factor, TOTAL).value, 0);
    }
    return sum;
}

static void rank_factors(struct chart *chart)
{
    for (size_t factor = 0; factor < chart->nfactors; factor++) {
        size_t place = factor;
        while (place > 0 &&
               influence_of(chart, chart->ranked[place - 1]) >= influence_of(chart, factor)) {
            chart->ranked[place] = chart->ranked[place - 1];
            place--;
        }
        chart->ranked[place] = factor;
    }
}

/* The panels share one scale, which holds 0 and what it can of the intervals. */
static void fit_scale(struct chart *chart)
{
    const double spare = 0.03, lowest = -0.25, highest = 1.25;
    struct uavs_axis *x = &chart->x;
    for (size_t i = 0; i < chart->npanels * chart->nfactors; i++) {
        for (int order = FIRST; order < ORDERS; order++) {
            struct uavs_estimate index =
                index_at(chart, i / chart->nfactors, i % chart->nfactors, order);
            x->min = fmin(x->min, fmin(index.value, index.lo < lowest ? lowest : index.lo));
            x->max = fmax(x->max, fmax(index.value, index.hi > highest ? highest : index.hi));
        }
    }
    double margin = spare * (x->max - x->min);
    x->min -= margin;
    x->max += margin;
}

static bool name_rows(struct chart *chart)
{
    size_t each = chart->as_text ? ORDERS : 1;
    size_t count = chart->nfactors * each;
    const char **names = uavs_arena_alloc(&chart->sample->arena, count, sizeof *names);
    for (size_t row = 0; names && row < count; row++) {
        bool is_top = row % each == each - 1;
        names[row] = is_top ? chart->metrics->factors.items[chart->ranked[row / each]] : "";
    }
    uavs_axis_name(&chart->y, names, count);
    return names;
}

static double place_of(const struct chart *chart, size_t rank, int order)
{
    const double apart = 0.17;
    if (chart->as_text) {
        return (double)(rank * ORDERS + (order == FIRST));
    }
    return (double)rank + (order == FIRST ? apart : -apart);
}

static void draw_indices(const struct chart *chart, size_t panel, int order,
                         struct uavs_figure *figure)
{
    size_t block = uavs_figure_block(figure, order_names[order], "row index index_lo index_hi");
    for (size_t rank = 0; rank < chart->nfactors; rank++) {
        struct uavs_estimate index = index_at(chart, panel, chart->ranked[rank], order);
        double row[] = {place_of(chart, rank, order), index.value, index.lo, index.hi};
        uavs_figure_row(figure, row, UAVS_COUNT(row));
    }
    uavs_figure_curve(figure, block, "3:1:($4-$3):(0)", UAVS_MARK_BARS, pen_of(order));
    uavs_figure_curve(figure, block, "2:1", UAVS_MARK_LINE, pen_of(order));
}

static const char *label_of(const struct chart *chart, size_t panel)
{
    struct uavs_sample *sample = chart->sample;
    const char *metric = chart->metrics[panel / sample->ngroups].metric;
    const char *cell = uavs_group_label(sample, panel % sample->ngroups, NULL);
    if (!cell) {
        return NULL;
    }
    return *cell
               ? uavs_arena_printf(&sample->arena, "Share of the variance of %s (%s)", metric, cell)
               : uavs_arena_printf(&sample->arena, "Share of the variance of %s", metric);
}

static enum uavs_status draw(const struct uavs_plot *plot, struct chart *chart,
                             struct uavs_figure *figure, struct uavs_error *err)
{
    chart->y.label = plot->ylabel ? plot->ylabel : "";
    double height_mm = figure->as_text
                           ? uavs_figure_lines_mm(&chart->y)
                           : uavs_figure_stretched_mm(figure, row_mm * (double)chart->nfactors);
    uavs_figure_make_room(figure, &chart->y, height_mm);
    for (size_t panel = 0; panel < chart->npanels; panel++) {
        chart->x.label = plot->xlabel && panel == 0 ? plot->xlabel : label_of(chart, panel);
        if (!chart->x.label) {
            return uavs_no_memory(err);
        }
        uavs_figure_panel(figure, &chart->x, &chart->y, height_mm);
        uavs_figure_upright(figure, "no influence", 0, &chart->y,
                            (struct uavs_pen){UAVS_GREY, .dash = 1, .thickness = 0.5});
        draw_indices(chart, panel, FIRST, figure);
        draw_indices(chart, panel, TOTAL, figure);
    }
    const struct uavs_legend_entry entries[] = {{order_names[FIRST], .pen = pen_of(FIRST)},
                                                {order_names[TOTAL], .pen = pen_of(TOTAL)}};
    uavs_figure_legend(figure, entries, ORDERS, 0);
    struct uavs_text note = {0};
    uavs_text_printf(&note, "Sobol indices, with %.10g%% intervals",
                     100 * chart->sample->confidence);
    uavs_figure_take_note(figure, &note);
    return UAVS_OK;
}

enum uavs_status uavs_plot_sensitivity(const struct uavs_plot *plot, struct uavs_sample *sample,
                                       struct uavs_figure *figure, struct uavs_error *err)
{
    if (plot->y.count == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "plot sensitivity needs the metric to explain; give --y METRIC");
    }
    struct chart chart = {sample, .as_text = figure->as_text};
    if (!(chart.metrics = uavs_arena_alloc(&sample->arena, plot->y.count, sizeof *chart.metrics))) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < plot->y.count; i++) {
        UAVS_TRY(uavs_sensitivity_measure(sample, plot->y.items[i], &chart.metrics[i], err));
    }
    chart.npanels = plot->y.count * sample->ngroups;
    chart.nfactors = chart.metrics->factors.count;
    if (chart.npanels > MOST_PANELS) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "the figure would have %zu panels; choose cells with --where, for at most "
                         "%d",
                         chart.npanels, MOST_PANELS);
    }
    fit_scale(&chart);
    if (chart.x.min == chart.x.max) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "there are no indices to draw; give --y a metric that varies");
    }
    if (!(chart.ranked = uavs_arena_alloc(&sample->arena, chart.nfactors, sizeof *chart.ranked))) {
        return uavs_no_memory(err);
    }
    rank_factors(&chart);
    return name_rows(&chart) ? draw(plot, &chart, figure, err) : uavs_no_memory(err);
}
