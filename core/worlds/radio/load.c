/* Whether a radio's rate can carry its load, which is the share of time that an antenna must send.
 * That counts first hops, answers, routers' own packets, and the floods that start in earshot. */
#include <stdlib.h>

#include "vehicle/vocabulary.h"
#include "worlds/radio/access.h"
#include "worlds/radio/links.h"
#include "worlds/radio/prospects.h"
#include "worlds/radio/routing.h"
#include "worlds/radio/transport.h"

/* How many of a system's grid one place can hear. */
static double in_earshot(const struct uavs_tuning *tuning, const struct uavs_system *system)
{
    double members = (double)uavs_members_of(system);
    struct uavs_extent extent;
    if (!uavs_pad_extent(system, &extent)) {
        return members;
    }
    double cell_m2 = uavs_max(extent.spacing_m * extent.spacing_m, 1e-9);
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

/* What a flow's senders in one system put on each member of another, or of the same. */
static double flow_load(const struct uavs_tuning *tuning, const struct uavs_module *flow,
                        const struct uavs_system *senders, const struct uavs_system *system)
{
    const struct uavs_flow_setup *route = flow->setup;
    double copies = 0;
    bool receives = false;
    for (size_t i = 0; i < route->ninboxes; i++) {
        const struct uavs_system *receivers = route->inboxes[i]->module->system;
        copies += (double)uavs_members_of(receivers) - (receivers == senders);
        receives |= receivers == system;
    }
    bool broadcast = uavs_setting(flow, FLOW_BROADCAST) != 0;
    bool floods = uavs_most_hops(tuning, flow) > 1 && (broadcast || tuning->routing == UAVS_FLOOD);
    double own = broadcast ? uavs_min(copies, 1) : copies;
    double passed = !floods ? 0 : broadcast ? own : copies - receives;
    double others = in_earshot(tuning, senders) - (senders == system);
    struct exchange exchange = exchange_of(tuning, flow);
    double time_s = ((senders == system ? own : 0) + others * passed) * exchange.there_s +
                    (receives ? others * exchange.back_s : 0);
    double every_s = uavs_setting(flow, FLOW_EVERY); /* 0 for a flow of orders alone */
    return every_s > 0 ? (double)(1 + route->more_messages) * time_s / every_s : 0;
}

struct senders {
    struct sender {
        const struct uavs_module *flow;
        const struct uavs_system *system;
    } * list;
    size_t count, capacity;
};

static bool list_senders(struct senders *senders, const struct uavs_module *radio)
{
    for (size_t a = 0; a < radio->nchildren; a++) {
        const struct uavs_module *antenna = radio->children[a];
        for (size_t m = 0; m < antenna->system->nmodules; m++) {
            const struct uavs_module *flow =
                uavs_flow_sent_by(antenna->system->modules[m], antenna);
            if (!flow) {
                continue;
            }
            if (!UAVS_RESERVE(senders->list, senders->capacity, senders->count + 1)) {
                return false;
            }
            senders->list[senders->count++] = (struct sender){flow, antenna->system};
        }
    }
    return true;
}

static double flows_load(const struct uavs_tuning *tuning, const struct senders *senders,
                         const struct uavs_system *system)
{
    double load = 0;
    for (size_t i = 0; i < senders->count; i++) {
        load += flow_load(tuning, senders->list[i].flow, senders->list[i].system, system);
    }
    return load;
}

/* Of each router's beacons and, under link-state routing, of its own and its neighbours' adverts.
 */
static double routing_load(const struct uavs_prospects *prospects, const struct uavs_system *system)
{
    const struct uavs_tuning *tuning = &prospects->tuning;
    if (!uavs_has_routers(tuning)) {
        return 0;
    }
    double load = uavs_cut(tuning, UAVS_BEACON_BYTES, 0).total_s / uavs_seconds(tuning->beacon_ns);
    if (tuning->routing == UAVS_LINK_STATE) {
        double heard = in_earshot(tuning, system);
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

static void weigh(const struct uavs_prospects *prospects, const struct senders *senders)
{
    const struct uavs_tuning *tuning = &prospects->tuning;
    const struct uavs_module *radio = prospects->radio;
    double turns = tuning->mac != UAVS_TDMA
                       ? 1
                       : (double)uavs_turns_per_frame(radio) * (double)tuning->slot_ns /
                             (double)(tuning->slot_ns - tuning->guard_ns);
    struct load shared = {0};
    for (size_t a = 0; a < radio->nchildren; a++) {
        const struct uavs_system *system = radio->children[a]->system;
        struct load load = {turns * flows_load(tuning, senders, system),
                            turns * routing_load(prospects, system)};
        if (tuning->mac == UAVS_DCF) {
            shared.flows += load.flows * in_earshot(tuning, system);
            shared.routing += load.routing * in_earshot(tuning, system);
        } else {
            warn_of(prospects, load, system->numbered ? "each member of " : "", system->name);
        }
    }
    warn_of(prospects, shared, shared.routing > shared.flows ? "the routers" : "the flows",
            " together");
}

void uavs_check_load(const struct uavs_prospects *prospects)
{
    struct senders senders = {0};
    if (list_senders(&senders, prospects->radio)) { /* Without memory, only warnings are lost. */
        weigh(prospects, &senders);
    }
    free(senders.list);
}
