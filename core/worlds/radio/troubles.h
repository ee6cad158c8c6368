/* The faults that a radio must heed. */
#ifndef UAVS_WORLDS_RADIO_TROUBLES_H
#define UAVS_WORLDS_RADIO_TROUBLES_H

#include "worlds/fault_state.h"
#include "worlds/radio/net.h"

/* Walks those with a spell in force, and the sources of interference that have ever had one.
 * Start from {0}. */
struct uavs_troubles {
    size_t next;
    struct uavs_self fault;
};

static inline bool uavs_troubles_next(const struct uavs_net *net, struct uavs_troubles *troubles,
                                      enum uavs_fault_kind kind)
{
    const struct uavs_pool *pool = &net->pools[RADIO_FAULTS];
    while (troubles->next < pool->count) {
        const int64_t *modules = uavs_pool_records(pool);
        const struct uavs_module *module = net->state->graph->modules[modules[troubles->next++]];
        if (uavs_fault_kind_of(module) == kind) {
            troubles->fault = uavs_world_self(net->state, module);
            return true;
        }
    }
    return false;
}

#endif
