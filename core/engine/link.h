/* The stages of uavs_graph_link for one system, in the order in which it calls them. */
#ifndef UAVS_ENGINE_LINK_H
#define UAVS_ENGINE_LINK_H

#include "engine/graph.h"

/* Gives each module its period, or checks the one that it has. */
enum uavs_status uavs_link_periods(const struct uavs_graph *graph, struct uavs_system *system,
                                   struct uavs_error *err);

/* Gives each module its level, and sorts the modules into update order. */
enum uavs_status uavs_link_order(struct uavs_system *system, struct uavs_error *err);

/* Gives each field its place in a block. */
enum uavs_status uavs_link_layout(struct uavs_graph *graph, struct uavs_system *system,
                                  struct uavs_error *err);

/* Appends the system's steps to the schedule. */
enum uavs_status uavs_link_schedule(struct uavs_graph *graph, struct uavs_system *system,
                                    const struct uavs_fusion *const *fusions, size_t nfusions,
                                    struct uavs_error *err);

/* Once every module is prepared. */
enum uavs_status uavs_link_convoys(struct uavs_graph *graph, struct uavs_error *err);

#endif
