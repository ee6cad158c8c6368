/* What a feed at the run needs in the model: its modules, its fields and the names of its columns.
 */
#include "base/nearest.h"
#include "engine/entity.h"
#include "extend/helm.h"
#include "extend/mail.h"
#include "extend/nodes/cargo.h"
#include "extend/rangefinder.h"
#include "worlds/obstacle.h"

static const struct uavs_field liaison_fields[] = {
    {"obeyed", "commands from nodes", .role = UAVS_STATE, .type = UAVS_WHOLE},
};

const struct uavs_kind uavs_liaison_kind = {
    .name = "liaison",
    .help = "counts a vehicle's commands, so that a node can tell whether its senses follow one",
    UAVS_FIELDS(liaison_fields),
    .internal = true,
};

static enum uavs_status refuse_end(struct uavs_builder *builder, const struct uavs_node_feed *feed,
                                   const char *lack)
{
    return uavs_fail(builder->err, UAVS_EINPUT, feed->where,
                     "feed %s: %s %s; give it fields, or another end", feed->id, feed->system->name,
                     lack);
}

static bool is_obstacle(const struct uavs_system *system)
{
    return system->modules[0]->kind == &uavs_obstacle_kind;
}

static enum uavs_status fit_helm(struct uavs_builder *builder, struct uavs_node_feed *feed)
{
    struct uavs_system *system = feed->system;
    if (feed->cargo == UAVS_CARRIES_COMMANDS && !uavs_system_module(system, "plan")) {
        return refuse_end(builder, feed, "takes no commands");
    }
    if (is_obstacle(system)) {
        return refuse_end(builder, feed, "has no senses");
    }
    UAVS_TRY(uavs_build_helm(builder, system, feed->where, &feed->module));
    const struct uavs_kind *kind = &uavs_liaison_kind;
    struct uavs_module *liaison = uavs_system_module(system, kind->name);
    if (!liaison || liaison->kind != kind) {
        UAVS_TRY(uavs_build_module(builder, system, kind->name, kind, feed->where, &liaison));
    }
    feed->liaison = liaison;
    feed->rangefinder = feed->cargo == UAVS_CARRIES_SENSES ? uavs_rangefinder_of(system) : NULL;
    return UAVS_OK;
}

static enum uavs_status fit_puppet(struct uavs_builder *builder, struct uavs_node_feed *feed)
{
    if (is_obstacle(feed->system)) {
        feed->module = feed->system->modules[0];
        return UAVS_OK;
    }
    struct uavs_module *dynamics = uavs_system_module(feed->system, "dynamics");
    feed->module = dynamics;
    return dynamics ? uavs_replace_kind(builder, dynamics, &uavs_puppet_kind)
                    : refuse_end(builder, feed, "cannot move");
}

static bool can_tap(const struct uavs_node_feed *feed, const struct uavs_field *field)
{
    return feed->to == UAVS_THE_RUN ? field->role == UAVS_INPUT
                                    : field->role != UAVS_SETTING && field->type != UAVS_STREAM;
}

static enum uavs_status find_tap(struct uavs_builder *builder, const struct uavs_node_feed *feed,
                                 const char *wanted, struct uavs_tap *tap)
{
    struct uavs_nearest nearest = {.wanted = wanted};
    for (size_t m = 0; m < feed->system->nmodules; m++) {
        const struct uavs_module *module = feed->system->modules[m];
        for (size_t f = 0; f < module->kind->nfields; f++) {
            if (!can_tap(feed, &module->kind->fields[f])) {
                continue;
            }
            uavs_text_clear(&builder->scratch);
            uavs_text_printf(&builder->scratch, "%s.%s", module->id, module->kind->fields[f].name);
            if (strcmp(uavs_text_of(&builder->scratch), wanted) == 0) {
                *tap = (struct uavs_tap){module, (int)f};
                return UAVS_OK;
            }
            uavs_nearest_offer(&nearest, uavs_text_of(&builder->scratch));
        }
    }
    return uavs_fail(builder->err, UAVS_EINPUT, feed->where, "feed %s: %s has no %s \"%s\"; %s",
                     feed->id, feed->system->name, feed->to == UAVS_THE_RUN ? "input" : "field",
                     wanted, nearest.offered ? uavs_nearest_hint(&nearest) : "it has none");
}

static enum uavs_status find_taps(struct uavs_builder *builder, struct uavs_node_feed *feed)
{
    for (struct uavs_words words = {.rest = feed->fields}; uavs_words_next(&words);) {
        const char *wanted = uavs_arena_bytes(builder->arena, words.word, words.length);
        struct uavs_tap *tap = UAVS_APPEND(builder->arena, feed->taps, feed->ntaps);
        UAVS_TRY(wanted && tap ? find_tap(builder, feed, wanted, tap)
                               : uavs_no_memory(builder->err));
    }
    return feed->ntaps > 0 && feed->ntaps <= UAVS_MOST_TAPS
               ? UAVS_OK
               : uavs_fail(builder->err, UAVS_EINPUT, feed->where,
                           "feed %s has %zu fields; give it from 1 to %d", feed->id, feed->ntaps,
                           UAVS_MOST_TAPS);
}

static const struct uavs_field *field_of(struct uavs_tap tap)
{
    return &tap.module->kind->fields[tap.field];
}

/* Makes `output` the source of the tapped input, in place of its stock one. */
static enum uavs_status supply(struct uavs_builder *builder, const struct uavs_node_feed *feed,
                               struct uavs_tap tap, struct uavs_field *output)
{
    const struct uavs_field *input = field_of(tap);
    struct uavs_arena *arena = builder->arena;
    *output = *input;
    output->name = uavs_arena_printf(arena, "%s-%s", tap.module->id, input->name);
    output->role = UAVS_OUTPUT;
    output->required = output->watched = false;
    struct uavs_connection wire = {
        feed->system,
        output->name ? uavs_arena_printf(arena, "%s.%s", feed->id, output->name) : NULL,
        uavs_arena_printf(arena, "%s.%s", tap.module->id, input->name), .where = feed->where};
    return wire.from && wire.to ? uavs_build_wire(builder, wire) : uavs_no_memory(builder->err);
}

/* The values are held by a module of the feed's name, whose kind has an output for each. */
static enum uavs_status fit_supplier(struct uavs_builder *builder, struct uavs_node_feed *feed)
{
    if (uavs_system_module(feed->system, feed->id)) {
        return uavs_fail(builder->err, UAVS_EINPUT, feed->where,
                         "feed %s adds a module of that name to %s, which has one; give the feed "
                         "another id",
                         feed->id, feed->system->name);
    }
    UAVS_TRY(find_taps(builder, feed));
    struct uavs_kind *kind = uavs_arena_alloc(builder->arena, 1, sizeof *kind);
    struct uavs_field *outputs = uavs_arena_alloc(builder->arena, feed->ntaps, sizeof *outputs);
    if (!kind || !outputs) {
        return uavs_no_memory(builder->err);
    }
    for (size_t i = 0; i < feed->ntaps; i++) {
        UAVS_TRY(supply(builder, feed, feed->taps[i], &outputs[i]));
    }
    *kind = (struct uavs_kind){"supplier", "holds the values that a node has sent", outputs,
                               feed->ntaps, .internal = true};
    struct uavs_module *module;
    UAVS_TRY(uavs_build_module(builder, feed->system, feed->id, kind, feed->where, &module));
    feed->module = module;
    return UAVS_OK;
}

enum uavs_status uavs_cargo_build(struct uavs_builder *builder, struct uavs_node_feed *feed)
{
    if (feed->cargo == UAVS_CARRIES_SENSES || feed->cargo == UAVS_CARRIES_COMMANDS) {
        return fit_helm(builder, feed);
    }
    if (feed->cargo == UAVS_CARRIES_MAIL) {
        return is_obstacle(feed->system)
                   ? refuse_end(builder, feed, "has no radio")
                   : uavs_build_mailbox(builder, feed->system, NULL, feed->where, &feed->module);
    }
    if (feed->from == UAVS_THE_RUN) {
        return UAVS_OK;
    }
    if (feed->member != UAVS_ALL_MEMBERS && feed->system->count > 1) {
        return uavs_fail(builder->err, UAVS_EINPUT, feed->where,
                         "feed %s changes modules that all of %s share; send it to them all, or "
                         "give %s a swarm of its own",
                         feed->id, feed->system->name, feed->to_name);
    }
    return feed->cargo == UAVS_CARRIES_MOTION ? fit_puppet(builder, feed) : UAVS_OK;
}

enum uavs_status uavs_cargo_complete(struct uavs_builder *builder, struct uavs_node_feed *feed)
{
    return feed->cargo == UAVS_CARRIES_VALUES && feed->to == UAVS_THE_RUN
               ? fit_supplier(builder, feed)
               : UAVS_OK;
}

static void name_columns(const struct uavs_node_feed *feed, struct uavs_text *names)
{
    static const char *const fixed[] = {[UAVS_CARRIES_SENSES] = UAVS_SENSES_COLUMNS,
                                        [UAVS_CARRIES_COMMANDS] = UAVS_COMMANDS_COLUMNS,
                                        [UAVS_CARRIES_MOTION] = UAVS_MOTION_COLUMNS,
                                        [UAVS_CARRIES_VALUES] = ""};
    uavs_text_clear(names);
    uavs_text_printf(names, "member%s", fixed[feed->cargo]);
    for (size_t i = 0; feed->rangefinder && i < uavs_rangefinder_beams(feed->rangefinder); i++) {
        uavs_text_printf(names, " range_m.%zu", i);
    }
    for (size_t t = 0; t < feed->ntaps; t++) {
        const struct uavs_field *field = field_of(feed->taps[t]);
        for (size_t i = 0; i < uavs_field_width(field); i++) {
            uavs_text_printf(names, " %s.%s", feed->taps[t].module->id, field->name);
            if (uavs_field_width(field) > 1) {
                uavs_text_printf(names, ".%zu", i);
            }
        }
    }
}

enum uavs_status uavs_cargo_review(struct uavs_builder *builder, struct uavs_node_feed *feed)
{
    if (feed->cargo == UAVS_CARRIES_MAIL) {
        return feed->from == UAVS_THE_RUN ? uavs_letters_review(builder, feed) : UAVS_OK;
    }
    UAVS_TRY(feed->fields && feed->from == UAVS_THE_RUN ? find_taps(builder, feed) : UAVS_OK);
    name_columns(feed, &builder->scratch);
    feed->columns = uavs_arena_text(builder->arena, uavs_text_of(&builder->scratch));
    if (!feed->columns || builder->scratch.failed) {
        return uavs_no_memory(builder->err);
    }
    feed->ncolumns = uavs_words_count(feed->columns);
    size_t rows = feed->member == UAVS_ALL_MEMBERS ? feed->system->count : 1;
    if (feed->from == UAVS_THE_RUN &&
        rows * feed->ncolumns * sizeof(double) > UAVS_LARGEST_PAYLOAD) {
        return uavs_fail(builder->err, UAVS_EINPUT, feed->where,
                         "a message of feed %s would be over 16 MiB; give it fewer fields, or "
                         "split %s",
                         feed->id, feed->system->name);
    }
    return UAVS_OK;
}
