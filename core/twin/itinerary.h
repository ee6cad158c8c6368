/* The rest of a log's mission, as steps of a plan. */
#ifndef UAVS_TWIN_ITINERARY_H
#define UAVS_TWIN_ITINERARY_H

#include "twin/fleet.h"

/* If the vehicle is flying a mission at its latest report, and the log has given the rest of it,
 * gives that to the twin's plan, and notes so for `course`. A mission with a jump has not been
 * given, as no log says how many rounds are left. */
bool uavs_itinerary_resume(const struct uavs_self *course, const struct uavs_self *twin);

/* What `continue` flies at the fleet's reports: "mission", "track" or "mission and track". NULL
 * when memory runs out. */
const char *uavs_itinerary_summary(const struct uavs_fleet *fleet);

#endif
