#include "base/geodesy.h"

#define SEMI_MAJOR_M 6378137.0
#define FLATTENING (1 / 298.257223563)
#define ECCENTRICITY2 (FLATTENING * (2 - FLATTENING))

/* A point and its local axes, in Earth-centred, Earth-fixed coordinates. */
struct frame {
    struct uavs_vec3 at, east, north, up;
};

static double normal_radius_m(double sin_lat)
{
    return SEMI_MAJOR_M / sqrt(1 - ECCENTRICITY2 * sin_lat * sin_lat);
}

static struct frame frame_at(struct uavs_geodetic point)
{
    double sin_lat = uavs_sin(point.lat_deg * UAVS_DEGREE);
    double cos_lat = uavs_cos(point.lat_deg * UAVS_DEGREE);
    double sin_lon = uavs_sin(point.lon_deg * UAVS_DEGREE);
    double cos_lon = uavs_cos(point.lon_deg * UAVS_DEGREE);
    double normal_m = normal_radius_m(sin_lat);
    struct frame frame = {
        .east = {-sin_lon, cos_lon, 0},
        .north = {-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat},
        .up = {cos_lat * cos_lon, cos_lat * sin_lon, sin_lat},
    };
    frame.at = uavs_scale(frame.up, normal_m + point.alt_m);
    frame.at.z -= ECCENTRICITY2 * normal_m * sin_lat;
    return frame;
}

struct uavs_vec3 uavs_to_local(struct uavs_geodetic origin, struct uavs_geodetic point)
{
    struct frame frame = frame_at(origin);
    struct uavs_geodetic level = {point.lat_deg, point.lon_deg, origin.alt_m};
    struct uavs_vec3 offset = uavs_sub(frame_at(level).at, frame.at);
    return (struct uavs_vec3){uavs_dot(offset, frame.east), uavs_dot(offset, frame.north),
                              point.alt_m - origin.alt_m};
}

/* Walks from the plane to the origin's altitude, along the origin's vertical. Each pass takes the
 * latitude of the point as if it were at that altitude, and then measures how far off it is. */
struct uavs_geodetic uavs_to_geodetic(struct uavs_geodetic origin, struct uavs_vec3 local_m)
{
    enum { PASSES = 5 }; /* under a micrometre at 100 km */
    struct frame frame = frame_at(origin);
    struct uavs_vec3 at = uavs_add(
        frame.at, uavs_add(uavs_scale(frame.east, local_m.x), uavs_scale(frame.north, local_m.y)));
    struct uavs_geodetic point = origin;
    struct frame guess = frame;
    for (int pass = 0; pass < PASSES; pass++) {
        double normal_m = normal_radius_m(guess.up.z);
        double squash = 1 - ECCENTRICITY2 * normal_m / (normal_m + origin.alt_m);
        point.lat_deg = uavs_atan2(at.z, squash * uavs_level_length(at)) / UAVS_DEGREE;
        point.lon_deg = uavs_atan2(at.y, at.x) / UAVS_DEGREE;
        guess = frame_at(point);
        at = uavs_sub(at, uavs_scale(frame.up, uavs_dot(uavs_sub(at, guess.at), guess.up)));
    }
    point.alt_m = origin.alt_m + local_m.z;
    return point;
}

double uavs_chord_m(struct uavs_geodetic a, struct uavs_geodetic b)
{
    return uavs_length(uavs_sub(frame_at(a).at, frame_at(b).at));
}
