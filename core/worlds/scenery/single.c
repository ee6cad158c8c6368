/* <box> and <cylinder>. */
#include "worlds/scenery/mason.h"
#include "worlds/scenery/scenery.h"

enum { ID, AT, LAT, LON, HEIGHT, BASE, SIZE, HEADING, MOST_FIELDS };
enum { RADIUS = SIZE };

#define LENGTH .unit = "m", .required = true, .min = 0.01, .max = UAVS_FARTHEST_M

/* clang-format off */
#define SOLID_ROWS \
    [ID] = {"id", "its name in events", .type = UAVS_ID}, \
    [AT] = {"at", "east and north of its centre", .unit = "m", .width = 2, .fallback = "0 0", \
            .min = -UAVS_FARTHEST_M, .max = UAVS_FARTHEST_M}, \
    [LAT] = UAVS_LAT_FIELD, \
    [LON] = UAVS_LON_FIELD, \
    [HEIGHT] = {"height", "of its top, above the ground at its centre", LENGTH}, \
    [BASE] = {"base", "that of its underside, as for a bridge", .unit = "m", .fallback = "0", \
              .max = UAVS_FARTHEST_M}
/* clang-format on */

static const struct uavs_field box_fields[] = {
    SOLID_ROWS,
    [SIZE] = {"size", "from west to east and from south to north, before it is turned", LENGTH,
              .width = 2},
    [HEADING] = {"heading", "how far it is turned clockwise", .unit = "deg", .fallback = "0",
                 .min = -360, .max = 360},
};

static const struct uavs_field cylinder_fields[] = {
    SOLID_ROWS,
    [RADIUS] = {"radius", "to the middle of each of its 16 sides", LENGTH},
};

struct solid {
    struct uavs_value values[MOST_FIELDS];
    const char *name;
    struct uavs_vec3 centre_m;
    struct uavs_storeys storeys;
};

static enum uavs_status read_solid(struct uavs_mason *mason, const struct uavs_element *element,
                                   struct solid *solid)
{
    struct uavs_builder *builder = mason->builder;
    const struct uavs_node *node = mason->node;
    struct uavs_value *values = solid->values;
    UAVS_TRY(uavs_read(builder, node, element->fields, element->nfields, values));
    UAVS_TRY(
        uavs_read_at(builder, node, &values[AT], &values[LAT], &values[LON], &solid->centre_m));
    solid->storeys = (struct uavs_storeys){values[BASE].number[0], values[HEIGHT].number[0]};
    if (solid->storeys.base_m >= solid->storeys.height_m) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<%s> has its base at or above its top; make the height larger",
                         node->name);
    }
    solid->name = values[ID].given ? values[ID].text
                                   : uavs_arena_printf(builder->arena, "the %s at %.1f %.1f",
                                                       node->name, uavs_tenths(solid->centre_m.x),
                                                       uavs_tenths(solid->centre_m.y));
    return uavs_check_on_map(builder, node->where, "this solid", solid->centre_m);
}

enum uavs_status uavs_build_box(struct uavs_mason *mason)
{
    struct solid box;
    UAVS_TRY(read_solid(mason, &uavs_box_element, &box));
    const double *size_m = box.values[SIZE].number;
    return uavs_mason_box(mason, box.name, box.centre_m,
                          (struct uavs_vec3){size_m[0], size_m[1], 0},
                          box.values[HEADING].number[0], box.storeys);
}

enum uavs_status uavs_build_cylinder(struct uavs_mason *mason)
{
    struct solid cylinder;
    UAVS_TRY(read_solid(mason, &uavs_cylinder_element, &cylinder));
    return uavs_mason_cylinder(mason, cylinder.name, cylinder.centre_m,
                               cylinder.values[RADIUS].number[0], cylinder.storeys);
}

const struct uavs_element uavs_box_element = {
    .name = "box",
    .help = "a solid block, such as a building or a wall",
    UAVS_FIELDS(box_fields),
    .top = true,
    .fixed = true,
};

const struct uavs_element uavs_cylinder_element = {
    .name = "cylinder",
    .help = "a solid, upright cylinder, such as a mast or a tree",
    UAVS_FIELDS(cylinder_fields),
    .top = true,
    .fixed = true,
};
