#include "api/batch/unpack.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/sample/cursor.h"
#include "base/maths.h"

/* A table that is walked beside `runs`. Its columns are asked for in this order. */
enum { RUN, TIME, LABEL, VALUES };
enum { END_FLOW = RUN + 1, END_SIDE, END_NAME, END_FIGURES };

struct strand {
    struct uavs_cursor cursor;
    bool has_row; /* that is still to be used */
};

enum { TRACE, EVENTS, ENDS, RECORDS };

struct unpacking {
    const struct uavs_results *results;
    const struct uavs_provenance *study;
    const struct uavs_layout *layout;
    struct uavs_error *err;
    struct strand *strands;
    double *values;
    const char **texts;
    struct uavs_latencies *latencies;
    struct uavs_arena ends; /* of one run */
};

static struct uavs_cursor *open_strand(struct strand *strand, const struct uavs_stored_table *table,
                                       const char *const *names, size_t count)
{
    strand->cursor = (struct uavs_cursor){.table = table, .end = table->nrows};
    uavs_cursor_column(&strand->cursor, "run");
    for (size_t i = 0; i < count; i++) {
        uavs_cursor_column(&strand->cursor, names[i]);
    }
    return &strand->cursor;
}
#define OPEN_STRAND(strand, table, ...)                       \
    open_strand(strand, table, (const char *[]){__VA_ARGS__}, \
                UAVS_COUNT(((const char *[]){__VA_ARGS__})))

static void open_strands(struct unpacking *unpacking)
{
    const struct uavs_results *results = unpacking->results;
    const struct uavs_layout *layout = unpacking->layout;
    struct strand *strands = unpacking->strands;
    struct uavs_cursor *cursor = OPEN_STRAND(&strands[TRACE], &results->trace, "t_s", "vehicle");
    for (size_t i = 0; i < layout->ntrace; i++) {
        uavs_cursor_column(cursor, layout->trace[i].name);
    }
    OPEN_STRAND(&strands[EVENTS], &results->events, "t_s", "vehicle", "kind", "detail");
    cursor = OPEN_STRAND(&strands[ENDS], &results->ends, "flow", "side", "name");
    for (size_t i = END_FIGURES; i < results->ends.ncolumns; i++) {
        uavs_cursor_column(cursor, results->ends.columns[i].name);
    }
    for (size_t r = 0; r < layout->nrecords; r++) {
        const struct uavs_record_type *type = layout->records[r];
        cursor = OPEN_STRAND(&strands[RECORDS + r], uavs_results_record(results, type->name), "t_s",
                             type->label);
        for (size_t i = 0; i < type->nfields; i++) {
            uavs_cursor_column(cursor, type->fields[i].name);
        }
    }
}

/* Moves to the strand's next row, if that is of the run. */
static bool next_of(struct unpacking *unpacking, size_t index, double run)
{
    struct strand *strand = &unpacking->strands[index];
    strand->has_row = strand->has_row || uavs_cursor_next(&strand->cursor, unpacking->err);
    bool belongs = strand->has_row && uavs_cursor_number(&strand->cursor, RUN) == run;
    strand->has_row &= !belongs;
    return belongs;
}

static void pass_over(struct unpacking *unpacking, double run)
{
    for (size_t i = 0; i < RECORDS + unpacking->layout->nrecords; i++) {
        while (next_of(unpacking, i, run)) {
        }
    }
}

static const char *text_at(const struct uavs_cursor *cursor, size_t place)
{
    const char *text = uavs_cursor_text(cursor, place);
    return text ? text : "";
}

static const double *numbers_at(const struct uavs_cursor *cursor, size_t first, size_t count,
                                double *numbers)
{
    for (size_t i = 0; i < count; i++) {
        numbers[i] = uavs_cursor_number(cursor, first + i);
    }
    return numbers;
}

/* Beyond 52 days, rounding may give a neighbour of the time that was stored as these seconds. */
static int64_t time_at(const struct uavs_cursor *cursor)
{
    double time_s = uavs_cursor_number(cursor, TIME);
    int64_t time_ns = uavs_ns(time_s);
    return time_ns + (uavs_seconds(time_ns) < time_s) - (uavs_seconds(time_ns) > time_s);
}

static void replay_timelines(struct unpacking *unpacking, double run, struct uavs_observer observer)
{
    const struct uavs_layout *layout = unpacking->layout;
    const struct uavs_cursor *cursor = &unpacking->strands[TRACE].cursor;
    while (next_of(unpacking, TRACE, run)) {
        observer.sample(observer.context, time_at(cursor), text_at(cursor, LABEL),
                        numbers_at(cursor, VALUES, layout->ntrace, unpacking->values));
    }
    cursor = &unpacking->strands[EVENTS].cursor;
    while (next_of(unpacking, EVENTS, run)) {
        observer.event(observer.context, time_at(cursor), text_at(cursor, LABEL),
                       text_at(cursor, VALUES), text_at(cursor, VALUES + 1));
    }
    for (size_t r = 0; r < layout->nrecords; r++) {
        cursor = &unpacking->strands[RECORDS + r].cursor;
        while (next_of(unpacking, RECORDS + r, run)) {
            observer.record(
                observer.context, r, time_at(cursor), text_at(cursor, LABEL),
                numbers_at(cursor, VALUES, layout->records[r]->nfields, unpacking->values));
        }
    }
}

static enum uavs_status read_ends(struct unpacking *unpacking, double run, struct uavs_ends *ends)
{
    const struct uavs_cursor *cursor = &unpacking->strands[ENDS].cursor;
    struct uavs_arena *arena = &unpacking->ends;
    uavs_arena_free(arena);
    while (next_of(unpacking, ENDS, run)) {
        struct uavs_latencies latencies;
        UAVS_TRY(
            uavs_end_latencies(unpacking->results, cursor->next - 1, &latencies, unpacking->err));
        struct uavs_bin *bins = uavs_arena_alloc(arena, latencies.nbins, sizeof *bins);
        struct uavs_end *end = UAVS_APPEND(arena, ends->items, ends->count);
        if (!bins || !end || !(end->flow = uavs_arena_text(arena, text_at(cursor, END_FLOW))) ||
            !(end->name = uavs_arena_text(arena, text_at(cursor, END_NAME)))) {
            return uavs_no_memory(unpacking->err);
        }
        for (size_t i = 0; i < latencies.nbins; i++) {
            bins[i] = latencies.bins[i];
        }
        end->latencies = (struct uavs_latencies){bins, latencies.nbins};
        end->side = uavs_cursor_number(cursor, END_SIDE) != 0 ? UAVS_RECEIVER : UAVS_SENDER;
        numbers_at(cursor, END_FIGURES, UAVS_FLOW_NFIGURES, end->figures);
    }
    return UAVS_OK;
}

static enum uavs_status unpack_run(struct unpacking *unpacking, const struct uavs_cursor *runs,
                                   struct uavs_journal *journal)
{
    const struct uavs_layout *layout = unpacking->layout;
    double run = uavs_cursor_number(runs, layout->ncolumns);
    if (!uavs_wants_run(unpacking->study, (uint64_t)run)) {
        pass_over(unpacking, run);
        return UAVS_OK;
    }
    replay_timelines(unpacking, run, uavs_journal_begin(journal, (uint64_t)run));
    struct uavs_outcome outcome = {numbers_at(runs, 0, layout->ncolumns, unpacking->values),
                                   unpacking->texts, unpacking->latencies,
                                   .fingerprint =
                                       strtoull(text_at(runs, layout->ncolumns + 1), NULL, 16)};
    for (size_t i = 0; i < layout->ncolumns; i++) {
        unpacking->texts[i] = uavs_cursor_text(runs, i);
    }
    for (size_t flow = 0; flow < layout->nflows; flow++) {
        UAVS_TRY(uavs_results_latencies(unpacking->results, flow, runs->next - 1,
                                        &unpacking->latencies[flow], unpacking->err));
    }
    UAVS_TRY(read_ends(unpacking, run, &outcome.ends));
    for (size_t i = 0; i < RECORDS + layout->nrecords; i++) {
        UAVS_TRY(unpacking->strands[i].cursor.status);
    }
    uavs_journal_outcome(journal, &outcome);
    return UAVS_OK;
}

static enum uavs_status unpack_runs(struct unpacking *unpacking, struct uavs_journal *journal,
                                    const volatile sig_atomic_t *stop)
{
    const struct uavs_layout *layout = unpacking->layout;
    const struct uavs_stored_table *table = &unpacking->results->runs;
    struct uavs_cursor runs = {.table = table, .end = table->nrows};
    bool alike = unpacking->results->nflows == layout->nflows;
    for (size_t i = 0; i < layout->ncolumns; i++) {
        alike &= uavs_stored_find(table, layout->columns[i].name) != NULL;
        uavs_cursor_column(&runs, layout->columns[i].name);
    }
    uavs_cursor_column(&runs, "run");
    uavs_cursor_column(&runs, "fingerprint");
    open_strands(unpacking);
    enum uavs_status status =
        alike ? UAVS_OK
              : uavs_fail(unpacking->err, UAVS_EINPUT, UAVS_IN_FILE(unpacking->results->source),
                          "it lacks some of its study's columns; fly it again");
    while (status == UAVS_OK && !journal->cause && uavs_cursor_next(&runs, unpacking->err)) {
        status = *stop ? UAVS_ERUN : unpack_run(unpacking, &runs, journal);
    }
    for (size_t i = 0; i < RECORDS + layout->nrecords; i++) {
        status = uavs_first_failure(status, uavs_cursor_close(&unpacking->strands[i].cursor));
    }
    return uavs_first_failure(status, uavs_cursor_close(&runs));
}

static enum uavs_status unpack_failures(const struct uavs_results *results,
                                        struct uavs_journal *journal, struct uavs_error *err)
{
    struct uavs_cursor cursor = {.table = &results->failures, .end = results->failures.nrows};
    size_t run = uavs_cursor_column(&cursor, "run");
    size_t message = uavs_cursor_column(&cursor, "message");
    while (uavs_cursor_next(&cursor, err)) {
        uavs_journal_begin(journal, (uint64_t)uavs_cursor_number(&cursor, run));
        uavs_journal_failure(journal, text_at(&cursor, message));
    }
    return uavs_cursor_close(&cursor);
}

enum uavs_status uavs_results_unpack(const struct uavs_results *results,
                                     const struct uavs_provenance *study, bool failures,
                                     struct uavs_journal *journal,
                                     const volatile sig_atomic_t *stop, struct uavs_error *err)
{
    const struct uavs_layout *layout = journal->layout;
    struct uavs_arena arena = {0};
    struct unpacking unpacking = {
        results,
        study,
        layout,
        err,
        .strands = uavs_arena_alloc(&arena, RECORDS + layout->nrecords, sizeof *unpacking.strands),
        .values = uavs_arena_alloc(&arena, uavs_most_values(layout), sizeof *unpacking.values),
        .texts = uavs_arena_alloc(&arena, layout->ncolumns, sizeof *unpacking.texts),
        .latencies = uavs_arena_alloc(&arena, layout->nflows, sizeof *unpacking.latencies),
    };
    enum uavs_status status =
        unpacking.strands && unpacking.values && unpacking.texts && unpacking.latencies
            ? unpack_runs(&unpacking, journal, stop)
            : uavs_no_memory(err);
    uavs_arena_free(&unpacking.ends);
    uavs_arena_free(&arena);
    return status == UAVS_OK && failures ? unpack_failures(results, journal, err) : status;
}
