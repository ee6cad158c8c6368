/* The cumulative distribution of the delivered messages' latency, or its tail. */
#include "analysis/figures/latency_spread.h"
#include "analysis/figures/plot_kinds.h"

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

static enum uavs_status draw(const struct uavs_plot *plot, struct uavs_sample *sample, bool tail,
                             struct uavs_figure *figure, struct uavs_error *err)
{
    struct uavs_spread spread;
    UAVS_TRY(uavs_spread_open(&spread, plot, sample, figure, err));
    const struct uavs_chart *chart = &spread.chart;
    double most_delivered = 2;
    for (size_t i = 0; i < chart->nsubjects; i++) {
        most_delivered = fmax(most_delivered, uavs_spread_latency(&spread, i)->delivered);
    }
    struct uavs_axis y = {tail ? "Share of deliveries (1 − CDF)" : "Share of deliveries (CDF)",
                          .log = plot->logy};
    y.label = plot->ylabel ? plot->ylabel : y.label;
    y.min = y.log ? fmin(0.1, 0.7 / most_delivered) : 0;
    y.max = y.log ? 1.2 : 1.01;
    uavs_figure_only_panel(figure, &spread.x, &y);
    for (size_t i = 0; i < chart->nsubjects; i++) {
        const struct uavs_legend_entry *series = &chart->series[chart->subjects[i].series];
        size_t block = add_block(figure, series->label, uavs_spread_latency(&spread, i), tail);
        uavs_figure_curve(figure, block, "1:2", UAVS_MARK_LINE, series->pen);
    }
    return uavs_spread_explain(&spread, &y, figure, err);
}

enum uavs_status uavs_plot_cdf(const struct uavs_plot *plot, struct uavs_sample *sample,
                               struct uavs_figure *figure, struct uavs_error *err)
{
    return draw(plot, sample, false, figure, err);
}

enum uavs_status uavs_plot_tail(const struct uavs_plot *plot, struct uavs_sample *sample,
                                struct uavs_figure *figure, struct uavs_error *err)
{
    struct uavs_plot logged = *plot;
    logged.logy = true;
    return draw(&logged, sample, true, figure, err);
}
