/* One RK4 step of a rigid multirotor, and its contact with the ground. The body's axes are forward,
 * left and up; uavs-models(7) gives the equations. */
#ifndef UAVS_VEHICLE_KERNEL_BODY_H
#define UAVS_VEHICLE_KERNEL_BODY_H

#include "vehicle/flight.h"
#include "vehicle/kernel/vector.h"

enum { AT_START, AT_MIDDLE, AT_END, INSTANTS };
enum { STAGES = 4 };

/* What the rotors do to the body at one instant of the step, as accelerations. */
struct load {
    vec lift;
    vec angular[3];
    vec speed_sum; /* rad/s */
};

/* The command is constant over a step, so a rotor's first-order lag is solved exactly. */
INLINE void spin_rotors(struct view v, const struct uavs_flight *flight, size_t nrotors,
                        struct load loads[INSTANTS])
{
    const double stopped_rad_s = 1e-3; /* below this the decay would crawl into subnormals */
    vec sums[INSTANTS][UAVS_AXES];
    EACH (r, nrotors) {
        vec command =
            at_most(at_least(get(v, DYN_COMMAND, r), all(0)), get(v, DYN_MAX_ROTOR_SPEED, 0));
        vec start = get(v, DYN_ROTOR_SPEED, r);
        vec speeds[INSTANTS] = {start, command + (start - command) * get(v, DYN_DECAYS, 0),
                                command + (start - command) * get(v, DYN_DECAYS, 1)};
        put(v, DYN_ROTOR_SPEED, r,
            zero_unless(~(speeds[AT_END] < all(stopped_rad_s)), speeds[AT_END]));
        EACH (t, INSTANTS) {
            vec square = speeds[t] * speeds[t];
            loads[t].speed_sum = r ? loads[t].speed_sum + speeds[t] : speeds[t];
            EACH (axis, UAVS_AXES) {
                vec part = axis ? all(flight->effect[axis][r]) * square : square;
                sums[t][axis] = r ? sums[t][axis] + part : part;
            }
        }
    }
    EACH (t, INSTANTS) {
        loads[t].lift = get(v, DYN_LIFT_GAIN, 0) * sums[t][0];
        EACH (i, 3) {
            loads[t].angular[i] = get(v, DYN_TORQUE_GAINS, i) * sums[t][i + 1];
        }
    }
}

/* The classical tableau: stage s is evaluated at instant (s + 1) / 2, and its slope has this weight
 * in the sum, and leads to the next stage by this share of the step. */
INLINE void add_stage(size_t stage, double dt_s, vec start, vec slope, vec *sum, vec *probe)
{
    bool middle = stage == 1 || stage == 2;
    *sum = stage == 0 ? slope : *sum + (middle ? slope + slope : slope);
    *probe =
        start + (stage == 3 ? all(dt_s / 6) * *sum : all(stage == 2 ? dt_s : dt_s / 2) * slope);
}

/* Euler's equations and the quaternion's. They don't depend on the translation, so all their stages
 * are taken first, which keeps fewer values alive at once. Gives the up axis at each stage. */
INLINE void rotate(struct view v, double dt_s, const struct load loads[INSTANTS], vec q[4],
                   vec rate[3], vec up[STAGES][3])
{
    vec q_sum[4], rate_sum[3];
    EACH (i, 4) {
        q[i] = get(v, DYN_ATTITUDE, i);
    }
    EACH (i, 3) {
        rate[i] = get(v, DYN_RATE, i);
    }
    EACH (stage, STAGES) {
        up_axis(q, up[stage]);
        /* Twice the quaternion's slope, which is why it takes half the step. */
        const vec turn[4] = {
            -(q[QX] * rate[0] + q[QY] * rate[1] + q[QZ] * rate[2]),
            q[QW] * rate[0] + q[QY] * rate[2] - q[QZ] * rate[1],
            q[QW] * rate[1] + q[QZ] * rate[0] - q[QX] * rate[2],
            q[QW] * rate[2] + q[QX] * rate[1] - q[QY] * rate[0],
        };
        vec angular[3];
        EACH (i, 3) {
            angular[i] = loads[(stage + 1) / 2].angular[i] +
                         get(v, DYN_GYRO_GAINS, i) * rate[(i + 1) % 3] * rate[(i + 2) % 3];
        }
        EACH (i, 4) {
            add_stage(stage, dt_s / 2, get(v, DYN_ATTITUDE, i), turn[i], &q_sum[i], &q[i]);
        }
        EACH (i, 3) {
            add_stage(stage, dt_s, get(v, DYN_RATE, i), angular[i], &rate_sum[i], &rate[i]);
        }
    }
    /* The length is within rounding of 1, so one Newton step normalises it. */
    vec scale = all(1.5) - all(0.5) * (q[QW] * q[QW] + dot(&q[QX], &q[QX]));
    EACH (i, 4) {
        q[i] *= scale;
    }
}

INLINE void translate(struct view v, double dt_s, const struct load loads[INSTANTS],
                      vec up[STAGES][3], vec position[3], vec velocity[3])
{
    vec position_sum[3], velocity_sum[3];
    EACH (i, 3) {
        velocity[i] = get(v, DYN_VELOCITY, i);
    }
    EACH (stage, STAGES) {
        const struct load *load = &loads[(stage + 1) / 2];
        vec air[3];
        EACH (i, 3) {
            air[i] = velocity[i] - get(v, DYN_WIND, i);
        }
        /* Drag acts against the whole airspeed, and the axial gain mends its part along `up`. */
        vec drag = get(v, DYN_DRAG_GAINS, 0) * load->speed_sum +
                   get(v, DYN_DRAG_GAINS, 2) * root(dot(air, air));
        vec axial = load->lift - get(v, DYN_DRAG_GAINS, 1) * load->speed_sum * dot(air, up[stage]);
        EACH (i, 3) {
            vec acceleration = axial * up[stage][i] - drag * air[i];
            acceleration -= all(i == 2 ? UAVS_GRAVITY_MPS2 : 0);
            add_stage(stage, dt_s, get(v, DYN_POSITION, i), velocity[i], &position_sum[i],
                      &position[i]);
            add_stage(stage, dt_s, get(v, DYN_VELOCITY, i), acceleration, &velocity_sum[i],
                      &velocity[i]);
        }
    }
}

/* The state at the end of a step. */
struct motion {
    vec position[3], velocity[3], attitude[4], rate[3];
    vec grounded;
};

/* A vehicle that meets the ground stops dead and stands level, until its thrust lifts it. */
INLINE void meet_ground(struct view v, mask contact, struct motion *m)
{
    vec limit = get(v, DYN_CRASH_SPEED, 0);
    mask arriving = contact & (get(v, DYN_GROUNDED, 0) == all(0));
    mask crashing = arriving & (dot(m->velocity, m->velocity) > limit * limit);
    put(v, DYN_CRASHED, 0, pick(crashing, all(1), get(v, DYN_CRASHED, 0)));

    const double upside_down = 1e-6;
    vec *q = m->attitude;
    vec size = root(q[QW] * q[QW] + q[QZ] * q[QZ]);
    mask has_heading = size > all(upside_down);
    const vec level[4] = {pick(has_heading, q[QW] / size, all(1)), all(0), all(0),
                          zero_unless(has_heading, q[QZ] / size)};
    EACH (i, 4) {
        q[i] = pick(arriving, level[i], pick(contact, get(v, DYN_ATTITUDE, i), q[i]));
    }
    EACH (i, 3) {
        m->position[i] = pick(contact, i < 2 ? get(v, DYN_POSITION, i) : all(0), m->position[i]);
        m->velocity[i] = zero_unless(~contact, m->velocity[i]);
        m->rate[i] = zero_unless(~contact, m->rate[i]);
    }
    m->grounded = zero_unless(contact, all(1));
}

/* Navigation has its first fields in the same order as the dynamics, so this serves both. */
INLINE void put_motion(struct view v, const struct motion *m)
{
    EACH (i, 3) {
        put(v, DYN_POSITION, i, m->position[i]);
        put(v, DYN_VELOCITY, i, m->velocity[i]);
        put(v, DYN_RATE, i, m->rate[i]);
    }
    EACH (i, 4) {
        put(v, DYN_ATTITUDE, i, m->attitude[i]);
    }
    put(v, DYN_GROUNDED, 0, m->grounded);
}

INLINE void move(struct view v, const struct uavs_flight *flight, size_t nrotors, double dt_s,
                 struct motion *m)
{
    struct load loads[INSTANTS];
    vec up[STAGES][3];
    spin_rotors(v, flight, nrotors, loads);
    rotate(v, dt_s, loads, m->attitude, m->rate, up);
    translate(v, dt_s, loads, up, m->position, m->velocity);
    m->grounded = all(0);
    /* A fall to minus infinity is no landing: it must stay for the check on finite numbers. */
    mask contact = m->position[2] <= all(0);
    if (any(contact)) {
        meet_ground(v, contact & (m->position[2] > all(-INFINITY)), m);
    }
    put_motion(v, m);
}

#endif
