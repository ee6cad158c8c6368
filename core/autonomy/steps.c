/* <plan> and the elements in it, compiled to a flat list of steps. */
#include "autonomy/steps.h"

#include "autonomy/activity.h"
#include "autonomy/follow.h"
#include "autonomy/formation.h"
#include "autonomy/goals.h"
#include "autonomy/progress.h"
#include "model/elements.h"

enum { ACCELERATION = PACE_FIELDS, RADIUS, WHOSE, CLEARANCE };

static const struct uavs_field plan_fields[] = {
    [PACE_SPEED] = {UAVS_SPEED_ROW("speed", "the most horizontal speed over the ground"),
                    .fallback = "5"},
    [PACE_CLIMB] = {UAVS_SPEED_ROW("climb", "the most speed upwards"), .fallback = "3"},
    [PACE_DESCENT] = {UAVS_SPEED_ROW("descent", "the most speed downwards"), .fallback = "1.5"},
    [ACCELERATION] = {"acceleration", "the most acceleration along a leg", .unit = "m/s^2",
                      .fallback = "2.5", .min = 0.01, .max = 100},
    [RADIUS] = {"radius", "how near a goal the vehicle must come before the next step", .unit = "m",
                .fallback = "2", .min = 0.01, .max = 1e4},
    [WHOSE] = {"for", "in a branch: the swarm or twin, or one member as ID.NUMBER or ID.NAME",
               .type = UAVS_TEXT},
    [CLEARANCE] = {UAVS_CLEARANCE_ROW},
};

static const struct uavs_field pace_fields[] = {UAVS_PACE_ROWS};

struct writer {
    struct uavs_builder *builder;
    struct uavs_plan *plan;
    struct uavs_module *module; /* that will fly it; NULL after an error */
};

static enum uavs_status add(struct writer *writer, const struct uavs_node *node,
                            struct uavs_plan_step step)
{
    struct uavs_plan *plan = writer->plan;
    if (plan->nsteps == UAVS_MOST_STEPS) {
        while (node->parent && uavs_words_find(UAVS_STEPS " interrupt", node->name) >= 0) {
            node = node->parent;
        }
        return uavs_fail(writer->builder->err, UAVS_EINPUT, node->where,
                         "this plan has more than %d steps; leave out times to repeat for ever",
                         UAVS_MOST_STEPS);
    }
    if (!UAVS_APPEND(writer->builder->arena, plan->steps, plan->nsteps)) {
        return uavs_no_memory(writer->builder->err);
    }
    plan->steps[plan->nsteps - 1] = step;
    return UAVS_OK;
}

static enum uavs_status add_children(struct writer *writer, const struct uavs_node *node,
                                     struct uavs_pace pace);

static enum uavs_status add_repeat(struct writer *writer, const struct uavs_node *node,
                                   const struct uavs_value *times, struct uavs_pace pace)
{
    struct uavs_plan *plan = writer->plan;
    size_t first = plan->nsteps;
    UAVS_TRY(add_children(writer, node, pace));
    size_t count = plan->nsteps - first;
    if (!times->given) {
        return count > 0
                   ? add(writer, node,
                         (struct uavs_plan_step){UAVS_JUMP, .jump = (int64_t)count, .pace = pace})
                   : uavs_fail(writer->builder->err, UAVS_EINPUT, node->where,
                               "<repeat> has nothing to repeat; put steps in it");
    }
    size_t end = first + count * (size_t)times->number[0];
    plan->nsteps = end < plan->nsteps ? end : plan->nsteps;
    while (plan->nsteps < end) {
        UAVS_TRY(add(writer, node, plan->steps[plan->nsteps - count]));
    }
    return UAVS_OK;
}

static enum uavs_status read_step(struct writer *writer, const struct uavs_node *node,
                                  const struct uavs_element *element, struct uavs_value *values,
                                  struct uavs_pace *pace)
{
    UAVS_TRY(uavs_read(writer->builder, node, element ? element->fields : pace_fields,
                       element ? element->nfields : PACE_FIELDS, values));
    double *const speeds[PACE_FIELDS] = {&pace->speed_mps, &pace->climb_mps, &pace->descent_mps};
    for (size_t i = 0; i < PACE_FIELDS; i++) {
        *speeds[i] = values[i].count > 0 ? values[i].number[0] : *speeds[i];
    }
    return UAVS_OK;
}

static enum uavs_status add_follow(struct writer *writer, const struct uavs_node *node,
                                   const struct uavs_value *values, struct uavs_pace pace)
{
    const double *offset = values[STEP_OFFSET].number;
    struct uavs_plan_step step = {UAVS_FOLLOW, .at = {offset[0], offset[1], offset[2]},
                                  .duration_s = values[STEP_FOR].given ? values[STEP_FOR].number[0]
                                                                       : UAVS_FOREVER,
                                  .pace = pace};
    UAVS_TRY(writer->module ? uavs_read_leader(writer->builder, node, values[STEP_LEADER].text,
                                               writer->module, &step.leader)
                            : UAVS_EINPUT);
    return add(writer, node, step);
}

static enum uavs_status add_activity(struct writer *writer, const struct uavs_node *node,
                                     struct uavs_pace pace)
{
    struct uavs_value values[PACE_FIELDS];
    struct uavs_plan_step step = {UAVS_ACTIVITY, .pace = pace};
    UAVS_TRY(read_step(writer, node, NULL, values, &step.pace));
    UAVS_TRY(writer->module
                 ? uavs_read_activity(writer->builder, node, writer->module, &step.activity)
                 : UAVS_EINPUT);
    return add(writer, node, step);
}

static enum uavs_status add_formation(struct writer *writer, const struct uavs_node *node,
                                      struct uavs_pace pace)
{
    struct uavs_plan *plan = writer->plan;
    size_t first = plan->nsteps;
    UAVS_TRY(add_children(writer, node, pace));
    return writer->module ? uavs_read_formation(writer->builder, node, writer->module, plan, first)
                          : UAVS_EINPUT;
}

/* A take-off, a goto, a hold, a return or a landing. */
static enum uavs_status add_plain(struct writer *writer, const struct uavs_node *node,
                                  const struct uavs_value *values, struct uavs_plan_step step)
{
    const struct uavs_system *swarm = writer->module ? writer->module->system : NULL;
    if (step.action == UAVS_HOLD) {
        step.duration_s = values[STEP_FOR].given ? values[STEP_FOR].number[0] : UAVS_FOREVER;
    } else {
        step.sets_height = values[STEP_HEIGHT].count > 0;
        step.at.z = values[STEP_HEIGHT].number[0];
        uavs_refer_height(writer->builder, swarm, node, &step);
    }
    if (step.action == UAVS_GOTO) {
        UAVS_TRY(uavs_read_goal(writer->builder, swarm, node, values, &step));
    }
    UAVS_TRY(add(writer, node, step));
    return step.action == UAVS_GO_HOME
               ? add(writer, node, (struct uavs_plan_step){UAVS_LAND, .pace = step.pace})
               : UAVS_OK;
}

static enum uavs_status add_step(struct writer *writer, const struct uavs_node *node,
                                 struct uavs_pace pace)
{
    if (uavs_activity_type(node->name)) {
        return add_activity(writer, node, pace);
    }
    /* By action, and then the others. Any other element, such as a <mission> that
     * the loader has filled, is a group of steps. */
    static const struct uavs_element *const elements[] = {
        &uavs_takeoff_element, &uavs_goto_element,   &uavs_hold_element,   &uavs_return_element,
        &uavs_land_element,    &uavs_repeat_element, &uavs_follow_element, NULL};
    int32_t action = 0;
    while (elements[action] && strcmp(elements[action]->name, node->name) != 0) {
        action++;
    }
    struct uavs_value values[STEP_MOST_FIELDS] = {0};
    UAVS_TRY(read_step(writer, node, elements[action], values, &pace));
    if (strcmp(node->name, uavs_formation_element.name) == 0) {
        return add_formation(writer, node, pace);
    }
    if (!elements[action]) {
        return add_children(writer, node, pace);
    }
    if (elements[action] == &uavs_repeat_element) {
        return add_repeat(writer, node, &values[STEP_TIMES], pace);
    }
    if (elements[action] == &uavs_follow_element) {
        return add_follow(writer, node, values, pace);
    }
    return add_plain(writer, node, values, (struct uavs_plan_step){action, .pace = pace});
}

static enum uavs_status add_children(struct writer *writer, const struct uavs_node *node,
                                     struct uavs_pace pace)
{
    enum uavs_status status = UAVS_OK;
    bool endless = false;
    UAVS_EACH_CHILD (child, node) {
        if (uavs_words_find(UAVS_STEPS, child->name) >= 0) {
            if (endless) {
                uavs_warn(writer->builder->err, child->where,
                          "<%s> is never reached, as the step before it goes on for ever; give "
                          "that a time or a count",
                          child->name);
            }
            endless = (uavs_words_find("hold follow flock", child->name) >= 0 &&
                       !uavs_node_text(child, "for")) ||
                      (uavs_words_find("repeat patrol", child->name) >= 0 &&
                       !uavs_node_text(child, "times"));
            status = uavs_first_failure(status, add_step(writer, child, pace));
        }
    }
    return status;
}

static enum uavs_status add_interrupt(struct writer *writer, const struct uavs_node *node,
                                      struct uavs_pace pace)
{
    struct uavs_plan *plan = writer->plan;
    struct uavs_value values[STEP_MOST_FIELDS];
    UAVS_TRY(read_step(writer, node, &uavs_interrupt_element, values, &pace));
    struct uavs_interrupt *interrupt =
        UAVS_APPEND(writer->builder->arena, plan->interrupts, plan->ninterrupts);
    if (!interrupt) {
        return uavs_no_memory(writer->builder->err);
    }
    *interrupt = (struct uavs_interrupt){uavs_ns(values[STEP_WHEN].number[0]), plan->nsteps,
                                         values[STEP_RESUMES].number[0] != 0};
    if (interrupt->time_ns >= writer->builder->model->duration_ns) {
        uavs_warn(writer->builder->err, node->where,
                  "<interrupt> at=\"%s\" comes after the run's end; lengthen the clock's duration",
                  values[STEP_WHEN].text);
    }
    UAVS_TRY(add_children(writer, node, pace));
    int32_t last = values[STEP_RESUMES].number[0] != 0 ? UAVS_RESUME : UAVS_END;
    return add(writer, node, (struct uavs_plan_step){last, .pace = pace});
}

static enum uavs_status find_module(struct writer *writer, const struct uavs_node *node,
                                    const struct uavs_system *system)
{
    struct uavs_module *module = uavs_system_module(system, "plan");
    if (!module || module->kind != &uavs_plan_kind) {
        return uavs_fail(writer->builder->err, UAVS_EINPUT, node->where,
                         "nothing would fly this <%s>, as the plan module of %s has been "
                         "replaced; remove one of them",
                         node->name, system->name);
    }
    writer->module = module;
    return UAVS_OK;
}

enum uavs_status uavs_read_steps(struct uavs_builder *builder, const struct uavs_node *node,
                                 const struct uavs_system *swarm, enum uavs_action last,
                                 struct uavs_plan *plan)
{
    struct writer writer = {builder, .plan = plan};
    UAVS_TRY(find_module(&writer, node, swarm));
    const struct uavs_plan *own = writer.module->setup;
    struct uavs_pace pace = own && own->nsteps > 0 ? own->pace : (struct uavs_pace)UAVS_USUAL_PACE;
    struct uavs_value values[PACE_FIELDS];
    UAVS_TRY(read_step(&writer, node, NULL, values, &pace));
    UAVS_TRY(add_children(&writer, node, pace));
    return add(&writer, node, (struct uavs_plan_step){(int32_t)last, .pace = pace});
}

enum uavs_status uavs_build_after_plan(struct uavs_builder *builder, struct uavs_system *swarm,
                                       const char *id, const struct uavs_kind *kind,
                                       struct uavs_where where, struct uavs_module **module)
{
    UAVS_TRY(uavs_build_module(builder, swarm, id, kind, where, module));
    return uavs_build_wire(
        builder, (struct uavs_connection){swarm, "plan", id, .orders_only = true, .where = where});
}

/* Gives the plan to the enclosing swarm, or to the enclosing branch as an order. */
static enum uavs_status assign(struct writer *writer, const struct uavs_node *node,
                               const struct uavs_value *whose)
{
    struct uavs_builder *builder = writer->builder;
    if (whose->given != (builder->branch != NULL)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         whose->given ? "only a <plan> in a <branch> takes for; remove it"
                                      : "a <plan> in a <branch> needs for, to say whose it is");
    }
    struct uavs_system *system = builder->system;
    int64_t member = 0;
    UAVS_TRY(whose->given ? uavs_read_members(builder, node, whose->text, &system, &member)
                          : UAVS_OK);
    UAVS_TRY(find_module(writer, node, system));
    struct uavs_module *module = writer->module;
    if (builder->branch && uavs_node_text(node, "clearance")) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "a <plan> in a <branch> keeps the swarm's clearance; remove this one");
    }
    if (builder->branch) {
        struct uavs_plan_order *order = uavs_arena_alloc(builder->arena, 1, sizeof *order);
        if (order) {
            *order = (struct uavs_plan_order){module, writer->plan, member};
        }
        return uavs_build_order(builder, (struct uavs_order){uavs_plan_order, order});
    }
    if (module->setup) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where, "a second <plan> for %s; keep one",
                         system->name);
    }
    module->setup = writer->plan;
    builder->has_work = true;
    return uavs_configure(builder, module, node);
}

static enum uavs_status build_plan(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct writer writer = {builder,
                            .plan = uavs_arena_alloc(builder->arena, 1, sizeof *writer.plan)};
    if (!writer.plan) {
        return uavs_no_memory(builder->err);
    }
    struct uavs_value values[STEP_MOST_FIELDS];
    struct uavs_pace pace = {0};
    UAVS_TRY(read_step(&writer, node, &uavs_plan_element, values, &pace));
    pace.acceleration_mps2 = values[ACCELERATION].number[0];
    pace.radius_m = values[RADIUS].number[0];
    writer.plan->pace = pace;
    enum uavs_status status = assign(&writer, node, &values[WHOSE]);
    status = uavs_first_failure(status, add_children(&writer, node, pace));
    status = uavs_first_failure(
        status, add(&writer, node, (struct uavs_plan_step){UAVS_END, .pace = pace}));
    UAVS_EACH_CHILD (child, node) {
        if (strcmp(child->name, "interrupt") == 0) {
            status = uavs_first_failure(status, add_interrupt(&writer, child, pace));
        }
    }
    return status;
}

const struct uavs_element uavs_plan_element = {
    .name = "plan",
    .help = "the steps that each member flies, keeping its offset in the grid",
    UAVS_FIELDS(plan_fields),
    .children = UAVS_STEPS " interrupt",
    .build = build_plan,
};
