/* When a fault of radios or sensors is in force. Each member alternates between spells and gaps,
 * which last as long as they are told to or, at random, for exponential times with those means. */
#include "base/hash.h"
#include "engine/audit.h"
#include "engine/entity.h"
#include "engine/event.h"
#include "model/elements.h"
#include "worlds/faults/fault.h"
#include "worlds/radio/interference.h"

enum { NEVER = -1, MOST_MEMBERS = 1 << 24 };

static const struct uavs_pool_type pools[] = {
    [DISRUPTION_SPELLS] = {"spells", "in_force since_ns until_ns due_ns draws",
                           sizeof(struct uavs_spell), .limit = MOST_MEMBERS},
    [DISRUPTION_LEVELS] = {"levels", "level", sizeof(double), .limit = MOST_MEMBERS},
};

static bool is_random(const struct uavs_self *fault)
{
    return uavs_setting(fault->module, FAULT_RANDOM) != 0;
}

static uint32_t member_of(const struct uavs_disruption *setup, size_t index)
{
    return (uint32_t)(setup->victim.member > 0 ? (size_t)setup->victim.member : index);
}

/* Whom an event is about: the member, the whole radio, or the fault if its member is not there. */
static struct uavs_self sufferer(const struct uavs_self *fault, size_t index)
{
    const struct uavs_disruption *setup = fault->module->setup;
    if (!setup->victim.system) {
        return uavs_world_self(fault->state, setup->radios[0]);
    }
    struct uavs_self member =
        uavs_member_self(fault->state, setup->victim.system->modules[0], member_of(setup, index));
    return member.lane ? member : *fault;
}

static void tell(const struct uavs_self *fault, size_t index, bool begins)
{
    static const char *const nouns[] = {
        [UAVS_NODE_LOSS] = "loss of",          [UAVS_OUTAGE] = "outage of",
        [UAVS_DEGRADATION] = "degradation of", [UAVS_INTERFERENCE] = "interference with",
        [UAVS_GNSS_FAULT] = "outage of",       [UAVS_BAROMETER_FAULT] = "outage of"};
    const struct uavs_disruption *setup = fault->module->setup;
    const struct uavs_value *id = &fault->module->values[FAULT_ID];
    struct uavs_self self = sufferer(fault, index);
    uavs_note(&self, begins ? "fault" : "recovery", "%s%s%s%s %s", id->given ? id->text : "",
              id->given ? ": " : "", begins ? "" : "end of the ",
              nouns[uavs_fault_kind_of(fault->module)], setup->subject);
}

/* Puts the fault among a radio's troubles, or takes it out. */
static void enlist(const struct uavs_self *fault, const struct uavs_module *radio, bool listed)
{
    struct uavs_pool *pool = uavs_pool_of(fault->state, radio, RADIO_FAULTS);
    int64_t *modules = uavs_pool_records(pool);
    size_t at = 0;
    while (at < pool->count && modules[at] != fault->module->index) {
        at++;
    }
    if (at < pool->count && !listed) {
        modules[at] = modules[--pool->count];
    } else if (at == pool->count && listed && (modules = uavs_pool_extend(fault->state, pool, 1))) {
        *modules = fault->module->index;
    }
}

static void lose_node(const struct uavs_self *fault, size_t index)
{
    const struct uavs_disruption *setup = fault->module->setup;
    struct uavs_self member = sufferer(fault, index);
    for (size_t i = 0; member.module != fault->module && i < setup->nradios; i++) {
        struct uavs_self antenna =
            uavs_sibling(&member, uavs_antenna_on(setup->victim.system, setup->radios[i]));
        uavs_antenna_drop_all(&antenna);
    }
}

static void put_in_force(const struct uavs_self *fault, size_t index, bool in_force)
{
    const struct uavs_disruption *setup = fault->module->setup;
    struct uavs_spell *spell = uavs_spell_at(fault, index);
    if (spell->in_force == in_force) {
        return;
    }
    spell->in_force = in_force;
    *(in_force ? &spell->since_ns : &spell->until_ns) = fault->now_ns;
    uavs_increase(fault, FAULT_IN_FORCE, in_force ? 1 : -1);
    tell(fault, index, in_force);
    bool radiates = uavs_fault_kind_of(fault->module) == UAVS_INTERFERENCE;
    for (size_t i = 0; i < setup->nradios; i++) {
        enlist(fault, setup->radios[i], radiates || uavs_is(fault, FAULT_IN_FORCE));
    }
    if (radiates) {
        uavs_interference_radiate(fault);
    } else if (in_force && uavs_fault_kind_of(fault->module) == UAVS_NODE_LOSS) {
        lose_node(fault, index);
    }
}

/* Of the spell or the gap that begins now. */
static double length_s(const struct uavs_self *fault, size_t index)
{
    struct uavs_spell *spell = uavs_spell_at(fault, index);
    double duration_s = uavs_get(fault, FAULT_DURATION), every_s = uavs_get(fault, FAULT_EVERY);
    bool lasts = duration_s == UAVS_LONGEST_TIME_S;
    if (spell->in_force ? lasts : every_s == 0) {
        return INFINITY;
    }
    double mean_s = spell->in_force ? duration_s : uavs_max(every_s - (lasts ? 0 : duration_s), 0);
    if (!is_random(fault)) {
        return mean_s;
    }
    struct uavs_rng rng = uavs_rng_derived(
        uavs_hash_word((uint64_t)uavs_get(fault, FAULT_SALT), (uint64_t)spell->draws++),
        member_of(fault->module->setup, index));
    return mean_s * uavs_rng_exponential(&rng);
}

static void await_change(const struct uavs_self *fault, size_t index)
{
    double wait_s = length_s(fault, index);
    struct uavs_spell *spell = uavs_spell_at(fault, index);
    spell->due_ns = wait_s <= UAVS_LONGEST_TIME_S ? fault->now_ns + uavs_ns(wait_s) : NEVER;
    if (spell->due_ns != NEVER) {
        uavs_post(fault, fault, UAVS_TIMER, spell->due_ns, FAULT_CHANGES, (int64_t)index);
    }
}

static bool has_stopped(const struct uavs_self *fault)
{
    return fault->now_ns - (int64_t)uavs_get(fault, FAULT_ORIGIN) >=
           uavs_ns(uavs_get(fault, FAULT_STOP));
}

static void change(const struct uavs_self *fault, size_t index, bool in_force)
{
    if (in_force && has_stopped(fault)) {
        uavs_spell_at(fault, index)->due_ns = NEVER;
        return;
    }
    put_in_force(fault, index, in_force);
    await_change(fault, index);
}

/* A random fault begins with a gap. A branch that is carried out again begins its fault again. */
static void begin(const struct uavs_self *fault)
{
    const struct uavs_disruption *setup = fault->module->setup;
    struct uavs_pool *pool = uavs_spells_of(fault);
    if (pool->count < setup->nspells && !uavs_pool_extend(fault->state, pool, setup->nspells)) {
        return;
    }
    uavs_put(fault, FAULT_ORIGIN, (double)(fault->now_ns - uavs_ns(uavs_get(fault, FAULT_AT))));
    for (size_t index = 0; index < pool->count; index++) {
        change(fault, index, !is_random(fault));
    }
}

static void handle(const struct uavs_self *fault, const struct uavs_event *event)
{
    if (event->what == FAULT_CHANGES) {
        const struct uavs_spell *spell = uavs_spell_at(fault, (size_t)event->data);
        if (spell->due_ns == fault->now_ns) {
            change(fault, (size_t)event->data, !spell->in_force);
        }
    } else if (event->what == FAULT_PULSES) {
        if (uavs_get(fault, FAULT_PULSE) == (double)fault->now_ns) {
            uavs_interference_radiate(fault);
        }
    } else if (!uavs_fault_is_unforeseen(fault, event->what)) {
        begin(fault);
    }
}

static void start(const struct uavs_self *fault)
{
    uavs_fault_draw_salt(fault);
    uavs_fault_schedule(fault);
}

static void tune(const struct uavs_self *fault)
{
    if (uavs_fault_kind_of(fault->module) == UAVS_INTERFERENCE && uavs_is(fault, FAULT_IN_FORCE)) {
        uavs_interference_radiate(fault);
    }
}

/* An exponential time has no memory, so a future draws what is left of each one afresh. */
static void fork_spells(const struct uavs_self *fault)
{
    if (!uavs_is_future(fault->state) || !is_random(fault)) {
        return;
    }
    uavs_fault_draw_salt(fault);
    for (size_t index = 0; index < uavs_spells_of(fault)->count; index++) {
        await_change(fault, index);
    }
}

/* Only a source of interference pulses, and nothing is in force before the fault's time. */
static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    struct uavs_self fault = uavs_world_self(batch->state, batch->module);
    const struct uavs_disruption *setup = batch->module->setup;
    const struct uavs_pool *spells = uavs_spells_of(&fault);
    bool pulses = spells->count > 0 && uavs_fault_kind_of(fault.module) == UAVS_INTERFERENCE;
    bool sound = (spells->count == 0 || uavs_audit_size(audit, spells, setup->nspells)) &&
                 uavs_fault_audit(audit, &fault, spells) &&
                 uavs_audit_field(audit, &fault, FAULT_IN_FORCE, 0, (double)spells->count) &&
                 uavs_audit_field(audit, &fault, FAULT_ORIGIN, -(double)UAVS_LATEST_NS,
                                  (double)UAVS_LATEST_NS);
    for (size_t i = 0; sound && i < audit->nevents; i++) {
        const int32_t *what = &audit->events[i]->what;
        sound = uavs_audit_that(audit, what, pulses || *what != FAULT_PULSES);
    }
    for (size_t i = 0; sound && i < spells->count; i++) {
        const struct uavs_spell *spell = uavs_spell_at(&fault, i);
        sound = uavs_audit_past(audit, &spell->since_ns) && uavs_audit_count(audit, &spell->draws);
    }
    return sound;
}

const struct uavs_kind uavs_disruption_kind = {
    .name = "disruption",
    .help = "the world that times one fault of radios or sensors",
    .fields = uavs_fault_fields,
    .nfields = FAULT_DISRUPTION_FIELDS,
    UAVS_POOLS(pools),
    .is_world = true,
    .internal = true,
    .tune = tune,
    .start = start,
    .event = handle,
    .fork = fork_spells,
    .audit = audit,
};
