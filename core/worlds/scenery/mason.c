#include "worlds/scenery/mason.h"

enum uavs_status uavs_mason_name(struct uavs_mason *mason, const char *name, size_t *solid)
{
    *solid = mason->nnames;
    if (!name || !UAVS_APPEND(mason->builder->arena, mason->site->names, mason->nnames)) {
        return uavs_no_memory(mason->builder->err);
    }
    mason->site->names[*solid] = name;
    return UAVS_OK;
}

enum uavs_status uavs_mason_expect(struct uavs_mason *mason, size_t nfaces)
{
    if (mason->site->solids.nfaces + nfaces >= UAVS_MOST_FACES) {
        return uavs_fail(mason->builder->err, UAVS_EINPUT, mason->node->where,
                         "with this <%s> the solids have %d triangles or more; use fewer solids, "
                         "or simpler ones",
                         mason->node->name, UAVS_MOST_FACES);
    }
    return UAVS_OK;
}

enum uavs_status uavs_mason_check(struct uavs_mason *mason, bool added)
{
    UAVS_TRY(uavs_mason_expect(mason, 0));
    return added ? UAVS_OK : uavs_no_memory(mason->builder->err);
}

enum uavs_status uavs_mason_prism(struct uavs_mason *mason, const char *name,
                                  const struct uavs_ring *rings, size_t nrings,
                                  struct uavs_storeys storeys)
{
    const double footing_m = 1; /* so that a place on the ground is inside, and not on the floor */
    struct uavs_box box = UAVS_EMPTY_BOX;
    for (size_t i = 0; i < rings->count; i++) {
        box = uavs_box_with(box, rings->corners_m[i]);
    }
    double ground_m =
        uavs_site_ground_m(mason->site, uavs_scale(uavs_add(box.low_m, box.high_m), 0.5));
    double lowest_m = mason->site->terrain ? uavs_terrain_lowest_m(mason->site->terrain, box) : 0;
    size_t solid;
    UAVS_TRY(uavs_mason_name(mason, name, &solid));
    return uavs_mason_check(
        mason,
        uavs_solids_add_prism(&mason->site->solids, rings, nrings,
                              storeys.base_m > 0 ? ground_m + storeys.base_m : lowest_m - footing_m,
                              ground_m + storeys.height_m, solid));
}

enum uavs_status uavs_mason_box(struct uavs_mason *mason, const char *name,
                                struct uavs_vec3 centre_m, struct uavs_vec3 size_m,
                                double heading_deg, struct uavs_storeys storeys)
{
    double sine = uavs_sin(heading_deg * UAVS_DEGREE), cosine = uavs_cos(heading_deg * UAVS_DEGREE);
    struct uavs_vec3 right_m = uavs_scale((struct uavs_vec3){cosine, -sine, 0}, size_m.x / 2);
    struct uavs_vec3 ahead_m = uavs_scale((struct uavs_vec3){sine, cosine, 0}, size_m.y / 2);
    struct uavs_vec3 back_m = uavs_sub(centre_m, ahead_m), front_m = uavs_add(centre_m, ahead_m);
    const struct uavs_vec3 corners_m[] = {uavs_sub(back_m, right_m), uavs_add(back_m, right_m),
                                          uavs_add(front_m, right_m), uavs_sub(front_m, right_m)};
    return uavs_mason_prism(mason, name, &(struct uavs_ring){corners_m, UAVS_COUNT(corners_m)}, 1,
                            storeys);
}

/* The flats of its sides are at the radius. Its halves mirror each other, for fewer faces. */
enum uavs_status uavs_mason_cylinder(struct uavs_mason *mason, const char *name,
                                     struct uavs_vec3 centre_m, double radius_m,
                                     struct uavs_storeys storeys)
{
    enum { SIDES = 16 };
    double reach_m = radius_m / uavs_cos(UAVS_PI / SIDES);
    struct uavs_vec3 corners_m[SIDES];
    for (int i = 0; i < SIDES / 2; i++) {
        double angle = (2 * i + 1) * UAVS_PI / SIDES;
        double east_m = reach_m * uavs_sin(angle), north_m = reach_m * uavs_cos(angle);
        corners_m[i] = uavs_add(centre_m, (struct uavs_vec3){-east_m, north_m, 0});
        corners_m[SIDES - 1 - i] = uavs_add(centre_m, (struct uavs_vec3){east_m, north_m, 0});
    }
    return uavs_mason_prism(mason, name, &(struct uavs_ring){corners_m, SIDES}, 1, storeys);
}
