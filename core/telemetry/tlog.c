/* Hands each frame of a .tlog to the vehicle that it is from. */
#include "telemetry/tlog.h"

#include <stdlib.h>

#include "telemetry/tlog_records.h"

enum { IDS = 256 };

struct uavs_tlog {
    struct uavs_intake *intake;
    struct uavs_tlog_vehicle *vehicles[IDS];
    uint8_t roles[IDS][IDS]; /* by system and component, from their heartbeats */
};

/* The system that a part of a mission is sent to, or -1. */
static int mission_target(const struct uavs_mavlink_frame *frame)
{
    enum { IN_ITEM = 32, IN_COUNT = 2 };
    if (frame->id == UAVS_MAV_MISSION_ITEM || frame->id == UAVS_MAV_MISSION_ITEM_INT) {
        return frame->payload[IN_ITEM];
    }
    return frame->id == UAVS_MAV_MISSION_COUNT ? frame->payload[IN_COUNT] : -1;
}

enum uavs_status uavs_tlog_hear(struct uavs_tlog *log, int64_t stamp_ns,
                                const struct uavs_mavlink_frame *frame)
{
    uavs_intake_utc(log->intake, stamp_ns, stamp_ns);
    if (!uavs_tlog_is_from_autopilot(frame, &log->roles[frame->system][frame->component])) {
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
    if (roles[vehicle->component] == UAVS_BYSTANDER ||
        (!vehicle->pinned && roles[vehicle->component] == UAVS_UNTOLD) ||
        (roles[vehicle->component] == UAVS_UNTOLD && roles[frame->component] == UAVS_AUTOPILOT)) {
        vehicle->component = frame->component;
    }
    return vehicle->component == frame->component ? uavs_tlog_vehicle_hear(vehicle, stamp_ns, frame)
                                                  : UAVS_OK;
}

static enum uavs_status read_records(struct uavs_tlog *log)
{
    struct uavs_intake *intake = log->intake;
    struct uavs_tlog_records records = {intake->stream, .stamp_us = NAN};
    while (uavs_tlog_next(&records)) {
        if (records.verdict == UAVS_MAVLINK_GOOD) {
            UAVS_TRY(uavs_tlog_hear(log, uavs_log_time_ns(records.stamp_us, UAVS_NS_PER_US),
                                    &records.frame));
        }
    }
    uavs_intake_drop(intake, records.corrupt_frames, "frame", "with a bad checksum");
    uavs_intake_drop(intake, records.damaged_bytes, "byte", "of damaged records");
    uavs_intake_drop(intake, records.torn, "record", "cut off by the end of the log");
    return UAVS_OK;
}

struct uavs_tlog *uavs_tlog_open(struct uavs_intake *intake)
{
    struct uavs_tlog *log = calloc(1, sizeof *log);
    if (log) {
        log->intake = intake;
        intake->geodetic = intake->source != UAVS_TLOG_LOCAL;
    }
    return log;
}

struct uavs_track *uavs_tlog_track_for(const struct uavs_tlog *log,
                                       const struct uavs_mavlink_frame *frame)
{
    uint8_t role = log->roles[frame->system][frame->component];
    int system = uavs_tlog_is_from_autopilot(frame, &role) ? frame->system : mission_target(frame);
    return system >= 0 && log->vehicles[system] ? log->vehicles[system]->latest.track : NULL;
}

void uavs_tlog_close(struct uavs_tlog *log, bool warns)
{
    bool any = false;
    for (size_t i = 0; log && i < IDS && warns; i++) {
        any |= log->vehicles[i] && log->vehicles[i]->pinned;
    }
    for (size_t i = 0; log && i < IDS; i++) {
        if (any && log->vehicles[i]) {
            uavs_tlog_vehicle_finish(log->vehicles[i]);
        }
        free(log->vehicles[i]);
    }
    free(log);
}

static enum uavs_status read_tlog(struct uavs_intake *intake)
{
    struct uavs_tlog *log = uavs_tlog_open(intake);
    enum uavs_status status = log ? read_records(log) : uavs_no_memory(intake->err);
    uavs_tlog_close(log, status == UAVS_OK);
    return status;
}

const struct uavs_log_reader uavs_tlog_format = {
    .name = "MAVLink",
    .sniff = uavs_tlog_sniff,
    .read = read_tlog,
    .fallbacks = UAVS_TLOG_GPS,
};
