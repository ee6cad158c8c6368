/* What validation says of orders, neighbours and failsafes. Each fault is on line 2, and is the
 * only one that is reported. */
#include "tests/support/trial.h"

#define LINKED                                                                           \
    "<radio id='r'/><station id='base' radio='r'/><swarm id='s' count='2' model='x500' " \
    "radio='r'/>"                                                                        \
    "<swarm id='t' model='x500' radio='r'><start at='50 0 0'/></swarm>"
#define FLOW "<flow id='f' from='base' to='s' size='9'"
#define BEAT LINKED FLOW " every='1s'/>"
#define FOLLOWER(leader)                                                                       \
    "<swarm id='u' model='x500' radio='r'><start at='90 0 0'/><plan>\n<follow leader='" leader \
    "' offset='0 9 0'/></plan></swarm>"
#define FLYER(step)                                                                    \
    "<swarm id='u' count='2' model='x500' radio='r'><start at='90 0 0'/><plan>\n" step \
    "</plan></swarm>"
#define FORMATION(attributes) FLYER("<formation " attributes "><goto at='0 0 9'/></formation>")
#define MOTION(from, to) \
    "<flow id='m' from='" from "' to='" to "' every='1' size='9'><motion/></flow>"
#define SCENE(id, from, to) \
    "<flow id='" id "' from='" from "' to='" to "' every='1' size='9'><scene/></flow>"

#define CROWD(radio)                                                                     \
    "<radio id='r' " radio "/><station id='base' radio='r'/><station id='t' radio='r'/>" \
    "<station id='s' count='100' radio='r'/>" MOTION("s", "base")

static const char *const errors[][2] = {
    {LINKED "\n" FLOW "/>", "would never send"},
    {LINKED FLOW ">\n<order/></flow>", "at"},
    {LINKED FLOW ">\n<order at='1' for='t'/></flow>", "goes to no swarm called t"},
    {LINKED FLOW ">\n<order at='1' for='s.2'/></flow>", "use 0 to 1"},
    {LINKED FLOW ">\n<order at='1' then='resum'/></flow>", "resume"},
    {LINKED FLOW "><order at='1'>\n<goto/></order></flow>", "<goto> needs"},
    {LINKED "<flow id='f' from='s' to='base' size='9'>\n<order at='1'/></flow>",
     "goes to no swarm;"},
    {LINKED FLOW " every='1'><motion/>\n<order at='1'/></flow>", "both <motion> and <order>"},
    {LINKED FLOW " every='1'><motion/>\n<motion/></flow>", "a second <motion>"},
    {LINKED FLOW " every='1'>\n<scene/></flow>", "the scene of base would stay empty"},
    {LINKED FOLLOWER("bass"), "did you mean \"base\""},
    {LINKED MOTION("s", "u") FOLLOWER("s"), "use s.0 to s.1"},
    {LINKED MOTION("s", "u") FOLLOWER("s.2"), "use s.0 to s.1"},
    {LINKED MOTION("s", "u") FOLLOWER("s.-1"), "use s.0 to s.1"},
    {LINKED MOTION("s", "u") FOLLOWER("t"), "u would never learn where t is"},
    {LINKED MOTION("s", "base") SCENE("a", "base", "u") SCENE("b", "u", "base") FOLLOWER("t"),
     "u would never learn where t is"},
    {LINKED FORMATION(""), "shape"},
    {LINKED FORMATION("shape='wegde'"), "wedge"},
    {LINKED FORMATION("shape='line' columns='2'"), "columns only for a grid"},
    {LINKED FORMATION("shape='grid' angle='20'"), "angle only for a wedge"},
    {LINKED FORMATION("shape='grid' heading='0' turn-rate='5'"), "never turns"},
    {LINKED FLYER("<formation shape='line'><hold/></formation>"), "nothing would take up"},
    {LINKED FLOW "><order at='1'><formation shape='line'><goto at='0 0 9'/></formation>"
                 "\n<goto/></order></flow>",
     "<goto> needs"},
    {LINKED FLYER("<flock/>"), "u would never learn where the members of u are"},
    {LINKED FLYER("<flock with=''/>"), "u would never learn where the members of u are"},
    {LINKED MOTION("u", "u") FLYER("<flock with='u t'/>"), "where the members of t are"},
    {LINKED MOTION("u", "u") FLYER("<flock with='base'/>"), "no <swarm> has the id"},
    {LINKED MOTION("u", "u") FLYER("<flock at='5 5'/>"), "give it a radius"},
    {LINKED "\n<avoid/>", "no swarm would learn what to avoid"},
    {LINKED MOTION("s", "s") "\n<avoid for='t'/>", "t would never learn what to avoid"},
    {LINKED MOTION("s", "s") "<avoid/>\n<avoid for='s'/>", "a second <avoid> for s"},
    {LINKED MOTION("s", "s") "\n<avoid neighbours='65'/>", "64"},
    {"\n<collisions near-miss='2s'/>", "near-miss"},
    {BEAT "\n<failsafe flows='f' timeout='3'/>", "either an action"},
    {BEAT "\n<failsafe flows='f' timeout='3' action='land'><land/></failsafe>", "either an action"},
    {BEAT "\n<failsafe flows='f' action='land'/>", "timeout"},
    {BEAT "\n<failsafe flows='f' timeout='3m' action='land'/>", "timeout"},
    {BEAT "\n<failsafe flows='r' timeout='3' action='land'/>", "no <flow> has the id \"r\""},
    {BEAT "\n<failsafe flows='f' for='t' timeout='3' action='land'/>", "goes to t"},
    {BEAT "<failsafe flows='f' timeout='3' action='land'/>\n<failsafe flows='f' timeout='3' "
          "action='hold'/>",
     "a second <failsafe> for s"},
    {LINKED MOTION("s", "base") "\n<failsafe flows='m' timeout='3' action='land'/>",
     "goes to a swarm"},
    {LINKED "\n" FLOW "/><failsafe flows='f' timeout='3' action='land'/>", "would never send"},
};

static const char *const warnings[][2] = {
    {LINKED FLOW ">\n<order at='1h'/></flow>", "after the run's end"},
    {LINKED FLOW ">\n<order at='1' every='2'/></flow>", "give it times"},
    {CROWD("queue='2' mtu='1000'") "\n" SCENE("a", "base", "t"), "would not fit a queue"},
    {"\n" CROWD("rate='20kbps'") SCENE("a", "base", "t"), "base would need 1.28 times"},
    {LINKED FLOW " every='5'>\n<motion/></flow>", "expires before the next"},
    {BEAT "\n<failsafe flows='f' timeout='900ms' action='land'/>", "on a perfect link"},
    {LINKED FLOW "><order at='1'/></flow>\n<failsafe flows='f' timeout='9' action='land'/>",
     "on a perfect link"},
};

static void check(const char *const example[2], enum uavs_status status)
{
    struct trial trial = {0};
    assert_int_equal(trial_try(&trial, example[0]), status);
    assert_message(&trial.err, example[1]);
    if (trial.err.count != 1 || trial.err.messages[0].line != 2) {
        test_fail(trial.err.messages[trial.err.count - 1].text, __FILE__, __LINE__);
    }
    trial_close(&trial);
}

TEST(errors_name_the_place_and_the_cause)
{
    for (size_t i = 0; i < UAVS_COUNT(errors); i++) {
        check(errors[i], UAVS_EINPUT);
    }
}

TEST(doubts_are_warnings)
{
    for (size_t i = 0; i < UAVS_COUNT(warnings); i++) {
        check(warnings[i], UAVS_OK);
    }
}

TEST(a_leader_may_be_known_through_a_chain_of_scenes)
{
    struct trial trial = {0};
    trial_open(&trial, FOLLOWER("s.1") SCENE("b", "t", "u") SCENE("a", "base", "t")
                           MOTION("s", "base") LINKED);
    assert_int_equal(trial.err.count, 0);
    trial_close(&trial);
}

TEST_MAIN(CASE(errors_name_the_place_and_the_cause), CASE(doubts_are_warnings),
          CASE(a_leader_may_be_known_through_a_chain_of_scenes))
