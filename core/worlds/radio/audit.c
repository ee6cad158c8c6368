/* The audit of a radio as a whole: its antennas, routers, events and faults. */
#include "worlds/radio/audit.h"

#include "worlds/fault_state.h"
#include "worlds/radio/routing.h"
#include "worlds/vocabulary.h"

static bool audit_pools(struct uavs_audit *audit, const struct uavs_net *net)
{
    const struct uavs_pool *pools = net->pools;
    size_t count = pools[RADIO_ANTENNAS].count;
    bool sound =
        uavs_audit_that(audit, &pools[RADIO_ANTENNAS], count != 1) &&
        uavs_audit_size(audit, &pools[RADIO_ROUTERS], uavs_has_routers(net->tuning) ? count : 0);
    for (int p = RADIO_EARS; sound && p <= RADIO_CONTENDERS; p++) {
        sound = uavs_audit_size(audit, &pools[p], net->tuning->mac == UAVS_DCF ? count : 0);
    }
    for (int p = RADIO_MESSAGES; sound && p <= RADIO_NOTES; p++) {
        sound = (p <= RADIO_STREAMS ? uavs_audit_heap : uavs_audit_heap_of_runs)(audit, &pools[p]);
    }
    return sound;
}

static bool audit_memories(struct uavs_audit *audit, const struct uavs_net *net,
                           const struct uavs_antenna *antenna)
{
    if (!uavs_audit_roster(audit, &antenna->links, &net->pools[RADIO_LINKS], &antenna->links) ||
        !uavs_audit_notes(audit, net, &antenna->freshest)) {
        return false;
    }
    bool sound = true;
    UAVS_EACH_ENTRY (struct uavs_antenna_pair, pair, &net->pools[RADIO_LINKS], &antenna->links) {
        sound &= uavs_audit_count(audit, &pair->moves);
    }
    UAVS_EACH_ENTRY (struct uavs_note, note, &net->pools[RADIO_NOTES], &antenna->freshest) {
        sound &= uavs_audit_past(audit, &note->value) && uavs_audit_count(audit, &note->more);
    }
    return sound;
}

static bool audit_antenna(struct uavs_audit *audit, const struct uavs_net *net, int64_t index)
{
    const struct uavs_antenna *antenna = uavs_antenna_at(net, index);
    if (!uavs_audit_module(audit, &antenna->module, &uavs_antenna_kind)) {
        return false;
    }
    struct uavs_self self = uavs_antenna_self(net, index);
    const struct uavs_group *group = &net->state->groups[self.module->system->index];
    return uavs_audit_that(audit, &antenna->module, self.module->world == net->radio.module) &&
           uavs_audit_that(audit, &antenna->handle, antenna->handle.slot < group->count) &&
           (!self.lane ||
            uavs_audit_field(audit, &self, ANTENNA_INDEX, (double)index, (double)index)) &&
           audit_memories(audit, net, antenna);
}

/* Each instance has a record, which has it. */
static bool audit_instances(struct uavs_audit *audit, const struct uavs_net *net,
                            const struct uavs_module *module)
{
    struct uavs_batch batch = uavs_batch_of(net->state, module);
    bool sound =
        uavs_audit_fields(audit, &batch, ANTENNA_INDEX, 1, (double)uavs_antennas_end(net) - 1);
    UAVS_EACH (self, &batch) {
        const double *index = uavs_at(&self, ANTENNA_INDEX, 0);
        sound = sound && uavs_audit_that(audit, index,
                                         uavs_antenna_self(net, (int64_t)*index).lane == self.lane);
    }
    return sound;
}

static bool audit_acquaintances(struct uavs_audit *audit, const struct uavs_net *net,
                                const struct uavs_roster *roster)
{
    const struct uavs_pool *pool = &net->pools[RADIO_ACQUAINTANCES];
    if (!uavs_audit_roster(audit, roster, pool, roster)) {
        return false;
    }
    bool sound = true;
    UAVS_EACH_ENTRY (struct uavs_acquaintance, known, pool, roster) {
        sound &=
            uavs_audit_antenna(audit, net, &known->key) &&
            uavs_audit_past(audit, &known->heard_ns) &&
            (!known->advert || uavs_audit_hold(audit, &known->advert, &net->pools[RADIO_MESSAGES]));
    }
    return sound;
}

static bool audit_router(struct uavs_audit *audit, const struct uavs_net *net, int64_t antenna)
{
    const struct uavs_router *router = uavs_router_at(net, antenna);
    int64_t nstored = 0;
    if (!(audit_acquaintances(audit, net, &router->neighbours) &&
          audit_acquaintances(audit, net, &router->known) &&
          uavs_audit_packets(audit, net, &router->stored, antenna, &nstored) &&
          uavs_audit_within(audit, &router->nstored, nstored, nstored) &&
          uavs_audit_notes(audit, net, &router->routes))) {
        return false;
    }
    bool sound = true;
    UAVS_EACH_ENTRY (struct uavs_note, route, &net->pools[RADIO_NOTES], &router->routes) {
        sound &= uavs_audit_antenna(audit, net, &route->key) &&
                 uavs_audit_antenna_or_none(audit, net, &route->value);
    }
    return sound;
}

static bool audit_event(struct uavs_audit *audit, const struct uavs_net *net,
                        const struct uavs_event *event)
{
    const int64_t *data = &event->data;
    switch (event->what) {
    case RADIO_TURN:
    case RADIO_TRANSMITTED:
        return uavs_audit_antenna(audit, net, data);
    case RADIO_ANSWER:
    case RADIO_UNANSWERED:
        return uavs_audit_that(audit, &event->what, net->tuning->mac == UAVS_DCF) &&
               uavs_audit_antenna(audit, net, data);
    case RADIO_ARRIVED:
        return uavs_audit_packet(audit, net, data, 0) &&
               uavs_audit_antenna(audit, net, &uavs_packet_at(net, *data)->receiver);
    case RADIO_STAGGERED:
        return uavs_audit_packet(audit, net, data, 0);
    case RADIO_GREET:
    case RADIO_ADVERTISE:
        return uavs_audit_that(audit, &event->what,
                               event->what == RADIO_GREET
                                   ? uavs_has_routers(net->tuning)
                                   : net->tuning->routing >= UAVS_GEOGRAPHIC) &&
               uavs_audit_antenna(audit, net, data);
    default:
        return uavs_audit_that(audit, &event->what, event->what == RADIO_TIMEOUT) &&
               uavs_audit_hold(audit, data, &net->pools[RADIO_STREAMS]);
    }
}

/* A radio heeds only faults that have begun. */
static bool audit_fault(struct uavs_audit *audit, const int64_t *index)
{
    if (!uavs_audit_module(audit, index, &uavs_disruption_kind)) {
        return false;
    }
    struct uavs_self fault = uavs_world_self(audit->state, audit->state->graph->modules[*index]);
    return uavs_audit_that(audit, index, uavs_spells_of(&fault)->count > 0);
}

bool uavs_radio_audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_module *radio = batch->module;
    struct uavs_tuning tuning; /* apart from the state's cache, which stays as it is */
    const struct uavs_net net = {uavs_world_self(batch->state, radio), batch->state,
                                 uavs_pool_of(batch->state, radio, 0), &tuning, batch->now_ns};
    uavs_radio_tuning(radio, NULL, &tuning);
    bool sound = uavs_audit_field(audit, &net.radio, RADIO_SALT, 0, UAVS_MOST_COUNT) &&
                 audit_pools(audit, &net);
    for (int64_t i = 1; sound && i < uavs_antennas_end(&net); i++) {
        sound = audit_antenna(audit, &net, i);
    }
    for (size_t i = 0; sound && i < radio->nchildren; i++) {
        sound = audit_instances(audit, &net, radio->children[i]);
    }
    sound = sound && uavs_audit_messages(audit, &net) && uavs_audit_streams(audit, &net);
    for (int64_t i = 1; sound && i < (int64_t)net.pools[RADIO_ROUTERS].count; i++) {
        sound = audit_router(audit, &net, i);
    }
    for (size_t i = 0; sound && i < audit->nevents; i++) {
        sound = audit_event(audit, &net, audit->events[i]);
    }
    for (size_t i = 0; sound && i < net.pools[RADIO_FAULTS].count; i++) {
        sound =
            audit_fault(audit, (const int64_t *)uavs_pool_records(&net.pools[RADIO_FAULTS]) + i);
    }
    return sound && uavs_audit_access(audit, &net) && uavs_audit_holders(audit, &net);
}
