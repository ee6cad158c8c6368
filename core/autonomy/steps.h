/* For elements other than <plan> that hold steps. */
#ifndef UAVS_AUTONOMY_STEPS_H
#define UAVS_AUTONOMY_STEPS_H

#include "autonomy/plan.h"
#include "autonomy/step_fields.h"
#include "model/builder.h"

/* Compiles the node's steps, and then `last`, at the pace of the swarm's own plan. Start `plan`
 * from {0}. */
enum uavs_status uavs_read_steps(struct uavs_builder *builder, const struct uavs_node *node,
                                 const struct uavs_system *swarm, enum uavs_action last,
                                 struct uavs_plan *plan);

/* Adds a module whose `reset` may add steps, as it comes after the plan's. */
enum uavs_status uavs_build_after_plan(struct uavs_builder *builder, struct uavs_system *swarm,
                                       const char *id, const struct uavs_kind *kind,
                                       struct uavs_where where, struct uavs_module **module);

#endif
