#include "analysis/accuracy.h"

#include <math.h>

#include "analysis/listing.h"
#include "analysis/sample/keys.h"
#include "twin/records.h"

static struct uavs_horizon *find_horizon(struct uavs_arena *arena, struct uavs_accuracy *accuracy,
                                         double horizon_s)
{
    size_t place = 0;
    while (place < accuracy->count && accuracy->horizons[place].horizon_s < horizon_s) {
        place++;
    }
    if (place == accuracy->count || accuracy->horizons[place].horizon_s != horizon_s) {
        if (!UAVS_APPEND(arena, accuracy->horizons, accuracy->count)) {
            return NULL;
        }
        for (size_t i = accuracy->count - 1; i > place; i--) {
            accuracy->horizons[i] = accuracy->horizons[i - 1];
        }
        accuracy->horizons[place] = (struct uavs_horizon){.horizon_s = horizon_s};
    }
    return &accuracy->horizons[place];
}

/* The predictors are compared on the same windows, so one that any of them lacks is left out. */
static bool add_score(struct uavs_arena *arena, void *tally, const struct uavs_strand_row *row)
{
    const double *errors_m = &row->values[UAVS_SCORE_ERROR];
    double horizon_s = row->values[UAVS_SCORE_HORIZON];
    if (!isfinite(horizon_s + errors_m[UAVS_BY_CONSTANT_VELOCITY] + errors_m[UAVS_BY_HOLD])) {
        return true;
    }
    struct uavs_horizon *horizon = find_horizon(arena, tally, horizon_s);
    if (!horizon) {
        return false;
    }
    horizon->n++;
    horizon->covered += row->values[UAVS_SCORE_COVERED];
    for (size_t i = 0; i < UAVS_PREDICTORS; i++) {
        horizon->squares_m2[i] += errors_m[i] * errors_m[i];
    }
    return true;
}

enum uavs_status uavs_accuracy_measure(struct uavs_sample *sample, bool by_vehicle,
                                       struct uavs_strands *strands, struct uavs_error *err)
{
    *strands = (struct uavs_strands){&uavs_scores_record, !by_vehicle, sizeof(struct uavs_accuracy),
                                     .add = add_score};
    return uavs_strands_read(sample, UAVS_EVERY_RUN, strands, err);
}

double uavs_rms_m(const struct uavs_horizon *horizon, size_t predictor)
{
    return sqrt(horizon->squares_m2[predictor] / horizon->n);
}

void uavs_accuracy_rows(struct uavs_sample *sample, const struct uavs_strands *strands,
                        struct uavs_table *table)
{
    static const struct uavs_heading headings[] = {
        {"vehicle", .key = true},
        {"horizon_s", UAVS_SHOW_EXACT, .key = true},
        {"n", .show = UAVS_SHOW_EXACT},
        {"rms_m", UAVS_SHOW_FIXED, .decimals = 3},
        {"cv_rms_m", UAVS_SHOW_FIXED, .decimals = 3},
        {"hold_rms_m", UAVS_SHOW_FIXED, .decimals = 3},
        {"coverage", UAVS_SHOW_FIXED, .decimals = 3},
    };
    uavs_sample_show_forks(sample, false);
    uavs_keyed_columns(table, sample, headings, UAVS_COUNT(headings));
    for (size_t s = 0; s < strands->count; s++) {
        const struct uavs_strand *strand = &strands->items[s];
        const struct uavs_accuracy *accuracy = strand->tally;
        for (size_t h = 0; h < accuracy->count; h++) {
            const struct uavs_horizon *horizon = &accuracy->horizons[h];
            uavs_keyed_row(table, sample, &sample->groups[strand->group]);
            uavs_table_text(table, strand->label ? strand->label : "(all)");
            uavs_table_number(table, horizon->horizon_s);
            uavs_table_number(table, horizon->n);
            for (size_t i = 0; i < UAVS_PREDICTORS; i++) {
                uavs_table_number(table, uavs_rms_m(horizon, i));
            }
            uavs_table_number(table, horizon->covered / horizon->n);
        }
    }
}

enum uavs_status uavs_tabulate_twin(struct uavs_sample *sample, struct uavs_table *table,
                                    struct uavs_error *err)
{
    struct uavs_strands strands;
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_TWIN, err));
    UAVS_TRY(uavs_accuracy_measure(sample, true, &strands, err));
    if (strands.count == 0) {
        uavs_warn(err, UAVS_NOWHERE, UAVS_NO_SCORES);
    }
    uavs_accuracy_rows(sample, &strands, table);
    return UAVS_OK;
}
