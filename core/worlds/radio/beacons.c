/* All that a router knows. A beacon tells the neighbours of an antenna and its place. An advert is
 * flooded: under link-state routing it lists its source's neighbours, and under geographic routing
 * it gives the place of an antenna that some flow sends to. */
#include "worlds/radio/flow.h"
#include "worlds/radio/messages.h"
#include "worlds/radio/routing.h"

enum { PERIODS_HELD = 3 }; /* as in OLSR, RFC 3626 */

int64_t uavs_neighbour_expiry_ns(const struct uavs_net *net,
                                 const struct uavs_acquaintance *neighbour)
{
    return neighbour->heard_ns ? neighbour->heard_ns + PERIODS_HELD * net->tuning->beacon_ns : 0;
}

int64_t uavs_advert_expiry_ns(const struct uavs_net *net, const struct uavs_acquaintance *known)
{
    return known->heard_ns + PERIODS_HELD * net->tuning->advert_ns;
}

static struct uavs_acquaintance *find_neighbour(const struct uavs_net *net, int64_t antenna,
                                                int64_t other)
{
    struct uavs_acquaintance *found = uavs_roster_find(
        &net->pools[RADIO_ACQUAINTANCES], &uavs_router_at(net, antenna)->neighbours, other);
    return found && net->now_ns < uavs_neighbour_expiry_ns(net, found) ? found : NULL;
}

const struct uavs_acquaintance *uavs_neighbour(const struct uavs_net *net, int64_t antenna,
                                               int64_t other)
{
    return find_neighbour(net, antenna, other);
}

const struct uavs_acquaintance *uavs_neighbour_next(const struct uavs_net *net, int64_t antenna,
                                                    const struct uavs_acquaintance *after)
{
    do {
        after = uavs_roster_next(&net->pools[RADIO_ACQUAINTANCES],
                                 &uavs_router_at(net, antenna)->neighbours, after);
    } while (after && net->now_ns >= uavs_neighbour_expiry_ns(net, after));
    return after;
}

void uavs_router_forget(const struct uavs_net *net, int64_t antenna, int64_t neighbour)
{
    struct uavs_acquaintance *found = find_neighbour(net, antenna, neighbour);
    if (found) {
        found->heard_ns = 0;
        uavs_router_at(net, antenna)->routes_ns = 0;
    }
}

static bool list_the_same(const struct uavs_net *net, int64_t advert, int64_t other)
{
    return uavs_rosters_alike(&net->pools[RADIO_NOTES], &uavs_message_at(net, advert)->listed,
                              &uavs_message_at(net, other)->listed);
}

static void keep_advert(const struct uavs_net *net, struct uavs_router *router,
                        struct uavs_acquaintance *known, int64_t advert)
{
    int64_t last = known->advert;
    if (last && uavs_message_at(net, last)->sent_ns > uavs_message_at(net, advert)->sent_ns) {
        return;
    }
    if (!last || net->now_ns >= uavs_advert_expiry_ns(net, known) ||
        !list_the_same(net, last, advert)) {
        router->routes_ns = 0;
    }
    known->heard_ns = net->now_ns;
    known->advert = advert;
    uavs_message_at(net, advert)->holders++;
    if (last) {
        uavs_message_release(net, last);
    }
}

static struct uavs_acquaintance *place(const struct uavs_net *net, struct uavs_roster *roster,
                                       const struct uavs_message *message)
{
    struct uavs_acquaintance *known =
        uavs_roster_enter(net->state, &net->pools[RADIO_ACQUAINTANCES], roster, message->source);
    if (known && message->routed_ns >= known->placed_ns) {
        known->placed_ns = message->routed_ns + 1;
        known->place_m = message->origin_m;
    }
    return known;
}

void uavs_router_learn(const struct uavs_net *net, int64_t antenna, int64_t index)
{
    const struct uavs_message *message = uavs_message_at(net, index);
    struct uavs_router *router = uavs_router_at(net, antenna);
    bool lists = message->kind == UAVS_ADVERT && net->tuning->routing == UAVS_LINK_STATE;
    if (lists || net->tuning->routing == UAVS_GEOGRAPHIC) {
        struct uavs_acquaintance *known = place(net, &router->known, message);
        if (known && lists) {
            keep_advert(net, router, known, index);
        }
    }
    struct uavs_acquaintance *neighbour =
        message->kind == UAVS_BEACON ? place(net, &router->neighbours, message) : NULL;
    if (neighbour) {
        bool is_new = net->now_ns >= uavs_neighbour_expiry_ns(net, neighbour);
        neighbour->heard_ns = net->now_ns;
        if (is_new) {
            router->routes_ns = 0;
            uavs_routing_retry(net, antenna, true);
        }
    }
}

/* Says how many they are. The same neighbours always give the same roster. */
static int64_t list_neighbours(const struct uavs_net *net, int64_t antenna,
                               struct uavs_roster *listed)
{
    net->pools[RADIO_SEARCH].count = 0;
    uint64_t *set = uavs_pool_extend(net->state, &net->pools[RADIO_SEARCH], uavs_set_words(net));
    int64_t count = 0;
    for (const struct uavs_acquaintance *neighbour = NULL;
         set && (neighbour = uavs_neighbour_next(net, antenna, neighbour)); count++) {
        set[neighbour->key / UAVS_SET_WORD] |= uavs_set_bit(neighbour->key);
    }
    for (size_t w = 0; set && w < uavs_set_words(net); w++) {
        struct uavs_note *note =
            set[w] ? uavs_note_enter(net, listed, uavs_set_first(w, set[w])) : NULL;
        if (note) {
            note->value = (int64_t)(set[w] & (set[w] - 1));
        }
    }
    return count;
}

static void announce(const struct uavs_net *net, int64_t antenna, enum uavs_message_kind kind)
{
    bool lists = kind == UAVS_ADVERT && net->tuning->routing == UAVS_LINK_STATE;
    int64_t index = uavs_message_add(
        net, &(struct uavs_message){.kind = kind,
                                    .sent_ns = net->now_ns,
                                    .priority = UAVS_PRIORITIES - 1,
                                    .most_hops = kind == UAVS_ADVERT ? net->tuning->hops : 1,
                                    .source = antenna});
    if (!index) {
        return;
    }
    struct uavs_message *message = uavs_message_at(net, index);
    int64_t links = lists ? list_neighbours(net, antenna, &message->listed) : 0;
    message->size_bytes = UAVS_BEACON_BYTES + UAVS_LINK_BYTES * links;
    uavs_routing_send(net, index);
    uavs_message_release(net, index);
}

/* Each period is drawn from 75 to 125% of its mean, so that no two routers stay in step. */
void uavs_router_handle(const struct uavs_net *net, enum uavs_radio_event what, int64_t antenna)
{
    bool greets = what == RADIO_GREET;
    if (uavs_antenna_works(net, antenna)) {
        announce(net, antenna, greets ? UAVS_BEACON : UAVS_ADVERT);
    }
    if (greets) {
        uavs_routing_retry(net, antenna, false);
    }
    if (uavs_antenna_self(net, antenna).lane) {
        int64_t period_ns = greets ? net->tuning->beacon_ns : net->tuning->advert_ns;
        int64_t wait_ns = period_ns * 3 / 4 + uavs_antenna_draw_to(net, antenna, period_ns / 2);
        uavs_net_post(net, net->now_ns + wait_ns, what, antenna);
    }
}

/* The first advert follows the first beacons, which it needs for its list. */
void uavs_router_start(const struct uavs_net *net, int64_t antenna)
{
    int64_t routing = net->tuning->routing, beacon_ns = net->tuning->beacon_ns;
    uavs_net_post(net, net->now_ns + uavs_antenna_draw_to(net, antenna, beacon_ns), RADIO_GREET,
                  antenna);
    bool lists = routing == UAVS_LINK_STATE;
    if (lists ||
        (routing == UAVS_GEOGRAPHIC && uavs_is_addressed(uavs_antenna_self(net, antenna).module))) {
        int64_t wait_ns = (lists ? beacon_ns : 0) + uavs_antenna_draw_to(net, antenna, beacon_ns);
        uavs_net_post(net, net->now_ns + wait_ns, RADIO_ADVERTISE, antenna);
    }
}
