/* The luck of a study's histories. */
#include "store/snapshot/snapshot.h"
#include "study/study.h"

struct uavs_luck uavs_study_luck(const struct uavs_study *study, uint64_t replication)
{
    if (study->snapshot && !study->provenance.resumption.reseeds) {
        return study->snapshot->luck;
    }
    if (!study->snapshot) {
        return uavs_design_luck(&study->provenance.design, study->provenance.seed,
                                (uint32_t)replication);
    }
    /* A reseeded history has streams of its own, even with the snapshot's seed and replication.
     * Odd keys are for futures. */
    return (struct uavs_luck){.seed = study->provenance.seed,
                              .replication = (uint32_t)replication,
                              .fork = study->snapshot->luck.fork + 2};
}

struct uavs_luck uavs_study_first_luck(const struct uavs_study *study)
{
    return study->snapshot ? study->snapshot->luck
                           : uavs_study_luck(study, study->provenance.first_replication);
}
