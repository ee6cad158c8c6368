#include "engine/audit.h"

void *uavs_audit_room(struct uavs_audit *audit, size_t count, size_t size)
{
    void *room = uavs_arena_alloc(&audit->arena, count + 1, size);
    audit->out_of_memory |= !room;
    return room;
}

bool uavs_audit_fields(struct uavs_audit *audit, const struct uavs_batch *batch, int field,
                       double least, double most)
{
    UAVS_EACH (self, batch) {
        if (!uavs_audit_field(audit, &self, field, least, most)) {
            return false;
        }
    }
    return true;
}

bool uavs_audit_members(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_system *system = batch->module->system;
    const struct uavs_group *group = &batch->state->groups[system->index];
    return uavs_audit_that(audit, group, group->spawned <= system->count);
}

bool uavs_audit_histogram(struct uavs_audit *audit, const struct uavs_pool *pool)
{
    const int64_t *counts = uavs_pool_records(pool);
    bool sound = true;
    for (size_t i = 0; sound && i < pool->count; i++) {
        sound = uavs_audit_count(audit, &counts[i]);
    }
    return sound;
}

bool uavs_audit_module(struct uavs_audit *audit, const int64_t *index, const struct uavs_kind *kind)
{
    const struct uavs_graph *graph = audit->state->graph;
    return uavs_audit_index(audit, index, graph->nmodules) &&
           uavs_audit_that(audit, index, graph->modules[*index]->kind == kind);
}
