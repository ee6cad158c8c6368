#include "tests/support/test.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/estimators/estimate.h"
#include "base/random.h"

/* Newcombe, Statistics in Medicine 17:857 (1998), score method without continuity correction. */
TEST(wilson_gives_newcombes_intervals)
{
    static const double rows[][4] = {
        {81, 263, 0.2553, 0.3662},
        {15, 148, 0.0624, 0.1605},
        {0, 20, 0, 0.1611},
        {1, 29, 0.0061, 0.1718},
    };
    for (size_t i = 0; i < UAVS_COUNT(rows); i++) {
        struct uavs_estimate rate = uavs_wilson(rows[i][0], rows[i][1], 0.95);
        assert_near(rate.value, rows[i][0] / rows[i][1], 0);
        assert_near(rate.lo, rows[i][2], 0.5e-4);
        assert_near(rate.hi, rows[i][3], 0.5e-4);
    }
}

TEST(wilson_gives_the_reference_digits)
{
    FILE *file = fopen(test_shared("reference/data/binomial_ci95.csv"), "r");
    char line[256];
    require(file && fgets(line, sizeof line, file));
    size_t rows = 0;
    for (; fgets(line, sizeof line, file); rows++) {
        double cells[4];
        char *rest = line;
        for (size_t i = 0; i < UAVS_COUNT(cells); i++, rest++) {
            cells[i] = strtod(rest, &rest);
        }
        struct uavs_estimate rate = uavs_wilson(cells[0], cells[1], 0.95);
        assert_near(rate.lo, cells[2], 1e-11 * cells[2]);
        assert_near(rate.hi, cells[3], 1e-11 * cells[3]);
    }
    fclose(file);
    assert_true(rows > 0);
}

TEST(no_trials_give_no_rate)
{
    assert_true(isnan(uavs_wilson(0, 0, 0.95).value));
}

/* Student's quantiles 12.706 (0.975, 1 degree of freedom) and 3.250 (0.995, 9). */
TEST(student_uses_the_runs_degrees_of_freedom)
{
    assert_near(uavs_student(5, 1, 2, 0.95).hi, 5 + 12.706, 0.5e-3);
    assert_near(uavs_student(5, 1, 10, 0.99).lo, 5 - 3.250, 0.5e-3);
    struct uavs_estimate alone = uavs_student(5, 0, 1, 0.95);
    assert_true(alone.value == 5 && isnan(alone.lo) && isnan(alone.hi));
}

static struct uavs_ratio ratio_of(const double (*runs)[2], size_t count)
{
    struct uavs_ratio ratio = {0};
    for (size_t i = 0; i < count; i++) {
        uavs_ratio_add(&ratio, runs[i][0], runs[i][1]);
    }
    for (size_t i = 0; i < count; i++) {
        uavs_ratio_add_residual(&ratio, runs[i][0], runs[i][1]);
    }
    return ratio;
}

/* The ratio is 18/6, the residuals are -1, -2 and 3, and t(0.975, 2) is 4.30265. */
TEST(a_ratio_weighs_runs_by_size_and_skips_empty_ones)
{
    const double runs[][2] = {{2, 1}, {4, 2}, {NAN, 0}, {12, 3}};
    struct uavs_ratio ratio = ratio_of(runs, UAVS_COUNT(runs));
    struct uavs_estimate mean = uavs_ratio_estimate(&ratio, 0.95);
    assert_near(mean.value, 3, 0);
    assert_near(mean.hi - 3, 4.30265 * sqrt(14.0 / 2 / 3) / 2, 1e-5);
}

TEST(a_share_stays_between_0_and_1)
{
    const double runs[][2] = {{10, 10}, {1, 10}};
    struct uavs_ratio ratio = ratio_of(runs, UAVS_COUNT(runs));
    struct uavs_estimate share = uavs_share_estimate(&ratio, 0.95);
    assert_true(share.lo > 0 && share.lo < 0.1 && share.value == 0.55 && share.hi < 1);
}

TEST(a_share_without_exception_is_bounded_by_the_number_of_runs)
{
    const double runs[][2] = {{900, 900}, {1000, 1000}, {1100, 1100}};
    struct uavs_ratio ratio = ratio_of(runs, UAVS_COUNT(runs));
    struct uavs_estimate share = uavs_share_estimate(&ratio, 0.95);
    assert_near(share.lo, 3 / (3 + 1.959964 * 1.959964), 1e-6);
    assert_true(share.value == 1 && share.hi == 1);
}

/* With clusters of one size, this is Student's interval on the clusters' means: 2, 5 and 11. */
TEST(a_clustered_mean_has_the_clusters_degrees_of_freedom)
{
    const double offset = 1e9;
    const double values[] = {1, 3, 4, 6, 10, 12};
    struct uavs_clusters clusters = {0};
    for (size_t i = 0; i < UAVS_COUNT(values); i++) {
        uavs_clusters_add(&clusters, i / 2, offset + values[i], 1);
    }
    struct uavs_estimate narrow = {offset + 6, offset + 5, offset + 7};
    struct uavs_estimate mean = uavs_clustered_mean(clusters, narrow, 0.95);
    assert_near(mean.hi - offset, 6 + 4.302653 * sqrt(21.0 / 3), 1e-5);
}

/* Each history has odds of its own, evenly from 0.5 to 1, so the true rate is 0.75. */
TEST(a_clustered_share_covers_where_wilson_does_not)
{
    enum { STUDIES = 2000, HISTORIES = 20, FUTURES = 50 };
    struct uavs_rng rng = uavs_rng_seeded(1, NULL, 0);
    double covered[2] = {0};
    for (size_t study = 0; study < STUDIES; study++) {
        struct uavs_clusters clusters = {0};
        double successes = 0;
        for (uint64_t history = 0; history < HISTORIES; history++) {
            double odds = 0.5 + 0.5 * uavs_rng_uniform(&rng);
            for (size_t future = 0; future < FUTURES; future++) {
                double success = uavs_rng_uniform(&rng) < odds;
                uavs_clusters_add(&clusters, history, success, 1);
                successes += success;
            }
        }
        struct uavs_estimate rates[2] = {uavs_wilson(successes, HISTORIES * FUTURES, 0.95)};
        rates[1] = uavs_clustered_share(clusters, rates[0], 0.95);
        for (size_t i = 0; i < 2; i++) {
            covered[i] += rates[i].lo <= 0.75 && 0.75 <= rates[i].hi;
        }
    }
    assert_true(covered[0] / STUDIES < 0.7);
    assert_near(covered[1] / STUDIES, 0.95, 0.02);
}

TEST(a_pruned_history_counts_as_much_as_a_whole_one)
{
    struct uavs_clusters clusters = {0};
    uavs_clusters_add(&clusters, 0, 20, 20);
    uavs_clusters_add(&clusters, 1, 0, 3);
    assert_near(uavs_clustered_share(clusters, uavs_wilson(20, 23, 0.95), 0.95).value, 0.5, 1e-12);
}

TEST_MAIN(CASE(a_clustered_mean_has_the_clusters_degrees_of_freedom),
          CASE(a_clustered_share_covers_where_wilson_does_not),
          CASE(a_pruned_history_counts_as_much_as_a_whole_one),
          CASE(wilson_gives_newcombes_intervals), CASE(wilson_gives_the_reference_digits),
          CASE(no_trials_give_no_rate), CASE(student_uses_the_runs_degrees_of_freedom),
          CASE(a_ratio_weighs_runs_by_size_and_skips_empty_ones),
          CASE(a_share_stays_between_0_and_1),
          CASE(a_share_without_exception_is_bounded_by_the_number_of_runs))
