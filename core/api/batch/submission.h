/* A study on its way through Slurm: an array of the shards that lack runs, and a merge that starts
 * once they have all ended, well or not. api/batch/jobs.h is what those jobs do. */
#ifndef UAVS_API_BATCH_SUBMISSION_H
#define UAVS_API_BATCH_SUBMISSION_H

#include "api/batch/depot.h"
#include "study/study.h"

enum uavs_submission_state {
    UAVS_TO_SUBMIT,
    UAVS_IN_QUEUE, /* its jobs are queued or running */
    UAVS_FINISHED, /* the output is what the study would write */
};

struct uavs_submission {
    /* The caller sets these, and leaves the rest {0}. */
    struct uavs_study *study;
    const char *output;
    const char *const *options; /* for sbatch */
    size_t noptions;
    uint64_t shards;  /* 0 keeps the number of the parts that are there, or chooses one */
    uint64_t at_once; /* the most tasks that may run together, unless 0 */
    uint64_t cpus;    /* of each task; 0 leaves that to Slurm */
    bool resumes;
    struct uavs_results *results; /* opened once the output is finished */

    enum uavs_submission_state standing;
    struct uavs_depot depot;
    struct uavs_ticket ticket;
    uint64_t tasks;         /* in the array that is planned; 0 if only the merge is left */
    struct uavs_text notes; /* what sbatch said besides the ids */

    /* Private. */
    const char *program;
    struct uavs_command_line sbatch; /* with the user's options */
    struct uavs_text indices;
};

/* Finds the standing, and plans what is to submit. It writes nothing. */
enum uavs_status uavs_submission_plan(struct uavs_submission *submission, struct uavs_error *err);

/* Appends the commands that would submit it, and the script. */
void uavs_submission_show(struct uavs_submission *submission, struct uavs_text *text);

/* Queues both jobs, or neither. */
enum uavs_status uavs_submission_send(struct uavs_submission *submission, struct uavs_error *err);

/* Waits until the jobs have left the queue, and opens the results or says why there are none. Gives
 * up with UAVS_ERUN and no message once *stop is set. */
typedef void uavs_queue_watcher(void *context, const struct uavs_queue *queue);
enum uavs_status uavs_submission_await(struct uavs_submission *submission,
                                       uavs_queue_watcher *watch, void *context,
                                       const volatile sig_atomic_t *stop, struct uavs_error *err);

/* All but the results. */
void uavs_submission_free(struct uavs_submission *submission);

#endif
