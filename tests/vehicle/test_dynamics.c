/* The airframe against known answers, through the production kernel. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/trial.h"
#include "vehicle/flight.h"

#define SLUG_FT2_KG_M2 (14.59390293720636 * 0.3048 * 0.3048)

static const struct uavs_field throttle_fields[] = {
    {"command", "set by the test", .role = UAVS_OUTPUT, .unit = "rad/s", .width = UAVS_MOST_ROTORS},
};

static const struct uavs_kind throttle = {"throttle", "no controller",
                                          UAVS_FIELDS(throttle_fields)};

/* A body in free fall, with its rotors stopped. */
static struct uavs_self drop(struct trial *trial, const char *figures)
{
    trial_add_kinds(trial, (const struct uavs_kind *[]){&throttle}, 1);
    trial_open(trial,
               "<airframe id='f' base='x500' rotor-drag='0' %s/><swarm id='s' model='f'>"
               "<start at='0 0 30000ft'/><module id='rate' kind='throttle'/></swarm>",
               figures);
    trial_start(trial, 0);
    struct uavs_self body = trial_self(trial, "s", 0, "dynamics");
    for (size_t r = 0; r < UAVS_MOST_ROTORS; r++) {
        *uavs_at(&body, DYN_ROTOR_SPEED, r) = 0;
    }
    return body;
}

/* NASA's NESC check case 2 (nasa/simupy-flight, NESC_data, participant "sim 04"). */
static struct uavs_self drop_brick(struct trial *trial)
{
    char figures[256];
    snprintf(figures, sizeof figures, "body-drag='0' mass='2.267962' inertia='%.17g %.17g %.17g'",
             0.00189422 * SLUG_FT2_KG_M2, 0.006211019 * SLUG_FT2_KG_M2,
             0.007194665 * SLUG_FT2_KG_M2);
    struct uavs_self body = drop(trial, figures);
    uavs_put3(&body, DYN_RATE, uavs_scale((struct uavs_vec3){10, 20, 30}, UAVS_DEGREE));
    return body;
}

static void assert_rates(const struct uavs_self *body, const double *deg_s)
{
    for (size_t i = 0; i < 3; i++) {
        assert_near(*uavs_at(body, DYN_RATE, i) / UAVS_DEGREE, deg_s[i], 1e-8);
    }
}

static struct uavs_vec3 to_world(const struct uavs_self *body, struct uavs_vec3 v)
{
    double w = *uavs_at(body, DYN_ATTITUDE, 0), x = *uavs_at(body, DYN_ATTITUDE, 1);
    double y = *uavs_at(body, DYN_ATTITUDE, 2), z = *uavs_at(body, DYN_ATTITUDE, 3);
    return (struct uavs_vec3){
        (1 - 2 * (y * y + z * z)) * v.x + 2 * (x * y - w * z) * v.y + 2 * (x * z + w * y) * v.z,
        2 * (x * y + w * z) * v.x + (1 - 2 * (x * x + z * z)) * v.y + 2 * (y * z - w * x) * v.z,
        2 * (x * z - w * y) * v.x + 2 * (y * z + w * x) * v.y + (1 - 2 * (x * x + y * y)) * v.z};
}

static struct uavs_vec3 angular_momentum(const struct uavs_self *body)
{
    struct uavs_vec3 inertia = uavs_get3(body, DYN_INERTIA), rate = uavs_get3(body, DYN_RATE);
    return to_world(body,
                    (struct uavs_vec3){inertia.x * rate.x, inertia.y * rate.y, inertia.z * rate.z});
}

TEST(the_brick_tumbles_to_nasas_rates_and_falls_freely)
{
    struct trial trial = {0};
    struct uavs_self body = drop_brick(&trial);
    struct uavs_vec3 before = angular_momentum(&body);
    trial_run_to(&trial, 30);
    assert_rates(&body, (const double[]){12.6183907757, -17.3974747619, 31.1195888868});
    assert_near(uavs_length(uavs_sub(angular_momentum(&body), before)), 0,
                1e-9 * uavs_length(before));
    assert_near(uavs_get3(&body, DYN_POSITION).z, 9144 - UAVS_GRAVITY_MPS2 * 30 * 30 / 2, 1e-8);
    trial_close(&trial);
}

TEST(the_brick_matches_every_row)
{
    FILE *file = fopen(test_shared("reference/data/nesc_case02_brick.csv"), "r");
    char line[256];
    require(file && fgets(line, sizeof line, file));
    struct trial trial = {0};
    struct uavs_self body = drop_brick(&trial);
    int rows = 0;
    for (; fgets(line, sizeof line, file); rows++) {
        char *next;
        double time_s = strtod(line, &next), deg_s[3];
        for (size_t i = 0; i < 3; i++) {
            deg_s[i] = strtod(next + 1, &next);
        }
        trial_run_to(&trial, time_s);
        assert_rates(&body, deg_s);
    }
    assert_int_equal(rows, 301);
    fclose(file);
    trial_close(&trial);
}

TEST(a_fall_with_drag_follows_the_hyperbolic_tangent)
{
    struct trial trial = {0};
    struct uavs_self body = drop(&trial, "mass='2' body-drag='0.05'");
    double terminal_mps = sqrt(2 * UAVS_GRAVITY_MPS2 / 0.05);
    trial_run_to(&trial, 2);
    assert_near(uavs_get3(&body, DYN_VELOCITY).z,
                -terminal_mps * tanh(UAVS_GRAVITY_MPS2 * 2 / terminal_mps), 1e-8);
    trial_close(&trial);
}

/* The front left rotor is told to pass its limit of 1000 rad/s. Its speed is then 1000 (1 - e),
 * with e = exp(-t / lag), and the integral of its square gives the turn that its thrust makes. */
TEST(a_rotor_lags_saturates_and_turns_the_body)
{
    const double lag_s = 0.05, time_s = 0.05, thrust_n = 8.54858;
    struct trial trial = {0};
    struct uavs_self body =
        drop(&trial, "motor-lag='50ms' inertia='50 50 50' arm='0.3' body-drag='0'");
    struct uavs_self lever = trial_self(&trial, "s", 0, "rate");
    uavs_put(&lever, 0, 5000);
    trial_run_to(&trial, time_s);
    double e = exp(-time_s / lag_s);
    double impulse_ns = thrust_n * (time_s - 2 * lag_s * (1 - e) + lag_s / 2 * (1 - e * e));
    struct uavs_vec3 rate = uavs_get3(&body, DYN_RATE);
    assert_near(uavs_get(&body, DYN_ROTOR_SPEED), 1000 * (1 - e), 1e-9);
    assert_near(rate.x * 50 / impulse_ns, 0.3 / sqrt(2), 1e-5);
    assert_near(rate.y * 50 / impulse_ns, -0.3 / sqrt(2), 1e-5);
    assert_near(rate.z * 50 / impulse_ns, 0.016, 1e-6);
    trial_close(&trial);
}

TEST(a_hover_in_wind_leans_until_thrust_balances_drag)
{
    struct trial trial = {0};
    trial_open(
        &trial,
        "<wind speed='10' from='270'/><airframe id='f' base='x500' mass='2' body-drag='0.02'/>"
        "<swarm id='s' model='f'><start at='0 0 20' heading='35'/></swarm>");
    trial_start(&trial, 0);
    trial_run_to(&trial, 40);
    struct uavs_self body = trial_self(&trial, "s", 0, "dynamics");
    struct uavs_vec3 up = to_world(&body, (struct uavs_vec3){0, 0, 1});
    struct uavs_vec3 nose = to_world(&body, (struct uavs_vec3){1, 0, 0});
    double speeds = 0;
    for (size_t r = 0; r < 4; r++) {
        speeds += *uavs_at(&body, DYN_ROTOR_SPEED, r);
    }
    /* Across the thrust, the weight's part balances both drags'. */
    double drag_n = 0.02 * 10 * 10 + 8.06428e-5 * speeds * 10;
    assert_near(-up.x / up.z, drag_n / (2 * UAVS_GRAVITY_MPS2), 1e-6);
    assert_near(atan2(nose.x, nose.y) / UAVS_DEGREE, 35, 1);
    assert_near(uavs_length(uavs_sub(uavs_get3(&body, DYN_POSITION), (struct uavs_vec3){0, 0, 20})),
                0, 1e-4);
    trial_close(&trial);
}

TEST(the_ground_holds_a_parked_vehicle_in_a_gale)
{
    struct trial trial = {0};
    trial_open(&trial,
               "<wind speed='30' turbulence='severe'/><swarm id='s' model='crazyflie' count='3'/>");
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "s.distance_m"), 0, 0);
    assert_near(trial_metric(&trial, "s.reserve"), 1, 0);
    assert_near(trial_metric(&trial, "s.home"), 1, 0);
    trial_close(&trial);
}

TEST(a_nan_in_the_controller_passes_every_limit)
{
    struct trial trial = {0};
    trial_open(&trial, "<swarm id='s' model='x500'><start at='0 0 20'/></swarm>");
    trial_start(&trial, 0);
    struct uavs_self attitude = trial_self(&trial, "s", 0, "attitude");
    *uavs_at(&attitude, ATT_THRUST, 0) = NAN;
    trial_run_to(&trial, 1);
    assert_int_equal(uavs_state_check(trial.state, &trial.err), UAVS_ERUN);
    assert_message(&trial.err, "dynamics.position of s.0 is no longer finite");
    trial_close(&trial);
}

TEST_MAIN(CASE(the_brick_tumbles_to_nasas_rates_and_falls_freely),
          CASE(the_brick_matches_every_row), CASE(a_fall_with_drag_follows_the_hyperbolic_tangent),
          CASE(a_rotor_lags_saturates_and_turns_the_body),
          CASE(a_hover_in_wind_leans_until_thrust_balances_drag),
          CASE(the_ground_holds_a_parked_vehicle_in_a_gale),
          CASE(a_nan_in_the_controller_passes_every_limit))
