#include "model/influence.h"

#include <string.h>

enum uavs_status uavs_influence_open(struct uavs_influence *influence,
                                     const struct uavs_spec *original,
                                     const struct uavs_spec *patched,
                                     const struct uavs_params *drawn, struct uavs_error *err)
{
    *influence = (struct uavs_influence){.original = original};
    UAVS_TRY(uavs_params_open(&influence->params, patched, err));
    influence->params.luck = drawn->luck;
    influence->params.draw = drawn->draw;
    return UAVS_OK;
}

/* A copy of a spec shares the text of every attribute that it has not set itself. */
static bool is_new(const struct uavs_spec *original, const struct uavs_attribute *attribute)
{
    for (const struct uavs_node *node = original->root; node && attribute->overridden;
         node = uavs_node_following(node, original->root)) {
        const struct uavs_attribute *old = uavs_node_attribute(node, attribute->name);
        if (old && old->text == attribute->text) {
            return false;
        }
    }
    return attribute->overridden;
}

static bool has_used_new_param(const struct uavs_influence *influence)
{
    for (size_t i = 0; i < influence->params.count; i++) {
        const struct uavs_param *param = &influence->params.list[i];
        for (const struct uavs_attribute *given = param->node->attributes;
             given && param->progress != UAVS_UNTOUCHED; given = given->next) {
            if (is_new(influence->original, given)) {
                return true;
            }
        }
    }
    return false;
}

enum uavs_status uavs_influence_follow(struct uavs_influence *influence,
                                       const struct uavs_node *node,
                                       const struct uavs_attribute *attribute,
                                       struct uavs_error *err)
{
    influence->found |= is_new(influence->original, attribute);
    if (!influence->found && !attribute->frozen && strstr(attribute->text, "${")) {
        bool drawn = false;
        uavs_text_clear(&influence->scratch);
        UAVS_TRY(uavs_substitute(&influence->params, attribute->text, node->where,
                                 &influence->scratch, &drawn, err));
        influence->found = has_used_new_param(influence);
    }
    return UAVS_OK;
}

void uavs_influence_free(struct uavs_influence *influence)
{
    uavs_params_free(&influence->params);
    uavs_text_free(&influence->scratch);
}
