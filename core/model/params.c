#include "model/params.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/maths.h"
#include "model/expression.h"

enum { DEEPEST = 64, LONGEST_VALUE = 64 * 1024 };

static const struct uavs_field param_fields[] = {
    {"name", "what ${...}, --set and --sweep call it", .type = UAVS_ID, .required = true},
    {"value", "a quantity, an expression or any text", .type = UAVS_TEXT},
    {"dist", "a distribution to draw from once per replication, in place of a value",
     .type = UAVS_CHOICE, .choices = "uniform"},
    {"min", "the lower end of the distribution", .type = UAVS_TEXT},
    {"max", "the upper end of the distribution", .type = UAVS_TEXT},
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

static struct uavs_param *find(const struct uavs_params *params, const char *name)
{
    for (size_t i = 0; i < params->count; i++) {
        if (strcmp(params->list[i].name, name) == 0) {
            return &params->list[i];
        }
    }
    return NULL;
}

static enum uavs_status read_end(struct uavs_params *params, struct uavs_param *param,
                                 const char *end, struct uavs_quantity *quantity,
                                 struct uavs_error *err)
{
    struct uavs_where where = param->node->where;
    const char *text = uavs_node_text(param->node, end);
    if (!text) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "parameter %s has a distribution but no %s; "
                         "give min and max",
                         param->name, end);
    }
    uavs_text_clear(&param->text);
    UAVS_TRY(uavs_substitute(params, text, where, &param->text, &param->drawn, err));
    if (!uavs_quantity_parse(uavs_text_of(&param->text), quantity)) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "%s=\"%s\" of parameter %s is not a finite number with a known unit", end,
                         uavs_text_of(&param->text), param->name);
    }
    return UAVS_OK;
}

static enum uavs_status draw_value(struct uavs_params *params, struct uavs_param *param,
                                   struct uavs_error *err)
{
    struct uavs_quantity min, max;
    UAVS_TRY(read_end(params, param, "min", &min, err));
    UAVS_TRY(read_end(params, param, "max", &max, err));
    struct uavs_unit_name unit;
    uavs_quantity_shown(min.bare ? max : min, &unit);
    double low, high;
    if (!uavs_quantity_in(min, unit.text, &low) || !uavs_quantity_in(max, unit.text, &high)) {
        return uavs_fail(err, UAVS_EINPUT, param->node->where,
                         "min and max of parameter %s measure different things; give both the "
                         "same kind of unit",
                         param->name);
    }
    if (low > high || !isfinite(high - low)) {
        return uavs_fail(err, UAVS_EINPUT, param->node->where,
                         "min of parameter %s is %s its max; give a range from low to high",
                         param->name, low > high ? "above" : "too far from");
    }

    struct uavs_rng rng =
        uavs_rng_keyed(params->luck, uavs_hash_text(0, param->name), 0, uavs_hash_text(0, "param"));
    double value = params->draw == UAVS_DRAW_LOWEST ? low
                   : params->draw == UAVS_DRAW_HIGHEST
                       ? high
                       : low + (high - low) * uavs_rng_uniform(&rng);
    param->drawn = true;
    uavs_text_clear(&param->text);
    uavs_text_printf(&param->text, "%s%s", uavs_digits(value).text, unit.text);
    return UAVS_OK;
}

static enum uavs_status work_out(struct uavs_params *params, struct uavs_param *param,
                                 struct uavs_error *err)
{
    const struct uavs_node *node = param->node;
    const char *value = uavs_node_text(node, "value");
    bool has_dist = uavs_node_text(node, "dist") != NULL;
    if (value ? has_dist || uavs_node_text(node, "min") || uavs_node_text(node, "max")
              : !has_dist) {
        return uavs_fail(err, UAVS_EINPUT, node->where,
                         "parameter %s needs either a value, or a dist with min and max",
                         param->name);
    }
    UAVS_TRY(value ? uavs_substitute(params, value, node->where, &param->text, &param->drawn, err)
                   : draw_value(params, param, err));
    param->numeric = uavs_quantity_parse(uavs_text_of(&param->text), &param->quantity);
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
    return UAVS_OK;
}

static enum uavs_status look_up(void *context, const char *name, struct uavs_where where,
                                struct uavs_quantity *value, struct uavs_error *err)
{
    const struct use *use = context;
    struct uavs_param *param = find(use->params, name);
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
    struct uavs_param *param = find(use->params, expression);
    if (param) {
        UAVS_TRY(use_param(use, param, err));
        uavs_text_add(out, uavs_text_of(&param->text));
        return UAVS_OK;
    }
    struct uavs_quantity result;
    UAVS_TRY(uavs_evaluate(expression, (struct uavs_scope){use, look_up}, where, &result, err));
    uavs_text_add(out, uavs_digits(result.number).text);
    uavs_text_add(out, uavs_dimension_name(result.unit.dimension).text);
    return UAVS_OK;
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
        const char *first = open + 2 + strspn(open + 2, " ");
        text = close + 1;
        while (close > first && close[-1] == ' ') {
            close--;
        }
        char *expression = strndup(first, (size_t)(close - first));
        size_t before = out->length;
        enum uavs_status status =
            expression ? add_result(&use, expression, where, out, err) : uavs_no_memory(err);
        free(expression);
        UAVS_TRY(status);
        UAVS_TRY(check_suffix(uavs_text_of(out) + before, text, where, err));
        if (out->length - start > LONGEST_VALUE) {
            return uavs_fail(err, UAVS_EINPUT, where, "a value grows past the limit of %d bytes",
                             LONGEST_VALUE);
        }
    }
    uavs_text_add(out, text);
    return out->failed ? uavs_no_memory(err) : UAVS_OK;
}

enum uavs_status uavs_params_open(struct uavs_params *params, const struct uavs_spec *spec,
                                  struct uavs_error *err)
{
    *params = (struct uavs_params){0};
    size_t capacity = 0;
    UAVS_EACH_CHILD (node, spec->root) {
        const char *name = uavs_node_text(node, "name");
        if (strcmp(node->name, "param") == 0 && name && !find(params, name)) {
            if (!UAVS_RESERVE(params->list, capacity, params->count + 1)) {
                return uavs_no_memory(err);
            }
            params->list[params->count++] = (struct uavs_param){.name = name, .node = node};
        }
    }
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

void uavs_params_free(struct uavs_params *params)
{
    for (size_t i = 0; i < params->count; i++) {
        uavs_text_free(&params->list[i].text);
    }
    free(params->list);
    *params = (struct uavs_params){0};
}
