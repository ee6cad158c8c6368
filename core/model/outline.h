/* Places in the level plane, as an attribute lists them. */
#ifndef UAVS_MODEL_OUTLINE_H
#define UAVS_MODEL_OUTLINE_H

#include "model/builder.h"
#include "places/solids.h"

/* How an attribute lists points, with commas between them, and how its errors speak of that. */
struct uavs_point_form {
    const char *attribute;
    const char *noun;     /* for one point */
    const char *units[3]; /* of x, y and z: "m", "" for a share, or NULL for none */
    const char *remedy;
};

/* Reads one or more. No length may be beyond UAVS_FARTHEST_M. */
enum uavs_status uavs_read_points(struct uavs_builder *builder, const struct uavs_node *node,
                                  const char *text, const struct uavs_point_form *form,
                                  struct uavs_vec3 **points, size_t *count);

/* Reads the text of the node's `points`, "x y, x y, x y", which must have `least` corners: 2 or 3.
 */
enum uavs_status uavs_read_outline(struct uavs_builder *builder, const struct uavs_node *node,
                                   const char *text, size_t least, struct uavs_ring *outline);

/* Reads "x y radius, x y radius", and gives each radius as z. */
enum uavs_status uavs_read_circles(struct uavs_builder *builder, const struct uavs_node *node,
                                   const char *attribute, const char *text,
                                   struct uavs_ring *circles);

#endif
