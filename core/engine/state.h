/* The state: all that changes in a run. A copy of it goes on exactly as the original does. */
#ifndef UAVS_ENGINE_STATE_H
#define UAVS_ENGINE_STATE_H

#include "engine/instance.h"
#include "engine/pool.h"

/* The entities of one system. */
struct uavs_group {
    double *blocks;
    size_t count; /* slots ever used */
    size_t vacant;
    size_t capacity; /* blocks */
    uint32_t spawned;
};

/* Names an entity for as long as it exists, and nothing afterwards: a slot is used again, but a
 * member's number is not, so it serves as the generation. */
struct uavs_handle {
    uint32_t slot;
    uint32_t member;
};

/* Is told what happens, in no particular order within a tick. It is no part of the state. */
struct uavs_listener {
    void *context;
    void (*note)(void *context, const struct uavs_self *self, const char *kind, const char *detail);
    void (*record)(void *context, const struct uavs_record_type *type, int64_t time_ns,
                   const char *label, const double *values);
    bool measures; /* it wants the records that hold wall time */
};

enum uavs_forking {
    UAVS_UNFORKED,
    UAVS_ACTUAL,       /* history goes on as it would have, and is only measured from the fork */
    UAVS_FUTURE,       /* with new luck, and no more of any log */
    UAVS_BLIND_FUTURE, /* likewise, and without the scheduled faults that are still to come */
};

struct uavs_fork {
    enum uavs_forking how;
    int64_t time_ns; /* 0 if unforked */
};

struct uavs_state {
    const struct uavs_graph *graph;
    struct uavs_luck luck;
    int64_t ticks;  /* completed */
    int64_t now_ns; /* of the last completed tick, or of an event since */
    struct uavs_fork fork;
    struct uavs_group *groups; /* by system */
    struct uavs_pool *pools;   /* the modules', then the events, then the patches */
    struct uavs_listener listener;
    struct uavs_guest *guests; /* see guest.h */
    double *convoy_blocks;     /* holds nothing between ticks; see convoy.h */
    char failure[512];         /* why the run cannot go on; empty while it can */
};

enum { UAVS_EVENT_HEAP, UAVS_MESSAGE_LINE, UAVS_TIMER_LINE, UAVS_EVENT_POOLS };
enum { UAVS_PATCH_POOL = UAVS_EVENT_POOLS, UAVS_ENGINE_POOLS };

/* A state without entities, for a linked graph that outlives it. NULL when memory runs out. */
struct uavs_state *uavs_state_alloc(const struct uavs_graph *graph);
void uavs_state_free(struct uavs_state *state);

/* Goes back to time zero without entities, keeping its memory. */
void uavs_state_reset(struct uavs_state *state, struct uavs_luck luck);

/* Makes `copy`, a state of the same graph, equal to `original`. It keeps its own listener. */
enum uavs_status uavs_state_copy(struct uavs_state *copy, const struct uavs_state *original,
                                 struct uavs_error *err);

/* Gives every stream the key that it would have had with this luck. */
void uavs_state_reseed(struct uavs_state *state, struct uavs_luck luck);

/* Makes the present a fork: reseeds a future, and calls each instance's `fork`. */
void uavs_state_fork(struct uavs_state *state, enum uavs_forking how, struct uavs_luck luck);

static inline bool uavs_is_future(const struct uavs_state *state)
{
    return state->fork.how >= UAVS_FUTURE;
}

/* A hash of the time, every entity's fields, the pools and the pending events. */
uint64_t uavs_state_fingerprint(const struct uavs_state *state);

/* Ends the run at the end of this tick. The first cause is kept. */
void uavs_state_fail(struct uavs_state *state, const char *format, ...) UAVS_PRINTF(2);

/* UAVS_ERUN, with the cause, if the run has failed or any field is not finite. */
enum uavs_status uavs_state_check(struct uavs_state *state, struct uavs_error *err);

/* Tells the listener, if any, that something happened to an entity. */
void uavs_note(const struct uavs_self *self, const char *kind, const char *format, ...)
    UAVS_PRINTF(3);

/* Gives the listener, if any, a row of one of the kind's records. `label` is NULL for the entity's
 * name. Call it between ticks or from an event handler, so that rows come in order of time. */
void uavs_record(const struct uavs_self *self, const struct uavs_record_type *type,
                 const char *label, const double *values);

/* "scout.3", or "base". */
struct uavs_entity_name {
    char text[96];
};
struct uavs_entity_name uavs_member_name(const struct uavs_system *system, uint32_t member);
struct uavs_entity_name uavs_entity_name(const struct uavs_self *self);

static inline struct uavs_pool *uavs_pool_of(struct uavs_state *state,
                                             const struct uavs_module *module, int pool)
{
    return &state->pools[module->first_pool + (size_t)pool];
}

static inline struct uavs_pool *uavs_engine_pool(const struct uavs_state *state, int pool)
{
    return &state->pools[state->graph->npools + (size_t)pool];
}

/* Every instance of a module. */
static inline struct uavs_batch uavs_batch_of(struct uavs_state *state,
                                              const struct uavs_module *module)
{
    const struct uavs_group *group = &state->groups[module->system->index];
    return (struct uavs_batch){.state = state,
                               .module = module,
                               .blocks = group->blocks,
                               .stride = module->system->stride,
                               .count = group->count,
                               .now_ns = state->now_ns,
                               .dt_s = module->period_s};
}

static inline struct uavs_handle uavs_handle_of(const struct uavs_self *self)
{
    return (struct uavs_handle){(uint32_t)self->slot, uavs_member(self)};
}

/* The entity's instance of a module; its `lane` is NULL if the entity is gone. */
static inline struct uavs_self
uavs_self_of(struct uavs_state *state, const struct uavs_module *module, struct uavs_handle handle)
{
    const struct uavs_group *group = &state->groups[module->system->index];
    struct uavs_self self = {state, module, module->offset, NULL, handle.slot, state->now_ns};
    if (handle.slot < group->count) {
        double *lane = uavs_lane_at(group->blocks, module->system->stride, handle.slot);
        self.lane = lane[UAVS_HEADER_SERIAL] == handle.member + 1.0 ? lane : NULL;
    }
    return self;
}

/* The one instance of a world. */
static inline struct uavs_self uavs_world_self(struct uavs_state *state,
                                               const struct uavs_module *world)
{
    return (struct uavs_self){
        state, world, world->offset, state->groups[world->system->index].blocks, 0, state->now_ns};
}

#endif
