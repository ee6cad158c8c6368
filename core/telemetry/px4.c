/* Field names and constants are from the msg folder of PX4-Autopilot, releases 1.4 to 1.16. */
#include "telemetry/px4.h"

#define FRESH_NS UAVS_NS_PER_S
#define SPHERE_M 6371000.0 /* PX4's map projection takes the Earth for this */

enum { TIME }; /* the first field of every topic */
enum { MODE_MISSION = 3 };

static const struct uavs_geodetic nowhere = {NAN, NAN, NAN};

enum uavs_status uavs_px4_start(struct uavs_px4 *px4, struct uavs_intake *intake)
{
    static const char *const sources[] = {"vehicle_local_position", "vehicle_global_position"};
    *px4 = (struct uavs_px4){
        .reference = nowhere, .waypoint = nowhere, .mode = -1, .mission_item = NAN};
    intake->geodetic = intake->source != UAVS_PX4_LOCAL;
    UAVS_TRY(uavs_latest_start(&px4->latest, intake, NULL, FRESH_NS));
    px4->controller_ns = px4->latest.heard_ns[UAVS_HEARD_LEVEL_TARGET];
    px4->latest.track->source = sources[intake->source];
    return UAVS_OK;
}

static struct uavs_px4 *at_time_of(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_px4 *px4 = vehicle;
    px4->latest.now_ns = uavs_log_time_ns(sample->value[TIME], UAVS_NS_PER_US);
    return px4;
}

static struct uavs_vec3 ned_from(const double *value)
{
    return uavs_from_ned(value[0], value[1], value[2]);
}

/* A place as the log's positions have it. */
static struct uavs_vec3 in_log_frame(const struct uavs_px4 *px4, struct uavs_geodetic place)
{
    if (px4->latest.intake->geodetic || isnan(place.lat_deg)) {
        return uavs_place(place.lat_deg, place.lon_deg, place.alt_m);
    }
    double lat = place.lat_deg * UAVS_DEGREE, zero_lat = px4->reference.lat_deg * UAVS_DEGREE;
    double turn = (place.lon_deg - px4->reference.lon_deg) * UAVS_DEGREE;
    double north =
        uavs_cos(zero_lat) * uavs_sin(lat) - uavs_sin(zero_lat) * uavs_cos(lat) * uavs_cos(turn);
    return (struct uavs_vec3){SPHERE_M * uavs_cos(lat) * uavs_sin(turn), SPHERE_M * north,
                              place.alt_m - px4->reference.alt_m};
}

/* The modes in which the navigator leads the way. */
static bool is_navigating(int mode)
{
    enum { LOITER = 4, RTL = 5, TAKEOFF = 17, LAND = 18, PRECISE_LAND = 20 };
    return mode < 0 || mode == MODE_MISSION || mode == LOITER || mode == RTL || mode == TAKEOFF ||
           mode == LAND || mode == PRECISE_LAND;
}

static enum uavs_status report(struct uavs_px4 *px4, struct uavs_vec3 position, double resets)
{
    struct uavs_latest *latest = &px4->latest;
    if (px4->has_position && resets != px4->resets) {
        UAVS_TRY(uavs_latest_break(latest, "reset", "the estimator reset its position"));
    }
    if (!px4->has_position && isnan(latest->report.home_m.z)) {
        latest->report.home_m = position; /* z = 0 is where the estimator started, not the ground */
    }
    px4->has_position = true;
    px4->resets = resets;
    latest->report.waypoint_m =
        in_log_frame(px4, is_navigating(px4->mode) ? px4->waypoint : nowhere);
    latest->report.mission_item = px4->mode == MODE_MISSION ? px4->mission_item : NAN;
    return uavs_latest_commit(latest, position);
}

static enum uavs_status drop_invalid(struct uavs_px4 *px4)
{
    uavs_intake_drop(px4->latest.intake, 1, "position", "that the autopilot marks as invalid");
    return UAVS_OK;
}

enum {
    LOCAL_X = 1,
    LOCAL_VX = LOCAL_X + 3,
    XY_VALID = LOCAL_VX + 3,
    Z_VALID,
    V_XY_VALID,
    V_Z_VALID,
    XY_RESETS,
    Z_RESETS,
    XY_GLOBAL,
    REF_LAT,
    REF_LON,
    REF_ALT,
};

static enum uavs_status hear_local_position(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_px4 *px4 = at_time_of(vehicle, sample);
    struct uavs_latest *latest = &px4->latest;
    const double *value = sample->value;
    if (value[V_XY_VALID] != 0) {
        latest->report.velocity_mps = ned_from(value + LOCAL_VX);
        latest->report.velocity_mps.z += value[V_Z_VALID] == 0 ? NAN : 0;
        uavs_latest_hear(latest, UAVS_HEARD_VELOCITY);
    }
    if (latest->intake->source != UAVS_PX4_LOCAL) {
        return UAVS_OK;
    }
    if (value[XY_VALID] == 0 || value[Z_VALID] == 0) {
        return drop_invalid(px4);
    }
    if (value[XY_GLOBAL] != 0) {
        px4->reference = (struct uavs_geodetic){value[REF_LAT], value[REF_LON],
                                                uavs_topic_sample_or(sample, REF_ALT, 0)};
        uavs_intake_anchor(latest->intake, px4->reference);
    }
    return report(px4, ned_from(value + LOCAL_X),
                  uavs_topic_sample_or(sample, XY_RESETS, 0) +
                      uavs_topic_sample_or(sample, Z_RESETS, 0));
}

static enum uavs_status hear_global_position(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { LAT = 1, LON, ALT, VALID, LEVEL_RESETS, ALT_RESETS };
    struct uavs_px4 *px4 = at_time_of(vehicle, sample);
    const double *value = sample->value;
    if (px4->latest.intake->source != UAVS_PX4_GLOBAL) {
        return UAVS_OK;
    }
    return value[VALID] == 0 ? drop_invalid(px4)
                             : report(px4, uavs_place(value[LAT], value[LON], value[ALT]),
                                      uavs_topic_sample_or(sample, LEVEL_RESETS, 0) +
                                          uavs_topic_sample_or(sample, ALT_RESETS, 0));
}

static enum uavs_status hear_gps(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { FIX = 1, UTC, RELATIVE_TIME };
    enum { FIX_3D = 3 };
    struct uavs_px4 *px4 = at_time_of(vehicle, sample);
    if (sample->value[FIX] >= FIX_3D) {
        double time_us = sample->value[TIME] + uavs_topic_sample_or(sample, RELATIVE_TIME, 0);
        uavs_intake_utc(px4->latest.intake, uavs_log_time_ns(time_us, UAVS_NS_PER_US),
                        uavs_log_time_ns(sample->value[UTC], UAVS_NS_PER_US));
    }
    return UAVS_OK;
}

static enum uavs_status hear_attitude(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_latest *latest = &at_time_of(vehicle, sample)->latest;
    uavs_attitude_from_ned(latest->report.attitude, sample->value + 1);
    uavs_latest_hear(latest, UAVS_HEARD_ATTITUDE);
    return UAVS_OK;
}

static void set_target(struct uavs_latest *latest, const struct uavs_topic_sample *sample)
{
    enum { X = 1, VX = X + 3 };
    if (!latest->intake->geodetic) {
        latest->report.target_position_m = ned_from(sample->value + X);
    }
    latest->report.target_velocity_mps = ned_from(sample->value + VX);
    uavs_latest_hear(latest, UAVS_HEARD_LEVEL_TARGET);
    uavs_latest_hear(latest, UAVS_HEARD_HEIGHT_TARGET);
}

static enum uavs_status hear_setpoint(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_px4 *px4 = at_time_of(vehicle, sample);
    px4->controller_ns = px4->latest.now_ns;
    set_target(&px4->latest, sample);
    return UAVS_OK;
}

/* The position controller's input stands in for its own setpoint where that is not logged. */
static enum uavs_status hear_trajectory(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_px4 *px4 = at_time_of(vehicle, sample);
    if (!uavs_latest_is_fresh(&px4->latest, px4->controller_ns)) {
        set_target(&px4->latest, sample);
    }
    return UAVS_OK;
}

static enum uavs_status hear_triplet(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { VALID = 1, TYPE, LAT, LON, ALT };
    enum { VELOCITY = 1, LAND = 4, IDLE = 5 };
    struct uavs_px4 *px4 = at_time_of(vehicle, sample);
    const double *value = sample->value;
    bool given = value[VALID] != 0 && value[TYPE] != VELOCITY && value[TYPE] < IDLE &&
                 (value[LAT] != 0 || value[LON] != 0);
    struct uavs_geodetic place = {value[LAT], value[LON], value[TYPE] == LAND ? NAN : value[ALT]};
    px4->waypoint = given ? place : nowhere;
    return UAVS_OK;
}

static enum uavs_status hear_mission(void *vehicle, const struct uavs_topic_sample *sample)
{
    at_time_of(vehicle, sample)->mission_item = sample->value[1];
    return UAVS_OK;
}

static enum uavs_status hear_home(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { X = 1, LAT = X + 3, LON, ALT, VALID };
    struct uavs_latest *latest = &at_time_of(vehicle, sample)->latest;
    const double *value = sample->value;
    if (latest->intake->geodetic) {
        latest->report.home_m = uavs_place(value[LAT], value[LON], value[ALT]);
    } else if (value[VALID] != 0) {
        latest->report.home_m = ned_from(value + X);
    }
    return UAVS_OK;
}

static enum uavs_status hear_battery(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { VOLTAGE = 1, CURRENT, REMAINING, CONNECTED };
    struct uavs_report *report = &at_time_of(vehicle, sample)->latest.report;
    const double *value = sample->value;
    if (value[CONNECTED] != 0 && value[VOLTAGE] > 0) {
        report->voltage_v = value[VOLTAGE];
        report->current_a = value[CURRENT] >= 0 ? value[CURRENT] : NAN;
        report->battery = value[REMAINING] >= 0 && value[REMAINING] <= 1 ? value[REMAINING] : NAN;
    }
    return UAVS_OK;
}

static enum uavs_status hear_status(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { MODE = 1, ARMING, FAILSAFE };
    enum { ARMED = 2 };
    static const char *const modes[] = {
        "MANUAL",        "ALTCTL",
        "POSCTL",        "AUTO_MISSION",
        "AUTO_LOITER",   "AUTO_RTL",
        [10] = "ACRO",   [12] = "DESCEND",
        "TERMINATION",   "OFFBOARD",
        "STAB",          [17] = "AUTO_TAKEOFF",
        "AUTO_LAND",     "AUTO_FOLLOW_TARGET",
        "AUTO_PRECLAND", "ORBIT",
    };
    struct uavs_px4 *px4 = at_time_of(vehicle, sample);
    px4->latest.report.armed = sample->value[ARMING] == ARMED;
    int mode = uavs_code(sample->value[MODE]);
    if (mode >= 0 && mode != px4->mode) {
        px4->mode = mode;
        UAVS_TRY(uavs_latest_mode(&px4->latest,
                                  (size_t)mode < UAVS_COUNT(modes) ? modes[mode] : NULL, mode));
    }
    bool was_failsafe = px4->failsafe;
    px4->failsafe = sample->value[FAILSAFE] == 1;
    return px4->failsafe && !was_failsafe
               ? uavs_latest_event(&px4->latest, "failsafe", "the autopilot entered a failsafe")
               : UAVS_OK;
}

const struct uavs_topic uavs_px4_topics[] = {
    {"vehicle_local_position",
     hear_local_position,
     {"timestamp", "x", "y", "z", "vx", "vy", "vz", "xy_valid", "z_valid", "v_xy_valid",
      "v_z_valid", "xy_reset_counter", "z_reset_counter", "xy_global", "ref_lat", "ref_lon",
      "ref_alt"}},
    {"vehicle_global_position",
     hear_global_position,
     {"timestamp", "lat", "lon", "alt", "lat_lon_valid", "lat_lon_reset_counter",
      "alt_reset_counter"}},
    {"vehicle_gps_position sensor_gps",
     hear_gps,
     {"timestamp", "fix_type", "time_utc_usec", "timestamp_time_relative"}},
    {"vehicle_attitude control_state",
     hear_attitude,
     {"timestamp", "q[0]", "q[1]", "q[2]", "q[3]"}},
    {"vehicle_local_position_setpoint",
     hear_setpoint,
     {"timestamp", "x", "y", "z", "vx", "vy", "vz"}},
    {"trajectory_setpoint",
     hear_trajectory,
     {"timestamp", "x position[0]", "y position[1]", "z position[2]", "vx velocity[0]",
      "vy velocity[1]", "vz velocity[2]"}},
    {"position_setpoint_triplet",
     hear_triplet,
     {"timestamp", "current.valid", "current.type", "current.lat", "current.lon", "current.alt"}},
    {"mission_result", hear_mission, {"timestamp", "seq_current"}},
    {"home_position", hear_home, {"timestamp", "x", "y", "z", "lat", "lon", "alt", "valid_lpos"}},
    {"battery_status",
     hear_battery,
     {"timestamp", "voltage_v", "current_a", "remaining", "connected"}},
    {"vehicle_status", hear_status, {"timestamp", "nav_state", "arming_state", "failsafe"}},
    {0},
};
