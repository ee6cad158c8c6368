/* The sync module: what a twin knows of its real vehicle. score.c and surprise.c keep their state
 * in its fields too. */
#ifndef UAVS_TWIN_SYNC_H
#define UAVS_TWIN_SYNC_H

#include "twin/fit/response.h"
#include "twin/fleet.h"

enum {
    SYNC_POSITION,
    SYNC_GROUNDED,
    SYNC_HOME,
    SYNC_LANDED,
    SYNC_CRASHED,
    SYNC_LOST,
    SYNC_REPLAYING,
    SYNC_REPORT,
    SYNC_AIRFRAME,
    SYNC_RADIUS,
    SYNC_FLOWN,
    SYNC_SILENT,
    SYNC_UNBROKEN,
    SYNC_BEGINNING,
    SYNC_AWAITED,
    SYNC_NEWEST,
    SYNC_PATH, /* a field for each horizon */
    SYNC_REACH = SYNC_PATH + UAVS_HORIZONS,
    SYNC_EPISODES,
    SYNC_CLOSING,
    SYNC_MODEL_POSITION,
    SYNC_MODEL_GROUNDED,
    SYNC_MODEL_CRASHED,
    SYNC_GROUND,
    SYNC_WRECKED,
};

/* Brings the twin up to the next report of its track, which is due now. */
void uavs_sync_report(const struct uavs_self *twin);

static inline const struct uavs_report *uavs_latest_report(const struct uavs_self *twin)
{
    return &uavs_track_of(twin)->reports[(size_t)uavs_get(twin, SYNC_REPORT)];
}

static inline const struct uavs_airframe *uavs_airframe_of(const struct uavs_self *twin)
{
    return &uavs_fleet_of(twin)->hangar.frames[(size_t)uavs_get(twin, SYNC_AIRFRAME)];
}

#endif
