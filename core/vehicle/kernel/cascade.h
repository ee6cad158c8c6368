/* The first two stages of the controller. The derivative term acts on the measurement, so a step in
 * a target gives no kick. */
#ifndef UAVS_VEHICLE_KERNEL_CASCADE_H
#define UAVS_VEHICLE_KERNEL_CASCADE_H

#include "vehicle/flight.h"
#include "vehicle/kernel/view.h"

/* Keeps the thrust within the motors' reach and the tilt limit, giving up level thrust first. */
INLINE void limit_thrust(struct view v, const vec wanted[3], vec thrust[3])
{
    const double least_lift = 0.2;  /* of the weight, so that the rotors can still steer */
    const double climb_share = 0.9; /* of the spare thrust, so that some is left to lean */
    const double tiny_mps2 = 1e-9;
    vec most = get(v, POS_MAX_LIFT, 0);
    vec highest = all(UAVS_GRAVITY_MPS2) + all(climb_share) * (most - all(UAVS_GRAVITY_MPS2));
    thrust[2] = at_most(at_least(wanted[2], all(least_lift * UAVS_GRAVITY_MPS2)), highest);
    vec room = at_most(thrust[2] * get(v, POS_TILT_TANGENT, 0),
                       root(at_least(most * most - thrust[2] * thrust[2], all(0))));
    vec level = root(wanted[0] * wanted[0] + wanted[1] * wanted[1]);
    vec share = at_most(room / at_least(level, all(tiny_mps2)), all(1));
    thrust[0] = wanted[0] * share;
    thrust[1] = wanted[1] * share;
}

/* What the stage comes to where nothing is armed. */
INLINE void idle_position(struct view v)
{
    EACH (i, 3) {
        put(v, POS_LAST_VELOCITY, i, get(v, POS_VELOCITY, i));
        put(v, POS_INTEGRAL, i, all(0));
        put(v, POS_THRUST, i, all(0));
    }
}

/* From the target position or velocity to a thrust vector, per unit mass. */
INLINE void control_position(struct view v, double dt_s)
{
    const double unwinding = 2; /* 1/s: how fast the integral gives back what a limit cut off */
    vec control = get(v, POS_CONTROL, 0);
    mask armed = control != all(UAVS_CONTROL_OFF);
    if (!any(armed)) {
        idle_position(v);
        return;
    }
    mask flying = armed & (get(v, POS_GROUNDED, 0) == all(0));
    vec gain = zero_unless(control == all(UAVS_CONTROL_POSITION), get(v, POS_POSITION_GAIN, 0));
    vec damping = get(v, POS_VELOCITY_GAINS, GAIN_D) * all(1 / dt_s);
    vec error[3], wanted[3], thrust[3];
    EACH (i, 3) {
        vec velocity = get(v, POS_VELOCITY, i);
        vec correction = gain * (get(v, POS_TARGET_POSITION, i) - get(v, POS_POSITION, i));
        error[i] = get(v, POS_TARGET_VELOCITY, i) +
                   within(correction, get(v, POS_MAX_CORRECTION, 0)) - velocity;
        wanted[i] = get(v, POS_TARGET_ACCELERATION, i) +
                    get(v, POS_VELOCITY_GAINS, GAIN_P) * error[i] + get(v, POS_INTEGRAL, i) -
                    damping * (velocity - get(v, POS_LAST_VELOCITY, i));
        put(v, POS_LAST_VELOCITY, i, velocity);
    }
    vec east = get(v, POS_TARGET_VELOCITY, 0);
    vec north = get(v, POS_TARGET_VELOCITY, 1);
    vec drag =
        get(v, POS_DRAG_GAINS, 0) + get(v, POS_DRAG_GAINS, 1) * root(east * east + north * north);
    wanted[0] += drag * east;
    wanted[1] += drag * north;
    wanted[2] += all(UAVS_GRAVITY_MPS2);
    limit_thrust(v, wanted, thrust);
    EACH (i, 3) {
        vec growth = get(v, POS_VELOCITY_GAINS, GAIN_I) * error[i] +
                     zero_unless(get(v, POS_VELOCITY_GAINS, GAIN_I) > all(0),
                                 all(uavs_min(unwinding, 1 / dt_s)) * (thrust[i] - wanted[i]));
        /* On the ground only the vertical integral runs, to lift a vehicle heavier than thought. */
        put(v, POS_INTEGRAL, i,
            zero_unless(i == 2 ? armed : flying, get(v, POS_INTEGRAL, i) + all(dt_s) * growth));
        put(v, POS_THRUST, i, zero_unless(armed, thrust[i]));
    }
}

/* The cosine and sine of half the target yaw, kept until it changes. */
INLINE void refresh_facing(struct view v)
{
    if (!any(get(v, ATT_YAW, 0) != get(v, ATT_FACING_YAW, 0))) {
        return;
    }
    for (size_t lane = 0; lane < WIDTH; lane++) {
        double *at = v.lanes[0] + lane;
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
    vec halfway, scale;
};

INLINE void take_aim(struct view v, struct aim *aim)
{
    const double tiny_mps2 = 1e-6; /* keeps a direction when no thrust is wanted */
    vec east = get(v, ATT_THRUST, 0), north = get(v, ATT_THRUST, 1);
    vec upward = at_least(get(v, ATT_THRUST, 2), all(tiny_mps2));
    vec level2 = east * east + north * north;
    aim->halfway = root(level2 + upward * upward) + upward;
    aim->scale = all(1) / root(level2 + aim->halfway * aim->halfway);
}

/* The attitude that first faces the target yaw and then leans to the thrust. */
INLINE void target_attitude(struct view v, const struct aim *aim, const vec thrust[3],
                            vec target[4])
{
    vec cosine = aim->scale * get(v, ATT_FACING, 0);
    vec sine = aim->scale * get(v, ATT_FACING, 1);
    target[QW] = aim->halfway * cosine;
    target[QX] = thrust[0] * sine - thrust[1] * cosine;
    target[QY] = thrust[0] * cosine + thrust[1] * sine;
    target[QZ] = aim->halfway * sine;
}

/* From the thrust vector and yaw to body rates, and the thrust along the present up axis. */
INLINE void control_attitude(struct view v, const struct aim *aim)
{
    vec thrust[3], q[4], t[4], half_up[3];
    EACH (i, 3) {
        thrust[i] = get(v, ATT_THRUST, i);
    }
    EACH (i, 4) {
        q[i] = get(v, ATT_ATTITUDE, i);
    }
    target_attitude(v, aim, thrust, t);
    /* The vector part of conj(q) t is half the angle still to turn, in the body's axes. */
    const vec half_error[3] = {
        (q[QW] * t[QX] - q[QX] * t[QW]) + (q[QZ] * t[QY] - q[QY] * t[QZ]),
        (q[QW] * t[QY] - q[QY] * t[QW]) + (q[QX] * t[QZ] - q[QZ] * t[QX]),
        (q[QW] * t[QZ] - q[QZ] * t[QW]) + (q[QY] * t[QX] - q[QX] * t[QY]),
    };
    vec shorter_way = pick(q[QW] * t[QW] + dot(&q[QX], &t[QX]) < all(0), all(-2), all(2));
    EACH (i, 3) {
        vec rate = shorter_way * get(v, ATT_GAINS, i == 2) * half_error[i];
        put(v, ATT_TARGET_RATE, i, within(rate, get(v, ATT_MAX_RATE, 0)));
    }
    half_up_axis(q, half_up);
    put(v, ATT_LIFT, 0, at_least(all(2) * dot(thrust, half_up), all(0)));
}

#endif
