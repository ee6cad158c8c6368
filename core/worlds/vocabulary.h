/* The worlds, which own what lies between entities, and their children within each entity. */
#ifndef UAVS_WORLDS_VOCABULARY_H
#define UAVS_WORLDS_VOCABULARY_H

#include "model/registry.h"

extern const struct uavs_element uavs_wind_element;
extern const struct uavs_kind uavs_air_kind;
extern const struct uavs_kind uavs_airflow_kind;

extern const struct uavs_element uavs_collisions_element;
extern const struct uavs_kind uavs_collision_kind;
extern const struct uavs_kind uavs_body_kind;

extern const struct uavs_element uavs_radio_element;
extern const struct uavs_kind uavs_radio_kind;
extern const struct uavs_kind uavs_antenna_kind;

extern const struct uavs_element uavs_flow_element;
extern const struct uavs_kind uavs_flow_kind;
extern const struct uavs_kind uavs_sender_kind;
extern const struct uavs_kind uavs_inbox_kind;

#endif
