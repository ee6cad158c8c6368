/* A run in two parts: a snapshot is taken of the first, and the second starts from it. */
#ifndef UAVS_STUDY_SPLITTING_H
#define UAVS_STUDY_SPLITTING_H

#include "study/pilot.h"

/* Makes the study's one history start from a snapshot that was read from `path`. It takes the
 * snapshot's overrides, seed and replication; where it `reseeds`, the caller may change the last
 * two. The snapshot must outlive the study. */
void uavs_study_resume(struct uavs_study *study, const struct uavs_snapshot *snapshot,
                       const char *path, bool reseeds);

/* Flies the study's first history up to a time, written as for a fork, and gives the state for a
 * snapshot. The sweeps must have been validated. `compiled` owns the state; free it whether or not
 * this succeeds. */
enum uavs_status uavs_study_fly_until(const struct uavs_study *study, const char *time,
                                      struct uavs_compiled_cell *compiled,
                                      const struct uavs_state **state, struct uavs_error *err);

/* Fills an open output with the snapshot of such a state. */
enum uavs_status uavs_study_write_snapshot(const struct uavs_study *study,
                                           const struct uavs_state *state,
                                           const struct uavs_output *output,
                                           struct uavs_error *err);

#endif
