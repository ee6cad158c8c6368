/* What a party and its barriers share, and what a picture of them needs. */
#ifndef UAVS_WORLDS_SIDES_WALKER_H
#define UAVS_WORLDS_SIDES_WALKER_H

#include "engine/state.h"
#include "worlds/perception/pairs.h"

/* The setup of a party's module "walker". */
struct uavs_walk {
    struct uavs_point_pairs route;
    const struct uavs_module *contacts;  /* if it pursues */
    const struct uavs_module **barriers; /* in order of name; each one's setup is its corners */
    size_t nbarriers;
};

/* The share of a level move at which it first crosses the barrier, or INFINITY. */
double uavs_barrier_crossing(const struct uavs_module *barrier, struct uavs_vec3 from_m,
                             struct uavs_vec3 to_m);

/* Gives its corners in order, and the first again if it is closed. False after that. */
bool uavs_barrier_corner(const struct uavs_module *barrier, size_t index,
                         struct uavs_vec3 *corner_m);

double uavs_barrier_delay_s(struct uavs_state *state, const struct uavs_module *barrier);

#endif
