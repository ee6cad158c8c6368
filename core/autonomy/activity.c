#include "autonomy/activity.h"

#include "autonomy/progress.h"

static const struct uavs_activity_type *const types[] = {
    &uavs_approach_activity, &uavs_cover_activity, &uavs_flock_activity,
    &uavs_patrol_activity,   &uavs_serve_activity,
};

const struct uavs_activity_type *uavs_activity_type(const char *name)
{
    for (size_t i = 0; i < UAVS_COUNT(types); i++) {
        if (strcmp(types[i]->element->name, name) == 0) {
            return types[i];
        }
    }
    return NULL;
}

enum uavs_status uavs_read_activity(struct uavs_builder *builder, const struct uavs_node *node,
                                    struct uavs_module *plan, int64_t *index)
{
    if (!uavs_spec_find(builder->spec, "swarm", plan->system->name)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "only a swarm can <%s>, and %s is none; use other steps", node->name,
                         plan->system->name);
    }
    struct uavs_activity activity = {.type = uavs_activity_type(node->name)};
    UAVS_TRY(activity.type->read(builder, node, plan->system, &activity));
    struct uavs_plan *setup = uavs_plan_setup(plan, builder->arena);
    if (!setup || !UAVS_APPEND(builder->arena, setup->activities, setup->nactivities)) {
        return uavs_no_memory(builder->err);
    }
    *index = (int64_t)setup->nactivities - 1;
    setup->activities[*index] = activity;
    return UAVS_OK;
}

const struct uavs_activity *uavs_present_activity(const struct uavs_self *plan)
{
    const struct uavs_plan *setup = plan->module->setup;
    const struct uavs_plan_step *step = uavs_present_step(plan);
    return step->action == UAVS_ACTIVITY ? &setup->activities[step->activity] : NULL;
}
