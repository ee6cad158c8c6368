/* <approach>: the step that flies to a contact, and keeps with it. */
#include "autonomy/clearance.h"
#include "autonomy/progress.h"
#include "autonomy/reactions/reaction.h"
#include "autonomy/steering.h"
#include "autonomy/steps.h"
#include "model/elements.h"
#include "places/site.h"
#include "worlds/perception/contacts.h"

enum { ABOVE = PACE_FIELDS, HEIGHT, FOR, WITHIN, FIELDS };

static const struct uavs_field fields[FIELDS] = {
    UAVS_PACE_ROWS,
    [ABOVE] = {"above", "how far above the contact to be", .unit = "m", .fallback = "10",
               .min = -UAVS_FARTHEST_M, .max = UAVS_FARTHEST_M},
    [HEIGHT] = {"height", "the least above the ground, there and on the way", .unit = "m",
                .fallback = "10", .min = 1, .max = UAVS_FARTHEST_M},
    [FOR] = {"for", "how long to stay there; by default until the contact is forgotten",
             .unit = "s", .max = UAVS_LONGEST_TIME_S},
    [WITHIN] = {"within", "how near that place counts as there", .unit = "m", .fallback = "5",
                .min = 0.01, .max = UAVS_FARTHEST_M},
};

struct approach {
    const struct uavs_module *contacts;
    struct uavs_value values[FIELDS];
};

static const struct uavs_sighting *quarry_of(const struct uavs_self *plan,
                                             const struct uavs_activity *activity)
{
    const struct approach *approach = activity->setup;
    struct uavs_self table = uavs_sibling(plan, approach->contacts);
    if (activity->module) {
        struct uavs_self reflex = uavs_sibling(plan, activity->module);
        return uavs_contact_find(&table, uavs_reflex_contact(&reflex));
    }
    return uavs_contact_nearest(&table, NULL, uavs_get3(plan, PLAN_POSITION));
}

/* What the ground ahead allows. */
struct leeway {
    double lowest_m;
    struct uavs_pace pace;
};

/* Asks for the height over a stretch of ground, and for a speed that leaves time to climb to half
 * of that. */
static void look_ahead(const struct uavs_self *plan, struct uavs_vec3 stretch_m, double height_m,
                       struct leeway *leeway)
{
    enum { SAMPLES = 8 };
    struct uavs_vec3 here_m = uavs_get3(plan, LEG_POSITION);
    for (int i = 0; i <= SAMPLES; i++) {
        struct uavs_vec3 way_m = uavs_scale(stretch_m, (double)i / SAMPLES);
        double ground_m = uavs_site_ground_m(plan->state->graph->site, uavs_add(here_m, way_m));
        double climb_s = (ground_m + height_m / 2 - here_m.z) / leeway->pace.climb_mps;
        leeway->lowest_m = uavs_max(leeway->lowest_m, ground_m + height_m);
        if (climb_s > 0) {
            leeway->pace.speed_mps =
                uavs_min(leeway->pace.speed_mps, uavs_level_length(way_m) / climb_s);
        }
    }
}

/* Towards the place, and where the vehicle's momentum carries it. */
static struct leeway leeway_to(const struct uavs_self *plan, struct uavs_vec3 place_m,
                               double height_m)
{
    const double foresight_s = 8;
    struct leeway leeway = {-INFINITY, uavs_steering_pace(plan)};
    struct uavs_vec3 way_m = uavs_sub(place_m, uavs_get3(plan, LEG_POSITION));
    struct uavs_vec3 velocity_mps = uavs_get3(plan, LEG_VELOCITY);
    double stopping_s = uavs_length(velocity_mps) / leeway.pace.acceleration_mps2;
    look_ahead(plan,
               uavs_shortened(way_m, uavs_level_length(way_m), foresight_s * leeway.pace.speed_mps),
               height_m, &leeway);
    look_ahead(plan, uavs_scale(velocity_mps, stopping_s), height_m, &leeway);
    return leeway;
}

static bool pursue(const struct uavs_self *plan, const struct uavs_activity *activity, double dt_s)
{
    const double lift_m = 2;
    const struct uavs_value *values = ((const struct approach *)activity->setup)->values;
    const struct uavs_sighting *quarry = quarry_of(plan, activity);
    double stayed_s = uavs_get(plan, PLAN_HOLD_LEFT);
    if (!quarry || (values[FOR].given && stayed_s > values[FOR].number[0])) {
        return true;
    }
    if (uavs_plan_is_parked(plan)) {
        uavs_head_for(plan,
                      uavs_add(uavs_get3(plan, LEG_POSITION), (struct uavs_vec3){.z = lift_m}));
        return false;
    }
    if (dt_s == 0) {
        return false;
    }
    /* The plan's target is still where it was at the update before. */
    struct uavs_vec3 place_m = uavs_sighting_reckon(quarry, plan->now_ns - uavs_ns(dt_s));
    struct uavs_vec3 velocity_mps = quarry->velocity_mps;
    struct leeway leeway = leeway_to(plan, place_m, values[HEIGHT].number[0]);
    place_m.z += values[ABOVE].number[0];
    if (place_m.z < leeway.lowest_m) {
        place_m.z = leeway.lowest_m;
        velocity_mps.z = 0;
    }
    uavs_close_on(plan, place_m, velocity_mps, leeway.pace, dt_s);
    if (uavs_length(uavs_sub(place_m, uavs_get3(plan, PLAN_POSITION))) <=
            values[WITHIN].number[0] ||
        uavs_is_held_off(plan)) {
        uavs_increase(plan, PLAN_HOLD_LEFT, dt_s);
    }
    return false;
}

/* The swarm's module for the reaction to a contact that the node stands in, or NULL. */
static const struct uavs_module *enclosing_reflex(const struct uavs_node *node,
                                                  const struct uavs_system *swarm)
{
    while (node && strcmp(node->name, uavs_reaction_element.name) != 0) {
        node = node->parent;
    }
    const struct uavs_module *module =
        node ? uavs_system_module(swarm, uavs_node_text(node, "id")) : NULL;
    const struct uavs_reflex *reflex = module ? module->setup : NULL;
    return reflex && reflex->trigger <= UAVS_ON_REPORT ? module : NULL;
}

static enum uavs_status read_approach(struct uavs_builder *builder, const struct uavs_node *node,
                                      struct uavs_system *swarm, struct uavs_activity *activity)
{
    struct uavs_module *contacts;
    struct approach *approach = uavs_arena_alloc(builder->arena, 1, sizeof *approach);
    UAVS_TRY(approach ? UAVS_READ(builder, node, fields, approach->values)
                      : uavs_no_memory(builder->err));
    UAVS_TRY(uavs_check_informed(builder, node, swarm, UAVS_ANY_NEWS));
    UAVS_TRY(uavs_build_contacts(builder, swarm, &contacts));
    approach->contacts = contacts;
    activity->setup = approach;
    activity->module = enclosing_reflex(node, swarm);
    return UAVS_OK;
}

const struct uavs_element uavs_approach_element = {
    .name = "approach",
    .help =
        "flies to the contact that triggered the reaction, or else the nearest, and keeps with it",
    UAVS_FIELDS(fields),
};

const struct uavs_activity_type uavs_approach_activity = {&uavs_approach_element,
                                                          .read = read_approach, .pursue = pursue};
