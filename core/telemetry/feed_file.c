/* A live run's recording: a .tlog with the run's own lines among its frames. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "base/upgrade.h"
#include "telemetry/feed.h"
#include "telemetry/tlog_records.h"

enum { DECIMAL = 10 };

/* That of the recording's format, or 0 for any other file. */
static unsigned long version_of(const char *path)
{
    struct uavs_stream stream;
    struct uavs_error unsaid = {0};
    struct uavs_mavlink_frame frame;
    char first[UAVS_LONGEST_FEED_LINE + 1] = "";
    if (uavs_stream_open(&stream, path, NULL, &unsaid) == UAVS_OK) {
        size_t size = uavs_stream_peek(&stream, UAVS_TLOG_STAMP_BYTES + UAVS_MAVLINK_MAX_FRAME);
        if (size > UAVS_TLOG_STAMP_BYTES &&
            uavs_mavlink_decode(stream.at + UAVS_TLOG_STAMP_BYTES, size - UAVS_TLOG_STAMP_BYTES,
                                &frame, &size) == UAVS_MAVLINK_GOOD) {
            const char *line = uavs_feed_line_in(&frame);
            snprintf(first, sizeof first, "%.*s", UAVS_LONGEST_FEED_LINE, line ? line : "");
        }
    }
    uavs_stream_close(&stream);
    uavs_error_free(&unsaid);
    size_t length = strlen(UAVS_FEED_MARK);
    return strncmp(first, UAVS_FEED_MARK, length) == 0 ? strtoul(first + length, NULL, DECIMAL) : 0;
}

bool uavs_feed_is_recorded(const struct uavs_log *log)
{
    struct stat about;
    return !log->name && !log->map && !log->has_offset && !uavs_is_standard(log->path) &&
           stat(log->path, &about) == 0 && S_ISREG(about.st_mode) && version_of(log->path) > 0;
}

static enum uavs_status push_records(struct uavs_feed *feed, struct uavs_stream *stream,
                                     const char *path, struct uavs_error *err)
{
    /* No checksum covers a stamp, and a live run writes something in each hour. */
    const double latest_us = 4e15, longest_silence_us = 6 * 3600e6;
    double last_us = latest_us;
    size_t doubted = 0;
    struct uavs_tlog_records records = {stream, .stamp_us = NAN};
    while (!feed->has_ended && uavs_tlog_next(&records)) {
        if (records.stamp_us > latest_us ||
            (feed->has_begun && records.stamp_us > last_us + longest_silence_us)) {
            doubted++;
        } else if (records.verdict == UAVS_MAVLINK_GOOD) {
            last_us = records.stamp_us;
            UAVS_TRY(uavs_feed_push(feed, (uint64_t)records.stamp_us, &records.frame, err));
        }
    }
    if (stream->failure) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(path), "cannot read it: %s",
                         strerror(stream->failure));
    }
    bool is_cut = feed->has_begun && !feed->has_ended; /* No line counts before the beginning. */
    if (doubted + records.corrupt_frames + records.damaged_bytes > 0 || is_cut) {
        uavs_warn(err, UAVS_IN_FILE(path), "it is %s, so its replay may differ from the live run",
                  is_cut ? "cut short" : "damaged");
    }
    return uavs_feed_finish(feed, err);
}

enum uavs_status uavs_feed_read(struct uavs_recording *recording, const char *path,
                                const struct uavs_geodetic *origin, struct uavs_error *err)
{
    UAVS_TRY(uavs_feed_open(recording, path, origin, false, err));
    unsigned long version = version_of(path);
    if (version > UAVS_FEED_VERSION) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path), UAVS_NEWER_FORMAT,
                         uavs_digits((double)version).text, UAVS_FEED_VERSION);
    }
    struct uavs_stream stream;
    enum uavs_status status = uavs_stream_open(&stream, path, NULL, err);
    if (status == UAVS_OK) {
        status = push_records(recording->feed, &stream, path, err);
    }
    uavs_stream_close(&stream);
    return status;
}
