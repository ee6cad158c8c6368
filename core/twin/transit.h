/* How long a step of a plan should take, in closed form. It follows autonomy/leg.c: the vehicle
 * brakes, and then goes straight from rest to rest. */
#ifndef UAVS_TWIN_TRANSIT_H
#define UAVS_TWIN_TRANSIT_H

#include "autonomy/plan.h"

enum uavs_way { UAVS_WAY_LEVEL, UAVS_WAY_UP, UAVS_WAY_DOWN, UAVS_WAYS };

/* Heights are above the vehicle's own ground. */
struct uavs_departure {
    struct uavs_vec3 position_m, velocity_mps, home_m;
};

struct uavs_transit {
    struct uavs_vec3 goal_m;
    double cruising_s; /* the part that goes inversely with the speed; 0 if that is never reached */
    double other_s;
    enum uavs_way way; /* whose speed sets the pace */
};

/* A vehicle has arrived once it is near its goal and has slowed to this. */
#define UAVS_ARRIVING_MPS 1.0

/* For a take-off, a goto, a return, a landing or a hold, which is infinite if it has no end. */
struct uavs_transit uavs_transit_of(const struct uavs_plan_step *step, struct uavs_departure from);

#endif
