/* The latency of each flow in each group of a sample. */
#ifndef UAVS_ANALYSIS_LATENCY_H
#define UAVS_ANALYSIS_LATENCY_H

#include "analysis/pool.h"
#include "analysis/sample.h"

/* Gives an array by group, and then by sample->flows, that lives in the sample's arena. */
enum uavs_status uavs_latency_measure(struct uavs_sample *sample, struct uavs_latency **latencies,
                                      struct uavs_error *err);

/* Whether a column of `runs` is one of a flow's metrics. */
bool uavs_is_flow_metric(const struct uavs_sample *sample, const char *name);

#endif
