/* The paths of the vehicles in a traced run, thinned to what a figure can show. */
#ifndef UAVS_ANALYSIS_TRACKS_H
#define UAVS_ANALYSIS_TRACKS_H

#include "analysis/sample/sample.h"

struct uavs_fix {
    double t_s;
    struct uavs_vec3 at_m;
};

struct uavs_path {
    const struct uavs_source *source;
    const char *vehicle;
    struct uavs_fix *fixes; /* with the first and the last of the trace */
    size_t nfixes;
    uint64_t seen;
    double *values; /* by fix, if the tracks have a `column` */
    size_t nvalues;
};

/* All of it lives in the sample's arena. */
struct uavs_tracks {
    struct uavs_path *paths;
    size_t npaths;
    struct uavs_fix least, most; /* of every row, not just those that are kept */
    const char *column;          /* one more to read, as uavs_fields_find names it; or NULL */
};

#define UAVS_TRACE_LEFT_OUT \
    "--where leaves no traced run to draw; `uavs-stats runs` shows which runs meet it"

/* Whether the sample still has this run, which --where may have left out. */
bool uavs_source_keeps(const struct uavs_source *source, uint64_t run);

/* The first such run from `from` on that is in the source's trace, or UAVS_EVERY_RUN. */
enum uavs_status uavs_tracks_first_run(const struct uavs_source *source, uint64_t from,
                                       uint64_t *run, struct uavs_error *err);

/* Reads one run of each file that has a trace: `run` or, for UAVS_EVERY_RUN, its first. Fails if no
 * vehicle has a position. */
enum uavs_status uavs_tracks_read(struct uavs_sample *sample, uint64_t run,
                                  struct uavs_tracks *tracks, struct uavs_error *err);

/* Adds the paths of one traced run, thinned to about so many fixes in all. */
enum uavs_status uavs_tracks_add(struct uavs_sample *sample, const struct uavs_source *source,
                                 uint64_t run, uint64_t most_fixes, struct uavs_tracks *tracks,
                                 struct uavs_error *err);

#endif
