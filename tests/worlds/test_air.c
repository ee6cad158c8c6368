/* Wind, shear and Dryden turbulence against MIL-F-8785C's formulas. */
#include "tests/support/trial.h"
#include "worlds/dryden.h"

#define LIGHT_MPS (15 * 1852.0 / 3600)

TEST(light_turbulence_has_the_standards_scales)
{
    static const double rows[][3] = {
        {10, 67.366, 1.45739}, {50, 202.290, 1.22960}, {100, 262.794, 1.06488}};
    for (size_t i = 0; i < UAVS_COUNT(rows); i++) {
        struct uavs_dryden scales = uavs_dryden_at(rows[i][0], LIGHT_MPS);
        assert_near(scales.level_length_m, rows[i][1], 1e-3);
        assert_near(scales.level_sigma_mps, rows[i][2], 1e-5);
        assert_near(scales.vertical_length_m, rows[i][0], 1e-9);
        assert_near(scales.vertical_sigma_mps, 0.77167, 1e-5);
    }
}

TEST(the_scales_follow_the_formula_at_every_height)
{
    for (int height_ft = 10; height_ft <= 1000; height_ft++) {
        struct uavs_dryden scales = uavs_dryden_at(height_ft * 0.3048, 10);
        double k = 0.177 + 0.000823 * height_ft;
        assert_near(scales.level_sigma_mps * pow(k, 0.4), 1, 1e-14);
        assert_near(scales.level_length_m / 0.3048 / height_ft * pow(k, 1.2), 1, 1e-14);
    }
}

/* Lane 0 has a past and no noise, and the next two have one unit of either noise. */
TEST(a_step_of_any_length_decays_exactly_and_keeps_the_covariance)
{
    enum { FIRST = 3, SECOND }; /* the vertical pair, whose length is the height */
    for (int i = -80; i <= 20; i++) {
        double a = pow(10, i / 10.0), kept = exp(-2 * a);
        struct uavs_gusts gusts = {{10, 10, 10}, .distance_m = {10 * a, 10 * a, 10 * a}};
        gusts.states[FIRST][0] = gusts.noise[FIRST][1] = gusts.noise[SECOND][2] = 1;
        uavs_dryden_advance(&gusts, 3, LIGHT_MPS);
        const double *x = gusts.states[FIRST], *y = gusts.states[SECOND];
        assert_near(x[0], exp(-a), 1e-14);
        assert_near(y[0], a * exp(-a), 1e-13);
        assert_near(x[1] * x[1] / -expm1(-2 * a), 1, 1e-13);
        assert_near(x[1] * y[1] + kept * (a + 0.5), 0.5, 1e-14);
        assert_near(y[1] * y[1] + y[2] * y[2] + kept * (a * a + a + 0.5), 0.5, 1e-14);
    }
}

/* Vehicles hover at 10 m in a wind of 10 m/s from the south, so the gusts along it are northwards,
 * and the correlation times are 6.74 s on the level and 1 s upwards. */
static void assert_dryden_statistics(const char *step)
{
    enum { VEHICLES = 200, SAMPLES = 1500, LEVEL_LAG = 34, VERTICAL_LAG = 5 };
    const double period_s = 0.2, level_tau_s = 6.7366, vertical_tau_s = 1;
    static struct uavs_vec3 gusts[SAMPLES][VEHICLES];
    struct trial trial = {0};
    trial_open(&trial,
               "<clock step='%s'/><wind speed='10' from='180' turbulence='light'/>"
               "<swarm id='s' count='%d' model='x500'><start at='0 0 10'/></swarm>",
               step, VEHICLES);
    trial_start(&trial, 0);
    struct uavs_batch probes =
        uavs_batch_of(trial.state, trial_self(&trial, "s", 0, "airflow").module);
    for (int t = 0; t < SAMPLES; t++) {
        trial_run_to(&trial, t * period_s);
        UAVS_EACH (self, &probes) {
            gusts[t][self.slot] = uavs_sub(trial_get3(&self, "wind"), (struct uavs_vec3){0, 10, 0});
        }
    }
    trial_close(&trial);

    struct uavs_vec3 variance = {0}, lagged = {0};
    double at_start = 0, count = (SAMPLES - LEVEL_LAG) * VEHICLES;
    for (int t = 0; t < SAMPLES - LEVEL_LAG; t++) {
        for (int v = 0; v < VEHICLES; v++) {
            struct uavs_vec3 now = gusts[t][v], later = gusts[t + LEVEL_LAG][v];
            variance =
                uavs_add(variance, (struct uavs_vec3){now.x * now.x, now.y * now.y, now.z * now.z});
            lagged = uavs_add(lagged, (struct uavs_vec3){now.x * later.x, now.y * later.y,
                                                         now.z * gusts[t + VERTICAL_LAG][v].z});
            at_start += t == 0 ? uavs_dot(now, now) / VEHICLES : 0;
        }
    }
    double level = LEVEL_LAG * period_s / level_tau_s,
           vertical = VERTICAL_LAG * period_s / vertical_tau_s;
    assert_near(variance.x / count / (1.45739 * 1.45739), 1, 0.05);
    assert_near(variance.y / count / (1.45739 * 1.45739), 1, 0.05);
    assert_near(variance.z / count / (0.77167 * 0.77167), 1, 0.02);
    assert_near(lagged.y / variance.y, exp(-level), 0.025);
    assert_near(lagged.x / variance.x, (1 - level / 2) * exp(-level), 0.025);
    assert_near(lagged.z / variance.z, (1 - vertical / 2) * exp(-vertical), 0.01);
    assert_near(at_start / (2 * 1.45739 * 1.45739 + 0.77167 * 0.77167), 1, 0.2);
}

TEST(gusts_have_drydens_variance_and_correlation_time)
{
    assert_dryden_statistics("10ms");
}

TEST(a_coarse_step_keeps_them)
{
    assert_dryden_statistics("200ms");
}

static struct uavs_vec3 wind_at_50_m(const char *attributes)
{
    struct trial trial = {0};
    trial_open(&trial, "<wind %s/><swarm id='s' model='x500'><start at='0 0 50'/></swarm>",
               attributes);
    trial_start(&trial, 0);
    struct uavs_self probe = trial_self(&trial, "s", 0, "airflow");
    struct uavs_vec3 wind_mps = trial_get3(&probe, "wind");
    trial_close(&trial);
    return wind_mps;
}

TEST(the_steady_wind_has_its_direction_and_shear)
{
    assert_near(wind_at_50_m("speed='3' from='270'").x, 3, 1e-12);
    assert_near(wind_at_50_m("speed='3' from='0'").y, -3, 1e-12);
    assert_near(wind_at_50_m("speed='3' from='270' shear='log'").x,
                3 * log(50 / 0.3048 / 0.15) / log(20 / 0.15), 1e-12);
    assert_near(wind_at_50_m("speed='3' from='270' shear='power' height='10' exponent='0.2'").x,
                3 * pow(5, 0.2), 1e-12);
}

TEST_MAIN(CASE(light_turbulence_has_the_standards_scales),
          CASE(the_scales_follow_the_formula_at_every_height),
          CASE(a_step_of_any_length_decays_exactly_and_keeps_the_covariance),
          CASE(gusts_have_drydens_variance_and_correlation_time), CASE(a_coarse_step_keeps_them),
          CASE(the_steady_wind_has_its_direction_and_shear))
