/* What a vehicle believes about its own motion. This kind believes the truth. */
#include "vehicle/navigation.h"

#include "vehicle/vocabulary.h"

static const struct uavs_field fields[] = {UAVS_NAVIGATION_ROWS};

void uavs_navigation_copy_truth(const struct uavs_self *self)
{
    for (int signal = 0; signal < NAV_SIGNALS; signal++) {
        for (size_t i = 0; i < uavs_field_width(&fields[signal]); i++) {
            *uavs_at(self, signal, i) = *uavs_at(self, NAV_SIGNALS + signal, i);
        }
    }
}

static void update(const struct uavs_batch *batch)
{
    uavs_flight_of(batch->module)->kernel->navigation(batch);
}

/* An airframe moves only in its own updates, so the estimate never lags it. */
static int echoed(const struct uavs_module *module, int output)
{
    const struct uavs_module *source = module->links[NAV_SIGNALS + output].module;
    bool flies =
        source && (source->kind == &uavs_dynamics_kind || source->kind == &uavs_point_mass_kind);
    return flies ? NAV_SIGNALS + output : -1;
}

const struct uavs_kind uavs_navigation_kind = {
    .name = "navigation",
    .help = "a perfect estimate of the vehicle's own motion",
    UAVS_FIELDS(fields),
    .echoed = echoed,
    .prepare = uavs_flight_prepare,
    .start = uavs_navigation_copy_truth,
    .update = update,
};
