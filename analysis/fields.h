/* The columns of the trace table: those that are stored, and those that follow from them. */
#ifndef UAVS_ANALYSIS_FIELDS_H
#define UAVS_ANALYSIS_FIELDS_H

#include "analysis/sample/cursor.h"
#include "analysis/sample/sample.h"

/* Adds the columns that are always shown, those that `fields` names, and those that the scenario
 * asked for. */
enum uavs_status uavs_fields_choose(struct uavs_sample *sample, struct uavs_names fields,
                                    struct uavs_names *columns, struct uavs_error *err);

/* Adds the columns that one word of `fields` names, or "speed" or "ground_speed", and no others. */
enum uavs_status uavs_fields_find(struct uavs_sample *sample, const char *field,
                                  struct uavs_names *columns, struct uavs_error *err);

/* How people see a column of the trace or the events that is a number. */
struct uavs_heading uavs_field_heading(const char *name);

enum uavs_derived {
    UAVS_ROLL,
    UAVS_PITCH,
    UAVS_YAW,
    UAVS_LAT,
    UAVS_LON,
    UAVS_ALT,
    UAVS_UTC, /* uavs_derive gives the time that it follows from */
    /* These follow from the run's number, and --fields does not name them. */
    UAVS_FORK_S,
    UAVS_BRANCH,
    UAVS_FUTURE_NUMBER,
    UAVS_NOT_DERIVED,
};

enum uavs_derived uavs_field_derived(const char *name);

/* Asks the cursor for what derived columns follow from. Gives the place to pass on. */
size_t uavs_derived_prepare(struct uavs_cursor *cursor);

/* Works out the derived columns of the cursor's row; NaN where they cannot be. */
void uavs_derive(const struct uavs_cursor *cursor, size_t place, const struct uavs_results *results,
                 double derived[UAVS_NOT_DERIVED]);

/* Reads one of uavs_fields_find's columns from each row of a cursor. */
struct uavs_field_reader {
    const struct uavs_cursor *cursor;
    const struct uavs_results *results;
    enum uavs_derived derived;
    size_t place;
    size_t nvelocities; /* that a speed follows from; else 0 */
};
struct uavs_field_reader uavs_field_prepare(struct uavs_cursor *cursor,
                                            const struct uavs_results *results, const char *column);
double uavs_field_number(const struct uavs_field_reader *field);

/* A time in ISO 8601, to the microsecond. */
struct uavs_utc_text {
    char text[64];
};
struct uavs_utc_text uavs_utc_after(int64_t start_utc_ns, double t_s);

/* Roll, pitch and yaw in degrees as autopilots give them (right side down, nose up, clockwise from
 * north), from the unit quaternion w, x, y, z that turns forward-left-up into east-north-up. */
void uavs_attitude_deg(const double q[4], double angles_deg[3]);

#endif
