#include "worlds/perception/pairs.h"

#include "model/outline.h"

/* The first of each pair is a length. */
static enum uavs_status read_pairs(struct uavs_builder *builder, const struct uavs_node *node,
                                   const struct uavs_field *field, const char *second_unit,
                                   struct uavs_point_pairs *pairs)
{
    struct uavs_value value;
    UAVS_TRY(uavs_read(builder, node, field, 1, &value));
    const char *remedy = *second_unit ? "write east and north, as \"0 0, 90 0, 90 50\""
                                      : "write ranges and chances, as \"0 90%, 200m 50%, 400m 0\"";
    const struct uavs_point_form form = {field->name, "pair", {"m", second_unit}, remedy};
    return uavs_read_points(builder, node, value.text, &form, &pairs->points, &pairs->count);
}

enum uavs_status uavs_read_path(struct uavs_builder *builder, const struct uavs_node *node,
                                const struct uavs_field *field, size_t fewest,
                                struct uavs_point_pairs *path)
{
    UAVS_TRY(read_pairs(builder, node, field, "m", path));
    return path->count >= fewest ? UAVS_OK
                                 : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                                             "<%s> %s has too few places; give %zu or more",
                                             node->name, field->name, fewest);
}

enum uavs_status uavs_read_chances(struct uavs_builder *builder, const struct uavs_node *node,
                                   const struct uavs_field *field, struct uavs_point_pairs *table)
{
    UAVS_TRY(read_pairs(builder, node, field, "", table));
    for (size_t i = 0; i < table->count; i++) {
        struct uavs_vec3 row = table->points[i];
        if (i > 0 ? row.x <= table->points[i - 1].x : row.x < 0) {
            return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                             "<%s> %s has the range %g m in pair %zu; make the ranges rise from 0 "
                             "or more",
                             node->name, field->name, row.x, i + 1);
        }
        if (row.y < 0 || row.y > 1) {
            return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                             "<%s> %s has the chance %g in pair %zu; use 0 to 1, or a percentage "
                             "with its sign",
                             node->name, field->name, row.y, i + 1);
        }
    }
    return UAVS_OK;
}

double uavs_chance_at(const struct uavs_point_pairs *table, double range_m)
{
    for (size_t i = 0; i < table->count; i++) {
        struct uavs_vec3 far = table->points[i], near = table->points[i - (i > 0)];
        if (range_m <= far.x) {
            return i == 0 ? far.y
                          : near.y + (far.y - near.y) * (range_m - near.x) / (far.x - near.x);
        }
    }
    return 0;
}

double uavs_chance_reach_m(const struct uavs_point_pairs *table)
{
    size_t last = table->count - 1;
    while (last > 0 && table->points[last].y == 0 && table->points[last - 1].y == 0) {
        last--;
    }
    return table->points[last].x;
}
