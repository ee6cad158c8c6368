/* The fences of a QGroundControl plan. */
#ifndef UAVS_SCENARIOS_QGC_FENCE_H
#define UAVS_SCENARIOS_QGC_FENCE_H

#include "base/text.h"
#include "scenarios/maps/maps.h"
#include "worlds/geofence.h"

/* <geofence file>. The plan's home, if it has one, is the origin of a scenario without. */
enum uavs_status uavs_fences_attach(struct uavs_mapper *mapper, struct uavs_node *node,
                                    const char *path, const struct uavs_resource *resource);

/* Writes a <geofence> for each fence of a plan. */
enum uavs_status uavs_fences_write(const struct uavs_map_source *source,
                                   struct uavs_geodetic origin, struct uavs_text *out);

#endif
