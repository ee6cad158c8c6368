/* The delivered messages' latency in bars of one round width, which all curves share. */
#include <math.h>

#include "analysis/figures/latency_spread.h"
#include "analysis/figures/plot_kinds.h"

enum { FEWEST_BARS = 15, MOST_BARS = 80, MOST_FILLED = 3 };

struct bars {
    double from_ms, width_ms;
    size_t count;
    double *shares; /* by subject, and then by bar */
};

/* Rice's rule for the thinnest curve, at twice the count, as rounding the width up takes some. */
static struct bars choose_bars(const struct uavs_spread *spread)
{
    const double finest = 1.0 / (1 << UAVS_OCTAVE_BITS); /* of a latency: a stored bin */
    double fewest = INFINITY;
    double least_ms = INFINITY;
    double most_ms = fmin(spread->slowest_ms, spread->x.max);
    for (size_t i = 0; i < spread->chart.nsubjects; i++) {
        const struct uavs_latency *latency = uavs_spread_latency(spread, i);
        fewest = fmin(fewest, latency->delivered);
        least_ms = fmin(least_ms, latency->min_ms);
    }
    double wanted = uavs_clamp(4 * cbrt(fewest), FEWEST_BARS, MOST_BARS);
    struct bars bars = {
        .width_ms = uavs_round_step(fmax((most_ms - least_ms) / wanted, finest * spread->x.max))};
    bars.from_ms = bars.width_ms * floor(least_ms / bars.width_ms);
    bars.count = (size_t)((most_ms - bars.from_ms) / bars.width_ms) + 1;
    return bars;
}

/* A stored bin that an edge cuts is shared out, as if its messages were spread evenly. */
static void fill_bars(const struct bars *bars, const struct uavs_latency *latency, double *shares)
{
    double last = (double)bars->count - 1;
    for (size_t i = 0; i < latency->latencies.nbins; i++) {
        struct uavs_bin bin = latency->latencies.bins[i];
        struct uavs_span span = uavs_latency_span(latency, bin.bin);
        double from = (span.from_ms - bars->from_ms) / bars->width_ms;
        double to = (span.to_ms - bars->from_ms) / bars->width_ms;
        double bar = fmax(floor(from), 0);
        double within = to > bar + 1 ? (bar + 1 - from) / (to - from) : 1;
        double share = (double)bin.count / latency->delivered;
        if (bar <= last) {
            shares[(size_t)bar] += within * share;
        }
        if (bar < last) {
            shares[(size_t)bar + 1] += (1 - within) * share;
        }
    }
}

static void fit_shares(const struct bars *bars, const struct uavs_spread *spread,
                       struct uavs_axis *y)
{
    double least = 1;
    double most = 0;
    for (size_t i = 0; i < spread->chart.nsubjects * bars->count; i++) {
        double one_message = 1 / uavs_spread_latency(spread, i / bars->count)->delivered;
        least = bars->shares[i] > 0 ? fmin(least, fmax(bars->shares[i], one_message)) : least;
        most = fmax(most, bars->shares[i]);
    }
    uavs_axis_span(y, least, most);
}

/* The outline, from the foot of the first bar that has a message to the foot of the last. */
static size_t add_block(const struct bars *bars, const double *shares, const char *label,
                        struct uavs_figure *figure)
{
    size_t block = uavs_figure_block(figure, label, "latency_ms share");
    size_t first = 0;
    size_t end = bars->count;
    while (first < end && shares[first] == 0) {
        first++;
    }
    while (end > first && shares[end - 1] == 0) {
        end--;
    }
    for (size_t i = first; i <= end; i++) {
        double edge_ms = bars->from_ms + (double)i * bars->width_ms;
        uavs_figure_row(figure, (double[]){edge_ms, i > first ? shares[i - 1] : 0}, 2);
        uavs_figure_row(figure, (double[]){edge_ms, i < end ? shares[i] : 0}, 2);
    }
    return block;
}

static void draw_bars(const struct bars *bars, struct uavs_spread *spread,
                      const struct uavs_axis *y, struct uavs_figure *figure)
{
    struct uavs_chart *chart = &spread->chart;
    /* A log scale has no 0, so there an empty bar reaches only the panel's foot. */
    uavs_text_printf(&figure->commands, "foot = %.9g\nabove(share) = share > foot ? share : foot\n",
                     y->min * (1 + 1e-6));
    for (size_t i = 0; i < chart->nsubjects; i++) {
        struct uavs_legend_entry *series = &chart->series[chart->subjects[i].series];
        size_t block = add_block(bars, &bars->shares[i * bars->count], series->label, figure);
        series->pen.thickness = fmin(series->pen.thickness, 0.8);
        if (chart->nsubjects <= MOST_FILLED && !figure->as_text) {
            uavs_figure_curve(figure, block, "1:(above($2)):(foot)", UAVS_MARK_BAND, series->pen);
        }
        uavs_figure_curve(figure, block, "1:(above($2))", UAVS_MARK_LINE, series->pen);
    }
}

enum uavs_status uavs_plot_histogram(const struct uavs_plot *plot, struct uavs_sample *sample,
                                     struct uavs_figure *figure, struct uavs_error *err)
{
    struct uavs_spread spread;
    UAVS_TRY(uavs_spread_open(&spread, plot, sample, figure, err));
    struct bars bars = choose_bars(&spread);
    size_t count = spread.chart.nsubjects;
    bars.shares = uavs_arena_alloc(&sample->arena, count * bars.count, sizeof *bars.shares);
    struct uavs_axis y = {plot->ylabel, .log = plot->logy};
    if (!y.label) {
        y.label = uavs_arena_printf(&sample->arena, "Share of deliveries per %g ms", bars.width_ms);
    }
    if (!bars.shares || !y.label) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < count; i++) {
        fill_bars(&bars, uavs_spread_latency(&spread, i), &bars.shares[i * bars.count]);
    }
    fit_shares(&bars, &spread, &y);
    spread.x.min = fmin(spread.x.min, bars.from_ms);
    spread.x.max = fmax(spread.x.max, bars.from_ms + (double)bars.count * bars.width_ms);
    uavs_figure_only_panel(figure, &spread.x, &y);
    draw_bars(&bars, &spread, &y, figure);
    return uavs_spread_explain(&spread, &y, figure, err);
}
