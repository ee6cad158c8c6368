/* A MAVLink link over UDP or TCP: checked and stamped frames in, numbered and signed frames out.
 * Only opening and waiting block. One thread uses a link at a time.
 *
 *     while (running) {
 *         uavs_wire_wait(wire, 0.1);
 *         for (struct uavs_wire_heard heard; uavs_wire_receive(wire, &heard);) {
 *             ...
 *         }
 *     } */
#ifndef UAVS_TELEMETRY_WIRE_WIRE_H
#define UAVS_TELEMETRY_WIRE_WIRE_H

#include "base/text.h"
#include "telemetry/wire/address.h"
#include "telemetry/wire/recorder.h"
#include "telemetry/wire/sieve.h"

/* A frame leaves this host only with a key or the waiver. That holds for replies too. */
struct uavs_wire_options {
    const char *address;
    enum uavs_wire_end end;
    const char *key_path; /* --signing-key, or NULL: signs what is sent, and checks what is heard */
    bool allow_unsigned;  /* --allow-unsigned: the waiver */
    bool must_send;       /* refuses at once an address at which frames would be withheld */
};

struct uavs_wire_heard {
    struct uavs_mavlink_frame frame;
    uint64_t unix_us;  /* its stamp in the recording; never less than the last */
    double received_s; /* by uavs_wall_s; for a datagram, when the kernel took it */
};

struct uavs_wire_counts {
    uint64_t fates[UAVS_WIRE_FATES];
    uint64_t overflow; /* datagrams that the kernel dropped, as they were not read in time */
    uint64_t sent, unsent, withheld;
    uint64_t connections; /* that TCP has made or taken */
};

struct uavs_wire;

/* The errors of opening that show without a socket or a look-up. */
enum uavs_status uavs_wire_check(const struct uavs_wire_options *options, struct uavs_error *err);

/* A TCP server need not be up yet: it is tried until it answers, and again whenever it goes. */
enum uavs_status uavs_wire_open(struct uavs_wire **wire, const struct uavs_wire_options *options,
                                struct uavs_error *err);
void uavs_wire_close(struct uavs_wire *wire); /* takes NULL */

/* From now on each frame that passes is added to `recorder`, which stays the caller's. It is
 * flushed whenever uavs_wire_receive gives false. Links may share one. */
void uavs_wire_record(struct uavs_wire *wire, struct uavs_recorder *recorder);

/* Such as udp://127.0.0.1:14550, with the port that the system picked for port 0. */
const char *uavs_wire_name(const struct uavs_wire *wire);
bool uavs_wire_listens(const struct uavs_wire *wire);
bool uavs_wire_is_stream(const struct uavs_wire *wire);

/* True as soon as there may be something to receive; false on a signal, or after so long. */
bool uavs_wire_wait(struct uavs_wire *wire, double most_s);

/* Gives the next accepted frame. It also connects, accepts and sends what TCP held back, so a link
 * that only sends must call it too. However much arrives, it gives false every so often. */
bool uavs_wire_receive(struct uavs_wire *wire, struct uavs_wire_heard *heard);

enum { UAVS_WIRE_EVERYONE = 0 };

/* Sends a frame to where `system` was last heard, or to every peer; a link that does not listen has
 * one peer, which gets everything. It numbers the frame by its sender, and signs it under a key.
 * Without one, a system that speaks only MAVLink 1 is sent that. False if it went nowhere. */
bool uavs_wire_send(struct uavs_wire *wire, int system, const struct uavs_mavlink_frame *frame);

/* Sends a whole frame to every peer as it is, but for being signed anew under a key. */
bool uavs_wire_forward(struct uavs_wire *wire, const uint8_t *frame, size_t size);

/* Whether there is anyone to send to; whether TCP would take another frame for each of them; and
 * whether they have acknowledged all that it was given. */
bool uavs_wire_has_peer(const struct uavs_wire *wire);
bool uavs_wire_has_room(const struct uavs_wire *wire);
bool uavs_wire_is_flushed(const struct uavs_wire *wire);

/* The present, on the clock of the stamps. That is UTC as of the opening, and never steps. */
uint64_t uavs_wire_now_us(const struct uavs_wire *wire);

/* Likewise, and no frame will have an earlier stamp, not even one that has come already. */
uint64_t uavs_wire_take_stamp(struct uavs_wire *wire);

/* From now on, frames for which this is true are neither recorded nor given. */
void uavs_wire_bar(struct uavs_wire *wire, bool (*is_barred)(const struct uavs_mavlink_frame *));

struct uavs_wire_counts uavs_wire_counts(const struct uavs_wire *wire);

/* Adds a list such as "3 duplicates, 120 bytes of noise", or nothing if nothing was dropped. */
void uavs_wire_describe_drops(const struct uavs_wire_counts *counts, struct uavs_text *text);

#endif
