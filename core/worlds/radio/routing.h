/* Routing, and what routers learn from beacons and adverts. */
#ifndef UAVS_WORLDS_RADIO_ROUTING_H
#define UAVS_WORLDS_RADIO_ROUTING_H

#include "worlds/radio/net.h"

/* Cuts the message into packets at its source, and sends them on their way. */
void uavs_routing_send(const struct uavs_net *net, int64_t index);

/* Queues the packet at its sender for its next hop, or stores it, or ends it. */
void uavs_routing_forward(const struct uavs_net *net, int64_t index);

/* Whether an antenna has any use for a packet that is sent to whoever hears it. */
bool uavs_routing_wants(const struct uavs_net *net, const struct uavs_packet *packet,
                        int64_t antenna);

/* The packet has reached its `receiver`. It stays the caller's. */
void uavs_routing_receive(const struct uavs_net *net, const struct uavs_packet *packet);

/* Takes back a packet that DCF has repeated in vain. */
void uavs_routing_give_up(const struct uavs_net *net, int64_t index);

/* Tries again the packets that an antenna has stored, at its beacon or when it has met a new
 * neighbour. One that is down drops them. */
void uavs_routing_retry(const struct uavs_net *net, int64_t antenna, bool has_met);

/* Whether antennas send beacons and have routers. */
static inline bool uavs_has_routers(const struct uavs_tuning *tuning)
{
    return tuning->routing >= UAVS_GEOGRAPHIC || tuning->store_ns > 0;
}

/* beacons.c */

enum { UAVS_BEACON_BYTES = 20 }; /* a source, a number and a place; an advert starts alike */
enum { UAVS_LINK_BYTES = 4 };    /* for each neighbour that an advert lists */

/* An advert lists neighbours by words of a set that has a bit for each antenna. A note's key is the
 * first antenna of its word, and its value has the bits of the others. */
enum { UAVS_SET_WORD = 64 };

static inline uint64_t uavs_set_bit(int64_t antenna)
{
    return (uint64_t)1 << (uint64_t)antenna % UAVS_SET_WORD;
}

/* The first antenna among the bits of a word, which are not all 0. */
static inline int64_t uavs_set_first(size_t word, uint64_t bits)
{
    return (int64_t)word * UAVS_SET_WORD + __builtin_ctzll(bits);
}

static inline size_t uavs_set_words(const struct uavs_net *net)
{
    return (size_t)uavs_antennas_end(net) / UAVS_SET_WORD + 1;
}

void uavs_router_start(const struct uavs_net *net, int64_t antenna);
void uavs_router_handle(const struct uavs_net *net, enum uavs_radio_event what, int64_t antenna);

/* The antenna has all of a message, which tells it of the message's source. */
void uavs_router_learn(const struct uavs_net *net, int64_t antenna, int64_t index);
void uavs_router_forget(const struct uavs_net *net, int64_t antenna, int64_t neighbour);

/* When what a router has heard from a neighbour, or in an advert, stops counting. */
int64_t uavs_neighbour_expiry_ns(const struct uavs_net *net,
                                 const struct uavs_acquaintance *neighbour);
int64_t uavs_advert_expiry_ns(const struct uavs_net *net, const struct uavs_acquaintance *known);

/* The router's neighbours that still count: the one with this index, and each in turn from NULL. */
const struct uavs_acquaintance *uavs_neighbour(const struct uavs_net *net, int64_t antenna,
                                               int64_t other);
const struct uavs_acquaintance *uavs_neighbour_next(const struct uavs_net *net, int64_t antenna,
                                                    const struct uavs_acquaintance *after);

/* The next hop from the packet's sender, or 0 where that knows of none. */
int64_t uavs_geographic_hop(const struct uavs_net *net, struct uavs_packet *packet);
int64_t uavs_link_state_hop(const struct uavs_net *net, const struct uavs_packet *packet);

/* Notes the way back, for a packet that has reached its receiver. */
void uavs_geographic_visit(const struct uavs_net *net, const struct uavs_packet *packet);

#endif
