/* The numbers of MAVLink's mission commands and frames, from its common.xml. */
#ifndef UAVS_SCENARIOS_MAVLINK_H
#define UAVS_SCENARIOS_MAVLINK_H

#include <stdbool.h>

enum {
    UAVS_NAV_WAYPOINT = 16,
    UAVS_NAV_LOITER_UNLIM = 17,
    UAVS_NAV_LOITER_TURNS = 18,
    UAVS_NAV_LOITER_TIME = 19,
    UAVS_NAV_RETURN_TO_LAUNCH = 20,
    UAVS_NAV_LAND = 21,
    UAVS_NAV_TAKEOFF = 22,
    UAVS_NAV_LOITER_TO_ALT = 31,
    UAVS_NAV_ARC_WAYPOINT = 36,
    UAVS_NAV_SPLINE_WAYPOINT = 82,
    UAVS_NAV_VTOL_TAKEOFF = 84,
    UAVS_NAV_VTOL_LAND = 85,
    UAVS_NAV_DELAY = 93,
    UAVS_NAV_PAYLOAD_PLACE = 94,
    UAVS_DO_JUMP = 177,
    UAVS_DO_CHANGE_SPEED = 178,
    UAVS_JUMP_TAG = 600,
    UAVS_DO_JUMP_TAG = 601,
};

enum {
    UAVS_FRAME_GLOBAL = 0,
    UAVS_FRAME_MISSION = 2,
    UAVS_FRAME_RELATIVE = 3,
    UAVS_FRAME_GLOBAL_INT = 5,
    UAVS_FRAME_RELATIVE_INT = 6,
    UAVS_FRAME_TERRAIN = 10,
    UAVS_FRAME_TERRAIN_INT = 11,
};

struct uavs_command {
    const char *name;
    int number;
    bool placed;       /* its coordinates are somewhere to fly to */
    bool listed;       /* and count as a waypoint */
    bool exact;        /* we fly it as it is meant */
    const char *flown; /* what we fly in its place; NULL if it is exact or left out */
};

/* A command that we do not know has no name. */
const struct uavs_command *uavs_command_of(int number);

#endif
