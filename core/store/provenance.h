/* What a result file says of its study: enough to fly any of its runs again. */
#ifndef UAVS_STORE_PROVENANCE_H
#define UAVS_STORE_PROVENANCE_H

#include "base/text.h"
#include "store/results.h"

/* Run number `run` is replication run / ncells of cell run % ncells. */
struct uavs_provenance {
    const struct uavs_layout *layout;
    const struct uavs_resource *resources; /* the scenario file first */
    size_t nresources;
    const struct uavs_override *overrides;
    size_t noverrides;
    const struct uavs_swept *swept;
    size_t nswept;
    size_t ncells;
    uint64_t seed;
    uint64_t first_replication;
    uint64_t replications;
    bool has_trace, has_events;
};

static inline uint64_t uavs_first_run(const struct uavs_provenance *study)
{
    return study->first_replication * study->ncells;
}

static inline uint64_t uavs_run_count(const struct uavs_provenance *study)
{
    return study->replications * study->ncells;
}

/* Appends the shell command that flies one run alone, from the scenario at `path`. */
void uavs_rerun_command(struct uavs_text *command, const struct uavs_provenance *study,
                        const char *path, uint64_t run);

#endif
