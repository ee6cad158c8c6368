/* Obstacles: spheres that move in a straight line whatever they meet. They are children of the
 * collision world, beside the vehicles' bodies. */
#ifndef UAVS_WORLDS_OBSTACLE_H
#define UAVS_WORLDS_OBSTACLE_H

#include "model/registry.h"

enum {
    OBSTACLE_POSITION,
    OBSTACLE_MOTION,
    OBSTACLE_LAST_POSITION,
    OBSTACLE_LAST_RADIUS,
    OBSTACLE_ID,
    OBSTACLE_AT,
    OBSTACLE_VELOCITY,
    OBSTACLE_RADIUS
};

extern const struct uavs_element uavs_obstacle_element;
extern const struct uavs_kind uavs_obstacle_kind;

#endif
