/* The ground, and a rigid body's contact with it. */
#ifndef UAVS_VEHICLE_KERNEL_GROUND_H
#define UAVS_VEHICLE_KERNEL_GROUND_H

#include "engine/state.h"
#include "places/site.h"
#include "vehicle/kernel/body.h"

INLINE const struct uavs_terrain *terrain_of(const struct uavs_batch *batch)
{
    const struct uavs_site *site = batch->state->graph->site;
    return site ? site->terrain : NULL;
}

/* A height above which nothing meets the ground, however its interpolation rounds. */
INLINE double summit_of(const struct uavs_terrain *terrain)
{
    const double margin_m = 0.01;
    return (terrain ? uavs_terrain_bounds(terrain).high_m.z : 0) + margin_m;
}

INLINE struct wide ground_at(const struct uavs_terrain *terrain, struct wide east,
                             struct wide north)
{
    struct wide ground = {0};
    EACH (p, PIECES) {
        for (size_t i = 0; terrain && i < PIECE_WIDTH; i++) {
            ground.pieces[p][i] =
                uavs_terrain_height_m(terrain, east.pieces[p][i], north.pieces[p][i]);
        }
    }
    return ground;
}

INLINE vec height_over(struct wide up, struct wide ground)
{
    EACH (p, PIECES) {
        up.pieces[p] -= ground.pieces[p];
    }
    return narrow(up);
}

/* The height at or below which each vehicle's step must look for the ground. */
INLINE struct wide floor_of(const struct body *body, double summit_m)
{
    vec shift = pick(body->motion.grounded, all(INFINITY), all(0));
    struct wide floor = widen(pick(body->occupied, shift, all(-INFINITY)));
    EACH (p, PIECES) {
        floor.pieces[p] += summit_m;
    }
    return floor;
}

INLINE bool is_clear(struct wide up, const struct wide *floor)
{
    mask low = (mask)all(0);
    EACH (p, PIECES) {
        low |= (mask) ~(up.pieces[p] > floor->pieces[p]);
    }
    return !any(low);
}

/* Ends the step of the vehicles in contact on the ground where they began it, and at rest. */
INLINE void stand(const struct uavs_terrain *terrain, mask contact, const struct motion *last,
                  struct motion *next)
{
    struct wide ground = ground_at(terrain, last->position[0], last->position[1]);
    EACH (i, 3) {
        next->position[i] =
            pick_wide(contact, i < 2 ? last->position[i] : ground, next->position[i]);
        next->velocity[i] = zero_unless(~contact, next->velocity[i]);
        next->rate[i] = zero_unless(~contact, next->rate[i]);
    }
    EACH (i, 4) {
        next->attitude[i] = pick(contact & last->grounded, last->attitude[i], next->attitude[i]);
    }
}

INLINE void touch_down(struct view v, mask arriving, struct motion *m)
{
    vec limit = get(v, DYN_CRASH_SPEED, 0);
    mask crashing = arriving & (dot(m->velocity, m->velocity) > limit * limit);
    put(v, DYN_CRASHED, 0, pick(crashing, all(1), get(v, DYN_CRASHED, 0)));

    const double upside_down = 1e-6;
    vec *q = m->attitude;
    vec size = root(q[QW] * q[QW] + q[QZ] * q[QZ]);
    mask has_heading = size > all(upside_down);
    const vec level[4] = {pick(has_heading, q[QW] / size, all(1)), all(0), all(0),
                          zero_unless(has_heading, q[QZ] / size)};
    EACH (i, 4) {
        q[i] = pick(arriving, level[i], q[i]);
    }
}

/* A vehicle that meets the ground stops dead and stands level, until its thrust lifts it. */
INLINE void meet_ground(struct view v, const struct uavs_terrain *terrain, mask occupied,
                        mask stopped, const struct motion *last, struct motion *next)
{
    vec height =
        height_over(next->position[2], ground_at(terrain, next->position[0], next->position[1]));
    /* A fall to minus infinity is no landing: it must stay for the check on finite numbers. */
    mask sunk = (height <= all(0)) & (height > all(-INFINITY));
    mask contact = occupied & (sunk | (last->grounded & stopped));
    if (any(contact & ~last->grounded)) {
        touch_down(v, contact & ~last->grounded, next);
    }
    next->grounded = contact;
    if (any(contact)) {
        stand(terrain, contact, last, next);
    }
}

#endif
