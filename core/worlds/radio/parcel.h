/* How other modules talk through a flow. A module on a sender gives its messages contents, as a
 * parcel; those that listen on a receiver are handed each message as it arrives. */
#ifndef UAVS_WORLDS_RADIO_PARCEL_H
#define UAVS_WORLDS_RADIO_PARCEL_H

#include "model/builder.h"
#include "worlds/radio/flow.h"

struct uavs_parcel {
    int64_t index;
    void *contents;      /* to be filled before anything else is sent; NULL if the run has failed */
    int64_t extra_bytes; /* on the air, beyond the flow's size */
    /* The inbox of the one receiver that it is for. Without one, or in a broadcast, all get it. */
    const struct uavs_self *addressee;
};

/* Room for contents that are made of 8-byte members. `sender` is an instance of a flow's sender. */
struct uavs_parcel uavs_parcel_open(const struct uavs_self *sender, size_t size);

/* Sends a message with the parcel now, unless the antenna is down. Every parcel must be sent. */
void uavs_parcel_send(const struct uavs_self *sender, struct uavs_parcel parcel);

/* Whether a parcel of the flow may yet arrive. */
bool uavs_parcels_under_way(struct uavs_state *state, const struct uavs_module *flow);

struct uavs_delivery {
    const struct uavs_module *flow;
    int64_t sent_ns;
    const void *contents; /* valid until the listener opens a parcel */
    size_t size;          /* 0 for a message without one */
};

struct uavs_client {
    const struct uavs_module *module; /* of the port's entity; its instance is `self` */
    /* On a sender: the flow's next message is due, and this sends it. */
    void (*speak)(const struct uavs_self *self, const struct uavs_self *sender);
    /* On an inbox. Of several listeners, the last to be added hears first. */
    void (*listen)(const struct uavs_self *self, const struct uavs_delivery *delivery);
    /* Optional: this parcel may arrive very soon, so prefetch what hearing it will need. */
    void (*expect)(const struct uavs_self *self, const void *contents, size_t size);
    /* For a listener that reads the contents: audits those of a parcel that may yet come to it. A
     * wrong size is to be blamed on `size`. */
    bool (*audit)(struct uavs_audit *audit, const struct uavs_module *module, const void *contents,
                  const int64_t *size);
    const struct uavs_client *next;
};

enum uavs_status uavs_port_add_client(struct uavs_builder *builder, struct uavs_port *port,
                                      struct uavs_client client);

/* The system's inbox for a flow, or NULL. */
struct uavs_port *uavs_inbox_of(const struct uavs_module *flow, const struct uavs_system *system);

/* Adds a module to the port's system, with the id FLOW-KIND. */
enum uavs_status uavs_build_beside(struct uavs_builder *builder, const struct uavs_port *port,
                                   const struct uavs_kind *kind, struct uavs_where where,
                                   struct uavs_module **module);

/* The flow whose children are being built. */
static inline const struct uavs_module *uavs_enclosing_flow(const struct uavs_builder *builder)
{
    return builder->system->modules[0];
}

/* For the radio's own layers. The copies of a message share its parcel, which goes with the last.
 */
void uavs_parcel_hold(const struct uavs_net *net, int64_t index);
void uavs_parcel_release(const struct uavs_net *net, int64_t index, int64_t flow);
void uavs_parcel_prefetch(const struct uavs_net *net, int64_t index);
void uavs_parcel_announce(const struct uavs_net *net, const struct uavs_self *inbox, int64_t index);
void uavs_parcel_deliver(const struct uavs_net *net, const struct uavs_self *inbox, int64_t index,
                         int64_t sent_ns);
bool uavs_audit_parcels(struct uavs_audit *audit, const struct uavs_net *net);

#endif
