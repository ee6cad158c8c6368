#include "api/batch/submission.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "api/batch/campaign.h"
#include "api/batch/sbatch.h"
#include "base/clock.h"

/* Enough to be worth a cluster, and below the jobs that sites commonly let one user queue. */
enum { USUAL_SHARDS = 64 };

static enum uavs_status check_request(struct uavs_submission *submission, struct uavs_error *err)
{
    const struct uavs_provenance *study = &submission->study->provenance;
    struct uavs_arena *arena = &submission->depot.arena;
    enum uavs_status status = uavs_depot_locate(&submission->depot, submission->output, err);
    if (status == UAVS_OK && strchr(submission->depot.path, '\\')) {
        status = uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(submission->depot.output),
                           "Slurm cannot write logs to a path with a backslash; give another -o");
    }
    submission->sbatch = (struct uavs_command_line){.arena = arena};
    uavs_command_add(&submission->sbatch, "sbatch");
    for (size_t i = 0; i < submission->noptions; i++) {
        status = uavs_first_failure(
            status, uavs_sbatch_option(&submission->sbatch, submission->options[i], err));
    }
    for (size_t i = 0; i < study->nlogs; i++) {
        if (!study->logs[i].file.is_known) {
            status = uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(study->logs[i].log.path),
                               "Slurm's jobs cannot read a log from a pipe; save it as a file");
        }
    }
    if (!(submission->program = uavs_sbatch_path("/proc/self/exe", arena))) {
        status =
            uavs_fail(err, UAVS_EIO, UAVS_NOWHERE,
                      "cannot find this program's file, for the jobs to run: %s", strerror(errno));
    }
    return status;
}

static enum uavs_status refuse_rival(struct uavs_submission *submission, const char *ways_out,
                                     struct uavs_error *err)
{
    struct uavs_command_line scancel =
        uavs_slurm_cancellation(&submission->ticket.jobs, &submission->depot.arena);
    struct uavs_text shown = {0};
    uavs_command_show(&scancel, &shown);
    uavs_error_add(err, false, UAVS_IN_FILE(submission->output),
                   "jobs that write it are still queued or running; %s, or end them with: %s",
                   ways_out, uavs_text_of(&shown));
    uavs_text_free(&shown);
    return UAVS_EINPUT;
}

static enum uavs_status look_for_jobs(struct uavs_submission *submission, struct uavs_queue *queue,
                                      struct uavs_error *err)
{
    UAVS_TRY(uavs_depot_get_ticket(&submission->depot, &submission->ticket, err));
    return uavs_slurm_queue(&submission->ticket.jobs, queue, err);
}

static enum uavs_status join(struct uavs_submission *submission, const struct uavs_queue *queue,
                             struct uavs_error *err)
{
    const struct uavs_provenance *study = &submission->study->provenance;
    if (uavs_depot_check_study(&submission->depot, study, true, err) != UAVS_OK) {
        return refuse_rival(submission, "wait for them", err);
    }
    if (!submission->resumes) {
        return refuse_rival(submission, "follow them with --resume --wait", err);
    }
    if (!queue->merge_pending && !queue->merge_running) {
        uavs_warn(err, UAVS_IN_FILE(submission->output),
                  "its merge has left the queue; --resume again once the shards have ended");
    }
    submission->standing = UAVS_IN_QUEUE;
    submission->depot.shards = submission->ticket.shards;
    return UAVS_OK;
}

static uint64_t fewer(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* No task gets CPUs for which it has no run. */
static uint64_t usual_shards(const struct uavs_submission *submission)
{
    const struct uavs_provenance *study = &submission->study->provenance;
    uint64_t cpus = submission->cpus ? submission->cpus : 1;
    return fewer(USUAL_SHARDS, (uavs_runs_wanted(study) + cpus - 1) / cpus);
}

static enum uavs_status choose_shards(struct uavs_submission *submission, struct uavs_error *err)
{
    const struct uavs_provenance *study = &submission->study->provenance;
    struct uavs_depot *depot = &submission->depot;
    uint64_t wanted = submission->shards;
    if ((depot->shards = uavs_depot_split(depot)) > 0) {
        UAVS_TRY(uavs_depot_check_study(depot, study, false, err));
        return !wanted || wanted == depot->shards
                   ? UAVS_OK
                   : uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(depot->path),
                               "its work is in %" PRIu64 " shards, not %" PRIu64
                               "; leave out --shards, or remove it to start afresh",
                               depot->shards, wanted);
    }
    uint64_t largest = uavs_slurm_largest_array();
    if (largest == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "this Slurm allows no job arrays, as its MaxArraySize is 0; submit jobs "
                         "with --shard I/N");
    }
    if (wanted > largest) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "this Slurm allows arrays of %" PRIu64 " tasks, by its MaxArraySize or "
                         "max_array_tasks; give --shards no more, and each task more CPUs with -j",
                         largest);
    }
    uint64_t histories = study->replications * study->ncells;
    depot->shards = wanted ? wanted : fewer(fewer(usual_shards(submission), histories), largest);
    return UAVS_OK;
}

/* As in "0-3,7". */
static enum uavs_status list_tasks(struct uavs_submission *submission, struct uavs_error *err)
{
    struct uavs_depot *depot = &submission->depot;
    struct uavs_text *indices = &submission->indices;
    enum uavs_part_state *states;
    UAVS_TRY(uavs_depot_survey(depot, &submission->study->provenance, &states, err));
    for (uint64_t first = 0, end; first < depot->shards; first = end + 1) {
        for (end = first; end < depot->shards && states[end] != UAVS_PART_WHOLE; end++) {
        }
        if (end > first) {
            uavs_text_printf(indices, "%s%" PRIu64, indices->length ? "," : "", first);
        }
        if (end > first + 1) {
            uavs_text_printf(indices, "-%" PRIu64, end - 1);
        }
        submission->tasks += end - first;
    }
    if (submission->at_once) {
        uavs_text_printf(indices, "%%%" PRIu64, submission->at_once);
    }
    return indices->failed ? uavs_no_memory(err) : UAVS_OK;
}

/* Leaves the results open if the output has all the study's runs or, with `flawed`, has tried them.
 */
static enum uavs_status look_at_output(struct uavs_submission *submission, bool flawed,
                                       struct uavs_error *err)
{
    const struct uavs_provenance *study = &submission->study->provenance;
    struct uavs_results *results = submission->results;
    bool found;
    enum uavs_status status = uavs_earlier_results(study, submission->output, results, &found, err);
    if (found && results->replications == study->replications &&
        (flawed || results->failures.nrows == 0)) {
        submission->standing = UAVS_FINISHED;
    } else {
        uavs_results_close(results);
    }
    return status;
}

/* The queue is asked first, as a merge may end at any moment. */
enum uavs_status uavs_submission_plan(struct uavs_submission *submission, struct uavs_error *err)
{
    struct uavs_queue queue;
    uavs_study_complete(submission->study);
    UAVS_TRY(check_request(submission, err));
    UAVS_TRY(look_for_jobs(submission, &queue, err));
    if (!uavs_queue_is_empty(&queue)) {
        return join(submission, &queue, err);
    }
    UAVS_TRY(submission->resumes ? look_at_output(submission, false, err) : UAVS_OK);
    if (submission->standing == UAVS_FINISHED) {
        return UAVS_OK;
    }
    UAVS_TRY(choose_shards(submission, err));
    return list_tasks(submission, err);
}

void uavs_submission_show(struct uavs_submission *submission, struct uavs_text *text)
{
    struct uavs_command_line array = uavs_sbatch_array(submission);
    struct uavs_command_line merge = uavs_sbatch_merge(submission, "ARRAY");
    if (submission->tasks > 0) {
        uavs_command_show(&array, text);
        uavs_text_add(text, "\n\n");
    }
    uavs_command_show(&merge, text);
    uavs_text_printf(text, "\n\n" UAVS_DEPOT_SCRIPT " is:\n%s", uavs_sbatch_script);
}

static enum uavs_status queue_job(struct uavs_submission *submission,
                                  struct uavs_command_line sbatch, uint64_t *id,
                                  struct uavs_error *err)
{
    UAVS_TRY(uavs_slurm_submit(&sbatch, &submission->ticket.jobs, id, &submission->notes, err));
    return uavs_depot_put_ticket(&submission->depot, &submission->ticket, err);
}

static enum uavs_status queue_jobs(struct uavs_submission *submission, struct uavs_error *err)
{
    struct uavs_jobs *jobs = &submission->ticket.jobs;
    UAVS_TRY(uavs_depot_stock(&submission->depot, &submission->study->provenance,
                              uavs_sbatch_script, err));
    if (submission->tasks > 0) {
        UAVS_TRY(queue_job(submission, uavs_sbatch_array(submission), &jobs->array, err));
    }
    struct uavs_digits array = uavs_digits((double)jobs->array);
    return queue_job(submission, uavs_sbatch_merge(submission, array.text), &jobs->merge, err);
}

static void withdraw(struct uavs_submission *submission, struct uavs_error *err)
{
    const struct uavs_jobs *jobs = &submission->ticket.jobs;
    if ((jobs->array || jobs->merge) && uavs_slurm_cancel(jobs, err) != UAVS_OK) {
        refuse_rival(submission, "wait for them and --resume", err);
        return;
    }
    uavs_error_add(err, false, UAVS_NOWHERE, "nothing is queued");
    if (uavs_depot_split(&submission->depot) == 0) {
        uavs_depot_clear(&submission->depot);
    }
}

static enum uavs_status send_alone(struct uavs_submission *submission, struct uavs_error *err)
{
    struct uavs_queue queue;
    UAVS_TRY(look_for_jobs(submission, &queue, err));
    if (!uavs_queue_is_empty(&queue)) {
        return refuse_rival(submission, "follow them with --resume --wait", err);
    }
    submission->ticket = (struct uavs_ticket){.shards = submission->depot.shards};
    enum uavs_status status = queue_jobs(submission, err);
    if (status == UAVS_OK) {
        submission->standing = UAVS_IN_QUEUE;
    } else {
        withdraw(submission, err);
    }
    return status;
}

/* The output's lock keeps out a batch and another submission. It also holds back the merge, which
 * would drop the ticket, until that is written. */
enum uavs_status uavs_submission_send(struct uavs_submission *submission, struct uavs_error *err)
{
    struct uavs_folder lock = {0};
    enum uavs_status status =
        uavs_folder_open(&lock, submission->depot.output, submission->output, err);
    status = status == UAVS_OK ? send_alone(submission, err) : status;
    uavs_folder_close(&lock, false);
    return status;
}

/* The controller serves everyone, so it is asked less often as the wait grows. */
static void pause_after(double waited_s, const volatile sig_atomic_t *stop)
{
    static const double shortest_s = 0.2, longest_s = 30, share = 0.1;
    enum { NAP_NS = 100000000 };
    double until_s = uavs_wall_s() + fmin(fmax(share * waited_s, shortest_s), longest_s);
    while (!*stop && uavs_wall_s() < until_s) {
        nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
}

static enum uavs_status conclude(struct uavs_submission *submission, struct uavs_error *err)
{
    struct uavs_depot *depot = &submission->depot;
    struct uavs_ticket unmerged;
    UAVS_TRY(uavs_depot_get_ticket(depot, &unmerged, err));
    if (unmerged.shards > 0) {
        UAVS_TRY(uavs_depot_check_finished(depot, &submission->study->provenance, err));
        const char *log = uavs_depot_file(depot, UAVS_DEPOT_MERGE_LOG);
        return uavs_fail(err, UAVS_ERUN, UAVS_NOWHERE,
                         "the shards are finished, but their merge is not; see %s%s, and submit "
                         "the study again with --resume",
                         log, uavs_depot_last_words(depot, log));
    }
    UAVS_TRY(look_at_output(submission, true, err));
    return submission->standing == UAVS_FINISHED
               ? UAVS_OK
               : uavs_fail(err, UAVS_ERUN, UAVS_IN_FILE(submission->output),
                           "the jobs have ended, but it does not hold their study; submit that "
                           "again with --resume");
}

enum uavs_status uavs_submission_await(struct uavs_submission *submission,
                                       uavs_queue_watcher *watch, void *context,
                                       const volatile sig_atomic_t *stop, struct uavs_error *err)
{
    enum { MOST_SILENCES = 10 }; /* A busy controller fails to answer now and then. */
    double start_s = uavs_wall_s();
    for (int silences = 0; !*stop; pause_after(uavs_wall_s() - start_s, stop)) {
        struct uavs_queue queue;
        struct uavs_error excused = {0};
        bool last_try = ++silences == MOST_SILENCES;
        enum uavs_status status =
            uavs_slurm_queue(&submission->ticket.jobs, &queue, last_try ? err : &excused);
        uavs_error_free(&excused);
        if (status == UAVS_OK && uavs_queue_is_empty(&queue)) {
            submission->standing = UAVS_TO_SUBMIT;
            return conclude(submission, err);
        }
        if (status == UAVS_OK) {
            silences = 0;
            watch(context, &queue);
        } else if (last_try) {
            return status;
        }
    }
    return UAVS_ERUN;
}

void uavs_submission_free(struct uavs_submission *submission)
{
    uavs_text_free(&submission->indices);
    uavs_text_free(&submission->notes);
    uavs_arena_free(&submission->depot.arena);
}
