/* What the jobs of a submission do on Slurm's nodes. Either can be killed and started again. */
#ifndef UAVS_API_BATCH_JOBS_H
#define UAVS_API_BATCH_JOBS_H

#include "api/batch/depot.h"
#include "api/batch/shards.h"

struct uavs_job {
    /* The caller sets these, and leaves the rest {0}. */
    const char *output;
    uint64_t shards;
    const char *const *folders; /* of the logs of a replay */
    size_t nfolders;
    const struct uavs_registry *registry;
    double timeout_s;
    bool extends; /* a shard takes the runs that the output already has */
    const volatile sig_atomic_t *stop;

    uint64_t flown, failed; /* the runs in the file that it wrote */

    /* Private. */
    struct uavs_depot depot;
    struct uavs_shards stored;
    struct uavs_study study;
};

/* Flies what a shard lacks, on the CPUs that this process may use. */
enum uavs_status uavs_job_fly(struct uavs_job *job, uint64_t shard, struct uavs_error *err);

/* Writes the output if every shard is finished, and clears the depot if no run failed. */
enum uavs_status uavs_job_merge(struct uavs_job *job, struct uavs_error *err);

void uavs_job_free(struct uavs_job *job);

#endif
