/* Power from a log's voltage and current, and the battery's energy from its charge. */
#ifndef UAVS_TWIN_FIT_POWER_H
#define UAVS_TWIN_FIT_POWER_H

#include "telemetry/recording.h"
#include "twin/fit/regression.h"
#include "vehicle/airframe.h"

#define UAVS_PRIOR_POWER_SPREAD 0.25 /* shares of the airframe's figures */
#define UAVS_PRIOR_ENERGY_SPREAD 0.2

/* power = hover load^1.5 + climb (vertical speed) + speed (level airspeed)^2 */
enum { POWER_HOVER, POWER_CLIMB, POWER_SPEED };

/* level = start - drain (energy used) / (nominal energy) */
enum { CHARGE_START, CHARGE_DRAIN };

struct uavs_power {
    struct uavs_belief draw, charge;
    double nominal_j;
    double capacity_mah;           /* as the log states it, or 0 */
    double used;                   /* a share of nominal_j */
    double rated, metered, gauged; /* 1 once the log has given a capacity, a current, a charge */
};

/* What the power depends on. */
struct uavs_effort {
    double load; /* thrust over weight; 0 with the motors off */
    struct uavs_vec3 air_mps;
};

void uavs_power_begin(struct uavs_power *power, const struct uavs_airframe *frame,
                      double battery_mah);

/* Accounts for the `dt_s` that lead up to a report, and learns from it. */
void uavs_power_learn(struct uavs_power *power, const struct uavs_report *report,
                      struct uavs_effort effort, double dt_s);

/* Whether a report's current is far less than the vehicle has been seen to fly on. */
bool uavs_power_is_idle(const struct uavs_power *power, const struct uavs_report *report);

double uavs_power_w(const struct uavs_power *power, struct uavs_effort effort);

/* Of a full charge. */
double uavs_power_energy_j(const struct uavs_power *power);

/* The share that was left at the last report. */
double uavs_power_level(const struct uavs_power *power);

#endif
