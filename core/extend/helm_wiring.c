/* Fits a helm into a system, between its plan and its arbiter. */
#include "autonomy/steps.h"
#include "extend/helm.h"

/* Gives a swarm that has no plan, or one without steps, one that holds for ever. */
static enum uavs_status await_commands(struct uavs_builder *builder, struct uavs_module *module)
{
    struct uavs_plan *plan = (struct uavs_plan *)module->setup;
    if (plan && plan->nsteps > 1) {
        return UAVS_OK;
    }
    struct uavs_pace pace = plan && plan->nsteps ? plan->pace : (struct uavs_pace)UAVS_USUAL_PACE;
    module->setup = plan = plan ? plan : uavs_arena_alloc(builder->arena, 1, sizeof *plan);
    if (!plan || !(plan->steps = uavs_arena_alloc(builder->arena, 2, sizeof *plan->steps))) {
        return uavs_no_memory(builder->err);
    }
    plan->pace = pace;
    plan->nsteps = 0;
    plan->steps[plan->nsteps++] =
        (struct uavs_plan_step){UAVS_HOLD, .duration_s = UAVS_FOREVER, .pace = plan->pace};
    plan->steps[plan->nsteps++] = (struct uavs_plan_step){UAVS_END, .pace = plan->pace};
    builder->has_work = true;
    return UAVS_OK;
}

/* Of two stock wires to an input the first counts, so a station's position is its pad's. */
static enum uavs_status wire(struct uavs_builder *builder, struct uavs_system *system,
                             struct uavs_where where)
{
    static const struct uavs_connection wires[] = {
        {.from = "navigation.position", "helm.position"},
        {.from = "pad.position", "helm.position"},
        {.from = "navigation.velocity", "helm.velocity"},
        {.from = "navigation.attitude", "helm.attitude"},
        {.from = "navigation.grounded", "helm.grounded"},
        {.from = "battery.level", "helm.battery"},
        {.from = "pad.position", "helm.home"},
        {.from = "pad.yaw", "helm.start-yaw"},
        {.from = "arbiter.lost", "helm.lost", .feedback = true},
        {.from = "helm.control", "arbiter.override-control"},
        {.from = "helm.target-position", "arbiter.override-position"},
        {.from = "helm.target-velocity", "arbiter.override-velocity"},
    };
    for (size_t i = 0; i < builder->nwires; i++) {
        struct uavs_connection *old = &builder->wires[i];
        if (old->system == system && old->stock && strcmp(old->to, "attitude.yaw") == 0) {
            old->from = "helm.yaw";
        }
    }
    for (size_t i = 0; i < UAVS_COUNT(wires); i++) {
        UAVS_TRY(uavs_build_wire(builder, (struct uavs_connection){system, wires[i].from,
                                                                   wires[i].to, wires[i].feedback,
                                                                   .stock = true, where}));
    }
    return UAVS_OK;
}

enum uavs_status uavs_build_helm(struct uavs_builder *builder, struct uavs_system *system,
                                 struct uavs_where where, const struct uavs_module **helm)
{
    const struct uavs_kind *kind = &uavs_helm_kind;
    if ((*helm = uavs_system_module(system, kind->name)) && (*helm)->kind == kind) {
        return UAVS_OK;
    }
    struct uavs_module *module, *plan = uavs_system_module(system, "plan");
    if (plan && plan->kind != &uavs_plan_kind) {
        return uavs_fail(builder->err, UAVS_EINPUT, where,
                         "nothing would fly its commands, as the plan module of %s has been "
                         "replaced; remove one of them",
                         system->name);
    }
    UAVS_TRY(plan ? uavs_build_after_plan(builder, system, kind->name, kind, where, &module)
                  : uavs_build_module(builder, system, kind->name, kind, where, &module));
    module->setup = plan;
    *helm = module;
    UAVS_TRY(plan ? await_commands(builder, plan) : UAVS_OK);
    return wire(builder, system, where);
}
