#include "analysis/divergence.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/sample/cursor.h"
#include "base/text.h"
#include "store/recipe.h"

/* The places of the cursors' columns. Those that are compared follow. */
enum { TIME, VEHICLE, FIRST_FIELD };

struct walk {
    const char *table;
    struct uavs_cursor cursors[2];
    const char **fields; /* from FIRST_FIELD on */
    size_t nfields;
};

static enum uavs_status settle(struct uavs_divergence *found, const char *table, const char *field,
                               const char *a, const char *b, struct uavs_error *err)
{
    struct uavs_text text = {0};
    if (strcmp(table, "trace") == 0) {
        uavs_text_printf(&text, "in the tick at %s s, ", uavs_digits(found->t_s).text);
    } else if (!isnan(found->t_s)) {
        uavs_text_printf(&text, "at %s s in the %s, ", uavs_digits(found->t_s).text, table);
    }
    uavs_text_printf(&text, "%s%s%s is %s against %s", field, found->vehicle ? " of " : "",
                     found->vehicle ? found->vehicle : "", a ? a : "missing", b ? b : "missing");
    found->table = table;
    found->field = field;
    found->values[0] = a;
    found->values[1] = b;
    found->sentence = text.failed ? NULL : uavs_arena_text(found->arena, uavs_text_of(&text));
    uavs_text_free(&text);
    return found->sentence ? UAVS_OK : uavs_no_memory(err);
}

static const char *shown(struct uavs_arena *arena, const struct uavs_cursor *cursor, size_t place)
{
    const char *text = uavs_cursor_text(cursor, place);
    double number = uavs_cursor_number(cursor, place);
    if (text) {
        return uavs_arena_text(arena, text);
    }
    return isnan(number) ? NULL : uavs_arena_text(arena, uavs_digits(number).text);
}

static bool agree(const struct walk *walk, size_t place)
{
    double a = uavs_cursor_number(&walk->cursors[0], place);
    double b = uavs_cursor_number(&walk->cursors[1], place);
    if (!isnan(a) || !isnan(b)) {
        return a == b;
    }
    const char *first = uavs_cursor_text(&walk->cursors[0], place);
    const char *second = uavs_cursor_text(&walk->cursors[1], place);
    return first && second ? strcmp(first, second) == 0 : first == second;
}

/* `has` says which of the two still has a row. */
static enum uavs_status blame(const struct walk *walk, const bool has[2], size_t place,
                              struct uavs_divergence *found, struct uavs_error *err)
{
    const struct uavs_cursor *cursors = walk->cursors;
    bool second = !has[0] || (has[1] && uavs_cursor_number(&cursors[1], TIME) <
                                            uavs_cursor_number(&cursors[0], TIME));
    found->t_s = uavs_cursor_number(&cursors[second], TIME);
    found->vehicle = place == VEHICLE ? NULL : shown(found->arena, &cursors[second], VEHICLE);
    const char *field = place == TIME      ? "t_s"
                        : place == VEHICLE ? "vehicle"
                                           : walk->fields[place - FIRST_FIELD];
    return settle(found, walk->table, field, has[0] ? shown(found->arena, cursors, place) : NULL,
                  has[1] ? shown(found->arena, &cursors[1], place) : NULL, err);
}

static enum uavs_status compare_rows(struct walk *walk, struct uavs_divergence *found,
                                     struct uavs_error *err)
{
    for (;;) {
        const bool has[2] = {uavs_cursor_next(&walk->cursors[0], err),
                             uavs_cursor_next(&walk->cursors[1], err)};
        if (!has[0] || !has[1]) {
            return has[0] == has[1] ? UAVS_OK : blame(walk, has, TIME, found, err);
        }
        for (size_t place = 0; place < FIRST_FIELD + walk->nfields; place++) {
            if (!agree(walk, place)) {
                return blame(walk, has, place, found, err);
            }
        }
    }
}

/* A rerun has numbers of its own, and has its cell's values as settings. A parameter is text if it
 * is in any run of its file. A result that only the first has is a difference. A fingerprint covers
 * every field of the state, so it changes with a release that merely adds one. */
static bool is_compared(const struct uavs_stored_run pair[2],
                        const struct uavs_stored_column *column,
                        const struct uavs_stored_table *other)
{
    const struct uavs_stored_column *twin = uavs_stored_find(other, column->name);
    bool same_release = strcmp(pair[0].results->version, pair[1].results->version) == 0;
    if (strcmp(column->name, "run") == 0 ||
        (strcmp(column->name, "fingerprint") == 0 && !same_release) ||
        (strcmp(column->name, "cell") == 0 && pair[0].results->ncells != pair[1].results->ncells)) {
        return false;
    }
    return column->role == UAVS_STORED_METRIC || column->role == UAVS_STORED_SUCCESS ||
           (twin && (twin->type == UAVS_STORED_TEXT) == (column->type == UAVS_STORED_TEXT));
}

static void ask(struct walk *walk, const char *name)
{
    uavs_cursor_column(&walk->cursors[0], name);
    uavs_cursor_column(&walk->cursors[1], name);
}

/* Whether a lack of rows means that the run made none. A file with events keeps all that its tables
 * can hold of a history, but only of some futures. */
static bool keeps(struct uavs_stored_run stored, const struct uavs_stored_table *table)
{
    const struct uavs_results *results = stored.results;
    return table->ncolumns > 0 && results->events.ncolumns > 0 &&
           !uavs_run_key(&results->forks, results->ncells, stored.run).forked;
}

static enum uavs_status compare_tables(const struct uavs_stored_run pair[2], const char *name,
                                       const struct uavs_stored_table *a,
                                       const struct uavs_stored_table *b,
                                       struct uavs_divergence *found, struct uavs_error *err)
{
    struct walk walk = {.table = name};
    for (size_t side = 0; side < 2; side++) {
        struct uavs_cursor *cursor = &walk.cursors[side];
        UAVS_TRY(uavs_cursor_on_rows(cursor, side == 0 ? a : b, pair[side].run, err));
        if (found->table || (cursor->next == cursor->end && !keeps(pair[side], cursor->table))) {
            return UAVS_OK;
        }
    }
    struct uavs_arena *arena = &walk.cursors[0].arena;
    if (!(walk.fields = uavs_arena_alloc(arena, a->ncolumns, sizeof *walk.fields))) {
        return uavs_no_memory(err);
    }
    ask(&walk, "t_s");
    ask(&walk, a == &pair[0].results->ends ? "name" : "vehicle");
    for (size_t i = 0; i < a->ncolumns; i++) {
        if (is_compared(pair, &a->columns[i], b)) {
            walk.fields[walk.nfields++] = a->columns[i].name;
            ask(&walk, a->columns[i].name);
        }
    }
    enum uavs_status status = compare_rows(&walk, found, err);
    status = uavs_first_failure(status, uavs_cursor_close(&walk.cursors[0]));
    return uavs_first_failure(status, uavs_cursor_close(&walk.cursors[1]));
}

enum uavs_status uavs_traces_diverge(const struct uavs_stored_run pair[2],
                                     struct uavs_divergence *divergence, struct uavs_error *err)
{
    *divergence = (struct uavs_divergence){divergence->arena, .t_s = NAN};
    return compare_tables(pair, "trace", &pair[0].results->trace, &pair[1].results->trace,
                          divergence, err);
}

const char *uavs_trace_finding(const struct uavs_stored_run pair[2],
                               const struct uavs_divergence *divergence)
{
    return uavs_arena_printf(divergence->arena,
                             "Run %" PRIu64 " of %s and run %" PRIu64 " of %s %s%s.", pair[0].run,
                             pair[0].results->source, pair[1].run, pair[1].results->source,
                             divergence->table ? "first differ " : "have the same trace",
                             divergence->table ? divergence->sentence : "");
}

/* Moves `row` of a trace on to the next run, and gives the run that it was in. */
static enum uavs_status pass_run(const struct uavs_stored_table *trace, uint64_t *row,
                                 uint64_t *run, struct uavs_error *err)
{
    double number;
    uint64_t first, count;
    UAVS_TRY(uavs_stored_numbers(uavs_stored_find(trace, "run"), *row, 1, &number, err));
    *run = (uint64_t)number;
    UAVS_TRY(uavs_stored_rows_of(trace, *run, &first, &count, err));
    *row += count > 0 ? count : 1;
    return UAVS_OK;
}

enum uavs_status uavs_files_diverge(const struct uavs_results *a, const struct uavs_results *b,
                                    uint64_t run, struct uavs_divergence *divergence,
                                    const char **finding, struct uavs_error *err)
{
    struct uavs_stored_run pair[2] = {{a, 0}, {b, 0}};
    uint64_t shared = 0;
    divergence->table = NULL;
    for (uint64_t row = 0; row < a->trace.nrows && !divergence->table;) {
        uint64_t next, first, count;
        UAVS_TRY(pass_run(&a->trace, &row, &next, err));
        UAVS_TRY(uavs_stored_rows_of(&b->trace, next, &first, &count, err));
        if (count > 0 && (run == UINT64_MAX || run == next)) {
            pair[0].run = pair[1].run = next;
            shared++;
            UAVS_TRY(uavs_traces_diverge(pair, divergence, err));
        }
    }
    if (shared == 0) {
        UAVS_TRY(pass_run(&a->trace, &(uint64_t){0}, &pair[0].run, err));
        UAVS_TRY(pass_run(&b->trace, &(uint64_t){0}, &pair[1].run, err));
        UAVS_TRY(uavs_traces_diverge(pair, divergence, err));
    }
    *finding = shared > 1 && !divergence->table
                   ? uavs_arena_printf(divergence->arena,
                                       "The %" PRIu64 " traced runs that %s and %s share have the "
                                       "same traces.",
                                       shared, a->source, b->source)
                   : uavs_trace_finding(pair, divergence);
    return *finding ? UAVS_OK : uavs_no_memory(err);
}

static enum uavs_status read_histogram(struct uavs_stored_run stored, const char *flow,
                                       struct uavs_latencies *latencies, struct uavs_error *err)
{
    uint64_t row, count;
    *latencies = (struct uavs_latencies){0};
    UAVS_TRY(uavs_stored_rows_of(&stored.results->runs, stored.run, &row, &count, err));
    for (size_t i = 0; count > 0 && i < stored.results->nflows; i++) {
        if (strcmp(stored.results->flows[i], flow) == 0) {
            return uavs_results_latencies(stored.results, i, row, latencies, err);
        }
    }
    return UAVS_OK;
}

static const char *shown_bin(struct uavs_arena *arena, struct uavs_latencies latencies, size_t i)
{
    return i < latencies.nbins ? uavs_arena_printf(arena, "%" PRIu64 " in bin %" PRIu64,
                                                   (uint64_t)latencies.bins[i].count,
                                                   (uint64_t)latencies.bins[i].bin)
                               : NULL;
}

static enum uavs_status compare_bins(struct uavs_latencies a, struct uavs_latencies b,
                                     const char *flow, struct uavs_divergence *found,
                                     struct uavs_error *err)
{
    size_t i = 0;
    while (i < a.nbins && i < b.nbins && a.bins[i].bin == b.bins[i].bin &&
           a.bins[i].count == b.bins[i].count) {
        i++;
    }
    if (i == a.nbins && i == b.nbins) {
        return UAVS_OK;
    }
    const char *field = uavs_arena_printf(found->arena, "latency/%s", flow);
    return field ? settle(found, "latency", field, shown_bin(found->arena, a, i),
                          shown_bin(found->arena, b, i), err)
                 : uavs_no_memory(err);
}

static enum uavs_status compare_flow(const struct uavs_stored_run pair[2], const char *flow,
                                     struct uavs_divergence *found, struct uavs_error *err)
{
    struct uavs_latencies a, b;
    UAVS_TRY(read_histogram(pair[0], flow, &a, err));
    UAVS_TRY(read_histogram(pair[1], flow, &b, err));
    return compare_bins(a, b, flow, found, err);
}

/* What flows keep of each sender or receiver. Rows that agree are in the same order. */
static enum uavs_status compare_ends(const struct uavs_stored_run pair[2],
                                     struct uavs_divergence *found, struct uavs_error *err)
{
    const struct uavs_stored_table *ends = &pair[0].results->ends;
    const struct uavs_stored_table *others = &pair[1].results->ends;
    uint64_t row, count, other_row, other_count;
    UAVS_TRY(compare_tables(pair, "ends", ends, others, found, err));
    UAVS_TRY(uavs_stored_rows_of(ends, pair[0].run, &row, &count, err));
    UAVS_TRY(uavs_stored_rows_of(others, pair[1].run, &other_row, &other_count, err));
    for (uint64_t i = 0; i < count && i < other_count && !found->table; i++) {
        struct uavs_latencies a, b;
        const char *flow, *name;
        UAVS_TRY(uavs_end_latencies(pair[0].results, row + i, &a, err));
        UAVS_TRY(uavs_end_latencies(pair[1].results, other_row + i, &b, err));
        UAVS_TRY(uavs_stored_texts(uavs_stored_find(ends, "flow"), row + i, 1, &flow, err));
        UAVS_TRY(uavs_stored_texts(uavs_stored_find(ends, "name"), row + i, 1, &name, err));
        const char *both = uavs_arena_printf(found->arena, "%s/%s", flow, name);
        UAVS_TRY(both ? compare_bins(a, b, both, found, err) : uavs_no_memory(err));
    }
    return UAVS_OK;
}

enum uavs_status uavs_runs_diverge(const struct uavs_stored_run pair[2],
                                   struct uavs_divergence *divergence, struct uavs_error *err)
{
    const struct uavs_results *a = pair[0].results;
    const struct uavs_results *b = pair[1].results;
    UAVS_TRY(uavs_traces_diverge(pair, divergence, err));
    UAVS_TRY(compare_tables(pair, "runs", &a->runs, &b->runs, divergence, err));
    for (size_t i = 0; i < a->nflows && !divergence->table; i++) {
        UAVS_TRY(compare_flow(pair, a->flows[i], divergence, err));
    }
    UAVS_TRY(compare_ends(pair, divergence, err));
    UAVS_TRY(compare_tables(pair, "events", &a->events, &b->events, divergence, err));
    const char **names;
    size_t count;
    UAVS_TRY(uavs_results_records(a, &names, &count, err));
    for (size_t i = 0; i < count; i++) {
        UAVS_TRY(compare_tables(pair, names[i], uavs_results_record(a, names[i]),
                                uavs_results_record(b, names[i]), divergence, err));
    }
    return UAVS_OK;
}
