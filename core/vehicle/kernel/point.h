/* One midpoint step of a point mass, and its contact with the ground. uavs-models(7) gives the
 * equations. */
#ifndef UAVS_VEHICLE_KERNEL_POINT_H
#define UAVS_VEHICLE_KERNEL_POINT_H

#include "vehicle/kernel/ground.h"
#include "vehicle/point_mass.h"

/* What the rotors do over one step, on average. */
struct push {
    vec thrust[3]; /* m/s^2 */
    vec up[3];     /* its direction; 0 without thrust */
    vec rotor_speed;
};

/* The target is constant over a step, so the thrust's first-order lags are solved exactly. */
INLINE void follow_thrust(struct view v, struct push *push)
{
    const double stopped_mps2 = 1e-9; /* below this the decay would crawl into subnormals */
    vec target[3], end[3];
    EACH (i, 3) {
        target[i] = get(v, POINT_COMMAND, i) * get(v, POINT_YIELD, 0);
    }
    vec most = get(v, POINT_MOST_THRUST, 0);
    mask too_much = dot(target, target) > most * most;
    vec share = any(too_much) ? pick(too_much, most / root(dot(target, target)), all(1)) : all(1);
    EACH (i, 3) {
        size_t lag = i < 2 ? LEAN_AT_END : LIFT_AT_END;
        vec gap = get(v, POINT_THRUST, i) - share * target[i];
        push->thrust[i] = share * target[i] + gap * get(v, POINT_LAGS, lag + 1);
        end[i] = share * target[i] + gap * get(v, POINT_LAGS, lag);
        put(v, POINT_THRUST, i,
            zero_unless(~(end[i] * end[i] < all(stopped_mps2 * stopped_mps2)), end[i]));
    }
    vec size = root(dot(push->thrust, push->thrust));
    vec scale = all(1) / at_least(size, all(stopped_mps2));
    EACH (i, 3) {
        push->up[i] = push->thrust[i] * scale;
    }
    push->rotor_speed = root(size * get(v, POINT_SQUARE_GAIN, 0));
}

INLINE void accelerate_point(struct view v, const struct push *push, const vec velocity[3],
                             vec acceleration[3])
{
    vec air[3];
    EACH (i, 3) {
        air[i] = velocity[i] - get(v, POINT_WIND, i);
    }
    vec drag = get(v, POINT_DRAG_GAINS, 0) * push->rotor_speed +
               get(v, POINT_DRAG_GAINS, 2) * root(dot(air, air));
    vec axial = get(v, POINT_DRAG_GAINS, 1) * push->rotor_speed * dot(air, push->up);
    EACH (i, 3) {
        acceleration[i] = push->thrust[i] - axial * push->up[i] - drag * air[i] -
                          all(i == 2 ? UAVS_GRAVITY_MPS2 : 0);
    }
}

/* It faces as it started, and then leans by the shortest arc to its thrust. */
INLINE void lean(struct view v, const vec up[3])
{
    const double tiny = 1e-9;
    vec halfway = at_least(all(1) + up[2], all(tiny));
    vec scale = all(1) / root(up[0] * up[0] + up[1] * up[1] + halfway * halfway);
    vec cosine = scale * get(v, POINT_FACING, 0);
    vec sine = scale * get(v, POINT_FACING, 1);
    put(v, DYN_ATTITUDE, QW, halfway * cosine);
    put(v, DYN_ATTITUDE, QX, up[0] * sine - up[1] * cosine);
    put(v, DYN_ATTITUDE, QY, up[0] * cosine + up[1] * sine);
    put(v, DYN_ATTITUDE, QZ, halfway * sine);
}

/* A point that meets the ground stops dead, and does not slide until its thrust lifts it. */
INLINE void stop_point(struct view v, const struct uavs_terrain *terrain, vec position[3],
                       vec velocity[3], vec up[3])
{
    mask standing = get(v, DYN_GROUNDED, 0) != all(0);
    EACH (i, 2) {
        position[i] = pick(standing, get(v, DYN_POSITION, i), position[i]);
    }
    vec ground = narrow(ground_at(terrain, widen(position[0]), widen(position[1])));
    /* A fall to minus infinity is no landing: it must stay for the check on finite numbers. */
    mask contact = (position[2] <= ground) & (position[2] > all(-INFINITY));
    put(v, DYN_GROUNDED, 0, zero_unless(contact, all(1)));
    if (!any(contact)) {
        return;
    }
    vec limit = get(v, POINT_CRASH_SPEED, 0);
    mask crashing = contact & ~standing & (dot(velocity, velocity) > limit * limit);
    put(v, POINT_CRASHED, 0, pick(crashing, all(1), get(v, POINT_CRASHED, 0)));
    position[2] = pick(contact, ground, position[2]);
    EACH (i, 3) {
        velocity[i] = zero_unless(~contact, velocity[i]);
        up[i] = zero_unless(~contact, up[i]);
    }
}

INLINE void move_point(struct view v, const struct uavs_terrain *terrain, size_t nrotors,
                       double dt_s)
{
    struct push push;
    vec position[3], velocity[3], midway[3], acceleration[3];
    follow_thrust(v, &push);
    EACH (i, 3) {
        velocity[i] = get(v, DYN_VELOCITY, i);
    }
    accelerate_point(v, &push, velocity, acceleration);
    EACH (i, 3) {
        midway[i] = velocity[i] + all(dt_s / 2) * acceleration[i];
    }
    accelerate_point(v, &push, midway, acceleration);
    EACH (i, 3) {
        vec gain = all(dt_s) * acceleration[i];
        position[i] = get(v, DYN_POSITION, i) + all(dt_s) * (velocity[i] + all(0.5) * gain);
        velocity[i] += gain;
    }
    stop_point(v, terrain, position, velocity, push.up);
    EACH (i, 3) {
        put(v, DYN_POSITION, i, position[i]);
        put(v, DYN_VELOCITY, i, velocity[i]);
    }
    lean(v, push.up);
    for (size_t r = 0; r < nrotors; r++) {
        put(v, POINT_ROTOR_SPEED, r, push.rotor_speed);
    }
}

#endif
