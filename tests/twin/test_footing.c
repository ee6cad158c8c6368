/* Telling flight from standing, on made-up climbs and descents. */
#include "tests/support/follower.h"
#include "twin/fit/footing.h"

#define STEP_S 0.1

struct vehicle {
    struct uavs_motion motion;
    struct uavs_footing footing;
    double time_s, z_m;
    int changes; /* between flying and standing */
};

static void go(struct vehicle *vehicle, double span_s, double climb_mps, double armed)
{
    for (long i = 0; i < lrint(span_s / STEP_S); i++) {
        struct uavs_report report =
            follower_report(vehicle->time_s, (struct uavs_vec3){0, 0, vehicle->z_m});
        report.armed = armed;
        if (vehicle->time_s == 0) {
            uavs_footing_begin(&vehicle->footing, &report);
        }
        double before = vehicle->footing.flying;
        uavs_motion_update(&vehicle->motion, &report, vehicle->time_s == 0);
        uavs_footing_update(&vehicle->footing, &report, &vehicle->motion, false);
        vehicle->changes += vehicle->footing.flying != before;
        vehicle->time_s += STEP_S;
        vehicle->z_m += climb_mps * STEP_S;
    }
}

TEST(a_drift_is_no_takeoff_but_a_slow_climb_is)
{
    struct vehicle vehicle = {0};
    go(&vehicle, 300, 0.01, NAN);
    assert_int_equal(vehicle.changes, 0);
    go(&vehicle, 20, 0.1, NAN);
    assert_int_equal(vehicle.changes, 1);
}

TEST(lands_once_though_the_height_has_drifted)
{
    const double drifts_m[] = {-3, 0, 2};
    for (size_t i = 0; i < UAVS_COUNT(drifts_m); i++) {
        struct vehicle vehicle = {0};
        go(&vehicle, 10, 2, NAN);
        go(&vehicle, 30, 0, NAN);
        assert_true(vehicle.footing.flying);
        go(&vehicle, 20 - drifts_m[i], -1, NAN);
        go(&vehicle, 10, 0, NAN);
        assert_int_equal(vehicle.changes, 2);
        assert_near(vehicle.footing.ground_m, drifts_m[i], 1e-9);
    }
}

TEST(disarmed_aloft_it_falls_until_it_comes_to_rest)
{
    struct vehicle vehicle = {0};
    go(&vehicle, 25, 2, 1);
    go(&vehicle, 10, 0, 1);
    for (int i = 0; i < 20; i++) {
        go(&vehicle, STEP_S, -UAVS_GRAVITY_MPS2 * STEP_S * i, 0);
    }
    assert_int_equal(vehicle.changes, 1);
    go(&vehicle, 5, 0, 0);
    assert_int_equal(vehicle.changes, 2);
}

TEST_MAIN(CASE(a_drift_is_no_takeoff_but_a_slow_climb_is),
          CASE(lands_once_though_the_height_has_drifted),
          CASE(disarmed_aloft_it_falls_until_it_comes_to_rest))
