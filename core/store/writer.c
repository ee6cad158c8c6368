/* Merges the journals, in order of run, into the tables of a result file. */
#include "store/writer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "store/latencies.h"
#include "store/ledger.h"
#include "store/preface.h"
#include "store/timelines.h"

enum { FINGERPRINT_DIGITS = 16 };

static const char unrecorded[] = "its worker ended without recording it";

struct merge {
    const struct uavs_provenance *study;
    const struct uavs_journal *journals;
    const volatile sig_atomic_t *stop;
    struct uavs_ledger ledger;
    struct uavs_playback playback;
    struct uavs_book book;
    struct uavs_sheet runs, failures;
    struct uavs_timelines timelines;
    struct uavs_histogram_sheets *flows;
    struct uavs_end_sheets ends;
    bool *is_attribute; /* by sweep: no parameter of the layout has its name */
    struct uavs_text text;
};

static void add_run_keys(struct uavs_sheet *sheet, const struct uavs_forks *forks)
{
    static const struct uavs_stored_column fork = {"fork_s", "s", .role = UAVS_STORED_KEY};
    static const struct uavs_stored_column branch = {"branch", "", UAVS_STORED_TEXT,
                                                     .role = UAVS_STORED_KEY};
    static const struct uavs_stored_column future = {"future", "", .role = UAVS_STORED_KEY};
    uavs_sheet_add_key(sheet, "run");
    uavs_sheet_add_key(sheet, "rep");
    uavs_sheet_add_key(sheet, "cell");
    if (forks->count > 0) {
        uavs_sheet_add(sheet, fork, 0);
        uavs_sheet_add(sheet, branch, uavs_widest_branch(forks));
        uavs_sheet_add(sheet, future, 0);
    }
}

static void put_run_keys(struct uavs_sheet *sheet, const struct uavs_provenance *study,
                         uint64_t run)
{
    const struct uavs_forks *forks = &study->forks;
    struct uavs_run_key key = uavs_key_of(study, run);
    uavs_sheet_whole(sheet, run);
    uavs_sheet_whole(sheet, key.replication);
    uavs_sheet_whole(sheet, key.cell);
    if (forks->count > 0) {
        uavs_sheet_number(sheet, key.forked ? uavs_seconds(forks->times_ns[key.fork]) : NAN);
        uavs_sheet_text(sheet, key.forked ? uavs_branch_name(forks, key.branch) : "");
        uavs_sheet_number(sheet, uavs_key_is_future(forks, key) ? (double)key.future : NAN);
    }
}

static struct uavs_stored_column stored(const struct uavs_column *column,
                                        enum uavs_stored_role role)
{
    enum uavs_stored_type type = column->whole ? UAVS_STORED_WHOLE : UAVS_STORED_REAL;
    return (struct uavs_stored_column){
        column->name,           column->unit,          type, role, .choices = column->choices,
        .share = column->share, .worse = column->worse};
}

static bool has_column(const struct uavs_layout *layout, const char *name)
{
    for (size_t i = 0; i < layout->ncolumns; i++) {
        if (strcmp(layout->columns[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void open_runs(struct merge *merge)
{
    static const enum uavs_stored_role roles[] = {
        [UAVS_COLUMN_PARAMETER] = UAVS_STORED_PARAMETER,
        [UAVS_COLUMN_METRIC] = UAVS_STORED_METRIC,
        [UAVS_COLUMN_SUCCESS] = UAVS_STORED_SUCCESS,
    };
    const struct uavs_provenance *study = merge->study;
    const struct uavs_layout *layout = study->layout;
    uavs_sheet_open(&merge->runs, &merge->book, "/runs");
    add_run_keys(&merge->runs, &study->forks);
    for (size_t i = 0; i < study->nswept; i++) {
        merge->is_attribute[i] = !has_column(layout, study->swept[i].name);
        if (merge->is_attribute[i]) {
            uavs_sheet_add_swept(&merge->runs, &study->swept[i], study->ncells);
        }
    }
    for (size_t i = 0; i < layout->ncolumns; i++) {
        struct uavs_stored_column column =
            stored(&layout->columns[i], roles[layout->columns[i].role]);
        const struct uavs_column_use *use = &merge->ledger.columns[i];
        if (use->is_text) {
            column.type = UAVS_STORED_TEXT;
            column.unit = "";
        }
        uavs_sheet_add(&merge->runs, column, use->is_text ? use->width : 0);
    }
    uavs_sheet_add_text(&merge->runs, "fingerprint", FINGERPRINT_DIGITS);
}

static void put_run(struct merge *merge, uint64_t run, const struct uavs_outcome *outcome)
{
    const struct uavs_provenance *study = merge->study;
    put_run_keys(&merge->runs, study, run);
    for (size_t i = 0; i < study->nswept; i++) {
        if (merge->is_attribute[i]) {
            uavs_sheet_swept(&merge->runs, &study->swept[i], uavs_key_of(study, run).cell);
        }
    }
    for (size_t i = 0; i < study->layout->ncolumns; i++) {
        if (merge->ledger.columns[i].is_text) {
            uavs_sheet_text(&merge->runs, outcome->texts[i]);
        } else {
            uavs_sheet_number(&merge->runs, outcome->values[i]);
        }
    }
    char fingerprint[FINGERPRINT_DIGITS + 1];
    snprintf(fingerprint, sizeof fingerprint, "%016" PRIx64, outcome->fingerprint);
    uavs_sheet_text(&merge->runs, fingerprint);
}

static void open_flow(struct merge *merge, size_t flow)
{
    uavs_text_clear(&merge->text);
    uavs_text_printf(&merge->text, "/latency/%s", merge->study->layout->flows[flow]);
    uavs_book_check(&merge->book, !merge->text.failed);
    uavs_histograms_open(&merge->flows[flow], &merge->book, uavs_text_of(&merge->text));
}

static const char *rerun_command(struct merge *merge, uint64_t run)
{
    uavs_text_clear(&merge->text);
    uavs_stored_rerun_command(&merge->text, merge->study, run);
    uavs_book_check(&merge->book, !merge->text.failed);
    return uavs_text_of(&merge->text);
}

static bool going(const struct merge *merge)
{
    return !merge->book.cause && !*merge->stop;
}

/* False for a run that is no part of the results, and after a failure. */
static bool find_run(struct merge *merge, uint64_t run, struct uavs_journal_place *place)
{
    return uavs_wants_run(merge->study, run) &&
           uavs_book_check(&merge->book, uavs_ledger_find(&merge->ledger, run, place)) &&
           !place->pruned;
}

static void rewind_run(struct merge *merge, struct uavs_journal_place place)
{
    uavs_playback_seek(&merge->playback, &merge->journals[place.journal], place.offset);
}

/* False at the entry that ends the run, and after a failure. */
static bool next_entry(struct merge *merge, uint64_t run, struct uavs_entry *entry)
{
    if (uavs_book_check(&merge->book, uavs_playback_next(&merge->playback, entry)) &&
        (entry->type == UAVS_ENTRY_END || entry->run != run)) {
        merge->book.cause = EBADMSG;
    }
    return going(merge) && entry->type < UAVS_ENTRY_OUTCOME;
}

static const char *failure_of(struct merge *merge, uint64_t run, struct uavs_journal_place place)
{
    struct uavs_entry entry = {0};
    if (place.ending == UAVS_ENTRY_FAILURE) {
        for (rewind_run(merge, place); next_entry(merge, run, &entry);) {
        }
    }
    return going(merge) && entry.type == UAVS_ENTRY_FAILURE ? entry.detail : unrecorded;
}

static void open_failures(struct merge *merge)
{
    size_t message_width = 0, command_width = 0;
    for (uint64_t i = 0; i < uavs_run_count(merge->study) && going(merge); i++) {
        uint64_t run = uavs_first_run(merge->study) + i;
        struct uavs_journal_place place;
        if (find_run(merge, run, &place) && place.ending != UAVS_ENTRY_OUTCOME) {
            message_width = uavs_wider(message_width, failure_of(merge, run, place));
            command_width = uavs_wider(command_width, rerun_command(merge, run));
        }
    }
    uavs_sheet_open(&merge->failures, &merge->book, "/failures");
    add_run_keys(&merge->failures, &merge->study->forks);
    uavs_sheet_add_text(&merge->failures, "message", message_width);
    uavs_sheet_add_text(&merge->failures, "command", command_width);
}

static void put_failure(struct merge *merge, uint64_t run, const char *message)
{
    put_run_keys(&merge->failures, merge->study, run);
    uavs_sheet_text(&merge->failures, message);
    uavs_sheet_text(&merge->failures, rerun_command(merge, run));
}

static void put_outcome(struct merge *merge, const struct uavs_entry *entry)
{
    put_run(merge, entry->run, &entry->outcome);
    for (size_t flow = 0; flow < merge->study->layout->nflows; flow++) {
        uavs_histograms_put(&merge->flows[flow], entry->outcome.latencies[flow]);
    }
    uavs_end_sheets_put(&merge->ends, entry->run, entry->outcome.ends);
}

/* The samples, the events, and then each record. */
static size_t table_of(const struct uavs_entry *entry)
{
    return (size_t)entry->type - UAVS_ENTRY_SAMPLE + entry->record;
}

/* One table at a time: the order in which blocks reach the file shows in its bytes, and a run that
 * comes from another result file has its tables apart. */
static void copy_run(struct merge *merge, uint64_t run, struct uavs_journal_place place)
{
    struct uavs_entry entry = {0};
    for (size_t table = 0, next; table < SIZE_MAX && going(merge); table = next) {
        next = SIZE_MAX;
        for (rewind_run(merge, place); next_entry(merge, run, &entry);) {
            if (table_of(&entry) == table) {
                uavs_timelines_put(&merge->timelines, &entry);
            } else if (table_of(&entry) > table && table_of(&entry) < next) {
                next = table_of(&entry);
            }
        }
    }
    if (going(merge)) {
        put_outcome(merge, &entry);
    }
}

static void open_sheets(struct merge *merge)
{
    const struct uavs_provenance *study = merge->study;
    open_runs(merge);
    uavs_book_group(&merge->book, "/latency");
    for (size_t flow = 0; flow < study->layout->nflows; flow++) {
        open_flow(merge, flow);
    }
    if (merge->ledger.widths.end > 0) {
        uavs_end_sheets_open(&merge->ends, &merge->book, merge->ledger.widths.end);
    }
    uavs_timelines_open(&merge->timelines, &merge->book, study, &merge->ledger);
    if (merge->ledger.nlacking > 0) {
        open_failures(merge);
    }
}

static void close_sheets(struct merge *merge)
{
    uavs_sheet_close(&merge->runs);
    for (size_t flow = 0; flow < merge->study->layout->nflows; flow++) {
        uavs_histograms_close(&merge->flows[flow]);
    }
    uavs_end_sheets_close(&merge->ends);
    uavs_timelines_close(&merge->timelines);
    uavs_sheet_close(&merge->failures);
}

/* Gives an errno, or 0. */
static int write_book(struct merge *merge, const char *path)
{
    const struct uavs_provenance *study = merge->study;
    bool complete = merge->ledger.noutcomes + merge->ledger.npruned == uavs_runs_wanted(study);
    uavs_book_open(&merge->book, path);
    uavs_preface_write(&merge->book, study, complete, merge->ledger.npruned);
    open_sheets(merge);
    for (uint64_t i = 0; i < uavs_run_count(study) && going(merge); i++) {
        uint64_t run = uavs_first_run(study) + i;
        struct uavs_journal_place place;
        if (!find_run(merge, run, &place)) {
            continue;
        }
        if (place.ending == UAVS_ENTRY_OUTCOME) {
            copy_run(merge, run, place);
        } else {
            put_failure(merge, run, failure_of(merge, run, place));
        }
    }
    close_sheets(merge);
    uavs_book_close(&merge->book);
    return merge->book.cause;
}

enum uavs_status uavs_results_write(const struct uavs_output *output,
                                    const struct uavs_provenance *study,
                                    const struct uavs_journal *journals, size_t njournals,
                                    const volatile sig_atomic_t *stop, struct uavs_error *err)
{
    static const sig_atomic_t never = 0;
    struct merge merge = {
        .study = study,
        .journals = journals,
        .stop = stop ? stop : &never,
        .flows = calloc(study->layout->nflows + 1, sizeof *merge.flows),
        .is_attribute = calloc(study->nswept + 1, sizeof *merge.is_attribute),
    };
    int cause = ENOMEM;
    if (merge.flows && merge.is_attribute && uavs_playback_open(&merge.playback, study->layout)) {
        bool scanned = uavs_ledger_open(&merge.ledger, study, journals, njournals,
                                        output->temp_path, merge.stop);
        cause = scanned ? write_book(&merge, output->temp_path) : errno;
        uavs_ledger_close(&merge.ledger);
    }
    uavs_playback_close(&merge.playback);
    uavs_text_free(&merge.text);
    free(merge.is_attribute);
    free(merge.flows);
    if (*merge.stop) {
        return UAVS_ERUN;
    }
    return cause ? uavs_results_unwritten(output->path, !output->target, cause, err) : UAVS_OK;
}

enum uavs_status uavs_results_unwritten(const char *path, bool spooled, int cause,
                                        struct uavs_error *err)
{
    const char *reason =
        cause == EBADMSG ? "the runs did not read back as they were written" : strerror(cause);
    if (spooled) {
        return uavs_fail(err, UAVS_EIO, UAVS_NOWHERE,
                         "cannot hold the results in %s: %s; set TMPDIR to a folder with room",
                         uavs_temp_folder(), reason);
    }
    return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(path), "cannot write it: %s; nothing was replaced",
                     reason);
}
