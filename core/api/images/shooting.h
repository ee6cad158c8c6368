/* Collects a history's event images for a comparison, where an album would make files of them. */
#ifndef UAVS_API_IMAGES_SHOOTING_H
#define UAVS_API_IMAGES_SHOOTING_H

#include "analysis/similarity/shots.h"
#include "model/escort.h"

/* It refuses a model with nodes, or with no event camera. */
struct uavs_escort uavs_shooting_escort(struct uavs_shots *shots);

#endif
