/* The module that carries out one <reaction> for one vehicle. */
#include "autonomy/progress.h"
#include "autonomy/reactions/reaction.h"
#include "engine/audit.h"
#include "engine/event.h"
#include "worlds/perception/contacts.h"
#include "worlds/perception/keys.h"

enum { USED = REFLEX_ATTRIBUTES, COUNTED, SPENT, PENDING, NOTICES, CONTACT, FIELDS };

#define COUNTER .role = UAVS_STATE, .type = UAVS_WHOLE

static const struct uavs_field fields[FIELDS] = {
    UAVS_REFLEX_ROWS(0),
    [USED] = {"used", "how often it has reacted", .role = UAVS_OUTPUT, .type = UAVS_WHOLE},
    [COUNTED] = {"counted", "likewise, since any fork", COUNTER},
    [SPENT] = {"spent", "it has reacted since the threshold was last crossed", .role = UAVS_STATE,
               .type = UAVS_FLAG},
    [PENDING] = {"pending", "some contact may still want an answer", .role = UAVS_STATE,
                 .type = UAVS_FLAG},
    [NOTICES] = {"notices", "where its notices of contacts lie", UAVS_ROSTER_TYPE},
    [CONTACT] = {"contact", "the two halves of the key of the one that it last answered", COUNTER,
                 .width = 2},
};

struct notice {
    int64_t key;
    int64_t answered;
};

enum { NOTICE_POOL, STEP_POOL };

static const struct uavs_pool_type pool_types[] = {
    [NOTICE_POOL] = {"notices of contacts", "key answered", sizeof(struct notice), 1 << 24, false},
    [STEP_POOL] = {"reactions", "first_step", sizeof(int64_t), 1, false},
};

enum { HALF_BITS = 32 };

int64_t uavs_reflex_contact(const struct uavs_self *self)
{
    return (int64_t)((uint64_t)*uavs_at(self, CONTACT, 0) << HALF_BITS |
                     (uint64_t)*uavs_at(self, CONTACT, 1));
}

static void reset(struct uavs_state *state, const struct uavs_module *module)
{
    const struct uavs_reflex *reflex = module->setup;
    int64_t *first = uavs_pool_extend(state, uavs_pool_of(state, module, STEP_POOL), 1);
    if (first) {
        *first = uavs_plan_add(state, reflex->plan, reflex->steps.steps, reflex->steps.nsteps);
    }
}

static int64_t first_step(struct uavs_state *state, const struct uavs_module *module)
{
    return *(const int64_t *)uavs_pool_records(uavs_pool_of(state, module, STEP_POOL));
}

/* The reaction whose steps the vehicle is on, or NULL. */
static const struct uavs_reflex *in_charge(const struct uavs_self *plan)
{
    const struct uavs_system *system = plan->module->system;
    for (size_t m = 0; m < system->nmodules; m++) {
        const struct uavs_module *module = system->modules[m];
        if (module->kind == &uavs_reflex_kind) {
            const struct uavs_reflex *reflex = module->setup;
            int64_t step = uavs_plan_step_index(plan) - first_step(plan->state, module);
            if (step >= 0 && step < (int64_t)reflex->steps.nsteps) {
                return reflex;
            }
        }
    }
    return NULL;
}

/* As against the steps of an order, a failsafe or the like. */
static bool is_on_own_plan(const struct uavs_self *plan)
{
    const struct uavs_plan *own = plan->module->setup;
    int64_t step = uavs_plan_step_index(plan);
    return step == 0 || (own && step < (int64_t)own->nsteps) ||
           (uavs_is(plan, PLAN_REPLACED) && !uavs_plan_is_set_aside(plan));
}

static bool may_react(const struct uavs_self *self)
{
    const struct uavs_reflex *reflex = self->module->setup;
    struct uavs_self plan = uavs_sibling(self, reflex->plan);
    if (uavs_is(&plan, PLAN_LOST) || uavs_plan_is_committed(&plan) ||
        uavs_get(self, USED) >= uavs_get(self, REFLEX_TIMES)) {
        return false;
    }
    const struct uavs_reflex *rival = in_charge(&plan);
    return rival
               ? rival->priority < reflex->priority || uavs_present_step(&plan)->action == UAVS_WAIT
               : is_on_own_plan(&plan);
}

static void react(const struct uavs_self *self)
{
    const struct uavs_reflex *reflex = self->module->setup;
    struct uavs_self plan = uavs_sibling(self, reflex->plan);
    uavs_increase(self, USED, 1);
    uavs_increase(self, COUNTED, 1);
    uavs_note(self, "reaction", "%s", self->module->id);
    (reflex->last == UAVS_END ? uavs_plan_replace
                              : uavs_plan_interrupt)(&plan, first_step(self->state, self->module));
}

/* Answers the nearest of the contacts that have been noticed, and are neither answered nor gone. */
static void answer(const struct uavs_self *self)
{
    const struct uavs_reflex *reflex = self->module->setup;
    struct uavs_self table = uavs_sibling(self, reflex->contacts);
    struct uavs_self plan = uavs_sibling(self, reflex->plan);
    struct uavs_roster roster = uavs_get_roster(self, NOTICES);
    struct notice *nearest = NULL;
    double least_m = INFINITY;
    UAVS_EACH_ENTRY (struct notice, notice, uavs_pool_of(self->state, self->module, NOTICE_POOL),
                     &roster) {
        const struct uavs_sighting *contact = uavs_contact_find(&table, notice->key);
        if (contact && !notice->answered) {
            double range_m = uavs_length(uavs_sub(uavs_sighting_reckon(contact, self->now_ns),
                                                  uavs_get3(&plan, PLAN_POSITION)));
            nearest = range_m < least_m ? notice : nearest;
            least_m = uavs_min(least_m, range_m);
        }
    }
    uavs_put(self, PENDING, nearest != NULL);
    if (nearest) {
        nearest->answered = true;
        *uavs_at(self, CONTACT, 0) = (double)((uint64_t)nearest->key >> HALF_BITS);
        *uavs_at(self, CONTACT, 1) = (uint32_t)nearest->key;
        react(self);
    }
}

static void take_notice(const struct uavs_self *self, int64_t key)
{
    const struct uavs_reflex *reflex = self->module->setup;
    struct uavs_self table = uavs_sibling(self, reflex->contacts);
    const struct uavs_sighting *contact = uavs_contact_find(&table, key);
    if (!contact || (reflex->sound && contact->sound != reflex->sound) ||
        (reflex->subjects.count > 0 && !uavs_company_find(&reflex->subjects, contact->system))) {
        return;
    }
    struct notice *notice = uavs_enter_key(self, NOTICES, key);
    bool is_free = may_react(self);
    if (notice && (!notice->answered || (reflex->again && is_free))) {
        notice->answered = false;
        uavs_put(self, PENDING, true);
        if (is_free) {
            answer(self);
        }
    }
}

void uavs_reflex_hear(const struct uavs_self *self, const struct uavs_delivery *delivery)
{
    (void)delivery;
    if (may_react(self)) {
        react(self);
    }
}

static void on_event(const struct uavs_self *self, const struct uavs_event *event)
{
    const struct uavs_reflex *reflex = self->module->setup;
    if (reflex->trigger != UAVS_ON_TIMER) {
        if ((event->what == UAVS_REPORTED) == (reflex->trigger == UAVS_ON_REPORT)) {
            take_notice(self, event->data);
        }
        return;
    }
    if (may_react(self)) {
        react(self);
    }
    if (uavs_is(self, REFLEX_EVERY)) {
        uavs_post(self, self, UAVS_TIMER, self->now_ns + uavs_ns(uavs_get(self, REFLEX_EVERY)), 0,
                  0);
    }
}

/* Times count from the start of the run, so a member that joins late has missed some rings. */
static void start(const struct uavs_self *self)
{
    const struct uavs_reflex *reflex = self->module->setup;
    if (reflex->trigger != UAVS_ON_TIMER) {
        return;
    }
    int64_t every_ns = uavs_ns(uavs_get(self, REFLEX_EVERY));
    int64_t ring_ns =
        self->module->values[REFLEX_AT].given ? uavs_ns(uavs_get(self, REFLEX_AT)) : every_ns;
    if (ring_ns < self->now_ns && every_ns > 0) {
        ring_ns += (self->now_ns - ring_ns + every_ns - 1) / every_ns * every_ns;
    }
    if (ring_ns >= self->now_ns) {
        uavs_post(self, self, UAVS_TIMER, ring_ns, 0, 0);
    }
}

static void watch(const struct uavs_self *self)
{
    const struct uavs_reflex *reflex = self->module->setup;
    struct uavs_self watched = uavs_sibling(self, reflex->watched);
    double value = *uavs_at(&watched, reflex->field, reflex->number);
    if (value >= reflex->least && value <= reflex->most) {
        uavs_put(self, SPENT, false);
    } else if (!uavs_is(self, SPENT) && may_react(self)) {
        uavs_put(self, SPENT, true);
        react(self);
    }
}

static void update(const struct uavs_batch *batch)
{
    const struct uavs_reflex *reflex = batch->module->setup;
    UAVS_EACH (self, batch) {
        if (reflex->watched) {
            watch(&self);
        } else if (uavs_is(&self, PENDING) && may_react(&self)) {
            answer(&self);
        }
    }
}

static void count_afresh(const struct uavs_self *self)
{
    uavs_put(self, COUNTED, 0);
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_reflex *reflex = batch->module->setup;
    const struct uavs_pool *pools = uavs_pool_of(batch->state, batch->module, 0);
    bool sound = uavs_audit_size(audit, &pools[STEP_POOL], 1) &&
                 uavs_audit_steps(audit, reflex->plan, uavs_pool_records(&pools[STEP_POOL]),
                                  reflex->steps.nsteps) &&
                 uavs_audit_heap_of_runs(audit, &pools[NOTICE_POOL]) &&
                 (audit->nevents == 0 ||
                  uavs_audit_that(audit, &audit->events[0]->module,
                                  reflex->contacts || reflex->trigger == UAVS_ON_TIMER));
    UAVS_EACH (self, batch) {
        sound = sound && uavs_audit_keys(audit, &self, NOTICES) &&
                uavs_audit_that(audit, uavs_at(&self, PENDING, 0),
                                reflex->contacts || !uavs_is(&self, PENDING)) &&
                uavs_audit_real(audit, uavs_at(&self, CONTACT, 0), 0, UINT32_MAX) &&
                uavs_audit_real(audit, uavs_at(&self, CONTACT, 1), 0, UINT32_MAX);
    }
    return sound;
}

const struct uavs_kind uavs_reflex_kind = {
    .name = "reflex",
    .help = "interrupts a vehicle's plan; its id is that of its <reaction>",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    .internal = true,
    .period_s = 0.02,
    .reset = reset,
    .start = start,
    .update = update,
    .event = on_event,
    .fork = count_afresh,
    .audit = audit,
};

static const struct uavs_metric metrics[] = {
    {"reactions", .help = "how often it interrupted a vehicle", .whole = true},
};

static void measure(const struct uavs_batch *batch, double *values)
{
    for (size_t i = 0; i < batch->module->nchildren; i++) {
        struct uavs_batch reflexes = uavs_batch_of(batch->state, batch->module->children[i]);
        UAVS_EACH (self, &reflexes) {
            values[0] += uavs_get(&self, COUNTED);
        }
    }
}

const struct uavs_kind uavs_reflex_count_kind = {
    .name = "reflex-count",
    .help = "the world that counts how often a reaction took place",
    UAVS_METRICS(metrics),
    .is_world = true,
    .internal = true,
    .measure = measure,
};
