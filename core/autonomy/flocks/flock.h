/* <flock>: a step that flies by the rule of flocking.h, on the vehicle's table of neighbours. */
#ifndef UAVS_AUTONOMY_FLOCKS_FLOCK_H
#define UAVS_AUTONOMY_FLOCKS_FLOCK_H

#include "autonomy/activity.h"

extern const struct uavs_element uavs_flock_element;
extern const struct uavs_kind uavs_flock_kind;

#endif
