#include "telemetry/wire/command.h"

#include <string.h>

#include "base/memory.h"
#include "telemetry/bytes.h"
#include "telemetry/wire/messages.h"

#define E7_PER_DEGREE 1e7

static double degrees_of(int32_t units)
{
    return units == INT32_MAX ? NAN : units / E7_PER_DEGREE;
}

static int32_t units_of(double degrees)
{
    return isnan(degrees) ? INT32_MAX : (int32_t)llrint(degrees * E7_PER_DEGREE);
}

static int plain_frame(int frame)
{
    enum { ABOVE_SEA_INT = 5, ABOVE_HOME_INT = 6, ABOVE_TERRAIN_INT = 11 };
    return frame == ABOVE_SEA_INT       ? UAVS_MAV_ABOVE_SEA
           : frame == ABOVE_HOME_INT    ? UAVS_MAV_ABOVE_HOME
           : frame == ABOVE_TERRAIN_INT ? UAVS_MAV_ABOVE_TERRAIN
                                        : frame;
}

bool uavs_mav_command_read(const struct uavs_mavlink_frame *frame, struct uavs_mav_command *command)
{
    if (frame->id == UAVS_MAV_COMMAND_INT) {
        struct uavs_mav_command_int got = uavs_mav_unpack_command_int(frame);
        *command =
            (struct uavs_mav_command){got.command,
                                      got.target_system,
                                      got.target_component,
                                      {got.param1, got.param2, got.param3, got.param4},
                                      .placed = true,
                                      .frame = plain_frame(got.frame),
                                      .place = {degrees_of(got.x), degrees_of(got.y), got.z}};
    } else if (frame->id == UAVS_MAV_COMMAND_LONG) {
        struct uavs_mav_command_long got = uavs_mav_unpack_command_long(frame);
        *command = (struct uavs_mav_command){got.command,
                                             got.target_system,
                                             got.target_component,
                                             {got.param1, got.param2, got.param3, got.param4},
                                             .place = {got.param5, got.param6, got.param7},
                                             .confirmation = got.confirmation};
    }
    return frame->id == UAVS_MAV_COMMAND_INT || frame->id == UAVS_MAV_COMMAND_LONG;
}

static struct uavs_mavlink_frame placed_frame(const struct uavs_mav_command *command,
                                              uint8_t system, uint8_t component)
{
    const double *params = command->params;
    const struct uavs_mav_command_int message = {(float)params[0],
                                                 (float)params[1],
                                                 (float)params[2],
                                                 (float)params[3],
                                                 units_of(command->place.lat_deg),
                                                 units_of(command->place.lon_deg),
                                                 (float)command->place.alt_m,
                                                 (uint16_t)command->id,
                                                 command->system,
                                                 command->component,
                                                 .frame = (uint8_t)command->frame};
    return uavs_mav_pack_command_int(system, component, &message);
}

struct uavs_mavlink_frame uavs_mav_pack_command(uint8_t system, uint8_t component,
                                                const struct uavs_mav_command *command)
{
    const double *params = command->params;
    const struct uavs_mav_command_long message = {(float)params[0],
                                                  (float)params[1],
                                                  (float)params[2],
                                                  (float)params[3],
                                                  (float)command->place.lat_deg,
                                                  (float)command->place.lon_deg,
                                                  (float)command->place.alt_m,
                                                  (uint16_t)command->id,
                                                  command->system,
                                                  command->component,
                                                  command->confirmation};
    return command->placed ? placed_frame(command, system, component)
                           : uavs_mav_pack_command_long(system, component, &message);
}

/* An item is a COMMAND_INT with its number before the command, and the kind of list at the end. */
struct uavs_mavlink_frame uavs_mav_pack_item(uint8_t system, uint8_t component,
                                             const struct uavs_mav_command *command,
                                             uint16_t number, bool current)
{
    enum { NUMBER = 28, COMMAND = 30, FRAME = 34, CURRENT = 35, CONTINUES = 36, BYTES = 38 };
    enum { NO_PLACE = 2 }; /* MAV_FRAME_MISSION */
    struct uavs_mavlink_frame frame = placed_frame(command, system, component);
    memmove(frame.payload + COMMAND, frame.payload + NUMBER, CURRENT - COMMAND);
    uavs_put_u16(frame.payload + NUMBER, number);
    frame.payload[FRAME] = command->placed ? (uint8_t)command->frame : NO_PLACE;
    frame.payload[CURRENT] = current;
    frame.payload[CONTINUES] = true;
    frame.id = UAVS_MAV_MISSION_ITEM_INT;
    frame.length = BYTES;
    return frame;
}

const char *uavs_mav_result_name(int result)
{
    static const char *const names[] = {
        "accepted", "temporarily rejected", "denied",   "unsupported",
        "failed",   "in progress",          "cancelled"};
    return (size_t)result < UAVS_COUNT(names) ? names[result] : "refused";
}
