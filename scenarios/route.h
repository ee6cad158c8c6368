/* A mission as a multirotor flies it: a list of plan steps, with the jumps unrolled. */
#ifndef UAVS_SCENARIOS_ROUTE_H
#define UAVS_SCENARIOS_ROUTE_H

#include "scenarios/mission.h"

enum uavs_route_action {
    UAVS_ROUTE_TAKEOFF,
    UAVS_ROUTE_GOTO,
    UAVS_ROUTE_HOLD,
    UAVS_ROUTE_LAND,
    UAVS_ROUTE_RETURN
};
enum uavs_route_pace { UAVS_PACE_LEVEL, UAVS_PACE_CLIMB, UAVS_PACE_DESCENT, UAVS_PACES };

/* Whatever the step leaves as it is, is NaN. */
struct uavs_route_step {
    const struct uavs_mission_item *item;
    enum uavs_route_action action;
    struct uavs_geodetic to; /* its altitude is the height above home */
    double hold_s;           /* NaN for ever */
    double speed_mps[UAVS_PACES];
};

struct uavs_route {
    const struct uavs_mission *mission;
    struct uavs_route_step *steps; /* at least one */
    size_t nsteps;
    size_t loop; /* the steps from here on repeat for ever; nsteps if none do */
};

/* Makes the route in the mission's arena, and warns of all that it cannot fly as it is meant. */
enum uavs_status uavs_route_make(struct uavs_route *route, struct uavs_mission *mission,
                                 struct uavs_error *err);

#endif
