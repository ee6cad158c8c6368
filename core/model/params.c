#include "model/params.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "model/expression.h"

enum { DEEPEST = 64, LONGEST_VALUE = 64 * 1024, OPTIONS_TRIED = 64 };

static const struct uavs_field param_fields[] = {
    {"name", "what ${...}, --set and --sweep call it", .type = UAVS_ID, .required = true},
    {"value", "a quantity, an expression or any text", .type = UAVS_TEXT},
    {"dist", "a distribution to draw from once per replication, in place of a value",
     .type = UAVS_CHOICE, .choices = UAVS_FAMILIES},
    UAVS_DIST_ROWS,
};

const struct uavs_element uavs_param_element = {
    .name = "param",
    .help = "a named value that attributes can use, and a study can vary",
    UAVS_FIELDS(param_fields),
    .top = true,
};

/* One use of the parameters, which notes whether it met a draw. */
struct use {
    struct uavs_params *params;
    bool *drawn;
};

struct uavs_param *uavs_param_find(const struct uavs_params *params, const char *name)
{
    size_t place = uavs_index_find(&params->places, name);
    assert(params->list || params->count == 0);
    return place < params->count ? &params->list[place] : NULL;
}

static double drawn_number(const struct uavs_params *params, const struct uavs_param *param)
{
    const struct uavs_distribution *distribution = &param->dist.distribution;
    if (params->draw == UAVS_DRAW_LOWEST || params->draw == UAVS_DRAW_HIGHEST) {
        return uavs_distribution_end(distribution, params->draw == UAVS_DRAW_HIGHEST);
    }
    if (params->draw >= UAVS_DRAW_OPTION && param->dist.options) {
        return (double)((params->draw - UAVS_DRAW_OPTION) % distribution->count);
    }
    return uavs_distribution_at(distribution,
                                uavs_design_share(params->design, params->luck, param->name));
}

static enum uavs_status draw_value(struct uavs_params *params, struct uavs_param *param,
                                   struct uavs_error *err)
{
    struct uavs_dist *dist = &param->dist;
    if (!param->has_dist || dist->varies) {
        param->has_dist = false;
        uavs_arena_free(&param->arena);
        UAVS_TRY(uavs_dist_read(dist, params, param->node, NULL, &param->arena, err));
        param->has_dist = true;
    }
    double number = drawn_number(params, param);
    uavs_text_add(&param->text,
                  dist->options ? dist->options[(size_t)number] : uavs_digits(number).text);
    uavs_text_add(&param->text, dist->options ? "" : dist->unit.text);
    param->drawn = true;
    params->texts_used += dist->is_text;
    return UAVS_OK;
}

static size_t row_of(const struct uavs_params *params)
{
    return params->luck.replication % params->design->points->nrows;
}

static void take_listed(struct uavs_params *params, struct uavs_param *param)
{
    const struct uavs_points *points = params->design->points;
    uavs_text_add(&param->text, points->cells[row_of(params) * points->ncolumns + param->column]);
    param->drawn = true;
    params->texts_used += points->is_text[param->column];
}

static bool describes_dist(const struct uavs_node *node)
{
    const struct uavs_attribute *given = node->attributes;
    while (given && uavs_words_find("dist " UAVS_DIST_ATTRIBUTES, given->name) < 0) {
        given = given->next;
    }
    return given != NULL;
}

/* What may be text in one replication is text in all, so that its column has one type. */
static enum uavs_status work_out(struct uavs_params *params, struct uavs_param *param,
                                 struct uavs_error *err)
{
    const struct uavs_node *node = param->node;
    const char *value = uavs_node_text(node, "value");
    if (value ? describes_dist(node) : !uavs_node_text(node, "dist")) {
        return uavs_fail(err, UAVS_EINPUT, node->where,
                         "parameter %s needs either a value, or a dist with its attributes",
                         param->name);
    }
    size_t texts_before = params->texts_used;
    if (param->is_listed) {
        take_listed(params, param);
    } else if (value) {
        UAVS_TRY(uavs_substitute(params, value, node->where, &param->text, &param->drawn, err));
    } else {
        UAVS_TRY(draw_value(params, param, err));
    }
    param->numeric = params->texts_used == texts_before &&
                     uavs_quantity_parse(uavs_text_of(&param->text), &param->quantity);
    return param->text.failed ? uavs_no_memory(err) : UAVS_OK;
}

static enum uavs_status resolve(struct uavs_params *params, struct uavs_param *param,
                                struct uavs_error *err)
{
    if (param->progress == UAVS_UNDER_WAY) {
        return uavs_fail(err, UAVS_EINPUT, param->node->where,
                         "parameter %s depends on itself, in a cycle; give one of them a value",
                         param->name);
    }
    if (param->progress == UAVS_UNTOUCHED) {
        if (params->depth == DEEPEST) {
            return uavs_fail(err, UAVS_EINPUT, param->node->where,
                             "parameter %s ends a chain of more than %d that each use a later one; "
                             "define them before their use",
                             param->name, DEEPEST);
        }
        param->progress = UAVS_UNDER_WAY;
        params->depth++;
        param->progress = work_out(params, param, err) == UAVS_OK ? UAVS_RESOLVED : UAVS_BROKEN;
        params->depth--;
    }
    return param->progress == UAVS_RESOLVED ? UAVS_OK : UAVS_EINPUT;
}

static enum uavs_status use_param(const struct use *use, struct uavs_param *param,
                                  struct uavs_error *err)
{
    UAVS_TRY(resolve(use->params, param, err));
    *use->drawn |= param->drawn;
    use->params->texts_used += param->drawn && !param->numeric;
    return UAVS_OK;
}

static enum uavs_status look_up(void *context, const char *name, struct uavs_where where,
                                struct uavs_quantity *value, struct uavs_error *err)
{
    const struct use *use = context;
    struct uavs_param *param = uavs_param_find(use->params, name);
    if (!param && strcmp(name, "pi") == 0) {
        *value = (struct uavs_quantity){UAVS_PI, true, {1, 1, {{0}}}};
        return UAVS_OK;
    }
    if (!param) {
        struct uavs_nearest nearest = {.wanted = name};
        for (size_t i = 0; i < use->params->count; i++) {
            uavs_nearest_offer(&nearest, use->params->list[i].name);
        }
        return uavs_fail(err, UAVS_EINPUT, where, "unknown parameter \"%s\"; %s", name,
                         nearest.offered ? uavs_nearest_hint(&nearest) : "add a <param> for it");
    }
    UAVS_TRY(use_param(use, param, err));
    if (!param->numeric && param->drawn) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "parameter %s can be text, which arithmetic cannot use; make all of its "
                         "values numbers",
                         name);
    }
    if (!param->numeric) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "parameter %s is \"%s\", which arithmetic cannot use; make it a number",
                         name, uavs_text_of(&param->text));
    }
    *value = param->quantity;
    return UAVS_OK;
}

/* A name alone gives the parameter as it was written, so it may be any text. */
static enum uavs_status add_result(struct use *use, const char *expression, struct uavs_where where,
                                   struct uavs_text *out, struct uavs_error *err)
{
    struct uavs_param *param = uavs_param_find(use->params, expression);
    if (param) {
        UAVS_TRY(use_param(use, param, err));
        uavs_text_add(out, uavs_text_of(&param->text));
        return UAVS_OK;
    }
    struct uavs_quantity result;
    UAVS_TRY(uavs_evaluate(expression, (struct uavs_bindings){use, look_up}, where, &result, err));
    uavs_text_add(out, uavs_digits(result.number).text);
    uavs_text_add(out, uavs_dimension_name(result.unit.dimension).text);
    return UAVS_OK;
}

/* Each replication comes here for what it draws, so a usual expression is copied to the stack. */
static enum uavs_status add_result_of(struct use *use, const char *bytes, size_t length,
                                      struct uavs_where where, struct uavs_text *out,
                                      struct uavs_error *err)
{
    char usual[128];
    char *expression = length < sizeof usual ? usual : malloc(length + 1);
    if (!expression) {
        return uavs_no_memory(err);
    }
    memcpy(expression, bytes, length);
    expression[length] = '\0';
    enum uavs_status status = add_result(use, expression, where, out, err);
    if (expression != usual) {
        free(expression);
    }
    return status;
}

/* "${d}m" with d = 250m would otherwise be read as 250 mm. */
static enum uavs_status check_suffix(const char *result, const char *rest, struct uavs_where where,
                                     struct uavs_error *err)
{
    struct uavs_quantity quantity;
    struct uavs_unit unit;
    const char *end = uavs_unit_scan(rest, &unit);
    if (end && uavs_quantity_parse(result, &quantity) && !quantity.bare) {
        return uavs_fail(
            err, UAVS_EINPUT, where,
            "the unit \"%.*s\" follows \"%s\", which has one already; remove one of them",
            (int)(end - rest), rest, result);
    }
    return UAVS_OK;
}

enum uavs_status uavs_substitute(struct uavs_params *params, const char *text,
                                 struct uavs_where where, struct uavs_text *out, bool *drawn,
                                 struct uavs_error *err)
{
    struct use use = {params, drawn};
    size_t start = out->length;
    for (const char *open; (open = strstr(text, "${")) != NULL;) {
        uavs_text_bytes(out, text, (size_t)(open - text));
        if (open > text && open[-1] == '$') {
            text = open + 1;
            continue;
        }
        const char *close = strchr(open, '}');
        if (!close) {
            return uavs_fail(err, UAVS_EINPUT, where, "\"%.40s\" is not closed; add the }", open);
        }
        if (close - open > LONGEST_VALUE) {
            return uavs_fail(err, UAVS_EINPUT, where,
                             "\"%.40s...\" is longer than the limit of %d bytes; put its parts in "
                             "parameters",
                             open, LONGEST_VALUE);
        }
        const char *first = open + 2 + strspn(open + 2, " ");
        text = close + 1;
        while (close > first && close[-1] == ' ') {
            close--;
        }
        size_t before = out->length;
        UAVS_TRY(add_result_of(&use, first, (size_t)(close - first), where, out, err));
        UAVS_TRY(check_suffix(uavs_text_of(out) + before, text, where, err));
        if (out->length - start > LONGEST_VALUE) {
            return uavs_fail(err, UAVS_EINPUT, where, "a value grows past the limit of %d bytes",
                             LONGEST_VALUE);
        }
    }
    uavs_text_add(out, text);
    return out->failed ? uavs_no_memory(err) : UAVS_OK;
}

/* --set and sweeps overrule a column, as they do a distribution. */
static void find_columns(struct uavs_params *params, const struct uavs_points *points)
{
    for (size_t column = 0; points && column < points->ncolumns; column++) {
        struct uavs_param *param = uavs_param_find(params, points->names[column]);
        const struct uavs_attribute *value = uavs_node_attribute(param->node, "value");
        param->is_listed = !value || !value->overridden;
        param->column = column;
    }
}

enum uavs_status uavs_params_open(struct uavs_params *params, const struct uavs_spec *spec,
                                  struct uavs_error *err)
{
    *params = (struct uavs_params){.design = &spec->design};
    size_t capacity = 0;
    UAVS_EACH_CHILD (node, spec->root) {
        const char *name = uavs_node_text(node, "name");
        if (strcmp(node->name, "param") == 0 && name && !uavs_param_find(params, name)) {
            if (!UAVS_RESERVE(params->list, capacity, params->count + 1) ||
                !uavs_index_put(&params->arena, &params->places, name, params->count)) {
                return uavs_no_memory(err);
            }
            params->list[params->count++] = (struct uavs_param){.name = name, .node = node};
        }
    }
    find_columns(params, spec->design.points);
    return UAVS_OK;
}

enum uavs_status uavs_params_draw(struct uavs_params *params, struct uavs_luck luck,
                                  enum uavs_draw draw, struct uavs_error *err)
{
    params->luck = luck;
    params->draw = draw;
    for (size_t i = 0; i < params->count; i++) {
        struct uavs_param *param = &params->list[i];
        if (param->drawn || param->progress != UAVS_RESOLVED) {
            param->progress = UAVS_UNTOUCHED;
            uavs_text_clear(&param->text);
        }
    }
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < params->count; i++) {
        status = uavs_first_failure(status, resolve(params, &params->list[i], err));
    }
    return status;
}

bool uavs_params_trial(const struct uavs_params *params, size_t trial, struct uavs_luck *luck,
                       enum uavs_draw *draw)
{
    const struct uavs_points *points = params->design->points;
    size_t nrows = points ? points->nextremes : 0;
    if (trial < nrows) {
        luck->replication = points->extremes[trial];
        *draw = UAVS_DRAW_LUCK;
        return true;
    }
    size_t noptions = 0;
    for (size_t i = 0; i < params->count; i++) {
        size_t count = params->list[i].dist.distribution.count;
        noptions = count > noptions ? count : noptions;
    }
    *draw = (enum uavs_draw)(UAVS_DRAW_LOWEST + trial - nrows);
    return *draw < UAVS_DRAW_OPTION + (noptions < OPTIONS_TRIED ? noptions : OPTIONS_TRIED);
}

void uavs_params_occasion(const struct uavs_params *params, struct uavs_text *occasion)
{
    bool upper = params->draw == UAVS_DRAW_HIGHEST;
    const char *end = upper ? "max" : "min";
    if (upper || params->draw == UAVS_DRAW_LOWEST) {
        uavs_text_printf(occasion, "with each distribution at its %s, ", end);
        for (size_t i = 0; i < params->count; i++) {
            const struct uavs_param *param = &params->list[i];
            if (param->has_dist && !uavs_distribution_reaches(&param->dist.distribution, upper)) {
                uavs_text_printf(occasion, "and %s, which has no %s, at one in a million, ",
                                 param->name, end);
            }
        }
    } else if (params->design->points) {
        uavs_text_printf(occasion, "with the point on line %d of the design, ",
                         params->design->points->lines[row_of(params)]);
    }
}

void uavs_params_free(struct uavs_params *params)
{
    for (size_t i = 0; i < params->count; i++) {
        uavs_text_free(&params->list[i].text);
        uavs_arena_free(&params->list[i].arena);
    }
    free(params->list);
    uavs_arena_free(&params->arena);
    *params = (struct uavs_params){0};
}
