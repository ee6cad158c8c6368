/* The audit of a state: it passes what runs make, and names what they cannot. test_properties.c
 * tries it on random scenarios, and the fuzz target "snapshots" on random damage. */
#include <glob.h>

#include "api/registry.h"
#include "engine/event.h"
#include "engine/soundness.h"
#include "engine/step.h"
#include "scenarios/load.h"
#include "tests/support/trial.h"

static void start(struct trial *trial)
{
    *trial = (struct trial){0};
    trial_open(trial,
               "<radio id='net' rate='20kbps' delay='150ms'/><station id='base' radio='net'/>"
               "<swarm id='s' count='3' model='x500' dynamics='point-mass' radio='net'>"
               "<start at='0 9 5' spacing='3'/><plan><goto at='20 0 5'/><land/></plan></swarm>"
               "<flow id='chat' from='s' to='s' every='100ms' size='160B'><motion/></flow>"
               "<flow id='file' from='base' to='s' every='1s' size='900B' transport='reliable'/>");
    trial_start(trial, 0);
    trial_run_to(trial, 2);
    trial_assert_sound(trial->state);
}

static void assert_flaw(struct trial *trial, const char *words)
{
    struct uavs_flaw flaw;
    assert_int_equal(uavs_state_audit(trial->state, &flaw), UAVS_EINPUT);
    assert_string_equal(flaw.text, words);
    trial_close(trial);
}

static struct uavs_pool *pool_named(struct trial *trial, const char *name)
{
    struct uavs_pool *pool = trial->state->pools;
    while (strcmp(pool->type->name, name) != 0) {
        pool++;
    }
    return pool;
}

TEST(a_wrong_field_is_named)
{
    static const struct {
        const char *system, *module, *field;
        double number;
    } edits[] = {
        {"s", "plan", "step", 3},         {"s", "plan", "step", 0.5},
        {"s", "plan", "mode", 11},        {"s", "antenna", "index", 99},
        {"s", "neighbours", "count", 64}, {"s", "chat-reporter", "expiry", NAN},
        {"chat", "flow", "priority", 4},  {"net", "radio", "rate", 0},
    };
    for (size_t i = 0; i < UAVS_COUNT(edits); i++) {
        struct trial trial;
        start(&trial);
        const struct uavs_system *system = uavs_graph_system(trial.state->graph, edits[i].system);
        const char *module =
            uavs_system_is_world(system) ? system->modules[0]->id : edits[i].module;
        struct uavs_self self =
            trial_self(&trial, system->name, (uint32_t)system->count - 1, module);
        uavs_put(&self, trial_field(&self, edits[i].field), edits[i].number);
        assert_flaw(&trial,
                    uavs_arena_printf(&trial.arena, "the field %s of the module %s of %s",
                                      edits[i].field, module, uavs_entity_name(&self).text));
    }
}

TEST(a_wrong_record_is_named)
{
    struct trial trial;
    start(&trial);
    int64_t *words = uavs_pool_records(pool_named(&trial, "streams"));
    words[pool_named(&trial, "streams")->type->size / sizeof *words + 1] = 5; /* of four antennas */
    assert_flaw(&trial,
                "the column destination, in row 1 of \"streams\" of the module network of net");

    start(&trial);
    pool_named(&trial, "plan steps")->count = 0;
    assert_flaw(&trial, "the number of \"plan steps\" of the module plan of s");
}

/* The next message would be put in the place of one that is under way. */
TEST(a_free_list_may_not_lead_into_what_is_in_use)
{
    struct trial trial;
    start(&trial);
    struct uavs_pool *pool = pool_named(&trial, "messages under way");
    int64_t *words = uavs_pool_records(pool), index = 1;
    while (words[(size_t)index * pool->type->size / sizeof *words + 2] == 0) { /* holders */
        index++;
    }
    words[0] = index;
    struct uavs_flaw flaw;
    assert_int_equal(uavs_state_audit(trial.state, &flaw), UAVS_EINPUT);
    assert_non_null(strstr(flaw.text, "\"messages under way\""));
    trial_close(&trial);
}

TEST(a_time_that_has_passed_fails_the_run)
{
    struct trial trial;
    start(&trial);
    struct uavs_self sender = trial_self(&trial, "s", 1, "chat-sender");
    uavs_post(&sender, &sender, UAVS_TIMER, sender.now_ns - 1, 0, 0);
    assert_int_equal(uavs_step(trial.state, &trial.err), UAVS_ERUN);
    assert_message(&trial.err, "chat-sender of s.1 has set a time that the clock cannot reach");
    trial_close(&trial);
}

/* False for one that needs a log, a plug-in, another process or a missing library. */
static bool audit_example(struct trial *trial, const char *path)
{
    enum { AUDITS = 20, TICKS_APART = 23 };
    const struct uavs_registry *stock = &uavs_stock_registry;
    const struct uavs_luck luck = {.seed = 1};
    struct uavs_error *err = &trial->err;
    if (uavs_scenario_load(&trial->spec, path, stock, NULL, 0, err) != UAVS_OK ||
        uavs_runner_open(&trial->runner, &trial->spec, stock, luck, err) != UAVS_OK ||
        uavs_runner_model(trial->runner)->outsiders.first ||
        uavs_runner_start(trial->runner, luck, &trial->state, err) != UAVS_OK) {
        return false;
    }
    print_message("# %s\n", path);
    for (int64_t i = 0; i < AUDITS; i++) {
        trial_run_to(trial, uavs_seconds(i * TICKS_APART * trial->state->graph->tick_ns));
        trial_assert_sound(trial->state);
    }
    return true;
}

TEST(the_examples_are_sound)
{
    glob_t files = {0};
    size_t count = 0;
    require(glob("examples/*/*.xml", 0, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct trial trial = {0};
        count += audit_example(&trial, files.gl_pathv[i]);
        trial_close(&trial);
    }
    assert_true(2 * count > files.gl_pathc);
    globfree(&files);
}

TEST_MAIN(CASE(a_wrong_field_is_named), CASE(a_wrong_record_is_named),
          CASE(a_free_list_may_not_lead_into_what_is_in_use),
          CASE(a_time_that_has_passed_fails_the_run), CASE(the_examples_are_sound))
