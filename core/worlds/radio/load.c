/* Whether a radio's rate can carry its load, which is the share of time that an antenna must send.
 * That counts first hops, answers, routers' own packets, and the floods that start in earshot. */
#include "worlds/radio/links.h"
#include "worlds/radio/prospects.h"
#include "worlds/radio/routing.h"
#include "worlds/radio/transport.h"

/* How many members of the radio's child can be heard in one spot. */
static double in_earshot(const struct uavs_prospects *prospects, size_t place)
{
    const struct uavs_tuning *tuning = &prospects->tuning;
    const struct uavs_post *post = &prospects->posts[place];
    double members = (double)uavs_members_of(prospects->radio->children[place]->system);
    if (!post->has_grid) {
        return members;
    }
    double cell_m2 = uavs_max(post->extent.spacing_m * post->extent.spacing_m, 1e-9);
    return uavs_min(uavs_max(UAVS_PI * tuning->link_m * tuning->link_m / cell_m2, 1), members);
}

/* The time on the air for one copy of a message, with what its transport and its reply add. */
struct exchange {
    double there_s, back_s;
};

static struct exchange exchange_of(const struct uavs_tuning *tuning, const struct uavs_module *flow)
{
    struct uavs_pieces message = uavs_pieces_of(tuning, flow, uavs_full_bytes(flow));
    struct uavs_pieces reply =
        uavs_pieces_of(tuning, flow, (int64_t)uavs_setting(flow, FLOW_REPLY));
    double receipt_s =
        uavs_is_reliable(flow) ? uavs_cut(tuning, UAVS_STREAM_HEADER_BYTES, 0).total_s : 0;
    return (struct exchange){message.total_s + (double)reply.count * receipt_s,
                             reply.total_s + (double)message.count * receipt_s};
}

/* On each member of one of the radio's children. */
struct burden {
    double load;                     /* beyond what all bear */
    const struct uavs_module *inbox; /* the latest flow that it receives */
};

/* Adds to the burdens of a flow's ends, and gives the load that it puts on all. */
static double add_flow(const struct uavs_prospects *prospects, const struct uavs_module *flow,
                       struct burden *burdens)
{
    const struct uavs_tuning *tuning = &prospects->tuning;
    const struct uavs_flow_setup *route = flow->setup;
    double every_s = uavs_setting(flow, FLOW_EVERY); /* 0 for a flow of orders alone */
    double rate_hz = every_s > 0 ? (double)(1 + route->more_messages) / every_s : 0;
    bool broadcast = uavs_setting(flow, FLOW_BROADCAST) != 0;
    bool floods = uavs_most_hops(tuning, flow) > 1 && (broadcast || tuning->routing == UAVS_FLOOD);
    struct exchange exchange = exchange_of(tuning, flow);
    double receivers = 0, bystander_s = 0, receiver_s = 0;
    for (size_t i = 0; i < route->ninboxes; i++) {
        receivers += (double)uavs_members_of(route->inboxes[i]->module->system);
        burdens[uavs_place_of(route->inboxes[i])].inbox = flow;
    }
    for (size_t i = 0; i < route->nsenders; i++) {
        size_t place = uavs_place_of(route->senders[i]);
        bool receives = burdens[place].inbox == flow;
        double own = broadcast ? uavs_min(receivers - receives, 1) : receivers - receives;
        /* What one sender's message costs another who hears it. */
        double passing_s = floods ? own * exchange.there_s : 0;
        double taking_s =
            passing_s - (floods && !broadcast ? exchange.there_s : 0) + exchange.back_s;
        bystander_s += in_earshot(prospects, place) * passing_s;
        receiver_s += in_earshot(prospects, place) * taking_s;
        burdens[place].load +=
            rate_hz * (own * exchange.there_s - (receives ? taking_s : passing_s));
    }
    for (size_t i = 0; i < route->ninboxes; i++) {
        burdens[uavs_place_of(route->inboxes[i])].load += rate_hz * (receiver_s - bystander_s);
    }
    return rate_hz * bystander_s;
}

/* Of each router's beacons and, under link-state routing, of its own and its neighbours' adverts.
 */
static double routing_load(const struct uavs_prospects *prospects, size_t place)
{
    const struct uavs_tuning *tuning = &prospects->tuning;
    if (!uavs_has_routers(tuning)) {
        return 0;
    }
    double load = uavs_cut(tuning, UAVS_BEACON_BYTES, 0).total_s / uavs_seconds(tuning->beacon_ns);
    if (tuning->routing == UAVS_LINK_STATE) {
        double heard = in_earshot(prospects, place);
        int64_t size_bytes = UAVS_BEACON_BYTES + UAVS_LINK_BYTES * ((int64_t)heard - 1);
        load += (tuning->hops > 1 ? heard : 1) * uavs_cut(tuning, size_bytes, 0).total_s /
                uavs_seconds(tuning->advert_ns);
    }
    return load;
}

struct load {
    double flows, routing;
};

static void warn_of(const struct uavs_prospects *prospects, struct load load, const char *who,
                    const char *whose)
{
    if (load.flows + load.routing > 1) {
        uavs_warn(prospects->builder->err, prospects->radio->where,
                  "%s%s would need %.3g times %s radio %s, so queues will fill and drop; %s, or "
                  "raise the rate",
                  who, whose, load.flows + load.routing,
                  prospects->tuning.mac == UAVS_TDMA ? "its slots of" : "the rate of",
                  prospects->radio->system->name,
                  load.routing > load.flows ? "lengthen the radio's beacon and advert"
                                            : "send less");
    }
}

enum uavs_status uavs_check_load(const struct uavs_prospects *prospects)
{
    const struct uavs_tuning *tuning = &prospects->tuning;
    const struct uavs_module *radio = prospects->radio;
    struct burden *burdens =
        uavs_arena_alloc(prospects->builder->arena, radio->nchildren, sizeof *burdens);
    if (!burdens) {
        return uavs_no_memory(prospects->builder->err);
    }
    double common = 0;
    for (size_t f = 0; f < prospects->nflows; f++) {
        common += add_flow(prospects, prospects->flows[f], burdens);
    }
    double turns = tuning->mac != UAVS_TDMA ? 1
                                            : (double)tuning->turns * (double)tuning->slot_ns /
                                                  (double)(tuning->slot_ns - tuning->guard_ns);
    struct load shared = {0};
    for (size_t a = 0; a < radio->nchildren; a++) {
        const struct uavs_system *system = radio->children[a]->system;
        struct load load = {turns * (common + burdens[a].load), turns * routing_load(prospects, a)};
        if (tuning->mac == UAVS_DCF) {
            shared.flows += load.flows * in_earshot(prospects, a);
            shared.routing += load.routing * in_earshot(prospects, a);
        } else {
            warn_of(prospects, load, system->numbered ? "each member of " : "", system->name);
        }
    }
    warn_of(prospects, shared, shared.routing > shared.flows ? "the routers" : "the flows",
            " together");
    return UAVS_OK;
}
