#include "store/snapshot/parts.h"

#include <inttypes.h>

#include "base/text.h"

static const char *const role_names[] = {
    [UAVS_SETTING] = "setting", [UAVS_PARAMETER] = "parameter", [UAVS_INPUT] = "input",
    [UAVS_OUTPUT] = "output",   [UAVS_STATE] = "state",
};

/* Gives "" for a text that found no memory, so that one check at the end is enough. */
static const char *kept(struct uavs_parts *parts, const char *text)
{
    parts->failed |= !text;
    return text ? text : "";
}

#define FORMAT(parts, ...) kept(parts, uavs_arena_printf(&(parts)->arena, __VA_ARGS__))

/* A name as one step of an HDF5 path. */
static const char *step_of(struct uavs_parts *parts, const char *name)
{
    struct uavs_text step = {0};
    for (const char *at = name; *at; at++) {
        bool is_special = *at == '/' || *at == '%' || (*at == '.' && at == name);
        uavs_text_printf(&step, is_special ? "%%%02X" : "%c", *at);
    }
    parts->failed |= step.failed;
    const char *copy = FORMAT(parts, "%s", uavs_text_of(&step));
    uavs_text_free(&step);
    return copy;
}

static void keep_fact(struct uavs_parts *parts, struct uavs_fact added)
{
    struct uavs_fact *fact =
        UAVS_APPEND(&parts->arena, parts->structure.items, parts->structure.count);
    parts->failed |= !fact;
    if (fact) {
        *fact = added;
    }
}

static void add_fact(struct uavs_parts *parts, const char *name, const char *value)
{
    keep_fact(parts, (struct uavs_fact){name, value, .rigid = false});
}

static void add_rigid_fact(struct uavs_parts *parts, const char *name, const char *value)
{
    keep_fact(parts, (struct uavs_fact){name, value, .rigid = true});
}

static void add_part(struct uavs_parts *parts, struct uavs_part part)
{
    struct uavs_part *added = UAVS_APPEND(&parts->arena, parts->parts, parts->nparts);
    parts->failed |= !added;
    if (added) {
        *added = part;
    }
}

/* Adds to the latest part. */
static void add_column(struct uavs_parts *parts, struct uavs_stored_column about, size_t offset)
{
    if (parts->failed) {
        return;
    }
    struct uavs_part *part = &parts->parts[parts->nparts - 1];
    struct uavs_part_column *column = UAVS_APPEND(&parts->arena, part->columns, part->ncolumns);
    parts->failed |= !column;
    if (column) {
        *column = (struct uavs_part_column){about, offset};
    }
}

static void add_field(struct uavs_parts *parts, const struct uavs_field *field, const char *suffix,
                      size_t offset)
{
    size_t width = uavs_field_width(field);
    for (size_t i = 0; i < width; i++) {
        struct uavs_stored_column about = {
            .name = width > 1 ? FORMAT(parts, "%s%s.%zu", field->name, suffix, i)
                              : FORMAT(parts, "%s%s", field->name, suffix),
            .unit = uavs_field_unit(field),
            .type = field->type == UAVS_STREAM ? UAVS_STORED_WHOLE : UAVS_STORED_REAL,
            .choices = field->type == UAVS_CHOICE ? field->choices : NULL,
        };
        add_column(parts, about, offset + i * UAVS_LANES);
    }
}

static void add_shadows(struct uavs_parts *parts, const struct uavs_module *module,
                        const struct uavs_shadow *shadows, size_t count, const char *suffix)
{
    for (size_t i = 0; i < count; i++) {
        if (shadows[i].module == module) {
            add_field(parts, &module->kind->fields[shadows[i].field], suffix, shadows[i].copy);
        }
    }
}

static const char *describe_setting(struct uavs_parts *parts, const struct uavs_field *field,
                                    const struct uavs_value *value)
{
    if (field->type > UAVS_LIST) {
        return FORMAT(parts, "set to \"%s\"", value->text ? value->text : "");
    }
    const char *text = "set to";
    for (size_t i = 0; i < (field->type == UAVS_LIST ? value->count : uavs_field_width(field));
         i++) {
        text = FORMAT(parts, "%s %s", text, uavs_digits(value->number[i]).text);
    }
    return text;
}

static const char *describe_field(struct uavs_parts *parts, const struct uavs_module *module,
                                  size_t f)
{
    const struct uavs_field *field = &module->kind->fields[f];
    const struct uavs_link *link = &module->links[f];
    if (field->role == UAVS_SETTING) {
        return describe_setting(parts, field, &module->values[f]);
    }
    if (link->module) {
        return FORMAT(parts, "%s from %s.%s", link->feedback ? "feedback" : "input",
                      link->module->id, link->module->kind->fields[link->field].name);
    }
    return FORMAT(parts, "%s of width %zu", role_names[field->role], uavs_field_width(field));
}

/* A record's members have no types, so each is stored as its 64 bits. */
static void add_pool(struct uavs_parts *parts, const struct uavs_state *state, size_t pool,
                     const char *owner, const char *folder)
{
    const struct uavs_pool_type *type = state->pools[pool].type;
    if (type->cache) {
        return;
    }
    const char *title = FORMAT(parts, "%s of %s", type->name, owner);
    add_fact(parts, title, FORMAT(parts, "pool of %zu bytes: %s", type->size, type->columns));
    const char *path = FORMAT(parts, "%s/%s", folder, step_of(parts, type->name));
    add_part(parts, (struct uavs_part){path, .name = title, .pool = pool});
    struct uavs_words names = {.rest = type->columns};
    for (size_t i = 0; i < type->size / sizeof(uint64_t); i++) {
        const char *name = uavs_words_next(&names)
                               ? FORMAT(parts, "%.*s", (int)names.length, names.word)
                               : FORMAT(parts, "word.%zu", i);
        add_column(parts, (struct uavs_stored_column){name, .type = UAVS_STORED_WHOLE}, i);
    }
}

static void add_module(struct uavs_parts *parts, const struct uavs_state *state,
                       const struct uavs_module *module, const char *system_folder)
{
    const struct uavs_system *system = module->system;
    const struct uavs_kind *kind = module->kind;
    const char *name = FORMAT(parts, "%s.%s", system->name, module->id);
    const char *folder = FORMAT(parts, "%s/modules/%s", system_folder, step_of(parts, module->id));
    add_fact(parts, FORMAT(parts, "the period of %s", name),
             FORMAT(parts, "%" PRId64 " ns", module->period_ns));
    add_rigid_fact(parts, name, FORMAT(parts, "%s module", kind->name));
    add_part(parts, (struct uavs_part){FORMAT(parts, "%s/fields", folder), system, .module = module,
                                       .name = name});
    for (size_t f = 0; f < kind->nfields; f++) {
        add_fact(parts, FORMAT(parts, "%s.%s", name, kind->fields[f].name),
                 describe_field(parts, module, f));
        if (uavs_module_holds(module, f) && !module->shares[f]) {
            add_field(parts, &kind->fields[f], "", module->offset[f]);
        }
    }
    add_shadows(parts, module, system->delays, system->ndelays, ".delayed");
    add_shadows(parts, module, system->watches, system->nwatches, ".watched");
    for (size_t i = 0; i < kind->npools; i++) {
        add_pool(parts, state, module->first_pool + i, name, FORMAT(parts, "%s/pools", folder));
    }
}

static void add_system(struct uavs_parts *parts, const struct uavs_state *state,
                       const struct uavs_system *system)
{
    const char *folder = FORMAT(parts, "/systems/%s", step_of(parts, system->name));
    add_rigid_fact(parts, system->name,
                   FORMAT(parts, "system that starts with %zu", system->count));
    add_part(parts, (struct uavs_part){FORMAT(parts, "%s/entities", folder), system,
                                       .is_roster = true, .name = system->name});
    add_column(parts, (struct uavs_stored_column){.name = "serial"}, UAVS_HEADER_SERIAL);
    add_column(parts, (struct uavs_stored_column){.name = "sequence"}, UAVS_HEADER_SEQUENCE);
    for (size_t i = 0; i < system->nmodules; i++) {
        add_module(parts, state, system->modules[i], folder);
    }
}

bool uavs_parts_list(struct uavs_parts *parts, const struct uavs_state *state)
{
    const struct uavs_graph *graph = state->graph;
    *parts = (struct uavs_parts){0};
    add_rigid_fact(parts, "the clock's step", FORMAT(parts, "%" PRId64 " ns", graph->tick_ns));
    for (size_t i = 0; i < graph->nsystems; i++) {
        add_system(parts, state, graph->systems[i]);
    }
    for (size_t i = 0; i < UAVS_ENGINE_POOLS; i++) {
        add_pool(parts, state, graph->npools + i, "the engine", "/engine");
    }
    return !parts->failed;
}

size_t uavs_part_rows(const struct uavs_part *part, const struct uavs_state *state)
{
    return part->system ? state->groups[part->system->index].count : state->pools[part->pool].count;
}

unsigned char *uavs_part_row(const struct uavs_part *part, const struct uavs_state *state,
                             size_t row, bool even_vacant)
{
    if (!part->system) {
        const struct uavs_pool *pool = &state->pools[part->pool];
        return (unsigned char *)uavs_pool_records(pool) + row * pool->type->size;
    }
    double *lane =
        uavs_lane_at(state->groups[part->system->index].blocks, part->system->stride, row);
    return even_vacant || lane[UAVS_HEADER_SERIAL] != 0 ? (unsigned char *)lane : NULL;
}

uint64_t uavs_part_word(const unsigned char *words, const struct uavs_part_column *column)
{
    uint64_t bits = 0;
    if (words) {
        memcpy(&bits, words + column->offset * sizeof bits, sizeof bits);
    }
    return bits;
}
