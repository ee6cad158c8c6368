/* Tables as flight logs: Airdata, Litchi, TUM, EuRoC, our own, and any CSV (uavs-telemetry(1)). */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/index.h"
#include "base/utf8.h"
#include "telemetry/csv/axes.h"
#include "telemetry/csv/look.h"
#include "telemetry/csv/order.h"
#include "telemetry/csv/travel.h"
#include "telemetry/intake.h"

#define ISO_TIME "a date and time such as 2024-01-31T12:00:05.2Z"

static const char timeless[] = "without a time";
static const int64_t DAY_NS = INT64_C(86400) * UAVS_NS_PER_S;

struct vehicle {
    const char *id;
    struct uavs_track *track;
    struct uavs_csv_stretch stretch;
    bool has_fix;
    double first_height_m;
    int64_t first_ns, last_ns;
    struct uavs_text mode, message; /* the last of each */
    struct uavs_csv_order order;
    int64_t resume_ns; /* added to times after a restart, or of another day */
    int held_line;     /* of `held`, whose time fell and which waits for the next row; or 0 */
    struct uavs_report held;
};

struct reader {
    struct uavs_intake *intake;
    struct uavs_grid grid;
    struct uavs_csv_layout layout;
    struct uavs_csv_axes axes;
    struct vehicle *vehicles;
    size_t nvehicles, capacity;
    struct uavs_index by_id;
    size_t latest;                 /* the vehicle of the last row */
    struct uavs_csv_travel travel; /* of the first vehicle */
    const char *source;
    const char *run; /* of the first row */
    struct uavs_csv_dial dial;
    int64_t earliest_ns, latest_ns; /* of all fixes */
    size_t fixes, late_fixes;
    bool restarted;
    bool has_utc;
    bool complained[CSV_FIELDS];
};

static const char *text_of(const struct reader *reader, enum uavs_csv_field field)
{
    return uavs_csv_text(&reader->layout, &reader->grid, field);
}

/* Warns of the first cell of each column that holds something, but nothing that can be read. */
static void complain(struct reader *reader, enum uavs_csv_field field, const char *remedy)
{
    static const char no_value[] = "nan na null none";
    const size_t most_shown = 40;
    const char *cell = text_of(reader, field);
    if (reader->complained[field] || !*cell || strcmp(cell, "-") == 0 ||
        uavs_words_find(no_value, uavs_csv_key(cell, strlen(cell)).text) >= 0) {
        return;
    }
    reader->complained[field] = true;
    const char *shown =
        uavs_clean_text(&reader->layout.arena, cell, uavs_utf8_fit(cell, most_shown));
    uavs_warn(reader->intake->err,
              ((struct uavs_where){reader->layout.path, reader->grid.stream->line}),
              "cannot read \"%s\" in column \"%s\", so such cells are left out; write %s",
              shown ? shown : "", uavs_csv_header(&reader->layout, field), remedy);
}

static double value_of(struct reader *reader, enum uavs_csv_field field)
{
    double value = uavs_csv_value(&reader->layout, &reader->grid, field);
    if (isnan(value) && reader->layout.fields[field].present) {
        complain(reader, field, "a plain number, such as -12.5");
    }
    return value;
}

static struct uavs_vec3 vector_of(struct reader *reader, enum uavs_csv_field east)
{
    struct uavs_vec3 vector;
    vector.x = value_of(reader, east);
    vector.y = value_of(reader, east + 1);
    vector.z = value_of(reader, east + 2);
    return vector;
}

static double flag_of(struct reader *reader, enum uavs_csv_field field)
{
    const char *cell = text_of(reader, field);
    if (strcasecmp(cell, "true") == 0 || strcasecmp(cell, "false") == 0) {
        return strcasecmp(cell, "true") == 0;
    }
    double value = value_of(reader, field);
    return value == 0 || value == 1 ? value : NAN;
}

static struct vehicle *add_vehicle(struct reader *reader, const char *id)
{
    const char *kept = uavs_arena_text(&reader->layout.arena, id);
    if (!kept || !UAVS_RESERVE(reader->vehicles, reader->capacity, reader->nvehicles + 1) ||
        !uavs_index_put(&reader->layout.arena, &reader->by_id, kept, reader->nvehicles)) {
        (void)uavs_no_memory(reader->intake->err);
        return NULL;
    }
    /* Writers put an apostrophe before what a spreadsheet would take for a formula. */
    id += id[0] == '\'' && id[1] && strchr("=+-@", id[1]);
    const char *name = uavs_as_utf8(&reader->layout.arena, id);
    if (!uavs_utf8_is_valid(id) && !reader->complained[CSV_VEHICLE]) {
        reader->complained[CSV_VEHICLE] = true;
        uavs_warn(reader->intake->err,
                  ((struct uavs_where){reader->layout.path, reader->grid.stream->line}),
                  "the name \"%.40s\" is not UTF-8, so such names are read as Windows-1252; save "
                  "the table as CSV, in UTF-8",
                  name);
    }
    struct uavs_track *track = uavs_intake_track(reader->intake, *name ? name : NULL);
    if (!track) {
        return NULL;
    }
    track->source = reader->source;
    track->format = reader->layout.dialect->name;
    reader->latest = reader->nvehicles++;
    reader->vehicles[reader->latest] = (struct vehicle){kept, .track = track};
    return &reader->vehicles[reader->latest];
}

/* NULL after an error. */
static struct vehicle *vehicle_of_row(struct reader *reader)
{
    const char *id = text_of(reader, CSV_VEHICLE);
    if (reader->nvehicles == 0 || strcmp(reader->vehicles[reader->latest].id, id) != 0) {
        reader->latest = uavs_index_find(&reader->by_id, id);
    }
    return reader->latest != SIZE_MAX ? &reader->vehicles[reader->latest] : add_vehicle(reader, id);
}

static bool read_time(const struct reader *reader, int64_t *time_ns)
{
    const struct uavs_csv_layout *layout = &reader->layout;
    const struct uavs_csv_binding *time = &layout->fields[CSV_T];
    const char *cell = text_of(reader, CSV_T);
    if (layout->clock != UAVS_CSV_NO_CLOCK) {
        return uavs_csv_clock_ns(cell, time_ns) == layout->clock;
    }
    return uavs_csv_count_ns(cell, time->grouping, time->unit, time_ns);
}

static void read_utc(struct reader *reader, int64_t time_ns)
{
    int64_t utc_ns = time_ns;
    if (!reader->has_utc &&
        (reader->layout.unix_time ||
         uavs_csv_clock_ns(text_of(reader, CSV_UTC), &utc_ns) == UAVS_CSV_UNIX_TIME)) {
        uavs_intake_utc(reader->intake, time_ns, utc_ns);
        reader->has_utc = true;
    }
    if (!reader->has_utc) {
        complain(reader, CSV_UTC, ISO_TIME);
    }
}

static void read_attitude(struct reader *reader, double attitude[4])
{
    const double unit_within = 0.05;
    if (!reader->layout.fields[CSV_QW].present) {
        struct uavs_vec3 angles = uavs_scale(vector_of(reader, CSV_ROLL), UAVS_DEGREE);
        if (!isnan(angles.x + angles.y + angles.z)) {
            uavs_attitude_from_euler(attitude, angles.x, angles.y, angles.z);
        }
        return;
    }
    double w = value_of(reader, CSV_QW);
    struct uavs_vec3 axis = vector_of(reader, CSV_QX);
    double length = sqrt(w * w + uavs_dot(axis, axis));
    if (fabs(length - 1) < unit_within) {
        const double parts[] = {w / length, axis.x / length, axis.y / length, axis.z / length};
        memcpy(attitude, parts, sizeof parts);
    }
}

static struct uavs_report read_report(struct reader *reader, struct vehicle *vehicle,
                                      int64_t time_ns, struct uavs_vec3 position)
{
    const struct uavs_csv_layout *layout = &reader->layout;
    bool geodetic = uavs_csv_is_geodetic(layout);
    struct uavs_report report = uavs_blank_report();
    report.time_ns = time_ns;
    report.position_m = position;
    report.velocity_mps = uavs_csv_axes_apply(&reader->axes, layout, &vehicle->stretch, time_ns,
                                              position, vector_of(reader, CSV_VX));
    read_attitude(reader, report.attitude);
    report.target_position_m = vector_of(reader, geodetic ? CSV_TARGET_LON : CSV_TARGET_X);
    report.target_velocity_mps = vector_of(reader, CSV_TARGET_VX);

    struct uavs_vec3 home = vector_of(reader, geodetic ? CSV_HOME_LON : CSV_HOME_X);
    home.z = isnan(home.z) ? vehicle->first_height_m : home.z;
    if (uavs_csv_is_fix(layout, home)) {
        report.home_m = home;
    }

    double battery = value_of(reader, CSV_BATTERY);
    double voltage_v = value_of(reader, CSV_VOLTAGE);
    report.battery = battery >= 0 && battery <= 1 ? battery : NAN;
    /* Loggers write zeros until the battery has answered. */
    report.voltage_v = voltage_v > 0 ? voltage_v : NAN;
    report.current_a = voltage_v == 0 ? NAN : value_of(reader, CSV_CURRENT);
    report.armed = flag_of(reader, CSV_ARMED);
    return report;
}

/* An event for a text that differs from the row before. */
static enum uavs_status read_event(struct reader *reader, struct vehicle *vehicle,
                                   enum uavs_csv_field field, int64_t time_ns)
{
    struct uavs_text *last = field == CSV_MODE ? &vehicle->mode : &vehicle->message;
    const char *text = text_of(reader, field);
    if (!vehicle->has_fix || strcmp(text, uavs_text_of(last)) == 0) {
        return UAVS_OK;
    }
    uavs_text_clear(last);
    uavs_text_add(last, text);
    if (last->failed) {
        return uavs_no_memory(reader->intake->err);
    }
    struct uavs_arena arena = {0};
    text = uavs_as_utf8(&arena, text);
    enum uavs_status status =
        *text ? uavs_intake_event(reader->intake, vehicle->track, time_ns,
                                  field == CSV_MODE ? "mode" : "status", text, strlen(text))
              : UAVS_OK;
    uavs_arena_free(&arena);
    return status;
}

static enum uavs_status read_aircraft(struct reader *reader, struct uavs_track *track)
{
    double capacity_mah = value_of(reader, CSV_CAPACITY);
    if (capacity_mah > 0 && !(track->battery_mah > 0)) {
        track->battery_mah = capacity_mah;
    }
    const char *product = text_of(reader, CSV_PRODUCT);
    if (*product && !track->product) {
        product = uavs_as_utf8(&reader->layout.arena, product);
        track->product = uavs_clean_text(reader->intake->arena, product, strlen(product));
        return track->product ? UAVS_OK : uavs_no_memory(reader->intake->err);
    }
    return UAVS_OK;
}

/* Why the row is not a sample, or NULL. */
static const char *fault_of_row(const struct reader *reader, int64_t *time_ns)
{
    const struct uavs_grid *row = &reader->grid;
    const struct uavs_csv_layout *layout = &reader->layout;
    if (row->overlong) {
        return "longer than the limit of 128 KiB";
    }
    if (row->torn && row->ncells < layout->ncolumns) {
        return "cut short";
    }
    if (!read_time(reader, time_ns)) {
        return timeless;
    }
    if (strcasecmp(row->cells[0], "total") == 0) {
        return "of totals";
    }
    for (size_t i = layout->ncolumns; !layout->dialect->ragged && i < row->ncells; i++) {
        if (row->cells[i][0]) {
            return "with more cells than the header";
        }
    }
    if (layout->fields[CSV_VEHICLE].present && !*text_of(reader, CSV_VEHICLE)) {
        return "without a vehicle";
    }
    return reader->run && strcmp(text_of(reader, CSV_RUN), reader->run) != 0
               ? "of another run than the first"
               : NULL;
}

static void note_fix(struct reader *reader, struct vehicle *vehicle, int64_t time_ns,
                     struct uavs_vec3 position)
{
    if (!vehicle->has_fix) {
        vehicle->has_fix = true;
        vehicle->first_height_m = position.z;
        vehicle->first_ns = time_ns;
    }
    vehicle->last_ns = time_ns;
    bool is_first = reader->fixes == 0;
    reader->earliest_ns = is_first || time_ns < reader->earliest_ns ? time_ns : reader->earliest_ns;
    reader->latest_ns = is_first || time_ns > reader->latest_ns ? time_ns : reader->latest_ns;
    if (vehicle == reader->vehicles) {
        uavs_csv_travel_to(&reader->travel, position);
    }
    read_utc(reader, time_ns);
}

/* Puts the held row a second after the last, and moves `time_ns` and all later times with it. */
static enum uavs_status restart_clock(struct reader *reader, struct vehicle *vehicle,
                                      int64_t *time_ns)
{
    static const char text[] = "the clock restarted";
    struct uavs_report *held = &vehicle->held;
    int64_t step_ns = vehicle->order.last_ns + UAVS_NS_PER_S - held->time_ns;
    vehicle->resume_ns += step_ns;
    *time_ns += step_ns;
    held->time_ns += step_ns;
    held->broken = true;
    vehicle->order = (struct uavs_csv_order){0};
    vehicle->stretch = (struct uavs_csv_stretch){0};
    if (!reader->restarted) {
        uavs_warn(reader->intake->err,
                  ((struct uavs_where){reader->layout.path, vehicle->held_line}),
                  "column \"%s\" starts again, which is read as a reboot with a gap of 1 s; if "
                  "another flight begins here, split the file",
                  uavs_csv_header(&reader->layout, CSV_T));
    }
    reader->restarted = true;
    return uavs_intake_event(reader->intake, vehicle->track, held->time_ns, "reboot", text,
                             sizeof text);
}

static enum uavs_status pass_on(struct reader *reader, struct vehicle *vehicle,
                                const struct uavs_report *report)
{
    if (uavs_csv_is_fix(&reader->layout, report->position_m)) {
        reader->fixes++;
        reader->late_fixes += uavs_csv_order_add(&vehicle->order, report->time_ns);
    }
    return uavs_intake_report(reader->intake, vehicle->track, report);
}

/* The clock did restart if the next time, which is NULL at the end, goes on from the held one. */
static enum uavs_status release_held(struct reader *reader, struct vehicle *vehicle,
                                     int64_t *next_ns)
{
    if (!vehicle->held_line || (next_ns && *next_ns == vehicle->held.time_ns)) {
        return UAVS_OK;
    }
    if (next_ns && *next_ns > vehicle->held.time_ns &&
        uavs_csv_order_fell(&vehicle->order, *next_ns)) {
        UAVS_TRY(restart_clock(reader, vehicle, next_ns));
    }
    vehicle->held_line = 0;
    return pass_on(reader, vehicle, &vehicle->held);
}

/* Small enough that sums and differences of such times cannot overflow. */
static bool is_movable(int64_t time_ns)
{
    const int64_t longest_ns = INT64_MAX / 8;
    return time_ns > -longest_ns && time_ns < longest_ns;
}

/* For a vehicle whose first time of day lies across midnight from the others' times. */
static int64_t day_shift_ns(const struct reader *reader, int64_t time_ns)
{
    const int64_t apart_ns = DAY_NS / 4 * 3;
    return time_ns < reader->earliest_ns - apart_ns ? DAY_NS
           : time_ns > reader->latest_ns + apart_ns ? -DAY_NS
                                                    : 0;
}

static enum uavs_status read_sample(struct reader *reader, struct vehicle *vehicle, int64_t time_ns)
{
    if (reader->layout.clock == UAVS_CSV_TIME_OF_DAY && !vehicle->has_fix && reader->fixes > 0) {
        vehicle->resume_ns = day_shift_ns(reader, time_ns);
    }
    time_ns += is_movable(time_ns) ? vehicle->resume_ns : 0;
    while (reader->layout.clock == UAVS_CSV_TIME_OF_DAY && vehicle->has_fix &&
           time_ns < vehicle->last_ns - DAY_NS / 2) {
        time_ns += DAY_NS;
    }
    struct uavs_vec3 position = uavs_csv_position(&reader->layout, &reader->grid);
    bool is_fix = uavs_csv_is_fix(&reader->layout, position);
    if (is_fix) {
        UAVS_TRY(release_held(reader, vehicle, &time_ns));
        note_fix(reader, vehicle, time_ns, position);
    } else {
        vector_of(reader, uavs_csv_east(&reader->layout)); /* for its complaints */
    }
    UAVS_TRY(read_aircraft(reader, vehicle->track));
    struct uavs_report report = read_report(reader, vehicle, time_ns, position);
    if (is_fix && !vehicle->held_line && !reader->layout.unix_time && is_movable(time_ns) &&
        is_movable(vehicle->order.last_ns) && uavs_csv_order_fell(&vehicle->order, time_ns)) {
        vehicle->held = report;
        vehicle->held_line = reader->grid.stream->line;
        return UAVS_OK;
    }
    UAVS_TRY(pass_on(reader, vehicle, &report));
    UAVS_TRY(read_event(reader, vehicle, CSV_MODE, time_ns));
    return read_event(reader, vehicle, CSV_MESSAGE, time_ns);
}

static enum uavs_status read_row(struct reader *reader)
{
    struct uavs_intake *intake = reader->intake;
    int64_t time_ns = 0;
    const char *fault = fault_of_row(reader, &time_ns);
    if (fault) {
        const char *start = reader->grid.cells[0];
        if (*start == '#' || *start == '%') {
            return UAVS_OK;
        }
        if (fault == timeless && uavs_csv_is_other_header(&reader->layout, &reader->grid)) {
            return uavs_fail(intake->err, UAVS_EINPUT,
                             ((struct uavs_where){reader->layout.path, reader->grid.stream->line}),
                             "another table begins here, whose columns are not those of line %d; "
                             "give each table as a file of its own",
                             reader->layout.header_line);
        }
        if (fault == timeless && reader->nvehicles == 0) {
            complain(reader, CSV_T, "a number, or " ISO_TIME);
        }
        uavs_intake_drop(intake, 1, "row", fault);
        return UAVS_OK;
    }
    if (!reader->run) {
        reader->run = uavs_arena_text(&reader->layout.arena, text_of(reader, CSV_RUN));
    }
    struct vehicle *vehicle = vehicle_of_row(reader);
    if (!vehicle || !reader->run) {
        return vehicle ? uavs_no_memory(intake->err) : UAVS_EINPUT;
    }
    uavs_csv_dial_add(&reader->dial, time_ns);
    return read_sample(reader, vehicle, time_ns);
}

static enum uavs_status finish_times(struct reader *reader)
{
    struct uavs_csv_layout *layout = &reader->layout;
    for (size_t i = 0; i < reader->nvehicles; i++) {
        UAVS_TRY(release_held(reader, &reader->vehicles[i], NULL));
    }
    if (2 * reader->late_fixes > reader->fixes) {
        return uavs_fail(reader->intake->err, UAVS_EINPUT,
                         ((struct uavs_where){layout->path, layout->header_line}),
                         "column \"%s\" goes back in time in %zu of %zu positions; sort the rows "
                         "with the oldest first",
                         uavs_csv_header(layout, CSV_T), reader->late_fixes, reader->fixes);
    }
    uavs_csv_dial_finish(&reader->dial, layout);
    return UAVS_OK;
}

static const char *name_source(const struct uavs_csv_layout *layout, struct uavs_arena *arena)
{
    bool geodetic = uavs_csv_is_geodetic(layout);
    const char *up = uavs_csv_header(layout, uavs_csv_east(layout) + 2);
    return uavs_arena_printf(
        arena, "%s,%s%s%s", uavs_csv_header(layout, geodetic ? CSV_LAT : CSV_X),
        uavs_csv_header(layout, geodetic ? CSV_LON : CSV_Y), *up ? "," : "", up);
}

static enum uavs_status read_rows(struct reader *reader)
{
    struct uavs_intake *intake = reader->intake;
    struct uavs_csv_layout *layout = &reader->layout;
    UAVS_TRY(uavs_csv_find_header(layout, &reader->grid, intake->log->map, intake->err));
    UAVS_TRY(uavs_csv_look(layout, &reader->grid, intake->err));
    intake->geodetic = uavs_csv_is_geodetic(layout);
    intake->of_day = layout->clock == UAVS_CSV_TIME_OF_DAY;
    intake->unordered = layout->fields[CSV_VEHICLE].present;
    reader->axes = uavs_csv_axes_start(layout);
    reader->source = name_source(layout, intake->arena);
    if (!reader->source) {
        return uavs_no_memory(intake->err);
    }
    while (uavs_grid_next(&reader->grid)) {
        UAVS_TRY(read_row(reader));
    }
    UAVS_TRY(finish_times(reader));
    if (reader->nvehicles > 0) {
        double duration_s = uavs_seconds(reader->vehicles->last_ns - reader->vehicles->first_ns);
        UAVS_TRY(uavs_csv_judge_whole(layout, &reader->travel, duration_s, intake->err));
    }
    uavs_csv_axes_finish(&reader->axes, layout);
    uavs_csv_tell_doubts(layout, intake->err);
    return UAVS_OK;
}

static enum uavs_status read_table(struct uavs_intake *intake)
{
    const char *path = intake->log->path;
    struct reader reader = {
        .intake = intake,
        .grid = uavs_grid_open(intake->stream),
        .layout.path = uavs_input_name(path),
    };
    enum uavs_status status = read_rows(&reader);
    if (reader.grid.failed) {
        status = uavs_no_memory(intake->err);
    }
    for (size_t i = 0; i < reader.nvehicles; i++) {
        uavs_text_free(&reader.vehicles[i].mode);
        uavs_text_free(&reader.vehicles[i].message);
    }
    free(reader.vehicles);
    uavs_arena_free(&reader.layout.arena);
    uavs_grid_close(&reader.grid);
    return status;
}

const struct uavs_log_reader uavs_csv_format = {
    .name = "CSV",
    .sniff = uavs_grid_sniff,
    .would_refuse = uavs_csv_lacks_header,
    .read = read_table,
    .takes_map = true,
};
