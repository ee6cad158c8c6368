/* How entities take part in <tasks>: the step <serve>, and <claims> in a flow. */
#include "autonomy/progress.h"
#include "autonomy/steps.h"
#include "autonomy/tasks/tasks.h"
#include "places/airspace.h"

enum { TASKS = PACE_FIELDS, STAGGER };

#define TASKS_ROW(help) "tasks", help, .type = UAVS_REFERENCE, .choices = "tasks", .required = true

static const struct uavs_field serve_fields[] = {
    UAVS_PACE_ROWS,
    [TASKS] = {TASKS_ROW("those to do")},
    [STAGGER] = {"stagger", "how much higher each member works than the one before", .unit = "m",
                 .fallback = "0", .max = 1e3},
};

static const struct uavs_field claims_fields[] = {{TASKS_ROW("those that they are about")}};

/* Such a vehicle finds no path to any task, which tells nothing of what others would find. */
static bool is_out_of_bounds(const struct uavs_self *plan)
{
    const struct uavs_plan *setup = plan->module->setup;
    struct uavs_airspace airspace = {plan->state->graph->site, setup->zones,
                                     .nzones = setup->nzones};
    return *uavs_airspace_bars(&airspace, uavs_get3(plan, LEG_POSITION)).text;
}

/* PLAN_HOLD_LEFT is how long the vehicle has worked. */
static bool pursue(const struct uavs_self *plan, const struct uavs_activity *activity, double dt_s)
{
    struct uavs_self agent = uavs_sibling(plan, activity->module);
    int64_t index = uavs_agent_task(&agent);
    if (index == UAVS_NO_TASK) {
        return !uavs_agent_has_open(&agent);
    }
    const struct uavs_agenda *agenda = agent.module->world->setup;
    const struct uavs_task *task = &agenda->tasks[index];
    const double *stagger_m = activity->setup;
    struct uavs_vec3 goal_m = task->at_m;
    goal_m.z += uavs_member(plan) * *stagger_m;
    if (uavs_length(uavs_sub(goal_m, uavs_get3(plan, LEG_POSITION))) > 0) {
        if (uavs_head_for(plan, goal_m)) {
            return false;
        }
        if (is_out_of_bounds(plan)) {
            uavs_plan_give_up(plan);
        } else {
            uavs_agent_close(&agent, UAVS_TASK_UNREACHABLE);
        }
    } else if (uavs_length(uavs_sub(goal_m, uavs_get3(plan, PLAN_POSITION))) <=
               uavs_present_step(plan)->pace.radius_m) {
        uavs_agent_arrive(&agent);
        uavs_increase(plan, PLAN_HOLD_LEFT, dt_s);
        if (uavs_ns(uavs_get(plan, PLAN_HOLD_LEFT)) >= uavs_ns(task->work_s)) {
            uavs_board_credit(&agent, index);
            uavs_agent_close(&agent, UAVS_TASK_DONE);
        }
    }
    return false;
}

static enum uavs_status read_serve(struct uavs_builder *builder, const struct uavs_node *node,
                                   struct uavs_system *swarm, struct uavs_activity *activity)
{
    struct uavs_value values[UAVS_COUNT(serve_fields)];
    struct uavs_module *agent;
    double *stagger_m = uavs_arena_alloc(builder->arena, 1, sizeof *stagger_m);
    if (!stagger_m) {
        return uavs_no_memory(builder->err);
    }
    UAVS_TRY(UAVS_READ(builder, node, serve_fields, values));
    UAVS_TRY(uavs_build_agent(builder, node, values[TASKS].text, swarm, &agent));
    ((struct uavs_agency *)agent->setup)->plan = uavs_system_module(swarm, "plan");
    *stagger_m = values[STAGGER].number[0];
    activity->module = agent;
    activity->setup = stagger_m;
    return uavs_build_wire(builder,
                           (struct uavs_connection){swarm, agent->id, "plan", .orders_only = true,
                                                    .where = node->where});
}

const struct uavs_element uavs_serve_element = {
    .name = "serve",
    .help = "does the tasks that fall to the vehicle, until it knows of none that is open",
    UAVS_FIELDS(serve_fields),
};

const struct uavs_activity_type uavs_serve_activity = {&uavs_serve_element, read_serve, pursue};

static enum uavs_status join(struct uavs_builder *builder, const struct uavs_node *node,
                             const char *tasks, struct uavs_port *port, struct uavs_client client)
{
    struct uavs_system *system = port->module->system;
    if (!uavs_spec_find(builder->spec, "swarm station", system->name)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "only swarms and stations share <claims>; take %s out of this flow",
                         system->name);
    }
    if (client.speak && port->clients) {
        return UAVS_EINPUT; /* The check has reported the second such element. */
    }
    struct uavs_module *agent;
    UAVS_TRY(uavs_build_agent(builder, node, tasks, system, &agent));
    struct uavs_agency *agency = (struct uavs_agency *)agent->setup;
    agency->speaks |= client.speak != NULL;
    agency->listens |= client.listen != NULL;
    client.module = agent;
    return uavs_port_add_client(builder, port, client);
}

static enum uavs_status build_claims(struct uavs_builder *builder, const struct uavs_node *node)
{
    const struct uavs_flow_setup *route = uavs_enclosing_flow(builder)->setup;
    struct uavs_value tasks;
    UAVS_TRY(UAVS_READ(builder, node, claims_fields, &tasks));
    for (size_t i = 0; i < route->nsenders; i++) {
        UAVS_TRY(join(builder, node, tasks.text, route->senders[i],
                      (struct uavs_client){.speak = uavs_agent_speak}));
    }
    for (size_t i = 0; i < route->ninboxes; i++) {
        UAVS_TRY(join(
            builder, node, tasks.text, route->inboxes[i],
            (struct uavs_client){.listen = uavs_agent_listen, .audit = uavs_agent_audit_message}));
    }
    return UAVS_OK;
}

const struct uavs_element uavs_claims_element = {
    .name = "claims",
    .help = "makes each of the flow's messages tell who has which task, and which are done",
    UAVS_FIELDS(claims_fields),
    .once = true,
    .build = build_claims,
};
