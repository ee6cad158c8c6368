/* Names, units and codes are from ArduPilot's LogStructure.h files and AP_Logger.h, releases 2.9
 * to 4.6. */
#include "telemetry/ardupilot.h"

#include <stdio.h>
#include <string.h>

#define FRESH_NS UAVS_NS_PER_S
#define CENTI 1e-2

enum { TIME_US, TIME_MS, FIRST }; /* every topic starts with its times; the oldest logs have none */
#define TIMES "TimeUS", "TimeMS"

static const struct uavs_vec3 unknown = {NAN, NAN, NAN};

enum uavs_status uavs_ardupilot_start(struct uavs_ardupilot *pilot, struct uavs_intake *intake)
{
    static const char *const sources[] = {"POS", "GPS", "EKF"};
    *pilot = (struct uavs_ardupilot){.control_unit_m = NAN, .mode = -1, .current.number = -1};
    intake->geodetic = intake->source != UAVS_ARDUPILOT_EKF;
    UAVS_TRY(uavs_latest_start(&pilot->latest, intake, NULL, FRESH_NS));
    pilot->estimate_ns = pilot->height_control_ns = pilot->latest.heard_ns[UAVS_HEARD_VELOCITY];
    pilot->latest.track->source = sources[intake->source];
    return UAVS_OK;
}

static void set_clock(struct uavs_ardupilot *pilot, double count, int64_t unit_ns)
{
    pilot->latest.now_ns = uavs_log_time_after(uavs_log_time_ns(count, unit_ns), pilot->resume_ns);
}

static struct uavs_ardupilot *at_time_of(void *vehicle, const struct uavs_sample *sample)
{
    struct uavs_ardupilot *pilot = vehicle;
    if (uavs_sample_has(sample, TIME_US)) {
        set_clock(pilot, sample->value[TIME_US], UAVS_NS_PER_US);
    } else if (uavs_sample_has(sample, TIME_MS) && !pilot->gps_clock) {
        set_clock(pilot, sample->value[TIME_MS], UAVS_NS_PER_MS);
    }
    return pilot;
}

static bool is_copter(const struct uavs_ardupilot *pilot)
{
    return pilot->latest.track->rotors >= 0;
}

static void find_waypoint(struct uavs_ardupilot *pilot)
{
    struct uavs_report *report = &pilot->latest.report;
    bool on_mission = pilot->mode == (is_copter(pilot) ? UAVS_COPTER_AUTO : UAVS_PLANE_AUTO) &&
                      pilot->current.number >= 0;
    report->mission_item = on_mission ? (double)pilot->current.number : NAN;
    if (pilot->latest.streams_waypoint || !pilot->latest.intake->geodetic) {
        return;
    }
    report->waypoint_m = unknown;
    if (on_mission) {
        report->waypoint_m = pilot->current.at_m;
        report->waypoint_m.z += pilot->current.above_home ? report->home_m.z : 0;
    } else if (is_copter(pilot) && pilot->mode == UAVS_COPTER_RTL) {
        report->waypoint_m = (struct uavs_vec3){report->home_m.x, report->home_m.y, NAN};
    }
}

static enum uavs_status report(struct uavs_ardupilot *pilot, struct uavs_vec3 position)
{
    struct uavs_latest *latest = &pilot->latest;
    if (pilot->restarted && pilot->has_position && latest->now_ns < latest->report.time_ns) {
        int64_t resumed_ns = uavs_log_time_after(latest->report.time_ns, UAVS_NS_PER_S);
        pilot->resume_ns = uavs_log_time_after(pilot->resume_ns, resumed_ns - latest->now_ns);
        latest->now_ns = resumed_ns;
        UAVS_TRY(uavs_latest_break(latest, "reboot", "the autopilot restarted"));
    }
    pilot->restarted = false;
    if (position.x != 0 || position.y != 0) {
        struct uavs_vec3 *home = &latest->report.home_m;
        *home = isnan(home->x) ? (struct uavs_vec3){position.x, position.y, home->z} : *home;
        home->z = isnan(home->z) ? position.z : home->z;
        pilot->has_position = true;
    }
    find_waypoint(pilot);
    return uavs_latest_report(latest, position);
}

static enum uavs_status hear_pos(void *vehicle, const struct uavs_sample *sample)
{
    enum { LAT = FIRST, LON, ALT, ABOVE_HOME };
    struct uavs_ardupilot *pilot = at_time_of(vehicle, sample);
    const double *value = sample->value;
    if (pilot->latest.intake->source != UAVS_ARDUPILOT_POS) {
        return UAVS_OK;
    }
    double *ground_m = &pilot->latest.report.home_m.z;
    if (isnan(*ground_m) && (value[LAT] != 0 || value[LON] != 0)) {
        *ground_m = value[ALT] - value[ABOVE_HOME];
    }
    return report(pilot, uavs_place(value[LAT], value[LON], value[ALT]));
}

/* GPS time runs ahead of UTC by the leap seconds since 1980 (IERS Bulletin C). */
static int64_t gps_utc_ns(double week, double week_ms)
{
    const double epoch_s = 315964800, week_s = 604800;
    const int leaps_by_2009 = 15;
    static const double leaps_s[] = {1341100800, 1435708800, 1483228800};
    double time_ms = (epoch_s + week * week_s - leaps_by_2009) * 1e3 + week_ms;
    for (size_t i = 0; i < UAVS_COUNT(leaps_s); i++) {
        time_ms -= time_ms >= leaps_s[i] * 1e3 ? 1e3 : 0;
    }
    return uavs_log_time_ns(time_ms, UAVS_NS_PER_MS);
}

static enum uavs_status hear_gps(void *vehicle, const struct uavs_sample *sample)
{
    enum { INSTANCE = FIRST, FIX, WEEK, WEEK_MS, LAT, LON, ALT, SPEED, COURSE, SINK };
    enum { FIX_3D = 3 };
    const double *value = sample->value;
    struct uavs_ardupilot *pilot = vehicle;
    struct uavs_latest *latest = &pilot->latest;
    bool is_source = latest->intake->source == UAVS_ARDUPILOT_GPS;
    if (value[INSTANCE] > 0) {
        return UAVS_OK;
    }
    if (!(value[FIX] >= FIX_3D)) {
        uavs_intake_drop(latest->intake, is_source, "position", "without a fix");
        return UAVS_OK;
    }
    pilot->gps_clock = !uavs_sample_has(sample, TIME_US) && !uavs_sample_has(sample, TIME_MS);
    if (at_time_of(pilot, sample)->gps_clock) {
        set_clock(pilot, value[WEEK_MS], UAVS_NS_PER_MS);
    }
    uavs_intake_utc(latest->intake, latest->now_ns, gps_utc_ns(value[WEEK], value[WEEK_MS]));
    if (!uavs_latest_is_fresh(latest, pilot->estimate_ns)) {
        double course_rad = value[COURSE] * UAVS_DEGREE;
        latest->report.velocity_mps = uavs_from_ned(
            value[SPEED] * uavs_cos(course_rad), value[SPEED] * uavs_sin(course_rad), value[SINK]);
        uavs_latest_hear(latest, UAVS_HEARD_VELOCITY);
    }
    return is_source ? report(pilot, uavs_place(value[LAT], value[LON], value[ALT])) : UAVS_OK;
}

static enum uavs_status hear_estimate(void *vehicle, const struct uavs_sample *sample)
{
    enum { CORE = FIRST, VN, VE, VD, PN, PE, PD };
    struct uavs_ardupilot *pilot = at_time_of(vehicle, sample);
    struct uavs_latest *latest = &pilot->latest;
    const double *value = sample->value;
    if (uavs_sample_or(sample, CORE, pilot->primary_core) != pilot->primary_core) {
        return UAVS_OK;
    }
    latest->report.velocity_mps = uavs_from_ned(value[VN], value[VE], value[VD]);
    uavs_latest_hear(latest, UAVS_HEARD_VELOCITY);
    pilot->estimate_ns = latest->now_ns;
    if (latest->intake->source != UAVS_ARDUPILOT_EKF || (value[PN] == 0 && value[PE] == 0)) {
        return UAVS_OK; /* an EKF without any aid says that it is at 0 */
    }
    return report(pilot, uavs_from_ned(value[PN], value[PE], value[PD]));
}

static enum uavs_status hear_primary(void *vehicle, const struct uavs_sample *sample)
{
    at_time_of(vehicle, sample)->primary_core = uavs_max(uavs_sample_or(sample, FIRST, 0), 0);
    return UAVS_OK;
}

static enum uavs_status hear_attitude(void *vehicle, const struct uavs_sample *sample)
{
    struct uavs_latest *latest = &at_time_of(vehicle, sample)->latest;
    const double *angles_deg = sample->value + FIRST;
    uavs_attitude_from_euler(latest->report.attitude, angles_deg[0] * UAVS_DEGREE,
                             angles_deg[1] * UAVS_DEGREE, angles_deg[2] * UAVS_DEGREE);
    uavs_latest_hear(latest, UAVS_HEARD_ATTITUDE);
    return UAVS_OK;
}

static enum uavs_status hear_battery(void *vehicle, const struct uavs_sample *sample)
{
    enum { INSTANCE = FIRST, VOLTAGE, CURRENT, USED_MAH, PERCENT };
    struct uavs_latest *latest = &at_time_of(vehicle, sample)->latest;
    const double *value = sample->value;
    if (value[INSTANCE] > 0 || !(value[VOLTAGE] > 0)) {
        return UAVS_OK;
    }
    const struct uavs_slot *slot = &sample->slots[VOLTAGE];
    double unit = slot->type == UAVS_SCALAR_F32 || slot->scale != 1 ? 1 : CENTI;
    latest->report.voltage_v = value[VOLTAGE] * unit;
    latest->report.current_a = value[CURRENT] * unit;
    double left = value[USED_MAH] > 0 ? 1 - value[USED_MAH] / latest->track->battery_mah : NAN;
    left = value[PERCENT] > 0 ? value[PERCENT] * CENTI : left;
    latest->report.battery = isnan(left) ? NAN : uavs_clamp(left, 0, 1);
    return UAVS_OK;
}

/* ORGN, of the EKF's origin or of home. */
static enum uavs_status hear_origin(void *vehicle, const struct uavs_sample *sample)
{
    enum { TYPE = FIRST, LAT, LON, ALT };
    enum { ORIGIN, HOME };
    struct uavs_latest *latest = &at_time_of(vehicle, sample)->latest;
    const double *value = sample->value;
    if (value[TYPE] == ORIGIN) {
        uavs_intake_anchor(latest->intake,
                           (struct uavs_geodetic){value[LAT], value[LON], value[ALT]});
    } else if (value[TYPE] == HOME && latest->intake->geodetic &&
               (value[LAT] != 0 || value[LON] != 0)) {
        latest->report.home_m = uavs_place(value[LAT], value[LON], value[ALT]);
    }
    return UAVS_OK;
}

static enum uavs_status hear_parameter(void *vehicle, const struct uavs_sample *sample)
{
    struct uavs_latest *latest = &((struct uavs_ardupilot *)vehicle)->latest;
    return sample->text
               ? uavs_latest_parameter(latest, sample->text, sample->text_length, sample->value[1])
               : UAVS_OK;
}

/* The position controller's frame has its own zero, so its targets count from its own idea of where
 * the vehicle is. `error_m` and `velocity_mps` are level. */
static void set_level_target(struct uavs_latest *latest, struct uavs_vec3 error_m,
                             struct uavs_vec3 velocity_mps)
{
    struct uavs_vec3 target = uavs_latest_nearby(latest, error_m);
    latest->report.target_position_m.x = target.x;
    latest->report.target_position_m.y = target.y;
    latest->report.target_velocity_mps.x = velocity_mps.x;
    latest->report.target_velocity_mps.y = velocity_mps.y;
    uavs_latest_hear(latest, UAVS_HEARD_LEVEL_TARGET);
}

static void set_height_target(struct uavs_latest *latest, double error_m, double climb_mps)
{
    latest->report.target_position_m.z =
        uavs_latest_nearby(latest, (struct uavs_vec3){NAN, NAN, error_m}).z;
    latest->report.target_velocity_mps.z = climb_mps;
    uavs_latest_hear(latest, UAVS_HEARD_HEIGHT_TARGET);
}

enum { AXIS_TARGET = FIRST, AXIS_POSITION, AXIS_VELOCITY };

static double axis_error_m(const struct uavs_sample *sample)
{
    return sample->value[AXIS_TARGET] - sample->value[AXIS_POSITION];
}

static enum uavs_status hear_north(void *vehicle, const struct uavs_sample *sample)
{
    struct uavs_ardupilot *pilot = at_time_of(vehicle, sample);
    pilot->north_error_m = axis_error_m(sample);
    pilot->north_target_mps = sample->value[AXIS_VELOCITY];
    return UAVS_OK;
}

static enum uavs_status hear_east(void *vehicle, const struct uavs_sample *sample)
{
    struct uavs_ardupilot *pilot = at_time_of(vehicle, sample);
    set_level_target(&pilot->latest, uavs_from_ned(pilot->north_error_m, axis_error_m(sample), 0),
                     uavs_from_ned(pilot->north_target_mps, sample->value[AXIS_VELOCITY], 0));
    return UAVS_OK;
}

static enum uavs_status hear_down(void *vehicle, const struct uavs_sample *sample)
{
    struct uavs_ardupilot *pilot = at_time_of(vehicle, sample);
    pilot->height_control_ns = pilot->latest.now_ns;
    set_height_target(&pilot->latest, -axis_error_m(sample), -sample->value[AXIS_VELOCITY]);
    return UAVS_OK;
}

/* CTUN, where there is no PSCD. In some modes the pilot holds the throttle. */
static enum uavs_status hear_throttle(void *vehicle, const struct uavs_sample *sample)
{
    struct uavs_ardupilot *pilot = at_time_of(vehicle, sample);
    bool held = pilot->mode > UAVS_COPTER_ACRO && pilot->mode != UAVS_COPTER_DRIFT;
    if (held && is_copter(pilot) && sample->slots[AXIS_VELOCITY].type == UAVS_SCALAR_I16 &&
        !uavs_latest_is_fresh(&pilot->latest, pilot->height_control_ns)) {
        set_height_target(&pilot->latest, axis_error_m(sample),
                          sample->value[AXIS_VELOCITY] * CENTI);
    }
    return UAVS_OK;
}

/* PSC and NTUN are in centimetres or in metres, by release. The speed that they give tells which.
 */
static void learn_control_unit(struct uavs_ardupilot *pilot, double speed)
{
    const double least_mps = 0.3, tolerance = 2;
    double speed_mps = uavs_level_length(pilot->latest.report.velocity_mps);
    static const double units_m[] = {1, CENTI};
    for (size_t i = 0; i < UAVS_COUNT(units_m) && isnan(pilot->control_unit_m); i++) {
        double ratio = speed * units_m[i] / speed_mps;
        if (speed_mps > least_mps && ratio < tolerance && ratio > 1 / tolerance) {
            pilot->control_unit_m = units_m[i];
        }
    }
}

static enum uavs_status hear_navigation(void *vehicle, const struct uavs_sample *sample)
{
    enum { TX = FIRST, TY, X, Y, ERROR_X, ERROR_Y, TVX, TVY, VX, VY, DISTANCE, BEARING };
    struct uavs_ardupilot *pilot = at_time_of(vehicle, sample);
    const double *value = sample->value;
    if (!is_copter(pilot)) {
        return UAVS_OK;
    }
    if (value[DISTANCE] > 0 && uavs_copter_mode_has_waypoint(pilot->mode)) {
        uavs_latest_aim(&pilot->latest, value[BEARING], value[DISTANCE]);
    }
    learn_control_unit(pilot, uavs_length((struct uavs_vec3){value[VX], value[VY], 0}));
    struct uavs_vec3 error =
        uavs_from_ned(uavs_sample_or(sample, ERROR_X, value[TX] - value[X]),
                      uavs_sample_or(sample, ERROR_Y, value[TY] - value[Y]), 0);
    set_level_target(&pilot->latest, uavs_scale(error, pilot->control_unit_m),
                     uavs_scale(uavs_from_ned(value[TVX], value[TVY], 0), pilot->control_unit_m));
    return UAVS_OK;
}

enum { ITEM_TOTAL = FIRST, ITEM_NUMBER, ITEM_COMMAND, ITEM_PARAMS, ITEM_LAT = ITEM_PARAMS + 4 };
enum { ITEM_LON = ITEM_LAT + 1, ITEM_ALT, ITEM_FRAME };
#define ITEM_FIELDS \
    TIMES, "CTot", "CNum", "CId", "Prm1", "Prm2", "Prm3", "Prm4", "Lat", "Lng", "Alt", "Frame"

static struct uavs_logged_item item_in(const struct uavs_sample *sample)
{
    const double *value = sample->value, relative = 3;
    double params[4];
    for (size_t i = 0; i < UAVS_COUNT(params); i++) {
        params[i] = uavs_sample_or(sample, ITEM_PARAMS + i, 0);
    }
    return uavs_mission_item(uavs_code(value[ITEM_NUMBER]), uavs_code(value[ITEM_COMMAND]),
                             uavs_code(uavs_sample_or(sample, ITEM_FRAME, relative)), params,
                             uavs_place(value[ITEM_LAT], value[ITEM_LON], value[ITEM_ALT]));
}

static enum uavs_status hear_item_begin(void *vehicle, const struct uavs_sample *sample)
{
    enum { LAST_NAV = 95 }; /* the others run beside the leg that is being flown */
    struct uavs_ardupilot *pilot = at_time_of(vehicle, sample);
    struct uavs_logged_item item = item_in(sample);
    pilot->current = item.command <= LAST_NAV ? item : pilot->current;
    return UAVS_OK;
}

/* CMD lists the whole mission, from item 0, which is home. Alone, it says that an item begins. */
static enum uavs_status hear_item(void *vehicle, const struct uavs_sample *sample)
{
    struct uavs_ardupilot *pilot = at_time_of(vehicle, sample);
    struct uavs_latest *latest = &pilot->latest;
    struct uavs_logged_item item = item_in(sample);
    int total = uavs_code(uavs_min(sample->value[ITEM_TOTAL], UINT16_MAX));
    if (item.number == 0) {
        pilot->next_listed = 1;
        pilot->listed_ns = latest->now_ns;
        return total > 0 ? uavs_latest_cut_mission(latest, &pilot->mission_size, total) : UAVS_OK;
    }
    if (item.number != pilot->next_listed || item.number >= total ||
        !uavs_latest_is_fresh(latest, pilot->listed_ns)) {
        return hear_item_begin(vehicle, sample);
    }
    pilot->next_listed++;
    pilot->listed_ns = item.known_ns = latest->now_ns;
    pilot->mission_size = item.number < pilot->mission_size ? pilot->mission_size : item.number + 1;
    return latest->intake->geodetic ? uavs_intake_item(latest->intake, latest->track, &item)
                                    : UAVS_OK;
}

static enum uavs_status hear_mode(void *vehicle, const struct uavs_sample *sample)
{
    enum { MODE = FIRST, NUMBER };
    struct uavs_ardupilot *pilot = at_time_of(vehicle, sample);
    int mode = uavs_code(uavs_sample_or(sample, NUMBER, sample->value[MODE]));
    if (mode < 0 && sample->text) {
        mode = uavs_copter_mode_named(sample->text, sample->text_length);
    }
    if (mode == pilot->mode) {
        return UAVS_OK;
    }
    pilot->mode = mode;
    return uavs_latest_mode(&pilot->latest, is_copter(pilot) ? uavs_copter_mode_name(mode) : NULL,
                            mode);
}

static enum uavs_status hear_event(void *vehicle, const struct uavs_sample *sample)
{
    enum { ARMED = 10, DISARMED = 11, AUTO_ARMED = 15, HEIGHT_RESET = 60 };
    struct uavs_ardupilot *pilot = at_time_of(vehicle, sample);
    struct uavs_report *report = &pilot->latest.report;
    int event = uavs_code(sample->value[FIRST]);
    if (event == ARMED && report->armed == 0 && pilot->has_position) {
        report->home_m = report->position_m; /* until an ORGN says so more exactly */
    }
    if (event == ARMED || event == AUTO_ARMED || event == DISARMED) {
        report->armed = event != DISARMED;
    }
    return event == HEIGHT_RESET && pilot->has_position
               ? uavs_latest_break(&pilot->latest, "reset", "the estimator reset its height")
               : UAVS_OK;
}

static enum uavs_status hear_arming(void *vehicle, const struct uavs_sample *sample)
{
    at_time_of(vehicle, sample)->latest.report.armed = sample->value[FIRST] != 0;
    return UAVS_OK;
}

static enum uavs_status hear_error(void *vehicle, const struct uavs_sample *sample)
{
    enum { SUBSYSTEM = FIRST, CODE };
    enum { EKF_PRIMARY = 24 };
    static const char *const subsystems[] = {
        "unknown",
        "main",
        "radio",
        "compass",
        "optical flow",
        "radio failsafe",
        "battery failsafe",
        "GPS failsafe",
        "ground station failsafe",
        "fence failsafe",
        "flight mode",
        "GPS",
        "crash check",
        "flip",
        "autotune",
        "parachute",
        "EKF check",
        "EKF failsafe",
        "barometer",
        "CPU",
        "ADS-B failsafe",
        "terrain",
        "navigation",
        "terrain failsafe",
        "primary EKF",
        "thrust loss check",
        "sensor failsafe",
        "leak failsafe",
        "pilot input",
        "vibration failsafe",
        "internal error",
        "dead reckoning failsafe",
    };
    struct uavs_latest *latest = &at_time_of(vehicle, sample)->latest;
    size_t subsystem = (size_t)uavs_code(sample->value[SUBSYSTEM]);
    int code = uavs_code(sample->value[CODE]);
    if (subsystem == EKF_PRIMARY) {
        return uavs_latest_break(latest, "reset", "another estimator took over");
    }
    const char *name = subsystems[subsystem < UAVS_COUNT(subsystems) ? subsystem : 0];
    char text[sizeof "dead reckoning failsafe: error -2147483648"];
    snprintf(text, sizeof text, code ? "%s: error %d" : "%s: cleared", name, code);
    return uavs_latest_event(latest, code && strstr(name, "failsafe") ? "failsafe" : "status",
                             text);
}

static enum uavs_status hear_text(void *vehicle, const struct uavs_sample *sample)
{
    struct uavs_latest *latest = &at_time_of(vehicle, sample)->latest;
    return sample->text ? uavs_latest_status(latest, sample->text, sample->text_length) : UAVS_OK;
}

const struct uavs_topic uavs_ardupilot_topics[] = {
    {"POS", hear_pos, {TIMES, "Lat", "Lng", "Alt", "RelHomeAlt"}},
    {"GPS",
     hear_gps,
     {"TimeUS", "T", "I", "Status", "GWk Week", "GMS TimeMS GPSTimeMS Time", "Lat", "Lng", "Alt",
      "Spd", "GCrs", "VZ"}},
    {"XKF1 NKF1 EKF1", hear_estimate, {TIMES, "C", "VN", "VE", "VD", "PN", "PE", "PD"}},
    {"XKF4 NKF4", hear_primary, {TIMES, "PI"}},
    {"ATT", hear_attitude, {TIMES, "Roll", "Pitch", "Yaw"}},
    {"BAT CURR", hear_battery, {TIMES, "Instance Inst", "Volt", "Curr", "CurrTot", "RemPct"}},
    {"ORGN", hear_origin, {TIMES, "Type", "Lat", "Lng", "Alt"}},
    {"PARM", hear_parameter, {"Name", "Value"}},
    {"PSCN", hear_north, {TIMES, "TPN", "PN", "TVN"}},
    {"PSCE", hear_east, {TIMES, "TPE", "PE", "TVE"}},
    {"PSCD", hear_down, {TIMES, "TPD", "PD", "TVD"}},
    {"CTUN", hear_throttle, {TIMES, "DAlt", "Alt", "DCRt"}},
    {"PSC NTUN",
     hear_navigation,
     {TIMES, "TPX DPosX", "TPY DPosY", "PX PosX", "PY PosY", "PErX", "PErY", "TVX DVelX",
      "TVY DVelY", "VX VelX", "VY VelY", "WPDst", "WPBrg"}},
    {"CMD", hear_item, {ITEM_FIELDS}},
    {"MISE", hear_item_begin, {ITEM_FIELDS}},
    {"MODE", hear_mode, {TIMES, "Mode", "ModeNum"}},
    {"EV", hear_event, {TIMES, "Id"}},
    {"ARM", hear_arming, {TIMES, "ArmState"}},
    {"ERR", hear_error, {TIMES, "Subsys", "ECode"}},
    {"MSG", hear_text, {TIMES, "Message"}},
    {0},
};
