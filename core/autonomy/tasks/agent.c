/* Each member's view is a run of claims in one pool, and a run of reports in another. */
#include "autonomy/progress.h"
#include "autonomy/tasks/cbba.h"
#include "autonomy/tasks/central.h"
#include "autonomy/tasks/tasks.h"
#include "engine/audit.h"
#include "engine/heap.h"

enum { TASK, ARRIVED, COUNT, WON, ROUTE, DIGEST };

#define WHOLE .role = UAVS_STATE, .type = UAVS_WHOLE
#define BUNDLE .role = UAVS_STATE, .width = UAVS_LARGEST_BUNDLE

static const struct uavs_field fields[] = {
    [TASK] = {"task", "the index of the one that it is to do next, or -1", .role = UAVS_OUTPUT,
              .type = UAVS_WHOLE, .fallback = "-1"},
    [ARRIVED] = {"arrived", "it is at work on that", .role = UAVS_OUTPUT, .type = UAVS_FLAG},
    [COUNT] = {"count", "of the tasks in its bundle", WHOLE},
    [WON] = {"won", "those, in the order of bidding", BUNDLE},
    [ROUTE] = {"route", "those, in the order of flying", BUNDLE},
    [DIGEST] = {"digest", "of the tasks and agents that it last assigned", WHOLE},
};

enum { CLAIM_POOL, REPORT_POOL };

static const struct uavs_pool_type pool_types[] = {
    [CLAIM_POOL] = {"claims", "standing winner bid", sizeof(struct uavs_claim), 1 << 24, false},
    [REPORT_POOL] = {"reports of agents", "made_ns working_on speed x y z",
                     sizeof(struct uavs_agent_report), 1 << 24, false},
};

static const struct uavs_agency *agency_of(const struct uavs_self *self)
{
    return self->module->setup;
}

static bool is_central(const struct uavs_self *self)
{
    return agency_of(self)->chief != UAVS_NOBODY;
}

static struct uavs_task_view view_of_member(struct uavs_state *state,
                                            const struct uavs_module *module, int64_t member)
{
    const struct uavs_agenda *agenda = module->world->setup;
    const struct uavs_agency *agency = module->setup;
    return (struct uavs_task_view){
        agenda, agency->first + member,
        uavs_heap_at(uavs_pool_of(state, module, CLAIM_POOL), member * (int64_t)agenda->ntasks),
        uavs_heap_at(uavs_pool_of(state, module, REPORT_POOL), member * (int64_t)agenda->nagents)};
}

static struct uavs_task_view view_of(const struct uavs_self *self)
{
    return view_of_member(self->state, self->module, uavs_member(self));
}

static void reset(struct uavs_state *state, const struct uavs_module *module)
{
    const struct uavs_agenda *agenda = module->world->setup;
    size_t nclaims = module->system->count * agenda->ntasks;
    size_t nreports = module->system->count * agenda->nagents;
    struct uavs_claim *claims =
        uavs_pool_extend(state, uavs_pool_of(state, module, CLAIM_POOL), nclaims);
    struct uavs_agent_report *reports =
        uavs_pool_extend(state, uavs_pool_of(state, module, REPORT_POOL), nreports);
    for (size_t i = 0; claims && i < nclaims; i++) {
        uavs_claim_drop(&claims[i]);
    }
    for (size_t i = 0; reports && i < nreports; i++) {
        reports[i] = (struct uavs_agent_report){UAVS_NEVER, .working_on = UAVS_NO_TASK};
    }
}

static struct uavs_bundle get_bundle(const struct uavs_self *self)
{
    struct uavs_bundle bundle = {.count = (size_t)uavs_get(self, COUNT)};
    for (size_t i = 0; i < bundle.count; i++) {
        bundle.won[i] = (int64_t)*uavs_at(self, WON, i);
        bundle.route[i] = (int64_t)*uavs_at(self, ROUTE, i);
    }
    return bundle;
}

static void put_bundle(const struct uavs_self *self, const struct uavs_bundle *bundle)
{
    uavs_put(self, COUNT, (double)bundle->count);
    for (size_t i = 0; i < bundle->count; i++) {
        *uavs_at(self, WON, i) = (double)bundle->won[i];
        *uavs_at(self, ROUTE, i) = (double)bundle->route[i];
    }
}

int64_t uavs_agent_task(const struct uavs_self *self)
{
    return (int64_t)uavs_get(self, TASK);
}

/* Brings the agent's own report up to date, and tells whether it serves. */
static bool take_stock(const struct uavs_self *self, const struct uavs_task_view *view)
{
    struct uavs_agent_report *report = &view->reports[view->agent];
    *report = (struct uavs_agent_report){self->now_ns, .working_on = UAVS_NO_TASK};
    if (!agency_of(self)->plan) {
        return false;
    }
    struct uavs_self plan = uavs_sibling(self, agency_of(self)->plan);
    const struct uavs_activity *activity = uavs_present_activity(&plan);
    if (!activity || activity->module != self->module || uavs_is(&plan, PLAN_LOST)) {
        return false;
    }
    report->working_on = uavs_is(self, ARRIVED) ? uavs_agent_task(self) : UAVS_NO_TASK;
    report->speed_mps = uavs_own_pace(&plan, uavs_present_step(&plan)).speed_mps;
    report->at_m = uavs_get3(&plan, PLAN_POSITION);
    return true;
}

/* An agent that has not reported after this time is taken for lost. */
static int64_t horizon_ns(const struct uavs_self *self)
{
    struct uavs_self board = uavs_world_self(self->state, self->module->world);
    int64_t time_ns = self->now_ns - uavs_ns(uavs_get(&board, TASKS_TIMEOUT));
    return time_ns > UAVS_NEVER ? time_ns : UAVS_NEVER;
}

/* Gives the first task of the agent's route. */
static int64_t bid(const struct uavs_self *self, const struct uavs_task_view *view, bool serves)
{
    int64_t after_ns = horizon_ns(self);
    for (size_t task = 0; task < view->agenda->ntasks; task++) {
        int64_t winner = view->claims[task].winner;
        if (winner == view->agent
                ? !serves
                : winner != UAVS_NOBODY && view->reports[winner].made_ns <= after_ns) {
            uavs_claim_drop(&view->claims[task]);
        }
    }
    struct uavs_bundle bundle = get_bundle(self);
    uavs_cbba_release(view, &bundle);
    if (serves) {
        uavs_cbba_bid(view, &bundle, (size_t)uavs_setting(self->module->world, TASKS_BUNDLE),
                      uavs_seconds(self->now_ns));
    }
    put_bundle(self, &bundle);
    return bundle.count > 0 ? bundle.route[0] : UAVS_NO_TASK;
}

static int64_t assigned_task(const struct uavs_task_view *view)
{
    for (size_t task = 0; task < view->agenda->ntasks; task++) {
        const struct uavs_claim *claim = &view->claims[task];
        if (claim->winner == view->agent && claim->standing == UAVS_TASK_OPEN) {
            return (int64_t)task;
        }
    }
    return UAVS_NO_TASK;
}

/* Settles the next task. For another one, the vehicle brakes and its work begins anew. */
static void decide(const struct uavs_self *self)
{
    struct uavs_task_view view = view_of(self);
    bool serves = take_stock(self, &view);
    int64_t task = !is_central(self) ? bid(self, &view, serves)
                   : serves          ? assigned_task(&view)
                                     : UAVS_NO_TASK;
    if (task == uavs_agent_task(self)) {
        return;
    }
    uavs_put(self, TASK, (double)task);
    uavs_put(self, ARRIVED, false);
    if (serves) {
        struct uavs_self plan = uavs_sibling(self, agency_of(self)->plan);
        uavs_note(self, "task", "%s", task == UAVS_NO_TASK ? "none" : view.agenda->tasks[task].id);
        uavs_put(&plan, PLAN_HOLD_LEFT, 0);
        uavs_put3(&plan, PLAN_GOAL, uavs_get3(&plan, LEG_POSITION));
        uavs_leg_brake(&plan, uavs_present_step(&plan)->pace);
    }
}

static void update(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        decide(&self);
    }
}

void uavs_agent_arrive(const struct uavs_self *self)
{
    uavs_put(self, ARRIVED, true);
}

/* A bidder then bids afresh, as its old bids know of no delay since they were made. */
void uavs_agent_close(const struct uavs_self *self, enum uavs_task_state standing)
{
    struct uavs_task_view view = view_of(self);
    struct uavs_bundle bundle = get_bundle(self);
    view.claims[uavs_agent_task(self)].standing = standing;
    for (size_t i = 0; i < bundle.count; i++) {
        uavs_claim_drop(&view.claims[bundle.won[i]]);
    }
    decide(self);
}

bool uavs_agent_has_open(const struct uavs_self *self)
{
    struct uavs_task_view view = view_of(self);
    for (size_t task = 0; task < view.agenda->ntasks; task++) {
        if (view.claims[task].standing == UAVS_TASK_OPEN &&
            !uavs_is_barred(view.agenda, (size_t)view.agent, task)) {
            return true;
        }
    }
    return false;
}

/* A message is its sender's number, its claims and its reports. */
static struct uavs_task_view view_in(const struct uavs_agenda *agenda, int64_t *contents)
{
    struct uavs_claim *claims = (struct uavs_claim *)(contents + 1);
    return (struct uavs_task_view){agenda, *contents, claims,
                                   (struct uavs_agent_report *)(claims + agenda->ntasks)};
}

void uavs_agent_speak(const struct uavs_self *self, const struct uavs_self *sender)
{
    /* On the air, by method. A task has a winner and a standing, and a bid in CBBA; an agent has a
     * time, and a place, a speed and a task for the chief. */
    static const size_t task_bytes[] = {[UAVS_CBBA] = 7, [UAVS_CENTRAL] = 3};
    static const size_t agent_bytes[] = {[UAVS_CBBA] = 4, [UAVS_CENTRAL] = 20};
    struct uavs_task_view view = view_of(self);
    const struct uavs_agenda *agenda = view.agenda;
    take_stock(self, &view);
    if (view.agent == agency_of(self)->chief) {
        uint64_t digest = (uint64_t)uavs_get(self, DIGEST);
        if (!uavs_central_assign(&view, horizon_ns(self), &digest)) {
            uavs_state_fail(self->state, "out of memory");
        }
        uavs_put(self, DIGEST, (double)digest);
    }
    size_t claims_size = agenda->ntasks * sizeof *view.claims;
    size_t reports_size = agenda->nagents * sizeof *view.reports;
    struct uavs_parcel parcel =
        uavs_parcel_open(sender, sizeof view.agent + claims_size + reports_size);
    if (!parcel.contents) {
        return;
    }
    *(int64_t *)parcel.contents = view.agent;
    struct uavs_task_view copy = view_in(agenda, parcel.contents);
    memcpy(copy.claims, view.claims, claims_size);
    memcpy(copy.reports, view.reports, reports_size);
    parcel.extra_bytes = (int64_t)(agenda->ntasks * task_bytes[is_central(self)] +
                                   agenda->nagents * agent_bytes[is_central(self)]);
    uavs_parcel_send(sender, parcel);
}

void uavs_agent_listen(const struct uavs_self *self, const struct uavs_delivery *delivery)
{
    if (delivery->size == 0) {
        return;
    }
    struct uavs_task_view own = view_of(self);
    const struct uavs_task_view other = view_in(own.agenda, (int64_t *)delivery->contents);
    int64_t source = is_central(self) ? agency_of(self)->chief : other.agent;
    int64_t lead_ns = other.reports[source].made_ns - own.reports[source].made_ns;
    /* A bidder's claims count unless fresher word of it has overtaken them. */
    if (!is_central(self) && lead_ns >= 0) {
        uavs_cbba_merge(&own, &other);
    }
    for (size_t task = 0; task < own.agenda->ntasks; task++) {
        struct uavs_claim *claim = &own.claims[task];
        if (is_central(self) && lead_ns > 0) {
            claim->winner = other.claims[task].winner;
        }
        if (other.claims[task].standing > claim->standing) {
            claim->standing = other.claims[task].standing;
        }
    }
    for (size_t agent = 0; (is_central(self) || lead_ns >= 0) && agent < own.agenda->nagents;
         agent++) {
        if (other.reports[agent].made_ns > own.reports[agent].made_ns) {
            own.reports[agent] = other.reports[agent];
        }
    }
    /* What it passes on must never name it the winner of a task that it has let go. */
    struct uavs_bundle bundle = get_bundle(self);
    uavs_cbba_release(&own, &bundle);
    put_bundle(self, &bundle);
}

static bool audit_view(struct uavs_audit *audit, struct uavs_task_view view)
{
    int64_t ntasks = (int64_t)view.agenda->ntasks, nagents = (int64_t)view.agenda->nagents;
    bool sound = true;
    for (int64_t i = 0; sound && i < ntasks; i++) {
        sound = uavs_audit_within(audit, &view.claims[i].winner, UAVS_NOBODY, nagents - 1);
    }
    for (int64_t i = 0; sound && i < nagents; i++) {
        sound = uavs_audit_time(audit, &view.reports[i].made_ns) &&
                uavs_audit_within(audit, &view.reports[i].working_on, UAVS_NO_TASK, ntasks - 1);
    }
    return sound;
}

bool uavs_agent_audit_message(struct uavs_audit *audit, const struct uavs_module *module,
                              const void *contents, const int64_t *size)
{
    const struct uavs_agenda *agenda = module->world->setup;
    size_t whole = sizeof(int64_t) + agenda->ntasks * sizeof(struct uavs_claim) +
                   agenda->nagents * sizeof(struct uavs_agent_report);
    return *size == 0 || (uavs_audit_that(audit, size, (size_t)*size == whole) &&
                          uavs_audit_index(audit, contents, agenda->nagents) &&
                          audit_view(audit, view_in(agenda, (int64_t *)contents)));
}

static bool audit_choice(struct uavs_audit *audit, const struct uavs_self *self, double last_task)
{
    bool sound = uavs_audit_field(audit, self, TASK, UAVS_NO_TASK, last_task) &&
                 uavs_audit_field(audit, self, COUNT, 0, UAVS_LARGEST_BUNDLE);
    for (size_t i = 0; sound && i < (size_t)uavs_get(self, COUNT); i++) {
        sound = uavs_audit_real(audit, uavs_at(self, WON, i), 0, last_task) &&
                uavs_audit_real(audit, uavs_at(self, ROUTE, i), 0, last_task);
    }
    return sound && uavs_audit_field(audit, self, DIGEST, 0, UAVS_MOST_COUNT);
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_agenda *agenda = batch->module->world->setup;
    const struct uavs_pool *pools = uavs_pool_of(batch->state, batch->module, 0);
    size_t members = batch->module->system->count;
    bool sound = uavs_audit_members(audit, batch) &&
                 uavs_audit_size(audit, &pools[CLAIM_POOL], members * agenda->ntasks) &&
                 uavs_audit_size(audit, &pools[REPORT_POOL], members * agenda->nagents);
    for (uint32_t member = 0; sound && member < members; member++) {
        sound = audit_view(audit, view_of_member(batch->state, batch->module, member));
    }
    UAVS_EACH (self, batch) {
        sound = sound && audit_choice(audit, &self, (double)agenda->ntasks - 1);
    }
    return sound;
}

const struct uavs_kind uavs_agent_kind = {
    .name = "agent",
    .help = "what an entity believes of some <tasks>, and its choice; its id is TASKS-agent",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    .internal = true,
    .period_s = 0.2,
    .reset = reset,
    .update = update,
    .audit = audit,
};

enum uavs_status uavs_build_agent(struct uavs_builder *builder, const struct uavs_node *node,
                                  const char *tasks, struct uavs_system *system,
                                  struct uavs_module **agent)
{
    struct uavs_system *board;
    UAVS_TRY(uavs_spec_find(builder->spec, "tasks", tasks)
                 ? uavs_built_system(builder, tasks, &board)
                 : UAVS_EINPUT);
    const char *id = uavs_arena_printf(builder->arena, "%s-agent", tasks);
    struct uavs_agency *agency = uavs_arena_alloc(builder->arena, 1, sizeof *agency);
    if (!id || !agency) {
        return uavs_no_memory(builder->err);
    }
    *agent = uavs_system_module(system, id);
    if (!*agent || (*agent)->kind != &uavs_agent_kind) {
        UAVS_TRY(uavs_build_module(builder, system, id, &uavs_agent_kind, node->where, agent));
        (*agent)->world = board->modules[0];
        (*agent)->setup = agency;
    }
    return UAVS_OK;
}
