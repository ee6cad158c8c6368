#include "analysis/fields.h"

#include <string.h>
#include <time.h>

#include "base/nearest.h"

static const char always[] = "t_s vehicle x_m y_m z_m vx_mps vy_mps vz_mps";
static const char speed[] = "speed_mps";
static const char ground_speed[] = "ground_speed_mps";

/* In the order of enum uavs_derived. */
static const char *const derived_names[] = {"roll_deg", "pitch_deg", "yaw_deg", "lat_deg",
                                            "lon_deg",  "alt_m",     "utc",     "fork_s",
                                            "branch",   "future"};

static const struct field_group {
    const char *name;
    const char *columns;
} field_groups[] = {
    {"attitude", "roll_deg pitch_deg yaw_deg"},
    {"quaternion", "qw qx qy qz"},
    {"earth", "lat_deg lon_deg alt_m"},
};

enum uavs_derived uavs_field_derived(const char *name)
{
    enum uavs_derived derived = UAVS_ROLL;
    while (derived < UAVS_NOT_DERIVED && strcmp(derived_names[derived], name) != 0) {
        derived++;
    }
    return derived;
}

struct uavs_heading uavs_field_heading(const char *name)
{
    static const struct {
        const char *names;
        int decimals;
    } fixed[] = {
        {"roll_deg pitch_deg yaw_deg", 2},
        {"x_m y_m z_m vx_mps vy_mps vz_mps alt_m radius_m", 3},
        {"battery qw qx qy qz", 4},
        {"lat_deg lon_deg", 7},
    };
    for (size_t i = 0; i < UAVS_COUNT(fixed); i++) {
        if (uavs_words_find(fixed[i].names, name) >= 0) {
            return (struct uavs_heading){name, UAVS_SHOW_FIXED, .decimals = fixed[i].decimals};
        }
    }
    bool time = strcmp(name, "t_s") == 0;
    return (struct uavs_heading){name, time ? UAVS_SHOW_EXACT : UAVS_SHOW_ROUNDED, .key = time};
}

struct chooser {
    struct uavs_sample *sample;
    struct uavs_names *chosen;
    struct uavs_names known;
    const char *given; /* the words that are chosen without being named; or NULL */
    bool has_origin, has_utc;
    bool out_of_memory;
};

static void add(struct chooser *chooser, struct uavs_names *names, const char *name)
{
    chooser->out_of_memory |= uavs_names_add(&chooser->sample->arena, names, name) == SIZE_MAX;
}

static void choose_words(struct chooser *chooser, const char *list)
{
    for (struct uavs_words words = {.rest = list}; uavs_words_next(&words);) {
        const char *name = uavs_arena_bytes(&chooser->sample->arena, words.word, words.length);
        chooser->out_of_memory |= !name;
        add(chooser, chooser->chosen, name ? name : "");
    }
}

static void add_stored(struct chooser *chooser, struct uavs_names *names, bool only_asked)
{
    for (size_t s = 0; s < chooser->sample->nsources; s++) {
        const struct uavs_stored_table *trace = &chooser->sample->sources[s].results->trace;
        for (size_t i = 0; i < trace->ncolumns; i++) {
            enum uavs_stored_role role = trace->columns[i].role;
            if (only_asked ? role == UAVS_STORED_ASKED : role != UAVS_STORED_KEY) {
                add(chooser, names, trace->columns[i].name);
            }
        }
    }
}

/* Why the files cannot give a column, or NULL. */
static const char *what_lacks(const struct chooser *chooser, const char *name)
{
    enum uavs_derived derived = uavs_field_derived(name);
    if (derived >= UAVS_LAT && derived <= UAVS_ALT && !chooser->has_origin) {
        return "it has no origin, and so no position on Earth; add <origin lat lon alt> to the "
               "scenario";
    }
    if (derived == UAVS_UTC && !chooser->has_utc) {
        return "it has no UTC, which only the replay of a dated log has; use t_s";
    }
    return NULL;
}

/* A column can be named without its unit: "lat" for lat_deg. */
static const char *find_column(const struct chooser *chooser, const char *field)
{
    const char *without_unit = NULL;
    for (size_t i = 0; i < chooser->known.count; i++) {
        const char *name = chooser->known.items[i];
        const char *unit = strrchr(name, '_');
        if (strcmp(name, field) == 0) {
            return name;
        }
        if (unit && strlen(field) == (size_t)(unit - name) &&
            strncmp(name, field, strlen(field)) == 0) {
            without_unit = name;
        }
    }
    return without_unit;
}

static enum uavs_status choose(struct chooser *chooser, const char *field, struct uavs_error *err)
{
    struct uavs_nearest nearest = {.wanted = field};
    for (size_t i = 0; i < UAVS_COUNT(field_groups); i++) {
        uavs_nearest_offer(&nearest, field_groups[i].name);
        if (strcmp(field, field_groups[i].name) == 0) {
            choose_words(chooser, field_groups[i].columns);
            return UAVS_OK;
        }
    }
    uavs_nearest_offer(&nearest, "all");
    bool all = strcmp(field, "all") == 0;
    if (!chooser->given) {
        uavs_nearest_offer_words(&nearest, "speed ground_speed");
    }
    const char *column = find_column(chooser, field);
    for (size_t i = 0; i < chooser->known.count; i++) {
        const char *name = chooser->known.items[i];
        if (uavs_words_find(chooser->given, name) < 0) {
            uavs_nearest_offer(&nearest, name);
        }
        if (name == column || (all && !what_lacks(chooser, name))) {
            add(chooser, chooser->chosen, name);
        }
    }
    if (!all && !column && uavs_words_find(chooser->given, field) < 0) {
        bool is_height = uavs_words_find("height altitude elevation", field) >= 0;
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "the trace has no field \"%s\"; %s", field,
                         is_height ? "z_m is above the origin, and alt_m above the sea"
                                   : uavs_nearest_hint(&nearest));
    }
    return UAVS_OK;
}

static void survey(struct chooser *chooser)
{
    const struct uavs_sample *sample = chooser->sample;
    for (size_t s = 0; s < sample->nsources; s++) {
        chooser->has_origin |= sample->sources[s].results->has_origin;
        chooser->has_utc |= sample->sources[s].results->has_utc;
    }
    add_stored(chooser, &chooser->known, false);
    for (size_t i = 0; i <= UAVS_UTC; i++) {
        add(chooser, &chooser->known, derived_names[i]);
    }
}

static enum uavs_status check_chosen(const struct chooser *chooser, struct uavs_error *err)
{
    for (size_t i = 0; i < chooser->chosen->count; i++) {
        const char *lack = what_lacks(chooser, chooser->chosen->items[i]);
        if (lack) {
            return uavs_fail(err, UAVS_EINPUT,
                             UAVS_IN_FILE(chooser->sample->sources->results->source), "%s", lack);
        }
    }
    return chooser->out_of_memory ? uavs_no_memory(err) : UAVS_OK;
}

enum uavs_status uavs_fields_choose(struct uavs_sample *sample, struct uavs_names fields,
                                    struct uavs_names *columns, struct uavs_error *err)
{
    struct chooser chooser = {.sample = sample, .chosen = columns, .given = always};
    survey(&chooser);
    choose_words(&chooser, always);
    for (size_t i = 0; i < fields.count; i++) {
        UAVS_TRY(choose(&chooser, fields.items[i], err));
    }
    add_stored(&chooser, columns, true);
    return check_chosen(&chooser, err);
}

enum uavs_status uavs_fields_find(struct uavs_sample *sample, const char *field,
                                  struct uavs_names *columns, struct uavs_error *err)
{
    struct chooser chooser = {.sample = sample, .chosen = columns};
    survey(&chooser);
    add(&chooser, &chooser.known, speed);
    add(&chooser, &chooser.known, ground_speed);
    UAVS_TRY(choose(&chooser, field, err));
    return check_chosen(&chooser, err);
}

enum { X, Y, Z, QW, QX, QY, QZ, T, INPUTS };

size_t uavs_derived_prepare(struct uavs_cursor *cursor)
{
    static const char *const inputs[INPUTS] = {"x_m", "y_m", "z_m", "qw", "qx", "qy", "qz", "t_s"};
    size_t first = uavs_cursor_column(cursor, inputs[0]);
    for (size_t i = 1; i < INPUTS; i++) {
        uavs_cursor_column(cursor, inputs[i]);
    }
    return first;
}

void uavs_attitude_deg(const double q[4], double angles_deg[3])
{
    const double full_turn_deg = 360;
    double w = q[0];
    double x = q[1];
    double y = q[2];
    double z = q[3];
    struct uavs_vec3 nose = {1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)};
    double left_rise = 2 * (y * z + w * x);
    double top_rise = 1 - 2 * (x * x + y * y);
    double yaw_deg = uavs_atan2(nose.x, nose.y) / UAVS_DEGREE;
    angles_deg[UAVS_ROLL] = uavs_atan2(left_rise, top_rise) / UAVS_DEGREE;
    angles_deg[UAVS_PITCH] = uavs_atan2(nose.z, uavs_level_length(nose)) / UAVS_DEGREE;
    angles_deg[UAVS_YAW] = yaw_deg < 0 ? fmod(yaw_deg + full_turn_deg, full_turn_deg) : yaw_deg;
}

void uavs_derive(const struct uavs_cursor *cursor, size_t place, const struct uavs_results *results,
                 double derived[UAVS_NOT_DERIVED])
{
    double inputs[INPUTS];
    for (size_t i = 0; i < INPUTS; i++) {
        inputs[i] = uavs_cursor_number(cursor, place + i);
    }
    uavs_attitude_deg(&inputs[QW], derived);
    struct uavs_geodetic point = {NAN, NAN, NAN};
    if (results->has_origin && !isnan(inputs[X])) {
        point =
            uavs_to_geodetic(results->origin, (struct uavs_vec3){inputs[X], inputs[Y], inputs[Z]});
    }
    derived[UAVS_LAT] = point.lat_deg;
    derived[UAVS_LON] = point.lon_deg;
    derived[UAVS_ALT] = point.alt_m;
    derived[UAVS_UTC] = inputs[T];
}

struct uavs_field_reader uavs_field_prepare(struct uavs_cursor *cursor,
                                            const struct uavs_results *results, const char *column)
{
    struct uavs_field_reader field = {cursor, results, .derived = uavs_field_derived(column)};
    field.nvelocities = strcmp(column, speed) == 0 ? 3 : strcmp(column, ground_speed) == 0 ? 2 : 0;
    if (field.derived != UAVS_NOT_DERIVED) {
        field.place = uavs_derived_prepare(cursor);
    } else if (field.nvelocities > 0) {
        field.place = uavs_cursor_column(cursor, "vx_mps");
        uavs_cursor_column(cursor, "vy_mps");
        uavs_cursor_column(cursor, "vz_mps");
    } else {
        field.place = uavs_cursor_column(cursor, column);
    }
    return field;
}

double uavs_field_number(const struct uavs_field_reader *field)
{
    if (field->derived != UAVS_NOT_DERIVED) {
        double derived[UAVS_NOT_DERIVED] = {0};
        uavs_derive(field->cursor, field->place, field->results, derived);
        return derived[field->derived];
    }
    double squares = 0;
    for (size_t i = 0; i < field->nvelocities; i++) {
        double part_mps = uavs_cursor_number(field->cursor, field->place + i);
        squares += part_mps * part_mps;
    }
    return field->nvelocities > 0 ? sqrt(squares) : uavs_cursor_number(field->cursor, field->place);
}

struct uavs_utc_text uavs_utc_after(int64_t start_utc_ns, double t_s)
{
    const int64_t ns_per_us = 1000;
    const int64_t us_per_s = 1000000;
    const double longest_s = 1e9;
    int64_t t_us = llrint(uavs_clamp(t_s, 0, longest_s) * (double)us_per_s);
    int64_t utc_us = start_utc_ns / ns_per_us + t_us;
    time_t seconds = utc_us / us_per_s;
    struct tm date;
    struct uavs_utc_text utc = {""};
    if (utc_us >= 0 && gmtime_r(&seconds, &date)) {
        size_t length = strftime(utc.text, sizeof utc.text, "%Y-%m-%dT%H:%M:%S", &date);
        snprintf(utc.text + length, sizeof utc.text - length, ".%06dZ", (int)(utc_us % us_per_s));
    }
    return utc;
}
