/* Medium access: each antenna's queue, and the three ways to take turns. */
#ifndef UAVS_WORLDS_RADIO_ACCESS_H
#define UAVS_WORLDS_RADIO_ACCESS_H

#include "worlds/radio/net.h"

/* Queues the packet at its sender, or ends it. */
void uavs_access_send(const struct uavs_net *net, int64_t packet);

/* Drops what waits at an antenna that is down. The packet that its MAC has taken stays. */
void uavs_queue_drop(const struct uavs_net *net, int64_t antenna);

/* For a MAC: the packet whose turn is next, or 0. Without one the antenna is no longer engaged. An
 * antenna that is down has none, as its queue is dropped here. */
int64_t uavs_queue_peek(const struct uavs_net *net, int64_t antenna);

/* Makes that packet the antenna's `sending`. */
void uavs_queue_take(const struct uavs_net *net, int64_t antenna);

/* Counts a transmission of that packet, gives it its luck, and says how long it lasts. */
int64_t uavs_queue_transmit(const struct uavs_net *net, int64_t antenna);

/* Takes that packet out of the queue, and gives it to the caller. */
int64_t uavs_queue_finish(const struct uavs_net *net, int64_t antenna);

/* No MAC, and TDMA: nobody disturbs anybody else. */
void uavs_turns_engage(const struct uavs_net *net, int64_t antenna);
void uavs_turns_transmitted(const struct uavs_net *net, int64_t antenna);

/* TDMA's slots in a frame. */
int64_t uavs_turns_per_frame(const struct uavs_module *radio);

/* The mtu, or under TDMA the most of that which fits a slot. */
int64_t uavs_turns_most_bytes(const struct uavs_tuning *tuning);

/* IEEE 802.11's distributed coordination function, and a contender's phases. */
enum { UAVS_RESTING, UAVS_CONTENDING, UAVS_EXCHANGING };
void uavs_dcf_engage(const struct uavs_net *net, int64_t antenna);
void uavs_dcf_handle(const struct uavs_net *net, enum uavs_radio_event what, int64_t antenna);

#endif
