#include "twin/conduct_step.h"

#include "engine/event.h"
#include "twin/fit/fit.h"
#include "twin/sync.h"
#include "twin/transit.h"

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

const struct uavs_record_type uavs_conduct_outcomes = {"outcomes", "vehicle",
                                                       UAVS_FIELDS(outcome_columns)};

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

static struct uavs_self response_of(const struct uavs_self *self)
{
    return uavs_sibling(self, uavs_conduct_setup_of(self)->fleet->response);
}

static struct uavs_departure whereabouts(const struct uavs_self *self)
{
    struct uavs_self twin = uavs_conduct_sync(self), response = response_of(self);
    return (struct uavs_departure){uavs_get3(&response, FIT_LOCAL_POSITION),
                                   uavs_get3(&response, FIT_VELOCITY), uavs_get3(&twin, SYNC_HOME)};
}

static void look_again(const struct uavs_self *self)
{
    const int64_t period_ns = UAVS_NS_PER_S / 10;
    uavs_post(self, self, UAVS_TIMER, self->now_ns + period_ns, 0,
              (int64_t)uavs_get(self, CONDUCT_TURN));
}

void uavs_conduct_begin_step(const struct uavs_self *self, size_t index)
{
    uavs_put(self, CONDUCT_STEP, (double)index);
    struct uavs_plan_step step = *uavs_conduct_step(self);
    step.pace.speed_mps *= *uavs_at(self, CONDUCT_PACE, UAVS_WAY_LEVEL);
    step.pace.climb_mps *= *uavs_at(self, CONDUCT_PACE, UAVS_WAY_UP);
    step.pace.descent_mps *= *uavs_at(self, CONDUCT_PACE, UAVS_WAY_DOWN);
    struct uavs_transit transit = uavs_transit_of(&step, whereabouts(self));
    double time_s = transit.cruising_s + transit.other_s;
    bool endless = !isfinite(time_s) || step.action == UAVS_END;

    struct uavs_self response = response_of(self);
    const struct uavs_power *power = &uavs_fit_of(&response)->power;
    double drain_per_s =
        uavs_power_w(power, (struct uavs_effort){.load = 1}) / uavs_power_energy_j(power);
    uavs_put(self, CONDUCT_PHASE, CONDUCT_UNDER_WAY);
    uavs_put(self, CONDUCT_BEGAN, uavs_seconds(self->now_ns));
    uavs_put3(self, CONDUCT_GOAL, transit.goal_m);
    uavs_put(self, CONDUCT_CRUISING, transit.cruising_s);
    uavs_put(self, CONDUCT_OTHER, endless ? UAVS_FOREVER : transit.other_s);
    uavs_put(self, CONDUCT_WAY, transit.way);
    uavs_put(self, CONDUCT_CHARGE, uavs_get(&response, FIT_LEVEL));
    uavs_put(self, CONDUCT_USE, endless ? 0 : drain_per_s * time_s);
    uavs_increase(self, CONDUCT_TURN, 1);
    if (!endless) {
        look_again(self);
    }
}

/* The time that the step took beyond braking and speeding up gives the speed that was flown. A
 * short step tells little of that, and counts for less. */
static void correct_pace(const struct uavs_self *self)
{
    const double doubt_s = 2, most_ratio = 4, slowest = 0.05, fastest = 20;
    double predicted_s = uavs_get(self, CONDUCT_CRUISING);
    double actual_s = uavs_max(uavs_conduct_elapsed_s(self) - uavs_get(self, CONDUCT_OTHER),
                               predicted_s / most_ratio);
    if (predicted_s > 0) {
        double *pace = uavs_at(self, CONDUCT_PACE, (size_t)uavs_get(self, CONDUCT_WAY));
        double weight = predicted_s * predicted_s / (predicted_s * predicted_s + doubt_s * doubt_s);
        double ratio = uavs_max(predicted_s / actual_s, 1 / most_ratio);
        *pace = uavs_clamp(*pace * (1 + weight * (ratio - 1)), slowest, fastest);
    }
}

void uavs_conduct_end_step(const struct uavs_self *self, int result)
{
    if (uavs_get(self, CONDUCT_PHASE) != CONDUCT_UNDER_WAY) {
        return;
    }
    struct uavs_self response = response_of(self);
    int action = uavs_conduct_step(self)->action;
    bool endless = uavs_get(self, CONDUCT_OTHER) == UAVS_FOREVER;
    const double row[UAVS_COUNT(outcome_columns)] = {
        action == UAVS_END ? UAVS_HOLD : action,
        result,
        endless ? NAN : uavs_get(self, CONDUCT_CRUISING) + uavs_get(self, CONDUCT_OTHER),
        uavs_conduct_elapsed_s(self),
        endless ? NAN : uavs_get(self, CONDUCT_USE),
        uavs_get(self, CONDUCT_CHARGE) - uavs_get(&response, FIT_LEVEL),
        uavs_length(uavs_sub(whereabouts(self).position_m, uavs_get3(self, CONDUCT_GOAL))),
        *uavs_at(self, CONDUCT_PACE, (size_t)uavs_get(self, CONDUCT_WAY)),
    };
    uavs_record(self, &uavs_conduct_outcomes, NULL, row);
    if (result == CONDUCT_ARRIVED) {
        uavs_note(self, "outcome", "step %.0f of %s took %.1f s, against a predicted %.1f s",
                  uavs_get(self, CONDUCT_STEP) + 1,
                  uavs_conduct_setup_of(self)
                      ->model->layout.branches[(size_t)uavs_get(self, CONDUCT_BRANCH)],
                  row[3], row[2]);
    }
    uavs_put(self, CONDUCT_PHASE, result == CONDUCT_ARRIVED ? CONDUCT_DONE : CONDUCT_NO_ORDER);
}

static bool has_arrived(const struct uavs_self *self, const struct uavs_plan_step *step)
{
    const double height_error_m = 1;
    struct uavs_self twin = uavs_conduct_sync(self);
    if (step->action == UAVS_HOLD) {
        return uavs_conduct_elapsed_s(self) >= uavs_get(self, CONDUCT_OTHER);
    }
    if (uavs_is(&twin, SYNC_GROUNDED) || step->action == UAVS_LAND) {
        return uavs_is(&twin, SYNC_GROUNDED) && step->action >= UAVS_GO_HOME;
    }
    /* Where a vehicle stops, and at which height it returns, is its autopilot's affair. */
    struct uavs_departure now = whereabouts(self);
    struct uavs_vec3 gap_m = uavs_sub(uavs_get3(self, CONDUCT_GOAL), now.position_m);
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

void uavs_conduct_look(const struct uavs_self *self, const struct uavs_event *event)
{
    if (uavs_is_future(self->state) || (double)event->data != uavs_get(self, CONDUCT_TURN) ||
        uavs_get(self, CONDUCT_PHASE) != CONDUCT_UNDER_WAY) {
        return;
    }
    struct uavs_self twin = uavs_conduct_sync(self);
    const struct uavs_plan_step *step = uavs_conduct_step(self);
    if (uavs_is(&twin, SYNC_CRASHED)) {
        uavs_conduct_end_step(self, CONDUCT_LOST);
    } else if (uavs_is(&twin, SYNC_SILENT) || !has_arrived(self, step)) {
        look_again(self);
    } else {
        if (is_well_heard(&twin) && uavs_is(&twin, SYNC_GROUNDED) == (step->action == UAVS_LAND) &&
            uavs_conduct_elapsed_s(self) > uavs_get(self, CONDUCT_OTHER) / 2) {
            correct_pace(self);
        }
        uavs_conduct_end_step(self, CONDUCT_ARRIVED);
        if (step->action == UAVS_GO_HOME) { /* One command gives the return and its landing. */
            uavs_conduct_begin_step(self, (size_t)uavs_get(self, CONDUCT_STEP) + 1);
        }
    }
}
