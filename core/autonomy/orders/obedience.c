/* The module that makes a vehicle fly the newest order that has reached it. */
#include <stdlib.h>

#include "autonomy/orders/order.h"
#include "autonomy/steps.h"
#include "autonomy/vocabulary.h"
#include "engine/audit.h"
#include "engine/entity.h"

struct duty {
    const struct uavs_station_order *order;
    struct uavs_plan steps;
};

/* The setup: the swarm's orders from every flow. Once prepared, the oldest is first. */
struct duties {
    const struct uavs_module *plan;
    struct duty *list;
    size_t count;
};

/* What the state has of each. */
struct posting {
    int64_t time_ns, member, first_step;
};

static const struct uavs_pool_type pool_types[] = {
    {"orders", "time_ns member first_step", sizeof(struct posting), UAVS_MOST_STEPS, false},
};

enum { NEWEST, SINCE, OBEYED, STALE, SUM, MAX, FIELDS };

static const struct uavs_field fields[FIELDS] = {
    [NEWEST] = {"newest", "the order that it last obeyed, counting the swarm's from 0; or -1",
                .role = UAVS_OUTPUT, .type = UAVS_WHOLE, .fallback = "-1"},
    [SINCE] = {"since", "orders given before this are not counted", .role = UAVS_STATE,
               .unit = "ns"},
    [OBEYED] = {"obeyed", "orders so far", .role = UAVS_STATE, .type = UAVS_WHOLE},
    [STALE] = {"stale", "copies so far", .role = UAVS_STATE, .type = UAVS_WHOLE},
    [SUM] = {"sum", "of the obeyed orders' latencies", .role = UAVS_STATE, .unit = "ns"},
    [MAX] = {"max", "the greatest", .role = UAVS_STATE, .unit = "ns"},
};

enum { GIVEN, OBEYED_SHARE, ALL_STALE, MEAN_LATENCY, MAX_LATENCY };

static const struct uavs_metric metrics[] = {
    [GIVEN] = {"orders", .help = "those given, counted once for each member that they are for",
               .whole = true},
    [OBEYED_SHARE] = {"obeyed", .help = "the share of those that took effect", .share = true,
                      .worse = UAVS_IF_LESS},
    [ALL_STALE] = {"stale_orders", .help = "copies that arrived after a newer order", .whole = true,
                   .worse = UAVS_IF_MORE},
    [MEAN_LATENCY] = {"order_ms", .unit = "ms", .help = "the mean time from giving to obeying",
                      .worse = UAVS_IF_MORE},
    [MAX_LATENCY] = {"order_max_ms", .unit = "ms", .help = "the greatest", .worse = UAVS_IF_MORE},
};

static int by_age(const void *left, const void *right)
{
    const struct uavs_station_order *a = ((const struct duty *)left)->order;
    const struct uavs_station_order *b = ((const struct duty *)right)->order;
    int order = uavs_order_of(a->stamp.time_ns, b->stamp.time_ns);
    order = order ? order : strcmp(a->flow->system->name, b->flow->system->name);
    return order ? order : uavs_order_of(a->stamp.number, b->stamp.number);
}

static enum uavs_status prepare(struct uavs_module *module, struct uavs_arena *arena,
                                struct uavs_error *err)
{
    (void)arena, (void)err;
    const struct duties *duties = module->setup;
    qsort(duties->list, duties->count, sizeof *duties->list, by_age);
    return UAVS_OK;
}

static void reset(struct uavs_state *state, const struct uavs_module *module)
{
    const struct duties *duties = module->setup;
    struct posting *postings =
        uavs_pool_extend(state, uavs_pool_of(state, module, 0), duties->count);
    for (size_t i = 0; postings && i < duties->count; i++) {
        const struct duty *duty = &duties->list[i];
        postings[i] = (struct posting){
            duty->order->stamp.time_ns, duty->order->member,
            uavs_plan_add(state, duties->plan, duty->steps.steps, duty->steps.nsteps)};
    }
}

static const struct posting *postings_of(const struct uavs_self *self)
{
    return uavs_pool_records(uavs_pool_of(self->state, self->module, 0));
}

static bool is_for(const struct posting *posting, const struct uavs_self *self)
{
    return posting->member == UAVS_ALL_MEMBERS || posting->member == uavs_member(self);
}

static bool counts(const struct posting *posting, const struct uavs_self *self)
{
    return (double)posting->time_ns >= uavs_get(self, SINCE);
}

static void obey(const struct uavs_self *plan, const struct duty *duty, int64_t first_step)
{
    bool only_resumes = duty->steps.steps[0].action == UAVS_RESUME;
    if (duty->order->last == UAVS_END) {
        uavs_plan_replace(plan, first_step);
    } else if (!only_resumes || uavs_plan_is_set_aside(plan)) {
        uavs_plan_interrupt(plan, first_step);
    }
}

static void take(const struct uavs_self *self, size_t rank)
{
    const struct duties *duties = self->module->setup;
    const struct posting *posting = &postings_of(self)[rank];
    const char *name = duties->list[rank].order->name;
    struct uavs_self plan = uavs_sibling(self, duties->plan);
    double latency_ns = (double)(self->now_ns - posting->time_ns);
    if (!is_for(posting, self) || (double)rank == uavs_get(self, NEWEST)) {
        return;
    }
    if ((double)rank < uavs_get(self, NEWEST)) {
        uavs_increase(self, STALE, 1);
        uavs_note(self, "stale", "%s, after %.1f ms", name, latency_ns / UAVS_NS_PER_MS);
        return;
    }
    uavs_put(self, NEWEST, (double)rank);
    if (uavs_plan_is_committed(&plan)) {
        uavs_note(self, "refuse", "%s, for want of charge", name);
        return;
    }
    if (counts(posting, self)) {
        uavs_increase(self, OBEYED, 1);
        uavs_increase(self, SUM, latency_ns);
        uavs_put(self, MAX, uavs_max(latency_ns, uavs_get(self, MAX)));
    }
    uavs_note(self, "obey", "%s, after %.1f ms", name, latency_ns / UAVS_NS_PER_MS);
    obey(&plan, &duties->list[rank], posting->first_step);
}

/* A flow's periodic messages hold no order, and some of its orders are for other swarms. */
static void hear(const struct uavs_self *self, const struct uavs_delivery *delivery)
{
    if (delivery->size == 0) {
        return;
    }
    const struct duties *duties = self->module->setup;
    struct uavs_station_order order = {*(const struct uavs_order_stamp *)delivery->contents,
                                       .flow = delivery->flow};
    const struct duty *duty =
        bsearch(&(struct duty){.order = &order}, duties->list, duties->count, sizeof *duty, by_age);
    if (duty) {
        take(self, (size_t)(duty - duties->list));
    }
}

static void count_afresh(const struct uavs_self *self)
{
    uavs_put(self, SINCE, (double)self->now_ns);
    for (int field = OBEYED; field < FIELDS; field++) {
        uavs_put(self, field, 0);
    }
}

static void measure(const struct uavs_batch *batch, double *values)
{
    const struct duties *duties = batch->module->setup;
    double obeyed = 0, sum_ns = 0, max_ns = 0;
    UAVS_EACH (self, batch) {
        const struct posting *postings = postings_of(&self);
        for (size_t i = 0; i < duties->count && postings[i].time_ns < batch->now_ns; i++) {
            values[GIVEN] += is_for(&postings[i], &self) && counts(&postings[i], &self);
        }
        values[ALL_STALE] += uavs_get(&self, STALE);
        obeyed += uavs_get(&self, OBEYED);
        sum_ns += uavs_get(&self, SUM);
        max_ns = uavs_max(max_ns, uavs_get(&self, MAX));
    }
    values[OBEYED_SHARE] = values[GIVEN] > 0 ? obeyed / values[GIVEN] : NAN;
    values[MEAN_LATENCY] = obeyed > 0 ? sum_ns / obeyed / UAVS_NS_PER_MS : NAN;
    values[MAX_LATENCY] = obeyed > 0 ? max_ns / UAVS_NS_PER_MS : NAN;
}

static bool audit_stamp(struct uavs_audit *audit, const struct uavs_module *module,
                        const void *contents, const int64_t *size)
{
    (void)module, (void)contents;
    return uavs_audit_that(audit, size, *size == 0 || *size == sizeof(struct uavs_order_stamp));
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct duties *duties = batch->module->setup;
    const struct uavs_pool *pool = uavs_pool_of(batch->state, batch->module, 0);
    const struct posting *postings = uavs_pool_records(pool);
    bool sound = uavs_audit_size(audit, pool, duties->count);
    for (size_t i = 0; sound && i < duties->count; i++) {
        sound = uavs_audit_time(audit, &postings[i].time_ns) &&
                uavs_audit_steps(audit, duties->plan, &postings[i].first_step,
                                 duties->list[i].steps.nsteps);
    }
    return sound;
}

const struct uavs_kind uavs_orders_kind = {
    .name = "orders",
    .help = "makes a vehicle fly the newest order that has reached it",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .internal = true,
    .prepare = prepare,
    .reset = reset,
    .start = count_afresh,
    .fork = count_afresh,
    .measure = measure,
    .audit = audit,
};

enum uavs_status uavs_build_obedience(struct uavs_builder *builder, const struct uavs_node *node,
                                      const struct uavs_station_order *order,
                                      struct uavs_port *inbox)
{
    const struct uavs_kind *kind = &uavs_orders_kind;
    struct uavs_system *swarm = inbox->module->system;
    struct duty duty = {.order = order};
    UAVS_TRY(uavs_read_steps(builder, node, swarm, order->last, &duty.steps));
    struct uavs_module *module = uavs_system_module(swarm, kind->name);
    if (!module || module->kind != kind) {
        UAVS_TRY(uavs_build_after_plan(builder, swarm, kind->name, kind, node->where, &module));
        module->setup = uavs_arena_alloc(builder->arena, 1, sizeof(struct duties));
    }
    struct duties *duties = (struct duties *)module->setup;
    if (!duties || !UAVS_APPEND(builder->arena, duties->list, duties->count)) {
        return uavs_no_memory(builder->err);
    }
    duties->plan = uavs_system_module(swarm, "plan");
    duties->list[duties->count - 1] = duty;
    return inbox->clients ? UAVS_OK
                          : uavs_port_add_client(
                                builder, inbox,
                                (struct uavs_client){module, .listen = hear, .audit = audit_stamp});
}
