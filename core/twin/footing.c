#include "twin/footing.h"

#define TOUCHING_M 0.3
#define ALOFT_M 1.0
#define DRIFT_M 2.5 /* of a log's height, over a flight */

void uavs_footing_begin(struct uavs_footing *footing, const struct uavs_report *first)
{
    double z_m = first->position_m.z;
    double home_m = isfinite(first->home_m.z) ? first->home_m.z : z_m;
    bool aloft = z_m - home_m > DRIFT_M;
    *footing =
        (struct uavs_footing){.flying = aloft, .home_m = home_m, .stand_m = aloft ? home_m : z_m};
}

static bool takes_off(const struct uavs_footing *footing, const struct uavs_motion *motion)
{
    const double level_mps = 0.3, climb_mps = 0.3;
    double height_m = motion->state.position_m.z - footing->stand_m;
    struct uavs_vec3 velocity = motion->velocity.slow.once;
    return height_m > ALOFT_M || (height_m > TOUCHING_M && velocity.z > climb_mps) ||
           uavs_level_length(velocity) > level_mps;
}

/* Few flights pause just below where they began, but some do just above it. */
static bool has_landed(const struct uavs_footing *footing, double height_m)
{
    const double brief_s = 0.5, long_s = 4;
    if (height_m < TOUCHING_M) {
        return footing->peak_m > ALOFT_M && height_m > -2 * DRIFT_M && footing->rest_s > brief_s;
    }
    return footing->peak_m > 2 * DRIFT_M && height_m < DRIFT_M && footing->rest_s > long_s;
}

void uavs_footing_update(struct uavs_footing *footing, const struct uavs_report *report,
                         const struct uavs_motion *motion, bool idle)
{
    const double still_mps = 0.15, settling_s = 3;
    double z_m = report->position_m.z;
    bool still = uavs_length(motion->velocity.brief.twice) < still_mps;
    footing->home_m = isfinite(report->home_m.z) ? report->home_m.z : footing->home_m;
    footing->rest_s = still ? footing->rest_s + motion->step_s : 0;
    if (footing->flying == 0) {
        footing->flying = report->armed != 0 && !idle && takes_off(footing, motion);
        double share = report->broken ? 1 : uavs_news_share(motion->step_s, settling_s);
        footing->stand_m += share * (z_m - footing->stand_m);
    } else if (report->armed == 0 || (idle && still) ||
               has_landed(footing, z_m - footing->stand_m)) {
        footing->flying = false;
        footing->stand_m = z_m;
    }
    footing->peak_m = footing->flying * uavs_max(footing->peak_m, z_m - footing->stand_m);
    footing->ground_m = footing->flying != 0 ? uavs_min(footing->home_m, z_m - TOUCHING_M) : z_m;
}
