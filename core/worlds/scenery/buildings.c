#include "worlds/scenery/buildings.h"

#include "worlds/scenery/scenery.h"

static const struct uavs_field fields[BUILDINGS_FIELDS] = {
    [BUILDINGS_FILE] = {"file",
                        "GeoJSON footprints or an OBJ mesh, relative to this one; \"\" for none",
                        .type = UAVS_TEXT, .required = true},
    [BUILDINGS_CRS] = {UAVS_CRS_ROW},
    [BUILDINGS_ANCHOR] = {UAVS_ANCHOR_ROW},
    [BUILDINGS_PROPERTY] = {"property", "of a footprint, which holds its height; by default height",
                            .type = UAVS_TEXT},
    [BUILDINGS_UP] = {"up", "the axis of a mesh that points up", .type = UAVS_CHOICE,
                      .choices = "z y", .fallback = "z"},
    [BUILDINGS_SCALE] = {"scale", "the length of a mesh's unit", .unit = "m", .fallback = "1",
                         .min = 1e-6, .max = 1e4},
    [BUILDINGS_PARTS] = {"parts",
                         "the objects, groups and materials of a mesh to take; by default all",
                         .type = UAVS_TEXT},
    [BUILDINGS_ID] = {"id", "its name, for --set", .type = UAVS_ID},
    [BUILDINGS_HEIGHT] = {"height", "of a footprint that has none of its own", .unit = "m",
                          .fallback = "10", .min = 0.01, .max = 1e4},
};

static enum uavs_status add_mesh(struct uavs_mason *mason, const struct uavs_estate *estate)
{
    UAVS_TRY(uavs_mason_expect(mason, estate->nfaces));
    size_t first = mason->nnames, solid;
    for (size_t i = 0; i < estate->nnames; i++) {
        UAVS_TRY(uavs_mason_name(mason, estate->names[i], &solid));
    }
    bool added = true;
    for (size_t i = 0; added && i < estate->nfaces; i++) {
        struct uavs_face face = {estate->faces[i].triangle, first + estate->faces[i].solid};
        added = uavs_solids_add(&mason->site->solids, face);
    }
    return uavs_mason_check(mason, added);
}

static enum uavs_status add_footprints(struct uavs_mason *mason, const struct uavs_estate *estate,
                                       const struct uavs_value *height)
{
    const struct uavs_terrain *terrain = mason->site->terrain;
    size_t nbuilt = 0, nguessed = 0;
    for (size_t i = 0; i < estate->nfootprints; i++) {
        struct uavs_footprint footprint = estate->footprints[i];
        struct uavs_vec3 corner_m = footprint.rings->corners_m[0];
        if (terrain && !uavs_terrain_covers(terrain, corner_m.x, corner_m.y)) {
            continue;
        }
        if (isnan(footprint.storeys.height_m)) {
            footprint.storeys.height_m = height->number[0];
            nguessed++;
        }
        UAVS_TRY(uavs_mason_prism(mason, footprint.name, footprint.rings, footprint.nrings,
                                  footprint.storeys));
        nbuilt++;
    }
    if (nbuilt == 0) {
        uavs_warn(mason->builder->err, mason->node->where,
                  "all of these <buildings> are off the terrain's map, and are left out");
    }
    if (nguessed > 0 && !height->given) {
        uavs_warn(mason->builder->err, mason->node->where,
                  "%zu of the %zu footprints have no height, and are made %g m high; give "
                  "<buildings> a height for them, or the property that holds theirs",
                  nguessed, nbuilt, height->number[0]);
    }
    return UAVS_OK;
}

enum uavs_status uavs_build_buildings(struct uavs_mason *mason)
{
    struct uavs_value values[BUILDINGS_FIELDS];
    UAVS_TRY(UAVS_READ(mason->builder, mason->node, fields, values));
    const struct uavs_estate *estate = mason->node->asset;
    if (!estate) {
        return *values[BUILDINGS_FILE].text ? UAVS_EINPUT : UAVS_OK; /* Loading has said why. */
    }
    return estate->nfaces > 0 ? add_mesh(mason, estate)
                              : add_footprints(mason, estate, &values[BUILDINGS_HEIGHT]);
}

const struct uavs_element uavs_buildings_element = {
    .name = "buildings",
    .help = "solids from a file of footprints, or from a mesh",
    UAVS_FIELDS(fields),
    .top = true,
    .fixed = true,
};
