/* A large swarm does not fit the caches, and every tick fetches it from memory. While some vehicles
 * take their sub-steps, the blocks of the next are asked for, a few lines at a time so that the CPU
 * never waits. */
#ifndef UAVS_VEHICLE_KERNEL_AHEAD_H
#define UAVS_VEHICLE_KERNEL_AHEAD_H

#include "base/prefetch.h"
#include "engine/state.h"
#include "vehicle/kernel/vector.h"

struct ahead {
    const char *next;
    size_t lines; /* at a time */
};

/* For `count` lanes from the batch's `lane` on, which may be past its end, in so many goes. */
INLINE struct ahead look_ahead(const struct uavs_batch *batch, size_t lane, size_t count,
                               size_t goes)
{
    const size_t cached_lanes = 4096; /* some 7 MB */
    const struct uavs_system *system = batch->module->system;
    const struct uavs_group *group = &batch->state->groups[system->index];
    size_t first = batch->first + lane;
    if (group->count <= cached_lanes || first + count > group->count) {
        return (struct ahead){0};
    }
    size_t bytes = count / UAVS_LANES * system->stride * sizeof(double);
    return (struct ahead){(const char *)uavs_lane_at(group->blocks, system->stride, first),
                          bytes / UAVS_CACHE_LINE / goes};
}

INLINE void fetch_some(struct ahead *ahead)
{
    for (size_t i = 0; i < ahead->lines; i++, ahead->next += UAVS_CACHE_LINE) {
        __builtin_prefetch(ahead->next, 0, 2);
    }
}

#endif
