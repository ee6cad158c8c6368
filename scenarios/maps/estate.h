/* Files of buildings. Their readers leave the coordinates as the file has them. */
#ifndef UAVS_SCENARIOS_MAPS_ESTATE_H
#define UAVS_SCENARIOS_MAPS_ESTATE_H

#include "scenarios/maps/crs.h"
#include "scenarios/maps/source.h"
#include "worlds/scenery/buildings.h"

#define UAVS_ESTATE_FORMATS "GeoJSON footprints or a Wavefront OBJ mesh"

/* A footprint that has no height gets NaN. `property` is NULL for the usual names of the height. */
enum uavs_status uavs_geojson_read(struct uavs_estate *estate, struct uavs_crs *crs,
                                   const struct uavs_map_source *source, const char *text,
                                   const char *property);

/* `parts` lists the objects, groups and materials to take, or is NULL for all. */
enum uavs_status uavs_obj_read(struct uavs_estate *estate, const struct uavs_map_source *source,
                               const char *text, const char *parts);

#endif
