#include "twin/orders/surroundings.h"

#include "places/site.h"

#define SECTOR_RAD (UAVS_SECTOR_DEG * UAVS_DEGREE)

void uavs_scan_site(struct uavs_scan *scan, const struct uavs_site *site)
{
    const double mast_m = 0.01; /* so that a level beam clears the ground that it stands on */
    struct uavs_vec3 eye_m = scan->eye_m;
    eye_m.z = uavs_max(eye_m.z, uavs_site_ground_m(site, eye_m) + mast_m);
    for (int i = 0; i < UAVS_SECTORS; i++) {
        scan->ranges_m[i] = INFINITY;
        if (site) {
            double bearing_rad = scan->heading_rad + i * SECTOR_RAD;
            struct uavs_vec3 beam = {uavs_sin(bearing_rad), uavs_cos(bearing_rad), 0};
            struct uavs_sweep ray = {eye_m, uavs_add_scaled(eye_m, beam, scan->reach_m), 0};
            scan->ranges_m[i] = scan->reach_m * uavs_site_sweep(site, ray).share;
        }
    }
}

void uavs_scan_sphere(struct uavs_scan *scan, struct uavs_sphere sphere)
{
    struct uavs_vec3 gap_m = uavs_sub(sphere.centre_m, scan->eye_m);
    double beyond_m = uavs_max(0, fabs(gap_m.z) - scan->slab_m);
    double square_m2 = sphere.radius_m * sphere.radius_m - beyond_m * beyond_m;
    double distance_m = uavs_level_length(gap_m);
    if (square_m2 <= 0 || distance_m - sqrt(square_m2) > scan->reach_m) {
        return;
    }
    double outside_m2 = distance_m * distance_m - square_m2;
    double centre = (uavs_atan2(gap_m.x, gap_m.y) - scan->heading_rad) / SECTOR_RAD;
    for (int i = 0; i < UAVS_SECTORS; i++) {
        /* The nearest point lies on the sector's ray that points most nearly at the centre. */
        double off_rad = uavs_max(0, fabs(remainder(centre - i, UAVS_SECTORS)) - 0.5) * SECTOR_RAD;
        double along_m = distance_m * uavs_cos(off_rad);
        double half_chord_m2 = along_m * along_m - outside_m2;
        double range_m = outside_m2 <= 0                     ? 0
                         : along_m > 0 && half_chord_m2 >= 0 ? along_m - sqrt(half_chord_m2)
                                                             : INFINITY;
        if (range_m <= scan->reach_m) {
            scan->ranges_m[i] = uavs_min(scan->ranges_m[i], range_m);
        }
    }
}

/* The bodies and the obstacles are the children of the collision world. */
void uavs_scan_bodies(struct uavs_scan *scan, struct uavs_state *state,
                      const struct uavs_module *real)
{
    for (size_t i = 0; i < real->world->nchildren; i++) {
        const struct uavs_module *module = real->world->children[i];
        if (module == real) {
            continue;
        }
        int position = uavs_field_find(module->kind->fields, module->kind->nfields, "position");
        int radius = uavs_field_find(module->kind->fields, module->kind->nfields, "radius");
        struct uavs_batch batch = uavs_batch_of(state, module);
        UAVS_EACH (other, &batch) {
            uavs_scan_sphere(
                scan, (struct uavs_sphere){uavs_get3(&other, position), uavs_get(&other, radius)});
        }
    }
}

bool uavs_has_surroundings(const struct uavs_graph *graph, const struct uavs_module *real)
{
    return graph->site || real->world->nchildren > 1;
}
