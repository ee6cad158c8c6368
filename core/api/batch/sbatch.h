/* The command lines that queue a planned submission's jobs. They live in its depot's arena. */
#ifndef UAVS_API_BATCH_SBATCH_H
#define UAVS_API_BATCH_SBATCH_H

#include "api/batch/submission.h"

/* The batch script of both. */
extern const char uavs_sbatch_script[];

struct uavs_command_line uavs_sbatch_array(struct uavs_submission *submission);

/* `array` is the id of the job that it waits for, if there are any tasks. */
struct uavs_command_line uavs_sbatch_merge(struct uavs_submission *submission, const char *array);

/* A path as a job in another folder needs it: absolute, and free of links. NULL on failure. */
const char *uavs_sbatch_path(const char *path, struct uavs_arena *arena);

#endif
