/* What the writer and the reader of snapshots agree on: the tables that a model's state makes. */
#ifndef UAVS_STORE_SNAPSHOT_PARTS_H
#define UAVS_STORE_SNAPSHOT_PARTS_H

#include "engine/state.h"
#include "model/patch.h"
#include "model/spec.h"
#include "store/results.h"

#define UAVS_SNAPSHOT_FORMAT "uavs-snapshot"
#define UAVS_SNAPSHOT_OVERRIDES "/study/overrides"
#define UAVS_SNAPSHOT_RESOURCES "/study/resources"
#define UAVS_SNAPSHOT_TRACKS "/study/tracks"
#define UAVS_SNAPSHOT_STRUCTURE "/structure"

enum { UAVS_SNAPSHOT_VERSION = 1 }; /* rises only when an older reader would misread a file */

struct uavs_part_column {
    struct uavs_stored_column about;
    size_t offset; /* 8-byte words from the start of a lane or a record */
};

/* A table whose rows are the slots of a system, or else the records of a pool. */
struct uavs_part {
    const char *path;
    const struct uavs_system *system;
    bool is_roster; /* the system's own table, which comes before those of its modules */
    const struct uavs_module *module; /* whose fields these are, or NULL */
    const char *name;                 /* of the fact that describes it */
    size_t pool;                      /* in state->pools */
    struct uavs_part_column *columns;
    size_t ncolumns;
};

struct uavs_fact {
    const char *name, *value;
    bool rigid; /* in a model's structure: no later release may add or change it */
};

struct uavs_facts {
    struct uavs_fact *items;
    size_t count;
};

struct uavs_parts {
    struct uavs_arena arena;
    struct uavs_part *parts;
    size_t nparts;
    struct uavs_facts structure; /* all that gives the numbers their meaning */
    bool failed;                 /* memory ran out */
};

/* False when memory runs out. Free the arena either way. */
bool uavs_parts_list(struct uavs_parts *parts, const struct uavs_state *state);

size_t uavs_part_rows(const struct uavs_part *part, const struct uavs_state *state);

/* Where a row begins, or NULL for a vacant slot unless `even_vacant`. */
unsigned char *uavs_part_row(const struct uavs_part *part, const struct uavs_state *state,
                             size_t row, bool even_vacant);

/* A row's number as it is stored. `words` is from uavs_part_row. */
uint64_t uavs_part_word(const unsigned char *words, const struct uavs_part_column *column);

/* The checksum is the sum of these: one for the root and what the model was made from, and one for
 * each column. It depends on the file alone, so every release finds the same. Never change it. */
struct uavs_snapshot_origins {
    const struct uavs_resource *resources;
    size_t nresources;
    const struct uavs_override *overrides;
    size_t noverrides;
    struct uavs_facts structure;
};
uint64_t uavs_checksum_of_root(const struct uavs_state *state,
                               struct uavs_snapshot_origins origins);
uint64_t uavs_checksum_of_column(const struct uavs_part *part,
                                 const struct uavs_part_column *column,
                                 const struct uavs_state *state);

/* The name and digest of each track that a spec replays. False when memory runs out. */
bool uavs_snapshot_tracks(struct uavs_facts *tracks, const struct uavs_spec *spec,
                          struct uavs_arena *arena);

#endif
