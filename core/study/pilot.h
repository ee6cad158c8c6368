/* Flies runs into one journal, and keeps the compiled cells that it will need again. */
#ifndef UAVS_STUDY_PILOT_H
#define UAVS_STUDY_PILOT_H

#include "model/runner.h"
#include "study/study.h"

/* Cells are flown a band at a time, so that each is compiled once and few are held in memory.
 * Within a band they take turns, so that dear and cheap cells mix and the time left is foreseen. */
enum { UAVS_BAND_CELLS = 8 };

/* With a trace, this many futures of each branch are traced. */
enum { UAVS_TRACED_FUTURES = 20 };

/* The run that is flown in this turn. Turns count from 0 up to the number of runs, and a history's
 * forks follow it. */
uint64_t uavs_run_in_turn(const struct uavs_provenance *study, uint64_t turn);

struct uavs_compiled_cell {
    size_t cell;
    struct uavs_spec spec;
    struct uavs_runner *runner; /* NULL while unused */
};

/* Compiles a cell, and starts its histories from the study's snapshot if there is one. Gives no
 * warnings, as validation did. On failure there is nothing to free. */
enum uavs_status uavs_cell_compile(struct uavs_compiled_cell *compiled,
                                   const struct uavs_study *study, size_t cell,
                                   struct uavs_error *err);
void uavs_cell_free(struct uavs_compiled_cell *compiled);

/* Flies the cell's first history up to a time. If its plans end it sooner, gives the state at its
 * end, and a warning that names `option`. The state is valid until the cell's next use. */
enum uavs_status uavs_cell_fly_until(const struct uavs_compiled_cell *compiled,
                                     const struct uavs_study *study, const char *option,
                                     int64_t time_ns, const struct uavs_state **state,
                                     struct uavs_error *err);

/* Start from the study and the journal alone. */
struct uavs_pilot {
    const struct uavs_study *study;
    struct uavs_journal *journal;
    struct uavs_compiled_cell band[UAVS_BAND_CELLS];
    bool missed; /* the latest run ended, and missed the branches' criterion */
};

/* Gives the status of the run, which is left unended in the journal if it fails. A failure to write
 * is in journal->cause. */
enum uavs_status uavs_pilot_fly(struct uavs_pilot *pilot, uint64_t run, struct uavs_error *err);

/* The text of the first error, without its place, which would put a path in the results. */
const char *uavs_pilot_reason(const struct uavs_error *err);

void uavs_pilot_free(struct uavs_pilot *pilot);

#endif
