/* Joins the result files of a study's shards into the file that one batch would have written. */
#ifndef UAVS_API_BATCH_SHARDS_H
#define UAVS_API_BATCH_SHARDS_H

#include "api/batch/campaign.h"
#include "api/rerun/rerun.h"

/* Start from the paths, and the rerun's folders and output. */
struct uavs_shards {
    const char *const *paths;
    size_t count;
    struct uavs_rerun rerun;
    struct uavs_results first; /* shard 0, whose file gives the study */
};

/* Checks that the files are each shard of one study once, and fills `study`, whose registry the
 * caller has set, with the whole. Free the shards after it, whether or not this succeeds. */
enum uavs_status uavs_shards_open(struct uavs_shards *shards, struct uavs_study *study,
                                  struct uavs_error *err);

/* Its two halves: the check, and the whole study from the file of any one shard. */
enum uavs_status uavs_shards_check(struct uavs_shards *shards, struct uavs_error *err);
enum uavs_status uavs_shards_recall(struct uavs_shards *shards, const char *path,
                                    struct uavs_study *study, struct uavs_error *err);

/* Gives their runs to an open campaign of that study. */
enum uavs_status uavs_shards_bequeath(const struct uavs_shards *shards,
                                      struct uavs_campaign *campaign, struct uavs_error *err);

void uavs_shards_free(struct uavs_shards *shards);

#endif
