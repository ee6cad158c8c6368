#include "autonomy/flocks/flocking.h"

#include "autonomy/steering.h"

/* The level vector of that length along another, or none where either is 0. */
static struct uavs_vec3 level_along(struct uavs_vec3 vector, double level, double length)
{
    return level > 0 && length > 0
               ? (struct uavs_vec3){vector.x * (length / level), vector.y * (length / level), 0}
               : (struct uavs_vec3){0};
}

static struct uavs_vec3 align(const struct uavs_alignment *how, double distance_m,
                              struct uavs_vec3 difference_mps)
{
    double speed_mps = uavs_level_length(difference_mps);
    double allowed_mps =
        uavs_max(how->slack_mps,
                 uavs_braking_mps(distance_m - how->range_m, how->braking_mps2, how->slope_per_s));
    return level_along(difference_mps, speed_mps, how->gain * (speed_mps - allowed_mps));
}

struct uavs_vec3 uavs_flocking_pair(const struct uavs_flocking *rule, struct uavs_vec3 offset_m,
                                    struct uavs_vec3 difference_mps)
{
    double distance_m = uavs_length(offset_m);
    double away_mps =
        uavs_min(rule->repulsion_per_s * (rule->spacing_m - distance_m), rule->most_repulsion_mps);
    return uavs_sub(align(&rule->friction, distance_m, difference_mps),
                    level_along(offset_m, uavs_level_length(offset_m), away_mps));
}

struct uavs_vec3 uavs_flocking_wall(const struct uavs_flocking *rule, struct uavs_vec3 position_m,
                                    struct uavs_vec3 velocity_mps)
{
    struct uavs_vec3 inwards_m = uavs_sub(rule->centre_m, position_m);
    return uavs_flocking_shill(rule, inwards_m, rule->radius_m - uavs_level_length(inwards_m),
                               velocity_mps);
}

struct uavs_vec3 uavs_flocking_shill(const struct uavs_flocking *rule, struct uavs_vec3 away,
                                     double distance_m, struct uavs_vec3 velocity_mps)
{
    struct uavs_vec3 shill_mps = level_along(away, uavs_level_length(away), rule->wall_mps);
    return align(&rule->wall, distance_m, uavs_sub(shill_mps, velocity_mps));
}
