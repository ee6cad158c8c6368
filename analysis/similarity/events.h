/* Event dissimilarity: the percentage of pixels that differ between two runs' event images, as Musa
 * and others define it for AirSim. */
#ifndef UAVS_ANALYSIS_SIMILARITY_EVENTS_H
#define UAVS_ANALYSIS_SIMILARITY_EVENTS_H

#include "analysis/print/table.h"
#include "analysis/similarity/shots.h"
#include "model/patch.h"

struct uavs_albums {
    struct uavs_shots *shots;            /* two, neither empty; they are sorted in place */
    const struct uavs_override *matches; /* a vehicle of the first, and one of the second */
    size_t nmatches;                     /* 0 matches them by name */
    bool by_frame;
};

/* Fills a table with a row for each pair of cameras and one for all, or else one for each frame. */
enum uavs_status uavs_tabulate_event_dissimilarity(const struct uavs_albums *albums,
                                                   struct uavs_table *table,
                                                   struct uavs_error *err);

#endif
