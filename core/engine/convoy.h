/* Convoys fill the lanes that small systems would leave idle.
 *
 * Where the ticks of several systems begin with the same fused step, the entities of each one's
 * last block, if that is not full, are copied side by side, take the step together, and are copied
 * back. Lanes do not affect each other, so this changes no bit. */
#ifndef UAVS_ENGINE_CONVOY_H
#define UAVS_ENGINE_CONVOY_H

#include "engine/state.h"

enum { UAVS_CONVOY_BLOCKS = 4 }; /* in state->convoy_blocks */

/* One number's offsets: in its system's blocks, and in the convoy's. */
struct uavs_convoy_seat {
    uint32_t own, shared;
};

struct uavs_rider {
    const struct uavs_system *system;
    struct uavs_convoy_seat *seats; /* first those that the step may change */
    size_t nseats, nchanged;
};

/* Its blocks are laid out as its first rider's, and it takes that one's step. */
struct uavs_convoy {
    struct uavs_rider *riders;
    size_t nriders;
};

/* Copies in the riders from *next on, for as long as there is room, and moves *next past them.
 * Returns how many lanes they take. */
size_t uavs_convoy_board(struct uavs_state *state, const struct uavs_convoy *convoy, size_t *next);

/* Copies back those that have boarded: from `first` to before `end`. */
void uavs_convoy_alight(struct uavs_state *state, const struct uavs_convoy *convoy, size_t first,
                        size_t end);

#endif
