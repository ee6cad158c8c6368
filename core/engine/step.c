#include "engine/step.h"

#include "engine/convoy.h"
#include "engine/event.h"
#include "engine/lanes.h"

enum { TICKS_BETWEEN_CHECKS = 512 };

static void copy_delays(const struct uavs_system *system, const struct uavs_batch *tile)
{
    for (size_t lane = 0; lane < tile->count; lane += UAVS_LANES) {
        double *block = tile->blocks + lane / UAVS_LANES * tile->stride;
        for (size_t i = 0; i < system->ndelays; i++) {
            const struct uavs_shadow *delay = &system->delays[i];
            memcpy(block + delay->copy, block + delay->source,
                   delay->width * UAVS_LANES * sizeof(double));
        }
    }
}

static inline void take_step(const struct uavs_system *system, const struct uavs_step *step,
                             const struct uavs_batch *tile)
{
    struct uavs_batch parts[UAVS_MOST_FUSED];
    for (size_t i = 0; i < step->nmodules; i++) {
        /* Copying the tile whole would stall on the narrower stores that have just made it. */
        parts[i] = (struct uavs_batch){.state = tile->state,
                                       .module = step->modules[i],
                                       .blocks = tile->blocks,
                                       .stride = tile->stride,
                                       .first = tile->first,
                                       .count = tile->count,
                                       .now_ns = tile->now_ns + step->after_ns[i],
                                       .dt_s = step->modules[i]->period_s};
    }
    if (step->fusion) {
        step->fusion->update(parts, step->nupdates);
    } else if (step->nmodules > 0) {
        step->modules[0]->kind->update(parts);
    } else {
        copy_delays(system, tile);
    }
}

static bool same_bits(const double *a, const double *b, size_t count)
{
    return memcmp((const unsigned char *)a, (const unsigned char *)b, count * sizeof *a) == 0;
}

static void post_changes(const struct uavs_shadow *watch, struct uavs_batch block)
{
    block.module = watch->module;
    UAVS_EACH (self, &block) {
        bool changed = false;
        for (size_t at = 0; at < watch->width * UAVS_LANES; at += UAVS_LANES) {
            changed |= !same_bits(&self.lane[watch->copy + at], &self.lane[watch->source + at], 1);
        }
        if (changed) {
            uavs_post(&self, &self, UAVS_CHANGE, self.now_ns, watch->field, 0);
        }
    }
    memcpy(block.blocks + watch->copy, block.blocks + watch->source,
           watch->width * UAVS_LANES * sizeof(double));
}

static bool has_changed(const double *block, const struct uavs_shadow *watch)
{
    bool same = true;
    for (size_t at = 0; at < watch->width * UAVS_LANES; at += UAVS_LANES) {
        same &= same_bits(block + watch->copy + at, block + watch->source + at, UAVS_LANES);
    }
    return !same;
}

static void look_for_changes(struct uavs_state *state, const struct uavs_system *system)
{
    const struct uavs_group *group = &state->groups[system->index];
    double *block = group->blocks;
    for (size_t first = 0; first < group->count; first += UAVS_LANES, block += system->stride) {
        for (size_t i = 0; i < system->nwatches; i++) {
            const struct uavs_shadow *watch = &system->watches[i];
            if (has_changed(block, watch)) {
                post_changes(watch, (struct uavs_batch){state, NULL, block, system->stride, first,
                                                        UAVS_LANES, state->now_ns, 0});
            }
        }
    }
}

static void advance_convoy(struct uavs_state *state, const struct uavs_convoy *convoy,
                           int64_t start_ns)
{
    const struct uavs_system *lead = convoy->riders->system;
    struct uavs_batch tile = {.state = state,
                              .blocks = state->convoy_blocks,
                              .stride = state->graph->convoy_stride,
                              .now_ns = start_ns};
    for (size_t first = 0, next = 0; first < convoy->nriders; first = next) {
        if ((tile.count = uavs_convoy_board(state, convoy, &next)) > 0) {
            take_step(lead, &state->graph->schedule[lead->first_step], &tile);
            uavs_convoy_alight(state, convoy, first, next);
        }
    }
}

/* A system's entities do not affect each other, so a few blocks at a time go through all the steps
 * of a tick while they are in the nearer caches. */
static void advance_system(struct uavs_state *state, const struct uavs_system *system,
                           int64_t start_ns)
{
    const struct uavs_group *group = &state->groups[system->index];
    for (size_t first = 0; system->nsteps > 0 && first < group->count; first += UAVS_TILE_LANES) {
        struct uavs_batch tile = {
            .state = state,
            .blocks = group->blocks + first / UAVS_LANES * system->stride,
            .stride = system->stride,
            .first = first,
            .count =
                group->count - first < UAVS_TILE_LANES ? group->count - first : UAVS_TILE_LANES,
            .now_ns = start_ns,
        };
        const struct uavs_step *step = &state->graph->schedule[system->first_step];
        const struct uavs_step *end = step + system->nsteps;
        if (system->rides) {
            struct uavs_batch full = tile;
            if ((full.count -= tile.count % UAVS_LANES) > 0) {
                take_step(system, step, &full);
            }
            step++;
        }
        for (; step < end; step++) {
            if (step->every == 1 || state->ticks % step->every == 0) {
                take_step(system, step, &tile);
            }
        }
    }
}

enum uavs_status uavs_step(struct uavs_state *state, struct uavs_error *err)
{
    const struct uavs_graph *graph = state->graph;
    int64_t start_ns = state->ticks * graph->tick_ns;
    uavs_handle_events(state, start_ns + graph->tick_ns);
    if (state->failure[0]) {
        return uavs_state_check(state, err);
    }

    state->ticks++;
    state->now_ns = start_ns + graph->tick_ns;
    for (size_t i = 0; i < graph->nconvoys; i++) {
        advance_convoy(state, &graph->convoys[i], start_ns);
    }
    for (size_t i = 0; i < graph->nsystems; i++) {
        advance_system(state, graph->systems[i], start_ns);
    }
    for (size_t i = 0; i < graph->nsystems; i++) {
        if (graph->systems[i]->nwatches > 0) {
            look_for_changes(state, graph->systems[i]);
        }
    }
    uavs_handle_events(state, state->now_ns);
    bool checks = state->failure[0] || state->ticks % TICKS_BETWEEN_CHECKS == 0;
    return checks ? uavs_state_check(state, err) : UAVS_OK;
}

bool uavs_is_busy(struct uavs_state *state)
{
    for (size_t i = 0; i < state->graph->nmodules; i++) {
        const struct uavs_module *module = state->graph->modules[i];
        if (module->kind->busy) {
            struct uavs_batch batch = uavs_batch_of(state, module);
            if (module->kind->busy(&batch)) {
                return true;
            }
        }
    }
    return false;
}
