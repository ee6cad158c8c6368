/* <failsafe>: what a vehicle does when some flows have been silent for too long. */
#include "autonomy/steps.h"
#include "autonomy/vocabulary.h"
#include "engine/audit.h"
#include "model/elements.h"
#include "worlds/radio/parcel.h"

/* clang-format off */
#define TIMEOUT_ROW \
    "timeout", "the silence after which the link is lost", .role = UAVS_PARAMETER, .unit = "s", \
    .required = true, .min = 1e-6, .max = UAVS_LONGEST_TIME_S
/* clang-format on */

enum { ID = PACE_FIELDS, WHOSE, FLOWS, ACTION, RESTORED, SILENCE, FAILSAFE_FIELDS };
enum action { HOLD, RETURN, LAND, CONTINUE, OWN_STEPS };
enum { RESUME, WAIT };

static const struct uavs_field failsafe_fields[FAILSAFE_FIELDS] = {
    UAVS_PACE_ROWS,
    [ID] = {"id", "its name, for --set", .type = UAVS_ID},
    [WHOSE] = {"for", "the swarms that have it; by default all that the flows go to",
               .type = UAVS_REFERENCES, .choices = "swarm"},
    [FLOWS] = {"flows", "those of which any message shows that the link is there",
               .type = UAVS_REFERENCES, .choices = "flow", .required = true},
    [ACTION] = {"action", "what a vehicle does then, in place of steps", .type = UAVS_CHOICE,
                .choices = "hold return land continue"},
    [RESTORED] = {"restored", "when the link is back; by default resume after a hold, else wait",
                  .type = UAVS_CHOICE, .choices = "resume wait"},
    [SILENCE] = {TIMEOUT_ROW},
};

static const char *const action_names[] = {"hold", "return", "land", "continue", "its steps"};

/* A module's setup. */
struct failsafe {
    const struct uavs_module *plan;
    enum action action;
    bool resumes;
    struct uavs_plan steps;
};

enum { UNLINKED, TIMEOUT, LOST, HEARD, ALARM, BOOKMARK, SINCE, LOSSES, ACTIONS, DOWNTIME, FIELDS };

#define TIME .role = UAVS_STATE, .unit = "ns"
#define COUNTER .role = UAVS_STATE, .type = UAVS_WHOLE

static const struct uavs_field fields[FIELDS] = {
    [UNLINKED] = {"unlinked", "the link is lost", .role = UAVS_OUTPUT, .type = UAVS_FLAG},
    [TIMEOUT] = {TIMEOUT_ROW},
    [LOST] = {"lost", "the vehicle is lost, and has no more need of a link", .role = UAVS_INPUT,
              .type = UAVS_FLAG, .watched = true},
    [HEARD] = {"heard", "when the last message arrived, or the vehicle was spawned", TIME},
    [ALARM] = {"alarm", "the one timer that counts", TIME},
    [BOOKMARK] = {"bookmark", "what the vehicle was doing", .role = UAVS_STATE,
                  .width = UAVS_BOOKMARK_WIDTH},
    [SINCE] = {"since", "when the link was lost, or the fork was", TIME},
    [LOSSES] = {"losses", "of the link, so far", COUNTER},
    [ACTIONS] = {"actions", "that it has taken", COUNTER},
    [DOWNTIME] = {"downtime", "of the losses that are over", TIME},
};

static const struct uavs_pool_type pool_types[] = {
    {"failsafes", "first_step", sizeof(int64_t), 1, false},
};

enum { ALL_LOSSES, ALL_ACTIONS, LONGEST_DOWNTIME };

static const struct uavs_metric metrics[] = {
    [ALL_LOSSES] = {"link_losses", .help = "how often a member's link timed out", .whole = true,
                    .worse = UAVS_IF_MORE},
    [ALL_ACTIONS] = {"failsafes", .help = "how often that took it off what it was doing",
                     .whole = true, .worse = UAVS_IF_MORE},
    [LONGEST_DOWNTIME] = {"link_lost_s", .unit = "s",
                          .help = "the longest that any member's link was lost in all",
                          .worse = UAVS_IF_MORE},
};

static void reset(struct uavs_state *state, const struct uavs_module *module)
{
    const struct failsafe *failsafe = module->setup;
    int64_t *first_step = uavs_pool_extend(state, uavs_pool_of(state, module, 0), 1);
    if (first_step) {
        *first_step =
            uavs_plan_add(state, failsafe->plan, failsafe->steps.steps, failsafe->steps.nsteps);
    }
}

static int64_t first_step(const struct uavs_self *self)
{
    return *(const int64_t *)uavs_pool_records(uavs_pool_of(self->state, self->module, 0));
}

static int64_t last_step(const struct uavs_self *self)
{
    const struct failsafe *failsafe = self->module->setup;
    return first_step(self) + (int64_t)failsafe->steps.nsteps - 1;
}

static struct uavs_self plan_of(const struct uavs_self *self)
{
    return uavs_sibling(self, ((const struct failsafe *)self->module->setup)->plan);
}

/* An order or a branch's plan takes the vehicle off the failsafe's steps. */
static bool is_in_charge(const struct uavs_self *self)
{
    struct uavs_self plan = plan_of(self);
    int64_t step = uavs_plan_step_index(&plan);
    return step >= first_step(self) && step <= last_step(self);
}

static int64_t deadline_ns(const struct uavs_self *self)
{
    return (int64_t)uavs_get(self, HEARD) + uavs_ns(uavs_get(self, TIMEOUT));
}

/* Messages do not move the alarm: one that rings too early sets the next. */
static void set_alarm(const struct uavs_self *self)
{
    int64_t time_ns = deadline_ns(self) > self->now_ns ? deadline_ns(self) : self->now_ns;
    uavs_put(self, ALARM, (double)time_ns);
    uavs_post(self, self, UAVS_TIMER, time_ns, 0, 0);
}

static void start(const struct uavs_self *self)
{
    uavs_put(self, HEARD, (double)self->now_ns);
    set_alarm(self);
}

static void tune(const struct uavs_self *self)
{
    if (uavs_get(self, ALARM) > (double)deadline_ns(self)) {
        set_alarm(self);
    }
}

static double downtime_ns(const struct uavs_self *self)
{
    return uavs_get(self, DOWNTIME) +
           (uavs_is(self, UNLINKED) ? (double)self->now_ns - uavs_get(self, SINCE) : 0);
}

static void end_downtime(const struct uavs_self *self)
{
    uavs_put(self, DOWNTIME, downtime_ns(self));
    uavs_put(self, UNLINKED, false);
}

static void act(const struct uavs_self *self)
{
    const struct failsafe *failsafe = self->module->setup;
    struct uavs_self plan = plan_of(self);
    bool parked = uavs_plan_is_parked(&plan);
    bool idle = parked && (uavs_plan_has_ended(&plan) || uavs_plan_waits(&plan));
    if (failsafe->action == CONTINUE || idle || is_in_charge(self) ||
        uavs_plan_is_committed(&plan)) {
        return;
    }
    uavs_increase(self, ACTIONS, 1);
    uavs_note(self, "failsafe", "%s",
              parked ? "stay on the ground" : action_names[failsafe->action]);
    uavs_plan_borrow(&plan, parked ? last_step(self) : first_step(self), self, BOOKMARK);
}

static void on_event(const struct uavs_self *self, const struct uavs_event *event)
{
    if (uavs_is(self, LOST)) {
        end_downtime(self);
        return;
    }
    bool rings = uavs_event_class(event) == UAVS_TIMER && !uavs_is(self, UNLINKED) &&
                 uavs_get(self, ALARM) == (double)event->time_ns;
    if (rings && self->now_ns < deadline_ns(self)) {
        set_alarm(self);
    } else if (rings) {
        uavs_put(self, UNLINKED, true);
        uavs_put(self, SINCE, (double)self->now_ns);
        uavs_increase(self, LOSSES, 1);
        uavs_note(self, "link-lost", "silent for %g s", uavs_get(self, TIMEOUT));
        act(self);
    }
}

static void hear(const struct uavs_self *self, const struct uavs_delivery *delivery)
{
    const struct failsafe *failsafe = self->module->setup;
    double silence_s = uavs_seconds(self->now_ns - (int64_t)uavs_get(self, HEARD));
    uavs_put(self, HEARD, (double)self->now_ns);
    if (!uavs_is(self, UNLINKED)) {
        return;
    }
    end_downtime(self);
    set_alarm(self);
    uavs_note(self, "link-back", "%s, after %.3f s of silence", delivery->flow->system->name,
              silence_s);
    if (failsafe->resumes && is_in_charge(self)) {
        struct uavs_self plan = plan_of(self);
        uavs_plan_give_back(&plan, self, BOOKMARK);
    }
}

/* A loss or an action that is under way at the fork is one of the future's too. */
static void fork_counts(const struct uavs_self *self)
{
    uavs_put(self, SINCE, (double)self->now_ns);
    uavs_put(self, LOSSES, uavs_get(self, UNLINKED));
    uavs_put(self, ACTIONS, is_in_charge(self));
    uavs_put(self, DOWNTIME, 0);
}

static bool busy(const struct uavs_batch *batch)
{
    const struct failsafe *failsafe = batch->module->setup;
    UAVS_EACH (self, batch) {
        struct uavs_self plan = plan_of(&self);
        bool may_resume = failsafe->resumes && !uavs_plan_has_ended(&plan);
        if (!uavs_is(&self, LOST) && is_in_charge(&self) &&
            (may_resume || !uavs_plan_waits(&plan))) {
            return true;
        }
    }
    return false;
}

static void measure(const struct uavs_batch *batch, double *values)
{
    UAVS_EACH (self, batch) {
        values[ALL_LOSSES] += uavs_get(&self, LOSSES);
        values[ALL_ACTIONS] += uavs_get(&self, ACTIONS);
        values[LONGEST_DOWNTIME] =
            uavs_max(values[LONGEST_DOWNTIME], downtime_ns(&self) / UAVS_NS_PER_S);
    }
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct failsafe *failsafe = batch->module->setup;
    const struct uavs_pool *pool = uavs_pool_of(batch->state, batch->module, 0);
    bool sound =
        uavs_audit_size(audit, pool, 1) &&
        uavs_audit_steps(audit, failsafe->plan, uavs_pool_records(pool), failsafe->steps.nsteps) &&
        uavs_audit_pasts(audit, batch, HEARD);
    UAVS_EACH (self, batch) {
        sound = sound && uavs_audit_bookmark(audit, failsafe->plan, &self, BOOKMARK);
    }
    return sound;
}

const struct uavs_kind uavs_link_watch_kind = {
    .name = "link-watch",
    .help = "times a vehicle's link, and carries out its failsafe; its id is \"failsafe\"",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .internal = true,
    .reset = reset,
    .tune = tune,
    .start = start,
    .event = on_event,
    .fork = fork_counts,
    .busy = busy,
    .measure = measure,
    .audit = audit,
};

/* The flows of a <failsafe>. */
struct watched {
    const struct uavs_module **flows;
    size_t count;
};

static enum uavs_status find_flows(struct uavs_builder *builder, const char *ids,
                                   struct watched *watched)
{
    for (struct uavs_words words = {.rest = ids}; uavs_words_next(&words);) {
        const char *id = uavs_arena_bytes(builder->arena, words.word, words.length);
        if (!id || !UAVS_APPEND(builder->arena, watched->flows, watched->count)) {
            return uavs_no_memory(builder->err);
        }
        struct uavs_system *system;
        UAVS_TRY(uavs_spec_find(builder->spec, "flow", id) ? uavs_built_system(builder, id, &system)
                                                           : UAVS_EINPUT);
        watched->flows[watched->count - 1] = system->modules[0];
    }
    return watched->count > 0 ? UAVS_OK : UAVS_EINPUT;
}

static bool reaches(struct watched watched, const struct uavs_system *swarm)
{
    for (size_t i = 0; i < watched.count; i++) {
        if (uavs_inbox_of(watched.flows[i], swarm)) {
            return true;
        }
    }
    return false;
}

static enum uavs_status listen_to(struct uavs_builder *builder, struct watched watched,
                                  const struct uavs_module *module)
{
    double surest_s = INFINITY; /* the longest silence on a perfect link */
    for (size_t i = 0; i < watched.count; i++) {
        const struct uavs_module *flow = watched.flows[i];
        struct uavs_port *inbox = uavs_inbox_of(flow, module->system);
        if (!inbox) {
            continue;
        }
        UAVS_TRY(
            uavs_port_add_client(builder, inbox, (struct uavs_client){module, .listen = hear}));
        if (flow->values[FLOW_EVERY].given) {
            surest_s =
                uavs_min(surest_s, uavs_setting(flow, FLOW_START) + uavs_setting(flow, FLOW_EVERY));
        }
    }
    if (uavs_setting(module, TIMEOUT) < surest_s) {
        uavs_warn(builder->err, module->where,
                  "this <failsafe> can time out on a perfect link; give one of its flows a start "
                  "and an every that add up to less than the timeout");
    }
    return UAVS_OK;
}

static enum uavs_status read_failsafe(struct uavs_builder *builder, const struct uavs_node *node,
                                      const struct uavs_value *values,
                                      const struct uavs_system *swarm, struct failsafe *failsafe)
{
    enum action action = values[ACTION].given ? (enum action)values[ACTION].number[0] : OWN_STEPS;
    failsafe->plan = uavs_system_module(swarm, "plan");
    failsafe->action = action;
    failsafe->resumes =
        values[RESTORED].given ? values[RESTORED].number[0] == RESUME : action == HOLD;
    /* These two actions are the steps of the same names. */
    struct uavs_node step = {action_names[action], .where = node->where}, whole = *node;
    whole.children = action == RETURN || action == LAND ? &step : whole.children;
    UAVS_TRY(uavs_read_steps(builder, &whole, swarm, UAVS_WAIT, &failsafe->steps));
    /* Without a link, no order would come to one that waited. */
    for (size_t i = 0; i < failsafe->steps.nsteps; i++) {
        if (failsafe->steps.steps[i].action == UAVS_GO_HOME) {
            failsafe->steps.steps[i].lands_anyway = true;
        }
    }
    return UAVS_OK;
}

static enum uavs_status equip(struct uavs_builder *builder, const struct uavs_node *node,
                              const struct uavs_value *values, struct watched watched,
                              struct uavs_system *swarm)
{
    struct uavs_module *module = uavs_system_module(swarm, "failsafe");
    if (module && module->kind == &uavs_link_watch_kind) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "a second <failsafe> for %s, after the one at %s:%d; keep one, or say "
                         "with for whose each is",
                         swarm->name, module->where.file, module->where.line);
    }
    if (!reaches(watched, swarm)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "none of this <failsafe>'s flows goes to %s; add that to the to of one",
                         swarm->name);
    }
    struct failsafe *failsafe = uavs_arena_alloc(builder->arena, 1, sizeof *failsafe);
    UAVS_TRY(failsafe ? read_failsafe(builder, node, values, swarm, failsafe)
                      : uavs_no_memory(builder->err));
    UAVS_TRY(uavs_build_after_plan(builder, swarm, "failsafe", &uavs_link_watch_kind, node->where,
                                   &module));
    module->setup = failsafe;
    UAVS_TRY(uavs_configure(builder, module, node));
    UAVS_TRY(uavs_build_wire(
        builder, (struct uavs_connection){swarm, "arbiter.lost", "failsafe.lost", .stock = true}));
    return listen_to(builder, watched, module);
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    /* The timeout is left to the module, for which it may be drawn without compiling again. */
    struct uavs_value values[FAILSAFE_FIELDS];
    struct watched watched = {0};
    UAVS_TRY(uavs_read(builder, node, failsafe_fields, SILENCE, values));
    UAVS_TRY(uavs_node_text(node, "timeout") ? UAVS_OK : UAVS_EINPUT);
    if (values[ACTION].given == (node->children != NULL)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<failsafe> needs either an action (hold, return, land or continue) or "
                         "steps of its own");
    }
    UAVS_TRY(find_flows(builder, values[FLOWS].text, &watched));
    const struct uavs_graph *graph = &builder->model->graph;
    bool used = values[WHOSE].given && *values[WHOSE].text, named = used;
    for (size_t i = 0; i < graph->nsystems; i++) {
        struct uavs_system *system = graph->systems[i];
        if (uavs_spec_find(builder->spec, "swarm", system->name) &&
            (named ? uavs_words_find(values[WHOSE].text, system->name) >= 0
                   : reaches(watched, system))) {
            UAVS_TRY(equip(builder, node, values, watched, system));
            used = true;
        }
    }
    return used ? UAVS_OK
                : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                            "none of this <failsafe>'s flows goes to a swarm; name one that the "
                            "vehicles receive");
}

const struct uavs_element uavs_failsafe_element = {
    .name = "failsafe",
    .help = "what vehicles do when some flows have been silent for too long",
    UAVS_FIELDS(failsafe_fields),
    .children = UAVS_STEPS,
    .top = true,
    .phase = UAVS_TRAFFIC,
    .build = build,
};
