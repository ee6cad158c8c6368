/* What the figures of latency's distribution share: a curve for each flow in each group, the
 * upright lines that mark it, and a legend that says what each curve leaves out. */
#ifndef UAVS_ANALYSIS_LATENCY_SPREAD_H
#define UAVS_ANALYSIS_LATENCY_SPREAD_H

#include "analysis/figures/plot.h"
#include "analysis/figures/series.h"
#include "analysis/latency.h"

/* Everything lives in the sample's arena. */
struct uavs_spread {
    struct uavs_chart chart;
    struct uavs_latency_pool **pools; /* by flow, and then by a subject's place */
    struct uavs_axis x; /* it holds the deadline if that is near and, with --logy, every latency */
    double slowest_ms;
};

/* Each subject has a delivery, and is a series of its own. */
enum uavs_status uavs_spread_open(struct uavs_spread *spread, const struct uavs_plot *plot,
                                  struct uavs_sample *sample, const struct uavs_figure *figure,
                                  struct uavs_error *err);

const struct uavs_latency *uavs_spread_latency(const struct uavs_spread *spread, size_t subject);

/* Comes after the curves. Marks the deadline and a lone curve's quantiles, and adds the legend. */
enum uavs_status uavs_spread_explain(struct uavs_spread *spread, const struct uavs_axis *y,
                                     struct uavs_figure *figure, struct uavs_error *err);

#endif
