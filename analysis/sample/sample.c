#include "analysis/sample/sample.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/sample/cursor.h"

void uavs_sample_free(struct uavs_sample *sample)
{
    uavs_arena_free(&sample->arena);
}

const struct uavs_stored_column *uavs_sample_find(const struct uavs_sample *sample,
                                                  const char *name)
{
    const struct uavs_stored_column *column = NULL;
    for (size_t s = 0; !column && s < sample->nsources; s++) {
        column = uavs_stored_find(&sample->sources[s].results->runs, name);
    }
    return column;
}

bool uavs_group_has(const struct uavs_sample *sample, size_t group, const char *name)
{
    return sample->pooled || uavs_stored_find(&sample->groups[group].source->results->runs, name);
}

bool uavs_sample_shows_source(const struct uavs_sample *sample)
{
    return !sample->pooled && (sample->nsources > 1 || sample->labelled);
}

bool uavs_sample_is_replicated(const struct uavs_sample *sample)
{
    bool replicated = sample->pooled && sample->nsources > 1;
    for (size_t s = 0; s < sample->nsources; s++) {
        replicated |= uavs_replicates_of(sample->sources[s].results) > 1;
    }
    return replicated;
}

bool uavs_sample_joins_runs(const struct uavs_sample *sample)
{
    bool joins = sample->joins_cells;
    for (size_t s = 0; s < sample->nsources; s++) {
        joins |= sample->sources[s].results->runs_per_point > 1;
    }
    return joins;
}

bool uavs_group_is_clustered(const struct uavs_sample *sample, size_t group)
{
    return uavs_sample_joins_runs(sample) ||
           (group >= sample->nhistories && uavs_sample_is_replicated(sample));
}

struct uavs_quantiles uavs_sample_quantiles(const struct uavs_sample *sample)
{
    return sample->quantiles.count > 0 ? sample->quantiles : uavs_usual_quantiles();
}

size_t uavs_always_swept(const struct uavs_sample *sample, const char *name)
{
    for (size_t key = 0; key < sample->nkeys; key++) {
        if (strcmp(sample->keys[key]->name, name) == 0) {
            size_t group = 0;
            while (group < sample->ngroups && sample->groups[group].settings[key].text) {
                group++;
            }
            return group == sample->ngroups ? key : SIZE_MAX;
        }
    }
    return SIZE_MAX;
}

struct uavs_sampled_run uavs_sampled_run(const struct uavs_sample *sample, size_t source,
                                         double run)
{
    const struct uavs_results *results = sample->sources[source].results;
    struct uavs_run_key key = uavs_stored_key(results, run);
    return (struct uavs_sampled_run){
        .results = results,
        .run = (uint64_t)run,
        .key = key,
        .group = uavs_source_group(&sample->sources[source], key),
        .history = key.replication / results->runs_per_point * sample->nsources + source,
    };
}

static enum uavs_status visit_source(const struct uavs_sample *sample, size_t s,
                                     struct uavs_names columns, uavs_run_visitor *visit,
                                     void *context, struct uavs_error *err)
{
    const struct uavs_source *source = &sample->sources[s];
    double *values = calloc(columns.count, sizeof *values);
    if (!values) {
        return uavs_no_memory(err);
    }
    const struct uavs_stored_table *runs = &source->results->runs;
    struct uavs_cursor cursor = {.table = runs, .end = runs->nrows};
    for (size_t i = 0; i < columns.count; i++) {
        uavs_cursor_column(&cursor, columns.items[i]);
    }
    size_t number = uavs_cursor_column(&cursor, "run");

    enum uavs_status status = UAVS_OK;
    while (status == UAVS_OK && uavs_cursor_next(&cursor, err)) {
        for (size_t i = 0; i < columns.count; i++) {
            values[i] = uavs_cursor_number(&cursor, i);
        }
        struct uavs_sampled_run run =
            uavs_sampled_run(sample, s, uavs_cursor_number(&cursor, number));
        run.row = cursor.next - 1;
        run.values = values;
        if (uavs_sample_ends_before(sample, &run)) {
            break;
        }
        status = run.group < sample->ngroups ? visit(context, &run, err) : UAVS_OK;
    }
    free(values);
    return uavs_first_failure(status, uavs_cursor_close(&cursor));
}

enum uavs_status uavs_sample_visit(const struct uavs_sample *sample, struct uavs_names columns,
                                   uavs_run_visitor *visit, void *context, struct uavs_error *err)
{
    for (size_t s = 0; s < sample->nsources; s++) {
        if (uavs_stored_find(&sample->sources[s].results->runs, columns.items[0])) {
            UAVS_TRY(visit_source(sample, s, columns, visit, context, err));
        }
    }
    return UAVS_OK;
}
