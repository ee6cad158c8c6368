#include "api/rerun/verify.h"

#include <inttypes.h>

#include "analysis/listing.h"
#include "base/hash.h"

enum uavs_status uavs_check_run(const struct uavs_stored_run pair[2], struct uavs_arena *arena,
                                struct uavs_check *check, struct uavs_error *err)
{
    *check = (struct uavs_check){.divergence = {arena, .t_s = NAN}};
    for (size_t side = 0; side < 2; side++) {
        UAVS_TRY(uavs_run_text(&pair[side].results->runs, pair[side].run, "fingerprint", arena,
                               &check->fingerprints[side], err));
    }
    if (!check->fingerprints[1]) {
        const char *message;
        UAVS_TRY(uavs_run_text(&pair[1].results->failures, pair[1].run, "message", arena, &message,
                               err));
        check->mismatch = uavs_arena_printf(arena, "the rerun failed: %s", message ? message : "");
        return check->mismatch ? UAVS_OK : uavs_no_memory(err);
    }
    if (check->fingerprints[0]) {
        UAVS_TRY(uavs_runs_diverge(pair, &check->divergence, err));
        check->mismatch = check->divergence.sentence;
    }
    return UAVS_OK;
}

uint64_t uavs_verification_size(const struct uavs_verification *verification,
                                const struct uavs_results *results)
{
    uint64_t most = verification->run == UAVS_EVERY_RUN ? verification->sample_size : 1;
    return most < results->runs.nrows ? most : results->runs.nrows;
}

/* The first row, the last, and one from each equal stretch between. A fixed stride could fall in
 * step with the cells, and meet only one. */
static uint64_t sampled_row(uint64_t index, uint64_t count, uint64_t nrows)
{
    uint64_t length = nrows / count;
    uint64_t longer = nrows % count; /* the first so many stretches have a row more */
    if (index == 0 || index == count - 1) {
        return index == 0 ? 0 : nrows - 1;
    }
    uint64_t first = index * length + (index < longer ? index : longer);
    return first + uavs_hash_word(nrows, index) % (length + (index < longer));
}

static enum uavs_status pick(const struct uavs_verification *verification, struct uavs_rerun *rerun,
                             struct uavs_study *study, struct uavs_error *err)
{
    const struct uavs_results *results = rerun->results;
    struct uavs_cursor chosen;
    UAVS_TRY(uavs_cursor_on_run(&chosen, results, &results->runs, verification->run, err));
    uint64_t count = uavs_verification_size(verification, results);
    uint64_t *picks = uavs_arena_alloc(&rerun->arena, count, sizeof *picks);
    if (!picks) {
        return uavs_no_memory(err);
    }
    uint64_t least = uavs_stored_span(results).first;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t row = chosen.next + sampled_row(i, count, chosen.end - chosen.next);
        double run;
        UAVS_TRY(uavs_stored_numbers(uavs_stored_find(&results->runs, "run"), row, 1, &run, err));
        if (run < (double)least) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(results->source),
                             "its runs are out of order; copy it again, or run the study again");
        }
        picks[i] = (uint64_t)run;
        least = picks[i] + 1;
    }
    study->picks = picks;
    study->npicks = count;
    return UAVS_OK;
}

enum uavs_status uavs_fresh_results(struct uavs_study *study, const volatile sig_atomic_t *stop,
                                    struct uavs_results *fresh, struct uavs_error *err)
{
    struct uavs_output output;
    UAVS_TRY(uavs_output_open(&output, "-", err));
    enum uavs_status status = uavs_results_write(&output, &study->provenance, study->journals,
                                                 study->njournals, stop, err);
    if (status == UAVS_OK) {
        status = uavs_results_open(fresh, output.temp_path, err);
    }
    uavs_output_discard(&output);
    return status;
}

/* The new file has the runs that were not picked as failures. */
static enum uavs_status fly(const struct uavs_verification *verification, struct uavs_study *study,
                            struct uavs_results *fresh, struct uavs_error *err)
{
    bool has_nodes = verification->sessions && uavs_node_child(study->spec->root, "node");
    study->escorts = has_nodes ? verification->sessions : NULL;
    size_t workers = has_nodes ? verification->nsessions : verification->workers;
    UAVS_TRY(uavs_study_open(study, "-", workers, err));
    UAVS_TRY(uavs_study_fly(study, verification->watcher, err));
    return uavs_fresh_results(study, verification->watcher.stop, fresh, err);
}

void uavs_verification_columns(struct uavs_table *table)
{
    static const char *const for_programs[] = {"table", "t_s",    "vehicle",
                                               "field", "stored", "rerun"};
    uavs_table_column(table, (struct uavs_heading){"source", .key = true});
    uavs_table_column(table, (struct uavs_heading){"run", UAVS_SHOW_EXACT, .key = true});
    uavs_table_column(table, (struct uavs_heading){.name = "fingerprint"});
    uavs_table_column(table, (struct uavs_heading){.name = "rerun_fingerprint"});
    uavs_table_column(table, (struct uavs_heading){.name = "verdict"});
    uavs_table_column(table, (struct uavs_heading){.name = "difference"});
    for (size_t i = 0; !uavs_format_is_for_people(table->format) && i < UAVS_COUNT(for_programs);
         i++) {
        uavs_table_column(table, (struct uavs_heading){.name = for_programs[i]});
    }
}

static void add_row(struct uavs_table *table, const char *label, uint64_t run,
                    const struct uavs_check *check, const char *verdict)
{
    const struct uavs_divergence *divergence = &check->divergence;
    uavs_table_text(table, label);
    uavs_table_number(table, (double)run);
    uavs_table_text(table, check->fingerprints[0]);
    uavs_table_text(table, check->fingerprints[1]);
    uavs_table_text(table, verdict);
    uavs_table_text(table, check->mismatch);
    if (!uavs_format_is_for_people(table->format)) {
        uavs_table_text(table, divergence->table);
        uavs_table_number(table, divergence->t_s);
        uavs_table_text(table, divergence->vehicle);
        uavs_table_text(table, divergence->field);
        uavs_table_text(table, divergence->values[0]);
        uavs_table_text(table, divergence->values[1]);
    }
}

static enum uavs_status check_picks(struct uavs_verification *verification,
                                    const struct uavs_source *source,
                                    const struct uavs_study *study,
                                    const struct uavs_results *fresh, struct uavs_table *table,
                                    struct uavs_error *err)
{
    enum uavs_status status = UAVS_OK;
    for (size_t i = 0; i < study->npicks && status == UAVS_OK; i++) {
        uint64_t run = study->picks[i];
        const struct uavs_stored_run pair[] = {{source->results, run}, {fresh, run}};
        struct uavs_arena arena = {0};
        struct uavs_check check;
        status = uavs_check_run(pair, &arena, &check, err);
        if (status == UAVS_OK && !check.fingerprints[0]) {
            check.mismatch = "its row is out of order";
        }
        add_row(table, source->label, run, &check, check.mismatch ? "mismatch" : "match");
        verification->mismatched += check.mismatch != NULL;
        uavs_arena_free(&arena);
    }
    return status;
}

static enum uavs_status list_unrepeatable(struct uavs_verification *verification,
                                          const struct uavs_source *source,
                                          const struct uavs_study *study, struct uavs_arena *arena,
                                          struct uavs_table *table, struct uavs_error *err)
{
    for (size_t i = 0; i < study->npicks; i++) {
        struct uavs_check check = {.mismatch = "its clock was free-running",
                                   .divergence = {.t_s = NAN}};
        UAVS_TRY(uavs_run_text(&source->results->runs, study->picks[i], "fingerprint", arena,
                               &check.fingerprints[0], err));
        add_row(table, source->label, study->picks[i], &check, "not repeatable");
        verification->unrepeatable++;
    }
    return UAVS_OK;
}

enum uavs_status uavs_verify(struct uavs_verification *verification,
                             const struct uavs_source *source, struct uavs_table *table,
                             struct uavs_error *err)
{
    const struct uavs_results *results = source->results;
    struct uavs_rerun rerun = {results, verification->folders.items, verification->folders.count,
                               .output = verification->output};
    struct uavs_study study = {.registry = verification->registry};
    study.provenance.has_trace = results->trace.ncolumns > 0;
    study.provenance.has_events = study.provenance.has_all_records = results->events.ncolumns > 0;
    struct uavs_results fresh = {0};
    enum uavs_status status = pick(verification, &rerun, &study, err);
    if (status == UAVS_OK && study.npicks > 0 && !results->unrepeatable) {
        status = uavs_rerun_study(&rerun, &study, err);
        status = status == UAVS_OK ? fly(verification, &study, &fresh, err) : status;
    }
    if (status == UAVS_OK) {
        status = results->unrepeatable
                     ? list_unrepeatable(verification, source, &study, &rerun.arena, table, err)
                     : check_picks(verification, source, &study, &fresh, table, err);
    }
    uavs_results_close(&fresh);
    uavs_study_close(&study);
    uavs_rerun_free(&rerun);
    return status;
}
