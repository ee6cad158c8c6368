/* Reads a run's outcome from its state. */
#ifndef UAVS_MODEL_MEASURE_H
#define UAVS_MODEL_MEASURE_H

#include "engine/state.h"
#include "model/model.h"

/* The outcome's arrays are put in `arena`, and its texts are those of `params`. */
enum uavs_status uavs_measure(const struct uavs_model *model, const struct uavs_params *params,
                              struct uavs_state *state, struct uavs_arena *arena,
                              struct uavs_outcome *outcome, struct uavs_error *err);

#endif
