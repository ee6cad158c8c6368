/* Reading HDF5 that may be damaged: attributes, groups and tables, each checked before its use. */
#ifndef UAVS_STORE_READER_H
#define UAVS_STORE_READER_H

#include "store/format.h"

/* Bytes. Reading one value inflates its whole chunk, so this bounds the memory of a read. */
enum { UAVS_LARGEST_CHUNK = 64 * 1024 * 1024 };

struct uavs_dataset {
    struct uavs_reader *reader;
    const char *path;
    hid_t id; /* invalid for one that is opened for each read */
    uint64_t nrows;
    uint64_t chunk_rows; /* 0 without chunks */
    size_t width;        /* of a text; 0 for numbers */
    uint64_t bound;      /* unless 0, every number must be from 0 to below this */
    char *texts;         /* those last read */
    size_t capacity;
    struct uavs_dataset *next;
};

struct uavs_named_table {
    const char *name;
    struct uavs_stored_table table;
};

struct uavs_reader {
    struct uavs_arena arena; /* owns the reader too */
    const char *source;
    hid_t file;
    struct uavs_dataset *datasets;
    size_t nopen; /* of those */
    struct uavs_flow_reader *flows;
    struct uavs_named_table *records;
    size_t nrecords;
};

/* The error for a part of the file, such as "/runs/rep", that is not as it should be. */
#define uavs_damaged(reader, part, err)                                            \
    uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE((reader)->source),                    \
              "the result file is damaged at %s; copy it again, or run the study " \
              "again",                                                             \
              part)

/* Opens "-", a pipe or a file, and tells a truncated file from one that is not HDF5. */
enum uavs_status uavs_reader_open(struct uavs_reader *reader, const char *path,
                                  struct uavs_error *err);

/* Attributes. These give NULL or false where there is none of that type. */
const char *uavs_reader_text(struct uavs_reader *reader, hid_t object, const char *name);
bool uavs_reader_number(hid_t object, const char *name, hid_t type, void *number);

/* The names in a group, in the order of their making. A group that is not there has none. */
enum uavs_status uavs_reader_list(struct uavs_reader *reader, const char *group,
                                  const char ***names, size_t *count, struct uavs_error *err);

enum uavs_status uavs_reader_column(struct uavs_reader *reader, const char *group, const char *name,
                                    struct uavs_stored_column *column, struct uavs_error *err);

/* Every column of a group. They must have one length. */
enum uavs_status uavs_reader_table(struct uavs_reader *reader, const char *group,
                                   struct uavs_stored_table *table, struct uavs_error *err);

/* Reads rows as the machine's `type`. */
enum uavs_status uavs_dataset_read(const struct uavs_dataset *dataset, uint64_t first, size_t count,
                                   hid_t type, void *values, struct uavs_error *err);

/* A whole column of text, to keep. */
enum uavs_status uavs_stored_all_texts(const struct uavs_stored_column *column,
                                       const char ***loaded, struct uavs_error *err);

/* Reads the forks and their judging, and checks them against results->runs. */
enum uavs_status uavs_forks_open(struct uavs_results *results, struct uavs_error *err);

/* Finds the flows, and checks them against results->runs. */
enum uavs_status uavs_flows_open(struct uavs_results *results, struct uavs_error *err);
void uavs_flows_close(struct uavs_results *results);

#endif
