/* The records in a radio's pools. Antennas, messages, packets and streams are known by their index,
 * and 0 is none; as a destination, 0 is everyone. */
#ifndef UAVS_WORLDS_RADIO_RECORDS_H
#define UAVS_WORLDS_RADIO_RECORDS_H

#include "engine/roster.h"
#include "engine/state.h"

enum {
    /* By antenna. The last four exist only under the MAC or the routing that needs them. */
    RADIO_ANTENNAS,
    RADIO_EARS,
    RADIO_RECEIVERS,
    RADIO_CONTENDERS,
    RADIO_ROUTERS,
    /* Heaps. */
    RADIO_MESSAGES,
    RADIO_PACKETS,
    RADIO_STREAMS,
    RADIO_SEGMENTS,
    RADIO_SIGNALS,
    RADIO_PARCELS,
    /* Rosters. */
    RADIO_LINKS,
    RADIO_ACQUAINTANCES,
    RADIO_NOTES,
    /* The modules of the faults that it must heed. */
    RADIO_FAULTS,
    /* Caches. */
    RADIO_TUNING,
    RADIO_MAP,
    RADIO_PLACES,
    RADIO_CELLS,
    RADIO_EARSHOT,
    RADIO_STIRRED,
    RADIO_HEARINGS,
    RADIO_ORDER,
    RADIO_SEARCH,
    RADIO_TRACED_LINKS,
    RADIO_POOLS
};
extern const struct uavs_pool_type uavs_radio_pools[RADIO_POOLS];

enum { UAVS_MOST_UNDER_WAY = 1 << 23 }; /* messages, and likewise packets */

/* Why a copy was lost, in the order of a flow's metrics. */
enum uavs_cause {
    UAVS_RECEIVED,
    UAVS_OUT_OF_RANGE,
    UAVS_BIT_ERROR,
    UAVS_COLLISION,
    UAVS_QUEUE_FULL,
    UAVS_NO_ROUTE,
    UAVS_DOWN,
    UAVS_CAUSES
};

enum { UAVS_PRIORITIES = 4 };

/* Records that are chained by their first member. */
struct uavs_chain {
    int64_t head, tail;
};

struct uavs_antenna {
    int64_t module;
    struct uavs_handle handle;
    uint64_t key;    /* tells its draws from the others', whoever else is on the radio */
    int64_t engaged; /* the MAC will come for the next packet without being asked */
    int64_t sending; /* the packet that the MAC has taken */
    int64_t queued;  /* with that one */
    struct uavs_chain waiting[UAVS_PRIORITIES];
    struct uavs_roster links;    /* with the antennas of higher index */
    struct uavs_roster streams;  /* notes: the streams that it sends */
    struct uavs_roster freshest; /* notes: when it made the freshest that each receiver has */
};

/* What a roster of notes holds is said where the roster is. */
struct uavs_note {
    int64_t key;
    int64_t value, more;
};

/* An entity, by the index of its sender or inbox module. */
struct uavs_address {
    int64_t module;
    struct uavs_handle handle;
};
#define UAVS_EVERYONE (-1) /* in place of a module */

enum uavs_message_kind {
    UAVS_REQUEST, /* any message that a flow's sender makes */
    UAVS_REPLY,
    UAVS_SEGMENT, /* one transmission of a piece of a stream */
    UAVS_RECEIPT,
    UAVS_BEACON,
    UAVS_ADVERT,
};

struct uavs_message {
    int64_t next; /* in its stream */
    int64_t kind;
    int64_t holders; /* the packets and others that keep it alive */
    int64_t copies;  /* that its flow has counted as sent, and neither as delivered nor as lost */
    int64_t cause;   /* of the loss of those that are left when the last holder goes */
    int64_t flow;    /* the module's index */
    int64_t number;  /* in its flow, or its stream */
    int64_t sent_ns;
    int64_t size_bytes, fragments;
    int64_t priority, most_hops;
    uint64_t luck; /* its first draws follow from this one, whatever befalls other messages */
    int64_t source, destination;
    struct uavs_address from, to; /* of the request, also in a reply */
    struct uavs_vec3 payload;
    int64_t parcel;            /* see parcel.h */
    int64_t routed_ns;         /* when it set out, */
    struct uavs_vec3 origin_m; /* and from where */
    int64_t hops, lag_ns;      /* of the request, in a reply */
    int64_t stream, serial, expected;
    /* A copy of the message does not get the rest. */
    struct uavs_roster marks;  /* notes: see messages.h */
    struct uavs_roster listed; /* notes: an advert's neighbours; see routing.h */
};

struct uavs_packet {
    int64_t next; /* in its queue */
    int64_t message, fragment, size_bytes;
    int64_t sender, receiver; /* of this hop */
    int64_t hops;
    int64_t lag_ns;   /* flight time that DCF's clock has left out */
    uint64_t luck;    /* of its next transmission; 0 until drawn */
    int64_t tries;    /* that went unanswered */
    int64_t cause;    /* of the last failure; UAVS_RECEIVED once this hop's receiver has it */
    int64_t until_ns; /* for which it may be stored */
    int64_t search, search_hops; /* geographic routing's attempt, and `hops` when that began */
    struct uavs_vec3 goal_m;
    int64_t goal_ns; /* when the destination was there; 0 for unknown */
};

/* A signal at an antenna. A frame has hundreds, so they are kept to one word each. */
struct uavs_signal {
    int32_t antenna;
    float level;
};

static inline struct uavs_signal uavs_signal_of(int64_t antenna, double level)
{
    return (struct uavs_signal){(int32_t)antenna, (float)level};
}

struct uavs_hearing {
    int64_t antenna;
    int64_t cause;
};

/* What the channel remembers of a pair of antennas. */
struct uavs_antenna_pair {
    int64_t key;
    int64_t moves;   /* since it was first used, and one more */
    double shadow;   /* standard normal, */
    double blockage; /* and so is this */
    struct uavs_vec3 ends_m[2];
    int64_t burst[2]; /* for each direction: 0 at first, then good or bad */
};

/* Most signals are too faint to change more than this, so it is kept small and apart. */
struct uavs_ear {
    double energy;     /* the sum of the levels that it hears */
    double rise, fall; /* the receiver must be looked at from the one up, and below the other */
};

struct uavs_receiver {
    int64_t busy;
    int64_t locked; /* the antenna whose frame it is receiving */
    double level;
    int64_t piece_ns; /* since when the SINR has been this: */
    double sinr;
    double log_survival;
    /* Its own frame, while one is on the air. */
    int64_t sending;
    int64_t started_ns;
    uint64_t luck;
    double sensitivity; /* as it was then */
    int64_t signals, nsignals;
};

struct uavs_contender {
    int64_t phase;
    int64_t window, slots; /* of its back-off, left at free_ns */
    int64_t free_ns;       /* from when slots pass */
    int64_t due_ns;        /* when it will transmit; 0 if it cannot say */
    int64_t timer_ns;      /* the one timer that counts; 0 for none */
    int64_t nav_ns, eifs_ns;
    int64_t answering; /* the antenna to which it owes an acknowledgement */
};

struct uavs_router {
    struct uavs_roster neighbours; /* acquaintances, from beacons */
    struct uavs_roster known;      /* acquaintances, from adverts and messages */
    struct uavs_roster routes;     /* notes: the first hop to each destination */
    int64_t routes_ns;             /* until when those hold */
    struct uavs_chain stored;
    int64_t nstored;
};

struct uavs_acquaintance {
    int64_t key;
    int64_t heard_ns;
    int64_t placed_ns; /* when it was here, and one more */
    struct uavs_vec3 place_m;
    int64_t advert; /* the latest */
};

/* Both ends of a reliable stream. Segments are numbered from 0. */
struct uavs_reliable_stream {
    int64_t source, destination;
    struct uavs_chain messages; /* that are not yet delivered */
    int64_t unconfirmed;        /* messages that the sender must keep */
    int64_t cutting, cut_bytes; /* the first message with bytes in no segment yet */
    int64_t flow, priority, most_hops;
    int64_t ring, room; /* the segments from `oldest` on, by number modulo the room */
    int64_t window;
    int64_t oldest, fresh;
    int64_t serial;         /* transmissions so far */
    int64_t timeout_serial; /* of the last one that a timeout caused */
    double srtt_s, rttvar_s, rto_s;
    int64_t expiry_ns, timer_ns;
    int64_t expected; /* by the receiver */
};

struct uavs_segment {
    int64_t size_bytes;
    int64_t last; /* of its message */
    int64_t serial, sent_ns, confirmed;
    int64_t hops, lag_ns; /* of the copy that the receiver has; 0 hops until then */
};

/* See earshot.c for these two. */
struct uavs_map {
    int64_t ticks; /* at which it was drawn, and one more */
    int64_t cells; /* along each side */
    double west_m, south_m, cell_m;
};

struct uavs_place {
    struct uavs_vec3 at_m;
    int64_t first, count; /* its earshot; `first` is one more, and 0 until that is worked out */
};

#endif
