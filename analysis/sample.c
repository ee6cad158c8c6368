#include "analysis/sample.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cursor.h"

size_t uavs_names_add(struct uavs_arena *arena, struct uavs_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0) {
            return i;
        }
    }
    const char **item = UAVS_APPEND(arena, names->items, names->count);
    if (!item) {
        return SIZE_MAX;
    }
    *item = name;
    return names->count - 1;
}

enum uavs_status uavs_sample_names(struct uavs_sample *sample, enum uavs_stored_role role,
                                   struct uavs_names *names, struct uavs_error *err)
{
    for (size_t s = 0; s < sample->nsources; s++) {
        const struct uavs_stored_table *runs = &sample->sources[s].results->runs;
        for (size_t i = 0; i < runs->ncolumns; i++) {
            if (runs->columns[i].role == role &&
                uavs_names_add(&sample->arena, names, runs->columns[i].name) == SIZE_MAX) {
                return uavs_no_memory(err);
            }
        }
    }
    return UAVS_OK;
}

static bool is_key(const struct uavs_sample *sample, const char *name)
{
    for (size_t key = 0; key < sample->nkeys; key++) {
        if (strcmp(sample->keys[key]->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool add_keys_and_flows(struct uavs_sample *sample, const struct uavs_results *results)
{
    for (size_t i = 0; i < results->nswept; i++) {
        if (!is_key(sample, results->swept[i].name)) {
            const struct uavs_swept **key =
                UAVS_APPEND(&sample->arena, sample->keys, sample->nkeys);
            if (!key) {
                return false;
            }
            *key = &results->swept[i];
        }
    }
    for (size_t i = 0; i < results->nflows; i++) {
        if (uavs_names_add(&sample->arena, &sample->flows, results->flows[i]) == SIZE_MAX) {
            return false;
        }
    }
    return true;
}

static struct uavs_setting setting_of(const struct uavs_results *results, size_t cell,
                                      const char *name)
{
    for (size_t i = 0; i < results->nswept; i++) {
        const struct uavs_swept *swept = &results->swept[i];
        if (strcmp(swept->name, name) == 0) {
            return (struct uavs_setting){swept->texts[cell],
                                         swept->numbers ? swept->numbers[cell] : NAN};
        }
    }
    return (struct uavs_setting){NULL, NAN};
}

static bool same_settings(const struct uavs_setting *a, const struct uavs_setting *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        bool same_text =
            a[i].text && b[i].text ? strcmp(a[i].text, b[i].text) == 0 : a[i].text == b[i].text;
        if (!same_text && a[i].number != b[i].number) {
            return false;
        }
    }
    return true;
}

static bool place_cell(struct uavs_sample *sample, struct uavs_source *source, size_t cell)
{
    struct uavs_setting *settings =
        uavs_arena_alloc(&sample->arena, sample->nkeys, sizeof *settings);
    if (!settings) {
        return false;
    }
    for (size_t key = 0; key < sample->nkeys; key++) {
        settings[key] = setting_of(source->results, cell, sample->keys[key]->name);
    }
    for (size_t i = 0; sample->pooled && i < sample->ngroups && sample->groups[i].source != source;
         i++) {
        if (same_settings(sample->groups[i].settings, settings, sample->nkeys)) {
            source->groups[cell] = i;
            return true;
        }
    }
    source->groups[cell] = sample->ngroups;
    struct uavs_group *group = UAVS_APPEND(&sample->arena, sample->groups, sample->ngroups);
    if (group) {
        *group = (struct uavs_group){source, settings};
    }
    return group;
}

static bool place_cells(struct uavs_sample *sample, struct uavs_source *source)
{
    size_t ncells = source->results->ncells;
    source->groups = uavs_arena_alloc(&sample->arena, ncells, sizeof *source->groups);
    for (size_t cell = 0; cell < ncells; cell++) {
        if (!source->groups || !place_cell(sample, source, cell)) {
            return false;
        }
    }
    return true;
}

static bool share_a_group(const struct uavs_source *a, const struct uavs_source *b)
{
    for (size_t i = 0; i < a->results->ncells; i++) {
        for (size_t j = 0; j < b->results->ncells; j++) {
            if (a->groups[i] == b->groups[j]) {
                return true;
            }
        }
    }
    return false;
}

/* A seed and a replication fix a run's luck, so two such runs of a cell are never independent. */
static enum uavs_status refuse_duplicates(const struct uavs_source *earlier,
                                          const struct uavs_source *later, struct uavs_error *err)
{
    const struct uavs_results *a = earlier->results;
    const struct uavs_results *b = later->results;
    uint64_t first =
        a->first_replication > b->first_replication ? a->first_replication : b->first_replication;
    if (a->seed != b->seed || first - a->first_replication >= a->replications ||
        first - b->first_replication >= b->replications || !share_a_group(earlier, later)) {
        return UAVS_OK;
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(b->source),
                     "duplicate runs: %s also has replication %" PRIu64 " of seed %" PRIu64
                     "; pool batches that have different seeds, or leave out --pool",
                     a->source, first, a->seed);
}

static bool has_overrides_of(const struct uavs_results *a, const struct uavs_results *b)
{
    for (size_t i = 0; i < b->noverrides; i++) {
        bool found = false;
        for (size_t j = 0; j < a->noverrides; j++) {
            found |= strcmp(a->overrides[j].name, b->overrides[i].name) == 0 &&
                     strcmp(a->overrides[j].value, b->overrides[i].value) == 0;
        }
        if (!found) {
            return false;
        }
    }
    return true;
}

static void warn_if_unlike(const struct uavs_results *a, const struct uavs_results *b,
                           struct uavs_error *err)
{
    const char *difference = NULL;
    if (strcmp(a->scenario, b->scenario) != 0) {
        difference = "another scenario";
    } else if (!has_overrides_of(a, b) || !has_overrides_of(b, a)) {
        difference = "other --set values";
    } else if (strcmp(a->digest, b->digest) != 0) {
        difference = "other contents in its scenario, includes or missions";
    } else if (strcmp(a->version, b->version) != 0) {
        difference = "another release of uavs";
    }
    if (difference) {
        uavs_warn(err, UAVS_IN_FILE(b->source),
                  "pooled with %s, which was run with %s; leave out --pool to keep them apart",
                  a->source, difference);
    }
}

enum uavs_status uavs_sample_group(struct uavs_sample *sample, struct uavs_error *err)
{
    struct uavs_source *sources = sample->sources;
    for (size_t s = 0; s < sample->nsources; s++) {
        if (!add_keys_and_flows(sample, sources[s].results)) {
            return uavs_no_memory(err);
        }
    }
    for (size_t s = 0; s < sample->nsources; s++) {
        if (!place_cells(sample, &sources[s])) {
            return uavs_no_memory(err);
        }
    }
    for (size_t s = 1; sample->pooled && s < sample->nsources; s++) {
        for (size_t earlier = 0; earlier < s; earlier++) {
            UAVS_TRY(refuse_duplicates(&sources[earlier], &sources[s], err));
        }
        warn_if_unlike(sources[0].results, sources[s].results, err);
    }
    return uavs_sample_names(sample, UAVS_STORED_SUCCESS, &sample->criteria, err);
}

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

uint64_t uavs_runs_missing(const struct uavs_results *results)
{
    uint64_t planned = results->replications * results->ncells;
    return planned > results->runs.nrows ? planned - results->runs.nrows : 0;
}

static bool meets(const struct uavs_results *results, enum uavs_need need)
{
    switch (need) {
    case UAVS_NEED_FLOW:
        return results->nflows > 0;
    case UAVS_NEED_TRACE:
        return results->trace.ncolumns > 0;
    case UAVS_NEED_EVENTS:
        return results->events.ncolumns > 0;
    case UAVS_NEED_CRITERION:
        break;
    }
    for (size_t i = 0; i < results->runs.ncolumns; i++) {
        if (results->runs.columns[i].role == UAVS_STORED_SUCCESS) {
            return true;
        }
    }
    return false;
}

enum uavs_status uavs_sample_need(const struct uavs_sample *sample, enum uavs_need need,
                                  struct uavs_error *err)
{
    static const char *const lacks[] = {
        [UAVS_NEED_FLOW] = "it has no flow, and so no latency; add a <flow> to the scenario",
        [UAVS_NEED_CRITERION] = "it has no success criterion; add a <success> to the scenario",
        [UAVS_NEED_TRACE] = "it has no trace; record one with `uavs-run --trace`",
        [UAVS_NEED_EVENTS] = "it has no events; record them with `uavs-run --trace`",
    };
    bool any = false;
    for (size_t s = 0; s < sample->nsources; s++) {
        any |= meets(sample->sources[s].results, need);
    }
    for (size_t s = 0; s < sample->nsources; s++) {
        const struct uavs_results *results = sample->sources[s].results;
        if (!meets(results, need)) {
            uavs_error_add(err, any, UAVS_IN_FILE(results->source), "%s", lacks[need]);
        }
    }
    return any ? UAVS_OK : UAVS_EINPUT;
}

static enum uavs_status visit_source(const struct uavs_source *source, struct uavs_names columns,
                                     uavs_run_visitor *visit, void *context, struct uavs_error *err)
{
    double *values = calloc(columns.count, sizeof *values);
    if (!values) {
        return uavs_no_memory(err);
    }
    const struct uavs_stored_table *runs = &source->results->runs;
    struct uavs_cursor cursor = {.table = runs, .end = runs->nrows};
    for (size_t i = 0; i < columns.count; i++) {
        uavs_cursor_column(&cursor, columns.items[i]);
    }
    size_t cell = uavs_cursor_column(&cursor, "cell");

    enum uavs_status status = UAVS_OK;
    struct uavs_sampled_run run = {.results = source->results, .values = values};
    for (; status == UAVS_OK && uavs_cursor_next(&cursor, err); run.row++) {
        for (size_t i = 0; i < columns.count; i++) {
            values[i] = uavs_cursor_number(&cursor, i);
        }
        run.group = source->groups[(size_t)uavs_cursor_number(&cursor, cell)];
        status = visit(context, &run, err);
    }
    free(values);
    return uavs_first_failure(status, uavs_cursor_close(&cursor));
}

enum uavs_status uavs_sample_visit(const struct uavs_sample *sample, struct uavs_names columns,
                                   uavs_run_visitor *visit, void *context, struct uavs_error *err)
{
    for (size_t s = 0; s < sample->nsources; s++) {
        if (uavs_stored_find(&sample->sources[s].results->runs, columns.items[0])) {
            UAVS_TRY(visit_source(&sample->sources[s], columns, visit, context, err));
        }
    }
    return UAVS_OK;
}
