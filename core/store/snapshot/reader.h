/* What opening and restoring a snapshot share. */
#ifndef UAVS_STORE_SNAPSHOT_READER_H
#define UAVS_STORE_SNAPSHOT_READER_H

#include "store/reader.h"
#include "store/snapshot/parts.h"
#include "store/snapshot/snapshot.h"

#define uavs_snapshot_refuse(snapshot, err, ...) \
    uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE((snapshot)->source), __VA_ARGS__)
#define uavs_snapshot_damaged(snapshot, part, err) \
    uavs_snapshot_refuse(snapshot, err,            \
                         "the snapshot is damaged at %s; copy it again, or take it again", part)

/* These give false for what is damaged. The reader's own messages speak of result files. */
bool uavs_snapshot_table(struct uavs_reader *reader, const char *path,
                         struct uavs_stored_table *table);
bool uavs_snapshot_column(const struct uavs_stored_column *column, hid_t type, void *values);
bool uavs_snapshot_facts(struct uavs_reader *reader, const char *path, struct uavs_facts *facts);

/* An attribute of the object at `path`, from 0 to `most`. */
bool uavs_snapshot_count(struct uavs_reader *reader, const char *path, const char *name,
                         uint64_t most, uint64_t *count);

/* Finds the first difference: a fact with its value `there` and `here`, either of which is NULL if
 * that side lacks it. False where there is none. */
struct uavs_difference {
    const char *name, *there, *here;
};
bool uavs_facts_differ(struct uavs_facts there, struct uavs_facts here,
                       struct uavs_difference *difference);

/* The structure of the model that a snapshot was taken of. */
struct uavs_stored_structure {
    struct uavs_facts facts;
    struct uavs_index places; /* by name */
};

/* Reads it, and refuses it unless `parts` has all of its facts, and the same rigid ones. */
enum uavs_status uavs_snapshot_structure(const struct uavs_snapshot *snapshot,
                                         struct uavs_parts *parts,
                                         struct uavs_stored_structure *stored,
                                         struct uavs_error *err);
enum uavs_status uavs_snapshot_misfit(const struct uavs_snapshot *snapshot,
                                      struct uavs_difference fact, struct uavs_error *err);

/* Makes restored patches name their fields by the places that those have now. False when memory
 * runs out. */
bool uavs_renumber_patches(const struct uavs_stored_structure *stored, struct uavs_parts *parts,
                           struct uavs_state *state);

#endif
