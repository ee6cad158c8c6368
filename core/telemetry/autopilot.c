#include "telemetry/autopilot.h"

#include "autonomy/commands.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define ABSURD_NS (INT64_C(1) << 62)
#define NEVER_NS (-(INT64_C(1) << 61))

static const struct uavs_vec3 unknown = {NAN, NAN, NAN};

int64_t uavs_log_time_ns(double count, int64_t unit_ns)
{
    bool sane = count >= 0 && count * (double)unit_ns < (double)ABSURD_NS;
    return sane ? (int64_t)count * unit_ns : ABSURD_NS;
}

int64_t uavs_log_time_after(int64_t time_ns, int64_t step_ns)
{
    int64_t sum_ns;
    bool sane = !__builtin_add_overflow(time_ns, step_ns, &sum_ns) && sum_ns >= 0;
    return sane && sum_ns < ABSURD_NS ? sum_ns : ABSURD_NS;
}

enum uavs_status uavs_latest_start(struct uavs_latest *latest, struct uavs_intake *intake,
                                   const char *id, int64_t fresh_ns)
{
    *latest = (struct uavs_latest){.intake = intake,
                                   .track = uavs_intake_track(intake, id),
                                   .report = uavs_blank_report(),
                                   .fresh_ns = fresh_ns};
    for (size_t i = 0; i < UAVS_PERISHABLES; i++) {
        latest->heard_ns[i] = NEVER_NS;
    }
    return latest->track ? UAVS_OK : UAVS_ENOMEM;
}

bool uavs_latest_is_fresh(const struct uavs_latest *latest, int64_t heard_ns)
{
    return heard_ns >= latest->now_ns - latest->fresh_ns &&
           heard_ns - latest->fresh_ns <= latest->now_ns;
}

static void forget_stale(struct uavs_latest *latest)
{
    struct uavs_report *report = &latest->report;
    const int64_t *heard_ns = latest->heard_ns;
    if (!uavs_latest_is_fresh(latest, heard_ns[UAVS_HEARD_VELOCITY])) {
        report->velocity_mps = unknown;
    }
    if (!uavs_latest_is_fresh(latest, heard_ns[UAVS_HEARD_ATTITUDE])) {
        report->attitude[0] = report->attitude[1] = report->attitude[2] = report->attitude[3] = NAN;
    }
    if (!uavs_latest_is_fresh(latest, heard_ns[UAVS_HEARD_LEVEL_TARGET])) {
        report->target_position_m.x = report->target_position_m.y = NAN;
        report->target_velocity_mps.x = report->target_velocity_mps.y = NAN;
    }
    if (!uavs_latest_is_fresh(latest, heard_ns[UAVS_HEARD_HEIGHT_TARGET])) {
        report->target_position_m.z = report->target_velocity_mps.z = NAN;
    }
    if (latest->streams_waypoint && !uavs_latest_is_fresh(latest, heard_ns[UAVS_HEARD_WAYPOINT])) {
        report->waypoint_m = unknown;
    }
}

enum uavs_status uavs_latest_commit(struct uavs_latest *latest, struct uavs_vec3 position)
{
    forget_stale(latest);
    latest->report.time_ns = latest->now_ns;
    latest->report.position_m = position;
    enum uavs_status status = uavs_intake_report(latest->intake, latest->track, &latest->report);
    latest->report.broken = false;
    return status;
}

struct uavs_vec3 uavs_latest_nearby(const struct uavs_latest *latest, struct uavs_vec3 offset_m)
{
    const struct uavs_report *report = &latest->report;
    struct uavs_vec3 at = report->position_m;
    if (!uavs_latest_is_fresh(latest, report->time_ns) || isnan(at.x)) {
        return unknown;
    }
    if (isfinite(uavs_length(report->velocity_mps))) {
        double since_s = uavs_seconds(latest->now_ns - report->time_ns);
        offset_m = uavs_add(offset_m, uavs_scale(report->velocity_mps, since_s));
    }
    if (!latest->intake->geodetic) {
        return uavs_add(at, offset_m);
    }
    if (isnan(offset_m.x + offset_m.y) || (at.x == 0 && at.y == 0)) {
        return uavs_place(NAN, NAN, at.z + offset_m.z);
    }
    /* WGS-84's radii of curvature, to first order in the flattening: good to 1 part in 10^4. */
    const double equator_m = 6378137, flattening = 1 / 298.257223563;
    double cos_lat = uavs_cos(at.y * UAVS_DEGREE), sin2_lat = 1 - cos_lat * cos_lat;
    double meridian_m = equator_m * (1 + flattening * (3 * sin2_lat - 2));
    double parallel_m = equator_m * (1 + flattening * sin2_lat) * cos_lat;
    return uavs_place(at.y + offset_m.y / meridian_m / UAVS_DEGREE,
                      at.x + offset_m.x / parallel_m / UAVS_DEGREE, at.z + offset_m.z);
}

void uavs_latest_aim(struct uavs_latest *latest, double bearing_deg, double distance_m)
{
    struct uavs_vec3 offset_m = {distance_m * uavs_sin(bearing_deg * UAVS_DEGREE),
                                 distance_m * uavs_cos(bearing_deg * UAVS_DEGREE), NAN};
    latest->report.waypoint_m = uavs_latest_nearby(latest, offset_m);
    latest->streams_waypoint = true;
    uavs_latest_hear(latest, UAVS_HEARD_WAYPOINT);
}

enum uavs_status uavs_latest_event(struct uavs_latest *latest, const char *kind, const char *text)
{
    return uavs_intake_event(latest->intake, latest->track, latest->now_ns, kind, text,
                             strlen(text));
}

enum uavs_status uavs_latest_break(struct uavs_latest *latest, const char *kind, const char *text)
{
    latest->report.broken = true;
    return uavs_latest_event(latest, kind, text);
}

enum uavs_status uavs_latest_mode(struct uavs_latest *latest, const char *name, int64_t mode)
{
    char number[sizeof "mode -9223372036854775808"];
    snprintf(number, sizeof number, "mode %" PRId64, mode);
    return uavs_latest_event(latest, "mode", name ? name : number);
}

static bool holds(const char *text, size_t length, const char *word)
{
    size_t size = strlen(word);
    for (size_t at = 0; at + size <= length; at++) {
        if (strncasecmp(text + at, word, size) == 0) {
            return true;
        }
    }
    return false;
}

enum uavs_status uavs_latest_status(struct uavs_latest *latest, const char *text, size_t length)
{
    static const struct {
        const char *words;
        int rotors;
    } banners[] = {
        {"ArduPlane", -1},     {"ArduRover", -1},   {"ArduSub", -1},    {"APM:Plane", -1},
        {"APM:Rover", -1},     {"Frame: HELI", -1}, {"Frame: QUAD", 4}, {"Frame: HEXA", 6},
        {"Frame: OCTA", 8},    {"Frame: Y6", 6},    {"Frame: TRI", 3},  {"Frame: DECA", 10},
        {"Frame: DODECA", 12},
    };
    length = strnlen(text, length);
    struct uavs_track *track = latest->track;
    for (size_t i = 0; i < UAVS_COUNT(banners) && track->summary.samples == 0; i++) {
        size_t size = strlen(banners[i].words);
        if (size <= length && memcmp(text, banners[i].words, size) == 0) {
            track->rotors = banners[i].rotors;
        }
    }
    bool failsafe = holds(text, length, "failsafe") && !holds(text, length, "arm:");
    return uavs_intake_event(latest->intake, track, latest->now_ns,
                             failsafe ? "failsafe" : "status", text, length);
}

int uavs_rotors_of(int mav_type)
{
    enum {
        GENERIC = 0,
        QUAD = 2,
        HEXA = 13,
        OCTO = 14,
        TRI = 15,
        DODECA = 29,
        DECA = 35,
        ANY = 43
    };
    static const int rotors[] = {
        [TRI] = 3, [QUAD] = 4, [HEXA] = 6, [OCTO] = 8, [DECA] = 10, [DODECA] = 12};
    if (mav_type <= GENERIC || mav_type == ANY) {
        return 0;
    }
    return (size_t)mav_type < UAVS_COUNT(rotors) && rotors[mav_type] ? rotors[mav_type] : -1;
}

/* The aircraft that PX4 names by SYS_AUTOSTART (ROMFS/px4fmu_common/init.d/airframes). */
static const char *px4_product(int autostart)
{
    static const struct {
        int autostart;
        const char *product;
    } products[] = {
        {4010, "DJI F330"},       {4011, "DJI F450"},        {4015, "Holybro S500"},
        {4016, "PX4 Vision"},     {4019, "Holybro X500 V2"}, {4030, "3DR Solo"},
        {4052, "Holybro QAV250"}, {4900, "Crazyflie 2"},     {4901, "Crazyflie 2.1"},
        {10016, "3DR Iris"},
    };
    for (size_t i = 0; i < UAVS_COUNT(products); i++) {
        if (products[i].autostart == autostart) {
            return products[i].product;
        }
    }
    return NULL;
}

enum uavs_status uavs_latest_parameter(struct uavs_latest *latest, const char *name, size_t length,
                                       double value)
{
    /* By ArduCopter's FRAME_CLASS. */
    static const int class_rotors[] = {0, 4, 6, 8, 8, 6, -1, 3, -1, -1, -1, -1, 12, -1, 10};
    struct uavs_track *track = latest->track;
    struct uavs_words given = {.word = name, .length = strnlen(name, length)};
    int code = uavs_code(value);
    if (code <= 0) {
        return UAVS_OK;
    }
    if (uavs_words_is(&given, "BATT_CAPACITY") || uavs_words_is(&given, "BAT1_CAPACITY") ||
        uavs_words_is(&given, "BAT_CAPACITY")) {
        track->battery_mah = value;
    } else if (uavs_words_is(&given, "MAV_TYPE")) {
        track->rotors = uavs_rotors_of(code);
    } else if (uavs_words_is(&given, "SYS_AUTOSTART")) {
        track->product = px4_product(code);
    } else if (uavs_words_is(&given, "FRAME_CLASS")) {
        bool news = track->rotors == 0 && (size_t)code < UAVS_COUNT(class_rotors);
        track->rotors = news ? class_rotors[code] : track->rotors;
    } else if (track->summary.samples == 0 &&
               (uavs_words_is(&given, "SYSID_THISMAV") || uavs_words_is(&given, "MAV_SYSID") ||
                uavs_words_is(&given, "MAV_SYS_ID"))) {
        if (!track->id && !(track->id = uavs_arena_printf(latest->intake->arena, "%d", code))) {
            return uavs_no_memory(latest->intake->err);
        }
    }
    return UAVS_OK;
}

struct uavs_logged_item uavs_mission_item(int number, int command, int frame,
                                          const double params[4], struct uavs_vec3 place)
{
    enum { GLOBAL = 0, GLOBAL_INT = 5, RELATIVE = 3, RELATIVE_INT = 6, TERRAIN = 10, TERRAIN_INT };
    struct uavs_logged_item item = {.number = number, .command = command, .at_m = unknown};
    memcpy(item.params, params, sizeof item.params);
    item.above_home =
        frame == RELATIVE || frame == RELATIVE_INT || frame == TERRAIN || frame == TERRAIN_INT;
    if (command > 0 && command <= UAVS_NAV_VTOL_LAND && command != UAVS_NAV_RETURN_TO_LAUNCH &&
        (item.above_home || frame == GLOBAL || frame == GLOBAL_INT)) {
        bool here = place.x == 0 && place.y == 0;
        item.at_m = (struct uavs_vec3){here ? NAN : place.x, here ? NAN : place.y,
                                       place.z == 0 ? NAN : place.z};
    }
    if (command == UAVS_NAV_LAND) {
        item.at_m.z = 0;
        item.above_home = true;
    }
    return item;
}

enum uavs_status uavs_latest_cut_mission(struct uavs_latest *latest, int *old_size, int size)
{
    while (*old_size > size) {
        struct uavs_logged_item none = {
            .known_ns = latest->now_ns, .number = --*old_size, .at_m = unknown};
        UAVS_TRY(uavs_intake_item(latest->intake, latest->track, &none));
    }
    return UAVS_OK;
}

/* Mode::Number in ArduCopter/mode.h; 8 and 10 are from releases before 3.3. */
static const char *const copter_modes[] = {
    "STABILIZE", "ACRO",       "ALT_HOLD",     "AUTO",      "GUIDED",    "LOITER",
    "RTL",       "CIRCLE",     "POSITION",     "LAND",      "OF_LOITER", "DRIFT",
    NULL,        "SPORT",      "FLIP",         "AUTOTUNE",  "POSHOLD",   "BRAKE",
    "THROW",     "AVOID_ADSB", "GUIDED_NOGPS", "SMART_RTL", "FLOWHOLD",  "FOLLOW",
    "ZIGZAG",    "SYSTEMID",   "AUTOROTATE",   "AUTO_RTL",  "TURTLE",
};

const char *uavs_copter_mode_name(int64_t mode)
{
    return mode >= 0 && mode < (int64_t)UAVS_COUNT(copter_modes) ? copter_modes[mode] : NULL;
}

/* Ground stations write "AltHold" for ALT_HOLD. */
static bool spells(const char *text, size_t length, const char *name)
{
    size_t at = 0;
    for (; *name; name++) {
        if (at < length && strncasecmp(text + at, name, 1) == 0) {
            at++;
        } else if (*name != '_') {
            return false;
        }
    }
    return at == length;
}

int uavs_copter_mode_named(const char *name, size_t length)
{
    for (size_t i = 0; i < UAVS_COUNT(copter_modes); i++) {
        if (copter_modes[i] && spells(name, length, copter_modes[i])) {
            return (int)i;
        }
    }
    return -1;
}

bool uavs_copter_mode_has_waypoint(int64_t mode)
{
    return mode == UAVS_COPTER_AUTO || mode == UAVS_COPTER_GUIDED || mode == UAVS_COPTER_RTL ||
           mode == UAVS_COPTER_SMART_RTL;
}
