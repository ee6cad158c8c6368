/* Transport: datagrams, which are sent once, and reliable streams. */
#ifndef UAVS_WORLDS_RADIO_TRANSPORT_H
#define UAVS_WORLDS_RADIO_TRANSPORT_H

#include "worlds/radio/net.h"

enum { UAVS_STREAM_HEADER_BYTES = 20 }; /* as TCP's; a receipt is a header alone */

/* Sends a flow's message to its destination or, without one, to its whole audience: in one
 * broadcast, or in a copy for each. */
void uavs_transport_send(const struct uavs_net *net, struct uavs_message *message);

/* The packet has completed its message at its receiver. */
void uavs_transport_receive(const struct uavs_net *net, const struct uavs_packet *packet);

/* The index is that of a message, which the caller still holds; in a timeout, that of a stream. */
void uavs_stream_send(const struct uavs_net *net, int64_t index);
void uavs_stream_receive(const struct uavs_net *net, const struct uavs_packet *packet);
void uavs_stream_timeout(const struct uavs_net *net, int64_t index);

/* Gives up all that the antenna's streams have not delivered. */
void uavs_streams_abandon(const struct uavs_net *net, int64_t antenna);

/* RFC 6298, section 2: takes a sample of the round trip into the stream's timeout. */
void uavs_stream_measure(struct uavs_reliable_stream *stream, double round_trip_s,
                         double least_rto_s);

#endif
