/* The audit of a radio (engine/audit.h), layer by layer. The messages come first, as the other
 * layers hold them. */
#ifndef UAVS_WORLDS_RADIO_AUDIT_H
#define UAVS_WORLDS_RADIO_AUDIT_H

#include "engine/audit.h"
#include "worlds/radio/net.h"

static inline bool uavs_audit_antenna(struct uavs_audit *audit, const struct uavs_net *net,
                                      const int64_t *antenna)
{
    return uavs_audit_within(audit, antenna, 1, uavs_antennas_end(net) - 1);
}

static inline bool uavs_audit_antenna_or_none(struct uavs_audit *audit, const struct uavs_net *net,
                                              const int64_t *antenna)
{
    return *antenna == 0 || uavs_audit_antenna(audit, net, antenna);
}

static inline bool uavs_audit_notes(struct uavs_audit *audit, const struct uavs_net *net,
                                    const struct uavs_roster *roster)
{
    return uavs_audit_roster(audit, roster, &net->pools[RADIO_NOTES], roster);
}

/* audit.c: the kind's `audit`. */
bool uavs_radio_audit(struct uavs_audit *audit, const struct uavs_batch *batch);

/* audit_messages.c */

bool uavs_audit_messages(struct uavs_audit *audit, const struct uavs_net *net);

/* Claims the packet that a number refers to, which holds its message. `sender` is the antenna at
 * which it lies, or 0 if it is between two. */
bool uavs_audit_packet(struct uavs_audit *audit, const struct uavs_net *net, const int64_t *index,
                       int64_t sender);

/* Likewise each of a chain, and adds them to `count`. */
bool uavs_audit_packets(struct uavs_audit *audit, const struct uavs_net *net,
                        const struct uavs_chain *chain, int64_t sender, int64_t *count);

/* Once all that hold a message have been audited. */
bool uavs_audit_holders(struct uavs_audit *audit, const struct uavs_net *net);

/* What a message has in common with a stream. */
bool uavs_audit_flow(struct uavs_audit *audit, const struct uavs_net *net, const int64_t *flow);
bool uavs_audit_hops(struct uavs_audit *audit, const struct uavs_net *net, const int64_t *most);

/* audit_access.c, once the events have been audited. */
bool uavs_audit_access(struct uavs_audit *audit, const struct uavs_net *net);

/* audit_streams.c */
bool uavs_audit_streams(struct uavs_audit *audit, const struct uavs_net *net);

#endif
