/* Arithmetic over quantities: the inside of ${...}. Values are in base units, so angles are
 * radians, and dimensions are checked. */
#ifndef UAVS_MODEL_EXPRESSION_H
#define UAVS_MODEL_EXPRESSION_H

#include "base/error.h"
#include "base/units.h"

struct uavs_bindings {
    void *context;
    /* Gives a name's value, or reports why there is none. */
    enum uavs_status (*look_up)(void *context, const char *name, struct uavs_where where,
                                struct uavs_quantity *value, struct uavs_error *err);
};

/* The result is finite, and bare if it has no dimension. */
enum uavs_status uavs_evaluate(const char *expression, struct uavs_bindings scope,
                               struct uavs_where where, struct uavs_quantity *result,
                               struct uavs_error *err);

/* The length of the name that `text` begins with, or 0. */
size_t uavs_name_length(const char *text);

#endif
