#include "tests/support/follower.h"

#include "telemetry/intake.h"

struct uavs_airframe follower_airframe(size_t nrotors)
{
    const double mass_kg = 2.064, thrust_coefficient = 8.54858e-6, top_rad_s = 1000, arm_m = 0.246;
    const double battery_j = 74 * 3600, endurance_s = 18 * 60;
    double rotors = (double)nrotors;
    double hover_rad_s = sqrt(mass_kg * UAVS_GRAVITY_MPS2 / rotors / thrust_coefficient);
    const double figures[FRAME_FIGURES] = {
        [FRAME_MASS] = mass_kg,
        [FRAME_ROTOR_DRAG] = 8.06428e-5,
        [FRAME_BODY_DRAG] = 0.018,
        [FRAME_BATTERY] = battery_j,
        [FRAME_POWER_COEFFICIENT] = battery_j / endurance_s / rotors / uavs_pow(hover_rad_s, 3),
        [FRAME_MAX_TILT] = 45,
        [FRAME_CRASH_SPEED] = 4,
    };
    struct uavs_airframe frame = {.thrust_to_weight = uavs_pow(top_rad_s / hover_rad_s, 2),
                                  .hover_speeds_rad_s = rotors * hover_rad_s};
    for (size_t f = 0; f < FRAME_FIGURES; f++) {
        frame.values[f] = (struct uavs_value){.count = 1, .number = {figures[f]}};
    }
    frame.values[FRAME_ROTOR_X].count = nrotors;
    for (size_t r = 0; r < nrotors; r++) {
        double angle = 2 * UAVS_PI * ((double)r + 0.5) / rotors;
        frame.values[FRAME_ROTOR_X].number[r] = arm_m * uavs_cos(angle);
        frame.values[FRAME_ROTOR_Y].number[r] = arm_m * uavs_sin(angle);
        frame.values[FRAME_ROTOR_SPIN].number[r] = r % 2 ? 1 : -1;
    }
    return frame;
}

struct uavs_report follower_report(double time_s, struct uavs_vec3 position_m)
{
    struct uavs_report report = uavs_blank_report();
    report.time_ns = uavs_ns(time_s);
    report.position_m = position_m;
    return report;
}

struct uavs_self follower_self(const struct trial *trial)
{
    return trial_self(trial, "twin", 0, "response");
}

void follower_take(const struct trial *trial, const struct uavs_report *report, bool first,
                   struct uavs_prediction *predictions)
{
    struct uavs_prediction unwanted[UAVS_HORIZONS];
    struct uavs_self self = follower_self(trial);
    if (first) {
        struct uavs_airframe frame = follower_airframe(4);
        uavs_response_begin(&self, &frame, NAN, report);
    } else {
        uavs_response_sync(&self, report);
    }
    uavs_response_predict(&self, report, predictions ? predictions : unwanted);
}
