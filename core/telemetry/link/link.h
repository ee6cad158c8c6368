/* How a link fared, from the sequence numbers and round trips in a .tlog (uavs-telemetry(1)). Times
 * count from the log's first valid position or, if it has none, from its first record. */
#ifndef UAVS_TELEMETRY_LINK_LINK_H
#define UAVS_TELEMETRY_LINK_LINK_H

#include "base/error.h"
#include "telemetry/mavlink.h"

enum uavs_fate {
    UAVS_IN_ORDER,
    UAVS_RESTARTED, /* its sender counts afresh from it */
    UAVS_REORDERED,
    UAVS_DUPLICATE,
};

/* A frame that the log has. */
struct uavs_heard {
    int64_t time_ns;
    uint32_t id;
    uint32_t boot_ms; /* its sender's time since it started; 0 if it does not say */
    uint32_t missing; /* of the numbers that it skipped, those that never came */
    uint16_t checksum;
    uint8_t number;
    uint8_t fate;
    bool corrupt;
};

struct uavs_round_trip {
    int64_t time_ns; /* of the answer */
    int64_t length_ns;
};

/* One component of one system. Its lists are in order of time. */
struct uavs_talker {
    uint8_t system, component;
    uint8_t role;
    bool is_vehicle;
    bool is_proven; /* by a frame whose checksum holds */
    struct uavs_heard *frames;
    size_t nframes, frames_capacity;
    struct uavs_round_trip *trips; /* that it answered */
    size_t ntrips, trips_capacity;
    size_t guessed; /* silences in which its numbers went round */
};

struct uavs_link_log {
    struct uavs_talker *talkers; /* by system and component; one that is not proven has no frames */
    size_t ntalkers, capacity;
};

/* Free `log` whether or not this succeeds. */
enum uavs_status uavs_link_log_read(struct uavs_link_log *log, const char *path,
                                    struct uavs_error *err);
void uavs_link_log_free(struct uavs_link_log *log);

/* numbers.c. Gives each frame its fate, and what is missing before it. */
void uavs_follow_numbers(struct uavs_talker *talker);

/* round_trips.c. The latest requests and answers; start from {0}. */
enum { UAVS_REMEMBERED_TURNS = 1024 };
struct uavs_dialogue {
    struct uavs_dialogue_turn {
        int64_t time_ns;
        uint64_t token; /* which an answer shares with its request */
        uint8_t topic;
        bool answers;
        uint8_t from[2], to[2]; /* system and component; 0 is anyone */
    } turns[UAVS_REMEMBERED_TURNS];
    size_t count;
};

/* Takes a good frame. If that ends a round trip, gives how long it took, and else -1. */
int64_t uavs_dialogue_hear(struct uavs_dialogue *dialogue, const struct uavs_mavlink_frame *frame,
                           int64_t time_ns);

#endif
