/* A MAVLink vehicle's positions: their times, their heights and the sign of their climb. */
#include "telemetry/tlog.h"

#include "telemetry/bytes.h"

#define REORDER_NS (5LL * UAVS_NS_PER_S)   /* a clock that goes back further has restarted */
#define LINK_LAG_NS (30LL * UAVS_NS_PER_S) /* no link holds a message for longer */
#define MAX_SPEED_UP 1000                  /* of a simulator's clock */
#define HOME_RESET_M 3.0
#define CLIMB_EVIDENCE 0.1 /* in m2/s: as from a climb of 0.3 m at 0.3 m/s */
#define DEGREES_PER_UNIT 1e-7
#define MAX_AMSL_RISE_M 100.0 /* from one position to the next */
#define MILLI 1e-3
#define CENTI 1e-2

struct uavs_vec3 uavs_tlog_place_at(const uint8_t *lat_and_lon, double alt_m)
{
    return uavs_place(uavs_i32_at(lat_and_lon) * DEGREES_PER_UNIT,
                      uavs_i32_at(lat_and_lon + 4) * DEGREES_PER_UNIT, alt_m);
}

struct uavs_vec3 uavs_tlog_ned_at(const uint8_t *floats)
{
    return uavs_from_ned(uavs_f32_at(floats), uavs_f32_at(floats + 4), uavs_f32_at(floats + 8));
}

/* Sets the time of a position from its own clock; `moved` is whether it differs from the last. */
static enum uavs_status time_position(struct uavs_tlog_vehicle *vehicle, int64_t boot_ns,
                                      bool moved)
{
    struct uavs_latest *latest = &vehicle->latest;
    int64_t step_ns = boot_ns - vehicle->last_boot_ns;
    int64_t stamp_step_ns = vehicle->stamp_ns - vehicle->last_stamp_ns;
    bool rebooted = vehicle->pinned && step_ns < -REORDER_NS;
    bool stuck = step_ns == 0 && (boot_ns == 0 || (moved && stamp_step_ns > 0));
    /* Stamps that leap ahead mean a reboot out of earshot, unless the vehicle's clock ticks on as
     * usual: then it was the ground station's that was set. */
    bool ticks_on = step_ns > 0 && step_ns <= latest->fresh_ns;
    bool astray = !ticks_on && step_ns < stamp_step_ns - LINK_LAG_NS;
    bool leapt = stamp_step_ns >= 0 && (step_ns - LINK_LAG_NS) / MAX_SPEED_UP > stamp_step_ns;
    if (vehicle->pinned && !rebooted && !stuck && !astray && !leapt) {
        latest->now_ns = vehicle->last_ns + step_ns;
        if (step_ns <= 0) {
            return UAVS_OK; /* and the intake drops it */
        }
    } else if (rebooted && stamp_step_ns <= 0) {
        latest->now_ns = vehicle->last_ns + UAVS_NS_PER_S;
    }
    vehicle->pinned = true;
    vehicle->last_ns = latest->now_ns;
    vehicle->last_boot_ns = boot_ns;
    vehicle->last_stamp_ns = vehicle->stamp_ns;
    return rebooted ? uavs_latest_break(latest, "reboot", "the autopilot restarted") : UAVS_OK;
}

static enum uavs_status report(struct uavs_tlog_vehicle *vehicle, int64_t boot_ns,
                               struct uavs_vec3 position, struct uavs_vec3 velocity_mps)
{
    struct uavs_latest *latest = &vehicle->latest;
    struct uavs_vec3 last = latest->report.position_m;
    UAVS_TRY(time_position(vehicle, boot_ns, position.x != last.x || position.y != last.y));
    latest->report.velocity_mps = velocity_mps;
    uavs_latest_hear(latest, UAVS_HEARD_VELOCITY);
    latest->report.mission_item =
        vehicle->on_mission && vehicle->current_item >= 0 ? (double)vehicle->current_item : NAN;
    return uavs_latest_commit(latest, position);
}

bool uavs_tlog_climb_is_reversed(const struct uavs_tlog_vehicle *vehicle)
{
    return vehicle->climb_evidence > CLIMB_EVIDENCE &&
           vehicle->climb_agreement < -vehicle->climb_evidence / 2;
}

/* Heights follow relative_alt, as alt steps when the GPS settles. But where home is moved to the
 * vehicle it is relative_alt that steps, and some senders leave it at 0. */
static double follow_height(struct uavs_tlog_vehicle *vehicle, double amsl_m, double relative_m,
                            double climb_mps)
{
    double rise_m = relative_m - vehicle->relative_m, amsl_rise_m = amsl_m - vehicle->amsl_m;
    bool home_moved = fabs(rise_m) > HOME_RESET_M && fabs(relative_m) < 1 && fabs(amsl_rise_m) < 1;
    if (!vehicle->has_height ||
        (!vehicle->has_relative && relative_m == 0 && fabs(amsl_rise_m) < MAX_AMSL_RISE_M)) {
        vehicle->ground_m = amsl_m - relative_m;
    } else if (home_moved) {
        vehicle->ground_m += amsl_rise_m - rise_m;
    } else if (uavs_latest_is_fresh(&vehicle->latest, vehicle->last_ns)) {
        /* Old releases of ArduCopter send vz positive up, which shows once the height changes. */
        vehicle->climb_agreement += climb_mps * rise_m;
        vehicle->climb_evidence += fabs(climb_mps * rise_m);
    }
    vehicle->has_height = true;
    vehicle->has_relative |= relative_m != 0;
    vehicle->relative_m = relative_m;
    vehicle->amsl_m = amsl_m;
    if (vehicle->has_relative) {
        vehicle->latest.report.home_m.z = vehicle->ground_m;
    }
    return vehicle->ground_m + relative_m;
}

double uavs_tlog_height_m(const struct uavs_tlog_vehicle *vehicle, double amsl_m)
{
    return vehicle->has_height ? amsl_m - vehicle->amsl_m + vehicle->ground_m + vehicle->relative_m
                               : amsl_m;
}

static enum uavs_status hear_global_position(struct uavs_tlog_vehicle *vehicle, const uint8_t *at)
{
    enum { BOOT_MS = 0, LAT = 4, ALT = 12, RELATIVE_ALT = 16, VX = 20, VY = 22, VZ = 24 };
    struct uavs_vec3 place = uavs_tlog_place_at(at + LAT, 0);
    if (place.x == 0 && place.y == 0) {
        uavs_intake_drop(vehicle->latest.intake, 1, "position", "without a fix");
        return UAVS_OK;
    }
    struct uavs_vec3 velocity_mps = uavs_scale(
        uavs_from_ned(uavs_i16_at(at + VX), uavs_i16_at(at + VY), uavs_i16_at(at + VZ)), CENTI);
    place.z = follow_height(vehicle, uavs_i32_at(at + ALT) * MILLI,
                            uavs_i32_at(at + RELATIVE_ALT) * MILLI, velocity_mps.z);
    velocity_mps.z = uavs_tlog_climb_is_reversed(vehicle) ? 0 - velocity_mps.z : velocity_mps.z;
    return report(vehicle, (int64_t)uavs_u32_at(at + BOOT_MS) * UAVS_NS_PER_MS, place,
                  velocity_mps);
}

static enum uavs_status hear_local_position(struct uavs_tlog_vehicle *vehicle, const uint8_t *at)
{
    enum { BOOT_MS = 0, X = 4, VX = 16 };
    vehicle->local_m = uavs_tlog_ned_at(at + X);
    vehicle->local_mps = uavs_tlog_ned_at(at + VX);
    vehicle->local_ns = vehicle->latest.now_ns;
    if (vehicle->latest.intake->source != UAVS_TLOG_LOCAL) {
        return UAVS_OK;
    }
    return report(vehicle, (int64_t)uavs_u32_at(at + BOOT_MS) * UAVS_NS_PER_MS, vehicle->local_m,
                  vehicle->local_mps);
}

/* Its time may count from boot or from 1970, so the stamps serve instead. */
static enum uavs_status hear_gps(struct uavs_tlog_vehicle *vehicle, const uint8_t *at)
{
    enum { LAT = 8, ALT = 16, SPEED = 24, COURSE = 26, FIX = 28, FIX_3D = 3 };
    if (at[FIX] < FIX_3D) {
        return UAVS_OK;
    }
    bool known = uavs_u16_at(at + SPEED) != UINT16_MAX && uavs_u16_at(at + COURSE) != UINT16_MAX;
    double speed_mps = known ? uavs_u16_at(at + SPEED) * CENTI : NAN;
    double course_rad = uavs_u16_at(at + COURSE) * CENTI * UAVS_DEGREE;
    return report(vehicle, 0, uavs_tlog_place_at(at + LAT, uavs_i32_at(at + ALT) * MILLI),
                  (struct uavs_vec3){speed_mps * uavs_sin(course_rad),
                                     speed_mps * uavs_cos(course_rad), NAN});
}

enum uavs_status uavs_tlog_hear_position(struct uavs_tlog_vehicle *vehicle,
                                         const struct uavs_mavlink_frame *frame)
{
    int source = vehicle->latest.intake->source;
    if (frame->id == UAVS_MAV_LOCAL_POSITION_NED) {
        return hear_local_position(vehicle, frame->payload);
    }
    if (frame->id == UAVS_MAV_GPS_RAW_INT) {
        return source == UAVS_TLOG_GPS ? hear_gps(vehicle, frame->payload) : UAVS_OK;
    }
    return source == UAVS_TLOG_GLOBAL ? hear_global_position(vehicle, frame->payload) : UAVS_OK;
}
