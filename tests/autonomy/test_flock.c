/* The terms of Vasarhelyi's rule against the formulas, and flocks in flight. */
#include "autonomy/flocks/flocking.h"
#include "engine/step.h"
#include "tests/support/trial.h"

#define V(x, y, z) ((struct uavs_vec3){x, y, z})

static const struct uavs_flocking rule = {
    20, 0.5, 6, {0.1, 0.5, 30, 2, 0.4}, {1, 0, 1, 2, 0.4}, 7, {100, 0, 0}, 80};

static void assert_level(struct uavs_vec3 actual, double east, double north)
{
    assert_near(uavs_length(uavs_sub(actual, V(east, north, 0))), 0, 1e-12);
}

TEST(repulsion_is_a_half_spring_with_a_cap)
{
    assert_level(uavs_flocking_pair(&rule, V(6, 8, 0), V(0, 0, 0)), -3, -4);
    assert_level(uavs_flocking_pair(&rule, V(6, 0, 8), V(0, 0, 0)), -5, 0);
    assert_level(uavs_flocking_pair(&rule, V(0, 2, 0), V(0, 0, 0)), 0, -6);
    assert_level(uavs_flocking_pair(&rule, V(21, 0, 0), V(0, 0, 0)), 0, 0);
    assert_level(uavs_flocking_pair(&rule, V(0, 0, 0), V(0, 0, 0)), 0, 0);
}

/* The curve is 0.4 x up to x = 12.5, and then sqrt(4 x - 25). */
TEST(friction_acts_on_what_the_braking_curve_does_not_allow)
{
    assert_level(uavs_flocking_pair(&rule, V(25, 0, 0), V(0, 0.4, 0)), 0, 0);
    assert_level(uavs_flocking_pair(&rule, V(25, 0, 0), V(0, 10, 3)), 0, 0.1 * (10 - 0.5));
    assert_level(uavs_flocking_pair(&rule, V(40, 0, 0), V(0, 10, 0)), 0, 0.1 * (10 - 4));
    assert_level(uavs_flocking_pair(&rule, V(48.5, 0, 0), V(-10, 0, 0)), -0.1 * (10 - 7), 0);
    assert_level(uavs_flocking_pair(&rule, V(70, 0, 0), V(-10, 0, 0)), 0, 0);
}

TEST(the_wall_is_an_agent_that_flies_inwards)
{
    assert_level(uavs_flocking_wall(&rule, V(100, 69, 9), V(0, 3, 0)), 0, -(10 - 4));
    assert_level(uavs_flocking_wall(&rule, V(190, 0, 9), V(0, 2, 0)), -7, -2);
    assert_level(uavs_flocking_wall(&rule, V(110, 0, 9), V(3, 0, 0)), 0, 0);
}

static void open_flock(struct trial *trial, int count, const char *radio, const char *flock)
{
    trial_open(trial,
               "<clock step='0.1' duration='200'/><collisions outcome='count' near-miss='12'/>"
               "<radio id='r' range='100' %s/><swarm id='s' count='%d' model='x500' "
               "dynamics='point-mass' radio='r'><start spacing='15'/>"
               "<plan speed='8' acceleration='6'>%s</plan></swarm><flow id='f' from='s' to='s' "
               "every='0.2' size='9' broadcast='true'><motion/></flow>",
               radio, count, flock);
    trial_start(trial, 0);
}

static struct uavs_vec3 truth(const struct trial *trial, uint32_t member, const char *field)
{
    struct uavs_self body = trial_self(trial, "s", member, "dynamics");
    return trial_get3(&body, field);
}

TEST(one_alone_takes_off_cruises_and_goes_on_with_its_plan)
{
    struct trial trial = {0};
    open_flock(&trial, 1, "", "<flock for='30' heading='90' height='12' cruise='3'/><land/>");
    trial_run_to(&trial, 30);
    assert_near(uavs_length(uavs_sub(truth(&trial, 0, "velocity"), V(3, 0, 0))), 0, 0.02);
    assert_near(truth(&trial, 0, "position").z, 12, 0.02);
    trial_run_to(&trial, 55);
    trial_measure(&trial);
    assert_near(trial_metric(&trial, "s.completed"), 1, 0);
    assert_near(truth(&trial, 0, "position").x, 90, 5);
    trial_close(&trial);
}

/* Friction stops where no two differ by more than the slack of 0.5 m/s. */
TEST(a_flock_aligns_but_only_by_radio)
{
    for (int deaf = 0; deaf < 2; deaf++) {
        struct trial trial = {0};
        open_flock(&trial, 9, deaf ? "loss='1'" : "",
                   "<flock friction-range='100' friction='0.1'/>");
        trial_run_to(&trial, 60);
        double most_mps = 0;
        for (uint32_t pair = 0; pair < 81; pair++) {
            struct uavs_vec3 difference =
                uavs_sub(truth(&trial, pair / 9, "velocity"), truth(&trial, pair % 9, "velocity"));
            most_mps = uavs_max(most_mps, uavs_length(difference));
        }
        assert_true(deaf ? most_mps > 6 : most_mps < 0.55);
        trial_close(&trial);
    }
}

TEST(a_flock_keeps_apart_in_its_arena_but_only_by_radio)
{
    for (int deaf = 0; deaf < 2; deaf++) {
        struct trial trial = {0};
        open_flock(&trial, 16, deaf ? "loss='1'" : "", "<flock at='20 0' radius='100'/>");
        for (int time_s = 1; time_s < 150; time_s++) {
            trial_run_to(&trial, time_s);
            for (uint32_t m = 0; m < 16; m++) {
                struct uavs_vec3 out_m = uavs_sub(truth(&trial, m, "position"), V(20, 0, 0));
                assert_true(uavs_level_length(out_m) < 100);
            }
        }
        trial_measure(&trial);
        assert_int_equal(trial_metric(&trial, "min_separation_m") > 3, !deaf);
        trial_close(&trial);
    }
}

TEST(a_copy_without_caches_goes_on_alike)
{
    struct trial trial = {0};
    open_flock(&trial, 9, "loss='0.2'",
               "<formation shape='line'><goto at='0 0 9'/></formation><flock radius='40'/>");
    trial_run_to(&trial, 5);
    struct uavs_state *copy = trial_copy_uncached(&trial);
    trial_run_to(&trial, 50);
    while (copy->ticks < trial.state->ticks) {
        assert_ok(uavs_step(copy, &trial.err), &trial.err);
    }
    assert_int_equal(uavs_state_fingerprint(copy), uavs_state_fingerprint(trial.state));
    uavs_state_free(copy);
    trial_close(&trial);
}

TEST_MAIN(CASE(repulsion_is_a_half_spring_with_a_cap),
          CASE(friction_acts_on_what_the_braking_curve_does_not_allow),
          CASE(the_wall_is_an_agent_that_flies_inwards),
          CASE(one_alone_takes_off_cruises_and_goes_on_with_its_plan),
          CASE(a_flock_aligns_but_only_by_radio),
          CASE(a_flock_keeps_apart_in_its_arena_but_only_by_radio),
          CASE(a_copy_without_caches_goes_on_alike))
