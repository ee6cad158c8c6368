/* The fit against our own 6-DoF vehicle, whose figures it is not told. */
#include "engine/entity.h"
#include "tests/support/follower.h"

#define REPORT_S 0.1
#define CHANGE_S 120.0
#define END_S 300.0

#define X500_MASS_KG 2.064
#define X500_BODY_DRAG 0.018
#define X500_HOVER_W (74 * 60.0 / 18)

/* An x500 that flies triangles with a climb and a pause. */
struct flight {
    struct trial trial;
    struct uavs_rng noise;
    int nreports;
};

static void take_off(struct flight *flight, const char *wind)
{
    *flight = (struct flight){.noise = uavs_rng_derived(1, 2)};
    trial_open(&flight->trial,
               "<clock duration='600s'/><wind %s/>" FOLLOWER_XML
               "<swarm id='real' model='x500' count='1'><plan speed='7m/s'>"
               "<takeoff height='20'/><repeat><goto at='90 0 20'/><goto at='40 70 30'/>"
               "<hold for='4s'/><goto at='0 0 20'/></repeat></plan></swarm>",
               wind);
    trial_start(&flight->trial, 0);
}

static struct uavs_vec3 blur(struct flight *flight, struct uavs_vec3 truth, double deviation)
{
    double normals[3];
    uavs_rng_normals(&flight->noise, normals, 3);
    return uavs_add(truth,
                    uavs_scale((struct uavs_vec3){normals[0], normals[1], normals[2]}, deviation));
}

/* What an autopilot would log: a little noise, and the charge in whole per cents. */
static struct uavs_report next_report(struct flight *flight)
{
    const double volts = 14.8;
    double time_s = flight->nreports++ * REPORT_S;
    trial_run_to(&flight->trial, time_s);
    struct uavs_self body = trial_self(&flight->trial, "real", 0, "dynamics");
    struct uavs_self arbiter = trial_self(&flight->trial, "real", 0, "arbiter");
    struct uavs_self battery = trial_self(&flight->trial, "real", 0, "battery");
    struct uavs_report report =
        follower_report(time_s, blur(flight, trial_get3(&body, "position"), 0.02));
    report.velocity_mps = blur(flight, trial_get3(&body, "velocity"), 0.02);
    for (size_t i = 0; i < 4; i++) {
        report.attitude[i] = *uavs_at(&body, trial_field(&body, "attitude"), i);
    }
    report.target_position_m = trial_get3(&arbiter, "position");
    report.target_velocity_mps = trial_get3(&arbiter, "velocity");
    report.battery = rint(100 * trial_get(&battery, "level")) / 100;
    report.voltage_v = volts;
    report.current_a = trial_get(&battery, "power") / volts;
    return report;
}

/* Returns the greatest distance between a report and where the twin had coasted to. */
static double follow_to(struct flight *flight, double end_s)
{
    double worst_m = 0;
    while (flight->nreports * REPORT_S < end_s) {
        struct uavs_report report = next_report(flight);
        struct uavs_self twin = follower_self(&flight->trial);
        if (flight->nreports > 1) {
            worst_m =
                uavs_max(worst_m, uavs_length(uavs_response_check(&twin, &report).position_m));
        }
        follower_take(&flight->trial, &report, flight->nreports == 1, NULL);
    }
    return worst_m;
}

static void change(struct flight *flight, const char *system, const char *module, const char *name,
                   double value)
{
    struct uavs_self self = trial_self(&flight->trial, system, 0, module);
    uavs_patch(self.state, self.module, trial_field(&self, name), UAVS_ALL_MEMBERS, &value);
}

static struct uavs_fitted_value fitted(const struct flight *flight, enum uavs_fitted which)
{
    struct uavs_self twin = follower_self(&flight->trial);
    return uavs_response_fitted(&twin, which);
}

static void assert_measured(const struct flight *flight, enum uavs_fitted which, double truth,
                            double tolerance)
{
    struct uavs_fitted_value estimate = fitted(flight, which);
    print_message("# %s: %.4g +- %.2g, truly %.4g\n", estimate.name, estimate.value,
                  estimate.deviation, truth);
    assert_near(estimate.value, truth, tolerance);
    assert_true(estimate.measured);
}

/* At an airspeed of 5 m/s, by the equations of uavs-models(7). */
static double true_drag_per_s(double mass_kg, double body_drag)
{
    double speeds_rad_s = 4 * sqrt(mass_kg * UAVS_GRAVITY_MPS2 / 4 / 8.54858e-6);
    return (8.06428e-5 * speeds_rad_s + body_drag * 5) / mass_kg;
}

TEST(recovers_a_change_of_drag)
{
    struct flight flight;
    take_off(&flight, "");
    follow_to(&flight, CHANGE_S);
    double before = true_drag_per_s(X500_MASS_KG, X500_BODY_DRAG);
    assert_measured(&flight, UAVS_FITTED_DRAG, before, 0.05 * before);
    change(&flight, "real", "dynamics", "body-drag", 4 * X500_BODY_DRAG);
    follow_to(&flight, END_S);
    double after = true_drag_per_s(X500_MASS_KG, 4 * X500_BODY_DRAG);
    assert_measured(&flight, UAVS_FITTED_DRAG, after, 0.15 * after);
    trial_close(&flight.trial);
}

TEST(recovers_a_change_of_wind)
{
    struct flight flight;
    take_off(&flight, "speed='2' from='270'");
    follow_to(&flight, CHANGE_S);
    assert_measured(&flight, UAVS_FITTED_WIND_EAST, 2, 0.5);
    change(&flight, "(air)", "air", "speed", 6);
    follow_to(&flight, END_S);
    assert_measured(&flight, UAVS_FITTED_WIND_EAST, 6, 0.8);
    assert_measured(&flight, UAVS_FITTED_WIND_NORTH, 0, 0.5);
    trial_close(&flight.trial);
}

/* The gusts of one flight leave an error of about 1.6 m/s along the wind, so this takes many. */
TEST(finds_the_mean_wind_among_gusts)
{
    enum { FLIGHTS = 16 };
    double north_mps = 0, east_mps = 0;
    for (uint32_t replication = 0; replication < FLIGHTS; replication++) {
        struct flight flight;
        take_off(&flight, "speed='5' from='0' turbulence='light'");
        trial_start(&flight.trial, replication);
        follow_to(&flight, END_S);
        struct uavs_fitted_value north = fitted(&flight, UAVS_FITTED_WIND_NORTH);
        struct uavs_fitted_value east = fitted(&flight, UAVS_FITTED_WIND_EAST);
        assert_true(north.measured && east.measured);
        north_mps += north.value / FLIGHTS;
        east_mps += east.value / FLIGHTS;
        trial_close(&flight.trial);
    }
    assert_near(north_mps, -5, 1.2);
    assert_near(east_mps, 0, 1.2);
}

/* No report holds a force, so mass itself stays assumed; power goes with its power of 1.5. */
TEST(a_change_of_mass_shows_in_the_hover_power)
{
    const double heavier = 1.25;
    struct flight flight;
    take_off(&flight, "");
    follow_to(&flight, CHANGE_S);
    assert_measured(&flight, UAVS_FITTED_HOVER_POWER, X500_HOVER_W, 0.03 * X500_HOVER_W);
    change(&flight, "real", "dynamics", "mass", heavier * X500_MASS_KG);
    follow_to(&flight, END_S);
    double after_w = X500_HOVER_W * heavier * sqrt(heavier);
    assert_measured(&flight, UAVS_FITTED_HOVER_POWER, after_w, 0.03 * after_w);
    double drag = true_drag_per_s(heavier * X500_MASS_KG, X500_BODY_DRAG);
    assert_measured(&flight, UAVS_FITTED_DRAG, drag, 0.05 * drag);
    assert_false(fitted(&flight, UAVS_FITTED_MASS).measured);
    trial_close(&flight.trial);
}

TEST(recovers_the_energy_of_a_smaller_battery)
{
    const double energy_j = 50 * 3600;
    struct flight flight;
    take_off(&flight, "");
    change(&flight, "real", "battery", "battery", energy_j);
    follow_to(&flight, END_S);
    assert_measured(&flight, UAVS_FITTED_BATTERY, energy_j, 0.07 * energy_j);
    trial_close(&flight.trial);
}

TEST(recovers_the_gain_of_the_velocity_loop)
{
    const double gains[] = {1.2, 3.5};
    for (size_t i = 0; i < UAVS_COUNT(gains); i++) {
        struct flight flight;
        take_off(&flight, "turbulence='moderate'");
        struct uavs_self control = trial_self(&flight.trial, "real", 0, "position");
        uavs_patch(control.state, control.module, trial_field(&control, "velocity-gains"),
                   UAVS_ALL_MEMBERS, (const double[]){gains[i], gains[i] * gains[i] / 5, 0});
        follow_to(&flight, END_S);
        assert_measured(&flight, UAVS_FITTED_GAIN, gains[i], 0.3 * gains[i]);
        trial_close(&flight.trial);
    }
}

TEST(positions_alone_measure_nothing)
{
    struct flight flight;
    take_off(&flight, "speed='5'");
    while (flight.nreports * REPORT_S < CHANGE_S) {
        struct uavs_report full = next_report(&flight);
        struct uavs_report bare = follower_report(uavs_seconds(full.time_ns), full.position_m);
        follower_take(&flight.trial, &bare, flight.nreports == 1, NULL);
    }
    for (enum uavs_fitted which = 0; which < UAVS_FITTED_VALUES; which++) {
        assert_false(fitted(&flight, which).measured);
    }
    trial_close(&flight.trial);
}

TEST(the_error_is_bounded_with_sync_and_grows_without)
{
    struct flight flight;
    take_off(&flight, "speed='2' turbulence='light'");
    follow_to(&flight, CHANGE_S);
    change(&flight, "real", "dynamics", "mass", 1.2 * X500_MASS_KG);
    change(&flight, "(air)", "air", "speed", 6);
    double synced_m = follow_to(&flight, END_S);
    assert_true(synced_m < 0.25);

    const double silences_s[] = {1, 5, 20};
    double error_m = 0, uncertainty_m = 0;
    for (size_t i = 0; i < UAVS_COUNT(silences_s); i++) {
        trial_run_to(&flight.trial, END_S + silences_s[i]);
        struct uavs_self body = trial_self(&flight.trial, "real", 0, "dynamics");
        struct uavs_self twin = follower_self(&flight.trial);
        double now_m =
            uavs_length(uavs_sub(trial_get3(&twin, "position"), trial_get3(&body, "position")));
        print_message("# %g s unheard: off by %.2f m, radius %.2f m; at most %.2f m with sync\n",
                      silences_s[i], now_m, uavs_response_uncertainty_m(&twin), synced_m);
        assert_true(now_m > error_m && uavs_response_uncertainty_m(&twin) > uncertainty_m);
        error_m = now_m;
        uncertainty_m = uavs_response_uncertainty_m(&twin);
    }
    assert_true(error_m > 20 * synced_m);
    trial_close(&flight.trial);
}

TEST_MAIN(CASE(recovers_a_change_of_drag), CASE(recovers_a_change_of_wind),
          CASE(finds_the_mean_wind_among_gusts), CASE(a_change_of_mass_shows_in_the_hover_power),
          CASE(recovers_the_energy_of_a_smaller_battery),
          CASE(recovers_the_gain_of_the_velocity_loop), CASE(positions_alone_measure_nothing),
          CASE(the_error_is_bounded_with_sync_and_grows_without))
