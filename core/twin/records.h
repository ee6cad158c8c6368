/* The tables that twins record (uavs-twins(7)). In each, the label is the vehicle. */
#ifndef UAVS_TWIN_RECORDS_H
#define UAVS_TWIN_RECORDS_H

#include "base/text.h"
#include "engine/kind.h"

/* "predictions": a row for each report and horizon, at the time of the report. */
extern const struct uavs_record_type uavs_predictions_record;
enum {
    UAVS_PREDICTED_HORIZON, /* horizon_s: 1, 2 or 5 */
    UAVS_PREDICTED_X,       /* x_m, y_m, z_m: where the vehicle will be at t_s + horizon_s */
    UAVS_PREDICTED_Y,
    UAVS_PREDICTED_Z,
    UAVS_PREDICTED_RADIUS, /* radius_m: of the sphere about that place with 90% of the odds */
    UAVS_PREDICTED_COLUMNS,
};

/* "scores": a row for each prediction whose outcome is known, at the time of the report that shows
 * it. Errors are distances from the linearly interpolated track. Both ends of a window are in the
 * air, and it spans no gap and no break. */
extern const struct uavs_record_type uavs_scores_record;
enum {
    UAVS_SCORE_HORIZON,    /* horizon_s */
    UAVS_SCORE_ERROR,      /* error_m: the twin's */
    UAVS_SCORE_CV_ERROR,   /* cv_error_m: of going on at the velocity of the last 0.5 s or more */
    UAVS_SCORE_HOLD_ERROR, /* hold_error_m: of staying in place */
    UAVS_SCORE_COVERED,    /* covered: 1 if the 90% region held the outcome, else 0 */
    UAVS_SCORE_COLUMNS,
};

/* "timing": wall time. A first report gives a generate row, and each later one a sync row; each
 * report also gives a predict row. */
extern const struct uavs_record_type uavs_timing_record;
enum {
    UAVS_TIMING_STAGE, /* stage: generate, sync or predict */
    UAVS_TIMING_DELAY, /* delay_ms */
    UAVS_TIMING_COLUMNS,
};
enum uavs_stage { UAVS_STAGE_GENERATE, UAVS_STAGE_SYNC, UAVS_STAGE_PREDICT };

/* "fits": the twin's airframe and wind, at its first report, every 10 s, and at its last. The
 * figures are those of <airframe>, with a unit for a suffix. */
extern const struct uavs_record_type uavs_fits_record;

/* Appends an <airframe> with this id, from a row of "fits". Each figure has a <source> that calls
 * it measured or assumed. Inside a <scenario>, it validates and flies. */
void uavs_fit_write_airframe(struct uavs_text *xml, const char *id, const double *fit);

#endif
