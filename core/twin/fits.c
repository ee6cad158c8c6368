/* A twin's fit as the figures of an airframe: in the results, and from there as XML. */
#include "twin/fits.h"

#include "twin/fit/drag.h"
#include "twin/records.h"
#include "twin/sync.h"

enum {
    MASS,
    INERTIA,
    ROTORS = INERTIA + 3,
    ARM,
    ROTOR_RADIUS,
    THRUST_COEFFICIENT,
    TORQUE_RATIO,
    MAX_ROTOR_SPEED,
    MOTOR_LAG,
    ROTOR_DRAG,
    AXIAL_DRAG,
    BODY_DRAG,
    BATTERY,
    HOVER_POWER,
    GAIN,
    LAG,
    DRAG,
    WIND_EAST,
    WIND_NORTH,
    MASS_MEASURED,
    THRUST_MEASURED,
    DRAG_MEASURED,
    WIND_MEASURED,
    POWER_MEASURED,
    BATTERY_MEASURED,
    COLUMNS,
    NEVER_MEASURED = COLUMNS,
};

#define MEASURED_HELP "1 if the log has told more about it than the library did"

static const struct uavs_field columns[COLUMNS] = {
    [MASS] = {"mass_kg", "take-off mass", .unit = "kg"},
    [INERTIA] = {"inertia_x_kgm2", "about the forward axis", .unit = "kg*m^2"},
    [INERTIA + 1] = {"inertia_y_kgm2", "about the left axis", .unit = "kg*m^2"},
    [INERTIA + 2] = {"inertia_z_kgm2", "about the up axis", .unit = "kg*m^2"},
    [ROTORS] = {"rotors", .help = "how many"},
    [ARM] = {"arm_m", "their mean distance from the centre", .unit = "m"},
    [ROTOR_RADIUS] = {"rotor_radius_m", "as in <airframe>", .unit = "m"},
    [THRUST_COEFFICIENT] = {"thrust_coefficient", "likewise", .unit = "N/(rad/s)^2"},
    [TORQUE_RATIO] = {"torque_ratio_m", "likewise", .unit = "m"},
    [MAX_ROTOR_SPEED] = {"max_rotor_speed_radps", "likewise", .unit = "rad/s"},
    [MOTOR_LAG] = {"motor_lag_s", "likewise", .unit = "s"},
    [ROTOR_DRAG] = {"rotor_drag", "likewise", .unit = "N/(rad/s)/(m/s)"},
    [AXIAL_DRAG] = {"rotor_axial_drag", "likewise", .unit = "N/(rad/s)/(m/s)"},
    [BODY_DRAG] = {"body_drag", "likewise", .unit = "N/(m/s)^2"},
    [BATTERY] = {"battery_j", "the energy of a full charge", .unit = "J"},
    [HOVER_POWER] = {"hover_power_w", "drawn in a hover", .unit = "W"},
    [GAIN] = {"gain_per_s", "from velocity error to acceleration", .unit = "1/s"},
    [LAG] = {"lag_s", "of the acceleration", .unit = "s"},
    [DRAG] = {"drag_per_s", "level drag over mass and airspeed, at 5 m/s", .unit = "1/s"},
    [WIND_EAST] = {"wind_east_mps", "the air's velocity", .unit = "m/s"},
    [WIND_NORTH] = {"wind_north_mps", "likewise", .unit = "m/s"},
    [MASS_MEASURED] = {"mass_measured", .help = MEASURED_HELP},
    [THRUST_MEASURED] = {"thrust_measured", .help = MEASURED_HELP},
    [DRAG_MEASURED] = {"drag_measured", .help = MEASURED_HELP},
    [WIND_MEASURED] = {"wind_measured", .help = MEASURED_HELP},
    [POWER_MEASURED] = {"power_measured", .help = MEASURED_HELP},
    [BATTERY_MEASURED] = {"battery_measured", .help = MEASURED_HELP},
};

const struct uavs_record_type uavs_fits_record = {"fits", "vehicle", UAVS_FIELDS(columns)};

/* The attributes of the saved airframe. */
static const struct attribute {
    const char *name;
    int column, width, measured;
    enum uavs_frame_figure prior; /* FRAME_ID where the figure is not the matched airframe's */
} attributes[] = {
    {"mass", MASS, 1, MASS_MEASURED, FRAME_ID},
    {"inertia", INERTIA, 3, NEVER_MEASURED, FRAME_INERTIA},
    {"rotors", ROTORS, 1, NEVER_MEASURED, FRAME_ID},
    {"arm", ARM, 1, NEVER_MEASURED, FRAME_ID},
    {"rotor-radius", ROTOR_RADIUS, 1, NEVER_MEASURED, FRAME_ROTOR_RADIUS},
    {"thrust-coefficient", THRUST_COEFFICIENT, 1, NEVER_MEASURED, FRAME_THRUST_COEFFICIENT},
    {"torque-ratio", TORQUE_RATIO, 1, NEVER_MEASURED, FRAME_TORQUE_RATIO},
    {"max-rotor-speed", MAX_ROTOR_SPEED, 1, THRUST_MEASURED, FRAME_ID},
    {"motor-lag", MOTOR_LAG, 1, NEVER_MEASURED, FRAME_MOTOR_LAG},
    {"rotor-drag", ROTOR_DRAG, 1, DRAG_MEASURED, FRAME_ROTOR_DRAG},
    {"rotor-axial-drag", AXIAL_DRAG, 1, NEVER_MEASURED, FRAME_AXIAL_DRAG},
    {"body-drag", BODY_DRAG, 1, DRAG_MEASURED, FRAME_BODY_DRAG},
    {"battery", BATTERY, 1, BATTERY_MEASURED, FRAME_ID},
    {"hover-power", HOVER_POWER, 1, POWER_MEASURED, FRAME_ID},
};

static void take_priors(const struct uavs_airframe *frame, double *row)
{
    for (size_t a = 0; a < UAVS_COUNT(attributes); a++) {
        for (int i = 0; attributes[a].prior != FRAME_ID && i < attributes[a].width; i++) {
            row[attributes[a].column + i] = frame->values[attributes[a].prior].number[i];
        }
    }
    size_t rotors = frame->values[FRAME_ROTOR_X].count;
    row[ROTORS] = (double)rotors;
    for (size_t r = 0; r < rotors; r++) {
        struct uavs_vec3 hub_m = {frame->values[FRAME_ROTOR_X].number[r],
                                  frame->values[FRAME_ROTOR_Y].number[r], 0};
        row[ARM] += uavs_length(hub_m) / row[ROTORS];
    }
}

/* Gives the estimate's value, and marks it in the row. */
static double take(const struct uavs_self *response, enum uavs_fitted which, double *measured)
{
    struct uavs_fitted_value estimate = uavs_response_fitted(response, which);
    *measured = estimate.measured;
    return estimate.value;
}

/* The fit gives rotor and body drag together, so they keep the matched airframe's proportions. */
static void scale_drag(double *row, double hover_speeds_rad_s)
{
    double fitted = row[DRAG] * row[MASS];
    double prior = row[ROTOR_DRAG] * hover_speeds_rad_s + row[BODY_DRAG] * UAVS_DRAG_AIRSPEED_MPS;
    row[ROTOR_DRAG] = prior > 0 ? row[ROTOR_DRAG] * fitted / prior : fitted / hover_speeds_rad_s;
    row[BODY_DRAG] = prior > 0 ? row[BODY_DRAG] * fitted / prior : 0;
}

static void take_fit(const struct uavs_self *response, double *row)
{
    const double least_margin = 1.25; /* of thrust over weight, with which an airframe flies well */
    row[GAIN] = uavs_response_fitted(response, UAVS_FITTED_GAIN).value;
    row[LAG] = uavs_response_fitted(response, UAVS_FITTED_LAG).value;
    row[MASS] = take(response, UAVS_FITTED_MASS, &row[MASS_MEASURED]);
    row[DRAG] = take(response, UAVS_FITTED_DRAG, &row[DRAG_MEASURED]);
    row[WIND_EAST] = take(response, UAVS_FITTED_WIND_EAST, &row[WIND_MEASURED]);
    double north_measured;
    row[WIND_NORTH] = take(response, UAVS_FITTED_WIND_NORTH, &north_measured);
    row[WIND_MEASURED] = row[WIND_MEASURED] != 0 && north_measured != 0;
    row[HOVER_POWER] = take(response, UAVS_FITTED_HOVER_POWER, &row[POWER_MEASURED]);
    row[BATTERY] = take(response, UAVS_FITTED_BATTERY, &row[BATTERY_MEASURED]);
    double margin = take(response, UAVS_FITTED_THRUST_TO_WEIGHT, &row[THRUST_MEASURED]);
    row[THRUST_MEASURED] = row[THRUST_MEASURED] != 0 && margin >= least_margin;

    double hover_rad_s =
        sqrt(row[MASS] * UAVS_GRAVITY_MPS2 / row[ROTORS] / row[THRUST_COEFFICIENT]);
    row[MAX_ROTOR_SPEED] = hover_rad_s * sqrt(uavs_max(margin, least_margin));
    if (row[DRAG_MEASURED] != 0) {
        scale_drag(row, row[ROTORS] * hover_rad_s);
    }
}

void uavs_fits_record_now(const struct uavs_self *twin)
{
    if (twin->state->listener.record) {
        struct uavs_self response = uavs_sibling(twin, uavs_fleet_of(twin)->response);
        double row[COLUMNS] = {0};
        take_priors(uavs_airframe_of(twin), row);
        take_fit(&response, row);
        uavs_record(twin, &uavs_fits_record, NULL, row);
    }
}

void uavs_fits_record_if_due(const struct uavs_self *twin)
{
    const int64_t period_ns = 10 * (int64_t)UAVS_NS_PER_S;
    const struct uavs_track *track = uavs_track_of(twin);
    const struct uavs_report *report = uavs_latest_report(twin);
    bool is_last =
        !uavs_is_fed(uavs_fleet_of(twin)) && report == &track->reports[track->nreports - 1];
    if (report == track->reports || is_last ||
        report->time_ns / period_ns != report[-1].time_ns / period_ns) {
        uavs_fits_record_now(twin);
    }
}

static void write_source(struct uavs_text *xml, const double *fit, bool measured)
{
    const char *before = "    <source for=\"";
    for (const struct attribute *a = attributes; a < attributes + UAVS_COUNT(attributes); a++) {
        if ((a->measured != NEVER_MEASURED && fit[a->measured] != 0) == measured) {
            uavs_text_printf(xml, "%s%s", before, a->name);
            before = " ";
        }
    }
    if (strcmp(before, " ") == 0) {
        uavs_text_printf(
            xml, "\"\n            status=\"%s\" text=\"%s\"/>\n", measured ? "measured" : "assumed",
            measured ? "fitted to a flight log, given the assumed figures"
                     : "the log does not show these, so they follow the matched airframe");
    }
}

void uavs_fit_write_airframe(struct uavs_text *xml, const char *id, const double *fit)
{
    uavs_text_printf(xml, "  <airframe id=\"%s\"", id);
    for (const struct attribute *a = attributes; a < attributes + UAVS_COUNT(attributes); a++) {
        const char *unit = a->width == 1 ? uavs_field_unit(&columns[a->column]) : "";
        uavs_text_printf(xml, "\n            %s=\"", a->name);
        for (int i = 0; i < a->width; i++) {
            uavs_text_printf(xml, "%s%.6g", i ? " " : "", fit[a->column + i]);
        }
        uavs_text_printf(xml, "%s\"", strchr(unit, '(') ? "" : unit);
    }
    uavs_text_add(xml, ">\n");
    write_source(xml, fit, true);
    write_source(xml, fit, false);
    uavs_text_add(xml, "  </airframe>\n");
}
