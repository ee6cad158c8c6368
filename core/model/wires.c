/* Turns connectors by name into links between modules, and checks that their ends agree. */
#include <stdio.h>
#include <string.h>

#include "model/stages.h"
#include "model/value.h"

struct end {
    struct uavs_module *module;
    int field;
};

static enum uavs_status find_module(const struct uavs_connection *wire, const char *name,
                                    size_t length, struct uavs_module **module,
                                    struct uavs_error *err)
{
    char id[4 * UAVS_LONGEST_ID];
    snprintf(id, sizeof id, "%.*s", (int)length, name);
    *module = uavs_system_module(wire->system, id);
    if (*module || wire->stock) {
        return *module ? UAVS_OK : UAVS_EINPUT;
    }
    struct uavs_nearest nearest = {.wanted = id};
    for (size_t i = 0; i < wire->system->nmodules; i++) {
        uavs_nearest_offer(&nearest, wire->system->modules[i]->id);
    }
    return uavs_fail(err, UAVS_EINPUT, wire->where, "%s has no module \"%s\"; %s",
                     wire->system->name, id, uavs_nearest_hint(&nearest));
}

/* A stock wire's end that is not there fails without a message. */
static enum uavs_status find_end(const struct uavs_connection *wire, enum uavs_role role,
                                 struct end *end, struct uavs_error *err)
{
    const char *name = role == UAVS_INPUT ? wire->to : wire->from;
    size_t length = strcspn(name, ".");
    UAVS_TRY(find_module(wire, name, length, &end->module, err));
    const struct uavs_kind *kind = end->module->kind;
    struct uavs_nearest nearest = {.wanted = name + length + (name[length] == '.')};
    end->field = uavs_field_find(kind->fields, kind->nfields, nearest.wanted);
    if (end->field >= 0 && kind->fields[end->field].role == role) {
        return UAVS_OK;
    }
    if (wire->stock) {
        return UAVS_EINPUT;
    }
    for (size_t f = 0; f < kind->nfields; f++) {
        if (kind->fields[f].role == role) {
            uavs_nearest_offer(&nearest, kind->fields[f].name);
        }
    }
    return uavs_fail(err, UAVS_EINPUT, wire->where, "module %s has no %s \"%s\"; %s",
                     end->module->id, role == UAVS_INPUT ? "input" : "output", nearest.wanted,
                     uavs_nearest_hint(&nearest));
}

static enum uavs_status check_fit(const struct uavs_connection *wire, struct end from,
                                  struct end to, struct uavs_error *err)
{
    const struct uavs_field *output = &from.module->kind->fields[from.field];
    const struct uavs_field *input = &to.module->kind->fields[to.field];
    bool units_agree = !output->unit || !input->unit || strcmp(output->unit, input->unit) == 0;
    if (units_agree && uavs_field_width(output) == uavs_field_width(input)) {
        return UAVS_OK;
    }
    return uavs_fail(err, UAVS_EINPUT, wire->stock ? wire->system->where : wire->where,
                     "%s gives %zu x \"%s\", but %s takes %zu x \"%s\"; connect fields of the same "
                     "width and unit",
                     wire->from, uavs_field_width(output), uavs_field_unit(output), wire->to,
                     uavs_field_width(input), uavs_field_unit(input));
}

static enum uavs_status connect(const struct uavs_connection *wire, struct uavs_error *err)
{
    struct end from, to;
    enum uavs_status found = find_end(wire, UAVS_OUTPUT, &from, err);
    found = uavs_first_failure(found, find_end(wire, UAVS_INPUT, &to, err));
    if (found != UAVS_OK) {
        return wire->stock ? UAVS_OK : found;
    }
    struct uavs_link *link = &to.module->links[to.field];
    if (link->module) {
        return wire->stock ? UAVS_OK
                           : uavs_fail(err, UAVS_EINPUT, wire->where,
                                       "%s already has a source, at %s:%d; an input takes one",
                                       wire->to, link->where.file, link->where.line);
    }
    UAVS_TRY(check_fit(wire, from, to, err));
    *link = (struct uavs_link){from.module, from.field, wire->feedback, wire->where};
    return UAVS_OK;
}

static enum uavs_status order(struct uavs_builder *builder, const struct uavs_connection *wire)
{
    struct uavs_module *before, *after;
    UAVS_TRY(find_module(wire, wire->from, strlen(wire->from), &before, builder->err));
    UAVS_TRY(find_module(wire, wire->to, strlen(wire->to), &after, builder->err));
    struct uavs_module **place = UAVS_APPEND(builder->arena, after->after, after->nafter);
    if (!place) {
        return uavs_no_memory(builder->err);
    }
    *place = before;
    return UAVS_OK;
}

static enum uavs_status check_complete(const struct uavs_module *module, struct uavs_error *err)
{
    enum uavs_status status = UAVS_OK;
    for (size_t f = 0; f < module->kind->nfields; f++) {
        const struct uavs_field *field = &module->kind->fields[f];
        bool input = field->role == UAVS_INPUT;
        if (field->required &&
            !(input ? module->links[f].module != NULL : module->values[f].given)) {
            status = uavs_fail(err, UAVS_EINPUT, module->where,
                               "module %s of %s needs its %s \"%s\" (%s); %s", module->id,
                               module->system->name, input ? "input" : "attribute", field->name,
                               field->help, input ? "add a <connect> to it" : "give it");
        }
    }
    return status;
}

enum uavs_status uavs_connect_wires(struct uavs_builder *builder)
{
    enum uavs_status status = UAVS_OK;
    for (int stock = 0; stock <= 1; stock++) {
        for (size_t i = 0; i < builder->nwires; i++) {
            const struct uavs_connection *wire = &builder->wires[i];
            if (wire->stock == stock) {
                status = uavs_first_failure(
                    status, wire->orders_only ? order(builder, wire) : connect(wire, builder->err));
            }
        }
    }
    const struct uavs_graph *graph = &builder->model->graph;
    for (size_t i = 0; i < graph->nsystems; i++) {
        for (size_t m = 0; m < graph->systems[i]->nmodules; m++) {
            status = uavs_first_failure(
                status, check_complete(graph->systems[i]->modules[m], builder->err));
        }
    }
    return status;
}
