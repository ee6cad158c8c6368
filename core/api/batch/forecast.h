/* --dry-run: what a study would fly, and what that would cost. */
#ifndef UAVS_API_BATCH_FORECAST_H
#define UAVS_API_BATCH_FORECAST_H

#include "analysis/print/table.h"
#include "study/study.h"

/* A row for each cell, with its swept values and its runs. Gives the runs of all. */
uint64_t uavs_cells_table(const struct uavs_provenance *study, struct uavs_table *table);

struct uavs_dry_run {
    uint64_t flown, failed;
    double run_s;     /* of one worker, for each run */
    double run_bytes; /* of journal */
    bool cut_short;   /* a run took too long to wait for, so both are too low */
};

/* Flies a sample from all over the study, for about a second unless one run takes longer, and
 * stores nothing. The study must be ready for uavs_study_open. */
enum uavs_status uavs_study_forecast(const struct uavs_study *study, struct uavs_dry_run *forecast,
                                     struct uavs_error *err);

#endif
