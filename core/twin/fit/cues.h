/* What a report tells of the commands to come. A cue is 0 where the log lacks what it needs. Each
 * is a velocity, or stands for one over a second, so that weights near 1 are plausible for all. */
#ifndef UAVS_TWIN_FIT_CUES_H
#define UAVS_TWIN_FIT_CUES_H

#include "twin/fit/drag.h"

enum { UAVS_HORIZONS = 3 };

enum uavs_cue {
    CUE_ACCELERATION,
    CUE_TREND,          /* the velocity's gain over the last second */
    CUE_OLD_TREND,      /* and over the one before */
    CUE_QUICK_VELOCITY, /* what the positions say of the velocity, less the state's */
    CUE_CALM_VELOCITY,
    CUE_HAUNT,   /* the way back to where it has lately been */
    CUE_SURPLUS, /* the acceleration that the lean gives, less the state's */
    CUE_LEAN_RATE,
    CUE_LEAN_TREND,
    CUE_TARGET_VELOCITY, /* these three are the setpoint's, less the vehicle's */
    CUE_TARGET_RATE,
    CUE_TARGET_OFFSET,
    CUE_WAYPOINT, /* the mean change of velocity on the way to it; it differs by horizon */
    UAVS_CUES,
};

struct uavs_cues {
    struct uavs_vec3 common[CUE_WAYPOINT];
    struct uavs_vec3 waypoint[UAVS_HORIZONS];
};

static inline double uavs_horizon_s(size_t horizon)
{
    const double horizons_s[UAVS_HORIZONS] = {1, 2, 5};
    return horizons_s[horizon];
}

void uavs_cues_read(struct uavs_cues *cues, const struct uavs_motion *motion,
                    const struct uavs_drag *drag, struct uavs_vec3 waypoint_m);

static inline struct uavs_vec3 uavs_cue(const struct uavs_cues *cues, size_t horizon, size_t cue)
{
    return cue < CUE_WAYPOINT ? cues->common[cue] : cues->waypoint[horizon];
}

#endif
