/* <fault>: something that goes wrong with a vehicle at a time. It patches whichever of the
 * vehicle's modules has the parameter for it. */
#include "engine/entity.h"
#include "engine/event.h"
#include "model/builder.h"
#include "model/elements.h"
#include "vehicle/figures.h"
#include "vehicle/vocabulary.h"

enum { ID, FOR, KIND, AT, LEVEL, ROTOR };
enum { BATTERY, MOTOR, VEHICLE };
enum { SCHEDULED, ORDERED }; /* by the scenario, or by a branch */

static const struct uavs_field fields[] = {
    [ID] = {"id", "a name for --set and --sweep", .type = UAVS_ID},
    [FOR] = {"for", "a swarm or twin, or one member as ID.NUMBER or ID.NAME", .type = UAVS_TEXT,
             .required = true},
    [KIND] = {"kind", "the battery loses charge, a motor loses thrust, or the vehicle stops dead",
              .type = UAVS_CHOICE, .choices = "battery motor vehicle", .required = true},
    [AT] = {"at", "when; in a branch, from the fork", .role = UAVS_PARAMETER, .initial = true,
            .unit = "s", .fallback = "0", .max = UAVS_LONGEST_TIME_S},
    [LEVEL] = {"level",
               "the share of a full charge, or of the motor's thrust, that is left at most",
               .role = UAVS_PARAMETER, .fallback = "0", .max = 1},
    [ROTOR] = {"rotor", "which motor, from 0", .role = UAVS_PARAMETER, .type = UAVS_WHOLE,
               .fallback = "0", .max = UAVS_MOST_ROTORS - 1},
};

/* A fault's setup. */
struct victim {
    const struct uavs_module *module;
    int field;
    int64_t member;
    bool scheduled;
};

static void set_timer(const struct uavs_self *fault, int cause)
{
    uavs_post(fault, fault, UAVS_TIMER, fault->now_ns + uavs_ns(uavs_get(fault, AT)), cause, 0);
}

static void start(const struct uavs_self *fault)
{
    if (((const struct victim *)fault->module->setup)->scheduled) {
        set_timer(fault, SCHEDULED);
    }
}

static void order(struct uavs_state *state, const void *module)
{
    struct uavs_self fault = uavs_world_self(state, module);
    set_timer(&fault, ORDERED);
}

static void harm(const struct uavs_self *fault, const struct uavs_self *self, int field)
{
    double level = uavs_get(fault, LEVEL);
    double numbers[UAVS_WIDEST];
    for (size_t i = 0; i < uavs_field_width(&self->module->kind->fields[field]); i++) {
        numbers[i] = *uavs_at(self, field, i);
    }
    switch ((int)uavs_setting(fault->module, KIND)) {
    case BATTERY:
        numbers[0] = uavs_min(numbers[0], level);
        uavs_note(self, "fault", "the battery has at most %g%% left", 100 * level);
        break;
    case MOTOR:
        level = uavs_min(numbers[(size_t)uavs_get(fault, ROTOR)], level);
        numbers[(size_t)uavs_get(fault, ROTOR)] = level;
        uavs_note(self, "fault", "rotor %g gives %g%% of its thrust", uavs_get(fault, ROTOR),
                  100 * level);
        break;
    default:
        numbers[0] = true;
        uavs_note(self, "fault", "the vehicle has failed");
    }
    uavs_patch(self->state, self->module, field, uavs_member(self), numbers);
}

static void strike(const struct uavs_self *fault, const struct uavs_event *event)
{
    if (event->what == SCHEDULED && fault->state->fork.how == UAVS_BLIND_FUTURE) {
        return;
    }
    const struct victim *victim = fault->module->setup;
    struct uavs_batch batch = uavs_batch_of(fault->state, victim->module);
    bool struck = false;
    UAVS_EACH (self, &batch) {
        if (victim->member == UAVS_ALL_MEMBERS || victim->member == uavs_member(&self)) {
            harm(fault, &self, victim->field);
            struck = true;
        }
    }
    if (!struck) {
        uavs_note(fault, "fault", "it misses, as its vehicle is not there yet");
    }
}

const struct uavs_kind uavs_fault_kind = {
    .name = "mishap",
    .help = "the world that times one fault",
    UAVS_FIELDS(fields),
    .is_world = true,
    .internal = true,
    .start = start,
    .event = strike,
};

static enum uavs_status find_parameter(struct uavs_builder *builder,
                                       const struct uavs_module *fault,
                                       const struct uavs_system *system, struct victim *victim)
{
    static const char *const names[] = {
        [BATTERY] = "charge-cap", [MOTOR] = "rotor-health", [VEHICLE] = "failed"};
    const char *name = names[(size_t)uavs_setting(fault, KIND)];
    for (size_t m = 0; m < system->nmodules && !victim->module; m++) {
        const struct uavs_kind *kind = system->modules[m]->kind;
        victim->field = uavs_field_find(kind->fields, kind->nfields, name);
        victim->module = victim->field >= 0 ? system->modules[m] : NULL;
    }
    if (!victim->module) {
        return uavs_fail(builder->err, UAVS_EINPUT, fault->where,
                         "%s cannot have this fault, as none of its modules has a parameter \"%s\"",
                         system->name, name);
    }
    int rotors =
        uavs_field_find(victim->module->kind->fields, victim->module->kind->nfields, "rotor-x");
    size_t count = rotors >= 0 ? victim->module->values[rotors].count : UAVS_MOST_ROTORS;
    if (uavs_setting(fault, ROTOR) >= (double)count) {
        return uavs_fail(builder->err, UAVS_EINPUT, fault->where,
                         "%s has no rotor %g; use 0 to %zu", system->name,
                         uavs_setting(fault, ROTOR), count - 1);
    }
    return UAVS_OK;
}

/* Without an id, a name that does not depend on the order of the file. */
static const char *world_name(struct uavs_builder *builder, const struct uavs_node *node)
{
    const char *id = uavs_node_text(node, "id");
    const char *name =
        id ? id
           : uavs_arena_printf(builder->arena, "(%s fault of %s)", uavs_node_text(node, "kind"),
                               uavs_node_text(node, "for"));
    if (name && builder->branch) {
        name =
            uavs_arena_printf(builder->arena, "%s in %s", name, uavs_node_text(node->parent, "id"));
    }
    while (!id && name && uavs_graph_system(&builder->model->graph, name)) {
        name = uavs_arena_printf(builder->arena, "%s'", name);
    }
    return name;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    if (!uavs_node_text(node, "kind") || !uavs_node_text(node, "for")) {
        return UAVS_EINPUT; /* The check has reported it. */
    }
    const char *name = world_name(builder, node);
    struct victim *victim = uavs_arena_alloc(builder->arena, 1, sizeof *victim);
    if (!name || !victim) {
        return uavs_no_memory(builder->err);
    }
    struct uavs_module *fault;
    struct uavs_system *system;
    UAVS_TRY(uavs_build_system(builder, name, node->where));
    UAVS_TRY(uavs_build_module(builder, builder->system, "fault", &uavs_fault_kind, node->where,
                               &fault));
    UAVS_TRY(uavs_configure(builder, fault, node));
    UAVS_TRY(uavs_read_members(builder, node, fault->values[FOR].text, &system, &victim->member));
    UAVS_TRY(find_parameter(builder, fault, system, victim));
    fault->setup = victim;
    victim->scheduled = !builder->branch;
    return builder->branch ? uavs_build_order(builder, (struct uavs_order){order, fault}) : UAVS_OK;
}

const struct uavs_element uavs_fault_element = {
    .name = "fault",
    .help = "something that goes wrong with one vehicle, or with each of a swarm",
    UAVS_FIELDS(fields),
    .top = true,
    .phase = UAVS_TRAFFIC,
    .build = build,
};
