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

/* The numbers that the stages integrate. The wind holds over a step, so the airspeed changes as the
 * velocity does; and no force depends on the position. */
struct unknowns {
    vec swing[3], attitude[4], air[3];
};

struct body {
    struct motion motion;
    mask occupied;
    vec wind[3], gyro_gains[3], body_drag, fall;

    struct unknowns start, probe; /* at the first stage, and at the next to come */
    struct unknowns sum;          /* ends as three times the step's change */
    vec lead[3];                  /* ends as six times its mean velocity, less the first */
    vec half_up[3], airspeed, half_axial_speed; /* at the present stage */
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
        body->gyro_gains[i] = all(2) * get(v, DYN_GYRO_GAINS, i);
    }
    body->body_drag = all(dt_s / 2) * get(v, DYN_DRAG_GAINS, 2);
    /* A vacant lane is all zeros, and stays so. */
    body->fall = zero_unless(body->occupied, all(dt_s / 2 * UAVS_GRAVITY_MPS2));
}

INLINE size_t instant_of(size_t stage)
{
    return (stage + 1) / 2;
}

INLINE const struct unknowns *unknowns_at(const struct body *body, size_t stage)
{
    return stage == 0 ? &body->start : &body->probe;
}

/* Takes one stage of the classical tableau for one number. */
INLINE void add_stage(size_t stage, vec start, vec change, vec *sum, vec *probe)
{
    vec twice = all(2) * change;
    *sum = stage == 0 ? change : *sum + (stage == STAGES - 1 ? change : twice);
    if (stage < STAGES - 1) {
        *probe = start + (stage == 2 ? twice : change);
    }
}

INLINE void begin_step(struct body *body, double dt_s)
{
    EACH (i, 3) {
        body->start.swing[i] = all(dt_s / 4) * body->motion.rate[i];
        body->start.air[i] = body->motion.velocity[i] - body->wind[i];
    }
    EACH (i, 4) {
        body->start.attitude[i] = body->motion.attitude[i];
    }
}

/* A stage takes this, then `rotate`, then `accelerate`. */
INLINE void meet_air(struct body *body, size_t stage)
{
    const struct unknowns *at = unknowns_at(body, stage);
    body->airspeed = root(dot(at->air, at->air));
    half_up_axis(at->attitude, body->half_up);
    body->half_axial_speed = dot(at->air, body->half_up);
}

/* The quaternion's equations, and Euler's. */
INLINE void rotate(struct body *body, const struct load *load, size_t stage)
{
    const vec *q = unknowns_at(body, stage)->attitude, *s = unknowns_at(body, stage)->swing;
    const vec turns[4] = {
        -(q[QX] * s[0] + q[QY] * s[1] + q[QZ] * s[2]),
        q[QW] * s[0] + q[QY] * s[2] - q[QZ] * s[1],
        q[QW] * s[1] + q[QZ] * s[0] - q[QX] * s[2],
        q[QW] * s[2] + q[QX] * s[1] - q[QY] * s[0],
    };
    const vec spins[3] = {
        load->torque[0] + body->gyro_gains[0] * s[1] * s[2],
        load->torque[1] + body->gyro_gains[1] * s[2] * s[0],
        load->torque[2] + body->gyro_gains[2] * s[0] * s[1],
    };
    EACH (i, 4) {
        add_stage(stage, body->start.attitude[i], turns[i], &body->sum.attitude[i],
                  &body->probe.attitude[i]);
    }
    EACH (i, 3) {
        add_stage(stage, body->start.swing[i], spins[i], &body->sum.swing[i],
                  &body->probe.swing[i]);
    }
}

INLINE void accelerate(struct body *body, const struct load *load, size_t stage)
{
    const vec *air = unknowns_at(body, stage)->air;
    /* Drag acts against the whole airspeed, and the axial gain mends its part along the up axis. */
    vec drag = load->drag + body->body_drag * body->airspeed;
    vec axial = load->lift - load->axial_drag * body->half_axial_speed;
    EACH (i, 3) {
        vec push = i == 2 ? axial * body->half_up[i] - body->fall : axial * body->half_up[i];
        vec change = push - drag * air[i];
        if (stage == 0) {
            body->lead[i] = change;
        } else if (stage == STAGES - 1) {
            body->lead[i] += body->sum.air[i];
        }
        add_stage(stage, body->start.air[i], change, &body->sum.air[i], &body->probe.air[i]);
    }
}

INLINE struct wide next_position(const struct body *body, size_t axis, double dt_s)
{
    struct wide position = body->motion.position[axis];
    struct wide mean = widen(body->motion.velocity[axis] + all(1.0 / 6) * body->lead[axis]);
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
        m->velocity[i] += all(1.0 / 3) * body->sum.air[i];
        m->rate[i] += all(4 / (3 * dt_s)) * body->sum.swing[i];
    }
    vec q[4];
    EACH (i, 4) {
        q[i] = m->attitude[i] + all(1.0 / 3) * body->sum.attitude[i];
    }
    /* The quaternion's length is within rounding of 1, so one Newton step normalises it. */
    vec scale =
        all(1.5) - all(0.5) * ((q[QW] * q[QW] + q[QX] * q[QX]) + (q[QY] * q[QY] + q[QZ] * q[QZ]));
    EACH (i, 4) {
        m->attitude[i] = q[i] * scale;
    }
}

#endif
