#include "model/registry.h"

#include <string.h>

#include "base/text.h"

const struct uavs_element *uavs_registry_element(const struct uavs_registry *registry,
                                                 const char *name)
{
    for (size_t i = 0; i < registry->nelements; i++) {
        if (strcmp(registry->elements[i]->name, name) == 0) {
            return registry->elements[i];
        }
    }
    return NULL;
}

const struct uavs_kind *uavs_registry_kind(const struct uavs_registry *registry, const char *name)
{
    for (size_t i = 0; i < registry->nkinds; i++) {
        if (strcmp(registry->kinds[i]->name, name) == 0) {
            return registry->kinds[i];
        }
    }
    return NULL;
}

bool uavs_element_holds(const struct uavs_element *parent, const struct uavs_element *child)
{
    return strcmp(parent->name, "scenario") == 0
               ? child->top
               : uavs_words_find(parent->children, child->name) >= 0;
}
