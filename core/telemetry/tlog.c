/* The records of a .tlog, and which of their senders are vehicles. */
#include "telemetry/tlog.h"

#include <stdlib.h>

enum {
    STAMP = UAVS_TLOG_STAMP_BYTES,
    LOOK_AHEAD = 2 * STAMP + UAVS_MAVLINK_MAX_FRAME + 1, /* to the next record's start byte */
    IDS = 256,
};

#define WILD_STAMP_US 10e6

enum role { UNTOLD, AUTOPILOT, BYSTANDER };

struct tlog {
    struct uavs_intake *intake;
    struct uavs_tlog_vehicle *vehicles[IDS];
    uint8_t roles[IDS][IDS]; /* by system and component, from their heartbeats */
    double stamp_us;         /* of the last record; NaN before it */
};

static bool is_start(uint8_t byte)
{
    return byte == UAVS_MAVLINK_1_START || byte == UAVS_MAVLINK_2_START;
}

static enum uavs_mavlink_verdict decode_record(const uint8_t *at, size_t size,
                                               struct uavs_mavlink_frame *frame, size_t *length)
{
    size_t frame_size = 0;
    enum uavs_mavlink_verdict verdict =
        size > STAMP ? uavs_mavlink_decode(at + STAMP, size - STAMP, frame, &frame_size)
                     : UAVS_MAVLINK_SHORT;
    *length = STAMP + frame_size;
    return verdict;
}

/* A good frame after the first stamp, or two records in a row, tell a .tlog from noise. */
static bool sniff(const uint8_t *head, size_t size)
{
    struct uavs_mavlink_frame frame;
    size_t length = 0, next = 0;
    for (size_t at = 0; at < size; at++) {
        if (decode_record(head + at, size - at, &frame, &length) == UAVS_MAVLINK_GOOD &&
            (at == 0 || decode_record(head + at + length, size - at - length, &frame, &next) ==
                            UAVS_MAVLINK_GOOD)) {
            return true;
        }
    }
    return false;
}

/* By MAV_COMPONENT: a radio, or the range of cameras, gimbals, ground stations and companions. */
static bool has_bystanders_id(const struct uavs_mavlink_frame *frame)
{
    enum { RADIO = 68, FIRST_PERIPHERAL = 100, LAST_PERIPHERAL = 199, GROUND_SYSTEM = 255 };
    return frame->system == GROUND_SYSTEM || frame->component == RADIO ||
           (frame->component >= FIRST_PERIPHERAL && frame->component <= LAST_PERIPHERAL);
}

static enum role role_in_heartbeat(const struct uavs_mavlink_frame *frame)
{
    enum { TYPE = 4, KIND_OF_AUTOPILOT = 5, NO_AUTOPILOT = 8 };
    enum { TRACKER = 5, GROUND_STATION = 6, COMPANION = 18, GIMBAL = 26, ADSB = 27, CAMERA = 30 };
    int type = frame->payload[TYPE];
    if (type == TRACKER || type == GROUND_STATION || type == COMPANION || type == GIMBAL ||
        type == ADSB || type == CAMERA) {
        return BYSTANDER;
    }
    /* A bridge to an aircraft that does not speak MAVLink names an airframe but no autopilot. */
    bool bridge = uavs_rotors_of(type) > 0 && !has_bystanders_id(frame);
    return frame->payload[KIND_OF_AUTOPILOT] != NO_AUTOPILOT || bridge ? AUTOPILOT : BYSTANDER;
}

static bool is_from_autopilot(struct tlog *log, const struct uavs_mavlink_frame *frame)
{
    uint8_t *role = &log->roles[frame->system][frame->component];
    if (frame->id == UAVS_MAV_HEARTBEAT) {
        *role = (uint8_t)role_in_heartbeat(frame);
    }
    return *role == UNTOLD ? !has_bystanders_id(frame) : *role == AUTOPILOT;
}

/* The system that a part of a mission is sent to, or -1. */
static int mission_target(const struct uavs_mavlink_frame *frame)
{
    enum { IN_ITEM = 32, IN_COUNT = 2 };
    if (frame->id == UAVS_MAV_MISSION_ITEM || frame->id == UAVS_MAV_MISSION_ITEM_INT) {
        return frame->payload[IN_ITEM];
    }
    return frame->id == UAVS_MAV_MISSION_COUNT ? frame->payload[IN_COUNT] : -1;
}

static enum uavs_status route(struct tlog *log, const struct uavs_mavlink_frame *frame)
{
    int64_t stamp_ns = uavs_log_time_ns(log->stamp_us, UAVS_NS_PER_US);
    uavs_intake_utc(log->intake, stamp_ns, stamp_ns);
    if (!is_from_autopilot(log, frame)) {
        int target = mission_target(frame);
        return target >= 0 && log->vehicles[target]
                   ? uavs_tlog_vehicle_hear(log->vehicles[target], stamp_ns, frame)
                   : UAVS_OK;
    }

    struct uavs_tlog_vehicle *vehicle = log->vehicles[frame->system];
    if (!vehicle) {
        vehicle = log->vehicles[frame->system] = malloc(sizeof *vehicle);
        if (!vehicle) {
            return uavs_no_memory(log->intake->err);
        }
        UAVS_TRY(uavs_tlog_vehicle_start(vehicle, log->intake, frame->system));
        vehicle->component = frame->component;
    }
    /* A system speaks through one component, and one that says it is the autopilot comes first. */
    const uint8_t *roles = log->roles[frame->system];
    if (roles[vehicle->component] == BYSTANDER ||
        (!vehicle->pinned && roles[vehicle->component] == UNTOLD) ||
        (roles[vehicle->component] == UNTOLD && roles[frame->component] == AUTOPILOT)) {
        vehicle->component = frame->component;
    }
    return vehicle->component == frame->component ? uavs_tlog_vehicle_hear(vehicle, stamp_ns, frame)
                                                  : UAVS_OK;
}

/* No checksum covers a stamp. One that is far from both of its neighbours is passed over. */
static void take_stamp(struct tlog *log, const uint8_t *record, size_t length, size_t size)
{
    double stamp_us = (double)uavs_tlog_stamp_us(record);
    if (fabs(stamp_us - log->stamp_us) > WILD_STAMP_US && size >= length + STAMP) {
        double next_us = (double)uavs_tlog_stamp_us(record + length);
        if (fabs(next_us - log->stamp_us) < WILD_STAMP_US) {
            return;
        }
    }
    log->stamp_us = stamp_us;
}

/* Skips at least a byte, and on to the next record whose checksum holds. */
static void resynchronise(struct uavs_intake *intake, bool torn)
{
    struct uavs_stream *stream = intake->stream;
    struct uavs_mavlink_frame frame;
    size_t skipped = 0, size, length;
    do {
        stream->at++;
        skipped++;
        size = uavs_stream_peek(stream, LOOK_AHEAD);
    } while (size > 0 && decode_record(stream->at, size, &frame, &length) != UAVS_MAVLINK_GOOD);
    if (torn && size == 0) {
        uavs_intake_drop(intake, 1, "record", "cut off by the end of the log");
    } else {
        uavs_intake_drop(intake, skipped, "byte", "of damaged records");
    }
}

static enum uavs_status read_records(struct tlog *log)
{
    struct uavs_stream *stream = log->intake->stream;
    struct uavs_mavlink_frame frame;
    size_t size, length;
    while ((size = uavs_stream_peek(stream, LOOK_AHEAD)) > 0) {
        enum uavs_mavlink_verdict verdict = decode_record(stream->at, size, &frame, &length);
        if (verdict == UAVS_MAVLINK_GOOD) {
            take_stamp(log, stream->at, length, size);
            stream->at += length;
            UAVS_TRY(route(log, &frame));
            continue;
        }
        if (verdict == UAVS_MAVLINK_CORRUPT) {
            uavs_intake_drop(log->intake, 1, "frame", "with a bad checksum");
        }
        /* Without a checksum to vouch for its length, a frame must end where a record starts. */
        bool framed = verdict == UAVS_MAVLINK_CORRUPT || verdict == UAVS_MAVLINK_UNKNOWN;
        if (framed &&
            (size == length || (size > length + STAMP && is_start(stream->at[length + STAMP])))) {
            stream->at += length;
        } else {
            resynchronise(log->intake, verdict == UAVS_MAVLINK_SHORT);
        }
    }
    return UAVS_OK;
}

static enum uavs_status read_tlog(struct uavs_intake *intake)
{
    struct tlog *log = calloc(1, sizeof *log);
    if (!log) {
        return uavs_no_memory(intake->err);
    }
    log->intake = intake;
    log->stamp_us = NAN;
    intake->geodetic = intake->source != UAVS_TLOG_LOCAL;
    enum uavs_status status = read_records(log);

    bool any = false;
    for (size_t i = 0; i < IDS && status == UAVS_OK; i++) {
        any |= log->vehicles[i] && log->vehicles[i]->pinned;
    }
    for (size_t i = 0; i < IDS; i++) {
        if (any && log->vehicles[i]) {
            uavs_tlog_vehicle_finish(log->vehicles[i]);
        }
        free(log->vehicles[i]);
    }
    free(log);
    return status;
}

const struct uavs_format uavs_tlog_format = {
    .name = "MAVLink",
    .sniff = sniff,
    .read = read_tlog,
    .fallbacks = UAVS_TLOG_GPS,
};
