/* One RK4 step of a rigid multirotor. The body's axes are forward, left and up; uavs-models(7)
 * gives the equations.
 *
 * The step's length is folded into the gains, so that a stage finds no slope, but the change that
 * the slope makes in half a step. For the same reason the stages hold the body rates as a swing,
 * rate x dt / 4, whose product with the quaternion is the quaternion's change. */
#ifndef UAVS_VEHICLE_KERNEL_BODY_H
#define UAVS_VEHICLE_KERNEL_BODY_H

#include "vehicle/kernel/rotors.h"

enum { STAGES = 4 };

struct motion {
    struct wide position[3]; /* a float would resolve only a millimetre at 10 km */
    vec velocity[3], attitude[4], rate[3];
    mask grounded;
};

struct body {
    struct motion motion;
    mask occupied;
    vec wind[3], gyro_gains[3], body_drag, fall;

    /* What one part of a step leaves for the next. The wind holds over a step, so the stages
     * integrate the airspeed in place of the velocity. */
    vec start_swing[3], start_air[3];
    vec half_up[STAGES][3];
    vec air[3], airspeed, half_axial_speed; /* at the present stage */
    vec attitude_sum[4], air_sum[3];        /* end as three times the step's change */
    vec lead[3];                            /* ends as six times its mean velocity less its first */
};

INLINE void read_motion(struct motion *m, struct view v)
{
    EACH (i, 3) {
        m->position[i] = get_wide(v, DYN_POSITION, i);
        m->velocity[i] = get(v, DYN_VELOCITY, i);
        m->rate[i] = get(v, DYN_RATE, i);
    }
    EACH (i, 4) {
        m->attitude[i] = get(v, DYN_ATTITUDE, i);
    }
    m->grounded = get(v, DYN_GROUNDED, 0) != all(0);
}

/* Navigation has its first fields in the same order as the dynamics, so this serves both. */
INLINE void write_motion(const struct motion *m, struct view v)
{
    EACH (i, 3) {
        put_wide(v, DYN_POSITION, i, m->position[i]);
        put(v, DYN_VELOCITY, i, m->velocity[i]);
        put(v, DYN_RATE, i, m->rate[i]);
    }
    EACH (i, 4) {
        put(v, DYN_ATTITUDE, i, m->attitude[i]);
    }
    put(v, DYN_GROUNDED, 0, zero_unless(m->grounded, all(1)));
}

INLINE void prepare_body(struct body *body, struct view v, double dt_s)
{
    EACH (i, 3) {
        body->wind[i] = get(v, DYN_WIND, i);
        body->gyro_gains[i] = all(2) * figure(v, DYN_GYRO_GAINS, i);
    }
    body->body_drag = all(dt_s / 2) * figure(v, DYN_DRAG_GAINS, 2);
    /* A vacant lane is all zeros, and stays so. */
    body->fall = zero_unless(body->occupied, all(dt_s / 2 * UAVS_GRAVITY_MPS2));
}

INLINE size_t instant_of(size_t stage)
{
    return (stage + 1) / 2;
}

/* Takes one stage of the classical tableau for one number. */
INLINE void add_stage(size_t stage, vec start, vec change, vec *sum, vec *probe)
{
    *sum = stage == 0 ? change : stage == STAGES - 1 ? *sum + change : mad(all(2), change, *sum);
    if (stage < STAGES - 1) {
        *probe = stage == 2 ? mad(all(2), change, start) : start + change;
    }
}

INLINE void begin_step(struct body *body, double dt_s)
{
    EACH (i, 3) {
        body->start_swing[i] = all(dt_s / 4) * body->motion.rate[i];
        body->start_air[i] = body->motion.velocity[i] - body->wind[i];
    }
}

/* The quaternion's equations, and Euler's. No torque depends on the velocity, so these take all
 * their stages first. */
INLINE void rotate(struct body *body, const struct load loads[INSTANTS], double dt_s)
{
    const vec *start = body->motion.attitude, *gyro = body->gyro_gains;
    vec q[4] = {start[QW], start[QX], start[QY], start[QZ]}, q_sum[4];
    vec s[3] = {body->start_swing[0], body->start_swing[1], body->start_swing[2]}, s_sum[3];
    EACH (stage, STAGES) {
        const vec *torque = loads[instant_of(stage)].torque;
        half_up_axis(q, body->half_up[stage]);
        const vec q_change[4] = {
            -dot(&q[QX], s),
            mad(-q[QZ], s[1], mad(q[QY], s[2], q[QW] * s[0])),
            mad(-q[QX], s[2], mad(q[QZ], s[0], q[QW] * s[1])),
            mad(-q[QY], s[0], mad(q[QX], s[1], q[QW] * s[2])),
        };
        const vec s_change[3] = {
            mad(gyro[0] * s[1], s[2], torque[0]),
            mad(gyro[1] * s[2], s[0], torque[1]),
            mad(gyro[2] * s[0], s[1], torque[2]),
        };
        EACH (i, 3) {
            add_stage(stage, body->start_swing[i], s_change[i], &s_sum[i], &s[i]);
        }
        EACH (i, 4) {
            add_stage(stage, start[i], q_change[i], &q_sum[i], &q[i]);
        }
    }
    EACH (i, 4) {
        body->attitude_sum[i] = q_sum[i];
    }
    EACH (i, 3) {
        body->motion.rate[i] = mad(all(4 / (3 * dt_s)), s_sum[i], body->motion.rate[i]);
    }
}

INLINE const vec *air_at(const struct body *body, size_t stage)
{
    return stage == 0 ? body->start_air : body->air;
}

/* Makes ready for a stage of the velocity. A root is slow, so it ends the part before. */
INLINE void meet_air(struct body *body, size_t stage)
{
    const vec *air = air_at(body, stage);
    body->airspeed = root(dot(air, air));
    body->half_axial_speed = dot(air, body->half_up[stage]);
}

INLINE void accelerate(struct body *body, const struct load loads[INSTANTS], size_t stage)
{
    const struct load *load = &loads[instant_of(stage)];
    const vec *air = air_at(body, stage), *half_up = body->half_up[stage];
    /* Drag acts against the whole airspeed, and the axial gain mends its part along the up axis. */
    vec drag = mad(body->body_drag, body->airspeed, load->drag);
    vec axial = mad(-load->axial_drag, body->half_axial_speed, load->lift);
    EACH (i, 3) {
        vec push = i == 2 ? mad(axial, half_up[i], -body->fall) : axial * half_up[i];
        vec change = mad(-drag, air[i], push);
        if (stage == 0) {
            body->lead[i] = change;
        } else if (stage == STAGES - 1) {
            body->lead[i] += body->air_sum[i];
        }
        add_stage(stage, body->start_air[i], change, &body->air_sum[i], &body->air[i]);
    }
}

INLINE struct wide next_position(const struct body *body, size_t axis, double dt_s)
{
    struct wide position = body->motion.position[axis];
    struct wide mean = widen(mad(all(1.0 / 6), body->lead[axis], body->motion.velocity[axis]));
    EACH (p, PIECES) {
        position.pieces[p] += dt_s * mean.pieces[p];
    }
    return position;
}

/* Ends the step as if there were no ground. `up` is the next_position along that axis. */
INLINE void conclude(struct body *body, struct wide up, double dt_s)
{
    struct motion *m = &body->motion;
    EACH (i, 3) {
        struct wide position = i == 2 ? up : next_position(body, i, dt_s);
        EACH (p, PIECES) {
            m->position[i].pieces[p] = position.pieces[p];
        }
        m->velocity[i] = mad(all(1.0 / 3), body->air_sum[i], m->velocity[i]);
    }
    vec q[4];
    EACH (i, 4) {
        q[i] = mad(all(1.0 / 3), body->attitude_sum[i], m->attitude[i]);
    }
    /* The quaternion's length is within rounding of 1, so one Newton step normalises it. */
    vec square = mad(q[QX], q[QX], q[QW] * q[QW]) + mad(q[QZ], q[QZ], q[QY] * q[QY]);
    vec scale = mad(all(-0.5), square, all(1.5));
    EACH (i, 4) {
        m->attitude[i] = q[i] * scale;
    }
}

#endif
