/* Holds a table's velocities against its positions, as the rows go by. A verdict rests on earlier
 * rows alone, so cutting the table short changes none. */
#ifndef UAVS_TELEMETRY_CSV_AXES_H
#define UAVS_TELEMETRY_CSV_AXES_H

#include "telemetry/csv/layout.h"

/* The evidence for reading vx and vy as they are or swapped, and vz as it is or reversed. */
struct uavs_csv_axes {
    int level[2], vertical[2];
    bool trusted;   /* from the start, as the headers say which way the axes point */
    size_t changed; /* velocities that were not given as they stood */
};

/* One vehicle's motion since the last verdict. Start from {0}. */
struct uavs_csv_stretch {
    bool begun;
    int64_t start_ns, last_ns;
    struct uavs_vec3 start, last_mps;
    struct uavs_vec3 logged_m; /* the integral of its velocity */
};

struct uavs_csv_axes uavs_csv_axes_start(const struct uavs_csv_layout *layout);

/* The velocity as east, north and up, with NaN for what the positions do not bear out. */
struct uavs_vec3 uavs_csv_axes_apply(struct uavs_csv_axes *axes,
                                     const struct uavs_csv_layout *layout,
                                     struct uavs_csv_stretch *stretch, int64_t time_ns,
                                     struct uavs_vec3 position, struct uavs_vec3 velocity_mps);

/* After the last row, adds a doubt unless the velocities could be taken as they stood. */
void uavs_csv_axes_finish(const struct uavs_csv_axes *axes, struct uavs_csv_layout *layout);

#endif
