/* The flocking rule of Vasarhelyi et al., "Optimized flocking of autonomous drones in confined
 * environments" (2018). Its terms are level velocities, which add up. */
#ifndef UAVS_AUTONOMY_FLOCKS_FLOCKING_H
#define UAVS_AUTONOMY_FLOCKS_FLOCKING_H

#include "base/maths.h"

/* Pulls a velocity towards another, by as much as they differ beyond what a braking curve allows.
 */
struct uavs_alignment {
    double gain;
    double slack_mps; /* a difference that is always allowed */
    double range_m;   /* from which the curve rises */
    double braking_mps2, slope_per_s;
};

struct uavs_flocking {
    double spacing_m; /* within which neighbours repel */
    double repulsion_per_s, most_repulsion_mps;
    struct uavs_alignment friction, wall;
    double
        wall_mps; /* of the virtual agent that flies inwards from the nearest point of the wall */
    struct uavs_vec3 centre_m;
    double radius_m; /* of the arena; INFINITY for none */
};

/* Repulsion and friction, for a neighbour's position and velocity less the vehicle's own. */
struct uavs_vec3 uavs_flocking_pair(const struct uavs_flocking *rule, struct uavs_vec3 offset_m,
                                    struct uavs_vec3 difference_mps);

struct uavs_vec3 uavs_flocking_wall(const struct uavs_flocking *rule, struct uavs_vec3 position_m,
                                    struct uavs_vec3 velocity_mps);

/* The same for an obstacle at a distance, whose virtual agent flies along the level part of `away`.
 */
struct uavs_vec3 uavs_flocking_shill(const struct uavs_flocking *rule, struct uavs_vec3 away,
                                     double distance_m, struct uavs_vec3 velocity_mps);

#endif
