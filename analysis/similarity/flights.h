/* Two flights, each a traced run or a log, on the clock and in the frame of one of them. */
#ifndef UAVS_ANALYSIS_SIMILARITY_FLIGHTS_H
#define UAVS_ANALYSIS_SIMILARITY_FLIGHTS_H

#include "analysis/tracks.h"
#include "base/file.h"
#include "telemetry/recording.h"

struct uavs_compared_flight {
    /* The caller sets these, and leaves the rest {0}. */
    struct uavs_log log; /* also where its path is a result file's */
    uint64_t run;        /* or UAVS_EVERY_RUN, which becomes the first that is traced */

    const char *source; /* for messages */
    bool is_run;
    struct uavs_results results;
    struct uavs_tracks tracks; /* in the natural order of their names; a log's have no `source` */

    /* Private. */
    struct uavs_scratch scratch;
    struct uavs_sample sample;
    struct uavs_recording recording; /* of a run, only its origin and start */
    bool replays;
};

/* Reads and aligns them as uavs-stats-similarity(1) says, and appends sentences that tell how. Free
 * both whether or not this succeeds. */
enum uavs_status uavs_flights_read(struct uavs_compared_flight flights[2], struct uavs_text *notes,
                                   struct uavs_error *err);
void uavs_flight_free(struct uavs_compared_flight *flight);

#endif
