/* Lets workers pass over the futures of a hopeless branch. It only saves time: it skips none that
 * the result file keeps, and store/ledger.h drops those that were flown in vain. */
#ifndef UAVS_STUDY_PRUNER_H
#define UAVS_STUDY_PRUNER_H

#include "store/provenance.h"

struct uavs_pruner {
    const struct uavs_provenance *study;
    struct uavs_misses *misses; /* of each branch of each fork; NULL if the study does not prune */
    size_t bytes;
};

/* Processes forked after this share the pruner. False when memory runs out. */
bool uavs_pruner_open(struct uavs_pruner *pruner, const struct uavs_provenance *study);

/* Does nothing to a pruner that is still {0}. */
void uavs_pruner_close(struct uavs_pruner *pruner);

/* Says that a run missed the criterion. */
void uavs_pruner_note_miss(const struct uavs_pruner *pruner, uint64_t run);

/* Whether futures of lower numbers are known to have made this run's branch hopeless. */
bool uavs_pruner_skips(const struct uavs_pruner *pruner, uint64_t run);

#endif
