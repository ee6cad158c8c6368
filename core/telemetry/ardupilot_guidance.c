/* Where ArduPilot's own logs say that the vehicle is going: its setpoints and its mission. */
#include "telemetry/ardupilot.h"

#define CENTI 1e-2

void uavs_ardupilot_find_waypoint(struct uavs_ardupilot *pilot)
{
    struct uavs_report *report = &pilot->latest.report;
    bool on_mission =
        pilot->mode == (uavs_is_copter(&pilot->latest) ? UAVS_COPTER_AUTO : UAVS_PLANE_AUTO) &&
        pilot->current.number >= 0;
    report->mission_item = on_mission ? (double)pilot->current.number : NAN;
    if (pilot->latest.streams_waypoint || !pilot->latest.intake->geodetic) {
        return;
    }
    report->waypoint_m = uavs_place(NAN, NAN, NAN);
    if (on_mission) {
        report->waypoint_m = pilot->current.at_m;
        report->waypoint_m.z += pilot->current.above_home ? report->home_m.z : 0;
    } else if (uavs_is_copter(&pilot->latest) && pilot->mode == UAVS_COPTER_RTL) {
        report->waypoint_m = (struct uavs_vec3){report->home_m.x, report->home_m.y, NAN};
    }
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

enum { AXIS_TARGET = UAVS_AFTER_TIMES, AXIS_POSITION, AXIS_VELOCITY };

static double axis_error_m(const struct uavs_topic_sample *sample)
{
    return sample->value[AXIS_TARGET] - sample->value[AXIS_POSITION];
}

static enum uavs_status hear_north(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_ardupilot *pilot = uavs_ardupilot_at(vehicle, sample);
    pilot->north_error_m = axis_error_m(sample);
    pilot->north_target_mps = sample->value[AXIS_VELOCITY];
    return UAVS_OK;
}

static enum uavs_status hear_east(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_ardupilot *pilot = uavs_ardupilot_at(vehicle, sample);
    set_level_target(&pilot->latest, uavs_from_ned(pilot->north_error_m, axis_error_m(sample), 0),
                     uavs_from_ned(pilot->north_target_mps, sample->value[AXIS_VELOCITY], 0));
    return UAVS_OK;
}

static enum uavs_status hear_down(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_ardupilot *pilot = uavs_ardupilot_at(vehicle, sample);
    pilot->height_control_ns = pilot->latest.now_ns;
    set_height_target(&pilot->latest, -axis_error_m(sample), -sample->value[AXIS_VELOCITY]);
    return UAVS_OK;
}

/* CTUN, where there is no PSCD. In some modes the pilot holds the throttle. */
static enum uavs_status hear_throttle(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_ardupilot *pilot = uavs_ardupilot_at(vehicle, sample);
    bool held = pilot->mode > UAVS_COPTER_ACRO && pilot->mode != UAVS_COPTER_DRIFT;
    if (held && uavs_is_copter(&pilot->latest) &&
        sample->slots[AXIS_VELOCITY].type == UAVS_SCALAR_I16 &&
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

static enum uavs_status hear_navigation(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { TX = UAVS_AFTER_TIMES, TY, X, Y, ERROR_X, ERROR_Y, TVX, TVY, VX, VY, DISTANCE, BEARING };
    struct uavs_ardupilot *pilot = uavs_ardupilot_at(vehicle, sample);
    const double *value = sample->value;
    if (!uavs_is_copter(&pilot->latest)) {
        return UAVS_OK;
    }
    if (value[DISTANCE] > 0 && uavs_copter_mode_has_waypoint(pilot->mode)) {
        /* Whole degrees, in a field that is declared as hundredths. */
        uavs_latest_aim(&pilot->latest, value[BEARING] / CENTI, value[DISTANCE]);
    }
    learn_control_unit(pilot, uavs_length((struct uavs_vec3){value[VX], value[VY], 0}));
    struct uavs_vec3 error =
        uavs_from_ned(uavs_topic_sample_or(sample, ERROR_X, value[TX] - value[X]),
                      uavs_topic_sample_or(sample, ERROR_Y, value[TY] - value[Y]), 0);
    set_level_target(&pilot->latest, uavs_scale(error, pilot->control_unit_m),
                     uavs_scale(uavs_from_ned(value[TVX], value[TVY], 0), pilot->control_unit_m));
    return UAVS_OK;
}

enum {
    ITEM_TOTAL = UAVS_AFTER_TIMES,
    ITEM_NUMBER,
    ITEM_COMMAND,
    ITEM_PARAMS,
    ITEM_LAT = ITEM_PARAMS + 4
};
enum { ITEM_LON = ITEM_LAT + 1, ITEM_ALT, ITEM_FRAME };
#define ITEM_FIELDS \
    UAVS_TIMES, "CTot", "CNum", "CId", "Prm1", "Prm2", "Prm3", "Prm4", "Lat", "Lng", "Alt", "Frame"

static struct uavs_logged_item item_in(const struct uavs_topic_sample *sample)
{
    const double *value = sample->value, relative = 3;
    double params[4];
    for (size_t i = 0; i < UAVS_COUNT(params); i++) {
        params[i] = uavs_topic_sample_or(sample, ITEM_PARAMS + i, 0);
    }
    return uavs_mission_item(uavs_code(value[ITEM_NUMBER]), uavs_code(value[ITEM_COMMAND]),
                             uavs_code(uavs_topic_sample_or(sample, ITEM_FRAME, relative)), params,
                             uavs_place(value[ITEM_LAT], value[ITEM_LON], value[ITEM_ALT]));
}

static enum uavs_status hear_item_begin(void *vehicle, const struct uavs_topic_sample *sample)
{
    enum { LAST_NAV = 95 }; /* the others run beside the leg that is being flown */
    struct uavs_ardupilot *pilot = uavs_ardupilot_at(vehicle, sample);
    struct uavs_logged_item item = item_in(sample);
    pilot->current = item.command <= LAST_NAV ? item : pilot->current;
    return UAVS_OK;
}

/* CMD lists the whole mission, from item 0, which is home. Alone, it says that an item begins. */
static enum uavs_status hear_item(void *vehicle, const struct uavs_topic_sample *sample)
{
    struct uavs_ardupilot *pilot = uavs_ardupilot_at(vehicle, sample);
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

const struct uavs_topic uavs_ardupilot_guidance[] = {
    {"PSCN", hear_north, {UAVS_TIMES, "TPN", "PN", "TVN"}},
    {"PSCE", hear_east, {UAVS_TIMES, "TPE", "PE", "TVE"}},
    {"PSCD", hear_down, {UAVS_TIMES, "TPD", "PD", "TVD"}},
    {"CTUN", hear_throttle, {UAVS_TIMES, "DAlt", "Alt", "DCRt"}},
    {"PSC NTUN",
     hear_navigation,
     {UAVS_TIMES, "TPX DPosX", "TPY DPosY", "PX PosX", "PY PosY", "PErX", "PErY", "TVX DVelX",
      "TVY DVelY", "VX VelX", "VY VelY", "WPDst", "WPBrg"}},
    {"CMD", hear_item, {ITEM_FIELDS}},
    {"MISE", hear_item_begin, {ITEM_FIELDS}},
    {0},
};
