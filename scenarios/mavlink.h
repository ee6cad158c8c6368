/* What we make of MAVLink's mission commands, and the numbers of its frames, from common.xml. */
#ifndef UAVS_SCENARIOS_MAVLINK_H
#define UAVS_SCENARIOS_MAVLINK_H

#include <stdbool.h>

#include "autonomy/commands.h"

enum {
    UAVS_FRAME_GLOBAL = 0,
    UAVS_FRAME_MISSION = 2,
    UAVS_FRAME_RELATIVE = 3,
    UAVS_FRAME_GLOBAL_INT = 5,
    UAVS_FRAME_RELATIVE_INT = 6,
    UAVS_FRAME_TERRAIN = 10,
    UAVS_FRAME_TERRAIN_INT = 11,
};

struct uavs_mission_command {
    const char *name;
    int number;
    bool placed;       /* its coordinates are somewhere to fly to */
    bool listed;       /* and count as a waypoint */
    bool exact;        /* we fly it as it is meant */
    const char *flown; /* what we fly in its place; NULL if it is exact or left out */
};

/* A command that we do not know has no name. */
const struct uavs_mission_command *uavs_command_of(int number);

#endif
