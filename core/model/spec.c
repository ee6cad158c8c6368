#include "model/spec.h"

#include <string.h>

#include "base/text.h"

static struct uavs_node *add_node(struct uavs_spec *spec, struct uavs_node *parent,
                                  const char *name, struct uavs_where where)
{
    struct uavs_node *node = name ? uavs_arena_alloc(&spec->arena, 1, sizeof *node) : NULL;
    if (!node) {
        return NULL;
    }
    *node = (struct uavs_node){.name = name, .where = where, .parent = parent};
    if (parent) {
        *(parent->last_child ? &parent->last_child->next : &parent->children) = node;
        parent->last_child = node;
    }
    return node;
}

struct uavs_node *uavs_node_add(struct uavs_spec *spec, struct uavs_node *parent, const char *name,
                                struct uavs_where where)
{
    return add_node(spec, parent, uavs_arena_text(&spec->arena, name), where);
}

struct uavs_attribute *uavs_node_set(struct uavs_spec *spec, struct uavs_node *node,
                                     const char *name, const char *text)
{
    struct uavs_attribute **place = &node->attributes;
    while (*place && strcmp((*place)->name, name) != 0) {
        place = &(*place)->next;
    }
    const char *name_copy = uavs_arena_text(&spec->arena, name);
    const char *text_copy = uavs_arena_text(&spec->arena, text);
    if (!name_copy || !text_copy) {
        return NULL;
    }
    if (!*place && !(*place = uavs_arena_alloc(&spec->arena, 1, sizeof **place))) {
        return NULL;
    }
    (*place)->name = name_copy;
    (*place)->text = text_copy;
    return *place;
}

struct uavs_resource *uavs_spec_add_resource(struct uavs_spec *spec, const char *name,
                                             const char *bytes, size_t size)
{
    struct uavs_resource copy = {uavs_arena_text(&spec->arena, name),
                                 uavs_arena_bytes(&spec->arena, bytes, size), size};
    struct uavs_resource *resource =
        copy.name && copy.bytes ? UAVS_APPEND(&spec->arena, spec->resources, spec->nresources)
                                : NULL;
    if (resource) {
        *resource = copy;
    }
    return resource;
}

struct uavs_attribute *uavs_node_attribute(const struct uavs_node *node, const char *name)
{
    struct uavs_attribute *attribute = node->attributes;
    while (attribute && strcmp(attribute->name, name) != 0) {
        attribute = attribute->next;
    }
    return attribute;
}

const char *uavs_node_text(const struct uavs_node *node, const char *name)
{
    const struct uavs_attribute *attribute = uavs_node_attribute(node, name);
    return attribute ? attribute->text : NULL;
}

struct uavs_node *uavs_node_child(const struct uavs_node *node, const char *name)
{
    struct uavs_node *child = node->children;
    while (child && strcmp(child->name, name) != 0) {
        child = child->next;
    }
    return child;
}

struct uavs_node *uavs_node_following(const struct uavs_node *node, const struct uavs_node *top)
{
    if (node->children) {
        return node->children;
    }
    while (node != top && !node->next) {
        node = node->parent;
    }
    return node == top ? NULL : node->next;
}

static struct uavs_node *copy_tree(struct uavs_spec *spec, struct uavs_node *parent,
                                   const struct uavs_node *original)
{
    struct uavs_node *node = add_node(spec, parent, original->name, original->where);
    if (!node) {
        return NULL;
    }
    node->asset = original->asset;
    struct uavs_attribute **place = &node->attributes;
    for (const struct uavs_attribute *from = original->attributes; from; from = from->next) {
        if (!(*place = uavs_arena_alloc(&spec->arena, 1, sizeof **place))) {
            return NULL;
        }
        **place = *from;
        place = &(*place)->next;
    }
    UAVS_EACH_CHILD (child, original) {
        if (!copy_tree(spec, node, child)) {
            return NULL;
        }
    }
    return node;
}

enum uavs_status uavs_spec_branch(struct uavs_spec *copy, const struct uavs_spec *original,
                                  struct uavs_error *err)
{
    *copy = *original;
    copy->arena = (struct uavs_arena){0};
    copy->directory = NULL;
    copy->root = copy_tree(copy, NULL, original->root);
    return copy->root ? UAVS_OK : uavs_no_memory(err);
}

bool uavs_holds_points(const struct uavs_resource *resource)
{
    return strncmp(resource->name, UAVS_POINTS_RESOURCE, strlen(UAVS_POINTS_RESOURCE)) == 0;
}

const struct uavs_plugin_note *uavs_plugin_find(struct uavs_plugin_notes plugins, const char *name)
{
    for (size_t i = 0; i < plugins.count; i++) {
        if (strcmp(plugins.items[i].name, name) == 0) {
            return &plugins.items[i];
        }
    }
    return NULL;
}

void uavs_spec_free(struct uavs_spec *spec)
{
    uavs_arena_free(&spec->arena);
    *spec = (struct uavs_spec){0};
}
