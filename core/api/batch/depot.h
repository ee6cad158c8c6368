/* OUT.slurm, the folder in which a study's Slurm jobs keep their work until OUT is whole. It holds
 *
 *     study.h5           the study as it was submitted, which is all that the jobs know of it
 *     job.sh             the script of every job
 *     jobs               the last submission, until its merge has written OUT
 *     part-I-of-N.h5     each shard, or its journal
 *     task-I.log         what the task of a shard printed, and merge.log what the merge did */
#ifndef UAVS_API_BATCH_DEPOT_H
#define UAVS_API_BATCH_DEPOT_H

#include "store/provenance.h"
#include "study/slurm.h"

#define UAVS_DEPOT_STUDY "study.h5"
#define UAVS_DEPOT_SCRIPT "job.sh"
#define UAVS_DEPOT_TASK_LOG(index) "task-" index ".log"
#define UAVS_DEPOT_MERGE_LOG "merge.log"

/* Start from {0}. */
struct uavs_depot {
    const char *output, *path; /* absolute, and without links */
    uint64_t shards;
    struct uavs_arena arena; /* holds every path that is given out */
};

/* Finds the paths, and makes nothing. Refuses an output that is no regular file. */
enum uavs_status uavs_depot_locate(struct uavs_depot *depot, const char *output,
                                   struct uavs_error *err);

/* Without memory these give "", which names no file. */
const char *uavs_depot_file(struct uavs_depot *depot, const char *name);
const char *uavs_depot_part(struct uavs_depot *depot, uint64_t shard);

/* The N of the parts and journals that are there, or 0 if there are none. */
uint64_t uavs_depot_split(const struct uavs_depot *depot);

/* Makes the folder, with the script and the study. */
enum uavs_status uavs_depot_stock(struct uavs_depot *depot, const struct uavs_provenance *study,
                                  const char *script, struct uavs_error *err);

/* Refuses a study.h5 of another study and, if `exactly`, one with another -n. */
enum uavs_status uavs_depot_check_study(struct uavs_depot *depot,
                                        const struct uavs_provenance *study, bool exactly,
                                        struct uavs_error *err);

enum uavs_part_state {
    UAVS_PART_UNFINISHED, /* it is missing or damaged, or has a smaller -n */
    UAVS_PART_FLAWED,     /* some of its runs failed */
    UAVS_PART_WHOLE,
};

/* Gives the state of each shard. Refuses a part of another study, or with a larger -n. */
enum uavs_status uavs_depot_survey(struct uavs_depot *depot, const struct uavs_provenance *study,
                                   enum uavs_part_state **states, struct uavs_error *err);

/* Fails unless every shard is finished, and names the logs of those that are not. */
enum uavs_status uavs_depot_check_finished(struct uavs_depot *depot,
                                           const struct uavs_provenance *study,
                                           struct uavs_error *err);

/* The end of a log, as " (it ends: ...)"; or "" if it has none. */
const char *uavs_depot_last_words(struct uavs_depot *depot, const char *log);

struct uavs_ticket {
    struct uavs_jobs jobs;
    uint64_t shards;
};

enum uavs_status uavs_depot_put_ticket(struct uavs_depot *depot, const struct uavs_ticket *ticket,
                                       struct uavs_error *err);
/* Gives {0} where there is none. */
enum uavs_status uavs_depot_get_ticket(struct uavs_depot *depot, struct uavs_ticket *ticket,
                                       struct uavs_error *err);
void uavs_depot_drop_ticket(struct uavs_depot *depot);

/* Removes the files that are listed above, and the folder unless it holds others. */
void uavs_depot_clear(struct uavs_depot *depot);

#endif
