/* Finds the name of a number in the state, from its address. */
#include <stdio.h>

#include "base/text.h"
#include "engine/soundness.h"

#define NAME(flaw, ...) (snprintf((flaw)->text, sizeof(flaw)->text, __VA_ARGS__) > 0)

/* In bytes, and beyond any size if the number lies before `start`. */
static size_t distance(const void *start, const void *number)
{
    return (uintptr_t)number - (uintptr_t)start;
}

static bool name_field(const struct uavs_module *module, size_t offset, const char *entity,
                       struct uavs_flaw *flaw)
{
    for (size_t f = 0; f < module->kind->nfields; f++) {
        const struct uavs_field *field = &module->kind->fields[f];
        if (uavs_module_holds(module, f) && !module->shares[f] &&
            offset - module->offset[f] < uavs_field_width(field) * UAVS_LANES) {
            return NAME(flaw, "the field %s of the module %s of %s", field->name, module->id,
                        entity);
        }
    }
    return false;
}

static bool name_in_system(const struct uavs_state *state, const struct uavs_system *system,
                           const void *number, struct uavs_flaw *flaw)
{
    const struct uavs_group *group = &state->groups[system->index];
    size_t place = distance(group->blocks, number) / sizeof(double);
    if (number != group && place >= group->capacity * system->stride) {
        return false;
    }
    size_t offset = place % system->stride - place % UAVS_LANES;
    if (number != group && offset >= UAVS_HEADER_END) {
        double serial = group->blocks[place - offset + UAVS_HEADER_SERIAL];
        struct uavs_entity_name entity = uavs_member_name(system, (uint32_t)serial - 1);
        for (size_t m = 0; m < system->nmodules; m++) {
            if (name_field(system->modules[m], offset, entity.text, flaw)) {
                return true;
            }
        }
    }
    return NAME(flaw, "the entities of %s", system->name);
}

static bool name_in_pool(const struct uavs_pool *pool, const char *owner, const void *number,
                         struct uavs_flaw *flaw)
{
    const struct uavs_pool_type *type = pool->type;
    size_t place = distance(uavs_pool_records(pool), number);
    if (number == pool) {
        return NAME(flaw, "the number of \"%s\" of %s", type->name, owner);
    }
    if (place >= pool->count * type->size) {
        return false;
    }
    struct uavs_words columns = {.rest = type->columns};
    for (size_t i = 0; i <= place % type->size / sizeof(int64_t); i++) {
        uavs_words_next(&columns);
    }
    return NAME(flaw, "the column %.*s, in row %zu of \"%s\" of %s", (int)columns.length,
                columns.word, place / type->size, type->name, owner);
}

static bool name_in_module(struct uavs_state *state, const struct uavs_module *module,
                           const void *number, struct uavs_flaw *flaw)
{
    char owner[sizeof flaw->text / 2];
    snprintf(owner, sizeof owner, "the module %s of %s", module->id, module->system->name);
    bool found = false;
    for (int p = 0; !found && p < (int)module->kind->npools; p++) {
        found = name_in_pool(uavs_pool_of(state, module, p), owner, number, flaw);
    }
    return found;
}

struct uavs_flaw uavs_flaw_at(struct uavs_state *state, const void *number)
{
    const struct uavs_graph *graph = state->graph;
    struct uavs_flaw flaw = {"its clock"}; /* which is all that the rest leave */
    bool found = false;
    for (size_t i = 0; !found && i < graph->nsystems; i++) {
        found = name_in_system(state, graph->systems[i], number, &flaw);
    }
    for (size_t i = 0; !found && i < graph->nmodules; i++) {
        found = name_in_module(state, graph->modules[i], number, &flaw);
    }
    for (int p = 0; !found && p < UAVS_ENGINE_POOLS; p++) {
        found = name_in_pool(uavs_engine_pool(state, p), "the engine", number, &flaw);
    }
    return flaw;
}
