#include "scenarios/mavlink.h"

#include "base/memory.h"

#define WAYPOINT .placed = true, .listed = true

static const struct uavs_command commands[] = {
    {UAVS_NAV_WAYPOINT, "NAV_WAYPOINT", WAYPOINT, .exact = true},
    {UAVS_NAV_LOITER_UNLIM, "NAV_LOITER_UNLIM", WAYPOINT, .exact = true},
    {UAVS_NAV_LOITER_TIME, "NAV_LOITER_TIME", WAYPOINT, .exact = true},
    {UAVS_NAV_LOITER_TO_ALT, "NAV_LOITER_TO_ALT", WAYPOINT, .exact = true},
    {UAVS_NAV_TAKEOFF, "NAV_TAKEOFF", WAYPOINT, .exact = true},
    {UAVS_NAV_LAND, "NAV_LAND", WAYPOINT, .exact = true},
    {UAVS_NAV_VTOL_TAKEOFF, "NAV_VTOL_TAKEOFF", .placed = true, .exact = true},
    {UAVS_NAV_VTOL_LAND, "NAV_VTOL_LAND", .placed = true, .exact = true},
    {UAVS_NAV_RETURN_TO_LAUNCH, "NAV_RETURN_TO_LAUNCH", .exact = true},
    {UAVS_NAV_DELAY, "NAV_DELAY", .exact = true},
    {UAVS_DO_JUMP, "DO_JUMP", .exact = true},
    {UAVS_DO_CHANGE_SPEED, "DO_CHANGE_SPEED", .exact = true},
    {UAVS_JUMP_TAG, "JUMP_TAG", .exact = true},
    {UAVS_DO_JUMP_TAG, "DO_JUMP_TAG", .exact = true},

    {UAVS_NAV_LOITER_TURNS, "NAV_LOITER_TURNS", WAYPOINT,
     .flown = "a polygon, or a hold where it has no radius"},
    {UAVS_NAV_SPLINE_WAYPOINT, "NAV_SPLINE_WAYPOINT", WAYPOINT, .flown = "a straight leg"},
    {UAVS_NAV_ARC_WAYPOINT, "NAV_ARC_WAYPOINT", .placed = true, .flown = "a straight leg"},
    {UAVS_NAV_PAYLOAD_PLACE, "NAV_PAYLOAD_PLACE", .placed = true, .flown = "a waypoint"},

    /* These are here to be named in warnings. */
    {30, .name = "NAV_CONTINUE_AND_CHANGE_ALT"},
    {80, .name = "NAV_ROI"},
    {92, .name = "NAV_GUIDED_ENABLE"},
    {112, .name = "CONDITION_DELAY"},
    {113, .name = "CONDITION_CHANGE_ALT"},
    {114, .name = "CONDITION_DISTANCE"},
    {115, .name = "CONDITION_YAW"},
    {176, .name = "DO_SET_MODE"},
    {179, .name = "DO_SET_HOME"},
    {181, .name = "DO_SET_RELAY"},
    {182, .name = "DO_REPEAT_RELAY"},
    {183, .name = "DO_SET_SERVO"},
    {184, .name = "DO_REPEAT_SERVO"},
    {186, .name = "DO_CHANGE_ALTITUDE"},
    {187, .name = "DO_SET_ACTUATOR"},
    {188, .name = "DO_RETURN_PATH_START"},
    {189, .name = "DO_LAND_START"},
    {195, .name = "DO_SET_ROI_LOCATION"},
    {196, .name = "DO_SET_ROI_WPNEXT_OFFSET"},
    {197, .name = "DO_SET_ROI_NONE"},
    {201, .name = "DO_SET_ROI"},
    {202, .name = "DO_DIGICAM_CONFIGURE"},
    {203, .name = "DO_DIGICAM_CONTROL"},
    {204, .name = "DO_MOUNT_CONFIGURE"},
    {205, .name = "DO_MOUNT_CONTROL"},
    {206, .name = "DO_SET_CAM_TRIGG_DIST"},
    {207, .name = "DO_FENCE_ENABLE"},
    {208, .name = "DO_PARACHUTE"},
    {211, .name = "DO_GRIPPER"},
    {214, .name = "DO_SET_CAM_TRIGG_INTERVAL"},
    {222, .name = "DO_GUIDED_LIMITS"},
    {223, .name = "DO_ENGINE_CONTROL"},
    {530, .name = "SET_CAMERA_MODE"},
    {531, .name = "SET_CAMERA_ZOOM"},
    {532, .name = "SET_CAMERA_FOCUS"},
    {1000, .name = "DO_GIMBAL_MANAGER_PITCHYAW"},
    {1001, .name = "DO_GIMBAL_MANAGER_CONFIGURE"},
    {2000, .name = "IMAGE_START_CAPTURE"},
    {2001, .name = "IMAGE_STOP_CAPTURE"},
    {2500, .name = "VIDEO_START_CAPTURE"},
    {2501, .name = "VIDEO_STOP_CAPTURE"},
    {3000, .name = "DO_VTOL_TRANSITION"},
    {4501, .name = "CONDITION_GATE"},
    {5000, .name = "NAV_FENCE_RETURN_POINT"},
    {5001, .name = "NAV_FENCE_POLYGON_VERTEX_INCLUSION"},
    {5002, .name = "NAV_FENCE_POLYGON_VERTEX_EXCLUSION"},
    {5003, .name = "NAV_FENCE_CIRCLE_INCLUSION"},
    {5004, .name = "NAV_FENCE_CIRCLE_EXCLUSION"},
    {5100, .name = "NAV_RALLY_POINT"},
    {42600, .name = "DO_WINCH"},
};

const struct uavs_command *uavs_command_of(int number)
{
    static const struct uavs_command unknown = {0};
    for (size_t i = 0; i < UAVS_COUNT(commands); i++) {
        if (commands[i].number == number) {
            return &commands[i];
        }
    }
    return &unknown;
}
