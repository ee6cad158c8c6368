/* What a vehicle believes about its own motion. This kind believes the truth. */
#include "vehicle/flight.h"
#include "vehicle/vocabulary.h"

#define TRUTH "from the dynamics", .role = UAVS_INPUT, .required = true

static const struct uavs_field fields[] = {
    [NAV_POSITION] = {"position", "east, north and up", .role = UAVS_OUTPUT, .unit = "m",
                      .width = 3},
    [NAV_VELOCITY] = {"velocity", "over the ground", .role = UAVS_OUTPUT, .unit = "m/s",
                      .width = 3},
    [NAV_ATTITUDE] = {"attitude", "the quaternion w x y z", .role = UAVS_OUTPUT, .width = 4},
    [NAV_RATE] = {"rate", "about the body's axes", .role = UAVS_OUTPUT, .unit = "rad/s",
                  .width = 3},
    [NAV_GROUNDED] = {"grounded", "it stands on the ground", .role = UAVS_OUTPUT,
                      .type = UAVS_FLAG},
    [NAV_TRUE_POSITION] = {"true-position", TRUTH, .unit = "m", .width = 3},
    [NAV_TRUE_VELOCITY] = {"true-velocity", TRUTH, .unit = "m/s", .width = 3},
    [NAV_TRUE_ATTITUDE] = {"true-attitude", TRUTH, .width = 4},
    [NAV_TRUE_RATE] = {"true-rate", TRUTH, .unit = "rad/s", .width = 3},
    [NAV_TRUE_GROUNDED] = {"true-grounded", TRUTH, .type = UAVS_FLAG},
};

static void start(const struct uavs_self *self)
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

const struct uavs_kind uavs_navigation_kind = {
    .name = "navigation",
    .help = "a perfect estimate of the vehicle's own motion",
    UAVS_FIELDS(fields),
    .prepare = uavs_flight_prepare,
    .start = start,
    .update = update,
};
