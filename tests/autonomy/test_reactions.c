/* Reactions: each trigger, and who gives way to whom. */
#include <stdlib.h>

#include "tests/support/trial.h"

#define SCOUT                                                                           \
    "<clock step='20ms' duration='150s' until='done'/><radio id='link' delay='250ms'/>" \
    "<station id='base' at='0 -9 2' radio='link'/>"                                     \
    "<swarm id='scout' model='x500' radio='link'><start at='0 0 20'/>"                  \
    "<plan speed='10'><goto at='300 0 20'/></plan></swarm>"
#define PAUSE "><hold for='2s'/></reaction>"

/* The time of the first event that holds these words, or NaN. */
static double time_of(const struct trial *trial, const char *words)
{
    const char *events = uavs_text_of(&trial->events), *line = strstr(events, words);
    while (line && line > events && line[-1] != '\n') {
        line--;
    }
    return line ? strtod(line, NULL) : NAN;
}

static void fly(struct trial *trial, const char *more)
{
    trial_open(trial, SCOUT "%s", more);
    trial_fly(trial, 0);
}

TEST(a_timer_interrupts_and_the_plan_goes_on)
{
    struct trial trial = {0};
    fly(&trial, "<reaction id='r' for='scout' on='timer' at='5s' every='12s' times='2'" PAUSE);
    assert_near(time_of(&trial, "reaction r"), 5, 1e-9);
    assert_near(trial_metric(&trial, "r.reactions"), 2, 0);
    assert_near(trial_metric(&trial, "scout.distance_m"), 300, 5);
    /* 34 s without a stop; each stop costs its 2 s, and v / a = 4 s. */
    assert_near(trial_metric(&trial, "scout.time_s"), 34 + 2 * 6, 0.5);
    trial_close(&trial);
}

TEST(a_timer_counts_from_the_start_of_the_run_for_a_member_that_joins_late)
{
    static const struct {
        const char *timer;
        double first_s, reactions;
    } cases[] = {
        {"at='9s'", 9, 1}, {"at='1s' every='4s'", 9, 2}, {"every='3s'", 6, 3}, {"at='1s'", NAN, 0}};
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct trial trial = {0};
        trial_open(&trial,
                   "<clock duration='14s'/><swarm id='s' model='x500'><join at='6s'/></swarm>"
                   "<reaction id='r' for='s' on='timer' %s><hold for='1s'/></reaction>",
                   cases[i].timer);
        trial_fly(&trial, 0);
        assert_near(trial_metric(&trial, "r.reactions"), cases[i].reactions, 0);
        if (cases[i].reactions > 0) {
            assert_near(time_of(&trial, "reaction r"), cases[i].first_s, 1e-9);
        }
        trial_close(&trial);
    }
}

TEST(a_message_triggers_when_it_arrives_and_a_lost_one_does_not)
{
#define PING                                                                                 \
    "<flow id='ping' from='base' to='scout' start='7s' every='1ms' stop='7001ms' size='1'/>" \
    "<reaction id='r' for='scout' on='message' flow='ping' then='end'><return/></reaction>"
    struct trial trial = {0};
    fly(&trial, PING);
    assert_near(time_of(&trial, "reaction r"), 7.251, 0.002);
    assert_near(trial_metric(&trial, "scout.home"), 1, 0);
    trial_close(&trial);
    fly(&trial, PING "<fault for='link' kind='outage' at='6s'/>");
    assert_near(trial_metric(&trial, "r.reactions"), 0, 0);
    trial_close(&trial);
}

/* It passes 100 m after 4 s and 20 m of speeding up, and 8 s at 10 m/s. */
TEST(a_threshold_triggers_once_for_each_crossing)
{
    struct trial trial = {0};
    fly(&trial,
        "<reaction id='r' for='scout' on='threshold' watch='navigation.position' number='1' "
        "above='0.1km'" PAUSE);
    assert_near(time_of(&trial, "reaction r"), 12, 0.2);
    assert_near(trial_metric(&trial, "r.reactions"), 1, 0);
    assert_near(trial_metric(&trial, "scout.completed"), 1, 0);
    trial_close(&trial);
}

#define HIKERS                                                             \
    "<party id='hiker' count='2' at='150 0'/><party id='deer' at='60 0'/>" \
    "<sight id='eye' for='scout' of='hiker deer' chance='45m 1' every='0.1'/>"

TEST(each_contact_is_answered_once_even_if_it_came_during_another)
{
    struct trial trial = {0};
    fly(&trial, HIKERS "<reaction id='r' for='scout' on='detection' of='hiker'" PAUSE);
    assert_near(time_of(&trial, "reaction r"), time_of(&trial, "detection hiker"), 0);
    assert_near(trial_metric(&trial, "r.reactions"), 2, 0);
    assert_near(trial_metric(&trial, "scout.completed"), 1, 0);
    trial_close(&trial);
    fly(&trial, HIKERS "<reaction id='r' for='scout' on='detection' again='true' times='9'" PAUSE);
    assert_near(trial_metric(&trial, "r.reactions"), 9, 0);
    trial_close(&trial);
}

TEST(a_reaction_can_tell_sounds_apart_and_reports_from_detections)
{
    struct trial trial = {0};
    fly(&trial,
        "<party id='hiker' at='150 0'/><party id='car' at='50 0'/>"
        "<sound for='hiker' class='voice' level='80'/><sound for='car' class='engine' level='99'/>"
        "<hearing id='ear' for='scout' of='hiker car' spread='0'/>"
        "<sight id='eye' for='base' of='car' chance='99m 1'/>"
        "<flow id='news' from='base' to='scout' start='25s' every='1s' size='9'><contacts/></flow>"
        "<reaction id='heard' for='scout' on='detection' sound='voice'" PAUSE
        "<reaction id='told' for='scout' on='report' of='hiker'" PAUSE);
    assert_near(trial_metric(&trial, "heard.reactions"), 1, 0);
    assert_near(time_of(&trial, "reaction heard"), time_of(&trial, "detection hiker"), 0);
    assert_near(trial_metric(&trial, "told.reactions"), 0, 0);
    trial_close(&trial);
}

TEST(only_a_higher_priority_interrupts_a_reaction_and_none_an_order)
{
    struct trial trial = {0};
    fly(&trial, "<reaction id='first' for='scout' on='timer' at='5s' priority='1'" PAUSE
                "<reaction id='equal' for='scout' on='timer' at='6s' priority='1'" PAUSE
                "<reaction id='higher' for='scout' on='timer' at='7s' priority='2'" PAUSE
                "<flow id='f' from='base' to='scout' size='9'>"
                "<order at='20s' then='resume'><hold for='9s'/></order></flow>"
                "<reaction id='late' for='scout' on='timer' at='25s' priority='9'" PAUSE);
    assert_near(trial_metric(&trial, "first.reactions"), 1, 0);
    assert_near(trial_metric(&trial, "equal.reactions"), 0, 0);
    assert_near(trial_metric(&trial, "higher.reactions"), 1, 0);
    assert_near(trial_metric(&trial, "late.reactions"), 0, 0);
    assert_near(trial_metric(&trial, "scout.distance_m"), 300, 5);
    trial_close(&trial);
}

TEST(an_approach_goes_to_its_contact_and_stays_for_its_time)
{
    struct trial trial = {0};
    trial_open(&trial,
               SCOUT "<party id='hiker' at='100 60'/><party id='deer' at='70 0'/>"
                     "<sight id='eye' for='scout' of='hiker deer' chance='90m 1' expiry='1h'/>"
                     "<reaction id='r' for='scout' on='detection' of='hiker' then='end'>"
                     "<approach above='30m' for='20s' within='1m'/></reaction>");
    trial_fly(&trial, 0);
    double end_s = trial_metric(&trial, "scout.time_s");
    for (int before_s = 19; before_s <= 22; before_s += 3) {
        trial_start(&trial, 0);
        trial_run_to(&trial, end_s - before_s);
        struct uavs_self body = trial_self(&trial, "scout", 0, "dynamics");
        struct uavs_vec3 gap_m =
            uavs_sub(trial_get3(&body, "position"), (struct uavs_vec3){100, 60, 31.7});
        assert_int_equal(uavs_length(gap_m) <= 1, before_s < 20);
    }
    trial_close(&trial);
}

/* The car leaves the base's sight at 400 m, after 80 s, and is forgotten 10 s later. */
TEST(an_approach_takes_off_and_follows_reports_over_hills_until_they_stop)
{
    struct trial trial = {0};
    trial_open(
        &trial,
        "<clock step='20ms' duration='100s'/><terrain relief='80m' size='2km' wavelength='500'/>"
        "<radio id='link' obstruction='0dB' range='2km'/>"
        "<station id='base' at='0 0' height='300' radio='link'/>"
        "<party id='car' route='900 0' speed='5'/>"
        "<swarm id='scout' model='x500' radio='link'><start at='-50 0'/></swarm>"
        "<sight id='eye' for='base' of='car' chance='500m 1' with-velocity='true'/>"
        "<flow id='news' from='base' to='scout' every='1s' size='9'><contacts/></flow>"
        "<reaction id='r' for='scout' on='report' speed='12'><approach/></reaction>");
    trial_start(&trial, 0);
    trial_run_to(&trial, 60);
    struct uavs_self body = trial_self(&trial, "scout", 0, "dynamics");
    struct uavs_self car = trial_self(&trial, "car", 0, "walker");
    struct uavs_vec3 gap_m = uavs_sub(trial_get3(&body, "position"), trial_get3(&car, "position"));
    assert_near(uavs_level_length(gap_m), 0, 1);
    assert_near(gap_m.z, 10, 2);
    trial_fly(&trial, 0);
    assert_near(trial_metric(&trial, "scout.lost"), 0, 0);
    assert_near(time_of(&trial, "resume"), 90, 6);
    trial_close(&trial);
}

/* The slopes are steeper than the 3 in 18 that it can climb at full speed. */
TEST(an_approach_slows_down_to_clear_mountains)
{
    for (int seed = 1; seed <= 6; seed++) {
        struct trial trial = {0};
        trial_open(&trial,
                   "<clock step='100ms' duration='15min' until='done'/>"
                   "<terrain relief='500m' size='2km' wavelength='700' seed='%d'/>"
                   "<party id='hiker' at='800 300'/><sound for='hiker' class='voice' level='150'/>"
                   "<swarm id='scout' model='x500' dynamics='point-mass'>"
                   "<plan speed='18'><hold for='2s'/><approach for='1s'/></plan></swarm>"
                   "<hearing id='ear' for='scout' of='hiker'/>",
                   seed);
        trial_fly(&trial, 0);
        assert_near(trial_metric(&trial, "scout.lost"), 0, 0);
        assert_near(trial_metric(&trial, "scout.completed"), 1, 0);
        assert_true(trial_metric(&trial, "scout.distance_m") > 845);
        trial_close(&trial);
    }
}

#define WITH(attributes) SCOUT "<reaction id='r' for='scout' " attributes "/>"

TEST(bad_input_is_named)
{
    static const char *const cases[][2] = {
        {"<swarm id='s' model='x500'><plan><approach/></plan></swarm>",
         "never have a contact for this <approach>"},
        {WITH("on='timer'"), "give it at, every or both"},
        {WITH("on='timer' at='1' below='1'"), "takes no below"},
        {WITH("on='detection'"), "add a <sight> or <hearing> for it"},
        {WITH("on='report'") HIKERS, "add a <flow> to it that holds <contacts/>"},
        {WITH("on='detection' sound='roar'") HIKERS, "no <sound> has the class \"roar\""},
        {WITH("on='threshold' below='1'"), "nothing to watch"},
        {WITH("on='threshold' watch='battery.levle' below='1'"), "battery.level"},
        {WITH("on='threshold' watch='navigation.position' below='1'"), "has 3 numbers"},
        {WITH("on='threshold' watch='battery.power' below='1m'"), "wrong kind of unit"},
        {WITH("on='threshold' watch='battery.level' below='1' above='0'"), "swap the limits"},
        {WITH("on='message' flow='up'") "<flow id='up' from='scout' to='base' every='1' size='9'/>",
         "does not go to scout"},
    };
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct trial trial = {0};
        assert_int_equal(trial_try(&trial, cases[i][0]), UAVS_EINPUT);
        assert_message(&trial.err, cases[i][1]);
        trial_close(&trial);
    }
}

TEST_MAIN(CASE(a_timer_interrupts_and_the_plan_goes_on),
          CASE(a_timer_counts_from_the_start_of_the_run_for_a_member_that_joins_late),
          CASE(a_message_triggers_when_it_arrives_and_a_lost_one_does_not),
          CASE(a_threshold_triggers_once_for_each_crossing),
          CASE(each_contact_is_answered_once_even_if_it_came_during_another),
          CASE(a_reaction_can_tell_sounds_apart_and_reports_from_detections),
          CASE(only_a_higher_priority_interrupts_a_reaction_and_none_an_order),
          CASE(an_approach_goes_to_its_contact_and_stays_for_its_time),
          CASE(an_approach_takes_off_and_follows_reports_over_hills_until_they_stop),
          CASE(an_approach_slows_down_to_clear_mountains), CASE(bad_input_is_named))
