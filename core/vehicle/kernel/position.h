/* The cascade's first stage: from the target position or velocity to a thrust vector, per unit
 * mass. The derivative term acts on the measurement, so a step in a target gives no kick. */
#ifndef UAVS_VEHICLE_KERNEL_POSITION_H
#define UAVS_VEHICLE_KERNEL_POSITION_H

#include "vehicle/flight.h"
#include "vehicle/kernel/view.h"

/* Keeps the thrust within the motors' reach and the tilt limit, giving up level thrust first. */
INLINE void limit_thrust(struct view v, const vec wanted[3], vec thrust[3])
{
    const double least_lift = 0.2;  /* of the weight, so that the rotors can still steer */
    const double climb_share = 0.9; /* of the spare thrust, so that some is left to lean */
    const double tiny_mps2 = 1e-9;
    vec most = figure(v, POS_MAX_LIFT, 0);
    vec highest = all(UAVS_GRAVITY_MPS2) + all(climb_share) * (most - all(UAVS_GRAVITY_MPS2));
    thrust[2] = at_most(at_least(wanted[2], all(least_lift * UAVS_GRAVITY_MPS2)), highest);
    vec room = at_most(thrust[2] * figure(v, POS_TILT_TANGENT, 0),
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

/* What the first part of the update leaves for the second. */
struct wish {
    vec error[3], thrust[3];
};

INLINE bool any_armed(struct view v)
{
    return any(get(v, POS_CONTROL, 0) != all(UAVS_CONTROL_OFF));
}

INLINE void make_wish(struct view v, double dt_s, struct wish *wish)
{
    vec control = get(v, POS_CONTROL, 0);
    vec gain = zero_unless(control == all(UAVS_CONTROL_POSITION), figure(v, POS_POSITION_GAIN, 0));
    vec damping = figure(v, POS_VELOCITY_GAINS, GAIN_D) * all(1 / dt_s);
    vec *error = wish->error, wanted[3];
    EACH (i, 3) {
        vec velocity = get(v, POS_VELOCITY, i);
        vec correction = gain * (get(v, POS_TARGET_POSITION, i) - get(v, POS_POSITION, i));
        error[i] = get(v, POS_TARGET_VELOCITY, i) +
                   within(correction, figure(v, POS_MAX_CORRECTION, 0)) - velocity;
        wanted[i] = get(v, POS_TARGET_ACCELERATION, i) +
                    figure(v, POS_VELOCITY_GAINS, GAIN_P) * error[i] + get(v, POS_INTEGRAL, i) -
                    damping * (velocity - get(v, POS_LAST_VELOCITY, i));
        put(v, POS_LAST_VELOCITY, i, velocity);
    }
    vec east = get(v, POS_TARGET_VELOCITY, 0);
    vec north = get(v, POS_TARGET_VELOCITY, 1);
    vec drag = figure(v, POS_DRAG_GAINS, 0) +
               figure(v, POS_DRAG_GAINS, 1) * root(east * east + north * north);
    wish->thrust[0] = wanted[0] + drag * east;
    wish->thrust[1] = wanted[1] + drag * north;
    wish->thrust[2] = wanted[2] + all(UAVS_GRAVITY_MPS2);
}

INLINE void grant_wish(struct view v, double dt_s, const struct wish *wish)
{
    const double unwinding = 2; /* 1/s: how fast the integral gives back what a limit cut off */
    mask armed = get(v, POS_CONTROL, 0) != all(UAVS_CONTROL_OFF);
    mask flying = armed & (get(v, POS_GROUNDED, 0) == all(0));
    const vec *error = wish->error, *wanted = wish->thrust;
    vec thrust[3];
    limit_thrust(v, wanted, thrust);
    EACH (i, 3) {
        vec growth = figure(v, POS_VELOCITY_GAINS, GAIN_I) * error[i] +
                     zero_unless(figure(v, POS_VELOCITY_GAINS, GAIN_I) > all(0),
                                 all(uavs_min(unwinding, 1 / dt_s)) * (thrust[i] - wanted[i]));
        /* On the ground only the vertical integral runs, to lift a vehicle heavier than thought. */
        put(v, POS_INTEGRAL, i,
            zero_unless(i == 2 ? armed : flying, get(v, POS_INTEGRAL, i) + all(dt_s) * growth));
        put(v, POS_THRUST, i, zero_unless(armed, thrust[i]));
    }
}

#endif
