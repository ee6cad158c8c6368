/* <terrain>, and the site that stands on it. */
#include <string.h>

#include "model/stages.h"
#include "places/hills.h"
#include "worlds/scenery/buildings.h"
#include "worlds/scenery/scenery.h"
#include "worlds/scenery/sketch.h"

static const struct uavs_field fields[TERRAIN_FIELDS] = {
    [TERRAIN_FILE] = {"file",
                      "an ESRI ASCII grid, an SRTM .hgt or a GeoTIFF, in place of any hills",
                      .type = UAVS_TEXT},
    [TERRAIN_CRS] = {UAVS_CRS_ROW},
    [TERRAIN_ANCHOR] = {UAVS_ANCHOR_ROW},
    [TERRAIN_MISSING] = {"missing",
                         "missing cells are filled with a warning or without, or refused",
                         .type = UAVS_CHOICE, .choices = "warn fill refuse", .fallback = "warn"},
    [TERRAIN_RELIEF] = {"relief",
                        "makes hills, with this much from the lowest ground to the highest",
                        .unit = "m", .max = 1e4},
    [TERRAIN_SIZE] =
        {"size", "of the map about 0 0, in one number or two; by default 4km, or all of a file",
         .type = UAVS_LIST, .unit = "m", .width = 2, .min = 1, .max = UAVS_FARTHEST_M},
    [TERRAIN_WAVELENGTH] = {"wavelength", "roughly from one large hill to the next", .unit = "m",
                            .fallback = "1km", .min = 1, .max = UAVS_FARTHEST_M},
    [TERRAIN_CELL] = {"cell",
                      "between posts; by default a 50th of the wavelength, or as suits the file",
                      .unit = "m", .min = 0.01, .max = UAVS_FARTHEST_M},
    [TERRAIN_SEED] = {"seed", "which hills; the scenario's seed does not change them",
                      .type = UAVS_WHOLE, .fallback = "1", .max = 1e15},
};

static enum uavs_status raise_hills(struct uavs_builder *builder, const struct uavs_node *node,
                                    const struct uavs_value *values, struct uavs_site *site)
{
    const double cells_per_wave = 50, usual_size_m = 4000;
    const struct uavs_value *size = &values[TERRAIN_SIZE];
    double wavelength_m = values[TERRAIN_WAVELENGTH].number[0];
    const struct uavs_hills hills = {
        .width_m = size->given ? size->number[0] : usual_size_m,
        .depth_m = size->given ? size->number[size->count - 1] : usual_size_m,
        .cell_m = values[TERRAIN_CELL].given ? values[TERRAIN_CELL].number[0]
                                             : wavelength_m / cells_per_wave,
        .relief_m = values[TERRAIN_RELIEF].number[0],
        .wavelength_m = wavelength_m,
        .seed = (uint64_t)values[TERRAIN_SEED].number[0],
    };
    if (uavs_hills_posts(&hills) > UAVS_MOST_POSTS) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<terrain> would have %.0f posts, and the limit is %d; give a larger cell "
                         "or a smaller size",
                         uavs_hills_posts(&hills), UAVS_MOST_POSTS);
    }
    struct uavs_terrain *terrain = uavs_arena_alloc(builder->arena, 1, sizeof *terrain);
    if (!terrain || !uavs_hills_make(&hills, builder->arena, terrain)) {
        return uavs_no_memory(builder->err);
    }
    site->terrain = terrain;
    return UAVS_OK;
}

static enum uavs_status lay_ground(struct uavs_builder *builder, const struct uavs_node *node,
                                   struct uavs_site *site)
{
    struct uavs_value values[TERRAIN_FIELDS];
    UAVS_TRY(node->attributes ? uavs_list_record(builder, &uavs_ground_record) : UAVS_OK);
    UAVS_TRY(UAVS_READ(builder, node, fields, values));
    if (values[TERRAIN_FILE].given && *values[TERRAIN_FILE].text) {
        site->terrain = node->asset;
        return site->terrain ? UAVS_OK : UAVS_EINPUT; /* Loading has said why. */
    }
    if (values[TERRAIN_RELIEF].given) {
        return raise_hills(builder, node, values, site);
    }
    if (node->attributes && !values[TERRAIN_FILE].given) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<terrain> would be flat; give it a file or a relief");
    }
    return UAVS_OK;
}

/* The check has reported a node that is not. */
static bool is_complete(const struct uavs_node *node, const struct uavs_element *element)
{
    for (size_t f = 0; f < element->nfields; f++) {
        if (element->fields[f].required && !uavs_node_attribute(node, element->fields[f].name)) {
            return false;
        }
    }
    return true;
}

/* The error is at the first of the boxes or cylinders with which there are too many faces. */
static enum uavs_status expect_singles(struct uavs_mason *mason)
{
    size_t nfaces = 0;
    UAVS_EACH_CHILD (node, mason->builder->spec->root) {
        mason->node = node;
        nfaces += strcmp(node->name, uavs_box_element.name) == 0        ? UAVS_BOX_FACES
                  : strcmp(node->name, uavs_cylinder_element.name) == 0 ? UAVS_CYLINDER_FACES
                                                                        : 0;
        UAVS_TRY(uavs_mason_expect(mason, nfaces));
    }
    return UAVS_OK;
}

static enum uavs_status add_solids(struct uavs_builder *builder, struct uavs_site *site)
{
    static const struct {
        const struct uavs_element *element;
        enum uavs_status (*build)(struct uavs_mason *mason);
    } trades[] = {
        {&uavs_buildings_element, uavs_build_buildings},
        {&uavs_box_element, uavs_build_box},
        {&uavs_cylinder_element, uavs_build_cylinder},
        {&uavs_field_element, uavs_build_field},
    };
    struct uavs_mason mason = {.builder = builder, .site = site};
    UAVS_TRY(expect_singles(&mason));
    enum uavs_status status = UAVS_OK;
    UAVS_EACH_CHILD (node, builder->spec->root) {
        mason.node = node;
        for (size_t i = 0; i < UAVS_COUNT(trades); i++) {
            if (strcmp(node->name, trades[i].element->name) == 0) {
                UAVS_TRY(uavs_list_record(builder, &uavs_faces_record));
                status = uavs_first_failure(status, is_complete(node, trades[i].element)
                                                        ? trades[i].build(&mason)
                                                        : UAVS_EINPUT);
            }
        }
    }
    return status;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_site *site = uavs_arena_alloc(builder->arena, 1, sizeof *site);
    if (!site) {
        return uavs_no_memory(builder->err);
    }
    site->solids.arena = builder->arena;
    builder->model->graph.site = site;
    enum uavs_status status = lay_ground(builder, node, site);
    builder->lacks_ground = status != UAVS_OK;
    status = uavs_first_failure(status, add_solids(builder, site));
    if (status != UAVS_OK) {
        site->solids.nfaces = 0;
    }
    if (site->solids.nfaces > 0 && !uavs_solids_index(&site->solids)) {
        site->solids.nfaces = 0;
        status = uavs_no_memory(builder->err);
    }
    builder->model->graph.site = site->terrain || site->solids.nfaces > 0 ? site : NULL;
    return status;
}

const struct uavs_element uavs_terrain_element = {
    .name = "terrain",
    .help = "the ground, which without this is flat",
    UAVS_FIELDS(fields),
    .top = true,
    .once = true,
    .implied = true,
    .fixed = true,
    .phase = UAVS_WORLDS,
    .build = build,
};
