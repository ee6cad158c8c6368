#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

#include "analysis/estimators/ranks.h"
#include "base/memory.h"

static void expect_ranks(double count, double quantile, double lower, double upper)
{
    struct uavs_ranks ranks = uavs_quantile_ranks(count, quantile, 0.95);
    assert_near(ranks.lower, lower, 0);
    assert_near(ranks.upper, upper, 0);
}

/* From scipy.stats.binom. */
TEST(ranks_are_the_binomial_ones)
{
    expect_ranks(100, 0.5, 40, 61);
    expect_ranks(100, 0.95, 90, 100);
    expect_ranks(100, 0.99, 97, 101);
    expect_ranks(1000, 0.95, 936, 964);
    expect_ranks(1000, 0.99, 983, 997);
    expect_ranks(5, 0.5, 0, 6);
}

TEST(ranks_are_right_for_very_many_values)
{
    expect_ranks(1e6, 0.99, 989805, 990196);
    expect_ranks(1e8, 0.5, 49990200, 50009801);
    expect_ranks(1e8, 0.99999, 99998938, 99999063);
    expect_ranks(1e10, 0.95, 9499957283, 9500042717);
}

TEST(ranks_are_those_of_the_reference_table)
{
    FILE *file = fopen(test_shared("reference/data/quantile_ci95.csv"), "r");
    char line[256];
    require(file && fgets(line, sizeof line, file));
    size_t rows = 0;
    for (; fgets(line, sizeof line, file); rows++) {
        double cells[4];
        char *rest = line;
        for (size_t i = 0; i < UAVS_COUNT(cells); i++, rest++) {
            cells[i] = strtod(rest, &rest);
        }
        expect_ranks(cells[0], cells[1], cells[2], cells[3] > 0 ? cells[3] : cells[0] + 1);
    }
    fclose(file);
    assert_true(rows > 0);
}

TEST(wilks_sizes_are_the_published_ones)
{
    static const double by_place[] = {59, 93, 124, 153, 181};
    for (size_t i = 0; i < UAVS_COUNT(by_place); i++) {
        assert_near(uavs_wilks_size(0.95, 0.95, (double)i + 1), by_place[i], 0);
    }
    assert_near(uavs_wilks_size(0.99, 0.95, 1), 299, 0);
    assert_near(uavs_wilks_size(0.95, 0.99, 1), 90, 0);
    assert_near(uavs_wilks_size(0.99, 0.99, 1), 459, 0);
    assert_near(uavs_wilks_size(0.999, 0.95, 1), 2995, 0);
}

TEST(a_quantile_needs_just_enough_values_for_both_bounds)
{
    static const double quantiles[] = {0.01, 0.5, 0.95, 0.99, 0.9999};
    for (size_t i = 0; i < UAVS_COUNT(quantiles); i++) {
        double count = uavs_quantile_needs(quantiles[i], 0.95);
        struct uavs_ranks enough = uavs_quantile_ranks(count, quantiles[i], 0.95);
        struct uavs_ranks too_few = uavs_quantile_ranks(count - 1, quantiles[i], 0.95);
        assert_true(enough.lower >= 1 && enough.upper <= count);
        assert_true(too_few.lower == 0 || too_few.upper == count);
    }
}

TEST_MAIN(CASE(ranks_are_the_binomial_ones), CASE(ranks_are_right_for_very_many_values),
          CASE(ranks_are_those_of_the_reference_table), CASE(wilks_sizes_are_the_published_ones),
          CASE(a_quantile_needs_just_enough_values_for_both_bounds))
