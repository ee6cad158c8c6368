#include "worlds/radio/outages.h"

#include "engine/entity.h"
#include "worlds/radio/troubles.h"

static bool is_among(const struct uavs_net *net, int64_t antenna, struct uavs_party party)
{
    const struct uavs_antenna *record = uavs_antenna_at(net, antenna);
    return net->state->graph->modules[record->module]->system == party.system &&
           (party.member == UAVS_ALL_MEMBERS || party.member == record->handle.member);
}

static bool is_in_spell(const struct uavs_net *net, const struct uavs_self *fault, int64_t antenna)
{
    const struct uavs_antenna *record = uavs_antenna_at(net, antenna);
    return uavs_is_in_spell(fault, net->state->graph->modules[record->module]->system,
                            record->handle.member);
}

static bool is_peer(const struct uavs_net *net, const struct uavs_disruption *setup,
                    int64_t antenna)
{
    for (size_t i = 0; i < setup->npeers; i++) {
        if (is_among(net, antenna, setup->peers[i])) {
            return true;
        }
    }
    return setup->npeers == 0;
}

/* Moves on to the next fault of this kind that strikes the link. */
static bool next_on_link(const struct uavs_net *net, struct uavs_troubles *troubles,
                         enum uavs_fault_kind kind, int64_t from, int64_t to)
{
    while (uavs_troubles_next(net, troubles, kind)) {
        const struct uavs_self *fault = &troubles->fault;
        const struct uavs_disruption *setup = fault->module->setup;
        bool both_ways = uavs_setting(fault->module, FAULT_ONE_WAY) == 0;
        if (!setup->victim.system || (is_in_spell(net, fault, from) && is_peer(net, setup, to)) ||
            (both_ways && is_in_spell(net, fault, to) && is_peer(net, setup, from))) {
            return true;
        }
    }
    return false;
}

bool uavs_node_is_lost(const struct uavs_net *net, int64_t antenna)
{
    for (struct uavs_troubles each = {0}; uavs_troubles_next(net, &each, UAVS_NODE_LOSS);) {
        if (is_in_spell(net, &each.fault, antenna)) {
            return true;
        }
    }
    return false;
}

bool uavs_link_is_out(const struct uavs_net *net, int64_t from, int64_t to)
{
    return next_on_link(net, &(struct uavs_troubles){0}, UAVS_OUTAGE, from, to);
}

double uavs_link_gain(const struct uavs_net *net, int64_t from, int64_t to)
{
    double attenuation_db = 0;
    for (struct uavs_troubles each = {0}; next_on_link(net, &each, UAVS_DEGRADATION, from, to);) {
        attenuation_db += uavs_get(&each.fault, FAULT_ATTENUATION);
    }
    return attenuation_db > 0 && net->tuning->propagation.model != UAVS_DISC
               ? uavs_from_db(-attenuation_db)
               : 1;
}

void uavs_link_degrade(const struct uavs_net *net, int64_t from, int64_t to, struct uavs_rng *rng,
                       struct uavs_harm *harm)
{
    for (struct uavs_troubles each = {0}; next_on_link(net, &each, UAVS_DEGRADATION, from, to);) {
        harm->survival *= 1 - uavs_get(&each.fault, FAULT_LOSS);
        harm->delay_s += uavs_get(&each.fault, FAULT_DELAY);
        harm->delay_s += rng ? uavs_rng_uniform(rng) * uavs_get(&each.fault, FAULT_JITTER) : 0;
    }
}
