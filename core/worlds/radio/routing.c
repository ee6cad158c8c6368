/* What all routings share: fragments, flooding, the hop limit, and storing what has no route. */
#include "worlds/radio/routing.h"

#include "worlds/radio/access.h"
#include "worlds/radio/messages.h"
#include "worlds/radio/transport.h"

static bool may_be_stored(const struct uavs_net *net, const struct uavs_message *message)
{
    return net->tuning->store_ns > 0 && message->kind < UAVS_BEACON;
}

/* Whether all who pass the packet on also keep it, for the neighbours that they have yet to meet.
 */
static bool is_epidemic(const struct uavs_net *net, const struct uavs_packet *packet)
{
    const struct uavs_message *message = uavs_message_at(net, packet->message);
    return net->tuning->routing == UAVS_FLOOD && may_be_stored(net, message) &&
           uavs_message_floods(net, message);
}

static void start_ageing(const struct uavs_net *net, struct uavs_packet *packet)
{
    packet->until_ns = packet->until_ns ? packet->until_ns : net->now_ns + net->tuning->store_ns;
}

static void store(const struct uavs_net *net, int64_t index)
{
    struct uavs_pool *packets = &net->pools[RADIO_PACKETS];
    struct uavs_packet *packet = uavs_packet_at(net, index);
    start_ageing(net, packet);
    if (net->now_ns >= packet->until_ns) {
        uavs_packet_end(net, index, UAVS_NO_ROUTE);
        return;
    }
    struct uavs_router *router = uavs_router_at(net, packet->sender);
    if (router->nstored < net->tuning->queue) {
        router->nstored++;
    } else if (is_epidemic(net, packet)) { /* The oldest has had the most chances to spread. */
        uavs_packet_end(net, uavs_chain_take(packets, &router->stored), UAVS_QUEUE_FULL);
    } else {
        uavs_packet_end(net, index, UAVS_QUEUE_FULL);
        return;
    }
    uavs_chain_add(packets, &router->stored, index);
}

static void store_a_copy(const struct uavs_net *net, struct uavs_packet *packet)
{
    start_ageing(net, packet);
    struct uavs_packet copy = *packet;
    copy.luck = 0;
    int64_t added = uavs_packet_add(net, &copy);
    if (added) {
        store(net, added);
    }
}

/* Sets the packet's receiver. False if it has nowhere to go. */
static bool aim(const struct uavs_net *net, struct uavs_packet *packet)
{
    const struct uavs_message *message = uavs_message_at(net, packet->message);
    bool careful = may_be_stored(net, message);
    if (!message->destination || uavs_message_floods(net, message)) {
        packet->receiver = 0;
        return !careful || uavs_neighbour_next(net, packet->sender, NULL);
    }
    if (message->most_hops == 1) {
        packet->receiver = message->destination;
        return !careful || uavs_neighbour(net, packet->sender, packet->receiver);
    }
    packet->receiver = net->tuning->routing == UAVS_GEOGRAPHIC ? uavs_geographic_hop(net, packet)
                                                               : uavs_link_state_hop(net, packet);
    return packet->receiver && packet->hops - packet->search_hops < message->most_hops;
}

void uavs_routing_forward(const struct uavs_net *net, int64_t index)
{
    struct uavs_packet *packet = uavs_packet_at(net, index);
    packet->tries = 0;
    if (uavs_is_troubled(net) && uavs_node_is_lost(net, packet->sender)) {
        uavs_packet_end(net, index, UAVS_DOWN);
    } else if (!aim(net, packet)) {
        store(net, index);
    } else {
        if (is_epidemic(net, packet)) {
            store_a_copy(net, packet);
        }
        uavs_access_send(net, index);
    }
}

/* All who hear the same frame would else pass their floods on at the same instant. */
static void pass_on(const struct uavs_net *net, int64_t index)
{
    const struct uavs_packet *packet = uavs_packet_at(net, index);
    if (net->tuning->stagger_ns > 0 &&
        uavs_message_floods(net, uavs_message_at(net, packet->message))) {
        int64_t wait_ns = uavs_antenna_draw_to(net, packet->sender, net->tuning->stagger_ns);
        uavs_net_post(net, net->now_ns + wait_ns, RADIO_STAGGERED, index);
    } else {
        uavs_routing_forward(net, index);
    }
}

/* Whether the fragment is new to the antenna. */
static bool visit(const struct uavs_net *net, const struct uavs_packet *packet, int64_t antenna)
{
    struct uavs_note *mark = uavs_note_enter(net, &uavs_message_at(net, packet->message)->marks,
                                             uavs_visit_key(packet, antenna));
    return mark && mark->value++ == 0;
}

void uavs_routing_send(const struct uavs_net *net, int64_t index)
{
    const struct uavs_tuning *tuning = net->tuning;
    struct uavs_message *message = uavs_message_at(net, index);
    int64_t left_bytes = message->size_bytes;
    int64_t most_bytes =
        message->kind == UAVS_ADVERT ? uavs_turns_most_bytes(tuning) : tuning->mtu_bytes;
    message->fragments = (left_bytes + most_bytes - 1) / most_bytes;
    message->cause = message->most_hops > 1 ? UAVS_NO_ROUTE : UAVS_OUT_OF_RANGE;
    if (tuning->routing == UAVS_GEOGRAPHIC) {
        message->routed_ns = net->now_ns;
        message->origin_m = uavs_antenna_place_m(net, message->source);
    }
    bool floods = uavs_message_floods(net, message);
    struct uavs_packet packet = {
        .message = index, .sender = message->source, .luck = message->luck};
    for (; left_bytes > 0; left_bytes -= most_bytes, packet.fragment++, packet.luck = 0) {
        packet.size_bytes =
            (left_bytes < most_bytes ? left_bytes : most_bytes) + tuning->overhead_bytes;
        int64_t added = uavs_packet_add(net, &packet);
        if (!added || (floods && !visit(net, &packet, packet.sender))) {
            return;
        }
        uavs_routing_forward(net, added);
    }
}

bool uavs_routing_wants(const struct uavs_net *net, const struct uavs_packet *packet,
                        int64_t antenna)
{
    const struct uavs_message *message = uavs_message_at(net, packet->message);
    return uavs_message_floods(net, message)
               ? !uavs_note_find(net, &message->marks, uavs_visit_key(packet, antenna))
               : uavs_message_awaited(net, message, antenna);
}

static void relay(const struct uavs_net *net, const struct uavs_packet *packet)
{
    struct uavs_packet onward = *packet;
    onward.sender = packet->receiver;
    onward.receiver = 0;
    onward.luck = 0;
    onward.tries = 0;
    int64_t added = uavs_packet_add(net, &onward);
    if (added) {
        pass_on(net, added);
    }
}

/* Whether this was the last fragment that the receiver lacked. */
static bool completes(const struct uavs_net *net, const struct uavs_packet *packet)
{
    struct uavs_message *message = uavs_message_at(net, packet->message);
    if (!uavs_message_is_marked(net, message)) {
        return true;
    }
    /* A flood in one piece visits each antenna once, so a mark can only be that of a miss. */
    if (message->fragments == 1 &&
        (message->copies == 0 || !uavs_note_find(net, &message->marks, packet->receiver))) {
        return true;
    }
    struct uavs_note *mark = uavs_note_enter(net, &message->marks, packet->receiver);
    return mark && ++mark->value == message->fragments;
}

void uavs_routing_receive(const struct uavs_net *net, const struct uavs_packet *packet)
{
    const struct uavs_message *message = uavs_message_at(net, packet->message);
    int64_t antenna = packet->receiver;
    bool floods = uavs_message_floods(net, message);
    uavs_increase(&net->radio, RADIO_RECEPTIONS, 1);
    if (floods && !visit(net, packet, antenna)) {
        return;
    }
    bool passing = antenna != message->destination;
    bool ends_here =
        floods ? uavs_message_awaited(net, message, antenna) : !passing || !message->destination;
    if (floods ? passing && packet->hops < message->most_hops : !ends_here) {
        if (!floods && net->tuning->routing == UAVS_GEOGRAPHIC) {
            uavs_geographic_visit(net, packet);
        }
        relay(net, packet);
    }
    if (ends_here && completes(net, packet)) {
        if (uavs_has_routers(net->tuning)) {
            uavs_router_learn(net, antenna, packet->message);
        }
        uavs_transport_receive(net, packet);
    }
}

void uavs_routing_give_up(const struct uavs_net *net, int64_t index)
{
    struct uavs_packet *packet = uavs_packet_at(net, index);
    if (uavs_has_routers(net->tuning) && packet->cause != UAVS_RECEIVED) {
        uavs_router_forget(net, packet->sender, packet->receiver);
        if (net->tuning->store_ns > 0) {
            packet->luck = 0;
            store(net, index);
            return;
        }
    }
    uavs_packet_end(net, index, (enum uavs_cause)packet->cause);
}

void uavs_routing_retry(const struct uavs_net *net, int64_t antenna, bool has_met)
{
    struct uavs_router *router = uavs_router_at(net, antenna);
    struct uavs_chain stored = router->stored;
    router->stored = (struct uavs_chain){0};
    router->nstored = 0;
    bool works = uavs_antenna_works(net, antenna);
    for (int64_t index; (index = uavs_chain_take(&net->pools[RADIO_PACKETS], &stored));) {
        struct uavs_packet *packet = uavs_packet_at(net, index);
        packet->search++;
        packet->search_hops = packet->hops;
        if (!works || net->now_ns >= packet->until_ns) {
            uavs_packet_end(net, index, works ? UAVS_NO_ROUTE : UAVS_DOWN);
        } else if (!has_met && is_epidemic(net, packet)) {
            store(net, index);
        } else {
            pass_on(net, index);
        }
    }
}
