/* The step loop. */
#ifndef UAVS_ENGINE_STEP_H
#define UAVS_ENGINE_STEP_H

#include "engine/state.h"

/* Advances by one tick: the events before its end, each system's sub-steps, the worlds, and the
 * callbacks on what changed.
 * Gives UAVS_ERUN once the run has failed. Numbers that are not finite spread and stay, so they are
 * looked for only now and then: call uavs_state_check before using a result. */
enum uavs_status uavs_step(struct uavs_state *state, struct uavs_error *err);

/* Whether any module is busy. */
bool uavs_is_busy(struct uavs_state *state);

#endif
