/* The sphere by which a vehicle collides. */
#include "worlds/collision/collision.h"
#include "worlds/vocabulary.h"

static const struct uavs_field fields[] = {
    [BODY_LAST_POSITION] = {"last-position", "at the tick before", .role = UAVS_STATE, .unit = "m",
                            .width = 3},
    [BODY_STRUCK] = {"struck", "a collision has wrecked the vehicle", .role = UAVS_OUTPUT,
                     .type = UAVS_FLAG},
    [BODY_RADIUS] = {"radius", "of the sphere that collides", .role = UAVS_PARAMETER, .unit = "m",
                     .required = true, .min = 1e-3, .max = 1e3},
    [BODY_LAST_RADIUS] = {"last-radius", "at the tick before", .role = UAVS_STATE, .unit = "m"},
    [BODY_SPAWNED] = {"spawned", "the tick at which it was", .role = UAVS_STATE,
                      .type = UAVS_WHOLE},
    [BODY_POSITION] = {"position", "the true one", .role = UAVS_INPUT, .unit = "m", .width = 3,
                       .required = true},
    [BODY_IMMUNE] = {"immune", "contacts count, but do not wreck it", .role = UAVS_INPUT,
                     .type = UAVS_FLAG, .seldom = true},
};

void uavs_body_strike(const struct uavs_self *world, const struct uavs_self *body,
                      const char *other)
{
    uavs_note(body, "collision", "with %s", other);
    if (uavs_get(world, COLLISION_OUTCOME) == COLLISION_WRECKS && !uavs_is(body, BODY_IMMUNE)) {
        uavs_put(body, BODY_STRUCK, true);
    }
}

static void tune(const struct uavs_self *self)
{
    struct uavs_self world = uavs_world_self(self->state, self->module->world);
    uavs_put(&world, COLLISION_WIDEST,
             uavs_max(uavs_get(&world, COLLISION_WIDEST), uavs_get(self, BODY_RADIUS)));
    uavs_put(&world, COLLISION_ROSTER, true);
}

static void start(const struct uavs_self *self)
{
    uavs_put3(self, BODY_LAST_POSITION, uavs_get3(self, BODY_POSITION));
    uavs_put(self, BODY_SPAWNED, (double)self->state->ticks);
}

const struct uavs_kind uavs_body_kind = {
    .name = "body",
    .help = "the sphere by which a vehicle collides",
    UAVS_FIELDS(fields),
    .world = "collision",
    .tune = tune,
    .start = start,
};
