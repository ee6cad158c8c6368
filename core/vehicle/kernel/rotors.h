/* The rotors of a rigid multirotor: their lag, and what they do to the body. */
#ifndef UAVS_VEHICLE_KERNEL_ROTORS_H
#define UAVS_VEHICLE_KERNEL_ROTORS_H

#include "vehicle/flight.h"
#include "vehicle/kernel/view.h"

enum { AT_START, AT_MIDDLE, AT_END, INSTANTS };

/* What the rotors do at one instant of a step, in the units of body.h. */
struct load {
    vec lift, drag, axial_drag;
    vec torque[3];
};

struct rotors {
    struct load loads[INSTANTS];
    struct load gains; /* from the sums of the speeds, or of their squares */
    vec decays[2], max_speed;
    bool impaired;
    vec speed[UAVS_MOST_ROTORS], middle_speed[UAVS_MOST_ROTORS];
    vec command[UAVS_MOST_ROTORS], strength[UAVS_MOST_ROTORS];
};

INLINE void find_load(struct rotors *rotors, size_t instant, const struct uavs_flight *flight,
                      size_t nrotors, const vec speed[])
{
    vec speeds = {0}, squares = {0}, torques[3] = {0};
    EACH (r, nrotors) {
        vec square = speed[r] * speed[r];
        speeds = r ? speeds + speed[r] : speed[r];
        squares = r ? squares + square : square;
        EACH (i, 3) {
            vec effect = all(BY_PRECISION(flight->effect, flight->single_effect)[i + 1][r]);
            torques[i] = r ? mad(effect, square, torques[i]) : effect * square;
        }
    }
    struct load *load = &rotors->loads[instant];
    load->lift = rotors->gains.lift * squares;
    load->drag = rotors->gains.drag * speeds;
    load->axial_drag = rotors->gains.axial_drag * speeds;
    EACH (i, 3) {
        load->torque[i] = rotors->gains.torque[i] * torques[i];
    }
}

INLINE void read_speeds(struct rotors *rotors, struct view v, size_t nrotors)
{
    EACH (r, nrotors) {
        rotors->speed[r] = get(v, DYN_ROTOR_SPEED, r);
        rotors->command[r] = get(v, DYN_COMMAND, r);
    }
}

INLINE void write_speeds(const struct rotors *rotors, struct view v, size_t nrotors)
{
    EACH (r, nrotors) {
        put(v, DYN_ROTOR_SPEED, r, rotors->speed[r]);
    }
}

/* After read_speeds. */
INLINE void prepare_rotors(struct rotors *rotors, struct view v, const struct uavs_flight *flight,
                           size_t nrotors, double dt_s)
{
    rotors->gains.lift = all(dt_s) * figure(v, DYN_LIFT_GAIN, 0);
    rotors->gains.drag = all(dt_s / 2) * figure(v, DYN_DRAG_GAINS, 0);
    rotors->gains.axial_drag = all(2 * dt_s) * figure(v, DYN_DRAG_GAINS, 1);
    EACH (i, 3) {
        rotors->gains.torque[i] = all(dt_s * dt_s / 8) * figure(v, DYN_TORQUE_GAINS, i);
    }
    EACH (i, 2) {
        rotors->decays[i] = figure(v, DYN_DECAYS, i);
    }
    rotors->max_speed = figure(v, DYN_MAX_ROTOR_SPEED, 0);
    rotors->impaired = any(figure(v, DYN_IMPAIRED, 0) != all(0));
    for (size_t r = 0; rotors->impaired && r < nrotors; r++) {
        rotors->strength[r] = root(get(v, DYN_ROTOR_HEALTH, r));
    }
    find_load(rotors, AT_END, flight, nrotors, rotors->speed);
}

/* The command is constant over a step, so a rotor's first-order lag is solved exactly. */
INLINE void spin_rotors(struct rotors *rotors, size_t nrotors)
{
    const double stopped_rad_s = 1e-3; /* below this the decay would crawl into subnormals */
    vec command[UAVS_MOST_ROTORS];
    EACH (r, nrotors) {
        command[r] = at_most(at_least(rotors->command[r], all(0)), rotors->max_speed);
    }
    if (rotors->impaired) {
        EACH (r, nrotors) {
            command[r] *= rotors->strength[r];
        }
    }
    EACH (r, nrotors) {
        vec gap = rotors->speed[r] - command[r];
        vec end = mad(gap, rotors->decays[1], command[r]);
        rotors->middle_speed[r] = mad(gap, rotors->decays[0], command[r]);
        rotors->speed[r] = zero_unless(~(end < all(stopped_rad_s)), end);
    }
}

/* After spin_rotors. */
INLINE void find_loads(struct rotors *rotors, const struct uavs_flight *flight, size_t nrotors)
{
    struct load *loads = rotors->loads;
    loads[AT_START].lift = loads[AT_END].lift;
    loads[AT_START].drag = loads[AT_END].drag;
    loads[AT_START].axial_drag = loads[AT_END].axial_drag;
    EACH (i, 3) {
        loads[AT_START].torque[i] = loads[AT_END].torque[i];
    }
    find_load(rotors, AT_MIDDLE, flight, nrotors, rotors->middle_speed);
    find_load(rotors, AT_END, flight, nrotors, rotors->speed);
}

INLINE mask are_stopped(const struct rotors *rotors, size_t nrotors)
{
    mask stopped = rotors->speed[0] == all(0);
    EACH (r, nrotors) {
        stopped &= rotors->speed[r] == all(0);
    }
    return stopped;
}

#endif
