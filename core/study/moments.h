/* Times on a run's clock as a user writes them: 200s, 3.5min, or 2024-05-01T10:03:20Z. */
#ifndef UAVS_STUDY_MOMENTS_H
#define UAVS_STUDY_MOMENTS_H

#include "base/error.h"
#include "base/memory.h"
#include "model/outcome.h"

/* Start from the first three. */
struct uavs_moments {
    const char *option;               /* for messages */
    const struct uavs_layout *layout; /* says when time 0 was */
    struct uavs_arena *arena;
    int64_t *times_ns; /* in order, and none before 0 */
    size_t count;
};

/* Reads one or more times or ranges FROM:TO:STEP, with commas between them. A range includes TO
 * where a step lands on it. An ISO 8601 time without a zone is UTC. */
enum uavs_status uavs_moments_parse(struct uavs_moments *moments, const char *text,
                                    struct uavs_error *err);

#endif
