/* The controller's three kinds. Their updates are in kernel/. */
#include "vehicle/common.h"
#include "vehicle/flight.h"
#include "vehicle/vocabulary.h"

#define NEEDED_INPUT .role = UAVS_INPUT, .required = true
#define CONTROL_ROW                                                                             \
    "control", "what to follow; off stops the motors", .role = UAVS_INPUT, .type = UAVS_CHOICE, \
                                                       .choices = UAVS_CONTROL_CHOICES
#define GROUNDED_ROW \
    "grounded", "the vehicle stands on the ground", .role = UAVS_INPUT, .type = UAVS_FLAG

static const struct uavs_field position_fields[] = {
    [POS_THRUST] = {"thrust", "the thrust wanted over the mass, in the world's axes",
                    .role = UAVS_OUTPUT, .unit = "m/s^2", .width = 3},
    [POS_INTEGRAL] = {"integral", "the velocity loop's", .role = UAVS_STATE, .unit = "m/s^2",
                      .width = 3},
    [POS_LAST_VELOCITY] = {"last-velocity", "at the update before", .role = UAVS_STATE,
                           .unit = "m/s", .width = 3},
    [POS_TILT_TANGENT] = {"tilt-tangent", "of max-tilt", .role = UAVS_STATE},
    [POS_POSITION_GAIN] = {UAVS_POSITION_GAIN_ROW, UAVS_NEEDED_PARAMETER},
    [POS_VELOCITY_GAINS] = {UAVS_VELOCITY_GAINS_ROW, UAVS_NEEDED_PARAMETER},
    [POS_DRAG_GAINS] = {UAVS_DRAG_GAINS_ROW, .role = UAVS_PARAMETER},
    [POS_MAX_LIFT] = {UAVS_MAX_LIFT_ROW, UAVS_NEEDED_PARAMETER},
    [POS_MAX_CORRECTION] = {"max-correction", "the most speed on each axis for a position error",
                            .role = UAVS_PARAMETER, .unit = "m/s", .fallback = "3", .max = 1e3},
    [POS_MAX_TILT] = {UAVS_MAX_TILT_ROW, .role = UAVS_PARAMETER},
    [POS_POSITION] = {"position", "the vehicle's", NEEDED_INPUT, .unit = "m", .width = 3},
    [POS_VELOCITY] = {"velocity", "the vehicle's", NEEDED_INPUT, .unit = "m/s", .width = 3},
    [POS_GROUNDED] = {GROUNDED_ROW},
    [POS_CONTROL] = {CONTROL_ROW},
    [POS_TARGET_POSITION] = {"target-position", "used under position control", .role = UAVS_INPUT,
                             .unit = "m", .width = 3},
    [POS_TARGET_VELOCITY] = {"target-velocity", "followed, or fed forward", .role = UAVS_INPUT,
                             .unit = "m/s", .width = 3},
    [POS_TARGET_ACCELERATION] = {"target-acceleration", "fed forward", .role = UAVS_INPUT,
                                 .unit = "m/s^2", .width = 3},
};

static void tune_position(const struct uavs_self *self)
{
    uavs_doubt_common(self);
    uavs_put(self, POS_TILT_TANGENT, uavs_tan(uavs_get(self, POS_MAX_TILT) * UAVS_DEGREE));
}

static void start_position(const struct uavs_self *self)
{
    *uavs_at(self, POS_THRUST, 2) = uavs_is(self, POS_CONTROL) ? UAVS_GRAVITY_MPS2 : 0;
    uavs_put3(self, POS_LAST_VELOCITY, uavs_get3(self, POS_VELOCITY));
}

static void update_position(const struct uavs_batch *batch)
{
    uavs_flight_of(batch->module)->kernel->position(batch);
}

const struct uavs_kind uavs_position_kind = {
    .name = "position-control",
    .help = "the cascade's first stage: P on position and PID on velocity, giving a thrust vector",
    UAVS_FIELDS(position_fields),
    UAVS_POOLS(uavs_common_pools),
    .period_s = UAVS_OUTER_PERIOD_S,
    .prepare = uavs_flight_prepare,
    .tune = tune_position,
    .start = start_position,
    .update = update_position,
};

static const struct uavs_field attitude_fields[] = {
    [ATT_TARGET_RATE] = {"target-rate", "the body rates wanted", .role = UAVS_OUTPUT,
                         .unit = "rad/s", .width = 3},
    [ATT_LIFT] = {"lift", "the thrust wanted along the body's up axis, over the mass",
                  .role = UAVS_OUTPUT, .unit = "m/s^2"},
    [ATT_FACING] = {"facing", "the cosine and sine of half of facing-yaw", .role = UAVS_STATE,
                    .width = 2, .fallback = "1 0"},
    [ATT_FACING_YAW] = {"facing-yaw", "the latest yaw asked for", .role = UAVS_STATE,
                        .unit = "rad"},
    [ATT_GAINS] = {UAVS_ATTITUDE_GAINS_ROW, UAVS_NEEDED_PARAMETER},
    [ATT_MAX_RATE] = {UAVS_MAX_RATE_ROW, .role = UAVS_PARAMETER},
    [ATT_ATTITUDE] = {"attitude", "the vehicle's quaternion", NEEDED_INPUT, .width = 4},
    [ATT_THRUST] = {"thrust", "the thrust wanted over the mass, in the world's axes", NEEDED_INPUT,
                    .unit = "m/s^2", .width = 3},
    [ATT_YAW] = {"yaw", "where to face, anticlockwise from east", .role = UAVS_INPUT,
                 .unit = "rad"},
};

static void start_attitude(const struct uavs_self *self)
{
    uavs_put(self, ATT_LIFT, uavs_get3(self, ATT_THRUST).z);
}

static void update_attitude(const struct uavs_batch *batch)
{
    uavs_flight_of(batch->module)->loop->attitude(batch);
}

const struct uavs_kind uavs_attitude_kind = {
    .name = "attitude-control",
    .help = "the cascade's second stage: P on the quaternion error, giving body rates",
    UAVS_FIELDS(attitude_fields),
    UAVS_POOLS(uavs_common_pools),
    .period_s = 0.01,
    .prepare = uavs_flight_prepare,
    .tune = uavs_doubt_common,
    .start = start_attitude,
    .update = update_attitude,
};

static const struct uavs_field rate_fields[] = {
    [RATE_INTEGRAL] = {"integral", "the loop's", .role = UAVS_STATE, .unit = "rad/s^2", .width = 3},
    [RATE_LAST_RATE] = {"last-rate", "at the update before", .role = UAVS_STATE, .unit = "rad/s",
                        .width = 3},
    [RATE_SCALES] = {"scales", "from lift and angular accelerations to squared rotor speeds",
                     .role = UAVS_STATE, .width = UAVS_AXES},
    [RATE_GAINS] = {UAVS_RATE_GAINS_ROW, UAVS_NEEDED_PARAMETER},
    [RATE_YAW_GAINS] = {UAVS_YAW_RATE_GAINS_ROW, UAVS_NEEDED_PARAMETER},
    [RATE_MAX_ROTOR_SPEED] = {UAVS_MAX_ROTOR_SPEED_ROW, UAVS_NEEDED_PARAMETER},
    [RATE_COMMAND] = {"command", "the speed wanted of each rotor", .role = UAVS_OUTPUT,
                      .unit = "rad/s", .width = UAVS_MOST_ROTORS},
    [RATE_RATE] = {"rate", "the vehicle's body rates", NEEDED_INPUT, .unit = "rad/s", .width = 3},
    [RATE_GROUNDED] = {GROUNDED_ROW},
    [RATE_CONTROL] = {CONTROL_ROW},
    [RATE_TARGET_RATE] = {"target-rate", "the body rates wanted", NEEDED_INPUT, .unit = "rad/s",
                          .width = 3},
    [RATE_LIFT] = {"lift", "the thrust wanted over the mass", NEEDED_INPUT, .unit = "m/s^2"},
    [RATE_MASS] = {UAVS_MASS_ROW, UAVS_NEEDED_PARAMETER},
    [RATE_INERTIA] = {UAVS_INERTIA_ROW, UAVS_NEEDED_PARAMETER},
    [RATE_THRUST_COEFFICIENT] = {UAVS_THRUST_COEFFICIENT_ROW, UAVS_NEEDED_PARAMETER},
    [RATE_TORQUE_RATIO] = {UAVS_TORQUE_RATIO_ROW, .role = UAVS_PARAMETER},
    [RATE_ROTOR_X] = {UAVS_ROTOR_X_ROW, .required = true},
    [RATE_ROTOR_Y] = {UAVS_ROTOR_Y_ROW, .required = true},
    [RATE_ROTOR_SPIN] = {UAVS_ROTOR_SPIN_ROW, .required = true},
};

static void tune_rate(const struct uavs_self *self)
{
    uavs_doubt_common(self);
    struct uavs_vec3 inertia = uavs_get3(self, RATE_INERTIA);
    const double resistances[UAVS_AXES] = {uavs_get(self, RATE_MASS), inertia.x, inertia.y,
                                           inertia.z / uavs_get(self, RATE_TORQUE_RATIO)};
    for (size_t i = 0; i < UAVS_AXES; i++) {
        *uavs_at(self, RATE_SCALES, i) = resistances[i] / uavs_get(self, RATE_THRUST_COEFFICIENT);
    }
}

static void start_rate(const struct uavs_self *self)
{
    const struct uavs_flight *flight = uavs_flight_of(self->module);
    double demand = uavs_get(self, RATE_SCALES) * uavs_max(uavs_get(self, RATE_LIFT), 0);
    for (size_t r = 0; r < flight->nrotors && uavs_is(self, RATE_CONTROL); r++) {
        *uavs_at(self, RATE_COMMAND, r) = sqrt(flight->mixer[r][0] * demand);
    }
    uavs_put3(self, RATE_LAST_RATE, uavs_get3(self, RATE_RATE));
}

static void update_rate(const struct uavs_batch *batch)
{
    uavs_flight_of(batch->module)->loop->rate(batch);
}

const struct uavs_kind uavs_rate_kind = {
    .name = "rate-control",
    .help = "the cascade's third stage: PID on body rates, mixed to rotor speeds",
    UAVS_FIELDS(rate_fields),
    UAVS_POOLS(uavs_common_pools),
    .prepare = uavs_flight_prepare,
    .tune = tune_rate,
    .start = start_rate,
    .update = update_rate,
};
