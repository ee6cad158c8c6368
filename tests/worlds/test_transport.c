/* Datagrams, fragments, replies and the reliable stream. */
#include "tests/support/network.h"
#include "worlds/radio/transport.h"

#define PAIR "<station id='a' radio='r'/><station id='b' radio='r'/>"

TEST(a_message_needs_all_of_its_fragments)
{
    for (int broadcast = 0; broadcast <= 1; broadcast++) {
        struct trial trial = {0};
        network_fly(
            &trial,
            "<clock duration='400s'/><radio id='r' mtu='300B' overhead='25B' loss='0.1'/>" PAIR
            "<flow id='f' from='a' to='b' every='20ms' size='1000B' broadcast='%s'/>",
            broadcast ? "true" : "false");
        double lost = 1 - pow(0.9, 4);
        assert_near(network_share(&trial, "lost_error"), lost, network_margin(lost, 20000));
        assert_near(trial_metric(&trial, "f.max_ms"), (1000 + 4 * 25) * 8e-3, 1e-9);
        trial_close(&trial);
    }
}

TEST(a_round_trip_takes_both_ways_and_both_chances)
{
    struct trial trial = {0};
    network_fly(&trial, "<clock duration='400s'/><radio id='r' delay='3ms' loss='0.2'/>" PAIR
                        "<flow id='f' from='a' to='b' every='20ms' size='125B' reply='500B'/>");
    assert_near(trial_metric(&trial, "f.mean_ms"), 1 + 3 + 4 + 3, 1e-9);
    assert_near(trial_metric(&trial, "f.hops"), 2, 0);
    assert_near(network_share(&trial, "delivered"), 0.64, network_margin(0.64, 20000));
    trial_close(&trial);
}

/* With a jitter of two periods only the next message can overtake, and does so once in eight. */
TEST(jitter_reorders_datagrams)
{
    struct trial trial = {0};
    network_fly(&trial, "<clock duration='400s'/><radio id='r' jitter='20ms'/>" PAIR
                        "<flow id='f' from='a' to='b' every='10ms' size='1B'/>");
    assert_near(network_share(&trial, "reordered"), 0.125, network_margin(0.125, 40000));
    trial_close(&trial);
}

/* Periodic updates with a loss p are, on average, the latency and T (1 + p) / 2 (1 - p) old. */
TEST(information_ages_between_deliveries)
{
    struct trial trial = {0};
    network_fly(&trial,
                "<clock step='1s' duration='10000s'/><radio id='r' delay='9ms' loss='0.4'/>" PAIR
                "<flow id='f' from='a b' to='a b' every='100ms' size='125B'/>");
    assert_near(trial_metric(&trial, "f.age_ms"), 10 + 100 * 1.4 / 1.2, 1.5);
    trial_close(&trial);
}

/* Kaul, Yates and Gruteser (2012) for M/D/1: S (1 / 2 (1 - r) + 1 / 2 + (1 - r) e^r / r). */
TEST(a_queue_ages_it_as_theory_says)
{
    struct trial trial = {0};
    network_fly(&trial,
                "<clock step='1s' duration='4000s'/><radio id='r'/>" PAIR
                "<flow id='f' from='a' to='b' every='16ms' arrivals='poisson' size='1000B'/>");
    assert_near(trial_metric(&trial, "f.age_ms"), 8 * (1 + 0.5 + exp(0.5)), 0.2);
    trial_close(&trial);
}

TEST(the_timeout_follows_rfc_6298)
{
    struct uavs_reliable_stream stream = {0};
    uavs_stream_measure(&stream, 0.8, 1);
    assert_near(stream.rto_s, 0.8 + 4 * 0.4, 1e-15);
    uavs_stream_measure(&stream, 1.6, 1);
    assert_near(stream.rto_s, 0.9 + 4 * 0.5, 1e-15);
    for (int i = 0; i < 200; i++) {
        uavs_stream_measure(&stream, 0.1, 1);
    }
    assert_near(stream.rto_s, 1, 0);
    uavs_stream_measure(&stream, 100, 1);
    assert_near(stream.rto_s, 60, 0);
}

/* Messages are far apart, so each loss costs a timeout: 1 s, then 2 s, then 4 s. */
TEST(timeouts_double)
{
    struct trial trial = {0};
    trial_open(&trial, "<clock step='10s' duration='100s'/><radio id='r' loss='0.3'/>" PAIR
                       "<flow id='f' from='a' to='b' every='1ms' stop='1ms' size='105B' "
                       "transport='reliable'/>");
    const uint32_t runs = 2000;
    double counts[8] = {0};
    for (uint32_t run = 0; run < runs; run++) {
        trial_fly(&trial, run);
        double waited_s = (trial_metric(&trial, "f.max_ms") - 1) / 1000;
        double losses = isnan(waited_s) ? 7 : log2(waited_s + 1);
        assert_near(losses, round(losses), 1e-9);
        counts[lround(losses)]++;
    }
    for (int losses = 0; losses < 4; losses++) {
        double share = 0.7 * pow(0.3, losses);
        assert_near(counts[losses] / runs, share, network_margin(share, runs));
    }
    trial_close(&trial);
}

/* The inbox is read at each tick: what it has counted must be all messages up to its latest. */
static void assert_once_and_in_order(const char *radio, const char *flow)
{
    struct trial trial = {0};
    trial_open(&trial,
               "<clock step='100ms' duration='2000s'/><radio id='r' loss='30%%' %s/>"
               "<station id='a' radio='r'/><station id='p' at='80 0 0' radio='r'/>"
               "<station id='b' at='160 0 0' radio='r'/><flow id='f' from='a' to='b' every='250ms' "
               "start='20s' stop='270s' transport='reliable' min-rto='200ms' %s/>",
               radio, flow);
    trial_start(&trial, 0);
    double phase_s = NAN;
    for (int tick = 1; tick <= 20000; tick++) {
        trial_run_to(&trial, 0.1 * tick);
        struct uavs_self inbox = trial_self(&trial, "b", 0, "f-inbox");
        if (trial_get(&inbox, "received") > 0) {
            double first_s = trial_get(&inbox, "sent") - 0.25 * (trial_get(&inbox, "received") - 1);
            phase_s = isnan(phase_s) ? first_s : phase_s;
            assert_near(first_s, phase_s, 1e-9);
        }
    }
    trial_measure(&trial);
    assert_near(phase_s, 20.125, 0.125);
    assert_near(trial_metric(&trial, "f.sent"), 1000, 0);
    assert_near(trial_metric(&trial, "f.delivered"), 1000, 0);
    assert_near(trial_metric(&trial, "f.reordered"), 0, 0);
    assert_true(trial_metric(&trial, "f.retries") > 300);
    trial_close(&trial);
}

TEST(a_stream_delivers_everything_once_and_in_order)
{
    assert_once_and_in_order("", "size='100B'");
    assert_once_and_in_order("delay='30ms' jitter='400ms' mtu='200B'", "size='700B'");
    assert_once_and_in_order("", "size='100B' window='1' reply='9B'");
    assert_once_and_in_order("mac='dcf' range='100m' routing='link-state'", "size='100B'");
    assert_once_and_in_order("mac='tdma' burst-start='5%' burst-end='50%'", "size='100B'");
}

/* A window of segments takes a round trip of 100 ms, 8.16 ms of sending and 0.16 ms of receipt. */
TEST(the_window_limits_the_throughput)
{
    struct trial trial = {0};
    network_fly(&trial, "<clock duration='200s'/><radio id='r' delay='50ms' queue='50'/>" PAIR
                        "<flow id='f' from='a' to='b' every='1ms' size='1000B' "
                        "transport='reliable' window='4'/>");
    assert_near(trial_metric(&trial, "f.throughput_bps") / (4 * 8000 / 0.10832), 1, 1e-3);
    assert_true(trial_metric(&trial, "f.in_flight") <= 50);
    assert_near(trial_metric(&trial, "f.lost_queue"), trial_metric(&trial, "f.lost"), 0);
    trial_close(&trial);
}

TEST(a_preset_brings_its_mtu)
{
    static const struct {
        const char *radio;
        double fragments;
    } cases[] = {{"preset='sik'", 13},
                 {"preset='802.11a'", 3},
                 {"preset='802.11g'", 3},
                 {"preset='802.11g' mtu='2304B'", 2}};
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct trial trial = {0};
        network_fly(&trial,
                    "<radio id='r' %s/>" PAIR
                    "<flow id='f' from='a' to='b' every='1s' stop='1s' size='3100B'/>",
                    cases[i].radio);
        assert_near(trial_metric(&trial, "f.delivered"), 1, 0);
        assert_near(trial_metric(&trial, "r.transmissions"), cases[i].fragments, 0);
        trial_close(&trial);
    }
}

/* The second flow offers twice the rate, so its queue drains for as long again. */
TEST(throughput_counts_while_a_flow_is_active)
{
    static const double cases[][2] = {{100, 80e3}, {4, 1e6}};
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct trial trial = {0};
        network_fly(
            &trial,
            "<radio id='r' queue='9999'/>" PAIR
            "<flow id='f' from='a' to='b' every='%gms' size='1000B' start='20s' stop='30s'/>",
            cases[i][0]);
        assert_near(trial_metric(&trial, "f.throughput_bps") / cases[i][1], 1, 1e-3);
        trial_close(&trial);
    }
}

/* 870 full windows would be more segments than a radio may have. */
TEST(a_window_takes_room_only_as_it_is_used)
{
    struct trial trial = {0};
    network_fly(&trial,
                "<clock duration='2s'/><radio id='r'/><station id='a' count='30' radio='r'/>"
                "<flow id='f' from='a' to='a' every='1s' stop='1s' size='1B' transport='reliable' "
                "window='65536'/>");
    assert_near(trial_metric(&trial, "f.delivered"), 30 * 29, 0);
    trial_close(&trial);
}

TEST_MAIN(CASE(a_message_needs_all_of_its_fragments),
          CASE(a_round_trip_takes_both_ways_and_both_chances), CASE(jitter_reorders_datagrams),
          CASE(information_ages_between_deliveries), CASE(a_queue_ages_it_as_theory_says),
          CASE(the_timeout_follows_rfc_6298), CASE(timeouts_double),
          CASE(a_stream_delivers_everything_once_and_in_order),
          CASE(the_window_limits_the_throughput), CASE(a_preset_brings_its_mtu),
          CASE(throughput_counts_while_a_flow_is_active),
          CASE(a_window_takes_room_only_as_it_is_used))
