#include "analysis/estimators/estimate.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "analysis/estimators/ranks.h"

struct uavs_estimate uavs_point(double value)
{
    return (struct uavs_estimate){value, NAN, NAN};
}

struct uavs_estimate uavs_bounded(struct uavs_estimate estimate, double least, double most)
{
    estimate.lo = estimate.lo < least ? least : estimate.lo;
    estimate.hi = estimate.hi > most ? most : estimate.hi;
    return estimate;
}

static double normal_deviate(double confidence)
{
    return gsl_cdf_ugaussian_Qinv((1 - confidence) / 2);
}

struct uavs_estimate uavs_wilson(double successes, double trials, double confidence)
{
    if (!(trials > 0)) {
        return uavs_point(NAN);
    }
    double z = normal_deviate(confidence);
    double centre = (successes + z * z / 2) / (trials + z * z);
    double half =
        z * sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z);
    return (struct uavs_estimate){
        .value = successes / trials,
        .lo = successes > 0 ? centre - half : 0,
        .hi = successes < trials ? centre + half : 1,
    };
}

struct uavs_estimate uavs_student(double value, double standard_error, double runs,
                                  double confidence)
{
    if (runs < 2) {
        return uavs_point(value);
    }
    double half = gsl_cdf_tdist_Qinv((1 - confidence) / 2, runs - 1) * standard_error;
    return (struct uavs_estimate){value, value - half, value + half};
}

void uavs_ratio_add(struct uavs_ratio *ratio, double numerator, double denominator)
{
    if (denominator > 0 && isfinite(numerator)) {
        ratio->numerator += numerator;
        ratio->denominator += denominator;
        ratio->runs++;
    }
}

static double value_of(const struct uavs_ratio *ratio)
{
    return ratio->runs > 0 ? ratio->numerator / ratio->denominator : NAN;
}

void uavs_ratio_add_residual(struct uavs_ratio *ratio, double numerator, double denominator)
{
    if (denominator > 0 && isfinite(numerator)) {
        double residual = numerator - value_of(ratio) * denominator;
        ratio->squared_residuals += residual * residual;
    }
}

static double standard_error_of(const struct uavs_ratio *ratio)
{
    if (ratio->runs < 2) {
        return NAN;
    }
    return sqrt(ratio->squared_residuals * ratio->runs / (ratio->runs - 1)) / ratio->denominator;
}

struct uavs_estimate uavs_ratio_estimate(const struct uavs_ratio *ratio, double confidence)
{
    return uavs_student(value_of(ratio), standard_error_of(ratio), ratio->runs, confidence);
}

struct uavs_estimate uavs_share_estimate(const struct uavs_ratio *ratio, double confidence)
{
    struct uavs_estimate share = uavs_ratio_estimate(ratio, confidence);
    if (isnan(share.lo)) {
        return share;
    }
    if (share.value == 0 || share.value == 1) {
        return uavs_wilson(share.value * ratio->runs, ratio->runs, confidence);
    }
    double odds_against = (1 - share.value) / share.value;
    double factor = exp((share.hi - share.value) / (share.value * (1 - share.value)));
    return (struct uavs_estimate){share.value, fmin(share.value, 1 / (1 + odds_against * factor)),
                                  fmax(share.value, 1 / (1 + odds_against / factor))};
}

struct uavs_estimate uavs_woodruff_shares(const struct uavs_ratio *below, double confidence)
{
    double share = value_of(below);
    struct uavs_estimate by_runs = uavs_ratio_estimate(below, confidence);
    if (isnan(by_runs.lo)) {
        return by_runs;
    }
    /* With a handful of values beyond the quantile, the runs understate the spread. So it is never
     * taken for less than independent values would give. */
    double count = below->denominator;
    struct uavs_ranks ranks = uavs_quantile_ranks(count, share, confidence);
    return (struct uavs_estimate){share, fmin(by_runs.lo, (ranks.lower - 0.5) / count),
                                  fmax(by_runs.hi, (ranks.upper - 0.5) / count)};
}

static void add_cluster(struct uavs_cluster_sums *sums, double y, double n)
{
    sums->count++;
    sums->y += y;
    sums->n += n;
    sums->yy += y * y;
    sums->yn += y * n;
    sums->nn += n * n;
}

static void close_cluster(struct uavs_clusters *clusters)
{
    if (clusters->open_count > 0) {
        add_cluster(&clusters->totals, clusters->open_sum, clusters->open_count);
        add_cluster(&clusters->means, clusters->open_sum / clusters->open_count, 1);
    }
    clusters->open_sum = clusters->open_count = 0;
}

void uavs_clusters_add(struct uavs_clusters *clusters, uint64_t cluster, double sum, double count)
{
    if (!(count > 0 && isfinite(sum))) {
        return;
    }
    if (clusters->open_count == 0) {
        clusters->origin = rint(sum / count);
    } else if (cluster != clusters->open) {
        close_cluster(clusters);
    }
    clusters->open = cluster;
    clusters->open_sum += sum - clusters->origin * count;
    clusters->open_count += count;
}

static struct uavs_ratio ratio_of(struct uavs_cluster_sums sums, double origin)
{
    double ratio = sums.y / sums.n;
    double residuals = sums.yy - 2 * ratio * sums.yn + ratio * ratio * sums.nn;
    return (struct uavs_ratio){sums.y + origin * sums.n, sums.n, sums.count, fmax(residuals, 0)};
}

/* A few clusters can agree by chance, and show less spread than their values must have. */
static struct uavs_estimate widened(struct uavs_estimate independent, struct uavs_estimate by_runs)
{
    return (struct uavs_estimate){independent.value, fmin(independent.lo, by_runs.lo),
                                  fmax(independent.hi, by_runs.hi)};
}

struct uavs_estimate uavs_clustered_mean(struct uavs_clusters clusters,
                                         struct uavs_estimate independent, double confidence)
{
    close_cluster(&clusters);
    if (clusters.totals.count < 2 || independent.lo == independent.hi) {
        return independent;
    }
    struct uavs_ratio ratio = ratio_of(clusters.totals, clusters.origin);
    return widened(independent, uavs_ratio_estimate(&ratio, confidence));
}

struct uavs_estimate uavs_clustered_share(struct uavs_clusters clusters,
                                          struct uavs_estimate independent, double confidence)
{
    close_cluster(&clusters);
    const struct uavs_cluster_sums *totals = &clusters.totals;
    if (totals->count < 2 || totals->n == totals->count) {
        return independent;
    }
    struct uavs_ratio ratio = ratio_of(clusters.means, clusters.origin);
    bool equal_sizes = totals->nn * totals->count == totals->n * totals->n;
    if (!equal_sizes) {
        independent = uavs_wilson(value_of(&ratio) * totals->n, totals->n, confidence);
    }
    return widened(independent, uavs_share_estimate(&ratio, confidence));
}
