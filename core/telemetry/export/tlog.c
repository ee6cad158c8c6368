/* A ground station's log of MAVLink 2. Fields are added in wire order, by falling size
 * (mavlink.io/en/messages/common.html). */
#include <stdlib.h>
#include <string.h>

#include "telemetry/bytes.h"
#include "telemetry/export/export.h"
#include "telemetry/mavlink.h"

enum { MOST_SYSTEMS = 254 }; /* 255 is a ground station's */
enum { NS_PER_US = 1000, NS_PER_MS = 1000000 };

static const double E7_PER_DEGREE = 1e7;
static const double MILLI = 1e3;
static const double CENTI = 1e2;

/* A flight without a date starts at the GPS epoch, 1980-01-06, as an unset receiver does. */
static const int64_t UNDATED_NS = INT64_C(315964800) * UAVS_NS_PER_S;

struct system {
    bool used;
    size_t track;
    uint8_t sequence;
    int64_t next_beat_ns;
    struct uavs_report last;
};

struct tlog {
    FILE *out;
    struct uavs_geodetic origin;
    struct system systems[MOST_SYSTEMS + 1];
    /* The report and the message that are being written. */
    const struct uavs_report *report;
    uint64_t stamp_us;
    struct uavs_mavlink_frame frame;
};

static uint8_t *add(struct tlog *tlog, size_t size)
{
    tlog->frame.length += size;
    return tlog->frame.payload + tlog->frame.length - size;
}

/* The nearest whole number in a range, or `unknown` for NaN. */
static int64_t whole(double number, double low, double high, int64_t unknown)
{
    return isnan(number) ? unknown : llrint(uavs_clamp(number, low, high));
}

static void add_i32(struct tlog *tlog, double number)
{
    uavs_put_u32(add(tlog, sizeof(int32_t)), (uint32_t)whole(number, INT32_MIN, INT32_MAX, 0));
}

static void add_16(struct tlog *tlog, int64_t number)
{
    uavs_put_u16(add(tlog, sizeof(uint16_t)), (uint16_t)number);
}

static void add_8(struct tlog *tlog, int64_t number)
{
    *add(tlog, 1) = (uint8_t)number;
}

static void add_float(struct tlog *tlog, double number)
{
    uavs_put_f32(add(tlog, sizeof(float)), (float)number);
}

static void add_boot_ms(struct tlog *tlog)
{
    uavs_put_u32(add(tlog, sizeof(uint32_t)),
                 (uint32_t)((tlog->report->time_ns + NS_PER_MS / 2) / NS_PER_MS));
}

/* Adds latitude and longitude, and gives the altitude. */
static double add_place(struct tlog *tlog, struct uavs_vec3 at_m)
{
    struct uavs_geodetic place = uavs_to_geodetic(tlog->origin, at_m);
    add_i32(tlog, place.lat_deg * E7_PER_DEGREE);
    add_i32(tlog, place.lon_deg * E7_PER_DEGREE);
    return place.alt_m;
}

static void send(struct tlog *tlog, enum uavs_mavlink_id id)
{
    struct uavs_mavlink_frame *frame = &tlog->frame;
    uint8_t record[UAVS_TLOG_STAMP_BYTES + UAVS_MAVLINK_MAX_FRAME];
    frame->id = id;
    frame->sequence = tlog->systems[frame->system].sequence++;
    uavs_tlog_put_stamp(record, tlog->stamp_us);
    size_t size = uavs_mavlink_encode(frame, record + UAVS_TLOG_STAMP_BYTES);
    fwrite(record, 1, UAVS_TLOG_STAMP_BYTES + size, tlog->out);
    memset(frame->payload, 0, frame->length);
    frame->length = 0;
}

static void send_heartbeat(struct tlog *tlog, int rotors)
{
    enum { GENERIC = 0, QUADROTOR = 2, HEXAROTOR = 13, OCTOROTOR = 14 };
    enum { ARMED_FLAG = 128, STANDBY = 3, ACTIVE = 4, PROTOCOL = 3 };
    bool armed = tlog->report->armed != 0;
    add_i32(tlog, 0); /* custom_mode */
    add_8(tlog, rotors < 0    ? GENERIC
                : rotors == 6 ? HEXAROTOR
                : rotors == 8 ? OCTOROTOR
                              : QUADROTOR);
    add_8(tlog, GENERIC); /* autopilot */
    add_8(tlog, armed ? ARMED_FLAG : 0);
    add_8(tlog, armed ? ACTIVE : STANDBY);
    add_8(tlog, PROTOCOL);
    send(tlog, UAVS_MAV_HEARTBEAT);
}

static void send_name(struct tlog *tlog, const char *name)
{
    enum { INFO = 6, TEXT_BYTES = 50 };
    add_8(tlog, INFO);
    snprintf((char *)add(tlog, TEXT_BYTES), TEXT_BYTES, "vehicle %s", name);
    send(tlog, UAVS_MAV_STATUSTEXT);
}

static void send_home(struct tlog *tlog)
{
    add_i32(tlog, add_place(tlog, tlog->report->home_m) * MILLI);
    add(tlog, 3 * sizeof(float)); /* home is the zero of the vehicle's local frame */
    add_float(tlog, 1);           /* on level ground */
    add(tlog, 6 * sizeof(float)); /* and has no approach */
    send(tlog, UAVS_MAV_HOME_POSITION);
}

static void send_battery(struct tlog *tlog)
{
    const struct uavs_report *report = tlog->report;
    add(tlog, 3 * sizeof(uint32_t) + sizeof(uint16_t)); /* sensors and load */
    add_16(tlog, whole(report->voltage_v * MILLI, 0, UINT16_MAX, UINT16_MAX));
    add_16(tlog, whole(report->current_a * CENTI, 0, INT16_MAX, -1));
    add(tlog, 6 * sizeof(uint16_t)); /* counts of errors */
    add_8(tlog, whole(report->battery * CENTI, 0, CENTI, -1));
    send(tlog, UAVS_MAV_SYS_STATUS);
}

/* Gives the yaw. */
static double send_attitude(struct tlog *tlog)
{
    /* The same turn, of forward-right-down in north-east-down, times the square root of 2. */
    const double *q = tlog->report->attitude;
    double w = q[0] + q[3];
    double x = q[1] + q[2];
    double y = q[1] - q[2];
    double z = q[0] - q[3];
    double yaw_rad = uavs_atan2(w * z + x * y, 1 - y * y - z * z);
    add_boot_ms(tlog);
    add_float(tlog, uavs_atan2(w * x + y * z, 1 - x * x - y * y));
    add_float(tlog, uavs_asin(uavs_clamp(w * y - z * x, -1, 1)));
    add_float(tlog, yaw_rad);
    add(tlog, 3 * sizeof(float)); /* rates */
    send(tlog, UAVS_MAV_ATTITUDE);
    return yaw_rad;
}

static bool is_known(struct uavs_vec3 vector)
{
    return !isnan(vector.x + vector.y + vector.z);
}

static void send_target(struct tlog *tlog)
{
    enum { NO_POSITION = 0x007, NO_VELOCITY = 0x038, NO_ACCELERATION_OR_YAW = 0xdc0 };
    enum { FRAME_GLOBAL_INT = 5 };
    const struct uavs_report *report = tlog->report;
    bool placed = is_known(report->target_position_m);
    bool moving = is_known(report->target_velocity_mps);
    struct uavs_vec3 velocity_mps = moving ? report->target_velocity_mps : (struct uavs_vec3){0};
    add_boot_ms(tlog);
    add_float(tlog, add_place(tlog, placed ? report->target_position_m : report->position_m));
    add_float(tlog, velocity_mps.y);
    add_float(tlog, velocity_mps.x);
    add_float(tlog, -velocity_mps.z);
    add(tlog, 5 * sizeof(float));
    add_16(tlog, NO_ACCELERATION_OR_YAW | (placed ? 0 : NO_POSITION) | (moving ? 0 : NO_VELOCITY));
    add_8(tlog, FRAME_GLOBAL_INT);
    send(tlog, UAVS_MAV_POSITION_TARGET_GLOBAL_INT);
}

static void send_position(struct tlog *tlog, const struct uavs_report *last, double yaw_rad)
{
    const double turn_cdeg = 36000;
    const struct uavs_report *report = tlog->report;
    /* The message cannot say "unknown", so the last step stands in. */
    struct uavs_vec3 velocity_mps = report->velocity_mps;
    if (!is_known(velocity_mps) && report->time_ns > last->time_ns) {
        velocity_mps = uavs_scale(uavs_sub(report->position_m, last->position_m),
                                  1 / uavs_seconds(report->time_ns - last->time_ns));
    }
    add_boot_ms(tlog);
    add_i32(tlog, add_place(tlog, report->position_m) * MILLI);
    add_i32(tlog, (report->position_m.z - report->home_m.z) * MILLI);
    add_16(tlog, whole(velocity_mps.y * CENTI, -INT16_MAX, INT16_MAX, 0));
    add_16(tlog, whole(velocity_mps.x * CENTI, -INT16_MAX, INT16_MAX, 0));
    add_16(tlog, whole(-velocity_mps.z * CENTI, -INT16_MAX, INT16_MAX, 0));
    double heading_cdeg = fmod(rint(yaw_rad / UAVS_DEGREE * CENTI) + turn_cdeg, turn_cdeg);
    add_16(tlog, whole(heading_cdeg, 0, turn_cdeg, UINT16_MAX));
    send(tlog, UAVS_MAV_GLOBAL_POSITION_INT);
}

/* A vehicle that is named by a free system id keeps it; others take the lowest. 0 if none is left.
 */
static uint8_t system_of(const struct tlog *tlog, const struct uavs_track *track)
{
    uint8_t lowest_free = 0;
    for (uint8_t id = MOST_SYSTEMS; id > 0; id--) {
        if (tlog->systems[id].used && tlog->systems[id].track == track->number) {
            return id;
        }
        lowest_free = tlog->systems[id].used ? lowest_free : id;
    }
    char *end;
    long own = strtol(track->name, &end, 10);
    return !*end && own > 0 && own <= MOST_SYSTEMS && !tlog->systems[own].used ? (uint8_t)own
                                                                               : lowest_free;
}

static void send_report(struct tlog *tlog, struct system *system, const struct uavs_track *track)
{
    const struct uavs_report *report = tlog->report;
    bool first = !system->used;
    if (first) {
        *system = (struct system){true, track->number, .last = *report};
    }
    bool beats = report->time_ns >= system->next_beat_ns;
    if (beats || (report->armed == 0) != (system->last.armed == 0)) {
        send_heartbeat(tlog, track->rotors);
        system->next_beat_ns = (report->time_ns / UAVS_NS_PER_S + 1) * UAVS_NS_PER_S;
    }
    if (first) {
        send_name(tlog, track->name);
    }
    if (beats && is_known(report->home_m)) {
        send_home(tlog);
    }
    if (!isnan(report->battery) || !isnan(report->voltage_v) || !isnan(report->current_a)) {
        send_battery(tlog);
    }
    if (is_known(report->target_position_m) || is_known(report->target_velocity_mps)) {
        send_target(tlog);
    }
    /* The position comes last, as a reader joins it with what came before. */
    send_position(tlog, &system->last, isnan(report->attitude[0]) ? NAN : send_attitude(tlog));
    system->last = *report;
}

static enum uavs_status take(struct uavs_export *export, const struct uavs_track *track,
                             const struct uavs_report *report, struct uavs_error *err)
{
    enum { AUTOPILOT_COMPONENT = 1 };
    struct tlog *tlog = export->state;
    if (!tlog) {
        tlog = export->state = calloc(1, sizeof *tlog);
        if (!tlog) {
            return uavs_no_memory(err);
        }
        tlog->out = export->out;
        tlog->origin = uavs_export_origin(export, err);
        tlog->frame = (struct uavs_mavlink_frame){.version = 2, .component = AUTOPILOT_COMPONENT};
    }
    tlog->frame.system = system_of(tlog, track);
    if (tlog->frame.system == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(export->source),
                         "it has more than %d vehicles, which is all that MAVLink can tell apart; "
                         "use --format csv, or --vehicle",
                         MOST_SYSTEMS);
    }
    const struct uavs_recording *recording = export->recording;
    int64_t start_ns = recording->has_utc ? recording->start_utc_ns : UNDATED_NS;
    tlog->stamp_us = (uint64_t)(start_ns + report->time_ns) / NS_PER_US;
    tlog->report = report;
    send_report(tlog, &tlog->systems[tlog->frame.system], track);
    return UAVS_OK;
}

static void finish(struct uavs_export *export, struct uavs_error *err)
{
    (void)err;
    free(export->state);
}

const struct uavs_exporter uavs_tlog_exporter = {take, finish, .needs_order = true};
