/* Contacts of a body with what is no vehicle: obstacles and solids. */
#include "worlds/collision/collision.h"
#include "worlds/obstacle.h"

/* Obstacles are few and may be large, so each is tried against every body. */
void uavs_collide_with_obstacles(const struct uavs_self *world, const struct uavs_module *module,
                                 const struct uavs_move *sweeps, size_t count)
{
    struct uavs_batch batch = uavs_batch_of(world->state, module);
    UAVS_EACH (obstacle, &batch) {
        struct uavs_move own = {uavs_get3(&obstacle, OBSTACLE_LAST_POSITION),
                                uavs_get3(&obstacle, OBSTACLE_POSITION)};
        for (size_t i = 0; i < count; i++) {
            struct uavs_self body = uavs_body_at(world, i);
            double touch_m = uavs_get(&obstacle, OBSTACLE_RADIUS) + uavs_get(&body, BODY_RADIUS);
            if (!uavs_is(&body, BODY_STRUCK) &&
                uavs_closest_square(&own, &sweeps[i]) < touch_m * touch_m &&
                (uavs_body_is_new(&body) || uavs_length(uavs_sub(own.from, sweeps[i].from)) >=
                                                uavs_get(&obstacle, OBSTACLE_LAST_RADIUS) +
                                                    uavs_get(&body, BODY_LAST_RADIUS))) {
                uavs_body_strike(world, &body, uavs_entity_name(&obstacle).text);
                uavs_increase(world, COLLISION_COUNT, 1);
            }
        }
        uavs_put(&obstacle, OBSTACLE_LAST_RADIUS, uavs_get(&obstacle, OBSTACLE_RADIUS));
    }
}

/* The face at which a contact with a solid begins in this tick, or NULL. */
static const struct uavs_face *face_met(const struct uavs_site *site, const struct uavs_self *body,
                                        const struct uavs_move *move)
{
    const struct uavs_sweep sweep = {move->from, move->to, uavs_get(body, BODY_RADIUS)};
    const struct uavs_face *face;
    double share = uavs_solids_sweep(&site->solids, &sweep, INFINITY, &face);
    if (uavs_body_is_new(body)) {
        return face ? face : uavs_site_solid_at(site, move->from);
    }
    bool grown = sweep.radius_m > uavs_get(body, BODY_LAST_RADIUS);
    return face && (share > 0 || grown) && !uavs_site_solid_at(site, move->from) ? face : NULL;
}

void uavs_collide_with_solids(const struct uavs_self *world, const struct uavs_site *site,
                              const struct uavs_move *moves, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct uavs_self body = uavs_body_at(world, i);
        const struct uavs_face *face =
            uavs_is(&body, BODY_STRUCK) ? NULL : face_met(site, &body, &moves[i]);
        if (face) {
            uavs_body_strike(world, &body, site->names[face->solid]);
            uavs_increase(world, COLLISION_COUNT, 1);
        }
    }
}
