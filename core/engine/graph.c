#include "engine/graph.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "engine/link.h"

struct uavs_system *uavs_graph_add_system(struct uavs_graph *graph, const char *name,
                                          struct uavs_where where)
{
    struct uavs_system *system = uavs_arena_alloc(&graph->arena, 1, sizeof *system);
    struct uavs_system **place =
        system ? UAVS_APPEND(&graph->arena, graph->systems, graph->nsystems) : NULL;
    if (!place) {
        return NULL;
    }
    *system = (struct uavs_system){.name = name, .where = where, .count = 1};
    *place = system;
    return uavs_index_put(&graph->arena, &graph->places, name, graph->nsystems - 1) ? system : NULL;
}

struct uavs_module *uavs_graph_add_module(struct uavs_graph *graph, struct uavs_system *system,
                                          const char *id, const struct uavs_kind *kind,
                                          struct uavs_where where)
{
    struct uavs_arena *arena = &graph->arena;
    struct uavs_module *module = uavs_arena_alloc(arena, 1, sizeof *module);
    struct uavs_value *values = uavs_arena_alloc(arena, kind->nfields, sizeof *values);
    struct uavs_link *links = uavs_arena_alloc(arena, kind->nfields, sizeof *links);
    struct uavs_module **place =
        module && values && links ? UAVS_APPEND(arena, system->modules, system->nmodules) : NULL;
    if (!place) {
        return NULL;
    }
    *module = (struct uavs_module){
        .id = id, .kind = kind, .system = system, .where = where, .values = values, .links = links};
    return *place = module;
}

struct uavs_system *uavs_graph_system(const struct uavs_graph *graph, const char *name)
{
    size_t place = uavs_index_find(&graph->places, name);
    bool stands = place < graph->nsystems && strcmp(graph->systems[place]->name, name) == 0;
    return stands ? graph->systems[place] : NULL;
}

struct uavs_module *uavs_system_module(const struct uavs_system *system, const char *id)
{
    for (size_t i = 0; i < system->nmodules; i++) {
        if (strcmp(system->modules[i]->id, id) == 0) {
            return system->modules[i];
        }
    }
    return NULL;
}

static int by_name_and_worlds_last(const void *left, const void *right)
{
    const struct uavs_system *a = *(struct uavs_system *const *)left;
    const struct uavs_system *b = *(struct uavs_system *const *)right;
    int worlds = uavs_system_is_world(a) - uavs_system_is_world(b);
    return worlds != 0 ? worlds : strcmp(a->name, b->name);
}

/* Lists the system's modules in the graph, and in their worlds. */
static enum uavs_status enrol(struct uavs_graph *graph, struct uavs_system *system,
                              struct uavs_error *err)
{
    for (size_t i = 0; i < system->nmodules; i++) {
        struct uavs_module *module = system->modules[i];
        module->index = (uint32_t)graph->nmodules;
        module->first_pool = graph->npools;
        graph->npools += module->kind->npools;
        struct uavs_module **place = UAVS_APPEND(&graph->arena, graph->modules, graph->nmodules);
        if (place && module->world) {
            *place = module;
            place = UAVS_APPEND(&graph->arena, module->world->children, module->world->nchildren);
        }
        if (!place) {
            return uavs_no_memory(err);
        }
        *place = module;
    }
    return UAVS_OK;
}

static enum uavs_status link_system(struct uavs_graph *graph, struct uavs_system *system,
                                    const struct uavs_fusion *const *fusions, size_t nfusions,
                                    struct uavs_error *err)
{
    if (system->nmodules > UAVS_MOST_MODULES) {
        return uavs_fail(err, UAVS_EINPUT, system->where, "%s has %zu modules; the limit is %d",
                         system->name, system->nmodules, UAVS_MOST_MODULES);
    }
    enum uavs_status periods = uavs_link_periods(graph, system, err);
    UAVS_TRY(uavs_first_failure(periods, uavs_link_order(system, err)));
    UAVS_TRY(enrol(graph, system, err));
    UAVS_TRY(uavs_link_layout(graph, system, err));
    return uavs_link_schedule(graph, system, fusions, nfusions, err);
}

enum uavs_status uavs_graph_link(struct uavs_graph *graph, const struct uavs_fusion *const *fusions,
                                 size_t nfusions, struct uavs_error *err)
{
    if (graph->nsystems > 0) {
        qsort(graph->systems, graph->nsystems, sizeof *graph->systems, by_name_and_worlds_last);
    }
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < graph->nsystems; i++) {
        struct uavs_system *system = graph->systems[i];
        system->index = (uint32_t)i;
        if (!uavs_index_put(&graph->arena, &graph->places, system->name, i)) {
            return uavs_no_memory(err);
        }
        system->key = uavs_hash_text(0, system->name);
        status = uavs_first_failure(status, link_system(graph, system, fusions, nfusions, err));
    }
    for (size_t i = 0; i < graph->nmodules; i++) {
        struct uavs_module *module = graph->modules[i];
        if (module->kind->prepare) {
            status = uavs_first_failure(status, module->kind->prepare(module, &graph->arena, err));
        }
    }
    return status == UAVS_OK ? uavs_link_convoys(graph, err) : status;
}

void uavs_graph_free(struct uavs_graph *graph)
{
    uavs_arena_free(&graph->arena);
    *graph = (struct uavs_graph){0};
}
