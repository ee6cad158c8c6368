/* Spawning and removing entities, and changing their parameters. Call these between ticks or from
 * an event handler, never from an update. */
#ifndef UAVS_ENGINE_ENTITY_H
#define UAVS_ENGINE_ENTITY_H

#include "engine/state.h"

/* Adds an entity. False, and a failed run, when memory runs out. */
bool uavs_spawn(struct uavs_state *state, const struct uavs_system *system,
                struct uavs_handle *handle);

/* Likewise, where members have numbers of their own. This one's has not been used. */
bool uavs_spawn_member(struct uavs_state *state, const struct uavs_system *system, uint32_t member,
                       struct uavs_handle *handle);

/* Spawns the entities that a run starts with: the worlds, then the others. */
void uavs_populate(struct uavs_state *state);

/* Removes the entity. Its pending events are dropped when they fall due. */
void uavs_despawn(const struct uavs_self *self);

/* A member's instance of a module; its `lane` is NULL if it has gone, or has yet to come. This one
 * may be called from an update. */
struct uavs_self uavs_member_self(struct uavs_state *state, const struct uavs_module *module,
                                  uint32_t member);

#define UAVS_ALL_MEMBERS (-1)

/* Gives a parameter new `numbers`, for one member or for all present and future ones, records the
 * change in the state, and calls the kind's `tune`. */
void uavs_patch(struct uavs_state *state, const struct uavs_module *module, int field,
                int64_t member, const double *numbers);

/* For the engine itself, and for snapshots. */
struct uavs_patch {
    int64_t time_ns;
    int64_t module, field, member;
    double numbers[UAVS_WIDEST];
};

/* Gives an instance the fields that it is spawned with, before its kind's `tune` and `start`. */
void uavs_fill_fields(const struct uavs_self *self);

bool uavs_group_reserve(struct uavs_group *group, const struct uavs_system *system, size_t slots);
extern const struct uavs_pool_type uavs_patch_pool_type;

#endif
