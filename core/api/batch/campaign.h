/* A study on its way to a result file: it takes up the work that earlier batches left, flies what
 * is missing, and keeps its own work until the file is in place. */
#ifndef UAVS_API_BATCH_CAMPAIGN_H
#define UAVS_API_BATCH_CAMPAIGN_H

#include "study/study.h"

struct uavs_campaign {
    /* The caller sets these, and leaves the rest {0}. */
    struct uavs_study *study; /* ready for uavs_study_open */
    const char *path;         /* of the output, or "-" */
    size_t workers;
    bool lasts;   /* its journals outlive it, if the output is a regular file */
    bool resumes; /* it extends an output of the same study, and refuses a journal of another */
    struct uavs_watcher watcher; /* with a `stop` */

    struct uavs_folder folder;
    struct uavs_output output;
    struct uavs_results results; /* open once they are written, or found to be finished */
    bool delivered;
    uint64_t surplus; /* runs in the journals that are beyond the study, and so outlive it */
};

/* Where the output is already what the study would write, this opens `results`, and there is no
 * more to do. Close the campaign whether or not this succeeds. */
enum uavs_status uavs_campaign_open(struct uavs_campaign *campaign, struct uavs_error *err);

/* Adds the runs of a result file of the same study, as uavs_results_unpack does. */
enum uavs_status uavs_campaign_inherit(struct uavs_campaign *campaign,
                                       const struct uavs_results *results, bool failures,
                                       struct uavs_error *err);

/* Opens `old` if the file is of this study, and refuses one that the study cannot extend. */
enum uavs_status uavs_earlier_results(const struct uavs_provenance *study, const char *path,
                                      struct uavs_results *old, bool *found,
                                      struct uavs_error *err);

/* Inherits the runs of such a file that did not fail. Whatever is damaged is flown again. */
enum uavs_status uavs_campaign_extend(struct uavs_campaign *campaign,
                                      const struct uavs_results *old, struct uavs_error *err);

/* Writes the results of these runs of the study under a temporary name, in place of any that were
 * written before, and opens them. */
enum uavs_status uavs_campaign_write(struct uavs_campaign *campaign,
                                     const struct uavs_provenance *provenance,
                                     struct uavs_error *err);

/* Puts them in place of the output. */
enum uavs_status uavs_campaign_deliver(struct uavs_campaign *campaign, struct uavs_error *err);

/* Closes the study, but not the results. True if it leaves a journal with runs to resume. */
bool uavs_campaign_close(struct uavs_campaign *campaign);

#endif
