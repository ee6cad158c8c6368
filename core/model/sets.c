/* <set> in a branch. The scenario is compiled again with the new values, and whichever parameters
 * of its modules come out different become patches. So a <param> or an airframe's figure reaches
 * all that follows from it, and no kind needs to know. */
#include "model/sets.h"

#include "engine/entity.h"
#include "model/influence.h"
#include "model/stages.h"

enum { NAME, VALUE, SET_FIELDS };

static const struct uavs_field set_fields[] = {
    [NAME] = {"name", "a parameter, or ID.ATTRIBUTE, as for --set", .type = UAVS_TEXT,
              .required = true},
    [VALUE] = {"value", "what it is from the fork on", .type = UAVS_TEXT, .required = true},
};

const struct uavs_element uavs_set_element = {
    .name = "set",
    .help = "changes a value that can change in flight, such as the wind or a radio's loss",
    UAVS_FIELDS(set_fields),
};

struct change {
    const struct uavs_module *module;
    int field;
    double numbers[UAVS_WIDEST];
};

/* The scenario as a branch would have it. */
struct variant {
    struct uavs_spec spec;
    struct uavs_params params;
    struct uavs_model model;
};

static void make_change(struct uavs_state *state, const void *data)
{
    const struct change *change = data;
    uavs_patch(state, change->module, change->field, UAVS_ALL_MEMBERS, change->numbers);
}

static bool same_value(const struct uavs_value *a, const struct uavs_value *b)
{
    bool same = a->count == b->count && (a->count > 0 || !a->text == !b->text);
    for (size_t i = 0; same && i < a->count; i++) {
        same = a->number[i] == b->number[i];
    }
    return same && (a->count > 0 || !a->text || !b->text || strcmp(a->text, b->text) == 0);
}

static bool same_structure(const struct uavs_module *a, const struct uavs_module *b)
{
    /* A script's kind is made anew for each model. */
    bool same = !strcmp(a->kind->name, b->kind->name) && a->kind->nfields == b->kind->nfields &&
                a->period_ns == b->period_ns && a->system->count == b->system->count &&
                a->system->stride == b->system->stride && !a->world == !b->world &&
                (!a->world || a->world->index == b->world->index);
    for (size_t f = 0; same && f < a->kind->nfields; f++) {
        bool is_constant = a->kind->fields[f].role == UAVS_SETTING || a->kind->fields[f].initial;
        same = a->offset[f] == b->offset[f] &&
               (!is_constant || same_value(&a->values[f], &b->values[f]));
    }
    return same;
}

/* What the modules put in their pools at the start, such as the steps of plans. */
static uint64_t hash_pools(const struct uavs_graph *graph)
{
    struct uavs_state *state = uavs_state_alloc(graph);
    uint64_t hash = 0;
    if (state) {
        uavs_state_reset(state, (struct uavs_luck){0});
        hash = uavs_state_fingerprint(state);
    }
    uavs_state_free(state);
    return hash;
}

static bool same_model(const struct uavs_model *a, const struct uavs_model *b)
{
    bool same = a->graph.nmodules == b->graph.nmodules && a->graph.tick_ns == b->graph.tick_ns &&
                a->duration_ns == b->duration_ns && a->single == b->single;
    for (size_t m = 0; same && m < a->graph.nmodules; m++) {
        same = same_structure(a->graph.modules[m], b->graph.modules[m]);
    }
    return same && hash_pools(&a->graph) == hash_pools(&b->graph);
}

/* A branch's plan is made as the scenario is written. `branch` is an id, or NULL for any. */
static bool is_fixed(const struct uavs_registry *registry, const struct uavs_node *node,
                     const char *branch)
{
    for (const struct uavs_node *above = node; above->parent; above = above->parent) {
        if (strcmp(above->name, "plan") == 0 && strcmp(above->parent->name, "branch") == 0) {
            return !branch || uavs_same_text(uavs_node_text(above->parent, "id"), branch);
        }
    }
    const struct uavs_element *element = uavs_registry_element(registry, node->name);
    return element && element->fixed;
}

/* Refuses overrides that reach a fixed element, where they would have no effect. */
static enum uavs_status check_fixed(struct uavs_model_source original,
                                    const struct variant *variant, const char *branch,
                                    struct uavs_where where, struct uavs_error *err)
{
    const struct uavs_node *root = variant->spec.root;
    struct uavs_influence influence;
    enum uavs_status status =
        uavs_influence_open(&influence, original.spec, &variant->spec, &variant->params, err);
    for (const struct uavs_node *node = root; node; node = uavs_node_following(node, root)) {
        const struct uavs_attribute *given =
            is_fixed(original.registry, node, branch) ? node->attributes : NULL;
        for (; given && status == UAVS_OK; given = given->next) {
            status = uavs_influence_follow(&influence, node, given, err);
            if (influence.found) {
                status = uavs_fail(err, UAVS_EINPUT, where,
                                   "<%s> %s cannot change in flight; sweep it, or give it a value "
                                   "that uses no parameter that is set",
                                   node->name, given->name);
            }
        }
    }
    uavs_influence_free(&influence);
    return status;
}

/* A value that is the same in this draw may differ in the next, as ${wind * gust} does where the
 * wind is drawn as 0. The changes must then be listed anew for each. */
static enum uavs_status reaches_a_draw(struct uavs_builder *builder, const struct variant *variant,
                                       bool *reaches)
{
    struct uavs_influence influence;
    enum uavs_status status = uavs_influence_open(&influence, builder->spec, &variant->spec,
                                                  &variant->params, builder->err);
    for (size_t i = 0; i < variant->model.nbindings && status == UAVS_OK; i++) {
        const struct uavs_binding *binding = &variant->model.bindings[i];
        const char *name = binding->module->kind->fields[binding->field].name;
        status = uavs_influence_follow(&influence, binding->node,
                                       uavs_node_attribute(binding->node, name), builder->err);
    }
    *reaches = influence.found;
    uavs_influence_free(&influence);
    return status;
}

static bool is_drawn(const struct uavs_model *model, const struct uavs_module *module, int field)
{
    for (size_t i = 0; i < model->nbindings; i++) {
        if (model->bindings[i].module == module && model->bindings[i].field == field) {
            return true;
        }
    }
    return false;
}

static enum uavs_status list_changes(struct uavs_builder *builder, const struct uavs_model *variant)
{
    struct uavs_model *model = builder->model;
    for (size_t m = 0; m < model->graph.nmodules; m++) {
        const struct uavs_module *old = model->graph.modules[m], *new = variant->graph.modules[m];
        for (int f = 0; f < (int)old->kind->nfields; f++) {
            bool fixes_a_draw = is_drawn(model, old, f) && !is_drawn(variant, new, f);
            if (same_value(&old->values[f], &new->values[f]) && !fixes_a_draw) {
                continue;
            }
            struct change *change = uavs_arena_alloc(builder->arena, 1, sizeof *change);
            if (change) {
                *change = (struct change){old, f, {0}};
                memcpy(change->numbers, new->values[f].number, sizeof change->numbers);
            }
            UAVS_TRY(uavs_build_order(builder, (struct uavs_order){make_change, change}));
        }
    }
    return UAVS_OK;
}

static enum uavs_status compile_patched(struct variant *variant,
                                        const struct uavs_registry *registry, struct uavs_luck luck,
                                        enum uavs_draw draw, struct uavs_error *err)
{
    /* Its own branches are not needed, and would set again without end. */
    for (struct uavs_node *node = variant->spec.root->children; node; node = node->next) {
        for (struct uavs_node **child = &node->children; *child;) {
            if (strcmp((*child)->name, "set") == 0) {
                *child = (*child)->next;
            } else {
                child = &(*child)->next;
            }
        }
    }
    UAVS_TRY(uavs_params_open(&variant->params, &variant->spec, err));
    UAVS_TRY(uavs_params_draw(&variant->params, luck, draw, err));
    return uavs_compile(&variant->model, &variant->spec, registry, &variant->params, err);
}

static void free_variant(struct variant *variant)
{
    uavs_model_free(&variant->model);
    uavs_params_free(&variant->params);
    uavs_spec_free(&variant->spec);
}

static enum uavs_status compile_variant(struct uavs_builder *builder,
                                        const struct uavs_node *branch, struct variant *variant,
                                        struct uavs_error *err)
{
    UAVS_TRY(uavs_spec_branch(&variant->spec, builder->spec, err));
    UAVS_EACH_CHILD (node, branch) {
        struct uavs_value values[SET_FIELDS];
        if (strcmp(node->name, "set") == 0) {
            UAVS_TRY(UAVS_READ(builder, node, set_fields, values));
            struct uavs_override override = {values[NAME].text, values[VALUE].text};
            UAVS_TRY(uavs_spec_patch(&variant->spec, builder->registry, override, err));
        }
    }
    return compile_patched(variant, builder->registry, builder->params->luck, builder->params->draw,
                           err);
}

static enum uavs_status read_variant(struct uavs_builder *builder, const struct uavs_node *set,
                                     struct variant *variant)
{
    struct uavs_error found = {0};
    enum uavs_status status = compile_variant(builder, set->parent, variant, &found);
    for (size_t i = 0; i < found.count; i++) {
        if (!found.messages[i].warning) {
            uavs_error_add(builder->err, false, set->where, "with this branch's <set>, %s",
                           found.messages[i].text);
        }
    }
    uavs_error_free(&found);
    UAVS_TRY(status);
    if (!same_model(builder->model, &variant->model)) {
        return uavs_fail(builder->err, UAVS_EINPUT, set->where,
                         "this branch sets what cannot change in flight, such as a count, a start "
                         "or a plan; give it a <plan for>, or sweep the value");
    }
    struct uavs_model_source source = {builder->spec, builder->registry};
    UAVS_TRY(
        check_fixed(source, variant, uavs_node_text(set->parent, "id"), set->where, builder->err));
    bool varies;
    UAVS_TRY(reaches_a_draw(builder, variant, &varies));
    builder->model->draws_structure |= varies;
    size_t before = builder->branch->norders;
    UAVS_TRY(list_changes(builder, &variant->model));
    if (builder->branch->norders == before && !varies) {
        uavs_warn(builder->err, set->where,
                  "this branch's <set> changes nothing in flight; it repeats the scenario's value, "
                  "or sets one that no swarm uses, such as a twin's airframe");
    }
    return UAVS_OK;
}

enum uavs_status uavs_read_sets(struct uavs_builder *builder)
{
    enum uavs_status status = UAVS_OK;
    for (size_t b = 0; b < builder->model->layout.nbranches; b++) {
        builder->branch = &builder->model->branches[b];
        const struct uavs_node *node = builder->branch->node;
        const struct uavs_node *set = node ? uavs_node_child(node, "set") : NULL;
        if (set) {
            struct variant variant = {0};
            status = uavs_first_failure(status, read_variant(builder, set, &variant));
            free_variant(&variant);
        }
    }
    builder->branch = NULL;
    return status;
}

static enum uavs_status compile_with(struct variant *variant, struct uavs_model_source source,
                                     struct uavs_luck luck, const struct uavs_override *overrides,
                                     size_t count, struct uavs_error *err)
{
    UAVS_TRY(uavs_spec_branch(&variant->spec, source.spec, err));
    for (size_t i = 0; i < count; i++) {
        UAVS_TRY(uavs_spec_patch(&variant->spec, source.registry, overrides[i], err));
    }
    return compile_patched(variant, source.registry, luck, UAVS_DRAW_LUCK, err);
}

/* Counts the parameters that differ, and patches them unless `state` is NULL. */
static size_t patch_differences(const struct uavs_model *before, const struct uavs_model *after,
                                struct uavs_state *state)
{
    size_t count = 0;
    for (size_t m = 0; m < before->graph.nmodules; m++) {
        const struct uavs_module *old = before->graph.modules[m], *new = after->graph.modules[m];
        for (int f = 0; f < (int)old->kind->nfields; f++) {
            bool differs = !same_value(&old->values[f], &new->values[f]);
            count += differs;
            if (differs && state) {
                uavs_patch(state, state->graph->modules[m], f, UAVS_ALL_MEMBERS,
                           new->values[f].number);
            }
        }
    }
    return count;
}

enum uavs_status uavs_set_in_flight(struct uavs_model_source source, struct uavs_state *state,
                                    const struct uavs_override *overrides, size_t count, bool tries,
                                    struct uavs_error *err)
{
    struct variant before = {0}, after = {0};
    const char *name = overrides[count - 1].name;
    enum uavs_status status = compile_with(&after, source, state->luck, overrides, count, err);
    if (status == UAVS_OK) {
        status = compile_with(&before, source, state->luck, overrides, count - 1, err);
    }
    if (status == UAVS_OK && !same_model(&before.model, &after.model)) {
        status = uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                           "%s cannot change in flight; give it to --set at the start", name);
    }
    if (status == UAVS_OK) {
        status = check_fixed(source, &after, NULL, UAVS_NOWHERE, err);
    }
    if (status == UAVS_OK &&
        !patch_differences(&before.model, &after.model, tries ? NULL : state)) {
        status = uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                           "%s has that value already, or is nothing that changes in flight", name);
    }
    free_variant(&before);
    free_variant(&after);
    return status;
}
