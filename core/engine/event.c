/* Periodic timers, and messages with a steady delay, are posted almost in the order in which they
 * fall due. So each of the two has a sorted line, which an event joins if it belongs near the end.
 * The other events go into a binary heap with the next at its root, which so stays shallow. If it
 * grows large all the same, as under jitter, its messages are sorted into their line at once. */
#include "engine/event.h"

#include "base/prefetch.h"
#include "engine/turn.h"

enum { FEW = 4, MOST_OVERTAKEN = 32 };
enum { CACHED = 255 }; /* events, or entities, that are few enough to stay in the cache */

#define EVENTS                                                                                   \
    .columns = "time_ns rank sequence recipient target data", .size = sizeof(struct uavs_event), \
    .limit = 1 << 25

const struct uavs_pool_type uavs_event_pool_types[UAVS_EVENT_POOLS] = {
    [UAVS_EVENT_HEAP] = {.name = "pending events", EVENTS},
    [UAVS_MESSAGE_LINE] = {.name = "messages in line", EVENTS},
    [UAVS_TIMER_LINE] = {.name = "timers in line", EVENTS},
};

enum uavs_event_class uavs_event_class(const struct uavs_event *event)
{
    return uavs_class_in_rank(event->rank);
}

static struct uavs_event *front_of(const struct uavs_pool *pool)
{
    return (struct uavs_event *)pool->bytes + pool->skipped;
}

/* For an event that precedes some in a line, which has dropped others. */
static struct uavs_event *open_front(struct uavs_pool *line, struct uavs_turn turn)
{
    line->skipped--;
    line->count++;
    struct uavs_event *place = front_of(line);
    for (; !uavs_precedes(turn, place + 1); place++) {
        *place = place[1];
    }
    return place;
}

/* These two make room for an event, and give its place; NULL when they have failed the run. */
static struct uavs_event *open_heap(struct uavs_state *state, struct uavs_turn turn)
{
    struct uavs_pool *pool = uavs_engine_pool(state, UAVS_EVENT_HEAP);
    if (!uavs_pool_append(state, pool, sizeof(struct uavs_event))) {
        return NULL;
    }
    struct uavs_event *heap = front_of(pool);
    size_t place = pool->count - 1;
    for (; place > 0 && uavs_precedes(turn, &heap[(place - 1) / 2]); place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    return &heap[place];
}

static struct uavs_event *open_line(struct uavs_state *state, struct uavs_pool *line,
                                    struct uavs_turn turn)
{
    if (line->count > FEW && line->count <= MOST_OVERTAKEN && line->skipped > 0 &&
        uavs_precedes(turn, &front_of(line)[line->count / 2])) {
        return open_front(line, turn);
    }
    struct uavs_event *place = uavs_pool_append(state, line, sizeof *place);
    if (!place) {
        return NULL;
    }
    for (const struct uavs_event *front = front_of(line);
         place != front && uavs_precedes(turn, place - 1); place--) {
        *place = place[-1];
    }
    return place;
}

static bool is_near_end(const struct uavs_pool *line, struct uavs_turn turn)
{
    return line->count <= MOST_OVERTAKEN ||
           !uavs_precedes(turn, &front_of(line)[line->count - MOST_OVERTAKEN]);
}

/* A span that is too long for the clock, or is no number, comes to this too. */
__attribute__((cold, noinline)) static void refuse_the_past(const struct uavs_self *source)
{
    uavs_state_fail(source->state, "%s of %s has set a time that the clock cannot reach",
                    source->module->id, uavs_entity_name(source).text);
}

void uavs_post(const struct uavs_self *source, const struct uavs_self *target,
               enum uavs_event_class class, int64_t time_ns, int what, int64_t data)
{
    if (time_ns < source->now_ns) {
        refuse_the_past(source);
        return;
    }
    struct uavs_turn turn = {
        .time_ns = time_ns,
        .rank = (uint64_t) class << UAVS_CLASS_SHIFT |
                (uint64_t)source->module->system->index << UAVS_SYSTEM_SHIFT | uavs_member(source),
        .sequence = (int64_t)source->lane[UAVS_HEADER_SEQUENCE]++,
    };
    struct uavs_state *state = source->state;
    struct uavs_pool *line =
        uavs_engine_pool(state, class == UAVS_TIMER ? UAVS_TIMER_LINE : UAVS_MESSAGE_LINE);
    struct uavs_event *place =
        is_near_end(line, turn) ? open_line(state, line, turn) : open_heap(state, turn);
    if (place) {
        *place = (struct uavs_event){
            turn.time_ns,           turn.rank, turn.sequence, target->module->index, what,
            uavs_handle_of(target), data};
    }
}

static void remove_root(struct uavs_pool *pool)
{
    struct uavs_event *heap = front_of(pool);
    struct uavs_event last = heap[--pool->count];
    size_t place = 0;
    for (size_t child = 1; child < pool->count; child = 2 * place + 1) {
        size_t below = 2 * child + 1; /* the first of the children's four */
        if (below >= CACHED && below + 4 <= pool->count) {
            uavs_prefetch(&heap[below], 4 * sizeof *heap);
        }
        child +=
            child + 1 < pool->count && uavs_precedes(uavs_turn_of(&heap[child + 1]), &heap[child]);
        if (!uavs_precedes(uavs_turn_of(&heap[child]), &last)) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = last;
}

/* Among many entities, the one whose turn comes next has long been out of the cache. */
static void prefetch_target(const struct uavs_state *state, const struct uavs_event *event)
{
    const struct uavs_module *module = state->graph->modules[event->module];
    const struct uavs_group *group = &state->groups[module->system->index];
    if (group->count > CACHED && event->target.slot < group->count) {
        const double *lane =
            uavs_lane_at(group->blocks, module->system->stride, event->target.slot);
        __builtin_prefetch(lane);
        for (size_t f = 0; f < module->kind->nfields; f++) {
            __builtin_prefetch(lane + module->offset[f]);
        }
    }
}

/* The line is sorted again too, and timers stay in the heap, so neither may be the larger part. A
 * few of the heap's leaves tell what it holds. */
static bool is_worth_sorting(const struct uavs_pool *heap, const struct uavs_pool *line)
{
    if (heap->count <= CACHED || heap->count < line->count) {
        return false;
    }
    const struct uavs_event *events = front_of(heap);
    for (size_t eighths = 5; eighths < 8; eighths++) {
        if (uavs_event_class(&events[heap->count / 8 * eighths]) == UAVS_TIMER) {
            return false;
        }
    }
    return uavs_event_class(events) != UAVS_TIMER;
}

/* Takes the next event, unless it is not due by `end_ns`. */
static bool take_next(struct uavs_state *state, struct uavs_pool *pools, int64_t end_ns,
                      struct uavs_event *event)
{
    const struct uavs_event bound = {end_ns, .rank = (uint64_t)UAVS_MESSAGE << UAVS_CLASS_SHIFT};
    const struct uavs_event *next = &bound;
    struct uavs_pool *pool = NULL;
#pragma GCC unroll 4
    for (size_t i = 0; i < UAVS_EVENT_POOLS; i++) {
        if (pools[i].count > 0 && uavs_precedes(uavs_turn_of(front_of(&pools[i])), next)) {
            pool = &pools[i];
            next = front_of(pool);
        }
    }
    if (!pool) {
        return false;
    }
    struct uavs_pool *line = &pools[UAVS_MESSAGE_LINE];
    if (pool == &pools[UAVS_EVENT_HEAP] && is_worth_sorting(pool, line)) {
        if (!uavs_line_up(state, pool, line)) {
            return false;
        }
        pool = line;
    }
    *event = *front_of(pool);
    if (pool == &pools[UAVS_EVENT_HEAP]) {
        remove_root(pool);
    } else {
        uavs_pool_drop_front(pool, 1);
    }
    if (pool->count > CACHED) {
        prefetch_target(state, front_of(pool));
    }
    return true;
}

void uavs_handle_events(struct uavs_state *state, int64_t end_ns)
{
    struct uavs_pool *pools = uavs_engine_pool(state, 0);
    for (struct uavs_event event; !state->failure[0] && take_next(state, pools, end_ns, &event);) {
        /* An update may post for a time within its tick, which has passed by now. */
        state->now_ns = event.time_ns > state->now_ns ? event.time_ns : state->now_ns;
        const struct uavs_module *module = state->graph->modules[event.module];
        struct uavs_self self = uavs_self_of(state, module, event.target);
        if (self.lane) {
            module->kind->event(&self, &event);
        }
    }
}
