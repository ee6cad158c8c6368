/* The paths of the QGroundControl patterns that a plan stores as an outline, without waypoints.
 * Points are in metres on a level plane: x is east and y is north. */
#ifndef UAVS_SCENARIOS_PATTERN_H
#define UAVS_SCENARIOS_PATTERN_H

#include <stdbool.h>

#include "base/maths.h"
#include "base/memory.h"

struct uavs_polyline {
    struct uavs_vec3 *points;
    size_t count;
};

struct uavs_survey_grid {
    double angle_deg; /* of the lines, clockwise from north */
    double spacing_m;
    double turnaround_m; /* flown beyond each end of a line */
    bool from_last_line, from_far_end;
    bool crossed; /* then again, at right angles */
};

/* These need three corners or more, and give false when memory runs out. */

/* Mows an area. */
bool uavs_pattern_survey(struct uavs_arena *arena, struct uavs_polyline area,
                         struct uavs_survey_grid grid, struct uavs_polyline *path);

/* The outline whose sides are `distance_m` outside those of the area. */
bool uavs_pattern_around(struct uavs_arena *arena, struct uavs_polyline area, double distance_m,
                         struct uavs_polyline *path);

#endif
