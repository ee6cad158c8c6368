/* Lines over the ground for a swarm to share, and the heights at which to fly them. */
#ifndef UAVS_AUTONOMY_TOURS_CIRCUIT_H
#define UAVS_AUTONOMY_TOURS_CIRCUIT_H

#include "places/site.h"

struct uavs_bend {
    struct uavs_vec3 at_m; /* with a z of 0 */
    double along_m;        /* from the first */
};

/* Start from {0}. The functions that add to one give false when memory runs out. */
struct uavs_circuit {
    struct uavs_bend *bends;
    size_t count;
};

bool uavs_circuit_add(struct uavs_circuit *circuit, struct uavs_arena *arena,
                      struct uavs_vec3 at_m);

/* Adds lanes to and fro along a unit vector, evenly spaced and no more than a swath apart. Each
 * runs the whole length of the area within its strip, across any bay. */
bool uavs_circuit_add_lanes(struct uavs_circuit *circuit, struct uavs_arena *arena,
                            struct uavs_ring area, struct uavs_vec3 direction, double swath_m);

/* The area's extent across a direction. */
double uavs_width_across_m(struct uavs_ring area, struct uavs_vec3 direction);

/* The direction of the edge across which the area is narrowest. */
struct uavs_vec3 uavs_lengthwise(struct uavs_ring area);

static inline double uavs_circuit_length_m(const struct uavs_circuit *circuit)
{
    return circuit->bends[circuit->count - 1].along_m;
}

/* For a circuit with some length. Past its end, a distance goes round again. */
struct uavs_vec3 uavs_circuit_place(const struct uavs_circuit *circuit, double along_m);
double uavs_circuit_next_bend_m(const struct uavs_circuit *circuit, double along_m);

/* The farthest place towards `to_m`, at this height above the ground, to which a straight line from
 * that height over `from_m` strays from it by no more than a tenth. */
struct uavs_vec3 uavs_contour_step(const struct uavs_site *site, struct uavs_vec3 from_m,
                                   struct uavs_vec3 to_m, double height_m);

#endif
