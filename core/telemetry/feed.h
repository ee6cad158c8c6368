/* MAVLink frames, pushed one at a time, as growing tracks (uavs-live(7)). A live run pushes what it
 * records, and its replay pushes the recording, so the two are given the same at the same times. */
#ifndef UAVS_TELEMETRY_FEED_H
#define UAVS_TELEMETRY_FEED_H

#include "telemetry/feed_clock.h"
#include "telemetry/mavlink.h"

/* A report or an event that is due. */
struct uavs_feed_arrival {
    int64_t time_ns;
    uint32_t index; /* among the track's reports, or its events */
    uint8_t system;
    bool is_event;
};

/* What the live run itself has written among the frames. */
struct uavs_feed_line {
    int64_t time_ns;
    const char *text;
};

enum { UAVS_LONGEST_FEED_LINE = 240, UAVS_FEED_VERSION = 1 };
#define UAVS_FEED_MARK "uavs live "
#define UAVS_FEED_FIRST_LINE UAVS_FEED_MARK "1" /* marks a recording, and gives its version */
#define UAVS_FEED_LAST_LINE "end" /* and then the time, if the run was behind its clock */

struct uavs_feed {
    bool has_begun; /* the first position has come, and the recording has its clock and frame */
    bool is_local;  /* its positions are LOCAL_POSITION_NED */
    bool has_ended; /* with the last line, or the end of the file */
    int64_t end_ns; /* the run ends with the tick that holds this time */
    struct uavs_feed_clock clock;
    struct uavs_track tracks[UAVS_SYSTEM_IDS]; /* by system id; `number` is the order of arrival */
    struct uavs_feed_arrival *arrivals;        /* in order of time */
    size_t narrivals;
    size_t forgotten;             /* arrivals before those */
    struct uavs_feed_line *lines; /* in order of time */
    size_t nlines;
    struct uavs_live *live; /* who pushes or listens, or NULL; not owned */
};

/* Makes `recording` an empty one with a feed, which uavs_recording_free() frees. `source` names it
 * in messages. `origin` may be NULL. With `spills`, older reports go to disk. */
enum uavs_status uavs_feed_open(struct uavs_recording *recording, const char *source,
                                const struct uavs_geodetic *origin, bool spills,
                                struct uavs_error *err);

/* Takes a frame whose checksum holds. Stamps are Unix times. */
enum uavs_status uavs_feed_push(struct uavs_feed *feed, uint64_t stamp_us,
                                const struct uavs_mavlink_frame *frame, struct uavs_error *err);

/* Drops the arrivals, once all of them have been delivered. */
static inline void uavs_feed_forget(struct uavs_feed *feed)
{
    feed->forgotten += feed->narrivals;
    feed->narrivals = 0;
}

/* Ends it, gives the recording its tracks, and warns of what was dropped. */
enum uavs_status uavs_feed_finish(struct uavs_feed *feed, struct uavs_error *err);

void uavs_feed_free(struct uavs_feed *feed);

/* The rest is in feed_file.c. */

/* The frame that carries a line, which is cut at UAVS_LONGEST_FEED_LINE. */
struct uavs_mavlink_frame uavs_feed_line_frame(const char *text);

/* The line that a frame carries, or NULL. It has at most UAVS_LONGEST_FEED_LINE bytes, and a NUL
 * unless it has so many. */
const char *uavs_feed_line_in(const struct uavs_mavlink_frame *frame);

/* Whether a log is a file that a live run recorded, and the user has not renamed or moved it. */
bool uavs_feed_is_recorded(const struct uavs_log *log);

/* As uavs_recording_read(), for such a log. */
enum uavs_status uavs_feed_read(struct uavs_recording *recording, const char *path,
                                const struct uavs_geodetic *origin, struct uavs_error *err);

#endif
