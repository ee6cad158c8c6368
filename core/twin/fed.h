/* What the replay of a fed fleet needs of live/, which builds on the rest of this folder. */
#ifndef UAVS_TWIN_FED_H
#define UAVS_TWIN_FED_H

#include "twin/fleet.h"

/* Gives the model a steward for the fleet's feed. */
enum uavs_status uavs_build_steward(struct uavs_builder *builder, const struct uavs_fleet *fleet);

#endif
