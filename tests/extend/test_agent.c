/* What agents observe, do and earn, and the errors of their tasks. */
#include "engine/event.h"
#include "extend/agent/agent.h"
#include "tests/support/trial.h"

#define CLOCK "<clock step='20ms' duration='6'/>"
#define SWARM(inside) "<swarm id='a' model='x500'>" inside "</swarm>"
#define ALOFT "<start at='0 0 10'/>"
#define FACING_EAST "<start at='1 2 10' heading='90'/>"
#define AGENT(inside) "<agent for='a' every='100ms'>" inside "</agent>"
#define SEES "<observe of='time'/>"
#define STAYS "<option do='hold'/>"

enum { MOST_SEEN = 32 };

struct view {
    float seen[MOST_SEEN];
    double reward;
    uint8_t standing;
};

static const struct uavs_squad *squad_of(const struct trial *trial)
{
    return uavs_game_of(uavs_runner_model(trial->runner))->squads[0];
}

static struct view look(const struct trial *trial)
{
    struct view view = {0};
    uavs_squad_report(squad_of(trial), trial->state, view.seen, &view.reward, &view.standing);
    return view;
}

static struct view begin(struct trial *trial, const char *inside)
{
    *trial = (struct trial){0};
    trial_open(trial, "%s", inside);
    trial_start(trial, 0);
    uavs_handle_events(trial->state, 0);
    return look(trial);
}

static struct view act_until(struct trial *trial, const float *action, double time_s)
{
    uavs_squad_act(squad_of(trial), trial->state, action);
    trial_run_to(trial, time_s);
    return look(trial);
}

static void assert_sees(struct view view, const double *wanted, size_t count, double tolerance)
{
    for (size_t i = 0; i < MOST_SEEN; i++) {
        assert_near(view.seen[i], i < count ? wanted[i] : 0, tolerance);
    }
}

TEST(a_signal_is_moved_turned_picked_reduced_and_scaled)
{
    struct trial trial;
    struct view view =
        begin(&trial, CLOCK SWARM(FACING_EAST) AGENT(
                          STAYS "<observe of='position' from='4 6 22' frame='body'/>"
                                "<observe of='position' from='4 6 22' take='length'/>"
                                "<observe of='dynamics.position' parts='x 2' take='mean'/>"
                                "<observe of='home' take='min'/><observe of='home' take='max'/>"
                                "<observe of='heading' offset='30' scale='120'/>"
                                "<observe of='position' min='1.5' max='3'/>"
                                "<observe of='height'/><observe value='7'/>"
                                "<observe metric='a.time_s' offset='5'/>"));
    static const double wanted[] = {-3, -4, -12, 13, 5.5, 1, 10, 0.5, 1.5, 2, 3, 10, 7, 0};
    assert_sees(view, wanted, UAVS_COUNT(wanted), 1e-6);
    trial_close(&trial);
}

TEST(beams_and_others_are_where_geometry_puts_them)
{
    struct trial trial;
    struct view view = begin(
        &trial,
        CLOCK SWARM(ALOFT "<rangefinder beams='3' fov='90' range='50'/>") AGENT(
            STAYS
            "<observe of='ranges'/><observe of='others' count='3' "
            "frame='body'/><observe of='others' take='length'/>") "<box at='0 9' size='99 2' "
                                                                  "height='30'/>"
                                                                  "<swarm id='b' "
                                                                  "model='x500'><start at='0 -9 "
                                                                  "10'/></swarm>"
                                                                  "<swarm id='c' model='x500' "
                                                                  "dynamics='point-mass'><start "
                                                                  "at='3 0 14'/></swarm>");
    const double wanted[] = {8 * sqrt(2), 8, 8 * sqrt(2), 0, -3, 4, -9, 0, 0, 0, 0, 0, 5};
    assert_sees(view, wanted, UAVS_COUNT(wanted), 1e-5);
    trial_close(&trial);
}

TEST(a_continuous_action_spans_its_commands)
{
    struct trial trial;
    begin(&trial, "<clock step='20ms' duration='60'/>" SWARM(FACING_EAST)
                      AGENT("<observe of='velocity'/><observe of='heading'/>"
                            "<act do='velocity' frame='body' min='0 1 -1' max='4 1 1'/>"
                            "<act do='heading' frame='body' min='-40' max='40'/>"));
    struct view view = act_until(&trial, (const float[]){0.5F, 9, -0.5F}, 20);
    assert_sees(view, (const double[]){3, 1, 1, 70}, 4, 0.2);
    trial_close(&trial);
}

TEST(a_discrete_action_picks_its_option)
{
    struct trial trial;
    begin(&trial, "<clock step='20ms' duration='60'/>" SWARM("<start heading='90'/>")
                      AGENT("<observe of='position'/><option do='takeoff' value='4'/>"
                            "<option do='goto' frame='body' value='5 2 1' speed='2'/>"));
    assert_sees(act_until(&trial, (const float[]){0}, 10), (const double[]){0, 0, 4}, 3, 0.2);
    assert_sees(act_until(&trial, (const float[]){1}, 25), (const double[]){5, 2, 5}, 3, 0.2);
    trial_close(&trial);
}

TEST(a_plan_is_scored_and_the_last_step_is_cut_short)
{
    struct trial trial = {0};
    trial_open(&trial, "<clock step='20ms' duration='1.05'/>" SWARM(ALOFT)
                           AGENT(SEES STAYS "<reward of='time' change='true' weight='100'/>"
                                            "<reward value='0.5'/><reward metric='a.time_s'/>"));
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "a.steps"), 11, 0);
    assert_near(trial_metric(&trial, "a.return"), 104 + 5.5, 1e-9);
    assert_near(trial_metric(&trial, "a.succeeded") + trial_metric(&trial, "a.failed"), 0, 0);
    trial_close(&trial);
}

TEST(a_metric_that_gains_its_first_value_has_not_risen)
{
    struct trial trial = {0};
    trial_open(&trial,
               CLOCK SWARM(ALOFT) AGENT(
                   SEES STAYS
                   "<reward metric='b.time_s' change='true'/>") "<swarm id='b' model='x500'><start "
                                                                "at='9 9'/><plan><hold "
                                                                "for='1'/></plan></swarm>");
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "b.time_s"), 1, 0.1);
    assert_near(trial_metric(&trial, "a.return"), 0, 0);
    trial_close(&trial);
}

TEST(the_first_end_that_holds_counts_and_ends_the_run)
{
    struct trial trial = {0};
    trial_open(&trial, CLOCK SWARM(ALOFT)
                           AGENT(SEES STAYS "<end of='time' below='-1' outcome='failure'/>"
                                            "<end of='time' above='0.25' outcome='success' "
                                            "reward='4'/>"
                                            "<end of='time' above='0.2' outcome='failure' "
                                            "reward='9'/>") "<swarm id='b' model='x500'><start "
                                                            "at='9 9'/><plan><hold "
                                                            "for='5'/></plan></swarm>");
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "a.succeeded"), 1, 0);
    assert_near(trial_metric(&trial, "a.return"), 4, 0);
    assert_near(trial_metric(&trial, "a.steps"), 3, 0);
    assert_near(trial_metric(&trial, "b.completed"), 0, 0);
    assert_non_null(strstr(uavs_text_of(&trial.events), "a.0 episode ends in success"));
    trial_close(&trial);
}

TEST(a_loss_is_seen_in_the_step_that_it_happens)
{
    struct trial trial;
    struct view view = begin(
        &trial, "<clock step='20ms' duration='9'/><box at='0 4' size='9 2' height='30'/>" SWARM(
                    ALOFT) "<agent for='a' every='20ms'><observe of='lost'/>"
                           "<option do='velocity' value='0 3 0'/>"
                           "<reward metric='collisions' change='true' weight='-10'/></agent>");
    for (int step = 1; view.standing == UAVS_IS_LIVE && step < 400; step++) {
        assert_near(view.reward + view.seen[0], 0, 0);
        view = act_until(&trial, (const float[]){0}, step * 0.02);
        trial_measure(&trial);
        assert_near(view.seen[0], trial_metric(&trial, "collisions"), 0);
    }
    assert_int_equal(view.standing, UAVS_HAS_FAILED);
    assert_near(view.reward, -10, 0);
    assert_near(view.seen[0], 1, 0);
    trial_close(&trial);
}

TEST(a_future_earns_only_what_follows_its_fork)
{
    struct trial trial = {0};
    trial_open(&trial, CLOCK SWARM(ALOFT "<plan><goto at='90 0 10'/></plan>")
                           AGENT(SEES STAYS "<reward metric='a.distance_m' change='true'/>"));
    assert_ok(uavs_runner_fly_future(trial.runner, (struct uavs_luck){.seed = 1},
                                     (struct uavs_future){.fork_ns = uavs_ns(4)}, NULL,
                                     &trial.outcome, &trial.err),
              &trial.err);
    assert_true(trial_metric(&trial, "a.distance_m") > 2);
    assert_near(trial_metric(&trial, "a.return"), trial_metric(&trial, "a.distance_m"), 1e-9);
    assert_near(trial_metric(&trial, "a.steps"), 20, 0);
    trial_close(&trial);
}

TEST(a_flawed_task_is_explained)
{
    static const char *const cases[][2] = {
        {AGENT(STAYS), "sees nothing"},
        {AGENT(SEES), "no choice to make"},
        {AGENT(SEES "<act do='heading' min='1' max='1'/>"), "no choice to make"},
        {AGENT(SEES STAYS) AGENT(SEES STAYS), "a already has an <agent>"},
        {"<agent for='a' every='30ms'>" SEES STAYS "</agent>", "which are 20 ms"},
        {AGENT(SEES STAYS) "<swarm id='b' model='x500'><start at='9 9'/></swarm>"
                           "<agent for='b' every='1s'>" SEES STAYS "</agent>",
         "all agents step together"},
        {AGENT(STAYS "<observe/>"), "just one of of, metric and value"},
        {AGENT(STAYS "<observe of='postion'/>"), "did you mean \"position\""},
        {AGENT(STAYS "<observe of='battery.levl'/>"), "did you mean \"battery.level\""},
        {AGENT(STAYS "<observe metric='colisions'/>"), "did you mean \"collisions\""},
        {"<param name='p' value='1'/>" AGENT(STAYS "<observe metric='p'/>"), "value=\"${p}\""},
        {AGENT(STAYS "<observe of='ranges'/>"), "needs a <rangefinder>"},
        {AGENT(STAYS "<observe of='position' parts='y x'/>"), "in order"},
        {AGENT(STAYS "<observe of='attitude' parts='4'/>"), "some of 0 to 3"},
        {AGENT(STAYS "<observe of='time' from='1 2 3'/>"), "from only for a vector"},
        {AGENT(STAYS "<observe of='time' count='2'/>"), "count only with"},
        {AGENT(STAYS "<observe of='time' min='2' max='1'/>"), "min under its max"},
        {AGENT(SEES STAYS "<reward of='velocity'/>"), "this gives 3"},
        {AGENT(SEES STAYS "<end of='time'/>"), "would never hold"},
        {AGENT(SEES STAYS "<act do='heading' min='0' max='1'/>"), "either <act> or <option>"},
        {AGENT(SEES "<option do='velocity' value='1'/>"), "takes three numbers, but has 1"},
        {AGENT(SEES "<option do='takeoff' value='0'/>"), "above 0 m"},
        {AGENT(SEES "<act do='heading' min='1' max='0'/>"), "swap them"},
        {AGENT(SEES "<act do='takeoff' min='1' max='2'/><act do='takeoff' min='1' max='2'/>"),
         "undo an earlier one"},
    };
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct trial trial = {0};
        const char *inside = uavs_arena_printf(&trial.arena, CLOCK SWARM("") "%s", cases[i][0]);
        assert_int_equal(trial_try(&trial, inside), UAVS_EINPUT);
        assert_message(&trial.err, cases[i][1]);
        assert_int_equal(trial.err.errors, 1);
        trial_close(&trial);
    }
}

TEST_MAIN(CASE(a_signal_is_moved_turned_picked_reduced_and_scaled),
          CASE(beams_and_others_are_where_geometry_puts_them),
          CASE(a_continuous_action_spans_its_commands), CASE(a_discrete_action_picks_its_option),
          CASE(a_plan_is_scored_and_the_last_step_is_cut_short),
          CASE(a_metric_that_gains_its_first_value_has_not_risen),
          CASE(the_first_end_that_holds_counts_and_ends_the_run),
          CASE(a_loss_is_seen_in_the_step_that_it_happens),
          CASE(a_future_earns_only_what_follows_its_fork), CASE(a_flawed_task_is_explained))
