/* Missions as parts of a spec. */
#ifndef UAVS_SCENARIOS_ATTACH_H
#define UAVS_SCENARIOS_ATTACH_H

#include "model/spec.h"
#include "scenarios/route.h"

/* Start from {.spec = spec}, and attach its missions in the order of the file. */
struct uavs_attacher {
    struct uavs_spec *spec;
    const struct uavs_node *paced_plan; /* the last plan whose speed came from a mission */
    double pace_mps;
};

/* Reads a mission and puts its steps under the <mission> `node`. Its home and default speed become
 * the scenario's origin, the swarm's start and the plan's speed, where those are not given. `file`
 * must live as long as the spec. */
enum uavs_status uavs_mission_attach(struct uavs_attacher *attacher, struct uavs_node *node,
                                     const char *file, const struct uavs_resource *resource,
                                     struct uavs_error *err);

/* Only adds the steps to `parent`. False when memory runs out. */
bool uavs_route_hang(const struct uavs_route *route, struct uavs_spec *spec,
                     struct uavs_node *parent);

#endif
