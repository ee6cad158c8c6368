/* The cascade's third stage: from body rates and lift to rotor speeds. Demands are in sums of
 * squared rotor speeds. The derivative term acts on the measurement, so a target gives no kick. */
#ifndef UAVS_VEHICLE_KERNEL_RATE_H
#define UAVS_VEHICLE_KERNEL_RATE_H

#include "vehicle/flight.h"
#include "vehicle/kernel/view.h"

struct rate_loop {
    vec integral[3], last_rate[3];
    vec target[3], scales[3];
    vec gains[2][3]; /* for roll and pitch, and for yaw; with the period folded in */
    vec demand[UAVS_AXES], most_yaw, max_speed;
    mask armed;
};

INLINE mask is_armed(struct view v)
{
    return get(v, RATE_CONTROL, 0) != all(UAVS_CONTROL_OFF);
}

INLINE void read_rate_loop(struct rate_loop *loop, struct view v, double dt_s)
{
    const double yaw_share = 0.15; /* of the lift: yaw is weak, and must not starve the rest */
    EACH (i, 3) {
        loop->integral[i] = get(v, RATE_INTEGRAL, i);
        loop->last_rate[i] = get(v, RATE_LAST_RATE, i);
        loop->target[i] = get(v, RATE_TARGET_RATE, i);
        loop->scales[i] = figure(v, RATE_SCALES, i + 1);
    }
    EACH (yaw, 2) {
        int gains = yaw ? RATE_YAW_GAINS : RATE_GAINS;
        loop->gains[yaw][GAIN_P] = figure(v, gains, GAIN_P);
        loop->gains[yaw][GAIN_I] = all(dt_s) * figure(v, gains, GAIN_I);
        loop->gains[yaw][GAIN_D] = all(1 / dt_s) * figure(v, gains, GAIN_D);
    }
    loop->demand[0] = figure(v, RATE_SCALES, 0) * get(v, RATE_LIFT, 0);
    loop->most_yaw = all(yaw_share) * loop->demand[0];
    loop->max_speed = figure(v, RATE_MAX_ROTOR_SPEED, 0);
    loop->armed = is_armed(v);
}

INLINE void write_rate_loop(const struct rate_loop *loop, struct view v, size_t nrotors,
                            const vec command[])
{
    EACH (i, 3) {
        put(v, RATE_INTEGRAL, i, loop->integral[i]);
        put(v, RATE_LAST_RATE, i, loop->last_rate[i]);
    }
    EACH (r, nrotors) {
        put(v, RATE_COMMAND, r, command[r]);
    }
}

INLINE void control_rate(struct rate_loop *loop, const vec rate[3], mask grounded)
{
    mask flying = loop->armed & ~grounded;
    vec *demand = loop->demand;
    EACH (i, 3) {
        const vec *gains = loop->gains[i == 2];
        vec error = loop->target[i] - rate[i];
        /* The integral is worth at most 1 rad/s of error. */
        loop->integral[i] = zero_unless(
            flying, within(mad(gains[GAIN_I], error, loop->integral[i]), gains[GAIN_P]));
        vec damping = gains[GAIN_D] * (rate[i] - loop->last_rate[i]);
        demand[i + 1] = loop->scales[i] * (mad(gains[GAIN_P], error, -damping) + loop->integral[i]);
        loop->last_rate[i] = rate[i];
    }
    demand[3] = within(demand[3], loop->most_yaw);
}

INLINE void mix(const struct rate_loop *loop, const struct uavs_flight *flight, size_t nrotors,
                vec command[])
{
    const vec *demand = loop->demand;
    const vec max_speed = loop->max_speed;
    EACH (r, nrotors) {
        const real *row = BY_PRECISION(flight->mixer, flight->single_mixer)[r];
        vec square = mad(all(row[1]), demand[1], all(row[0]) * demand[0]) +
                     mad(all(row[3]), demand[3], all(row[2]) * demand[2]);
        vec speed = at_most(root(at_least(square, all(0))), max_speed);
        command[r] = zero_unless(loop->armed, speed);
    }
}

#endif
