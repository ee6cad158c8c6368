/* Activities: steps that choose their own goals as they go. Each type has a file of its own, a row
 * in activity.c and its name in UAVS_STEPS. */
#ifndef UAVS_AUTONOMY_ACTIVITY_H
#define UAVS_AUTONOMY_ACTIVITY_H

#include "autonomy/plan.h"
#include "model/builder.h"

/* One such element in a scenario. */
struct uavs_activity {
    const struct uavs_activity_type *type;
    const struct uavs_module *module; /* of the swarm, for the activity's own state; or NULL */
    const void *setup;
};

struct uavs_activity_type {
    const struct uavs_element *element; /* its table begins with UAVS_PACE_ROWS */
    /* Sets the activity's module and setup. */
    enum uavs_status (*read)(struct uavs_builder *builder, const struct uavs_node *node,
                             struct uavs_system *swarm, struct uavs_activity *activity);
    /* Called at each update while the plan's target is on no leg, until it gives true for done.
     * It may keep its progress in PLAN_HOLD_LEFT, which starts from 0 and
     * outlasts an interruption. `dt_s` has just passed. */
    bool (*pursue)(const struct uavs_self *plan, const struct uavs_activity *activity, double dt_s);
};

extern const struct uavs_activity_type uavs_approach_activity, uavs_cover_activity,
    uavs_flock_activity, uavs_patrol_activity, uavs_serve_activity;

/* The type with an element of this name, or NULL. */
const struct uavs_activity_type *uavs_activity_type(const char *name);

/* Adds the node's activity to those of the plan module, and gives its index. */
enum uavs_status uavs_read_activity(struct uavs_builder *builder, const struct uavs_node *node,
                                    struct uavs_module *plan, int64_t *index);

/* That of the present step, or NULL. */
const struct uavs_activity *uavs_present_activity(const struct uavs_self *plan);

/* For `pursue`: starts a leg towards a place in the air, or upwards first from the ground.
 * False if the swarm's planner finds no path. */
bool uavs_head_for(const struct uavs_self *plan, struct uavs_vec3 goal_m);

#endif
