/* Keeps each prediction until the track shows its outcome, and records it in "scores". */
#ifndef UAVS_TWIN_SCORE_H
#define UAVS_TWIN_SCORE_H

#include "twin/sync.h"

/* The predictions from one report. Each vehicle's form a list, and record 0 heads the unused ones.
 */
struct uavs_issued_forecast {
    int64_t next, report;
    struct uavs_prediction predictions[UAVS_HORIZONS];
};

/* The sync module's only pool. */
#define UAVS_FORECAST_POOL_TYPE                                                            \
    {                                                                                      \
        "predictions without an outcome",                                                  \
            "next report near_s near_x near_y near_z near_radius mid_s mid_x mid_y mid_z " \
            "mid_radius far_s far_x far_y far_z far_radius",                               \
            sizeof(struct uavs_issued_forecast), 1 << 24, false                            \
    }

/* How an outcome at the nearest horizon compares with its prediction. */
struct uavs_miss {
    struct uavs_vec3 error_m; /* outcome less prediction */
    double radius_m;          /* of the 90% region; 0 if there is no outcome */
};

/* Whether a track flies off on the level from what would be taken for its ground. */
bool uavs_begins_in_flight(const struct uavs_recording *recording, const struct uavs_track *track);

/* Scores what the latest report settles, and gives the last miss. */
struct uavs_miss uavs_score_outcomes(const struct uavs_self *twin);

/* Keeps the predictions from the latest report. */
void uavs_score_await(const struct uavs_self *twin,
                      const struct uavs_prediction predictions[UAVS_HORIZONS]);

#endif
