/* The 6-DoF airframe. Its step is in kernel/body.h. */
#include "places/site.h"
#include "vehicle/common.h"
#include "vehicle/flight.h"
#include "vehicle/vocabulary.h"

static const struct uavs_field fields[] = {
    [DYN_POSITION] = {"position", "east, north and up", .role = UAVS_OUTPUT, .unit = "m",
                      .width = 3, .trace = "x_m y_m z_m"},
    [DYN_VELOCITY] = {"velocity", "over the ground", .role = UAVS_OUTPUT, .unit = "m/s", .width = 3,
                      .trace = "vx_mps vy_mps vz_mps"},
    [DYN_ATTITUDE] = {"attitude", "the quaternion w x y z from forward-left-up to the world",
                      .role = UAVS_OUTPUT, .width = 4, .trace = "qw qx qy qz"},
    [DYN_RATE] = {"rate", "about the body's axes", .role = UAVS_OUTPUT, .unit = "rad/s",
                  .width = 3},
    [DYN_GROUNDED] = {"grounded", "it stands on the ground", .role = UAVS_OUTPUT,
                      .type = UAVS_FLAG},
    [DYN_LIFT_GAIN] = {"lift-gain", "the thrust coefficient over the mass", .role = UAVS_STATE},
    [DYN_TORQUE_GAINS] = {"torque-gains", "the same for each axis's torque and inertia",
                          .role = UAVS_STATE, .width = 3},
    [DYN_GYRO_GAINS] = {"gyro-gains", "the inertia ratios of Euler's equations", .role = UAVS_STATE,
                        .width = 3},
    [DYN_DRAG_GAINS] = {"drags", "in-plane, further axial and body drag, over the mass",
                        .role = UAVS_STATE, .width = 3},
    [DYN_DECAYS] = {"decays", "what is left of a rotor's lag after half a step and a whole one",
                    .role = UAVS_STATE, .width = 2},
    [DYN_MAX_ROTOR_SPEED] = {UAVS_MAX_ROTOR_SPEED_ROW, UAVS_NEEDED_PARAMETER},
    [DYN_ROTOR_SPEED] = {"rotor-speed", "of each rotor", .role = UAVS_OUTPUT, .unit = "rad/s",
                         .width = UAVS_MOST_ROTORS},
    [DYN_CRASHED] = {"crashed", "it has met the ground too fast", .role = UAVS_OUTPUT,
                     .type = UAVS_FLAG},
    [DYN_IMPAIRED] = {"impaired", "some rotor's health is not 1", .role = UAVS_STATE,
                      .type = UAVS_FLAG},
    [DYN_ROTOR_HEALTH] = {"rotor-health", "the share of the commanded thrust that each rotor gives",
                          .role = UAVS_PARAMETER, .width = UAVS_MOST_ROTORS,
                          .fallback = "1 1 1 1 1 1 1 1", .max = 1},
    [DYN_COMMAND] = {"command", "the speed that each rotor tends to", .role = UAVS_INPUT,
                     .unit = "rad/s", .width = UAVS_MOST_ROTORS},
    [DYN_WIND] = {"wind", "the air's velocity", .role = UAVS_INPUT, .unit = "m/s", .width = 3},
    [DYN_START] = {"start", "where it is spawned, at rest or in a hover", .role = UAVS_INPUT,
                   .unit = "m", .width = 3},
    [DYN_START_YAW] = {"start-yaw", "anticlockwise from east", .role = UAVS_INPUT, .unit = "rad"},
    [DYN_MASS] = {UAVS_MASS_ROW, UAVS_NEEDED_PARAMETER},
    [DYN_INERTIA] = {UAVS_INERTIA_ROW, UAVS_NEEDED_PARAMETER},
    [DYN_THRUST_COEFFICIENT] = {UAVS_THRUST_COEFFICIENT_ROW, UAVS_NEEDED_PARAMETER},
    [DYN_TORQUE_RATIO] = {UAVS_TORQUE_RATIO_ROW, .role = UAVS_PARAMETER},
    [DYN_MOTOR_LAG] = {UAVS_MOTOR_LAG_ROW, .role = UAVS_PARAMETER},
    [DYN_ROTOR_DRAG] = {UAVS_ROTOR_DRAG_ROW, .role = UAVS_PARAMETER},
    [DYN_AXIAL_DRAG] = {UAVS_AXIAL_DRAG_ROW, .role = UAVS_PARAMETER},
    [DYN_BODY_DRAG] = {UAVS_BODY_DRAG_ROW, .role = UAVS_PARAMETER},
    [DYN_CRASH_SPEED] = {UAVS_CRASH_SPEED_ROW, .role = UAVS_PARAMETER},
    [DYN_ROTOR_X] = {UAVS_ROTOR_X_ROW, .required = true},
    [DYN_ROTOR_Y] = {UAVS_ROTOR_Y_ROW, .required = true},
    [DYN_ROTOR_SPIN] = {UAVS_ROTOR_SPIN_ROW, .required = true},
};

static void tune(const struct uavs_self *self)
{
    uavs_doubt_common(self);
    double mass_kg = uavs_get(self, DYN_MASS);
    double thrust = uavs_get(self, DYN_THRUST_COEFFICIENT);
    double rotor_drag = uavs_get(self, DYN_ROTOR_DRAG);
    struct uavs_vec3 inertia = uavs_get3(self, DYN_INERTIA);
    uavs_put(self, DYN_LIFT_GAIN, thrust / mass_kg);
    uavs_put3(self, DYN_TORQUE_GAINS,
              (struct uavs_vec3){thrust / inertia.x, thrust / inertia.y,
                                 thrust * uavs_get(self, DYN_TORQUE_RATIO) / inertia.z});
    uavs_put3(self, DYN_GYRO_GAINS,
              (struct uavs_vec3){(inertia.y - inertia.z) / inertia.x,
                                 (inertia.z - inertia.x) / inertia.y,
                                 (inertia.x - inertia.y) / inertia.z});
    uavs_put3(self, DYN_DRAG_GAINS,
              (struct uavs_vec3){rotor_drag / mass_kg,
                                 (uavs_get(self, DYN_AXIAL_DRAG) - rotor_drag) / mass_kg,
                                 uavs_get(self, DYN_BODY_DRAG) / mass_kg});
    bool impaired = false;
    for (size_t r = 0; r < UAVS_MOST_ROTORS; r++) {
        impaired |= *uavs_at(self, DYN_ROTOR_HEALTH, r) != 1;
    }
    uavs_put(self, DYN_IMPAIRED, impaired);
    double half_step_s = uavs_seconds(self->module->period_ns) / 2;
    double decay = uavs_exp(-half_step_s / uavs_get(self, DYN_MOTOR_LAG));
    *uavs_at(self, DYN_DECAYS, 0) = decay;
    *uavs_at(self, DYN_DECAYS, 1) = decay * decay;
}

static void start(const struct uavs_self *self)
{
    const struct uavs_flight *flight = uavs_flight_of(self->module);
    struct uavs_vec3 position_m = uavs_get3(self, DYN_START);
    double half_yaw = uavs_get(self, DYN_START_YAW) / 2;
    bool grounded = uavs_site_height_m(self->state->graph->site, position_m) <= 0;
    uavs_put3(self, DYN_POSITION, position_m);
    uavs_put(self, DYN_GROUNDED, grounded);
    *uavs_at(self, DYN_ATTITUDE, 0) = uavs_cos(half_yaw);
    *uavs_at(self, DYN_ATTITUDE, 3) = uavs_sin(half_yaw);
    for (size_t r = 0; r < flight->nrotors && !grounded; r++) {
        double hover =
            sqrt(flight->mixer[r][0] * UAVS_GRAVITY_MPS2 / uavs_get(self, DYN_LIFT_GAIN));
        *uavs_at(self, DYN_ROTOR_SPEED, r) = uavs_min(hover, uavs_get(self, DYN_MAX_ROTOR_SPEED));
    }
}

static void update(const struct uavs_batch *batch)
{
    uavs_flight_of(batch->module)->loop->dynamics(batch);
}

const struct uavs_kind uavs_dynamics_kind = {
    .name = "dynamics",
    .help = "a rigid multirotor with motor lag, saturation, drag and ground contact",
    UAVS_FIELDS(fields),
    UAVS_POOLS(uavs_common_pools),
    .prepare = uavs_airframe_prepare,
    .tune = tune,
    .start = start,
    .update = update,
};
