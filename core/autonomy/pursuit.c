/* Flies a plan. Each step has a goal; the vehicle pursues it leg by leg, and then the step ends or
 * holds. A goal on the ground is reached by landing on it; a twin's may be lower, in a valley. */
#include "autonomy/activity.h"
#include "autonomy/follow.h"
#include "autonomy/formation.h"
#include "autonomy/planner.h"
#include "autonomy/progress.h"
#include "vehicle/flight.h"

#define SAFE_HEIGHT_M 2.5 /* for leaving the ground where a step gives no height */

#define SKIMMING_M 0.5 /* below this a vehicle climbs before it moves on the level */
#define ASTRAY_M 6     /* a vehicle this far from its target starts a new step from where it is */

bool uavs_plan_is_parked(const struct uavs_self *self)
{
    return !uavs_is(self, PLAN_CONTROL);
}

void uavs_stay_put(const struct uavs_self *self)
{
    struct uavs_vec3 at = uavs_get3(self, PLAN_POSITION);
    bool grounded = uavs_is(self, PLAN_GROUNDED);
    at.z = grounded ? uavs_ground_m(self, at) : at.z;
    uavs_leg_rest(self, at);
    uavs_put(self, PLAN_CONTROL, grounded ? UAVS_CONTROL_OFF : UAVS_CONTROL_POSITION);
}

/* A return is level, so it must clear the ground at both of its ends. */
double uavs_level_of(const struct uavs_self *self, const struct uavs_plan_step *step,
                     struct uavs_vec3 here, double ground_m)
{
    double rise_m = ground_m - uavs_ground_m(self, here);
    bool returns = step->action == UAVS_GO_HOME;
    if (step->sets_height == UAVS_ABOVE_GROUND) {
        return ground_m + step->at.z - (returns ? uavs_min(rise_m, 0) : 0);
    }
    return step->sets_height ? step->at.z : here.z + (returns ? uavs_max(rise_m, 0) : rise_m);
}

static struct uavs_vec3 goal_of(const struct uavs_self *self, const struct uavs_plan_step *step)
{
    struct uavs_vec3 here = uavs_get3(self, LEG_POSITION);
    struct uavs_vec3 goal = step->action == UAVS_GO_HOME ? uavs_get3(self, PLAN_HOME)
                            : step->sets_place
                                ? uavs_add(step->at, uavs_member_offset_m(self, step))
                                : here;
    double ground_m = uavs_ground_m(self, goal);
    goal.z = uavs_level_of(self, step, here, ground_m);
    switch (step->action) {
    case UAVS_TAKEOFF:
        goal.z = uavs_max(here.z, step->sets_height ? goal.z : ground_m + SAFE_HEIGHT_M);
        break;
    case UAVS_GOTO:
    case UAVS_FOLLOW:
    case UAVS_GO_HOME:
        if (step->action == UAVS_GO_HOME && uavs_plan_is_parked(self) &&
            uavs_level_length(uavs_sub(goal, here)) <= step->pace.radius_m) {
            return here;
        }
        if (!step->sets_height && here.z - uavs_ground_m(self, here) < SKIMMING_M) {
            double under_m = step->action == UAVS_GO_HOME ? uavs_ground_m(self, here) : ground_m;
            goal.z = uavs_max(under_m, ground_m) + SAFE_HEIGHT_M;
        }
        break;
    case UAVS_LAND:
        goal.z = ground_m;
        break;
    default:
        break;
    }
    return goal;
}

static int mode_of(const struct uavs_plan_step *step)
{
    return step->action == UAVS_FOLLOW     ? MODE_FOLLOW
           : step->action == UAVS_WAIT     ? MODE_WAIT
           : step->action == UAVS_ACTIVITY ? UAVS_GOTO
           : step->action < UAVS_END       ? (int)step->action
                                           : UAVS_END;
}

static void announce(const struct uavs_self *self, const struct uavs_plan_step *step)
{
    static const char *const words[][2] = {
        [UAVS_TAKEOFF] = {"takeoff", "to"}, [UAVS_GOTO] = {"goto", "to"},
        [UAVS_HOLD] = {"hold", "at"},       [UAVS_GO_HOME] = {"return", "to"},
        [UAVS_LAND] = {"land", "to"},       [UAVS_END] = {"done", "at"},
        [UAVS_WAIT] = {"wait", "at"},       [UAVS_FOLLOW] = {"follow", "from"},
        [UAVS_ACTIVITY] = {NULL, "from"},
    };
    struct uavs_vec3 goal = uavs_get3(self, PLAN_GOAL);
    uavs_put(self, PLAN_MODE, mode_of(step));
    const struct uavs_activity *activity = uavs_present_activity(self);
    uavs_note(self, activity ? activity->type->element->name : words[step->action][0],
              "%s %.1f %.1f %.1f", words[step->action][1], uavs_tenths(goal.x), uavs_tenths(goal.y),
              uavs_tenths(goal.z));
}

void uavs_take_up(const struct uavs_self *self)
{
    const struct uavs_plan_step *step = uavs_present_step(self);
    uavs_note(self, "resume", "the interruption is over");
    if (step->action == UAVS_FOLLOW) {
        uavs_put3(self, PLAN_GOAL, goal_of(self, step));
    }
    if (step->action == UAVS_END) {
        uavs_put(self, PLAN_BEGUN, false);
    } else if (uavs_is(self, PLAN_BEGUN)) {
        announce(self, step);
    }
}

/* A wait ends the plan too, if nothing was left of that. */
static bool completes(const struct uavs_self *self, const struct uavs_plan_step *step)
{
    return step->action == UAVS_END || (step->action == UAVS_WAIT && uavs_plan_is_set_aside(self) &&
                                        uavs_step_at(self, PLAN_SAVED_STEP)->action == UAVS_END);
}

static void begin(const struct uavs_self *self, const struct uavs_plan_step *step)
{
    if (step->action == UAVS_JUMP) {
        uavs_go_to_step(self, uavs_get(self, PLAN_STEP) - (double)step->jump);
        return;
    }
    if (step->action == UAVS_RESUME) {
        uavs_resume(self);
        return;
    }
    if (completes(self, step) && !uavs_is(self, PLAN_ENDED)) {
        uavs_put(self, PLAN_ENDED, true);
        uavs_put(self, PLAN_END_TIME, uavs_seconds(self->now_ns));
    }
    if (step->action == UAVS_END) {
        uavs_put(self, PLAN_SAVED_STEP, -1);
    }
    if (uavs_length(uavs_sub(uavs_get3(self, PLAN_POSITION), uavs_get3(self, LEG_POSITION))) >
        uavs_max(ASTRAY_M, step->pace.radius_m)) {
        uavs_stay_put(self);
    }
    uavs_put3(self, PLAN_GOAL, goal_of(self, step));
    bool stays = step->action == UAVS_END || step->action == UAVS_WAIT;
    uavs_put(self, PLAN_HOLD_LEFT, stays ? UAVS_FOREVER : step->duration_s);
    uavs_put(self, PLAN_BEGUN, true);
    announce(self, step);
    if (step->action == UAVS_GOTO && step->sets_place && uavs_planner_refuses(self)) {
        uavs_put(self, PLAN_BEGUN, false);
        uavs_plan_give_up(self);
    }
}

/* With the target at rest: starts the next leg towards the goal, or tells that it is reached. */
static bool pursue(const struct uavs_self *self, const struct uavs_plan_step *step)
{
    struct uavs_vec3 here = uavs_get3(self, LEG_POSITION);
    struct uavs_vec3 goal = uavs_get3(self, PLAN_GOAL);
    struct uavs_vec3 next = goal;
    double across_m = uavs_level_length(uavs_sub(goal, here));
    double under_m = uavs_ground_m(self, here), ground_m = uavs_ground_m(self, goal);
    double height_m = goal.z - ground_m;
    const struct uavs_vec3 aloft = {here.x, here.y, under_m + SAFE_HEIGHT_M};
    const struct uavs_vec3 abreast = {
        here.x, here.y, goal.z + (step->action == UAVS_GO_HOME ? 0 : under_m - ground_m)};
    if (uavs_plan_is_parked(self)) {
        if (height_m <= 0 && across_m <= step->pace.radius_m) {
            return true;
        }
        uavs_put(self, PLAN_CONTROL, UAVS_CONTROL_POSITION);
        next = height_m > 0 ? abreast : aloft;
    } else if (height_m == 0 && across_m == 0) {
        uavs_leg_descend(self, uavs_own_pace(self, step));
        return false;
    } else if (height_m == 0) {
        next = here.z - under_m < SKIMMING_M
                   ? aloft
                   : (struct uavs_vec3){goal.x, goal.y, here.z + uavs_max(ground_m - under_m, 0)};
    } else if (step->action == UAVS_GO_HOME ? here.z != goal.z
                                            : here.z < uavs_min(abreast.z, under_m + SKIMMING_M)) {
        next = abreast;
    } else if (across_m == 0 && here.z == goal.z) {
        /* A hold's time runs from when the target is there, even if gusts move the vehicle. */
        return step->action == UAVS_HOLD || step->action == UAVS_FOLLOW ||
               uavs_length(uavs_sub(uavs_get3(self, PLAN_POSITION), goal)) <= step->pace.radius_m;
    }
    if (!uavs_planner_depart(self, next, uavs_own_pace(self, step)) &&
        !uavs_present_activity(self)) {
        if (step->action == UAVS_GO_HOME && step->lands_anyway) {
            uavs_go_to_step(self, uavs_get(self, PLAN_STEP) + 1);
        } else {
            uavs_plan_give_up(self);
        }
    }
    return false;
}

bool uavs_head_for(const struct uavs_self *plan, struct uavs_vec3 goal_m)
{
    struct uavs_plan_step step = {UAVS_GOTO, .pace = uavs_present_step(plan)->pace};
    uavs_put3(plan, PLAN_GOAL, goal_m);
    pursue(plan, &step);
    return uavs_leg_moves(plan) ||
           uavs_length(uavs_sub(uavs_get3(plan, LEG_POSITION), goal_m)) == 0;
}

/* As pursue. A follower's goal is only to be off the ground. */
static bool keep_up(const struct uavs_self *self, const struct uavs_plan_step *step, double dt_s)
{
    uavs_put3(self, PLAN_GOAL, goal_of(self, step));
    bool aloft = pursue(self, step);
    if (aloft && dt_s > 0) {
        uavs_follow(self, step, dt_s);
    }
    return aloft;
}

/* With the target on no leg: goes through the steps that take no time. `dt_s` has just passed. */
static void proceed(const struct uavs_self *self, double dt_s)
{
    enum { MOST_AT_ONCE = 8 }; /* an endless repeat of such steps must not hang the run */
    for (int i = 0; i < MOST_AT_ONCE && !uavs_leg_moves(self); i++, dt_s = 0) {
        const struct uavs_plan_step *step = uavs_present_step(self);
        if (!uavs_is(self, PLAN_BEGUN)) {
            begin(self, step);
            continue;
        }
        if (uavs_planner_goes_on(self)) {
            return;
        }
        const struct uavs_activity *activity = uavs_present_activity(self);
        if (activity) {
            if (!activity->type->pursue(self, activity, dt_s)) {
                return;
            }
            uavs_put(self, PLAN_HOLD_LEFT, 0);
        }
        double left_s = uavs_get(self, PLAN_HOLD_LEFT);
        bool there = activity ||
                     (step->action == UAVS_FOLLOW ? keep_up(self, step, dt_s) : pursue(self, step));
        if (!there || left_s == UAVS_FOREVER) {
            return;
        }
        if (uavs_ns(left_s) > uavs_ns(dt_s)) {
            uavs_put(self, PLAN_HOLD_LEFT, left_s - dt_s);
            return;
        }
        uavs_leg_brake(self, step->pace);
        uavs_go_to_step(self, uavs_get(self, PLAN_STEP) + 1);
    }
}

static void follow_log(const struct uavs_self *self)
{
    if (uavs_get(self, PLAN_ARRIVED) != uavs_get(self, PLAN_ENDED)) {
        uavs_put(self, PLAN_ENDED, uavs_get(self, PLAN_ARRIVED));
        uavs_put(self, PLAN_END_TIME, uavs_seconds(self->now_ns));
    }
    uavs_put(self, PLAN_MODE, MODE_LED);
    uavs_stay_put(self);
}

/* Whether the target is at the goal of a step that never ends, so that nothing is left to do. */
static bool stays_for_good(const struct uavs_self *self)
{
    if (uavs_get(self, PLAN_HOLD_LEFT) != UAVS_FOREVER || !uavs_is(self, PLAN_BEGUN)) {
        return false;
    }
    const struct uavs_plan *plan = self->module->setup;
    int32_t action = uavs_present_step(self)->action;
    struct uavs_vec3 here = uavs_get3(self, LEG_POSITION), goal = uavs_get3(self, PLAN_GOAL);
    if (plan->planner || (action != UAVS_END && action != UAVS_HOLD && action != UAVS_WAIT) ||
        here.x != goal.x || here.y != goal.y || here.z != goal.z) {
        return false;
    }
    double height_m = goal.z - uavs_ground_m(self, goal);
    return uavs_plan_is_parked(self) ? height_m <= 0 : height_m != 0;
}

bool uavs_pursuit_direct(const struct uavs_self *self, double dt_s)
{
    if (uavs_is(self, PLAN_LOST)) {
        uavs_put(self, PLAN_MODE, MODE_LOST);
        return false;
    }
    if (uavs_plan_is_led(self)) {
        follow_log(self);
        return false;
    }
    bool was_paused = uavs_get(self, PLAN_MODE) == MODE_PAUSED;
    if (uavs_is(self, PLAN_PAUSED)) {
        if (!was_paused) {
            uavs_note(self, "pause", "an override flies the vehicle");
        }
        uavs_put(self, PLAN_MODE, MODE_PAUSED);
        uavs_stay_put(self);
        return false;
    }
    if (was_paused) {
        uavs_note(self, "resume", "the override is over");
        uavs_put(self, PLAN_MODE, mode_of(uavs_present_step(self)));
    }
    /* One touch is no landing: it may be a bounce, or a crash that has yet to be reported. */
    bool settled = uavs_is(self, PLAN_GROUNDED) && uavs_is(self, PLAN_TOUCHED);
    uavs_put(self, PLAN_TOUCHED, uavs_get(self, PLAN_GROUNDED));
    if (uavs_leg_lands(self) && settled) {
        /* Wherever the landing has put it down is where the step was leading. */
        uavs_stay_put(self);
        uavs_put3(self, PLAN_GOAL, uavs_get3(self, LEG_POSITION));
    }
    if (!uavs_leg_moves(self) && !stays_for_good(self)) {
        proceed(self, dt_s);
    }
    return uavs_leg_moves(self);
}

void uavs_pursuit_start(const struct uavs_self *self)
{
    if (uavs_plan_is_led(self)) {
        follow_log(self);
        return;
    }
    uavs_stay_put(self);
    proceed(self, 0);
}
