#include "api/batch/depot.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/identity.h"
#include "store/writer.h"

#define TICKET "jobs"

/* The file itself need not exist. */
static const char *resolve(const char *target, struct uavs_arena *arena)
{
    const char *name = uavs_base_name(target);
    const char *given = uavs_arena_printf(arena, "%.*s.", (int)(name - target), target);
    char *folder = given ? realpath(given, NULL) : NULL;
    const char *path =
        folder ? uavs_arena_printf(arena, "%s/%s", folder[1] ? folder : "", name) : NULL;
    free(folder);
    return path;
}

enum uavs_status uavs_depot_locate(struct uavs_depot *depot, const char *output,
                                   struct uavs_error *err)
{
    struct uavs_output aim;
    UAVS_TRY(uavs_output_aim(&aim, output, err));
    bool regular = aim.target != NULL;
    depot->output = regular ? resolve(aim.target, &depot->arena) : NULL;
    const char *why = regular ? strerror(errno) : "Slurm's jobs need a file that all nodes can see";
    uavs_output_discard(&aim);
    if (!depot->output) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(output), "cannot write it: %s", why);
    }
    depot->path = uavs_arena_printf(&depot->arena, "%s.slurm", depot->output);
    return depot->path ? UAVS_OK : uavs_no_memory(err);
}

const char *uavs_depot_file(struct uavs_depot *depot, const char *name)
{
    const char *path = name ? uavs_arena_printf(&depot->arena, "%s/%s", depot->path, name) : NULL;
    return path ? path : "";
}

const char *uavs_depot_part(struct uavs_depot *depot, uint64_t shard)
{
    return uavs_depot_file(depot,
                           uavs_arena_printf(&depot->arena, "part-%" PRIu64 "-of-%" PRIu64 ".h5",
                                             shard, depot->shards));
}

static const char *task_log(struct uavs_depot *depot, uint64_t shard)
{
    return uavs_depot_file(
        depot, uavs_arena_printf(&depot->arena, UAVS_DEPOT_TASK_LOG("%" PRIu64), shard));
}

uint64_t uavs_depot_split(const struct uavs_depot *depot)
{
    uint64_t shards = 0;
    DIR *listing = opendir(depot->path);
    for (const struct dirent *entry; listing && !shards && (entry = readdir(listing));) {
        const char *of = strstr(entry->d_name, "-of-");
        if (of && strncmp(entry->d_name, "part-", strlen("part-")) == 0) {
            shards = strtoull(of + strlen("-of-"), NULL, 10);
        }
    }
    if (listing) {
        closedir(listing);
    }
    return shards <= UAVS_MOST_SHARDS ? shards : 0;
}

/* A result file holds all of its study. That of the thinnest shard holds next to nothing else. */
static enum uavs_status store_study(const char *path, struct uavs_provenance study,
                                    struct uavs_error *err)
{
    study.scope = (struct uavs_scope){.shard = UAVS_MOST_SHARDS - 1, .shards = UAVS_MOST_SHARDS};
    struct uavs_output output;
    UAVS_TRY(uavs_output_open(&output, path, err));
    enum uavs_status status = uavs_results_write(&output, &study, NULL, 0, NULL, err);
    status = status == UAVS_OK ? uavs_output_commit(&output, err) : status;
    uavs_output_discard(&output);
    return status;
}

enum uavs_status uavs_depot_stock(struct uavs_depot *depot, const struct uavs_provenance *study,
                                  const char *script, struct uavs_error *err)
{
    if (mkdir(depot->path, ACCESSPERMS) != 0 && errno != EEXIST) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(depot->path), "cannot make it: %s",
                         strerror(errno));
    }
    UAVS_TRY(store_study(uavs_depot_file(depot, UAVS_DEPOT_STUDY), *study, err));
    return uavs_file_write(uavs_depot_file(depot, UAVS_DEPOT_SCRIPT), script, strlen(script), err);
}

static bool open_quietly(struct uavs_results *results, const char *path)
{
    struct uavs_error unreadable = {0};
    bool opened = uavs_results_open(results, path, &unreadable) == UAVS_OK;
    uavs_error_free(&unreadable);
    return opened;
}

static enum uavs_status check_kin(const struct uavs_depot *depot, const struct uavs_results *found,
                                  const char *path, const struct uavs_provenance *study,
                                  struct uavs_error *err)
{
    struct uavs_text identity = {0};
    struct uavs_aspect aspects[2];
    uavs_identity_write(&identity, study);
    bool differs = uavs_identities_differ(found->identity, uavs_text_of(&identity),
                                          UAVS_ASPECT_SHARD, aspects);
    uavs_text_free(&identity);
    return !differs ? UAVS_OK
                    : uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                                "it is of another study: its %s is %s, and this one's is %s; "
                                "resume that study as it was begun, give another -o, or remove %s",
                                aspects[0].name, aspects[0].value, aspects[1].value, depot->path);
}

enum uavs_status uavs_depot_check_study(struct uavs_depot *depot,
                                        const struct uavs_provenance *study, bool exactly,
                                        struct uavs_error *err)
{
    const char *path = uavs_depot_file(depot, UAVS_DEPOT_STUDY);
    struct uavs_results stored;
    if (!open_quietly(&stored, path)) {
        return UAVS_OK; /* Each part and journal names its study too. */
    }
    enum uavs_status status = check_kin(depot, &stored, path, study, err);
    if (status == UAVS_OK && exactly && stored.replications != study->replications) {
        status = uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                           "it has %" PRIu64 " replications, and this batch %" PRIu64,
                           stored.replications, study->replications);
    }
    uavs_results_close(&stored);
    return status;
}

static enum uavs_status examine(struct uavs_depot *depot, const char *path,
                                const struct uavs_provenance *study, enum uavs_part_state *state,
                                struct uavs_error *err)
{
    struct uavs_results part;
    *state = UAVS_PART_UNFINISHED;
    if (!open_quietly(&part, path)) {
        return UAVS_OK;
    }
    enum uavs_status status = check_kin(depot, &part, path, study, err);
    if (status == UAVS_OK && part.replications > study->replications) {
        status = uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                           "it has %" PRIu64 " replications, and this batch would keep only "
                           "%" PRIu64 "; raise -n, give another -o, or remove %s",
                           part.replications, study->replications, depot->path);
    }
    if (part.replications == study->replications) {
        *state = part.failures.nrows > 0 ? UAVS_PART_FLAWED : UAVS_PART_WHOLE;
    }
    uavs_results_close(&part);
    return status;
}

enum uavs_status uavs_depot_survey(struct uavs_depot *depot, const struct uavs_provenance *study,
                                   enum uavs_part_state **states, struct uavs_error *err)
{
    if (!(*states = uavs_arena_alloc(&depot->arena, depot->shards, sizeof **states))) {
        return uavs_no_memory(err);
    }
    for (uint64_t shard = 0; shard < depot->shards; shard++) {
        UAVS_TRY(examine(depot, uavs_depot_part(depot, shard), study, &(*states)[shard], err));
    }
    return UAVS_OK;
}

const char *uavs_depot_last_words(struct uavs_depot *depot, const char *log)
{
    enum { TAIL_BYTES = 1024 };
    char tail[TAIL_BYTES];
    int fd = open(log, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return "";
    }
    off_t size = lseek(fd, 0, SEEK_END);
    ssize_t length = pread(fd, tail, TAIL_BYTES, size > TAIL_BYTES ? size - TAIL_BYTES : 0);
    close(fd);
    length -= length > 0 && tail[length - 1] == '\n';
    if (length <= 0) {
        return "";
    }
    const char *newline = memrchr(tail, '\n', (size_t)length);
    const char *line = newline ? newline + 1 : tail;
    const char *words =
        uavs_arena_printf(&depot->arena, " (it ends: %.*s)", (int)(tail + length - line), line);
    return words ? words : "";
}

static void blame(struct uavs_depot *depot, uint64_t shard, struct uavs_error *err)
{
    const char *log = task_log(depot, shard);
    if (access(log, F_OK) == 0) {
        uavs_error_add(err, false, UAVS_NOWHERE, "shard %" PRIu64 " did not finish; see %s%s",
                       shard, log, uavs_depot_last_words(depot, log));
    } else {
        uavs_error_add(err, false, UAVS_NOWHERE,
                       "shard %" PRIu64 " did not finish, and left no %s; its task was cancelled "
                       "in the queue, or its node cannot write there",
                       shard, log);
    }
}

enum uavs_status uavs_depot_check_finished(struct uavs_depot *depot,
                                           const struct uavs_provenance *study,
                                           struct uavs_error *err)
{
    enum { MOST_NAMED = 5 };
    enum uavs_part_state *states;
    UAVS_TRY(uavs_depot_survey(depot, study, &states, err));
    uint64_t unfinished = 0;
    for (uint64_t shard = 0; shard < depot->shards; shard++) {
        if (states[shard] == UAVS_PART_UNFINISHED && ++unfinished <= MOST_NAMED) {
            blame(depot, shard, err);
        }
    }
    return !unfinished ? UAVS_OK
                       : uavs_fail(err, UAVS_ERUN, UAVS_NOWHERE,
                                   "%" PRIu64 " of %" PRIu64 " shards did not finish, so nothing "
                                   "was merged; submit the study again with --resume",
                                   unfinished, depot->shards);
}

enum uavs_status uavs_depot_put_ticket(struct uavs_depot *depot, const struct uavs_ticket *ticket,
                                       struct uavs_error *err)
{
    const struct uavs_jobs *jobs = &ticket->jobs;
    const char *text = uavs_arena_printf(
        &depot->arena, "shards: %" PRIu64 "\narray: %" PRIu64 "\nmerge: %" PRIu64 "\ncluster: %s\n",
        ticket->shards, jobs->array, jobs->merge, jobs->cluster);
    return text ? uavs_file_write(uavs_depot_file(depot, TICKET), text, strlen(text), err)
                : uavs_no_memory(err);
}

static uint64_t number_in(const char *lines, const char *name)
{
    return strtoull(uavs_identity_aspect(lines, name).value, NULL, 10);
}

enum uavs_status uavs_depot_get_ticket(struct uavs_depot *depot, struct uavs_ticket *ticket,
                                       struct uavs_error *err)
{
    enum { LONGEST = 256 };
    char text[LONGEST] = "";
    const char *path = uavs_depot_file(depot, TICKET);
    *ticket = (struct uavs_ticket){0};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return errno == ENOENT || errno == ENOTDIR || errno == ESTALE
                   ? UAVS_OK
                   : uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(path), "cannot read it: %s",
                               strerror(errno));
    }
    bool whole = read(fd, text, LONGEST - 1) > 0 && strstr(text, "\ncluster: ");
    close(fd);
    struct uavs_jobs *jobs = &ticket->jobs;
    ticket->shards = number_in(text, "shards");
    jobs->array = number_in(text, "array");
    jobs->merge = number_in(text, "merge");
    snprintf(jobs->cluster, sizeof jobs->cluster, "%.*s", (int)sizeof jobs->cluster - 1,
             uavs_identity_aspect(text, "cluster").value);
    return whole && ticket->shards > 0 && ticket->shards <= UAVS_MOST_SHARDS &&
                   (jobs->array || jobs->merge)
               ? UAVS_OK
               : uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                           "it is damaged; remove it once squeue shows no job of this study");
}

void uavs_depot_drop_ticket(struct uavs_depot *depot)
{
    unlink(uavs_depot_file(depot, TICKET));
}

void uavs_depot_clear(struct uavs_depot *depot)
{
    uavs_depot_drop_ticket(depot);
    for (uint64_t shard = 0; shard < depot->shards; shard++) {
        unlink(uavs_depot_part(depot, shard));
        unlink(task_log(depot, shard));
    }
    unlink(uavs_depot_file(depot, UAVS_DEPOT_MERGE_LOG));
    unlink(uavs_depot_file(depot, UAVS_DEPOT_SCRIPT));
    unlink(uavs_depot_file(depot, UAVS_DEPOT_STUDY));
    rmdir(depot->path);
}
