/* <buildings file>. */
#include <string.h>

#include "base/text.h"
#include "scenarios/maps/estate.h"
#include "scenarios/maps/maps.h"
#include "worlds/scenery/scenery.h"

struct job {
    struct uavs_mapper *mapper;
    const struct uavs_node *node;
    struct uavs_value values[BUILDINGS_FIELDS];
    struct uavs_map_source source;
    struct uavs_estate *estate;
    struct uavs_placement placement;
    struct uavs_box bounds;
};

typedef struct uavs_vec3 mapping(const struct job *job, struct uavs_vec3 point);

/* Moves every point, and bounds them anew. The rings are the reader's, and so not constant. */
static void move_all(struct job *job, mapping *move)
{
    const struct uavs_estate *estate = job->estate;
    job->bounds = UAVS_EMPTY_BOX;
    for (size_t i = 0; i < 3 * estate->nfaces; i++) {
        struct uavs_vec3 *corner = &estate->faces[i / 3].triangle.corners_m[i % 3];
        job->bounds = uavs_box_with(job->bounds, *corner = move(job, *corner));
    }
    for (size_t f = 0; f < estate->nfootprints; f++) {
        for (size_t r = 0; r < estate->footprints[f].nrings; r++) {
            struct uavs_ring ring = estate->footprints[f].rings[r];
            struct uavs_vec3 *corners = (struct uavs_vec3 *)ring.corners_m;
            for (size_t i = 0; i < ring.count; i++) {
                job->bounds = uavs_box_with(job->bounds, corners[i] = move(job, corners[i]));
            }
        }
    }
}

static struct uavs_vec3 set_upright(const struct job *job, struct uavs_vec3 point)
{
    if (job->estate->nfaces == 0) {
        return point;
    }
    bool y_is_up = job->values[BUILDINGS_UP].number[0] != 0;
    return uavs_scale(y_is_up ? (struct uavs_vec3){point.x, -point.z, point.y} : point,
                      job->values[BUILDINGS_SCALE].number[0]);
}

static struct uavs_vec3 put_in_frame(const struct job *job, struct uavs_vec3 point)
{
    return uavs_file_to_frame(&job->placement, point);
}

/* The attributes of the other format would be without effect. */
static void warn_of_idle_attributes(const struct job *job)
{
    bool is_mesh = job->estate->nfaces > 0;
    const char *idle = is_mesh ? "property height" : "up scale parts";
    for (const struct uavs_field *field = uavs_buildings_element.fields;
         field < uavs_buildings_element.fields + BUILDINGS_FIELDS; field++) {
        if (uavs_words_find(idle, field->name) >= 0 &&
            uavs_node_attribute(job->node, field->name)) {
            uavs_warn(job->mapper->err, job->node->where,
                      "<buildings> %s changes nothing, as %s holds %s; leave it out", field->name,
                      job->source.path, is_mesh ? "a mesh" : "footprints");
        }
    }
}

static enum uavs_status read_estate(struct job *job)
{
    const char *text;
    UAVS_TRY(uavs_source_check(&job->source));
    UAVS_TRY(uavs_source_text(&job->source, UAVS_ESTATE_FORMATS, &text));
    char first = text[strspn(text, " \t\r\n\x1e")];
    UAVS_TRY(
        first == '{' || first == '['
            ? uavs_geojson_read(job->estate, &job->placement.crs, &job->source, text,
                                job->values[BUILDINGS_PROPERTY].text)
            : uavs_obj_read(job->estate, &job->source, text, job->values[BUILDINGS_PARTS].text));
    warn_of_idle_attributes(job);
    move_all(job, set_upright);
    const double flush = 0.01, sunken = 0.25;
    struct uavs_vec3 low = job->bounds.low_m, size = uavs_sub(job->bounds.high_m, low);
    if (job->estate->nfaces > 0 && !job->values[BUILDINGS_UP].given &&
        fabs(low.y) <= flush * size.y && low.z < -sunken * size.z) {
        uavs_warn(job->mapper->err, job->node->where,
                  "this mesh seems to stand on y = 0, as modelling programs save it; give "
                  "<buildings> up=\"y\", or up=\"z\" if it is right as it is");
    }
    return UAVS_OK;
}

static void anchor(struct job *job, struct uavs_vec3 middle)
{
    const double near_m = 10e3; /* a model about its own origin, and not one in a national grid */
    const struct uavs_value *given = &job->values[BUILDINGS_ANCHOR];
    struct uavs_vec3 *point = &job->placement.anchor;
    *point = job->mapper->is_anchored             ? job->mapper->anchor
             : uavs_level_length(middle) > near_m ? middle
                                                  : (struct uavs_vec3){0};
    if (given->given) {
        *point = (struct uavs_vec3){given->number[0], given->number[1],
                                    given->count > 2 ? given->number[2] : point->z};
    }
}

static enum uavs_status put_on_earth(struct job *job, struct uavs_vec3 middle)
{
    const double farthest_m = 500e3;
    struct uavs_mapper *mapper = job->mapper;
    struct uavs_geodetic *origin = &job->placement.origin;
    struct uavs_geodetic own = uavs_crs_to_earth(job->placement.crs, middle);
    if (mapper->is_anchored && !uavs_node_child(mapper->spec->root, "origin")) {
        uavs_warn(mapper->err, job->node->where,
                  "these <buildings> are on the Earth and the <terrain> is not, so their middle is "
                  "put at 0 0; give the terrain its crs, or add an <origin>");
    }
    UAVS_TRY(uavs_map_origin(mapper, own, origin));
    origin->alt_m = isnan(origin->alt_m) ? own.alt_m : origin->alt_m;
    if (!(uavs_chord_m(*origin, own) <= farthest_m)) {
        return uavs_fail(mapper->err, UAVS_EINPUT, job->node->where,
                         "these <buildings> are at lat=\"%.5f\" lon=\"%.5f\", %.0f km from the "
                         "origin; move the <origin>, or check that the file has longitude first",
                         own.lat_deg, own.lon_deg, uavs_chord_m(*origin, own) / 1e3);
    }
    return uavs_map_fix_origin(mapper, job->node->where, *origin);
}

enum uavs_status uavs_buildings_attach(struct uavs_mapper *mapper, struct uavs_node *node,
                                       const char *path, const struct uavs_resource *resource)
{
    struct uavs_arena *arena = &mapper->spec->arena;
    struct job job = {mapper, node,
                      .source = {path, resource->bytes, resource->size, arena, mapper->err},
                      .estate = uavs_arena_alloc(arena, 1, sizeof *job.estate)};
    if (!job.estate) {
        return uavs_no_memory(mapper->err);
    }
    UAVS_TRY(uavs_map_settings(mapper, node, &uavs_buildings_element, BUILDINGS_ID, job.values));
    UAVS_TRY(read_estate(&job));
    const struct uavs_vec3 bounds[] = {job.bounds.low_m, job.bounds.high_m};
    UAVS_TRY(uavs_map_crs(mapper, node, &job.source, &job.values[BUILDINGS_CRS], bounds,
                          &job.placement.crs));
    struct uavs_vec3 middle = uavs_scale(uavs_add(bounds[0], bounds[1]), 0.5);
    middle.z = bounds[0].z;
    bool local = job.placement.crs.kind == UAVS_CRS_LOCAL;
    const struct uavs_value *given = &job.values[BUILDINGS_ANCHOR];
    if (given->given && (!local || given->count < 2)) {
        return uavs_fail(mapper->err, UAVS_EINPUT, node->where, UAVS_ANCHOR_ERROR);
    }
    if (local) {
        anchor(&job, middle);
    } else {
        UAVS_TRY(put_on_earth(&job, middle));
    }
    move_all(&job, put_in_frame);
    node->asset = job.estate;
    return UAVS_OK;
}
