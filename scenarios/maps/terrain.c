/* <terrain file>. */
#include "scenarios/maps/drape.h"
#include "scenarios/maps/maps.h"
#include "worlds/scenery/scenery.h"

enum { WARNS, FILLS, REFUSES };

struct job {
    struct uavs_mapper *mapper;
    const struct uavs_node *node;
    struct uavs_value values[TERRAIN_FIELDS];
    struct uavs_map_source source;
    struct uavs_raster raster;
    struct uavs_drape drape;
};

static enum uavs_status choose_crs(struct job *job)
{
    const double least_metric_cell = 0.02;
    struct uavs_raster *raster = &job->raster;
    const struct uavs_vec3 bounds[] = {
        uavs_raster_point(raster, 0, 0),
        uavs_raster_point(raster, (double)raster->columns - 1, (double)raster->rows - 1)};
    if (raster->crs.kind == UAVS_CRS_UNSTATED && !job->values[TERRAIN_CRS].given &&
        raster->width < least_metric_cell && fabs(raster->west) <= 360 &&
        fabs(raster->north) <= 90) {
        return uavs_source_fail(
            &job->source, 0,
            "it names no coordinate system, and its cells of %g may be degrees; "
            "give <terrain> crs=\"EPSG:4326\", or crs=\"local\" for metres",
            raster->width);
    }
    return uavs_map_crs(job->mapper, job->node, &job->source, &job->values[TERRAIN_CRS], bounds,
                        &raster->crs);
}

/* Finds the file's point that is at 0 0, with NaN for an elevation that is still to be found. */
static enum uavs_status find_anchor(struct job *job)
{
    const struct uavs_raster *raster = &job->raster;
    struct uavs_placement *placement = &job->drape.placement;
    const struct uavs_value *given = &job->values[TERRAIN_ANCHOR];
    struct uavs_vec3 middle = uavs_raster_point(raster, floor((double)raster->columns / 2),
                                                floor((double)raster->rows / 2));
    bool local = raster->crs.kind == UAVS_CRS_LOCAL;
    placement->crs = raster->crs;
    if (given->given && (!local || given->count < 2)) {
        return uavs_fail(job->mapper->err, UAVS_EINPUT, job->node->where, UAVS_ANCHOR_ERROR);
    }
    if (local) {
        placement->anchor =
            given->given ? (struct uavs_vec3){given->number[0], given->number[1], 0} : middle;
        placement->anchor.z = given->count > 2 ? given->number[2] : NAN;
    } else {
        UAVS_TRY(uavs_map_origin(job->mapper, uavs_crs_to_earth(raster->crs, middle),
                                 &placement->origin));
        placement->anchor = uavs_crs_from_earth(raster->crs, placement->origin);
    }
    struct uavs_vec3 index = uavs_raster_index(raster, placement->anchor);
    if (!(index.x >= -0.5 && index.x <= (double)raster->columns - 0.5 && index.y >= -0.5 &&
          index.y <= (double)raster->rows - 0.5)) {
        struct uavs_geodetic earth =
            local ? (struct uavs_geodetic){0} : uavs_crs_to_earth(raster->crs, middle);
        return uavs_fail(
            job->mapper->err, UAVS_EINPUT, job->node->where,
            local ? "the anchor is off the map of %s, whose middle is at %.9g %.9g; move it"
                  : "the <origin> is off the map of %s, whose middle is at lat=\"%.5f\" "
                    "lon=\"%.5f\"; move it, or give the file that covers it",
            job->source.path, local ? middle.x : earth.lat_deg, local ? middle.y : earth.lon_deg);
    }
    return UAVS_OK;
}

static enum uavs_status lay_out(struct job *job, struct uavs_terrain *terrain)
{
    struct uavs_grid_layout layout = uavs_drape_grid(&job->drape, terrain);
    if (layout.posts == 0) {
        return uavs_fail(job->mapper->err, UAVS_EINPUT, job->node->where,
                         "this <terrain> is only %.4g by %.4g m, which holds no whole cell of %.4g "
                         "by %.4g m; give it a larger size or a smaller cell",
                         layout.size_m.x, layout.size_m.y, layout.cell_m.x, layout.cell_m.y);
    }
    if (layout.posts > UAVS_MOST_POSTS) {
        return uavs_fail(job->mapper->err, UAVS_EINPUT, job->node->where,
                         "<terrain> would have %.0f posts, and the limit is %d; give a larger cell "
                         "or a smaller size",
                         layout.posts, UAVS_MOST_POSTS);
    }
    return UAVS_OK;
}

/* Only the cells that the scenario uses are spoken of. */
static enum uavs_status mend(struct job *job, struct uavs_box window)
{
    struct uavs_raster *raster = &job->raster;
    size_t count = 0, nmissing = 0, first = 0;
    for (size_t row = (size_t)window.low_m.y; row <= (size_t)window.high_m.y; row++) {
        for (size_t column = (size_t)window.low_m.x; column <= (size_t)window.high_m.x; column++) {
            first = nmissing == 0 ? row * raster->columns + column : first;
            nmissing += isnan(raster->cells_m[row * raster->columns + column]) != 0;
            count++;
        }
    }
    double policy = job->values[TERRAIN_MISSING].number[0];
    bool refused = nmissing == count || (nmissing > 0 && policy == REFUSES);
    if (refused || (nmissing > 0 && policy == WARNS)) {
        uavs_error_add(
            job->mapper->err, !refused, UAVS_IN_FILE(job->source.path),
            "%zu of the %zu cells in use are missing, the first in column %zu of row %zu; %s",
            nmissing, count, first % raster->columns, first / raster->columns,
            refused ? "fill them, or use another part of the map"
                    : "each takes the height of its nearest neighbour, which <terrain> "
                      "missing=\"fill\" accepts");
    }
    return refused                    ? UAVS_EINPUT
           : uavs_raster_fill(raster) ? UAVS_OK
                                      : uavs_no_memory(job->mapper->err);
}

static enum uavs_status make_terrain(struct job *job, struct uavs_terrain *terrain)
{
    const double mm_per_m = 1000;
    struct uavs_placement *placement = &job->drape.placement;
    const struct uavs_value *size = &job->values[TERRAIN_SIZE];
    job->drape.raster = &job->raster;
    job->drape.width_m = size->given ? size->number[0] : INFINITY;
    job->drape.depth_m = size->given ? size->number[size->count - 1] : INFINITY;
    job->drape.cell_m = job->values[TERRAIN_CELL].number[0];

    /* The frame's scale depends a little on its altitude, which a missing cell may have to give. */
    double datum_m = placement->anchor.z;
    placement->origin.alt_m = placement->anchor.z = isnan(datum_m) ? 0 : datum_m;
    UAVS_TRY(lay_out(job, terrain));
    UAVS_TRY(mend(job, uavs_drape_window(&job->drape, terrain)));
    if (isnan(datum_m)) {
        datum_m =
            uavs_raster_sample_m(&job->raster, uavs_raster_index(&job->raster, placement->anchor));
        datum_m = rint(datum_m * mm_per_m) / mm_per_m; /* as `expand` shows it */
        placement->origin.alt_m = placement->anchor.z = datum_m;
        UAVS_TRY(lay_out(job, terrain));
    }
    return uavs_drape_heights(&job->drape, datum_m, &job->mapper->spec->arena, terrain)
               ? UAVS_OK
               : uavs_no_memory(job->mapper->err);
}

static enum uavs_status attach(struct job *job, struct uavs_node *node)
{
    struct uavs_mapper *mapper = job->mapper;
    struct uavs_terrain *terrain = uavs_arena_alloc(&mapper->spec->arena, 1, sizeof *terrain);
    if (!terrain) {
        return uavs_no_memory(mapper->err);
    }
    UAVS_TRY(uavs_map_settings(mapper, node, &uavs_terrain_element, TERRAIN_RELIEF, job->values));
    UAVS_TRY(uavs_raster_read(&job->raster, &job->source));
    UAVS_TRY(choose_crs(job));
    UAVS_TRY(find_anchor(job));
    UAVS_TRY(make_terrain(job, terrain));
    node->asset = terrain;
    mapper->is_anchored = job->raster.crs.kind == UAVS_CRS_LOCAL;
    mapper->anchor = job->drape.placement.anchor;
    return mapper->is_anchored
               ? UAVS_OK
               : uavs_map_fix_origin(mapper, node->where, job->drape.placement.origin);
}

enum uavs_status uavs_terrain_attach(struct uavs_mapper *mapper, struct uavs_node *node,
                                     const char *path, const struct uavs_resource *resource)
{
    struct uavs_arena arena = {0};
    struct job job = {mapper, node,
                      .source = {path, resource->bytes, resource->size, &arena, mapper->err}};
    enum uavs_status status = attach(&job, node);
    uavs_arena_free(&arena);
    return status;
}
