/* Sobol's indices: the shares of a metric's variance that each drawn parameter accounts for. */
#ifndef UAVS_ANALYSIS_SENSITIVITY_H
#define UAVS_ANALYSIS_SENSITIVITY_H

#include "analysis/sample/sample.h"

/* They are NaN where the metric does not vary. */
struct uavs_indices {
    struct uavs_estimate first; /* by itself */
    struct uavs_estimate total; /* with all of its interactions */
};

/* All of it lives in the sample's arena. */
struct uavs_sensitivity {
    const char *metric;
    struct uavs_names factors;    /* in the order of the scenario */
    double *points;               /* by group: the base points that have a value in every run */
    struct uavs_indices *indices; /* by group, and then by factor */
};

/* Works out the indices of a column of `runs` in each group of histories, to which it narrows the
 * sample. Refuses any design but Saltelli's. */
enum uavs_status uavs_sensitivity_measure(struct uavs_sample *sample, const char *metric,
                                          struct uavs_sensitivity *sensitivity,
                                          struct uavs_error *err);

/* Fills an empty table, as those of analysis/tables.h do. */
enum uavs_status uavs_tabulate_sensitivity(struct uavs_sample *sample, struct uavs_names metrics,
                                           struct uavs_table *table, struct uavs_error *err);

#endif
