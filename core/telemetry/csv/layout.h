/* Which column of a table holds which field, and in what unit (uavs-telemetry(1), CSV). */
#ifndef UAVS_TELEMETRY_CSV_LAYOUT_H
#define UAVS_TELEMETRY_CSV_LAYOUT_H

#include "base/maths.h"
#include "base/memory.h"
#include "telemetry/csv/cells.h"
#include "telemetry/csv/grid.h"

/* The parts of a vector follow each other: east, north, up. */
enum uavs_csv_field {
    CSV_T,
    CSV_VEHICLE,
    CSV_LON,
    CSV_LAT,
    CSV_ALT,
    CSV_X,
    CSV_Y,
    CSV_Z,
    CSV_VX,
    CSV_VY,
    CSV_VZ,
    CSV_QW,
    CSV_QX,
    CSV_QY,
    CSV_QZ,
    CSV_ROLL,
    CSV_PITCH,
    CSV_YAW,
    CSV_BATTERY,
    CSV_VOLTAGE,
    CSV_CURRENT,
    CSV_ARMED,
    CSV_TARGET_LON,
    CSV_TARGET_LAT,
    CSV_TARGET_ALT,
    CSV_TARGET_X,
    CSV_TARGET_Y,
    CSV_TARGET_Z,
    CSV_TARGET_VX,
    CSV_TARGET_VY,
    CSV_TARGET_VZ,
    CSV_HOME_LON,
    CSV_HOME_LAT,
    CSV_HOME_ALT,
    CSV_HOME_X,
    CSV_HOME_Y,
    CSV_HOME_Z,
    CSV_UTC,
    CSV_MODE,
    CSV_MESSAGE,
    CSV_PRODUCT,
    CSV_CAPACITY,
    CSV_RUN,
    CSV_FIELDS,
};

struct uavs_csv_meaning {
    const char *name; /* in --map */
    enum uavs_csv_measure measure;
    /* The keys of the headers that mean it, best first. "-KEY" is its opposite, and "KEY:UNIT"
     * implies a unit. */
    const char *keys;
};
extern const struct uavs_csv_meaning uavs_csv_meanings[CSV_FIELDS];

/* A program whose tables are known. */
struct uavs_csv_dialect {
    const char *name;
    const char *signature;        /* the keys of headers that it always has, less their units */
    const char *keys[CSV_FIELDS]; /* where they differ from the usual */
    bool ours;
    bool ragged;      /* it does not quote the commas in its texts */
    bool sensor_pose; /* its quaternion may be a camera's or an IMU's */
};

struct uavs_csv_binding {
    size_t column;
    const struct uavs_csv_unit *unit; /* NULL where nothing says */
    const char *unknown_unit;         /* what the table gives in its place, or NULL */
    char grouping;                    /* the mark between thousands, or 0 */
    bool present;
    bool negated;
    bool mapped;      /* by --map, or by the --map that a message offers */
    bool unit_mapped; /* its unit too */
};

enum { UAVS_CSV_MOST_DOUBTS = 12 };

struct uavs_csv_layout {
    const char *path; /* for messages */
    struct uavs_arena arena;
    const char **headers; /* as written; numbers from 1 where the table has none */
    size_t ncolumns;
    int header_line;
    const struct uavs_csv_dialect *dialect; /* never NULL */
    struct uavs_csv_binding fields[CSV_FIELDS];
    enum uavs_csv_clock clock; /* how times are written, if not as numbers */
    bool unix_time;
    const char *doubts[UAVS_CSV_MOST_DOUBTS]; /* what was taken on evidence alone */
    size_t ndoubts;
};

/* header.c. Finds the separator and the header, binds the columns, and leaves the grid before the
 * first row of data. `map` may be NULL. */
enum uavs_status uavs_csv_find_header(struct uavs_csv_layout *layout, struct uavs_grid *grid,
                                      const char *map, struct uavs_error *err);

/* Whether that would refuse this text. */
bool uavs_csv_lacks_header(const uint8_t *text, size_t size, const char *map);

/* meanings.c. Binds by their headers the fields that are not mapped. False without memory. */
bool uavs_csv_bind(struct uavs_csv_layout *layout);

/* The unit that a header ends with, or NULL. */
const struct uavs_csv_unit *uavs_csv_header_unit(const char *header, enum uavs_csv_measure measure);

/* map.c. Binds the fields that a --map names. */
enum uavs_status uavs_csv_read_map(struct uavs_csv_layout *layout, const char *map,
                                   struct uavs_error *err);

/* The argument of --map that gives every mapped field, quoted for a shell if need be. */
const char *uavs_csv_write_map(struct uavs_csv_layout *layout);

/* layout.c. Maps a field to the column that it has, in the unit with this key if not NULL. */
void uavs_csv_settle(struct uavs_csv_layout *layout, enum uavs_csv_field field, const char *unit);

/* Maps `count` fields to no column. */
void uavs_csv_leave_out(struct uavs_csv_layout *layout, enum uavs_csv_field first, int count);

/* Keeps a warning until the --map that settles all of them is known. */
void uavs_csv_doubt(struct uavs_csv_layout *layout, const char *format, ...) UAVS_PRINTF(2);
void uavs_csv_tell_doubts(struct uavs_csv_layout *layout, struct uavs_error *err);

/* "" for a field without a column. */
const char *uavs_csv_header(const struct uavs_csv_layout *layout, enum uavs_csv_field field);
const char *uavs_csv_text(const struct uavs_csv_layout *layout, const struct uavs_grid *row,
                          enum uavs_csv_field field);

/* Whether a row is the header of a table that was joined on, and has moved or renamed a field. */
bool uavs_csv_is_other_header(const struct uavs_csv_layout *layout, const struct uavs_grid *row);

/* NaN where there is none. */
double uavs_csv_value(const struct uavs_csv_layout *layout, const struct uavs_grid *row,
                      enum uavs_csv_field field);
struct uavs_vec3 uavs_csv_vector(const struct uavs_csv_layout *layout, const struct uavs_grid *row,
                                 enum uavs_csv_field east);

/* A uavs_place() or metres; the height is 0 if the table has none. */
struct uavs_vec3 uavs_csv_position(const struct uavs_csv_layout *layout,
                                   const struct uavs_grid *row);

/* Whether a position is one, and not a gap or a receiver's zeros. */
bool uavs_csv_is_fix(const struct uavs_csv_layout *layout, struct uavs_vec3 position);

/* The metres from one position to another. */
struct uavs_vec3 uavs_csv_step_m(const struct uavs_csv_layout *layout, struct uavs_vec3 from,
                                 struct uavs_vec3 to);

static inline bool uavs_csv_is_geodetic(const struct uavs_csv_layout *layout)
{
    return layout->fields[CSV_LAT].present;
}

/* The first field of the position. */
static inline enum uavs_csv_field uavs_csv_east(const struct uavs_csv_layout *layout)
{
    return uavs_csv_is_geodetic(layout) ? CSV_LON : CSV_X;
}

#endif
