/* Fills a state from a snapshot. The structure gives the numbers their meaning, the checksum shows
 * that they are those that were written, and the audit that they are safe to step. */
#include <stdlib.h>

#include "engine/entity.h"
#include "engine/soundness.h"
#include "store/snapshot/reader.h"

enum { HEXADECIMAL = 16, MOST_SLOTS = 1 << 24 };

struct restoring {
    const struct uavs_snapshot *snapshot;
    struct uavs_state *state;
    struct uavs_parts parts;
    struct uavs_stored_structure stored;
    uint64_t checksum;                /* of the columns so far */
    const struct uavs_module **grown; /* those that have gained fields since the snapshot */
    size_t ngrown;
};

static bool make_slots(struct uavs_reader *reader, const struct uavs_part *part,
                       struct uavs_state *state, uint64_t count)
{
    struct uavs_group *group = &state->groups[part->system->index];
    uint64_t spawned;
    if (!uavs_snapshot_count(reader, part->path, "spawned", UINT32_MAX, &spawned) ||
        count > spawned || count > MOST_SLOTS || !uavs_group_reserve(group, part->system, count)) {
        return false;
    }
    if (count > 0) {
        memset(group->blocks, 0, group->capacity * part->system->stride * sizeof(double));
    }
    group->count = count;
    group->spawned = (uint32_t)spawned;
    return true;
}

static bool make_rows(struct uavs_reader *reader, const struct uavs_part *part,
                      struct uavs_state *state, uint64_t count)
{
    if (part->is_roster) {
        return make_slots(reader, part, state, count);
    }
    if (part->system) {
        return count == uavs_part_rows(part, state);
    }
    state->pools[part->pool].count = 0;
    return count == 0 || uavs_pool_extend(state, &state->pools[part->pool], count);
}

static bool fill_column(const struct uavs_part *part, const struct uavs_part_column *column,
                        const struct uavs_stored_column *stored, struct uavs_state *state)
{
    size_t nrows = uavs_part_rows(part, state);
    uint64_t *words = calloc(nrows + 1, sizeof *words);
    hid_t type = column->about.type == UAVS_STORED_REAL ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64;
    bool read = words && uavs_snapshot_column(stored, type, words);
    for (size_t row = 0; read && row < nrows; row++) {
        memcpy(uavs_part_row(part, state, row, true) + column->offset * sizeof *words, &words[row],
               sizeof *words);
    }
    free(words);
    return read;
}

static bool fill_columns(struct restoring *restoring, const struct uavs_part *part,
                         const struct uavs_stored_table *table)
{
    struct uavs_state *state = restoring->state;
    for (size_t i = 0; i < part->ncolumns; i++) {
        const struct uavs_part_column *column = &part->columns[i];
        const struct uavs_stored_column *stored = uavs_stored_find(table, column->about.name);
        if (stored && !fill_column(part, column, stored, state)) {
            return false;
        }
        restoring->checksum += stored ? uavs_checksum_of_column(part, column, state) : 0;
    }
    for (size_t row = 0; part->is_roster && row < table->nrows; row++) {
        state->groups[part->system->index].vacant += !uavs_part_row(part, state, row, false);
    }
    return true;
}

/* The first stored column that the part lacks, or NULL. */
static const char *find_stray(const struct uavs_part *part, const struct uavs_stored_table *table)
{
    for (size_t i = 0; i < table->ncolumns; i++) {
        size_t at = 0;
        while (at < part->ncolumns &&
               strcmp(part->columns[at].about.name, table->columns[i].name) != 0) {
            at++;
        }
        if (at == part->ncolumns) {
            return table->columns[i].name;
        }
    }
    return NULL;
}

/* Gives the new fields their defaults. The stored ones are then written over theirs. */
static bool grow(struct restoring *restoring, const struct uavs_module *module)
{
    struct uavs_batch batch = uavs_batch_of(restoring->state, module);
    UAVS_EACH (self, &batch) {
        uavs_fill_fields(&self);
    }
    const struct uavs_module **last =
        UAVS_APPEND(&restoring->parts.arena, restoring->grown, restoring->ngrown);
    if (last) {
        *last = module;
    }
    return last != NULL;
}

static enum uavs_status fill_part(struct restoring *restoring, const struct uavs_part *part,
                                  struct uavs_error *err)
{
    const struct uavs_snapshot *snapshot = restoring->snapshot;
    struct uavs_stored_table table;
    if (uavs_index_find(&restoring->stored.places, part->name) == SIZE_MAX) {
        return UAVS_OK; /* a new pool, which stays as its kind's `reset` left it */
    }
    if (!uavs_snapshot_table(snapshot->reader, part->path, &table)) {
        return uavs_snapshot_damaged(snapshot, part->path, err);
    }
    const char *stray = find_stray(part, &table);
    if (stray) {
        return uavs_snapshot_misfit(snapshot, (struct uavs_difference){part->name, stray, NULL},
                                    err);
    }
    if (part->module && table.ncolumns < part->ncolumns && !grow(restoring, part->module)) {
        return uavs_no_memory(err);
    }
    bool filled =
        table.ncolumns == 0 || (make_rows(snapshot->reader, part, restoring->state, table.nrows) &&
                                fill_columns(restoring, part, &table));
    return filled ? UAVS_OK : uavs_snapshot_damaged(snapshot, part->path, err);
}

static bool fill_clock(const struct uavs_snapshot *snapshot, struct uavs_state *state)
{
    struct uavs_reader *reader = snapshot->reader;
    uint64_t ticks, how, fork_ns;
    if (!uavs_snapshot_count(reader, "/", "ticks", INT64_MAX, &ticks) ||
        !uavs_snapshot_count(reader, "/", "forking", UAVS_BLIND_FUTURE, &how) ||
        !uavs_snapshot_count(reader, "/", "fork_ns", INT64_MAX, &fork_ns)) {
        return false;
    }
    state->now_ns = snapshot->time_ns;
    state->ticks = (int64_t)ticks;
    state->fork = (struct uavs_fork){(enum uavs_forking)how, (int64_t)fork_ns};
    return true;
}

static bool has_checksum(const struct restoring *restoring)
{
    const struct uavs_snapshot *snapshot = restoring->snapshot;
    const struct uavs_snapshot_origins origins = {snapshot->resources, snapshot->nresources,
                                                  snapshot->overrides, snapshot->noverrides,
                                                  restoring->stored.facts};
    const char *text = uavs_reader_text(snapshot->reader, snapshot->reader->file, "checksum");
    return text && strtoull(text, NULL, HEXADECIMAL) ==
                       restoring->checksum + uavs_checksum_of_root(restoring->state, origins);
}

/* A new field may be one that follows from the parameters. */
static void tune_grown(const struct restoring *restoring)
{
    for (size_t i = 0; i < restoring->ngrown; i++) {
        struct uavs_batch batch = uavs_batch_of(restoring->state, restoring->grown[i]);
        UAVS_EACH (self, &batch) {
            if (self.module->kind->tune) {
                self.module->kind->tune(&self);
            }
        }
    }
}

static enum uavs_status fill(struct restoring *restoring, struct uavs_error *err)
{
    const struct uavs_snapshot *snapshot = restoring->snapshot;
    struct uavs_state *state = restoring->state;
    UAVS_TRY(uavs_snapshot_structure(snapshot, &restoring->parts, &restoring->stored, err));
    uavs_state_reset(state, snapshot->luck);
    if (!fill_clock(snapshot, state)) {
        return uavs_snapshot_damaged(snapshot, "its root", err);
    }
    for (size_t i = 0; i < restoring->parts.nparts; i++) {
        UAVS_TRY(fill_part(restoring, &restoring->parts.parts[i], err));
    }
    if (!has_checksum(restoring)) {
        return uavs_snapshot_refuse(snapshot, err,
                                    "the snapshot's numbers are not those that were written; copy "
                                    "it again, or take it again");
    }
    if (!uavs_renumber_patches(&restoring->stored, &restoring->parts, state)) {
        return uavs_no_memory(err);
    }
    struct uavs_flaw flaw;
    enum uavs_status status = uavs_state_audit(state, &flaw);
    if (status != UAVS_OK) {
        return status == UAVS_ENOMEM ? uavs_no_memory(err)
                                     : uavs_snapshot_damaged(snapshot, flaw.text, err);
    }
    tune_grown(restoring);
    return UAVS_OK;
}

enum uavs_status uavs_snapshot_restore(const struct uavs_snapshot *snapshot,
                                       struct uavs_state *state, struct uavs_error *err)
{
    struct restoring restoring = {snapshot, .state = state};
    enum uavs_status status =
        uavs_parts_list(&restoring.parts, state) ? fill(&restoring, err) : uavs_no_memory(err);
    uavs_arena_free(&restoring.parts.arena);
    if (status != UAVS_OK) {
        uavs_state_reset(state, snapshot->luck);
    }
    return status;
}
