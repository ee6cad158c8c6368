/* Makes a study again from its result file. It reads no file but the logs, maps and snapshot that
 * were not embedded, and those only from the folders that are searched. */
#ifndef UAVS_API_RERUN_RERUN_H
#define UAVS_API_RERUN_RERUN_H

#include "base/file.h"
#include "store/recipe.h"
#include "study/study.h"

struct uavs_rerun {
    /* The caller sets these, and leaves the rest {0}. */
    const struct uavs_results *results;
    const char *const *folders; /* searched before that of the results */
    size_t nfolders;
    const char *output; /* refused if it is a file that is found; or NULL */
    bool embeds;        /* the new results are to hold the logs, maps and snapshot */
    bool continues;     /* the new runs stand beside the stored ones, so no plug-in may differ */

    struct uavs_arena arena;
    struct uavs_spec spec;
    struct uavs_recording recording;
    struct uavs_snapshot *snapshot; /* or NULL */
    struct uavs_sweeps sweeps;
};

/* Each of these two fills a study, which is then ready for uavs_study_open. The caller has set its
 * registry and what it is to store, and frees the rerun after it, whether or not this succeeds. */

/* The study as it was, but for pruning. */
enum uavs_status uavs_rerun_study(struct uavs_rerun *rerun, struct uavs_study *study,
                                  struct uavs_error *err);

/* The smallest study that has the stored `run`, as its run `renumbered`: one replication, with the
 * cell's values as overrides and, for a future, its fork with the futures up to it. */
enum uavs_status uavs_rerun_one(struct uavs_rerun *rerun, struct uavs_study *study, uint64_t run,
                                uint64_t *renumbered, struct uavs_error *err);

void uavs_rerun_free(struct uavs_rerun *rerun);

/* The numbers of a file's runs, with those that failed or were pruned, are from `first` to below
 * `end`. */
struct uavs_run_span {
    uint64_t first, end;
};
struct uavs_run_span uavs_stored_span(const struct uavs_results *results);

/* For the end of a message about a mismatch: whether the release differs. NULL without memory. */
const char *uavs_release_note(const struct uavs_results *results, struct uavs_arena *arena);

/* A copy of a text of the run's row in `table`, or NULL if it has no row there. */
enum uavs_status uavs_run_text(const struct uavs_stored_table *table, uint64_t run,
                               const char *column, struct uavs_arena *arena, const char **text,
                               struct uavs_error *err);

#endif
