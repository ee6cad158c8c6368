/* What tables and figures need of a result file, and how to get it. */
#include "analysis/sample/sample.h"
#include "model/ranking.h"
#include "twin/records.h"

static bool has_criterion(const struct uavs_results *results)
{
    for (size_t i = 0; i < results->runs.ncolumns; i++) {
        if (results->runs.columns[i].role == UAVS_STORED_SUCCESS) {
            return true;
        }
    }
    return false;
}

static bool has_rows(const struct uavs_results *results, const struct uavs_record_type *record)
{
    return uavs_results_record(results, record->name)->nrows > 0;
}

static bool meets(const struct uavs_results *results, enum uavs_need need)
{
    switch (need) {
    case UAVS_NEED_FLOW:
        return results->nflows > 0;
    case UAVS_NEED_TRACE:
        return results->trace.ncolumns > 0;
    case UAVS_NEED_EVENTS:
        return results->events.ncolumns > 0;
    case UAVS_NEED_BRANCHES:
        return results->forks.count > 0 || has_rows(results, &uavs_decision_record);
    case UAVS_NEED_DECISIONS:
        return has_rows(results, &uavs_decision_record);
    case UAVS_NEED_TWIN:
        return uavs_results_record(results, uavs_scores_record.name)->ncolumns > 0;
    case UAVS_NEED_TWIN_DETAIL:
        return has_rows(results, &uavs_predictions_record) || has_rows(results, &uavs_fits_record);
    case UAVS_NEED_TIMING:
        return has_rows(results, &uavs_timing_record);
    case UAVS_NEED_CRITERION:
        break;
    }
    return has_criterion(results);
}

bool uavs_sample_has(const struct uavs_sample *sample, enum uavs_need need)
{
    bool any = false;
    for (size_t s = 0; s < sample->nsources; s++) {
        any |= meets(sample->sources[s].results, need);
    }
    return any;
}

enum uavs_status uavs_sample_need(const struct uavs_sample *sample, enum uavs_need need,
                                  struct uavs_error *err)
{
    static const char *const lacks[] = {
        [UAVS_NEED_FLOW] = "it has no flow, and so no latency; add a <flow> to the scenario",
        [UAVS_NEED_CRITERION] = "it has no success criterion; add a <success> to the scenario",
        [UAVS_NEED_TRACE] = "it has no trace; record one with `uavs-run --trace`",
        [UAVS_NEED_EVENTS] = "it has no events; record them with `uavs-run --trace`",
        [UAVS_NEED_BRANCHES] = "it has no forks; make some with `uavs-run --fork-at TIMES`",
        [UAVS_NEED_DECISIONS] = "it took no decision; add <decision every> to the scenario",
        [UAVS_NEED_TWIN] = "it has no twin; replay a log with `uavs-run --twin LOG`",
        [UAVS_NEED_TWIN_DETAIL] = "it has no predictions or fits; a batch needs --trace for them",
        [UAVS_NEED_TIMING] = "it has no delays; measure them with `uavs-run --twin LOG --timing`",
    };
    bool any = uavs_sample_has(sample, need);
    for (size_t s = 0; s < sample->nsources; s++) {
        const struct uavs_results *results = sample->sources[s].results;
        if (!meets(results, need)) {
            bool no_twin = need == UAVS_NEED_TWIN_DETAIL && !meets(results, UAVS_NEED_TWIN);
            uavs_error_add(err, any, UAVS_IN_FILE(results->source), "%s",
                           lacks[no_twin ? UAVS_NEED_TWIN : need]);
        }
    }
    return any ? UAVS_OK : UAVS_EINPUT;
}
