/* The few of a design's points that stand for all of them when a study is validated. */
#ifndef UAVS_SCENARIOS_EXTREMES_H
#define UAVS_SCENARIOS_EXTREMES_H

#include "model/spec.h"

/* Lists the rows with each column's least and greatest number, and then one for each text, as far
 * as there is room. False without memory. */
bool uavs_find_extremes(struct uavs_points *points, struct uavs_arena *arena);

#endif
