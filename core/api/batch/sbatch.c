#include "api/batch/sbatch.h"

#include <inttypes.h>
#include <stdlib.h>

#include "scenarios/load.h"
#include "scenarios/package/package.h"
#include "store/bulk.h"

/* All that varies comes as arguments, so no text of the user's is ever read by a shell. Options and
 * SBATCH_ variables override the directives. */
const char uavs_sbatch_script[] = "#!/bin/sh\n"
                                  "#SBATCH --job-name=uavs\n"
                                  "#SBATCH --nodes=1\n"
                                  "#SBATCH --requeue\n"
                                  "#SBATCH --open-mode=append\n"
                                  "exec \"$@\"\n";

const char *uavs_sbatch_path(const char *path, struct uavs_arena *arena)
{
    char *real = realpath(path, NULL);
    const char *kept = real ? uavs_arena_text(arena, real) : NULL;
    free(real);
    return kept;
}

/* Ours follow the user's options, and so win. */
static struct uavs_command_line begin_sbatch(struct uavs_submission *submission, const char *log)
{
    struct uavs_command_line sbatch = {&submission->depot.arena,
                                       .failed = submission->sbatch.failed};
    for (size_t i = 0; i < submission->sbatch.count; i++) {
        uavs_command_add(&sbatch, "%s", submission->sbatch.words[i]);
    }
    uavs_command_add(&sbatch, "--parsable");
    uavs_command_add(&sbatch, "--chdir=%s", submission->depot.path);
    uavs_sbatch_log(&sbatch, submission->depot.path, log);
    return sbatch;
}

static void add_folder_of(struct uavs_command_line *sbatch, struct uavs_depot *depot,
                          const char *path)
{
    const char *folder =
        uavs_arena_printf(&depot->arena, "%.*s.", (int)(uavs_base_name(path) - path), path);
    folder = folder ? uavs_sbatch_path(folder, &depot->arena) : NULL;
    if (folder) {
        uavs_command_add(sbatch, "--resources=%s", folder);
    }
}

static void add_job(struct uavs_command_line *sbatch, struct uavs_submission *submission,
                    const char *role)
{
    const struct uavs_provenance *study = &submission->study->provenance;
    struct uavs_depot *depot = &submission->depot;
    uavs_command_add(sbatch, "%s", uavs_depot_file(depot, UAVS_DEPOT_SCRIPT));
    uavs_command_add(sbatch, "%s", submission->program);
    uavs_command_add(sbatch, "slurm-job");
    uavs_command_add(sbatch, "%s", role);
    uavs_command_add(sbatch, "--output=%s", depot->output);
    uavs_command_add(sbatch, "--shards=%" PRIu64, depot->shards);
    for (size_t i = 0; i < study->nlogs && !study->logs[i].file.bytes; i++) {
        add_folder_of(sbatch, depot, study->logs[i].log.path);
    }
    for (size_t i = 0; i < study->plugins.count; i++) {
        const char *path = study->plugins.items[i].path;
        const char *real = uavs_sbatch_path(path, &depot->arena);
        uavs_command_add(sbatch, "--plugin=%s", real ? real : path);
    }
    const struct uavs_spec *spec = submission->study->spec;
    const char *package =
        spec->package ? uavs_sbatch_path(spec->package->path, &depot->arena) : NULL;
    if (package && !study->embeds && uavs_has_bulk(study)) {
        uavs_command_add(sbatch, "--resources=%s", package);
    }
    UAVS_EACH_CHILD (node, spec->root) {
        const char *map = uavs_map_path(spec, node, &depot->arena);
        if (map && !study->embeds && uavs_has_bulk(study)) {
            add_folder_of(sbatch, depot, map);
        }
    }
}

struct uavs_command_line uavs_sbatch_array(struct uavs_submission *submission)
{
    struct uavs_command_line sbatch = begin_sbatch(submission, UAVS_DEPOT_TASK_LOG("%a"));
    uavs_command_add(&sbatch, "--array=%s", uavs_text_of(&submission->indices));
    if (submission->cpus) {
        uavs_command_add(&sbatch, "--cpus-per-task=%" PRIu64, submission->cpus);
    }
    add_job(&sbatch, submission, "fly");
    if (submission->study->timeout_s > 0) {
        uavs_command_add(&sbatch, "--timeout=%ss", uavs_digits(submission->study->timeout_s).text);
    }
    if (submission->resumes) {
        uavs_command_add(&sbatch, "--resume");
    }
    return sbatch;
}

/* With afterok, one failed task would leave it in the queue for ever. */
struct uavs_command_line uavs_sbatch_merge(struct uavs_submission *submission, const char *array)
{
    struct uavs_command_line sbatch = begin_sbatch(submission, UAVS_DEPOT_MERGE_LOG);
    uavs_command_add(&sbatch, "--cpus-per-task=1");
    if (submission->tasks > 0) {
        uavs_command_add(&sbatch, "--dependency=afterany:%s", array);
    }
    if (*submission->ticket.jobs.cluster && submission->ticket.jobs.array) {
        uavs_command_add(&sbatch, "--clusters=%s", submission->ticket.jobs.cluster);
    }
    add_job(&sbatch, submission, "merge");
    return sbatch;
}
