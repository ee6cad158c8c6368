/* The messages of one flow, pooled over runs. Messages of a run depend on each other, so intervals
 * come from the spread between runs. That takes two passes:
 *
 *     uavs_pool_add for each run; uavs_pool_seal; uavs_pool_revisit for each run; and then
 *     uavs_pool_conclude.
 */
#ifndef UAVS_ANALYSIS_POOL_H
#define UAVS_ANALYSIS_POOL_H

#include "analysis/estimate.h"
#include "model/outcome.h"

#define UAVS_NS_PER_MS 1e6

/* What one run knows of the flow: its metrics, and the histogram of its latencies. */
struct uavs_flow_run {
    double sent, delivered, lost, in_flight, due, on_time;
    double min_ms, mean_ms, max_ms;
    struct uavs_latencies latencies;
};

enum { UAVS_P50, UAVS_P95, UAVS_P99, UAVS_QUANTILES };

/* What cannot be worked out is NaN. */
struct uavs_latency {
    bool present; /* the group's scenario has this flow */
    double runs;
    double sent, delivered, lost, in_flight;
    struct uavs_estimate on_time;
    double min_ms, max_ms;
    struct uavs_estimate mean_ms;
    struct uavs_estimate quantiles_ms[UAVS_QUANTILES];
    struct uavs_latencies latencies;
};

/* Where a quantile falls: in which bin, and after what part of it. */
struct uavs_cut {
    uint32_t bin;
    double part;
};

/* Start from {0}. */
struct uavs_pool {
    struct uavs_latency total;
    struct uavs_ratio on_time, mean_ms, below[UAVS_QUANTILES];
    struct uavs_cut cuts[UAVS_QUANTILES];
    uint64_t *counts; /* of the bins from first_bin on */
    uint32_t first_bin, nbins;
};

/* Both give false when memory runs out. The pooled histogram goes in `arena`. */
bool uavs_pool_add(struct uavs_pool *pool, const struct uavs_flow_run *run);
bool uavs_pool_seal(struct uavs_pool *pool, struct uavs_arena *arena);

void uavs_pool_revisit(struct uavs_pool *pool, const struct uavs_flow_run *run);
struct uavs_latency uavs_pool_conclude(const struct uavs_pool *pool, double confidence);
void uavs_pool_free(struct uavs_pool *pool);

/* The times that a bin can hold, given the exact extremes. */
struct uavs_span {
    double from_ms, to_ms;
};
struct uavs_span uavs_latency_span(const struct uavs_latency *latency, uint32_t bin);

#endif
