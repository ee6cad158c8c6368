/* The flight kernel's one source. A file defines KERNEL and KERNEL_NAME, and includes this to build
 * it for the instruction set that the file is compiled for; with UAVS_SINGLE, over floats. */
#include "engine/state.h"
#include "places/site.h"
#include "vehicle/kernel/body.h"
#include "vehicle/kernel/cascade.h"
#include "vehicle/kernel/point.h"

/* Calls a function with the rotor count as a constant, so that its loops unroll. */
#define WITH_ROTORS(function, batch, ...)               \
    switch (uavs_flight_of((batch)->module)->nrotors) { \
    case 4:                                             \
        function(batch, 4, __VA_ARGS__);                \
        break;                                          \
    case 6:                                             \
        function(batch, 6, __VA_ARGS__);                \
        break;                                          \
    default:                                            \
        function(batch, 8, __VA_ARGS__);                \
    }

enum { RUN = 8 }; /* vectors that go through one part of the step before the next part */

INLINE const struct uavs_terrain *terrain_of(const struct uavs_batch *batch)
{
    const struct uavs_site *site = batch->state->graph->site;
    return site ? site->terrain : NULL;
}

INLINE void spin_all(const struct uavs_batch *batch, size_t nrotors, struct work *work,
                     size_t count)
{
    const struct uavs_flight *flight = uavs_flight_of(batch->module);
    for (size_t i = 0; i < count; i++) {
        spin_rotors(work[i].view, flight, nrotors, work[i].loads);
    }
}

/* A step is one long chain of dependent operations. Taking it in parts, over several vectors, puts
 * independent chains within the CPU's reach. With `navigation`, the result goes to that module's
 * outputs as well. */
static void move_and_tell(const struct uavs_batch *batch, const struct uavs_batch *navigation)
{
    const struct uavs_terrain *terrain = terrain_of(batch);
    double dt_s = batch->dt_s;
    for (size_t first = 0; first < batch->count; first += (size_t)RUN * WIDTH) {
        struct work work[RUN];
        size_t count = 0;
        for (; count < RUN && first + count * WIDTH < batch->count; count++) {
            work[count].view = view_of(batch, first + count * WIDTH);
        }
        WITH_ROTORS(spin_all, batch, work, count)
        EACH (stage, STAGES) {
            for (size_t i = 0; i < count; i++) {
                take_stage(&work[i], stage, dt_s);
            }
        }
        for (size_t i = 0; i < count; i++) {
            finish(work[i].view, terrain, &work[i].probe);
            if (navigation) {
                put_motion(view_of(navigation, first + i * WIDTH), &work[i].probe);
            }
        }
    }
}

static void update_dynamics(const struct uavs_batch *batch)
{
    move_and_tell(batch, NULL);
}

static void update_point_mass(const struct uavs_batch *batch)
{
    size_t nrotors = uavs_flight_of(batch->module)->nrotors;
    double dt_s = batch->dt_s;
    EACH_VECTOR (lane, batch) {
        move_point(view_of(batch, lane), terrain_of(batch), nrotors, dt_s);
    }
}

static void update_navigation(const struct uavs_batch *batch)
{
    static const size_t widths[NAV_SIGNALS] = {3, 3, 4, 3, 1};
    EACH_VECTOR (lane, batch) {
        struct view v = view_of(batch, lane);
        EACH (signal, NAV_SIGNALS) {
            EACH (i, widths[signal]) {
                put(v, (int)signal, i, get(v, NAV_SIGNALS + (int)signal, i));
            }
        }
    }
}

static void update_position(const struct uavs_batch *batch)
{
    double dt_s = batch->dt_s;
    EACH_VECTOR (lane, batch) {
        control_position(view_of(batch, lane), dt_s);
    }
}

static void update_attitude(const struct uavs_batch *batch)
{
    EACH_VECTOR (lane, batch) {
        control_attitude(view_of(batch, lane));
    }
}

INLINE void control_all_rates(const struct uavs_batch *batch, size_t nrotors, double dt_s)
{
    const struct uavs_flight *flight = uavs_flight_of(batch->module);
    EACH_VECTOR (lane, batch) {
        control_rate(view_of(batch, lane), flight, nrotors, dt_s);
    }
}

static void update_rate(const struct uavs_batch *batch)
{
    WITH_ROTORS(control_all_rates, batch, batch->dt_s)
}

/* Control and integration stay separate passes: each loop then fits the CPU's window. */
static void update_fused(const struct uavs_batch parts[LOOP_PARTS], size_t nsubsteps)
{
    for (size_t i = 0; i < nsubsteps; i++) {
        if (i > 0) {
            update_rate(&parts[LOOP_RATE]);
        }
        move_and_tell(&parts[LOOP_BODY], &parts[LOOP_NAVIGATION]);
    }
}

const struct uavs_kernel KERNEL = {
    .name = KERNEL_NAME,
    .dynamics = update_dynamics,
    .point_mass = update_point_mass,
    .navigation = update_navigation,
    .position = update_position,
    .attitude = update_attitude,
    .rate = update_rate,
    .fused = update_fused,
};
