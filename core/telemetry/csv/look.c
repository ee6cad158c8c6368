#include "telemetry/csv/look.h"

#include <stdlib.h>
#include <string.h>

#include "telemetry/csv/travel.h"

enum { MOST_SAMPLES = 200, MOST_ROWS = 20000 };

static const double SLOWEST_MPS = 0.02; /* over a log of long steps */
static const double SHORTEST_STEP_S = 4e-4;
static const double LONG_STEP_S = 5;
static const double LONGEST_STEP_S = 60;

/* The first rows of the first vehicle. */
struct look {
    struct uavs_csv_layout *layout;
    struct uavs_error *err;
    struct uavs_where at;
    size_t count;
    double times[MOST_SAMPLES]; /* as written, or in seconds if written as a clock */
    struct uavs_vec3 positions[MOST_SAMPLES];
    double speeds_mps[MOST_SAMPLES];
    struct uavs_csv_travel travel;
    double largest[CSV_FIELDS]; /* magnitude */
    size_t overturned;          /* samples whose quaternion is nowhere near level */
    size_t rows;
    bool times_repeat; /* in the first rows, as when vehicles share them */
};

/* Finds how times are written, and the marks in numbers. A column that does not show its own
 * decimal mark has that of the position. */
static void read_notation(struct uavs_csv_layout *layout, struct uavs_grid *grid)
{
    enum { POINTS = 1, COMMAS = 2 };
    int marks[CSV_FIELDS] = {0};
    for (int row = 0; row < MOST_SAMPLES && uavs_grid_next(grid); row++) {
        for (enum uavs_csv_field field = CSV_T; field < CSV_FIELDS; field++) {
            char mark = uavs_csv_decimal_mark(uavs_csv_text(layout, grid, field));
            marks[field] |= mark == '.' ? POINTS : mark == ',' ? COMMAS : 0;
        }
        int64_t time_ns;
        if (layout->clock == UAVS_CSV_NO_CLOCK) {
            layout->clock = uavs_csv_clock_ns(uavs_csv_text(layout, grid, CSV_T), &time_ns);
        }
    }
    const int *position = &marks[uavs_csv_east(layout)];
    int usual = position[0] | position[1] | position[2];
    for (int field = 0; field < CSV_FIELDS; field++) {
        int mark = marks[field] ? marks[field] : usual;
        layout->fields[field].grouping = (char)(mark == POINTS ? ',' : mark == COMMAS ? '.' : 0);
    }
    layout->unix_time = layout->clock == UAVS_CSV_UNIX_TIME;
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
    look->times[look->count] = time;
    look->positions[look->count] = position;
    look->speeds_mps[look->count++] = uavs_level_length(uavs_csv_vector(layout, grid, CSV_VX));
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
    while (look->rows < MOST_ROWS && look->count < MOST_SAMPLES && uavs_grid_next(grid)) {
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
        bool later = look->count == 0 || time > look->times[look->count - 1];
        look->times_repeat |= !later;
        if (later && strcmp(name, vehicle) == 0) {
            take_sample(look, grid, time, position);
        }
    }
    return UAVS_OK;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_size);
    return values[count / 2];
}

/* The samples' motion, per unit of the time column. */
struct pace {
    double step;
    double median_speed, mean_speed;
    double logged_speed_mps; /* NaN without velocities */
};

static struct pace pace_of(const struct look *look)
{
    double steps[MOST_SAMPLES];
    double speeds[MOST_SAMPLES];
    size_t count = look->count - 1;
    double path_m = 0;
    double logged_mps = 0;
    for (size_t i = 0; i < count; i++) {
        double step_m = uavs_level_length(
            uavs_csv_step_m(look->layout, look->positions[i], look->positions[i + 1]));
        steps[i] = look->times[i + 1] - look->times[i];
        speeds[i] = step_m / steps[i];
        path_m += step_m;
        logged_mps += look->speeds_mps[i] / (double)count;
    }
    return (struct pace){median(steps, count), median(speeds, count),
                         path_m / (look->times[count] - look->times[0]), logged_mps};
}

static double seconds_in(const struct uavs_csv_unit *unit)
{
    return unit->times / UAVS_NS_PER_S;
}

static bool is_unix_time(double time_s)
{
    const double year_2001_s = 1e9;
    const double year_2096_s = 4e9;
    return time_s > year_2001_s && time_s < year_2096_s;
}

static bool is_usual(struct pace pace, const struct uavs_csv_unit *unit)
{
    double step_s = pace.step * seconds_in(unit);
    return step_s >= SHORTEST_STEP_S && step_s <= LONG_STEP_S &&
           pace.median_speed / seconds_in(unit) <= UAVS_CSV_FASTEST_MPS;
}

/* Long steps are believed if the vehicle gets anywhere in them, or if the header says so and no
 * logged velocity denies it. */
static bool is_plausible(struct pace pace, const struct uavs_csv_unit *unit, bool stated)
{
    const double far_apart = 30; /* about the square root of the ratio between units */
    double step_s = pace.step * seconds_in(unit);
    double speed_mps = pace.mean_speed / seconds_in(unit);
    bool has_velocity = pace.logged_speed_mps > 0 && speed_mps > 0;
    if (has_velocity && pace.logged_speed_mps > far_apart * speed_mps) {
        return false;
    }
    if (step_s > LONG_STEP_S) {
        return stated || (step_s <= LONGEST_STEP_S && speed_mps >= SLOWEST_MPS &&
                          pace.median_speed / seconds_in(unit) <= UAVS_CSV_FASTEST_MPS);
    }
    return is_usual(pace, unit);
}

static const char *map_with_time_in(struct uavs_csv_layout *layout,
                                    const struct uavs_csv_unit *unit)
{
    uavs_csv_settle(layout, CSV_T, unit->symbol);
    return uavs_csv_write_map(layout);
}

static enum uavs_status settle_time(struct look *look)
{
    static const char *const symbols[] = {"s", "ms", "us", "ns"};
    struct uavs_csv_layout *layout = look->layout;
    struct uavs_csv_binding *time = &layout->fields[CSV_T];
    const struct uavs_csv_unit *stated = time->unit;
    const struct uavs_csv_unit *assumed = stated ? stated : uavs_csv_unit(UAVS_CSV_TIME, "s");
    time->unit = assumed;
    if (time->unit_mapped || layout->dialect->ours || layout->clock != UAVS_CSV_NO_CLOCK ||
        look->count == 0) {
        return UAVS_OK;
    }
    struct pace pace = look->count > 1 ? pace_of(look) : (struct pace){0};
    const struct uavs_csv_unit *plausible[UAVS_COUNT(symbols)];
    size_t count = 0;
    for (size_t i = 0; i < UAVS_COUNT(symbols); i++) {
        const struct uavs_csv_unit *unit = uavs_csv_unit(UAVS_CSV_TIME, symbols[i]);
        if ((!stated || unit == stated) && is_unix_time(look->times[0] * seconds_in(unit)) &&
            pace.step * seconds_in(unit) <= LONGEST_STEP_S) {
            time->unit = unit;
            return UAVS_OK;
        }
        plausible[count] = unit;
        count += is_plausible(pace, unit, unit == stated);
    }
    if (look->count == 1 || is_usual(pace, assumed) || (count == 1 && plausible[0] == assumed) ||
        seconds_in(assumed) > 1) {
        return UAVS_OK;
    }
    const char *header = uavs_csv_header(layout, CSV_T);
    if (count > 1) {
        const char *first = map_with_time_in(layout, plausible[0]);
        return uavs_fail(look->err, UAVS_EINPUT, look->at,
                         "column \"%s\" rises by %.6g a row, which could be %s or %s; choose with "
                         "--map %s or --map %s",
                         header, pace.step, plausible[0]->symbol, plausible[1]->symbol, first,
                         map_with_time_in(layout, plausible[1]));
    }
    uavs_csv_settle(layout, CSV_T, count == 1 ? plausible[0]->symbol : assumed->symbol);
    uavs_csv_doubt(layout, "column \"%s\" is read in %s%s: in %s, rows %s %.3g s apart at %.3g m/s",
                   header, time->unit->symbol,
                   count == 1 ? "" : ", but it or the positions may be in another unit",
                   assumed->symbol, count == 1 ? "would be" : "are",
                   pace.step * seconds_in(assumed), pace.mean_speed / seconds_in(assumed));
    return UAVS_OK;
}

/* MAVLink's integers, and radians. True if the samples must be gathered again. */
static bool settle_place(struct look *look)
{
    const double least_e7 = 1e5;
    struct uavs_csv_layout *layout = look->layout;
    if (!uavs_csv_is_geodetic(layout) || layout->fields[CSV_LAT].unit || look->count == 0) {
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

static void settle_attitude(struct look *look)
{
    struct uavs_csv_layout *layout = look->layout;
    struct uavs_csv_binding *fields = layout->fields;
    if (!layout->dialect->ours && !fields[CSV_QW].mapped && 2 * look->overturned > look->count) {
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
    bool numbers_rows = !vehicle->mapped && look->count == 1 && !look->times_repeat &&
                        strcasecmp(uavs_csv_header(look->layout, CSV_VEHICLE), "id") == 0;
    vehicle->present &= !numbers_rows;
    return numbers_rows;
}

static enum uavs_status gather_from(struct look *look, struct uavs_grid *grid,
                                    struct uavs_bookmark start)
{
    *look = (struct look){look->layout, look->err, .at = look->at};
    uavs_grid_seek(grid, start);
    enum uavs_status status = gather(look, grid);
    uavs_grid_seek(grid, start);
    return status;
}

enum uavs_status uavs_csv_look(struct uavs_csv_layout *layout, struct uavs_grid *grid,
                               struct uavs_error *err)
{
    struct look look = {layout, err, .at = {layout->path, layout->header_line}};
    struct uavs_bookmark start = uavs_grid_tell(grid);
    read_notation(layout, grid);
    UAVS_TRY(gather_from(&look, grid, start));
    if (forget_row_numbers(&look)) {
        UAVS_TRY(gather_from(&look, grid, start));
    }
    if (settle_place(&look)) {
        UAVS_TRY(gather_from(&look, grid, start));
    }
    UAVS_TRY(settle_time(&look));
    double unit_s = layout->clock == UAVS_CSV_NO_CLOCK ? seconds_in(layout->fields[CSV_T].unit) : 1;
    double duration_s = look.count > 0 ? (look.times[look.count - 1] - look.times[0]) * unit_s : 0;
    UAVS_TRY(uavs_csv_judge_start(layout, &look.travel, duration_s, err));
    settle_attitude(&look);
    settle_power(&look);
    layout->unix_time |= layout->clock == UAVS_CSV_NO_CLOCK && is_unix_time(look.times[0] * unit_s);
    enum uavs_csv_field up = uavs_csv_east(layout) + 2;
    if (!layout->fields[up].present && !layout->fields[up].mapped) {
        layout->fields[up].mapped = true;
        uavs_csv_doubt(layout, "no column is known as a height, so %s is 0 throughout",
                       uavs_csv_meanings[up].name);
    }
    return UAVS_OK;
}
