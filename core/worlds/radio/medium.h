/* The shared medium under DCF: overlapping signals, and each receiver's lock on one of them.
 * Signals reach everybody at the instant that they are sent, as a slot is made to absorb their
 * flight. */
#ifndef UAVS_WORLDS_RADIO_MEDIUM_H
#define UAVS_WORLDS_RADIO_MEDIUM_H

#include "worlds/radio/net.h"

enum uavs_radio_frame { UAVS_DATA_FRAME = 1, UAVS_ACK_FRAME };

struct uavs_hearings {
    const struct uavs_hearing *items;
    size_t count;
};

void uavs_medium_begin(const struct uavs_net *net, int64_t antenna, enum uavs_radio_frame frame,
                       uint64_t luck);

/* What became of the frame at each antenna where it was strong enough to notice. Valid until the
 * next call. */
struct uavs_hearings uavs_medium_end(const struct uavs_net *net, int64_t antenna);

/* Something that is no frame has changed its level at an antenna. */
void uavs_medium_disturb(const struct uavs_net *net, int64_t antenna, double old_level,
                         double level);

/* The tuning has changed. */
void uavs_medium_retune(struct uavs_pool *pools);

/* How long it takes to notice a frame: 4 us, with slots of 9. */
static inline int64_t uavs_sensing_ns(const struct uavs_tuning *tuning)
{
    return tuning->slot_ns * 4 / 9;
}

/* What the medium tells DCF. A frame that was locked on has ended before the medium falls idle. */
void uavs_dcf_busy(const struct uavs_net *net, int64_t antenna);
void uavs_dcf_heard(const struct uavs_net *net, int64_t antenna, int64_t from, bool decoded);
void uavs_dcf_idle(const struct uavs_net *net, int64_t antenna);

#endif
