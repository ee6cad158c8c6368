/* The files of <terrain> and <buildings>. Each is read once, into its node's asset. */
#ifndef UAVS_SCENARIOS_MAPS_MAPS_H
#define UAVS_SCENARIOS_MAPS_MAPS_H

#include "model/registry.h"
#include "scenarios/maps/crs.h"
#include "scenarios/maps/source.h"

/* Start from {.spec, .err}, and attach the terrain first. */
struct uavs_mapper {
    struct uavs_spec *spec;
    struct uavs_error *err;
    bool is_anchored; /* the terrain is in a local system, which local buildings then share */
    struct uavs_vec3 anchor;
};

/* Where the scenario has no <origin>, a file that is on the Earth gives it one at its middle. A
 * terrain gives an origin without an altitude that of the ground. */
enum uavs_status uavs_terrain_attach(struct uavs_mapper *mapper, struct uavs_node *node,
                                     const char *path, const struct uavs_resource *resource);
enum uavs_status uavs_buildings_attach(struct uavs_mapper *mapper, struct uavs_node *node,
                                       const char *path, const struct uavs_resource *resource);

/* What those two share. */

/* Freezes and reads the attributes of an element's first `count` fields. */
enum uavs_status uavs_map_settings(struct uavs_mapper *mapper, struct uavs_node *node,
                                   const struct uavs_element *element, size_t count,
                                   struct uavs_value *values);

/* Puts the node's crs, if any, in place of the file's, and refuses one that is not supported or
 * that the file's `bounds` cannot be in. */
enum uavs_status uavs_map_crs(struct uavs_mapper *mapper, const struct uavs_node *node,
                              const struct uavs_map_source *source, const struct uavs_value *given,
                              const struct uavs_vec3 bounds[2], struct uavs_crs *crs);

/* Gives the scenario's origin, or else `middle`, with NaN for an altitude that it lacks. */
enum uavs_status uavs_map_origin(struct uavs_mapper *mapper, struct uavs_geodetic middle,
                                 struct uavs_geodetic *origin);

/* Writes what the scenario lacks of that. */
enum uavs_status uavs_map_fix_origin(struct uavs_mapper *mapper, struct uavs_where where,
                                     struct uavs_geodetic origin);

#endif
