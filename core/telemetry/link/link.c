/* Sorts a .tlog's frames by sender. */
#include "telemetry/link/link.h"

#include <stdio.h>
#include <stdlib.h>

#include "telemetry/autopilot.h"
#include "telemetry/bytes.h"
#include "telemetry/tlog_records.h"

enum { IDS = 256, CHECKED_IDS = 512 };

struct sorter {
    struct uavs_link_log *log;
    const char *path;
    struct uavs_error *err;
    uint32_t places[IDS][IDS]; /* of the talkers, and one more */
    struct uavs_dialogue dialogue;
    size_t good[CHECKED_IDS], corrupt[CHECKED_IDS]; /* frames, by message */
    double zero_us, last_us;
};

/* The Unix time of the first valid position, or NaN. */
static double start_us(const struct uavs_stream *stream, const char *path)
{
    char copy[sizeof "/dev/fd/2147483647"];
    snprintf(copy, sizeof copy, "/dev/fd/%d", stream->fd);
    struct uavs_log log = {.path = stream->once ? copy : path};
    struct uavs_recording recording;
    struct uavs_error unheard = {0};
    bool placed = uavs_recording_stream(&recording, &log, 1, NULL, (struct uavs_report_sink){0},
                                        &unheard) == UAVS_OK;
    int64_t utc_us = recording.start_utc_ns / UAVS_NS_PER_US;
    placed = placed && recording.has_utc;
    uavs_recording_free(&recording);
    uavs_error_free(&unheard);
    return placed ? (double)utc_us : NAN;
}

/* Time never runs back: a small step stands still, and after a large one the log goes on. */
static int64_t time_of(struct sorter *sorter, double stamp_us)
{
    const double jitter_us = 10e6, farthest_us = 1e15;
    sorter->zero_us = isnan(sorter->zero_us) ? stamp_us : sorter->zero_us;
    double back_us = sorter->last_us - (stamp_us - sorter->zero_us);
    if (back_us > jitter_us) {
        uavs_warn(sorter->err, UAVS_IN_FILE(sorter->path),
                  "its clock is set back; the times after that go on from those before it");
        sorter->zero_us -= back_us;
    }
    sorter->last_us = uavs_max(sorter->last_us, stamp_us - sorter->zero_us);
    return (int64_t)uavs_clamp(sorter->last_us, -farthest_us, farthest_us) * UAVS_NS_PER_US;
}

static uint32_t boot_ms_in(const struct uavs_mavlink_frame *frame)
{
    enum { IN_SYSTEM_TIME = 8 };
    switch (frame->id) {
    case UAVS_MAV_SYSTEM_TIME:
        return uavs_u32_at(frame->payload + IN_SYSTEM_TIME);
    case UAVS_MAV_ATTITUDE:
    case UAVS_MAV_ATTITUDE_QUATERNION:
    case UAVS_MAV_LOCAL_POSITION_NED:
    case UAVS_MAV_GLOBAL_POSITION_INT:
        return uavs_u32_at(frame->payload);
    default:
        return 0;
    }
}

static struct uavs_talker *talker_of(struct sorter *sorter, const struct uavs_mavlink_frame *frame)
{
    struct uavs_link_log *log = sorter->log;
    uint32_t *place = &sorter->places[frame->system][frame->component];
    if (!*place) {
        if (!UAVS_RESERVE(log->talkers, log->capacity, log->ntalkers + 1)) {
            return NULL;
        }
        log->talkers[log->ntalkers++] =
            (struct uavs_talker){.system = frame->system, .component = frame->component};
        *place = (uint32_t)log->ntalkers;
    }
    return &log->talkers[*place - 1];
}

/* False when memory runs out. */
static bool take(struct sorter *sorter, const struct uavs_tlog_records *records)
{
    const struct uavs_mavlink_frame *frame = &records->frame;
    struct uavs_talker *talker = talker_of(sorter, frame);
    if (!talker || !UAVS_RESERVE(talker->frames, talker->frames_capacity, talker->nframes + 1) ||
        !UAVS_RESERVE(talker->trips, talker->trips_capacity, talker->ntrips + 1)) {
        return false;
    }
    bool good = records->verdict == UAVS_MAVLINK_GOOD;
    int64_t time_ns = time_of(sorter, records->stamp_us);
    talker->frames[talker->nframes++] =
        (struct uavs_heard){time_ns,
                            frame->id,
                            good ? boot_ms_in(frame) : 0,
                            .checksum = frame->checksum,
                            .number = frame->sequence,
                            .corrupt = records->verdict == UAVS_MAVLINK_CORRUPT};
    if (records->verdict != UAVS_MAVLINK_UNKNOWN) {
        (good ? sorter->good : sorter->corrupt)[frame->id % CHECKED_IDS]++;
    }
    if (good) {
        talker->is_proven = true;
        talker->is_vehicle = uavs_tlog_is_from_autopilot(frame, &talker->role);
        int64_t length_ns = uavs_dialogue_hear(&sorter->dialogue, frame, time_ns);
        talker->trips[talker->ntrips] = (struct uavs_round_trip){time_ns, length_ns};
        talker->ntrips += length_ns >= 0;
    }
    return true;
}

/* A message that fails its checksum again and again, and never passes, is of another dialect. The
 * other frames that fail were not received. */
static size_t drop_corrupt(const struct sorter *sorter, struct uavs_talker *talker)
{
    enum { AGAIN_AND_AGAIN = 3 };
    size_t kept = 0, all = talker->nframes;
    for (size_t i = 0; talker->is_proven && i < all; i++) {
        size_t id = talker->frames[i].id % CHECKED_IDS;
        if (!talker->frames[i].corrupt ||
            (sorter->good[id] == 0 && sorter->corrupt[id] >= AGAIN_AND_AGAIN)) {
            talker->frames[kept++] = talker->frames[i];
        }
    }
    talker->nframes = kept;
    return all - kept;
}

static int by_address(const void *left, const void *right)
{
    const struct uavs_talker *a = left, *b = right;
    return a->system != b->system ? a->system - b->system : a->component - b->component;
}

static enum uavs_status sort_records(struct sorter *sorter, struct uavs_stream *stream)
{
    struct uavs_link_log *log = sorter->log;
    struct uavs_where at = UAVS_IN_FILE(sorter->path);
    size_t size = uavs_stream_peek(stream, UAVS_SNIFF_BYTES), dropped = 0;
    if (!stream->failure &&
        !uavs_tlog_sniff(stream->at, size < UAVS_SNIFF_BYTES ? size : UAVS_SNIFF_BYTES)) {
        return uavs_fail(sorter->err, UAVS_EINPUT, at,
                         "it is no MAVLink tlog, and only those have a link's sequence numbers; "
                         "give the ground station's log");
    }
    sorter->zero_us = start_us(stream, sorter->path);
    sorter->last_us = -INFINITY;
    struct uavs_tlog_records records = {stream, .stamp_us = NAN};
    while (uavs_tlog_next(&records)) {
        if (!take(sorter, &records)) {
            return uavs_no_memory(sorter->err);
        }
    }
    if (stream->failure) {
        return uavs_fail(sorter->err, UAVS_EIO, at, "cannot read it: %s",
                         strerror(stream->failure));
    }
    for (size_t i = 0; i < log->ntalkers; i++) {
        dropped += drop_corrupt(sorter, &log->talkers[i]);
        uavs_follow_numbers(&log->talkers[i]);
    }
    if (log->ntalkers > 0) {
        qsort(log->talkers, log->ntalkers, sizeof *log->talkers, by_address);
    }
    if (dropped > 0 || records.damaged_bytes > 0) {
        uavs_warn(sorter->err, at,
                  "dropped %zu of its frames and %zu other bytes as damaged; they count as lost",
                  dropped, records.damaged_bytes);
    }
    return UAVS_OK;
}

enum uavs_status uavs_link_log_read(struct uavs_link_log *log, const char *path,
                                    struct uavs_error *err)
{
    *log = (struct uavs_link_log){0};
    struct sorter *sorter = calloc(1, sizeof *sorter);
    if (!sorter) {
        return uavs_no_memory(err);
    }
    sorter->log = log;
    sorter->path = path;
    sorter->err = err;
    struct uavs_stream stream;
    enum uavs_status status = uavs_stream_open(&stream, path, NULL, err);
    if (status == UAVS_OK) {
        status = sort_records(sorter, &stream);
    }
    uavs_stream_close(&stream);
    free(sorter);
    return status;
}

void uavs_link_log_free(struct uavs_link_log *log)
{
    for (size_t i = 0; i < log->ntalkers; i++) {
        free(log->talkers[i].frames);
        free(log->talkers[i].trips);
    }
    free(log->talkers);
    *log = (struct uavs_link_log){0};
}
