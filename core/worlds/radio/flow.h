/* Flows, the top layer. A flow's senders make messages, its inboxes take them, and it keeps the
 * count. */
#ifndef UAVS_WORLDS_RADIO_FLOW_H
#define UAVS_WORLDS_RADIO_FLOW_H

#include "worlds/radio/net.h"

enum {
    FLOW_ID,
    FLOW_FROM,
    FLOW_TO,
    FLOW_RADIO,
    FLOW_EVERY,
    FLOW_ARRIVALS,
    FLOW_START,
    FLOW_STOP,
    FLOW_SIZE,
    FLOW_REPLY,
    FLOW_DEADLINE,
    FLOW_BROADCAST,
    FLOW_PRIORITY,
    FLOW_HOPS,
    FLOW_TRANSPORT,
    FLOW_WINDOW,
    FLOW_MIN_RTO,
    FLOW_WARMUP,
    FLOW_KEEP,
    FLOW_PARCELS,
    FLOW_RETIRED,
    FLOW_PAIRS,
    FLOW_AGES,
    FLOW_AGED,
    /* A fork starts the rest afresh. */
    FLOW_SENT,
    FLOW_DELIVERED,
    FLOW_LOST,
    FLOW_DUE,
    FLOW_ON_TIME,
    FLOW_SUM,
    FLOW_MIN,
    FLOW_MAX,
    FLOW_MERGED,
    FLOW_HOPS_MADE,
    FLOW_RETRIES,
    FLOW_REORDERED,
    FLOW_BYTES,
    FLOW_LAST_DELIVERY,
    FLOW_AGE_AREA,
    FLOW_PAIR_TIME,
    FLOW_FIELDS
};
extern const struct uavs_field uavs_flow_fields[FLOW_FIELDS];

enum { UAVS_PERIODIC, UAVS_POISSON };
enum { UAVS_DATAGRAM, UAVS_RELIABLE };
enum { FLOW_HISTOGRAM_POOL, FLOW_RECENT_POOL, FLOW_ENDS_POOL };
enum { SENDER_TIMES, SENDER_LUCK, SENDER_PAYLOAD, SENDER_TIMED };
enum { INBOX_PAYLOAD, INBOX_SENDER, INBOX_SENT, INBOX_RECEIVED, INBOX_OPENED };

/* An entity's end of a flow. The setup of a sender or an inbox. */
struct uavs_port {
    const struct uavs_module *module;
    const struct uavs_module *antenna;
    const struct uavs_client *clients; /* see parcel.h */
};

/* The setup of a flow. */
struct uavs_flow_setup {
    const struct uavs_module *radio;
    struct uavs_port **senders, **inboxes; /* in order of name */
    size_t nsenders, ninboxes;
    int64_t full_bytes;    /* what contents can be expected to add to a message, for validation */
    int64_t more_messages; /* likewise, how many follow the first each time */
    bool has_orders;
};

static inline struct uavs_self uavs_flow_of(const struct uavs_net *net, int64_t module)
{
    return uavs_world_self(net->state, net->state->graph->modules[module]);
}

static inline int64_t uavs_most_hops(const struct uavs_tuning *tuning,
                                     const struct uavs_module *flow)
{
    return tuning->routing == UAVS_DIRECT  ? 1
           : flow->values[FLOW_HOPS].given ? (int64_t)uavs_setting(flow, FLOW_HOPS)
                                           : tuning->hops;
}

static inline bool uavs_is_reliable(const struct uavs_module *flow)
{
    return uavs_setting(flow, FLOW_TRANSPORT) == UAVS_RELIABLE;
}

/* traffic.c */

enum uavs_status uavs_build_flow(struct uavs_builder *builder, const struct uavs_node *node);

/* ports.c */

static inline struct uavs_address uavs_address_of(const struct uavs_self *port)
{
    return (struct uavs_address){port->module->index, uavs_handle_of(port)};
}

/* The antenna of the entity at an address, or 0 if that is gone. */
int64_t uavs_antenna_of(struct uavs_state *state, struct uavs_address address);

/* Whether some flow sends to antennas of this module one by one. */
bool uavs_is_addressed(const struct uavs_module *antenna);

/* Whether the antenna's entity is an intended receiver of a request. */
bool uavs_is_audience(const struct uavs_net *net, const struct uavs_message *message,
                      int64_t antenna);

/* The inbox of one that is. */
struct uavs_address uavs_inbox_address(const struct uavs_net *net,
                                       const struct uavs_message *message, int64_t antenna);

/* The intended receivers of a request, in order of name. Start from {0}. */
struct uavs_audience {
    size_t inbox, slot;
    struct uavs_address address;
    int64_t antenna;
};
bool uavs_audience_next(struct uavs_state *state, const struct uavs_message *message,
                        struct uavs_audience *audience);

/* Makes a sender's next message, unless its antenna is down. */
struct uavs_parcel;
void uavs_flow_send(const struct uavs_self *self, const struct uavs_parcel *parcel);

/* Starts the timers of a flow that has been given its first `every` in flight. */
void uavs_flow_tune(const struct uavs_self *flow);

struct uavs_arrival {
    int64_t antenna;
    int64_t hops, lag_ns;
};

/* A request or a reply has arrived whole. */
void uavs_flow_receive(const struct uavs_net *net, int64_t index,
                       const struct uavs_arrival *arrival);

/* tally.c */

/* The number that the flow's next message will have. */
int64_t uavs_tally_number(const struct uavs_self *flow);

void uavs_tally_sent(const struct uavs_net *net, const struct uavs_message *message);
void uavs_tally_delivered(const struct uavs_net *net, const struct uavs_message *message,
                          struct uavs_address to, const struct uavs_arrival *arrival);
void uavs_tally_lost(const struct uavs_net *net, const struct uavs_message *message, int64_t copies,
                     enum uavs_cause cause);
void uavs_tally_retry(const struct uavs_net *net, const struct uavs_message *message);

/* The next of the flow's messages that are under way and count, or NULL. Start from NULL. */
const struct uavs_message *uavs_flow_under_way(const struct uavs_self *flow,
                                               const struct uavs_message *after);

#endif
