#include "api/logs/log_table.h"

#include <string.h>

#include "analysis/fields.h"
#include "base/nearest.h"

/* clang-format off */
enum column {
    T, VEHICLE, X, Y, Z, VX, VY, VZ,
    ROLL, PITCH, YAW, QW, QX, QY, QZ,
    BATTERY, VOLTAGE, CURRENT, ARMED, MODE,
    TARGET_X, TARGET_Y, TARGET_Z, TARGET_VX, TARGET_VY, TARGET_VZ,
    HOME_X, HOME_Y, HOME_Z, LAT, LON, ALT, UTC,
    COLUMNS,
};

static const char *const names[COLUMNS] = {
    "t_s", "vehicle", "x_m", "y_m", "z_m", "vx_mps", "vy_mps", "vz_mps",
    "roll_deg", "pitch_deg", "yaw_deg", "qw", "qx", "qy", "qz",
    "battery", "voltage_v", "current_a", "armed", "mode",
    "target_x_m", "target_y_m", "target_z_m", "target_vx_mps", "target_vy_mps", "target_vz_mps",
    "home_x_m", "home_y_m", "home_z_m", "lat_deg", "lon_deg", "alt_m", "utc",
};
/* clang-format on */

_Static_assert((int)COLUMNS <= (int)UAVS_MOST_LOG_COLUMNS, "a table has room for every column");

static const struct group {
    const char *name;
    enum column first, last;
} groups[] = {
    {"attitude", ROLL, YAW},  {"quaternion", QW, QZ}, {"setpoint", TARGET_X, TARGET_VZ},
    {"home", HOME_X, HOME_Z}, {"earth", LAT, ALT},    {"all", ROLL, UTC},
};

/* A column can be named without its unit: "lat" for lat_deg. */
static enum uavs_status find_group(const char *field, struct group *found, struct uavs_error *err)
{
    struct uavs_nearest nearest = {.wanted = field};
    for (size_t i = 0; i < UAVS_COUNT(groups); i++) {
        uavs_nearest_offer(&nearest, groups[i].name);
        if (strcmp(field, groups[i].name) == 0) {
            *found = groups[i];
            return UAVS_OK;
        }
    }
    size_t length = strlen(field);
    for (enum column column = T; column < COLUMNS; column++) {
        const char *name = names[column];
        uavs_nearest_offer(&nearest, name);
        if (!strncmp(name, field, length) &&
            (!name[length] || name + length == strrchr(name, '_'))) {
            *found = (struct group){name, column, column};
            return UAVS_OK;
        }
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "a log has no field \"%s\"; %s", field,
                     uavs_nearest_hint(&nearest));
}

static void choose(struct uavs_log_table *log, struct group group)
{
    for (int column = (int)group.first; column <= (int)group.last; column++) {
        size_t place = 0;
        while (place < log->ncolumns && log->columns[place] != column) {
            place++;
        }
        log->columns[place] = column;
        log->ncolumns += place == log->ncolumns;
        log->needs_events |= column == MODE;
    }
    log->needs_origin |= group.first >= LAT && group.first <= ALT;
    log->needs_utc |= group.first == UTC;
}

enum uavs_status uavs_log_table_choose(struct uavs_log_table *log, struct uavs_names fields,
                                       struct uavs_error *err)
{
    choose(log, (struct group){.first = T, .last = VZ});
    for (size_t i = 0; i < fields.count; i++) {
        struct group group;
        UAVS_TRY(find_group(fields.items[i], &group, err));
        choose(log, group);
    }
    return UAVS_OK;
}

/* Only now is it known whether the logs have a place and a date; "all" does without. */
static enum uavs_status add_headings(struct uavs_log_table *log, struct uavs_error *err)
{
    const struct uavs_recording *recording = log->recording;
    if (log->needs_origin && !recording->has_origin) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(log->source),
                         "it has no position on Earth; give --origin LAT,LON,ALT");
    }
    if (log->needs_utc && !recording->has_utc) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(log->source), "it has no UTC; use t_s");
    }
    size_t kept = 0;
    for (size_t i = 0; i < log->ncolumns; i++) {
        int column = log->columns[i];
        if (column == UTC ? recording->has_utc : column < LAT || recording->has_origin) {
            log->columns[kept++] = column;
            uavs_table_column(&log->table, uavs_field_heading(names[column]));
        }
    }
    log->ncolumns = kept;
    return UAVS_OK;
}

/* How far a track's events have been read. Its reports come in order of time. */
struct uavs_mode_cursor {
    size_t next_event;
    const char *mode;
};

static enum uavs_status begin(struct uavs_log_table *log, struct uavs_error *err)
{
    log->begun = true;
    if (log->needs_events && !(log->cursors = uavs_arena_alloc(log->arena, log->recording->ntracks,
                                                               sizeof *log->cursors))) {
        return uavs_no_memory(err);
    }
    return add_headings(log, err);
}

static const char *mode_at(struct uavs_log_table *log, const struct uavs_track *track,
                           int64_t time_ns)
{
    struct uavs_mode_cursor *cursor = &log->cursors[track - log->recording->tracks];
    while (cursor->next_event < track->nevents &&
           track->events[cursor->next_event].time_ns <= time_ns) {
        const struct uavs_logged_event *event = &track->events[cursor->next_event++];
        cursor->mode = strcmp(event->kind, "mode") == 0 ? event->text : cursor->mode;
    }
    return cursor->mode;
}

static void put_vector(double *values, struct uavs_vec3 vector)
{
    values[0] = vector.x;
    values[1] = vector.y;
    values[2] = vector.z;
}

static void fill(const struct uavs_log_table *log, const struct uavs_report *report,
                 double values[COLUMNS])
{
    values[T] = uavs_seconds(report->time_ns);
    put_vector(&values[X], report->position_m);
    put_vector(&values[VX], report->velocity_mps);
    if (log->ncolumns == VZ + 1) {
        return;
    }
    uavs_attitude_deg(report->attitude, &values[ROLL]);
    memcpy(&values[QW], report->attitude, sizeof report->attitude);
    values[BATTERY] = report->battery;
    values[VOLTAGE] = report->voltage_v;
    values[CURRENT] = report->current_a;
    values[ARMED] = report->armed;
    put_vector(&values[TARGET_X], report->target_position_m);
    put_vector(&values[TARGET_VX], report->target_velocity_mps);
    put_vector(&values[HOME_X], report->home_m);
    struct uavs_geodetic place = uavs_to_geodetic(log->recording->origin, report->position_m);
    put_vector(&values[LAT], (struct uavs_vec3){place.lat_deg, place.lon_deg, place.alt_m});
}

enum uavs_status uavs_log_table_add(struct uavs_log_table *log, const struct uavs_track *track,
                                    const struct uavs_report *report, struct uavs_error *err)
{
    UAVS_TRY(log->begun ? UAVS_OK : begin(log, err));
    double values[COLUMNS] = {0};
    fill(log, report, values);
    for (size_t i = 0; i < log->ncolumns; i++) {
        int column = log->columns[i];
        if (column == VEHICLE) {
            uavs_table_text(&log->table, track->name);
        } else if (column == MODE) {
            uavs_table_text(&log->table, mode_at(log, track, report->time_ns));
        } else if (column == UTC) {
            uavs_table_text(&log->table,
                            uavs_utc_after(log->recording->start_utc_ns, values[T]).text);
        } else {
            uavs_table_number(&log->table, values[column] + 0.0); /* never -0 */
        }
    }
    return UAVS_OK;
}
