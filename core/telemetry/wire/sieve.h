/* Which of the bytes that a link receives are frames to act on. The verdicts are a pure function of
 * the bytes and their times, and the memory is fixed. uavs-mavlink(7) gives the rules. */
#ifndef UAVS_TELEMETRY_WIRE_SIEVE_H
#define UAVS_TELEMETRY_WIRE_SIEVE_H

#include "telemetry/wire/fate.h"
#include "telemetry/wire/signing.h"

enum {
    UAVS_SIEVE_MOST_SENDERS = 2048, /* pairs of a system and a component */
    UAVS_SIEVE_FLOOD_HZ = 20000,    /* from one sender; it may get a second's worth ahead */
};

/* Bytes that arrived together. */
struct uavs_wire_arrival {
    const uint8_t *bytes;
    size_t size;
    uint64_t unix_us; /* never less than the last arrival's */
    bool stream;      /* its reader sets the pace, so it cannot flood */
    bool continues;   /* more may follow, so the start of a frame is left for then */
    size_t excused;   /* bytes ahead that were counted with a damaged frame; start from 0 */
};

struct uavs_sifted {
    enum uavs_wire_fate fate;        /* accepted or unknown */
    struct uavs_mavlink_frame frame; /* without its payload if it is unknown */
    const uint8_t *bytes;            /* within the arrival */
    size_t size;
};

struct uavs_sieve;

/* With a key, which is copied, only frames signed with it pass. NULL when memory runs out. */
struct uavs_sieve *uavs_sieve_alloc(const struct uavs_signing_key *key);
void uavs_sieve_free(struct uavs_sieve *sieve);

/* Takes bytes from the front of `arrival` up to the end of the next frame that passes. When it
 * gives false, fewer than UAVS_MAVLINK_MAX_FRAME are left, and none unless it continues. */
bool uavs_sieve_next(struct uavs_sieve *sieve, struct uavs_wire_arrival *arrival,
                     struct uavs_sifted *sifted);

uint64_t uavs_sieve_count(const struct uavs_sieve *sieve, enum uavs_wire_fate fate);

/* The time for a signature: that of the clock, or of the newest one accepted if that is later. */
uint64_t uavs_sieve_ticks(const struct uavs_sieve *sieve, uint64_t unix_us);

#endif
