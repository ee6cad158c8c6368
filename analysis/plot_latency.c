/* The distribution of the delivered messages' latency, or its tail. */
#include "analysis/latency.h"
#include "analysis/plot_kinds.h"
#include "analysis/series.h"

static const struct uavs_latency *latency_of(const struct uavs_chart *chart,
                                             const struct uavs_latency *latencies, size_t subject)
{
    const struct uavs_subject *which = &chart->subjects[subject];
    return &latencies[which->group * chart->members.count + which->member];
}

static enum uavs_status find_subjects(struct uavs_chart *chart,
                                      const struct uavs_latency *latencies, struct uavs_error *err)
{
    size_t silent = 0;
    for (size_t i = 0; i < chart->sample->ngroups * chart->members.count; i++) {
        if (latencies[i].latencies.nbins == 0) {
            silent += latencies[i].present;
            continue;
        }
        UAVS_TRY(uavs_chart_add(chart, i, err));
    }
    if (chart->nsubjects == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "no message was delivered, so there is no latency to draw; "
                         "`uavs-stats latency` counts those that were lost");
    }
    if (silent > 0) {
        uavs_warn(err, UAVS_NOWHERE,
                  "%zu of %zu curves cannot be drawn, as no message was delivered; "
                  "`uavs-stats latency` shows which",
                  silent, silent + chart->nsubjects);
    }
    return UAVS_OK;
}

/* The curve is exact at the edges of the bins. The tail ends at the slowest message. */
static size_t add_block(struct uavs_figure *figure, const char *label,
                        const struct uavs_latency *latency, bool tail)
{
    size_t block = uavs_figure_block(figure, label, "latency_ms share");
    const struct uavs_bin *bins = latency->latencies.bins;
    double all = latency->delivered;
    double below = 0;
    for (size_t i = 0; i < latency->latencies.nbins; i++) {
        struct uavs_span span = uavs_latency_span(latency, bins[i].bin);
        if (i == 0 || bins[i].bin > bins[i - 1].bin + 1) {
            uavs_figure_row(figure, (double[]){span.from_ms, (tail ? all - below : below) / all},
                            2);
        }
        below += (double)bins[i].count;
        uavs_figure_row(figure, (double[]){span.to_ms, (tail ? fmax(all - below, 1) : below) / all},
                        2);
    }
    return block;
}

static void fit_axes(const struct uavs_chart *chart, const struct uavs_latency *latencies,
                     struct uavs_axis *x, struct uavs_axis *y)
{
    const double spare = 0.03;
    double most_delivered = 2;
    x->min = INFINITY;
    for (size_t i = 0; i < chart->nsubjects; i++) {
        const struct uavs_latency *latency = latency_of(chart, latencies, i);
        x->min = fmin(x->min, latency->min_ms);
        x->max = fmax(x->max, latency->max_ms);
        most_delivered = fmax(most_delivered, latency->delivered);
    }
    /* Detail within a bin is not known, so the axis never spreads one wide. */
    double margin_ms = spare * fmax(x->max - x->min, x->max > 0 ? x->max / 4 : 1);
    x->min = x->min < x->max / 4 ? 0 : x->min - margin_ms;
    x->max += margin_ms;
    y->min = y->log ? fmin(0.1, 0.7 / most_delivered) : 0;
    y->max = y->log ? 1.2 : 1.01;
}

enum uavs_status uavs_plot_latency(const struct uavs_plot *plot, struct uavs_sample *sample,
                                   struct uavs_figure *figure, struct uavs_error *err)
{
    struct uavs_latency *latencies;
    struct uavs_chart chart = {
        .sample = sample, .member_name = "flow", .members = sample->flows, .lines = true};
    const struct uavs_facet *by;
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_FLOW, err));
    UAVS_TRY(uavs_latency_measure(sample, &latencies, err));
    UAVS_TRY(find_subjects(&chart, latencies, err));
    UAVS_TRY(uavs_chart_find_facets(&chart, err));
    UAVS_TRY(uavs_chart_facet(&chart, "--by", plot->by, &by, err));
    UAVS_TRY(uavs_chart_find_series(&chart, NULL, by, err));

    const char *flow = uavs_chart_only_member(&chart);
    struct uavs_axis x = {.label = plot->xlabel};
    struct uavs_axis y = {.label = plot->ylabel, .log = plot->logy};
    if (!x.label) {
        x.label =
            flow ? uavs_arena_printf(&sample->arena, "Latency of %s (ms)", flow) : "Latency (ms)";
    }
    if (!x.label) {
        return uavs_no_memory(err);
    }
    if (!y.label) {
        y.label = plot->logy ? "Share of deliveries (1 − CDF)" : "Share of deliveries (CDF)";
    }
    fit_axes(&chart, latencies, &x, &y);
    uavs_figure_only_panel(figure, &x, &y);
    for (size_t i = 0; i < chart.nsubjects; i++) {
        const struct uavs_legend_entry *series = &chart.series[chart.subjects[i].series];
        size_t block = add_block(figure, series->label, latency_of(&chart, latencies, i), y.log);
        uavs_figure_curve(figure, block, "1:2", UAVS_MARK_LINE, series->pen);
    }
    uavs_chart_legend(&chart, figure);
    return UAVS_OK;
}
