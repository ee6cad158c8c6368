#include "twin/fit/footing.h"

#define STILL_MPS 0.15
#define BRIEF_REST_S 0.5
#define STOPPED_REST_S 1.5
#define LONG_REST_S 4.0
#define ALOFT_M 1.0
#define DRIFT_M 2.5 /* of a log's height, over a flight */

void uavs_footing_begin(struct uavs_footing *footing, const struct uavs_report *first)
{
    double z_m = first->position_m.z;
    double home_m = isfinite(first->home_m.z) ? first->home_m.z : z_m;
    bool aloft = z_m - home_m > DRIFT_M && first->armed != 0;
    *footing =
        (struct uavs_footing){.flying = aloft, .home_m = home_m, .stand_m = aloft ? home_m : z_m};
}

static bool takes_off(const struct uavs_footing *footing, const struct uavs_motion *motion)
{
    const double level_mps = 0.3, climb_mps = 0.3;
    double height_m = motion->state.position_m.z - footing->stand_m;
    struct uavs_vec3 velocity = motion->velocity.slow.once;
    return height_m > ALOFT_M || (height_m > UAVS_TOUCHING_M && velocity.z > climb_mps) ||
           uavs_level_length(velocity) > level_mps;
}

/* Few flights pause just below where they began, but some do just above it. Motors that stop
 * higher up leave the vehicle falling. */
static bool has_landed(const struct uavs_footing *footing, double height_m, bool disarmed)
{
    if (footing->stopped_s > STOPPED_REST_S || (disarmed && fabs(height_m) < DRIFT_M)) {
        return true;
    }
    if (height_m < UAVS_TOUCHING_M) {
        return footing->peak_m > ALOFT_M && height_m > -2 * DRIFT_M &&
               footing->rest_s > BRIEF_REST_S;
    }
    return footing->peak_m > 2 * DRIFT_M && height_m < DRIFT_M && footing->rest_s > LONG_REST_S;
}

/* On the ground, the height is followed more slowly than any climb, except while it recovers from
 * the dip that rotor wash gives a barometer. */
static double settling_s(const struct uavs_footing *footing)
{
    const double recovering_s = 3, drifting_s = 30;
    return footing->stand_m < footing->home_m ? recovering_s : drifting_s;
}

void uavs_footing_land(struct uavs_footing *footing, double z_m)
{
    footing->flying = false;
    footing->peak_m = 0;
    footing->stand_m = footing->ground_m = z_m;
}

void uavs_footing_update(struct uavs_footing *footing, const struct uavs_report *report,
                         const struct uavs_motion *motion, bool idle)
{
    const double resting_mps = 1; /* with the motors off, anything slower is the log's noise */
    double z_m = report->position_m.z;
    double speed_mps = uavs_length(motion->velocity.brief.twice);
    bool off = report->armed == 0 || idle;
    footing->home_m = isfinite(report->home_m.z) ? report->home_m.z : footing->home_m;
    footing->rest_s = speed_mps < STILL_MPS ? footing->rest_s + motion->step_s : 0;
    footing->stopped_s = off && speed_mps < resting_mps ? footing->stopped_s + motion->step_s : 0;
    if (footing->flying == 0) {
        double share =
            off || report->broken ? 1 : uavs_news_share(motion->step_s, settling_s(footing));
        footing->stand_m += share * (z_m - footing->stand_m);
        footing->flying = !off && takes_off(footing, motion);
    } else if (has_landed(footing, z_m - footing->stand_m, report->armed == 0)) {
        uavs_footing_land(footing, z_m);
    }
    footing->parked = footing->flying == 0 && off;
    footing->peak_m = footing->flying * uavs_max(footing->peak_m, z_m - footing->stand_m);
    footing->ground_m =
        footing->flying != 0 ? uavs_min(footing->home_m, z_m - UAVS_TOUCHING_M) : z_m;
}
