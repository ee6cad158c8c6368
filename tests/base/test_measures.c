/* Units, geodesy and latency bins. */
#include <gsl/gsl_sort_double.h>
#include <stdlib.h>

#include "base/geodesy.h"
#include "base/histogram.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/units.h"
#include "tests/support/test.h"

TEST(units_convert_by_their_definitions)
{
    static const struct {
        const char *text, *unit;
        double number;
    } cases[] = {
        {"16ms", "s", 0.016},
        {" 2 min ", "s", 120},
        {"250kbps", "bit/s", 250e3},
        {"1Mbit/s", "bit/s", 1e6},
        {"120B", "B", 120},
        {"960bit", "B", 120},
        {"400ft", "m", 121.92},
        {"36km/h", "m/s", 10},
        {"3600kt", "m/s", 1852},
        {"5%", "", 0.05},
        {"74Wh", "J", 266400},
        {"270", "deg", 270},
        {"30deg", "deg", 30},
        {"2g*cm^2", "kg*m^2", 2e-7},
        {"1e-5N/(rad/s)^2", "N/(rad/s)^2", 1e-5},
        {"-.5e1", "m", -5},
        {"10/s", "Hz", 10},
    };
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct uavs_quantity quantity;
        double number = NAN;
        require(uavs_quantity_parse(cases[i].text, &quantity));
        assert_true(uavs_quantity_in(quantity, cases[i].unit, &number));
        assert_near(number, cases[i].number, 0);
    }
}

TEST(what_is_no_quantity_is_refused)
{
    static const char *const texts[] = {"",   "nan", "inf",  "1e999", "0x10", "1,5",
                                        "1e", "ms",  "5sec", "1 2",   "--1",  "5m/"};
    struct uavs_quantity quantity;
    double number;
    for (size_t i = 0; i < UAVS_COUNT(texts); i++) {
        assert_false(uavs_quantity_parse(texts[i], &quantity));
    }
    require(uavs_quantity_parse("10m", &quantity));
    assert_false(uavs_quantity_in(quantity, "s", &number));
}

/* On WGS-84 a degree at latitude 45 is 111,131.78 m northwards and 78,846.84 m eastwards, by the
 * ellipsoid's two radii of curvature. */
TEST(small_steps_have_the_ellipsoids_lengths)
{
    struct uavs_geodetic origin = {45, 179.9995, 0};
    struct uavs_vec3 north = uavs_to_local(origin, (struct uavs_geodetic){45.001, 179.9995, 7});
    struct uavs_vec3 east = uavs_to_local(origin, (struct uavs_geodetic){45, -179.9995, 0});
    assert_near(north.x, 0, 1e-6);
    assert_near(north.y, 111.13178, 1e-4);
    assert_near(north.z, 7, 0);
    assert_near(east.x, 78.84684, 1e-4);
}

TEST(local_coordinates_lead_back_to_their_place)
{
    static const struct uavs_geodetic origins[] = {
        {47.4, 8.5, 488}, {-35.4, 149.2, 0}, {89.9, 0, 3000}};
    for (size_t i = 0; i < UAVS_COUNT(origins); i++) {
        struct uavs_vec3 local = {60e3, -80e3, 120};
        struct uavs_vec3 back = uavs_to_local(origins[i], uavs_to_geodetic(origins[i], local));
        assert_near(uavs_length(uavs_sub(back, local)), 0, 1e-5);
    }
}

TEST(each_time_lies_in_its_bin)
{
    for (int64_t time_ns = 0; time_ns < INT64_C(1) << 52; time_ns += time_ns / 777 + 1) {
        uint32_t bin = uavs_bin_of(time_ns);
        double low_ns = uavs_bin_edge_ns(bin), high_ns = uavs_bin_edge_ns(bin + 1);
        assert_true(low_ns <= (double)time_ns && (double)time_ns < high_ns);
        assert_true(high_ns - low_ns <= uavs_max(1, 0.004 * low_ns));
    }
    assert_int_equal(uavs_bin_of(INT64_MAX), UAVS_BINS - 1);
}

TEST(quantiles_are_within_a_bin_of_the_sorted_sample)
{
    enum { COUNT = 1000 };
    static int64_t counts[UAVS_BINS];
    static struct uavs_bin bins[UAVS_BINS];
    double times_ns[COUNT];
    struct uavs_rng rng = uavs_rng_seeded(1, NULL, 0);
    for (size_t i = 0; i < COUNT; i++) {
        times_ns[i] = floor(8e6 + 2e7 * uavs_rng_exponential(&rng));
        counts[uavs_bin_of((int64_t)times_ns[i])]++;
    }
    gsl_sort(times_ns, 1, COUNT);
    size_t nbins = uavs_histogram_compact(counts, UAVS_BINS, bins);
    for (size_t rank = 1; rank <= COUNT; rank++) {
        double share = ((double)rank - 0.5) / COUNT;
        assert_near(
            uavs_histogram_quantile_ns(bins, nbins, share, times_ns[0], times_ns[COUNT - 1]),
            times_ns[rank - 1], 0.004 * times_ns[rank - 1]);
    }
    assert_true(isnan(uavs_histogram_quantile_ns(bins, 0, 0.5, 0, 0)));
}

TEST_MAIN(CASE(units_convert_by_their_definitions), CASE(what_is_no_quantity_is_refused),
          CASE(small_steps_have_the_ellipsoids_lengths),
          CASE(local_coordinates_lead_back_to_their_place), CASE(each_time_lies_in_its_bin),
          CASE(quantiles_are_within_a_bin_of_the_sorted_sample))
