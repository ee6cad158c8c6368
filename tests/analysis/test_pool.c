/* Pools runs of a process whose answers are known, and counts how often the intervals cover. */
#include "tests/support/test.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>

#include "analysis/estimators/pool.h"
#include "base/random.h"

enum { RUNS = 40, MOST_MESSAGES = 400, STUDIES = 600 };
enum { P50, P95, P99, QUANTILES };

struct run {
    struct uavs_flow_run flow;
    struct uavs_bin bins[MOST_MESSAGES];
};

static int compare_bins(const void *a, const void *b)
{
    return (int)((const struct uavs_bin *)a)->bin - (int)((const struct uavs_bin *)b)->bin;
}

static void record(struct run *run, const double *times_ms, size_t count, double deadline_ms)
{
    double n = (double)count;
    struct uavs_flow_run flow = {
        .runs = 1, .sent = n, .delivered = n, .due = n, .min_ms = NAN, .max_ms = NAN};
    for (size_t i = 0; i < count; i++) {
        run->bins[i] = (struct uavs_bin){uavs_bin_of(llrint(times_ms[i] * UAVS_NS_PER_MS)), 1};
        flow.min_ms = fmin(flow.min_ms, times_ms[i]);
        flow.max_ms = fmax(flow.max_ms, times_ms[i]);
        flow.mean_ms += times_ms[i] / n;
        flow.on_time += times_ms[i] <= deadline_ms;
    }
    qsort(run->bins, count, sizeof *run->bins, compare_bins);
    flow.latencies = (struct uavs_latencies){run->bins, count};
    run->flow = flow;
}

static struct uavs_latency pool_runs(const struct run *runs, size_t count, struct uavs_arena *arena)
{
    struct uavs_latency_pool pool = {0};
    for (size_t i = 0; i < count; i++) {
        require(uavs_latency_pool_add(&pool, &runs[i].flow));
    }
    require(uavs_latency_pool_seal(&pool, uavs_usual_quantiles(), arena));
    for (size_t i = 0; i < count; i++) {
        uavs_latency_pool_revisit(&pool, &runs[i].flow);
    }
    struct uavs_latency latency = uavs_latency_pool_conclude(&pool, 0.95);
    uavs_latency_pool_free(&pool);
    return latency;
}

/* Lognormal latencies, with a part that a whole run shares and a memory from message to message.
 * Intervals that took the messages as independent would be far too narrow. */
static const double median_ms = 10;
static const double between_runs = 0.15;
static const double within_run = 0.4;
static const double memory = 0.7;

static void simulate(struct run *run, struct uavs_rng *rng, double deadline_ms)
{
    double normals[MOST_MESSAGES + 2];
    double times_ms[MOST_MESSAGES];
    size_t count = MOST_MESSAGES / 4 + uavs_rng_below(rng, 3 * MOST_MESSAGES / 4);
    uavs_rng_normals(rng, normals, count + 2);
    double state = normals[count];
    for (size_t i = 0; i < count; i++) {
        state = memory * state + sqrt(1 - memory * memory) * normals[i];
        times_ms[i] = median_ms * exp(between_runs * normals[count + 1] + within_run * state);
    }
    record(run, times_ms, count, deadline_ms);
}

static double covers(struct uavs_estimate estimate, double truth)
{
    return estimate.lo <= truth && truth <= estimate.hi;
}

TEST(intervals_cover_the_truth_when_messages_depend_on_each_other)
{
    static struct run runs[RUNS];
    static const double shares[QUANTILES] = {0.5, 0.95, 0.99};
    static const char *const names[] = {"p50", "p95", "p99", "mean", "on_time"};
    const double on_time = 0.9;
    double sigma = hypot(between_runs, within_run);
    struct uavs_rng rng = uavs_rng_seeded(1, NULL, 0);
    double covered[UAVS_COUNT(names)] = {0};
    for (int study = 0; study < STUDIES; study++) {
        for (size_t i = 0; i < RUNS; i++) {
            simulate(&runs[i], &rng, gsl_cdf_lognormal_Pinv(on_time, log(median_ms), sigma));
        }
        struct uavs_arena arena = {0};
        struct uavs_latency latency = pool_runs(runs, RUNS, &arena);
        for (size_t q = 0; q < QUANTILES; q++) {
            covered[q] += covers(latency.quantiles_ms[q],
                                 gsl_cdf_lognormal_Pinv(shares[q], log(median_ms), sigma));
        }
        covered[QUANTILES] += covers(latency.mean_ms, median_ms * exp(sigma * sigma / 2));
        covered[QUANTILES + 1] += covers(latency.on_time, on_time);
        uavs_arena_free(&arena);
    }
    for (size_t i = 0; i < UAVS_COUNT(covered); i++) {
        print_message("# %s is covered in %.3f of the studies\n", names[i], covered[i] / STUDIES);
        assert_near(covered[i] / STUDIES, 0.95, 0.03);
    }
}

static struct uavs_latency pool_evenly_spread(size_t nruns, size_t count, struct uavs_arena *arena)
{
    static struct run runs[RUNS];
    double times_ms[MOST_MESSAGES];
    for (size_t r = 0; r < nruns; r++) {
        for (size_t i = 0; i < count; i++) {
            times_ms[i] = 10 + 90 * ((double)(i * nruns + r) + 0.5) / (double)(count * nruns);
        }
        record(&runs[r], times_ms, count, 1000);
    }
    return pool_runs(runs, nruns, arena);
}

TEST(quantiles_are_within_a_bin_of_the_exact_ones)
{
    struct uavs_arena arena = {0};
    struct uavs_latency latency = pool_evenly_spread(RUNS, MOST_MESSAGES, &arena);
    assert_near(latency.mean_ms.value, 55, 1e-9);
    assert_near(latency.quantiles_ms[P50].value, 55, 55.0 / 256);
    assert_near(latency.quantiles_ms[P95].value, 95.5, 95.5 / 256);
    assert_near(latency.quantiles_ms[P99].value, 99.1, 99.1 / 256);
    uavs_arena_free(&arena);
}

TEST(a_single_run_has_values_but_no_intervals)
{
    struct uavs_arena arena = {0};
    struct uavs_latency latency = pool_evenly_spread(1, MOST_MESSAGES, &arena);
    assert_true(latency.on_time.value == 1 && isnan(latency.on_time.lo));
    assert_true(latency.mean_ms.value > 0 && isnan(latency.mean_ms.lo));
    assert_true(latency.quantiles_ms[P95].value > 0);
    assert_true(isnan(latency.quantiles_ms[P95].lo));
    assert_true(isnan(latency.quantiles_ms[P95].hi));
    uavs_arena_free(&arena);
}

/* The largest of 100 values exceeds the 99th percentile only 63% of the time. */
TEST(too_few_messages_give_no_quantile)
{
    struct uavs_arena arena = {0};
    struct uavs_latency latency = pool_evenly_spread(10, 10, &arena);
    assert_true(latency.quantiles_ms[P50].hi > 0 && latency.quantiles_ms[P95].hi > 0);
    assert_true(isnan(latency.quantiles_ms[P99].value) && isnan(latency.quantiles_ms[P99].hi));
    uavs_arena_free(&arena);
}

TEST(no_deliveries_give_no_latency)
{
    struct uavs_arena arena = {0};
    struct uavs_latency latency = pool_evenly_spread(3, 0, &arena);
    assert_true(latency.runs == 3 && isnan(latency.min_ms) && isnan(latency.mean_ms.value));
    assert_true(isnan(latency.on_time.value) && isnan(latency.quantiles_ms[P50].value));
    uavs_arena_free(&arena);
}

TEST_MAIN(CASE(intervals_cover_the_truth_when_messages_depend_on_each_other),
          CASE(quantiles_are_within_a_bin_of_the_exact_ones),
          CASE(a_single_run_has_values_but_no_intervals), CASE(too_few_messages_give_no_quantile),
          CASE(no_deliveries_give_no_latency))
