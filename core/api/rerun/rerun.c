#include "api/rerun/rerun.h"

#include <inttypes.h>
#include <string.h>

#include "api/rerun/retrieve.h"
#include "base/version.h"
#include "scenarios/designs.h"
#include "scenarios/load.h"
#include "store/bulk.h"
#include "store/codec.h"
#include "store/identity.h"
#include "store/plugins.h"
#include "store/snapshot/snapshot.h"
#include "study/forking.h"
#include "twin/attach.h"

/* Removes the copy of an embedded file, if there is one, and its folder from the messages. */
static void forget_copy(struct uavs_scratch *scratch, struct uavs_error *err)
{
    if (scratch->path) {
        uavs_error_rename(err, scratch->path, uavs_base_name(scratch->path));
    }
    uavs_scratch_remove(scratch);
}

static enum uavs_status resume(struct uavs_rerun *rerun, struct uavs_study *study,
                               struct uavs_resumption stored, struct uavs_error *err)
{
    struct uavs_snapshot *snapshot = uavs_arena_alloc(&rerun->arena, 1, sizeof *snapshot);
    if (!(rerun->snapshot = snapshot)) {
        return uavs_no_memory(err);
    }
    struct uavs_scratch scratch = {0};
    enum uavs_status status =
        uavs_retrieve(rerun, "snapshot", &stored.path, &stored.file, &scratch, err);
    if (status == UAVS_OK) {
        status = uavs_snapshot_open(snapshot, stored.path, err);
    }
    forget_copy(&scratch, err);
    UAVS_TRY(status);
    if (snapshot->time_ns != stored.time_ns || snapshot->luck.seed != stored.seed ||
        snapshot->luck.replication != stored.replication) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(snapshot->source),
                         "it is not the snapshot that %s started from; give --resources the "
                         "folder of that one",
                         rerun->results->source);
    }
    study->snapshot = snapshot;
    study->provenance.resumption = stored;
    return uavs_snapshot_check_spec(snapshot, &rerun->spec, err);
}

static enum uavs_status attach_logs(struct uavs_rerun *rerun, struct uavs_recipe *recipe,
                                    struct uavs_error *err)
{
    size_t count = recipe->nlogs;
    struct uavs_log *logs = uavs_arena_alloc(&rerun->arena, count, sizeof *logs);
    struct uavs_scratch *scratches = uavs_arena_alloc(&rerun->arena, count, sizeof *scratches);
    if (!logs || !scratches) {
        return uavs_no_memory(err);
    }
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < count; i++) {
        struct uavs_log_note *note = &recipe->logs[i];
        status = uavs_first_failure(
            status, uavs_retrieve(rerun, "log", &note->log.path, &note->file, &scratches[i], err));
        logs[i] = note->log;
    }
    if (status == UAVS_OK) {
        status = uavs_twin_attach(&rerun->spec, &rerun->recording, logs, count, err);
    }
    for (size_t i = 0; i < count; i++) {
        forget_copy(&scratches[i], err);
    }
    return status;
}

static enum uavs_status restore_map(struct uavs_rerun *rerun, struct uavs_resource *resource,
                                    struct uavs_error *err)
{
    struct uavs_file_note note;
    const char *name = uavs_stub_read(resource, &note);
    if (!name) {
        return UAVS_OK;
    }
    const char *path = uavs_base_name(name);
    UAVS_TRY(uavs_retrieve(rerun, "map", &path, &note, NULL, err));
    UAVS_TRY(note.bytes ? UAVS_OK : uavs_file_note(&note, path, &rerun->arena, err));
    *resource = (struct uavs_resource){name, note.bytes, note.size};
    return UAVS_OK;
}

/* Puts the files that stubs stand for in their place. */
static enum uavs_status restore_maps(struct uavs_rerun *rerun, struct uavs_recipe *recipe,
                                     struct uavs_error *err)
{
    struct uavs_resource *whole =
        uavs_arena_alloc(&rerun->arena, recipe->nresources, sizeof *whole);
    if (!whole) {
        return uavs_no_memory(err);
    }
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < recipe->nresources; i++) {
        whole[i] = recipe->resources[i];
        status = uavs_first_failure(status, restore_map(rerun, &whole[i], err));
    }
    recipe->resources = whole;
    return status;
}

/* Of the plug-ins that are loaded, the study has those that it had. */
static enum uavs_status narrow_plugins(struct uavs_rerun *rerun, struct uavs_plugin_notes stored,
                                       struct uavs_error *err)
{
    struct uavs_plugin_note *notes = uavs_arena_alloc(&rerun->arena, stored.count, sizeof *notes);
    if (!notes) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < stored.count; i++) {
        notes[i] = *uavs_plugin_find(rerun->spec.plugins, stored.items[i].name);
    }
    rerun->spec.plugins = (struct uavs_plugin_notes){notes, stored.count};
    return UAVS_OK;
}

/* Gives a study of one cell, without forks. */
static enum uavs_status load(struct uavs_rerun *rerun, struct uavs_study *study,
                             struct uavs_error *err)
{
    const struct uavs_results *results = rerun->results;
    struct uavs_recipe recipe;
    UAVS_TRY(uavs_recipe_read(&recipe, results, err));
    UAVS_TRY(uavs_plugins_match(recipe.plugins, study->registry->plugins, results->source,
                                !rerun->continues, err));
    UAVS_TRY(uavs_codec_match(results->reader, results->source, !rerun->continues, err));
    UAVS_TRY(restore_maps(rerun, &recipe, err));
    if (uavs_scenario_recall(&rerun->spec, recipe.resources, recipe.nresources, study->registry,
                             results->overrides, results->noverrides, err) != UAVS_OK) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(results->source),
                         "the scenario that it holds does not load; use uavs %s, which wrote it",
                         results->version);
    }
    UAVS_TRY(narrow_plugins(rerun, recipe.plugins, err));
    UAVS_TRY(attach_logs(rerun, &recipe, err));
    rerun->sweeps.ncells = 1;
    study->spec = &rerun->spec;
    study->sweeps = &rerun->sweeps;
    struct uavs_provenance *provenance = &study->provenance;
    provenance->overrides = results->overrides;
    provenance->noverrides = results->noverrides;
    provenance->embeds = rerun->embeds;
    provenance->logs = recipe.logs;
    provenance->nlogs = recipe.nlogs;
    provenance->seed = results->seed;
    provenance->first_replication = results->first_replication;
    provenance->replications = results->replications;
    return recipe.resumption.path ? resume(rerun, study, recipe.resumption, err) : UAVS_OK;
}

static enum uavs_status restore_design(struct uavs_rerun *rerun, struct uavs_study *study,
                                       struct uavs_error *err)
{
    struct uavs_spec *spec = &rerun->spec;
    uint64_t size = rerun->results->design_size;
    uint64_t replications;
    struct uavs_design_request stored = {rerun->results->design, size > 0 ? size : 1,
                                         spec->resources, spec->nresources};
    UAVS_TRY(uavs_design_adopt(spec, study->registry, study->sweeps, stored, &replications, err));
    study->provenance.design = spec->design;
    return UAVS_OK;
}

static enum uavs_status validate(struct uavs_rerun *rerun, struct uavs_study *study,
                                 struct uavs_forks forks, struct uavs_error *err)
{
    UAVS_TRY(restore_design(rerun, study, err));
    UAVS_TRY(uavs_sweeps_validate(&rerun->sweeps, study->spec, study->registry,
                                  uavs_study_first_luck(study), err));
    forks.prunes = false;
    return forks.count > 0 ? uavs_study_fork_again(study, forks, err) : UAVS_OK;
}

enum uavs_status uavs_rerun_study(struct uavs_rerun *rerun, struct uavs_study *study,
                                  struct uavs_error *err)
{
    const struct uavs_results *results = rerun->results;
    struct uavs_sweeps *sweeps = &rerun->sweeps;
    UAVS_TRY(load(rerun, study, err));
    if (!(sweeps->swept =
              uavs_arena_alloc(&rerun->arena, results->nswept, sizeof *sweeps->swept))) {
        return uavs_no_memory(err);
    }
    for (; sweeps->nswept < results->nswept; sweeps->nswept++) {
        sweeps->swept[sweeps->nswept] = results->swept[sweeps->nswept];
    }
    sweeps->ncells = results->ncells;
    return validate(rerun, study, results->forks, err);
}

/* As in the batch, the cell's values are applied last: after missions and logs have had their say.
 */
static enum uavs_status enter_cell(struct uavs_rerun *rerun, struct uavs_study *study, size_t cell,
                                   struct uavs_error *err)
{
    const struct uavs_results *results = rerun->results;
    size_t count = results->noverrides + results->nswept;
    struct uavs_override *overrides = uavs_arena_alloc(&rerun->arena, count, sizeof *overrides);
    if (!overrides) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < results->noverrides; i++) {
        overrides[i] = results->overrides[i];
    }
    for (size_t i = 0; i < results->nswept; i++) {
        struct uavs_override value = {results->swept[i].name, results->swept[i].texts[cell]};
        overrides[results->noverrides + i] = value;
        UAVS_TRY(uavs_spec_patch(&rerun->spec, study->registry, value, err));
    }
    study->provenance.overrides = overrides;
    study->provenance.noverrides = count;
    return UAVS_OK;
}

enum uavs_status uavs_rerun_one(struct uavs_rerun *rerun, struct uavs_study *study, uint64_t run,
                                uint64_t *renumbered, struct uavs_error *err)
{
    const struct uavs_results *results = rerun->results;
    struct uavs_run_span span = uavs_stored_span(results);
    if (run < span.first || run >= span.end) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(results->source),
                         "it has no run %" PRIu64 "; give --run from %" PRIu64 " to %" PRIu64, run,
                         span.first, span.end - 1);
    }
    struct uavs_run_key key = uavs_run_key(&results->forks, results->ncells, run);
    UAVS_TRY(load(rerun, study, err));
    UAVS_TRY(enter_cell(rerun, study, key.cell, err));
    study->provenance.first_replication = key.replication;
    study->provenance.replications = 1;
    study->watched_future = key.future;

    struct uavs_forks forks = {0};
    if (key.forked) {
        forks = results->forks;
        forks.times_ns += key.fork;
        forks.count = 1;
        forks.futures = key.future + 1;
    }
    key.cell = key.fork = 0;
    *renumbered = uavs_run_number(&forks, 1, key);
    return validate(rerun, study, forks, err);
}

void uavs_rerun_free(struct uavs_rerun *rerun)
{
    uavs_sweeps_free(&rerun->sweeps);
    uavs_spec_free(&rerun->spec);
    uavs_recording_free(&rerun->recording);
    if (rerun->snapshot) {
        uavs_snapshot_close(rerun->snapshot);
    }
    uavs_arena_free(&rerun->arena);
}

struct uavs_run_span uavs_stored_span(const struct uavs_results *results)
{
    uint64_t first = uavs_first_stored_run(results);
    return (struct uavs_run_span){first, first + uavs_runs_planned(results)};
}

const char *uavs_release_note(const struct uavs_results *results, struct uavs_arena *arena)
{
    const char *codec = uavs_codec_differing(results->reader);
    if (codec) {
        return uavs_arena_printf(arena, "OpenH264 differs: install %s, which made its video",
                                 codec);
    }
    if (strcmp(results->version, UAVS_VERSION) == 0) {
        return strstr(results->identity, "\n" UAVS_ASPECT_PLUGIN)
                   ? "the release is the same, so a plug-in computes differently or keeps state "
                     "outside its fields, or the file was changed"
                   : "the release is the same, so the file was changed or this is a bug in uavs";
    }
    return uavs_arena_printf(arena,
                             "the release differs: uavs %s wrote it, and this is %s, whose models "
                             "may have been corrected",
                             results->version, UAVS_VERSION);
}

enum uavs_status uavs_run_text(const struct uavs_stored_table *table, uint64_t run,
                               const char *column, struct uavs_arena *arena, const char **text,
                               struct uavs_error *err)
{
    uint64_t row, count;
    *text = NULL;
    UAVS_TRY(uavs_stored_rows_of(table, run, &row, &count, err));
    if (count == 0) {
        return UAVS_OK;
    }
    UAVS_TRY(uavs_stored_texts(uavs_stored_find(table, column), row, 1, text, err));
    *text = uavs_arena_text(arena, *text);
    return *text ? UAVS_OK : uavs_no_memory(err);
}
