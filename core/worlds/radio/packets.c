/* A radio's packets, and the entities that they are addressed to. */
#include "worlds/radio/layers.h"

struct uavs_packet *uavs_packet_at(const struct uavs_self *radio, int64_t index)
{
    struct uavs_packet *packets =
        uavs_pool_records(uavs_pool_of(radio->state, radio->module, RADIO_PACKET_POOL));
    return &packets[index];
}

int64_t uavs_packet_add(const struct uavs_self *radio, struct uavs_packet packet)
{
    int64_t index = (int64_t)uavs_get(radio, RADIO_FREE);
    if (index == UAVS_NO_PACKET) {
        struct uavs_pool *pool = uavs_pool_of(radio->state, radio->module, RADIO_PACKET_POOL);
        index = (int64_t)pool->count;
        if (!uavs_pool_extend(radio->state, pool, 1)) {
            return UAVS_NO_PACKET;
        }
    } else {
        uavs_put(radio, RADIO_FREE, (double)uavs_packet_at(radio, index)->next);
    }
    packet.next = UAVS_NO_PACKET;
    *uavs_packet_at(radio, index) = packet;
    return index;
}

void uavs_packet_release(const struct uavs_self *radio, int64_t index)
{
    *uavs_packet_at(radio, index) =
        (struct uavs_packet){.next = (int64_t)uavs_get(radio, RADIO_FREE)};
    uavs_put(radio, RADIO_FREE, (double)index);
}

void uavs_packet_drop(const struct uavs_self *radio, int64_t index)
{
    const struct uavs_packet *packet = uavs_packet_at(radio, index);
    uavs_flow_lose(radio->state, packet, packet->copies);
    uavs_packet_release(radio, index);
}

struct uavs_self uavs_antenna_at(struct uavs_state *state, struct uavs_address address)
{
    const struct uavs_port *port = state->graph->modules[address.module]->setup;
    return uavs_self_of(state, port->antenna, address.handle);
}

/* An entity is no audience for itself, nor for what was sent before it was spawned. */
bool uavs_audience_next(struct uavs_state *state, const struct uavs_packet *message,
                        struct uavs_audience *audience)
{
    const struct uavs_route *route = state->graph->modules[message->flow]->setup;
    const struct uavs_system *sender = state->graph->modules[message->from.module]->system;
    for (; audience->inbox < route->ninboxes; audience->inbox++, audience->slot = 0) {
        struct uavs_batch batch = uavs_batch_of(state, route->inboxes[audience->inbox]->module);
        for (struct uavs_self inbox; (inbox = uavs_self_from(&batch, audience->slot)).lane;) {
            audience->slot = inbox.slot + 1;
            bool own = batch.module->system == sender &&
                       uavs_member(&inbox) == message->from.handle.member;
            if (!own && uavs_get(&inbox, INBOX_OPENED) <= (double)message->message) {
                audience->address =
                    (struct uavs_address){batch.module->index, uavs_handle_of(&inbox)};
                return true;
            }
        }
    }
    return false;
}
