/* What a format's reader is given, and hands its findings to.
 *
 * A reader speaks in its log's own clock and frame. The intake drops and counts what is invalid or
 * out of order, and moves the rest to the recording's clock and frame.
 *
 * A reader is run at least twice on a log: first to find where and when the log starts, and then
 * in earnest. Only the last run's messages are kept. In an earlier one the stream may end early. */
#ifndef UAVS_TELEMETRY_INTAKE_H
#define UAVS_TELEMETRY_INTAKE_H

#include "telemetry/recording.h"
#include "telemetry/stream.h"

struct uavs_intake {
    const struct uavs_log *log;
    struct uavs_stream *stream; /* at its start */
    struct uavs_error *err;
    struct uavs_arena *arena; /* the recording's, for the texts of a track */
    int source;               /* which of the format's sources of position to use, from 0 */
    /* The reader sets these before its first report. */
    bool geodetic;  /* every position is a uavs_place(); else east, north and up, in metres */
    bool unordered; /* a vehicle that comes later in the log may have started earlier */
    bool of_day;    /* its times are times of day, without a date */
    struct uavs_assembly *assembly; /* private */
};

enum { UAVS_SNIFF_BYTES = 1 << 14 };

struct uavs_log_reader {
    const char *name;
    /* Whether a log that begins so is of this format. `size` is below UAVS_SNIFF_BYTES only if
     * that is the whole log. */
    bool (*sniff)(const uint8_t *head, size_t size);
    /* Whether a longer start shows that it would refuse the log all the same. May be NULL. */
    bool (*would_refuse)(const uint8_t *head, size_t size, const char *map);
    enum uavs_status (*read)(struct uavs_intake *intake);
    int fallbacks;  /* further sources, each tried if those before it give no position */
    bool takes_map; /* whether it heeds log->map */
};

extern const struct uavs_log_reader uavs_ulog_format, uavs_tlog_format, uavs_dataflash_format,
    uavs_dataflash_text_format, uavs_csv_format;

/* The first format that knows the log, or NULL. The table is in formats.c. */
const struct uavs_log_reader *uavs_format_of(const uint8_t *head, size_t size);

/* A position in a geodetic log, in the place of a vector. Any part may be NaN. */
static inline struct uavs_vec3 uavs_place(double lat_deg, double lon_deg, double alt_m)
{
    return (struct uavs_vec3){lon_deg, lat_deg, alt_m};
}

/* A report that says nothing: all NaN. */
struct uavs_report uavs_blank_report(void);

/* Sets an attitude from aviation's Euler angles (forward-right-down in north-east-down, yaw
 * clockwise from north), or from the quaternion, w x y z, between those frames. */
void uavs_attitude_from_euler(double attitude[4], double roll_rad, double pitch_rad,
                              double yaw_rad);
void uavs_attitude_from_ned(double attitude[4], const double ned[4]);

/* The track of the vehicle that the log calls `id`, which is copied and is NULL if the log names
 * none. It is made on first use and keeps its address; NULL means that an error has been added.
 * The reader sets `source`, and `product` to `battery_mah` if it knows them. A track that gets no
 * valid report is left out of the recording. */
struct uavs_track *uavs_intake_track(struct uavs_intake *intake, const char *id);

/* Says that the log's clock reads `time_ns` at the Unix time `utc_ns`. The first call counts. */
void uavs_intake_utc(struct uavs_intake *intake, int64_t time_ns, int64_t utc_ns);

/* Says where on Earth the zero of a local frame is. The first call counts. */
void uavs_intake_anchor(struct uavs_intake *intake, struct uavs_geodetic zero);

/* A report is dropped if its position is not finite, is off the Earth or at latitude and longitude
 * 0, or if it is no later than the track's last. Where it has no home, home is the track's first
 * position; in a local frame, on the plane z = 0 if that can be the ground. */
enum uavs_status uavs_intake_report(struct uavs_intake *intake, struct uavs_track *track,
                                    const struct uavs_report *report);
enum uavs_status uavs_intake_item(struct uavs_intake *intake, struct uavs_track *track,
                                  const struct uavs_logged_item *item);

/* `kind` must be a literal. `text` is any `length` bytes, ending early at a NUL. */
enum uavs_status uavs_intake_event(struct uavs_intake *intake, struct uavs_track *track,
                                   int64_t time_ns, const char *kind, const char *text,
                                   size_t length);

/* Counts what was dropped, for one warning of each kind: "dropped 3 rows without a time" comes
 * from the literals "row" and "without a time", at the line of the first. */
void uavs_intake_drop(struct uavs_intake *intake, size_t count, const char *noun, const char *why);

/* A copy of `length` bytes, ending early at a NUL, as trimmed UTF-8 without control characters.
 * NULL if memory runs out. */
char *uavs_clean_text(struct uavs_arena *arena, const char *bytes, size_t length);

#endif
