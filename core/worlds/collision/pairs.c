/* Contacts and near misses between two bodies. */
#include <stdlib.h>

#include "worlds/collision/collision.h"
#include "worlds/near_miss.h"

/* A contact counts in the tick in which it begins, by motion or by growth. Two wrecks do not
 * collide again. */
static bool begins_contact(const struct uavs_self *world, const struct uavs_move *sweeps,
                           struct uavs_pair pair, double closest2)
{
    struct uavs_self a = uavs_body_at(world, pair.first);
    struct uavs_self b = uavs_body_at(world, pair.second);
    double touch_m = uavs_get(&a, BODY_RADIUS) + uavs_get(&b, BODY_RADIUS);
    struct uavs_vec3 start = uavs_sub(sweeps[pair.first].from, sweeps[pair.second].from);
    double last_touch_m = uavs_get(&a, BODY_LAST_RADIUS) + uavs_get(&b, BODY_LAST_RADIUS);
    bool newcomer = uavs_body_is_new(&a) || uavs_body_is_new(&b);
    return closest2 < touch_m * touch_m &&
           (newcomer || uavs_dot(start, start) >= last_touch_m * last_touch_m) &&
           !(uavs_is(&a, BODY_STRUCK) && uavs_is(&b, BODY_STRUCK));
}

static int by_bodies(const void *left, const void *right)
{
    const struct uavs_pair *a = left, *b = right;
    if (a->first != b->first) {
        return a->first < b->first ? -1 : 1;
    }
    return a->second < b->second ? -1 : 1;
}

/* The contacts of one tick are simultaneous: all are found before any wrecks a vehicle. */
static void resolve(const struct uavs_self *world, struct uavs_pool *contacts)
{
    struct uavs_pair *pairs = uavs_pool_records(contacts);
    qsort(pairs, contacts->count, sizeof *pairs, by_bodies);
    for (size_t i = 0; i < contacts->count; i++) {
        const struct uavs_self both[2] = {uavs_body_at(world, pairs[i].first),
                                          uavs_body_at(world, pairs[i].second)};
        for (size_t side = 0; side < 2; side++) {
            uavs_body_strike(world, &both[side], uavs_entity_name(&both[1 - side]).text);
        }
    }
    uavs_increase(world, COLLISION_COUNT, (double)contacts->count);
    contacts->count = 0;
}

/* A near miss counts in the tick in which it begins, unless both are wrecks. */
static bool begins_near_miss(const struct uavs_self *world, const struct uavs_move *sweeps,
                             struct uavs_pair pair, double near_m)
{
    struct uavs_vec3 start = uavs_sub(sweeps[pair.first].from, sweeps[pair.second].from);
    if (uavs_dot(start, start) < near_m * near_m) {
        return false;
    }
    struct uavs_self a = uavs_body_at(world, pair.first), b = uavs_body_at(world, pair.second);
    return !(uavs_is(&a, BODY_STRUCK) && uavs_is(&b, BODY_STRUCK));
}

static void report_near_misses(const struct uavs_self *world, struct uavs_pool *misses)
{
    struct uavs_pair *pairs = uavs_pool_records(misses);
    qsort(pairs, misses->count, sizeof *pairs, by_bodies);
    for (size_t i = 0; i < misses->count; i++) {
        struct uavs_self a = uavs_body_at(world, pairs[i].first),
                         b = uavs_body_at(world, pairs[i].second);
        uavs_near_miss_count(world->module->setup, &a, &b);
    }
    misses->count = 0;
}

static void add_pair(struct uavs_state *state, struct uavs_pool *pool, struct uavs_pair pair)
{
    struct uavs_pair *added = uavs_pool_extend(state, pool, 1);
    if (added) {
        *added = pair;
    }
}

static void examine_pair(const struct uavs_self *world, struct uavs_pool *pools,
                         struct uavs_pair pair)
{
    const struct uavs_move *sweeps = uavs_pool_records(&pools[UAVS_SWEEP_POOL]);
    double touch_m = 2 * uavs_get(world, COLLISION_WIDEST);
    double near_m = uavs_near_miss_m(world->module->setup);
    double closest2 = uavs_closest_square(&sweeps[pair.first], &sweeps[pair.second]);
    uavs_put(world, COLLISION_CLOSEST,
             uavs_min(sqrt(closest2), uavs_get(world, COLLISION_CLOSEST)));
    if (closest2 < near_m * near_m && begins_near_miss(world, sweeps, pair, near_m)) {
        add_pair(world->state, &pools[COLLISION_NEAR_POOL], pair);
    }
    if (closest2 < touch_m * touch_m && begins_contact(world, sweeps, pair, closest2)) {
        add_pair(world->state, &pools[COLLISION_CONTACT_POOL], pair);
    }
}

/* A pair that has been within reach in this tick ends it within reach and the tick's spread. */
static void examine_pairs(const struct uavs_self *world, struct uavs_pool *pools,
                          struct uavs_leeway *leeway, double reach_m)
{
    const struct uavs_move *sweeps = uavs_pool_records(&pools[UAVS_SWEEP_POOL]);
    const struct uavs_pair *pairs = uavs_pool_records(&pools[UAVS_PAIR_POOL]);
    size_t npairs = pools[UAVS_PAIR_POOL].count;
    double suspect_m = (reach_m + leeway->tick_m) * (1 + UAVS_ROUNDING);
    double least2 = INFINITY;
    for (size_t i = 0; i < npairs; i++) {
        struct uavs_vec3 end = uavs_sub(sweeps[pairs[i].first].to, sweeps[pairs[i].second].to);
        double end2 = uavs_dot(end, end);
        least2 = uavs_min(end2, least2);
        if (end2 <= suspect_m * suspect_m) {
            examine_pair(world, pools, pairs[i]);
        }
    }
    leeway->apart_m = sqrt(least2) * (1 - UAVS_ROUNDING);
    if (pools[COLLISION_NEAR_POOL].count > 0) {
        report_near_misses(world, &pools[COLLISION_NEAR_POOL]);
    }
    if (pools[COLLISION_CONTACT_POOL].count > 0) {
        resolve(world, &pools[COLLISION_CONTACT_POOL]);
    }
}

/* Only pairs that could touch or set a new record matter. Any pair bounds the record, and members
 * with consecutive numbers start side by side. */
void uavs_collide_bodies(const struct uavs_self *world, struct uavs_pool *pools,
                         const struct uavs_movement_box *moves, bool renumbered)
{
    const struct uavs_move *sweeps = uavs_pool_records(&pools[UAVS_SWEEP_POOL]);
    for (size_t i = 1; renumbered && i < pools[UAVS_SWEEP_POOL].count; i++) {
        double apart_m = sqrt(uavs_closest_square(&sweeps[i - 1], &sweeps[i]));
        uavs_put(world, COLLISION_CLOSEST, uavs_min(apart_m, uavs_get(world, COLLISION_CLOSEST)));
    }
    double reach_m =
        uavs_max(uavs_get(world, COLLISION_CLOSEST), 2 * uavs_get(world, COLLISION_WIDEST));
    reach_m = uavs_max(reach_m, uavs_near_miss_m(world->module->setup));
    struct uavs_leeway *leeway =
        uavs_neighbours_refresh(world->state, pools, moves, reach_m, renumbered);
    if (leeway && !leeway->is_still && leeway->apart_m <= reach_m) {
        examine_pairs(world, pools, leeway, reach_m);
    }
}
