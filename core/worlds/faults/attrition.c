/* A fault of vehicles that comes at a rate. Each member has a Poisson process of its own, and is
 * struck at the first of its times that finds it in flight. So its time in flight is exponential.
 */
#include "base/hash.h"
#include "engine/audit.h"
#include "engine/entity.h"
#include "engine/event.h"
#include "model/elements.h"
#include "vehicle/vocabulary.h"
#include "worlds/faults/mishap.h"
#include "worlds/radio/links.h"

enum { NEVER = -1, MOST_MEMBERS = 1 << 24 };

/* One member's. The pool is empty until the fault's time has come. */
struct risk {
    int64_t struck;
    int64_t due_ns; /* of the one timer that counts */
    int64_t draws;
};

static const struct uavs_pool_type pools[] = {
    {"risks", "struck due_ns draws", sizeof(struct risk), .limit = MOST_MEMBERS},
};

static struct uavs_pool *risks_of(const struct uavs_self *fault)
{
    return uavs_pool_of(fault->state, fault->module, 0);
}

static uint32_t member_of(const struct uavs_victim *victim, size_t index)
{
    return (uint32_t)(victim->member == UAVS_ALL_MEMBERS ? index : (size_t)victim->member);
}

static void await(const struct uavs_self *fault, size_t index)
{
    struct risk *risk = (struct risk *)uavs_pool_records(risks_of(fault)) + index;
    struct uavs_rng rng = uavs_rng_derived(
        uavs_hash_word((uint64_t)uavs_get(fault, FAULT_SALT), (uint64_t)risk->draws++),
        member_of(fault->module->setup, index));
    double wait_s = uavs_get(fault, FAULT_MTBF) * uavs_rng_exponential(&rng);
    risk->due_ns =
        !risk->struck && wait_s <= UAVS_LONGEST_TIME_S ? fault->now_ns + uavs_ns(wait_s) : NEVER;
    if (risk->due_ns != NEVER) {
        uavs_post(fault, fault, UAVS_TIMER, risk->due_ns, FAULT_CHANGES, (int64_t)index);
    }
}

/* An exponential time has no memory, so what is left of one can be drawn afresh at any moment. */
static void await_all(const struct uavs_self *fault)
{
    for (size_t index = 0; index < risks_of(fault)->count; index++) {
        await(fault, index);
    }
}

static void begin(const struct uavs_self *fault)
{
    const struct uavs_victim *victim = fault->module->setup;
    size_t count = victim->member == UAVS_ALL_MEMBERS ? uavs_members_of(victim->module->system) : 1;
    if (risks_of(fault)->count < count && !uavs_pool_extend(fault->state, risks_of(fault), count)) {
        return;
    }
    await_all(fault);
}

static void fall_due(const struct uavs_self *fault, size_t index)
{
    const struct uavs_victim *victim = fault->module->setup;
    struct risk *risk = (struct risk *)uavs_pool_records(risks_of(fault)) + index;
    if (risk->due_ns != fault->now_ns) {
        return;
    }
    struct uavs_self self =
        uavs_member_self(fault->state, victim->module, member_of(victim, index));
    if (self.lane && uavs_is_in_flight(&self)) {
        risk->struck = true;
        uavs_mishap_harm(fault, &self);
    }
    await(fault, index);
}

static void handle(const struct uavs_self *fault, const struct uavs_event *event)
{
    if (event->what == FAULT_CHANGES) {
        fall_due(fault, (size_t)event->data);
    } else if (!uavs_fault_is_unforeseen(fault, event->what)) {
        begin(fault);
    }
}

static void start(const struct uavs_self *fault)
{
    uavs_fault_draw_salt(fault);
    uavs_fault_schedule(fault);
}

static void fork_risks(const struct uavs_self *fault)
{
    if (uavs_is_future(fault->state)) {
        uavs_fault_draw_salt(fault);
        await_all(fault);
    }
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    struct uavs_self fault = uavs_world_self(batch->state, batch->module);
    const struct risk *risks = uavs_pool_records(risks_of(&fault));
    bool sound = uavs_fault_audit(audit, &fault, risks_of(&fault));
    for (size_t i = 0; sound && i < risks_of(&fault)->count; i++) {
        sound = uavs_audit_count(audit, &risks[i].draws);
    }
    return sound;
}

const struct uavs_kind uavs_attrition_kind = {
    .name = "attrition",
    .help = "the world that times one fault of vehicles at a rate",
    UAVS_FIELDS(uavs_fault_fields),
    UAVS_POOLS(pools),
    .is_world = true,
    .internal = true,
    .tune = await_all,
    .start = start,
    .event = handle,
    .fork = fork_risks,
    .audit = audit,
};
