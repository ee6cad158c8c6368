/* The flight kernel's one source. A file names what it defines, and includes this to build it for
 * the instruction set that the file is compiled for. */
#include "vehicle/kernel/cascade.h"
#include "vehicle/kernel/inner.h"
#include "vehicle/kernel/point.h"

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
    for (size_t first = 0; first < batch->count; first += RUN_LANES) {
        struct aim aims[RUN];
        size_t count = run_length(batch, first);
        for (size_t i = 0; i < count; i++) {
            refresh_facing(view_of(batch, first + i * WIDTH));
            take_aim(view_of(batch, first + i * WIDTH), &aims[i]);
        }
        for (size_t i = 0; i < count; i++) {
            control_attitude(view_of(batch, first + i * WIDTH), &aims[i]);
        }
    }
}

const struct uavs_kernel KERNEL = {
    .name = KERNEL_NAME,
    .point_mass = update_point_mass,
    .navigation = update_navigation,
    .position = update_position,
    .attitude = update_attitude,
    .double_loop = &INNER_LOOP,
    .single_loop = &SINGLE_LOOP,
};
