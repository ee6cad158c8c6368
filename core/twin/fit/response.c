/* The response kind. It follows a log by fit.c, and flies a future by future.c. */
#include "twin/fit/fit.h"
#include "vehicle/flight.h"

static const struct uavs_field fields[] = {
    [FIT_POSITION] = {"position", "east, north and up", .role = UAVS_OUTPUT, .unit = "m",
                      .width = 3, .trace = "x_m y_m z_m"},
    [FIT_VELOCITY] = {"velocity", "over the ground", .role = UAVS_OUTPUT, .unit = "m/s", .width = 3,
                      .trace = "vx_mps vy_mps vz_mps"},
    [FIT_ATTITUDE] = {"attitude", "the quaternion w x y z from forward-left-up to the world",
                      .role = UAVS_OUTPUT, .width = 4, .fallback = "1 0 0 0",
                      .trace = "qw qx qy qz"},
    [FIT_LOCAL_POSITION] = {"local-position", "the position, with its height above its own ground",
                            .role = UAVS_OUTPUT, .unit = "m", .width = 3},
    [FIT_GROUNDED] = {"grounded", "it stands on the ground", .role = UAVS_OUTPUT,
                      .type = UAVS_FLAG},
    [FIT_CRASHED] = {"crashed", "it has met the ground too fast", .role = UAVS_OUTPUT,
                     .type = UAVS_FLAG},
    [FIT_LEVEL] = {"level", "the share of a full charge that is left", .role = UAVS_OUTPUT,
                   .fallback = "1", .trace = "battery"},
    [FIT_EMPTY] = {"empty", "the rotors have drawn the last of it", .role = UAVS_OUTPUT,
                   .type = UAVS_FLAG},
    [FIT_GROUND] = {"ground", "the height of its own ground", .role = UAVS_OUTPUT, .unit = "m"},
    [FIT_POWER] = {"power", "being drawn, by the fitted model", .role = UAVS_OUTPUT, .unit = "W"},
    [FIT_RESPONSE] = {"response", "the acceleration that the autopilot brings about",
                      .role = UAVS_STATE, .unit = "m/s^2", .width = 3},
    [FIT_REJECTED] = {"rejected", "the gusts' drag that the autopilot has taken up",
                      .role = UAVS_STATE, .unit = "m/s^2", .width = 3},
    [FIT_FACING] = {"facing", "the cosine and sine of half the yaw in a future", .role = UAVS_STATE,
                    .width = 2, .fallback = "1 0"},
    [FIT_LIFT] = {"lift", "the most balanced thrust over the mass", .role = UAVS_STATE,
                  .unit = "m/s^2"},
    [FIT_FLOOR] = {"floor",
                   "how far above the terrain a future meets the ground; lower after a log's dip",
                   .role = UAVS_STATE, .unit = "m"},
    [FIT_DEFICIT] = {"deficit", "the share of a charge that faults have taken", .role = UAVS_STATE},
    [FIT_DISABLED] = {"disabled", "it was overturned or had crashed at the fork",
                      .role = UAVS_STATE, .type = UAVS_FLAG},
    [FIT_RECORD] = {"fit", "where its fit lies in the pool", .role = UAVS_STATE, .type = UAVS_WHOLE,
                    .fallback = "-1"},
    [FIT_FORECAST] = {"forecast", "likewise, for what it has learned of its commands",
                      .role = UAVS_STATE, .type = UAVS_WHOLE, .fallback = "-1"},
    [FIT_LUCK] = {"luck", "draws a future's state and fit", .role = UAVS_STATE,
                  .type = UAVS_STREAM},
    [FIT_CHARGE_CAP] = {"charge-cap", "the level falls to this at once", .role = UAVS_PARAMETER,
                        .fallback = "100%", .max = 1},
    [FIT_ROTOR_HEALTH] = {"rotor-health", "the share of its thrust that each rotor gives",
                          .role = UAVS_PARAMETER, .width = UAVS_MOST_ROTORS,
                          .fallback = "1 1 1 1 1 1 1 1", .max = 1},
    [FIT_CONTROL] = {"control", "what to follow; off stops the motors", .role = UAVS_INPUT,
                     .type = UAVS_CHOICE, .choices = UAVS_CONTROL_CHOICES},
    [FIT_TARGET_POSITION] = {"target-position", "with its height above the vehicle's own ground",
                             .role = UAVS_INPUT, .unit = "m", .width = 3},
    [FIT_TARGET_VELOCITY] = {"target-velocity", "followed, or fed forward", .role = UAVS_INPUT,
                             .unit = "m/s", .width = 3},
    [FIT_TARGET_ACCELERATION] = {"target-acceleration", "fed forward", .role = UAVS_INPUT,
                                 .unit = "m/s^2", .width = 3},
    [FIT_WIND] = {"wind", "the air's velocity, on top of the fitted wind", .role = UAVS_INPUT,
                  .unit = "m/s", .width = 3},
};

static const struct uavs_metric metrics[] = {
    {"reserve", .help = "the lowest battery share of any member", .share = true,
     .worse = UAVS_IF_LESS},
};

#define MOST_NUMBERS ((size_t)1 << 28)

static const struct uavs_pool_type pools[] = {
    [FIT_POOL] = {"fits", "number", sizeof(double), MOST_NUMBERS, false},
    [FIT_FORECAST_POOL] = {"forecasts", "number", sizeof(double), MOST_NUMBERS, false},
};

static enum uavs_status prepare(struct uavs_module *module, struct uavs_arena *arena,
                                struct uavs_error *err)
{
    const double longest_s = 0.2; /* the quickest response that can be fitted is stable at this */
    (void)arena;
    if (module->period_ns > uavs_ns(longest_s)) {
        return uavs_fail(err, UAVS_EINPUT, module->where,
                         "a step of %g ms is too coarse for a twin's response; make <clock step> "
                         "%g ms or less",
                         uavs_seconds(module->period_ns) * 1e3, longest_s * 1e3);
    }
    return UAVS_OK;
}

static void tune(const struct uavs_self *self)
{
    const struct uavs_fit *fit = uavs_fit_of(self);
    double level = uavs_min(uavs_get(self, FIT_LEVEL), uavs_get(self, FIT_CHARGE_CAP));
    uavs_increase(self, FIT_DEFICIT, uavs_get(self, FIT_LEVEL) - level);
    uavs_put(self, FIT_LEVEL, level);
    if (!fit) {
        return;
    }
    uavs_future_limit_lift(self, &fit->build);
    for (size_t r = (size_t)fit->build.nrotors; r < UAVS_MOST_ROTORS; r++) {
        if (*uavs_at(self, FIT_ROTOR_HEALTH, r) != 1) {
            uavs_state_fail(self->state,
                            "a fault strikes rotor %zu, but the twin of %s has %g; count them from "
                            "0, or give <twin> another model",
                            r, uavs_entity_name(self).text, fit->build.nrotors);
        }
    }
}

static void update(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        const struct uavs_fit *fit = uavs_fit_of(&self);
        if (fit && uavs_is_future(batch->state)) {
            uavs_future_fly(&self, fit, batch->dt_s);
        } else if (fit) {
            uavs_fit_coast(&self, fit);
        }
    }
}

static void fork_instance(const struct uavs_self *self)
{
    struct uavs_fit *fit = uavs_fit_of(self);
    if (fit && uavs_is_future(self->state)) {
        uavs_fit_coast(self, fit);
        uavs_future_draw(self, fit);
    }
}

static void measure(const struct uavs_batch *batch, double *values)
{
    values[0] = uavs_least(batch, FIT_LEVEL);
}

const struct uavs_kind uavs_response_kind = {
    .name = "response",
    .help = "a twin's flight, fitted to its log: response, drag, wind and power",
    UAVS_FIELDS(fields),
    UAVS_METRICS(metrics),
    UAVS_POOLS(pools),
    .period_s = UAVS_LOOP_STEP_S,
    .prepare = prepare,
    .tune = tune,
    .update = update,
    .fork = fork_instance,
    .measure = measure,
};
