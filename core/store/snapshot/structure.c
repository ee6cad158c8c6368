/* Whether a snapshot's numbers mean in this model what they meant in their own, which may be that
 * of an earlier release. */
#include "base/version.h"
#include "engine/entity.h"
#include "store/snapshot/reader.h"

enum uavs_status uavs_snapshot_misfit(const struct uavs_snapshot *snapshot,
                                      struct uavs_difference fact, struct uavs_error *err)
{
    bool same_release = strcmp(snapshot->version, UAVS_VERSION) == 0;
    return uavs_snapshot_refuse(
        snapshot, err, "%s differs (in the snapshot: %s; in this model: %s); resume it with %s%s",
        fact.name, fact.there ? fact.there : "absent", fact.here ? fact.here : "absent",
        same_release ? "its own scenario and settings" : "uavs ",
        same_release ? "" : snapshot->version);
}

static bool index_facts(struct uavs_arena *arena, struct uavs_facts facts, struct uavs_index *index)
{
    bool kept = true;
    for (size_t i = 0; kept && i < facts.count; i++) {
        kept = uavs_index_put(arena, index, facts.items[i].name, i);
    }
    return kept;
}

/* Events and pools refer to systems and modules by their places, so these must be the same ones in
 * the same order. */
static bool find_misfit(const struct uavs_stored_structure *there, struct uavs_facts here,
                        const struct uavs_index *places, struct uavs_difference *misfit)
{
    size_t earliest = 0;
    for (const struct uavs_fact *fact = here.items; fact < here.items + here.count; fact++) {
        if (!fact->rigid) {
            continue;
        }
        size_t at = uavs_index_find(&there->places, fact->name);
        bool is_there = at != SIZE_MAX;
        *misfit = (struct uavs_difference){
            fact->name, is_there ? there->facts.items[at].value : NULL, fact->value};
        if (!is_there || strcmp(misfit->there, misfit->here) != 0) {
            return true;
        }
        if (at < earliest) {
            misfit->here = "the same, in another place";
            return true;
        }
        earliest = at;
    }
    for (size_t i = 0; i < there->facts.count; i++) {
        const struct uavs_fact *fact = &there->facts.items[i];
        if (uavs_index_find(places, fact->name) == SIZE_MAX) {
            *misfit = (struct uavs_difference){fact->name, fact->value, NULL};
            return true;
        }
    }
    return false;
}

enum uavs_status uavs_snapshot_structure(const struct uavs_snapshot *snapshot,
                                         struct uavs_parts *parts,
                                         struct uavs_stored_structure *stored,
                                         struct uavs_error *err)
{
    struct uavs_index places = {0};
    *stored = (struct uavs_stored_structure){0};
    if (!uavs_snapshot_facts(snapshot->reader, UAVS_SNAPSHOT_STRUCTURE, &stored->facts)) {
        return uavs_snapshot_damaged(snapshot, UAVS_SNAPSHOT_STRUCTURE, err);
    }
    if (!index_facts(&parts->arena, stored->facts, &stored->places) ||
        !index_facts(&parts->arena, parts->structure, &places)) {
        return uavs_no_memory(err);
    }
    struct uavs_difference misfit;
    return find_misfit(stored, parts->structure, &places, &misfit)
               ? uavs_snapshot_misfit(snapshot, misfit, err)
               : UAVS_OK;
}

/* Where a module's field is now, or -1. Its fact follows that of its module, by its place then. */
static int64_t find_field(const struct uavs_stored_structure *stored, const struct uavs_part *part,
                          uint64_t place)
{
    size_t at = uavs_index_find(&stored->places, part->name), length = strlen(part->name);
    if (place >= stored->facts.count - at - 1) {
        return -1;
    }
    const char *name = stored->facts.items[at + 1 + place].name;
    const struct uavs_kind *kind = part->module->kind;
    return strncmp(name, part->name, length) == 0 && name[length] == '.'
               ? uavs_field_find(kind->fields, kind->nfields, name + length + 1)
               : -1;
}

bool uavs_renumber_patches(const struct uavs_stored_structure *stored, struct uavs_parts *parts,
                           struct uavs_state *state)
{
    size_t nmodules = state->graph->nmodules;
    const struct uavs_part **by_module =
        uavs_arena_alloc(&parts->arena, nmodules, sizeof *by_module);
    for (size_t i = 0; by_module && i < parts->nparts; i++) {
        if (parts->parts[i].module) {
            by_module[parts->parts[i].module->index] = &parts->parts[i];
        }
    }
    const struct uavs_pool *pool = uavs_engine_pool(state, UAVS_PATCH_POOL);
    struct uavs_patch *patches = uavs_pool_records(pool);
    for (size_t i = 0; by_module && i < pool->count; i++) {
        if ((uint64_t)patches[i].module < nmodules) {
            patches[i].field =
                find_field(stored, by_module[patches[i].module], (uint64_t)patches[i].field);
        }
    }
    return by_module != NULL;
}
