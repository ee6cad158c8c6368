/* Settles what headers leave open, or get wrong, from the first rows of a table. */
#ifndef UAVS_TELEMETRY_CSV_LOOK_H
#define UAVS_TELEMETRY_CSV_LOOK_H

#include "telemetry/csv/layout.h"

/* Where one reading alone is plausible it is taken, with a doubt. Where several are, that is an
 * error. The grid is left where it was. */
enum uavs_status uavs_csv_look(struct uavs_csv_layout *layout, struct uavs_grid *grid,
                               struct uavs_error *err);

/* How one vehicle's position has changed, in the table's own numbers. Start from {0}. */
struct uavs_csv_travel {
    size_t count;
    struct uavs_vec3 first, last;
    double level, vertical; /* the sums of its steps */
    double lowest, highest;
};
void uavs_csv_travel_to(struct uavs_csv_travel *travel, struct uavs_vec3 position);

/* Judges what only a whole flight shows. It changes no reading: it doubts, or fails. */
enum uavs_status uavs_csv_look_back(struct uavs_csv_layout *layout,
                                    const struct uavs_csv_travel *travel, double duration_s,
                                    struct uavs_error *err);

#endif
