#include "analysis/gate/gate.h"

#include <math.h>
#include <string.h>

#include "analysis/estimators/estimate.h"

double uavs_gate_confidence(double confidence, size_t comparisons)
{
    return comparisons > 1 ? 1 - (1 - confidence) / (double)comparisons : confidence;
}

bool uavs_gate_judges(const struct uavs_sample *sample, size_t group,
                      const struct uavs_gauge *gauge)
{
    const struct uavs_run_group *keys = &sample->groups[group];
    const struct uavs_forks *forks = &keys->source->results->forks;
    if (keys->forked) {
        return !gauge->stage && keys->branch < forks->nbranches;
    }
    return gauge->stage || forks->count == 0 || uavs_sample_is_replicated(sample);
}

void uavs_gate_name_cell(struct uavs_text *text, const struct uavs_sample *sample, size_t group)
{
    const char *separator = "";
    for (size_t key = 0; key < sample->nkeys; key++) {
        const char *value = sample->groups[group].settings[key].text;
        if (value) {
            uavs_text_printf(text, "%s%s = %s", separator, sample->keys[key]->name, value);
            separator = ", ";
        }
    }
}

static const char *label_of(struct uavs_sample *sample, const struct uavs_gate *gate, size_t group,
                            const char *name)
{
    struct uavs_text cell = {0};
    uavs_gate_name_cell(&cell, sample, group);
    if (!gate->compares && uavs_sample_shows_source(sample)) {
        uavs_text_printf(&cell, "%sin %s", cell.length > 0 ? ", " : "",
                         sample->groups[group].source->label);
    }
    const char *label = name;
    if (cell.length > 0) {
        label = uavs_arena_printf(&sample->arena, "%s (%s)", name, uavs_text_of(&cell));
    }
    label = cell.failed ? NULL : label;
    uavs_text_free(&cell);
    return label;
}

struct uavs_gate_row *uavs_gate_add(struct uavs_sample *sample, struct uavs_gate *gate,
                                    size_t group, const struct uavs_gauge *gauge)
{
    const char *label = label_of(sample, gate, group, gauge->name);
    struct uavs_gate_row *row = label ? UAVS_APPEND(&sample->arena, gate->rows, gate->nrows) : NULL;
    if (row) {
        *row = (struct uavs_gate_row){group, *gauge, label, .unit = gauge->unit, .needed = NAN};
        row->clustered = uavs_group_is_clustered(sample, group);
        bool of_futures = sample->groups[group].forked && !row->clustered;
        row->more = gauge->stage ? "delays" : of_futures ? "futures" : "replications";
        row->base = row->new = row->change = uavs_point(NAN);
    }
    return row;
}

void uavs_gate_advise(struct uavs_gate_row *row, const struct uavs_contrast *contrast, double least,
                      double cost)
{
    row->at_least = least > 0;
    row->needed = row->at_least ? least : ceil(cost * uavs_contrast_needed(contrast));
    if (row->at_least) {
        row->note = "too few for an interval";
    } else if (isnan(row->needed)) {
        row->note = row->relation ? "too near the limit for more runs to tell"
                                  : "too near the margin for more runs to tell";
    }
}

/* How far the change is beyond what passes, in units of the margin. */
static double excess(const struct uavs_gate_row *row)
{
    double beyond = fmax(row->change.value - row->most, row->least - row->change.value);
    if (isnan(beyond)) {
        return row->verdict == UAVS_GATE_REGRESS ? INFINITY : -INFINITY;
    }
    return row->margin != 0 ? beyond / fabs(row->margin) : beyond;
}

static bool is_worse(const struct uavs_gate_row *a, const struct uavs_gate_row *b)
{
    return a->verdict != b->verdict ? a->verdict > b->verdict : excess(a) > excess(b);
}

/* A counting sort, which keeps each cell's metrics in the order that they were named in. */
static bool sort_by_cell(struct uavs_sample *sample, struct uavs_gate *gate)
{
    size_t *starts = uavs_arena_alloc(&sample->arena, sample->ngroups + 1, sizeof *starts);
    struct uavs_gate_row *sorted = uavs_arena_alloc(&sample->arena, gate->nrows, sizeof *sorted);
    if (!starts || !sorted) {
        return false;
    }
    for (size_t i = 0; i < gate->nrows; i++) {
        starts[gate->rows[i].group + 1]++;
    }
    for (size_t group = 0; group < sample->ngroups; group++) {
        starts[group + 1] += starts[group];
    }
    for (size_t i = 0; i < gate->nrows; i++) {
        sorted[starts[gate->rows[i].group]++] = gate->rows[i];
    }
    memcpy(gate->rows, sorted, gate->nrows * sizeof *sorted);
    return true;
}

enum uavs_status uavs_gate_conclude(struct uavs_sample *sample, struct uavs_gate *gate,
                                    struct uavs_error *err)
{
    if (gate->nrows == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "there are no runs to judge; `uavs-stats runs` lists a file's");
    }
    if (!sort_by_cell(sample, gate)) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < gate->nrows; i++) {
        const struct uavs_gate_row *row = &gate->rows[i];
        gate->counts[row->verdict]++;
        if (!gate->worst || is_worse(row, gate->worst)) {
            gate->worst = row;
        }
        if (row->verdict == UAVS_GATE_INCONCLUSIVE &&
            (!gate->neediest || isnan(row->needed) || row->needed > gate->neediest->needed)) {
            gate->neediest = row;
        }
    }
    gate->verdict = gate->worst->verdict;
    return UAVS_OK;
}
