/* The fitted module of a twin (uavs-prediction(7)). It stands in for dynamics, navigation, the
 * cascade and the battery. In a replay it follows reports and coasts between them; in a future it
 * follows its setpoints. Reports are on the run's clock, and come in order of time.
 *
 * For each report call uavs_response_sync, or uavs_response_begin for the first, and then
 * uavs_response_predict. Call them between ticks or from an event handler. */
#ifndef UAVS_TWIN_FIT_RESPONSE_H
#define UAVS_TWIN_FIT_RESPONSE_H

#include "engine/instance.h"
#include "telemetry/recording.h"
#include "twin/fit/cues.h"
#include "vehicle/airframe.h"

/* In a future: how far the terrain at a place is above the ground that its heights count from. */
double uavs_response_rise_m(const struct uavs_self *self, struct uavs_vec3 place_m);

/* In a future: the log shows that it flew at this height above the ground, so that is lower. */
void uavs_response_clear_way(const struct uavs_self *self, double height_m);

/* In a future: it has no thrust from now on, and to meet the ground is to crash. */
void uavs_response_disable(const struct uavs_self *self);

extern const struct uavs_kind uavs_response_kind;

/* Gives a spawned instance its first state and its priors. The airframe needs no gains, and
 * `battery_mah` is the log's figure or NaN. */
void uavs_response_begin(const struct uavs_self *self, const struct uavs_airframe *frame,
                         double battery_mah, const struct uavs_report *first);

/* How a report differs from what the module expects at its time. */
struct uavs_innovation {
    struct uavs_vec3 position_m; /* reported less expected */
    double expected_m;           /* the RMS length of position_m, as this flight has gone */
};

/* Changes nothing. Just after a sync with the same report, position_m is 0. */
struct uavs_innovation uavs_response_check(const struct uavs_self *self,
                                           const struct uavs_report *report);

/* Updates the state and the outputs, and returns what uavs_response_check gave before. */
struct uavs_innovation uavs_response_sync(const struct uavs_self *self,
                                          const struct uavs_report *report);

/* After a sync: the track shows that the vehicle stands where it was just reported. */
void uavs_response_land(const struct uavs_self *self);

struct uavs_prediction {
    double horizon_s; /* 1, 2 and 5 */
    struct uavs_vec3 position_m;
    double radius_m; /* of the sphere that should hold 90% of outcomes */
};

/* Learns from the report that was just synced, and predicts from its time. */
void uavs_response_predict(const struct uavs_self *self, const struct uavs_report *report,
                           struct uavs_prediction predictions[UAVS_HORIZONS]);

/* The radius of the 90% region around `position` at self->now_ns. It grows while no report comes.
 */
double uavs_response_uncertainty_m(const struct uavs_self *self);

enum uavs_fitted {
    UAVS_FITTED_GAIN,       /* from velocity error to acceleration, in 1/s */
    UAVS_FITTED_LAG,        /* of the acceleration, in s */
    UAVS_FITTED_DRAG,       /* level drag over mass and airspeed, in 1/s */
    UAVS_FITTED_WIND_EAST,  /* the air's velocity, in m/s */
    UAVS_FITTED_WIND_NORTH, /* likewise */
    UAVS_FITTED_HOVER_POWER,
    UAVS_FITTED_BATTERY, /* the energy of a full charge, in J */
    UAVS_FITTED_MASS,
    UAVS_FITTED_THRUST_TO_WEIGHT,
    UAVS_FITTED_VALUES,
};

struct uavs_fitted_value {
    const char *name; /* such as "hover-power" */
    const char *unit; /* as a scenario writes it; "" for a pure number */
    double value;
    double deviation; /* one standard deviation */
    bool measured;    /* the log has told more about it than the prior did */
};

struct uavs_fitted_value uavs_response_fitted(const struct uavs_self *self, enum uavs_fitted which);

#endif
