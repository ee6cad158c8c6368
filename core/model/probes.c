/* <trace>: which fields a traced run records, and how often. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/instance.h"
#include "model/elements.h"
#include "model/stages.h"

enum { EVERY, FIELDS, TRACE_FIELDS };

static const struct uavs_field trace_fields[] = {
    [EVERY] = {"every", "time between samples, rounded down to whole steps", .unit = "s",
               .fallback = "100ms", .min = 1e-6, .max = UAVS_LONGEST_TIME_S},
    [FIELDS] = {"fields", "more to record, each as MODULE.FIELD", .type = UAVS_TEXT},
};

const struct uavs_element uavs_trace_element = {
    .name = "trace",
    .help = "what --trace records; it changes no result",
    UAVS_FIELDS(trace_fields),
    .top = true,
    .once = true,
};

/* Has the column, which is added if it is new, filled from one number of a field. */
static enum uavs_status add_probe(struct uavs_builder *builder, const char *name,
                                  const struct uavs_module *module, size_t f, size_t index)
{
    struct uavs_model *model = builder->model;
    struct uavs_layout *layout = &model->layout;
    if (!name) {
        return uavs_no_memory(builder->err);
    }
    size_t column = 0;
    while (column < layout->ntrace && strcmp(layout->trace[column].name, name) != 0) {
        column++;
    }
    if (column == layout->ntrace) {
        if (!UAVS_APPEND(builder->arena, layout->trace, layout->ntrace)) {
            return uavs_no_memory(builder->err);
        }
        const struct uavs_field *field = &module->kind->fields[f];
        layout->trace[column] = (struct uavs_column){name, uavs_field_unit(field),
                                                     UAVS_COLUMN_METRIC, .choices = field->choices};
    }
    struct uavs_probe *probe = UAVS_APPEND(builder->arena, model->probes, model->nprobes);
    if (!probe) {
        return uavs_no_memory(builder->err);
    }
    *probe = (struct uavs_probe){module->system, column,
                                 module->offset[f] + (uint32_t)(index * UAVS_LANES)};
    return UAVS_OK;
}

static enum uavs_status add_standing(struct uavs_builder *builder, const struct uavs_module *module)
{
    for (size_t f = 0; f < module->kind->nfields; f++) {
        struct uavs_words words = {.rest = module->kind->fields[f].trace};
        for (size_t index = 0; uavs_words_next(&words); index++) {
            const char *name = uavs_arena_bytes(builder->arena, words.word, words.length);
            UAVS_TRY(add_probe(builder, name, module, f, index));
        }
    }
    return UAVS_OK;
}

/* "position.thrust_z_mps2" for the third number of a field in m/s^2. */
static const char *column_name(struct uavs_builder *builder, const struct uavs_module *module,
                               const struct uavs_field *field, size_t index)
{
    struct uavs_text *name = &builder->scratch;
    size_t width = uavs_field_width(field);
    uavs_text_clear(name);
    uavs_text_printf(name, "%s.%s", module->id, field->name);
    if (width > 1) {
        uavs_text_printf(name, "_%c", (width == 3 ? "xyz" : "01234567")[index]);
    }
    uavs_text_add(name, field->unit ? "_" : "");
    for (const char *c = uavs_field_unit(field); *c; c++) {
        uavs_text_bytes(name, *c == '/' ? "p" : c, strchr("*^()", *c) ? 0 : 1);
    }
    return name->failed ? NULL : uavs_arena_text(builder->arena, uavs_text_of(name));
}

static enum uavs_status add_asked(struct uavs_builder *builder, const char *wanted,
                                  struct uavs_where where)
{
    const struct uavs_graph *graph = &builder->model->graph;
    struct uavs_nearest nearest = {.wanted = wanted};
    size_t before = builder->model->nprobes;
    for (size_t m = 0; m < graph->nmodules; m++) {
        const struct uavs_module *module = graph->modules[m];
        for (size_t f = 0; f < module->kind->nfields && !module->kind->is_world; f++) {
            const struct uavs_field *field = &module->kind->fields[f];
            if (field->role == UAVS_SETTING || field->type == UAVS_STREAM) {
                continue;
            }
            char name[sizeof nearest.best];
            snprintf(name, sizeof name, "%s.%s", module->id, field->name);
            uavs_nearest_offer(&nearest, name);
            for (size_t i = 0; strcmp(name, wanted) == 0 && i < uavs_field_width(field); i++) {
                UAVS_TRY(add_probe(builder, column_name(builder, module, field, i), module, f, i));
            }
        }
    }
    if (builder->model->nprobes > before) {
        return UAVS_OK;
    }
    return uavs_fail(builder->err, UAVS_EINPUT, where, "<trace> fields: no entity has \"%s\"; %s",
                     wanted, uavs_nearest_hint(&nearest));
}

/* Of two that fill one column, that of the later field comes later, and wins. */
static int by_system(const void *left, const void *right)
{
    const struct uavs_probe *a = left, *b = right;
    if (a->system != b->system) {
        return a->system->index < b->system->index ? -1 : 1;
    }
    return (a->offset > b->offset) - (a->offset < b->offset);
}

enum uavs_status uavs_list_probes(struct uavs_builder *builder)
{
    struct uavs_model *model = builder->model;
    const struct uavs_node absent = {.name = "trace"};
    const struct uavs_node *node = uavs_node_child(builder->spec->root, "trace");
    struct uavs_value values[TRACE_FIELDS];
    node = node ? node : &absent;
    UAVS_TRY(UAVS_READ(builder, node, trace_fields, values));
    int64_t ticks = uavs_ns(values[EVERY].number[0]) / model->graph.tick_ns;
    model->trace_ticks = ticks > 1 ? ticks : 1;

    for (size_t m = 0; m < model->graph.nmodules; m++) {
        UAVS_TRY(add_standing(builder, model->graph.modules[m]));
    }
    size_t standing = model->layout.ntrace;
    enum uavs_status status = UAVS_OK;
    for (struct uavs_words words = {.rest = values[FIELDS].text}; uavs_words_next(&words);) {
        const char *wanted = uavs_arena_bytes(builder->arena, words.word, words.length);
        status = uavs_first_failure(status, wanted ? add_asked(builder, wanted, node->where)
                                                   : uavs_no_memory(builder->err));
    }
    if (model->nprobes > 0) {
        qsort(model->probes, model->nprobes, sizeof *model->probes, by_system);
    }
    model->layout.nasked = model->layout.ntrace - standing;
    return status;
}
