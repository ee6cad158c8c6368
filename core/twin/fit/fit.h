/* The state of the response kind, for the files that make it up. */
#ifndef UAVS_TWIN_FIT_FIT_H
#define UAVS_TWIN_FIT_FIT_H

#include "engine/state.h"
#include "twin/fit/drag.h"
#include "twin/fit/footing.h"
#include "twin/fit/forecast.h"
#include "twin/fit/power.h"
#include "twin/fit/response.h"
#include "vehicle/figures.h"

enum {
    FIT_POSITION,
    FIT_VELOCITY,
    FIT_ATTITUDE,
    FIT_LOCAL_POSITION,
    FIT_GROUND,
    FIT_GROUNDED,
    FIT_CRASHED,
    FIT_LEVEL,
    FIT_POWER,
    FIT_EMPTY,
    FIT_RESPONSE,
    FIT_REJECTED,
    FIT_FACING,
    FIT_LIFT,
    FIT_FLOOR,
    FIT_DEFICIT,
    FIT_DISABLED,
    FIT_RECORD,
    FIT_FORECAST,
    FIT_LUCK,
    FIT_CHARGE_CAP,
    FIT_ROTOR_HEALTH,
    FIT_CONTROL,
    FIT_TARGET_POSITION,
    FIT_TARGET_VELOCITY,
    FIT_TARGET_ACCELERATION,
    FIT_WIND,
};

enum { FIT_POOL, FIT_FORECAST_POOL };

#define UAVS_PRIOR_MASS_SPREAD 0.25 /* shares of the airframe's figures */
#define UAVS_PRIOR_SPARE_LIFT_SPREAD 0.2

/* What the log does not tell about the airframe. */
struct uavs_build {
    double mass_kg, thrust_to_weight, tilt_tangent, crash_mps;
    double nrotors;
    struct uavs_vec3 levers[UAVS_MOST_ROTORS]; /* x, y and spin */
};

/* What is known of one vehicle. It is all doubles, and lies in a pool of them. */
struct uavs_fit {
    struct uavs_build build;
    struct uavs_motion motion;
    struct uavs_loop_fit loop;
    struct uavs_drag drag;
    struct uavs_power power;
    struct uavs_outlook outlook;
    struct uavs_footing footing;
    double innovation_variance; /* of the position, over what the outlook expected */
};

/* NULL before uavs_response_begin. It moves when another instance begins. */
static inline struct uavs_fit *uavs_fit_of(const struct uavs_self *self)
{
    double *numbers = uavs_pool_records(uavs_pool_of(self->state, self->module, FIT_POOL));
    double first = uavs_get(self, FIT_RECORD);
    return first < 0 ? NULL : (struct uavs_fit *)(numbers + (size_t)first);
}

static inline void uavs_fit_place(const struct uavs_self *self, struct uavs_vec3 position_m,
                                  struct uavs_vec3 velocity_mps)
{
    uavs_put3(self, FIT_POSITION, position_m);
    uavs_put3(self, FIT_VELOCITY, velocity_mps);
    position_m.z -= uavs_get(self, FIT_GROUND);
    uavs_put3(self, FIT_LOCAL_POSITION, position_m);
}

/* In a replay, moves the outputs on to self->now_ns. */
void uavs_fit_coast(const struct uavs_self *self, const struct uavs_fit *fit);

/* In a future: draws the state and the fit from their uncertainty, and takes one step. */
void uavs_future_draw(const struct uavs_self *self, struct uavs_fit *fit);
void uavs_future_fly(const struct uavs_self *self, const struct uavs_fit *fit, double dt_s);

/* Sets `lift`, from the airframe and the health of its rotors. */
void uavs_future_limit_lift(const struct uavs_self *self, const struct uavs_build *build);

#endif
