/* The table of uavs-stats-similarity(1). */
#ifndef UAVS_ANALYSIS_SIMILARITY_SIMILARITY_H
#define UAVS_ANALYSIS_SIMILARITY_SIMILARITY_H

#include "analysis/similarity/flights.h"
#include "analysis/similarity/likeness.h"

struct uavs_similarity {
    struct uavs_stlc_scales scales;
    const struct uavs_override *matches; /* a vehicle of the first flight, and one of the second */
    size_t nmatches;                     /* 0 matches them by name, or else in order */
};

/* Fills a table with a row for each pair of vehicles and one for all, and appends sentences on the
 * pairs, the scales and the first difference of two runs. */
enum uavs_status uavs_tabulate_similarity(const struct uavs_compared_flight flights[2],
                                          const struct uavs_similarity *similarity,
                                          struct uavs_table *table, struct uavs_text *notes,
                                          struct uavs_error *err);

#endif
