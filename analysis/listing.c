#include "analysis/listing.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/fields.h"
#include "analysis/keys.h"

enum part { RUNS, TRACE, EVENTS };

struct listing {
    struct uavs_sample *sample;
    enum part part;
    uint64_t run;
    struct uavs_table *table;
    struct uavs_names columns;  /* after the keys */
    enum uavs_derived *derived; /* by column */
    bool derives;
};

static const struct uavs_stored_table *part_of(const struct uavs_results *results, enum part part)
{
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
                   table == &results->runs ? "finished run" : "traced run", run,
                   uavs_text_of(&there));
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
    uint64_t count;
    UAVS_TRY(uavs_stored_rows_of(table, run, &cursor->next, &count, err));
    cursor->end = cursor->next + count;
    if (count == 0 && table == &results->events) {
        /* A traced run may have had no event. */
        uint64_t first;
        table = &results->trace;
        UAVS_TRY(uavs_stored_rows_of(table, run, &first, &count, err));
    }
    return count > 0 ? UAVS_OK : refuse_run(results, table, run, err);
}

/* A run that failed can still have a trace. */
static enum uavs_status find_cell(const struct uavs_results *results, uint64_t run, uint64_t *cell,
                                  struct uavs_error *err)
{
    const struct uavs_stored_table *tables[] = {&results->runs, &results->failures};
    for (size_t i = 0; i < UAVS_COUNT(tables); i++) {
        uint64_t row = 0;
        uint64_t count = 0;
        if (tables[i]->nrows > 0) {
            UAVS_TRY(uavs_stored_rows_of(tables[i], run, &row, &count, err));
        }
        if (count > 0) {
            return read_whole(tables[i], "cell", row, cell, err);
        }
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(results->source),
                     "it is damaged: run %" PRIu64 " has a trace but no result; run it again", run);
}

/* Run numbers repeat from file to file, so a listing names the source even in a pool. */
static struct uavs_sample unpooled(const struct uavs_sample *sample)
{
    struct uavs_sample view = *sample;
    view.pooled = false;
    return view;
}

static void add_cells(const struct listing *listing, const struct uavs_cursor *cursor,
                      const double *derived)
{
    for (size_t i = 0; i < listing->columns.count; i++) {
        const char *text = uavs_cursor_text(cursor, i);
        if (listing->derived[i] != UAVS_NOT_DERIVED) {
            uavs_table_number(listing->table, derived[listing->derived[i]]);
        } else if (text) {
            uavs_table_text(listing->table, text);
        } else {
            uavs_table_number(listing->table, uavs_cursor_number(cursor, i));
        }
    }
}

static enum uavs_status list_rows(const struct listing *listing, const struct uavs_source *source,
                                  struct uavs_cursor *cursor, struct uavs_error *err)
{
    const struct uavs_sample view = unpooled(listing->sample);
    for (size_t i = 0; i < listing->columns.count; i++) {
        uavs_cursor_column(cursor, listing->columns.items[i]);
    }
    size_t key = uavs_cursor_column(cursor, listing->part == RUNS ? "cell" : "run");
    size_t inputs = listing->derives ? uavs_derived_prepare(cursor) : 0;
    double derived[UAVS_NOT_DERIVED] = {0};
    double run = NAN;
    uint64_t cell = 0;
    while (!ferror(listing->table->out) && uavs_cursor_next(cursor, err)) {
        if (listing->part == RUNS) {
            cell = (uint64_t)uavs_cursor_number(cursor, key);
        } else if (source->results->ncells > 1 && uavs_cursor_number(cursor, key) != run) {
            run = uavs_cursor_number(cursor, key);
            UAVS_TRY(find_cell(source->results, run > 0 ? (uint64_t)run : 0, &cell, err));
        }
        if (listing->derives) {
            uavs_derive(cursor, inputs, source->results, derived);
        }
        struct uavs_group group = {source, view.groups[source->groups[cell]].settings};
        uavs_keyed_row(listing->table, &view, &group);
        add_cells(listing, cursor, derived);
    }
    return UAVS_OK;
}

static struct uavs_heading heading_of(const struct listing *listing, const char *name)
{
    const struct uavs_stored_column *column = NULL;
    for (size_t s = 0; !column && s < listing->sample->nsources; s++) {
        column =
            uavs_stored_find(part_of(listing->sample->sources[s].results, listing->part), name);
    }
    bool key = uavs_words_find("run vehicle", name) >= 0;
    if (column && (column->type == UAVS_STORED_TEXT || column->choices)) {
        return (struct uavs_heading){name, UAVS_SHOW_TEXT, .key = key};
    }
    if (column && column->type == UAVS_STORED_WHOLE) {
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
        listing->derived[i] = listing->part == TRACE ? uavs_field_derived(name) : UAVS_NOT_DERIVED;
        listing->derives |= listing->derived[i] != UAVS_NOT_DERIVED;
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
        const struct uavs_stored_table *stored = part_of(results, listing->part);
        uint64_t run = stored->ncolumns > 0 ? listing->run : UAVS_EVERY_RUN;
        UAVS_TRY(uavs_cursor_on_run(&cursors[s], results, stored, run, err));
    }
    UAVS_TRY(add_columns(listing, err));
    for (size_t s = 0; s < sample->nsources; s++) {
        enum uavs_status status = list_rows(listing, &sample->sources[s], &cursors[s], err);
        UAVS_TRY(uavs_first_failure(status, uavs_cursor_close(&cursors[s])));
    }
    return UAVS_OK;
}

static enum uavs_status add_name(struct listing *listing, const char *name, struct uavs_error *err)
{
    bool added = uavs_names_add(&listing->sample->arena, &listing->columns, name) != SIZE_MAX;
    return added ? UAVS_OK : uavs_no_memory(err);
}

/* If so, the keys say all that its column would. */
static bool is_always_swept(const struct uavs_sample *sample, const char *name)
{
    for (size_t key = 0; key < sample->nkeys; key++) {
        if (strcmp(sample->keys[key]->name, name) == 0) {
            size_t group = 0;
            while (group < sample->ngroups && sample->groups[group].settings[key].text) {
                group++;
            }
            return group == sample->ngroups;
        }
    }
    return false;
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
    struct listing listing = {.sample = sample, .part = RUNS, .run = run, .table = table};
    for (size_t i = 0; i < stored.count; i++) {
        if (!is_always_swept(sample, stored.items[i])) {
            UAVS_TRY(add_name(&listing, stored.items[i], err));
        }
    }
    return list(&listing, err);
}

static enum uavs_status name_run_if_several(struct listing *listing, struct uavs_error *err)
{
    for (size_t s = 0; s < listing->sample->nsources; s++) {
        const struct uavs_results *results = listing->sample->sources[s].results;
        uint64_t first;
        uint64_t last;
        UAVS_TRY(uavs_stored_runs(results->trace.nrows > 0 ? &results->trace : &results->events,
                                  &first, &last, err));
        if (first != last) {
            return add_name(listing, "run", err);
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_tabulate_events(struct uavs_sample *sample, uint64_t run,
                                      struct uavs_table *table, struct uavs_error *err)
{
    static const char *const names[] = {"t_s", "vehicle", "kind", "detail"};
    struct listing listing = {.sample = sample, .part = EVENTS, .run = run, .table = table};
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_EVENTS, err));
    UAVS_TRY(name_run_if_several(&listing, err));
    for (size_t i = 0; i < UAVS_COUNT(names); i++) {
        UAVS_TRY(add_name(&listing, names[i], err));
    }
    return list(&listing, err);
}

enum uavs_status uavs_tabulate_trace(struct uavs_sample *sample, uint64_t run,
                                     struct uavs_names fields, struct uavs_table *table,
                                     struct uavs_error *err)
{
    struct listing listing = {.sample = sample, .part = TRACE, .run = run, .table = table};
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_TRACE, err));
    UAVS_TRY(name_run_if_several(&listing, err));
    UAVS_TRY(uavs_fields_choose(sample, fields, &listing.columns, err));
    return list(&listing, err);
}
