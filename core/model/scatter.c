/* <scatter>: an attribute that each member of a swarm, or of a grid of stations, draws for itself.
 */
#include "engine/scatter.h"

#include <stdio.h>
#include <string.h>

#include "model/elements.h"
#include "model/stages.h"

enum { NAME, AS, NUMBERS, OWN_FIELDS };

static const struct uavs_field scatter_fields[] = {
    [NAME] = {"name", "an attribute of every module that has it, or of one as MODULE.ATTRIBUTE",
              .type = UAVS_TEXT, .required = true},
    [AS] = {"as", "what a draw is: the value, an offset to add to it, or a factor",
            .type = UAVS_CHOICE, .choices = "value offset factor", .fallback = "value"},
    [NUMBERS] = {"numbers", "which of a vector's numbers are drawn, counted from 1; by default all",
                 .type = UAVS_LIST, .width = UAVS_WIDEST, .min = 1, .max = UAVS_WIDEST},
    {"dist", "the distribution that each member draws from", .type = UAVS_CHOICE,
     .choices = UAVS_FAMILIES, .required = true},
    UAVS_DIST_ROWS,
};

const struct uavs_element uavs_scatter_element = {
    .name = "scatter",
    .help = "makes an attribute differ from member to member, such as a mass or a start",
    UAVS_FIELDS(scatter_fields),
    .fixed = true,
};

struct reading {
    struct uavs_builder *builder;
    const struct uavs_node *node;
    struct uavs_system *system;
    struct uavs_value values[OWN_FIELDS];
    const char *attribute, *description;
};

#define refuse(reading, format, ...)                                        \
    uavs_fail((reading)->builder->err, UAVS_EINPUT, (reading)->node->where, \
              "cannot scatter %s: " format, (reading)->values[NAME].text, __VA_ARGS__)

static bool is_named(const struct reading *reading, const struct uavs_module *module)
{
    const char *name = reading->values[NAME].text;
    size_t length = (size_t)(reading->attribute - name);
    return length == 0 ||
           (strlen(module->id) == length - 1 && strncmp(module->id, name, length - 1) == 0);
}

/* The attribute's field if it has this role in a module that is meant, and else -1. */
static int field_of(const struct reading *reading, const struct uavs_module *module,
                    const char *attribute, enum uavs_role role)
{
    int field = uavs_field_find(module->kind->fields, module->kind->nfields, attribute);
    bool fits = field >= 0 && module->kind->fields[field].role == role;
    return fits && is_named(reading, module) ? field : -1;
}

static enum uavs_status read_numbers(struct reading *reading, size_t width, unsigned *numbers)
{
    const struct uavs_value *listed = &reading->values[NUMBERS];
    *numbers = listed->given ? 0 : (1U << width) - 1;
    for (size_t i = 0; i < listed->count; i++) {
        double number = listed->number[i];
        if (number > (double)width || number != rint(number)) {
            return refuse(reading, "it has no number %g; count them from 1 to %zu", number, width);
        }
        *numbers |= 1U << ((unsigned)number - 1);
    }
    return UAVS_OK;
}

/* An option is read as the attribute would be, unless it is an offset or a factor. */
static enum uavs_status read_options(struct reading *reading, const struct uavs_dist *dist,
                                     struct uavs_field field, struct uavs_scatter *scatter)
{
    struct uavs_builder *builder = reading->builder;
    double *options = uavs_arena_alloc(builder->arena, dist->distribution.count, sizeof *options);
    if (!(scatter->options = options)) {
        return uavs_no_memory(builder->err);
    }
    if (scatter->effect != UAVS_REPLACES) {
        field = (struct uavs_field){.unit = *dist->unit.text ? dist->unit.text : NULL};
    }
    field.name = "values";
    field.width = 1;
    for (size_t i = 0; i < dist->distribution.count; i++) {
        struct uavs_attribute option = {field.name, dist->options[i], .frozen = true};
        struct uavs_node node = {reading->node->name, reading->node->where, .attributes = &option};
        struct uavs_value value;
        UAVS_TRY(uavs_read(builder, &node, &field, 1, &value));
        options[i] = value.number[0];
    }
    return UAVS_OK;
}

static enum uavs_status read_draws(struct reading *reading, const struct uavs_field *field,
                                   struct uavs_scatter *scatter)
{
    struct uavs_builder *builder = reading->builder;
    const char *unit = scatter->effect == UAVS_MULTIPLIES ? "" : uavs_field_unit(field);
    struct uavs_dist dist;
    UAVS_TRY(
        uavs_dist_read(&dist, builder->params, reading->node, unit, builder->arena, builder->err));
    builder->model->draws_structure |= dist.varies;
    scatter->distribution = dist.distribution;
    bool has_words = field->type == UAVS_FLAG || field->type == UAVS_CHOICE;
    if (has_words && (!dist.options || scatter->effect != UAVS_REPLACES)) {
        return refuse(reading, "it is no number; write dist=\"choice\" values=\"%s\"",
                      field->choices ? field->choices : "false true");
    }
    return dist.options ? read_options(reading, &dist, *field, scatter) : UAVS_OK;
}

static enum uavs_status check_range(struct reading *reading, const struct uavs_module *module,
                                    int f)
{
    const struct uavs_field *field = &module->kind->fields[f];
    for (size_t number = 0; number < uavs_field_width(field); number++) {
        struct uavs_scatter_range reach = uavs_scatter_reach(module, f, number);
        bool low = reach.least < field->min;
        if (uavs_field_is_bounded(field) && (low || reach.most > field->max)) {
            return refuse(reading, "it can come to %g%s, and its range is %g to %g; give %s",
                          low ? reach.least : reach.most, uavs_field_unit(field), field->min,
                          field->max, low ? "a higher min" : "a lower max");
        }
    }
    return UAVS_OK;
}

static enum uavs_status add_scatter(struct reading *reading, struct uavs_module *module, int f)
{
    const struct uavs_field *field = &module->kind->fields[f];
    struct uavs_scatter scatter = {reading->values[NAME].text, reading->description, f,
                                   .effect = (enum uavs_effect)reading->values[AS].number[0]};
    UAVS_TRY(read_numbers(reading, uavs_field_width(field), &scatter.numbers));
    UAVS_TRY(read_draws(reading, field, &scatter));
    for (size_t i = 0; i < module->nscatters; i++) {
        if (strcmp(module->scatters[i].name, scatter.name) == 0 &&
            module->scatters[i].numbers & scatter.numbers) {
            return refuse(reading, "%s scatters it already; keep one", reading->system->name);
        }
    }
    struct uavs_scatter *added =
        UAVS_APPEND(reading->builder->arena, module->scatters, module->nscatters);
    if (!added) {
        return uavs_no_memory(reading->builder->err);
    }
    *added = scatter;
    return check_range(reading, module, f);
}

static enum uavs_status refuse_name(struct reading *reading)
{
    const struct uavs_system *system = reading->system;
    struct uavs_nearest nearest = {.wanted = reading->values[NAME].text};
    char name[sizeof nearest.best];
    for (size_t m = 0; m < system->nmodules; m++) {
        const struct uavs_module *module = system->modules[m];
        snprintf(name, sizeof name, "%s-factor", reading->attribute);
        if (field_of(reading, module, name, UAVS_PARAMETER) >= 0) {
            return refuse(reading, "each step has its own; scatter %s, which multiplies it", name);
        }
        if (field_of(reading, module, reading->attribute, UAVS_SETTING) >= 0) {
            return refuse(reading, "all of %s share it; make a swarm for each value", system->name);
        }
        for (size_t f = 0; f < module->kind->nfields; f++) {
            const struct uavs_field *field = &module->kind->fields[f];
            snprintf(name, sizeof name, "%s.%s", module->id, field->name);
            if (field->role == UAVS_PARAMETER) {
                uavs_nearest_offer(&nearest, strchr(nearest.wanted, '.') ? name : field->name);
            }
        }
    }
    return refuse(reading, "no module of %s holds that for each member; %s", system->name,
                  uavs_nearest_hint(&nearest));
}

static enum uavs_status read_scatter(struct uavs_builder *builder, const struct uavs_node *node,
                                     struct uavs_system *system)
{
    struct reading reading = {builder, node, .system = system};
    UAVS_TRY(uavs_read(builder, node, scatter_fields, OWN_FIELDS, reading.values));
    if (!uavs_node_text(node, "dist")) {
        return UAVS_EINPUT; /* The check has reported it. */
    }
    uavs_text_clear(&builder->scratch);
    uavs_dist_describe(&builder->scratch, node);
    if (!(reading.description = uavs_arena_text(builder->arena, uavs_text_of(&builder->scratch)))) {
        return uavs_no_memory(builder->err);
    }
    const char *dot = strrchr(reading.values[NAME].text, '.');
    reading.attribute = dot ? dot + 1 : reading.values[NAME].text;
    bool found = false;
    for (size_t m = 0; m < system->nmodules; m++) {
        int field = field_of(&reading, system->modules[m], reading.attribute, UAVS_PARAMETER);
        UAVS_TRY(field >= 0 ? add_scatter(&reading, system->modules[m], field) : UAVS_OK);
        found |= field >= 0;
    }
    return found ? UAVS_OK : refuse_name(&reading);
}

enum uavs_status uavs_read_scatters(struct uavs_builder *builder)
{
    enum uavs_status status = UAVS_OK;
    UAVS_EACH_CHILD (owner, builder->spec->root) {
        const struct uavs_element *element = uavs_registry_element(builder->registry, owner->name);
        const char *id = uavs_node_text(owner, "id");
        struct uavs_system *system = id ? uavs_graph_system(&builder->model->graph, id) : NULL;
        if (!system || !element || !uavs_element_holds(element, &uavs_scatter_element)) {
            continue;
        }
        UAVS_EACH_CHILD (node, owner) {
            if (strcmp(node->name, uavs_scatter_element.name) == 0) {
                status = uavs_first_failure(status, read_scatter(builder, node, system));
            }
        }
    }
    return status;
}
