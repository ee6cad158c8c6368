/* Whether a logged vehicle flies or stands, and where its ground is. A log's heights drift, so the
 * ground is at home's height only until the vehicle shows otherwise. */
#ifndef UAVS_TWIN_FIT_FOOTING_H
#define UAVS_TWIN_FIT_FOOTING_H

#include "twin/fit/motion.h"

#define UAVS_TOUCHING_M 0.3 /* a vehicle that is lower may be on the ground */

struct uavs_footing {
    double flying;    /* 1 or 0 */
    double parked;    /* 1 if it stands with its motors off */
    double ground_m;  /* in a future, above the terrain */
    double home_m;    /* home's height, or else the first report's */
    double stand_m;   /* the height that it last stood at */
    double peak_m;    /* the greatest height of this flight, above that */
    double rest_s;    /* how long it has been still */
    double stopped_s; /* and that with its motors off */
};

void uavs_footing_begin(struct uavs_footing *footing, const struct uavs_report *first);

/* `idle` tells that it draws too little power to fly. */
void uavs_footing_update(struct uavs_footing *footing, const struct uavs_report *report,
                         const struct uavs_motion *motion, bool idle);

/* Ends the flight at this height. */
void uavs_footing_land(struct uavs_footing *footing, double z_m);

#endif
