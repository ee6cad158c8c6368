/* <branch> and <decision>. */
#include "model/branch.h"

#include <string.h>

#include "base/maths.h"
#include "model/elements.h"
#include "model/ranking.h"
#include "model/stages.h"

static const struct uavs_field branch_fields[] = {
    {"id", "its name in tables", .type = UAVS_ID, .required = true},
};

enum uavs_status uavs_build_order(struct uavs_builder *builder, struct uavs_order order)
{
    struct uavs_branch *branch = builder->branch;
    if (!order.data || !UAVS_APPEND(builder->arena, branch->orders, branch->norders)) {
        return uavs_no_memory(builder->err);
    }
    branch->orders[branch->norders - 1] = order;
    return UAVS_OK;
}

enum uavs_status uavs_add_branch(struct uavs_builder *builder, const char *name,
                                 const struct uavs_node *node)
{
    struct uavs_model *model = builder->model;
    size_t count = model->layout.nbranches;
    struct uavs_branch *branch = UAVS_APPEND(builder->arena, model->branches, count);
    if (!branch || !UAVS_APPEND(builder->arena, model->layout.branches, model->layout.nbranches)) {
        return uavs_no_memory(builder->err);
    }
    branch->node = node;
    model->layout.branches[count - 1] = name;
    return UAVS_OK;
}

static enum uavs_status build_branch(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_value id;
    UAVS_TRY(UAVS_READ(builder, node, branch_fields, &id));
    if (uavs_words_find("continue actual history", id.text) >= 0) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "forks have a row called \"%s\" of their own; give this branch another id",
                         id.text);
    }
    UAVS_TRY(uavs_add_branch(builder, id.text, node));
    builder->branch = &builder->model->branches[builder->model->layout.nbranches - 1];
    enum uavs_status status = uavs_build_children(builder, node, "plan fault");
    builder->branch = NULL;
    return status;
}

const struct uavs_element uavs_branch_element = {
    .name = "branch",
    .help = "a what-if: new plans, values and faults that a fork tries beside going on unchanged",
    UAVS_FIELDS(branch_fields),
    .children = "plan set fault",
    .top = true,
    .phase = UAVS_CHOICES,
    .build = build_branch,
};

enum { EVERY, DEADLINE, FUTURES, HORIZON, SUCCESS, THRESHOLD, MAXIMIZE, MINIMIZE, DECISION_FIELDS };

static const struct uavs_field decision_fields[] = {
    [EVERY] = {"every", "makes a run fork this often, and carry out the best branch", .unit = "s",
               .min = 1e-6, .max = UAVS_LONGEST_TIME_S},
    [DEADLINE] = {"deadline", "a live decision that takes longer is dropped; by default `every`",
                  .unit = "s", .min = 1e-6, .max = UAVS_LONGEST_TIME_S},
    [FUTURES] = {"futures", "of each branch; --futures overrides it for --fork-at",
                 .type = UAVS_WHOLE, .fallback = "100", .min = 1, .max = 1e6},
    [HORIZON] = {"horizon", "how long a future lasts at most; by default to the run's end",
                 .unit = "s", .min = 1e-6, .max = UAVS_LONGEST_TIME_S},
    [SUCCESS] = {"success", "the criterion whose rate counts; by default the first",
                 .type = UAVS_REFERENCE, .choices = "success"},
    [THRESHOLD] = {"threshold", "a branch with a lower rate is discarded", .fallback = "0",
                   .max = 1},
    [MAXIMIZE] = {"maximize", "a metric whose mean ranks the rest; by default the rate does",
                  .type = UAVS_TEXT},
    [MINIMIZE] = {"minimize", "likewise, where less is better", .type = UAVS_TEXT},
};

static const struct uavs_field memory_fields[] = {
    {"in-force", "the branch that was last carried out", .role = UAVS_STATE, .type = UAVS_WHOLE},
};

static const struct uavs_kind memory = {"decision", "remembers what a run has decided",
                                        UAVS_FIELDS(memory_fields), .is_world = true,
                                        .internal = true};

static enum uavs_status build_decision(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_module *world = NULL;
    UAVS_TRY(uavs_node_text(node, "every") ? uavs_build_world(builder, &memory, node, &world)
                                           : UAVS_OK);
    builder->model->decision.memory = world;
    return UAVS_OK;
}

const struct uavs_element uavs_decision_element = {
    .name = "decision",
    .help = "how the branches of a fork are judged, and whether a run decides for itself",
    UAVS_FIELDS(decision_fields),
    .top = true,
    .once = true,
    .fixed = true,
    .phase = UAVS_CHOICES,
    .build = build_decision,
};

static void find_criterion(struct uavs_model *model, const char *id)
{
    const struct uavs_layout *layout = &model->layout;
    for (size_t c = 0; c < layout->ncolumns && !layout->judging.criterion; c++) {
        const struct uavs_column *column = &layout->columns[c];
        if (column->role == UAVS_COLUMN_SUCCESS && (!id || !*id || !strcmp(column->name, id))) {
            model->decision.criterion = c;
            model->layout.judging.criterion = column->name;
        }
    }
}

static enum uavs_status read_period(struct uavs_builder *builder, const struct uavs_node *node,
                                    const struct uavs_value *every)
{
    struct uavs_model *model = builder->model;
    model->decision.every_ns = uavs_ns(every->number[0]);
    if (model->decision.every_ns % model->graph.tick_ns != 0) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<decision> every=\"%s\" falls between ticks; use whole steps",
                         every->text);
    }
    if (!uavs_node_child(builder->spec->root, "branch")) {
        uavs_warn(builder->err, node->where,
                  "<decision> has nothing to choose from; add a <branch>");
    }
    return uavs_list_record(builder, &uavs_decision_record);
}

enum uavs_status uavs_read_decision(struct uavs_builder *builder)
{
    struct uavs_model *model = builder->model;
    struct uavs_judging *judging = &model->layout.judging;
    const struct uavs_node absent = {.name = "decision"};
    const struct uavs_node *node = uavs_node_child(builder->spec->root, "decision");
    struct uavs_value values[DECISION_FIELDS];
    node = node ? node : &absent;
    UAVS_TRY(UAVS_READ(builder, node, decision_fields, values));
    model->decision.horizon_ns = uavs_ns(values[HORIZON].number[0]);
    model->decision.deadline_ns =
        uavs_ns(values[values[DEADLINE].given ? DEADLINE : EVERY].number[0]);
    model->decision.criterion = model->decision.objective = UAVS_NO_COLUMN;
    *judging = (struct uavs_judging){.threshold = values[THRESHOLD].number[0],
                                     .objective =
                                         values[values[MAXIMIZE].given ? MAXIMIZE : MINIMIZE].text,
                                     .maximises = values[MAXIMIZE].given,
                                     .futures = (uint32_t)values[FUTURES].number[0]};
    find_criterion(model, values[SUCCESS].text);
    if (values[MAXIMIZE].given && values[MINIMIZE].given) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<decision> has both maximize and minimize; keep one");
    }
    if (model->layout.replays && model->layout.nbranches > 1 && !values[HORIZON].given) {
        uavs_warn(builder->err, model->branches[1].node->where,
                  "without a horizon, a replay's futures end when its logs do; add <decision "
                  "horizon=\"...\"/>");
    }
    if (node != &absent && !uavs_node_child(builder->spec->root, "success") &&
        !judging->objective) {
        uavs_warn(builder->err, node->where,
                  "<decision> has nothing to judge by; add a <success>, or maximize or minimize");
    }
    enum uavs_status status =
        values[EVERY].given ? read_period(builder, node, &values[EVERY]) : UAVS_OK;
    return uavs_first_failure(status, judging->objective
                                          ? uavs_find_metric(builder, node, judging->objective,
                                                             &model->decision.objective)
                                          : UAVS_OK);
}
