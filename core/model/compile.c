/* From a spec to a model. Each stage goes on after an error, so that all are reported at once. */
#include <string.h>

#include "model/elements.h"
#include "model/stages.h"

/* Takes out what a failed element has added, so that it causes no errors of its own. */
static enum uavs_status withdraw(struct uavs_builder *builder, const struct uavs_node *node,
                                 size_t nsystems, size_t nwires)
{
    builder->model->graph.nsystems = nsystems;
    builder->nfootprints = builder->nfootprints < nsystems ? builder->nfootprints : nsystems;
    builder->nwires = nwires;
    const struct uavs_node **place = UAVS_APPEND(builder->arena, builder->failed, builder->nfailed);
    if (!place) {
        return uavs_no_memory(builder->err);
    }
    *place = node;
    return UAVS_EINPUT;
}

static enum uavs_status build_top(struct uavs_builder *builder, const struct uavs_element *element,
                                  const struct uavs_node *node)
{
    size_t nsystems = builder->model->graph.nsystems;
    size_t nwires = builder->nwires;
    enum uavs_status status = element->build(builder, node);
    return status == UAVS_EINPUT ? withdraw(builder, node, nsystems, nwires) : status;
}

static enum uavs_status build_phase(struct uavs_builder *builder, enum uavs_phase phase)
{
    const struct uavs_node *root = builder->spec->root;
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < builder->registry->nelements; i++) {
        const struct uavs_element *element = builder->registry->elements[i];
        if (!element->top || !element->build || element->phase != phase) {
            continue;
        }
        UAVS_EACH_CHILD (node, root) {
            if (strcmp(node->name, element->name) == 0) {
                status = uavs_first_failure(status, build_top(builder, element, node));
            }
        }
        if (element->implied && !uavs_node_child(root, element->name)) {
            struct uavs_node *empty = uavs_arena_alloc(builder->arena, 1, sizeof *empty);
            if (!empty) {
                return uavs_no_memory(builder->err);
            }
            *empty = (struct uavs_node){.name = element->name, .where = root->where};
            status = uavs_first_failure(status, build_top(builder, element, empty));
        }
    }
    return status;
}

static enum uavs_status check_ending(struct uavs_builder *builder)
{
    if (!builder->model->until_done || builder->has_work) {
        return UAVS_OK;
    }
    return uavs_fail(builder->err, UAVS_EINPUT,
                     uavs_node_child(builder->spec->root, "clock")->where,
                     "<clock> until=\"done\" would end the run at once, as nothing has a plan; "
                     "remove it");
}

static enum uavs_status check_population(struct uavs_builder *builder)
{
    enum { MOST_ENTITIES = 10000000 };
    const struct uavs_graph *graph = &builder->model->graph;
    size_t count = 0;
    for (size_t i = 0; i < graph->nsystems; i++) {
        count += graph->systems[i]->numbered ? graph->systems[i]->count : 0;
        if (count > MOST_ENTITIES) {
            return uavs_fail(builder->err, UAVS_EINPUT, graph->systems[i]->where,
                             "with %s the scenario has more than the limit of %d members in all; "
                             "lower the counts",
                             graph->systems[i]->name, MOST_ENTITIES);
        }
    }
    return UAVS_OK;
}

static enum uavs_status complete(struct uavs_builder *builder)
{
    enum uavs_status status = UAVS_OK;
    UAVS_EACH_CHILD (node, builder->spec->root) {
        const struct uavs_element *element = uavs_registry_element(builder->registry, node->name);
        if (element && element->complete) {
            status = uavs_first_failure(status, element->complete(builder, node));
        }
    }
    return status;
}

static enum uavs_status review(struct uavs_builder *builder)
{
    enum uavs_status status = UAVS_OK;
    UAVS_EACH_CHILD (node, builder->spec->root) {
        const struct uavs_element *element = uavs_registry_element(builder->registry, node->name);
        if (element && element->review) {
            status = uavs_first_failure(status, element->review(builder, node));
        }
    }
    return status;
}

static enum uavs_status compile(struct uavs_builder *builder)
{
    const int64_t stand_in_tick_ns = 10000000; /* for finding more errors after one in <clock> */
    const struct uavs_registry *registry = builder->registry;
    struct uavs_model *model = builder->model;
    model->graph.tick_ns = stand_in_tick_ns;
    model->layout.continuation = "plan";
    model->duration_ns = uavs_ns(UAVS_LONGEST_TIME_S);

    UAVS_TRY(uavs_add_branch(builder, "continue", NULL));
    enum uavs_status status = uavs_check_spec(builder);
    if (uavs_has_errors_enough(builder)) {
        return UAVS_EINPUT;
    }
    status = uavs_first_failure(status, uavs_scenario_element.build(builder, builder->spec->root));
    for (enum uavs_phase phase = 0; phase < UAVS_PHASES; phase++) {
        status = uavs_first_failure(status, build_phase(builder, phase));
    }
    status = uavs_first_failure(status, check_population(builder));
    status = uavs_first_failure(status, complete(builder));
    status = uavs_first_failure(status, registry->finish ? registry->finish(builder) : UAVS_OK);
    status = uavs_first_failure(status, uavs_read_scatters(builder));
    status = uavs_first_failure(status, uavs_connect_wires(builder));
    enum uavs_status linked =
        uavs_graph_link(&model->graph, registry->fusions, registry->nfusions, builder->err);
    status = uavs_first_failure(uavs_first_failure(status, linked), uavs_list_columns(builder));
    status = uavs_first_failure(status, uavs_read_decision(builder));
    if (linked == UAVS_OK && builder->nfailed == 0) {
        status = uavs_first_failure(status, uavs_list_probes(builder));
        status = uavs_first_failure(status, check_ending(builder));
    }
    UAVS_TRY(status);
    UAVS_TRY(review(builder));
    return uavs_read_sets(builder);
}

enum uavs_status uavs_compile(struct uavs_model *model, const struct uavs_spec *spec,
                              const struct uavs_registry *registry, struct uavs_params *params,
                              struct uavs_error *err)
{
    *model = (struct uavs_model){0};
    struct uavs_arena *arena = &model->graph.arena;
    struct uavs_builder builder = {
        uavs_spec_view(spec, arena), registry, params, model, arena, .err = err};
    enum uavs_status status = builder.spec ? compile(&builder) : uavs_no_memory(err);
    uavs_text_free(&builder.scratch);
    return status;
}

void uavs_model_free(struct uavs_model *model)
{
    uavs_graph_free(&model->graph);
    uavs_error_free(&model->futility);
    *model = (struct uavs_model){0};
}
