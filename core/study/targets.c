#include "study/targets.h"

#include <string.h>

#include "model/params.h"

/* The unit of a bare number in an attribute, or NULL. */
static const char *unit_of(const struct uavs_registry *registry, const struct uavs_node *node,
                           const char *name)
{
    const struct uavs_element *element = uavs_registry_element(registry, node->name);
    if (!element) {
        return NULL;
    }
    const struct uavs_field *field = uavs_find_attribute(element->fields, element->nfields, name);
    const char *kind_name = uavs_node_text(node, "kind");
    if (!field && element->takes_kind && kind_name) {
        const struct uavs_kind *kind = uavs_registry_kind(registry, kind_name);
        field = kind ? uavs_find_attribute(kind->fields, kind->nfields, name) : NULL;
    }
    return field ? field->unit : NULL;
}

/* Patches a copy of the spec, and sees which attribute that marks. */
static enum uavs_status find_unit(struct uavs_spec *copy, const struct uavs_registry *registry,
                                  const struct uavs_swept *swept, const char **unit,
                                  struct uavs_error *err)
{
    for (const struct uavs_node *node = copy->root; node;
         node = uavs_node_following(node, copy->root)) {
        for (struct uavs_attribute *given = node->attributes; given; given = given->next) {
            given->overridden = false;
        }
    }
    struct uavs_override override = {swept->name, swept->texts[0]};
    UAVS_TRY(uavs_spec_patch(copy, registry, override, err));
    for (const struct uavs_node *node = copy->root; node;
         node = uavs_node_following(node, copy->root)) {
        for (const struct uavs_attribute *given = node->attributes; given; given = given->next) {
            if (given->overridden) {
                *unit = unit_of(registry, node, given->name);
            }
        }
    }
    return UAVS_OK;
}

static enum uavs_status apply_unit(struct uavs_sweeps *sweeps, struct uavs_swept *swept,
                                   struct uavs_unit unit, struct uavs_error *err)
{
    double *numbers = uavs_arena_alloc(&sweeps->arena, sweeps->ncells, sizeof *numbers);
    struct uavs_unit_name shown = {""};
    for (size_t cell = 0; numbers && cell < sweeps->ncells; cell++) {
        struct uavs_quantity value;
        uavs_quantity_parse(swept->texts[cell], &value);
        if (value.bare) {
            value = (struct uavs_quantity){value.number, .unit = unit};
        }
        numbers[cell] = uavs_quantity_shown(value, &shown);
    }
    const char *name = uavs_arena_text(&sweeps->arena, shown.text);
    if (!numbers || !name) {
        return uavs_no_memory(err);
    }
    swept->numbers = numbers;
    swept->unit = name;
    return UAVS_OK;
}

static enum uavs_status refuse_mixture(const struct uavs_swept *swept, size_t ncells,
                                       struct uavs_error *err)
{
    for (size_t cell = 0; *swept->unit && cell < ncells; cell++) {
        struct uavs_quantity value;
        if (uavs_quantity_parse(swept->texts[cell], &value) && value.bare && value.number != 0) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                             "cannot sweep %s: %s has no unit, but other values do; give it one",
                             swept->name, swept->texts[cell]);
        }
    }
    return UAVS_OK;
}

static enum uavs_status settle(struct uavs_sweeps *sweeps, struct uavs_swept *swept,
                               struct uavs_spec *copy, const struct uavs_registry *registry,
                               struct uavs_error *err)
{
    const char *name = NULL;
    struct uavs_unit unit;
    UAVS_TRY(find_unit(copy, registry, swept, &name, err));
    return name && uavs_unit_scan(name, &unit) ? apply_unit(sweeps, swept, unit, err)
                                               : refuse_mixture(swept, sweeps->ncells, err);
}

enum uavs_status uavs_sweeps_settle_units(struct uavs_sweeps *sweeps, const struct uavs_spec *spec,
                                          const struct uavs_registry *registry,
                                          struct uavs_error *err)
{
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < sweeps->nswept; i++) {
        if (sweeps->swept[i].numbers) {
            struct uavs_spec copy = {0};
            enum uavs_status own = uavs_spec_branch(&copy, spec, err);
            if (own == UAVS_OK) {
                own = settle(sweeps, &sweeps->swept[i], &copy, registry, err);
            }
            uavs_spec_free(&copy);
            status = uavs_first_failure(status, own);
        }
    }
    return status;
}

/* Parameters are worked out on demand, so this leaves untouched those that nothing uses. */
static enum uavs_status use_params(const struct uavs_spec *spec, struct uavs_params *params,
                                   struct uavs_text *scratch, struct uavs_error *err)
{
    bool drawn = false;
    for (const struct uavs_node *node = spec->root; node;
         node = uavs_node_following(node, spec->root)) {
        if (strcmp(node->name, uavs_param_element.name) == 0) {
            continue;
        }
        for (const struct uavs_attribute *given = node->attributes; given; given = given->next) {
            uavs_text_clear(scratch);
            if (!given->frozen) {
                UAVS_TRY(uavs_substitute(params, given->text, node->where, scratch, &drawn, err));
            }
        }
    }
    return UAVS_OK;
}

/* A criterion may judge a parameter as it does a metric. */
static bool is_judged(const struct uavs_spec *spec, const char *name)
{
    for (const struct uavs_node *node = spec->root; node;
         node = uavs_node_following(node, spec->root)) {
        const char *metric = uavs_node_text(node, "metric");
        if (metric && strcmp(metric, name) == 0) {
            return true;
        }
    }
    return false;
}

/* Loading has used a parameter that is frozen. */
static bool is_idle_override(const struct uavs_param *param)
{
    bool overridden = false;
    bool used = param->progress != UAVS_UNTOUCHED;
    for (const struct uavs_attribute *given = param->node->attributes; given; given = given->next) {
        overridden |= given->overridden;
        used |= given->frozen;
    }
    return overridden && !used;
}

enum uavs_status uavs_warn_of_idle_overrides(const struct uavs_spec *spec, struct uavs_luck luck,
                                             struct uavs_error *err)
{
    struct uavs_params params;
    struct uavs_text scratch = {0};
    enum uavs_status status = uavs_params_open(&params, spec, err);
    params.luck = luck;
    if (status == UAVS_OK) {
        status = use_params(spec, &params, &scratch, err);
    }
    for (size_t i = 0; status == UAVS_OK && i < params.count; i++) {
        const struct uavs_param *param = &params.list[i];
        if (is_idle_override(param) && !is_judged(spec, param->name)) {
            uavs_warn(err, param->node->where,
                      "changing %s has no effect, as no attribute uses it; write ${%s} in one that "
                      "no --set or --sweep replaces",
                      param->name, param->name);
        }
    }
    uavs_text_free(&scratch);
    uavs_params_free(&params);
    return status;
}
