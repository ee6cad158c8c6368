/* The wall time that a twin took over each report. Every delay is held, so quantiles are exact. */
#ifndef UAVS_ANALYSIS_DELAYS_H
#define UAVS_ANALYSIS_DELAYS_H

#include "analysis/estimators/pool.h"
#include "analysis/strands.h"
#include "twin/records.h"

enum { UAVS_STAGES = UAVS_STAGE_PREDICT + 1 };

struct uavs_delay_list {
    double *ms; /* in the order of their measuring */
    size_t count;
    size_t *starts; /* of each replication's */
    size_t nstarts;
    uint64_t history; /* the last */
};

/* A strand's tally. */
struct uavs_delays {
    struct uavs_delay_list stages[UAVS_STAGES];
};

struct uavs_delay_figures {
    double min_ms, mean_ms, p50_ms, p99_ms, max_ms;
};

const char *uavs_stage_name(size_t stage);

/* Gives a strand for each vehicle, or for all of a group together. */
enum uavs_status uavs_delays_read(struct uavs_sample *sample, bool by_vehicle,
                                  struct uavs_strands *strands, struct uavs_error *err);

/* Of a list that is not empty, which it sorts. */
struct uavs_delay_figures uavs_delays_sum_up(struct uavs_delay_list list);

/* As uavs_traffic_pool, for the delays of a stage. */
enum uavs_status uavs_delays_pool(struct uavs_sample *sample, const char *stage,
                                  struct uavs_quantiles quantiles, struct uavs_latency_pool **pools,
                                  struct uavs_error *err);

/* As those of tables.h. */
enum uavs_status uavs_tabulate_timing(struct uavs_sample *sample, bool by_vehicle,
                                      struct uavs_table *table, struct uavs_error *err);

#endif
