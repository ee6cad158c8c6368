#include "twin/conduct.h"

#include "autonomy/progress.h"
#include "engine/event.h"
#include "twin/fit.h"
#include "twin/sync.h"
#include "twin/transit.h"

enum { BRANCH, STEP, PHASE, ACCEPTED, BEGAN, GOAL, CRUISING, OTHER, WAY, CHARGE, USE, PACE, TURN };
enum { NO_ORDER, UNDER_WAY, DONE };

#define WHOLE .role = UAVS_STATE, .type = UAVS_WHOLE
#define SECONDS .role = UAVS_STATE, .unit = "s"

static const struct uavs_field fields[] = {
    [BRANCH] = {"branch", "of the order that the vehicle last accepted, or 0", WHOLE},
    [STEP] = {"step", "of that branch's plan, from 0", WHOLE},
    [PHASE] = {"phase", "of that step", .role = UAVS_STATE, .type = UAVS_CHOICE,
               .choices = "none under-way done"},
    [ACCEPTED] = {"accepted", "when it was", SECONDS},
    [BEGAN] = {"began", "when the step did", SECONDS},
    [GOAL] = {"goal", "where the step leads", .role = UAVS_STATE, .unit = "m", .width = 3},
    [CRUISING] = {"cruising", "the predicted time that depends on its speed", SECONDS},
    [OTHER] = {"other", "the rest of the predicted time; -1 for no end", SECONDS},
    [WAY] = {"way", "whose speed that is", .role = UAVS_STATE, .type = UAVS_CHOICE,
             .choices = "level up down"},
    [CHARGE] = {"charge", "the battery's level when the step began", .role = UAVS_STATE},
    [USE] = {"use", "the share of a charge that the step should take", .role = UAVS_STATE},
    [PACE] = {"pace", "the vehicle's speed over the ordered one: level, up and down",
              .role = UAVS_STATE, .width = UAVS_WAYS, .fallback = "1 1 1"},
    [TURN] = {"turn", "counts the steps begun, so that an old timer is known", WHOLE},
};

enum { ARRIVED, SUPERSEDED, OVERRULED, LOST };

static const struct uavs_field outcome_columns[] = {
    {"action", "of the step", .type = UAVS_CHOICE, .choices = "takeoff goto hold return land"},
    {"result", "how the step ended", .type = UAVS_CHOICE,
     .choices = "done superseded overruled lost"},
    {"predicted_s", "how long it should have taken", .unit = "s"},
    {"actual_s", "how long it lasted", .unit = "s"},
    {"predicted_battery", .help = "the share of a charge that it should have taken"},
    {"actual_battery", .help = "the share that it took"},
    {"miss_m", "how far from its goal it ended", .unit = "m"},
    {"pace", .help = "the vehicle's speed over the ordered one, as corrected"},
};

static const struct uavs_record_type outcomes = {"outcomes", "vehicle",
                                                 UAVS_FIELDS(outcome_columns)};
static const struct uavs_record_type *const records[] = {&outcomes};

struct setup {
    const struct uavs_fleet *fleet;
    const struct uavs_model *model;
};

static const struct setup *setup_of(const struct uavs_self *self)
{
    return self->module->setup;
}

static struct uavs_self sync_of(const struct uavs_self *self)
{
    return uavs_sibling(self, setup_of(self)->fleet->sync);
}

static struct uavs_self response_of(const struct uavs_self *self)
{
    return uavs_sibling(self, setup_of(self)->fleet->response);
}

const struct uavs_plan *uavs_branch_plan(const struct uavs_branch *branch,
                                         const struct uavs_fleet *fleet, uint32_t member)
{
    for (size_t i = branch->norders; i-- > 0;) {
        const struct uavs_plan_order *order = branch->orders[i].data;
        if (branch->orders[i].carry_out == uavs_plan_order && order->module == fleet->plan &&
            (order->member < 0 || order->member == member)) {
            return order->plan;
        }
    }
    return NULL;
}

bool uavs_may_order(const struct uavs_self *twin, const struct uavs_plan_step *first)
{
    return !uavs_is(twin, SYNC_LOST) &&
           (!uavs_is(twin, SYNC_GROUNDED) || first->action == UAVS_TAKEOFF);
}

static const struct uavs_plan *plan_in(const struct uavs_self *self, size_t branch)
{
    const struct setup *setup = setup_of(self);
    return uavs_branch_plan(&setup->model->branches[branch], setup->fleet, uavs_member(self));
}

static const struct uavs_plan_step *present_step(const struct uavs_self *self)
{
    return &plan_in(self, (size_t)uavs_get(self, BRANCH))->steps[(size_t)uavs_get(self, STEP)];
}

static struct uavs_departure whereabouts(const struct uavs_self *self)
{
    struct uavs_self twin = sync_of(self), response = response_of(self);
    return (struct uavs_departure){uavs_get3(&response, FIT_LOCAL_POSITION),
                                   uavs_get3(&response, FIT_VELOCITY), uavs_get3(&twin, SYNC_HOME)};
}

static double elapsed_s(const struct uavs_self *self)
{
    return uavs_seconds(self->now_ns) - uavs_get(self, BEGAN);
}

static void look_again(const struct uavs_self *self)
{
    const int64_t period_ns = UAVS_NS_PER_S / 10;
    uavs_post(self, self, UAVS_TIMER, self->now_ns + period_ns, 0, (int64_t)uavs_get(self, TURN));
}

static void begin_step(const struct uavs_self *self, size_t index)
{
    uavs_put(self, STEP, (double)index);
    struct uavs_plan_step step = *present_step(self);
    step.pace.speed_mps *= *uavs_at(self, PACE, UAVS_WAY_LEVEL);
    step.pace.climb_mps *= *uavs_at(self, PACE, UAVS_WAY_UP);
    step.pace.descent_mps *= *uavs_at(self, PACE, UAVS_WAY_DOWN);
    struct uavs_transit transit = uavs_transit_of(&step, whereabouts(self));
    double time_s = transit.cruising_s + transit.other_s;
    bool endless = !isfinite(time_s) || step.action == UAVS_END;

    struct uavs_self response = response_of(self);
    const struct uavs_power *power = &uavs_fit_of(&response)->power;
    double drain_per_s =
        uavs_power_w(power, (struct uavs_effort){.load = 1}) / uavs_power_energy_j(power);
    uavs_put(self, PHASE, UNDER_WAY);
    uavs_put(self, BEGAN, uavs_seconds(self->now_ns));
    uavs_put3(self, GOAL, transit.goal_m);
    uavs_put(self, CRUISING, transit.cruising_s);
    uavs_put(self, OTHER, endless ? UAVS_FOREVER : transit.other_s);
    uavs_put(self, WAY, transit.way);
    uavs_put(self, CHARGE, uavs_get(&response, FIT_LEVEL));
    uavs_put(self, USE, endless ? 0 : drain_per_s * time_s);
    uavs_increase(self, TURN, 1);
    if (!endless) {
        look_again(self);
    }
}

/* The time that the step took beyond braking and speeding up gives the speed that was flown. A
 * short step tells little of that, and counts for less. */
static void correct_pace(const struct uavs_self *self)
{
    const double doubt_s = 2, most_ratio = 4, slowest = 0.05, fastest = 20;
    double predicted_s = uavs_get(self, CRUISING);
    double actual_s = uavs_max(elapsed_s(self) - uavs_get(self, OTHER), predicted_s / most_ratio);
    if (predicted_s > 0) {
        double *pace = uavs_at(self, PACE, (size_t)uavs_get(self, WAY));
        double weight = predicted_s * predicted_s / (predicted_s * predicted_s + doubt_s * doubt_s);
        double ratio = uavs_max(predicted_s / actual_s, 1 / most_ratio);
        *pace = uavs_clamp(*pace * (1 + weight * (ratio - 1)), slowest, fastest);
    }
}

static void end_step(const struct uavs_self *self, int result)
{
    if (uavs_get(self, PHASE) != UNDER_WAY) {
        return;
    }
    struct uavs_self response = response_of(self);
    int action = present_step(self)->action;
    bool endless = uavs_get(self, OTHER) == UAVS_FOREVER;
    const double row[UAVS_COUNT(outcome_columns)] = {
        action == UAVS_END ? UAVS_HOLD : action,
        result,
        endless ? NAN : uavs_get(self, CRUISING) + uavs_get(self, OTHER),
        elapsed_s(self),
        endless ? NAN : uavs_get(self, USE),
        uavs_get(self, CHARGE) - uavs_get(&response, FIT_LEVEL),
        uavs_length(uavs_sub(whereabouts(self).position_m, uavs_get3(self, GOAL))),
        *uavs_at(self, PACE, (size_t)uavs_get(self, WAY)),
    };
    uavs_record(self, &outcomes, NULL, row);
    if (result == ARRIVED) {
        uavs_note(self, "outcome", "step %.0f of %s took %.1f s, against a predicted %.1f s",
                  uavs_get(self, STEP) + 1,
                  setup_of(self)->model->layout.branches[(size_t)uavs_get(self, BRANCH)], row[3],
                  row[2]);
    }
    uavs_put(self, PHASE, result == ARRIVED ? DONE : NO_ORDER);
}

static bool has_arrived(const struct uavs_self *self, const struct uavs_plan_step *step)
{
    const double height_error_m = 1;
    struct uavs_self twin = sync_of(self);
    if (step->action == UAVS_HOLD) {
        return elapsed_s(self) >= uavs_get(self, OTHER);
    }
    if (uavs_is(&twin, SYNC_GROUNDED) || step->action == UAVS_LAND) {
        return uavs_is(&twin, SYNC_GROUNDED) && step->action >= UAVS_GO_HOME;
    }
    /* Where a vehicle stops, and at which height it returns, is its autopilot's affair. */
    struct uavs_departure now = whereabouts(self);
    struct uavs_vec3 gap_m = uavs_sub(uavs_get3(self, GOAL), now.position_m);
    bool has_place = step->sets_place || step->action == UAVS_GO_HOME;
    bool is_over = !has_place || uavs_level_length(gap_m) <= step->pace.radius_m;
    bool is_level = !step->sets_height || fabs(gap_m.z) <= height_error_m ||
                    (step->action == UAVS_TAKEOFF && gap_m.z < 0);
    return is_over && is_level && uavs_level_length(now.velocity_mps) < UAVS_ARRIVING_MPS;
}

/* An arrival that falls in a gap of the log has no time to learn from. */
static bool is_well_heard(const struct uavs_self *twin)
{
    const struct uavs_report *report = uavs_latest_report(twin);
    return report > uavs_track_of(twin)->reports &&
           uavs_seconds(twin->now_ns - uavs_heard_ns(report - 1)) < UAVS_LONGEST_GAP_S;
}

static void look(const struct uavs_self *self, const struct uavs_event *event)
{
    if (uavs_is_future(self->state) || (double)event->data != uavs_get(self, TURN) ||
        uavs_get(self, PHASE) != UNDER_WAY) {
        return;
    }
    struct uavs_self twin = sync_of(self);
    const struct uavs_plan_step *step = present_step(self);
    if (uavs_is(&twin, SYNC_CRASHED)) {
        end_step(self, LOST);
    } else if (uavs_is(&twin, SYNC_SILENT) || !has_arrived(self, step)) {
        look_again(self);
    } else {
        if (is_well_heard(&twin) && uavs_is(&twin, SYNC_GROUNDED) == (step->action == UAVS_LAND) &&
            elapsed_s(self) > uavs_get(self, OTHER) / 2) {
            correct_pace(self);
        }
        end_step(self, ARRIVED);
        if (step->action == UAVS_GO_HOME) { /* One command gives the return and its landing. */
            begin_step(self, (size_t)uavs_get(self, STEP) + 1);
        }
    }
}

/* A branch is in force once every vehicle that could has accepted it. `continue` then stands for
 * it, and it is not chosen again. */
static void settle_branch(const struct uavs_self *self, size_t branch)
{
    struct uavs_batch batch = uavs_batch_of(self->state, self->module);
    bool in_force = true;
    UAVS_EACH (other, &batch) {
        struct uavs_self twin = sync_of(&other);
        const struct uavs_plan *plan = plan_in(&other, branch);
        in_force &= uavs_get(&other, BRANCH) == (double)branch || !plan ||
                    !uavs_may_order(&twin, plan->steps);
    }
    struct uavs_self memory = uavs_world_self(self->state, setup_of(self)->model->decision.memory);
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
    const struct uavs_layout *layout = &setup_of(&self)->model->layout;
    size_t b = 1;
    while (b < layout->nbranches && strcmp(layout->branches[b], branch) != 0) {
        b++;
    }
    const struct uavs_plan *plan = b < layout->nbranches ? plan_in(&self, b) : NULL;
    if (!plan || step >= plan->nsteps || plan->steps[step].action > UAVS_END) {
        return false;
    }
    end_step(&self, SUPERSEDED);
    uavs_note(&self, "order", "accepted step %zu of %s", step + 1, branch);
    uavs_put(&self, BRANCH, (double)b);
    uavs_put(&self, ACCEPTED, uavs_seconds(self.now_ns));
    begin_step(&self, step);
    settle_branch(&self, b);
    return true;
}

static void review_branch(const struct uavs_self *self)
{
    struct uavs_self memory = uavs_world_self(self->state, setup_of(self)->model->decision.memory);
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
        end_step(&self, OVERRULED);
        uavs_put(&self, PHASE, NO_ORDER);
        uavs_put(&self, BRANCH, 0);
        review_branch(&self);
    }
}

void uavs_conduct_lift(const struct uavs_self *twin)
{
    struct uavs_self self;
    if (find_conduct(twin, &self) && uavs_get(&self, PHASE) != UNDER_WAY) {
        uavs_conduct_abandon(twin);
    }
}

/* An autopilot changes its own mode to land, and once it is down. */
void uavs_conduct_hear(const struct uavs_self *twin, const struct uavs_logged_event *event)
{
    const double switching_s = 3; /* within which a heartbeat shows the order's own mode */
    struct uavs_self self;
    if (!find_conduct(twin, &self) || strcmp(event->kind, "mode") != 0 ||
        uavs_get(&self, PHASE) == NO_ORDER ||
        uavs_seconds(self.now_ns) < uavs_get(&self, ACCEPTED) + switching_s ||
        present_step(&self)->action == UAVS_LAND) {
        return;
    }
    uavs_note(&self, "order", "overruled by a change of mode");
    end_step(&self, OVERRULED);
    uavs_put(&self, PHASE, NO_ORDER);
}

struct uavs_errand uavs_conduct_errand(const struct uavs_self *twin)
{
    struct uavs_self self;
    if (!find_conduct(twin, &self)) {
        return (struct uavs_errand){0};
    }
    return (struct uavs_errand){(size_t)uavs_get(&self, BRANCH), (size_t)uavs_get(&self, STEP),
                                uavs_get(&self, PHASE) != NO_ORDER, uavs_get(&self, PHASE) == DONE};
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
        *uavs_at(&plan, PLAN_SPEED_FACTOR + way, 0) *= *uavs_at(&self, PACE, (size_t)way);
    }
}

bool uavs_conduct_go_on(const struct uavs_self *twin)
{
    struct uavs_errand errand = uavs_conduct_errand(twin);
    struct uavs_self self, plan = uavs_sibling(twin, uavs_fleet_of(twin)->plan);
    if (!find_conduct(twin, &self) || !errand.stands) {
        return false;
    }
    const struct uavs_plan *order = plan_in(&self, errand.branch);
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
        step->duration_s = uavs_max(0, uavs_get(&self, OTHER) - elapsed_s(&self));
    }
    uavs_note(&self, "continue", "its order %s, from step %zu",
              setup_of(&self)->model->layout.branches[errand.branch],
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
    .event = look,
};

enum uavs_status uavs_build_conduct(struct uavs_builder *builder, struct uavs_fleet *fleet)
{
    const struct uavs_node *decision = uavs_node_child(builder->spec->root, "decision");
    if (!decision || !uavs_node_text(decision, "every")) {
        return UAVS_OK;
    }
    struct uavs_module *module;
    struct setup *setup = uavs_arena_alloc(builder->arena, 1, sizeof *setup);
    if (!setup) {
        return uavs_no_memory(builder->err);
    }
    UAVS_TRY(uavs_build_module(builder, builder->system, uavs_conduct_kind.name, &uavs_conduct_kind,
                               decision->where, &module));
    *setup = (struct setup){fleet, builder->model};
    module->setup = setup;
    fleet->conduct = module;
    return UAVS_OK;
}
