/* Forks of a replay: "actual", "continue" and the scenario's branches. */
#include "autonomy/commands.h"
#include "tests/support/replay.h"

#define WHATIF                                                                \
    "<twin id='fleet' model='x500'/><decision horizon='100s'/>"               \
    "<branch id='back'><plan for='fleet' speed='8'><return/></plan></branch>" \
    "<branch id='stall'><fault for='fleet.a' kind='vehicle' at='2s'/></branch>"

enum { CONTINUE, BACK, STALL, ACTUAL };

/* Rises from 0 to 1 between two times, from rest to rest. */
static double eased(double t, double from_s, double to_s)
{
    return (1 - uavs_cos(UAVS_PI * uavs_clamp((t - from_s) / (to_s - from_s), 0, 1))) / 2;
}

/* Up to 15 m, out to 100 m by 50 s, back by 90 s, and down by 105 s. */
static struct uavs_vec3 sortie(double t)
{
    return (struct uavs_vec3){100 * (eased(t, 10, 50) - eased(t, 50, 90)), 0,
                              15 * (eased(t, 2, 10) - eased(t, 90, 105))};
}

static struct uavs_vec3 raised(double t)
{
    return uavs_add(sortie(t), (struct uavs_vec3){0, 0, 400});
}

static void keep_event(void *context, int64_t time_ns, const char *vehicle, const char *kind,
                       const char *detail)
{
    (void)time_ns;
    uavs_text_printf(context, "%s %s %s\n", vehicle, kind, detail);
}

static void fork_at(struct replay *replay, double time_s, size_t branch)
{
    struct trial *trial = &replay->trial;
    struct uavs_observer observer = {&trial->events, .event = keep_event};
    uavs_text_clear(&trial->events);
    assert_ok(uavs_runner_fly_future(trial->runner, (struct uavs_luck){.seed = 1},
                                     (struct uavs_future){uavs_ns(time_s), branch, 0}, &observer,
                                     &trial->outcome, &trial->err),
              &trial->err);
}

static void assert_home(const struct replay *replay, double distance_m, double within_m,
                        double time_s, double within_s)
{
    assert_near(trial_metric(&replay->trial, "fleet.home"), 1, 0);
    assert_near(trial_metric(&replay->trial, "fleet.completed"), 1, 0);
    assert_near(trial_metric(&replay->trial, "fleet.lost"), 0, 0);
    assert_near(trial_metric(&replay->trial, "fleet.distance_m"), distance_m, within_m);
    assert_near(trial_metric(&replay->trial, "fleet.time_s"), time_s, within_s);
}

TEST(a_replay_and_actual_measure_the_real_track)
{
    struct replay replay = {0};
    replay_add(&replay, "a", sortie, 0, 115, 1);
    replay_open(&replay, WHATIF);
    trial_fly(&replay.trial, 0);
    assert_home(&replay, 200, 1e-6, 105, 3);
    assert_int_equal(replay_count(&replay, "airborne") + replay_count(&replay, "touchdown"), 2);
    fork_at(&replay, 30.5, ACTUAL);
    assert_home(&replay, 200 - sortie(30.5).x, 0.01, 105 - 30.5, 3);
    fork_at(&replay, 3, ACTUAL); /* The horizon ends before the flight does. */
    assert_near(trial_metric(&replay.trial, "fleet.completed"), 0, 0);
    trial_close(&replay.trial);
}

/* The motors stop at 30 s. */
static struct uavs_vec3 cut_out(double t)
{
    double fallen_s = uavs_clamp(t - 30, 0, sqrt(2 * 15 / UAVS_GRAVITY_MPS2));
    struct uavs_vec3 at_m = sortie(uavs_min(t, 30 + fallen_s));
    at_m.z -= UAVS_GRAVITY_MPS2 * fallen_s * fallen_s / 2;
    return at_m;
}

TEST(a_real_fall_is_no_landing)
{
    struct replay replay = {0};
    struct uavs_track *track = replay_add(&replay, "a", cut_out, 0, 40, 0.2);
    for (size_t i = 0; i < track->nreports; i++) {
        track->reports[i].armed = track->reports[i].time_ns < uavs_ns(30);
    }
    replay_open(&replay, WHATIF);
    fork_at(&replay, 20, ACTUAL);
    assert_near(trial_metric(&replay.trial, "fleet.lost"), 1, 0);
    assert_near(trial_metric(&replay.trial, "fleet.completed"), 0, 0);
    assert_int_equal(replay_count(&replay, "touchdown"), 0);
    assert_int_equal(replay_count(&replay, "a crash"), 1);
    assert_int_equal(replay_count(&replay, "surprise fault"), 1);
    fork_at(&replay, 20, CONTINUE);
    assert_near(trial_metric(&replay.trial, "fleet.completed"), 0, 0);
    trial_close(&replay.trial);
}

TEST(a_home_that_moves_to_the_landing_place_does_not_count)
{
    struct replay replay = {0};
    struct uavs_track *track = replay_add(&replay, "a", sortie, 0, 115, 1);
    for (size_t i = 0; i < 110; i++) {
        track->reports[i].home_m.x = 30;
    }
    replay_open(&replay, WHATIF);
    trial_fly(&replay.trial, 0);
    assert_near(trial_metric(&replay.trial, "fleet.completed"), 1, 0);
    assert_near(trial_metric(&replay.trial, "fleet.home"), 0, 0);
    trial_close(&replay.trial);
}

TEST(continue_flies_the_rest_of_the_track)
{
    struct replay replay = {0};
    replay_add(&replay, "a", sortie, 0, 115, 0.2);
    replay_open(&replay, WHATIF);
    assert_string_equal(uavs_runner_model(replay.trial.runner)->layout.continuation, "track");
    fork_at(&replay, 30, CONTINUE);
    assert_home(&replay, 150, 5, 75, 3);
    assert_int_equal(replay_count(&replay, "continue the rest of its track"), 1);
    replay.tracks->reports[4].position_m.z = replay.tracks->reports[5].position_m.z = 0.6;
    fork_at(&replay, 0.5, CONTINUE); /* That is noise, and the flight outlasts the horizon. */
    assert_near(trial_metric(&replay.trial, "fleet.completed"), 0, 0);
    assert_int_equal(replay_count(&replay, "airborne"), 1);
    trial_close(&replay.trial);
}

TEST(continue_flies_the_rest_of_a_mission_whatever_happened)
{
    struct uavs_logged_item items[] = {
        {0, 1, UAVS_DO_CHANGE_SPEED, {1, 10}, .at_m = {NAN, NAN, NAN}},
        {0, 2, UAVS_NAV_WAYPOINT, {0}, .at_m = {200, 0, 15}},
        {0, 3, UAVS_NAV_RETURN_TO_LAUNCH, {0}, .at_m = {NAN, NAN, NAN}},
        {uavs_ns(40), 2, UAVS_NAV_WAYPOINT, {0}, .at_m = {100, 0, 15}},
    };
    struct replay replay = {0};
    struct uavs_track *track = replay_add(&replay, "a", sortie, 0, 115, 0.2);
    track->items = items;
    track->nitems = UAVS_COUNT(items);
    for (size_t i = 0; i < track->nreports; i++) {
        track->reports[i].mission_item = 2;
    }
    replay_open(&replay, WHATIF);
    assert_string_equal(uavs_runner_model(replay.trial.runner)->layout.continuation, "mission");
    fork_at(&replay, 30, CONTINUE);
    /* 350 m at 10 m/s and 15 m down at 1.5 m/s, and 4 s for each of three stops. */
    assert_home(&replay, 350, 10, 35 + 10 + 12, 4);
    trial_close(&replay.trial);
}

TEST(a_branch_takes_over_a_moving_vehicle_above_its_own_ground)
{
    struct replay replay = {0};
    struct uavs_track *track = replay_add(&replay, "a", raised, 0, 115, 0.2);
    for (size_t i = 0; i < track->nreports; i++) {
        track->reports[i].home_m = (struct uavs_vec3){-20, 0, 400};
    }
    replay_open(&replay, WHATIF);
    fork_at(&replay, 30, BACK);
    /* It brakes from 3.9 m/s within 3 m, and then has 73 m to go at 8 m/s and 15 m to descend. */
    assert_home(&replay, 76, 4, 1.6 + 73.0 / 8 + 3.2 + 10 + 1.5, 3);
    assert_int_equal(replay_count(&replay, "continue"), 0);
    fork_at(&replay, 30, STALL);
    assert_near(trial_metric(&replay.trial, "fleet.lost"), 1, 0);
    assert_near(trial_metric(&replay.trial, "fleet.home"), 0, 0);
    trial_close(&replay.trial);
}

TEST(a_lost_twin_takes_no_orders)
{
    struct replay replay = {0};
    replay_cut(replay_add(&replay, "a", sortie, 0, 115, 0.2), 45, 60);
    replay_open(&replay, WHATIF);
    fork_at(&replay, 55, BACK);
    assert_near(trial_metric(&replay.trial, "fleet.lost"), 1, 0);
    assert_near(trial_metric(&replay.trial, "fleet.home"), 0, 0);
    assert_int_equal(replay_count(&replay, "stays as an obstacle"), 1);
    trial_close(&replay.trial);
}

TEST_MAIN(CASE(a_replay_and_actual_measure_the_real_track), CASE(a_real_fall_is_no_landing),
          CASE(a_home_that_moves_to_the_landing_place_does_not_count),
          CASE(continue_flies_the_rest_of_the_track),
          CASE(continue_flies_the_rest_of_a_mission_whatever_happened),
          CASE(a_branch_takes_over_a_moving_vehicle_above_its_own_ground),
          CASE(a_lost_twin_takes_no_orders))
