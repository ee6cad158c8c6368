#include "study/slurm.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

enum uavs_status uavs_sbatch_option(struct uavs_command_line *sbatch, const char *option,
                                    struct uavs_error *err)
{
    static const struct {
        const char *names, *way_out;
    } ours[] = {
        {"--array -a", "choose the array with --shards N, or N%M for M tasks at a time"},
        {"--wait -W", "give --wait to uavs-batch itself"},
        {"--test-only", "use --dry-run"},
        {"--output -o --error -e --chdir -D", "the jobs work and keep their logs in OUT.slurm"},
        {"--wrap --help -h --usage --version -V --quiet -Q --", "leave it out"},
    };
    if (option[0] != '-' || !option[1] || strstr(option, " -")) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--sbatch \"%s\": give each option its own --sbatch, with its value, as "
                         "in --sbatch --time=30 --sbatch '-p short'",
                         option);
    }
    int length = (int)strcspn(option, "= ");
    const char *name =
        uavs_arena_bytes(sbatch->arena, option, option[1] == '-' ? (size_t)length : strlen("-a"));
    for (size_t i = 0; name && i < UAVS_COUNT(ours); i++) {
        if (uavs_words_find(ours[i].names, name) >= 0) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "--sbatch cannot pass on %s; %s", name,
                             ours[i].way_out);
        }
    }
    /* One word, so that sbatch cannot take a value for the script. */
    if (option[length] == ' ') {
        uavs_command_add(sbatch, "%.*s%s%s", length, option, option[1] == '-' ? "=" : "",
                         option + length + strspn(option + length, " "));
    } else {
        uavs_command_add(sbatch, "%s", option);
    }
    return UAVS_OK;
}

/* A relative pattern would not do, as Slurm puts the working folder before it and expands both. */
void uavs_sbatch_log(struct uavs_command_line *sbatch, const char *folder, const char *pattern)
{
    struct uavs_text escaped = {0};
    for (; *folder; folder++) {
        uavs_text_bytes(&escaped, folder, 1);
        uavs_text_add(&escaped, *folder == '%' ? "%" : "");
    }
    uavs_command_add(sbatch, "--output=%s/%s", uavs_text_of(&escaped), pattern);
    uavs_command_add(sbatch, "--error=%s/%s", uavs_text_of(&escaped), pattern);
    sbatch->failed |= escaped.failed;
    uavs_text_free(&escaped);
}

/* These would filter what squeue lists or scancel ends, or make sbatch block or the merge an array.
 */
static const char *const meddlers[] = {"SQUEUE_", "SCANCEL_",
                                       "SBATCH_WAIT=", "SBATCH_ARRAY_INX=", NULL};

static enum uavs_status call(struct uavs_command_line *command, struct uavs_reply *reply,
                             struct uavs_error *err)
{
    int cause = uavs_command_run(command, meddlers, reply);
    if (command->failed) {
        return uavs_no_memory(err);
    }
    const char *name = command->words[0];
    if (cause == ENOENT) {
        return uavs_fail(err, UAVS_EIO, UAVS_NOWHERE,
                         "--slurm needs %s, which is not on PATH; use a cluster's login node, or "
                         "load its slurm module",
                         name);
    }
    if (cause) {
        return uavs_fail(err, UAVS_EIO, UAVS_NOWHERE, "cannot run %s: %s", name, strerror(cause));
    }
    return reply->succeeded ? UAVS_OK
                            : uavs_fail(err, UAVS_EIO, UAVS_NOWHERE, "%s failed: %s", name,
                                        *reply->complaint ? reply->complaint : "it gave no reason");
}

/* The answer is "ID" or "ID;CLUSTER". A site's wrapper may print other lines around it. */
enum uavs_status uavs_slurm_submit(struct uavs_command_line *sbatch, struct uavs_jobs *jobs,
                                   uint64_t *id, struct uavs_text *notes, struct uavs_error *err)
{
    struct uavs_reply reply;
    UAVS_TRY(call(sbatch, &reply, err));
    uavs_text_printf(notes, "%s%s", reply.complaint, *reply.complaint ? "\n" : "");
    for (char *line; (line = strsep(&reply.output, "\n"));) {
        const char *rest = line + strspn(line, digits);
        if (rest > line && (!*rest || *rest == ';')) {
            *id = strtoull(line, NULL, 10);
            snprintf(jobs->cluster, sizeof jobs->cluster, "%s", *rest ? rest + 1 : "");
        } else if (*line) {
            uavs_text_printf(notes, "%s\n", line);
        }
    }
    return *id ? UAVS_OK
               : uavs_fail(err, UAVS_EIO, UAVS_NOWHERE,
                           "sbatch --parsable gave no job id; see with squeue whether a job was "
                           "queued");
}

static struct uavs_command_line address(const char *program, const struct uavs_jobs *jobs,
                                        struct uavs_arena *arena)
{
    struct uavs_command_line command = {.arena = arena};
    uavs_command_add(&command, "%s", program);
    if (*jobs->cluster) {
        uavs_command_add(&command, "--clusters=%s", jobs->cluster);
    }
    return command;
}

/* The merge comes first, or the end of the array would start it. */
struct uavs_command_line uavs_slurm_cancellation(const struct uavs_jobs *jobs,
                                                 struct uavs_arena *arena)
{
    struct uavs_command_line scancel = address("scancel", jobs, arena);
    if (jobs->merge) {
        uavs_command_add(&scancel, "%" PRIu64, jobs->merge);
    }
    if (jobs->array) {
        uavs_command_add(&scancel, "%" PRIu64, jobs->array);
    }
    return scancel;
}

enum uavs_status uavs_slurm_cancel(const struct uavs_jobs *jobs, struct uavs_error *err)
{
    struct uavs_arena arena = {0};
    struct uavs_command_line scancel = uavs_slurm_cancellation(jobs, &arena);
    struct uavs_reply reply;
    enum uavs_status status = call(&scancel, &reply, err);
    uavs_arena_free(&arena);
    return status;
}

/* A line is "ID STATE REASON", where a task has the id of its array. */
static void count(struct uavs_queue *queue, const struct uavs_jobs *jobs, char *line)
{
    uint64_t id = strtoull(strsep(&line, " "), NULL, 10);
    const char *state = strsep(&line, " ");
    if (!id || !state || (id != jobs->array && id != jobs->merge)) {
        return;
    }
    bool pending = strcmp(state, "PENDING") == 0;
    if (id == jobs->array) {
        *(pending ? &queue->pending : &queue->running) += 1;
    } else {
        *(pending ? &queue->merge_pending : &queue->merge_running) = true;
    }
    if (pending && !*queue->reason && line && uavs_words_find("None Dependency", line) < 0) {
        snprintf(queue->reason, sizeof queue->reason, "%s", line);
    }
}

enum uavs_status uavs_slurm_queue(const struct uavs_jobs *jobs, struct uavs_queue *queue,
                                  struct uavs_error *err)
{
    *queue = (struct uavs_queue){0};
    if (!jobs->array && !jobs->merge) {
        return UAVS_OK;
    }
    struct uavs_arena arena = {0};
    struct uavs_command_line squeue = address("squeue", jobs, &arena);
    uavs_command_add(&squeue, "--noheader");
    uavs_command_add(&squeue, "--all");
    uavs_command_add(&squeue, "--array");
    uavs_command_add(&squeue, "--format=%%F %%T %%r");
    /* Always two ids: squeue fails on a single one that Slurm has forgotten. */
    uavs_command_add(&squeue, "--jobs=%" PRIu64 ",%" PRIu64,
                     jobs->array ? jobs->array : jobs->merge,
                     jobs->merge ? jobs->merge : jobs->array);
    struct uavs_reply reply;
    enum uavs_status status = call(&squeue, &reply, err);
    for (char *line; status == UAVS_OK && (line = strsep(&reply.output, "\n"));) {
        count(queue, jobs, line);
    }
    uavs_arena_free(&arena);
    return status;
}

static uint64_t setting(const char *configuration, const char *name)
{
    const char *found = strstr(configuration, name);
    const char *value = found ? found + strlen(name) + strspn(found + strlen(name), " =") : "";
    return strspn(value, digits) > 0 ? strtoull(value, NULL, 10) : UINT64_MAX;
}

uint64_t uavs_slurm_largest_array(void)
{
    struct uavs_arena arena = {0};
    struct uavs_command_line scontrol = address("scontrol", &(struct uavs_jobs){0}, &arena);
    uavs_command_add(&scontrol, "show");
    uavs_command_add(&scontrol, "config");
    struct uavs_reply reply;
    const char *configuration = uavs_command_run(&scontrol, meddlers, &reply) ? "" : reply.output;
    uint64_t indices = setting(configuration, "MaxArraySize");
    uint64_t tasks = setting(configuration, "max_array_tasks");
    uavs_arena_free(&arena);
    return indices < tasks ? indices : tasks;
}
