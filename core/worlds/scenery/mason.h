/* Puts solids on a site whose ground is finished. */
#ifndef UAVS_WORLDS_SCENERY_MASON_H
#define UAVS_WORLDS_SCENERY_MASON_H

#include "model/place.h"

struct uavs_mason {
    struct uavs_builder *builder;
    struct uavs_site *site;
    const struct uavs_node *node; /* that is being built */
    size_t nnames;
};

/* Above the ground in the middle of an outline. A base of 0 reaches below the ground all round. */
struct uavs_storeys {
    double base_m, height_m;
};

/* Begins a solid, and gives its number. `name` is NULL only where memory ran out. */
enum uavs_status uavs_mason_name(struct uavs_mason *mason, const char *name, size_t *solid);

/* Fails if so many more faces would be too many. */
enum uavs_status uavs_mason_expect(struct uavs_mason *mason, size_t nfaces);
enum { UAVS_BOX_FACES = 12, UAVS_CYLINDER_FACES = 60 }; /* at least */

/* Fails once the site has too many faces, or if memory ran out for those that were not `added`. */
enum uavs_status uavs_mason_check(struct uavs_mason *mason, bool added);

/* Each of these adds one solid. The first ring is the outer one. */
enum uavs_status uavs_mason_prism(struct uavs_mason *mason, const char *name,
                                  const struct uavs_ring *rings, size_t nrings,
                                  struct uavs_storeys storeys);
enum uavs_status uavs_mason_box(struct uavs_mason *mason, const char *name,
                                struct uavs_vec3 centre_m, struct uavs_vec3 size_m,
                                double heading_deg, struct uavs_storeys storeys);
enum uavs_status uavs_mason_cylinder(struct uavs_mason *mason, const char *name,
                                     struct uavs_vec3 centre_m, double radius_m,
                                     struct uavs_storeys storeys);

/* Each of these builds mason->node. */
enum uavs_status uavs_build_box(struct uavs_mason *mason);
enum uavs_status uavs_build_cylinder(struct uavs_mason *mason);
enum uavs_status uavs_build_field(struct uavs_mason *mason);

#endif
