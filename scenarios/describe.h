/* The vocabulary of a registry, for people and for XML editors. Both come from the tables alone. */
#ifndef UAVS_SCENARIOS_DESCRIBE_H
#define UAVS_SCENARIOS_DESCRIBE_H

#include "base/text.h"
#include "model/registry.h"

/* Appends a description of each element, module kind and built-in airframe or capability called
 * `name`. NULL lists them all. */
enum uavs_status uavs_describe(const struct uavs_registry *registry, const char *name,
                               struct uavs_text *out, struct uavs_error *err);

/* Appends an XML Schema that accepts every valid scenario. It checks names, nesting, choices and
 * the form of numbers; units, ranges and references are left to the validator. */
enum uavs_status uavs_schema_write(const struct uavs_registry *registry, struct uavs_text *out,
                                   struct uavs_error *err);

#endif
