#include "engine/soundness.h"

#include "engine/event.h"

static bool is_count(double number, double most)
{
    return number >= 0 && number <= most && number == rint(number);
}

static bool is_clock_sound(const struct uavs_state *state)
{
    const int64_t latest_ns = INT64_MAX / 2;
    return state->now_ns >= 0 && state->now_ns <= latest_ns &&
           state->now_ns / state->graph->tick_ns == state->ticks &&
           state->fork.time_ns <= state->now_ns;
}

static bool is_group_sound(const struct uavs_group *group, const struct uavs_system *system)
{
    const double most_events = 0x1p53;
    bool sound = group->count <= group->spawned && (system->late || group->count >= system->count);
    for (size_t slot = 0; sound && slot < group->count; slot++) {
        const double *lane = uavs_lane_at(group->blocks, system->stride, slot);
        sound = is_count(lane[UAVS_HEADER_SERIAL], group->spawned) &&
                is_count(lane[UAVS_HEADER_SEQUENCE], most_events);
    }
    return sound && (!uavs_system_is_world(system) || (group->count == 1 && group->vacant == 0));
}

static bool are_events_sound(const struct uavs_pool *pool, const struct uavs_state *state)
{
    const struct uavs_graph *graph = state->graph;
    const struct uavs_event *events = uavs_pool_records(pool);
    for (size_t i = 0; i < pool->count; i++) {
        if (events[i].time_ns < state->now_ns - graph->tick_ns ||
            events[i].module >= graph->nmodules || !graph->modules[events[i].module]->kind->event) {
            return false;
        }
    }
    return true;
}

const char *uavs_state_flaw(const struct uavs_state *state)
{
    const struct uavs_graph *graph = state->graph;
    if (!is_clock_sound(state)) {
        return "its clock";
    }
    for (size_t i = 0; i < graph->nsystems; i++) {
        if (!is_group_sound(&state->groups[i], graph->systems[i])) {
            return graph->systems[i]->name;
        }
    }
    for (int i = 0; i < UAVS_EVENT_POOLS; i++) {
        if (!are_events_sound(uavs_engine_pool(state, i), state)) {
            return "its events";
        }
    }
    return uavs_patches_are_sound(state) ? NULL : "its patches";
}
