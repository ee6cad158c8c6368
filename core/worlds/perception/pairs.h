/* Attributes that list pairs of quantities, as "0 90%, 200m 50%": tables by range, and paths. */
#ifndef UAVS_WORLDS_PERCEPTION_PAIRS_H
#define UAVS_WORLDS_PERCEPTION_PAIRS_H

#include "model/builder.h"

struct uavs_point_pairs {
    struct uavs_vec3 *points; /* z is 0 */
    size_t count;
};

/* East and north of at least `fewest` places. `field` is of the type UAVS_TEXT. */
enum uavs_status uavs_read_path(struct uavs_builder *builder, const struct uavs_node *node,
                                const struct uavs_field *field, size_t fewest,
                                struct uavs_point_pairs *path);

/* Ranges that rise, each with a probability. */
enum uavs_status uavs_read_chances(struct uavs_builder *builder, const struct uavs_node *node,
                                   const struct uavs_field *field, struct uavs_point_pairs *table);

/* Linear between the rows; the first row's before it, and 0 beyond the last. */
double uavs_chance_at(const struct uavs_point_pairs *table, double range_m);

/* The range beyond which the chance is 0. */
double uavs_chance_reach_m(const struct uavs_point_pairs *table);

#endif
