/* A radio at work. Its layers are, from the top: flow, transport, routing, access and channel. A
 * packet goes down through the `send` functions and up through the `receive` functions.
 *
 * Records move when another of their pool is added, so hold them by index across calls. Where a
 * function that adds one gives 0 or NULL, it has failed the run. */
#ifndef UAVS_WORLDS_RADIO_NET_H
#define UAVS_WORLDS_RADIO_NET_H

#include "engine/event.h"
#include "worlds/radio/records.h"
#include "worlds/radio/settings.h"

/* Valid for one call of a kind's function. */
struct uavs_net {
    struct uavs_self radio;
    struct uavs_state *state;
    struct uavs_pool *pools;
    const struct uavs_tuning *tuning;
    int64_t now_ns;
};

enum { ANTENNA_QUEUED, ANTENNA_INDEX, ANTENNA_CHANCE, ANTENNA_POSITION, ANTENNA_DOWN };

/* A radio's events, and what their data is. */
enum uavs_radio_event {
    RADIO_TURN,        /* an antenna, whose slot or back-off has come */
    RADIO_TRANSMITTED, /* an antenna */
    RADIO_ANSWER,      /* an antenna that owes an acknowledgement */
    RADIO_UNANSWERED,  /* an antenna that has waited for one */
    RADIO_ARRIVED,     /* a packet */
    RADIO_STAGGERED,   /* a packet */
    RADIO_GREET,       /* an antenna */
    RADIO_ADVERTISE,   /* an antenna */
    RADIO_TIMEOUT,     /* a stream */
};

/* Works out the tuning, which the cache has lost. */
const struct uavs_tuning *uavs_net_tune(struct uavs_state *state, const struct uavs_module *module);

static inline struct uavs_net uavs_net_of(struct uavs_state *state, const struct uavs_module *radio)
{
    struct uavs_pool *pools = uavs_pool_of(state, radio, 0);
    const struct uavs_tuning *tuning = pools[RADIO_TUNING].count > 0
                                           ? (const struct uavs_tuning *)pools[RADIO_TUNING].bytes
                                           : uavs_net_tune(state, radio);
    return (struct uavs_net){uavs_world_self(state, radio), state, pools, tuning, state->now_ns};
}

/* Whatever ends at an instant does so before anything begins. */
static inline void uavs_net_post(const struct uavs_net *net, int64_t time_ns,
                                 enum uavs_radio_event what, int64_t data)
{
    bool ends = what == RADIO_TRANSMITTED || what == RADIO_ARRIVED;
    uavs_post(&net->radio, &net->radio, ends ? UAVS_MESSAGE : UAVS_TIMER, time_ns, (int)what, data);
}

/* uavs_antenna_at(net, index), and so on. */
#define UAVS_ACCESSOR(name, pool)                                                                 \
    static inline struct uavs_##name *uavs_##name##_at(const struct uavs_net *net, int64_t index) \
    {                                                                                             \
        return (struct uavs_##name *)net->pools[pool].bytes + index;                              \
    }
UAVS_ACCESSOR(antenna, RADIO_ANTENNAS)
UAVS_ACCESSOR(ear, RADIO_EARS)
UAVS_ACCESSOR(receiver, RADIO_RECEIVERS)
UAVS_ACCESSOR(contender, RADIO_CONTENDERS)
UAVS_ACCESSOR(router, RADIO_ROUTERS)
UAVS_ACCESSOR(message, RADIO_MESSAGES)
UAVS_ACCESSOR(packet, RADIO_PACKETS)
UAVS_ACCESSOR(reliable_stream, RADIO_STREAMS)
UAVS_ACCESSOR(segment, RADIO_SEGMENTS)
UAVS_ACCESSOR(signal, RADIO_SIGNALS)
UAVS_ACCESSOR(place, RADIO_PLACES)

/* A system's antenna on the radio, or without a radio its first. NULL if it has none. */
const struct uavs_module *uavs_antenna_on(const struct uavs_system *system,
                                          const struct uavs_module *radio);

/* One more than the highest index of an antenna. */
static inline int64_t uavs_antennas_end(const struct uavs_net *net)
{
    return (int64_t)net->pools[RADIO_ANTENNAS].count;
}

/* The antenna's instance; its `lane` is NULL if the entity is gone. */
static inline struct uavs_self uavs_antenna_self(const struct uavs_net *net, int64_t antenna)
{
    const struct uavs_antenna *record = uavs_antenna_at(net, antenna);
    return uavs_self_of(net->state, net->state->graph->modules[record->module], record->handle);
}

/* Whether any <fault> may be acting on the radio. */
static inline bool uavs_is_troubled(const struct uavs_net *net)
{
    return net->pools[RADIO_FAULTS].count > 0;
}

bool uavs_node_is_lost(const struct uavs_net *net, int64_t antenna);

static inline bool uavs_antenna_works(const struct uavs_net *net, int64_t antenna)
{
    struct uavs_self self = uavs_antenna_self(net, antenna);
    return self.lane && !uavs_is(&self, ANTENNA_DOWN) &&
           !(uavs_is_troubled(net) && uavs_node_is_lost(net, antenna));
}

/* An antenna whose node has just been lost gives up its queue, its store and its streams. */
void uavs_antenna_drop_all(const struct uavs_self *antenna);

/* NaN if the entity is gone. */
static inline struct uavs_vec3 uavs_antenna_place_m(const struct uavs_net *net, int64_t antenna)
{
    struct uavs_self self = uavs_antenna_self(net, antenna);
    return self.lane ? uavs_get3(&self, ANTENNA_POSITION) : (struct uavs_vec3){NAN, NAN, NAN};
}

/* From the antenna's own stream: any word, or one from 0 to `most`. 0 if the entity is gone. */
uint64_t uavs_antenna_draw(const struct uavs_net *net, int64_t antenna);
int64_t uavs_antenna_draw_to(const struct uavs_net *net, int64_t antenna, int64_t most);

static inline struct uavs_note *uavs_note_find(const struct uavs_net *net,
                                               const struct uavs_roster *roster, int64_t key)
{
    return uavs_roster_find(&net->pools[RADIO_NOTES], roster, key);
}

static inline struct uavs_note *uavs_note_enter(const struct uavs_net *net,
                                                struct uavs_roster *roster, int64_t key)
{
    return uavs_roster_enter(net->state, &net->pools[RADIO_NOTES], roster, key);
}

/* A key made of an antenna and something else. */
static inline int64_t uavs_key(int64_t something, int64_t antenna)
{
    return something << 32 | antenna;
}

/* Chains of packets or of messages. Taking from an empty one gives 0. */
void uavs_chain_add(const struct uavs_pool *pool, struct uavs_chain *chain, int64_t index);
int64_t uavs_chain_take(const struct uavs_pool *pool, struct uavs_chain *chain);

#endif
