/* One run of a result file, as a study of its own. */
#ifndef UAVS_API_RERUN_REPEAT_H
#define UAVS_API_RERUN_REPEAT_H

#include "api/rerun/rerun.h"

struct uavs_repeat {
    /* The caller sets these, and leaves the rest {0}. */
    const char *path;
    uint64_t run;            /* in that file; UAVS_EVERY_RUN becomes its only one */
    const char *snapshot;    /* to be taken, and refused if the run needs that file; or NULL */
    struct uavs_rerun rerun; /* all but its results */

    struct uavs_results stored;
    uint64_t renumbered; /* the run in the study */
    const char *failure; /* the stored run's message, if it failed */
};

/* Fills the study, as uavs_rerun_one does. */
enum uavs_status uavs_repeat_open(struct uavs_repeat *repeat, struct uavs_study *study,
                                  struct uavs_error *err);

/* Why the file has no row for the run, as in "was pruned". */
const char *uavs_repeat_absence(const struct uavs_repeat *repeat);

/* After the study is closed, and whether or not it could be opened. */
void uavs_repeat_free(struct uavs_repeat *repeat);

#endif
