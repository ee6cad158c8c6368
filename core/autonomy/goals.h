/* Where a step leads: its place and its height, checked against the site. In both calls `swarm` is
 * NULL after an error. */
#ifndef UAVS_AUTONOMY_GOALS_H
#define UAVS_AUTONOMY_GOALS_H

#include "autonomy/plan.h"
#include "model/builder.h"

/* A mission's heights are above its home, and any other is above the ground where it applies. */
void uavs_refer_height(const struct uavs_builder *builder, const struct uavs_system *swarm,
                       const struct uavs_node *node, struct uavs_plan_step *step);

/* Completes the step of a <goto>, which has its height, from the element's values. */
enum uavs_status uavs_read_goal(struct uavs_builder *builder, const struct uavs_system *swarm,
                                const struct uavs_node *node, const struct uavs_value *values,
                                struct uavs_plan_step *step);

#endif
