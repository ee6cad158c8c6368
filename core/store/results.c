/* Opens a result file, and checks that its parts agree. */
#include "store/results.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/upgrade.h"
#include "store/reader.h"

/* Far beyond any study, and small enough that sizes made from them cannot overflow. */
static const uint64_t most_cells = 1U << 24;
static const uint64_t most_replications = (uint64_t)UINT32_MAX + 1;

static bool read_count(const struct uavs_reader *reader, const char *name, uint64_t *count)
{
    return uavs_reader_number(reader->file, name, H5T_NATIVE_UINT64, count);
}

static bool read_real(const struct uavs_reader *reader, const char *name, double *number)
{
    return uavs_reader_number(reader->file, name, H5T_NATIVE_DOUBLE, number);
}

static enum uavs_status check_format(struct uavs_reader *reader, struct uavs_error *err)
{
    const char *format = uavs_reader_text(reader, reader->file, "format");
    uint64_t version = 0;
    if (!format && H5Aexists(reader->file, "format") < 0) {
        return uavs_damaged(reader, "its root", err);
    }
    if (!format || strcmp(format, UAVS_FORMAT_NAME) != 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(reader->source),
                         "it is HDF5, but not a result file; give what uavs-run or uavs-batch "
                         "writes with -o");
    }
    if (!read_count(reader, "format_version", &version) || version == 0) {
        return uavs_damaged(reader, "format_version", err);
    }
    if (version > UAVS_FORMAT_VERSION) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(reader->source), UAVS_NEWER_FORMAT,
                         uavs_digits((double)version).text, UAVS_FORMAT_VERSION);
    }
    return UAVS_OK;
}

static enum uavs_status read_root(struct uavs_results *results, struct uavs_error *err)
{
    struct uavs_reader *reader = results->reader;
    uint64_t complete = 0;
    results->version = uavs_reader_text(reader, reader->file, "uavs_version");
    results->scenario = uavs_reader_text(reader, reader->file, "scenario");
    results->digest = uavs_reader_text(reader, reader->file, "scenario_digest");
    results->design = uavs_reader_text(reader, reader->file, "design");
    if (!results->version || !results->scenario || !results->digest || !results->design ||
        !read_count(reader, "seed", &results->seed) || !read_count(reader, "complete", &complete) ||
        !read_count(reader, "first_replication", &results->first_replication) ||
        !read_count(reader, "replications", &results->replications) ||
        results->first_replication > most_replications ||
        results->replications > most_replications) {
        return uavs_damaged(reader, "its root", err);
    }
    struct uavs_scope *scope = &results->scope;
    if (read_count(reader, "shards", &scope->shards) &&
        (!read_count(reader, "shard", &scope->shard) || scope->shard >= scope->shards ||
         scope->shards > UAVS_MOST_SHARDS)) {
        return uavs_damaged(reader, "its root", err);
    }
    const char *identity = uavs_reader_text(reader, reader->file, "identity");
    results->identity = identity ? identity : "";
    results->complete = complete != 0;
    uint64_t repeatable, commanded;
    if (read_count(reader, "repeatable", &repeatable) && repeatable == 0) {
        results->unrepeatable =
            read_count(reader, "commanded", &commanded) ? "commanded from outside" : "free-running";
    }
    results->has_origin = read_real(reader, "origin_lat_deg", &results->origin.lat_deg) &&
                          read_real(reader, "origin_lon_deg", &results->origin.lon_deg) &&
                          read_real(reader, "origin_alt_m", &results->origin.alt_m);
    results->has_utc =
        uavs_reader_number(reader->file, "start_utc_ns", H5T_NATIVE_INT64, &results->start_utc_ns);
    return UAVS_OK;
}

static bool has_columns(const struct uavs_stored_table *table, const char *names,
                        enum uavs_stored_type type)
{
    bool found = true;
    for (struct uavs_words words = {.rest = names}; found && uavs_words_next(&words);) {
        found = false;
        for (size_t i = 0; i < table->ncolumns && !found; i++) {
            found = table->columns[i].type == type && uavs_words_is(&words, table->columns[i].name);
        }
    }
    return found;
}

/* Opens a table that is either absent or has the named columns of each type. */
static enum uavs_status open_table(struct uavs_reader *reader, const char *group,
                                   const char *wholes, const char *reals, const char *texts,
                                   struct uavs_stored_table *table, struct uavs_error *err)
{
    UAVS_TRY(uavs_reader_table(reader, group, table, err));
    bool fits = has_columns(table, wholes, UAVS_STORED_WHOLE) &&
                has_columns(table, reals, UAVS_STORED_REAL) &&
                has_columns(table, texts, UAVS_STORED_TEXT);
    return fits || table->ncolumns == 0 ? UAVS_OK : uavs_damaged(reader, group, err);
}

static enum uavs_status read_overrides(struct uavs_results *results, struct uavs_error *err)
{
    struct uavs_reader *reader = results->reader;
    struct uavs_stored_table table;
    UAVS_TRY(open_table(reader, "/study/overrides", "", "", "name value", &table, err));
    if (table.nrows == 0) {
        return UAVS_OK;
    }
    if (table.nrows > most_cells) {
        return uavs_damaged(reader, "/study/overrides", err);
    }
    const char **names;
    const char **values;
    UAVS_TRY(uavs_stored_all_texts(uavs_stored_find(&table, "name"), &names, err));
    UAVS_TRY(uavs_stored_all_texts(uavs_stored_find(&table, "value"), &values, err));
    struct uavs_override *list = uavs_arena_alloc(&reader->arena, table.nrows, sizeof *list);
    if (!list) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < table.nrows; i++) {
        list[i] = (struct uavs_override){names[i], values[i]};
    }
    results->overrides = list;
    results->noverrides = table.nrows;
    return UAVS_OK;
}

static enum uavs_status read_design(struct uavs_results *results, struct uavs_error *err)
{
    static const char path[] = "/study/design";
    struct uavs_reader *reader = results->reader;
    results->runs_per_point = 1;
    if (strcmp(results->design, "random") == 0) {
        return UAVS_OK;
    }
    struct uavs_stored_table table;
    UAVS_TRY(open_table(reader, path, "", "", "factor", &table, err));
    hid_t group = table.ncolumns > 0 ? H5Gopen2(reader->file, path, H5P_DEFAULT) : H5I_INVALID_HID;
    bool sound = group >= 0 && table.nrows <= results->runs.ncolumns &&
                 uavs_reader_number(group, "size", H5T_NATIVE_UINT64, &results->design_size) &&
                 uavs_reader_number(group, "points", H5T_NATIVE_UINT64, &results->npoints);
    uavs_hdf_close(group);
    if (!sound || results->design_size > most_replications) {
        return uavs_damaged(reader, path, err);
    }
    const char **factors;
    UAVS_TRY(uavs_stored_all_texts(uavs_stored_find(&table, "factor"), &factors, err));
    results->factors = factors;
    results->nfactors = table.nrows;
    if (strcmp(results->design, "saltelli") == 0) {
        struct uavs_design design = {.method = UAVS_SALTELLI, .nfactors = table.nrows};
        results->runs_per_point = uavs_runs_per_point(&design);
    }
    return UAVS_OK;
}

static enum uavs_status read_swept(struct uavs_results *results,
                                   const struct uavs_stored_column *given,
                                   const struct uavs_stored_table *cells, struct uavs_swept *swept,
                                   struct uavs_error *err)
{
    const struct uavs_stored_column *shown = uavs_stored_find(cells, given->name);
    if (!shown || given->dataset->nrows != cells->nrows ||
        !uavs_stored_find(&results->runs, given->name)) {
        return uavs_damaged(results->reader, given->dataset->path, err);
    }
    const char **texts;
    UAVS_TRY(uavs_stored_all_texts(given, &texts, err));
    *swept = (struct uavs_swept){given->name, shown->unit, .texts = texts};
    if (shown->type == UAVS_STORED_TEXT) {
        return UAVS_OK;
    }
    double *numbers = uavs_arena_alloc(&results->reader->arena, cells->nrows, sizeof *numbers);
    if (!numbers) {
        return uavs_no_memory(err);
    }
    swept->numbers = numbers;
    return uavs_stored_numbers(shown, 0, cells->nrows, numbers, err);
}

static enum uavs_status read_cells(struct uavs_results *results, struct uavs_error *err)
{
    struct uavs_reader *reader = results->reader;
    struct uavs_stored_table cells;
    struct uavs_stored_table given;
    UAVS_TRY(open_table(reader, "/cells", "cell", "", "", &cells, err));
    UAVS_TRY(uavs_reader_table(reader, "/study/sweeps", &given, err));
    if (cells.nrows == 0 || cells.nrows > most_cells || (given.ncolumns == 0 && cells.nrows > 1)) {
        return uavs_damaged(reader, "/cells", err);
    }
    struct uavs_swept *swept = uavs_arena_alloc(&reader->arena, given.ncolumns, sizeof *swept);
    if (!swept) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < given.ncolumns; i++) {
        UAVS_TRY(read_swept(results, &given.columns[i], &cells, &swept[i], err));
    }
    results->ncells = cells.nrows;
    results->swept = swept;
    results->nswept = given.ncolumns;
    return UAVS_OK;
}

static void bound_column(const struct uavs_stored_table *table, const char *name, uint64_t bound)
{
    const struct uavs_stored_column *column = uavs_stored_find(table, name);
    if (column) {
        column->dataset->bound = bound;
    }
}

static enum uavs_status read_records(struct uavs_reader *reader, const char *group,
                                     struct uavs_error *err)
{
    const char **names;
    size_t count;
    UAVS_TRY(uavs_reader_list(reader, group, &names, &count, err));
    for (size_t i = 0; i < count; i++) {
        const char *path = uavs_arena_printf(&reader->arena, "%s/%s", group, names[i]);
        struct uavs_named_table *record =
            path ? UAVS_APPEND(&reader->arena, reader->records, reader->nrecords) : NULL;
        if (!record) {
            return uavs_no_memory(err);
        }
        record->name = names[i];
        UAVS_TRY(open_table(reader, path, "run", "t_s", "", &record->table, err));
    }
    return UAVS_OK;
}

const struct uavs_stored_table *uavs_results_record(const struct uavs_results *results,
                                                    const char *name)
{
    static const struct uavs_stored_table lacking;
    const struct uavs_reader *reader = results->reader;
    for (size_t i = 0; i < reader->nrecords; i++) {
        if (strcmp(reader->records[i].name, name) == 0) {
            return &reader->records[i].table;
        }
    }
    return &lacking;
}

static enum uavs_status read_until(struct uavs_results *results, struct uavs_error *err)
{
    static const char group[] = "/study/until";
    struct uavs_reader *reader = results->reader;
    struct uavs_stored_table table;
    UAVS_TRY(open_table(reader, group, "replications", "", "", &table, err));
    if (table.ncolumns == 0) {
        return UAVS_OK;
    }
    uint64_t *counts = uavs_arena_alloc(&reader->arena, results->ncells, sizeof *counts);
    if (!counts) {
        return uavs_no_memory(err);
    }
    UAVS_TRY(uavs_dataset_read(uavs_stored_find(&table, "replications")->dataset, 0,
                               results->ncells, H5T_NATIVE_UINT64, counts, err));
    for (size_t cell = 0; cell < results->ncells; cell++) {
        if (counts[cell] > results->replications) {
            return uavs_damaged(reader, group, err);
        }
    }
    results->scope.replications = counts;
    results->scope.until = uavs_reader_text(reader, reader->file, "until");
    return UAVS_OK;
}

/* The runs of all shards, but for those that this file's has pruned. */
static uint64_t runs_due(const struct uavs_results *results)
{
    uint64_t wanted =
        uavs_scope_histories(&results->scope, results->ncells, results->replications) *
        uavs_runs_per_history(&results->forks);
    return results->pruned < wanted ? wanted - results->pruned : 0;
}

static enum uavs_status check_counts(struct uavs_results *results, struct uavs_error *err)
{
    struct uavs_reader *reader = results->reader;
    uint64_t nreplications = results->first_replication + results->replications;
    uint64_t each = uavs_runs_per_history(&results->forks);
    if (nreplications * results->ncells > UAVS_MOST_RUNS / each) {
        return uavs_damaged(reader, "/runs", err);
    }
    uint64_t due = runs_due(results);
    if (results->runs.ncolumns == 0 || due == 0 || results->runs.nrows > due ||
        results->failures.nrows > due - results->runs.nrows ||
        results->complete != (results->runs.nrows == due)) {
        return uavs_damaged(reader, "/runs", err);
    }
    uint64_t end_run = nreplications * results->ncells * each;
    const struct uavs_stored_table *tables[] = {&results->runs, &results->failures, &results->trace,
                                                &results->events, &results->ends};
    for (size_t i = 0; i < UAVS_COUNT(tables); i++) {
        bound_column(tables[i], "run", end_run);
    }
    for (size_t i = 0; i < reader->nrecords; i++) {
        bound_column(&reader->records[i].table, "run", end_run);
    }
    const struct uavs_stored_table *by_cell[] = {&results->runs, &results->failures};
    for (size_t i = 0; i < UAVS_COUNT(by_cell); i++) {
        bound_column(by_cell[i], "rep", nreplications);
        bound_column(by_cell[i], "cell", results->ncells);
    }
    return UAVS_OK;
}

static enum uavs_status read_parts(struct uavs_results *results, const char *path,
                                   struct uavs_error *err)
{
    struct uavs_reader *reader = results->reader;
    UAVS_TRY(uavs_reader_open(reader, path, err));
    UAVS_TRY(check_format(reader, err));
    UAVS_TRY(read_root(results, err));
    UAVS_TRY(open_table(reader, "/runs", "run rep cell", "", "fingerprint", &results->runs, err));
    UAVS_TRY(open_table(reader, "/failures", "run rep cell", "", "message command",
                        &results->failures, err));
    UAVS_TRY(open_table(reader, "/trace", "run", "t_s", "vehicle", &results->trace, err));
    UAVS_TRY(
        open_table(reader, "/events", "run", "t_s", "vehicle kind detail", &results->events, err));
    UAVS_TRY(open_table(reader, "/ends/counts", "run side", "", "flow name", &results->ends, err));
    UAVS_TRY(read_records(reader, "/records", err));
    UAVS_TRY(read_records(reader, "/measured", err));
    UAVS_TRY(uavs_forks_open(results, err));
    UAVS_TRY(read_overrides(results, err));
    UAVS_TRY(read_design(results, err));
    UAVS_TRY(read_cells(results, err));
    UAVS_TRY(read_until(results, err));
    UAVS_TRY(check_counts(results, err));
    return uavs_flows_open(results, err);
}

enum uavs_status uavs_results_open(struct uavs_results *results, const char *path,
                                   struct uavs_error *err)
{
    *results = (struct uavs_results){0};
    struct uavs_arena arena = {0};
    struct uavs_reader *reader = uavs_arena_alloc(&arena, 1, sizeof *reader);
    const char *source = uavs_arena_text(&arena, uavs_input_name(path));
    if (!reader || !source) {
        uavs_arena_free(&arena);
        return uavs_no_memory(err);
    }
    *reader = (struct uavs_reader){arena, source, .file = H5I_INVALID_HID};
    *results = (struct uavs_results){.source = source, .reader = reader};
    enum uavs_status status = read_parts(results, path, err);
    if (status != UAVS_OK) {
        uavs_results_close(results);
    }
    return status;
}

void uavs_results_close(struct uavs_results *results)
{
    struct uavs_reader *reader = results->reader;
    if (!reader) {
        return;
    }
    uavs_flows_close(results);
    for (struct uavs_dataset *dataset = reader->datasets; dataset; dataset = dataset->next) {
        uavs_hdf_close(dataset->id);
        free(dataset->texts);
    }
    if (reader->file >= 0) {
        H5Fclose(reader->file);
    }
    struct uavs_arena arena = reader->arena;
    uavs_arena_free(&arena);
    *results = (struct uavs_results){0};
}

uint64_t uavs_first_stored_run(const struct uavs_results *results)
{
    return results->first_replication * results->ncells * uavs_runs_per_history(&results->forks);
}

uint64_t uavs_runs_planned(const struct uavs_results *results)
{
    return results->replications * results->ncells * uavs_runs_per_history(&results->forks);
}

uint64_t uavs_runs_missing(const struct uavs_results *results)
{
    return runs_due(results) - results->runs.nrows;
}
