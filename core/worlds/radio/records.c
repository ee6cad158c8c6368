#include "worlds/radio/records.h"

#include "worlds/radio/links.h"

#define ROSTER UAVS_ROSTER_COLUMNS
#define CACHE .cache = true

#define MILLION ((size_t)1 << 20)
#define MOST_ANTENNAS (16 * MILLION)

/* clang-format off */
const struct uavs_pool_type uavs_radio_pools[RADIO_POOLS] = {
    [RADIO_ANTENNAS] = {"antennas",
        "module handle key engaged sending queued head0 tail0 head1 tail1 head2 tail2 head3 tail3"
        ROSTER("links") ROSTER("streams") ROSTER("freshest"),
        sizeof(struct uavs_antenna), .limit = MOST_ANTENNAS},
    [RADIO_EARS] = {"ears", "energy rise fall", sizeof(struct uavs_ear), .limit = MOST_ANTENNAS},
    [RADIO_RECEIVERS] = {"receivers",
        "busy locked level piece_ns sinr log_survival sending started_ns luck sensitivity "
        "signals nsignals",
        sizeof(struct uavs_receiver), .limit = MOST_ANTENNAS},
    [RADIO_CONTENDERS] = {"contenders",
        "phase window slots free_ns due_ns timer_ns nav_ns eifs_ns answering",
        sizeof(struct uavs_contender), .limit = MOST_ANTENNAS},
    [RADIO_ROUTERS] = {"routers",
        ROSTER("neighbours") ROSTER("known") ROSTER("routes") " routes_ns head tail nstored",
        sizeof(struct uavs_router), .limit = MOST_ANTENNAS},

    [RADIO_MESSAGES] = {"messages under way",
        "next kind holders copies cause flow number sent_ns size_bytes fragments priority "
        "most_hops luck source destination from_module from to_module to x y z parcel routed_ns "
        "origin_x origin_y origin_z hops lag_ns stream serial expected"
        ROSTER("marks") ROSTER("listed"),
        sizeof(struct uavs_message), .limit = UAVS_MOST_UNDER_WAY},
    [RADIO_PACKETS] = {"packets under way",
        "next message fragment size_bytes sender receiver hops lag_ns luck tries cause until_ns "
        "search search_hops goal_x goal_y goal_z goal_ns",
        sizeof(struct uavs_packet), .limit = UAVS_MOST_UNDER_WAY},
    [RADIO_STREAMS] = {"streams",
        "source destination head tail unconfirmed cutting cut_bytes flow priority most_hops ring "
        "room window oldest fresh serial timeout_serial srtt rttvar rto expiry_ns timer_ns "
        "expected",
        sizeof(struct uavs_reliable_stream), .limit = 4 * MILLION},
    [RADIO_SEGMENTS] = {"segments of streams",
        "size_bytes last serial sent_ns confirmed hops lag_ns",
        sizeof(struct uavs_segment), .limit = 32 * MILLION},
    [RADIO_SIGNALS] = {"signals on the air", "signal",
        sizeof(struct uavs_signal), .limit = 64 * MILLION},
    [RADIO_PARCELS] = {"words of parcels", "word", sizeof(int64_t), .limit = 128 * MILLION},

    [RADIO_LINKS] = {"links with a memory",
        "key moves shadow blockage x0 y0 z0 x1 y1 z1 burst0 burst1",
        sizeof(struct uavs_antenna_pair), .limit = 16 * MILLION},
    [RADIO_ACQUAINTANCES] = {"routers' acquaintances", "key heard_ns placed_ns x y z advert",
        sizeof(struct uavs_acquaintance), .limit = 32 * MILLION},
    [RADIO_NOTES] = {"notes on pairs of antennas", "key value more",
        sizeof(struct uavs_note), .limit = 128 * MILLION},
    [RADIO_FAULTS] = {"faults in force", "module", sizeof(int64_t), .limit = MILLION},

    [RADIO_TUNING] = {"tunings", UAVS_TUNING_COLUMNS, sizeof(struct uavs_tuning), 1, CACHE},
    [RADIO_MAP] = {"maps", "ticks cells west south cell", sizeof(struct uavs_map), 1, CACHE},
    [RADIO_PLACES] = {"places", "x y z first count",
        sizeof(struct uavs_place), MOST_ANTENNAS, CACHE},
    [RADIO_CELLS] = {"cells of the map", "index", sizeof(int64_t), 8 * MOST_ANTENNAS, CACHE},
    [RADIO_EARSHOT] = {"antennas in earshot", "signal",
        sizeof(struct uavs_signal), 2 * MOST_ANTENNAS, CACHE},
    [RADIO_STIRRED] = {"signals to attend to", "signal",
        sizeof(struct uavs_signal), MOST_ANTENNAS, CACHE},
    [RADIO_HEARINGS] = {"hearings", "antenna cause",
        sizeof(struct uavs_hearing), MOST_ANTENNAS, CACHE},
    [RADIO_ORDER] = {"receivers in turn", "module handle",
        sizeof(struct uavs_address), MOST_ANTENNAS, CACHE},
    [RADIO_SEARCH] = {"steps of a search", "antenna", sizeof(int64_t), 2 * MOST_ANTENNAS, CACHE},
    [RADIO_TRACED_LINKS] = {"traced links", "last", sizeof(int64_t), UAVS_MOST_LINKS, CACHE},
};
/* clang-format on */
