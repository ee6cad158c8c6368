#include "places/airspace.h"

#include <stdio.h>

#include "places/level.h"

static double turn(struct uavs_vec3 a, struct uavs_vec3 b, struct uavs_vec3 c)
{
    return uavs_cross(uavs_sub(b, a), uavs_sub(c, a)).z;
}

static bool nears_outline(struct uavs_ring outline, struct uavs_sweep sweep)
{
    struct uavs_vec3 from = sweep.from_m, to = sweep.to_m;
    for (size_t i = 0; i < outline.count; i++) {
        struct uavs_vec3 a = outline.corners_m[i], b = outline.corners_m[(i + 1) % outline.count];
        if ((turn(a, b, from) * turn(a, b, to) < 0 && turn(from, to, a) * turn(from, to, b) < 0) ||
            uavs_level_gap_m(a, from, to) < sweep.radius_m ||
            uavs_level_gap_m(from, a, b) < sweep.radius_m ||
            uavs_level_gap_m(to, a, b) < sweep.radius_m) {
            return true;
        }
    }
    return false;
}

static bool in_outline(const struct uavs_zone *zone, struct uavs_vec3 at_m)
{
    return zone->outline.count == 0 || uavs_ring_holds(zone->outline, at_m);
}

static bool stays_in(const struct uavs_zone *zone, struct uavs_sweep sweep)
{
    double farthest_m = uavs_max(uavs_level_length(uavs_sub(sweep.from_m, zone->centre_m)),
                                 uavs_level_length(uavs_sub(sweep.to_m, zone->centre_m)));
    return uavs_max(sweep.from_m.z, sweep.to_m.z) + sweep.radius_m <= zone->ceiling_m &&
           farthest_m + sweep.radius_m <= zone->radius_m && in_outline(zone, sweep.from_m) &&
           !nears_outline(zone->outline, sweep);
}

static bool stays_out(const struct uavs_zone *zone, struct uavs_sweep sweep)
{
    double top_m = zone->ceiling_m + sweep.radius_m;
    struct uavs_vec3 low = sweep.from_m.z < sweep.to_m.z ? sweep.from_m : sweep.to_m;
    struct uavs_vec3 high = sweep.from_m.z < sweep.to_m.z ? sweep.to_m : sweep.from_m;
    if (low.z > top_m) {
        return true;
    }
    if (high.z > top_m) {
        high = uavs_add(low, uavs_scale(uavs_sub(high, low), (top_m - low.z) / (high.z - low.z)));
    }
    return uavs_level_gap_m(zone->centre_m, low, high) > zone->radius_m + sweep.radius_m ||
           (!in_outline(zone, low) &&
            !nears_outline(zone->outline, (struct uavs_sweep){low, high, sweep.radius_m}));
}

static const struct uavs_zone *broken_zone(const struct uavs_airspace *airspace,
                                           struct uavs_sweep sweep)
{
    for (size_t i = 0; i < airspace->nzones; i++) {
        const struct uavs_zone *zone = &airspace->zones[i];
        if (!(zone->keeps_out ? stays_out : stays_in)(zone, sweep)) {
            return zone;
        }
    }
    return NULL;
}

bool uavs_airspace_endangers(const struct uavs_airspace *airspace, struct uavs_sweep sweep)
{
    struct uavs_vec3 way_m = uavs_sub(sweep.to_m, sweep.from_m);
    double square_m2 = uavs_dot(way_m, way_m);
    for (size_t i = 0; i < airspace->nhazards; i++) {
        struct uavs_vec3 offset_m = uavs_sub(airspace->hazards[i].centre_m, sweep.from_m);
        double share = square_m2 > 0 ? uavs_clamp(uavs_dot(offset_m, way_m) / square_m2, 0, 1) : 0;
        if (uavs_length(uavs_sub(offset_m, uavs_scale(way_m, share))) <
            airspace->hazards[i].radius_m + sweep.radius_m) {
            return true;
        }
    }
    return false;
}

static bool is_on_map(const struct uavs_site *site, struct uavs_vec3 at_m)
{
    return !site || !site->terrain || uavs_terrain_covers(site->terrain, at_m.x, at_m.y);
}

bool uavs_airspace_clears(const struct uavs_airspace *airspace, struct uavs_sweep sweep)
{
    return is_on_map(airspace->site, sweep.to_m) && !uavs_airspace_endangers(airspace, sweep) &&
           !broken_zone(airspace, sweep) && uavs_site_sweep(airspace->site, sweep).share > 1;
}

struct uavs_reason uavs_airspace_bars(const struct uavs_airspace *airspace, struct uavs_vec3 at_m)
{
    const struct uavs_site *site = airspace->site;
    const struct uavs_sweep point = {at_m, at_m, 0};
    const struct uavs_zone *zone = broken_zone(airspace, point);
    struct uavs_reason reason;
    if (zone) {
        snprintf(reason.text, sizeof reason.text, "%s geofence %s",
                 zone->keeps_out ? "inside" : "outside", zone->id);
        return reason;
    }
    snprintf(reason.text, sizeof reason.text, "%s",
             !is_on_map(site, at_m)                     ? "off the map"
             : at_m.z <= uavs_site_ground_m(site, at_m) ? "under the ground"
             : uavs_site_solid_at(site, at_m)           ? "inside a solid"
             : uavs_airspace_endangers(airspace, point) ? "inside a hazard"
                                                        : "");
    return reason;
}

static struct uavs_box with_disc(struct uavs_box box, struct uavs_vec3 centre_m, double radius_m)
{
    struct uavs_vec3 corner_m = {radius_m, radius_m, 0};
    return uavs_box_with(uavs_box_with(box, uavs_sub(centre_m, corner_m)),
                         uavs_add(centre_m, corner_m));
}

struct uavs_box uavs_airspace_bounds(const struct uavs_airspace *airspace, struct uavs_box box)
{
    const struct uavs_site *site = airspace->site;
    const struct uavs_terrain *terrain = site ? site->terrain : NULL;
    if (terrain) {
        struct uavs_box map = uavs_terrain_bounds(terrain);
        map.low_m.z = map.high_m.z = 0;
        return uavs_box_with(uavs_box_with(box, map.low_m), map.high_m);
    }
    if (site && site->solids.nfaces > 0) {
        box = uavs_box_with(uavs_box_with(box, site->solids.boxes->low_m),
                            site->solids.boxes->high_m);
    }
    for (size_t i = 0; i < airspace->nzones; i++) {
        const struct uavs_zone *zone = &airspace->zones[i];
        box = isfinite(zone->radius_m) ? with_disc(box, zone->centre_m, zone->radius_m) : box;
        for (size_t c = 0; c < zone->outline.count; c++) {
            box = uavs_box_with(box, zone->outline.corners_m[c]);
        }
    }
    for (size_t i = 0; i < airspace->nhazards; i++) {
        box = with_disc(box, airspace->hazards[i].centre_m, airspace->hazards[i].radius_m);
    }
    return box;
}
