/* The tables of uavs-stats(1). Each function fills an empty table from a grouped sample. The caller
 * then finishes the table, or discards it after a failure. */
#ifndef UAVS_ANALYSIS_TABLES_H
#define UAVS_ANALYSIS_TABLES_H

#include "analysis/sample/sample.h"

enum uavs_status uavs_tabulate_latency(struct uavs_sample *sample, struct uavs_table *table,
                                       struct uavs_error *err);
enum uavs_status uavs_tabulate_success(struct uavs_sample *sample, struct uavs_table *table,
                                       struct uavs_error *err);

/* Of the named columns of `runs` or, with none, of the varying parameters and all metrics. */
enum uavs_status uavs_tabulate_metrics(struct uavs_sample *sample, struct uavs_names named,
                                       struct uavs_table *table, struct uavs_error *err);

#endif
