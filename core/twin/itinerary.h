/* The rest of a log's mission, as steps of a plan. */
#ifndef UAVS_TWIN_ITINERARY_H
#define UAVS_TWIN_ITINERARY_H

#include "twin/fleet.h"

/* Whether the vehicle is flying a mission at this report, and the log has given the rest of it. A
 * mission with a jump has not been given, as no log says how many rounds are left. */
bool uavs_itinerary_is_known(const struct uavs_track *track, const struct uavs_report *report);

/* Gives the twin's plan the rest of a known mission. */
void uavs_itinerary_fly(const struct uavs_self *twin);

/* What `continue` flies at the fleet's reports: "mission", "track" or "mission and track". */
const char *uavs_itinerary_summary(const struct uavs_fleet *fleet);

#endif
