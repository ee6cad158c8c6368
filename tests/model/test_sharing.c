/* Systems that share lanes and fields that share room give the bits that they would give apart. */
#include "api/registry.h"
#include "engine/convoy.h"
#include "engine/entity.h"
#include "tests/support/trial.h"

/* Eighteen quadrotors can ride, which is more than board at once. `c` has a layout of its own. */
static void open_swarms(struct trial *trial)
{
    struct uavs_text xml = {0};
    for (int i = 0; i < 7; i++) {
        uavs_text_printf(&xml,
                         "<swarm id='pair%d' count='2' model='x500'><start at='%d 50 %d'/>"
                         "<plan speed='%d'><goto at='%d 60 3'/><land/></plan></swarm>",
                         i, 20 * i, i % 2 * 3, 3 + i, 20 * i);
    }
    trial_open(trial,
               "<clock step='10ms' substep='2ms' duration='12s'/>"
               "<wind speed='4' turbulence='moderate'/><radio id='mesh' range='60'/>%s"
               "<swarm id='a' count='5' model='x500'><plan><goto at='9 9 9'/></plan></swarm>"
               "<swarm id='b' count='2' model='x500'><start at='30 0 5'/></swarm>"
               "<swarm id='c' count='2' model='x500' radio='mesh'><start at='60 0 5'/>"
               "<module id='dynamics' mass='2.3kg'/></swarm>"
               "<swarm id='d' model='hexacopter'><start at='90 0 5'/></swarm>"
               "<swarm id='e' model='hexacopter'><start at='99 0'/></swarm>"
               "<swarm id='f' model='octocopter'><start at='120 0 5'/></swarm>"
               "<flow id='chat' from='c' to='c' every='1s' size='9B'/>",
               uavs_text_of(&xml));
    uavs_text_free(&xml);
}

/* Blocks fill up and lanes fall vacant on the way. */
static uint64_t fly_swarms(struct trial *trial)
{
    open_swarms(trial);
    trial_start(trial, 0);
    trial_run_to(trial, 2);
    struct uavs_self leaver = trial_self(trial, "pair1", 0, "dynamics");
    uavs_despawn(&leaver);
    for (int i = 0; i < 3; i++) {
        struct uavs_handle handle;
        assert_true(uavs_spawn(trial->state, uavs_graph_system(trial->state->graph, "b"), &handle));
        trial_run_to(trial, 3 + i);
    }
    trial_run_to(trial, 12);
    return uavs_state_fingerprint(trial->state);
}

TEST(a_convoy_changes_no_bit)
{
    struct uavs_registry unfused = uavs_stock_registry;
    unfused.nfusions = 0;
    struct trial together = {0}, apart = {.registry = &unfused};
    assert_int_equal(fly_swarms(&together), fly_swarms(&apart));
    const struct uavs_graph *graph = together.state->graph;
    assert_int_equal(apart.state->graph->nconvoys, 0);
    assert_int_equal(graph->nconvoys, 2);
    assert_int_equal(graph->convoys[0].nriders, 9);
    assert_int_equal(graph->convoys[1].nriders, 2);
    assert_false(uavs_graph_system(graph, "f")->rides);
    trial_close(&together);
    trial_close(&apart);
}

static bool shares_position(const struct trial *trial, const char *module, const char *source,
                            const char *field)
{
    struct uavs_self a = trial_self(trial, "s", 0, module), b = trial_self(trial, "s", 0, source);
    return uavs_at(&a, trial_field(&a, "position"), 0) == uavs_at(&b, trial_field(&b, field), 0);
}

static void start_swarm(struct trial *trial, const char *inside)
{
    trial_open(trial,
               "<clock step='10ms' substep='2ms' duration='9s'/><swarm id='s' model='x500'>"
               "<start at='0 0 5'/><plan><goto at='30 0 5'/></plan>%s</swarm>",
               inside);
    trial_start(trial, 0);
}

TEST(only_an_output_that_never_lags_shares_its_source)
{
    struct trial stock = {0}, slow = {0};
    start_swarm(&stock, "");
    start_swarm(&slow,
                "<module id='navigation' period='10ms'/><module id='arbiter' period='40ms'/>");
    assert_true(shares_position(&stock, "navigation", "dynamics", "position"));
    assert_true(shares_position(&stock, "arbiter", "plan", "target-position"));
    assert_false(shares_position(&slow, "navigation", "dynamics", "position"));
    assert_false(shares_position(&slow, "arbiter", "plan", "target-position"));
    trial_close(&stock);
    trial_close(&slow);
}

/* The second tally updates after the dynamics, and before the navigation would have. */
TEST(feedback_from_an_echo_is_still_a_substep_late)
{
    struct trial trial = {0};
    start_swarm(&trial, "<module id='late' kind='tally' period='2ms' after='dynamics'/>"
                        "<connect from='navigation.position' to='late.position' feedback='true'/>");
    trial_run_to(&trial, 3);
    struct uavs_self late = trial_self(&trial, "s", 0, "late");
    struct uavs_self body = trial_self(&trial, "s", 0, "dynamics");
    double lag_m = trial_get3(&body, "position").x - trial_get3(&late, "last-position").x;
    assert_true(late.module->index < trial_self(&trial, "s", 0, "navigation").module->index);
    assert_near(lag_m / trial_get3(&body, "velocity").x, 0.002, 1e-5);
    trial_close(&trial);
}

TEST_MAIN(CASE(a_convoy_changes_no_bit), CASE(only_an_output_that_never_lags_shares_its_source),
          CASE(feedback_from_an_echo_is_still_a_substep_late))
