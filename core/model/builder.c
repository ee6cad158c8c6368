#include "model/builder.h"

#include <string.h>

#include "model/value.h"

static enum uavs_status read_one(struct uavs_builder *builder, const struct uavs_node *node,
                                 const struct uavs_field *field, struct uavs_value *value,
                                 bool *drawn)
{
    UAVS_TRY(uavs_value_read(builder->params, node, field, value, &builder->scratch, drawn,
                             builder->err));
    if (value->given && !(value->text = uavs_arena_text(builder->arena, value->text))) {
        return uavs_no_memory(builder->err);
    }
    return UAVS_OK;
}

enum uavs_status uavs_read(struct uavs_builder *builder, const struct uavs_node *node,
                           const struct uavs_field *fields, size_t nfields,
                           struct uavs_value *values)
{
    for (size_t f = 0; f < nfields; f++) {
        UAVS_TRY(read_one(builder, node, &fields[f], &values[f], &builder->model->draws_structure));
    }
    return UAVS_OK;
}

enum uavs_status uavs_build_system(struct uavs_builder *builder, const char *name,
                                   struct uavs_where where)
{
    if (uavs_graph_system(&builder->model->graph, name)) {
        return UAVS_EINPUT; /* The check has reported the repeated id. */
    }
    builder->system = uavs_graph_add_system(&builder->model->graph, name, where);
    return builder->system ? UAVS_OK : uavs_no_memory(builder->err);
}

static void unbind(struct uavs_model *model, const struct uavs_module *module, int field)
{
    size_t kept = 0;
    for (size_t i = 0; i < model->nbindings; i++) {
        if (model->bindings[i].module != module || model->bindings[i].field != field) {
            model->bindings[kept++] = model->bindings[i];
        }
    }
    model->nbindings = kept;
}

static void take_defaults(struct uavs_builder *builder, struct uavs_module *module)
{
    const struct uavs_kind *kind = module->kind;
    for (size_t f = 0; f < kind->nfields; f++) {
        module->values[f] = uavs_value_default(&kind->fields[f]);
    }
    module->world = NULL;
    const struct uavs_graph *graph = &builder->model->graph;
    for (size_t i = 0; kind->world && !module->world && i < graph->nsystems; i++) {
        const struct uavs_system *system = graph->systems[i];
        if (uavs_system_is_world(system) && !strcmp(system->modules[0]->kind->name, kind->world)) {
            module->world = system->modules[0];
        }
    }
}

enum uavs_status uavs_build_module(struct uavs_builder *builder, struct uavs_system *system,
                                   const char *id, const struct uavs_kind *kind,
                                   struct uavs_where where, struct uavs_module **module)
{
    const struct uavs_module *rival = id ? uavs_system_module(system, id) : NULL;
    if (rival) {
        return uavs_fail(builder->err, UAVS_EINPUT, rival->where,
                         "%s needs the id \"%s\" for its %s; give this module another id",
                         system->name, id, kind->name);
    }
    *module = id ? uavs_graph_add_module(&builder->model->graph, system, id, kind, where) : NULL;
    if (!*module) {
        return uavs_no_memory(builder->err);
    }
    take_defaults(builder, *module);
    return UAVS_OK;
}

enum uavs_status uavs_replace_kind(struct uavs_builder *builder, struct uavs_module *module,
                                   const struct uavs_kind *kind)
{
    struct uavs_value *values = uavs_arena_alloc(builder->arena, kind->nfields, sizeof *values);
    struct uavs_link *links = uavs_arena_alloc(builder->arena, kind->nfields, sizeof *links);
    if (!values || !links) {
        return uavs_no_memory(builder->err);
    }
    for (int f = 0; f < (int)module->kind->nfields; f++) {
        unbind(builder->model, module, f);
    }
    module->kind = kind;
    module->values = values;
    module->links = links;
    module->period_ns = 0;
    take_defaults(builder, module);
    return UAVS_OK;
}

enum uavs_status uavs_configure(struct uavs_builder *builder, struct uavs_module *module,
                                const struct uavs_node *node)
{
    struct uavs_model *model = builder->model;
    for (int f = 0; f < (int)module->kind->nfields; f++) {
        const struct uavs_field *field = &module->kind->fields[f];
        if (!uavs_field_is_attribute(field) || !uavs_node_attribute(node, field->name)) {
            continue;
        }
        bool drawn = false;
        UAVS_TRY(read_one(builder, node, field, &module->values[f], &drawn));
        unbind(model, module, f);
        model->draws_structure |= drawn && field->role == UAVS_SETTING;
        if (drawn && field->role == UAVS_PARAMETER) {
            struct uavs_binding *binding =
                UAVS_APPEND(builder->arena, model->bindings, model->nbindings);
            if (!binding) {
                return uavs_no_memory(builder->err);
            }
            *binding = (struct uavs_binding){module, f, node};
        }
    }
    return UAVS_OK;
}

void uavs_offer_value(struct uavs_system *system, const struct uavs_field *field,
                      struct uavs_value value)
{
    for (size_t i = 0; i < system->nmodules; i++) {
        struct uavs_module *module = system->modules[i];
        int f = uavs_field_find(module->kind->fields, module->kind->nfields, field->name);
        const struct uavs_field *its = f >= 0 ? &module->kind->fields[f] : NULL;
        if (its && uavs_field_is_attribute(its) && !its->own && !module->values[f].given &&
            uavs_field_width(its) == uavs_field_width(field) &&
            strcmp(uavs_field_unit(its), uavs_field_unit(field)) == 0) {
            module->values[f] = value;
            module->values[f].given = true;
        }
    }
}

enum uavs_status uavs_build_world(struct uavs_builder *builder, const struct uavs_kind *kind,
                                  const struct uavs_node *node, struct uavs_module **world)
{
    const char *name = uavs_node_text(node, "id");
    if (!name && !(name = uavs_arena_printf(builder->arena, "(%s)", kind->name))) {
        return uavs_no_memory(builder->err);
    }
    UAVS_TRY(uavs_build_system(builder, name, node->where));
    UAVS_TRY(uavs_build_module(builder, builder->system, kind->name, kind, node->where, world));
    for (size_t f = 0; f < kind->nfields; f++) {
        if (kind->fields[f].required && !uavs_node_attribute(node, kind->fields[f].name)) {
            return UAVS_EINPUT; /* The check has reported it. */
        }
    }
    return uavs_configure(builder, *world, node);
}

enum uavs_status uavs_built_system(struct uavs_builder *builder, const char *id,
                                   struct uavs_system **system)
{
    *system = uavs_graph_system(&builder->model->graph, id);
    return *system ? UAVS_OK : UAVS_EINPUT;
}

enum uavs_status uavs_build_children(struct uavs_builder *builder, const struct uavs_node *node,
                                     const char *names)
{
    enum uavs_status status = UAVS_OK;
    UAVS_EACH_CHILD (child, node) {
        const struct uavs_element *element = uavs_registry_element(builder->registry, child->name);
        if (element && element->build && uavs_words_find(names, child->name) >= 0) {
            status = uavs_first_failure(status, element->build(builder, child));
        }
    }
    return status;
}

enum uavs_status uavs_build_wire(struct uavs_builder *builder, struct uavs_connection wire)
{
    struct uavs_connection *place =
        wire.from && wire.to ? UAVS_APPEND(builder->arena, builder->wires, builder->nwires) : NULL;
    if (!place) {
        return uavs_no_memory(builder->err);
    }
    *place = wire;
    return UAVS_OK;
}

enum uavs_status uavs_wire_truth(struct uavs_builder *builder, struct uavs_system *system,
                                 const char *input)
{
    /* Of the stock wires to one input, the first whose source exists is taken. */
    static const char *const sources[] = {"dynamics.position", "response.position", "pad.position",
                                          "walker.position"};
    for (size_t i = 0; i < UAVS_COUNT(sources); i++) {
        UAVS_TRY(uavs_build_wire(
            builder, (struct uavs_connection){system, sources[i], input, .stock = true}));
    }
    return UAVS_OK;
}

enum uavs_status uavs_read_place(struct uavs_builder *builder, const struct uavs_node *node,
                                 const struct uavs_value *lat, const struct uavs_value *lon,
                                 struct uavs_vec3 *place)
{
    const double farthest_m = 500e3; /* beyond which a flat world is no approximation at all */
    const struct uavs_layout *layout = &builder->model->layout;
    if (!lat->given || !lon->given || uavs_node_text(node, "at")) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<%s> needs either at, or both lat and lon", node->name);
    }
    if (!layout->has_origin) {
        return uavs_node_child(builder->spec->root, "origin")
                   ? UAVS_EINPUT
                   : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                               "<%s> gives lat and lon, but the scenario has no origin; add "
                               "<origin lat=\"...\" lon=\"...\"/>",
                               node->name);
    }
    struct uavs_geodetic point = {lat->number[0], lon->number[0], layout->origin.alt_m};
    double distance_m = uavs_chord_m(layout->origin, point);
    if (distance_m > farthest_m) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<%s> is %.0f km from the origin, and the limit is %.0f km; check lat and "
                         "lon, or move the <origin>",
                         node->name, distance_m / 1e3, farthest_m / 1e3);
    }
    struct uavs_vec3 local_m = uavs_to_local(layout->origin, point);
    place->x = local_m.x;
    place->y = local_m.y;
    return UAVS_OK;
}
