/* Between WGS-84 coordinates and a scenario's frame: east, north and up, in metres.
 *
 * The simulated world is flat. East and north are those of the tangent plane at the origin, for a
 * point at the origin's altitude; up is the difference in altitude. So level flight stays level,
 * and ground distances are short by 4 mm at 10 km from the origin and by 4 m at 100 km. */
#ifndef UAVS_BASE_GEODESY_H
#define UAVS_BASE_GEODESY_H

#include "base/maths.h"

struct uavs_geodetic {
    double lat_deg;
    double lon_deg;
    double alt_m;
};

struct uavs_vec3 uavs_to_local(struct uavs_geodetic origin, struct uavs_geodetic point);
struct uavs_geodetic uavs_to_geodetic(struct uavs_geodetic origin, struct uavs_vec3 local_m);

/* The straight line between two points, through the Earth if need be. */
double uavs_chord_m(struct uavs_geodetic a, struct uavs_geodetic b);

#endif
