/* Collisions and separation. Each body is a sphere that moves in a straight line from one tick to
 * the next, which is its *sweep*. The closest approach within the tick is solved exactly, so no
 * speed tunnels. `world` is the collision world's instance, and `pools` are its pools. */
#ifndef UAVS_WORLDS_COLLISION_COLLISION_H
#define UAVS_WORLDS_COLLISION_COLLISION_H

#include "places/site.h"
#include "worlds/neighbours.h"

enum { COLLISION_OUTCOME, COLLISION_COUNT, COLLISION_CLOSEST, COLLISION_WIDEST, COLLISION_ROSTER };
enum { COLLISION_WRECKS, COLLISION_ONLY_COUNTS };

enum {
    BODY_LAST_POSITION,
    BODY_STRUCK,
    BODY_RADIUS,
    BODY_LAST_RADIUS,
    BODY_SPAWNED,
    BODY_POSITION,
    BODY_IMMUNE
};

/* Whose sweep a record is. */
struct uavs_sweep_owner {
    int64_t child;
    struct uavs_handle handle;
};

enum { COLLISION_OWNER_POOL = UAVS_NEIGHBOUR_POOLS, COLLISION_CONTACT_POOL, COLLISION_NEAR_POOL };

/* The square of the least distance between two points within the tick. */
static inline double uavs_closest_square(const struct uavs_move *a, const struct uavs_move *b)
{
    struct uavs_vec3 start = uavs_sub(a->from, b->from);
    struct uavs_vec3 end = uavs_sub(a->to, b->to);
    struct uavs_vec3 change = uavs_sub(end, start);
    double closing = -uavs_dot(start, change);
    double change2 = uavs_dot(change, change);
    struct uavs_vec3 closest = closing <= 0 ? start
                               : closing >= change2
                                   ? end
                                   : uavs_add(start, uavs_scale(change, closing / change2));
    return uavs_dot(closest, closest);
}

/* The body whose sweep has this index. */
static inline struct uavs_self uavs_body_at(const struct uavs_self *world, size_t index)
{
    const struct uavs_sweep_owner *owners =
        uavs_pool_records(uavs_pool_of(world->state, world->module, COLLISION_OWNER_POOL));
    return uavs_self_of(world->state, world->module->children[owners[index].child],
                        owners[index].handle);
}

/* Whether this is its first tick. */
static inline bool uavs_body_is_new(const struct uavs_self *body)
{
    return uavs_get(body, BODY_SPAWNED) + 1 == (double)body->state->ticks;
}

/* Notes a contact, and wrecks the vehicle if contacts do. The caller counts it. */
void uavs_body_strike(const struct uavs_self *world, const struct uavs_self *body,
                      const char *other);

/* Makes room for the sweeps of this many bodies, and lists whose they are. */
bool uavs_sweeps_renumber(const struct uavs_self *world, struct uavs_pool *pools, size_t count);

/* Writes each body's sweep, and makes its end the start of the next. */
struct uavs_movement_box uavs_sweeps_gather(const struct uavs_self *world, struct uavs_move *sweep);

/* These count and resolve the contacts that begin in this tick. The first also sees to near misses
 * and the least separation. */
void uavs_collide_bodies(const struct uavs_self *world, struct uavs_pool *pools,
                         const struct uavs_movement_box *moves, bool renumbered);
void uavs_collide_with_obstacles(const struct uavs_self *world, const struct uavs_module *module,
                                 const struct uavs_move *sweeps, size_t count);
void uavs_collide_with_solids(const struct uavs_self *world, const struct uavs_site *site,
                              const struct uavs_move *moves, size_t count);

#endif
