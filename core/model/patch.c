#include "model/patch.h"

#include <stdio.h>
#include <string.h>

#include "model/params.h"
#include "model/value.h"

static bool is_param(const struct uavs_node *node)
{
    return strcmp(node->name, "param") == 0;
}

/* What an override calls the node by, or NULL. */
static const char *label_of(const struct uavs_node *node)
{
    return uavs_node_text(node, is_param(node) ? "name" : "id");
}

static bool has_label(const struct uavs_node *node, const char *label)
{
    return label_of(node) && strcmp(label_of(node), label) == 0;
}

static enum uavs_status change(struct uavs_spec *spec, struct uavs_node *node, const char *name,
                               struct uavs_override override, struct uavs_error *err)
{
    const struct uavs_attribute *old = uavs_node_attribute(node, name);
    if (old && old->frozen) {
        return uavs_fail(err, UAVS_EINPUT, node->where,
                         "cannot sweep %s, as it decides which files are read; run a batch with "
                         "--set for each value",
                         override.name);
    }
    struct uavs_attribute *attribute = uavs_node_set(spec, node, name, override.value);
    if (!attribute) {
        return uavs_no_memory(err);
    }
    attribute->overridden = true;
    if (is_param(node) && strcmp(name, "value") == 0) {
        for (struct uavs_attribute **place = &node->attributes; *place;) {
            if (uavs_words_find("dist " UAVS_DIST_ATTRIBUTES, (*place)->name) >= 0) {
                *place = (*place)->next;
            } else {
                place = &(*place)->next;
            }
        }
    }
    return UAVS_OK;
}

/* The first element that gives this attribute a value of its own, or NULL. */
static const struct uavs_node *owner_of(const struct uavs_spec *spec, const char *attribute)
{
    for (const struct uavs_node *node = spec->root->children; node;
         node = uavs_node_following(node, spec->root)) {
        const char *text = uavs_node_text(node, attribute);
        if (text && !is_param(node) && !strstr(text, "${")) {
            return node;
        }
    }
    return NULL;
}

static enum uavs_status patch_param(struct uavs_spec *spec, struct uavs_override override,
                                    struct uavs_error *err)
{
    struct uavs_nearest nearest = {.wanted = override.name};
    for (struct uavs_node *node = spec->root->children; node; node = node->next) {
        if (is_param(node) && has_label(node, override.name)) {
            return change(spec, node, "value", override, err);
        }
        if (is_param(node) && label_of(node)) {
            uavs_nearest_offer(&nearest, label_of(node));
        }
    }
    const struct uavs_node *owner = owner_of(spec, override.name);
    if (owner) {
        return uavs_fail(err, UAVS_EINPUT, owner->where,
                         "cannot set \"%s\": there is no such parameter; did you mean \"%s.%s\"?",
                         override.name, label_of(owner) ? label_of(owner) : owner->name,
                         override.name);
    }
    return uavs_fail(err, UAVS_EINPUT, spec->root->where,
                     "cannot set \"%s\": there is no such parameter; %s", override.name,
                     nearest.offered ? uavs_nearest_hint(&nearest)
                                     : "name an attribute as ID.ATTRIBUTE, such as clock.duration");
}

/* Counts the nodes that have this label or, failing that, this name, and gives the last. A
 * parameter may share its name with an element, which then comes first. */
static size_t find_nodes(const struct uavs_spec *spec, const char *label, struct uavs_node **found)
{
    enum { BY_ID, BY_ELEMENT, BY_PARAM, WAYS };
    size_t count = 0;
    for (int way = BY_ID; way < WAYS && count == 0; way++) {
        for (struct uavs_node *node = spec->root; node;
             node = uavs_node_following(node, spec->root)) {
            if (way == BY_ELEMENT ? strcmp(node->name, label) == 0
                                  : is_param(node) == (way == BY_PARAM) && has_label(node, label)) {
                *found = node;
                count++;
            }
        }
    }
    return count;
}

static bool is_stock_module(const struct uavs_spec *spec, const char *id)
{
    const struct uavs_node *node = spec->library;
    while (node && !(strcmp(node->name, "module") == 0 && has_label(node, id))) {
        node = uavs_node_following(node, spec->library);
    }
    return node != NULL;
}

static enum uavs_status refuse_label(const struct uavs_spec *spec,
                                     const struct uavs_registry *registry, const char *label,
                                     struct uavs_override override, struct uavs_error *err)
{
    const struct uavs_node *built_in = uavs_spec_find(spec, NULL, label);
    if (built_in) {
        return uavs_fail(err, UAVS_EINPUT, spec->root->where,
                         "cannot set \"%s\": %s is built in; define an <%s> of your own, and set "
                         "that",
                         override.name, label, built_in->name);
    }
    if (uavs_registry_element(registry, label) || is_stock_module(spec, label)) {
        return uavs_fail(err, UAVS_EINPUT, spec->root->where,
                         uavs_registry_element(registry, label)
                             ? "cannot set \"%s\": the scenario has no <%s>; add one"
                             : "cannot set \"%s\": the scenario does not mention that module; add "
                               "<module id=\"%s\"/> to a swarm",
                         override.name, label);
    }
    struct uavs_nearest nearest = {.wanted = label};
    for (const struct uavs_node *node = spec->root->children; node;
         node = uavs_node_following(node, spec->root)) {
        uavs_nearest_offer(&nearest, label_of(node) ? label_of(node) : node->name);
        if (label_of(node)) {
            uavs_nearest_offer(&nearest, node->name);
        }
    }
    for (size_t i = 0; i < registry->nelements; i++) {
        if (registry->elements[i]->top && registry->elements[i]->once) {
            uavs_nearest_offer(&nearest, registry->elements[i]->name);
        }
    }
    return uavs_fail(err, UAVS_EINPUT, spec->root->where,
                     "cannot set \"%s\": nothing is called \"%s\"; the nearest is \"%s\"",
                     override.name, label, nearest.best);
}

static enum uavs_status find_target(struct uavs_spec *spec, const struct uavs_registry *registry,
                                    const char *label, struct uavs_override override,
                                    struct uavs_node **node, struct uavs_error *err)
{
    size_t count = find_nodes(spec, label, node);
    const struct uavs_element *element = uavs_registry_element(registry, label);
    if (count > 1) {
        return uavs_fail(err, UAVS_EINPUT, (*node)->where,
                         "cannot set \"%s\": %zu elements are called \"%s\"; use an id, or a "
                         "<param> in the one that you mean",
                         override.name, count, label);
    }
    if (element && element->top && element->once && (count == 0 || is_param(*node))) {
        *node = uavs_node_add(spec, spec->root, label, spec->root->where);
        return *node ? UAVS_OK : uavs_no_memory(err);
    }
    return count == 1 ? UAVS_OK : refuse_label(spec, registry, label, override, err);
}

enum uavs_status uavs_spec_patch(struct uavs_spec *spec, const struct uavs_registry *registry,
                                 struct uavs_override override, struct uavs_error *err)
{
    const char *dot = strchr(override.name, '.');
    if (!dot) {
        return patch_param(spec, override, err);
    }
    char label[2 * UAVS_LONGEST_ID];
    snprintf(label, sizeof label, "%.*s", (int)(dot - override.name), override.name);
    struct uavs_node *node = NULL;
    UAVS_TRY(find_target(spec, registry, label, override, &node, err));

    /* A module's attributes depend on its kind, and are checked when that is known. */
    const struct uavs_element *element = uavs_registry_element(registry, node->name);
    struct uavs_nearest nearest = {.wanted = dot + 1};
    for (size_t i = 0; element && i < element->nfields; i++) {
        const struct uavs_field *field = &element->fields[i];
        if (uavs_field_is_attribute(field) && field->type != UAVS_ID) {
            if (strcmp(field->name, nearest.wanted) == 0) {
                return change(spec, node, nearest.wanted, override, err);
            }
            uavs_nearest_offer(&nearest, field->name);
        }
    }
    if (!element || element->takes_kind) {
        return change(spec, node, nearest.wanted, override, err);
    }
    return uavs_fail(err, UAVS_EINPUT, node->where,
                     "cannot set \"%s\": <%s> has no attribute \"%s\" to set; %s", override.name,
                     node->name, nearest.wanted, uavs_nearest_hint(&nearest));
}

static enum uavs_status freeze(struct uavs_spec *spec, struct uavs_params *params,
                               const struct uavs_node *node, struct uavs_attribute *attribute,
                               struct uavs_text *text, struct uavs_error *err)
{
    bool drawn = false;
    UAVS_TRY(uavs_substitute(params, attribute->text, node->where, text, &drawn, err));
    if (drawn) {
        return uavs_fail(err, UAVS_EINPUT, node->where,
                         "<%s> %s cannot depend on a distribution; fix the parameter with a value",
                         node->name, attribute->name);
    }
    /* Parameters are worked out on demand, so those that have been are the ones that it uses. */
    for (size_t i = 0; i < params->count; i++) {
        if (params->list[i].progress == UAVS_RESOLVED) {
            uavs_node_attribute(params->list[i].node, "value")->frozen = true;
        }
    }
    const char *frozen = uavs_arena_text(&spec->arena, uavs_text_of(text));
    if (!frozen) {
        return uavs_no_memory(err);
    }
    attribute->text = frozen;
    attribute->frozen = true;
    return UAVS_OK;
}

enum uavs_status uavs_spec_freeze(struct uavs_spec *spec, struct uavs_node *node,
                                  struct uavs_attribute *attribute, struct uavs_error *err)
{
    struct uavs_params params;
    struct uavs_text text = {0};
    enum uavs_status status = uavs_params_open(&params, spec, err);
    if (status == UAVS_OK) {
        status = freeze(spec, &params, node, attribute, &text, err);
    }
    uavs_text_free(&text);
    uavs_params_free(&params);
    return status;
}
