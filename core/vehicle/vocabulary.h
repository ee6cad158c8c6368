/* The elements and kinds that make a vehicle or a station. */
#ifndef UAVS_VEHICLE_VOCABULARY_H
#define UAVS_VEHICLE_VOCABULARY_H

#include "model/registry.h"

extern const struct uavs_element uavs_airframe_element;
extern const struct uavs_element uavs_source_element;
extern const struct uavs_element uavs_swarm_element;
extern const struct uavs_element uavs_start_element;
extern const struct uavs_element uavs_station_element;

extern const struct uavs_kind uavs_pad_kind;
extern const struct uavs_kind uavs_dynamics_kind;
extern const struct uavs_kind uavs_navigation_kind;
extern const struct uavs_kind uavs_arbiter_kind;
extern const struct uavs_kind uavs_position_kind;
extern const struct uavs_kind uavs_attitude_kind;
extern const struct uavs_kind uavs_rate_kind;
extern const struct uavs_kind uavs_battery_kind;
extern const struct uavs_kind uavs_tally_kind;

extern const struct uavs_fusion uavs_flight_fusion;

/* The default period of the outer loops: plan, arbiter and position control. */
#define UAVS_OUTER_PERIOD_S 0.02

#endif
