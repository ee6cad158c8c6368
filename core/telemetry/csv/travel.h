/* What the way that a vehicle moves says about the columns of its position. */
#ifndef UAVS_TELEMETRY_CSV_TRAVEL_H
#define UAVS_TELEMETRY_CSV_TRAVEL_H

#include "telemetry/csv/layout.h"

#define UAVS_CSV_FASTEST_MPS 150.0 /* that is believed of a drone */

/* How one vehicle's position has changed, in the table's own numbers. Start from {0}. */
struct uavs_csv_travel {
    size_t count;
    struct uavs_vec3 first, last;
    double level, vertical; /* the sums of its steps */
    double lowest, highest;
};
void uavs_csv_travel_to(struct uavs_csv_travel *travel, struct uavs_vec3 position);

/* From the first rows, finds x and y that are degrees. It rebinds them, with a doubt, if only one
 * of them can be the latitude; otherwise it fails. */
enum uavs_status uavs_csv_judge_start(struct uavs_csv_layout *layout,
                                      const struct uavs_csv_travel *travel, double duration_s,
                                      struct uavs_error *err);

/* Judges what only a whole flight shows. It changes no reading: it doubts, or fails. */
enum uavs_status uavs_csv_judge_whole(struct uavs_csv_layout *layout,
                                      const struct uavs_csv_travel *travel, double duration_s,
                                      struct uavs_error *err);

#endif
