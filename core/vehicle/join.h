/* When the members of a swarm with a <join> appear. */
#ifndef UAVS_VEHICLE_JOIN_H
#define UAVS_VEHICLE_JOIN_H

#include "engine/graph.h"

/* As the scenario has it, from the start of the run; -1 for one that is there from the first. */
int64_t uavs_join_ns(const struct uavs_graph *graph, const struct uavs_system *swarm,
                     size_t member);

#endif
