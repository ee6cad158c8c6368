/* Link-state routing: the fewest hops, over a router's own neighbours and the links that the
 * others' adverts list. Its table is worked out again when either changes or expires. */
#include "worlds/radio/routing.h"

struct search {
    const struct uavs_router *router;
    int64_t *first_hops; /* by antenna; 0 until it is reached */
    int64_t *reached;    /* in order, */
    uint64_t *set;       /* and as a set */
    int64_t count;
    int64_t until_ns; /* when the first link that it has used expires */
};

/* Reaches the antennas of one word of a set, unless it has before. */
static inline void reach(const struct uavs_net *net, struct search *search, size_t word,
                         uint64_t bits, int64_t first_hop)
{
    uint64_t fresh = bits & ~search->set[word];
    search->set[word] |= bits;
    for (; fresh; fresh &= fresh - 1) {
        int64_t antenna = uavs_set_first(word, fresh);
        search->first_hops[antenna] = first_hop;
        search->reached[search->count++] = antenna;
        uavs_roster_prefetch(&net->pools[RADIO_ACQUAINTANCES], &search->router->known, antenna);
    }
}

static void expire_by(struct search *search, int64_t time_ns)
{
    search->until_ns = time_ns < search->until_ns ? time_ns : search->until_ns;
}

static void reach_beyond(const struct uavs_net *net, struct search *search, int64_t antenna)
{
    const struct uavs_acquaintance *known =
        uavs_roster_find(&net->pools[RADIO_ACQUAINTANCES], &search->router->known, antenna);
    if (!known || !known->advert || net->now_ns >= uavs_advert_expiry_ns(net, known)) {
        return;
    }
    expire_by(search, uavs_advert_expiry_ns(net, known));
    int64_t first_hop = search->first_hops[antenna];
    struct uavs_roster listed = uavs_message_at(net, known->advert)->listed;
    const struct uavs_note *notes = (const struct uavs_note *)net->pools[RADIO_NOTES].bytes;
    for (int64_t place = listed.first; place < listed.first + listed.capacity; place++) {
        struct uavs_note note = notes[place];
        reach(net, search, (size_t)note.key / UAVS_SET_WORD,
              uavs_set_bit(note.key) | (uint64_t)note.value, first_hop);
    }
}

/* The table mostly has its destinations already, and a walk along it needs no hashing. */
static void keep_routes(const struct uavs_net *net, struct uavs_router *router,
                        const struct search *search)
{
    struct uavs_note *notes = (struct uavs_note *)net->pools[RADIO_NOTES].bytes;
    struct uavs_roster routes = router->routes;
    int64_t kept = 0;
    for (int64_t place = routes.first; place < routes.first + routes.capacity; place++) {
        notes[place].value = search->first_hops[notes[place].key];
        kept += notes[place].value != 0;
    }
    for (int64_t i = search->count - 1; i >= 0 && kept < search->count; i--) {
        struct uavs_note *route = uavs_note_enter(net, &router->routes, search->reached[i]);
        if (route && !route->value) {
            route->value = search->first_hops[route->key];
            kept++;
        }
    }
    router->routes_ns = search->until_ns;
}

/* Breadth first. */
static void find_routes(const struct uavs_net *net, int64_t antenna)
{
    int64_t end = uavs_antennas_end(net);
    net->pools[RADIO_SEARCH].count = 0;
    int64_t *room = uavs_pool_extend(net->state, &net->pools[RADIO_SEARCH],
                                     2 * (size_t)end + uavs_set_words(net));
    if (!room) {
        return;
    }
    struct uavs_router *router = uavs_router_at(net, antenna);
    struct search search = {router, room, room + end, (uint64_t *)room + 2 * end,
                            .until_ns = INT64_MAX};
    search.set[0] = uavs_set_bit(0); /* the key of a vacant note */
    for (const struct uavs_acquaintance *neighbour = NULL;
         (neighbour = uavs_neighbour_next(net, antenna, neighbour));) {
        expire_by(&search, uavs_neighbour_expiry_ns(net, neighbour));
        reach(net, &search, (size_t)neighbour->key / UAVS_SET_WORD, uavs_set_bit(neighbour->key),
              neighbour->key);
    }
    for (int64_t i = 0; i < search.count && search.count < end - 1; i++) {
        reach_beyond(net, &search, search.reached[i]);
    }
    keep_routes(net, router, &search);
}

int64_t uavs_link_state_hop(const struct uavs_net *net, const struct uavs_packet *packet)
{
    const struct uavs_router *router = uavs_router_at(net, packet->sender);
    if (net->now_ns >= router->routes_ns) {
        find_routes(net, packet->sender);
    }
    const struct uavs_note *route =
        uavs_note_find(net, &router->routes, uavs_message_at(net, packet->message)->destination);
    return route ? route->value : 0;
}
