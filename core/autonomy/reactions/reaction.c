/* <reaction>: reads its trigger and its steps, and gives each of its swarms a reflex. */
#include "autonomy/reactions/reaction.h"

#include "autonomy/steps.h"
#include "base/hash.h"
#include "base/nearest.h"
#include "worlds/perception/contacts.h"
#include "worlds/radio/parcel.h"

enum { ID = PACE_FIELDS, WHOSE, ON, THEN, PRIORITY, OF, SOUND, AGAIN, FLOW, WATCH, NUMBER };
enum { BELOW = NUMBER + 1, ABOVE, SHARED, FIELDS = SHARED + REFLEX_ATTRIBUTES };

static const struct uavs_field fields[FIELDS] = {
    UAVS_PACE_ROWS,
    [ID] = {"id", "its name, and that of its modules", .type = UAVS_ID, .required = true},
    [WHOSE] = {"for", "the swarms that have it", .type = UAVS_REFERENCES, .choices = "swarm",
               .required = true},
    [ON] = {"on", "what triggers it", .type = UAVS_CHOICE, .required = true,
            .choices = "detection report message timer threshold"},
    [THEN] = {"then", "what follows its steps", .type = UAVS_CHOICE, .choices = "resume wait end",
              .fallback = "resume"},
    [PRIORITY] = {"priority", "it interrupts a reaction only of a lower one", .type = UAVS_WHOLE,
                  .fallback = "0", .min = -1e6, .max = 1e6},
    [OF] = {"of", "of a detection or report: the groups that count; by default all",
            UAVS_COMPANY_TYPE},
    [SOUND] = {"sound", "likewise: only a sound of this class counts", .type = UAVS_ID},
    [AGAIN] = {"again", "likewise: fresh news of a contact that it has answered counts too",
               .type = UAVS_FLAG, .fallback = "false"},
    [FLOW] = {"flow", "of a message: the flow that brings it", .type = UAVS_REFERENCE,
              .choices = "flow"},
    [WATCH] = {"watch", "of a threshold: an output, as MODULE.FIELD", .type = UAVS_TEXT},
    [NUMBER] = {"number", "which of that output's numbers, from 1", .type = UAVS_WHOLE, .min = 1,
                .max = UAVS_WIDEST},
    [BELOW] = {"below", "it reacts when that falls below this", .type = UAVS_TEXT},
    [ABOVE] = {"above", "it reacts when that rises above this", .type = UAVS_TEXT},
    UAVS_REFLEX_ROWS(SHARED),
};

/* By trigger: the attributes that only it may have, and those of which it needs one. */
static const struct {
    const char *own, *needed, *remedy;
} usage[] = {
    [UAVS_ON_DETECTION] = {.own = "of sound again"},
    [UAVS_ON_REPORT] = {.own = "of sound again"},
    [UAVS_ON_MESSAGE] = {"flow", "flow", "flow"},
    [UAVS_ON_TIMER] = {"at every", "at every", "at, every or both"},
    [UAVS_ON_THRESHOLD] = {"watch number below above", "below above", "below, above or both"},
};

static enum uavs_status check_usage(struct uavs_builder *builder, const struct uavs_node *node,
                                    const struct uavs_value *on)
{
    size_t trigger = (size_t)on->number[0];
    bool complete = !usage[trigger].needed;
    for (int f = OF; f < SHARED + REFLEX_TIMES; f++) {
        const char *text = uavs_node_text(node, fields[f].name);
        if (text && uavs_words_find(usage[trigger].own, fields[f].name) < 0) {
            return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                             "a <reaction> on=\"%s\" takes no %s; remove it", on->text,
                             fields[f].name);
        }
        complete |= text && uavs_words_find(usage[trigger].needed, fields[f].name) >= 0;
    }
    return complete ? UAVS_OK
                    : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                                "a <reaction> on=\"%s\" would never take place; give it %s",
                                on->text, usage[trigger].remedy);
}

static enum uavs_status find_output(struct uavs_builder *builder, const struct uavs_node *node,
                                    const char *name, struct uavs_reflex *reflex)
{
    const struct uavs_system *swarm = reflex->plan->system;
    struct uavs_nearest nearest = {.wanted = name};
    for (size_t m = 0; m < swarm->nmodules; m++) {
        const struct uavs_module *module = swarm->modules[m];
        for (int f = 0; f < (int)module->kind->nfields; f++) {
            const struct uavs_field *field = &module->kind->fields[f];
            if (field->role != UAVS_OUTPUT) {
                continue;
            }
            const char *own = uavs_arena_printf(builder->arena, "%s.%s", module->id, field->name);
            if (!own) {
                return uavs_no_memory(builder->err);
            }
            if (strcmp(own, name) == 0) {
                reflex->watched = module;
                reflex->field = f;
                return UAVS_OK;
            }
            uavs_nearest_offer(&nearest, own);
        }
    }
    return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                     "<reaction> watch: %s has no output \"%s\"; %s", swarm->name, name,
                     uavs_nearest_hint(&nearest));
}

static enum uavs_status read_threshold(struct uavs_builder *builder, const struct uavs_node *node,
                                       const struct uavs_value *values, struct uavs_reflex *reflex)
{
    if (!values[WATCH].given) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "this <reaction> has nothing to watch; give it one, such as "
                         "watch=\"battery.level\"");
    }
    UAVS_TRY(find_output(builder, node, values[WATCH].text, reflex));
    const struct uavs_field *output = &reflex->watched->kind->fields[reflex->field];
    size_t width = uavs_field_width(output);
    reflex->number = values[NUMBER].given ? (size_t)values[NUMBER].number[0] - 1 : 0;
    if (values[NUMBER].given ? reflex->number >= width : width > 1) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<reaction> watch: %s has %zu number%s; choose with number, from 1",
                         values[WATCH].text, width, width > 1 ? "s" : "");
    }
    const struct uavs_field limit_fields[] = {{"below", .unit = output->unit},
                                              {"above", .unit = output->unit}};
    struct uavs_value limits[2];
    UAVS_TRY(UAVS_READ(builder, node, limit_fields, limits));
    reflex->least = limits[0].given ? limits[0].number[0] : -INFINITY;
    reflex->most = limits[1].given ? limits[1].number[0] : INFINITY;
    return reflex->least <= reflex->most
               ? UAVS_OK
               : uavs_fail(
                     builder->err, UAVS_EINPUT, node->where,
                     "every value is below %s or above %s; swap the limits of this <reaction>",
                     limits[0].text, limits[1].text);
}

static bool is_made(const struct uavs_spec *spec, const char *class)
{
    UAVS_EACH_CHILD (node, spec->root) {
        const char *own = strcmp(node->name, "sound") == 0 ? uavs_node_text(node, "class") : NULL;
        if (own && strcmp(own, class) == 0) {
            return true;
        }
    }
    return false;
}

static enum uavs_status notice_contacts(struct uavs_builder *builder, const struct uavs_node *node,
                                        const struct uavs_value *values, struct uavs_module *module)
{
    struct uavs_reflex *reflex = (struct uavs_reflex *)module->setup;
    struct uavs_module *table;
    int news = reflex->trigger == UAVS_ON_REPORT ? UAVS_REPORTED : UAVS_DETECTED;
    UAVS_TRY(uavs_check_informed(builder, node, module->system, 1 << news));
    UAVS_TRY(uavs_build_contacts(builder, module->system, &table));
    if (values[OF].given && *values[OF].text) {
        UAVS_TRY(uavs_read_company(builder, values[OF].text, &reflex->subjects));
    }
    if (values[SOUND].given && !is_made(builder->spec, values[SOUND].text)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<reaction> sound: no <sound> has the class \"%s\"; add one",
                         values[SOUND].text);
    }
    reflex->contacts = table;
    reflex->sound = values[SOUND].given ? uavs_hash_text(0, values[SOUND].text) : 0;
    reflex->again = values[AGAIN].number[0] != 0;
    return uavs_contacts_subscribe(builder, table, module);
}

static enum uavs_status listen_to(struct uavs_builder *builder, const char *id,
                                  const struct uavs_module *module)
{
    struct uavs_port *inbox = NULL;
    if (*id) {
        struct uavs_system *flow;
        UAVS_TRY(uavs_spec_find(builder->spec, "flow", id) ? uavs_built_system(builder, id, &flow)
                                                           : UAVS_EINPUT);
        inbox = uavs_inbox_of(flow->modules[0], module->system);
    }
    return inbox ? uavs_port_add_client(builder, inbox,
                                        (struct uavs_client){module, .listen = uavs_reflex_hear})
                 : uavs_fail(builder->err, UAVS_EINPUT, module->where,
                             "<reaction> flow: \"%s\" does not go to %s; name one that does", id,
                             module->system->name);
}

static enum uavs_status equip(struct uavs_builder *builder, const struct uavs_node *node,
                              const struct uavs_value *values, struct uavs_system *swarm,
                              struct uavs_module *world)
{
    static const enum uavs_action lasts[] = {UAVS_RESUME, UAVS_WAIT, UAVS_END};
    struct uavs_module *module;
    struct uavs_reflex *reflex = uavs_arena_alloc(builder->arena, 1, sizeof *reflex);
    UAVS_TRY(reflex ? uavs_build_named(builder, node, swarm, &uavs_reflex_kind, &module)
                    : uavs_no_memory(builder->err));
    *reflex = (struct uavs_reflex){
        (enum uavs_trigger)values[ON].number[0], lasts[(size_t)values[THEN].number[0]],
        values[PRIORITY].number[0], .plan = uavs_system_module(swarm, "plan")};
    module->setup = reflex;
    module->world = world;
    UAVS_TRY(uavs_read_steps(builder, node, swarm, reflex->last, &reflex->steps));
    struct uavs_connection after = {swarm, "plan", module->id, .orders_only = true,
                                    .where = node->where};
    UAVS_TRY(uavs_build_wire(builder, after));
    switch (reflex->trigger) {
    case UAVS_ON_MESSAGE:
        return listen_to(builder, values[FLOW].text, module);
    case UAVS_ON_THRESHOLD:
        UAVS_TRY(read_threshold(builder, node, values, reflex));
        after.from = reflex->watched->id;
        return uavs_build_wire(builder, after);
    case UAVS_ON_TIMER:
        return UAVS_OK;
    default:
        return notice_contacts(builder, node, values, module);
    }
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[SHARED];
    struct uavs_module *world;
    UAVS_TRY(uavs_read(builder, node, fields, SHARED, values));
    UAVS_TRY(check_usage(builder, node, &values[ON]));
    UAVS_TRY(uavs_build_world(builder, &uavs_reflex_count_kind, node, &world));
    for (struct uavs_words words = {.rest = values[WHOSE].text}; uavs_words_next(&words);) {
        const char *id = uavs_arena_bytes(builder->arena, words.word, words.length);
        struct uavs_system *swarm;
        UAVS_TRY(id ? UAVS_OK : uavs_no_memory(builder->err));
        UAVS_TRY(uavs_spec_find(builder->spec, "swarm", id) ? uavs_built_system(builder, id, &swarm)
                                                            : UAVS_EINPUT);
        UAVS_TRY(equip(builder, node, values, swarm, world));
    }
    return UAVS_OK;
}

const struct uavs_element uavs_reaction_element = {
    .name = "reaction",
    .help = "steps that interrupt a plan on a detection, report, message, timer or threshold",
    UAVS_FIELDS(fields),
    .children = UAVS_STEPS,
    .top = true,
    .phase = UAVS_TRAFFIC,
    .build = build,
};
