#include "api/stepping/episode.h"

#include <stdlib.h>

#include "base/prefetch.h"
#include "engine/event.h"
#include "extend/agent/agent.h"
#include "model/flight.h"
#include "model/measure.h"

struct uavs_shared_runner {
    struct uavs_runner *runner;
    struct uavs_flier flier; /* its model is the runner's */
    size_t users;
};

static void leave(struct uavs_shared_runner *stage)
{
    if (stage && --stage->users == 0) {
        uavs_state_free(stage->flier.future);
        uavs_arena_free(&stage->flier.arena);
        uavs_runner_free(stage->runner);
        free(stage);
    }
}

static enum uavs_status make_stage(struct uavs_runner *runner, struct uavs_shared_runner **stage,
                                   struct uavs_error *err)
{
    if (!(*stage = malloc(sizeof **stage))) {
        uavs_runner_free(runner);
        return uavs_no_memory(err);
    }
    **stage = (struct uavs_shared_runner){
        runner,
        {.model = uavs_runner_model(runner), .params = uavs_runner_params(runner)},
        .users = 1};
    return UAVS_OK;
}

enum uavs_status uavs_theatre_open(struct uavs_theatre *theatre, const struct uavs_spec *spec,
                                   const struct uavs_registry *registry, struct uavs_runner *runner,
                                   struct uavs_error *err)
{
    *theatre = (struct uavs_theatre){.spec = spec, .registry = registry};
    return make_stage(runner, &theatre->first, err);
}

void uavs_theatre_close(struct uavs_theatre *theatre)
{
    leave(theatre->first);
    theatre->first = NULL;
}

const struct uavs_model *uavs_stage_model(const struct uavs_shared_runner *stage)
{
    return stage->flier.model;
}

void uavs_episode_free(struct uavs_episode *episode)
{
    uavs_state_free(episode->state);
    leave(episode->stage);
    *episode = (struct uavs_episode){0};
}

static void move_to(struct uavs_episode *episode, struct uavs_shared_runner *stage)
{
    if (episode->stage != stage) {
        uavs_episode_free(episode);
        episode->stage = stage;
        stage->users++;
    }
}

static enum uavs_status take_state(struct uavs_episode *episode, const struct uavs_state *state,
                                   struct uavs_error *err)
{
    if (!episode->state && !(episode->state = uavs_state_alloc(state->graph))) {
        return uavs_no_memory(err);
    }
    return uavs_state_copy(episode->state, state, err);
}

/* Gives the episode a stage that nothing else uses, and no state of its present model. */
static enum uavs_status clear_own_stage(struct uavs_episode *episode,
                                        const struct uavs_theatre *theatre, struct uavs_luck luck,
                                        struct uavs_error *err)
{
    struct uavs_shared_runner *stage = episode->stage;
    if (stage && stage->users == 1) {
        uavs_state_free(episode->state);
        uavs_state_free(stage->flier.future);
        episode->state = stage->flier.future = NULL;
        return UAVS_OK;
    }
    uavs_episode_free(episode);
    struct uavs_runner *runner;
    UAVS_TRY(uavs_runner_open(&runner, theatre->spec, theatre->registry, luck, err));
    return make_stage(runner, &episode->stage, err);
}

enum uavs_status uavs_episode_start(struct uavs_episode *episode,
                                    const struct uavs_theatre *theatre, uint64_t seed,
                                    uint32_t replication, struct uavs_error *err)
{
    struct uavs_luck luck = uavs_design_luck(&theatre->spec->design, seed, replication);
    episode->is_sound = false;
    if (uavs_stage_model(theatre->first)->draws_structure) {
        UAVS_TRY(clear_own_stage(episode, theatre, luck, err));
    } else {
        move_to(episode, theatre->first);
    }
    struct uavs_shared_runner *stage = episode->stage;
    struct uavs_state *fresh;
    enum uavs_status started = uavs_runner_start(stage->runner, luck, &fresh, err);
    stage->flier.model = uavs_runner_model(stage->runner);
    UAVS_TRY(started);
    UAVS_TRY(take_state(episode, fresh, err));
    uavs_handle_events(episode->state, 0);
    episode->is_sound = true;
    return UAVS_OK;
}

/* The stage's parameters are those of the last episode to start on it, until this is called. */
static enum uavs_status recall_params(const struct uavs_episode *episode, struct uavs_error *err)
{
    struct uavs_params *params = uavs_runner_params(episode->stage->runner);
    struct uavs_luck luck = episode->state->luck;
    bool same = params->luck.seed == luck.seed && params->luck.replication == luck.replication;
    return same ? UAVS_OK : uavs_params_draw(params, luck, UAVS_DRAW_LUCK, err);
}

static enum uavs_status prepare_decisions(const struct uavs_episode *episode,
                                          struct uavs_error *err)
{
    struct uavs_flier *flier = &episode->stage->flier;
    if (!flier->future && !(flier->future = uavs_state_alloc(&flier->model->graph))) {
        return uavs_no_memory(err);
    }
    return recall_params(episode, err);
}

bool uavs_episode_is_out_of_time(const struct uavs_episode *episode)
{
    return episode->state->now_ns >= uavs_game_of(episode->stage->flier.model)->last_ns;
}

/* GCC drops a call that only prefetches, unless it is inlined first. */
#define FETCHER static inline __attribute__((always_inline))

FETCHER void fetch_tables(const struct uavs_state *state)
{
    const struct uavs_graph *graph = state->graph;
    uavs_prefetch(state->groups, graph->nsystems * sizeof *state->groups);
    uavs_prefetch(state->pools, (graph->npools + UAVS_ENGINE_POOLS) * sizeof *state->pools);
}

FETCHER void fetch_numbers(const struct uavs_state *state)
{
    const size_t lead = 512; /* bytes, after which the processor follows by itself */
    const struct uavs_graph *graph = state->graph;
    for (size_t i = 0; i < graph->nsystems; i++) {
        size_t size = graph->systems[i]->stride * sizeof(double);
        if (state->groups[i].blocks) {
            uavs_prefetch(state->groups[i].blocks, size < lead ? size : lead);
        }
    }
    for (size_t i = 0; i < graph->npools + UAVS_EVENT_POOLS; i++) {
        if (state->pools[i].bytes) {
            __builtin_prefetch(uavs_pool_records(&state->pools[i]));
        }
    }
}

void uavs_episodes_prefetch(const struct uavs_episode *next, size_t count)
{
    if (count > 2 && next[2].is_sound) {
        uavs_prefetch(next[2].state, offsetof(struct uavs_state, failure) + 1);
    }
    if (count > 1 && next[1].is_sound) {
        fetch_tables(next[1].state);
    }
    if (count > 0 && next[0].is_sound) {
        fetch_numbers(next[0].state);
    }
}

static enum uavs_status fly_step(struct uavs_episode *episode, struct uavs_error *err)
{
    struct uavs_flier *flier = &episode->stage->flier;
    const struct uavs_model *model = flier->model;
    struct uavs_state *state = episode->state;
    UAVS_TRY(model->decision.every_ns > 0 ? prepare_decisions(episode, err) : UAVS_OK);

    struct uavs_watch unwatched = {.model = model, .state = state};
    int64_t end_ns = uavs_game_step_end_ns(uavs_game_of(model), state->now_ns);
    UAVS_TRY(uavs_fly_to(flier, &unwatched, end_ns / model->graph.tick_ns, false, err));
    if (uavs_episode_is_out_of_time(episode) || uavs_is_done(model, state)) {
        return uavs_fly_rest(model, state, model->duration_ns, err);
    }
    return state->failure[0] ? uavs_state_check(state, err) : UAVS_OK;
}

enum uavs_status uavs_episode_step(struct uavs_episode *episode, struct uavs_error *err)
{
    enum uavs_status status = fly_step(episode, err);
    episode->is_sound = status == UAVS_OK;
    return status;
}

enum uavs_status uavs_episode_measure(struct uavs_episode *episode, struct uavs_outcome *outcome,
                                      struct uavs_error *err)
{
    struct uavs_flier *flier = &episode->stage->flier;
    UAVS_TRY(recall_params(episode, err));
    uavs_arena_free(&flier->arena);
    return uavs_measure(flier->model, flier->params, episode->state, &flier->arena, outcome, err);
}

enum uavs_status uavs_episode_copy(struct uavs_episode *copy, const struct uavs_episode *original,
                                   struct uavs_error *err)
{
    move_to(copy, original->stage);
    enum uavs_status status = take_state(copy, original->state, err);
    copy->is_sound = status == UAVS_OK;
    return status;
}
