/* <capability>, <module> and <connect>: composing a system in XML. */
#include <string.h>

#include "model/elements.h"
#include "model/stages.h"

static const struct uavs_field capability_fields[] = {
    {"id", "what a swarm or station lists among its capabilities", .type = UAVS_ID,
     .required = true},
};

enum { MODULE_ID, MODULE_KIND, MODULE_PERIOD, MODULE_AFTER, MODULE_FIELDS };

static const struct uavs_field module_fields[] = {
    [MODULE_ID] = {"id", "its name in the system; an id already there changes that module",
                   .type = UAVS_ID, .required = true},
    [MODULE_KIND] = {"kind", "what it is; without this, the module of that id keeps its kind",
                     .type = UAVS_TEXT},
    [MODULE_PERIOD] = {"period", "time between updates; by default what suits the kind",
                       .unit = "s", .min = 1e-6, .max = UAVS_LONGEST_TIME_S},
    [MODULE_AFTER] = {"after", "modules that must update before it, besides its sources",
                      .type = UAVS_TEXT},
};

enum { CONNECT_FROM, CONNECT_TO, CONNECT_FEEDBACK, CONNECT_FIELDS };

static const struct uavs_field connect_fields[] = {
    [CONNECT_FROM] = {"from", "an output, as MODULE.FIELD", .type = UAVS_TEXT, .required = true},
    [CONNECT_TO] = {"to", "an input, as MODULE.FIELD", .type = UAVS_TEXT, .required = true},
    [CONNECT_FEEDBACK] = {"feedback", "carry the previous sub-step's value, which allows a cycle",
                          .type = UAVS_FLAG, .fallback = "false"},
};

static bool is_stock(const struct uavs_builder *builder, const struct uavs_node *node)
{
    return node->parent->parent == builder->spec->library;
}

enum uavs_status uavs_named_kind(struct uavs_builder *builder, const struct uavs_node *node,
                                 const struct uavs_kind **kind)
{
    struct uavs_value name;
    *kind = NULL;
    UAVS_TRY(uavs_read(builder, node, &module_fields[MODULE_KIND], 1, &name));
    if (!name.given) {
        return UAVS_OK;
    }
    const struct uavs_registry *registry = builder->registry;
    const struct uavs_kind *named = uavs_registry_kind(registry, name.text);
    if (named && !named->internal) {
        *kind = named;
        return UAVS_OK;
    }
    struct uavs_nearest nearest = {.wanted = name.text};
    for (size_t i = 0; i < registry->nkinds; i++) {
        if (!registry->kinds[i]->internal) {
            uavs_nearest_offer(&nearest, registry->kinds[i]->name);
        }
    }
    return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                     "<module> cannot be of kind \"%s\", unless --plugin loads it; %s", name.text,
                     uavs_nearest_hint(&nearest));
}

static enum uavs_status place_module(struct uavs_builder *builder, const struct uavs_node *node,
                                     const char *id, struct uavs_module **module)
{
    const struct uavs_kind *kind;
    UAVS_TRY(uavs_named_kind(builder, node, &kind));
    struct uavs_system *system = builder->system;
    *module = uavs_system_module(system, id);
    if (*module) {
        (*module)->where = node->where;
        return kind && kind != (*module)->kind ? uavs_replace_kind(builder, *module, kind)
                                               : UAVS_OK;
    }
    if (kind) {
        /* Errors about a stock module belong to the element that asked for it. */
        struct uavs_where where = is_stock(builder, node) ? system->where : node->where;
        return uavs_build_module(builder, system, id, kind, where, module);
    }
    struct uavs_nearest nearest = {.wanted = id};
    for (size_t i = 0; i < system->nmodules; i++) {
        uavs_nearest_offer(&nearest, system->modules[i]->id);
    }
    return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                     "%s has no module \"%s\" to change, and a new one needs a kind; %s",
                     system->name, id, uavs_nearest_hint(&nearest));
}

static enum uavs_status build_module(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[MODULE_FIELDS];
    struct uavs_module *module;
    UAVS_TRY(UAVS_READ(builder, node, module_fields, values));
    UAVS_TRY(place_module(builder, node, values[MODULE_ID].text, &module));
    UAVS_TRY(uavs_check_attributes(builder, node, &uavs_module_element, module->kind));
    builder->has_work |= module->kind->busy && !is_stock(builder, node);
    if (values[MODULE_PERIOD].given) {
        module->period_ns = uavs_ns(values[MODULE_PERIOD].number[0]);
    }
    for (struct uavs_words words = {.rest = values[MODULE_AFTER].text}; uavs_words_next(&words);) {
        const char *before = uavs_arena_bytes(builder->arena, words.word, words.length);
        UAVS_TRY(uavs_build_wire(builder, (struct uavs_connection){builder->system, before,
                                                                   module->id, .orders_only = true,
                                                                   .where = node->where}));
    }
    return uavs_configure(builder, module, node);
}

static enum uavs_status build_connect(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[CONNECT_FIELDS];
    UAVS_TRY(UAVS_READ(builder, node, connect_fields, values));
    bool stock = is_stock(builder, node);
    return uavs_build_wire(builder, (struct uavs_connection){
                                        .system = builder->system,
                                        .from = values[CONNECT_FROM].text,
                                        .to = values[CONNECT_TO].text,
                                        .feedback = values[CONNECT_FEEDBACK].number[0] != 0,
                                        .stock = stock,
                                        .where = stock ? UAVS_NOWHERE : node->where,
                                    });
}

enum uavs_status uavs_build_capabilities(struct uavs_builder *builder, const char *ids)
{
    enum uavs_status status = UAVS_OK;
    for (struct uavs_words words = {.rest = ids}; uavs_words_next(&words);) {
        const char *id = uavs_arena_bytes(builder->arena, words.word, words.length);
        if (!id) {
            return uavs_no_memory(builder->err);
        }
        const struct uavs_node *node = uavs_spec_find(builder->spec, "capability", id);
        status = uavs_first_failure(
            status, node ? uavs_build_children(builder, node, "module connect") : UAVS_EINPUT);
    }
    return status;
}

const struct uavs_element uavs_capability_element = {
    .name = "capability",
    .help = "modules and connectors that swarms and stations can take on",
    UAVS_FIELDS(capability_fields),
    .children = "module connect",
    .top = true,
};

const struct uavs_element uavs_module_element = {
    .name = "module",
    .help = "adds a module to an entity, or replaces or adjusts one that it has",
    UAVS_FIELDS(module_fields),
    .takes_kind = true,
    .build = build_module,
};

const struct uavs_element uavs_connect_element = {
    .name = "connect",
    .help =
        "feeds a module's input from an output of the same entity, in place of its stock source",
    UAVS_FIELDS(connect_fields),
    .build = build_connect,
};
