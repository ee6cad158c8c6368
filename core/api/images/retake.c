#include "api/images/retake.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/listing.h"
#include "api/images/shooting.h"
#include "api/rerun/verify.h"

bool uavs_may_have_cameras(const struct uavs_results *results)
{
    static const char tag[] = "<camera";
    struct uavs_error unsaid = {0};
    struct uavs_recipe recipe;
    bool read = uavs_recipe_read(&recipe, results, &unsaid) == UAVS_OK, found = false;
    for (size_t i = 0; read && i < recipe.nresources && !found; i++) {
        const struct uavs_resource *file = &recipe.resources[i];
        found = file->bytes && memmem(file->bytes, file->size, tag, strlen(tag));
    }
    uavs_error_free(&unsaid);
    return found;
}

/* A stream can be read only once, so it is not looked into. A missing file decides nothing, so that
 * the error is about it. */
bool uavs_have_only_images(const char *const paths[2])
{
    if (uavs_is_folder(paths[0]) || uavs_is_folder(paths[1])) {
        return true;
    }
    bool cameras = !uavs_is_standard(paths[0]) && !uavs_is_standard(paths[1]), traces = true;
    for (size_t side = 0; side < 2 && cameras; side++) {
        struct stat status;
        if (stat(paths[side], &status) != 0) {
            continue;
        }
        struct uavs_results results = {0};
        struct uavs_error unsaid = {0};
        cameras = S_ISREG(status.st_mode) &&
                  uavs_results_open(&results, paths[side], &unsaid) == UAVS_OK &&
                  uavs_may_have_cameras(&results);
        traces &= results.trace.ncolumns > 0;
        uavs_results_close(&results);
        uavs_error_free(&unsaid);
    }
    return cameras && !traces;
}

static enum uavs_status choose_run(const struct uavs_results *results, uint64_t *run,
                                   struct uavs_error *err)
{
    struct uavs_where at = UAVS_IN_FILE(results->source);
    if (results->unrepeatable) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "its run was %s, and so cannot be flown again; compare the folders of "
                         "uavs-run --images",
                         results->unrepeatable);
    }
    if (results->forks.count > 0) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "images show one history, and it has forks; fly it without --fork-at");
    }
    struct uavs_run_span span = uavs_stored_span(results);
    if (*run == UAVS_EVERY_RUN && span.end - span.first > 1) {
        uavs_warn(err, at,
                  "it has several runs, and run %" PRIu64 " is compared; choose with --run",
                  span.first);
    }
    *run = *run == UAVS_EVERY_RUN ? span.first : *run;
    return UAVS_OK;
}

static enum uavs_status check_flight(const struct uavs_stored_run pair[2], struct uavs_arena *arena,
                                     struct uavs_error *err)
{
    struct uavs_check check;
    UAVS_TRY(uavs_check_run(pair, arena, &check, err));
    if (check.fingerprints[0] && !check.mismatch) {
        return UAVS_OK;
    }
    const char *cause = check.fingerprints[0] ? uavs_release_note(pair->results, arena)
                                              : "it is not stored as finished";
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(pair->results->source),
                     "run %" PRIu64 " does not fly again as stored, so its images are unknown; %s",
                     pair->run, cause ? cause : "");
}

static enum uavs_status fly(struct uavs_rerun *rerun, struct uavs_study *study, uint64_t run,
                            struct uavs_results *fresh, struct uavs_error *err)
{
    struct uavs_stored_run pair[] = {{rerun->results, run}, {fresh, 0}};
    UAVS_TRY(uavs_rerun_one(rerun, study, run, &pair[1].run, err));
    UAVS_TRY(uavs_study_open(study, "-", 1, err));
    UAVS_TRY(uavs_study_fly_alone(study, err));
    UAVS_TRY(uavs_fresh_results(study, NULL, fresh, err));
    return check_flight(pair, &rerun->arena, err);
}

enum uavs_status uavs_retake_events(struct uavs_rerun *rerun, const struct uavs_registry *registry,
                                    uint64_t run, struct uavs_shots *shots, struct uavs_error *err)
{
    UAVS_TRY(choose_run(rerun->results, &run, err));
    struct uavs_escort escort = uavs_shooting_escort(shots);
    struct uavs_study study = {.registry = registry, .escorts = &escort};
    struct uavs_results fresh = {0};
    enum uavs_status status = fly(rerun, &study, run, &fresh, err);
    uavs_results_close(&fresh);
    uavs_study_close(&study);
    if (status == UAVS_OK && shots->count == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(shots->source),
                         "its run ends before its first event image; lengthen it, or raise the "
                         "camera's rate");
    }
    return status;
}
