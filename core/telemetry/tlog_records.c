#include "telemetry/tlog_records.h"

#include "telemetry/autopilot.h"

enum {
    STAMP = UAVS_TLOG_STAMP_BYTES,
    LOOK_AHEAD = 2 * STAMP + UAVS_MAVLINK_MAX_FRAME + 1, /* to the next record's start byte */
};

#define WILD_STAMP_US 10e6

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
bool uavs_tlog_sniff(const uint8_t *head, size_t size)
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

static enum uavs_tlog_role role_in_heartbeat(const struct uavs_mavlink_frame *frame)
{
    enum { TYPE = 4, KIND_OF_AUTOPILOT = 5, NO_AUTOPILOT = 8 };
    enum { TRACKER = 5, GROUND_STATION = 6, COMPANION = 18, GIMBAL = 26, ADSB = 27, CAMERA = 30 };
    int type = frame->payload[TYPE];
    if (type == TRACKER || type == GROUND_STATION || type == COMPANION || type == GIMBAL ||
        type == ADSB || type == CAMERA) {
        return UAVS_BYSTANDER;
    }
    /* A bridge to an aircraft that does not speak MAVLink names an airframe but no autopilot. */
    bool bridge = uavs_rotors_of(type) > 0 && !has_bystanders_id(frame);
    return frame->payload[KIND_OF_AUTOPILOT] != NO_AUTOPILOT || bridge ? UAVS_AUTOPILOT
                                                                       : UAVS_BYSTANDER;
}

bool uavs_tlog_is_from_autopilot(const struct uavs_mavlink_frame *frame, uint8_t *role)
{
    if (frame->id == UAVS_MAV_HEARTBEAT) {
        *role = (uint8_t)role_in_heartbeat(frame);
    }
    return *role == UAVS_UNTOLD ? !has_bystanders_id(frame) : *role == UAVS_AUTOPILOT;
}

/* No checksum covers a stamp. One that is far from both of its neighbours is passed over. */
static void take_stamp(struct uavs_tlog_records *records, const uint8_t *record, size_t length,
                       size_t size)
{
    double stamp_us = (double)uavs_tlog_stamp_us(record);
    if (fabs(stamp_us - records->stamp_us) > WILD_STAMP_US && size >= length + STAMP) {
        double next_us = (double)uavs_tlog_stamp_us(record + length);
        if (fabs(next_us - records->stamp_us) < WILD_STAMP_US) {
            return;
        }
    }
    records->stamp_us = stamp_us;
}

/* Skips at least a byte, and on to the next record whose checksum holds. */
static void resynchronise(struct uavs_tlog_records *records)
{
    struct uavs_stream *stream = records->stream;
    size_t skipped = 0, size, length;
    do {
        stream->at++;
        skipped++;
        size = uavs_stream_peek(stream, LOOK_AHEAD);
    } while (size > 0 &&
             decode_record(stream->at, size, &records->frame, &length) != UAVS_MAVLINK_GOOD);
    records->torn = records->verdict == UAVS_MAVLINK_SHORT && size == 0;
    records->damaged_bytes += records->torn ? 0 : skipped;
}

bool uavs_tlog_next(struct uavs_tlog_records *records)
{
    struct uavs_stream *stream = records->stream;
    size_t size, length;
    while ((size = uavs_stream_peek(stream, LOOK_AHEAD)) > 0) {
        enum uavs_mavlink_verdict verdict =
            decode_record(stream->at, size, &records->frame, &length);
        records->verdict = verdict;
        records->corrupt_frames += verdict == UAVS_MAVLINK_CORRUPT;
        /* Without a checksum to vouch for its length, a frame must end where a record starts. */
        bool framed =
            (verdict == UAVS_MAVLINK_CORRUPT || verdict == UAVS_MAVLINK_UNKNOWN) &&
            (size == length || (size > length + STAMP && is_start(stream->at[length + STAMP])));
        if (verdict == UAVS_MAVLINK_GOOD || framed) {
            take_stamp(records, stream->at, length, size);
            records->bytes = stream->at + STAMP;
            records->size = length - STAMP;
            stream->at += length;
            uavs_stream_fence(stream, stream->at);
            return true;
        }
        resynchronise(records);
    }
    return false;
}
