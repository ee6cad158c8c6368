/* Whether a state that comes from outside, as from a snapshot, is one that the engine can step. */
#ifndef UAVS_ENGINE_SOUNDNESS_H
#define UAVS_ENGINE_SOUNDNESS_H

#include "engine/state.h"

/* Gives NULL, or the part that no run could have made. It checks what the engine itself relies on:
 * the clock, the slots, the recipients of events, and the patches. What a kind keeps in its fields,
 * pools and events has no type here, and is taken on trust. */
const char *uavs_state_flaw(const struct uavs_state *state);

/* Its part for the patches, in entity.c. */
bool uavs_patches_are_sound(const struct uavs_state *state);

#endif
