/* What a mission's items mean over flat ground, and what the user should hear about them. */
#ifndef UAVS_SCENARIOS_REVIEW_H
#define UAVS_SCENARIOS_REVIEW_H

#include "scenarios/mission.h"

/* Flown where a mission gives no height, or one that is not above the ground. It is PX4's default
 * height for a take-off, MIS_TAKEOFF_ALT. */
#define UAVS_LOW_HEIGHT_M 2.5

/* Refuses what cannot be flown, and warns once of each kind of thing that is flown otherwise than
 * it is meant. */
enum uavs_status uavs_mission_review(const struct uavs_mission *mission, struct uavs_error *err);

/* The height above home at which to fly an item, or NaN for the current one. */
double uavs_item_height_m(const struct uavs_mission *mission, const struct uavs_mission_item *item);

#endif
