/* The flight kernel's one source. A file names what it defines, and includes this to build it for
 * the instruction set that the file is compiled for. */
#include "vehicle/kernel/inner.h"
#include "vehicle/kernel/point.h"
#include "vehicle/kernel/position.h"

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
    const double *common = uavs_common_block(batch, POS_TILT_TANGENT, POS_MAX_CORRECTION);
    double dt_s = batch->dt_s;
    for (size_t lane = 0; lane < batch->count;) {
        struct view views[RUN];
        struct wish wishes[RUN];
        size_t count = 0;
        for (; count < RUN && lane < batch->count; lane += WIDTH) {
            struct view v = sharing(common, view_of(batch, lane));
            if (any_armed(v)) {
                make_wish(v, dt_s, &wishes[count]);
                views[count++] = v;
            } else {
                idle_position(v);
            }
        }
        for (size_t i = 0; i < count; i++) {
            grant_wish(views[i], dt_s, &wishes[i]);
        }
    }
}

const struct uavs_kernel KERNEL = {
    .name = KERNEL_NAME,
    .point_mass = update_point_mass,
    .navigation = update_navigation,
    .position = update_position,
    .double_loop = &INNER_LOOP,
    .single_loop = &SINGLE_LOOP,
};
