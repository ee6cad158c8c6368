/* The unit of a table's times, from its header and from the pace of its first rows. */
#ifndef UAVS_TELEMETRY_CSV_PACE_H
#define UAVS_TELEMETRY_CSV_PACE_H

#include "telemetry/csv/layout.h"

enum { UAVS_CSV_MOST_SAMPLES = 200 };

/* The first rows of one vehicle. Start from {0}. */
struct uavs_csv_samples {
    size_t count;
    double times[UAVS_CSV_MOST_SAMPLES]; /* rising; as written, or a clock's seconds */
    struct uavs_vec3 positions[UAVS_CSV_MOST_SAMPLES];
    double speeds_mps[UAVS_CSV_MOST_SAMPLES]; /* horizontal, as logged */
};

/* Sets the unit of t and `unix_time`, and gives the time that the samples span. */
enum uavs_status uavs_csv_settle_time(struct uavs_csv_layout *layout,
                                      const struct uavs_csv_samples *samples, double *duration_s,
                                      struct uavs_error *err);

#endif
