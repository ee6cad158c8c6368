/* Each member has a record of each share of each <cover>, and a message is a copy of them. Two
 * records merge to the same whatever their order, so loss and delay can only cost time. */
#include "autonomy/tours/handover.h"

#include "autonomy/progress.h"
#include "engine/audit.h"
#include "engine/heap.h"
#include "model/elements.h"
#include "worlds/radio/parcel.h"

enum { TIMEOUT, TAKEN };

static const struct uavs_field fields[] = {
    [TIMEOUT] = {"timeout", "the silence after which a member's share goes to another",
                 .role = UAVS_PARAMETER, .unit = "s", .fallback = "30s", .min = 1e-3,
                 .max = UAVS_LONGEST_TIME_S},
    [TAKEN] = {"taken", "how often it has taken a share on", .role = UAVS_STATE,
               .type = UAVS_WHOLE},
};

struct share {
    int64_t round; /* how often the whole area has been flown, as in a <repeat> */
    int64_t term;  /* how often the share has changed hands in this round */
    double way_m;  /* that its holder had to go; the nearest of one term keeps it */
    int64_t holder;
    int64_t held_ns; /* when that was last known to be on the step */
    double flown_m;
};

enum { SHARE_POOL, ROUND_POOL, MOST_RECORDS = 1 << 24 };

static const struct uavs_pool_type pool_types[] = {
    [SHARE_POOL] = {"shares of areas", "round term way_m holder held_ns flown_m",
                    sizeof(struct share), MOST_RECORDS, false},
    [ROUND_POOL] = {"rounds left behind", "count", sizeof(int64_t), MOST_RECORDS, false},
};

static const struct uavs_metric metrics[] = {
    {"handovers", .help = "how often a member set out to fly another's share of an area",
     .whole = true},
};

static const struct uavs_module *plan_of(const struct uavs_self *self)
{
    return self->module->setup;
}

/* Of one member. */
static size_t count_records(const struct uavs_module *module)
{
    return uavs_count_patches(module->system) * module->system->count;
}

static struct share *shares_of(const struct uavs_self *self, size_t patch)
{
    size_t first =
        uavs_member(self) * count_records(self->module) + patch * self->module->system->count;
    return uavs_heap_at(uavs_pool_of(self->state, self->module, SHARE_POOL), (int64_t)first);
}

static void reset(struct uavs_state *state, const struct uavs_module *module)
{
    size_t members = module->system->count, count = members * count_records(module);
    struct share *shares = uavs_pool_extend(state, uavs_pool_of(state, module, SHARE_POOL), count);
    for (size_t i = 0; shares && i < count; i++) {
        shares[i] = (struct share){.holder = (int64_t)(i % members)};
    }
    uavs_pool_extend(state, uavs_pool_of(state, module, ROUND_POOL), count_records(module));
}

/* The <cover> that the vehicle is on, or NULL. */
static const struct uavs_tour *present_tour(const struct uavs_self *plan)
{
    const struct uavs_activity *activity = uavs_present_activity(plan);
    return activity && activity->type == &uavs_cover_activity && !uavs_is(plan, PLAN_LOST)
               ? activity->setup
               : NULL;
}

static bool is_open(const struct share *share, const struct uavs_tour *tour)
{
    return share->flown_m < uavs_tour_share_m(tour);
}

static int64_t *rounds_left(const struct uavs_self *self, const struct uavs_tour *tour)
{
    return uavs_heap_at(uavs_pool_of(self->state, self->module, ROUND_POOL),
                        (int64_t)(tour->patch * self->module->system->count + uavs_member(self)));
}

static struct share *held_share(const struct uavs_self *self, const struct uavs_tour *tour)
{
    struct share *shares = shares_of(self, tour->patch);
    for (size_t i = 0; i < self->module->system->count; i++) {
        if (shares[i].holder == uavs_member(self) && is_open(&shares[i], tour) &&
            shares[i].round == *rounds_left(self, tour)) {
            return &shares[i];
        }
    }
    return NULL;
}

/* Takes on the nearest share that is open and in silence, if there is one. */
static struct share *adopt(const struct uavs_self *self, const struct uavs_self *plan,
                           const struct uavs_tour *tour)
{
    struct share *shares = shares_of(self, tour->patch), *best = NULL;
    int64_t silent_since_ns = self->now_ns - uavs_ns(uavs_get(self, TIMEOUT));
    double least_m = INFINITY;
    for (size_t i = 0; i < self->module->system->count; i++) {
        if (is_open(&shares[i], tour) && shares[i].held_ns <= silent_since_ns) {
            struct uavs_vec3 at_m = uavs_circuit_place(
                &tour->circuit, (double)i * uavs_tour_share_m(tour) + shares[i].flown_m);
            double way_m = uavs_level_length(uavs_sub(at_m, uavs_get3(plan, PLAN_POSITION)));
            best = way_m < least_m ? &shares[i] : best;
            least_m = uavs_min(least_m, way_m);
        }
    }
    if (best) {
        uavs_increase(self, TAKEN, 1);
        uavs_note(self, "handover", "of share %td, from %.1f m", best - shares,
                  uavs_tenths(best->flown_m));
        *best = (struct share){best->round,       best->term + 1, least_m,
                               uavs_member(self), self->now_ns,   best->flown_m};
    }
    return best;
}

struct uavs_stint uavs_take_stint(const struct uavs_self *plan, const struct uavs_tour *tour)
{
    const struct uavs_plan *setup = plan->module->setup;
    struct uavs_self self = uavs_sibling(plan, setup->handover);
    struct share *shares = shares_of(&self, tour->patch);
    size_t count = self.module->system->count, nopen = 0;
    int64_t *rounds = rounds_left(&self, tour);
    for (size_t i = 0; i < count; i++) {
        nopen += is_open(&shares[i], tour);
    }
    for (size_t i = 0; nopen == 0 && i < count; i++) {
        shares[i] =
            (struct share){shares[i].round + 1, .holder = (int64_t)i, .held_ns = self.now_ns};
    }
    if (*rounds < shares->round) {
        ++*rounds;
        return (struct uavs_stint){.is_over = true};
    }
    struct share *share = held_share(&self, tour);
    bool is_new = !share;
    share = share ? share : adopt(&self, plan, tour);
    return share ? (struct uavs_stint){&share->flown_m, (size_t)(share - shares), .is_new = is_new}
                 : (struct uavs_stint){0};
}

/* A message is the index of its sender's swarm, and then the records. */
static void speak(const struct uavs_self *self, const struct uavs_self *sender)
{
    const size_t bytes_per_share = 14; /* on the air */
    struct uavs_self plan = uavs_sibling(self, plan_of(self));
    const struct uavs_tour *tour = present_tour(&plan);
    struct share *held = tour ? held_share(self, tour) : NULL;
    if (held) {
        held->held_ns = self->now_ns;
    }
    size_t count = count_records(self->module), size = count * sizeof(struct share);
    struct uavs_parcel parcel = uavs_parcel_open(sender, sizeof(int64_t) + size);
    int64_t *contents = parcel.contents;
    if (contents) {
        *contents = self->module->system->index;
        memcpy(contents + 1, shares_of(self, 0), size);
        parcel.extra_bytes = (int64_t)(count * bytes_per_share);
        uavs_parcel_send(sender, parcel);
    }
}

static bool supersedes(const struct share *a, const struct share *b)
{
    return a->round != b->round     ? a->round > b->round
           : a->term != b->term     ? a->term > b->term
           : a->way_m != b->way_m   ? a->way_m < b->way_m
           : a->holder != b->holder ? a->holder < b->holder
                                    : a->held_ns > b->held_ns;
}

static void merge(struct share *own, const struct share *other)
{
    struct share merged = supersedes(other, own) ? *other : *own;
    if (own->round == other->round) {
        merged.flown_m = uavs_max(own->flown_m, other->flown_m);
    }
    *own = merged;
}

/* A vehicle that learns that its share is no longer its own brakes. */
static void listen(const struct uavs_self *self, const struct uavs_delivery *delivery)
{
    const int64_t *contents = delivery->contents;
    if (delivery->size == 0 || *contents != self->module->system->index) {
        return;
    }
    struct uavs_self plan = uavs_sibling(self, plan_of(self));
    const struct uavs_tour *tour = present_tour(&plan);
    const struct share *held = tour ? held_share(self, tour) : NULL;
    struct share *shares = shares_of(self, 0);
    for (size_t i = 0, count = count_records(self->module); i < count; i++) {
        merge(&shares[i], (const struct share *)(contents + 1) + i);
    }
    if (held && held != held_share(self, tour)) {
        uavs_put3(&plan, PLAN_GOAL, uavs_get3(&plan, LEG_POSITION));
        uavs_leg_brake(&plan, uavs_present_step(&plan)->pace);
    }
}

static void fork_count(const struct uavs_self *self)
{
    uavs_put(self, TAKEN, 0);
}

static void measure(const struct uavs_batch *batch, double *values)
{
    UAVS_EACH (self, batch) {
        values[0] += uavs_get(&self, TAKEN);
    }
}

static enum uavs_status prepare(struct uavs_module *module, struct uavs_arena *arena,
                                struct uavs_error *err)
{
    (void)arena;
    const struct uavs_system *swarm = module->system;
    if (count_records(module) == 0) {
        return uavs_fail(err, UAVS_EINPUT, module->where,
                         "%s has no <progress> to tell of; give it a <cover>, or take it out of "
                         "this flow's from",
                         swarm->name);
    }
    return count_records(module) * swarm->count <= MOST_RECORDS
               ? UAVS_OK
               : uavs_fail(err, UAVS_EINPUT, module->where,
                           "the %zu members of %s are too many to keep track of each other's "
                           "<progress>; split them among several swarms",
                           swarm->count, swarm->name);
}

static bool audit_shares(struct uavs_audit *audit, const struct share *shares, size_t count)
{
    bool sound = true;
    for (size_t i = 0; sound && i < count; i++) {
        sound = uavs_audit_count(audit, &shares[i].round) &&
                uavs_audit_count(audit, &shares[i].term) &&
                uavs_audit_real(audit, &shares[i].flown_m, -UAVS_MOST_COUNT, UAVS_MOST_COUNT);
    }
    return sound;
}

static bool audit_message(struct uavs_audit *audit, const struct uavs_module *module,
                          const void *contents, const int64_t *size)
{
    const int64_t *words = contents;
    size_t count = count_records(module);
    return *size == 0 || *words != module->system->index ||
           (uavs_audit_that(audit, size,
                            (size_t)*size == sizeof *words + count * sizeof(struct share)) &&
            audit_shares(audit, (const struct share *)(words + 1), count));
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_pool *pools = uavs_pool_of(batch->state, batch->module, 0);
    size_t count = count_records(batch->module);
    return uavs_audit_members(audit, batch) && uavs_audit_size(audit, &pools[ROUND_POOL], count) &&
           uavs_audit_size(audit, &pools[SHARE_POOL], count * batch->module->system->count) &&
           audit_shares(audit, uavs_pool_records(&pools[SHARE_POOL]), pools[SHARE_POOL].count);
}

const struct uavs_kind uavs_handover_kind = {
    .name = "handover",
    .help = "what a member believes of each share of its swarm's <cover> steps",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .internal = true,
    .prepare = prepare,
    .reset = reset,
    .fork = fork_count,
    .measure = measure,
    .audit = audit,
};

static enum uavs_status equip(struct uavs_builder *builder, const struct uavs_node *node,
                              struct uavs_port *sender)
{
    const struct uavs_module *flow = uavs_enclosing_flow(builder);
    struct uavs_system *swarm = sender->module->system;
    struct uavs_port *inbox = uavs_inbox_of(flow, swarm);
    struct uavs_module *plan = uavs_system_module(swarm, "plan"), *module;
    if (!inbox || !plan || plan->kind != &uavs_plan_kind || !plan->setup) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<progress> goes from a swarm with a <cover> to that swarm; add %s to "
                         "this flow's to, or take it out of its from",
                         swarm->name);
    }
    struct uavs_plan *setup = (struct uavs_plan *)plan->setup;
    if (setup->handover) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "a second <progress> for %s, after the one at %s:%d; keep one",
                         swarm->name, setup->handover->where.file, setup->handover->where.line);
    }
    if (sender->clients) {
        return UAVS_EINPUT; /* The check has reported the second such element. */
    }
    UAVS_TRY(
        uavs_build_module(builder, swarm, "handover", &uavs_handover_kind, node->where, &module));
    module->setup = plan;
    setup->handover = module;
    UAVS_TRY(uavs_configure(builder, module, node));
    if (uavs_setting(module, TIMEOUT) <= uavs_setting(flow, FLOW_EVERY)) {
        uavs_warn(builder->err, node->where,
                  "shares would change hands on a perfect link; give <progress> a timeout that is "
                  "several times the flow's every");
    }
    UAVS_TRY(uavs_build_wire(builder,
                             (struct uavs_connection){swarm, "handover", "plan",
                                                      .orders_only = true, .where = node->where}));
    UAVS_TRY(uavs_port_add_client(builder, sender, (struct uavs_client){module, .speak = speak}));
    return uavs_port_add_client(
        builder, inbox, (struct uavs_client){module, .listen = listen, .audit = audit_message});
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    const struct uavs_flow_setup *route = uavs_enclosing_flow(builder)->setup;
    for (size_t i = 0; i < route->nsenders; i++) {
        UAVS_TRY(equip(builder, node, route->senders[i]));
    }
    return UAVS_OK;
}

const struct uavs_element uavs_progress_element = {
    .name = "progress",
    .help = "makes each of the flow's messages tell how far each share of a <cover> has been flown",
    UAVS_FIELDS(fields),
    .once = true,
    .build = build,
};
