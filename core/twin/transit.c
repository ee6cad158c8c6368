#include "twin/transit.h"

static struct uavs_vec3 goal_of(const struct uavs_plan_step *step, struct uavs_vec3 rest_m,
                                struct uavs_vec3 home_m)
{
    struct uavs_vec3 goal_m = step->action == UAVS_GO_HOME ? home_m
                              : step->sets_place           ? step->at
                                                           : rest_m;
    goal_m.z = step->action == UAVS_LAND ? 0 : step->sets_height ? step->at.z : rest_m.z;
    goal_m.z = step->action == UAVS_TAKEOFF ? uavs_max(goal_m.z, rest_m.z) : goal_m.z;
    return goal_m;
}

struct uavs_transit uavs_transit_of(const struct uavs_plan_step *step, struct uavs_departure from)
{
    const double touchdown_s = 1;
    const struct uavs_pace *pace = &step->pace;
    double limit_mps2 = pace->acceleration_mps2;
    double braking_s = uavs_length(from.velocity_mps) / limit_mps2;
    struct uavs_vec3 rest_m = uavs_add_scaled(from.position_m, from.velocity_mps, braking_s / 2);
    struct uavs_transit transit = {goal_of(step, rest_m, from.home_m), .other_s = braking_s};
    if (step->action == UAVS_HOLD || step->action == UAVS_END) {
        transit.other_s += step->duration_s == UAVS_FOREVER ? INFINITY : step->duration_s;
        return transit;
    }
    struct uavs_vec3 way_m = uavs_sub(transit.goal_m, rest_m);
    double length_m = uavs_length(way_m);
    double level_s = uavs_level_length(way_m) / pace->speed_mps;
    double vertical_s = way_m.z > 0 ? way_m.z / pace->climb_mps : -way_m.z / pace->descent_mps;
    double cruising_s = uavs_max(level_s, vertical_s);
    double ramp_s = cruising_s > 0 ? length_m / cruising_s / limit_mps2 : 0;
    transit.way = level_s >= vertical_s ? UAVS_WAY_LEVEL
                  : way_m.z > 0         ? UAVS_WAY_UP
                                        : UAVS_WAY_DOWN;
    transit.cruising_s = cruising_s > ramp_s ? cruising_s : 0;
    transit.other_s += cruising_s > ramp_s ? ramp_s : 2 * sqrt(length_m / limit_mps2);
    if (transit.way == UAVS_WAY_LEVEL && length_m > pace->radius_m) {
        transit.other_s -= uavs_min(UAVS_ARRIVING_MPS, pace->speed_mps) / limit_mps2;
    }
    transit.other_s += step->action == UAVS_LAND ? touchdown_s : 0;
    return transit;
}
