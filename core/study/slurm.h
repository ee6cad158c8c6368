/* Slurm, through its commands: sbatch, squeue, scancel and scontrol. */
#ifndef UAVS_STUDY_SLURM_H
#define UAVS_STUDY_SLURM_H

#include <stdint.h>

#include "study/command.h"

/* Adds a user's option for sbatch: "--time=10", "--time 10" or "-t 10". Refuses one that would
 * undo the array or its logs. */
enum uavs_status uavs_sbatch_option(struct uavs_command_line *sbatch, const char *option,
                                    struct uavs_error *err);

/* Sends a job's output and errors to a file pattern in an absolute folder, whose name stays text.
 * It must have no backslash, which a pattern cannot spell. */
void uavs_sbatch_log(struct uavs_command_line *sbatch, const char *folder, const char *pattern);

/* A job array and the job that follows it. */
struct uavs_jobs {
    uint64_t array, merge; /* their ids; 0 where there is none */
    char cluster[64];      /* empty unless sbatch named one */
};

/* Runs `sbatch --parsable ...`, and sets *id and the cluster. Appends to `notes` what else it said,
 * as a site's plug-ins do. */
enum uavs_status uavs_slurm_submit(struct uavs_command_line *sbatch, struct uavs_jobs *jobs,
                                   uint64_t *id, struct uavs_text *notes, struct uavs_error *err);

/* The scancel that ends them. */
struct uavs_command_line uavs_slurm_cancellation(const struct uavs_jobs *jobs,
                                                 struct uavs_arena *arena);
enum uavs_status uavs_slurm_cancel(const struct uavs_jobs *jobs, struct uavs_error *err);

/* What is left of the jobs. */
struct uavs_queue {
    uint64_t pending, running; /* tasks of the array */
    bool merge_pending, merge_running;
    char reason[64]; /* why the first that is pending waits; or empty */
};

enum uavs_status uavs_slurm_queue(const struct uavs_jobs *jobs, struct uavs_queue *queue,
                                  struct uavs_error *err);

static inline bool uavs_queue_is_empty(const struct uavs_queue *queue)
{
    return !queue->pending && !queue->running && !queue->merge_pending && !queue->merge_running;
}

/* The most tasks that an array from 0 may have, or UINT64_MAX if Slurm does not say. */
uint64_t uavs_slurm_largest_array(void);

#endif
