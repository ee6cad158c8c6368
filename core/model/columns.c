/* The columns of a run's result, and <success> and <require>, which add one from the others. */
#include <stdio.h>
#include <string.h>

#include "model/elements.h"
#include "model/stages.h"

static const struct uavs_field success_fields[] = {
    {"id", "the criterion's name in tables", .type = UAVS_ID, .required = true},
};

const struct uavs_element uavs_success_element = {
    .name = "success",
    .help = "a criterion that a run meets when all of its requirements hold",
    UAVS_FIELDS(success_fields),
    .children = "require",
    .top = true,
};

enum { METRIC, MIN, MAX, REQUIRE_FIELDS };

static const struct uavs_field require_fields[] = {
    [METRIC] = {"metric", "a metric, such as collisions or scout.home; without a value it fails",
                .type = UAVS_TEXT, .required = true},
    [MIN] = {"min", "the least that passes; a bare number is in the metric's unit",
             .type = UAVS_TEXT},
    [MAX] = {"max", "the most that passes", .type = UAVS_TEXT},
};

const struct uavs_element uavs_require_element = {
    .name = "require",
    .help = "limits on one metric",
    UAVS_FIELDS(require_fields),
    .fixed = true,
};

static enum uavs_status add_column(struct uavs_builder *builder, struct uavs_column column,
                                   struct uavs_where where)
{
    struct uavs_layout *layout = &builder->model->layout;
    if (!column.name || !column.unit) {
        return uavs_no_memory(builder->err);
    }
    bool taken = uavs_words_find("run rep cell fork_s branch future fingerprint", column.name) >= 0;
    if (taken || uavs_index_find(&builder->columns, column.name) != SIZE_MAX) {
        return uavs_fail(builder->err, UAVS_EINPUT, where,
                         "the results would have two columns called \"%s\"; choose another name",
                         column.name);
    }
    struct uavs_column *place = UAVS_APPEND(builder->arena, layout->columns, layout->ncolumns);
    if (!place) {
        return uavs_no_memory(builder->err);
    }
    *place = column;
    return uavs_index_put(builder->arena, &builder->columns, column.name, layout->ncolumns - 1)
               ? UAVS_OK
               : uavs_no_memory(builder->err);
}

static enum uavs_status add_param(struct uavs_builder *builder, const struct uavs_param *param)
{
    struct uavs_unit_name unit = {""};
    if (param->numeric) {
        uavs_quantity_shown(param->quantity, &unit);
    }
    struct uavs_column column = {param->name, uavs_arena_text(builder->arena, unit.text),
                                 .role = UAVS_COLUMN_PARAMETER, .is_text = !param->numeric};
    return add_column(builder, column, param->node->where);
}

enum uavs_status uavs_list_record(struct uavs_builder *builder, const struct uavs_record_type *type)
{
    struct uavs_layout *layout = &builder->model->layout;
    for (size_t i = 0; i < layout->nrecords; i++) {
        if (layout->records[i] == type) {
            return UAVS_OK;
        }
    }
    if (!UAVS_APPEND(builder->arena, layout->records, layout->nrecords)) {
        return uavs_no_memory(builder->err);
    }
    layout->records[layout->nrecords - 1] = type;
    return UAVS_OK;
}

/* A further module of a kind that its system has under the kind's own name adds its id. */
static const char *metric_name(struct uavs_arena *arena, const struct uavs_module *module,
                               const struct uavs_metric *metric)
{
    const struct uavs_module *stock = uavs_system_module(module->system, module->kind->name);
    if (stock && stock != module && stock->kind == module->kind) {
        return uavs_arena_printf(arena, "%s.%s.%s", module->system->name, module->id, metric->name);
    }
    return metric->global ? metric->name
                          : uavs_arena_printf(arena, "%s.%s", module->system->name, metric->name);
}

static enum uavs_status add_metrics(struct uavs_builder *builder, const struct uavs_module *module)
{
    struct uavs_layout *layout = &builder->model->layout;
    const struct uavs_kind *kind = module->kind;
    for (size_t i = 0; i < kind->nmetrics; i++) {
        const struct uavs_metric *metric = &kind->metrics[i];
        struct uavs_column column = {
            .name = metric_name(builder->arena, module, metric),
            .unit = metric->unit ? metric->unit : "",
            .role = UAVS_COLUMN_METRIC,
            .whole = metric->whole,
            .share = metric->share,
            .worse = metric->worse,
        };
        const struct uavs_param *params = builder->params->list;
        struct uavs_where where = module->where;
        for (size_t p = 0; metric->global && p < builder->params->count; p++) {
            where = strcmp(params[p].name, metric->name) == 0 ? params[p].node->where : where;
        }
        UAVS_TRY(add_column(builder, column, where));
    }
    for (size_t i = 0; i < kind->nrecords; i++) {
        UAVS_TRY(uavs_list_record(builder, kind->records[i]));
    }
    if (kind->latency) {
        const char **flow = UAVS_APPEND(builder->arena, layout->flows, layout->nflows);
        if (!flow) {
            return uavs_no_memory(builder->err);
        }
        *flow = module->system->name;
    }
    return UAVS_OK;
}

/* Whether an element that failed to build would have declared the metric, as a script does. */
static bool has_lost_declaration(const struct uavs_builder *builder, const char *metric)
{
    const char *dot = strrchr(metric, '.');
    for (size_t i = 0; dot && i < builder->nfailed; i++) {
        const struct uavs_node *top = builder->failed[i];
        for (const struct uavs_node *node = top; node; node = uavs_node_following(node, top)) {
            const char *name = uavs_node_text(node, "name");
            if (name && strcmp(name, dot + 1) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* Whether the metric could belong to an element that failed to build, and so has no metrics. */
static bool has_lost_owner(const struct uavs_builder *builder, const char *metric)
{
    for (size_t i = 0; i < builder->nfailed; i++) {
        const char *id = uavs_node_text(builder->failed[i], "id");
        bool world = uavs_registry_element(builder->registry, builder->failed[i]->name)->phase ==
                     UAVS_WORLDS;
        if (id ? !strncmp(metric, id, strlen(id)) && metric[strlen(id)] == '.'
               : world && !strchr(metric, '.')) {
            return true;
        }
    }
    return false;
}

/* Offers every kind's metrics under the wanted name's owner, and tells if one is that name. */
static bool offer_any_metric(const struct uavs_registry *registry, struct uavs_nearest *nearest)
{
    const char *dot = strrchr(nearest->wanted, '.');
    int owner = dot ? (int)(dot - nearest->wanted) + 1 : 0;
    for (size_t k = 0; k < registry->nkinds; k++) {
        for (size_t m = 0; m < registry->kinds[k]->nmetrics; m++) {
            char name[sizeof nearest->best];
            snprintf(name, sizeof name, "%.*s%s", owner, nearest->wanted,
                     registry->kinds[k]->metrics[m].name);
            if (strcmp(name, nearest->wanted) == 0) {
                return true;
            }
            uavs_nearest_offer(nearest, name);
        }
    }
    return false;
}

enum uavs_status uavs_find_metric(struct uavs_builder *builder, const struct uavs_node *node,
                                  const char *name, size_t *column)
{
    const struct uavs_layout *layout = &builder->model->layout;
    *column = uavs_index_find(&builder->columns, name);
    if (*column != SIZE_MAX && layout->columns[*column].role != UAVS_COLUMN_SUCCESS) {
        return UAVS_OK;
    }
    struct uavs_nearest nearest = {.wanted = name};
    if (has_lost_owner(builder, name) &&
        (has_lost_declaration(builder, name) || offer_any_metric(builder->registry, &nearest))) {
        return UAVS_EINPUT;
    }
    for (size_t i = 0; i < layout->ncolumns; i++) {
        if (layout->columns[i].role == UAVS_COLUMN_METRIC) {
            uavs_nearest_offer(&nearest, layout->columns[i].name);
        }
    }
    return uavs_fail(builder->err, UAVS_EINPUT, node->where, "unknown metric \"%s\"; %s", name,
                     uavs_nearest_hint(&nearest));
}

static enum uavs_status read_limit(struct uavs_builder *builder, const struct uavs_node *node,
                                   const char *name, const struct uavs_column *metric,
                                   double *limit)
{
    struct uavs_field field = {.name = name, .unit = *metric->unit ? metric->unit : NULL};
    struct uavs_value value;
    UAVS_TRY(uavs_read(builder, node, &field, 1, &value));
    if (value.given && metric->share && value.number[0] > 1) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "%s is a share from 0 to 1, so %s=\"%s\" is no limit on it; write a "
                         "percentage with its sign, as in 95%%",
                         metric->name, name, value.text);
    }
    if (value.given && metric->whole && strchr(value.text, '%')) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "%s is a count, so %s=\"%s\" is no limit on it; give a plain number",
                         metric->name, name, value.text);
    }
    *limit = value.given ? value.number[0] : *limit;
    return UAVS_OK;
}

static enum uavs_status add_requirement(struct uavs_builder *builder, const struct uavs_node *node,
                                        size_t criterion)
{
    struct uavs_model *model = builder->model;
    struct uavs_value values[REQUIRE_FIELDS];
    struct uavs_requirement requirement = {criterion, 0, -INFINITY, INFINITY};
    UAVS_TRY(UAVS_READ(builder, node, require_fields, values));
    UAVS_TRY(uavs_find_metric(builder, node, values[METRIC].text, &requirement.metric));
    const struct uavs_column *metric = &model->layout.columns[requirement.metric];
    UAVS_TRY(read_limit(builder, node, "min", metric, &requirement.min));
    UAVS_TRY(read_limit(builder, node, "max", metric, &requirement.max));
    if (!values[MIN].given && !values[MAX].given) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<require> sets no limit on %s; give min, max or both",
                         values[METRIC].text);
    }
    if (requirement.min > requirement.max) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<require> has its min above its max, so it can never hold; swap them");
    }
    struct uavs_requirement *place =
        UAVS_APPEND(builder->arena, model->requirements, model->nrequirements);
    if (!place) {
        return uavs_no_memory(builder->err);
    }
    *place = requirement;
    return UAVS_OK;
}

static enum uavs_status add_criterion(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value id;
    size_t criterion = builder->model->layout.ncolumns;
    UAVS_TRY(UAVS_READ(builder, node, success_fields, &id));
    if (!node->children) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<success> %s would hold in every run; give it a <require>", id.text);
    }
    struct uavs_column column = {id.text, "", UAVS_COLUMN_SUCCESS, .whole = true};
    bool repeated = uavs_spec_find(builder->spec, "success", id.text) != node;
    enum uavs_status status = repeated ? UAVS_EINPUT : add_column(builder, column, node->where);
    UAVS_EACH_CHILD (child, node) {
        if (strcmp(child->name, "require") == 0) {
            status = uavs_first_failure(status, add_requirement(builder, child, criterion));
        }
    }
    return status;
}

enum uavs_status uavs_list_columns(struct uavs_builder *builder)
{
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < builder->params->count; i++) {
        status = uavs_first_failure(status, add_param(builder, &builder->params->list[i]));
    }
    const struct uavs_graph *graph = &builder->model->graph;
    for (size_t i = 0; i < graph->nsystems; i++) {
        for (size_t m = 0; m < graph->systems[i]->nmodules; m++) {
            status =
                uavs_first_failure(status, add_metrics(builder, graph->systems[i]->modules[m]));
        }
    }
    UAVS_EACH_CHILD (node, builder->spec->root) {
        if (strcmp(node->name, "success") == 0) {
            status = uavs_first_failure(status, add_criterion(builder, node));
        }
    }
    return status;
}
