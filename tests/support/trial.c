#include "tests/support/trial.h"

#include <stdio.h>
#include <stdlib.h>

#include "api/registry.h"
#include "engine/soundness.h"
#include "engine/step.h"
#include "model/measure.h"
#include "scenarios/load.h"

enum uavs_status trial_try(struct trial *trial, const char *inside)
{
    const struct uavs_registry *registry = trial->registry ? trial->registry : &uavs_stock_registry;
    const char *xml = uavs_arena_printf(&trial->arena, "<scenario>%s</scenario>", inside);
    require(xml);
    UAVS_TRY(uavs_scenario_parse(&trial->spec, "trial.xml", xml, registry, NULL, 0, &trial->err));
    return uavs_runner_open(&trial->runner, &trial->spec, registry, (struct uavs_luck){.seed = 1},
                            &trial->err);
}

void trial_open(struct trial *trial, const char *format, ...)
{
    char *inside;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&inside, format, arguments);
    va_end(arguments);
    require(length >= 0);
    enum uavs_status status = trial_try(trial, inside);
    free(inside);
    assert_ok(status, &trial->err);
}

static void keep_event(void *context, int64_t time_ns, const char *vehicle, const char *kind,
                       const char *detail)
{
    uavs_text_printf(context, "%.3f %s %s %s\n", uavs_seconds(time_ns), vehicle, kind, detail);
}

void trial_fly(struct trial *trial, uint32_t replication)
{
    struct uavs_observer observer = {&trial->events, .event = keep_event};
    uavs_text_clear(&trial->events);
    assert_ok(uavs_runner_fly(trial->runner, (struct uavs_luck){1, .replication = replication},
                              &observer, &trial->outcome, &trial->err),
              &trial->err);
}

void trial_start(struct trial *trial, uint32_t replication)
{
    assert_ok(uavs_runner_start(trial->runner, (struct uavs_luck){1, .replication = replication},
                                &trial->state, &trial->err),
              &trial->err);
}

void trial_run_to(struct trial *trial, double time_s)
{
    while (trial->state->now_ns < uavs_ns(time_s)) {
        assert_ok(uavs_step(trial->state, &trial->err), &trial->err);
    }
}

void trial_measure(struct trial *trial)
{
    assert_ok(uavs_state_check(trial->state, &trial->err), &trial->err);
    assert_ok(uavs_measure(uavs_runner_model(trial->runner), uavs_runner_params(trial->runner),
                           trial->state, &trial->arena, &trial->outcome, &trial->err),
              &trial->err);
}

struct uavs_state *trial_copy_uncached(struct trial *trial)
{
    struct uavs_state *copy = uavs_state_alloc(trial->state->graph);
    require(copy);
    assert_ok(uavs_state_copy(copy, trial->state, &trial->err), &trial->err);
    for (size_t i = 0; i < copy->graph->npools; i++) {
        copy->pools[i].count *= !copy->pools[i].type->cache;
    }
    return copy;
}

void trial_assert_sound(struct uavs_state *state)
{
    struct uavs_flaw flaw;
    if (uavs_state_audit(state, &flaw) != UAVS_OK) {
        test_fail(flaw.text, __FILE__, __LINE__);
    }
}

double trial_metric(const struct trial *trial, const char *name)
{
    const struct uavs_layout *layout = &uavs_runner_model(trial->runner)->layout;
    for (size_t i = 0; i < layout->ncolumns; i++) {
        if (strcmp(layout->columns[i].name, name) == 0) {
            return trial->outcome.values[i];
        }
    }
    test_fail(name, __FILE__, __LINE__);
}

struct uavs_self trial_self(const struct trial *trial, const char *system, uint32_t member,
                            const char *module)
{
    const struct uavs_system *found = uavs_graph_system(trial->state->graph, system);
    require(found && uavs_system_module(found, module));
    struct uavs_batch batch = uavs_batch_of(trial->state, uavs_system_module(found, module));
    UAVS_EACH (self, &batch) {
        if (uavs_member(&self) == member) {
            return self;
        }
    }
    test_fail("no such member", __FILE__, __LINE__);
}

int trial_field(const struct uavs_self *self, const char *name)
{
    int field = uavs_field_find(self->module->kind->fields, self->module->kind->nfields, name);
    require(field >= 0);
    return field;
}

double trial_get(const struct uavs_self *self, const char *name)
{
    return uavs_get(self, trial_field(self, name));
}

struct uavs_vec3 trial_get3(const struct uavs_self *self, const char *name)
{
    return uavs_get3(self, trial_field(self, name));
}

void trial_close(struct trial *trial)
{
    uavs_runner_free(trial->runner);
    uavs_spec_free(&trial->spec);
    uavs_text_free(&trial->events);
    uavs_arena_free(&trial->arena);
    uavs_error_free(&trial->err);
    *trial = (struct trial){0};
}

void trial_add_kinds(struct trial *trial, const struct uavs_kind *const *kinds, size_t count)
{
    const struct uavs_registry *stock = &uavs_stock_registry;
    struct uavs_registry *registry = uavs_arena_alloc(&trial->arena, 1, sizeof *registry);
    const struct uavs_kind **all =
        uavs_arena_alloc(&trial->arena, stock->nkinds + count, sizeof *all);
    require(registry && all);
    for (size_t i = 0; i < stock->nkinds + count; i++) {
        all[i] = i < stock->nkinds ? stock->kinds[i] : kinds[i - stock->nkinds];
    }
    *registry = *stock;
    registry->kinds = all;
    registry->nkinds += count;
    trial->registry = registry;
}
