#include "analysis/listing.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/fields.h"
#include "analysis/sample/keys.h"

enum part { RUNS, TRACE, EVENTS, RECORD };

static const char fork_columns[] = "fork_s branch future";

struct listing {
    struct uavs_sample *sample;
    enum part part;
    const char *record; /* its name */
    uint64_t run;
    bool forks; /* futures are listed too */
    struct uavs_table *table;
    struct uavs_names columns;  /* after the keys */
    enum uavs_derived *derived; /* by column */
    bool derives;
};

static const struct uavs_stored_table *part_of(const struct uavs_results *results,
                                               const struct listing *listing)
{
    enum part part = listing->part;
    if (part == RECORD) {
        return uavs_results_record(results, listing->record);
    }
    return part == RUNS ? &results->runs : part == TRACE ? &results->trace : &results->events;
}

static enum uavs_status read_whole(const struct uavs_stored_table *table, const char *name,
                                   uint64_t row, uint64_t *whole, struct uavs_error *err)
{
    double number;
    UAVS_TRY(uavs_stored_numbers(uavs_stored_find(table, name), row, 1, &number, err));
    *whole = number > 0 ? (uint64_t)number : 0;
    return UAVS_OK;
}

enum uavs_status uavs_stored_runs(const struct uavs_stored_table *table, uint64_t *first,
                                  uint64_t *last, struct uavs_error *err)
{
    *first = *last = UAVS_EVERY_RUN;
    if (table->nrows == 0) {
        return UAVS_OK;
    }
    UAVS_TRY(read_whole(table, "run", 0, first, err));
    return read_whole(table, "run", table->nrows - 1, last, err);
}

static enum uavs_status refuse_run(const struct uavs_results *results,
                                   const struct uavs_stored_table *table, uint64_t run,
                                   struct uavs_error *err)
{
    uint64_t first;
    uint64_t last;
    UAVS_TRY(uavs_stored_runs(table, &first, &last, err));
    struct uavs_text there = {0};
    if (table->nrows == 0) {
        uavs_text_add(&there, "it has none at all");
    } else if (first == last) {
        uavs_text_printf(&there, "give --run %" PRIu64 ", or leave the option out", first);
    } else {
        uavs_text_printf(&there, "the first is %" PRIu64 " and the last %" PRIu64, first, last);
    }
    uavs_error_add(err, false, UAVS_IN_FILE(results->source), "it has no %s %" PRIu64 "; %s",
                   table == &results->runs    ? "finished run"
                   : table == &results->trace ? "traced run"
                                              : "such rows for run",
                   run, uavs_text_of(&there));
    uavs_text_free(&there);
    return UAVS_EINPUT;
}

enum uavs_status uavs_cursor_on_run(struct uavs_cursor *cursor, const struct uavs_results *results,
                                    const struct uavs_stored_table *table, uint64_t run,
                                    struct uavs_error *err)
{
    *cursor = (struct uavs_cursor){.table = table, .end = table->nrows};
    if (run == UAVS_EVERY_RUN) {
        return UAVS_OK;
    }
    UAVS_TRY(uavs_cursor_on_rows(cursor, table, run, err));
    uint64_t count = cursor->end - cursor->next;
    if (count == 0 && table == &results->events) {
        /* A traced run may have had no event. */
        uint64_t first;
        table = &results->trace;
        UAVS_TRY(uavs_stored_rows_of(table, run, &first, &count, err));
    }
    return count > 0 ? UAVS_OK : refuse_run(results, table, run, err);
}

/* Run numbers repeat from file to file, so a listing names the source even in a pool. */
static struct uavs_sample unpooled(const struct uavs_sample *sample)
{
    struct uavs_sample view = *sample;
    view.pooled = false;
    uavs_sample_show_forks(&view, false); /* whose keys follow `run`, as columns */
    return view;
}

/* A row, with what is worked out from it. */
struct row {
    const struct uavs_results *results;
    const struct uavs_cursor *cursor;
    struct uavs_run_key key;
    double derived[UAVS_NOT_DERIVED];
};

static void add_derived(struct uavs_table *table, const struct row *row, enum uavs_derived derived)
{
    const struct uavs_forks *forks = &row->results->forks;
    const struct uavs_run_key key = row->key;
    double number = row->derived[derived];
    if (derived == UAVS_BRANCH) {
        uavs_table_text(table, key.forked ? uavs_branch_name(forks, key.branch) : NULL);
    } else if (derived == UAVS_FORK_S) {
        uavs_table_number(table, key.forked ? uavs_seconds(forks->times_ns[key.fork]) : NAN);
    } else if (derived == UAVS_FUTURE_NUMBER) {
        uavs_table_number(table, uavs_key_is_future(forks, key) ? (double)key.future : NAN);
    } else if (derived == UAVS_UTC && row->results->has_utc && isfinite(number)) {
        uavs_table_text(table, uavs_utc_after(row->results->start_utc_ns, number).text);
    } else {
        uavs_table_number(table, derived == UAVS_UTC ? NAN : number);
    }
}

static void add_cells(const struct listing *listing, const struct row *row)
{
    for (size_t i = 0; i < listing->columns.count; i++) {
        const char *text = uavs_cursor_text(row->cursor, i);
        if (listing->derived[i] != UAVS_NOT_DERIVED) {
            add_derived(listing->table, row, listing->derived[i]);
        } else if (text) {
            uavs_table_text(listing->table, text);
        } else {
            uavs_table_number(listing->table, uavs_cursor_number(row->cursor, i));
        }
    }
}

static void list_rows(const struct listing *listing, const struct uavs_source *source,
                      struct uavs_cursor *cursor, struct uavs_error *err)
{
    const struct uavs_sample view = unpooled(listing->sample);
    for (size_t i = 0; i < listing->columns.count; i++) {
        uavs_cursor_column(cursor, listing->columns.items[i]);
    }
    size_t run = uavs_cursor_column(cursor, "run");
    size_t inputs = listing->derives ? uavs_derived_prepare(cursor) : 0;
    struct row row = {.results = source->results, .cursor = cursor};
    while (!ferror(listing->table->out) && uavs_cursor_next(cursor, err)) {
        row.key = uavs_stored_key(row.results, uavs_cursor_number(cursor, run));
        size_t place = uavs_source_group(source, row.key);
        if ((row.key.forked && !listing->forks) || place == UAVS_NO_GROUP) {
            continue;
        }
        if (listing->derives) {
            uavs_derive(cursor, inputs, row.results, row.derived);
        }
        struct uavs_run_group group = view.groups[place];
        group.source = source;
        uavs_keyed_row(listing->table, &view, &group);
        add_cells(listing, &row);
    }
}

static struct uavs_heading heading_of(const struct listing *listing, const char *name)
{
    const struct uavs_stored_column *column = NULL;
    for (size_t s = 0; !column && s < listing->sample->nsources; s++) {
        column = uavs_stored_find(part_of(listing->sample->sources[s].results, listing), name);
    }
    bool key = uavs_words_find("run vehicle branch", name) >= 0;
    if (column ? column->type == UAVS_STORED_TEXT || column->choices
               : uavs_words_find("branch utc", name) >= 0) {
        return (struct uavs_heading){name, UAVS_SHOW_TEXT, .key = key};
    }
    if ((column && column->type == UAVS_STORED_WHOLE) ||
        uavs_words_find("fork_s future horizon_s", name) >= 0) {
        return (struct uavs_heading){name, UAVS_SHOW_EXACT, .key = key};
    }
    return listing->part == RUNS ? (struct uavs_heading){name, .show = UAVS_SHOW_ROUNDED}
                                 : uavs_field_heading(name);
}

static enum uavs_status add_columns(struct listing *listing, struct uavs_error *err)
{
    struct uavs_arena *arena = &listing->sample->arena;
    size_t count = listing->columns.count;
    struct uavs_heading *headings = uavs_arena_alloc(arena, count, sizeof *headings);
    listing->derived = uavs_arena_alloc(arena, count, sizeof *listing->derived);
    if (!headings || !listing->derived) {
        return uavs_no_memory(err);
    }
    const struct uavs_sample view = unpooled(listing->sample);
    for (size_t i = 0; i < count; i++) {
        const char *name = listing->columns.items[i];
        headings[i] = heading_of(listing, name);
        if (uavs_sample_shows_source(&view) && strcmp(name, "source") == 0) {
            headings[i].name = "param.source";
        }
        bool is_traced = listing->part == TRACE || listing->part == EVENTS;
        listing->derived[i] = is_traced ? uavs_field_derived(name) : UAVS_NOT_DERIVED;
        listing->derives |= listing->derived[i] <= UAVS_UTC;
    }
    uavs_keyed_columns(listing->table, &view, headings, count);
    return UAVS_OK;
}

static enum uavs_status list(struct listing *listing, struct uavs_error *err)
{
    struct uavs_sample *sample = listing->sample;
    struct uavs_cursor *cursors =
        uavs_arena_alloc(&sample->arena, sample->nsources, sizeof *cursors);
    if (!cursors) {
        return uavs_no_memory(err);
    }
    for (size_t s = 0; s < sample->nsources; s++) {
        const struct uavs_results *results = sample->sources[s].results;
        const struct uavs_stored_table *stored = part_of(results, listing);
        uint64_t run = stored->ncolumns > 0 ? listing->run : UAVS_EVERY_RUN;
        UAVS_TRY(uavs_cursor_on_run(&cursors[s], results, stored, run, err));
    }
    UAVS_TRY(add_columns(listing, err));
    for (size_t s = 0; s < sample->nsources; s++) {
        list_rows(listing, &sample->sources[s], &cursors[s], err);
        UAVS_TRY(uavs_cursor_close(&cursors[s]));
    }
    return UAVS_OK;
}

static enum uavs_status add_name(struct listing *listing, const char *name, struct uavs_error *err)
{
    bool added = uavs_names_add(&listing->sample->arena, &listing->columns, name) != SIZE_MAX;
    return added ? UAVS_OK : uavs_no_memory(err);
}

enum uavs_status uavs_tabulate_runs(struct uavs_sample *sample, uint64_t run,
                                    struct uavs_table *table, struct uavs_error *err)
{
    static const enum uavs_stored_role roles[] = {UAVS_STORED_KEY, UAVS_STORED_PARAMETER,
                                                  UAVS_STORED_METRIC, UAVS_STORED_SUCCESS,
                                                  UAVS_STORED_OTHER};
    struct uavs_names stored = {0};
    for (size_t i = 0; i < UAVS_COUNT(roles); i++) {
        UAVS_TRY(uavs_sample_names(sample, roles[i], &stored, err));
    }
    struct listing listing = {
        .sample = sample, .part = RUNS, .run = run, .forks = true, .table = table};
    for (size_t i = 0; i < stored.count; i++) {
        /* Else the keys say all that its column would. */
        if (uavs_always_swept(sample, stored.items[i]) >= sample->nparameters) {
            UAVS_TRY(add_name(&listing, stored.items[i], err));
        }
    }
    return list(&listing, err);
}

static enum uavs_status add_names(struct listing *listing, const char *list, struct uavs_error *err)
{
    for (struct uavs_words words = {.rest = list}; uavs_words_next(&words);) {
        const char *name = uavs_arena_bytes(&listing->sample->arena, words.word, words.length);
        UAVS_TRY(name ? add_name(listing, name, err) : uavs_no_memory(err));
    }
    return UAVS_OK;
}

/* The columns that tell apart the runs that are listed, if there can be several. */
static enum uavs_status name_runs(struct listing *listing, struct uavs_error *err)
{
    bool several = false;
    for (size_t s = 0; s < listing->sample->nsources; s++) {
        const struct uavs_results *results = listing->sample->sources[s].results;
        bool by_trace = listing->part == EVENTS && results->trace.nrows > 0;
        uint64_t first;
        uint64_t last;
        UAVS_TRY(uavs_stored_runs(by_trace ? &results->trace : part_of(results, listing), &first,
                                  &last, err));
        uint64_t per_history = uavs_runs_per_history(&results->forks);
        several |= first / per_history != last / per_history;
        listing->forks |= listing->run != UAVS_EVERY_RUN && listing->run % per_history != 0;
    }
    if (several || listing->forks) {
        UAVS_TRY(add_name(listing, "run", err));
    }
    return listing->forks ? add_names(listing, fork_columns, err) : UAVS_OK;
}

static enum uavs_status begin_traced(struct listing *listing, enum uavs_need need,
                                     struct uavs_error *err)
{
    UAVS_TRY(uavs_sample_need(listing->sample, need, err));
    if (listing->forks && listing->sample->nforked == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(listing->sample->sources->results->source),
                         "it has no forks; leave out --forks, or make some with --fork-at");
    }
    return name_runs(listing, err);
}

enum uavs_status uavs_tabulate_events(struct uavs_sample *sample, struct uavs_choice choice,
                                      struct uavs_names fields, struct uavs_table *table,
                                      struct uavs_error *err)
{
    struct listing listing = {sample, EVENTS, NULL, choice.run, choice.forks, .table = table};
    UAVS_TRY(begin_traced(&listing, UAVS_NEED_EVENTS, err));
    UAVS_TRY(add_names(&listing, "t_s vehicle kind detail", err));
    for (size_t i = 0; i < fields.count; i++) {
        if (strcmp(fields.items[i], "utc") != 0) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                             "events have no field \"%s\"; give --fields utc, or list the trace",
                             fields.items[i]);
        }
        UAVS_TRY(uavs_fields_find(sample, "utc", &listing.columns, err));
    }
    return list(&listing, err);
}

enum uavs_status uavs_tabulate_trace(struct uavs_sample *sample, struct uavs_choice choice,
                                     struct uavs_names fields, struct uavs_table *table,
                                     struct uavs_error *err)
{
    struct listing listing = {sample, TRACE, NULL, choice.run, choice.forks, .table = table};
    UAVS_TRY(begin_traced(&listing, UAVS_NEED_TRACE, err));
    UAVS_TRY(uavs_fields_choose(sample, fields, &listing.columns, err));
    return list(&listing, err);
}

enum uavs_status uavs_tabulate_record(struct uavs_sample *sample,
                                      const struct uavs_record_type *record, uint64_t run,
                                      struct uavs_table *table, struct uavs_error *err)
{
    struct listing listing = {sample, RECORD, record->name, run, .table = table};
    UAVS_TRY(name_runs(&listing, err));
    UAVS_TRY(add_name(&listing, "t_s", err));
    UAVS_TRY(add_name(&listing, record->label, err));
    for (size_t i = 0; i < record->nfields; i++) {
        UAVS_TRY(add_name(&listing, record->fields[i].name, err));
    }
    return list(&listing, err);
}
