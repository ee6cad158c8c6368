#include "autonomy/clearance.h"

#include "autonomy/halfspaces.h"
#include "autonomy/progress.h"
#include "autonomy/steering.h"
#include "worlds/geofence.h"

#define GAIN_PER_S 1.0

enum uavs_status uavs_prepare_keepout(struct uavs_module *plan, struct uavs_arena *arena,
                                      struct uavs_error *err)
{
    struct uavs_plan *setup = uavs_plan_setup(plan, arena);
    return setup && uavs_geofence_zones(plan->system, arena, &setup->zones, &setup->nzones)
               ? UAVS_OK
               : uavs_no_memory(err);
}

/* A twin's plan has none, as it works in heights of its own. */
bool uavs_keepout_of(const struct uavs_self *plan, struct uavs_keepout *keepout)
{
    const struct uavs_plan *setup = plan->module->setup;
    const struct uavs_site *site = plan->state->graph->site;
    if (!site && setup->nzones == 0) {
        return false;
    }
    *keepout = (struct uavs_keepout){{site, setup->zones, .nzones = setup->nzones},
                                     uavs_setting(plan->module, PLAN_CLEARANCE)};
    return keepout->clearance_m > 0 && uavs_setting(plan->module, PLAN_LED) == 0;
}

struct uavs_reason uavs_keepout_bars(const struct uavs_self *plan, struct uavs_vec3 goal_m)
{
    struct uavs_keepout keepout;
    if (!uavs_keepout_of(plan, &keepout)) {
        return (struct uavs_reason){""};
    }
    struct uavs_airspace one = {.site = keepout.airspace.site};
    struct uavs_reason reason = uavs_airspace_bars(&one, goal_m);
    for (size_t i = 0; i < keepout.airspace.nzones && !*reason.text; i++) {
        one.zones = &keepout.airspace.zones[i];
        one.nzones = one.zones->keeps_out;
        reason = uavs_airspace_bars(&one, goal_m);
    }
    return reason;
}

bool uavs_is_held_off(const struct uavs_self *plan)
{
    const double resting_mps = 0.3, slack_m = 0.5;
    struct uavs_keepout keepout;
    if (!uavs_keepout_of(plan, &keepout) ||
        uavs_length(uavs_get3(plan, LEG_VELOCITY)) > resting_mps) {
        return false;
    }
    struct uavs_reach reach = {keepout.clearance_m + slack_m, .rise_m = INFINITY};
    return uavs_find_walls(&keepout.airspace, uavs_get3(plan, LEG_POSITION), reach).count > 0;
}

/* Half of the acceleration is left for turning, and for walls that are not flat. */
static double braking_mps2(struct uavs_pace pace)
{
    return pace.acceleration_mps2 / 2;
}

struct uavs_vec3 uavs_keep_clear(const struct uavs_self *plan, struct uavs_vec3 here_m,
                                 struct uavs_vec3 wanted_mps, struct uavs_pace pace,
                                 double ground_m, double dt_s)
{
    enum { NFIRM = 2 };
    const double retreat_mps = 1; /* the most, for one that is too near already */
    struct uavs_keepout keepout;
    if (!uavs_keepout_of(plan, &keepout)) {
        return wanted_mps;
    }
    struct uavs_vec3 old_mps = uavs_get3(plan, LEG_VELOCITY);
    double speed_mps =
        uavs_max(uavs_max(uavs_length(wanted_mps), uavs_length(old_mps)), retreat_mps);
    double stopping_m = uavs_stopping_m(speed_mps, braking_mps2(pace), GAIN_PER_S);
    struct uavs_walls walls = uavs_find_walls(
        &keepout.airspace, here_m,
        (struct uavs_reach){stopping_m + keepout.clearance_m, stopping_m + ground_m, INFINITY});
    struct uavs_halfspace halves[NFIRM + UAVS_MOST_WALLS] = {{{0, 0, 1}, -pace.descent_mps},
                                                             {{0, 0, -1}, -pace.climb_mps}};
    for (size_t i = 0; i < walls.count; i++) {
        const struct uavs_wall *wall = &walls.list[i];
        double room_m = wall->gap_m - (wall->is_ground ? ground_m : keepout.clearance_m);
        halves[NFIRM + i] = (struct uavs_halfspace){
            wall->normal, room_m < 0 ? uavs_min(-room_m * GAIN_PER_S, retreat_mps)
                                     : -uavs_braking_mps(room_m, braking_mps2(pace), GAIN_PER_S)};
    }
    if (walls.count == 0) {
        return wanted_mps;
    }
    /* The way to an allowed velocity counts too, or a turn would take what braking needs. */
    size_t count = NFIRM + walls.count;
    struct uavs_vec3 change_mps =
        uavs_sub(uavs_best_velocity(halves, count, NFIRM, speed_mps, wanted_mps), old_mps);
    change_mps = uavs_shortened(change_mps, uavs_length(change_mps), pace.acceleration_mps2 * dt_s);
    return uavs_best_velocity(halves, count, NFIRM, speed_mps, uavs_add(old_mps, change_mps));
}

static struct uavs_vec3 turned(struct uavs_vec3 vector, double clockwise_rad)
{
    return uavs_facing(uavs_towards(clockwise_rad), vector);
}

/* The least turn to one side, 1 for the right or -1, that clears the sweep; or INFINITY. */
static double turn_to_clear_rad(const struct uavs_airspace *airspace, struct uavs_sweep sweep,
                                double side)
{
    enum { TRIES = 17 };
    const double stride_rad = 10 * UAVS_DEGREE;
    struct uavs_vec3 way_m = uavs_sub(sweep.to_m, sweep.from_m);
    for (int i = 1; i <= TRIES; i++) {
        sweep.to_m = uavs_add(sweep.from_m, turned(way_m, side * i * stride_rad));
        if (uavs_airspace_clears(airspace, sweep)) {
            return side * i * stride_rad;
        }
    }
    return INFINITY;
}

/* Moves a place on at its velocity until it is free. False if it will not be so soon. */
static bool find_emergence(const struct uavs_airspace *airspace, double radius_m,
                           struct uavs_vec3 *place_m, struct uavs_vec3 place_mps)
{
    enum { TRIES = 10 };
    const double stride_s = 2;
    for (int i = 0; i < TRIES; i++) {
        if (!uavs_site_solid_at(airspace->site, *place_m) &&
            uavs_airspace_clears(airspace, (struct uavs_sweep){*place_m, *place_m, radius_m})) {
            return true;
        }
        *place_m = uavs_add(*place_m, uavs_scale(place_mps, stride_s));
    }
    return false;
}

/* It keeps to the side that it has begun to turn to, or it would dither before a wide wall. */
struct uavs_vec3 uavs_go_round(const struct uavs_self *plan, struct uavs_vec3 here_m,
                               struct uavs_vec3 wanted_mps, struct uavs_pace pace,
                               struct uavs_vec3 place_m, struct uavs_vec3 place_mps)
{
    const double begun_mps = 0.5; /* across the way to the place */
    struct uavs_keepout keepout;
    const struct uavs_airspace *airspace = &keepout.airspace;
    if (!uavs_keepout_of(plan, &keepout) ||
        !find_emergence(airspace, keepout.clearance_m / 2, &place_m, place_mps)) {
        return wanted_mps;
    }
    struct uavs_vec3 way_m = uavs_sub(place_m, here_m);
    double level_m = uavs_level_length(way_m);
    double sight_m =
        uavs_stopping_m(pace.speed_mps, braking_mps2(pace), GAIN_PER_S) + 2 * keepout.clearance_m;
    struct uavs_sweep ahead = {here_m, uavs_add(here_m, uavs_shortened(way_m, level_m, sight_m)),
                               keepout.clearance_m / 2};
    if (level_m < keepout.clearance_m || uavs_airspace_clears(airspace, ahead)) {
        return wanted_mps;
    }
    struct uavs_contact contact = uavs_site_sweep(airspace->site, ahead);
    if (contact.share <= 1 && !contact.face) {
        return wanted_mps; /* The ground is for climbing. */
    }
    double rightwards_mps = uavs_cross(uavs_get3(plan, LEG_VELOCITY), way_m).z / level_m;
    double right_rad = turn_to_clear_rad(airspace, ahead, 1);
    double left_rad = turn_to_clear_rad(airspace, ahead, -1);
    bool begun = fabs(rightwards_mps) > begun_mps && isfinite(right_rad + left_rad);
    double turn_rad =
        (begun ? rightwards_mps > 0 : right_rad <= fabs(left_rad)) ? right_rad : left_rad;
    if (!isfinite(turn_rad)) {
        return wanted_mps;
    }
    struct uavs_vec3 round_mps =
        turned(uavs_scale(way_m, uavs_level_length(wanted_mps) / level_m), turn_rad);
    round_mps.z = wanted_mps.z;
    return round_mps;
}
