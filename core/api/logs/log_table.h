/* Reports as rows with the columns of the trace table. */
#ifndef UAVS_API_LOGS_LOG_TABLE_H
#define UAVS_API_LOGS_LOG_TABLE_H

#include "analysis/sample/sample.h"
#include "telemetry/recording.h"

enum { UAVS_MOST_LOG_COLUMNS = 40 };

struct uavs_log_table {
    struct uavs_table table;
    const struct uavs_recording *recording;
    const char *source; /* for messages */
    struct uavs_arena *arena;

    /* Set by uavs_log_table_choose. */
    bool needs_events; /* so the recording must be read whole */
    bool needs_origin, needs_utc;
    int columns[UAVS_MOST_LOG_COLUMNS];
    size_t ncolumns;
    bool begun;
    struct uavs_mode_cursor *cursors; /* by track, if it needs events */
};

/* Chooses the columns that are always shown, and those that `fields` names. */
enum uavs_status uavs_log_table_choose(struct uavs_log_table *log, struct uavs_names fields,
                                       struct uavs_error *err);

enum uavs_status uavs_log_table_add(struct uavs_log_table *log, const struct uavs_track *track,
                                    const struct uavs_report *report, struct uavs_error *err);

#endif
