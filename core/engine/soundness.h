/* Whether a state that comes from outside, as from a snapshot, is one that can be stepped. */
#ifndef UAVS_ENGINE_SOUNDNESS_H
#define UAVS_ENGINE_SOUNDNESS_H

#include "engine/state.h"

/* The name of a number, as "the field step of the module plan of scout.3". */
struct uavs_flaw {
    char text[256];
};

/* Gives UAVS_OK, UAVS_ENOMEM, or UAVS_EINPUT and the first number that no run could have made. It
 * checks the clock, the slots, the events and the patches, then each field by its row of the kind's
 * table, and then calls each kind's `audit`. It changes nothing. */
enum uavs_status uavs_state_audit(struct uavs_state *state, struct uavs_flaw *flaw);

/* flaw.c: names a number in the state, or a pool. */
struct uavs_flaw uavs_flaw_at(struct uavs_state *state, const void *number);

#endif
