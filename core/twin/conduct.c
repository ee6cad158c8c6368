#include "twin/conduct.h"

#include "autonomy/progress.h"
#include "twin/conduct_step.h"
#include "twin/sync.h"
#include "twin/transit.h"

#define WHOLE .role = UAVS_STATE, .type = UAVS_WHOLE
#define SECONDS .role = UAVS_STATE, .unit = "s"

static const struct uavs_field fields[] = {
    [CONDUCT_BRANCH] = {"branch", "of the order that the vehicle last accepted, or 0", WHOLE},
    [CONDUCT_STEP] = {"step", "of that branch's plan, from 0", WHOLE},
    [CONDUCT_PHASE] = {"phase", "of that step", .role = UAVS_STATE, .type = UAVS_CHOICE,
                       .choices = "none under-way done"},
    [CONDUCT_ACCEPTED] = {"accepted", "when it was", SECONDS},
    [CONDUCT_BEGAN] = {"began", "when the step did", SECONDS},
    [CONDUCT_GOAL] = {"goal", "where the step leads", .role = UAVS_STATE, .unit = "m", .width = 3},
    [CONDUCT_CRUISING] = {"cruising", "the predicted time that depends on its speed", SECONDS},
    [CONDUCT_OTHER] = {"other", "the rest of the predicted time; -1 for no end", SECONDS},
    [CONDUCT_WAY] = {"way", "whose speed that is", .role = UAVS_STATE, .type = UAVS_CHOICE,
                     .choices = "level up down"},
    [CONDUCT_CHARGE] = {"charge", "the battery's level when the step began", .role = UAVS_STATE},
    [CONDUCT_USE] = {"use", "the share of a charge that the step should take", .role = UAVS_STATE},
    [CONDUCT_PACE] = {"pace", "the vehicle's speed over the ordered one: level, up and down",
                      .role = UAVS_STATE, .width = UAVS_WAYS, .fallback = "1 1 1"},
    [CONDUCT_TURN] = {"turn", "counts the steps begun, so that an old timer is known", WHOLE},
};

static const struct uavs_record_type *const records[] = {&uavs_conduct_outcomes};

bool uavs_may_order(const struct uavs_self *twin, const struct uavs_plan_step *first)
{
    return !uavs_is(twin, SYNC_LOST) &&
           (!uavs_is(twin, SYNC_GROUNDED) || first->action == UAVS_TAKEOFF);
}

/* A branch is in force once every vehicle that could has accepted it. `continue` then stands for
 * it, and it is not chosen again. */
static void settle_branch(const struct uavs_self *self, size_t branch)
{
    struct uavs_batch batch = uavs_batch_of(self->state, self->module);
    bool in_force = true;
    UAVS_EACH (other, &batch) {
        struct uavs_self twin = uavs_conduct_sync(&other);
        const struct uavs_plan *plan = uavs_conduct_plan_in(&other, branch);
        in_force &= uavs_get(&other, CONDUCT_BRANCH) == (double)branch || !plan ||
                    !uavs_may_order(&twin, plan->steps);
    }
    struct uavs_self memory =
        uavs_world_self(self->state, uavs_conduct_setup_of(self)->model->decision.memory);
    uavs_put(&memory, 0, in_force ? (double)branch : 0);
}

static bool find_conduct(const struct uavs_self *twin, struct uavs_self *self)
{
    const struct uavs_module *module = uavs_fleet_of(twin)->conduct;
    *self = module ? uavs_sibling(twin, module) : *twin;
    return module != NULL;
}

bool uavs_conduct_accept(const struct uavs_self *twin, const char *branch, size_t step)
{
    struct uavs_self self;
    if (!find_conduct(twin, &self)) {
        return false;
    }
    const struct uavs_layout *layout = &uavs_conduct_setup_of(&self)->model->layout;
    size_t b = 1;
    while (b < layout->nbranches && strcmp(layout->branches[b], branch) != 0) {
        b++;
    }
    const struct uavs_plan *plan = b < layout->nbranches ? uavs_conduct_plan_in(&self, b) : NULL;
    if (!plan || step >= plan->nsteps || plan->steps[step].action > UAVS_END) {
        return false;
    }
    uavs_conduct_end_step(&self, CONDUCT_SUPERSEDED);
    uavs_note(&self, "order", "accepted step %zu of %s", step + 1, branch);
    uavs_put(&self, CONDUCT_BRANCH, (double)b);
    uavs_put(&self, CONDUCT_ACCEPTED, uavs_seconds(self.now_ns));
    uavs_conduct_begin_step(&self, step);
    settle_branch(&self, b);
    return true;
}

static void review_branch(const struct uavs_self *self)
{
    struct uavs_self memory =
        uavs_world_self(self->state, uavs_conduct_setup_of(self)->model->decision.memory);
    if (uavs_is(&memory, 0)) {
        settle_branch(self, (size_t)uavs_get(&memory, 0));
    }
}

void uavs_conduct_rejoin(const struct uavs_self *twin)
{
    struct uavs_self self;
    if (find_conduct(twin, &self)) {
        review_branch(&self);
    }
}

void uavs_conduct_abandon(const struct uavs_self *twin)
{
    struct uavs_self self;
    if (find_conduct(twin, &self)) {
        uavs_conduct_end_step(&self, CONDUCT_OVERRULED);
        uavs_put(&self, CONDUCT_PHASE, CONDUCT_NO_ORDER);
        uavs_put(&self, CONDUCT_BRANCH, 0);
        review_branch(&self);
    }
}

void uavs_conduct_lift(const struct uavs_self *twin)
{
    struct uavs_self self;
    if (find_conduct(twin, &self) && uavs_get(&self, CONDUCT_PHASE) != CONDUCT_UNDER_WAY) {
        uavs_conduct_abandon(twin);
    }
}

/* An autopilot changes its own mode to land, and once it is down. */
void uavs_conduct_hear(const struct uavs_self *twin, const struct uavs_logged_event *event)
{
    const double switching_s = 3; /* within which a heartbeat shows the order's own mode */
    struct uavs_self self;
    if (!find_conduct(twin, &self) || strcmp(event->kind, "mode") != 0 ||
        uavs_get(&self, CONDUCT_PHASE) == CONDUCT_NO_ORDER ||
        uavs_seconds(self.now_ns) < uavs_get(&self, CONDUCT_ACCEPTED) + switching_s ||
        uavs_conduct_step(&self)->action == UAVS_LAND) {
        return;
    }
    uavs_note(&self, "order", "overruled by a change of mode");
    uavs_conduct_end_step(&self, CONDUCT_OVERRULED);
    uavs_put(&self, CONDUCT_PHASE, CONDUCT_NO_ORDER);
}

struct uavs_errand uavs_conduct_errand(const struct uavs_self *twin)
{
    struct uavs_self self;
    if (!find_conduct(twin, &self)) {
        return (struct uavs_errand){0};
    }
    return (struct uavs_errand){(size_t)uavs_get(&self, CONDUCT_BRANCH),
                                (size_t)uavs_get(&self, CONDUCT_STEP),
                                uavs_get(&self, CONDUCT_PHASE) != CONDUCT_NO_ORDER,
                                uavs_get(&self, CONDUCT_PHASE) == CONDUCT_DONE};
}

void uavs_conduct_withhold(const struct uavs_self *twin)
{
    const struct uavs_fleet *fleet = uavs_fleet_of(twin);
    struct uavs_self sync = uavs_sibling(twin, fleet->sync), plan = uavs_sibling(twin, fleet->plan);
    if (uavs_is_fed(fleet) && twin->state->fork.how == UAVS_BLIND_FUTURE &&
        uavs_is(&plan, PLAN_REPLACED) && !uavs_may_order(&sync, uavs_present_step(&plan))) {
        uavs_plan_replace(&plan, 0);
        uavs_put(&plan, PLAN_REPLACED, 0);
    }
}

void uavs_conduct_pace(const struct uavs_self *twin)
{
    struct uavs_self self, plan = uavs_sibling(twin, uavs_fleet_of(twin)->plan);
    for (int way = 0; way < UAVS_WAYS && find_conduct(twin, &self); way++) {
        *uavs_at(&plan, PLAN_SPEED_FACTOR + way, 0) *= *uavs_at(&self, CONDUCT_PACE, (size_t)way);
    }
}

bool uavs_conduct_go_on(const struct uavs_self *twin)
{
    struct uavs_errand errand = uavs_conduct_errand(twin);
    struct uavs_self self, plan = uavs_sibling(twin, uavs_fleet_of(twin)->plan);
    if (!find_conduct(twin, &self) || !errand.stands) {
        return false;
    }
    const struct uavs_plan *order = uavs_conduct_plan_in(&self, errand.branch);
    int64_t first = uavs_plan_add(self.state, plan.module, order->steps, order->nsteps);
    if (first < 0) {
        return true;
    }
    uavs_conduct_pace(twin);
    uavs_plan_replace(&plan, first + (int64_t)errand.step + errand.done);
    struct uavs_plan_step *step =
        (struct uavs_plan_step *)uavs_pool_records(uavs_pool_of(self.state, plan.module, 0)) +
        first + errand.step;
    if (step->action == UAVS_HOLD && step->duration_s != UAVS_FOREVER) {
        step->duration_s =
            uavs_max(0, uavs_get(&self, CONDUCT_OTHER) - uavs_conduct_elapsed_s(&self));
    }
    uavs_note(&self, "continue", "its order %s, from step %zu",
              uavs_conduct_setup_of(&self)->model->layout.branches[errand.branch],
              errand.step + errand.done + 1);
    return true;
}

const struct uavs_kind uavs_conduct_kind = {
    .name = "conduct",
    .help = "follows the order that a twin's vehicle has accepted, and learns from its outcome",
    UAVS_FIELDS(fields),
    UAVS_RECORDS(records),
    .internal = true,
    .start = review_branch,
    .event = uavs_conduct_look,
};

enum uavs_status uavs_build_conduct(struct uavs_builder *builder, struct uavs_fleet *fleet)
{
    const struct uavs_node *decision = uavs_node_child(builder->spec->root, "decision");
    if (!decision || !uavs_node_text(decision, "every")) {
        return UAVS_OK;
    }
    struct uavs_module *module;
    struct uavs_conduct_setup *setup = uavs_arena_alloc(builder->arena, 1, sizeof *setup);
    if (!setup) {
        return uavs_no_memory(builder->err);
    }
    UAVS_TRY(uavs_build_module(builder, builder->system, uavs_conduct_kind.name, &uavs_conduct_kind,
                               decision->where, &module));
    *setup = (struct uavs_conduct_setup){fleet, builder->model};
    module->setup = setup;
    fleet->conduct = module;
    return UAVS_OK;
}
