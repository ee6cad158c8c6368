/* What a vehicle's MAVLink messages mean. Offsets are in wire order, from common.xml. */
#include "telemetry/tlog.h"

#include "telemetry/bytes.h"

#include <stdio.h>

#define FRESH_NS (5LL * UAVS_NS_PER_S / 2) /* outlasts one lost message of a 1 Hz stream */
#define MILLI 1e-3
#define CENTI 1e-2

enum { ARDUPILOT = 3, PX4 = 12 };

static const struct uavs_vec3 unknown = {NAN, NAN, NAN};

enum uavs_status uavs_tlog_vehicle_start(struct uavs_tlog_vehicle *vehicle,
                                         struct uavs_intake *intake, int system)
{
    static const char *const sources[] = {"GLOBAL_POSITION_INT", "LOCAL_POSITION_NED",
                                          "GPS_RAW_INT"};
    char id[sizeof "255"];
    snprintf(id, sizeof id, "%d", system);
    *vehicle = (struct uavs_tlog_vehicle){.mode = -1, .current_item = -1, .local_m = unknown};
    UAVS_TRY(uavs_latest_start(&vehicle->latest, intake, id, FRESH_NS));
    vehicle->exact_waypoint_ns = vehicle->latest.heard_ns[UAVS_HEARD_WAYPOINT];
    vehicle->latest.streams_waypoint = true;
    vehicle->latest.track->source = sources[intake->source];
    return UAVS_OK;
}

static bool is_arducopter(const struct uavs_tlog_vehicle *vehicle)
{
    return vehicle->autopilot == ARDUPILOT && uavs_is_copter(&vehicle->latest);
}

/* Both kinds of POSITION_TARGET. A set bit of the mask means that a number is not used. */
enum { TARGET_X = 4, TARGET_ALT = 12, TARGET_VX = 16, TARGET_MASK = 48, TARGET_FRAME = 50 };
enum { POSITION_BITS = 0, VELOCITY_BITS = 3 };

static struct uavs_vec3 unmasked(struct uavs_vec3 vector, const uint8_t *target, int first_bit)
{
    int mask = uavs_u16_at(target + TARGET_MASK) >> first_bit;
    return (struct uavs_vec3){mask & 2 ? NAN : vector.x, mask & 1 ? NAN : vector.y,
                              mask & 4 ? NAN : vector.z};
}

static void set_target(struct uavs_latest *latest, struct uavs_vec3 position, const uint8_t *target)
{
    latest->report.target_position_m = position;
    latest->report.target_velocity_mps =
        unmasked(uavs_tlog_ned_at(target + TARGET_VX), target, VELOCITY_BITS);
    uavs_latest_hear(latest, UAVS_HEARD_LEVEL_TARGET);
    uavs_latest_hear(latest, UAVS_HEARD_HEIGHT_TARGET);
}

static void set_waypoint(struct uavs_tlog_vehicle *vehicle, struct uavs_vec3 position)
{
    vehicle->latest.report.waypoint_m = position;
    vehicle->exact_waypoint_ns = vehicle->latest.now_ns;
    uavs_latest_hear(&vehicle->latest, UAVS_HEARD_WAYPOINT);
}

static void hear_local_target(struct uavs_tlog_vehicle *vehicle, const uint8_t *at)
{
    enum { LOCAL_NED = 1 };
    struct uavs_latest *latest = &vehicle->latest;
    if (at[TARGET_FRAME] != LOCAL_NED) {
        return;
    }
    struct uavs_vec3 position = unmasked(uavs_tlog_ned_at(at + TARGET_X), at, POSITION_BITS);
    if (latest->intake->geodetic && uavs_latest_is_fresh(latest, vehicle->local_ns)) {
        double since_s = uavs_seconds(latest->now_ns - vehicle->local_ns);
        struct uavs_vec3 here_m =
            uavs_add(vehicle->local_m, uavs_scale(vehicle->local_mps, since_s));
        position = uavs_latest_nearby(latest, uavs_sub(position, here_m));
    } else if (latest->intake->geodetic) {
        position = unknown;
    }
    bool still = isnan(unmasked(uavs_tlog_ned_at(at + TARGET_VX), at, VELOCITY_BITS).x);
    if (vehicle->autopilot == ARDUPILOT && still) { /* where it was sent in GUIDED */
        set_waypoint(vehicle, position);
    } else {
        set_target(latest, position, at);
    }
}

/* ArduPilot and PX4 send the end of the leg here, and not the point that they are following. */
static void hear_global_target(struct uavs_tlog_vehicle *vehicle, const uint8_t *at)
{
    enum { GLOBAL = 0, GLOBAL_INT = 5, RELATIVE = 3, RELATIVE_INT = 6 };
    int frame = at[TARGET_FRAME];
    double alt_m = uavs_f32_at(at + TARGET_ALT);
    if (!vehicle->latest.intake->geodetic) {
        return;
    }
    if (frame == GLOBAL || frame == GLOBAL_INT) {
        alt_m = uavs_tlog_height_m(vehicle, alt_m);
    } else {
        alt_m += frame == RELATIVE || frame == RELATIVE_INT ? vehicle->latest.report.home_m.z : NAN;
    }
    struct uavs_vec3 place = unmasked(uavs_tlog_place_at(at + TARGET_X, alt_m), at, POSITION_BITS);
    bool still = isnan(unmasked(uavs_tlog_ned_at(at + TARGET_VX), at, VELOCITY_BITS).x);
    if (still || vehicle->autopilot == ARDUPILOT || vehicle->autopilot == PX4) {
        set_waypoint(vehicle, place);
    } else {
        set_target(&vehicle->latest, place, at);
    }
}

static void hear_navigation(struct uavs_tlog_vehicle *vehicle, const uint8_t *at)
{
    enum { BEARING = 22, DISTANCE = 24 };
    int bearing_deg = uavs_i16_at(at + BEARING), distance_m = uavs_u16_at(at + DISTANCE);
    bool navigating =
        is_arducopter(vehicle) ? uavs_copter_mode_has_waypoint(vehicle->mode) : vehicle->on_mission;
    if (navigating && (bearing_deg != 0 || distance_m != 0) && distance_m != UINT16_MAX &&
        !uavs_latest_is_fresh(&vehicle->latest, vehicle->exact_waypoint_ns)) {
        const double cut_off = 0.5; /* on average, in making each a whole number */
        uavs_latest_aim(&vehicle->latest, bearing_deg + (bearing_deg < 0 ? -cut_off : cut_off),
                        distance_m + cut_off);
    }
}

static void hear_attitude(struct uavs_latest *latest, const struct uavs_mavlink_frame *frame)
{
    const uint8_t *at = frame->payload + sizeof(uint32_t); /* after the time */
    const double parts[4] = {uavs_f32_at(at), uavs_f32_at(at + 4), uavs_f32_at(at + 8),
                             uavs_f32_at(at + 12)};
    if (frame->id == UAVS_MAV_ATTITUDE) {
        uavs_attitude_from_euler(latest->report.attitude, parts[0], parts[1], parts[2]);
    } else {
        uavs_attitude_from_ned(latest->report.attitude, parts);
    }
    uavs_latest_hear(latest, UAVS_HEARD_ATTITUDE);
}

static void set_battery(struct uavs_report *report, int millivolts, int centiamps, int percent)
{
    const int full = 100;
    bool present = millivolts != 0 || percent > 0;
    report->voltage_v = millivolts > 0 && millivolts != UINT16_MAX ? millivolts * MILLI : NAN;
    report->current_a = present && centiamps != -1 ? centiamps * CENTI : NAN;
    report->battery = present && percent <= full ? (double)percent / full : NAN;
}

static void hear_battery(struct uavs_tlog_vehicle *vehicle, const struct uavs_mavlink_frame *frame)
{
    enum { STATUS_VOLTAGE = 14, STATUS_CURRENT = 16, STATUS_REMAINING = 30 };
    enum { CELLS = 10, CELL_VOLTAGES = 10, CURRENT = 30, ID = 32, REMAINING = 35 };
    const uint8_t *at = frame->payload;
    struct uavs_report *report = &vehicle->latest.report;
    if (frame->id == UAVS_MAV_SYS_STATUS) {
        vehicle->has_system_status = true;
        set_battery(report, uavs_u16_at(at + STATUS_VOLTAGE), uavs_i16_at(at + STATUS_CURRENT),
                    at[STATUS_REMAINING]);
    } else if (!vehicle->has_system_status && at[ID] == 0) {
        int millivolts = 0;
        for (size_t i = 0; i < CELLS; i++) {
            int cell = uavs_u16_at(at + CELL_VOLTAGES + i * sizeof(uint16_t));
            millivolts += cell == UINT16_MAX ? 0 : cell;
        }
        set_battery(report, millivolts, uavs_i16_at(at + CURRENT), at[REMAINING]);
    }
}

/* custom_mode holds a main mode in its third byte, and a kind of AUTO in its fourth
 * (px4_custom_mode.h). */
enum { PX4_AUTO = 4, PX4_MISSION = PX4_AUTO << 16 | 4 << 24 };

static const char *mode_name(const struct uavs_tlog_vehicle *vehicle)
{
    static const char *const mains[] = {NULL,   "MANUAL", "ALTCTL",   "POSCTL",
                                        "AUTO", "ACRO",   "OFFBOARD", "STAB"};
    static const char *const autos[] = {"AUTO",         "AUTO_READY", "AUTO_TAKEOFF", "AUTO_LOITER",
                                        "AUTO_MISSION", "AUTO_RTL",   "AUTO_LAND"};
    size_t main_mode = (uint8_t)(vehicle->mode >> 16), auto_mode = (uint8_t)(vehicle->mode >> 24);
    if (vehicle->autopilot != PX4) {
        return is_arducopter(vehicle) ? uavs_copter_mode_name(vehicle->mode) : NULL;
    }
    if (main_mode == PX4_AUTO && auto_mode < UAVS_COUNT(autos)) {
        return autos[auto_mode];
    }
    return main_mode < UAVS_COUNT(mains) ? mains[main_mode] : NULL;
}

static enum uavs_status hear_heartbeat(struct uavs_tlog_vehicle *vehicle, const uint8_t *at)
{
    enum { MODE = 0, TYPE = 4, AUTOPILOT = 5, FLAGS = 6, STATE = 7 };
    enum { AUTO_FLAG = 4, ARMED_FLAG = 128, CRITICAL = 5, EMERGENCY = 6 };
    struct uavs_latest *latest = &vehicle->latest;
    struct uavs_report *report = &latest->report;
    vehicle->autopilot = at[AUTOPILOT];
    latest->track->rotors = uavs_rotors_of(at[TYPE]);

    bool armed = at[FLAGS] & ARMED_FLAG;
    if (armed && report->armed == 0 && !vehicle->has_home) { /* autopilots set home on arming */
        report->home_m.x = report->position_m.x;
        report->home_m.y = report->position_m.y;
    }
    report->armed = armed;

    int64_t mode = uavs_u32_at(at + MODE);
    if (vehicle->autopilot == ARDUPILOT) {
        vehicle->on_mission = mode == (is_arducopter(vehicle) ? UAVS_COPTER_AUTO : UAVS_PLANE_AUTO);
    } else {
        vehicle->on_mission =
            vehicle->autopilot == PX4 ? mode == PX4_MISSION : at[FLAGS] & AUTO_FLAG;
    }
    if (mode != vehicle->mode) {
        vehicle->mode = mode;
        report->waypoint_m = unknown;
        UAVS_TRY(uavs_latest_mode(latest, mode_name(vehicle), mode));
    }

    bool was_critical = vehicle->critical;
    vehicle->critical = at[STATE] == CRITICAL || at[STATE] == EMERGENCY;
    return vehicle->critical && !was_critical
               ? uavs_latest_event(latest, "failsafe", "the heartbeat's state is critical")
               : UAVS_OK;
}

static enum uavs_status hear_item(struct uavs_tlog_vehicle *vehicle,
                                  const struct uavs_mavlink_frame *frame)
{
    enum { X = 16, Y = 20, Z = 24, NUMBER = 28, COMMAND = 30, FRAME = 34, CURRENT = 35, LIST = 37 };
    const uint8_t *at = frame->payload;
    int number = uavs_u16_at(at + NUMBER);
    /* Other lists are fences and rally points, a `current` above 1 is a guided move, and
     * ArduPilot's item 0 is home. */
    if (at[LIST] != 0 || at[CURRENT] > 1 || (number == 0 && vehicle->autopilot == ARDUPILOT) ||
        !vehicle->latest.intake->geodetic) {
        return UAVS_OK;
    }
    const double params[4] = {uavs_f32_at(at), uavs_f32_at(at + 4), uavs_f32_at(at + 8),
                              uavs_f32_at(at + 12)};
    struct uavs_vec3 place = uavs_tlog_place_at(at + X, uavs_f32_at(at + Z));
    if (frame->id == UAVS_MAV_MISSION_ITEM) {
        place = uavs_place(uavs_f32_at(at + X), uavs_f32_at(at + Y), place.z);
    }
    struct uavs_logged_item item =
        uavs_mission_item(number, uavs_u16_at(at + COMMAND), at[FRAME], params, place);
    item.known_ns = vehicle->latest.now_ns;
    item.at_m.z = item.above_home ? item.at_m.z : uavs_tlog_height_m(vehicle, item.at_m.z);
    vehicle->mission_size = number < vehicle->mission_size ? vehicle->mission_size : number + 1;
    return uavs_intake_item(vehicle->latest.intake, vehicle->latest.track, &item);
}

static enum uavs_status hear_mission_count(struct uavs_tlog_vehicle *vehicle, const uint8_t *at)
{
    enum { COUNT = 0, LIST = 4 };
    return at[LIST] == 0 ? uavs_latest_cut_mission(&vehicle->latest, &vehicle->mission_size,
                                                   uavs_u16_at(at + COUNT))
                         : UAVS_OK;
}

static void hear_home(struct uavs_tlog_vehicle *vehicle, const uint8_t *at)
{
    enum { LAT = 0, X = 12 };
    struct uavs_latest *latest = &vehicle->latest;
    struct uavs_vec3 place = uavs_tlog_place_at(at + LAT, latest->report.home_m.z);
    if (!latest->intake->geodetic || place.x != 0 || place.y != 0) {
        latest->report.home_m = latest->intake->geodetic ? place : uavs_tlog_ned_at(at + X);
        vehicle->has_home = true;
    }
}

/* The messages that only change what the next report will say. */
static void note(struct uavs_tlog_vehicle *vehicle, const struct uavs_mavlink_frame *frame)
{
    enum { UNIX_US = 0 };
    const uint8_t *at = frame->payload;
    switch (frame->id) {
    case UAVS_MAV_ATTITUDE:
    case UAVS_MAV_ATTITUDE_QUATERNION:
        hear_attitude(&vehicle->latest, frame);
        break;
    case UAVS_MAV_SYS_STATUS:
    case UAVS_MAV_BATTERY_STATUS:
        hear_battery(vehicle, frame);
        break;
    case UAVS_MAV_POSITION_TARGET_LOCAL_NED:
        hear_local_target(vehicle, at);
        break;
    case UAVS_MAV_POSITION_TARGET_GLOBAL_INT:
        hear_global_target(vehicle, at);
        break;
    case UAVS_MAV_NAV_CONTROLLER_OUTPUT:
        hear_navigation(vehicle, at);
        break;
    case UAVS_MAV_MISSION_CURRENT:
        vehicle->current_item = uavs_u16_at(at);
        break;
    case UAVS_MAV_HOME_POSITION:
        hear_home(vehicle, at);
        break;
    case UAVS_MAV_SYSTEM_TIME: /* counts only where the stamps hold no date */
        uavs_intake_utc(vehicle->latest.intake, vehicle->latest.now_ns,
                        uavs_log_time_ns((double)uavs_u64_at(at + UNIX_US), UAVS_NS_PER_US));
        break;
    default:
        break;
    }
}

enum uavs_status uavs_tlog_vehicle_hear(struct uavs_tlog_vehicle *vehicle, int64_t stamp_ns,
                                        const struct uavs_mavlink_frame *frame)
{
    enum { TEXT = 1, TEXT_BYTES = 50, PARAMETER = 8, PARAMETER_BYTES = 16 };
    struct uavs_latest *latest = &vehicle->latest;
    const uint8_t *at = frame->payload;
    vehicle->stamp_ns = stamp_ns;
    latest->now_ns = uavs_log_time_after(vehicle->last_ns, stamp_ns - vehicle->last_stamp_ns);
    switch (frame->id) {
    case UAVS_MAV_GLOBAL_POSITION_INT:
    case UAVS_MAV_LOCAL_POSITION_NED:
    case UAVS_MAV_GPS_RAW_INT:
        return uavs_tlog_hear_position(vehicle, frame);
    case UAVS_MAV_HEARTBEAT:
        return hear_heartbeat(vehicle, at);
    case UAVS_MAV_MISSION_ITEM:
    case UAVS_MAV_MISSION_ITEM_INT:
        return hear_item(vehicle, frame);
    case UAVS_MAV_MISSION_COUNT:
        return hear_mission_count(vehicle, at);
    case UAVS_MAV_STATUSTEXT:
        return uavs_latest_status(latest, (const char *)at + TEXT, TEXT_BYTES);
    case UAVS_MAV_PARAM_VALUE: /* PX4 sends an integer's bytes, which read as a float below 1 */
        return uavs_latest_parameter(latest, (const char *)at + PARAMETER, PARAMETER_BYTES,
                                     uavs_f32_at(at));
    default:
        note(vehicle, frame);
        return UAVS_OK;
    }
}

void uavs_tlog_vehicle_finish(const struct uavs_tlog_vehicle *vehicle)
{
    const struct uavs_intake *intake = vehicle->latest.intake;
    const struct uavs_track *track = vehicle->latest.track;
    if (!vehicle->pinned && vehicle->mode >= 0) {
        uavs_warn(intake->err, UAVS_IN_FILE(intake->log->path),
                  "left out system %s, an autopilot that sent no valid %s", track->id,
                  track->source);
    }
    if (uavs_tlog_climb_is_reversed(vehicle)) {
        uavs_warn(intake->err, UAVS_IN_FILE(intake->log->path),
                  "system %s sends vz positive up; reversed it from when its height showed that",
                  track->id);
    }
}
