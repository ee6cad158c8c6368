/* <join>: a swarm whose members enter the run late, together or one after another. */
#include "vehicle/join.h"

#include "engine/audit.h"
#include "engine/entity.h"
#include "engine/event.h"
#include "model/builder.h"
#include "model/elements.h"
#include "vehicle/vocabulary.h"

enum { ID, AT, EVERY, LAST, DUE };

#define TIME .role = UAVS_PARAMETER, .unit = "s", .fallback = "0", .max = UAVS_LONGEST_TIME_S

static const struct uavs_field fields[] = {
    [ID] = {"id", "a name for --set and --sweep", .type = UAVS_ID},
    [AT] = {"at", "when the first member appears, from the start of the run", TIME},
    [EVERY] = {"every", "the time from each member to the next", TIME},
    [LAST] = {"last", "when the latest one appeared", .role = UAVS_STATE, .unit = "ns"},
    [DUE] = {"due", "the one timer that counts", .role = UAVS_STATE, .unit = "ns"},
};

/* The world's setup. */
struct launch {
    const struct uavs_system *swarm;
    int64_t end_ns; /* of the run */
};

static size_t count_joined(const struct uavs_self *self)
{
    const struct launch *launch = self->module->setup;
    return self->state->groups[launch->swarm->index].spawned;
}

static bool has_more(const struct uavs_self *self)
{
    return count_joined(self) < ((const struct launch *)self->module->setup)->swarm->count;
}

/* A branch may set a time that has passed, which means now. */
static void set_timer(const struct uavs_self *self)
{
    int64_t due_ns = count_joined(self) > 0
                         ? (int64_t)uavs_get(self, LAST) + uavs_ns(uavs_get(self, EVERY))
                         : uavs_ns(uavs_get(self, AT));
    due_ns = due_ns > self->now_ns ? due_ns : self->now_ns;
    uavs_put(self, DUE, (double)due_ns);
    if (has_more(self)) {
        uavs_post(self, self, UAVS_TIMER, due_ns, 0, 0);
    }
}

static void admit(const struct uavs_self *self, const struct uavs_event *event)
{
    const struct uavs_system *swarm = ((const struct launch *)self->module->setup)->swarm;
    struct uavs_handle handle;
    if (uavs_get(self, DUE) != (double)event->time_ns || !has_more(self) ||
        !uavs_spawn(self->state, swarm, &handle)) {
        return;
    }
    struct uavs_self member = uavs_self_of(self->state, swarm->modules[0], handle);
    uavs_note(&member, "join", "%zu of %zu", count_joined(self), swarm->count);
    uavs_put(self, LAST, (double)self->now_ns);
    set_timer(self);
}

static bool busy(const struct uavs_batch *batch)
{
    const struct launch *launch = batch->module->setup;
    struct uavs_self self = uavs_world_self(batch->state, batch->module);
    return has_more(&self) && uavs_get(&self, DUE) < (double)launch->end_ns;
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    return uavs_audit_pasts(audit, batch, LAST);
}

const struct uavs_kind uavs_launcher_kind = {
    .name = "launcher",
    .help = "the world that brings one swarm's members into the run",
    UAVS_FIELDS(fields),
    .is_world = true,
    .internal = true,
    .tune = set_timer,
    .event = admit,
    .busy = busy,
    .audit = audit,
};

int64_t uavs_join_ns(const struct uavs_graph *graph, const struct uavs_system *swarm, size_t member)
{
    for (size_t i = 0; swarm->late && i < graph->nmodules; i++) {
        const struct uavs_module *module = graph->modules[i];
        if (module->kind == &uavs_launcher_kind &&
            ((const struct launch *)module->setup)->swarm == swarm) {
            double time_s =
                module->values[AT].number[0] + (double)member * module->values[EVERY].number[0];
            return uavs_ns(time_s < UAVS_LONGEST_TIME_S ? time_s : UAVS_LONGEST_TIME_S);
        }
    }
    return -1;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_system *swarm = builder->system;
    const char *name = uavs_arena_printf(builder->arena, "(join of %s)", swarm->name);
    struct launch *launch = uavs_arena_alloc(builder->arena, 1, sizeof *launch);
    if (!name || !launch) {
        return uavs_no_memory(builder->err);
    }
    *launch = (struct launch){swarm, builder->model->duration_ns};
    swarm->late = true;
    UAVS_TRY(uavs_build_system(builder, name, node->where));
    struct uavs_system *world = builder->system;
    struct uavs_module *module;
    builder->system = swarm;
    UAVS_TRY(uavs_build_module(builder, world, "join", &uavs_launcher_kind, node->where, &module));
    module->setup = launch;
    return uavs_configure(builder, module, node);
}

const struct uavs_element uavs_join_element = {
    .name = "join",
    .help = "makes a swarm's members appear at their starting places in mid-run",
    UAVS_FIELDS(fields),
    .once = true,
    .build = build,
};
