/* Flags what should worry an operator, as an event of the kind "surprise" for each episode. */
#ifndef UAVS_TWIN_SURPRISE_H
#define UAVS_TWIN_SURPRISE_H

#include "twin/score.h"

enum uavs_surprise {
    UAVS_SURPRISE_FAULT,
    UAVS_SURPRISE_CONFLICT,
    UAVS_SURPRISE_GEOFENCE,
    UAVS_SURPRISE_BATTERY,
    UAVS_SURPRISES,
};

/* Looks for a fault or a low battery in the latest report. */
void uavs_surprise_look_back(const struct uavs_self *twin, struct uavs_miss miss);

/* Looks for a conflict or a geofence along the path predicted from it, and keeps that path for the
 * other twins to look at. */
void uavs_surprise_look_ahead(const struct uavs_self *twin,
                              const struct uavs_prediction predictions[UAVS_HORIZONS]);

#endif
