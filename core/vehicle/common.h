/* In most swarms every member has the same gains and figures. The kernel then reads them from the
 * first block alone, which spares a large swarm a quarter of what it fetches in each tick. That
 * they are the same is checked, bit for bit, after each spawn and change of a parameter. */
#ifndef UAVS_VEHICLE_COMMON_H
#define UAVS_VEHICLE_COMMON_H

#include "engine/state.h"

enum { UAVS_FEWEST_IN_COMMON = 64 }; /* a smaller swarm stays in the cache */

/* The pools of a kind that takes part. Its `tune` must call uavs_doubt_common. */
extern const struct uavs_pool_type uavs_common_pools[1];

void uavs_doubt_common(const struct uavs_self *self);

const double *uavs_find_common(const struct uavs_batch *batch, int first, int last);

/* A block whose every lane has the values that all the batch's instances have in the fields from
 * `first` to `last`, or NULL. Only `tune` and patches may change those, and a kind must always ask
 * for the same ones. */
static inline const double *uavs_common_block(const struct uavs_batch *batch, int first, int last)
{
    bool few = batch->state->groups[batch->module->system->index].count < UAVS_FEWEST_IN_COMMON;
    return few ? NULL : uavs_find_common(batch, first, last);
}

#endif
