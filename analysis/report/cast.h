/* The vehicles and obstacles of a traced run, and which of them a replayer has room for. */
#ifndef UAVS_ANALYSIS_REPORT_CAST_H
#define UAVS_ANALYSIS_REPORT_CAST_H

#include "store/results.h"

#define UAVS_OFF_STAGE SIZE_MAX

struct uavs_performer {
    const char *name;
    struct uavs_cast_group *troupe; /* its swarm: those whose names are the same up to a dot */
    bool alarmed;                   /* some alarm is about it */
    size_t place;                   /* among those that are shown, or UAVS_OFF_STAGE */
};

/* Start from {0}. */
struct uavs_cast {
    struct uavs_performer **actors; /* in order of appearance */
    size_t nactors;
    size_t nshown;
    uint64_t ntimes; /* at which the trace has rows */

    /* Private. */
    struct uavs_arena arena;
    void *actors_by_name, *troupes_by_name;
};

/* Reads the run, and shows at most `most` actors: first those with alarms, and then an even choice
 * from each swarm. Small swarms stay whole. Free the cast whether or not this succeeds. */
enum uavs_status uavs_cast_read(struct uavs_cast *cast, const struct uavs_results *results,
                                uint64_t run, size_t most, struct uavs_error *err);
void uavs_cast_free(struct uavs_cast *cast);

/* NULL if there is none. `name` may be NULL. */
struct uavs_performer *uavs_cast_find(const struct uavs_cast *cast, const char *name);

/* UAVS_OFF_STAGE unless it is shown. */
size_t uavs_cast_place(const struct uavs_cast *cast, const char *name);

/* Whether item `index` of `count` is one of `wanted` that are spread evenly, from the first on. */
bool uavs_is_spread_pick(uint64_t index, uint64_t count, uint64_t wanted);

#endif
