/* Gathers the movements of all bodies into one array. */
#include "engine/lanes.h"
#include "worlds/collision/collision.h"
#include "worlds/vocabulary.h"

static void list_owners(const struct uavs_self *world, struct uavs_sweep_owner *owner)
{
    for (size_t i = 0; i < world->module->nchildren; i++) {
        struct uavs_batch bodies = uavs_batch_of(world->state, world->module->children[i]);
        if (bodies.module->kind == &uavs_body_kind) {
            UAVS_EACH (body, &bodies) {
                *owner++ = (struct uavs_sweep_owner){(int64_t)i, uavs_handle_of(&body)};
            }
        }
    }
}

bool uavs_sweeps_renumber(const struct uavs_self *world, struct uavs_pool *pools, size_t count)
{
    uavs_put(world, COLLISION_ROSTER, false);
    pools[UAVS_SWEEP_POOL].count = pools[COLLISION_OWNER_POOL].count = 0;
    struct uavs_sweep_owner *owners =
        uavs_pool_extend(world->state, &pools[COLLISION_OWNER_POOL], count);
    if (owners) {
        list_owners(world, owners);
    }
    return owners && uavs_pool_extend(world->state, &pools[UAVS_SWEEP_POOL], count);
}

enum { FIRST = 1, SECOND = 2, BOTH = FIRST | SECOND }; /* lanes of a vector */
_Static_assert(UAVS_VECTOR_LANES == 2, "build this file for the baseline");

/* A struct uavs_movement_box for each lane. */
struct spreads {
    uavs_vector low[3], high[3], total;
};

/* Returns the sweep after the last that it has written. */
UAVS_INLINE struct uavs_move *sweep_vector(struct uavs_lanes lanes, unsigned occupied,
                                           struct uavs_move *sweep, struct spreads *spreads)
{
    uavs_vector from[3], to[3], moved[3];
    UAVS_EACH_AXIS (i) {
        from[i] = uavs_load(lanes, BODY_LAST_POSITION, i);
        to[i] = uavs_load(lanes, BODY_POSITION, i);
    }
    UAVS_EACH_AXIS (i) {
        uavs_store(lanes, BODY_LAST_POSITION, i, to[i]);
        moved[i] = to[i] - from[i];
        if (occupied != BOTH) {
            moved[i] = uavs_all(occupied == FIRST ? moved[i][0] : moved[i][1]);
        }
        spreads->low[i] = uavs_lesser(spreads->low[i], moved[i]);
        spreads->high[i] = uavs_greater(spreads->high[i], moved[i]);
    }
    spreads->total += moved[0] + moved[1] + moved[2];
    if (occupied & FIRST) {
        *sweep++ = (struct uavs_move){{from[0][0], from[1][0], from[2][0]},
                                      {to[0][0], to[1][0], to[2][0]}};
    }
    if (occupied & SECOND) {
        *sweep++ = (struct uavs_move){{from[0][1], from[1][1], from[2][1]},
                                      {to[0][1], to[1][1], to[2][1]}};
    }
    return sweep;
}

UAVS_INLINE struct uavs_move *sweep_bodies(const struct uavs_batch *bodies, struct uavs_move *sweep,
                                           struct spreads *spreads)
{
    bool has_gaps = bodies->state->groups[bodies->module->system->index].vacant > 0;
    UAVS_EACH_VECTOR (lanes, bodies) {
        uavs_prefetch_ahead(bodies, lanes, lanes.offset[BODY_POSITION], 3);
        uavs_prefetch_ahead(bodies, lanes, lanes.offset[BODY_LAST_POSITION], 3);
        bool is_full = !has_gaps && lanes.slot + UAVS_VECTOR_LANES <= bodies->count;
        unsigned occupied = is_full ? BOTH : uavs_bits_of(uavs_occupied(lanes));
        sweep = occupied == BOTH ? sweep_vector(lanes, BOTH, sweep, spreads)
                : occupied       ? sweep_vector(lanes, occupied, sweep, spreads)
                                 : sweep;
    }
    return sweep;
}

struct uavs_movement_box uavs_sweeps_gather(const struct uavs_self *world, struct uavs_move *sweep)
{
    const uavs_vector far = uavs_all(INFINITY);
    struct spreads each = {{far, far, far}, {-far, -far, -far}, uavs_all(0)};
    for (size_t i = 0; i < world->module->nchildren; i++) {
        struct uavs_batch bodies = uavs_batch_of(world->state, world->module->children[i]);
        if (bodies.module->kind == &uavs_body_kind) {
            sweep = sweep_bodies(&bodies, sweep, &each);
        }
    }
    double low[3], high[3];
    UAVS_EACH_AXIS (i) {
        low[i] = uavs_min(each.low[i][0], each.low[i][1]);
        high[i] = uavs_max(each.high[i][0], each.high[i][1]);
    }
    return (struct uavs_movement_box){
        {low[0], low[1], low[2]}, {high[0], high[1], high[2]}, each.total[0] + each.total[1]};
}
