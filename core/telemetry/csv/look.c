#include "telemetry/csv/look.h"

#include <string.h>

#include "telemetry/csv/pace.h"
#include "telemetry/csv/travel.h"

enum { MOST_ROWS = 20000 };

/* The first rows of the first vehicle. */
struct look {
    struct uavs_csv_layout *layout;
    struct uavs_error *err;
    struct uavs_csv_samples samples;
    struct uavs_csv_travel travel;
    double largest[CSV_FIELDS]; /* magnitude */
    size_t overturned;          /* samples whose quaternion is nowhere near level */
    size_t rows;
    bool times_repeat; /* in the first rows, as when vehicles share them */
};

/* What the first cells of a column show of its marks. */
struct marks {
    bool points, commas; /* proved to be decimal */
    char doubtful;       /* as in "1,234" */
    bool below, above;   /* a thousand, if that is the mark's meaning: as "999", and as "1,000" */
};

static void note_marks(struct marks *marks, const char *cell)
{
    enum { HUNDREDS_DIGITS = 3 };
    char proved = uavs_csv_decimal_mark(cell), doubtful = uavs_csv_doubtful_mark(cell);
    marks->points |= proved == '.';
    marks->commas |= proved == ',';
    marks->doubtful = (char)(doubtful ? doubtful : marks->doubtful);
    cell += *cell == '-';
    size_t digits = strspn(cell, "0123456789");
    marks->below |= digits == HUNDREDS_DIGITS && !cell[digits];
    marks->above |= digits == 1 && doubtful;
}

/* The mark between thousands, or 0. A column that proves nothing has the notation of the position.
 * Failing that, "1,000" beside "999" is a thousand, and so is "1.000" between semicolons. */
static char grouping_of(struct marks own, struct marks position, char separator)
{
    struct marks shown = own.points || own.commas ? own : position;
    if (shown.points || shown.commas) {
        return (char)(shown.points == shown.commas ? 0 : shown.points ? ',' : '.');
    }
    bool may_group = own.doubtful == ',' || separator == ';';
    return (char)(own.below && own.above && may_group ? own.doubtful : 0);
}

/* Finds how times are written, and the marks in numbers. */
static void read_notation(struct uavs_csv_layout *layout, struct uavs_grid *grid,
                          struct uavs_error *err)
{
    struct marks marks[CSV_FIELDS] = {0}, position = {0};
    for (int row = 0; row < UAVS_CSV_MOST_SAMPLES && uavs_grid_next(grid); row++) {
        for (enum uavs_csv_field field = CSV_T; field < CSV_FIELDS; field++) {
            note_marks(&marks[field], uavs_csv_text(layout, grid, field));
        }
        for (enum uavs_csv_field field = CSV_LON; field <= CSV_Z; field++) {
            note_marks(&position, uavs_csv_text(layout, grid, field));
        }
        int64_t time_ns;
        if (layout->clock == UAVS_CSV_NO_CLOCK) {
            layout->clock = uavs_csv_clock_ns(uavs_csv_text(layout, grid, CSV_T), &time_ns);
        }
    }
    for (enum uavs_csv_field field = CSV_T; field < CSV_FIELDS; field++) {
        layout->fields[field].grouping = grouping_of(marks[field], position, grid->separator);
        bool is_number = uavs_csv_meanings[field].measure != UAVS_CSV_TEXT;
        if (is_number && !layout->fields[field].grouping && marks[field].doubtful == ',' &&
            !marks[field].commas) {
            uavs_warn(err, ((struct uavs_where){layout->path, layout->header_line}),
                      "the commas in column \"%s\" are read as decimal marks, but could stand "
                      "between thousands; write numbers with a decimal point alone",
                      uavs_csv_header(layout, field));
        }
    }
}

static double written_time(const struct uavs_csv_layout *layout, const struct uavs_grid *grid)
{
    const char *cell = uavs_csv_text(layout, grid, CSV_T);
    int64_t time_ns;
    if (layout->clock != UAVS_CSV_NO_CLOCK) {
        return uavs_csv_clock_ns(cell, &time_ns) == layout->clock ? uavs_seconds(time_ns) : NAN;
    }
    return uavs_csv_number(cell, layout->fields[CSV_T].grouping, UAVS_CSV_PLAIN, NULL);
}

static void take_sample(struct look *look, const struct uavs_grid *grid, double time,
                        struct uavs_vec3 position)
{
    const double most_lean = 0.25; /* the squared sine of half of 60 degrees */
    const struct uavs_csv_layout *layout = look->layout;
    look->samples.times[look->samples.count] = time;
    look->samples.positions[look->samples.count] = position;
    look->samples.speeds_mps[look->samples.count++] =
        uavs_level_length(uavs_csv_vector(layout, grid, CSV_VX));
    uavs_csv_travel_to(&look->travel, position);
    for (enum uavs_csv_field field = CSV_LON; field <= CSV_CURRENT; field++) {
        double size = fabs(uavs_csv_value(layout, grid, field));
        look->largest[field] = size > look->largest[field] ? size : look->largest[field];
    }
    struct uavs_vec3 axis = uavs_csv_vector(layout, grid, CSV_QX);
    look->overturned += axis.x * axis.x + axis.y * axis.y > most_lean;
}

static enum uavs_status gather(struct look *look, struct uavs_grid *grid)
{
    struct uavs_csv_layout *layout = look->layout;
    const char *vehicle = NULL;
    while (look->rows < MOST_ROWS && look->samples.count < UAVS_CSV_MOST_SAMPLES &&
           uavs_grid_next(grid)) {
        look->rows++;
        double time = written_time(layout, grid);
        struct uavs_vec3 position = uavs_csv_position(layout, grid);
        if (isnan(time) || !uavs_csv_is_fix(layout, position) ||
            (grid->torn && grid->ncells < layout->ncolumns)) {
            continue;
        }
        const char *name = uavs_csv_text(layout, grid, CSV_VEHICLE);
        vehicle = vehicle ? vehicle : uavs_arena_text(&layout->arena, name);
        if (!vehicle) {
            return uavs_no_memory(look->err);
        }
        bool later =
            look->samples.count == 0 || time > look->samples.times[look->samples.count - 1];
        look->times_repeat |= !later;
        if (later && strcmp(name, vehicle) == 0) {
            take_sample(look, grid, time, position);
        }
    }
    return UAVS_OK;
}

/* MAVLink's integers, and radians. True if the samples must be gathered again. */
static bool settle_place(struct look *look)
{
    const double least_e7 = 1e5;
    struct uavs_csv_layout *layout = look->layout;
    if (!uavs_csv_is_geodetic(layout) || layout->fields[CSV_LAT].unit || look->samples.count == 0) {
        return false;
    }
    struct uavs_vec3 first = look->travel.first;
    bool integers = uavs_level_length(first) > least_e7;
    if (!integers && (fabs(first.x) > UAVS_PI || fabs(first.y) > UAVS_PI / 2)) {
        return false;
    }
    uavs_csv_settle(layout, CSV_LAT, integers ? "dege7" : "deg");
    uavs_csv_settle(layout, CSV_LON, integers ? "dege7" : "deg");
    if (integers && !layout->fields[CSV_ALT].unit) {
        uavs_csv_settle(layout, CSV_ALT, "mm");
    }
    uavs_csv_doubt(layout, "columns \"%s\" and \"%s\" %s", uavs_csv_header(layout, CSV_LAT),
                   uavs_csv_header(layout, CSV_LON),
                   integers ? "are too large for degrees, and are read in MAVLink's units"
                            : "are read as degrees, but are small enough to be radians (:rad)");
    return integers;
}

static bool fits_only_swapped(struct uavs_vec3 place)
{
    const double pole_deg = 90;
    const double turn_deg = 360;
    return fabs(place.y) > pole_deg && fabs(place.y) <= turn_deg && fabs(place.x) <= pole_deg;
}

static enum uavs_status refuse_swapped_place(const struct look *look)
{
    struct uavs_csv_layout *layout = look->layout;
    if (!uavs_csv_is_geodetic(layout) || !fits_only_swapped(look->travel.first) ||
        !fits_only_swapped(look->travel.last)) {
        return UAVS_OK;
    }
    struct uavs_csv_binding latitude = layout->fields[CSV_LAT];
    layout->fields[CSV_LAT] = layout->fields[CSV_LON];
    layout->fields[CSV_LON] = latitude;
    uavs_csv_settle(layout, CSV_LAT, NULL);
    uavs_csv_settle(layout, CSV_LON, NULL);
    return uavs_fail(look->err, UAVS_EINPUT,
                     ((struct uavs_where){layout->path, layout->header_line}),
                     "column \"%s\" holds %.6g, which is no latitude; if it is swapped with "
                     "\"%s\", give --map %s",
                     uavs_csv_header(layout, CSV_LON), look->travel.first.y,
                     uavs_csv_header(layout, CSV_LAT), uavs_csv_write_map(layout));
}

static void settle_attitude(struct look *look)
{
    struct uavs_csv_layout *layout = look->layout;
    struct uavs_csv_binding *fields = layout->fields;
    if (!layout->dialect->ours && !fields[CSV_QW].mapped &&
        2 * look->overturned > look->samples.count) {
        if (layout->dialect->sensor_pose) {
            fields[CSV_QW].present = false;
        } else {
            uavs_csv_doubt(layout,
                           "the quaternion in \"%s\" is left out: it is far from level, so its "
                           "axes are not forward, left and up",
                           uavs_csv_header(layout, CSV_QW));
            uavs_csv_leave_out(layout, CSV_QW, 4);
        }
    }
    if (fields[CSV_QW].present || !fields[CSV_ROLL].present || !fields[CSV_PITCH].present ||
        !fields[CSV_YAW].present) {
        return;
    }
    double largest = uavs_max(look->largest[CSV_YAW],
                              uavs_max(look->largest[CSV_ROLL], look->largest[CSV_PITCH]));
    bool has_unit = fields[CSV_YAW].unit || largest > 2 * UAVS_PI;
    bool has_north =
        uavs_csv_is_geodetic(layout) || layout->dialect->ours || fields[CSV_YAW].mapped;
    if (!has_unit || !has_north) {
        uavs_csv_doubt(layout, "roll, pitch and \"%s\" are left out: %s",
                       uavs_csv_header(layout, CSV_YAW),
                       has_unit ? "unless they are mapped, they could be measured from any axes"
                                : "they could be degrees (:deg) or radians (:rad)");
        uavs_csv_leave_out(layout, CSV_ROLL, 3);
    }
}

static void settle_power(struct look *look)
{
    const double most_pack_v = 60;
    const double full_percent = 100;
    const double most_volts_or_amps = 1000;
    struct uavs_csv_layout *layout = look->layout;
    struct uavs_csv_binding *battery = &layout->fields[CSV_BATTERY];
    double charge = look->largest[CSV_BATTERY];
    if (!battery->unit && charge > 1) {
        if (charge <= full_percent && (charge > most_pack_v || charge == floor(charge))) {
            battery->unit = uavs_csv_unit(UAVS_CSV_SHARE, "percent");
        } else {
            uavs_csv_doubt(layout, "column \"%s\" is left out: %.6g could be a charge or a voltage",
                           uavs_csv_header(layout, CSV_BATTERY), charge);
            uavs_csv_leave_out(layout, CSV_BATTERY, 1);
        }
    }
    for (enum uavs_csv_field field = CSV_VOLTAGE; field <= CSV_CURRENT; field++) {
        if (!layout->fields[field].unit && look->largest[CSV_VOLTAGE] > most_volts_or_amps &&
            layout->fields[field].present) {
            uavs_csv_doubt(layout,
                           "column \"%s\" is left out: it has no unit, and the voltage is "
                           "too large for volts",
                           uavs_csv_header(layout, field));
            uavs_csv_leave_out(layout, field, 1);
        }
    }
}

/* An "id" that never repeats while the time goes on numbers the rows. */
static bool forget_row_numbers(const struct look *look)
{
    struct uavs_csv_binding *vehicle = &look->layout->fields[CSV_VEHICLE];
    bool numbers_rows = !vehicle->mapped && look->samples.count == 1 && !look->times_repeat &&
                        strcasecmp(uavs_csv_header(look->layout, CSV_VEHICLE), "id") == 0;
    vehicle->present &= !numbers_rows;
    return numbers_rows;
}

static enum uavs_status gather_from(struct look *look, struct uavs_grid *grid,
                                    struct uavs_bookmark start)
{
    *look = (struct look){.layout = look->layout, .err = look->err};
    uavs_grid_seek(grid, start);
    enum uavs_status status = gather(look, grid);
    uavs_grid_seek(grid, start);
    return status;
}

enum uavs_status uavs_csv_look(struct uavs_csv_layout *layout, struct uavs_grid *grid,
                               struct uavs_error *err)
{
    struct look look = {.layout = layout, .err = err};
    struct uavs_bookmark start = uavs_grid_tell(grid);
    read_notation(layout, grid, err);
    UAVS_TRY(gather_from(&look, grid, start));
    if (forget_row_numbers(&look)) {
        UAVS_TRY(gather_from(&look, grid, start));
    }
    if (settle_place(&look)) {
        UAVS_TRY(gather_from(&look, grid, start));
    }
    UAVS_TRY(refuse_swapped_place(&look));
    double duration_s;
    UAVS_TRY(uavs_csv_settle_time(layout, &look.samples, &duration_s, err));
    UAVS_TRY(uavs_csv_judge_start(layout, &look.travel, duration_s, err));
    settle_attitude(&look);
    settle_power(&look);
    enum uavs_csv_field up = uavs_csv_east(layout) + 2;
    if (!layout->fields[up].present && !layout->fields[up].mapped) {
        layout->fields[up].mapped = true;
        uavs_csv_doubt(layout, "no column is known as a height, so %s is 0 throughout",
                       uavs_csv_meanings[up].name);
    }
    return UAVS_OK;
}
