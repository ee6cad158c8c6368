/* <node> and <feed> in the model, and the rows that enter and leave it. */
#include <stdlib.h>

#include "extend/helm.h"
#include "extend/nodes/cargo.h"
#include "extend/nodes/public.h"
#include "tests/support/trial.h"

#define WORLD                                                                   \
    "<swarm id='s' model='x500' count='2'><start at='0 0 10' heading='90'/>"    \
    "<rangefinder beams='1' range='50'/></swarm><station id='base' at='0 50'/>" \
    "<obstacle id='rock' at='30 0 10' radius='2'/><node id='a'/><node id='b' delay='1s'/>"

TEST(a_senseless_feed_is_explained)
{
    static const char *const cases[][2] = {
        {"from='s' to='base'", "no node at either end"},
        {"from='a' to='a'", "to itself"},
        {"from='a' to='ss'", "did you mean \"s\""},
        {"from='a.0' to='s'", "has no members"},
        {"from='a' to='s.2'", "no member \"2\""},
        {"from='a' to='b' fields='x.y'", "their own bytes"},
        {"from='s' to='a' carries='motion'", "leaves the run"},
        {"from='a' to='s' carries='bytes'", "enters the run"},
        {"from='a' to='s' carries='values'", "needs fields"},
        {"from='s' to='a' fields=' '", "has 0 fields"},
        {"from='a' to='base'", "takes no commands"},
        {"from='a' to='base' carries='motion'", "cannot move"},
        {"from='a' to='s.1' carries='motion'", "a swarm of its own"},
        {"from='s.0' to='a' carries='mail'", "exactly one feed"},
        {"from='rock' to='a'", "has no senses"},
        {"from='s' to='a' fields='battery.levle'", "did you mean \"battery.level\""},
        {"from='a' to='s' fields='battery.level'", "has no input"},
        {"from='a' to='b'/><feed id='battery' from='a' to='s' fields='dynamics.wind'",
         "give the feed another id"},
        {"from='s' to='a' period='15ms'", "whole steps of 10 ms"},
        {"from='b' to='a' period='1us'", "lengthen its period"},
        {"from='a' to='b'/><branch id='x'/><decision every='1s' horizon='1s'", "node a keeps"},
    };
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct trial trial = {0};
        trial_try(&trial, uavs_arena_printf(&trial.arena, WORLD "<feed id='f' %s/>", cases[i][0]));
        assert_message(&trial.err, cases[i][1]);
        trial_close(&trial);
    }
}

static const struct uavs_node_feed *feeds_of(const struct trial *trial)
{
    return uavs_runner_model(trial->runner)->outsiders.troupe->feeds;
}

TEST(ties_go_to_the_runs_outputs_then_to_nodes_then_to_its_inputs)
{
    struct trial trial = {0};
    trial_open(&trial,
               WORLD "<feed id='in' from='b' to='s' delay='50ms'/><feed id='z' from='a' to='b'/>"
                     "<feed id='out' from='s' to='a'/><feed id='y' from='b' to='a'/>");
    static const char *const order[] = {"out", "z", "y", "in"};
    for (size_t i = 0; i < UAVS_COUNT(order); i++) {
        assert_string_equal(feeds_of(&trial)[i].id, order[i]);
    }
    assert_int_equal(feeds_of(&trial)[3].delay_ns, 1050000000);
    assert_int_equal(feeds_of(&trial)[3].queue, 14);
    assert_int_not_equal(
        uavs_runner_fly(trial.runner, (struct uavs_luck){0}, NULL, &trial.outcome, &trial.err),
        UAVS_OK);
    assert_message(&trial.err, "it must join");
    trial_close(&trial);
}

static const char *unload(struct trial *trial, size_t feed, double stamp_s, const double *numbers,
                          size_t count)
{
    struct uavs_feed_message *datum = calloc(1, sizeof *datum + count * sizeof *numbers);
    require(datum);
    *datum = (struct uavs_feed_message){.due_ns = uavs_ns(stamp_s) + feeds_of(trial)[feed].delay_ns,
                                        .size = count * sizeof *numbers};
    memcpy(datum->bytes, numbers, datum->size);
    const char *flaw = uavs_cargo_unload(&feeds_of(trial)[feed], datum, trial->state);
    free(datum);
    return flaw ? flaw : "";
}

#define UNLOAD(trial, feed, stamp_s, ...) \
    unload(trial, feed, stamp_s, (double[]){__VA_ARGS__}, UAVS_COUNT(((double[]){__VA_ARGS__})))

/* In the last row of the first feed. */
static double loaded(struct trial *trial, const char *column)
{
    const struct uavs_node_feed *feed = feeds_of(trial);
    struct uavs_text rows = {0};
    uavs_cargo_load(feed, trial->state, &rows);
    int place = uavs_words_find(feed->columns, column);
    require(place >= 0 && rows.length > 0 && rows.length % (feed->ncolumns * sizeof(double)) == 0);
    double number;
    memcpy(&number, rows.bytes + rows.length - (feed->ncolumns - (size_t)place) * sizeof number,
           sizeof number);
    uavs_text_free(&rows);
    return number;
}

TEST(senses_follow_commands_and_bad_rows_are_refused)
{
    struct trial trial = {0};
    trial_open(&trial, WORLD "<feed id='eyes' from='s.1' to='a'/><feed id='f' from='a' to='s.1'/>");
    trial_start(&trial, 0);
    assert_near(loaded(&trial, "heading_deg"), 90, 1e-9);
    assert_near(loaded(&trial, "range_m.0"), 28 - 2.5, 1e-9);
    assert_non_null(strstr(UNLOAD(&trial, 1, 0, 1, 0, 0), "whole rows"));
    assert_non_null(strstr(UNLOAD(&trial, 1, 0, 0, 0, 0, 0, 0, 0, 0), "does not go to"));
    assert_non_null(strstr(UNLOAD(&trial, 1, 0, 1, 0.5, 0, 0, 0, 0, 0), "no such command"));
    assert_non_null(strstr(UNLOAD(&trial, 1, 0, 1, 0, NAN, 0, 0, 0, 0), "finite"));
    assert_near(loaded(&trial, "obeyed"), 0, 0);

    assert_string_equal(UNLOAD(&trial, 1, 0, 1, UAVS_VERB_GOTO, 8, 9, 12, 0, 0), "");
    assert_near(loaded(&trial, "status"), UAVS_HELM_BUSY, 0);
    trial_run_to(&trial, 15);
    static const char *const columns[] = {"member",   "x_m",    "y_m",   "z_m",
                                          "home_z_m", "status", "obeyed"};
    const double expected[] = {1, 8, 9, 12, 10, UAVS_HELM_IDLE, 1};
    for (size_t i = 0; i < UAVS_COUNT(columns); i++) {
        assert_near(loaded(&trial, columns[i]), expected[i], 0.1);
    }
    assert_int_equal(UAVS_VERB_DONE, UAVS_DO_DONE);
    trial_close(&trial);
}

TEST(supplied_motion_coasts_from_its_stamp_and_collides)
{
    struct trial trial = {0};
    trial_open(&trial, WORLD
               "<feed id='truth' from='s' to='a' fields='dynamics.position dynamics.attitude'/>"
               "<feed id='f' from='a' to='s' carries='motion'/>"
               "<feed id='g' from='a' to='rock'/>");
    trial_start(&trial, 0);
    trial_run_to(&trial, 1);
    assert_string_equal(UNLOAD(&trial, 1, 0.995, 1, 5, 0, 10, 2, 0, 0, 0, 0, 0, 3), "");
    assert_string_equal(UNLOAD(&trial, 2, 1, 0, 30, 0, 10, -3, 0, 0, 0, 0, 0, 0), "");
    trial_run_to(&trial, 5);
    assert_near(loaded(&trial, "dynamics.position.0"), 5 + 2 * 4.005, 1e-9);
    assert_near(loaded(&trial, "dynamics.attitude.3"), 1, 0);
    trial_measure(&trial);
    assert_near(trial_metric(&trial, "collisions"), 0, 0);
    trial_run_to(&trial, 6);
    trial_measure(&trial);
    assert_near(trial_metric(&trial, "collisions"), 1, 0);
    trial_close(&trial);
}

TEST(supplied_values_replace_an_inputs_source)
{
    struct trial trial = {0};
    trial_open(
        &trial,
        WORLD "<wind speed='3'/><feed id='f' from='a' to='s' fields='dynamics.wind arbiter.empty'/>"
              "<feed id='seen' from='s' to='a' fields='dynamics.wind arbiter.lost'/>");
    trial_start(&trial, 0);
    assert_non_null(strstr(UNLOAD(&trial, 1, 0, 1, 0, 0, 0, 2), "not one that its input takes"));
    assert_string_equal(UNLOAD(&trial, 1, 0, 1, 4, 5, 6, 1), "");
    trial_run_to(&trial, 1);
    assert_near(loaded(&trial, "dynamics.wind.1"), 5, 0);
    assert_near(loaded(&trial, "arbiter.lost"), 1, 0);
    trial_close(&trial);
}

/* Unconnected, these inputs would share one room of zeros with `arbiter.disabled`. */
TEST(supplied_values_reach_only_their_own_inputs)
{
    struct trial trial = {0};
    trial_open(&trial, WORLD "<feed id='f' from='a' to='s' "
                             "fields='arbiter.override-control arbiter.override-position'/>"
                             "<feed id='seen' from='s' to='a' "
                             "fields='dynamics.position arbiter.lost body.immune'/>");
    trial_start(&trial, 0);
    assert_string_equal(UNLOAD(&trial, 1, 0, 1, 1, 8, 9, 12), "");
    trial_run_to(&trial, 15);
    assert_near(loaded(&trial, "arbiter.lost"), 0, 0);
    assert_near(loaded(&trial, "body.immune"), 0, 0);
    assert_near(loaded(&trial, "dynamics.position.1"), 9, 0.1);
    trial_close(&trial);
}

TEST(values_reach_a_module_that_a_later_phase_builds)
{
    struct trial trial = {0};
    trial_open(
        &trial,
        "<radio id='air' range='100'/><node id='a'/>"
        "<swarm id='s' model='x500' count='2' radio='air'><start at='0 0 10'/></swarm>"
        "<feed id='f' from='a' to='s' fields='avoid.plan-position'/>"
        "<feed id='seen' from='s' to='a' fields='avoid.target-position'/>"
        "<flow id='hi' from='s' to='s' size='64B' every='200ms' broadcast='true'><motion/></flow>"
        "<avoid separation='3m'/>");
    trial_start(&trial, 0);
    assert_string_equal(UNLOAD(&trial, 1, 0, 1, 40, 50, 60), "");
    trial_run_to(&trial, 1);
    assert_near(loaded(&trial, "avoid.target-position.1"), 50, 0);
    trial_close(&trial);
}

TEST_MAIN(CASE(a_senseless_feed_is_explained),
          CASE(ties_go_to_the_runs_outputs_then_to_nodes_then_to_its_inputs),
          CASE(senses_follow_commands_and_bad_rows_are_refused),
          CASE(supplied_motion_coasts_from_its_stamp_and_collides),
          CASE(supplied_values_replace_an_inputs_source),
          CASE(supplied_values_reach_only_their_own_inputs),
          CASE(values_reach_a_module_that_a_later_phase_builds))
