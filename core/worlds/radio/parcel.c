#include "worlds/radio/parcel.h"

#include "base/prefetch.h"
#include "engine/audit.h"
#include "engine/heap.h"

/* A run of words in the radio's pool. */
struct wrapping {
    int64_t holders;
    int64_t size;
    int64_t contents[];
};

static struct wrapping *wrapping_at(const struct uavs_net *net, int64_t index)
{
    return uavs_heap_at(&net->pools[RADIO_PARCELS], index);
}

static size_t words_for(size_t size)
{
    return (sizeof(struct wrapping) + size) / sizeof(int64_t);
}

static struct uavs_net net_of(const struct uavs_self *sender)
{
    const struct uavs_flow_setup *route = sender->module->world->setup;
    return uavs_net_of(sender->state, route->radio);
}

struct uavs_parcel uavs_parcel_open(const struct uavs_self *sender, size_t size)
{
    struct uavs_net net = net_of(sender);
    int64_t index = uavs_heap_take_run(net.state, &net.pools[RADIO_PARCELS], words_for(size));
    if (!index) {
        return (struct uavs_parcel){0};
    }
    struct uavs_self flow = uavs_world_self(net.state, sender->module->world);
    struct wrapping *wrapping = wrapping_at(&net, index);
    *wrapping = (struct wrapping){.holders = 1, .size = (int64_t)size};
    uavs_increase(&flow, FLOW_PARCELS, 1);
    return (struct uavs_parcel){index, .contents = wrapping->contents};
}

void uavs_parcel_send(const struct uavs_self *sender, struct uavs_parcel parcel)
{
    if (parcel.index) {
        struct uavs_net net = net_of(sender);
        uavs_flow_send(sender, &parcel);
        uavs_parcel_release(&net, parcel.index, sender->module->world->index);
    }
}

bool uavs_parcels_under_way(struct uavs_state *state, const struct uavs_module *flow)
{
    struct uavs_self self = uavs_world_self(state, flow);
    return uavs_is(&self, FLOW_PARCELS);
}

void uavs_parcel_hold(const struct uavs_net *net, int64_t index)
{
    wrapping_at(net, index)->holders++;
}

void uavs_parcel_release(const struct uavs_net *net, int64_t index, int64_t flow)
{
    struct wrapping *wrapping = wrapping_at(net, index);
    if (--wrapping->holders == 0) {
        struct uavs_self self = uavs_flow_of(net, flow);
        uavs_increase(&self, FLOW_PARCELS, -1);
        uavs_heap_give_run(&net->pools[RADIO_PARCELS], index, words_for((size_t)wrapping->size));
    }
}

void uavs_parcel_prefetch(const struct uavs_net *net, int64_t index)
{
    if (index) {
        uavs_prefetch(wrapping_at(net, index), (size_t)2 * UAVS_CACHE_LINE);
    }
}

void uavs_parcel_announce(const struct uavs_net *net, const struct uavs_self *inbox, int64_t index)
{
    const struct uavs_port *port = inbox->module->setup;
    const struct wrapping *wrapping = wrapping_at(net, index);
    for (const struct uavs_client *client = port->clients; client; client = client->next) {
        if (client->expect) {
            struct uavs_self self = uavs_sibling(inbox, client->module);
            client->expect(&self, wrapping->contents, (size_t)wrapping->size);
        }
    }
}

void uavs_parcel_deliver(const struct uavs_net *net, const struct uavs_self *inbox, int64_t index,
                         int64_t sent_ns)
{
    const struct uavs_port *port = inbox->module->setup;
    for (const struct uavs_client *client = port->clients; client; client = client->next) {
        struct uavs_delivery delivery = {inbox->module->world, .sent_ns = sent_ns};
        if (index) {
            delivery.contents = wrapping_at(net, index)->contents;
            delivery.size = (size_t)wrapping_at(net, index)->size;
        }
        struct uavs_self self = uavs_sibling(inbox, client->module);
        client->listen(&self, &delivery);
    }
}

static bool audit_contents(struct uavs_audit *audit, const struct uavs_flow_setup *route,
                           const struct wrapping *wrapping)
{
    for (size_t i = 0; i < route->ninboxes; i++) {
        for (const struct uavs_client *client = route->inboxes[i]->clients; client;
             client = client->next) {
            if (client->audit &&
                !client->audit(audit, client->module, wrapping->contents, &wrapping->size)) {
                return false;
            }
        }
    }
    return true;
}

/* The first message that holds a parcel claims it, and gives it its `flow`. */
static bool audit_parcel(struct uavs_audit *audit, const struct uavs_net *net,
                         const struct uavs_message *message, int64_t *flow)
{
    const struct uavs_pool *pool = &net->pools[RADIO_PARCELS];
    const struct wrapping *wrapping = wrapping_at(net, message->parcel);
    int64_t holds = uavs_holds_on(audit, pool, message->parcel);
    if (!uavs_audit_within(audit, &wrapping->holders, holds, UAVS_MOST_COUNT)) {
        return false;
    }
    if (holds > 1) {
        return uavs_audit_that(audit, &message->parcel, message->flow == *flow);
    }
    *flow = message->flow;
    return uavs_audit_count(audit, &wrapping->size) &&
           uavs_audit_that(audit, &wrapping->size, (size_t)wrapping->size % sizeof(int64_t) == 0) &&
           uavs_audit_claim(audit, &message->parcel, pool, message->parcel,
                            (int64_t)words_for((size_t)wrapping->size)) &&
           audit_contents(audit, net->state->graph->modules[*flow]->setup, wrapping);
}

bool uavs_audit_parcels(struct uavs_audit *audit, const struct uavs_net *net)
{
    const struct uavs_pool *pool = &net->pools[RADIO_PARCELS];
    int64_t *flows = uavs_audit_room(audit, pool->count, sizeof *flows);
    int64_t last = (int64_t)pool->count - (int64_t)words_for(0);
    bool sound = flows != NULL;
    for (int64_t i = 1; sound && i < (int64_t)net->pools[RADIO_MESSAGES].count; i++) {
        const struct uavs_message *message = uavs_message_at(net, i);
        sound = !message->parcel || (uavs_audit_within(audit, &message->parcel, 1, last) &&
                                     uavs_audit_hold(audit, &message->parcel, pool) &&
                                     audit_parcel(audit, net, message, &flows[message->parcel]));
    }
    return sound;
}

enum uavs_status uavs_port_add_client(struct uavs_builder *builder, struct uavs_port *port,
                                      struct uavs_client client)
{
    struct uavs_client *added = uavs_arena_alloc(builder->arena, 1, sizeof *added);
    if (!added) {
        return uavs_no_memory(builder->err);
    }
    *added = client;
    added->next = port->clients;
    port->clients = added;
    return UAVS_OK;
}

struct uavs_port *uavs_inbox_of(const struct uavs_module *flow, const struct uavs_system *system)
{
    const struct uavs_flow_setup *route = flow->setup;
    for (size_t i = 0; i < route->ninboxes; i++) {
        if (route->inboxes[i]->module->system == system) {
            return route->inboxes[i];
        }
    }
    return NULL;
}

enum uavs_status uavs_build_beside(struct uavs_builder *builder, const struct uavs_port *port,
                                   const struct uavs_kind *kind, struct uavs_where where,
                                   struct uavs_module **module)
{
    const char *flow = port->module->world->system->name;
    const char *id = uavs_arena_printf(builder->arena, "%s-%s", flow, kind->name);
    return uavs_build_module(builder, port->module->system, id, kind, where, module);
}
