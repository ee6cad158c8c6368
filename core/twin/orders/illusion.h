/* Sends each real vehicle the simulated world about it, as OBSTACLE_DISTANCE. */
#ifndef UAVS_TWIN_ORDERS_ILLUSION_H
#define UAVS_TWIN_ORDERS_ILLUSION_H

#include "twin/live/hooks.h"

/* For a live run that may send. They send nothing where nothing is simulated. */
struct uavs_live_hooks uavs_illusion_hooks(void);

#endif
