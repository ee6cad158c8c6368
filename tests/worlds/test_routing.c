/* Routing, against hop counts and chances that a drawing of the network gives. */
#include "tests/support/network.h"

static const char *const routings[] = {"flood", "geographic", "link-state"};

#define AT(id, x, y) "<station id='" id "' at='" #x " " #y " 0' radio='r'/>"
#define LINE AT("a", 0, 0) AT("p", 90, 0) AT("q", 180, 0) AT("s", 270, 0) AT("b", 360, 0)
#define FLOW "<flow id='f' from='a' to='b' every='100ms' size='125B' start='10s' stop='59s'/>"

TEST(only_routing_reaches_beyond_the_range)
{
    struct trial trial = {0};
    network_fly(&trial, "<radio id='r' range='100m'/>" LINE FLOW);
    assert_near(network_share(&trial, "lost_range"), 1, 0);
    assert_near(trial_metric(&trial, "r.connected"), 1, 0);
    trial_close(&trial);
    for (size_t i = 0; i < UAVS_COUNT(routings); i++) {
        trial = (struct trial){0};
        network_fly(&trial, "<radio id='r' range='100m' delay='2ms' routing='%s'/>" LINE FLOW,
                    routings[i]);
        assert_near(network_share(&trial, "delivered"), 1, 0);
        assert_near(trial_metric(&trial, "f.hops"), 4, 0);
        assert_near(trial_metric(&trial, "f.min_ms"), 4 * (1 + 2 + 0.0003), 1e-5);
        trial_close(&trial);
    }
}

TEST(a_hop_limit_ends_the_way)
{
    for (size_t i = 0; i < UAVS_COUNT(routings); i++) {
        struct trial trial = {0};
        network_fly(&trial,
                    "<radio id='r' range='100m' routing='%s'/>" LINE
                    "<flow id='f' from='a' to='s b' every='1s' size='9B' start='10s' hops='3'/>",
                    routings[i]);
        assert_near(trial_metric(&trial, "f.delivered"), 50, 0);
        assert_near(trial_metric(&trial, "f.lost_no_route"), 50, 0);
        trial_close(&trial);
    }
}

/* From a corner of a 5 by 5 grid, the others are 100 steps away in all. */
TEST(a_flood_is_passed_on_once_by_each)
{
    struct trial trial = {0};
    network_fly(
        &trial,
        "<radio id='r' range='11m' routing='flood'/>" AT(
            "a", -30, -20) "<station id='b' count='25' spacing='10m' radio='r'/>"
                           "<flow id='f' from='a' to='b' every='1s' size='9B' broadcast='true'/>");
    assert_near(trial_metric(&trial, "f.delivered"), 60 * 25, 0);
    assert_near(trial_metric(&trial, "f.hops"), 1 + 100.0 / 25, 1e-12);
    assert_near(trial_metric(&trial, "r.transmissions"), 60 * 26, 0);
    trial_close(&trial);
}

/* An advert's neighbours here lie in several words of a set. Within a 12 by 12 grid, a corner is 11
 * steps away on average, and two different points are 8 apart. */
TEST(link_state_takes_the_fewest_hops_among_many)
{
    struct trial trial = {0};
    network_fly(&trial,
                "<clock duration='14s'/><radio id='r' range='11m' rate='1000Mbps' "
                "routing='link-state' queue='999'/>"
                "<station id='a' at='-65 -55 0' radio='r'/>"
                "<station id='b' count='144' spacing='10m' radio='r'/>"
                "<flow id='f' from='a' to='b' every='1s' size='9B' start='12s' stop='13s'/>"
                "<flow id='g' from='b' to='b' every='1s' size='9B' start='12s' stop='13s'/>");
    assert_near(trial_metric(&trial, "f.delivered"), 144, 0);
    assert_near(trial_metric(&trial, "f.hops"), 1 + 11, 0);
    assert_near(trial_metric(&trial, "g.delivered"), 144 * 143, 0);
    assert_near(trial_metric(&trial, "g.hops"), 8, 0);
    trial_close(&trial);
}

/* Two ways of two hops each, which fail on their own. */
TEST(a_flood_arrives_if_any_way_holds)
{
    struct trial trial = {0};
    network_fly(
        &trial,
        "<clock duration='300s'/><radio id='r' range='100m' routing='flood' loss='0.3'/>" AT(
            "a", 0, 0) AT("p", 70, 70) AT("q", 70, -70)
            AT("b", 140, 0) "<flow id='f' from='a' to='b' every='10ms' size='9B'/>");
    double share = 1 - pow(1 - 0.7 * 0.7, 2);
    assert_near(network_share(&trial, "delivered"), share, network_margin(share, 30000));
    trial_close(&trial);
}

/* The neighbour of a that is nearest to b leads nowhere; the way round has five hops. */
#define TRAP          \
    AT("a", 0, 0)     \
    AT("trap", 90, 0) \
    AT("p", -10, 95) AT("q", 70, 150) AT("s", 165, 150) AT("t", 230, 85) AT("b", 250, 0)

TEST(greed_backs_out_of_a_dead_end_and_link_state_never_enters)
{
    for (size_t i = 1; i < UAVS_COUNT(routings); i++) {
        struct trial trial = {0};
        network_fly(&trial, "<radio id='r' range='100m' routing='%s'/>" TRAP FLOW, routings[i]);
        assert_near(network_share(&trial, "delivered"), 1, 0);
        assert_near(trial_metric(&trial, "f.hops"), i == 1 ? 2 + 5 : 5, 0);
        trial_close(&trial);
    }
}

TEST(routers_know_nothing_before_their_beacons)
{
    for (size_t i = 1; i < UAVS_COUNT(routings); i++) {
        struct trial trial = {0};
        network_fly(&trial, "<radio id='r' range='100m' routing='%s' beacon='86400s'/>" LINE FLOW,
                    routings[i]);
        assert_near(network_share(&trial, "lost_no_route"), 1, 0);
        trial_close(&trial);
    }
}

/* The vehicle leaves the range of a, but not of the relay. Until a misses three beacons it still
 * sends straight to the vehicle: for 2.5 periods on average. */
TEST(a_route_is_stale_until_its_beacons_are_missed)
{
    for (size_t i = 1; i < UAVS_COUNT(routings); i++) {
        const uint32_t runs = 30;
        struct trial trial = {0};
        trial_open(
            &trial,
            "<clock duration='40s' step='100ms'/><radio id='r' range='100m' routing='%s' "
            "beacon='2s'/>" AT("a", 0, 0)
                AT("p", 80, 0) "<swarm id='b' model='x500' radio='r'><start at='10 0 9'/><plan>"
                               "<goto at='160 0 9' speed='5'/></plan></swarm>"
                               "<flow id='f' from='a' to='b' every='100ms' size='9B' start='5s'/>",
            routings[i]);
        double stale_s = 0;
        for (uint32_t run = 0; run < runs; run++) {
            trial_fly(&trial, run);
            stale_s += 0.1 * trial_metric(&trial, "f.lost_range") / runs;
            assert_near(trial_metric(&trial, "f.lost"), trial_metric(&trial, "f.lost_range"), 0);
        }
        assert_near(stale_s, 2.5 * 2, 0.4);
        trial_close(&trial);
    }
}

/* The vehicle comes within range after 40 s. */
TEST(stored_packets_wait_for_a_link_as_long_as_they_may)
{
    static const double cases[][2] = {{0, 0}, {15, 15}, {99, 40}};
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct trial trial = {0};
        network_fly(
            &trial,
            "<radio id='r' range='100m' store='%gs' beacon='100ms'/>" AT(
                "b", 0, 0) "<swarm id='a' model='x500' radio='r'><start at='295 0 9'/><plan>"
                           "<goto at='0 0 9' speed='5'/></plan></swarm>"
                           "<flow id='f' from='a' to='b' every='100ms' size='9B'/>",
            cases[i][0]);
        assert_near(trial_metric(&trial, "f.max_ms") / 1000, cases[i][1], 1);
        assert_near(trial_metric(&trial, "f.lost") / 10, 40 - cases[i][1], 1);
        trial_close(&trial);
    }
}

/* a and b never meet, and no path ever joins them. */
TEST(a_ferry_carries_packets_across_a_gap)
{
    static const double carried[] = {20, 20, 0};
    for (size_t i = 0; i < UAVS_COUNT(routings); i++) {
        struct trial trial = {0};
        network_fly(&trial,
                    "<clock duration='200s'/><radio id='r' range='50m' routing='%s' store='120s' "
                    "mac='dcf'/>"
                    "<station id='a' radio='r'/><station id='b' at='300 0 0' radio='r'/>"
                    "<swarm id='ferry' model='x500' radio='r'><start at='300 0 9'/><plan speed='8'>"
                    "<goto at='0 0 9'/><goto at='300 0 9'/></plan></swarm>"
                    "<flow id='f' from='a' to='b' every='1s' size='9B' stop='20s'/>",
                    routings[i]);
        assert_near(trial_metric(&trial, "r.connected"), 0, 0);
        assert_near(trial_metric(&trial, "f.delivered"), carried[i], i == 0);
        assert_near(trial_metric(&trial, "f.in_flight"), 0, 0);
        trial_close(&trial);
    }
}

/* The last link is out until 30 s, so the first message waits for 20 s and a beacon or an advert.
 */
TEST(every_routing_waits_for_a_missing_link)
{
    for (size_t i = 0; i < UAVS_COUNT(routings); i++) {
        struct trial trial = {0};
        network_fly(&trial,
                    "<radio id='r' range='100m' routing='%s' store='25s' beacon='100ms'/>" LINE FLOW
                    "<fault for='b' kind='outage' duration='30s'/>",
                    routings[i]);
        assert_near(network_share(&trial, "delivered"), 1, 0);
        assert_near(trial_metric(&trial, "f.max_ms") / 1000, 20.3, 0.5);
        trial_close(&trial);
    }
}

/* Of 100 messages p keeps the last 10. Each is sent by a and p, and those again when p meets b. */
TEST(an_epidemic_keeps_the_newest_and_repeats_only_at_a_meeting)
{
    struct trial trial = {0};
    network_fly(
        &trial,
        "<radio id='r' range='100m' routing='flood' store='40s' queue='10'/>"
        "<station id='a' radio='r'/><station id='p' at='90 0 0' radio='r'/>"
        "<station id='b' at='180 0 0' radio='r'/><fault for='b' kind='outage' duration='30s'/>"
        "<flow id='f' from='a' to='b' every='100ms' size='125B' start='10s' stop='20s'/>");
    assert_near(trial_metric(&trial, "f.delivered"), 10, 0);
    assert_true(trial_metric(&trial, "f.max_ms") < 1000 * (30 + 1.25 - 19));
    double sending_s =
        60 * (trial_metric(&trial, "r.channel_use") - trial_metric(&trial, "r.routing_use"));
    assert_near(sending_s, (2 * 100 + 10) * 1e-3, 1e-9);
    trial_close(&trial);
}

/* A slot holds 50 B, and an advert of the 16 in the middle has 88 B. */
TEST(an_advert_is_cut_to_fit_a_slot)
{
    struct trial trial = {0};
    network_fly(&trial,
                "<radio id='r' range='100m' routing='link-state' mac='tdma' slot='400us'/>"
                "<station id='a' at='-90 0 0' radio='r'/><station id='b' at='90 0 0' radio='r'/>"
                "<station id='p' count='16' spacing='1m' radio='r'/>"
                "<flow id='f' from='a' to='b' every='1s' size='9B' start='10s' stop='50s'/>");
    assert_near(trial_metric(&trial, "f.delivered"), 40, 0);
    assert_near(trial_metric(&trial, "f.hops"), 2, 0);
    trial_close(&trial);
}

TEST_MAIN(CASE(only_routing_reaches_beyond_the_range), CASE(a_hop_limit_ends_the_way),
          CASE(a_flood_is_passed_on_once_by_each),
          CASE(link_state_takes_the_fewest_hops_among_many), CASE(a_flood_arrives_if_any_way_holds),
          CASE(greed_backs_out_of_a_dead_end_and_link_state_never_enters),
          CASE(routers_know_nothing_before_their_beacons),
          CASE(a_route_is_stale_until_its_beacons_are_missed),
          CASE(stored_packets_wait_for_a_link_as_long_as_they_may),
          CASE(a_ferry_carries_packets_across_a_gap), CASE(every_routing_waits_for_a_missing_link),
          CASE(an_epidemic_keeps_the_newest_and_repeats_only_at_a_meeting),
          CASE(an_advert_is_cut_to_fit_a_slot))
