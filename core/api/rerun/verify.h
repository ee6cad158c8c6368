/* Flies stored runs again, and compares them with what their file says. */
#ifndef UAVS_API_RERUN_VERIFY_H
#define UAVS_API_RERUN_VERIFY_H

#include "analysis/divergence.h"
#include "analysis/sample/sample.h"
#include "api/rerun/rerun.h"

struct uavs_check {
    const char *fingerprints[2]; /* NULL for a run that did not finish */
    const char *mismatch;        /* for people: how they differ, or why the rerun failed; or NULL */
    struct uavs_divergence divergence;
};

/* Compares a stored run with its rerun. The texts are in `arena`. */
enum uavs_status uavs_check_run(const struct uavs_stored_run pair[2], struct uavs_arena *arena,
                                struct uavs_check *check, struct uavs_error *err);

/* Opens the results of a study that has been flown, and leaves no file. `stop` may be NULL. */
enum uavs_status uavs_fresh_results(struct uavs_study *study, const volatile sig_atomic_t *stop,
                                    struct uavs_results *fresh, struct uavs_error *err);

struct uavs_verification {
    const struct uavs_registry *registry;
    struct uavs_names folders; /* of logs and snapshots */
    const char *output;        /* which must not be one of those; or NULL */
    uint64_t run;              /* or UAVS_EVERY_RUN, for a sample */
    uint64_t sample_size;      /* at most so many finished runs of each file */
    size_t workers;
    struct uavs_watcher watcher;
    const struct uavs_escort *sessions; /* for a scenario with nodes: one for each worker */
    size_t nsessions;

    uint64_t mismatched, unrepeatable; /* so far */
};

/* The number of runs of a file that are flown. */
uint64_t uavs_verification_size(const struct uavs_verification *verification,
                                const struct uavs_results *results);

void uavs_verification_columns(struct uavs_table *table);

/* Adds a row for each run that it flies. The same file gives the same sample. A mismatch is
 * counted, and is no failure. Neither is a free-running run, which is not flown. */
enum uavs_status uavs_verify(struct uavs_verification *verification,
                             const struct uavs_source *source, struct uavs_table *table,
                             struct uavs_error *err);

#endif
