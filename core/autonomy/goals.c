#include "autonomy/goals.h"

#include "autonomy/step_fields.h"
#include "model/place.h"
#include "places/site.h"
#include "vehicle/vocabulary.h"

void uavs_refer_height(const struct uavs_builder *builder, const struct uavs_system *swarm,
                       const struct uavs_node *node, struct uavs_plan_step *step)
{
    const struct uavs_site *site = builder->model->graph.site;
    if (!site || !site->terrain || !step->sets_height) {
        return;
    }
    while (node && strcmp(node->name, "mission") != 0) {
        node = node->parent;
    }
    struct uavs_extent pad;
    if (node && swarm && uavs_pad_extent(swarm, &pad)) {
        step->at.z += uavs_site_ground_m(site, uavs_scale(uavs_add(pad.low_m, pad.high_m), 0.5));
    } else {
        step->sets_height = UAVS_ABOVE_GROUND;
    }
}

/* A formation may stand round its goal, and a branch is only one of the ways to go on. */
static bool is_sure(const struct uavs_node *node)
{
    while (node && uavs_words_find("formation branch", node->name) < 0) {
        node = node->parent;
    }
    return !node;
}

static enum uavs_status check_goal(struct uavs_builder *builder, const struct uavs_system *swarm,
                                   const struct uavs_node *node, const struct uavs_plan_step *step)
{
    struct uavs_goal goal = {swarm, step->at, node->where, is_sure(node)};
    double ground_m = uavs_site_ground_m(builder->model->graph.site, goal.at_m);
    goal.at_m.z += !step->sets_height ? NAN : step->sets_height == UAVS_ABOVE_GROUND ? ground_m : 0;
    UAVS_TRY(uavs_check_goal(builder, goal));
    if (step->sets_height != UAVS_ABOVE_GROUND && goal.at_m.z - ground_m < UAVS_LOWEST_GOAL_M &&
        !builder->lacks_ground) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<goto> is on or under the ground, which is at z = %.1f there; go %g m or "
                         "more above that, and use <land/> to come down",
                         uavs_tenths(ground_m), UAVS_LOWEST_GOAL_M);
    }
    return UAVS_OK;
}

enum uavs_status uavs_read_goal(struct uavs_builder *builder, const struct uavs_system *swarm,
                                const struct uavs_node *node, const struct uavs_value *values,
                                struct uavs_plan_step *step)
{
    bool has_up = values[STEP_AT].count > 2;
    step->sets_place = values[STEP_AT].given || values[STEP_LAT].given || values[STEP_LON].given;
    if (has_up ? values[STEP_HEIGHT].given : !step->sets_place && !values[STEP_HEIGHT].given) {
        return uavs_fail(
            builder->err, UAVS_EINPUT, node->where,
            "<goto> needs either at with three numbers, or a place or a height or both");
    }
    struct uavs_vec3 place_m;
    UAVS_TRY(uavs_read_at(builder, node, &values[STEP_AT], &values[STEP_LAT], &values[STEP_LON],
                          &place_m));
    step->at = (struct uavs_vec3){place_m.x, place_m.y, has_up ? place_m.z : step->at.z};
    step->sets_height = has_up ? true : step->sets_height;
    return step->sets_place ? check_goal(builder, swarm, node, step) : UAVS_OK;
}
