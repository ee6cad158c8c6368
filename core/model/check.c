/* Checks a spec against the registry's tables: names, places, values and references. */
#include <string.h>

#include "model/elements.h"
#include "model/stages.h"
#include "model/value.h"

static enum uavs_status check_reference(struct uavs_builder *builder, const struct uavs_node *node,
                                        const struct uavs_field *field, const char *id)
{
    if (uavs_spec_find(builder->spec, field->choices, id)) {
        return UAVS_OK;
    }
    struct uavs_nearest nearest = {.wanted = id};
    const struct uavs_node *tops[] = {builder->spec->root, builder->spec->library};
    for (size_t i = 0; i < UAVS_COUNT(tops) && tops[i]; i++) {
        UAVS_EACH_CHILD (other, tops[i]) {
            if (uavs_words_find(field->choices, other->name) >= 0 && uavs_node_text(other, "id")) {
                uavs_nearest_offer(&nearest, uavs_node_text(other, "id"));
            }
        }
    }
    struct uavs_text wanted = {0};
    for (struct uavs_words words = {.rest = field->choices}; uavs_words_next(&words);) {
        uavs_text_printf(&wanted, "%s<%.*s>", wanted.length ? " or " : "", (int)words.length,
                         words.word);
    }
    uavs_error_add(builder->err, false, node->where, "<%s> %s: no %s has the id \"%s\"; %s",
                   node->name, field->name, uavs_text_of(&wanted), id,
                   nearest.offered ? uavs_nearest_hint(&nearest) : "add one");
    uavs_text_free(&wanted);
    return UAVS_EINPUT;
}

static enum uavs_status check_value(struct uavs_builder *builder, const struct uavs_node *node,
                                    const struct uavs_field *field)
{
    struct uavs_value value;
    bool drawn = false;
    UAVS_TRY(uavs_value_read(builder->params, node, field, &value, &builder->scratch, &drawn,
                             builder->err));
    if (!value.given || (field->type != UAVS_REFERENCE && field->type != UAVS_REFERENCES)) {
        return UAVS_OK;
    }
    /* An empty reference is the same as none, so that a parameter can switch one off. */
    if (*value.text == '\0') {
        return field->required ? check_reference(builder, node, field, "") : UAVS_OK;
    }
    if (field->type == UAVS_REFERENCE) {
        return check_reference(builder, node, field, value.text);
    }
    enum uavs_status status = UAVS_OK;
    struct uavs_index named = {0};
    for (struct uavs_words words = {.rest = value.text}; uavs_words_next(&words);) {
        const char *id = uavs_arena_bytes(builder->arena, words.word, words.length);
        bool is_again = id && uavs_index_find(&named, id) != SIZE_MAX;
        if (!id || !uavs_index_put(builder->arena, &named, id, 0)) {
            return uavs_no_memory(builder->err);
        }
        status = uavs_first_failure(status, check_reference(builder, node, field, id));
        if (is_again) {
            status =
                uavs_fail(builder->err, UAVS_EINPUT, node->where,
                          "<%s> %s names \"%s\" twice; remove one", node->name, field->name, id);
        }
    }
    return status;
}

static void offer_attributes(struct uavs_nearest *nearest, const struct uavs_field *fields,
                             size_t nfields)
{
    for (size_t f = 0; f < nfields; f++) {
        if (uavs_field_is_attribute(&fields[f])) {
            uavs_nearest_offer(nearest, fields[f].name);
        }
    }
}

static enum uavs_status refuse_attribute(struct uavs_builder *builder, const struct uavs_node *node,
                                         const char *topic, struct uavs_nearest *nearest)
{
    if (nearest->list_is_cut && nearest->distance > 0 && !uavs_nearest_is_close(nearest)) {
        return uavs_fail(
            builder->err, UAVS_EINPUT, node->where,
            "<%s> has no attribute \"%s\"; %s, and `uavs-scenario describe %s` lists all",
            node->name, nearest->wanted, uavs_nearest_hint(nearest), topic);
    }
    return uavs_fail(builder->err, UAVS_EINPUT, node->where, "<%s> has no attribute \"%s\"; %s",
                     node->name, nearest->wanted, uavs_nearest_hint(nearest));
}

enum uavs_status uavs_check_attributes(struct uavs_builder *builder, const struct uavs_node *node,
                                       const struct uavs_element *element,
                                       const struct uavs_kind *kind)
{
    enum uavs_status status = UAVS_OK;
    for (const struct uavs_attribute *given = node->attributes; given; given = given->next) {
        const struct uavs_field *field =
            uavs_find_attribute(element->fields, element->nfields, given->name);
        if (!field && kind) {
            field = uavs_find_attribute(kind->fields, kind->nfields, given->name);
        }
        if (field) {
            status = uavs_first_failure(status, check_value(builder, node, field));
        } else if (kind || !element->takes_kind) {
            struct uavs_nearest nearest = {.wanted = given->name};
            offer_attributes(&nearest, element->fields, element->nfields);
            if (kind) {
                offer_attributes(&nearest, kind->fields, kind->nfields);
            }
            status = refuse_attribute(builder, node, kind ? kind->name : node->name, &nearest);
        }
    }
    for (size_t f = 0; f < element->nfields; f++) {
        const struct uavs_field *field = &element->fields[f];
        if (field->required && uavs_field_is_attribute(field) &&
            !uavs_node_attribute(node, field->name)) {
            status = uavs_first_failure(status, check_value(builder, node, field));
        }
    }
    return status;
}

static enum uavs_status refuse_element(struct uavs_builder *builder, const struct uavs_node *node,
                                       const struct uavs_element *parent)
{
    const struct uavs_registry *registry = builder->registry;
    const struct uavs_element *element = uavs_registry_element(registry, node->name);
    struct uavs_nearest siblings = {.wanted = node->name};
    struct uavs_nearest parents = {.wanted = ""};
    for (size_t i = 0; i < registry->nelements; i++) {
        if (uavs_element_holds(parent, registry->elements[i])) {
            uavs_nearest_offer(&siblings, registry->elements[i]->name);
        }
        if (element && uavs_element_holds(registry->elements[i], element)) {
            uavs_nearest_offer(&parents, registry->elements[i]->name);
        }
    }
    if (parents.offered > 0) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<%s> cannot stand in <%s>; it belongs in %s%s", node->name, parent->name,
                         parents.offered > 1 ? "one of " : "", parents.list);
    }
    return uavs_fail(builder->err, UAVS_EINPUT, node->where, "unknown element <%s> in <%s>; %s",
                     node->name, parent->name,
                     siblings.offered ? uavs_nearest_hint(&siblings) : "it holds no elements");
}

static enum uavs_status check_once(struct uavs_builder *builder, const struct uavs_node *node)
{
    const struct uavs_node *first = uavs_node_child(node->parent, node->name);
    return first == node ? UAVS_OK
                         : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                                     "a second <%s>, after the one at %s:%d; keep one", node->name,
                                     first->where.file, first->where.line);
}

/* The children of one element that have been met, by their ids. */
struct siblings {
    struct uavs_arena arena;
    struct uavs_index places;
    const struct uavs_node **nodes;
    size_t count;
};

/* The first with this id, which may be `node`; NULL without memory. */
static const struct uavs_node *meet(struct siblings *met, const struct uavs_node *node,
                                    const char *id)
{
    size_t place = uavs_index_find(&met->places, id);
    if (place < met->count) {
        return met->nodes[place];
    }
    if (!uavs_index_put(&met->arena, &met->places, id, met->count) ||
        !UAVS_APPEND(&met->arena, met->nodes, met->count)) {
        return NULL;
    }
    return met->nodes[met->count - 1] = node;
}

/* Ids are unique among the children of one element, and so are parameters' names. */
static enum uavs_status check_unique(struct uavs_builder *builder, struct siblings *met,
                                     const struct uavs_node *node,
                                     const struct uavs_element *element)
{
    UAVS_TRY(element->once ? check_once(builder, node) : UAVS_OK);
    bool is_param = element == &uavs_param_element;
    const char *label = is_param ? "name" : "id";
    const char *text = uavs_node_text(node, label);
    if (!text) {
        return UAVS_OK;
    }
    const struct uavs_node *first =
        is_param ? uavs_param_find(builder->params, text)->node : meet(met, node, text);
    if (!first) {
        return uavs_no_memory(builder->err);
    }
    return first == node
               ? UAVS_OK
               : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                           "the %s \"%s\" is taken by the <%s> at %s:%d; choose another", label,
                           text, first->name, first->where.file, first->where.line);
}

static enum uavs_status check_tree(struct uavs_builder *builder, const struct uavs_node *node,
                                   const struct uavs_element *element)
{
    const struct uavs_kind *kind = NULL;
    enum uavs_status status = element->takes_kind ? uavs_named_kind(builder, node, &kind) : UAVS_OK;
    status = uavs_first_failure(status, uavs_check_attributes(builder, node, element, kind));
    struct siblings met = {0};
    for (const struct uavs_node *child = node->children; child && !uavs_has_errors_enough(builder);
         child = child->next) {
        const struct uavs_element *inner = uavs_registry_element(builder->registry, child->name);
        if (!inner || !uavs_element_holds(element, inner)) {
            status = refuse_element(builder, child, element);
            continue;
        }
        status = uavs_first_failure(status, check_unique(builder, &met, child, inner));
        status = uavs_first_failure(status, check_tree(builder, child, inner));
    }
    uavs_arena_free(&met.arena);
    return status;
}

enum uavs_status uavs_check_spec(struct uavs_builder *builder)
{
    return check_tree(builder, builder->spec->root, &uavs_scenario_element);
}
