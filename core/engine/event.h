/* Events happen at exact times between ticks, and see the last completed tick. They are handled in
 * order of time, then class, then their source's name, then the order in which it posted them. */
#ifndef UAVS_ENGINE_EVENT_H
#define UAVS_ENGINE_EVENT_H

#include "engine/state.h"

enum uavs_event_class {
    UAVS_CHANGE, /* a watched input changed in the last tick; `what` is its field */
    UAVS_MESSAGE,
    UAVS_TIMER,
};

struct uavs_event {
    int64_t time_ns;
    uint64_t rank; /* class, source's system, source's member */
    int64_t sequence;
    uint32_t module;
    int32_t what; /* `what` and `data` mean what the receiving kind wants */
    struct uavs_handle target;
    int64_t data;
};

enum uavs_event_class uavs_event_class(const struct uavs_event *event);

/* Has `target`'s kind handle an event at `time_ns`, and fails the run if that is past. */
void uavs_post(const struct uavs_self *source, const struct uavs_self *target,
               enum uavs_event_class class, int64_t time_ns, int what, int64_t data);

/* Handles every event before `end_ns` and the changes at it, including those that handlers post. */
void uavs_handle_events(struct uavs_state *state, int64_t end_ns);

extern const struct uavs_pool_type uavs_event_pool_types[UAVS_EVENT_POOLS];

#endif
