/* Checks every cell of a study, and finds the one layout that their results share. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/runner.h"
#include "study/sweep.h"
#include "study/targets.h"
#include "telemetry/recording.h"

/* The distinct messages of the cells, and which cells gave each. */
struct findings {
    struct uavs_error distinct;
    size_t first_cell[UAVS_MAX_MESSAGES];
    size_t ncells[UAVS_MAX_MESSAGES];
};

struct survey {
    struct uavs_sweeps *sweeps;
    const struct uavs_spec *spec;
    const struct uavs_registry *registry;
    struct uavs_luck luck;
    bool has_layout;
};

static bool keep_text(struct uavs_arena *arena, const char **text)
{
    return !*text || (*text = uavs_arena_text(arena, *text)) != NULL;
}

static bool keep_columns(struct uavs_arena *arena, struct uavs_column **columns, size_t count)
{
    struct uavs_column *copy = uavs_arena_alloc(arena, count, sizeof *copy);
    bool kept = copy != NULL;
    for (size_t i = 0; kept && i < count; i++) {
        copy[i] = (*columns)[i];
        kept = keep_text(arena, &copy[i].name) && keep_text(arena, &copy[i].unit) &&
               keep_text(arena, &copy[i].choices);
    }
    *columns = copy;
    return kept;
}

static bool keep_names(struct uavs_arena *arena, const char ***names, size_t count)
{
    const char **copy = uavs_arena_alloc(arena, count, sizeof *copy);
    bool kept = copy != NULL;
    for (size_t i = 0; kept && i < count; i++) {
        copy[i] = (*names)[i];
        kept = keep_text(arena, &copy[i]);
    }
    *names = copy;
    return kept;
}

static bool keep_records(struct uavs_arena *arena, struct uavs_layout *layout)
{
    const struct uavs_record_type **copy =
        uavs_arena_alloc(arena, layout->nrecords, sizeof(const struct uavs_record_type *));
    for (size_t i = 0; copy && i < layout->nrecords; i++) {
        copy[i] = layout->records[i];
    }
    layout->records = copy;
    return copy != NULL;
}

/* Makes the layout own all that it points to. */
static bool keep_layout(struct uavs_arena *arena, struct uavs_layout *layout)
{
    return keep_text(arena, &layout->name) && keep_text(arena, &layout->continuation) &&
           keep_text(arena, &layout->judging.criterion) &&
           keep_text(arena, &layout->judging.objective) &&
           keep_names(arena, &layout->flows, layout->nflows) &&
           keep_names(arena, &layout->branches, layout->nbranches) && keep_records(arena, layout) &&
           keep_columns(arena, &layout->columns, layout->ncolumns) &&
           keep_columns(arena, &layout->trace, layout->ntrace);
}

/* A swept value may be bare in one cell and have a unit in another. */
static enum uavs_status join_columns(struct uavs_arena *arena, struct uavs_column *shared,
                                     size_t nshared, const struct uavs_column *own, size_t nown,
                                     struct uavs_error *err)
{
    for (size_t i = 0; i < nshared || i < nown; i++) {
        if (i >= nshared || i >= nown || strcmp(shared[i].name, own[i].name) != 0 ||
            (*shared[i].unit && *own[i].unit && strcmp(shared[i].unit, own[i].unit) != 0)) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                             "the columns of the results differ between cells, from %s on; run a "
                             "batch for each value, with --set",
                             i < nown && nown >= nshared ? own[i].name : shared[i].name);
        }
        shared[i].whole = shared[i].whole && own[i].whole;
        shared[i].is_text |= own[i].is_text;
        if (!*shared[i].unit && *own[i].unit) {
            shared[i].unit = uavs_arena_text(arena, own[i].unit);
            if (!shared[i].unit) {
                shared[i].unit = "";
                return uavs_no_memory(err);
            }
        }
    }
    return UAVS_OK;
}

static bool same_place(struct uavs_geodetic a, struct uavs_geodetic b)
{
    return a.lat_deg == b.lat_deg && a.lon_deg == b.lon_deg && a.alt_m == b.alt_m;
}

static enum uavs_status join_judging(struct uavs_layout *shared, const struct uavs_layout *own,
                                     struct uavs_error *err)
{
    struct uavs_judging *judging = &shared->judging;
    bool alike = uavs_same_text(judging->criterion, own->judging.criterion) &&
                 uavs_same_text(judging->objective, own->judging.objective) &&
                 uavs_same_text(shared->continuation, own->continuation) &&
                 shared->nrecords == own->nrecords;
    for (size_t i = 0; alike && i < own->nrecords; i++) {
        alike = shared->records[i] == own->records[i];
    }
    if (!alike) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "the cells differ in what their branches are judged by, or in what they "
                         "record; run a batch for each value, with --set");
    }
    judging->threshold = judging->threshold == own->judging.threshold ? judging->threshold : NAN;
    judging->futures = judging->futures == own->judging.futures ? judging->futures : 0;
    return UAVS_OK;
}

/* The flows need no check of their own, as each has columns. */
static enum uavs_status join_layout(struct uavs_sweeps *sweeps, const struct uavs_layout *own,
                                    struct uavs_error *err)
{
    struct uavs_layout *shared = &sweeps->layout;
    shared->has_origin =
        shared->has_origin && own->has_origin && same_place(shared->origin, own->origin);
    UAVS_TRY(join_columns(&sweeps->arena, shared->columns, shared->ncolumns, own->columns,
                          own->ncolumns, err));
    UAVS_TRY(join_judging(shared, own, err));
    return join_columns(&sweeps->arena, shared->trace, shared->ntrace, own->trace, own->ntrace,
                        err);
}

static enum uavs_status check_names(const struct uavs_sweeps *sweeps, struct uavs_error *err)
{
    for (size_t i = 0; i < sweeps->layout.ncolumns; i++) {
        const struct uavs_column *column = &sweeps->layout.columns[i];
        for (size_t j = 0; j < sweeps->nswept && column->role != UAVS_COLUMN_PARAMETER; j++) {
            if (strcmp(column->name, sweeps->swept[j].name) == 0) {
                return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                                 "cannot sweep %s, as a metric has the same name; give the "
                                 "attribute a <param>, and sweep that",
                                 column->name);
            }
        }
    }
    return UAVS_OK;
}

static size_t count_overridden(const struct uavs_spec *spec)
{
    size_t count = 0;
    for (const struct uavs_node *node = spec->root; node;
         node = uavs_node_following(node, spec->root)) {
        for (const struct uavs_attribute *given = node->attributes; given; given = given->next) {
            count += given->overridden;
        }
    }
    return count;
}

/* ID.ATTRIBUTE and ELEMENT.ATTRIBUTE may be one thing. The later would win, and the table would
 * show values that were never flown. */
static enum uavs_status check_targets(const struct survey *survey, const struct uavs_spec *patched,
                                      struct uavs_error *err)
{
    if (count_overridden(patched) < count_overridden(survey->spec) + survey->sweeps->nswept) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "a sweep changes the same attribute as another --sweep or --set, under "
                         "another name; leave out one of the two");
    }
    return UAVS_OK;
}

static enum uavs_status check_seed(const struct uavs_spec *spec, const struct uavs_spec *patched,
                                   struct uavs_error *err)
{
    uint64_t shared;
    uint64_t own;
    UAVS_TRY(uavs_spec_seed(spec, &shared, err));
    UAVS_TRY(uavs_spec_seed(patched, &own, err));
    if (own != shared) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "cannot sweep the seed, which the cells share; use more replications, or "
                         "a batch for each --seed");
    }
    return UAVS_OK;
}

static enum uavs_status check_frame(const struct uavs_recording *recording,
                                    const struct uavs_layout *layout, struct uavs_error *err)
{
    if (recording && recording->has_origin && !same_place(recording->origin, layout->origin)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "cannot sweep the origin, as the logs are read in one frame; run a batch "
                         "for each value, with --set");
    }
    return UAVS_OK;
}

static enum uavs_status admit(struct survey *survey, const struct uavs_spec *patched,
                              const struct uavs_layout *layout, struct uavs_error *err)
{
    struct uavs_sweeps *sweeps = survey->sweeps;
    if (sweeps->nswept > 0) {
        UAVS_TRY(check_targets(survey, patched, err));
        UAVS_TRY(check_seed(survey->spec, patched, err));
        UAVS_TRY(check_frame(survey->spec->recording, layout, err));
    }
    UAVS_TRY(uavs_warn_of_idle_overrides(patched, survey->luck, err));
    if (!survey->has_layout) {
        sweeps->layout = *layout;
        if (!keep_layout(&sweeps->arena, &sweeps->layout)) {
            sweeps->layout = (struct uavs_layout){0};
            return uavs_no_memory(err);
        }
        survey->has_layout = true;
    }
    UAVS_TRY(check_names(sweeps, err));
    return join_layout(sweeps, layout, err);
}

static enum uavs_status weigh_futility(const struct uavs_sweeps *sweeps,
                                       const struct uavs_error *futility, struct uavs_error *err)
{
    bool refused = sweeps->refuses_futility && sweeps->ncells == 1 && futility->count > 0;
    for (size_t i = 0; i < futility->count; i++) {
        const struct uavs_remark *remark = &futility->messages[i];
        uavs_error_add(err, !refused, (struct uavs_where){remark->file, remark->line}, "%s",
                       remark->text);
    }
    return refused ? UAVS_EINPUT : UAVS_OK;
}

static enum uavs_status check_cell(struct survey *survey, size_t cell, struct uavs_error *err)
{
    struct uavs_spec patched;
    struct uavs_runner *runner = NULL;
    enum uavs_status status =
        uavs_sweeps_cell(survey->sweeps, cell, survey->spec, survey->registry, &patched, err);
    if (status == UAVS_OK) {
        status = uavs_runner_open(&runner, &patched, survey->registry, survey->luck, err);
    }
    if (status == UAVS_OK) {
        const struct uavs_model *model = uavs_runner_model(runner);
        status = admit(survey, &patched, &model->layout, err);
        status = uavs_first_failure(status, weigh_futility(survey->sweeps, &model->futility, err));
    }
    uavs_runner_free(runner);
    uavs_spec_free(&patched);
    return status;
}

static bool same_message(const struct uavs_remark *a, const struct uavs_remark *b)
{
    return uavs_same_text(a->file, b->file) && a->line == b->line && strcmp(a->text, b->text) == 0;
}

static void note(struct findings *findings, const struct uavs_remark *message, size_t cell)
{
    struct uavs_error *distinct = &findings->distinct;
    uavs_error_add(distinct, message->warning, (struct uavs_where){message->file, message->line},
                   "%s", message->text);
    for (size_t i = 0; i < distinct->count; i++) {
        if (same_message(&distinct->messages[i], message) && findings->ncells[i]++ == 0) {
            findings->first_cell[i] = cell;
        }
    }
}

static void report(const struct findings *findings, const struct uavs_sweeps *sweeps,
                   size_t nchecked, struct uavs_error *err)
{
    struct uavs_text cells = {0};
    for (size_t i = 0; i < findings->distinct.count; i++) {
        uavs_text_clear(&cells);
        if (findings->ncells[i] < nchecked) {
            uavs_text_add(&cells, " (in the cell");
            for (size_t j = 0; j < sweeps->nswept; j++) {
                uavs_text_printf(&cells, " %s=%s", sweeps->swept[j].name,
                                 sweeps->swept[j].texts[findings->first_cell[i]]);
            }
            if (findings->ncells[i] > 1) {
                uavs_text_printf(&cells, ", and %zu more", findings->ncells[i] - 1);
            }
            uavs_text_add(&cells, ")");
        }
        const struct uavs_remark *message = &findings->distinct.messages[i];
        uavs_error_add(err, message->warning, (struct uavs_where){message->file, message->line},
                       "%s%s", message->text, uavs_text_of(&cells));
    }
    uavs_text_free(&cells);
}

enum uavs_status uavs_sweeps_validate(struct uavs_sweeps *sweeps, const struct uavs_spec *spec,
                                      const struct uavs_registry *registry, struct uavs_luck luck,
                                      struct uavs_error *err)
{
    struct survey survey = {.sweeps = sweeps, .spec = spec, .registry = registry, .luck = luck};
    struct findings findings = {0};
    enum uavs_status status = UAVS_OK;
    size_t cell = 0;
    for (; cell < sweeps->ncells && findings.distinct.errors < UAVS_MAX_MESSAGES; cell++) {
        struct uavs_error own = {0};
        status = uavs_first_failure(status, check_cell(&survey, cell, &own));
        for (size_t i = 0; i < own.count; i++) {
            note(&findings, &own.messages[i], cell);
        }
        uavs_error_free(&own);
    }
    report(&findings, sweeps, cell, err);
    uavs_error_free(&findings.distinct);
    if (status != UAVS_OK && err->errors == 0) {
        return uavs_fail(err, status, UAVS_NOWHERE,
                         "a cell has an error that warnings crowd out; deal with those first");
    }
    return status == UAVS_OK ? uavs_sweeps_settle_units(sweeps, spec, registry, err) : status;
}
