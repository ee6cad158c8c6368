/* <collisions>, and the world that it makes. */
#include "worlds/collision/collision.h"

#include "model/builder.h"
#include "worlds/near_miss.h"
#include "worlds/obstacle.h"
#include "worlds/scenery/sketch.h"
#include "worlds/vocabulary.h"

#define NEVER_MET_M 1e300

#define OUTCOME_ROW                                                           \
    "outcome", "whether a collision wrecks both vehicles or is only counted", \
        .role = UAVS_PARAMETER, .type = UAVS_CHOICE, .choices = "wreck count", .fallback = "wreck"

static const struct uavs_field element_fields[] = {{OUTCOME_ROW}, {UAVS_NEAR_MISS_ROW}};

static const struct uavs_field world_fields[] = {
    [COLLISION_OUTCOME] = {OUTCOME_ROW},
    [COLLISION_COUNT] = {"count", "collisions so far", .role = UAVS_STATE, .type = UAVS_WHOLE},
    [COLLISION_CLOSEST] = {"closest", "the least separation so far", .role = UAVS_STATE,
                           .unit = "m", .fallback = "1e300"},
    [COLLISION_WIDEST] = {"widest", "the largest radius of any body so far", .role = UAVS_STATE,
                          .unit = "m"},
    [COLLISION_ROSTER] = {"roster-changed", "a body has been added or resized since the last tick",
                          .role = UAVS_STATE, .type = UAVS_FLAG},
};

static const struct uavs_pool_type pool_types[] = {
    UAVS_NEIGHBOUR_POOL_TYPES,
    [COLLISION_OWNER_POOL] = {"bodies", "child handle", sizeof(struct uavs_sweep_owner), 1 << 24,
                              true},
    [COLLISION_CONTACT_POOL] = {"contacts", "pair", sizeof(struct uavs_pair), 1 << 26, true},
    [COLLISION_NEAR_POOL] = {"near misses", "pair", sizeof(struct uavs_pair), 1 << 26, true},
};

static const struct uavs_metric metrics[] = {
    {"collisions",
     .help = "how often a vehicle came into contact with another, an obstacle or a solid",
     .whole = true, .global = true, .worse = UAVS_IF_MORE},
    {"min_separation_m", .unit = "m", .help = "the least distance between two vehicles' centres",
     .global = true, .worse = UAVS_IF_LESS},
};

static size_t count_bodies(const struct uavs_self *world)
{
    size_t count = 0;
    for (size_t i = 0; i < world->module->nchildren; i++) {
        const struct uavs_module *child = world->module->children[i];
        const struct uavs_group *group = &world->state->groups[child->system->index];
        count += child->kind == &uavs_body_kind ? group->count - group->vacant : 0;
    }
    return count;
}

static void update(const struct uavs_batch *batch)
{
    struct uavs_state *state = batch->state;
    struct uavs_self world = uavs_world_self(state, batch->module);
    struct uavs_pool *pools = uavs_pool_of(state, batch->module, 0);
    size_t count = count_bodies(&world);
    bool renumbered =
        uavs_is(&world, COLLISION_ROSTER) || count != pools[COLLISION_OWNER_POOL].count;
    if (renumbered && !uavs_sweeps_renumber(&world, pools, count)) {
        return;
    }
    struct uavs_move *sweeps = uavs_pool_records(&pools[UAVS_SWEEP_POOL]);
    if (!sweeps) {
        return;
    }
    struct uavs_movement_box moves = uavs_sweeps_gather(&world, sweeps);
    if (count > 1) {
        uavs_collide_bodies(&world, pools, &moves, renumbered);
    }
    for (size_t i = 0; i < batch->module->nchildren; i++) {
        if (batch->module->children[i]->kind == &uavs_obstacle_kind) {
            uavs_collide_with_obstacles(&world, batch->module->children[i], sweeps, count);
        }
    }
    if (state->graph->site && state->graph->site->solids.nfaces > 0) {
        uavs_collide_with_solids(&world, state->graph->site, sweeps, count);
    }
    for (size_t i = 0; renumbered && i < count; i++) {
        struct uavs_self body = uavs_body_at(&world, i);
        uavs_put(&body, BODY_LAST_RADIUS, uavs_get(&body, BODY_RADIUS));
    }
}

static void fork_counts(const struct uavs_self *world)
{
    uavs_put(world, COLLISION_COUNT, 0);
    uavs_put(world, COLLISION_CLOSEST, NEVER_MET_M);
    uavs_put(world, COLLISION_ROSTER, true);
}

static void measure(const struct uavs_batch *batch, double *values)
{
    struct uavs_self world = uavs_world_self(batch->state, batch->module);
    values[0] = uavs_get(&world, COLLISION_COUNT);
    values[1] = uavs_get(&world, COLLISION_CLOSEST) < NEVER_MET_M
                    ? uavs_get(&world, COLLISION_CLOSEST)
                    : NAN;
}

const struct uavs_kind uavs_collision_kind = {
    .name = "collision",
    .help = "the world that finds contacts between bodies",
    UAVS_FIELDS(world_fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .is_world = true,
    .internal = true,
    .update = update,
    .fork = fork_counts,
    .measure = measure,
    .depict = uavs_sketch_site,
};

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_module *world, *near_misses = NULL;
    UAVS_TRY(uavs_build_world(builder, &uavs_collision_kind, node, &world));
    if (uavs_node_text(node, "near-miss")) {
        UAVS_TRY(uavs_build_world(builder, &uavs_near_miss_kind, node, &near_misses));
    }
    world->setup = near_misses;
    return UAVS_OK;
}

const struct uavs_element uavs_collisions_element = {
    .name = "collisions",
    .help = "what a collision between vehicles does, and what counts as a near miss",
    UAVS_FIELDS(element_fields),
    .top = true,
    .once = true,
    .implied = true,
    .phase = UAVS_WORLDS,
    .build = build,
};
