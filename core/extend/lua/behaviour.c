/* The script's module: it calls the script when something is due, and sums up its metrics. */
#include <stdlib.h>

#include "engine/audit.h"
#include "engine/event.h"
#include "engine/guest.h"
#include "extend/helm.h"
#include "extend/lua/machine.h"
#include "extend/mail.h"
#include "vehicle/vocabulary.h"

/* Their names have hyphens, which those of an <arg> or a <metric> cannot. */
static const struct uavs_field fields[SCRIPT_FIELDS] = {
    [SCRIPT_SETTINGS] = {"own-settings", "the element's period, memory and instructions",
                         .width = 3},
    [SCRIPT_LUCK] = {"own-luck", "draws math.random", .role = UAVS_STATE, .type = UAVS_STREAM},
    [SCRIPT_TIMERS] = {"own-timers", "how many have been set", .role = UAVS_STATE,
                       .type = UAVS_WHOLE},
    [SCRIPT_AWAITS] = {"own-awaiting", "the last command has yet to complete", .role = UAVS_STATE,
                       .type = UAVS_FLAG},
    [SCRIPT_LOST] = {"own-lost", "the vehicle is lost", .role = UAVS_STATE, .type = UAVS_FLAG},
};

/* What a member has used. Its count of instructions varies with Lua's release, and so is in no
 * fingerprint. */
struct meter {
    int64_t step, spent; /* in that step */
    int64_t credit;      /* that may be spent before self is weighed again */
    int64_t cancelled;   /* timers whose events have yet to fall due */
};

enum { SELVES, METERS };
enum { CREDIT_PER_WORD = 64 };

static const struct uavs_pool_type pools[] = {
    [SELVES] = {"words of self", "word", sizeof(uint64_t), .limit = 1 << 27},
    [METERS] = {"meters", "step spent credit cancelled", sizeof(struct meter), .limit = 1 << 24,
                .cache = true},
};

struct lodger {
    struct uavs_guest guest;
    struct uavs_machine machine;
    bool is_awake; /* the machine has the selves */
    bool is_ahead; /* of the pool */
};

static struct uavs_pool *pool_of(const struct lodger *lodger)
{
    return uavs_pool_of(lodger->guest.state, lodger->guest.module, SELVES);
}

static void fail_run(const struct lodger *lodger, const struct uavs_self *self)
{
    const struct uavs_machine *machine = &lodger->machine;
    int line = machine->fault_line;
    const char *file = uavs_lua_locate(machine->script, &line)->name;
    struct uavs_text more = {0};
    uavs_lua_name_callers(machine, &more);
    uavs_lua_last_words(machine, self, &more);
    uavs_state_fail(self->state, "%s:%d: %s: %s%s", file, line, uavs_entity_name(self).text,
                    machine->fault, uavs_text_of(&more));
    uavs_text_free(&more);
}

static void run(struct lodger *lodger, const struct uavs_self *self, lua_CFunction task,
                const void *context)
{
    lodger->machine.self = self;
    if (!uavs_machine_run(&lodger->machine, task, (void *)context)) {
        fail_run(lodger, self);
    }
    lodger->machine.self = NULL;
}

static int store(lua_State *lua)
{
    uavs_lua_store(lua, uavs_member(uavs_lua_self(lua)), lua_touserdata(lua, 1));
    return 0;
}

static int recall(lua_State *lua)
{
    uavs_lua_recall(lua, lua_touserdata(lua, 1));
    return 0;
}

static void settle(struct uavs_guest *guest)
{
    struct lodger *lodger = (struct lodger *)guest;
    if (lodger->is_ahead) {
        struct uavs_batch batch = uavs_batch_of(guest->state, guest->module);
        pool_of(lodger)->count = 0;
        UAVS_EACH (self, &batch) {
            run(lodger, &self, store, pool_of(lodger));
        }
        lodger->is_ahead = false;
    }
}

/* What a run has left in the interpreter, such as strings and spare room, would change what the
 * next is charged for memory. */
static void forget(struct uavs_guest *guest)
{
    struct lodger *lodger = (struct lodger *)guest;
    if (lodger->is_awake && !uavs_machine_rewind(&lodger->machine)) {
        uavs_machine_close(&lodger->machine);
    }
    lodger->is_awake = lodger->is_ahead = false;
}

static void release(struct uavs_guest *guest)
{
    uavs_machine_close(&((struct lodger *)guest)->machine);
    free(guest);
}

/* NULL when it has failed the run. */
static struct lodger *lodger_of(const struct uavs_self *self)
{
    struct uavs_state *state = self->state;
    struct lodger *lodger = (struct lodger *)uavs_find_guest(self);
    if (lodger) {
        return lodger;
    }
    lodger = calloc(1, sizeof *lodger);
    if (!lodger) {
        uavs_state_fail(state, "out of memory");
        return NULL;
    }
    lodger->guest =
        (struct uavs_guest){self->module, state, settle, forget, release, state->guests};
    state->guests = &lodger->guest;
    return lodger;
}

/* Call it before anything that changes what `settle` would write. */
static void wake(struct lodger *lodger, const struct uavs_self *self)
{
    if (!lodger->machine.script) {
        uavs_machine_open(&lodger->machine, self->module->setup);
    }
    if (!lodger->is_awake) {
        run(lodger, self, recall, pool_of(lodger));
    }
    lodger->is_awake = lodger->is_ahead = true;
}

static struct meter *meter_of(lua_State *lua, const struct uavs_self *self)
{
    struct uavs_pool *pool = uavs_pool_of(self->state, self->module, METERS);
    if (self->slot >= pool->count &&
        !uavs_pool_extend(self->state, pool, self->slot + 1 - pool->count)) {
        uavs_lua_halt(lua, "out of memory");
    }
    struct meter *meter = (struct meter *)uavs_pool_records(pool) + self->slot;
    meter->spent = meter->step == self->state->ticks ? meter->spent : 0;
    meter->step = self->state->ticks;
    return meter;
}

/* A cancelled timer has left self, but its event waits in the run's queue. */
static void charge_for_cancelled(lua_State *lua, struct meter *meter)
{
    const struct uavs_machine *machine = uavs_machine_of(lua);
    meter->cancelled += machine->cancelled;
    if ((size_t)meter->cancelled * sizeof(struct uavs_event) > machine->script->memory_bytes) {
        uavs_lua_halt(lua,
                      "cancelled timers keep their room until they fall due, and have outgrown "
                      "%zu B; set fewer or shorter ones, or raise <script memory>",
                      machine->script->memory_bytes);
    }
}

/* Calls the function that lies under `nargs` arguments, with self before them. */
static void call(lua_State *lua, int nargs)
{
    struct uavs_machine *machine = uavs_machine_of(lua);
    const struct uavs_self *self = machine->self;
    lua_Integer key = (lua_Integer)uavs_member(self) + 1;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, UAVS_LUA_SELVES);
    if (lua_rawgeti(lua, -1, key) == LUA_TNIL) {
        lua_newtable(lua);
        lua_copy(lua, -1, -2);
        lua_rawseti(lua, -3, key);
    }
    lua_insert(lua, -2 - nargs);
    lua_pop(lua, 1);

    struct meter *meter = meter_of(lua, self);
    machine->budget = machine->script->instructions - meter->spent;
    uavs_lua_call(lua, nargs + 1);
    int64_t spent = machine->script->instructions - meter->spent - machine->budget;
    meter->spent += spent;
    charge_for_cancelled(lua, meter);
    uavs_lua_check_upvalues(lua);
    /* Weighing takes as long as self is large, so it waits until the script has worked to match. */
    if ((meter->credit -= spent) <= 0) {
        meter->credit = (int64_t)uavs_lua_store(lua, uavs_member(self), NULL) * CREDIT_PER_WORD;
    }
}

static void deliver(lua_State *lua, const struct uavs_letter *letter)
{
    if (uavs_lua_push_callback(lua, "receive")) {
        lua_pushlstring(lua, (const char *)letter->bytes, letter->size);
        lua_pushstring(lua, uavs_member_name(letter->system, letter->member).text);
        lua_pushstring(lua, letter->flow);
        lua_pushnumber(lua, uavs_seconds(letter->sent_ns));
        call(lua, 4);
    }
}

static int respond(lua_State *lua)
{
    static const char *const callbacks[] = {
        [SCRIPT_ON_START] = "start", [SCRIPT_ON_IDLE] = "idle", [SCRIPT_ON_LOSS] = "lost"};
    const struct uavs_event *event = lua_touserdata(lua, 1);
    const struct uavs_machine *machine = uavs_machine_of(lua);
    if (event->what == UAVS_MAIL_EVENT) {
        struct uavs_self mailbox = uavs_sibling(machine->self, machine->script->mailbox);
        struct uavs_letter letter;
        if (uavs_mail_take(&mailbox, &letter) && !uavs_is(machine->self, SCRIPT_LOST)) {
            deliver(lua, &letter);
        }
    } else if (event->what == SCRIPT_ON_TIMER) {
        if (uavs_lua_take_timer(lua, event->data)) {
            call(lua, 1);
        } else {
            struct meter *meter = meter_of(lua, machine->self);
            meter->cancelled -= meter->cancelled > 0; /* A snapshot has no meters. */
        }
    } else if (event->what == SCRIPT_ON_UPDATE) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, UAVS_LUA_UPDATE);
        lua_pushnumber(lua, uavs_seconds(machine->script->period_ns));
        call(lua, 1);
    } else if (uavs_lua_push_callback(lua, callbacks[event->what])) {
        call(lua, 0);
    }
    return 0;
}

static void on_event(const struct uavs_self *self, const struct uavs_event *event)
{
    const struct uavs_script *script = self->module->setup;
    bool is_heeded = !uavs_is(self, SCRIPT_LOST) || event->what == SCRIPT_ON_LOSS ||
                     event->what == UAVS_MAIL_EVENT;
    struct lodger *lodger = is_heeded ? lodger_of(self) : NULL;
    if (!lodger) {
        return;
    }
    wake(lodger, self);
    if (script->updates && (event->what == SCRIPT_ON_START || event->what == SCRIPT_ON_UPDATE)) {
        int64_t delay_ns = event->what == SCRIPT_ON_START ? 0 : script->period_ns;
        uavs_post(self, self, UAVS_TIMER, self->now_ns + delay_ns, SCRIPT_ON_UPDATE, 0);
    }
    run(lodger, self, respond, event);
}

static void start(const struct uavs_self *self)
{
    struct lodger *lodger = lodger_of(self);
    if (lodger) {
        wake(lodger, self); /* The pool lists each member. */
    }
    struct uavs_pool *meters = uavs_pool_of(self->state, self->module, METERS);
    if (self->slot < meters->count) { /* It has the slot of one who has gone. */
        ((struct meter *)uavs_pool_records(meters))[self->slot] = (struct meter){0};
    }
    uavs_post(self, self, UAVS_TIMER, self->now_ns, SCRIPT_ON_START, 0);
}

/* The script itself runs only between ticks, where it may use the radio. */
static void watch_helm(const struct uavs_batch *batch)
{
    const struct uavs_script *script = batch->module->setup;
    UAVS_EACH (self, batch) {
        struct uavs_self helm = uavs_sibling(&self, script->helm);
        bool is_lost = uavs_helm_is_lost(&helm);
        bool is_complete =
            uavs_is(&self, SCRIPT_AWAITS) && uavs_helm_senses(&helm).status == UAVS_HELM_IDLE;
        if (!uavs_is(&self, SCRIPT_LOST) && (is_lost || is_complete)) {
            uavs_put(&self, SCRIPT_AWAITS, false);
            uavs_put(&self, SCRIPT_LOST, is_lost);
            uavs_post(&self, &self, UAVS_CHANGE, self.state->now_ns,
                      is_lost ? SCRIPT_ON_LOSS : SCRIPT_ON_IDLE, 0);
        }
    }
}

double uavs_take_sample(enum uavs_take take, double figure, double count, double sample)
{
    if (count == 0 || take == UAVS_TAKE_LAST) {
        return sample;
    }
    return take == UAVS_TAKE_MIN   ? uavs_min(figure, sample)
           : take == UAVS_TAKE_MAX ? uavs_max(figure, sample)
           : take == UAVS_TAKE_SUM ? figure + sample
                                   : figure + (sample - figure) / (count + 1);
}

static double sum_up(const struct uavs_batch *batch, int field, enum uavs_take take)
{
    bool averages = take == UAVS_TAKE_MEAN || take == UAVS_TAKE_LAST;
    double figure = 0, count = 0;
    UAVS_EACH (self, batch) {
        double samples = uavs_get(&self, field + 1), own = uavs_get(&self, field);
        if (samples > 0) {
            double weight = take == UAVS_TAKE_MEAN ? samples : 1;
            figure = averages ? figure + weight * own : uavs_take_sample(take, figure, count, own);
            count += weight;
        }
    }
    return count == 0 && take != UAVS_TAKE_SUM ? NAN : averages ? figure / count : figure;
}

static void measure(const struct uavs_batch *batch, double *metrics)
{
    const struct uavs_script *script = batch->module->setup;
    for (size_t m = 0; m < batch->module->kind->nmetrics; m++) {
        metrics[m] = sum_up(batch, uavs_metric_field(script, m), script->takes[m]);
    }
}

static void count_afresh(const struct uavs_self *self)
{
    const struct uavs_script *script = self->module->setup;
    for (size_t m = 0; m < self->module->kind->nmetrics; m++) {
        if (script->takes[m] != UAVS_TAKE_LAST) {
            uavs_put(self, uavs_metric_field(script, m), 0);
            uavs_put(self, uavs_metric_field(script, m) + 1, 0);
        }
    }
}

/* The words of self are checked as they are read; see storage.c. */
static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_script *script = batch->module->setup;
    int32_t least = script->mailbox ? UAVS_MAIL_EVENT : SCRIPT_ON_START;
    bool sound = true;
    for (size_t i = 0; sound && i < audit->nevents; i++) {
        const int32_t *what = &audit->events[i]->what;
        sound = uavs_audit_that(audit, what, *what >= least && *what <= SCRIPT_ON_LOSS);
    }
    return sound;
}

const struct uavs_kind uavs_script_kind = {
    .name = "script",
    .help = "runs a Lua script; each <arg> and <metric> of that is a further field",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pools),
    .internal = true,
    .period_s = UAVS_OUTER_PERIOD_S,
    .start = start,
    .update = watch_helm,
    .event = on_event,
    .fork = count_afresh,
    .measure = measure,
    .audit = audit,
};
