/* Optimal reciprocal collision avoidance, in three dimensions: van den Berg, Guy, Lin and Manocha,
 * "Reciprocal n-body collision avoidance" (2011). */
#ifndef UAVS_AUTONOMY_FLOCKS_ORCA_H
#define UAVS_AUTONOMY_FLOCKS_ORCA_H

#include "autonomy/halfspaces.h"

struct uavs_orca {
    double separation_m; /* between centres */
    double horizon_s;    /* for which to keep it */
    double recovery_s;   /* in which to regain it */
};

struct uavs_orca_neighbour {
    struct uavs_vec3 offset_m; /* from the one that avoids it */
    struct uavs_vec3 velocity_mps;
    double share; /* of the change that is needed: 1/2 if the other avoids too, and else 1 */
};

/* The velocities that do the vehicle's share of keeping clear of another. */
struct uavs_halfspace uavs_orca_permitted(const struct uavs_orca *orca, struct uavs_vec3 own_mps,
                                          const struct uavs_orca_neighbour *other);

#endif
