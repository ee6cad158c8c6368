#include "model/runner.h"

#include <stdlib.h>

#include "engine/entity.h"
#include "engine/event.h"
#include "engine/step.h"
#include "model/measure.h"
#include "model/value.h"
#include "model/watch.h"

struct uavs_runner {
    const struct uavs_spec *spec;
    const struct uavs_registry *registry;
    struct uavs_params params;
    struct uavs_model *model;
    struct uavs_state *state; /* NULL until the model first flies */
    struct uavs_arena outcome;
    struct uavs_text scratch;
};

static void drop_model(struct uavs_model *model)
{
    if (model) {
        uavs_model_free(model);
        free(model);
    }
}

static enum uavs_status compile(struct uavs_runner *runner, struct uavs_luck luck,
                                enum uavs_draw draw, struct uavs_model **model,
                                struct uavs_error *err)
{
    if (!(*model = malloc(sizeof **model))) {
        return uavs_no_memory(err);
    }
    enum uavs_status drawn = uavs_params_draw(&runner->params, luck, draw, err);
    return uavs_first_failure(
        drawn, uavs_compile(*model, runner->spec, runner->registry, &runner->params, err));
}

static bool same_names(const struct uavs_column *a, const struct uavs_column *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(a[i].name, b[i].name) != 0) {
            return false;
        }
    }
    return true;
}

/* Compiles for another draw. Its warnings are left out, as the first compilation gave them. */
static enum uavs_status recompile(struct uavs_runner *runner, struct uavs_luck luck,
                                  enum uavs_draw draw, struct uavs_model **model,
                                  struct uavs_error *err)
{
    static const char *const occasions[] = {
        [UAVS_DRAW_LUCK] = "",
        [UAVS_DRAW_LOWEST] = "with each distribution at its min, ",
        [UAVS_DRAW_HIGHEST] = "with each distribution at its max, ",
    };
    struct uavs_error found = {0};
    enum uavs_status status = compile(runner, luck, draw, model, &found);
    for (size_t i = 0; i < found.count; i++) {
        const struct uavs_message *message = &found.messages[i];
        if (!message->warning) {
            uavs_error_add(err, false, (struct uavs_where){message->file, message->line}, "%s%s",
                           occasions[draw], message->text);
        }
    }
    uavs_error_free(&found);
    UAVS_TRY(status);

    const struct uavs_layout *old = &runner->model->layout;
    const struct uavs_layout *new = &(*model)->layout;
    if (old->ncolumns != new->ncolumns || !same_names(old->columns, new->columns, old->ncolumns) ||
        old->ntrace != new->ntrace || !same_names(old->trace, new->trace, old->ntrace)) {
        return uavs_fail(err, UAVS_EINPUT, runner->spec->root->where,
                         "a drawn parameter changes which metrics a run has; sweep it instead");
    }
    return UAVS_OK;
}

static enum uavs_status read_binding(struct uavs_runner *runner, const struct uavs_binding *binding,
                                     struct uavs_value *value, struct uavs_error *err)
{
    bool drawn = false;
    return uavs_value_read(&runner->params, binding->node,
                           &binding->module->kind->fields[binding->field], value, &runner->scratch,
                           &drawn, err);
}

static enum uavs_status try_other_draws(struct uavs_runner *runner, struct uavs_luck luck,
                                        struct uavs_error *err)
{
    enum { SAMPLED_DRAWS = 128 };
    if (!runner->model->draws_structure && runner->model->nbindings == 0) {
        return UAVS_OK;
    }
    for (enum uavs_draw end = UAVS_DRAW_LOWEST; end <= UAVS_DRAW_HIGHEST; end++) {
        struct uavs_model *model;
        enum uavs_status status = recompile(runner, luck, end, &model, err);
        drop_model(model);
        UAVS_TRY(status);
    }
    /* An expression may have its extreme between the ends. These draws cost no compiling. */
    for (struct uavs_luck other = luck; other.replication - luck.replication < SAMPLED_DRAWS;
         other.replication++) {
        UAVS_TRY(uavs_params_draw(&runner->params, other, UAVS_DRAW_LUCK, err));
        for (size_t i = 0; i < runner->model->nbindings; i++) {
            struct uavs_value value;
            UAVS_TRY(read_binding(runner, &runner->model->bindings[i], &value, err));
        }
    }
    return uavs_params_draw(&runner->params, luck, UAVS_DRAW_LUCK, err);
}

static enum uavs_status prepare(struct uavs_runner *runner, struct uavs_luck luck,
                                struct uavs_error *err)
{
    UAVS_TRY(uavs_params_open(&runner->params, runner->spec, err));
    UAVS_TRY(compile(runner, luck, UAVS_DRAW_LUCK, &runner->model, err));
    return try_other_draws(runner, luck, err);
}

enum uavs_status uavs_runner_open(struct uavs_runner **runner, const struct uavs_spec *spec,
                                  const struct uavs_registry *registry, struct uavs_luck luck,
                                  struct uavs_error *err)
{
    if (!(*runner = calloc(1, sizeof **runner))) {
        return uavs_no_memory(err);
    }
    (*runner)->spec = spec;
    (*runner)->registry = registry;
    enum uavs_status status = prepare(*runner, luck, err);
    if (status != UAVS_OK) {
        uavs_runner_free(*runner);
        *runner = NULL;
    }
    return status;
}

const struct uavs_model *uavs_runner_model(const struct uavs_runner *runner)
{
    return runner->model;
}

struct uavs_params *uavs_runner_params(struct uavs_runner *runner)
{
    return &runner->params;
}

static enum uavs_status redraw(struct uavs_runner *runner, struct uavs_luck luck,
                               struct uavs_error *err)
{
    if (!runner->model->draws_structure) {
        return uavs_params_draw(&runner->params, luck, UAVS_DRAW_LUCK, err);
    }
    struct uavs_model *model;
    enum uavs_status status = recompile(runner, luck, UAVS_DRAW_LUCK, &model, err);
    if (status != UAVS_OK) {
        drop_model(model);
        return status;
    }
    uavs_state_free(runner->state);
    drop_model(runner->model);
    runner->state = NULL;
    runner->model = model;
    return UAVS_OK;
}

/* Sets up a replication, all but its entities. */
static enum uavs_status reset(struct uavs_runner *runner, struct uavs_luck luck,
                              struct uavs_error *err)
{
    UAVS_TRY(redraw(runner, luck, err));
    const struct uavs_model *model = runner->model;
    if (!runner->state && !(runner->state = uavs_state_alloc(&model->graph))) {
        return uavs_no_memory(err);
    }
    uavs_state_reset(runner->state, luck);
    for (size_t i = 0; i < model->nbindings; i++) {
        const struct uavs_binding *binding = &model->bindings[i];
        struct uavs_value value;
        UAVS_TRY(read_binding(runner, binding, &value, err));
        uavs_patch(runner->state, binding->module, binding->field, UAVS_ALL_MEMBERS, value.number);
    }
    return UAVS_OK;
}

enum uavs_status uavs_runner_start(struct uavs_runner *runner, struct uavs_luck luck,
                                   struct uavs_state **state, struct uavs_error *err)
{
    UAVS_TRY(reset(runner, luck, err));
    uavs_populate(runner->state);
    *state = runner->state;
    return uavs_state_check(runner->state, err);
}

static enum uavs_status fly(const struct uavs_model *model, struct uavs_state *state,
                            struct uavs_watch *watch, struct uavs_error *err)
{
    int64_t last_tick = model->duration_ns / model->graph.tick_ns;
    bool done = false;
    uavs_populate(state);
    uavs_watch_sample(watch);
    while (state->ticks < last_tick && !done) {
        UAVS_TRY(uavs_step(state, err));
        done = model->until_done && !uavs_is_busy(state);
        uavs_watch_flush(watch);
        if (done || state->ticks == last_tick || state->ticks % model->trace_ticks == 0) {
            uavs_watch_sample(watch);
        }
    }
    /* A duration may end between ticks, with events still to come. */
    int64_t end_ns = done ? state->now_ns : model->duration_ns;
    uavs_handle_events(state, end_ns);
    state->now_ns = end_ns;
    return uavs_state_check(state, err);
}

enum uavs_status uavs_runner_fly(struct uavs_runner *runner, struct uavs_luck luck,
                                 const struct uavs_observer *observer, struct uavs_outcome *outcome,
                                 struct uavs_error *err)
{
    UAVS_TRY(reset(runner, luck, err));
    struct uavs_watch watch;
    uavs_watch_begin(&watch, runner->model, runner->state, observer);
    enum uavs_status status = fly(runner->model, runner->state, &watch, err);
    uavs_watch_end(&watch);
    UAVS_TRY(status);
    uavs_arena_free(&runner->outcome);
    return uavs_measure(runner->model, &runner->params, runner->state, &runner->outcome, outcome,
                        err);
}

void uavs_runner_free(struct uavs_runner *runner)
{
    if (runner) {
        uavs_state_free(runner->state);
        drop_model(runner->model);
        uavs_params_free(&runner->params);
        uavs_arena_free(&runner->outcome);
        uavs_text_free(&runner->scratch);
        free(runner);
    }
}
