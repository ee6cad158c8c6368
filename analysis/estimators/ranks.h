/* What the order of independent values says of their quantiles, whatever their distribution. */
#ifndef UAVS_ANALYSIS_ESTIMATORS_RANKS_H
#define UAVS_ANALYSIS_ESTIMATORS_RANKS_H

/* Counted from 1. A bound that `count` values cannot give is 0, or count + 1. */
struct uavs_ranks {
    double lower, upper;
};

/* The closest sorted values that each miss the quantile with odds of at most half of
 * 1 - confidence. */
struct uavs_ranks uavs_quantile_ranks(double count, double quantile, double confidence);

/* The fewest values of which the `place`-th largest is above the quantile with this one-sided
 * confidence (Wilks, 1941). */
double uavs_wilks_size(double quantile, double confidence, double place);

/* The fewest values for which uavs_quantile_ranks gives both bounds. */
double uavs_quantile_needs(double quantile, double confidence);

#endif
