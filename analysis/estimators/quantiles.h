/* The quantiles that a table shows, and their names. */
#ifndef UAVS_ANALYSIS_ESTIMATORS_QUANTILES_H
#define UAVS_ANALYSIS_ESTIMATORS_QUANTILES_H

#include "base/text.h"

/* Shares between 0 and 1, rising. */
struct uavs_quantiles {
    const double *shares;
    size_t count;
};

#define UAVS_LEAST_TAIL 1e-9 /* that a quantile leaves on either side */

/* The median, and the 95th and 99th percentiles. */
struct uavs_quantiles uavs_usual_quantiles(void);

/* "p50_ms", "p99.9_ms". */
struct uavs_digits uavs_quantile_name(double share);

/* The reverse; NaN for any other name. */
double uavs_quantile_named(const char *name);

#endif
