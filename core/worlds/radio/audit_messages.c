/* The audit of the messages that are under way, and of their packets. */
#include "worlds/radio/audit.h"
#include "worlds/radio/messages.h"
#include "worlds/radio/parcel.h"
#include "worlds/radio/routing.h"
#include "worlds/vocabulary.h"

bool uavs_audit_flow(struct uavs_audit *audit, const struct uavs_net *net, const int64_t *flow)
{
    if (!uavs_audit_module(audit, flow, &uavs_flow_kind)) {
        return false;
    }
    const struct uavs_flow_setup *route = net->state->graph->modules[*flow]->setup;
    return uavs_audit_that(audit, flow, route->radio == net->radio.module);
}

bool uavs_audit_hops(struct uavs_audit *audit, const struct uavs_net *net, const int64_t *most)
{
    return uavs_audit_within(audit, most, 1,
                             net->tuning->routing == UAVS_DIRECT ? 1 : UAVS_MOST_COUNT);
}

/* An end of the message's flow, beside this antenna. */
static bool audit_address(struct uavs_audit *audit, const struct uavs_net *net,
                          const struct uavs_message *message, const struct uavs_address *address,
                          int64_t antenna)
{
    if (!uavs_audit_module(audit, &address->module,
                           address == &message->from ? &uavs_sender_kind : &uavs_inbox_kind)) {
        return false;
    }
    const struct uavs_module *module = net->state->graph->modules[address->module];
    const struct uavs_port *port = module->setup;
    const struct uavs_antenna *record = uavs_antenna_at(net, antenna);
    return uavs_audit_that(audit, &address->module,
                           module->world->index == message->flow &&
                               port->antenna->index == record->module) &&
           uavs_audit_that(audit, &address->handle,
                           memcmp(&address->handle, &record->handle, sizeof record->handle) == 0);
}

/* A request or a reply. */
static bool audit_traffic(struct uavs_audit *audit, const struct uavs_net *net,
                          const struct uavs_message *message)
{
    struct uavs_self flow = uavs_flow_of(net, message->flow);
    bool is_reply = message->kind == UAVS_REPLY;
    int64_t asker = is_reply ? message->destination : message->source;
    int64_t asked = is_reply ? message->source : message->destination;
    return uavs_audit_that(audit, &message->destination, asker != 0) &&
           uavs_audit_within(audit, &message->number, 0, uavs_tally_number(&flow) - 1) &&
           uavs_audit_within(audit, &message->copies, -INT32_MAX, INT32_MAX) &&
           uavs_audit_count(audit, &message->hops) && uavs_audit_time(audit, &message->lag_ns) &&
           audit_address(audit, net, message, &message->from, asker) &&
           (asked ? audit_address(audit, net, message, &message->to, asked)
                  : uavs_audit_within(audit, &message->to.module, UAVS_EVERYONE, UAVS_EVERYONE));
}

/* Its notes are those of messages.h and geographic.c. */
static bool audit_marks(struct uavs_audit *audit, const struct uavs_net *net,
                        const struct uavs_message *message)
{
    bool searches = net->tuning->routing == UAVS_GEOGRAPHIC && !uavs_message_floods(net, message);
    UAVS_EACH_ENTRY (struct uavs_note, mark, &net->pools[RADIO_NOTES], &message->marks) {
        bool is_visit = mark->key >= uavs_key(1, 0);
        if (!uavs_audit_count(audit, &mark->value) ||
            !(is_visit ? !searches || uavs_audit_antenna_or_none(audit, net, &mark->value)
                       : uavs_audit_index(audit, &mark->more, UAVS_CAUSES))) {
            return false;
        }
    }
    return true;
}

static bool audit_listed(struct uavs_audit *audit, const struct uavs_net *net,
                         const struct uavs_message *message)
{
    UAVS_EACH_ENTRY (struct uavs_note, note, &net->pools[RADIO_NOTES], &message->listed) {
        if (!uavs_audit_antenna(audit, net, &note->key)) {
            return false;
        }
        int64_t room = uavs_antennas_end(net) - note->key / UAVS_SET_WORD * UAVS_SET_WORD;
        if (!uavs_audit_that(audit, &note->value,
                             room >= UAVS_SET_WORD || (uint64_t)note->value >> room == 0)) {
            return false;
        }
    }
    return true;
}

static bool audit_message(struct uavs_audit *audit, const struct uavs_net *net,
                          const struct uavs_message *message)
{
    return uavs_audit_within(audit, &message->kind, UAVS_REQUEST, UAVS_ADVERT) &&
           uavs_audit_within(audit, &message->cause, UAVS_OUT_OF_RANGE, UAVS_CAUSES - 1) &&
           uavs_audit_past(audit, &message->sent_ns) &&
           uavs_audit_past(audit, &message->routed_ns) &&
           uavs_audit_count(audit, &message->size_bytes) &&
           uavs_audit_index(audit, &message->priority, UAVS_PRIORITIES) &&
           uavs_audit_hops(audit, net, &message->most_hops) &&
           uavs_audit_antenna(audit, net, &message->source) &&
           uavs_audit_antenna_or_none(audit, net, &message->destination) &&
           uavs_audit_notes(audit, net, &message->marks) && audit_marks(audit, net, message) &&
           uavs_audit_notes(audit, net, &message->listed) && audit_listed(audit, net, message) &&
           (message->kind >= UAVS_BEACON || uavs_audit_flow(audit, net, &message->flow)) &&
           (message->kind <= UAVS_REPLY ? audit_traffic(audit, net, message)
                                        : uavs_audit_within(audit, &message->copies, 0, 0) &&
                                              uavs_audit_within(audit, &message->parcel, 0, 0));
}

bool uavs_audit_messages(struct uavs_audit *audit, const struct uavs_net *net)
{
    const struct uavs_pool *pool = &net->pools[RADIO_MESSAGES];
    bool sound = true;
    for (int64_t i = 1; sound && i < (int64_t)pool->count; i++) {
        sound =
            !uavs_is_in_use(audit, pool, i) || audit_message(audit, net, uavs_message_at(net, i));
    }
    return sound && uavs_audit_parcels(audit, net);
}

bool uavs_audit_holders(struct uavs_audit *audit, const struct uavs_net *net)
{
    const struct uavs_pool *pool = &net->pools[RADIO_MESSAGES];
    bool sound = true;
    for (int64_t i = 1; sound && i < (int64_t)pool->count; i++) {
        sound = uavs_audit_within(audit, &uavs_message_at(net, i)->holders,
                                  uavs_holds_on(audit, pool, i), UAVS_MOST_COUNT);
    }
    return sound;
}

/* A broadcast that is no flood is handed to its receiver's inbox without a look for one. */
static bool can_be_received(const struct uavs_net *net, const struct uavs_packet *packet)
{
    const struct uavs_message *message = uavs_message_at(net, packet->message);
    if (!packet->receiver || message->kind != UAVS_REQUEST || message->destination ||
        uavs_message_floods(net, message)) {
        return true;
    }
    struct uavs_module *const *modules = net->state->graph->modules;
    return uavs_inbox_of(modules[message->flow],
                         modules[uavs_antenna_at(net, packet->receiver)->module]->system);
}

bool uavs_audit_packet(struct uavs_audit *audit, const struct uavs_net *net, const int64_t *index,
                       int64_t sender)
{
    if (!uavs_audit_claim(audit, index, &net->pools[RADIO_PACKETS], *index, 1)) {
        return false;
    }
    const struct uavs_packet *packet = uavs_packet_at(net, *index);
    return uavs_audit_hold(audit, &packet->message, &net->pools[RADIO_MESSAGES]) &&
           uavs_audit_index(audit, &packet->fragment, INT32_MAX) &&
           uavs_audit_count(audit, &packet->size_bytes) &&
           uavs_audit_antenna(audit, net, &packet->sender) &&
           uavs_audit_that(audit, &packet->sender, !sender || packet->sender == sender) &&
           uavs_audit_antenna_or_none(audit, net, &packet->receiver) &&
           uavs_audit_that(audit, &packet->receiver, can_be_received(net, packet)) &&
           uavs_audit_count(audit, &packet->hops) && uavs_audit_time(audit, &packet->lag_ns) &&
           uavs_audit_count(audit, &packet->tries) &&
           uavs_audit_index(audit, &packet->cause, UAVS_CAUSES) &&
           uavs_audit_count(audit, &packet->search) &&
           uavs_audit_count(audit, &packet->search_hops);
}

bool uavs_audit_packets(struct uavs_audit *audit, const struct uavs_net *net,
                        const struct uavs_chain *chain, int64_t sender, int64_t *count)
{
    int64_t last = 0;
    for (const int64_t *link = &chain->head; *link; link = &uavs_packet_at(net, last)->next) {
        if (!uavs_audit_packet(audit, net, link, sender)) {
            return false;
        }
        last = *link;
        ++*count;
    }
    return uavs_audit_that(audit, &chain->tail, !last || chain->tail == last);
}
