/* The cascade's second stage: from the thrust vector and yaw to body rates, and to the thrust along
 * the present up axis. */
#ifndef UAVS_VEHICLE_KERNEL_ATTITUDE_H
#define UAVS_VEHICLE_KERNEL_ATTITUDE_H

#include "vehicle/flight.h"
#include "vehicle/kernel/view.h"

/* The cosine and sine of half the target yaw, kept until it changes. */
INLINE void refresh_facing(struct view v)
{
    if (are_equal(get_wide(v, ATT_YAW, 0), get_wide(v, ATT_FACING_YAW, 0))) {
        return;
    }
    for (size_t lane = 0; lane < WIDTH; lane++) {
        double *at = v.lanes[lane / PIECE_WIDTH] + lane % PIECE_WIDTH;
        double yaw = at[v.offset[ATT_YAW]];
        if (yaw != at[v.offset[ATT_FACING_YAW]]) {
            at[v.offset[ATT_FACING_YAW]] = yaw;
            at[v.offset[ATT_FACING]] = uavs_cos(yaw / 2);
            at[v.offset[ATT_FACING] + UAVS_LANES] = uavs_sin(yaw / 2);
        }
    }
}

/* The shortest arc from upright to the thrust is the quaternion (halfway, -north, east, 0) x scale.
 */
struct aim {
    vec thrust[3], halfway, scale;
};

INLINE void take_aim(struct view v, struct aim *aim)
{
    const double tiny_mps2 = 1e-6; /* keeps a direction when no thrust is wanted */
    EACH (i, 3) {
        aim->thrust[i] = get(v, ATT_THRUST, i);
    }
    vec east = aim->thrust[0], north = aim->thrust[1];
    vec upward = at_least(aim->thrust[2], all(tiny_mps2));
    vec level2 = east * east + north * north;
    aim->halfway = root(level2 + upward * upward) + upward;
    aim->scale = all(1) / root(level2 + aim->halfway * aim->halfway);
}

/* The attitude that first faces the target yaw and then leans to the thrust. */
INLINE void target_attitude(struct view v, const struct aim *aim, vec target[4])
{
    const vec *thrust = aim->thrust;
    vec cosine = aim->scale * get(v, ATT_FACING, 0);
    vec sine = aim->scale * get(v, ATT_FACING, 1);
    target[QW] = aim->halfway * cosine;
    target[QX] = thrust[0] * sine - thrust[1] * cosine;
    target[QY] = thrust[0] * cosine + thrust[1] * sine;
    target[QZ] = aim->halfway * sine;
}

INLINE void control_attitude(struct view v, const struct aim *aim)
{
    vec q[4], t[4], half_up[3];
    EACH (i, 4) {
        q[i] = get(v, ATT_ATTITUDE, i);
    }
    target_attitude(v, aim, t);
    /* The vector part of conj(q) t is half the angle still to turn, in the body's axes. */
    const vec half_error[3] = {
        (q[QW] * t[QX] - q[QX] * t[QW]) + (q[QZ] * t[QY] - q[QY] * t[QZ]),
        (q[QW] * t[QY] - q[QY] * t[QW]) + (q[QX] * t[QZ] - q[QZ] * t[QX]),
        (q[QW] * t[QZ] - q[QZ] * t[QW]) + (q[QY] * t[QX] - q[QX] * t[QY]),
    };
    vec shorter_way = pick(q[QW] * t[QW] + dot(&q[QX], &t[QX]) < all(0), all(-2), all(2));
    EACH (i, 3) {
        vec rate = shorter_way * figure(v, ATT_GAINS, i == 2) * half_error[i];
        put(v, ATT_TARGET_RATE, i, within(rate, figure(v, ATT_MAX_RATE, 0)));
    }
    half_up_axis(q, half_up);
    put(v, ATT_LIFT, 0, at_least(all(2) * dot(aim->thrust, half_up), all(0)));
}

#endif
