/* The messages of one flow, pooled over runs. Messages of a run depend on each other, so intervals
 * come from the spread between runs. That takes two passes:
 *
 *     uavs_latency_pool_add for each run; uavs_latency_pool_seal; uavs_latency_pool_revisit for
 * each run; and then uavs_latency_pool_conclude.
 */
#ifndef UAVS_ANALYSIS_ESTIMATORS_POOL_H
#define UAVS_ANALYSIS_ESTIMATORS_POOL_H

#include "analysis/estimators/estimate.h"
#include "analysis/estimators/quantiles.h"
#include "base/maths.h"
#include "model/outcome.h"

/* What one run knows of the flow, or several that are not independent of each other. */
struct uavs_flow_run {
    double runs;
    double sent, delivered, lost, in_flight;
    double due, on_time;                    /* counts too */
    double surely_on_time, perhaps_on_time; /* of the sent, where on_time is not exact; else 0 */
    double min_ms, mean_ms, max_ms;
    struct uavs_latencies latencies;
};

/* Counts `on_time` afresh from the histogram, among the messages that were delivered or lost. */
void uavs_flow_run_judge(struct uavs_flow_run *run, double deadline_ms);

/* What cannot be worked out is NaN, as is a quantile of too few messages. */
struct uavs_latency {
    bool present; /* the group's scenario has this flow */
    double runs;
    double sent, delivered, lost, in_flight;
    struct uavs_estimate on_time;
    double min_ms, max_ms;
    struct uavs_estimate mean_ms;
    const struct uavs_estimate *quantiles_ms; /* by the pool's quantiles */
    struct uavs_latencies latencies;
};

/* Where a quantile falls: in which bin, and after what part of it. */
struct uavs_cut {
    uint32_t bin;
    double part;
    struct uavs_ratio below; /* the messages before that place, to all */
};

/* Start from {0}. */
struct uavs_latency_pool {
    struct uavs_latency total;
    struct uavs_ratio on_time, mean_ms;
    double surely_on_time, perhaps_on_time;
    uint64_t *counts; /* of the bins from first_bin on */
    uint32_t first_bin, nbins;
    struct uavs_quantiles quantiles;
    struct uavs_cut *cuts; /* by quantile */
    struct uavs_estimate *quantiles_ms;
};

/* These give false when memory runs out. What they make goes in `arena`. */
bool uavs_latency_pool_add(struct uavs_latency_pool *pool, const struct uavs_flow_run *run);
bool uavs_latency_pool_seal(struct uavs_latency_pool *pool, struct uavs_quantiles quantiles,
                            struct uavs_arena *arena);
/* In place of sealing: all that was added, as one run. */
bool uavs_latency_pool_as_run(struct uavs_latency_pool *pool, struct uavs_arena *arena,
                              struct uavs_flow_run *run);

void uavs_latency_pool_revisit(struct uavs_latency_pool *pool, const struct uavs_flow_run *run);
struct uavs_latency uavs_latency_pool_conclude(struct uavs_latency_pool *pool, double confidence);

/* Empties a pool. One that was sealed holds nothing to free. */
void uavs_latency_pool_free(struct uavs_latency_pool *pool);

double uavs_count_below(struct uavs_latencies latencies, const struct uavs_cut *cut);
double uavs_quantile_ms(struct uavs_latencies latencies, double share, double min_ms,
                        double max_ms);

/* The times that a bin can hold, given the exact extremes. */
struct uavs_span {
    double from_ms, to_ms;
};
struct uavs_span uavs_latency_span(const struct uavs_latency *latency, uint32_t bin);

#endif
