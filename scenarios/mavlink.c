#include "scenarios/mavlink.h"

#include "base/memory.h"

#define WAYPOINT .placed = true, .listed = true

static const struct uavs_mission_command commands[] = {
    {"NAV_WAYPOINT", UAVS_NAV_WAYPOINT, WAYPOINT, .exact = true},
    {"NAV_LOITER_UNLIM", UAVS_NAV_LOITER_UNLIM, WAYPOINT, .exact = true},
    {"NAV_LOITER_TIME", UAVS_NAV_LOITER_TIME, WAYPOINT, .exact = true},
    {"NAV_LOITER_TO_ALT", UAVS_NAV_LOITER_TO_ALT, WAYPOINT, .exact = true},
    {"NAV_TAKEOFF", UAVS_NAV_TAKEOFF, WAYPOINT, .exact = true},
    {"NAV_LAND", UAVS_NAV_LAND, WAYPOINT, .exact = true},
    {"NAV_VTOL_TAKEOFF", UAVS_NAV_VTOL_TAKEOFF, .placed = true, .exact = true},
    {"NAV_VTOL_LAND", UAVS_NAV_VTOL_LAND, .placed = true, .exact = true},
    {"NAV_RETURN_TO_LAUNCH", UAVS_NAV_RETURN_TO_LAUNCH, .exact = true},
    {"NAV_DELAY", UAVS_NAV_DELAY, .exact = true},
    {"DO_JUMP", UAVS_DO_JUMP, .exact = true},
    {"DO_CHANGE_SPEED", UAVS_DO_CHANGE_SPEED, .exact = true},
    {"JUMP_TAG", UAVS_JUMP_TAG, .exact = true},
    {"DO_JUMP_TAG", UAVS_DO_JUMP_TAG, .exact = true},

    {"NAV_LOITER_TURNS", UAVS_NAV_LOITER_TURNS, WAYPOINT,
     .flown = "a polygon, or a hold where it has no radius"},
    {"NAV_SPLINE_WAYPOINT", UAVS_NAV_SPLINE_WAYPOINT, WAYPOINT, .flown = "a straight leg"},
    {"NAV_ARC_WAYPOINT", UAVS_NAV_ARC_WAYPOINT, .placed = true, .flown = "a straight leg"},
    {"NAV_PAYLOAD_PLACE", UAVS_NAV_PAYLOAD_PLACE, .placed = true, .flown = "a waypoint"},

    /* These are here to be named in warnings. */
    {"NAV_CONTINUE_AND_CHANGE_ALT", .number = 30},
    {"NAV_ROI", .number = 80},
    {"NAV_GUIDED_ENABLE", .number = 92},
    {"CONDITION_DELAY", .number = 112},
    {"CONDITION_CHANGE_ALT", .number = 113},
    {"CONDITION_DISTANCE", .number = 114},
    {"CONDITION_YAW", .number = 115},
    {"DO_SET_MODE", .number = 176},
    {"DO_SET_HOME", .number = 179},
    {"DO_SET_RELAY", .number = 181},
    {"DO_REPEAT_RELAY", .number = 182},
    {"DO_SET_SERVO", .number = 183},
    {"DO_REPEAT_SERVO", .number = 184},
    {"DO_CHANGE_ALTITUDE", .number = 186},
    {"DO_SET_ACTUATOR", .number = 187},
    {"DO_RETURN_PATH_START", .number = 188},
    {"DO_LAND_START", .number = 189},
    {"DO_SET_ROI_LOCATION", .number = 195},
    {"DO_SET_ROI_WPNEXT_OFFSET", .number = 196},
    {"DO_SET_ROI_NONE", .number = 197},
    {"DO_SET_ROI", .number = 201},
    {"DO_DIGICAM_CONFIGURE", .number = 202},
    {"DO_DIGICAM_CONTROL", .number = 203},
    {"DO_MOUNT_CONFIGURE", .number = 204},
    {"DO_MOUNT_CONTROL", .number = 205},
    {"DO_SET_CAM_TRIGG_DIST", .number = 206},
    {"DO_FENCE_ENABLE", .number = 207},
    {"DO_PARACHUTE", .number = 208},
    {"DO_GRIPPER", .number = 211},
    {"DO_SET_CAM_TRIGG_INTERVAL", .number = 214},
    {"DO_GUIDED_LIMITS", .number = 222},
    {"DO_ENGINE_CONTROL", .number = 223},
    {"SET_CAMERA_MODE", .number = 530},
    {"SET_CAMERA_ZOOM", .number = 531},
    {"SET_CAMERA_FOCUS", .number = 532},
    {"DO_GIMBAL_MANAGER_PITCHYAW", .number = 1000},
    {"DO_GIMBAL_MANAGER_CONFIGURE", .number = 1001},
    {"IMAGE_START_CAPTURE", .number = 2000},
    {"IMAGE_STOP_CAPTURE", .number = 2001},
    {"VIDEO_START_CAPTURE", .number = 2500},
    {"VIDEO_STOP_CAPTURE", .number = 2501},
    {"DO_VTOL_TRANSITION", .number = 3000},
    {"CONDITION_GATE", .number = 4501},
    {"NAV_FENCE_RETURN_POINT", .number = 5000},
    {"NAV_FENCE_POLYGON_VERTEX_INCLUSION", .number = 5001},
    {"NAV_FENCE_POLYGON_VERTEX_EXCLUSION", .number = 5002},
    {"NAV_FENCE_CIRCLE_INCLUSION", .number = 5003},
    {"NAV_FENCE_CIRCLE_EXCLUSION", .number = 5004},
    {"NAV_RALLY_POINT", .number = 5100},
    {"DO_WINCH", .number = 42600},
};

const struct uavs_mission_command *uavs_command_of(int number)
{
    static const struct uavs_mission_command unknown = {0};
    for (size_t i = 0; i < UAVS_COUNT(commands); i++) {
        if (commands[i].number == number) {
            return &commands[i];
        }
    }
    return &unknown;
}
