/* <script>, <arg> and <metric>. Each script gets a kind of its own, whose further fields and
 * metrics are those that it declares, so that draws, branches and tables treat them as any other.
 */
#include <limits.h>

#include "extend/helm.h"
#include "extend/lua/machine.h"
#include "extend/mail.h"
#include "model/directory.h"
#include "model/value.h"

enum { ID, SRC, PERIOD, MEMORY, INSTRUCTIONS, ELEMENT_FIELDS };

static const struct uavs_field script_fields[ELEMENT_FIELDS] = {
    [ID] = {"id", "its name for --set, and a library's for require", .type = UAVS_ID},
    [SRC] = {"src", "a Lua file, relative to this one; or write the Lua inside the element",
             .type = UAVS_TEXT},
    [PERIOD] = {"period", "the time between calls of update", .unit = "s", .fallback = "100ms",
                .min = 1e-6, .max = 1e6},
    [MEMORY] = {"memory", "the most that one member's self may hold, or one call take",
                .type = UAVS_WHOLE, .unit = "B", .fallback = "16MB", .min = 1e4, .max = 1e9},
    [INSTRUCTIONS] = {"instructions", "the most that one member may run in a step of the clock",
                      .type = UAVS_WHOLE, .fallback = "1e7", .min = 1e3, .max = 1e12},
};

enum { NAME, VALUE, ARG_FIELDS };

static const struct uavs_field arg_fields[ARG_FIELDS] = {
    [NAME] = {"name", "what uavs.param calls it", .type = UAVS_ID, .required = true},
    [VALUE] = {"value", "up to 8 quantities, true or false, or any text; use ${...} to vary it",
               .type = UAVS_TEXT, .required = true},
};

enum { TAKE = NAME + 1, UNIT, WORSE, METRIC_FIELDS };

static const struct uavs_field metric_fields[METRIC_FIELDS] = {
    [NAME] = {"name", "what uavs.measure calls it; its column is SWARM.NAME", .type = UAVS_ID,
              .required = true},
    [TAKE] = {"take", "of all members' samples; last is the mean of each one's latest",
              .type = UAVS_CHOICE, .choices = UAVS_TAKE_CHOICES, .fallback = "mean"},
    [UNIT] = {"unit", "of the samples, such as m or s", .type = UAVS_TEXT},
    [WORSE] = {"worse", "which way uavs-stats compare takes for a regression", .type = UAVS_CHOICE,
               .choices = "either more less", .fallback = "either"},
};

/* The script's own kind, as it grows. */
struct draft {
    struct uavs_builder *builder;
    struct uavs_script *script;
    struct uavs_kind *kind;
    struct uavs_field *fields;
    struct uavs_metric *metrics;
    struct uavs_node *args; /* by <arg>: a node that has it as an attribute */
    int nlines;             /* that the chunks have taken */
};

static enum uavs_status add_field(struct draft *draft, const struct uavs_node *node,
                                  struct uavs_field field)
{
    if (!field.name) {
        return uavs_no_memory(draft->builder->err);
    }
    if (uavs_field_find(draft->fields, draft->kind->nfields, field.name) >= 0) {
        return uavs_fail(draft->builder->err, UAVS_EINPUT, node->where,
                         "the <script> already has an <arg> or a <metric> called \"%s\"; choose "
                         "another name",
                         field.name);
    }
    draft->fields[draft->kind->nfields++] = field;
    return UAVS_OK;
}

/* Makes the field one of quantities, if that is what the text holds. */
static void take_quantities(struct uavs_field *field, const char *text, struct uavs_unit_name *unit)
{
    static const char space[] = " \t\r\n";
    struct uavs_quantity quantity;
    size_t count = 0;
    for (text += strspn(text, space); *text; text += strspn(text, space), count++) {
        if (!(text = uavs_quantity_scan(text, &quantity)) || !strchr(space, *text)) {
            return;
        }
        if (!quantity.bare && !*unit->text) {
            uavs_quantity_shown(quantity, unit);
        }
    }
    if (count > 0 && count <= UAVS_WIDEST) {
        *field = (struct uavs_field){
            field->name,   field->help, UAVS_PARAMETER, UAVS_REAL, *unit->text ? unit->text : NULL,
            .width = count};
    }
}

static enum uavs_status add_arg(struct draft *draft, const struct uavs_node *node)
{
    struct uavs_builder *builder = draft->builder;
    struct uavs_value name, value;
    bool drawn = false; /* uavs_configure will see to that */
    size_t texts_used = builder->params->texts_used;
    UAVS_TRY(uavs_read(builder, node, &arg_fields[NAME], 1, &name));
    UAVS_TRY(uavs_value_read(builder->params, node, &arg_fields[VALUE], &value, &builder->scratch,
                             &drawn, builder->err));
    struct uavs_unit_name *unit = uavs_arena_alloc(builder->arena, 1, sizeof *unit);
    struct uavs_attribute *attribute = uavs_arena_alloc(builder->arena, 1, sizeof *attribute);
    if (!unit || !attribute) {
        return uavs_no_memory(builder->err);
    }
    struct uavs_field field = {name.text, "an <arg> of the script", .type = UAVS_TEXT};
    take_quantities(&field, value.text, unit);
    if (uavs_words_find("true false", value.text) >= 0) {
        field.role = UAVS_PARAMETER;
        field.type = UAVS_FLAG;
    }
    /* Another draw could be of another type. */
    builder->model->draws_structure |= builder->params->texts_used > texts_used;
    UAVS_TRY(add_field(draft, node, field));
    *attribute = *uavs_node_attribute(node, arg_fields[VALUE].name);
    attribute->name = name.text;
    attribute->next = NULL;
    draft->args[draft->script->nargs++] =
        (struct uavs_node){node->name, node->where, .attributes = attribute};
    return UAVS_OK;
}

static enum uavs_status add_metric(struct draft *draft, const struct uavs_node *node)
{
    struct uavs_builder *builder = draft->builder;
    struct uavs_value values[METRIC_FIELDS];
    UAVS_TRY(UAVS_READ(builder, node, metric_fields, values));
    const char *name = values[NAME].text, *help = "a <metric> of the script";
    const char *unit = values[UNIT].given && *values[UNIT].text ? values[UNIT].text : NULL;
    struct uavs_unit known;
    const char *end = unit ? uavs_unit_scan(unit, &known) : "";
    if (!end || *end) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<metric> has the unknown unit \"%s\"; use one such as m, s or m/s, or "
                         "none",
                         unit);
    }
    UAVS_TRY(add_field(draft, node, (struct uavs_field){name, help, UAVS_OUTPUT, .unit = unit}));
    UAVS_TRY(add_field(draft, node,
                       (struct uavs_field){uavs_arena_printf(builder->arena, "%s-samples", name),
                                           "how many it has had", UAVS_STATE, .type = UAVS_WHOLE}));
    draft->script->takes[draft->kind->nmetrics] = (enum uavs_take)values[TAKE].number[0];
    draft->metrics[draft->kind->nmetrics++] =
        (struct uavs_metric){name, unit, help, .worse = (enum uavs_worse)values[WORSE].number[0]};
    return UAVS_OK;
}

static enum uavs_status draw_up(struct draft *draft, const struct uavs_node *node)
{
    struct uavs_arena *arena = draft->builder->arena;
    size_t most = 1;
    UAVS_EACH_CHILD (child, node) {
        most++;
    }
    draft->script = uavs_arena_alloc(arena, 1, sizeof *draft->script);
    draft->kind = uavs_arena_alloc(arena, 1, sizeof *draft->kind);
    draft->fields = uavs_arena_alloc(arena, SCRIPT_FIELDS + 2 * most, sizeof *draft->fields);
    draft->metrics = uavs_arena_alloc(arena, most, sizeof *draft->metrics);
    draft->args = uavs_arena_alloc(arena, most, sizeof *draft->args);
    if (!draft->script || !draft->kind || !draft->fields || !draft->metrics || !draft->args ||
        !(draft->script->takes = uavs_arena_alloc(arena, most, sizeof *draft->script->takes))) {
        return uavs_no_memory(draft->builder->err);
    }
    *draft->kind = uavs_script_kind;
    draft->kind->fields =
        memcpy(draft->fields, uavs_script_kind.fields, SCRIPT_FIELDS * sizeof *draft->fields);
    draft->kind->metrics = draft->metrics;
    return UAVS_OK;
}

/* The fields of the <arg> elements come first. */
static enum uavs_status add_children(struct draft *draft, const struct uavs_node *node)
{
    enum uavs_status status = UAVS_OK;
    UAVS_EACH_CHILD (child, node) {
        if (strcmp(child->name, uavs_arg_element.name) == 0) {
            status = uavs_first_failure(status, add_arg(draft, child));
        }
    }
    UAVS_EACH_CHILD (child, node) {
        if (strcmp(child->name, uavs_metric_element.name) == 0) {
            status = uavs_first_failure(status, add_metric(draft, child));
        }
    }
    return status;
}

static enum uavs_status add_chunk(struct draft *draft, const struct uavs_node *node, const char *id)
{
    struct uavs_script *script = draft->script;
    struct uavs_arena *arena = draft->builder->arena;
    const struct uavs_lua_source *source = node->asset;
    const char *label =
        id ? uavs_arena_printf(arena, UAVS_LUA_LABEL "library %.48s", id) : UAVS_LUA_LABEL "script";
    if (!label || !UAVS_APPEND(arena, script->chunks, script->nchunks)) {
        return uavs_no_memory(draft->builder->err);
    }
    /* A text has at most one more line than bytes. */
    if ((size_t)source->lines_above + source->size >= (size_t)(INT_MAX - draft->nlines)) {
        return uavs_fail(draft->builder->err, UAVS_EINPUT, node->where,
                         "a script and the libraries have over 2 GB together; remove some");
    }
    script->chunks[script->nchunks - 1] = (struct uavs_lua_chunk){source, id, label, draft->nlines};
    draft->nlines += source->lines_above + (int)source->size + 1;
    return UAVS_OK;
}

static enum uavs_status add_chunks(struct draft *draft, const struct uavs_node *node)
{
    UAVS_TRY(add_chunk(draft, node, NULL));
    struct uavs_nodes libraries =
        uavs_directory_by_name(draft->builder->spec->directory, node->name);
    for (size_t i = 0; i < libraries.count; i++) {
        const struct uavs_node *library = libraries.items[i];
        const char *id = uavs_node_text(library, "id");
        if (id) {
            /* Loading has reported one that has no Lua. */
            UAVS_TRY(library->asset ? add_chunk(draft, library, id) : UAVS_EINPUT);
        }
    }
    return UAVS_OK;
}

/* A <script> at the top of the scenario. */
static enum uavs_status check_library(struct uavs_builder *builder, const struct uavs_node *node)
{
    bool is_plain = uavs_node_text(node, "id") && !node->children;
    for (int f = PERIOD; f < ELEMENT_FIELDS; f++) {
        is_plain = is_plain && !uavs_node_attribute(node, script_fields[f].name);
    }
    return is_plain ? UAVS_OK
                    : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                                "a <script> outside any swarm or station is a library; give it "
                                "only an id and its Lua, or move it into those who are to run it");
}

static enum uavs_status add_module(struct draft *draft, const struct uavs_node *node,
                                   const struct uavs_value *values)
{
    struct uavs_builder *builder = draft->builder;
    struct uavs_system *system = builder->system;
    struct uavs_script *script = draft->script;
    struct uavs_module *module;
    UAVS_TRY(uavs_build_helm(builder, system, node->where, &script->helm));
    UAVS_TRY(uavs_build_module(builder, system, "script", draft->kind, node->where, &module));
    module->setup = script;
    module->values[SCRIPT_SETTINGS] =
        (struct uavs_value){.count = 3,
                            .number = {values[PERIOD].number[0], values[MEMORY].number[0],
                                       values[INSTRUCTIONS].number[0]}};
    for (size_t i = 0; i < script->nargs; i++) {
        UAVS_TRY(uavs_configure(builder, module, &draft->args[i]));
    }
    UAVS_TRY(uavs_build_wire(builder,
                             (struct uavs_connection){system, "helm", module->id,
                                                      .orders_only = true, .where = node->where}));
    return uavs_build_mailbox(builder, system, module, node->where, &script->mailbox);
}

const struct uavs_lua_source *uavs_script_source(const struct uavs_node *node)
{
    return strcmp(node->name, uavs_script_element.name) == 0 ? node->asset : NULL;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value values[ELEMENT_FIELDS];
    struct draft draft = {.builder = builder};
    const struct uavs_node *first = uavs_node_child(node->parent, node->name);
    if (node->parent == builder->spec->root) {
        return check_library(builder, node);
    }
    if (first != node) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "a second <script>, after the one at %s:%d; keep one, which can require "
                         "the other as a library",
                         first->where.file, first->where.line);
    }
    if (!node->asset) {
        return UAVS_EINPUT; /* Loading has reported it. */
    }
    UAVS_TRY(UAVS_READ(builder, node, script_fields, values));
    UAVS_TRY(draw_up(&draft, node));
    draft.script->period_ns = uavs_ns(values[PERIOD].number[0]);
    draft.script->memory_bytes = (size_t)values[MEMORY].number[0];
    draft.script->instructions = (int64_t)values[INSTRUCTIONS].number[0];
    enum uavs_status status = add_children(&draft, node);
    enum uavs_status loaded = add_chunks(&draft, node);
    loaded = loaded == UAVS_OK ? uavs_lua_audition(draft.script, builder->err) : loaded;
    UAVS_TRY(uavs_first_failure(status, loaded));
    return add_module(&draft, node, values);
}

const struct uavs_element uavs_script_element = {
    .name = "script",
    .help = "a behaviour in Lua, which each member runs for itself; or in <scenario>, a library "
            "for those to require; see uavs-lua(7)",
    UAVS_FIELDS(script_fields),
    .children = "arg metric",
    .top = true,
    .build = build,
};

const struct uavs_element uavs_arg_element = {
    .name = "arg",
    .help = "a value that a script reads with uavs.param",
    UAVS_FIELDS(arg_fields),
};

const struct uavs_element uavs_metric_element = {
    .name = "metric",
    .help = "a figure of each run, whose samples a script gives to uavs.measure",
    UAVS_FIELDS(metric_fields),
};
