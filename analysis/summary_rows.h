/* The summary for programs: one table, with a row for each number. */
#ifndef UAVS_ANALYSIS_SUMMARY_ROWS_H
#define UAVS_ANALYSIS_SUMMARY_ROWS_H

#include "analysis/latency.h"
#include "analysis/metrics.h"

/* Fills an empty table with the runs, the criteria, and these measures of the sample. */
enum uavs_status uavs_summary_tabulate(struct uavs_sample *sample,
                                       const struct uavs_metrics *metrics,
                                       const struct uavs_latency *latencies,
                                       struct uavs_table *table, struct uavs_error *err);

#endif
