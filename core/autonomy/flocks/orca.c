/* The relative velocities that lose the separation within the horizon are a cone about the line of
 * sight, whose tip a sphere rounds off. The half-space touches that where it is nearest. */
#include "autonomy/flocks/orca.h"

#define TINY 1e-9

/* For two that meet dead ahead. Each has the other's axis reversed, and gets the opposite side. */
static struct uavs_vec3 right_of(struct uavs_vec3 axis)
{
    double level = uavs_level_length(axis);
    return level > TINY ? (struct uavs_vec3){axis.y / level, -axis.x / level, 0}
                        : (struct uavs_vec3){axis.z > 0 ? 1 : -1, 0, 0};
}

static struct uavs_vec3 unit_or(struct uavs_vec3 vector, struct uavs_vec3 fallback)
{
    double length = uavs_length(vector);
    return length > TINY ? uavs_scale(vector, 1 / length) : fallback;
}

struct uavs_halfspace uavs_orca_permitted(const struct uavs_orca *orca, struct uavs_vec3 own_mps,
                                          const struct uavs_orca_neighbour *other)
{
    double distance_m = uavs_length(other->offset_m);
    struct uavs_vec3 axis = unit_or(other->offset_m, (struct uavs_vec3){0, 0, 1});
    struct uavs_vec3 closing_mps = uavs_sub(own_mps, other->velocity_mps);
    double time_s = distance_m > orca->separation_m ? orca->horizon_s : orca->recovery_s;
    double sine = uavs_min(orca->separation_m / distance_m, 1); /* of the cone's half-angle */

    struct uavs_vec3 from_centre = uavs_sub(closing_mps, uavs_scale(other->offset_m, 1 / time_s));
    double radius_mps = uavs_length(from_centre), depth_mps;
    struct uavs_vec3 normal;
    if (sine == 1 || -uavs_dot(from_centre, axis) > sine * radius_mps) {
        normal = unit_or(from_centre, uavs_scale(axis, -1));
        depth_mps = orca->separation_m / time_s - radius_mps;
    } else {
        struct uavs_vec3 across =
            uavs_sub(closing_mps, uavs_scale(axis, uavs_dot(closing_mps, axis)));
        normal = uavs_sub(uavs_scale(unit_or(across, right_of(axis)), sqrt(1 - sine * sine)),
                          uavs_scale(axis, sine));
        depth_mps = -uavs_dot(closing_mps, normal);
    }
    return (struct uavs_halfspace){normal, uavs_dot(normal, own_mps) + other->share * depth_mps};
}
