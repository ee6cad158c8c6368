#include "study/pilot.h"

uint64_t uavs_run_in_turn(const struct uavs_provenance *study, uint64_t turn)
{
    uint64_t band_turns = UAVS_BAND_CELLS * study->replications;
    uint64_t first_cell = turn / band_turns * UAVS_BAND_CELLS;
    uint64_t cells_left = study->ncells - first_cell;
    uint64_t width = cells_left < UAVS_BAND_CELLS ? cells_left : UAVS_BAND_CELLS;
    uint64_t replication = study->first_replication + turn % band_turns / width;
    return replication * study->ncells + first_cell + turn % band_turns % width;
}

static void forget(struct uavs_compiled_cell *compiled)
{
    uavs_runner_free(compiled->runner);
    uavs_spec_free(&compiled->spec);
    *compiled = (struct uavs_compiled_cell){0};
}

/* It compiles with the luck that was validated, whichever run a worker meets first. The warnings
 * were given then. */
static enum uavs_status compile(const struct uavs_study *study, size_t cell,
                                struct uavs_compiled_cell *compiled, struct uavs_error *err)
{
    forget(compiled);
    compiled->cell = cell;
    struct uavs_luck luck = uavs_study_luck(study, study->provenance.first_replication);
    struct uavs_error own = {0};
    enum uavs_status status =
        uavs_sweeps_cell(study->sweeps, cell, study->spec, study->registry, &compiled->spec, &own);
    if (status == UAVS_OK) {
        status = uavs_runner_open(&compiled->runner, &compiled->spec, study->registry, luck, &own);
    }
    if (status != UAVS_OK) {
        forget(compiled);
        uavs_error_add(err, false, UAVS_NOWHERE, "%s", uavs_pilot_reason(&own));
    }
    uavs_error_free(&own);
    return status;
}

enum uavs_status uavs_pilot_fly(struct uavs_pilot *pilot, uint64_t run, struct uavs_error *err)
{
    const struct uavs_study *study = pilot->study;
    const struct uavs_provenance *provenance = &study->provenance;
    struct uavs_observer observer = uavs_journal_begin(pilot->journal, run);
    observer.sample = provenance->has_trace ? observer.sample : NULL;
    observer.event = provenance->has_events ? observer.event : NULL;

    size_t cell = run % provenance->ncells;
    struct uavs_compiled_cell *compiled = &pilot->band[cell % UAVS_BAND_CELLS];
    if (!compiled->runner || compiled->cell != cell) {
        UAVS_TRY(compile(study, cell, compiled, err));
    }
    struct uavs_outcome outcome;
    UAVS_TRY(uavs_runner_fly(compiled->runner, uavs_study_luck(study, run / provenance->ncells),
                             observer.sample || observer.event ? &observer : NULL, &outcome, err));
    uavs_journal_outcome(pilot->journal, &outcome);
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
    for (size_t i = 0; i < UAVS_BAND_CELLS; i++) {
        forget(&pilot->band[i]);
    }
}
