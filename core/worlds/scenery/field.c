/* <field>: random solids on a grid of lots. Each lot draws from a stream of its own, so a larger or
 * a denser field keeps the solids of a smaller one. */
#include "base/hash.h"
#include "model/outline.h"
#include "worlds/scenery/mason.h"
#include "worlds/scenery/scenery.h"

enum { ID, SHAPE, AT, SIZE, LOT, STREET, DENSITY, WIDTH, HEIGHT, CLEAR, SEED, FIELDS };
enum { BOXES, CYLINDERS };
enum { MOST_LOTS = 1000000 };

#define LENGTHS .type = UAVS_LIST, .unit = "m", .width = 2, .min = 0.01, .max = UAVS_FARTHEST_M

static const struct uavs_field fields[] = {
    [ID] = {"id", "its solids are ID.COLUMN.ROW in events", .type = UAVS_ID},
    [SHAPE] = {"shape", "of each solid", .type = UAVS_CHOICE, .choices = "box cylinder",
               .fallback = "box"},
    [AT] = {"at", "east and north of its centre, where two streets cross", .unit = "m", .width = 2,
            .fallback = "0 0", .min = -UAVS_FARTHEST_M, .max = UAVS_FARTHEST_M},
    [SIZE] = {"size", "from west to east, and from south to north if that differs", LENGTHS,
              .required = true},
    [LOT] = {"lot", "from the middle of one street to that of the next", .unit = "m",
             .fallback = "60", .min = 0.1, .max = UAVS_FARTHEST_M},
    [STREET] = {"street", "the width that is kept free between lots; by default a third of a lot",
                .unit = "m", .max = UAVS_FARTHEST_M},
    [DENSITY] = {"density", "the chance that a lot has a solid", .fallback = "80%", .max = 1},
    [WIDTH] = {"width", "of a solid: the least and the most; by default half to all of the room",
               LENGTHS},
    [HEIGHT] = {"height", "of a solid, above the ground: the least and the most", LENGTHS,
                .fallback = "10 40"},
    [CLEAR] = {"clear", "circles that no solid reaches into, as \"x y radius, x y radius\"",
               .type = UAVS_TEXT},
    [SEED] = {"seed", "which field; the scenario's seed does not change it", .type = UAVS_WHOLE,
              .fallback = "1", .max = 1e15},
};

struct range {
    double least, most;
};

struct field {
    struct uavs_value values[FIELDS];
    bool is_round;
    int columns, rows;
    double lot_m, room_m; /* the side of a lot, with its streets and without */
    struct range width_m, height_m;
    struct uavs_ring clearings; /* with the radius as z */
};

static struct range range_of(const struct uavs_value *value)
{
    double first = value->number[0], last = value->number[value->count - 1];
    return (struct range){uavs_min(first, last), uavs_max(first, last)};
}

static double draw(struct uavs_rng *rng, struct range range)
{
    return range.least + (range.most - range.least) * uavs_rng_uniform(rng);
}

static bool is_cleared(const struct field *field, struct uavs_vec3 centre_m,
                       struct uavs_vec3 size_m)
{
    for (size_t i = 0; i < field->clearings.count; i++) {
        struct uavs_vec3 off_m = uavs_sub(field->clearings.corners_m[i], centre_m);
        struct uavs_vec3 gap_m = {uavs_max(fabs(off_m.x) - size_m.x / 2, 0),
                                  uavs_max(fabs(off_m.y) - size_m.y / 2, 0), 0};
        if (uavs_length(gap_m) < field->clearings.corners_m[i].z) {
            return true;
        }
    }
    return false;
}

struct lot {
    int column, row;
    bool is_built;
    struct uavs_vec3 centre_m, size_m;
    struct uavs_storeys storeys;
};

/* Lots are numbered by rows, from the south-west. */
static struct lot draw_lot(const struct uavs_terrain *terrain, const struct field *field,
                           int number)
{
    const struct uavs_value *values = field->values;
    int column = number % field->columns - field->columns / 2;
    int row = number / field->columns - field->rows / 2;
    struct uavs_rng rng =
        uavs_rng_derived(uavs_hash_word(0, (uint64_t)values[SEED].number[0]),
                         uavs_hash_word(uavs_hash_word(0, (uint64_t)column), (uint64_t)row));
    bool built = uavs_rng_uniform(&rng) < values[DENSITY].number[0];
    struct uavs_storeys storeys = {0, draw(&rng, field->height_m)};
    struct uavs_vec3 size_m = {draw(&rng, field->width_m), 0, 0}, centre_m = {0};
    size_m.y = field->is_round ? size_m.x : draw(&rng, field->width_m);
    centre_m.x = values[AT].number[0] + (column + 0.5) * field->lot_m +
                 (field->room_m - size_m.x) * (uavs_rng_uniform(&rng) - 0.5);
    centre_m.y = values[AT].number[1] + (row + 0.5) * field->lot_m +
                 (field->room_m - size_m.y) * (uavs_rng_uniform(&rng) - 0.5);
    built = built && !is_cleared(field, centre_m, size_m) &&
            (!terrain || uavs_terrain_covers(terrain, centre_m.x, centre_m.y));
    return (struct lot){column, row, built, centre_m, size_m, storeys};
}

static enum uavs_status fill_lot(struct uavs_mason *mason, const struct field *field,
                                 struct lot lot)
{
    const struct uavs_value *id = &field->values[ID];
    const char *name = uavs_arena_printf(mason->builder->arena, "%s.%d.%d",
                                         id->given ? id->text : "field", lot.column, lot.row);
    return field->is_round
               ? uavs_mason_cylinder(mason, name, lot.centre_m, lot.size_m.x / 2, lot.storeys)
               : uavs_mason_box(mason, name, lot.centre_m, lot.size_m, 0, lot.storeys);
}

/* Drawing costs far less than building, so the solids are counted first. */
static enum uavs_status fill_lots(struct uavs_mason *mason, const struct field *field)
{
    const struct uavs_terrain *terrain = mason->site->terrain;
    size_t nbuilt = 0;
    for (int number = 0; number < field->columns * field->rows; number++) {
        nbuilt += draw_lot(terrain, field, number).is_built;
    }
    UAVS_TRY(uavs_mason_expect(mason,
                               nbuilt * (field->is_round ? UAVS_CYLINDER_FACES : UAVS_BOX_FACES)));
    for (int number = 0; number < field->columns * field->rows; number++) {
        struct lot lot = draw_lot(terrain, field, number);
        UAVS_TRY(lot.is_built ? fill_lot(mason, field, lot) : UAVS_OK);
    }
    return UAVS_OK;
}

static enum uavs_status read_field(struct uavs_mason *mason, struct field *field)
{
    struct uavs_builder *builder = mason->builder;
    struct uavs_value *values = field->values;
    UAVS_TRY(UAVS_READ(builder, mason->node, fields, values));
    field->is_round = values[SHAPE].number[0] == CYLINDERS;
    field->lot_m = values[LOT].number[0];
    field->room_m =
        field->lot_m - (values[STREET].given ? values[STREET].number[0] : field->lot_m / 3);
    field->height_m = range_of(&values[HEIGHT]);
    field->width_m = values[WIDTH].given ? range_of(&values[WIDTH])
                                         : (struct range){field->room_m / 2, field->room_m};
    if (field->room_m <= 0 || field->width_m.most > field->room_m) {
        return uavs_fail(builder->err, UAVS_EINPUT, mason->node->where,
                         "<field> has %g m between its streets, which is too little for its "
                         "solids; give a larger lot, or a smaller street or width",
                         uavs_max(field->room_m, 0));
    }
    return values[CLEAR].given ? uavs_read_circles(builder, mason->node, "clear",
                                                   values[CLEAR].text, &field->clearings)
                               : UAVS_OK;
}

enum uavs_status uavs_build_field(struct uavs_mason *mason)
{
    struct field field = {0};
    UAVS_TRY(read_field(mason, &field));
    const struct uavs_value *size = &field.values[SIZE];
    double columns = floor(size->number[0] / 2 / field.lot_m);
    double rows = floor(size->number[size->count - 1] / 2 / field.lot_m);
    if (columns * rows == 0 || 4 * columns * rows > MOST_LOTS) {
        return uavs_fail(mason->builder->err, UAVS_EINPUT, mason->node->where,
                         "<field> has room for %.0f lots; make its size at least two lots each "
                         "way, and at most %d in all",
                         4 * columns * rows, MOST_LOTS);
    }
    field.columns = 2 * (int)columns;
    field.rows = 2 * (int)rows;
    return fill_lots(mason, &field);
}

const struct uavs_element uavs_field_element = {
    .name = "field",
    .help = "random boxes or cylinders on a grid of lots: a town, or a wood",
    UAVS_FIELDS(fields),
    .top = true,
    .fixed = true,
};
