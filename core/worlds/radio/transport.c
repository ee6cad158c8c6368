#include "worlds/radio/transport.h"

#include "worlds/radio/flow.h"
#include "worlds/radio/messages.h"
#include "worlds/radio/routing.h"

static void send_one(const struct uavs_net *net, const struct uavs_message *message, bool reliably)
{
    int64_t index = uavs_message_add(net, message);
    if (index) {
        (reliably ? uavs_stream_send : uavs_routing_send)(net, index);
        uavs_message_release(net, index);
    }
}

/* In a random order (Fisher and Yates), so that no receiver always waits longest. */
static void send_to_each(const struct uavs_net *net, struct uavs_message *message, bool reliably)
{
    struct uavs_pool *order = &net->pools[RADIO_ORDER];
    struct uavs_address *addresses = uavs_pool_extend(net->state, order, (size_t)message->copies);
    if (!addresses) {
        return;
    }
    struct uavs_rng rng = uavs_rng_derived(message->luck, 0);
    struct uavs_audience audience = {0};
    for (size_t i = 0; uavs_audience_next(net->state, message, &audience); i++) {
        size_t place = i > 0 ? uavs_rng_below(&rng, i + 1) : 0;
        addresses[i] = addresses[place];
        addresses[place] = audience.address;
    }
    message->copies = 1;
    for (size_t i = 0; i < order->count; i++) {
        message->to = addresses[i];
        message->destination = uavs_antenna_of(net->state, addresses[i]);
        send_one(net, message, reliably);
    }
    order->count = 0;
}

void uavs_transport_send(const struct uavs_net *net, struct uavs_message *message)
{
    struct uavs_self flow = uavs_flow_of(net, message->flow);
    bool reliably = uavs_is_reliable(flow.module);
    struct uavs_audience only = {0};
    if (message->destination || (!reliably && uavs_is(&flow, FLOW_BROADCAST))) {
        send_one(net, message, reliably);
    } else if (message->copies == 1 && uavs_audience_next(net->state, message, &only)) {
        message->to = only.address;
        message->destination = only.antenna;
        send_one(net, message, reliably);
    } else {
        send_to_each(net, message, reliably);
    }
}

void uavs_transport_receive(const struct uavs_net *net, const struct uavs_packet *packet)
{
    int64_t kind = uavs_message_at(net, packet->message)->kind;
    if (kind == UAVS_SEGMENT || kind == UAVS_RECEIPT) {
        uavs_stream_receive(net, packet);
    } else if (kind == UAVS_REQUEST || kind == UAVS_REPLY) {
        uavs_flow_receive(net, packet->message,
                          &(struct uavs_arrival){packet->receiver, packet->hops, packet->lag_ns});
    }
}
