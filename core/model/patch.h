/* Changes to a spec from outside its file: --set and sweeps. */
#ifndef UAVS_MODEL_PATCH_H
#define UAVS_MODEL_PATCH_H

#include "model/registry.h"

struct uavs_override {
    const char *name; /* a parameter's name, or ID.ATTRIBUTE, or ELEMENT.ATTRIBUTE */
    const char *value;
};

/* Applies one override. It fixes a parameter that had a distribution, and adds a missing <clock> or
 * the like. The name is checked here; the value, when the spec is compiled. */
enum uavs_status uavs_spec_patch(struct uavs_spec *spec, const struct uavs_registry *registry,
                                 struct uavs_override override, struct uavs_error *err);

/* Works out an attribute that loading needs, such as a file's name, and replaces its text. From
 * then on neither it nor a parameter that it uses can be patched. It must not depend on a draw. */
enum uavs_status uavs_spec_freeze(struct uavs_spec *spec, struct uavs_node *node,
                                  struct uavs_attribute *attribute, struct uavs_error *err);

#endif
