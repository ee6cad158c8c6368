/* The order in which events are handled. No two have the same place in it. */
#ifndef UAVS_ENGINE_TURN_H
#define UAVS_ENGINE_TURN_H

#include "engine/event.h"

/* A rank has the event's class, then its source's system, then that one's member. */
enum { UAVS_CLASS_SHIFT = 60, UAVS_SYSTEM_SHIFT = 32 };

static inline enum uavs_event_class uavs_class_in_rank(uint64_t rank)
{
    return (enum uavs_event_class)(rank >> UAVS_CLASS_SHIFT);
}

struct uavs_turn {
    int64_t time_ns;
    uint64_t rank;
    int64_t sequence;
};

static inline struct uavs_turn uavs_turn_of(const struct uavs_event *event)
{
    return (struct uavs_turn){event->time_ns, event->rank, event->sequence};
}

static inline bool uavs_precedes(struct uavs_turn a, const struct uavs_event *b)
{
    if (__builtin_expect(a.time_ns != b->time_ns, true)) {
        return a.time_ns < b->time_ns;
    }
    return a.rank != b->rank ? a.rank < b->rank : a.sequence < b->sequence;
}

/* Moves all but the timers from `heap`, whose root precedes all of `line`, to their places in that.
 * False when it has failed the run. */
bool uavs_line_up(struct uavs_state *state, struct uavs_pool *heap, struct uavs_pool *line);

#endif
