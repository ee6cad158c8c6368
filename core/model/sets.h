/* Changing values in flight from outside the scenario, as a branch's <set> does from within. */
#ifndef UAVS_MODEL_SETS_H
#define UAVS_MODEL_SETS_H

#include "engine/state.h"
#include "model/model.h"
#include "model/patch.h"

/* What a running model was compiled from. */
struct uavs_model_source {
    const struct uavs_spec *spec;
    const struct uavs_registry *registry;
};

/* Makes the last of `overrides` in a state that has had those before it, or only checks it if
 * `tries`. It is an error if that changes nothing, or what cannot change in flight. */
enum uavs_status uavs_set_in_flight(struct uavs_model_source source, struct uavs_state *state,
                                    const struct uavs_override *overrides, size_t count, bool tries,
                                    struct uavs_error *err);

#endif
