#include "worlds/radio/prefetch.h"

#include "base/prefetch.h"
#include "engine/lookahead.h"
#include "worlds/radio/parcel.h"

enum { FEW = 64, CROWD = 512 }; /* antennas, that fit in the nearest cache, and in none */

/* Unlike uavs_antenna_self, this does not wait to see whether the entity is still there. */
static const double *lane_of(const struct uavs_net *net, struct uavs_handle handle,
                             const struct uavs_system *system)
{
    return uavs_lane_at(net->state->groups[system->index].blocks, system->stride, handle.slot);
}

static void prefetch_numbers(const double *first, size_t count)
{
    uavs_prefetch(first, ((count - 1) * UAVS_LANES + 1) * sizeof *first);
}

void uavs_prefetch_turn(const struct uavs_net *net, int64_t antenna)
{
    if (uavs_antennas_end(net) <= FEW) {
        return;
    }
    const struct uavs_antenna *record = uavs_antenna_at(net, antenna);
    const struct uavs_module *module = net->state->graph->modules[record->module];
    const double *lane = lane_of(net, record->handle, module->system);
    uavs_prefetch(uavs_receiver_at(net, antenna), sizeof(struct uavs_receiver));
    uavs_prefetch(uavs_contender_at(net, antenna), sizeof(struct uavs_contender));
    prefetch_numbers(lane + module->offset[ANTENNA_CHANCE], sizeof(struct uavs_rng) / sizeof *lane);
    prefetch_numbers(lane + module->offset[ANTENNA_DOWN], 1);
    uavs_earshot_prefetch(net, antenna);
}

void uavs_prefetch_receivers(const struct uavs_net *net, const struct uavs_signal *signals,
                             size_t count)
{
    for (size_t i = 0; i < count && uavs_antennas_end(net) > FEW; i++) {
        uavs_prefetch(uavs_receiver_at(net, signals[i].antenna), sizeof(struct uavs_receiver));
        uavs_prefetch(uavs_contender_at(net, signals[i].antenna), sizeof(struct uavs_contender));
    }
}

/* Fields that the module holds itself, and so lie together; the last is one number. Inline, or gcc
 * finds that it has no effect and drops the calls. */
__attribute__((always_inline)) static inline void
prefetch_fields(const double *lane, const struct uavs_module *module, int first, int last)
{
    for (size_t at = module->offset[first]; at < module->offset[last];
         at += UAVS_CACHE_LINE / sizeof *lane) {
        __builtin_prefetch(lane + at);
    }
    __builtin_prefetch(lane + module->offset[last]);
}

/* A flow to a crowd is mostly to one swarm or grid, so only its first inbox is looked at. NULL
 * unless the packet is of a request. */
static const struct uavs_port *main_inbox(const struct uavs_net *net,
                                          const struct uavs_packet *packet)
{
    const struct uavs_message *message = uavs_message_at(net, packet->message);
    const struct uavs_flow_setup *route =
        message->kind == UAVS_REQUEST ? net->state->graph->modules[message->flow]->setup : NULL;
    return route ? route->inboxes[0] : NULL;
}

/* What the channel reads of a hearer, and its inbox from the field `first` on. */
__attribute__((always_inline)) static inline void prefetch_hearer(const struct uavs_net *net,
                                                                  const struct uavs_port *inbox,
                                                                  int64_t antenna, int first)
{
    const struct uavs_antenna *record = uavs_antenna_at(net, antenna);
    if (record->module == inbox->antenna->index) {
        const double *lane = lane_of(net, record->handle, inbox->module->system);
        __builtin_prefetch(lane + UAVS_HEADER_SERIAL);
        prefetch_numbers(lane + inbox->antenna->offset[ANTENNA_POSITION], 3);
        __builtin_prefetch(lane + inbox->antenna->offset[ANTENNA_DOWN]);
        __builtin_prefetch(lane + inbox->antenna->offset[ANTENNA_INDEX]);
        prefetch_fields(lane, inbox->module, first, INBOX_OPENED);
    }
}

void uavs_prefetch_delivery(const struct uavs_net *net, const struct uavs_packet *packet,
                            struct uavs_hearings hearings)
{
    const struct uavs_port *inbox = uavs_antennas_end(net) > FEW ? main_inbox(net, packet) : NULL;
    const struct uavs_message *message = uavs_message_at(net, packet->message);
    for (size_t i = 0; inbox && i < hearings.count; i++) {
        uavs_roster_prefetch(&net->pools[RADIO_NOTES],
                             &uavs_antenna_at(net, message->source)->freshest,
                             uavs_key(message->flow, hearings.items[i].antenna));
        prefetch_hearer(net, inbox, hearings.items[i].antenna, INBOX_PAYLOAD);
    }
}

static void prefetch_records(const struct uavs_net *net, const struct uavs_packet *packet)
{
    uavs_prefetch(uavs_message_at(net, packet->message), sizeof(struct uavs_message));
    __builtin_prefetch(uavs_antenna_at(net, packet->receiver));
}

/* NULL for a message that is no request to one entity. */
static const struct uavs_module *inbox_for(const struct uavs_net *net,
                                           const struct uavs_message *message)
{
    bool has_one = message->kind == UAVS_REQUEST && message->to.module != UAVS_EVERYONE;
    return has_one ? net->state->graph->modules[message->to.module] : NULL;
}

static void prefetch_entity(const struct uavs_net *net, const struct uavs_packet *packet)
{
    const struct uavs_message *message = uavs_message_at(net, packet->message);
    const struct uavs_module *inbox = inbox_for(net, message);
    if (!inbox) {
        return;
    }
    const struct uavs_port *port = inbox->setup;
    const double *lane = lane_of(net, message->to.handle, inbox->system);
    __builtin_prefetch(lane + UAVS_HEADER_SERIAL);
    prefetch_fields(lane, port->antenna, ANTENNA_DOWN, ANTENNA_DOWN);
    prefetch_fields(lane, inbox, INBOX_PAYLOAD, INBOX_OPENED);
    uavs_roster_prefetch(&net->pools[RADIO_NOTES], &uavs_antenna_at(net, message->source)->freshest,
                         uavs_key(message->flow, packet->receiver));
    uavs_parcel_prefetch(net, message->parcel);
    for (const struct uavs_client *client = port->clients; client; client = client->next) {
        if (client->expect) {
            prefetch_fields(lane, client->module, 0, (int)client->module->kind->nfields - 1);
        }
    }
}

static void prefetch_listeners(const struct uavs_net *net, const struct uavs_packet *packet)
{
    const struct uavs_message *message = uavs_message_at(net, packet->message);
    const struct uavs_module *inbox = inbox_for(net, message);
    if (inbox && message->parcel) {
        struct uavs_self self = uavs_self_of(net->state, inbox, message->to.handle);
        if (self.lane) {
            uavs_parcel_announce(net, &self, message->parcel);
        }
    }
}

static void prefetch_packet(const struct uavs_net *net, const struct uavs_packet *packet)
{
    (void)net;
    uavs_prefetch(packet, sizeof *packet);
}

void uavs_prefetch_arrivals(const struct uavs_net *net)
{
    /* From the next event to the farthest. Each reads what the one after it has asked for. */
    static void (*const stages[])(const struct uavs_net *, const struct uavs_packet *) = {
        prefetch_listeners, prefetch_entity, prefetch_records, prefetch_packet};
    const struct uavs_event *events[UAVS_COUNT(stages)];
    if (uavs_antennas_end(net) < CROWD ||
        !uavs_messages_ahead(net->state, CROWD, events, UAVS_COUNT(stages))) {
        return;
    }
    for (size_t i = UAVS_COUNT(stages); i-- > 0;) {
        if (events[i]->module == net->radio.module->index && events[i]->what == RADIO_ARRIVED &&
            events[i]->data) {
            stages[i](net, uavs_packet_at(net, events[i]->data));
        }
    }
}

void uavs_prefetch_senders(const struct uavs_self *sender)
{
    const struct uavs_event *events = uavs_events_in_line(sender->state, UAVS_TIMER_LINE, CROWD);
    if (!events) {
        return;
    }
    const struct uavs_port *port = sender->module->setup;
    const struct uavs_system *system = sender->module->system;
    double *blocks = sender->state->groups[system->index].blocks;
    if (events[1].module == sender->module->index) {
        const double *lane = uavs_lane_at(blocks, system->stride, events[1].target.slot);
        prefetch_fields(lane, port->antenna, ANTENNA_QUEUED, ANTENNA_CHANCE);
        prefetch_fields(lane, port->antenna, ANTENNA_DOWN, ANTENNA_DOWN);
    }
    if (events[0].module == sender->module->index) {
        const double *lane = uavs_lane_at(blocks, system->stride, events[0].target.slot);
        int64_t antenna = (int64_t)lane[port->antenna->offset[ANTENNA_INDEX]];
        struct uavs_net net = uavs_net_of(sender->state, port->antenna->world);
        uavs_prefetch(uavs_antenna_at(&net, antenna), sizeof(struct uavs_antenna));
        if (net.pools[RADIO_MAP].count > 0) {
            uavs_prefetch(uavs_place_at(&net, antenna), sizeof(struct uavs_place));
        }
        if (net.tuning->mac == UAVS_DCF) {
            uavs_prefetch(uavs_receiver_at(&net, antenna), sizeof(struct uavs_receiver));
            uavs_prefetch(uavs_contender_at(&net, antenna), sizeof(struct uavs_contender));
        }
    }
}

void uavs_prefetch_audience(const struct uavs_net *net, const struct uavs_packet *packet,
                            struct uavs_earshot earshot)
{
    const struct uavs_port *inbox = main_inbox(net, packet);
    if (uavs_antennas_end(net) < CROWD || !inbox) {
        return;
    }
    for (size_t i = 0; i < earshot.count; i++) {
        __builtin_prefetch(uavs_antenna_at(net, earshot.signals[i].antenna));
    }
    for (size_t i = 0; i < earshot.count; i++) {
        prefetch_hearer(net, inbox, earshot.signals[i].antenna, INBOX_OPENED);
    }
}
