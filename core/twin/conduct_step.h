/* One step of a twin's order: what it should take, when it is over, and what that teaches. This is
 * the inside of the conduct module, and `self` is always an instance of that. */
#ifndef UAVS_TWIN_CONDUCT_STEP_H
#define UAVS_TWIN_CONDUCT_STEP_H

#include "twin/conduct.h"

enum {
    CONDUCT_BRANCH,
    CONDUCT_STEP,
    CONDUCT_PHASE,
    CONDUCT_ACCEPTED,
    CONDUCT_BEGAN,
    CONDUCT_GOAL,
    CONDUCT_CRUISING,
    CONDUCT_OTHER,
    CONDUCT_WAY,
    CONDUCT_CHARGE,
    CONDUCT_USE,
    CONDUCT_PACE,
    CONDUCT_TURN
};
enum { CONDUCT_NO_ORDER, CONDUCT_UNDER_WAY, CONDUCT_DONE };

enum { CONDUCT_ARRIVED, CONDUCT_SUPERSEDED, CONDUCT_OVERRULED, CONDUCT_LOST };

struct uavs_conduct_setup {
    const struct uavs_fleet *fleet;
    const struct uavs_model *model;
};

static inline const struct uavs_conduct_setup *uavs_conduct_setup_of(const struct uavs_self *self)
{
    return self->module->setup;
}

static inline struct uavs_self uavs_conduct_sync(const struct uavs_self *self)
{
    return uavs_sibling(self, uavs_conduct_setup_of(self)->fleet->sync);
}

static inline const struct uavs_plan *uavs_conduct_plan_in(const struct uavs_self *self,
                                                           size_t branch)
{
    const struct uavs_conduct_setup *setup = uavs_conduct_setup_of(self);
    return uavs_branch_plan(&setup->model->branches[branch], setup->fleet, uavs_member(self));
}

static inline const struct uavs_plan_step *uavs_conduct_step(const struct uavs_self *self)
{
    return &uavs_conduct_plan_in(self, (size_t)uavs_get(self, CONDUCT_BRANCH))
                ->steps[(size_t)uavs_get(self, CONDUCT_STEP)];
}

static inline double uavs_conduct_elapsed_s(const struct uavs_self *self)
{
    return uavs_seconds(self->now_ns) - uavs_get(self, CONDUCT_BEGAN);
}

extern const struct uavs_record_type uavs_conduct_outcomes;

void uavs_conduct_begin_step(const struct uavs_self *self, size_t index);

/* Records the outcome of the step that is under way, if there is one. */
void uavs_conduct_end_step(const struct uavs_self *self, int result);

/* The kind's event handler: sees whether the vehicle has arrived. */
void uavs_conduct_look(const struct uavs_self *self, const struct uavs_event *event);

#endif
