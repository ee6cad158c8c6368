/* Names, units and codes are from ArduPilot's LogStructure.h files and AP_Logger.h, releases 2.9
 * to 4.6. */
#include "telemetry/ardupilot.h"

#include <stdio.h>
#include <string.h>

#define FRESH_NS UAVS_NS_PER_S
#define CENTI 1e-2

enum uavs_status uavs_ardupilot_start(struct uavs_ardupilot *pilot, struct uavs_intake *intake)
{
    static const char *const sources[] = {"POS", "GPS", "EKF"};
    *pilot = (struct uavs_ardupilot){
        .control_unit_m = NAN, .mode = -1, .told_mode = -1, .current.number = -1};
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

struct uavs_ardupilot *uavs_ardupilot_at(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_ardupilot *pilot = vehicle;
    if (uavs_topic_sample_has(sample, UAVS_TIME_US)) {
        set_clock(pilot, sample->value[UAVS_TIME_US], UAVS_NS_PER_US);
    } else if (uavs_topic_sample_has(sample, UAVS_TIME_MS) && !pilot->gps_clock) {
        set_clock(pilot, sample->value[UAVS_TIME_MS], UAVS_NS_PER_MS);
    }
    return pilot;
}

static enum uavs_status tell_mode(struct uavs_ardupilot *pilot)
{
    int mode = pilot->mode;
    if (mode == pilot->told_mode) {
        return UAVS_OK;
    }
    pilot->told_mode = mode;
    return uavs_latest_mode(
        &pilot->latest, uavs_is_copter(&pilot->latest) ? uavs_copter_mode_name(mode) : NULL, mode);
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
    UAVS_TRY(tell_mode(pilot));
    if (position.x != 0 || position.y != 0) {
        struct uavs_vec3 *home = &latest->report.home_m;
        *home = isnan(home->x) ? (struct uavs_vec3){position.x, position.y, home->z} : *home;
        home->z = isnan(home->z) ? position.z : home->z;
        pilot->has_position = true;
    }
    uavs_ardupilot_find_waypoint(pilot);
    return uavs_latest_commit(latest, position);
}

static enum uavs_status hear_pos(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { LAT = UAVS_AFTER_TIMES, LON, ALT, ABOVE_HOME };
    struct uavs_ardupilot *pilot = uavs_ardupilot_at(vehicle, sample);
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

static enum uavs_status hear_gps(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { INSTANCE = UAVS_AFTER_TIMES, FIX, WEEK, WEEK_MS, LAT, LON, ALT, SPEED, COURSE, SINK };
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
    pilot->gps_clock = !uavs_topic_sample_has(sample, UAVS_TIME_US) &&
                       !uavs_topic_sample_has(sample, UAVS_TIME_MS);
    if (uavs_ardupilot_at(pilot, sample)->gps_clock) {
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

static enum uavs_status hear_estimate(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { CORE = UAVS_AFTER_TIMES, VN, VE, VD, PN, PE, PD };
    struct uavs_ardupilot *pilot = uavs_ardupilot_at(vehicle, sample);
    struct uavs_latest *latest = &pilot->latest;
    const double *value = sample->value;
    if (uavs_topic_sample_or(sample, CORE, pilot->primary_core) != pilot->primary_core) {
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

static enum uavs_status hear_primary(void *vehicle, const struct uavs_topic_sample *sample)
{
    uavs_ardupilot_at(vehicle, sample)->primary_core =
        uavs_max(uavs_topic_sample_or(sample, UAVS_AFTER_TIMES, 0), 0);
    return UAVS_OK;
}

static enum uavs_status hear_attitude(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_latest *latest = &uavs_ardupilot_at(vehicle, sample)->latest;
    const double *angles_deg = sample->value + UAVS_AFTER_TIMES;
    uavs_attitude_from_euler(latest->report.attitude, angles_deg[0] * UAVS_DEGREE,
                             angles_deg[1] * UAVS_DEGREE, angles_deg[2] * UAVS_DEGREE);
    uavs_latest_hear(latest, UAVS_HEARD_ATTITUDE);
    return UAVS_OK;
}

static enum uavs_status hear_battery(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { INSTANCE = UAVS_AFTER_TIMES, VOLTAGE, CURRENT, USED_MAH, PERCENT };
    struct uavs_latest *latest = &uavs_ardupilot_at(vehicle, sample)->latest;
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
static enum uavs_status hear_origin(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { TYPE = UAVS_AFTER_TIMES, LAT, LON, ALT };
    enum { ORIGIN, HOME };
    struct uavs_latest *latest = &uavs_ardupilot_at(vehicle, sample)->latest;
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

static enum uavs_status hear_parameter(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_latest *latest = &((struct uavs_ardupilot *)vehicle)->latest;
    return sample->text
               ? uavs_latest_parameter(latest, sample->text, sample->text_length, sample->value[1])
               : UAVS_OK;
}

static enum uavs_status hear_mode(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { MODE = UAVS_AFTER_TIMES, NUMBER };
    struct uavs_ardupilot *pilot = uavs_ardupilot_at(vehicle, sample);
    int mode = uavs_code(uavs_topic_sample_or(sample, NUMBER, sample->value[MODE]));
    if (mode < 0 && sample->text) {
        mode = uavs_copter_mode_named(sample->text, sample->text_length);
    }
    pilot->mode = mode;
    /* Old logs give a mode no time, and go on giving modes after disarming has stopped all the
     * messages that have one. So such a mode waits for the next position. */
    bool timed =
        uavs_topic_sample_has(sample, UAVS_TIME_US) || uavs_topic_sample_has(sample, UAVS_TIME_MS);
    return timed ? tell_mode(pilot) : UAVS_OK;
}

static enum uavs_status hear_event(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { ARMED = 10, DISARMED = 11, AUTO_ARMED = 15, HEIGHT_RESET = 60 };
    struct uavs_ardupilot *pilot = uavs_ardupilot_at(vehicle, sample);
    struct uavs_report *report = &pilot->latest.report;
    int event = uavs_code(sample->value[UAVS_AFTER_TIMES]);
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

static enum uavs_status hear_arming(void *vehicle, const struct uavs_topic_sample *sample)
{
    uavs_ardupilot_at(vehicle, sample)->latest.report.armed = sample->value[UAVS_AFTER_TIMES] != 0;
    return UAVS_OK;
}

static enum uavs_status hear_error(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { SUBSYSTEM = UAVS_AFTER_TIMES, CODE };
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
    struct uavs_latest *latest = &uavs_ardupilot_at(vehicle, sample)->latest;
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

static enum uavs_status hear_text(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_latest *latest = &uavs_ardupilot_at(vehicle, sample)->latest;
    return sample->text ? uavs_latest_status(latest, sample->text, sample->text_length) : UAVS_OK;
}

static const struct uavs_topic topics[] = {
    {"POS", hear_pos, {UAVS_TIMES, "Lat", "Lng", "Alt", "RelHomeAlt"}},
    {"GPS",
     hear_gps,
     {"TimeUS", "T", "I", "Status", "GWk Week", "GMS TimeMS GPSTimeMS Time", "Lat", "Lng", "Alt",
      "Spd", "GCrs", "VZ"}},
    {"XKF1 NKF1 EKF1", hear_estimate, {UAVS_TIMES, "C", "VN", "VE", "VD", "PN", "PE", "PD"}},
    {"XKF4 NKF4", hear_primary, {UAVS_TIMES, "PI"}},
    {"ATT", hear_attitude, {UAVS_TIMES, "Roll", "Pitch", "Yaw"}},
    {"BAT CURR", hear_battery, {UAVS_TIMES, "Instance Inst", "Volt", "Curr", "CurrTot", "RemPct"}},
    {"ORGN", hear_origin, {UAVS_TIMES, "Type", "Lat", "Lng", "Alt"}},
    {"PARM", hear_parameter, {"Name", "Value"}},
    {"MODE", hear_mode, {UAVS_TIMES, "Mode", "ModeNum"}},
    {"EV", hear_event, {UAVS_TIMES, "Id"}},
    {"ARM", hear_arming, {UAVS_TIMES, "ArmState"}},
    {"ERR", hear_error, {UAVS_TIMES, "Subsys", "ECode"}},
    {"MSG", hear_text, {UAVS_TIMES, "Message"}},
    {0},
};

const struct uavs_topic *uavs_ardupilot_topic(const char *name)
{
    const struct uavs_topic *topic = uavs_topic_named(topics, name);
    return topic ? topic : uavs_topic_named(uavs_ardupilot_guidance, name);
}
