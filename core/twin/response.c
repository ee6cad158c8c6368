/* The response kind. */
#include "engine/state.h"
#include "twin/fit.h"
#include "vehicle/figures.h"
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
    [FIT_HEARD_TIME] = {"heard-time", "of the last report", .role = UAVS_STATE, .unit = "s"},
    [FIT_HEARD_POSITION] = {"heard-position", "in the last report", .role = UAVS_STATE, .unit = "m",
                            .width = 3},
    [FIT_VALUES] = {"values", "hover power, energy, mass and thrust over weight",
                    .role = UAVS_STATE, .width = 4, .fallback = "0 1 1 2"},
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
    {"reserve", .help = "the lowest battery share of any member", .share = true},
};

static void place(const struct uavs_self *self, struct uavs_vec3 position_m)
{
    uavs_put3(self, FIT_POSITION, position_m);
    position_m.z -= uavs_get(self, FIT_GROUND);
    uavs_put3(self, FIT_LOCAL_POSITION, position_m);
    uavs_put(self, FIT_GROUNDED, position_m.z <= 0);
}

static struct uavs_vec3 coast(const struct uavs_self *self, double time_s)
{
    return uavs_add(
        uavs_get3(self, FIT_HEARD_POSITION),
        uavs_scale(uavs_get3(self, FIT_VELOCITY), time_s - uavs_get(self, FIT_HEARD_TIME)));
}

struct uavs_innovation uavs_response_check(const struct uavs_self *self,
                                           const struct uavs_report *report)
{
    return (struct uavs_innovation){
        .position_m = uavs_sub(report->position_m, coast(self, uavs_seconds(report->time_ns))),
        .expected_m = 1};
}

struct uavs_innovation uavs_response_sync(const struct uavs_self *self,
                                          const struct uavs_report *report)
{
    struct uavs_innovation innovation = uavs_response_check(self, report);
    if (isfinite(uavs_length(report->velocity_mps))) {
        uavs_put3(self, FIT_VELOCITY, report->velocity_mps);
    }
    if (isfinite(report->home_m.z)) {
        uavs_put(self, FIT_GROUND, report->home_m.z);
    }
    if (isfinite(report->battery)) {
        uavs_put(self, FIT_LEVEL, report->battery);
    }
    uavs_put(self, FIT_HEARD_TIME, uavs_seconds(report->time_ns));
    uavs_put3(self, FIT_HEARD_POSITION, report->position_m);
    place(self, report->position_m);
    return innovation;
}

void uavs_response_begin(const struct uavs_self *self, const struct uavs_airframe *frame,
                         double battery_mah, const struct uavs_report *first)
{
    (void)battery_mah;
    *uavs_at(self, FIT_VALUES, 0) = uavs_figure(frame, FRAME_HOVER_POWER);
    *uavs_at(self, FIT_VALUES, 1) = uavs_figure(frame, FRAME_BATTERY);
    *uavs_at(self, FIT_VALUES, 2) = uavs_figure(frame, FRAME_MASS);
    *uavs_at(self, FIT_VALUES, 3) = frame->thrust_to_weight;
    uavs_put(self, FIT_GROUND, first->position_m.z);
    uavs_response_sync(self, first);
}

void uavs_response_predict(const struct uavs_self *self, const struct uavs_report *report,
                           struct uavs_prediction predictions[UAVS_HORIZONS])
{
    const double horizons_s[] = {1, 2, 5};
    for (size_t h = 0; h < UAVS_HORIZONS; h++) {
        predictions[h] = (struct uavs_prediction){
            horizons_s[h], coast(self, uavs_seconds(report->time_ns) + horizons_s[h]),
            horizons_s[h] * sqrt(horizons_s[h])};
    }
}

double uavs_response_uncertainty_m(const struct uavs_self *self)
{
    double unheard_s = uavs_max(0, uavs_seconds(self->now_ns) - uavs_get(self, FIT_HEARD_TIME));
    return unheard_s * sqrt(unheard_s);
}

struct uavs_estimate uavs_response_fitted(const struct uavs_self *self, enum uavs_fitted which)
{
    static const struct uavs_estimate priors[] = {
        {"gain", "1/s", 2, 1, false},         {"lag", "s", 0.2, 0.1, false},
        {"drag", "1/s", 0.2, 0.1, false},     {"wind-east", "m/s", 0, 3, false},
        {"wind-north", "m/s", 0, 3, false},   {"hover-power", "W", 0, 0, false},
        {"battery", "J", 0, 0, false},        {"mass", "kg", 0, 0, false},
        {"thrust-to-weight", "", 0, 0, false}};
    struct uavs_estimate estimate = priors[which];
    if (which >= UAVS_FITTED_HOVER_POWER) {
        estimate.value = *uavs_at(self, FIT_VALUES, which - UAVS_FITTED_HOVER_POWER);
    }
    return estimate;
}

static void fly(const struct uavs_self *self, double dt_s)
{
    const double gain = 2;
    struct uavs_vec3 velocity = uavs_get3(self, FIT_VELOCITY);
    struct uavs_vec3 wanted = uavs_get3(self, FIT_TARGET_VELOCITY);
    if (uavs_get(self, FIT_CONTROL) == UAVS_CONTROL_POSITION) {
        wanted = uavs_add(wanted, uavs_sub(uavs_get3(self, FIT_TARGET_POSITION),
                                           uavs_get3(self, FIT_LOCAL_POSITION)));
    }
    struct uavs_vec3 acceleration = {0, 0, -UAVS_GRAVITY_MPS2};
    if (uavs_is(self, FIT_CONTROL)) {
        acceleration = uavs_add(uavs_get3(self, FIT_TARGET_ACCELERATION),
                                uavs_scale(uavs_sub(wanted, velocity), gain));
        uavs_increase(self, FIT_LEVEL,
                      -dt_s * *uavs_at(self, FIT_VALUES, 0) / *uavs_at(self, FIT_VALUES, 1));
        uavs_put(self, FIT_EMPTY, uavs_get(self, FIT_LEVEL) < 0);
    }
    velocity = uavs_add(velocity, uavs_scale(acceleration, dt_s));
    struct uavs_vec3 position = uavs_add(uavs_get3(self, FIT_POSITION), uavs_scale(velocity, dt_s));
    if (position.z <= uavs_get(self, FIT_GROUND)) {
        uavs_put(self, FIT_CRASHED, uavs_is(self, FIT_CRASHED) || uavs_length(velocity) > 4);
        position.z = uavs_get(self, FIT_GROUND);
        velocity = (struct uavs_vec3){0};
    }
    uavs_put3(self, FIT_VELOCITY, velocity);
    place(self, position);
}

static void update(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        if (uavs_is_future(batch->state)) {
            fly(&self, batch->dt_s);
        } else {
            place(&self, coast(&self, uavs_seconds(batch->now_ns)));
        }
    }
}

static void tune(const struct uavs_self *self)
{
    uavs_put(self, FIT_LEVEL, uavs_min(uavs_get(self, FIT_LEVEL), uavs_get(self, FIT_CHARGE_CAP)));
}

static void measure(const struct uavs_batch *batch, double *values)
{
    values[0] = NAN;
    UAVS_EACH (self, batch) {
        values[0] = uavs_min(values[0], uavs_get(&self, FIT_LEVEL));
    }
}

const struct uavs_kind uavs_response_kind = {
    .name = "response",
    .help = "a twin's flight, fitted to its log: response, drag, wind and power",
    UAVS_FIELDS(fields),
    UAVS_METRICS(metrics),
    .period_s = 0.04,
    .tune = tune,
    .update = update,
    .measure = measure,
};
