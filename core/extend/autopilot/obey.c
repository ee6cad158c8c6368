/* MAVLink's commands, as the helm's. */
#include "extend/autopilot/autopilot.h"

#include "autonomy/commands.h"
#include "autonomy/progress.h"
#include "engine/entity.h"

#define LEAST_MPS 0.01 /* as in a <plan> */

/* After the command's own steps, one that stays and one that goes back to the plan. */
enum { STAYING = UAVS_COMMAND_STEPS, RESUMING, OWN_STEPS };

struct uavs_self uavs_autopilot_self(const struct uavs_autopilot *pilot, struct uavs_state *state)
{
    return uavs_member_self(state, pilot->plan, pilot->member);
}

bool uavs_autopilot_is_guided(const struct uavs_autopilot *pilot, const struct uavs_self *plan)
{
    int64_t step = uavs_plan_step_index(plan) - pilot->first_step;
    return pilot->first_step > 0 && step >= 0 && step <= STAYING;
}

static bool is_same(const struct uavs_command *a, const struct uavs_command *b)
{
    return a->verb == b->verb && a->speed_mps == b->speed_mps &&
           uavs_length(uavs_sub(a->value, b->value)) == 0;
}

/* A vehicle that has been told to come down keeps no run going, as after a station's order. */
static void fly(struct uavs_autopilot *pilot, const struct uavs_self *plan,
                struct uavs_command command)
{
    struct uavs_pace pace = ((const struct uavs_plan *)plan->module->setup)->pace;
    pace = pace.speed_mps > 0 ? pace : (struct uavs_pace)UAVS_USUAL_PACE;
    bool comes_down = command.verb == UAVS_DO_LAND || command.verb == UAVS_DO_RETURN;
    struct uavs_plan_step steps[OWN_STEPS] = {
        [STAYING] = {comes_down ? UAVS_WAIT : UAVS_HOLD, .duration_s = UAVS_FOREVER, .pace = pace},
        [RESUMING] = {UAVS_RESUME, .pace = pace},
    };
    int first = uavs_command_steps(plan, &command, steps);
    for (int i = 0; i < UAVS_COMMAND_STEPS; i++) {
        steps[i].pace = pace;
        steps[i].pace.speed_mps = command.speed_mps > 0 ? command.speed_mps : pace.speed_mps;
    }
    if (pilot->first_step <= 0 &&
        (pilot->first_step = uavs_plan_add(plan->state, plan->module, steps, OWN_STEPS)) < 0) {
        return;
    }
    struct uavs_plan_step *pool = uavs_pool_records(uavs_pool_of(plan->state, plan->module, 0));
    memcpy(pool + pilot->first_step, steps, sizeof steps);
    uavs_plan_interrupt(plan, pilot->first_step + first);
    pilot->command = command;
    pilot->speeds = (struct uavs_pace){0};
}

/* A command whose acknowledgement was lost comes again, and must not start over. */
static enum uavs_mav_result take(struct uavs_autopilot *pilot, const struct uavs_self *plan,
                                 struct uavs_command command)
{
    if (uavs_command_flaw(&command)) {
        return UAVS_MAV_DENIED;
    }
    if (!uavs_autopilot_is_guided(pilot, plan) || !is_same(&command, &pilot->command)) {
        fly(pilot, plan, command);
    }
    return UAVS_MAV_ACCEPTED;
}

static enum uavs_mav_result resume(struct uavs_autopilot *pilot, const struct uavs_self *plan)
{
    if (uavs_autopilot_is_guided(pilot, plan)) {
        uavs_plan_interrupt(plan, pilot->first_step + RESUMING);
        pilot->speeds = (struct uavs_pace){0};
    }
    return UAVS_MAV_ACCEPTED;
}

/* NaN, where the command leaves the height as it is. */
static double up_m(const struct uavs_autopilot *pilot, const struct uavs_self *plan,
                   const struct uavs_mav_command *command, struct uavs_vec3 over_m)
{
    return command->place.alt_m + (command->frame == UAVS_MAV_ABOVE_SEA ? -pilot->origin.alt_m
                                   : command->frame == UAVS_MAV_ABOVE_HOME
                                       ? uavs_ground_m(plan, uavs_get3(plan, PLAN_HOME))
                                       : uavs_ground_m(plan, over_m));
}

/* Senders write 0 for a latitude and a longitude that they do not mean. */
static bool has_place(const struct uavs_mav_command *command)
{
    struct uavs_geodetic place = command->place;
    return !isnan(place.lat_deg + place.lon_deg) && (place.lat_deg != 0 || place.lon_deg != 0);
}

static enum uavs_mav_result reposition(struct uavs_autopilot *pilot, const struct uavs_self *plan,
                                       const struct uavs_mav_command *command)
{
    const double lowest_m = 0.1, farthest_m = 1e5;
    struct uavs_vec3 here_m = uavs_get3(plan, PLAN_POSITION), goal_m = here_m;
    if (has_place(command)) {
        struct uavs_geodetic place = {command->place.lat_deg, command->place.lon_deg,
                                      pilot->origin.alt_m};
        if (fabs(place.lat_deg) > 90 || fabs(place.lon_deg) > 180 ||
            uavs_chord_m(place, uavs_to_geodetic(pilot->origin, here_m)) > farthest_m) {
            return UAVS_MAV_DENIED;
        }
        goal_m = uavs_to_local(pilot->origin, place);
    } else if (isnan(command->place.alt_m)) {
        return take(pilot, plan, (struct uavs_command){.verb = UAVS_DO_HOLD});
    }
    bool is_repeat = uavs_autopilot_is_guided(pilot, plan) && pilot->command.verb == UAVS_DO_GOTO &&
                     uavs_level_length(uavs_sub(goal_m, pilot->command.value)) == 0;
    goal_m.z = !isnan(command->place.alt_m) ? up_m(pilot, plan, command, goal_m)
               : is_repeat                  ? pilot->command.value.z
                                            : here_m.z;
    if (goal_m.z - uavs_ground_m(plan, goal_m) < lowest_m) {
        return UAVS_MAV_DENIED;
    }
    double speed_mps = command->params[0] > 0 ? command->params[0] : 0;
    if (speed_mps > 0 && speed_mps < LEAST_MPS) {
        return UAVS_MAV_DENIED;
    }
    return take(pilot, plan, (struct uavs_command){UAVS_DO_GOTO, goal_m, .speed_mps = speed_mps});
}

/* In a COMMAND_LONG, PX4's stations mean a height above the sea, and ArduPilot's one above home. */
static enum uavs_mav_result take_off(struct uavs_autopilot *pilot, const struct uavs_self *plan,
                                     struct uavs_mav_command command)
{
    const double usual_m = 2.5;
    struct uavs_vec3 here_m = uavs_get3(plan, PLAN_POSITION);
    double ground_m = uavs_ground_m(plan, here_m);
    if (!command.placed && up_m(pilot, plan, &command, here_m) <= ground_m) {
        command.frame = UAVS_MAV_ABOVE_HOME;
    }
    bool is_given = !isnan(command.place.alt_m) && (command.placed || command.place.alt_m != 0);
    double height_m = is_given ? up_m(pilot, plan, &command, here_m) - ground_m : usual_m;
    return take(pilot, plan, (struct uavs_command){UAVS_DO_TAKEOFF, .value.z = height_m});
}

static enum uavs_mav_result change_speed(struct uavs_autopilot *pilot, const double *params)
{
    const double unchanged = -1, usual = -2, most_mps = 200;
    double type = params[0], speed_mps = params[1];
    double *speed = type == UAVS_MAV_AIRSPEED || type == UAVS_MAV_GROUND_SPEED
                        ? &pilot->speeds.speed_mps
                    : type == UAVS_MAV_CLIMB_SPEED   ? &pilot->speeds.climb_mps
                    : type == UAVS_MAV_DESCENT_SPEED ? &pilot->speeds.descent_mps
                                                     : NULL;
    bool is_speed = speed_mps >= LEAST_MPS && speed_mps <= most_mps;
    if (!speed || !(is_speed || speed_mps == unchanged || speed_mps == usual)) {
        return UAVS_MAV_DENIED;
    }
    *speed = is_speed ? speed_mps : speed_mps == usual ? 0 : *speed;
    return UAVS_MAV_ACCEPTED;
}

static enum uavs_mav_result arm(struct uavs_autopilot *pilot, const struct uavs_self *plan,
                                double wish)
{
    if (wish != 1 && (wish != 0 || !uavs_plan_is_parked(plan))) {
        return UAVS_MAV_DENIED;
    }
    pilot->armed = wish == 1;
    return UAVS_MAV_ACCEPTED;
}

static enum uavs_mav_result carry_out(struct uavs_autopilot *pilot, const struct uavs_self *plan,
                                      const struct uavs_mav_command *command)
{
    switch (command->id) {
    case UAVS_NAV_RETURN_TO_LAUNCH:
        return take(pilot, plan, (struct uavs_command){.verb = UAVS_DO_RETURN});
    case UAVS_NAV_LAND:
        return take(pilot, plan, (struct uavs_command){.verb = UAVS_DO_LAND});
    case UAVS_NAV_LOITER_UNLIM:
        return take(pilot, plan, (struct uavs_command){.verb = UAVS_DO_HOLD});
    case UAVS_DO_PAUSE_CONTINUE:
        return command->params[0] == 0
                   ? take(pilot, plan, (struct uavs_command){.verb = UAVS_DO_HOLD})
                   : resume(pilot, plan);
    case UAVS_MISSION_START:
        return resume(pilot, plan);
    case UAVS_DO_REPOSITION:
        return reposition(pilot, plan, command);
    case UAVS_NAV_TAKEOFF:
        return take_off(pilot, plan, *command);
    case UAVS_DO_CHANGE_SPEED:
        return change_speed(pilot, command->params);
    default:
        return arm(pilot, plan, command->params[0]);
    }
}

static bool is_supported(int id)
{
    static const int ids[] = {
        UAVS_NAV_RETURN_TO_LAUNCH, UAVS_NAV_LAND,        UAVS_NAV_LOITER_UNLIM,
        UAVS_DO_PAUSE_CONTINUE,    UAVS_MISSION_START,   UAVS_DO_REPOSITION,
        UAVS_NAV_TAKEOFF,          UAVS_DO_CHANGE_SPEED, UAVS_COMPONENT_ARM_DISARM};
    bool found = false;
    for (size_t i = 0; i < UAVS_COUNT(ids); i++) {
        found |= ids[i] == id;
    }
    return found;
}

enum uavs_mav_result uavs_autopilot_obey(struct uavs_autopilot *pilot, const struct uavs_self *plan,
                                         const struct uavs_mav_command *command)
{
    if (!is_supported(command->id)) {
        return UAVS_MAV_UNSUPPORTED;
    }
    bool moves = command->id == UAVS_DO_REPOSITION || command->id == UAVS_NAV_TAKEOFF;
    if (moves && command->frame != UAVS_MAV_ABOVE_SEA && command->frame != UAVS_MAV_ABOVE_HOME &&
        command->frame != UAVS_MAV_ABOVE_TERRAIN) {
        return UAVS_MAV_UNSUPPORTED_FRAME;
    }
    if (uavs_is(plan, PLAN_LOST) || uavs_plan_is_committed(plan)) {
        return UAVS_MAV_FAILED;
    }
    enum uavs_mav_result result = carry_out(pilot, plan, command);
    if (result == UAVS_MAV_ACCEPTED && command->id != UAVS_COMPONENT_ARM_DISARM) {
        uavs_note(plan, "command", "MAVLink command %d", command->id);
        pilot->commanded = true;
        pilot->repaces = true;
    }
    return result;
}

void uavs_autopilot_keep_pace(struct uavs_autopilot *pilot, const struct uavs_self *plan)
{
    pilot->armed &= uavs_plan_is_parked(plan);
    const struct uavs_pace *set = &pilot->speeds;
    if (!pilot->repaces || uavs_plan_is_committed(plan)) {
        return;
    }
    struct uavs_pace pace = uavs_own_pace(plan, uavs_present_step(plan));
    pace.speed_mps = set->speed_mps > 0 ? set->speed_mps : pace.speed_mps;
    pace.climb_mps = set->climb_mps > 0 ? set->climb_mps : pace.climb_mps;
    pace.descent_mps = set->descent_mps > 0 ? set->descent_mps : pace.descent_mps;
    uavs_leg_repace(plan, pace);
    pilot->repaces = set->speed_mps + set->climb_mps + set->descent_mps > 0;
}
