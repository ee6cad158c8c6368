/* What a spec's overrides reach, by the attributes and parameters that each value is written in. So
 * unlike a comparison of values, it holds for every draw. */
#ifndef UAVS_MODEL_INFLUENCE_H
#define UAVS_MODEL_INFLUENCE_H

#include "model/params.h"

struct uavs_influence {
    const struct uavs_spec *original;
    struct uavs_params params; /* worked out only as they are used */
    struct uavs_text scratch;
    bool found; /* some attribute that was followed is overridden, or uses a parameter that is */
};

/* `patched` is a valid copy of `original` with more overrides, and `drawn` has its parameters. Free
 * the influence whether or not this succeeds. */
enum uavs_status uavs_influence_open(struct uavs_influence *influence,
                                     const struct uavs_spec *original,
                                     const struct uavs_spec *patched,
                                     const struct uavs_params *drawn, struct uavs_error *err);

/* Follows an attribute of a node of the patched spec. */
enum uavs_status uavs_influence_follow(struct uavs_influence *influence,
                                       const struct uavs_node *node,
                                       const struct uavs_attribute *attribute,
                                       struct uavs_error *err);
void uavs_influence_free(struct uavs_influence *influence);

#endif
