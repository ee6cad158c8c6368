#include "study/pilot.h"

#include "base/maths.h"
#include "model/escort.h"
#include "store/snapshot/snapshot.h"

uint64_t uavs_run_in_turn(const struct uavs_provenance *study, uint64_t turn)
{
    uint64_t each = uavs_runs_per_history(&study->forks);
    uint64_t history = turn / each;
    uint64_t per_band = UAVS_BAND_CELLS * study->replications;
    uint64_t first_cell = history / per_band * UAVS_BAND_CELLS;
    uint64_t cells_left = study->ncells - first_cell;
    uint64_t width = cells_left < UAVS_BAND_CELLS ? cells_left : UAVS_BAND_CELLS;
    struct uavs_run_key key = {.replication = study->first_replication + history % per_band / width,
                               .cell = first_cell + history % per_band % width};
    return uavs_run_number(&study->forks, study->ncells, key) + turn % each;
}

void uavs_cell_free(struct uavs_compiled_cell *compiled)
{
    uavs_runner_free(compiled->runner);
    uavs_spec_free(&compiled->spec);
    *compiled = (struct uavs_compiled_cell){0};
}

static enum uavs_status resume(struct uavs_runner *runner, const struct uavs_snapshot *snapshot,
                               struct uavs_error *err)
{
    struct uavs_state *state;
    UAVS_TRY(uavs_runner_start(runner, snapshot->luck, &state, err));
    UAVS_TRY(uavs_snapshot_restore(snapshot, state, err));
    return uavs_runner_resume_from(runner, state, err);
}

/* It compiles with the luck that was validated, whichever run a worker meets first. */
static enum uavs_status compile(struct uavs_compiled_cell *compiled, const struct uavs_study *study,
                                struct uavs_error *err)
{
    const struct uavs_snapshot *snapshot = study->snapshot;
    struct uavs_luck luck = uavs_study_first_luck(study);
    UAVS_TRY(uavs_sweeps_cell(study->sweeps, compiled->cell, study->spec, study->registry,
                              &compiled->spec, err));
    UAVS_TRY(uavs_runner_open(&compiled->runner, &compiled->spec, study->registry, luck, err));
    return snapshot ? resume(compiled->runner, snapshot, err) : UAVS_OK;
}

enum uavs_status uavs_cell_compile(struct uavs_compiled_cell *compiled,
                                   const struct uavs_study *study, size_t cell,
                                   struct uavs_error *err)
{
    *compiled = (struct uavs_compiled_cell){.cell = cell};
    struct uavs_error own = {0};
    enum uavs_status status = compile(compiled, study, &own);
    if (status != UAVS_OK) {
        uavs_cell_free(compiled);
        uavs_error_add(err, false,
                       study->snapshot ? UAVS_IN_FILE(study->snapshot->source) : UAVS_NOWHERE, "%s",
                       uavs_pilot_reason(&own));
    }
    uavs_error_free(&own);
    return status;
}

enum uavs_status uavs_cell_fly_until(const struct uavs_compiled_cell *compiled,
                                     const struct uavs_study *study, const char *option,
                                     int64_t time_ns, const struct uavs_state **state,
                                     struct uavs_error *err)
{
    struct uavs_luck luck = uavs_study_luck(study, study->provenance.first_replication);
    UAVS_TRY(uavs_runner_state_at(compiled->runner, luck, time_ns, state, err));
    int64_t tick_ns = uavs_runner_model(compiled->runner)->graph.tick_ns;
    if ((*state)->ticks < time_ns / tick_ns) {
        uavs_warn(err, UAVS_NOWHERE,
                  "%s %ss comes after every plan has ended, at %s s; give an earlier time", option,
                  uavs_digits(uavs_seconds(time_ns)).text,
                  uavs_digits(uavs_seconds((*state)->now_ns)).text);
    }
    return UAVS_OK;
}

/* Leaves out what the results do not keep of this run. False if that is everything. */
static bool narrow(struct uavs_observer *observer, const struct uavs_provenance *study,
                   struct uavs_run_key key, uint32_t watched_future)
{
    bool traced =
        study->has_trace && (key.future < UAVS_TRACED_FUTURES || key.future == watched_future);
    bool has_events = study->has_events && (traced || !key.forked);
    bool has_records = study->layout->nrecords > 0 && !key.forked;
    observer->sample = traced ? observer->sample : NULL;
    observer->event = has_events ? observer->event : NULL;
    observer->record = has_records ? observer->record : NULL;
    observer->measures = has_records && study->has_timing;
    return traced || has_events || has_records;
}

/* A worker's escort has the place of its journal. */
static const struct uavs_escort *escort_of(const struct uavs_pilot *pilot)
{
    const struct uavs_study *study = pilot->study;
    return study->escorts ? &study->escorts[pilot->journal - study->journals] : NULL;
}

enum uavs_status uavs_pilot_fly(struct uavs_pilot *pilot, uint64_t run, struct uavs_error *err)
{
    const struct uavs_study *study = pilot->study;
    const struct uavs_provenance *provenance = &study->provenance;
    struct uavs_run_key key = uavs_key_of(provenance, run);
    struct uavs_observer observer = uavs_journal_begin(pilot->journal, run);
    const struct uavs_observer *watching =
        narrow(&observer, provenance, key, study->watched_future) ? &observer : NULL;
    pilot->missed = false;

    struct uavs_compiled_cell *compiled = &pilot->band[key.cell % UAVS_BAND_CELLS];
    if (!compiled->runner || compiled->cell != key.cell) {
        uavs_cell_free(compiled);
        UAVS_TRY(uavs_cell_compile(compiled, study, key.cell, err));
    }
    struct uavs_luck luck = uavs_study_luck(study, key.replication);
    struct uavs_outcome outcome;
    if (key.forked) {
        struct uavs_future future = {provenance->forks.times_ns[key.fork], key.branch, key.future};
        UAVS_TRY(uavs_runner_fly_future(compiled->runner, luck, future, watching, &outcome, err));
    } else {
        uavs_runner_escort(compiled->runner, escort_of(pilot));
        UAVS_TRY(uavs_runner_fly(compiled->runner, luck, watching, &outcome, err));
    }
    uavs_journal_outcome(pilot->journal, &outcome);
    pilot->missed = uavs_misses_criterion(provenance->layout, &outcome);
    return UAVS_OK;
}

const char *uavs_pilot_reason(const struct uavs_error *err)
{
    for (size_t i = 0; i < err->count; i++) {
        if (!err->messages[i].warning) {
            return err->messages[i].text;
        }
    }
    return "out of memory"; /* even for the message */
}

void uavs_pilot_free(struct uavs_pilot *pilot)
{
    const struct uavs_escort *escort = escort_of(pilot);
    if (escort && escort->dismiss) {
        escort->dismiss(escort->context);
    }
    for (size_t i = 0; i < UAVS_BAND_CELLS; i++) {
        uavs_cell_free(&pilot->band[i]);
    }
}
