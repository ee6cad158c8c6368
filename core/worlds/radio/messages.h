/* Messages, the packets that carry them, and the blame for their loss.
 *
 * A message lives while something holds it. Its copies that are left then are lost, each for the
 * last cause that befell it. A message that can reach an antenna in several pieces or ways keeps
 * marks: under the antenna's index, the fragments that it has and the last cause; and under
 * uavs_visit_key, whatever routing notes of a fragment's visit. */
#ifndef UAVS_WORLDS_RADIO_MESSAGES_H
#define UAVS_WORLDS_RADIO_MESSAGES_H

#include "worlds/radio/net.h"

/* The caller holds the new message, and has to release it. */
int64_t uavs_message_add(const struct uavs_net *net, const struct uavs_message *message);

/* For uavs_message_release, when the last holder has gone. */
void uavs_message_end(const struct uavs_net *net, int64_t index);

static inline void uavs_message_release(const struct uavs_net *net, int64_t index)
{
    if (--uavs_message_at(net, index)->holders == 0) {
        uavs_message_end(net, index);
    }
}

/* Moves the copy of a broadcast that an antenna awaits to a message of its own, which the caller
 * holds. */
int64_t uavs_message_split(const struct uavs_net *net, int64_t index, int64_t antenna);

static inline bool uavs_message_floods(const struct uavs_net *net,
                                       const struct uavs_message *message)
{
    return message->most_hops > 1 && (!message->destination || net->tuning->routing == UAVS_FLOOD);
}

static inline bool uavs_message_is_marked(const struct uavs_net *net,
                                          const struct uavs_message *message)
{
    return message->fragments > 1 || uavs_message_floods(net, message);
}

/* Whether the antenna is a destination of the message, and does not have all of it yet. */
bool uavs_message_awaited(const struct uavs_net *net, const struct uavs_message *message,
                          int64_t antenna);

/* Notes that a packet of the message, meant for whoever hears it, did not get through to one. */
void uavs_message_miss(const struct uavs_net *net, int64_t index, int64_t antenna,
                       enum uavs_cause cause);

/* A packet holds its message. */
int64_t uavs_packet_add(const struct uavs_net *net, const struct uavs_packet *packet);

/* Likewise, but of another message or the same, on which it takes over the caller's hold. */
int64_t uavs_packet_copy(const struct uavs_net *net, const struct uavs_packet *packet,
                         int64_t message);

/* Ends the packet, and blames a cause other than UAVS_RECEIVED for its message's loss. */
void uavs_packet_end(const struct uavs_net *net, int64_t index, enum uavs_cause cause);

static inline int64_t uavs_visit_key(const struct uavs_packet *packet, int64_t antenna)
{
    return uavs_key(packet->fragment + 1, antenna);
}

#endif
