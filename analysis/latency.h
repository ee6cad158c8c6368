/* The latency of each flow in each group of a sample. */
#ifndef UAVS_ANALYSIS_LATENCY_H
#define UAVS_ANALYSIS_LATENCY_H

#include "analysis/messages.h"

/* Gives an array by group, and then by sample->flows, that lives in the sample's arena. Its
 * quantiles are the sample's. */
enum uavs_status uavs_latency_measure(struct uavs_sample *sample, struct uavs_latency **latencies,
                                      struct uavs_error *err);

/* Gives concluded pools by group, and then by part, that live in the sample's arena. The result of
 * each is its `total`. */
enum uavs_status uavs_traffic_pool(struct uavs_sample *sample, const struct uavs_traffic *traffic,
                                   struct uavs_quantiles quantiles,
                                   struct uavs_latency_pool **pools, struct uavs_error *err);

/* Says how many messages a quantile needs, if some were delivered and they are too few for it.
 * Else it adds nothing to `text`. */
void uavs_explain_shortage(struct uavs_text *text, const char *owner, double quantile,
                           double fewest, double confidence);

/* Whether a column of `runs` is one of a flow's metrics of messages, and not of video. */
bool uavs_is_flow_metric(const struct uavs_sample *sample, const char *name);

#endif
