#include "model/measure.h"

static bool gather_latencies(struct uavs_state *state, const struct uavs_module *module,
                             struct uavs_arena *arena, struct uavs_latencies *latencies)
{
    const struct uavs_kind *kind = module->kind;
    const struct uavs_pool *pool = uavs_pool_of(state, module, (int)(kind->latency - kind->pools));
    const int64_t *counts = uavs_pool_records(pool);
    size_t nbins = 0;
    for (size_t i = 0; i < pool->count; i++) {
        nbins += counts[i] > 0;
    }
    struct uavs_bin *bins = uavs_arena_alloc(arena, nbins, sizeof *bins);
    if (bins) {
        *latencies =
            (struct uavs_latencies){bins, uavs_histogram_compact(counts, pool->count, bins)};
    }
    return bins != NULL;
}

static void judge(const struct uavs_model *model, double *values)
{
    for (size_t c = 0; c < model->layout.ncolumns; c++) {
        if (model->layout.columns[c].role == UAVS_COLUMN_SUCCESS) {
            values[c] = 1;
        }
    }
    for (size_t i = 0; i < model->nrequirements; i++) {
        const struct uavs_requirement *requirement = &model->requirements[i];
        double value = values[requirement->metric];
        if (!(value >= requirement->min && value <= requirement->max)) {
            values[requirement->criterion] = 0;
        }
    }
}

enum uavs_status uavs_measure(const struct uavs_model *model, const struct uavs_params *params,
                              struct uavs_state *state, struct uavs_arena *arena,
                              struct uavs_outcome *outcome, struct uavs_error *err)
{
    const struct uavs_layout *layout = &model->layout;
    double *values = uavs_arena_alloc(arena, layout->ncolumns, sizeof *values);
    const char **texts = uavs_arena_alloc(arena, layout->ncolumns, sizeof *texts);
    struct uavs_latencies *latencies = uavs_arena_alloc(arena, layout->nflows, sizeof *latencies);
    if (!values || !texts || !latencies) {
        return uavs_no_memory(err);
    }
    *outcome = (struct uavs_outcome){values, texts, latencies,
                                     .fingerprint = uavs_state_fingerprint(state)};

    size_t column = 0;
    for (; column < params->count; column++) {
        const struct uavs_param *param = &params->list[column];
        struct uavs_unit_name unit;
        values[column] = param->numeric ? uavs_quantity_shown(param->quantity, &unit) : NAN;
        texts[column] = uavs_text_of(&param->text);
    }
    for (size_t m = 0; m < model->graph.nmodules; m++) {
        const struct uavs_module *module = model->graph.modules[m];
        if (module->kind->measure) {
            struct uavs_batch batch = uavs_batch_of(state, module);
            module->kind->measure(&batch, &values[column]);
        }
        column += module->kind->nmetrics;
        if (module->kind->latency && !gather_latencies(state, module, arena, latencies++)) {
            return uavs_no_memory(err);
        }
        if (module->kind->ends) {
            struct uavs_self world = uavs_world_self(state, module);
            if (!module->kind->ends(&world, arena, &outcome->ends)) {
                return uavs_no_memory(err);
            }
        }
    }
    judge(model, values);
    return UAVS_OK;
}
