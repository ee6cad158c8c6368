/* The counts that <flow keep> asks for: by sender, by receiver, or both. */
#ifndef UAVS_WORLDS_RADIO_ENDS_H
#define UAVS_WORLDS_RADIO_ENDS_H

#include "worlds/radio/flow.h"

/* Some copies at one end. Tallies are appended as things happen, and merged from time to time. */
struct uavs_end_tally {
    int64_t side;
    int64_t module, member;
    int64_t bin;      /* of their latency; below 0 for copies that were sent, or are under way */
    int64_t until_ns; /* their deadline, while that is to come; else -1 */
    double copies;
    double marked; /* of the sent, those with a deadline; of the delivered, those that met it */
    double sum_ns, min_ns, max_ns;
};

/* `deadline_ns` is -1 for a message that has none, or can no longer meet it. */
void uavs_ends_sent(const struct uavs_self *flow, const struct uavs_message *message,
                    int64_t deadline_ns);
void uavs_ends_delivered(const struct uavs_self *flow, const struct uavs_message *message,
                         int64_t latency_ns, int64_t deadline_ns);

/* The kind's `ends`. */
bool uavs_ends_measure(const struct uavs_self *flow, struct uavs_arena *arena,
                       struct uavs_ends *ends);

bool uavs_ends_audit(struct uavs_audit *audit, const struct uavs_self *flow);

#endif
