/* Where each field of a system's modules lies in a block (see engine/instance.h). */
#include "base/hash.h"
#include "engine/instance.h"
#include "engine/link.h"

static uint32_t take(struct uavs_system *system, size_t width)
{
    system->stride += width * UAVS_LANES;
    return (uint32_t)(system->stride - width * UAVS_LANES);
}

static enum uavs_status place_own_fields(struct uavs_graph *graph, struct uavs_module *module,
                                         struct uavs_error *err)
{
    const struct uavs_kind *kind = module->kind;
    module->offset = uavs_arena_alloc(&graph->arena, kind->nfields, sizeof *module->offset);
    module->purpose = uavs_arena_alloc(&graph->arena, kind->nfields, sizeof *module->purpose);
    if (!module->offset || !module->purpose) {
        return uavs_no_memory(err);
    }
    for (size_t f = 0; f < kind->nfields; f++) {
        const struct uavs_field *field = &kind->fields[f];
        if (uavs_module_holds(module, f)) {
            module->offset[f] = take(module->system, uavs_field_width(field));
        }
        if (field->type == UAVS_STREAM) {
            module->purpose[f] = uavs_hash_text(uavs_hash_text(0, module->id), field->name);
        }
    }
    return UAVS_OK;
}

static const struct uavs_shadow *add_shadow(struct uavs_graph *graph, struct uavs_shadow **shadows,
                                            size_t *count, struct uavs_module *module, size_t f)
{
    struct uavs_shadow *shadow = UAVS_APPEND(&graph->arena, *shadows, *count);
    if (shadow) {
        size_t width = uavs_field_width(&module->kind->fields[f]);
        *shadow = (struct uavs_shadow){module, (int)f, module->offset[f],
                                       take(module->system, width), width};
    }
    return shadow;
}

static enum uavs_status place_input(struct uavs_graph *graph, struct uavs_module *module, size_t f,
                                    struct uavs_error *err)
{
    struct uavs_system *system = module->system;
    const struct uavs_link *link = &module->links[f];
    module->offset[f] = link->module->offset[link->field];
    /* A source that updates later still holds its previous value, and needs no copy. */
    if (link->feedback && link->module->index <= module->index) {
        const struct uavs_shadow *delay =
            add_shadow(graph, &system->delays, &system->ndelays, module, f);
        if (!delay) {
            return uavs_no_memory(err);
        }
        module->offset[f] = delay->copy;
    }
    if (module->kind->fields[f].watched &&
        !add_shadow(graph, &system->watches, &system->nwatches, module, f)) {
        return uavs_no_memory(err);
    }
    return UAVS_OK;
}

enum uavs_status uavs_link_layout(struct uavs_graph *graph, struct uavs_system *system,
                                  struct uavs_error *err)
{
    system->stride = UAVS_HEADER_END;
    for (size_t i = 0; i < system->nmodules; i++) {
        UAVS_TRY(place_own_fields(graph, system->modules[i], err));
    }
    for (size_t i = 0; i < system->nmodules; i++) {
        struct uavs_module *module = system->modules[i];
        for (size_t f = 0; f < module->kind->nfields; f++) {
            if (module->links[f].module) {
                UAVS_TRY(place_input(graph, module, f, err));
            }
        }
    }
    return UAVS_OK;
}
