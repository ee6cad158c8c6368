/* What lies behind an intake. Readers have no need of it. */
#ifndef UAVS_TELEMETRY_ASSEMBLY_H
#define UAVS_TELEMETRY_ASSEMBLY_H

#include "base/index.h"
#include "telemetry/intake.h"

/* Where and when a log starts, in its own terms, as the survey finds it. */
struct uavs_log_start {
    bool has_position, geodetic, of_day, has_utc, has_anchor;
    int64_t time_ns;
    struct uavs_vec3 position;
    int64_t synced_ns, synced_utc_ns; /* one moment on both clocks */
    struct uavs_geodetic anchor;
};

/* A track thinned to a bounded number of points, to compare it with those of other logs. */
struct uavs_sketch {
    struct uavs_sketch_point {
        int64_t time_ns;
        struct uavs_vec3 at_m;
    } * points;
    size_t count, capacity;
    size_t halvings;
};

/* The last conversion of a place that seldom changes. */
struct uavs_converted {
    struct uavs_vec3 from, to_m;
};

/* A track while it is read. */
struct uavs_draft {
    struct uavs_track track; /* first, so that a track leads back to its draft */
    size_t reports_capacity;
    size_t settled_items; /* those whose heights no longer depend on home */
    struct uavs_vec3 first_m, last_m, default_home_m, home_m;
    struct uavs_converted home, waypoint;
    bool in_doubt; /* `doubted` leaps from the last report, and waits for the next to bear it out */
    struct uavs_report doubted;
    struct uavs_sketch sketch;
};

struct uavs_drafts {
    struct uavs_draft **all;
    size_t count;
    struct uavs_index by_id; /* where "" stands for none */
};

enum { UAVS_MAX_DROP_KINDS = 24 };

struct uavs_drop {
    const char *noun, *why;
    size_t count;
    int line;
};

/* One log's part in a recording. */
struct uavs_assembly {
    struct uavs_swarm *swarm;
    const struct uavs_log *log;
    const struct uavs_log_reader *format;
    struct uavs_stream stream;
    int source;
    bool surveying;
    struct uavs_log_start start;
    struct uavs_drafts surveyed, drafts;
    struct uavs_drop drops[UAVS_MAX_DROP_KINDS];
    size_t ndrops;
    /* From uavs_swarm_align(). */
    int64_t start_ns;         /* of its first position, on the recording's clock */
    struct uavs_vec3 shift_m; /* from a local frame to the recording's */
};

/* All the logs of a recording. */
struct uavs_swarm {
    struct uavs_recording *recording;
    struct uavs_arena scratch;
    struct uavs_assembly *logs;
    size_t nlogs;
    bool keeps; /* reports, items and events stay in the tracks */
    struct uavs_report_sink sink;
    size_t started_tracks;
    struct uavs_index names; /* of those */
};

/* Settles what waits for the end of a log, and warns of what was dropped. */
enum uavs_status uavs_intake_finish(struct uavs_intake *intake);

/* The Unix time of a log's first position, if it can be known. */
bool uavs_log_start_utc(const struct uavs_log_start *start, int64_t *utc_ns);

/* Gives the surveyed logs one clock and one frame. */
void uavs_swarm_align(struct uavs_swarm *swarm, const struct uavs_geodetic *origin,
                      struct uavs_error *err);

/* Names and numbers a track at its first report. False if memory runs out. */
bool uavs_swarm_enrol(struct uavs_assembly *assembly, struct uavs_track *track);

/* Adds the report that `track`'s summary has just counted. False if memory runs out. */
bool uavs_sketch_add(struct uavs_draft *draft, const struct uavs_report *report);

/* Warns of tracks in different logs that are one aircraft's, and of logs that share no time. */
void uavs_swarm_compare(const struct uavs_swarm *swarm, struct uavs_error *err);

#endif
