/* Confidence intervals. `confidence` is two-sided, and between 0 and 1. */
#ifndef UAVS_ANALYSIS_ESTIMATORS_ESTIMATE_H
#define UAVS_ANALYSIS_ESTIMATORS_ESTIMATE_H

#include <stdint.h>

#include "analysis/print/table.h"

#define UAVS_DEFAULT_CONFIDENCE 0.95

/* A value without an interval. */
struct uavs_estimate uavs_point(double value);

/* Cuts an interval to the values that are possible. A bound that is not known stays so. */
struct uavs_estimate uavs_bounded(struct uavs_estimate estimate, double least, double most);

/* The share of successes, with Wilson's score interval and no continuity correction. */
struct uavs_estimate uavs_wilson(double successes, double trials, double confidence);

/* Student's interval, for a value that was estimated from `runs` independent runs. There is none
 * from fewer than two. */
struct uavs_estimate uavs_student(double value, double standard_error, double runs,
                                  double confidence);

/* The ratio of two totals over runs, such as the sum of latencies to the number of messages. The
 * parts of a run may depend on each other in any way (Cochran, Sampling Techniques, 1977, section
 * 2.11). Start from {0}, add every run, and then add every run again as a residual. */
struct uavs_ratio {
    double numerator;
    double denominator;
    double runs; /* whose denominator is not 0; the others say nothing of the ratio */
    double squared_residuals;
};

void uavs_ratio_add(struct uavs_ratio *ratio, double numerator, double denominator);
void uavs_ratio_add_residual(struct uavs_ratio *ratio, double numerator, double denominator);
struct uavs_estimate uavs_ratio_estimate(const struct uavs_ratio *ratio, double confidence);

/* The same for a share, with the interval made on the logit scale: near 0 or 1 the estimate is
 * skewed, and a symmetric one covers too seldom. At 0 or 1 the runs show no spread, so the bound
 * there is Wilson's on the share of runs that could hold an exception. */
struct uavs_estimate uavs_share_estimate(const struct uavs_ratio *ratio, double confidence);

/* The shares between which the ends of a quantile's interval lie (Woodruff, 1952). `below` is the
 * ratio of the values below the estimated quantile to all. The ends may be outside 0 to 1. */
struct uavs_estimate uavs_woodruff_shares(const struct uavs_ratio *below, double confidence);

/* Values that come in clusters, such as the futures of each history, which are independent from
 * cluster to cluster alone. Start from {0}, and give each cluster's values together. */
struct uavs_cluster_sums {
    double count, y, n, yy, yn, nn; /* over clusters, of a total y and a size n */
};
struct uavs_clusters {
    double origin; /* near the first value; taken off each, so that squares keep their digits */
    uint64_t open;
    double open_sum, open_count;
    struct uavs_cluster_sums totals, means;
};

void uavs_clusters_add(struct uavs_clusters *clusters, uint64_t cluster, double sum, double count);

/* Each widens the estimate that independent values would give, which is all that one cluster gives.
 * In a share each cluster counts alike, however few of its trials were made. */
struct uavs_estimate uavs_clustered_mean(struct uavs_clusters clusters,
                                         struct uavs_estimate independent, double confidence);
struct uavs_estimate uavs_clustered_share(struct uavs_clusters clusters,
                                          struct uavs_estimate independent, double confidence);

#endif
