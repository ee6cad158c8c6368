/* What the default sub-step and single precision cost in accuracy. */
#include "tests/support/trial.h"
#include "vehicle/flight.h"

#define SINGLE "step='10ms' substep='2ms' precision='single'"
#define DOUBLE "step='10ms' substep='2ms'"

enum { VEHICLES = 5, SAMPLES = 900 };

/* The flight benchmark's route, with its corner at the same distance east and north. */
static void start_route(struct trial *trial, const char *clock, int corner_m)
{
    int far_m = corner_m + 150;
    trial_open(trial,
               "<clock %s duration='100s'/><wind speed='3' from='270'/>"
               "<swarm id='s' model='x500' count='%d'><start at='%d %d 50' spacing='10'/>"
               "<plan speed='8'><goto at='%d %d 60'/><goto at='%d %d 40'/><goto at='%d %d 60'/>"
               "<goto at='%d %d 50'/></plan></swarm>",
               clock, VEHICLES, corner_m, corner_m, far_m, corner_m, far_m, far_m, corner_m, far_m,
               corner_m, corner_m);
    trial_start(trial, 0);
}

static struct uavs_vec3 position_m(const struct trial *trial, uint32_t member)
{
    struct uavs_self body = trial_self(trial, "s", member, "dynamics");
    return uavs_get3(&body, DYN_POSITION);
}

/* The furthest that any vehicle strays between two clocks, along the whole route. */
static double widest_gap_m(const char *clock, const char *reference, int corner_m)
{
    struct trial a = {0}, b = {0};
    start_route(&a, clock, corner_m);
    start_route(&b, reference, corner_m);
    double gap_m = 0;
    for (int i = 1; i <= SAMPLES; i++) {
        trial_run_to(&a, i * 0.1);
        trial_run_to(&b, i * 0.1);
        for (uint32_t member = 0; member < VEHICLES; member++) {
            gap_m = uavs_max(gap_m,
                             uavs_length(uavs_sub(position_m(&a, member), position_m(&b, member))));
        }
    }
    trial_measure(&a);
    assert_true(trial_metric(&a, "s.completed") == 1);
    trial_close(&a);
    trial_close(&b);
    print_message("# %s strays by %.3g m\n", clock, gap_m);
    assert_true(gap_m > 0);
    return gap_m;
}

TEST(the_default_substep_is_within_20_cm_of_a_tenth_of_it)
{
    assert_near(widest_gap_m("step='10ms'", "step='1ms'", 0), 0, 0.2);
}

TEST(so_is_single_precision)
{
    assert_near(widest_gap_m(SINGLE, "step='1ms' substep='0.2ms'", 0), 0, 0.2);
    assert_near(widest_gap_m("step='10ms' precision='single'", "step='1ms'", 0), 0, 0.2);
}

TEST(single_is_within_a_millimetre_of_double_10_km_out)
{
    assert_near(widest_gap_m(SINGLE, DOUBLE, 10000), 0, 1e-3);
}

/* With no controller to mend it. Each sub-step moves it by an eighth of a float's resolution. */
TEST(a_slow_drift_10_km_out_is_speed_times_time)
{
    const double speed_mps = 0.06, time_s = 20;
    struct trial trial = {0};
    trial_open(&trial,
               "<clock " SINGLE "/><airframe id='a' base='x500' body-drag='0' rotor-drag='0' "
               "rotor-axial-drag='0'/><swarm id='s' model='a'><start at='10000 -10000 5000' "
               "charge='0'/></swarm>");
    trial_start(&trial, 0);
    struct uavs_self body = trial_self(&trial, "s", 0, "dynamics");
    trial_run_to(&trial, 1);
    struct uavs_vec3 first_m = position_m(&trial, 0);
    uavs_put3(&body, DYN_VELOCITY, (struct uavs_vec3){speed_mps, -speed_mps, 0});
    trial_run_to(&trial, 1 + time_s);
    struct uavs_vec3 way_m = uavs_sub(position_m(&trial, 0), first_m);
    assert_near(way_m.x, speed_mps * time_s, 1e-6);
    assert_near(way_m.y, -speed_mps * time_s, 1e-6);
    trial_close(&trial);
}

static uint64_t fingerprint_of_points(const char *precision)
{
    struct trial trial = {0};
    trial_open(&trial,
               "<clock duration='5s' precision='%s'/><swarm id='s' model='x500' "
               "dynamics='point-mass'><plan><goto at='9 4 15'/></plan></swarm>",
               precision);
    trial_fly(&trial, 0);
    uint64_t fingerprint = trial.outcome.fingerprint;
    trial_close(&trial);
    return fingerprint;
}

TEST(point_masses_stay_double)
{
    assert_int_equal(fingerprint_of_points("single"), fingerprint_of_points("double"));
}

TEST_MAIN(CASE(the_default_substep_is_within_20_cm_of_a_tenth_of_it), CASE(so_is_single_precision),
          CASE(single_is_within_a_millimetre_of_double_10_km_out),
          CASE(a_slow_drift_10_km_out_is_speed_times_time), CASE(point_masses_stay_double))
