/* MAVLink's command protocol (mavlink.io/en/services/command.html): COMMAND_LONG and COMMAND_INT as
 * one thing. */
#ifndef UAVS_TELEMETRY_WIRE_COMMAND_H
#define UAVS_TELEMETRY_WIRE_COMMAND_H

#include "base/geodesy.h"
#include "telemetry/mavlink.h"

/* MAV_RESULT */
enum uavs_mav_result {
    UAVS_MAV_ACCEPTED,
    UAVS_MAV_TEMPORARILY_REJECTED,
    UAVS_MAV_DENIED,
    UAVS_MAV_UNSUPPORTED,
    UAVS_MAV_FAILED,
    UAVS_MAV_IN_PROGRESS,
    UAVS_MAV_CANCELLED,
    UAVS_MAV_UNSUPPORTED_FRAME = 9,
};

/* MAV_FRAME. Their _INT forms are read as these. */
enum { UAVS_MAV_ABOVE_SEA = 0, UAVS_MAV_ABOVE_HOME = 3, UAVS_MAV_ABOVE_TERRAIN = 10 };

/* SPEED_TYPE */
enum { UAVS_MAV_AIRSPEED, UAVS_MAV_GROUND_SPEED, UAVS_MAV_CLIMB_SPEED, UAVS_MAV_DESCENT_SPEED };

struct uavs_mav_command {
    int id;                    /* MAV_CMD; see autonomy/commands.h */
    uint8_t system, component; /* that it is for; 0 for all */
    double params[4];
    bool placed; /* it is a COMMAND_INT; a COMMAND_LONG names no frame, and is read as above sea */
    int frame;
    struct uavs_geodetic place; /* NaN for what stays as it is */
    uint8_t confirmation;       /* how often a COMMAND_LONG has been sent before */
};

/* False for any other message. */
bool uavs_mav_command_read(const struct uavs_mavlink_frame *frame,
                           struct uavs_mav_command *command);

/* These give a frame from that sender. The second makes the command item `number` of a mission. */
struct uavs_mavlink_frame uavs_mav_pack_command(uint8_t system, uint8_t component,
                                                const struct uavs_mav_command *command);
struct uavs_mavlink_frame uavs_mav_pack_item(uint8_t system, uint8_t component,
                                             const struct uavs_mav_command *command,
                                             uint16_t number, bool current);

/* As in "temporarily rejected". */
const char *uavs_mav_result_name(int result);

#endif
