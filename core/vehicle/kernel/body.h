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

    /* What one part of a step leaves for the next. */
    vec swing[STAGES][3], half_up[STAGES][3], next_attitude[4];
    vec start_air[3], air[3], changes[3];
    vec lead[3]; /* six times the lead of the step's mean velocity over its first */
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

/* Takes one stage of the classical tableau for one number: adds its change to the weighted sum,
 * which ends as three times the step's, and gives the place of the next stage. */
INLINE vec add_stage(size_t stage, vec start, vec change, vec *sum)
{
    vec twice = all(2) * change;
    *sum = stage == 0 ? change : *sum + (stage == STAGES - 1 ? change : twice);
    return start + (stage == 2 ? twice : change);
}

/* Euler's equations. No torque depends on the attitude or the velocity, so the rates take all their
 * stages first, and then the attitude does. */
INLINE void swing(struct body *body, const struct load loads[INSTANTS], double dt_s)
{
    vec s[STAGES + 1][3], sum[3];
    EACH (i, 3) {
        s[0][i] = all(dt_s / 4) * body->motion.rate[i];
    }
    EACH (stage, STAGES) {
        EACH (i, 3) {
            vec change = loads[instant_of(stage)].torque[i] +
                         body->gyro_gains[i] * s[stage][(i + 1) % 3] * s[stage][(i + 2) % 3];
            s[stage + 1][i] = add_stage(stage, s[0][i], change, &sum[i]);
            body->swing[stage][i] = s[stage][i];
        }
    }
    EACH (i, 3) {
        body->motion.rate[i] += all(4 / (3 * dt_s)) * sum[i];
    }
}

INLINE void rotate(struct body *body)
{
    const vec *start = body->motion.attitude;
    vec q[4], sum[4];
    EACH (i, 4) {
        q[i] = start[i];
    }
    EACH (stage, STAGES) {
        const vec *s = body->swing[stage];
        const vec change[4] = {
            -(q[QX] * s[0] + q[QY] * s[1] + q[QZ] * s[2]),
            q[QW] * s[0] + q[QY] * s[2] - q[QZ] * s[1],
            q[QW] * s[1] + q[QZ] * s[0] - q[QX] * s[2],
            q[QW] * s[2] + q[QX] * s[1] - q[QY] * s[0],
        };
        half_up_axis(q, body->half_up[stage]);
        EACH (i, 4) {
            q[i] = add_stage(stage, start[i], change[i], &sum[i]);
        }
    }
    EACH (i, 4) {
        body->next_attitude[i] = start[i] + all(1.0 / 3) * sum[i];
    }
}

/* One stage of the velocity. The wind holds over a step, so the airspeed changes as it does. */
INLINE void accelerate(struct body *body, const struct load loads[INSTANTS], size_t stage)
{
    const struct load *load = &loads[instant_of(stage)];
    const vec *half_up = body->half_up[stage];
    vec air[3];
    EACH (i, 3) {
        if (stage == 0) {
            body->start_air[i] = body->motion.velocity[i] - body->wind[i];
        }
        air[i] = stage == 0 ? body->start_air[i] : body->air[i];
    }
    /* Drag acts against the whole airspeed, and the axial gain mends its part along the up axis. */
    vec drag = load->drag + body->body_drag * root(dot(air, air));
    vec axial = load->lift - load->axial_drag * dot(air, half_up);
    EACH (i, 3) {
        vec push = i == 2 ? axial * half_up[i] - body->fall : axial * half_up[i];
        vec change = push - drag * air[i];
        if (stage == STAGES - 1) {
            body->lead[i] += body->changes[i];
        }
        vec next = add_stage(stage, body->start_air[i], change, &body->changes[i]);
        if (stage < STAGES - 1) {
            body->air[i] = next;
        }
        if (stage == 0) {
            body->lead[i] = change;
        }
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
        m->velocity[i] += all(1.0 / 3) * body->changes[i];
    }
    /* The quaternion's length is within rounding of 1, so one Newton step normalises it. */
    const vec *q = body->next_attitude;
    vec scale =
        all(1.5) - all(0.5) * ((q[QW] * q[QW] + q[QX] * q[QX]) + (q[QY] * q[QY] + q[QZ] * q[QZ]));
    EACH (i, 4) {
        m->attitude[i] = q[i] * scale;
    }
}

#endif
