/* <encounter>: attempts to take others out of action. An entity chooses by its contacts, the true
 * geometry allows an attempt or not, and the user's tables decide it. */
#include "places/site.h"
#include "worlds/perception/contacts.h"
#include "worlds/perception/presence.h"
#include "worlds/perception/sensor.h"
#include "worlds/sides/vocabulary.h"
#include "worlds/vocabulary.h"

enum { ID, WHOSE, AGAINST, HIT, DISABLE, EVERY, MOST, USED, LUCK, FIELDS };

static const struct uavs_field fields[FIELDS] = {
    [ID] = {"id", "its name, and that of its modules", .type = UAVS_ID, .required = true},
    [WHOSE] = {"for", "the groups or sides whose members make attempts", UAVS_COMPANY_TYPE,
               .required = true},
    [AGAINST] = {"against", "those that they make them on; by default the other sides",
                 UAVS_COMPANY_TYPE},
    [HIT] = {"hit", "the chance that an attempt hits by range, as \"0 80%, 50m 0\"",
             .type = UAVS_TEXT, .required = true},
    [DISABLE] = {"disable", "the chance that a hit disables by range; by default it always does",
                 .type = UAVS_TEXT},
    [EVERY] = {"every", "the time between a member's attempts", UAVS_SPAN, .fallback = "1s"},
    [MOST] = {"attempts", "how many each member can make", .role = UAVS_PARAMETER,
              .type = UAVS_WHOLE, .fallback = "1000000000", .max = 1e9},
    [USED] = {"used", "its attempts so far", .role = UAVS_OUTPUT, .type = UAVS_WHOLE},
    [LUCK] = {"luck", "draws the phase and the outcomes", .role = UAVS_STATE, .type = UAVS_STREAM},
};

/* An effector's setup. */
struct effector {
    const struct uavs_module *presence, *contacts;
    struct uavs_company targets;
    struct uavs_point_pairs hit, disable;
};

/* The world's fields are its metrics. */
enum { ATTEMPTS, HITS, DISABLED, FIRST };

#define COUNTER .role = UAVS_STATE, .type = UAVS_WHOLE

static const struct uavs_field world_fields[] = {
    [ATTEMPTS] = {"attempts", "so far", COUNTER},
    [HITS] = {"hits", "so far", COUNTER},
    [DISABLED] = {"disabled", "entities, so far", COUNTER},
    [FIRST] = {"first", "when the first of them was, from any fork", .role = UAVS_STATE,
               .unit = "s"},
};

static const struct uavs_metric metrics[] = {
    [ATTEMPTS] = {"attempts", .help = "those made, on false alarms too", .whole = true},
    [HITS] = {"hits", .help = "those that hit", .whole = true},
    [DISABLED] = {"disabled", .help = "the entities that they took out of action", .whole = true},
    [FIRST] = {"disable_s", .unit = "s", .help = "when that first happened"},
};

/* Returns the outcome, in words. */
static const char *resolve(const struct uavs_self *self, struct uavs_vec3 from_m,
                           const struct uavs_self *target)
{
    const struct effector *effector = self->module->setup;
    struct uavs_self world = uavs_world_self(self->state, self->module->world);
    if (!target->lane || !uavs_presence_is_active(target)) {
        return "it is gone";
    }
    struct uavs_vec3 to_m = uavs_presence_place_m(target);
    if (uavs_site_blocks(self->state->graph->site, from_m, to_m)) {
        return "blocked";
    }
    double range_m = uavs_length(uavs_sub(to_m, from_m));
    struct uavs_rng rng = uavs_get_stream(self, LUCK);
    double hit_draw = uavs_rng_uniform(&rng), disable_draw = uavs_rng_uniform(&rng);
    uavs_put_stream(self, LUCK, rng);
    if (hit_draw >= uavs_chance_at(&effector->hit, range_m)) {
        return "missed";
    }
    uavs_increase(&world, HITS, 1);
    if (effector->disable.count > 0 &&
        disable_draw >= uavs_chance_at(&effector->disable, range_m)) {
        return "hit";
    }
    if (uavs_presence_disable(target)) {
        if (!uavs_is(&world, DISABLED)) {
            uavs_put(&world, FIRST, uavs_seconds(self->now_ns - self->state->fork.time_ns));
        }
        uavs_increase(&world, DISABLED, 1);
    }
    return "disabled";
}

static void attempt(const struct uavs_self *self, struct uavs_vec3 from_m)
{
    const struct effector *effector = self->module->setup;
    struct uavs_self table = uavs_sibling(self, effector->contacts);
    const struct uavs_sighting *contact = uavs_contact_nearest(&table, &effector->targets, from_m);
    if (!contact) {
        return;
    }
    double range_m = uavs_length(uavs_sub(uavs_sighting_reckon(contact, self->now_ns), from_m));
    if (uavs_chance_at(&effector->hit, range_m) == 0) {
        return;
    }
    struct uavs_self world = uavs_world_self(self->state, self->module->world);
    uavs_increase(&world, ATTEMPTS, 1);
    uavs_increase(self, USED, 1);
    if (!contact->real) {
        uavs_note(self, "attempt", "%s on a false alarm", self->module->id);
        return;
    }
    const struct uavs_module *presence = uavs_company_find(&effector->targets, contact->system);
    struct uavs_self target = uavs_self_of(self->state, presence, contact->handle);
    const char *outcome = resolve(self, from_m, &target);
    uavs_note(self, "attempt", "%s on %s at %.1f m: %s", self->module->id,
              uavs_member_name(presence->system, contact->handle.member).text, range_m, outcome);
}

static void start(const struct uavs_self *self)
{
    uavs_post_phase(self, LUCK, uavs_get(self, EVERY));
}

static void on_timer(const struct uavs_self *self, const struct uavs_event *event)
{
    (void)event;
    const struct effector *effector = self->module->setup;
    struct uavs_self own = uavs_sibling(self, effector->presence);
    if (!uavs_presence_is_active(&own)) {
        return;
    }
    if (uavs_get(self, USED) < uavs_get(self, MOST)) {
        attempt(self, uavs_presence_place_m(&own));
    }
    uavs_post(self, self, UAVS_TIMER, self->now_ns + uavs_ns(uavs_get(self, EVERY)), 0, 0);
}

const struct uavs_kind uavs_effector_kind = {
    .name = "effector",
    .help = "makes an entity's attempts; its id is that of its <encounter>",
    UAVS_FIELDS(fields),
    .internal = true,
    .start = start,
    .event = on_timer,
};

static void count_afresh(const struct uavs_self *self)
{
    for (int field = ATTEMPTS; field <= FIRST; field++) {
        uavs_put(self, field, 0);
    }
}

static void measure(const struct uavs_batch *batch, double *values)
{
    struct uavs_self self = uavs_world_self(batch->state, batch->module);
    for (int field = ATTEMPTS; field <= FIRST; field++) {
        values[field] = uavs_get(&self, field);
    }
    values[FIRST] = values[DISABLED] > 0 ? values[FIRST] : NAN;
}

const struct uavs_kind uavs_outcomes_kind = {
    .name = "outcomes",
    .help = "the world that counts an encounter's attempts",
    UAVS_FIELDS(world_fields),
    UAVS_METRICS(metrics),
    .is_world = true,
    .internal = true,
    .fork = count_afresh,
    .measure = measure,
};

/* Has the group's motors, legs and antennas stop when a member is disabled. */
static enum uavs_status expose(struct uavs_builder *builder, struct uavs_system *system)
{
    struct uavs_connection wire = {system, "presence.disabled", .feedback = true, .stock = true};
    for (size_t m = 0; m < system->nmodules; m++) {
        const struct uavs_module *module = system->modules[m];
        bool is_antenna = module->kind == &uavs_antenna_kind;
        if (is_antenna || uavs_words_find("arbiter walker", module->id) >= 0) {
            wire.to = uavs_arena_printf(builder->arena, "%s.%s", module->id,
                                        is_antenna ? "down" : "disabled");
            wire.feedback = !is_antenna;
            UAVS_TRY(uavs_build_wire(builder, wire));
        }
    }
    return UAVS_OK;
}

static enum uavs_status equip(struct uavs_builder *builder, const struct uavs_node *node,
                              struct effector shared, struct uavs_module *world)
{
    struct uavs_system *system = shared.presence->system;
    struct uavs_module *module, *contacts;
    struct effector *effector = uavs_arena_alloc(builder->arena, 1, sizeof *effector);
    UAVS_TRY(effector ? uavs_check_informed(builder, node, system, UAVS_ANY_NEWS)
                      : uavs_no_memory(builder->err));
    UAVS_TRY(uavs_build_contacts(builder, system, &contacts));
    UAVS_TRY(uavs_read_others(builder, node, &fields[AGAINST], system, &shared.targets));
    for (size_t i = 0; i < shared.targets.count; i++) {
        UAVS_TRY(expose(builder, shared.targets.presences[i]->system));
    }
    UAVS_TRY(uavs_build_named(builder, node, system, &uavs_effector_kind, &module));
    *effector = shared;
    effector->contacts = contacts;
    module->setup = effector;
    module->world = world;
    return UAVS_OK;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_company actors = {0};
    struct effector shared = {0};
    struct uavs_module *world;
    UAVS_TRY(uavs_read_bearers(builder, node, &uavs_effector_kind, &actors));
    UAVS_TRY(uavs_read_chances(builder, node, &fields[HIT], &shared.hit));
    if (uavs_node_attribute(node, fields[DISABLE].name)) {
        UAVS_TRY(uavs_read_chances(builder, node, &fields[DISABLE], &shared.disable));
    }
    UAVS_TRY(uavs_build_world(builder, &uavs_outcomes_kind, node, &world));
    for (size_t i = 0; i < actors.count; i++) {
        shared.presence = actors.presences[i];
        UAVS_TRY(equip(builder, node, shared, world));
    }
    return UAVS_OK;
}

const struct uavs_element uavs_encounter_element = {
    .name = "encounter",
    .help = "attempts to take contacts out of action, decided by your tables of chances by range",
    UAVS_FIELDS(fields),
    .top = true,
    .phase = UAVS_TRAFFIC,
    .build = build,
};
