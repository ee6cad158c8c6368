/* A store of energy that the rotors drain. */
#include "engine/lanes.h"
#include "vehicle/figures.h"
#include "vehicle/vocabulary.h"

enum { LEVEL, POWER, EMPTY, CAPACITY, COEFFICIENT, CHARGE, CAP, ROTOR_SPEED };

static const struct uavs_field fields[] = {
    [LEVEL] = {"level", "the share of a full charge that is left", .role = UAVS_OUTPUT,
               .trace = "battery"},
    [POWER] = {"power", "being drawn", .role = UAVS_OUTPUT, .unit = "W"},
    [EMPTY] = {"empty", "the rotors have drawn the last of it", .role = UAVS_OUTPUT,
               .type = UAVS_FLAG},
    [CAPACITY] = {UAVS_BATTERY_ROW, UAVS_NEEDED_PARAMETER},
    [COEFFICIENT] = {UAVS_POWER_COEFFICIENT_ROW, UAVS_NEEDED_PARAMETER},
    [CHARGE] = {"charge", "the level at the start", .role = UAVS_PARAMETER, .initial = true,
                .fallback = "100%", .max = 1},
    [CAP] = {"charge-cap", "setting this lowers the level to it, as a fault does",
             .role = UAVS_PARAMETER, .fallback = "100%", .max = 1},
    [ROTOR_SPEED] = {"rotor-speed", "of each rotor", .role = UAVS_INPUT, .unit = "rad/s",
                     .width = UAVS_MOST_ROTORS},
};

static const struct uavs_metric metrics[] = {
    {"reserve", .help = "the lowest battery share of any member", .share = true,
     .worse = UAVS_IF_LESS},
};

static void tune(const struct uavs_self *self)
{
    uavs_put(self, LEVEL, uavs_min(uavs_get(self, LEVEL), uavs_get(self, CAP)));
}

static void start(const struct uavs_self *self)
{
    uavs_put(self, LEVEL, uavs_get(self, CHARGE));
    tune(self);
}

static void update(const struct uavs_batch *batch)
{
    UAVS_EACH_VECTOR (lanes, batch) {
        uavs_vector cubes = uavs_all(0);
#pragma GCC unroll 8
        for (size_t r = 0; r < UAVS_MOST_ROTORS; r++) {
            uavs_vector speed = uavs_load(lanes, ROTOR_SPEED, r);
            cubes += speed * speed * speed;
        }
        uavs_vector power_w = uavs_load(lanes, COEFFICIENT, 0) * cubes;
        uavs_vector level =
            uavs_load(lanes, LEVEL, 0) - power_w * batch->dt_s / uavs_load(lanes, CAPACITY, 0);
        uavs_store(lanes, POWER, 0, power_w);
        uavs_store(lanes, LEVEL, 0, uavs_greater(uavs_all(0), level));
        uavs_store(
            lanes, EMPTY, 0,
            uavs_pick(uavs_below(level, uavs_all(0)), uavs_all(true), uavs_load(lanes, EMPTY, 0)));
    }
}

static void measure(const struct uavs_batch *batch, double *values)
{
    values[0] = uavs_least(batch, LEVEL);
}

const struct uavs_kind uavs_battery_kind = {
    .name = "battery",
    .help = "an ideal battery, drained in proportion to the cubes of the rotor speeds",
    UAVS_FIELDS(fields),
    UAVS_METRICS(metrics),
    .period_s = 0.1,
    .tune = tune,
    .start = start,
    .update = update,
    .measure = measure,
};
