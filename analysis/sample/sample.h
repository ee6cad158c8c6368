/* The runs of one or more result files, sorted into the groups that tables have rows for. A group
 * is a sweep cell of one file or, when the files are pooled, of all that have that cell. Each
 * branch of each fork is a group of its own, after those of all histories. */
#ifndef UAVS_ANALYSIS_SAMPLE_SAMPLE_H
#define UAVS_ANALYSIS_SAMPLE_SAMPLE_H

#include "analysis/estimators/quantiles.h"
#include "analysis/print/table.h"
#include "store/results.h"

struct uavs_source {
    const char *label;
    const struct uavs_results *results;
    size_t *groups; /* see uavs_source_group; set by uavs_sample_group */
    size_t ngroups;
    uint32_t *sorted; /* by run: 1 more than a group that overrules `groups`, or 0; or NULL */
};

#define UAVS_NO_GROUP ((size_t)UINT32_MAX - 1) /* of a run that has been left out */

/* A swept parameter's value. `text` is NULL in a file that does not sweep it. */
struct uavs_setting {
    const char *text;
    double number; /* NaN if it is not one */
    bool is_range; /* of a drawn parameter's values; `number` is its middle */
};

struct uavs_run_group {
    const struct uavs_source *source; /* the first, when pooled */
    struct uavs_setting *settings;    /* by key */
    bool forked;
    size_t history;      /* the group that it was forked from, or else itself */
    size_t fork, branch; /* in that source's forks */
};

/* Distinct names, in order of first mention. They are not copied. */
struct uavs_names {
    const char **items;
    size_t count;
};

struct uavs_sample {
    struct uavs_source *sources;
    size_t nsources;
    bool pooled;
    bool labelled; /* the user named a source, so even one alone is shown */
    double confidence;
    struct uavs_quantiles quantiles; /* none for the usual ones */
    double deadline_ms;              /* 0 for each flow's own */
    const char *side;           /* "sender" or "receiver", for a latency table of each; or NULL */
    uint64_t replication_limit; /* unless 0, only so many of each file's replicates are visited */

    /* Set by uavs_sample_group. The arena also holds whatever is worked out from the sample. */
    struct uavs_arena arena;
    const struct uavs_swept **keys; /* each parameter that some file sweeps; fork_s and branch */
    size_t nkeys;
    struct uavs_run_group *groups;
    size_t ngroups;
    struct uavs_names flows;
    struct uavs_names criteria;
    size_t nparameters, nhistories; /* the keys and the groups that are not of forks */
    size_t nforked;
    bool joins_cells;  /* a group may have several runs of one replication */
    bool splits_cells; /* runs were left out by their own values, and not by their cell's */
};

/* A file's independent replications. Those of a base point of Saltelli's design count as one, here
 * and wherever the runs of one replication are spoken of. */
static inline uint64_t uavs_replicates_of(const struct uavs_results *results)
{
    return (results->replications + results->runs_per_point - 1) / results->runs_per_point;
}

/* Refuses to pool a run twice, and warns of pooling different studies. Free the sample whether or
 * not this succeeds. */
enum uavs_status uavs_sample_group(struct uavs_sample *sample, struct uavs_error *err);
void uavs_sample_free(struct uavs_sample *sample);

/* The part of that which refuses. */
enum uavs_status uavs_sample_refuse_duplicates(const struct uavs_sample *sample,
                                               struct uavs_error *err);

bool uavs_same_settings(const struct uavs_setting *a, const struct uavs_setting *b, size_t count);

/* The key of this name if every group has a value for it, and else SIZE_MAX. */
size_t uavs_always_swept(const struct uavs_sample *sample, const char *name);

/* Whether `keys` and `groups` take in the forks, as they do at first, or end with the histories. */
void uavs_sample_show_forks(struct uavs_sample *sample, bool shown);

/* The group that a run belongs to, or UAVS_NO_GROUP. */
size_t uavs_source_group(const struct uavs_source *source, struct uavs_run_key key);

/* The key of a number from a `run` column. */
struct uavs_run_key uavs_stored_key(const struct uavs_results *results, double run);

/* Gives the name's place, which is new if need be, or SIZE_MAX when memory runs out. */
size_t uavs_names_add(struct uavs_arena *arena, struct uavs_names *names, const char *name);

/* Adds the names of the columns of `runs` that have this role. */
enum uavs_status uavs_sample_names(struct uavs_sample *sample, enum uavs_stored_role role,
                                   struct uavs_names *names, struct uavs_error *err);

/* The first column of `runs` with this name, in any file, or NULL. */
const struct uavs_stored_column *uavs_sample_find(const struct uavs_sample *sample,
                                                  const char *name);

/* Whether a group's runs can have this column. */
bool uavs_group_has(const struct uavs_sample *sample, size_t group, const char *name);

/* Whether tables and legends must say which file a group is from. */
bool uavs_sample_shows_source(const struct uavs_sample *sample);

/* Whether a group can have several histories. */
bool uavs_sample_is_replicated(const struct uavs_sample *sample);

/* Whether every group can have several runs of one replication. */
bool uavs_sample_joins_runs(const struct uavs_sample *sample);

/* Whether a group's runs of one replication count together, as one replicate, because they share
 * their luck. If it holds for a group, it does for all later ones. */
bool uavs_group_is_clustered(const struct uavs_sample *sample, size_t group);

struct uavs_quantiles uavs_sample_quantiles(const struct uavs_sample *sample);

/* What a table or a figure cannot do without. */
enum uavs_need {
    UAVS_NEED_FLOW,
    UAVS_NEED_CRITERION,
    UAVS_NEED_TRACE,
    UAVS_NEED_EVENTS,
    UAVS_NEED_BRANCHES, /* forks, or else decisions */
    UAVS_NEED_DECISIONS,
    UAVS_NEED_TWIN,
    UAVS_NEED_TWIN_DETAIL, /* its predictions and fits, and not its scores alone */
    UAVS_NEED_TIMING,
};

/* Whether any file has it. */
bool uavs_sample_has(const struct uavs_sample *sample, enum uavs_need need);

/* Says of each file that lacks it how to get it: as a warning, or as an error if all do. */
enum uavs_status uavs_sample_need(const struct uavs_sample *sample, enum uavs_need need,
                                  struct uavs_error *err);

struct uavs_sampled_run {
    const struct uavs_results *results;
    uint64_t row; /* of results->runs */
    uint64_t run;
    struct uavs_run_key key;
    size_t group;
    uint64_t history;     /* shared by the runs of one replication, and by none of another file */
    const double *values; /* of the columns that were asked for */
};

/* All but the row and the values, for a number from a `run` column of one of the sources. */
struct uavs_sampled_run uavs_sampled_run(const struct uavs_sample *sample, size_t source,
                                         double run);

/* Whether the run is past the sample's replication_limit. */
static inline bool uavs_sample_ends_before(const struct uavs_sample *sample,
                                           const struct uavs_sampled_run *run)
{
    uint64_t replication = run->key.replication - run->results->first_replication;
    return sample->replication_limit > 0 &&
           replication / run->results->runs_per_point >= sample->replication_limit;
}

typedef enum uavs_status uavs_run_visitor(void *context, const struct uavs_sampled_run *run,
                                          struct uavs_error *err);

/* Visits, in order, every run that is in a group, of the files that have the first of these
 * columns. */
enum uavs_status uavs_sample_visit(const struct uavs_sample *sample, struct uavs_names columns,
                                   uavs_run_visitor *visit, void *context, struct uavs_error *err);

#endif
