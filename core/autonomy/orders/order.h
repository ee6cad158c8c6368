/* Orders: steps that reach vehicles through a flow. dispatch.c sends them, and obedience.c flies
 * them. */
#ifndef UAVS_AUTONOMY_ORDERS_ORDER_H
#define UAVS_AUTONOMY_ORDERS_ORDER_H

#include "autonomy/plan.h"
#include "worlds/radio/parcel.h"

/* An order's parcel. The steps themselves are aboard from the start. */
struct uavs_order_stamp {
    int64_t time_ns; /* when it was given */
    int64_t number;  /* among its flow's orders */
};

struct uavs_station_order {
    struct uavs_order_stamp stamp;
    const struct uavs_module *flow;
    const char *name;
    enum uavs_action last; /* UAVS_WAIT, UAVS_RESUME or UAVS_END */
    int64_t times, every_ns;
    int64_t member;                  /* or UAVS_ALL_MEMBERS */
    const struct uavs_module *inbox; /* of that member's swarm */
};

/* Has the swarm that the inbox belongs to fly the node's steps when the order arrives. */
enum uavs_status uavs_build_obedience(struct uavs_builder *builder, const struct uavs_node *node,
                                      const struct uavs_station_order *order,
                                      struct uavs_port *inbox);

#endif
