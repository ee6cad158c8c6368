/* A branch as commands, their delivery, and what the twin makes of an order and its outcome. */
#include "autonomy/commands.h"
#include "tests/support/replay.h"
#include "twin/conduct.h"
#include "twin/orders/courier.h"
#include "twin/transit.h"

#define DECIDING                                                             \
    "<twin id='fleet' model='x500'/><decision every='1000s' horizon='200s' " \
    "minimize='fleet.time_s'/>"
#define HOME "<branch id='home'><plan for='fleet' speed='8'><return/></plan></branch>"

static double eased(double t, double from_s, double to_s)
{
    return (1 - uavs_cos(UAVS_PI * uavs_clamp((t - from_s) / (to_s - from_s), 0, 1))) / 2;
}

/* Out to 200 m, where it waits. From 50 s it comes home at 4 m/s, and from 101 s it lands. */
static struct uavs_vec3 dawdler(double t)
{
    return (struct uavs_vec3){200 * eased(t, 10, 45) - uavs_clamp(4 * (t - 51), 0, 200), 0,
                              15 * eased(t, 2, 10) - uavs_clamp(1.5 * (t - 102), 0, 15)};
}

static void start(struct replay *replay, const char *inside, double time_s)
{
    replay_add(replay, "a", dawdler, 0, 120, 0.1);
    replay_open(replay, inside);
    trial_start(&replay->trial, 0);
    trial_run_to(&replay->trial, time_s);
}

static struct uavs_self twin_of(struct replay *replay)
{
    return trial_self(&replay->trial, "fleet", 0, "sync");
}

static double conduct(struct replay *replay, const char *field)
{
    struct uavs_self self = trial_self(&replay->trial, "fleet", 0, "conduct");
    return trial_get(&self, field);
}

/* Forks where the replay stands, and gives how long the future takes to come down at home. */
static double time_home_s(struct replay *replay, size_t branch)
{
    struct trial *trial = &replay->trial;
    uavs_state_fork(trial->state, UAVS_BLIND_FUTURE, trial->state->luck);
    uavs_branch_carry_out(&uavs_runner_model(trial->runner)->branches[branch], trial->state);
    trial_run_to(trial, uavs_seconds(trial->state->now_ns) + 100);
    trial_measure(trial);
    assert_near(trial_metric(trial, "fleet.home"), 1, 0);
    double time_s = trial_metric(trial, "fleet.time_s");
    trial_close(trial);
    return time_s;
}

TEST(a_transit_follows_the_formulas_for_constant_acceleration)
{
    struct uavs_plan_step step = {UAVS_GO_HOME, .pace = {8, 3, 1.5, 2, 2}};
    struct uavs_transit far =
        uavs_transit_of(&step, (struct uavs_departure){{156, 0, 9}, .velocity_mps.x = 4});
    assert_near(far.cruising_s, 160 / 8.0, 1e-9);
    assert_near(far.other_s, 2 + 4 - 0.5, 1e-9);
    struct uavs_transit near =
        uavs_transit_of(&step, (struct uavs_departure){.position_m = {0, 8, 9}});
    assert_near(near.cruising_s + near.other_s, 4 - 0.5, 1e-9);
}

TEST(continue_flies_the_order_that_was_accepted)
{
    struct replay told = {0}, tried = {0};
    start(&told, DECIDING HOME, 50);
    struct uavs_self twin = twin_of(&told);
    assert_false(uavs_conduct_accept(&twin, "away", 0));
    assert_false(uavs_conduct_accept(&twin, "home", 3));
    assert_true(uavs_conduct_accept(&twin, "home", 0));
    assert_near(conduct(&told, "cruising") + conduct(&told, "other"), 200 / 8.0 + (8 - 1) / 2.5,
                0.1);
    start(&tried, DECIDING HOME, 50);
    assert_near(time_home_s(&told, 0), time_home_s(&tried, 1), 0.1);
}

TEST(a_vehicle_that_is_slower_than_ordered_corrects_the_model)
{
    struct replay replay = {0};
    start(&replay, DECIDING HOME, 50);
    struct uavs_self twin = twin_of(&replay);
    uavs_conduct_accept(&twin, "home", 0);
    trial_run_to(&replay.trial, 100);
    assert_int_equal(uavs_conduct_errand(&twin).step, 0);
    trial_run_to(&replay.trial, 103);
    assert_int_equal(uavs_conduct_errand(&twin).step, 1);
    assert_near(conduct(&replay, "pace"), 0.5, 0.03);
    trial_run_to(&replay.trial, 119);
    assert_true(uavs_conduct_errand(&twin).done);
    trial_close(&replay.trial);
}

TEST(later_futures_keep_the_corrected_pace)
{
    double times_s[2];
    for (size_t learns = 0; learns < 2; learns++) {
        struct replay replay = {0};
        start(&replay,
              DECIDING HOME "<branch id='tour'><plan for='fleet' speed='8'><goto at='0 120 "
                            "15'/><return/></plan></branch>",
              50);
        struct uavs_self twin = twin_of(&replay);
        assert_true(!learns || uavs_conduct_accept(&twin, "home", 0));
        trial_run_to(&replay.trial, 102);
        times_s[learns] = time_home_s(&replay, 2);
    }
    /* 240 m at 4 m/s in place of 8, and two ramps that are half as long. */
    assert_near(times_s[1] - times_s[0], 30 - 3.2, 3);
}

TEST(a_change_of_mode_ends_the_order)
{
    const struct uavs_logged_event mode = {.kind = "mode", .text = "loiter"};
    struct replay replay = {0};
    start(&replay, DECIDING HOME, 50);
    struct uavs_self twin = twin_of(&replay);
    uavs_conduct_accept(&twin, "home", 0);
    uavs_conduct_hear(&twin, &mode); /* the order's own */
    assert_true(uavs_conduct_errand(&twin).stands);
    trial_run_to(&replay.trial, 60);
    twin = twin_of(&replay);
    uavs_conduct_hear(&twin, &mode);
    assert_false(uavs_conduct_errand(&twin).stands);
    assert_int_equal(uavs_conduct_errand(&twin).branch, 1); /* and so it is not sent again */
    trial_close(&replay.trial);
}

static struct uavs_vec3 two_sorties(double t)
{
    return dawdler(t < 130 ? t : t - 130);
}

static double in_force(struct replay *replay)
{
    struct trial *trial = &replay->trial;
    struct uavs_self memory =
        uavs_world_self(trial->state, uavs_runner_model(trial->runner)->decision.memory);
    return trial_get(&memory, "in-force");
}

TEST(a_branch_is_in_force_once_all_have_it_and_until_the_next_flight)
{
    struct replay replay = {0};
    replay_add(&replay, "b", two_sorties, 0, 160, 0.1);
    start(&replay, DECIDING HOME, 50);
    for (uint32_t member = 0; member < 2; member++) {
        struct uavs_self twin = trial_self(&replay.trial, "fleet", member, "sync");
        uavs_conduct_accept(&twin, "home", 0);
        assert_near(in_force(&replay), member, 0);
    }
    trial_run_to(&replay.trial, 130);
    assert_near(in_force(&replay), 1, 0);
    trial_run_to(&replay.trial, 145);
    assert_near(in_force(&replay), 0, 0);
    trial_close(&replay.trial);
}

static struct uavs_step_commands commands_of(const char *steps, size_t step)
{
    struct replay replay = {0};
    struct uavs_text inside = {0};
    uavs_text_printf(
        &inside, DECIDING "<branch id='b'><plan for='fleet' speed='8'>%s</plan></branch>", steps);
    start(&replay, uavs_text_of(&inside), 0);
    struct uavs_self twin = twin_of(&replay);
    assert_ok(uavs_orders_check(&replay.trial.spec, &replay.trial.err), &replay.trial.err);
    const struct uavs_plan *plan = uavs_branch_plan(
        &uavs_runner_model(replay.trial.runner)->branches[1], uavs_fleet_of(&twin), 0);
    struct uavs_step_commands commands =
        uavs_step_commands(plan, step, (struct uavs_geodetic){47, 8, 400}, 3);
    trial_close(&replay.trial);
    uavs_text_free(&inside);
    return commands;
}

TEST(steps_become_commands)
{
    struct uavs_mav_command go = commands_of("<goto at='0 111.178 20'/>", 0).list[0];
    assert_true(go.id == UAVS_DO_REPOSITION && go.system == 3 && go.frame == UAVS_MAV_ABOVE_HOME);
    assert_near(go.place.lat_deg, 47.001, 1e-7);
    assert_near(go.place.alt_m, 20, 0);
    assert_near(go.params[0], 8, 0);
    assert_true(isnan(commands_of("<goto height='20'/>", 0).list[0].place.lat_deg));
    struct uavs_step_commands home = commands_of("<return descent='1'/>", 0);
    assert_true(home.count == 3 && home.list[0].id == UAVS_NAV_RETURN_TO_LAUNCH);
    assert_true(home.list[1].params[1] == 8 && home.list[2].params[0] == UAVS_MAV_DESCENT_SPEED);
    assert_int_equal(commands_of("<return/>", 1).count + commands_of("<land/>", 1).count, 0);
    struct uavs_mav_command hold = commands_of("", 0).list[0];
    assert_true(hold.id == UAVS_NAV_LOITER_UNLIM && isnan(hold.place.alt_m));
    assert_true(isnan(hold.place.lat_deg) &&
                isnan(commands_of("<land/>", 0).list[0].place.lon_deg));
}

static struct uavs_receipt answer(struct uavs_courier *courier, uint16_t id, uint8_t result)
{
    return uavs_courier_hear(courier, (struct uavs_mav_command_ack){id, .result = result}, 0);
}

TEST(a_command_is_repeated_until_it_is_acknowledged)
{
    struct uavs_courier courier = {.commands = commands_of("<return/>", 0)};
    struct uavs_receipt receipt;
    assert_int_equal(uavs_courier_poll(&courier, 0, &receipt)->confirmation, 0);
    assert_null(uavs_courier_poll(&courier, 0.2, &receipt));
    assert_null(answer(&courier, UAVS_NAV_LAND, UAVS_MAV_ACCEPTED).command);
    assert_null(answer(&courier, UAVS_NAV_RETURN_TO_LAUNCH, UAVS_MAV_TEMPORARILY_REJECTED).command);
    assert_int_equal(uavs_courier_poll(&courier, 0.4, &receipt)->confirmation, 1);
    assert_null(answer(&courier, UAVS_NAV_RETURN_TO_LAUNCH, UAVS_MAV_IN_PROGRESS).command);
    assert_null(uavs_courier_poll(&courier, 2, &receipt));
    receipt = answer(&courier, UAVS_NAV_RETURN_TO_LAUNCH, UAVS_MAV_ACCEPTED);
    assert_true(receipt.leads && receipt.result == UAVS_MAV_ACCEPTED && receipt.tries == 2);
    assert_int_equal(uavs_courier_poll(&courier, 2, &receipt)->id, UAVS_DO_CHANGE_SPEED);
    assert_false(answer(&courier, UAVS_DO_CHANGE_SPEED, UAVS_MAV_UNSUPPORTED).leads);
    assert_false(uavs_courier_is_busy(&courier));
}

TEST(a_step_whose_first_command_fails_is_given_up)
{
    struct uavs_courier deaf = {.commands = commands_of("<return/>", 0)}, stubborn = deaf;
    struct uavs_receipt receipt;
    int sent = 0;
    while (uavs_courier_poll(&deaf, sent, &receipt)) {
        sent++;
    }
    assert_true(sent == UAVS_MOST_TRIES && receipt.result == UAVS_UNANSWERED);
    uavs_courier_poll(&stubborn, 0, &receipt);
    assert_int_equal(answer(&stubborn, UAVS_NAV_RETURN_TO_LAUNCH, UAVS_MAV_DENIED).result,
                     UAVS_MAV_DENIED);
    assert_false(uavs_courier_is_busy(&deaf) || uavs_courier_is_busy(&stubborn));
}

TEST_MAIN(CASE(a_transit_follows_the_formulas_for_constant_acceleration),
          CASE(continue_flies_the_order_that_was_accepted),
          CASE(a_vehicle_that_is_slower_than_ordered_corrects_the_model),
          CASE(later_futures_keep_the_corrected_pace), CASE(a_change_of_mode_ends_the_order),
          CASE(a_branch_is_in_force_once_all_have_it_and_until_the_next_flight),
          CASE(steps_become_commands), CASE(a_command_is_repeated_until_it_is_acknowledged),
          CASE(a_step_whose_first_command_fails_is_given_up))
