/* What a report tells of the commands to come. A cue is 0 where the log lacks what it needs. */
#ifndef UAVS_TWIN_CUES_H
#define UAVS_TWIN_CUES_H

#include "twin/drag.h"
#include "twin/response.h"

enum uavs_cue {
    CUE_VELOCITY,
    CUE_ACCELERATION,
    CUE_JERK,
    CUE_TREND,
    CUE_OLD_TREND,
    CUE_TURN,
    CUE_QUICK_VELOCITY,
    CUE_CALM_VELOCITY,
    CUE_CALM_ACCELERATION,
    CUE_CALM_POSITION,
    CUE_HAUNT,
    CUE_SURPLUS,
    CUE_LEAN_RATE,
    CUE_LEAN_JERK,
    CUE_LEAN_TREND,
    CUE_TARGET_VELOCITY,
    CUE_TARGET_RATE,
    CUE_TARGET_TREND,
    CUE_TARGET_OFFSET,
    CUE_SURGE, /* these two differ by horizon */
    CUE_WAYPOINT,
    UAVS_CUES,
};

struct uavs_cues {
    struct uavs_vec3 common[CUE_SURGE];
    struct uavs_vec3 ahead[UAVS_HORIZONS][UAVS_CUES - CUE_SURGE];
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
    return cue < CUE_SURGE ? cues->common[cue] : cues->ahead[horizon][cue - CUE_SURGE];
}

#endif
