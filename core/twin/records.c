#include "twin/records.h"

#define HORIZON_ROW "horizon_s", "how far ahead the prediction looks", .unit = "s"

static const struct uavs_field predicted[UAVS_PREDICTED_COLUMNS] = {
    [UAVS_PREDICTED_HORIZON] = {HORIZON_ROW},
    [UAVS_PREDICTED_X] = {"x_m", "east, as predicted", .unit = "m"},
    [UAVS_PREDICTED_Y] = {"y_m", "north", .unit = "m"},
    [UAVS_PREDICTED_Z] = {"z_m", "up", .unit = "m"},
    [UAVS_PREDICTED_RADIUS] = {"radius_m", "of the 90% region", .unit = "m"},
};

const struct uavs_record_type uavs_predictions_record = {"predictions", "vehicle",
                                                         UAVS_FIELDS(predicted)};

static const struct uavs_field scored[UAVS_SCORE_COLUMNS] = {
    [UAVS_SCORE_HORIZON] = {HORIZON_ROW},
    [UAVS_SCORE_ERROR] = {"error_m", "of the twin", .unit = "m"},
    [UAVS_SCORE_CV_ERROR] = {"cv_error_m", "of keeping the last velocity", .unit = "m"},
    [UAVS_SCORE_HOLD_ERROR] = {"hold_error_m", "of keeping the last position", .unit = "m"},
    [UAVS_SCORE_COVERED] = {"covered", .help = "1 if the 90% region held the outcome"},
};

const struct uavs_record_type uavs_scores_record = {"scores", "vehicle", UAVS_FIELDS(scored)};

static const struct uavs_field timed[UAVS_TIMING_COLUMNS] = {
    [UAVS_TIMING_STAGE] = {"stage", "what was done", .type = UAVS_CHOICE,
                           .choices = "generate sync predict"},
    [UAVS_TIMING_DELAY] = {"delay_ms", "the wall time that it took", .unit = "ms"},
};

const struct uavs_record_type uavs_timing_record = {"timing", "vehicle", UAVS_FIELDS(timed),
                                                    .measured = true};
