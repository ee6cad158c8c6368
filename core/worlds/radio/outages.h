/* What outages and degradations do to a link now. */
#ifndef UAVS_WORLDS_RADIO_OUTAGES_H
#define UAVS_WORLDS_RADIO_OUTAGES_H

#include "worlds/radio/net.h"

/* What befalls a packet, beyond what its radio's attributes say. */
struct uavs_harm {
    double survival; /* the chance that it is not lost */
    double delay_s;
};

bool uavs_link_is_out(const struct uavs_net *net, int64_t from, int64_t to);

/* A factor on the signal's power. */
double uavs_link_gain(const struct uavs_net *net, int64_t from, int64_t to);

/* Adds the link's degradations to `harm`. Without `rng` it leaves out their jitter. */
void uavs_link_degrade(const struct uavs_net *net, int64_t from, int64_t to, struct uavs_rng *rng,
                       struct uavs_harm *harm);

#endif
