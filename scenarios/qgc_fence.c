/* Version 2 of "geoFence" has lists of "polygons" and "circles", each with "inclusion". Version 1
 * has one "polygon" to keep in. */
#include "scenarios/qgc_fence.h"

#include "model/builder.h"
#include "scenarios/qgc.h"

struct reader {
    const struct uavs_map_source *source;
    struct uavs_geodetic origin;
    struct uavs_fences *fences;
};

static enum uavs_status refuse(const struct reader *reader, const char *fault)
{
    return uavs_source_fail(reader->source, 0,
                            "fence %zu %s; save the plan again with QGroundControl",
                            reader->fences->count, fault);
}

static enum uavs_status read_place(struct reader *reader, const json_t *json,
                                   struct uavs_vec3 *place_m)
{
    const double farthest_m = 500e3;
    struct uavs_geodetic point;
    if (!uavs_qgc_point(json, &point) ||
        !(fabs(point.lat_deg) <= 90 && fabs(point.lon_deg) <= 360)) {
        return refuse(reader, "has a point that is not [latitude, longitude]");
    }
    if (isnan(reader->origin.lat_deg)) {
        reader->origin = (struct uavs_geodetic){point.lat_deg, point.lon_deg, reader->origin.alt_m};
    }
    point.alt_m = reader->origin.alt_m;
    if (uavs_chord_m(reader->origin, point) > farthest_m) {
        return uavs_source_fail(reader->source, 0,
                                "fence %zu is %.0f km from the origin; move the <origin>",
                                reader->fences->count, uavs_chord_m(reader->origin, point) / 1e3);
    }
    *place_m = uavs_to_local(reader->origin, point);
    return UAVS_OK;
}

static enum uavs_status read_polygon(struct reader *reader, const json_t *json,
                                     struct uavs_zone *zone)
{
    size_t count = json_array_size(json);
    if (count < 3) {
        return refuse(reader, "has fewer than three corners");
    }
    struct uavs_vec3 *corners_m = uavs_arena_alloc(reader->source->arena, count, sizeof *corners_m);
    if (!corners_m) {
        return uavs_no_memory(reader->source->err);
    }
    zone->outline = (struct uavs_ring){corners_m, count};
    for (size_t i = 0; i < count; i++) {
        UAVS_TRY(read_place(reader, json_array_get(json, i), &corners_m[i]));
    }
    return UAVS_OK;
}

static enum uavs_status read_fence(struct reader *reader, const json_t *json)
{
    struct uavs_zone *zone =
        UAVS_APPEND(reader->source->arena, reader->fences->zones, reader->fences->count);
    if (!zone) {
        return uavs_no_memory(reader->source->err);
    }
    const json_t *inclusion = json_object_get(json, "inclusion");
    const json_t *circle = json_object_get(json, "circle");
    *zone = (struct uavs_zone){.keeps_out = json_is_false(inclusion), .radius_m = INFINITY};
    if (inclusion && !json_is_boolean(inclusion)) {
        return refuse(reader, "has an \"inclusion\" that is neither true nor false");
    }
    if (!circle) {
        return read_polygon(reader, json_object_get(json, "polygon"), zone);
    }
    zone->radius_m = json_number_value(json_object_get(circle, "radius"));
    return zone->radius_m > 0 && zone->radius_m <= UAVS_FARTHEST_M
               ? read_place(reader, json_object_get(circle, "center"), &zone->centre_m)
               : refuse(reader, "has no \"radius\" in metres");
}

static enum uavs_status read_fences(struct reader *reader, const json_t *plan)
{
    static const char *const lists[] = {"polygons", "circles"};
    const json_t *json = json_object_get(plan, "geoFence");
    if (json_array_size(json_object_get(json, "polygon")) > 0) {
        UAVS_TRY(read_fence(reader, json));
    }
    for (size_t l = 0; l < UAVS_COUNT(lists); l++) {
        const json_t *list = json_object_get(json, lists[l]);
        for (size_t i = 0; i < json_array_size(list); i++) {
            UAVS_TRY(read_fence(reader, json_array_get(list, i)));
        }
    }
    return reader->fences->count > 0
               ? UAVS_OK
               : uavs_source_fail(reader->source, 0,
                                  "this plan has no fence; draw one in QGroundControl, or leave "
                                  "out the <geofence>");
}

static enum uavs_status parse(const struct uavs_map_source *source, json_t **plan)
{
    struct uavs_json_text json = {source->path, .remedy = "give a QGroundControl .plan"};
    UAVS_TRY(uavs_source_text(source, "a QGroundControl .plan", &json.start));
    return uavs_json_take(&json, 0, plan, source->err);
}

static enum uavs_status attach(struct uavs_mapper *mapper, struct uavs_node *node,
                               struct reader *reader, const json_t *plan)
{
    struct uavs_geodetic home;
    const json_t *json = json_object_get(json_object_get(plan, "mission"), "plannedHomePosition");
    if (!uavs_qgc_point(json, &home) || !uavs_point_is_given(home)) {
        home = (struct uavs_geodetic){NAN, NAN, 0};
    }
    UAVS_TRY(uavs_map_origin(mapper, home, &reader->origin));
    reader->origin.alt_m = isnan(reader->origin.alt_m) ? 0 : reader->origin.alt_m;
    UAVS_TRY(read_fences(reader, plan));
    node->asset = reader->fences;
    return uavs_map_fix_origin(mapper, node->where, reader->origin);
}

enum uavs_status uavs_fences_attach(struct uavs_mapper *mapper, struct uavs_node *node,
                                    const char *path, const struct uavs_resource *resource)
{
    const struct uavs_map_source source = {path, resource->bytes, resource->size,
                                           &mapper->spec->arena, mapper->err};
    struct reader reader = {&source,
                            .fences = uavs_arena_alloc(source.arena, 1, sizeof *reader.fences)};
    json_t *plan;
    UAVS_TRY(reader.fences ? parse(&source, &plan) : uavs_no_memory(mapper->err));
    enum uavs_status status = attach(mapper, node, &reader, plan);
    json_decref(plan);
    return status;
}

static void write_zone(struct uavs_text *out, const struct uavs_zone *zone, size_t number)
{
    uavs_text_printf(out, "  <geofence id=\"fence%zu\" keep=\"%s\" ", number,
                     zone->keeps_out ? "out" : "in");
    if (zone->outline.count == 0) {
        uavs_text_printf(out, "at=\"%.2f %.2f\" radius=\"%.2f", zone->centre_m.x, zone->centre_m.y,
                         zone->radius_m);
    }
    for (size_t i = 0; i < zone->outline.count; i++) {
        uavs_text_printf(out, "%s%.2f %.2f", i > 0 ? ", " : "points=\"",
                         zone->outline.corners_m[i].x, zone->outline.corners_m[i].y);
    }
    uavs_text_add(out, "\"/>\n");
}

enum uavs_status uavs_fences_write(const struct uavs_map_source *source,
                                   struct uavs_geodetic origin, struct uavs_text *out)
{
    struct uavs_fences fences = {0};
    json_t *plan;
    UAVS_TRY(parse(source, &plan));
    enum uavs_status status = read_fences(&(struct reader){source, origin, &fences}, plan);
    json_decref(plan);
    for (size_t i = 0; status == UAVS_OK && i < fences.count; i++) {
        write_zone(out, &fences.zones[i], i + 1);
    }
    return status;
}
