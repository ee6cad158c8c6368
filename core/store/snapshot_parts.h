/* What the writer and the reader of snapshots agree on: the tables that a model's state makes. */
#ifndef UAVS_STORE_SNAPSHOT_PARTS_H
#define UAVS_STORE_SNAPSHOT_PARTS_H

#include "engine/state.h"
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
    size_t pool;    /* in state->pools */
    struct uavs_part_column *columns;
    size_t ncolumns;
};

struct uavs_fact {
    const char *name, *value;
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

/* The fingerprint, with the parts of the state that it leaves out. */
uint64_t uavs_snapshot_checksum(const struct uavs_state *state);

/* The name and digest of each track that a spec replays. False when memory runs out. */
bool uavs_snapshot_tracks(struct uavs_facts *tracks, const struct uavs_spec *spec,
                          struct uavs_arena *arena);

#endif
