#include "api/batch/forecast.h"

#include "base/clock.h"
#include "study/pilot.h"

enum { STRETCHES = 16, MOST_PICKS = 1 << 16 };

static const double enough_s = 0.4, patience_s = 20;

static uint64_t runs_of_cell(const struct uavs_provenance *study, size_t cell)
{
    uint64_t histories = study->scope.shards ? 0 : study->replications;
    for (uint64_t i = 0; study->scope.shards && i < study->replications; i++) {
        histories += uavs_scope_holds(&study->scope, study->ncells,
                                      (struct uavs_run_key){.replication = i, .cell = cell});
    }
    return histories * uavs_runs_per_history(&study->forks);
}

uint64_t uavs_cells_table(const struct uavs_provenance *study, struct uavs_table *table)
{
    uavs_table_column(table, (struct uavs_heading){"cell", UAVS_SHOW_EXACT, .key = true});
    for (size_t i = 0; i < study->nswept; i++) {
        uavs_table_column(table, (struct uavs_heading){.name = study->swept[i].name});
    }
    uavs_table_column(table, (struct uavs_heading){"runs", .show = UAVS_SHOW_EXACT});
    uint64_t total = 0;
    for (size_t cell = 0; cell < study->ncells; cell++) {
        uavs_table_number(table, (double)cell);
        for (size_t i = 0; i < study->nswept; i++) {
            uavs_table_text(table, study->swept[i].texts[cell]);
        }
        uint64_t runs = runs_of_cell(study, cell);
        uavs_table_number(table, (double)runs);
        total += runs;
    }
    return total;
}

/* Turns that follow each other share their compiled cells and histories, as they will in the batch.
 * Stretches start one turn apart in their bands, so that they meet different cells. */
static void pick(const struct uavs_provenance *study, uint64_t *picks, size_t count)
{
    uint64_t total = uavs_run_count(study);
    size_t stretches = count < STRETCHES ? count : STRETCHES, length = count / stretches;
    for (size_t i = 0; i < count; i++) {
        uint64_t stretch = i / length, room = total / stretches;
        uint64_t first = stretch * room + ((room - length) / 2 + stretch) % (room - length + 1);
        picks[i] = uavs_run_in_turn(study, first + i % length);
    }
}

struct stopwatch {
    double start_s;
    volatile sig_atomic_t stop;
    struct uavs_dry_run *forecast;
};

static void watch(void *context, uint64_t ended, uint64_t failed)
{
    struct stopwatch *stopwatch = context;
    stopwatch->forecast->flown = ended;
    stopwatch->forecast->failed = failed;
    stopwatch->stop = uavs_wall_s() - stopwatch->start_s > patience_s;
}

static enum uavs_status fly_sample(struct uavs_study sample, struct uavs_dry_run *forecast,
                                   struct uavs_error *err)
{
    enum uavs_status status = uavs_study_open(&sample, "-", 1, err);
    struct stopwatch stopwatch = {uavs_wall_s(), .forecast = forecast};
    if (status == UAVS_OK) {
        status = uavs_study_fly(
            &sample, (struct uavs_watcher){&stopwatch, watch, .stop = &stopwatch.stop}, err);
        double flown = forecast->flown > 0 ? (double)forecast->flown : 1;
        forecast->run_s = (uavs_wall_s() - stopwatch.start_s) / flown;
        forecast->run_bytes = (double)sample.journals->size / flown;
        forecast->cut_short = stopwatch.stop && forecast->flown == 0;
    }
    uavs_study_close(&sample);
    return stopwatch.stop ? UAVS_OK : status;
}

enum uavs_status uavs_study_forecast(const struct uavs_study *study, struct uavs_dry_run *forecast,
                                     struct uavs_error *err)
{
    struct uavs_arena arena = {0};
    uint64_t *picks = uavs_arena_alloc(&arena, MOST_PICKS, sizeof *picks);
    struct uavs_study sample = *study;
    sample.picks = picks;
    sample.provenance.forks.prunes = false;
    *forecast = (struct uavs_dry_run){0};
    enum uavs_status status = picks ? UAVS_OK : uavs_no_memory(err);
    /* A sample that is too small to meet the dear cells goes on for longer. */
    for (sample.npicks = 1; status == UAVS_OK && sample.npicks <= MOST_PICKS &&
                            sample.npicks <= uavs_run_count(&study->provenance) &&
                            forecast->run_s * (double)forecast->flown <
                                (sample.npicks <= STRETCHES ? 5 * enough_s : enough_s) &&
                            !forecast->cut_short;
         sample.npicks *= 2) {
        pick(&study->provenance, picks, sample.npicks);
        status = fly_sample(sample, forecast, err);
    }
    uavs_arena_free(&arena);
    return status;
}
