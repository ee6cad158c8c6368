/* Reads a result file (uavs-results(5)), in blocks, so that memory does not grow with its size.
 * Nothing in the file is trusted: every failure gives one message that names the file. */
#ifndef UAVS_STORE_RESULTS_H
#define UAVS_STORE_RESULTS_H

#include "base/error.h"
#include "base/index.h"
#include "model/outcome.h"
#include "model/patch.h"
#include "store/scope.h"

/* A good number of rows to read at a time. Any other works too. */
enum { UAVS_BLOCK_ROWS = 4096 };

enum uavs_stored_type {
    UAVS_STORED_REAL,  /* NaN for no value */
    UAVS_STORED_WHOLE, /* never empty */
    UAVS_STORED_TEXT,
};

enum uavs_stored_role {
    UAVS_STORED_OTHER, /* a fingerprint, a message, a stock trace column, or a role unknown here */
    UAVS_STORED_KEY,   /* run, rep, cell; fork_s, branch, future; t_s and a label */
    UAVS_STORED_PARAMETER,
    UAVS_STORED_METRIC,
    UAVS_STORED_SUCCESS, /* 0 or 1 */
    UAVS_STORED_ASKED,   /* a trace column that <trace fields> asks for */
};

struct uavs_stored_column {
    const char *name;
    const char *unit; /* "" for a pure number or text */
    enum uavs_stored_type type;
    enum uavs_stored_role role;
    const char *choices;          /* the words that 0, 1, 2... stand for; else NULL */
    struct uavs_dataset *dataset; /* the reader's own */
    bool share;                   /* a metric that is from 0 to 1 */
    enum uavs_worse worse;        /* of a metric */
};

/* A table that the file lacks has no columns and no rows. Any other has at least the columns that
 * are listed below, with `run`, `rep` and `cell` whole and every `cell` below `ncells`. */
struct uavs_stored_table {
    struct uavs_stored_column *columns;
    size_t ncolumns;
    struct uavs_index places; /* of the columns, by name */
    uint64_t nrows;
};

/* A swept parameter. `runs` has a column of the same name. */
struct uavs_swept {
    const char *name;
    const char *unit;
    const double *numbers;    /* by cell, in `unit`; NULL if the values are text */
    const char *const *texts; /* by cell, as --set would give them */
};

struct uavs_results {
    const char *source; /* for messages: the path, or "standard input" */

    const char *version;  /* of the uavs that wrote it */
    const char *scenario; /* its name */
    const char *digest;   /* of the files that the scenario was read from */
    const char *design;   /* its name; the rest is as in struct uavs_design */
    uint64_t design_size, runs_per_point;
    const char *const *factors;
    size_t nfactors;
    uint64_t npoints; /* the rows of a design that is a table */
    uint64_t seed;
    uint64_t first_replication;
    uint64_t replications; /* the most of any cell, with those that failed */
    struct uavs_scope scope;
    const char *identity; /* see store/identity.h; "" in a file that has none */
    const struct uavs_override *overrides;
    size_t noverrides;
    const char *unrepeatable; /* NULL, or why: "free-running" or "commanded from outside" */
    bool has_origin;
    struct uavs_geodetic origin;
    bool has_utc;
    int64_t start_utc_ns; /* Unix time at time 0 */

    /* With forks, uavs_run_key tells a history from a future. The branches and their judging are
     * also there without forks, if the scenario has a running <decision>. */
    struct uavs_forks forks;
    struct uavs_judging judging; /* its columns are numbers in `runs` */
    const char *continuation;    /* as in uavs_layout */
    uint64_t pruned;             /* futures that are in no table, by design */

    size_t ncells; /* 1 without a sweep */
    const struct uavs_swept *swept;
    size_t nswept;
    const char *const *flows; /* in order of name; model/outcome.h lists their columns */
    size_t nflows;
    bool complete; /* no run failed, or was left to another shard */

    /* Each table is in order of run. A run that failed is in `failures` alone. With forks,
     * `cell` is followed by fork_s (NaN for a history), branch ("") and future (NaN, as it is for
     * "actual"). */
    struct uavs_stored_table runs; /* run rep cell PARAMETER... METRIC... SUCCESS... fingerprint */
    struct uavs_stored_table failures; /* run rep cell message command */
    struct uavs_stored_table trace;    /* run t_s vehicle, and then as uavs_layout's trace */
    struct uavs_stored_table events;   /* run t_s vehicle kind detail */
    struct uavs_stored_table ends;     /* run flow side name, and UAVS_FLOW_FIGURES */

    struct uavs_reader *reader; /* the reader's own */
};

/* "-" is standard input. The file may be removed once it is open. On failure there is nothing to
 * close. */
enum uavs_status uavs_results_open(struct uavs_results *results, const char *path,
                                   struct uavs_error *err);
void uavs_results_close(struct uavs_results *results);

/* The run numbers that a file's study takes up, with those that failed or were pruned. */
uint64_t uavs_first_stored_run(const struct uavs_results *results);
uint64_t uavs_runs_planned(const struct uavs_results *results);
uint64_t uavs_runs_missing(const struct uavs_results *results);

/* The table of the uavs_record_type of that name: run, t_s, its label and its fields. Only
 * histories have rows. Never NULL. */
const struct uavs_stored_table *uavs_results_record(const struct uavs_results *results,
                                                    const char *name);

/* The column of that name, or NULL. */
const struct uavs_stored_column *uavs_stored_find(const struct uavs_stored_table *table,
                                                  const char *name);

/* Reads `count` rows from row `first` of a real or whole column. */
enum uavs_status uavs_stored_numbers(const struct uavs_stored_column *column, uint64_t first,
                                     size_t count, double *numbers, struct uavs_error *err);

/* The same for a text column. The texts are valid until that column is next read. */
enum uavs_status uavs_stored_texts(const struct uavs_stored_column *column, uint64_t first,
                                   size_t count, const char **texts, struct uavs_error *err);

/* Finds the rows of a table that belong to one run. `count` is 0 if there are none. */
enum uavs_status uavs_stored_rows_of(const struct uavs_stored_table *table, uint64_t run,
                                     uint64_t *first, uint64_t *count, struct uavs_error *err);

/* One flow's histogram in one row of `runs`: rising bins, each below UAVS_BINS. It is valid until
 * that flow is next read. Rows are fastest to read in order. */
enum uavs_status uavs_results_latencies(const struct uavs_results *results, size_t flow,
                                        uint64_t row, struct uavs_latencies *latencies,
                                        struct uavs_error *err);

/* The same for a row of `ends`. */
static inline enum uavs_status uavs_end_latencies(const struct uavs_results *results, uint64_t row,
                                                  struct uavs_latencies *latencies,
                                                  struct uavs_error *err)
{
    return uavs_results_latencies(results, results->nflows, row, latencies, err);
}

#endif
