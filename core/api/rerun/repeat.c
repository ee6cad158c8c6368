#include "api/rerun/repeat.h"

#include <inttypes.h>

#include "analysis/listing.h"

static enum uavs_status choose_run(struct uavs_repeat *repeat, struct uavs_error *err)
{
    const struct uavs_results *stored = &repeat->stored;
    if (stored->unrepeatable) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(stored->source),
                         "its run was %s, and so is not repeatable; fly its scenario "
                         "again without --free-running or --mavlink",
                         stored->unrepeatable);
    }
    if (repeat->run != UAVS_EVERY_RUN) {
        return UAVS_OK;
    }
    struct uavs_run_span span = uavs_stored_span(stored);
    if (span.end - span.first > 1) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(stored->source),
                         "it has several runs; give --run from %" PRIu64 " to %" PRIu64, span.first,
                         span.end - 1);
    }
    repeat->run = span.first;
    return UAVS_OK;
}

static bool would_replace_an_input(const struct uavs_provenance *study, const char *output)
{
    bool replaces = study->resumption.path && uavs_would_replace(study->resumption.path, output);
    for (size_t i = 0; i < study->nlogs; i++) {
        replaces |= uavs_would_replace(study->logs[i].log.path, output);
    }
    return replaces;
}

enum uavs_status uavs_repeat_open(struct uavs_repeat *repeat, struct uavs_study *study,
                                  struct uavs_error *err)
{
    const struct uavs_results *stored = repeat->rerun.results = &repeat->stored;
    UAVS_TRY(uavs_results_open(&repeat->stored, repeat->path, err));
    UAVS_TRY(choose_run(repeat, err));
    UAVS_TRY(uavs_run_text(&stored->failures, repeat->run, "message", &repeat->rerun.arena,
                           &repeat->failure, err));
    if (repeat->failure) {
        uavs_warn(err, UAVS_IN_FILE(stored->source), "run %" PRIu64 " is stored as failed: %s",
                  repeat->run, repeat->failure);
    }
    UAVS_TRY(uavs_rerun_one(&repeat->rerun, study, repeat->run, &repeat->renumbered, err));
    if (would_replace_an_input(&study->provenance, repeat->snapshot)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(repeat->snapshot),
                         "the stored run needs this file; give --snapshot another name");
    }
    return UAVS_OK;
}

const char *uavs_repeat_absence(const struct uavs_repeat *repeat)
{
    const struct uavs_results *stored = &repeat->stored;
    struct uavs_run_key key = uavs_run_key(&stored->forks, stored->ncells, repeat->run);
    if (repeat->failure) {
        return "had failed";
    }
    if (stored->scope.shards > 0 && !uavs_scope_holds(&stored->scope, stored->ncells, key)) {
        return "is of another shard";
    }
    return stored->pruned > 0 && key.forked ? "was pruned" : "was not flown";
}

void uavs_repeat_free(struct uavs_repeat *repeat)
{
    uavs_rerun_free(&repeat->rerun);
    uavs_results_close(&repeat->stored);
}
