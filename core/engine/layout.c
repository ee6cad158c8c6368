/* Where each field of a system's modules lies in a block (see engine/instance.h). */
#include "base/hash.h"
#include "engine/instance.h"
#include "engine/link.h"

enum { ZEROS = UAVS_HEADER_END }; /* the room of all the inputs that stay 0 */

static uint32_t take(struct uavs_system *system, size_t width)
{
    system->stride += width * UAVS_LANES;
    return (uint32_t)(system->stride - width * UAVS_LANES);
}

/* Adds a field's numbers to the system's list. False when memory runs out. */
static bool list_numbers(struct uavs_graph *graph, struct uavs_system *system, uint32_t offset,
                         size_t width)
{
    for (size_t i = 0; i < width; i++) {
        uint32_t *number = UAVS_APPEND(&graph->arena, system->numbers, system->nnumbers);
        if (!number) {
            return false;
        }
        *number = offset + (uint32_t)(i * UAVS_LANES);
    }
    return true;
}

/* The source whose room an output can share: the module repeats it after each of its updates. */
static const struct uavs_link *echoed_link(const struct uavs_module *module, size_t f)
{
    const struct uavs_kind *kind = module->kind;
    bool may = kind->echoed && kind->fields[f].role == UAVS_OUTPUT;
    int input = may ? kind->echoed(module, (int)f) : -1;
    const struct uavs_link *link = input >= 0 ? &module->links[input] : NULL;
    bool in_step =
        link && link->module && !link->feedback && link->module->period_ns == module->period_ns;
    return in_step ? link : NULL;
}

static bool stays_zero(const struct uavs_module *module, size_t f)
{
    const struct uavs_field *field = &module->kind->fields[f];
    return field->role == UAVS_INPUT && field->seldom && !module->links[f].module;
}

static size_t widest_zero(const struct uavs_system *system)
{
    size_t widest = 0;
    for (size_t i = 0; i < system->nmodules; i++) {
        const struct uavs_module *module = system->modules[i];
        for (size_t f = 0; f < module->kind->nfields; f++) {
            size_t width = uavs_field_width(&module->kind->fields[f]);
            widest = stays_zero(module, f) && width > widest ? width : widest;
        }
    }
    return widest;
}

static enum uavs_status place_own_fields(struct uavs_graph *graph, struct uavs_module *module,
                                         struct uavs_error *err)
{
    const struct uavs_kind *kind = module->kind;
    module->offset = uavs_arena_alloc(&graph->arena, kind->nfields, sizeof *module->offset);
    module->purpose = uavs_arena_alloc(&graph->arena, kind->nfields, sizeof *module->purpose);
    module->shares = uavs_arena_alloc(&graph->arena, kind->nfields, sizeof *module->shares);
    if (!module->offset || !module->purpose || !module->shares) {
        return uavs_no_memory(err);
    }
    for (size_t f = 0; f < kind->nfields; f++) {
        const struct uavs_field *field = &kind->fields[f];
        if (!uavs_module_holds(module, f)) {
            continue;
        }
        const struct uavs_link *echo = echoed_link(module, f);
        module->shares[f] = echo || stays_zero(module, f);
        module->offset[f] = echo                    ? echo->module->offset[echo->field]
                            : stays_zero(module, f) ? ZEROS
                                                    : take(module->system, uavs_field_width(field));
        if (!list_numbers(graph, module->system, module->offset[f], uavs_field_width(field))) {
            return uavs_no_memory(err);
        }
        if (field->type == UAVS_STREAM) {
            module->purpose[f] = uavs_hash_text(uavs_hash_text(0, module->id), field->name);
        }
    }
    return UAVS_OK;
}

/* The module whose update first gives an output its value. */
static const struct uavs_module *origin_of(const struct uavs_link *link)
{
    const struct uavs_link *echo = echoed_link(link->module, (size_t)link->field);
    return echo ? origin_of(echo) : link->module;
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
    return shadow && list_numbers(graph, module->system, shadow->copy, shadow->width) ? shadow
                                                                                      : NULL;
}

static enum uavs_status place_input(struct uavs_graph *graph, struct uavs_module *module, size_t f,
                                    struct uavs_error *err)
{
    struct uavs_system *system = module->system;
    const struct uavs_link *link = &module->links[f];
    module->offset[f] = link->module->offset[link->field];
    /* A source that updates later still holds its previous value, and needs no copy. */
    if (link->feedback && origin_of(link)->index <= module->index) {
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
    system->stride = ZEROS + widest_zero(system) * UAVS_LANES;
    if (!list_numbers(graph, system, 0, UAVS_HEADER_END / UAVS_LANES)) {
        return uavs_no_memory(err);
    }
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
