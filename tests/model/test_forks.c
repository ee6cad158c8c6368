/* Forks, branches, faults and running decisions. */
#include "model/ranking.h"
#include "tests/support/trial.h"

#define SORTIE                                                                              \
    "<param name='breeze' value='2'/><clock duration='200s' until='done'/>"                 \
    "<wind speed='${breeze}' from='90' turbulence='light'/><radio id='r' delay='250ms'/>"   \
    "<station id='base' radio='r'/><flow id='f' from='s' to='base' every='100ms' size='9' " \
    "deadline='1s'/>"                                                                       \
    "<swarm id='s' count='2' model='x500' radio='r'><start at='0 0 9' spacing='20'/>"       \
    "<plan speed='10'><goto at='600 0 9'/><return/></plan></swarm>"                         \
    "<success id='safe'><require metric='s.home' min='1'/></success>"

#define ABORT "<branch id='abort'><plan for='s' speed='10'><return/></plan></branch>"
#define GALE "<branch id='gale'><set name='breeze' value='15'/></branch>"

static const struct uavs_luck luck = {.seed = 1};

static uint64_t fly_future(struct trial *trial, double fork_s, size_t branch, uint32_t number)
{
    struct uavs_future future = {uavs_ns(fork_s), branch, number};
    assert_ok(
        uavs_runner_fly_future(trial->runner, luck, future, NULL, &trial->outcome, &trial->err),
        &trial->err);
    return trial->outcome.fingerprint;
}

TEST(a_future_depends_on_its_key_alone)
{
    struct trial trial = {0};
    trial_open(&trial, SORTIE ABORT "<branch id='same'/><decision horizon='5s'/>");
    uint64_t first = fly_future(&trial, 20, 0, 3);
    assert_int_not_equal(fly_future(&trial, 20, 0, 4), first);
    assert_int_not_equal(fly_future(&trial, 20, 1, 3), first);
    assert_int_equal(fly_future(&trial, 20, 2, 3), first);
    fly_future(&trial, 30, 1, 0);
    fly_future(&trial, 10, 1, 0);
    trial_fly(&trial, 1);
    fly_future(&trial, 15, 1, 0);
    assert_int_equal(fly_future(&trial, 20.009, 0, 3), first);
    trial_close(&trial);
}

TEST(metrics_count_from_the_fork)
{
    struct trial trial = {0};
    trial_open(&trial, SORTIE ABORT "<decision horizon='10s'/>");
    fly_future(&trial, 20, 0, 0);
    assert_near(trial_metric(&trial, "s.distance_m"), 100, 0.5);
    assert_near(trial_metric(&trial, "f.sent"), 200 + 5, 1);
    assert_near(trial_metric(&trial, "f.due"), 180, 0);
    assert_near(trial_metric(&trial, "f.delivered") + trial_metric(&trial, "f.in_flight"),
                trial_metric(&trial, "f.sent"), 0);
    trial_close(&trial);

    /* At 20 s they are 179 m out. Braking takes 4 s and 20 m, and landing from 9 m about 7 s. */
    trial_open(&trial, SORTIE ABORT);
    fly_future(&trial, 20, 1, 0);
    assert_near(trial_metric(&trial, "s.distance_m"), 20 + 199, 2);
    assert_near(trial_metric(&trial, "s.time_s"), 4 + (19.9 + 4) + 7.3, 0.6);
    assert_near(trial_metric(&trial, "safe"), 1, 0);
    trial_close(&trial);
}

TEST(a_set_reaches_all_that_follows_from_it)
{
    struct trial trial = {0};
    trial_open(
        &trial, SORTIE GALE
        "<branch id='deaf'><set name='r.loss' value='1'/></branch><decision horizon='60s'/>");
    fly_future(&trial, 20, 0, 0);
    double reserve = trial_metric(&trial, "s.reserve");
    fly_future(&trial, 20, 1, 0);
    assert_true(trial_metric(&trial, "s.reserve") < reserve - 0.005);
    assert_near(trial_metric(&trial, "f.lost"), 0, 0);
    fly_future(&trial, 20, 2, 0);
    assert_near(trial_metric(&trial, "s.reserve"), reserve, 0);
    assert_near(trial_metric(&trial, "f.on_time"), 0, 0);
    trial_close(&trial);
}

/* The first draw of the breeze is 0, where the branch changes nothing. */
TEST(a_set_follows_each_draw)
{
    static const char *const sets[] = {"name='gust' value='3'",
                                       "name='wind.speed' value='${breeze * 3}'"};
    double drifts_m[UAVS_COUNT(sets)];
    for (size_t i = 0; i < UAVS_COUNT(sets); i++) {
        struct trial trial = {0};
        trial_open(&trial,
                   "<param name='breeze' dist='choice' values='0 4'/><param name='gust' value='1'/>"
                   "<clock duration='3s'/><wind speed='${breeze * gust}'/>"
                   "<swarm id='s' model='x500'><start at='0 0 9'/><plan><hold/></plan></swarm>"
                   "<branch id='b'><set %s/></branch>",
                   sets[i]);
        assert_int_equal(trial.err.warnings, 0);
        fly_future(&trial, 0, 1, 0);
        assert_near(trial_metric(&trial, "breeze"), 0, 0);
        assert_ok(uavs_runner_fly_future(trial.runner, (struct uavs_luck){1, .replication = 1},
                                         (struct uavs_future){.branch = 1}, NULL, &trial.outcome,
                                         &trial.err),
                  &trial.err);
        assert_near(trial_metric(&trial, "breeze"), 4, 0);
        drifts_m[i] = trial_metric(&trial, "s.distance_m");
        trial_close(&trial);
    }
    assert_near(drifts_m[0], drifts_m[1], 0);
}

TEST(a_branchs_fault_and_plan_count_from_the_fork_and_spare_the_others)
{
    struct trial trial = {0};
    trial_open(&trial, SORTIE "<branch id='b'><fault for='s.1' kind='vehicle' at='5s'/>"
                              "<plan for='s.0'><hold/><interrupt at='8s' "
                              "resume='false'><land/></interrupt></plan></branch>");
    fly_future(&trial, 20, 1, 0);
    assert_near(trial_metric(&trial, "s.lost"), 1, 0);
    assert_near(trial_metric(&trial, "s.completed"), 0.5, 0);
    assert_near(trial_metric(&trial, "s.distance_m"), (20 + 50 + 12) / 2.0, 2);
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "safe"), 1, 0);
    trial_close(&trial);
}

/* That leaves 86 s of flight, and from 25 s on the mission needs 110 s. */
#define DRAIN "<fault for='s.1' kind='battery' at='25s' level='8%%'/>"

TEST(deciding_saves_a_run_without_foreseeing_the_fault)
{
    struct trial trial = {0};
    trial_open(&trial, SORTIE ABORT DRAIN);
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "safe"), 0, 0);
    fly_future(&trial, 20, 0, 0);
    assert_near(trial_metric(&trial, "safe"), 0, 0);
    trial_close(&trial);

    trial_open(&trial, SORTIE ABORT DRAIN
               "<decision every='20s' futures='3' threshold='0.9' maximize='s.distance_m'/>");
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "safe"), 1, 0);
    assert_non_null(
        strstr(uavs_text_of(&trial.events), "20.000  decision continue, which succeeds in 3 of 3"));
    assert_non_null(strstr(uavs_text_of(&trial.events), "40.000  decision abort"));
    assert_non_null(strstr(uavs_text_of(&trial.events), "60.000  decision continue"));
    trial_close(&trial);
}

TEST(a_resumed_run_equals_the_whole_unless_it_is_reseeded)
{
    static const double splits_s[] = {0, 20, 33.33, 50, 199};
    for (size_t i = 0; i < UAVS_COUNT(splits_s); i++) {
        struct trial trial = {0};
        const struct uavs_state *state;
        trial_open(&trial, SORTIE ABORT DRAIN
                   "<decision every='20s' futures='1' threshold='1' maximize='s.distance_m'/>");
        trial_fly(&trial, 0);
        uint64_t whole = trial.outcome.fingerprint;
        assert_ok(
            uavs_runner_state_at(trial.runner, luck, uavs_ns(splits_s[i]), &state, &trial.err),
            &trial.err);
        assert_ok(uavs_runner_resume_from(trial.runner, state, &trial.err), &trial.err);
        trial_fly(&trial, 1);
        assert_int_not_equal(trial.outcome.fingerprint, whole);
        trial_fly(&trial, 0);
        assert_int_equal(trial.outcome.fingerprint, whole);
        trial_close(&trial);
    }
}

TEST(hazards_under_way_count_in_a_future)
{
    struct trial trial = {0};
    trial_open(&trial,
               SORTIE "<geofence id='g' radius='100'/><obstacle id='o' at='200 90 9' radius='5'/>"
                      "<branch id='grow'><set name='o.radius' value='200'/></branch>"
                      "<branch id='twice'><fault for='s' kind='motor'/><fault for='s' kind='motor' "
                      "at='1ms' level='1'/></branch>"
                      "<decision horizon='10s'/>");
    fly_future(&trial, 20, 0, 0);
    assert_near(trial_metric(&trial, "s.breaches"), 2, 0);
    assert_near(trial_metric(&trial, "s.breach_s"), 10, 1e-9);
    assert_near(trial_metric(&trial, "s.lost"), 0, 0);
    fly_future(&trial, 20, 1, 0);
    assert_near(trial_metric(&trial, "collisions"), 2, 0);
    fly_future(&trial, 20, 2, 0);
    assert_near(trial_metric(&trial, "s.lost"), 2, 0);
    trial_close(&trial);
}

TEST(ranking_discards_then_compares)
{
    struct uavs_judging judging = {.threshold = 0.9};
    struct uavs_standing standings[] = {{0.89, .objective = 1},
                                        {1, .objective = NAN},
                                        {0.9, .objective = 7},
                                        {0.95, .objective = 9}};
    uavs_rank(&judging, standings, UAVS_COUNT(standings));
    assert_int_equal(standings[0].verdict, UAVS_DISCARDED);
    assert_int_equal(standings[1].verdict, UAVS_KEPT);
    assert_int_equal(standings[2].verdict, UAVS_BEST);
    judging.maximises = true;
    uavs_rank(&judging, standings, UAVS_COUNT(standings));
    assert_int_equal(standings[3].verdict, UAVS_BEST);
    assert_false(uavs_is_hopeless(&judging, 20, 200));
    assert_true(uavs_is_hopeless(&judging, 21, 200));
}

TEST(mistakes_in_branches_are_named)
{
    static const char *const mistakes[][2] = {
        {"<branch id='continue'/>", "give this branch another id"},
        {"<branch id='b'><plan><land/></plan></branch>", "needs for"},
        {"<branch id='b'><plan for='z'/></branch>", "did you mean \"s\"?"},
        {"<branch id='b'><set name='breze' value='1'/></branch>", "did you mean \"breeze\"?"},
        {"<branch id='b'><set name='breeze' value='1kg'/></branch>", "wrong kind of unit"},
        {"<branch id='b'><set name='s.count' value='3'/></branch>", "cannot change in flight"},
        {"<branch id='b'><set name='plan.speed' value='3'/></branch>", "cannot change in flight"},
        {"<branch id='b'><set name='start.spacing' value='9'/></branch>",
         "cannot change in flight"},
        {"<branch id='b'><set name='clock.precision' value='single'/></branch>",
         "cannot change in flight"},
        {"<branch id='b'><set name='clock.until' value='duration'/></branch>",
         "<clock> until cannot change in flight"},
        {"<box id='h' at='90 90' size='9 9' height='${breeze}'/>" GALE,
         "<box> height cannot change in flight"},
        {"<param name='far' value='${2 * breeze}'/><success id='near'>"
         "<require metric='s.distance_m' max='${far}'/></success>" GALE,
         "<require> max cannot change in flight"},
        {"<branch id='b'><set name='breeze' value='9'/>"
         "<plan for='s' speed='${breeze}'><return/></plan></branch>",
         "<plan> speed cannot change in flight"},
        {"<fault for='s.2' kind='motor'/>", "has no member \"2\"; use 0 to 1"},
        {"<fault for='s' kind='motor' rotor='4'/>", "has no rotor 4; use 0 to 3"},
        {ABORT "<decision minimize='s.time'/>", "did you mean \"s.time_s\"?"},
        {ABORT "<decision every='15ms'/>", "falls between ticks"},
        {"<geofence id='g' points='0 0, 9 0'/>", "goes wrong at corner 2"},
        {"<geofence id='g' at='1 2'/>", "needs one shape"},
    };
    for (size_t i = 0; i < UAVS_COUNT(mistakes); i++) {
        struct trial trial = {0};
        const char *inside = uavs_arena_printf(&trial.arena, "%s\n%s", SORTIE, mistakes[i][0]);
        assert_int_equal(trial_try(&trial, inside), UAVS_EINPUT);
        assert_message(&trial.err, mistakes[i][1]);
        require(trial.err.count == 1);
        assert_int_equal(trial.err.messages[0].line, 2);
        trial_close(&trial);
    }
}

TEST_MAIN(CASE(a_future_depends_on_its_key_alone), CASE(metrics_count_from_the_fork),
          CASE(a_set_reaches_all_that_follows_from_it), CASE(a_set_follows_each_draw),
          CASE(a_branchs_fault_and_plan_count_from_the_fork_and_spare_the_others),
          CASE(deciding_saves_a_run_without_foreseeing_the_fault),
          CASE(a_resumed_run_equals_the_whole_unless_it_is_reseeded),
          CASE(hazards_under_way_count_in_a_future), CASE(ranking_discards_then_compares),
          CASE(mistakes_in_branches_are_named))
