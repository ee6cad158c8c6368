/* A flow's ends: the senders that make its messages, and the inboxes that take them. */
#include <assert.h>

#include "engine/audit.h"
#include "worlds/radio/parcel.h"
#include "worlds/radio/prefetch.h"
#include "worlds/radio/transport.h"
#include "worlds/vocabulary.h"

static const struct uavs_field sender_fields[] = {
    [SENDER_TIMES] = {"times", "draws the phase, or the gaps", .role = UAVS_STATE,
                      .type = UAVS_STREAM},
    [SENDER_LUCK] = {"luck", "draws each message's order of copies, losses and jitter",
                     .role = UAVS_STATE, .type = UAVS_STREAM},
    [SENDER_PAYLOAD] = {"payload", "what each message carries", .role = UAVS_INPUT, .width = 3},
    [SENDER_TIMED] = {"timed", "its timer runs", .role = UAVS_STATE, .type = UAVS_FLAG},
};

static const struct uavs_field inbox_fields[] = {
    [INBOX_PAYLOAD] = {"payload", "of the latest message to arrive", .role = UAVS_OUTPUT,
                       .width = 3},
    [INBOX_SENDER] = {"sender", "its sender's member number", .role = UAVS_OUTPUT,
                      .type = UAVS_WHOLE},
    [INBOX_SENT] = {"sent", "when it was sent", .role = UAVS_OUTPUT, .unit = "s"},
    [INBOX_RECEIVED] = {"received", "how many have arrived", .role = UAVS_OUTPUT,
                        .type = UAVS_WHOLE},
    [INBOX_OPENED] = {"opened", "the number of the flow's first message for it", .role = UAVS_STATE,
                      .type = UAVS_WHOLE},
};

static int64_t antenna_beside(const struct uavs_self *self)
{
    const struct uavs_port *port = self->module->setup;
    struct uavs_self antenna = uavs_sibling(self, port->antenna);
    return (int64_t)uavs_get(&antenna, ANTENNA_INDEX);
}

static inline struct uavs_self port_at(struct uavs_state *state, struct uavs_address address)
{
    return uavs_self_of(state, state->graph->modules[address.module], address.handle);
}

int64_t uavs_antenna_of(struct uavs_state *state, struct uavs_address address)
{
    struct uavs_self self = port_at(state, address);
    return self.lane ? antenna_beside(&self) : 0;
}

bool uavs_is_addressed(const struct uavs_module *antenna)
{
    for (size_t m = 0; m < antenna->system->nmodules; m++) {
        const struct uavs_module *module = antenna->system->modules[m];
        if (module->kind == &uavs_inbox_kind &&
            ((const struct uavs_port *)module->setup)->antenna == antenna &&
            uavs_setting(module->world, FLOW_BROADCAST) == 0) {
            return true;
        }
    }
    return false;
}

/* An entity is no audience for itself, nor for what was sent before it was spawned. */
static inline bool is_meant(const struct uavs_message *message, const struct uavs_self *inbox)
{
    const struct uavs_system *sender = inbox->state->graph->modules[message->from.module]->system;
    bool own = inbox->module->system == sender && uavs_member(inbox) == message->from.handle.member;
    return !own && uavs_get(inbox, INBOX_OPENED) <= (double)message->number;
}

/* By bisection: systems are numbered in order of name. */
static inline const struct uavs_module *inbox_in(const struct uavs_flow_setup *route,
                                                 const struct uavs_system *system)
{
    struct uavs_port *const *ports = route->inboxes;
    for (size_t count = route->ninboxes; count > 1; count -= count / 2) {
        ports += ports[count / 2]->module->system->index <= system->index ? count / 2 : 0;
    }
    return (*ports)->module->system == system ? (*ports)->module : NULL;
}

static inline const struct uavs_module *
inbox_beside(const struct uavs_net *net, const struct uavs_message *message, int64_t antenna)
{
    struct uavs_module *const *modules = net->state->graph->modules;
    return inbox_in(modules[message->flow]->setup,
                    modules[uavs_antenna_at(net, antenna)->module]->system);
}

bool uavs_is_audience(const struct uavs_net *net, const struct uavs_message *message,
                      int64_t antenna)
{
    const struct uavs_module *module = inbox_beside(net, message, antenna);
    if (!module) {
        return false;
    }
    struct uavs_self inbox =
        uavs_self_of(net->state, module, uavs_antenna_at(net, antenna)->handle);
    return inbox.lane && is_meant(message, &inbox);
}

struct uavs_address uavs_inbox_address(const struct uavs_net *net,
                                       const struct uavs_message *message, int64_t antenna)
{
    return (struct uavs_address){inbox_beside(net, message, antenna)->index,
                                 uavs_antenna_at(net, antenna)->handle};
}

bool uavs_audience_next(struct uavs_state *state, const struct uavs_message *message,
                        struct uavs_audience *audience)
{
    const struct uavs_flow_setup *route = state->graph->modules[message->flow]->setup;
    for (; audience->inbox < route->ninboxes; audience->inbox++, audience->slot = 0) {
        struct uavs_batch batch = uavs_batch_of(state, route->inboxes[audience->inbox]->module);
        for (struct uavs_self inbox; (inbox = uavs_self_from(&batch, audience->slot)).lane;) {
            audience->slot = inbox.slot + 1;
            if (is_meant(message, &inbox)) {
                audience->address = uavs_address_of(&inbox);
                audience->antenna = antenna_beside(&inbox);
                return true;
            }
        }
    }
    return false;
}

static int64_t count_audience(const struct uavs_flow_setup *route, const struct uavs_self *sender)
{
    size_t count = 0;
    for (size_t i = 0; i < route->ninboxes; i++) {
        const struct uavs_system *system = route->inboxes[i]->module->system;
        const struct uavs_group *group = &sender->state->groups[system->index];
        count += group->count - group->vacant - (system == sender->module->system);
    }
    return (int64_t)count;
}

static void address(struct uavs_message *message, const struct uavs_self *inbox)
{
    message->copies = is_meant(message, inbox);
    message->to = uavs_address_of(inbox);
    message->destination = antenna_beside(inbox);
}

void uavs_flow_send(const struct uavs_self *self, const struct uavs_parcel *parcel)
{
    const struct uavs_port *port = self->module->setup;
    const struct uavs_self antenna = uavs_sibling(self, port->antenna);
    if (uavs_is(&antenna, ANTENNA_DOWN)) {
        return;
    }
    const struct uavs_self world = uavs_world_self(self->state, self->module->world),
                           *flow = &world;
    const struct uavs_flow_setup *route = flow->module->setup;
    struct uavs_net net = uavs_net_of(self->state, route->radio);
    struct uavs_rng rng = uavs_get_stream(self, SENDER_LUCK);
    struct uavs_message message = {
        .kind = UAVS_REQUEST,
        .copies = count_audience(route, self),
        .flow = flow->module->index,
        .number = uavs_tally_number(flow),
        .sent_ns = self->now_ns,
        .size_bytes = (int64_t)uavs_get(flow, FLOW_SIZE) + parcel->extra_bytes,
        .priority = (int64_t)uavs_get(flow, FLOW_PRIORITY),
        .most_hops = uavs_most_hops(net.tuning, flow->module),
        .luck = uavs_rng_next(&rng),
        .source = antenna_beside(self),
        .from = uavs_address_of(self),
        .to = {.module = UAVS_EVERYONE},
        .payload = uavs_get3(self, SENDER_PAYLOAD),
        .parcel = parcel->index,
    };
    uavs_put_stream(self, SENDER_LUCK, rng);
    if (parcel->addressee && !uavs_is(flow, FLOW_BROADCAST)) {
        address(&message, parcel->addressee);
    }
    if (message.copies > 0) {
        uavs_tally_sent(&net, &message);
        uavs_transport_send(&net, &message);
    }
}

static void set_timer(const struct uavs_self *flow, const struct uavs_self *self, bool first)
{
    double every_s = uavs_get(flow, FLOW_EVERY);
    int64_t gap_ns = uavs_ns(every_s);
    struct uavs_rng rng = uavs_get_stream(self, SENDER_TIMES);
    if (uavs_get(flow, FLOW_ARRIVALS) == UAVS_POISSON) {
        gap_ns = uavs_ns(every_s * uavs_rng_exponential(&rng));
    } else if (first) {
        gap_ns = (int64_t)uavs_rng_below(&rng, (uint64_t)gap_ns);
    }
    uavs_put_stream(self, SENDER_TIMES, rng);
    int64_t start_ns = first ? uavs_ns(uavs_get(flow, FLOW_START)) : 0;
    uavs_post(self, self, UAVS_TIMER, (start_ns > self->now_ns ? start_ns : self->now_ns) + gap_ns,
              0, 0);
}

static void start_sender(const struct uavs_self *self)
{
    struct uavs_self flow = uavs_world_self(self->state, self->module->world);
    if (uavs_is(&flow, FLOW_EVERY) && !uavs_is(self, SENDER_TIMED)) {
        uavs_put(self, SENDER_TIMED, true);
        set_timer(&flow, self, true);
    }
}

void uavs_flow_tune(const struct uavs_self *flow)
{
    const struct uavs_flow_setup *route = flow->module->setup;
    for (size_t i = 0; i < route->nsenders; i++) {
        struct uavs_batch senders = uavs_batch_of(flow->state, route->senders[i]->module);
        UAVS_EACH (sender, &senders) {
            start_sender(&sender);
        }
    }
}

static void on_timer(const struct uavs_self *self, const struct uavs_event *event)
{
    (void)event;
    uavs_prefetch_senders(self);
    const struct uavs_port *port = self->module->setup;
    struct uavs_self flow = uavs_world_self(self->state, self->module->world);
    bool stopped = uavs_is(&flow, FLOW_STOP) && self->now_ns >= uavs_ns(uavs_get(&flow, FLOW_STOP));
    if (!stopped && port->clients) {
        struct uavs_self speaker = uavs_sibling(self, port->clients->module);
        port->clients->speak(&speaker, self);
    } else if (!stopped) {
        uavs_flow_send(self, &(struct uavs_parcel){0});
    }
    set_timer(&flow, self, false);
}

static void start_inbox(const struct uavs_self *self)
{
    struct uavs_self flow = uavs_world_self(self->state, self->module->world);
    uavs_put(self, INBOX_OPENED, (double)uavs_tally_number(&flow));
}

static void reply(const struct uavs_net *net, struct uavs_message message,
                  const struct uavs_self *inbox, struct uavs_arrival arrival)
{
    struct uavs_self flow = uavs_flow_of(net, message.flow);
    message.kind = UAVS_REPLY;
    message.copies = 1;
    message.size_bytes = (int64_t)uavs_get(&flow, FLOW_REPLY);
    message.luck = 0;
    message.parcel = 0;
    message.destination = message.source;
    message.source = arrival.antenna;
    message.to = uavs_address_of(inbox);
    message.hops = arrival.hops;
    message.lag_ns = arrival.lag_ns;
    uavs_transport_send(net, &message);
}

void uavs_flow_receive(const struct uavs_net *net, int64_t index,
                       const struct uavs_arrival *arrival)
{
    struct uavs_message *message = uavs_message_at(net, index);
    message->copies--;
    if (message->kind == UAVS_REPLY) {
        struct uavs_arrival round_trip = {arrival->antenna, arrival->hops + message->hops,
                                          arrival->lag_ns + message->lag_ns};
        uavs_tally_delivered(net, message, message->to, &round_trip);
        return;
    }
    struct uavs_address to =
        message->destination ? message->to : uavs_inbox_address(net, message, arrival->antenna);
    struct uavs_self inbox = port_at(net->state, to);
    assert(inbox.lane); /* Only an antenna that awaited the message receives it. */
    uavs_put3(&inbox, INBOX_PAYLOAD, message->payload);
    uavs_put(&inbox, INBOX_SENDER, message->from.handle.member);
    uavs_put(&inbox, INBOX_SENT, uavs_seconds(message->sent_ns));
    uavs_increase(&inbox, INBOX_RECEIVED, 1);
    int64_t parcel = message->parcel, sent_ns = message->sent_ns; /* A reply moves the message. */
    struct uavs_self flow = uavs_flow_of(net, message->flow);
    if (uavs_is(&flow, FLOW_REPLY)) {
        reply(net, *message, &inbox, *arrival);
    } else {
        uavs_tally_delivered(net, message, to, arrival);
    }
    uavs_parcel_deliver(net, &inbox, parcel, sent_ns);
}

/* A timer without a period would ring for ever at one instant. */
static bool audit_sender(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    struct uavs_self flow = uavs_world_self(batch->state, batch->module->world);
    return audit->nevents == 0 ||
           uavs_audit_that(audit, &audit->events[0]->module, uavs_is(&flow, FLOW_EVERY));
}

static bool audit_inbox(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    struct uavs_self flow = uavs_world_self(batch->state, batch->module->world);
    return uavs_audit_fields(audit, batch, INBOX_OPENED, 0, (double)uavs_tally_number(&flow));
}

const struct uavs_kind uavs_sender_kind = {
    .name = "sender",
    .help = "makes one entity's messages for a flow; its id is FLOW-sender",
    UAVS_FIELDS(sender_fields),
    .internal = true,
    .start = start_sender,
    .event = on_timer,
    .audit = audit_sender,
};

const struct uavs_kind uavs_inbox_kind = {
    .name = "inbox",
    .help = "offers a flow's latest message to the other modules; its id is FLOW-inbox",
    UAVS_FIELDS(inbox_fields),
    .internal = true,
    .start = start_inbox,
    .audit = audit_inbox,
};
