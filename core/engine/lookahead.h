/* A look at events that will soon be due, so that their handlers can ask for memory in time. */
#ifndef UAVS_ENGINE_LOOKAHEAD_H
#define UAVS_ENGINE_LOOKAHEAD_H

#include "engine/event.h"

/* The events of a line, from the next on, if they are more than `least`; else NULL. */
static inline const struct uavs_event *uavs_events_in_line(const struct uavs_state *state, int line,
                                                           size_t least)
{
    const struct uavs_pool *pool = uavs_engine_pool(state, line);
    return pool->count > least ? uavs_pool_records(pool) : NULL;
}

/* Gives messages in line that are ever further from their turn. So with a call in each handler, one
 * is seen about once in each place, from the last to the first. False, and gives none, unless more
 * than `least` are in line; that must be 3 (count + 2) or more. Use it only for what changes no
 * result. */
static inline bool uavs_messages_ahead(const struct uavs_state *state, size_t least,
                                       const struct uavs_event **events, size_t count)
{
    enum { APART = 3 };
    const struct uavs_event *line = uavs_events_in_line(state, UAVS_MESSAGE_LINE, least);
    if (!line) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        events[i] = &line[APART * (i + 1)];
    }
    __builtin_prefetch(&line[APART * (count + 2)]);
    return true;
}

#endif
