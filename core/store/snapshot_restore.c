/* Fills a state from a snapshot. The kinds' indices are trusted because the model has the structure
 * that they were made for, and the checksum shows that they are the numbers that were written. */
#include <stdlib.h>

#include "base/version.h"
#include "engine/entity.h"
#include "engine/soundness.h"
#include "store/snapshot_reader.h"

enum { HEXADECIMAL = 16, MOST_SLOTS = 1 << 24 };

static enum uavs_status check_structure(const struct uavs_snapshot *snapshot,
                                        struct uavs_facts here, struct uavs_error *err)
{
    struct uavs_facts there;
    if (!uavs_snapshot_facts(snapshot->reader, UAVS_SNAPSHOT_STRUCTURE, &there)) {
        return uavs_snapshot_damaged(snapshot, UAVS_SNAPSHOT_STRUCTURE, err);
    }
    struct uavs_difference fact;
    if (!uavs_facts_differ(there, here, &fact)) {
        return UAVS_OK;
    }
    bool has_moved = fact.there && fact.here && strcmp(fact.there, fact.here) == 0;
    bool same_release = strcmp(snapshot->version, UAVS_VERSION) == 0;
    return uavs_snapshot_refuse(
        snapshot, err, "%s differs (in the snapshot: %s; in this model: %s); resume it with %s%s",
        fact.name, fact.there ? fact.there : "absent",
        has_moved   ? "the same, in another place"
        : fact.here ? fact.here
                    : "absent",
        same_release ? "its own scenario and settings" : "uavs ",
        same_release ? "" : snapshot->version);
}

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
                        const struct uavs_stored_table *table, struct uavs_state *state)
{
    const struct uavs_stored_column *stored = uavs_stored_find(table, column->about.name);
    uint64_t *words = calloc(table->nrows + 1, sizeof *words);
    hid_t type = column->about.type == UAVS_STORED_REAL ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64;
    bool read = stored && words && uavs_snapshot_column(stored, type, words);
    for (size_t row = 0; read && row < table->nrows; row++) {
        memcpy(uavs_part_row(part, state, row, true) + column->offset * sizeof *words, &words[row],
               sizeof *words);
    }
    free(words);
    return read;
}

static bool fill_part(struct uavs_reader *reader, const struct uavs_part *part,
                      struct uavs_state *state)
{
    if (part->ncolumns == 0) {
        return true;
    }
    struct uavs_stored_table table;
    bool filled = uavs_snapshot_table(reader, part->path, &table) &&
                  make_rows(reader, part, state, table.nrows);
    for (size_t i = 0; filled && i < part->ncolumns; i++) {
        filled = fill_column(part, &part->columns[i], &table, state);
    }
    for (size_t row = 0; filled && part->is_roster && row < table.nrows; row++) {
        state->groups[part->system->index].vacant += !uavs_part_row(part, state, row, false);
    }
    return filled;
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

static bool has_hash(struct uavs_reader *reader, const char *name, uint64_t hash)
{
    const char *text = uavs_reader_text(reader, reader->file, name);
    return text && strtoull(text, NULL, HEXADECIMAL) == hash;
}

static enum uavs_status fill(const struct uavs_snapshot *snapshot, const struct uavs_parts *parts,
                             struct uavs_state *state, struct uavs_error *err)
{
    UAVS_TRY(check_structure(snapshot, parts->structure, err));
    uavs_state_reset(state, snapshot->luck);
    if (!fill_clock(snapshot, state)) {
        return uavs_snapshot_damaged(snapshot, "its root", err);
    }
    for (size_t i = 0; i < parts->nparts; i++) {
        if (!fill_part(snapshot->reader, &parts->parts[i], state)) {
            return uavs_snapshot_damaged(snapshot, parts->parts[i].path, err);
        }
    }
    if (!has_hash(snapshot->reader, "fingerprint", uavs_state_fingerprint(state)) ||
        !has_hash(snapshot->reader, "checksum", uavs_snapshot_checksum(state))) {
        return uavs_snapshot_refuse(snapshot, err,
                                    "the snapshot's numbers are not those that were written; copy "
                                    "it again, or take it again");
    }
    const char *flaw = uavs_state_flaw(state);
    return flaw ? uavs_snapshot_damaged(snapshot, flaw, err) : UAVS_OK;
}

enum uavs_status uavs_snapshot_restore(const struct uavs_snapshot *snapshot,
                                       struct uavs_state *state, struct uavs_error *err)
{
    struct uavs_parts parts;
    enum uavs_status status =
        uavs_parts_list(&parts, state) ? fill(snapshot, &parts, state, err) : uavs_no_memory(err);
    uavs_arena_free(&parts.arena);
    if (status != UAVS_OK) {
        uavs_state_reset(state, snapshot->luck);
    }
    return status;
}
