/* Sources of interference, whose power adds to the noise at each antenna. */
#ifndef UAVS_WORLDS_RADIO_INTERFERENCE_H
#define UAVS_WORLDS_RADIO_INTERFERENCE_H

#include "worlds/radio/net.h"

/* The level at an antenna of the sources that are in a spell and do not pulse. */
double uavs_steady_interference(const struct uavs_net *net, int64_t antenna);

/* Without DCF: the logarithm of the chance that a packet, whose transmission ends now, has outlived
 * the noise and the sources together. */
double uavs_interfered_log_survival(const struct uavs_net *net, struct uavs_signal signal,
                                    int64_t airtime_ns);

/* Under DCF: brings each ear up to date with one source, and sets the timer to do so again. */
void uavs_interference_radiate(const struct uavs_self *source);

#endif
