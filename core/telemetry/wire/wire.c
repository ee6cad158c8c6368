#include "telemetry/wire/wire.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "telemetry/wire/messages.h"
#include "telemetry/wire/transport.h"

enum {
    IDS = 256,
    US_PER_S = 1000000,
    AUTOPILOT = 1,      /* MAV_COMP_ID_AUTOPILOT1 */
    TURN_BYTES = 65536, /* read before the caller gets a turn */
    READ_BYTES = 256,   /* what a read is charged beside its bytes */
    TLOG_LINK_BITS = 3, /* pymavlink takes these bits of a stamp for the number of a link */
};

struct route {
    size_t place;
    uint64_t serial; /* of the peer there, or 0 if the system was never heard */
    bool from_autopilot;
    bool speaks_2;
};

struct uavs_wire {
    struct uavs_transport *transport;
    struct uavs_sieve *sieve;
    struct uavs_recorder *recorder;
    bool (*is_barred)(const struct uavs_mavlink_frame *frame); /* or NULL */
    struct uavs_wire_address_text name;
    bool stream, has_key, may_leave_host;
    struct uavs_signing_key key;
    struct uavs_signature signature; /* the last one made */

    double opened_s;
    uint64_t opened_us, last_us;
    bool sifting; /* the transport's arrival may hold more frames */
    size_t turn_bytes;

    struct uavs_wire_counts counts; /* of sending */
    struct route routes[IDS];
    uint8_t sequences[IDS][IDS];
};

static enum uavs_status read_options(const struct uavs_wire_options *options,
                                     struct uavs_wire_address *address,
                                     struct uavs_signing_key *key, struct uavs_error *err)
{
    UAVS_TRY(uavs_wire_address_read(address, options->address, options->end, err));
    if (options->key_path) {
        return uavs_signing_key_read(key, options->key_path, err);
    }
    bool only_sends = !address->stream && !address->listens;
    if ((options->must_send || only_sends) && !options->allow_unsigned &&
        !uavs_wire_address_is_loopback(address)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "%s is not on loopback, so sending there needs MAVLink signing; give "
                         "--signing-key FILE, or waive it with --allow-unsigned",
                         options->address);
    }
    return UAVS_OK;
}

enum uavs_status uavs_wire_check(const struct uavs_wire_options *options, struct uavs_error *err)
{
    struct uavs_wire_address address;
    struct uavs_signing_key key;
    return read_options(options, &address, &key, err);
}

static enum uavs_status start(struct uavs_wire *wire, const struct uavs_wire_options *options,
                              struct uavs_error *err)
{
    struct uavs_wire_address address;
    union uavs_socket_name name;
    UAVS_TRY(read_options(options, &address, &wire->key, err));
    UAVS_TRY(uavs_wire_address_resolve(&address, &name, err));
    wire->stream = address.stream;
    wire->has_key = options->key_path != NULL;
    wire->may_leave_host = wire->has_key || options->allow_unsigned;
    wire->sieve = uavs_sieve_alloc(wire->has_key ? &wire->key : NULL);
    if (!wire->sieve) {
        return uavs_no_memory(err);
    }

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    wire->opened_s = uavs_wall_s();
    wire->opened_us = (uint64_t)now.tv_sec * US_PER_S + (uint64_t)now.tv_nsec / UAVS_NS_PER_US;

    wire->transport = (address.stream ? uavs_tcp_open : uavs_udp_open)(&name, address.listens);
    if (!wire->transport) {
        return uavs_fail(err, UAVS_EIO, UAVS_NOWHERE, "cannot %s %s: %s; %s",
                         address.listens ? "listen at" : "reach", options->address, strerror(errno),
                         errno == EADDRINUSE ? "stop what listens there, or give another port"
                                             : "check the host and the port");
    }
    address.port = uavs_socket_name_port(&wire->transport->name);
    wire->name = uavs_wire_address_text(&address);
    return UAVS_OK;
}

enum uavs_status uavs_wire_open(struct uavs_wire **wire, const struct uavs_wire_options *options,
                                struct uavs_error *err)
{
    *wire = calloc(1, sizeof **wire);
    enum uavs_status status = *wire ? start(*wire, options, err) : uavs_no_memory(err);
    if (status != UAVS_OK) {
        uavs_wire_close(*wire);
        *wire = NULL;
    }
    return status;
}

void uavs_wire_close(struct uavs_wire *wire)
{
    if (!wire) {
        return;
    }
    if (wire->transport) {
        wire->transport->calls->close(wire->transport);
    }
    uavs_sieve_free(wire->sieve);
    free(wire);
}

void uavs_wire_record(struct uavs_wire *wire, struct uavs_recorder *recorder)
{
    wire->recorder = recorder;
}

const char *uavs_wire_name(const struct uavs_wire *wire)
{
    return wire->name.text;
}

bool uavs_wire_listens(const struct uavs_wire *wire)
{
    return wire->transport->listens;
}

bool uavs_wire_is_stream(const struct uavs_wire *wire)
{
    return wire->stream;
}

bool uavs_wire_wait(struct uavs_wire *wire, double most_s)
{
    const double longest_s = 3600;
    int64_t most_ns = uavs_ns(most_s > 0 ? uavs_min(most_s, longest_s) : 0);
    return (wire->sifting && wire->transport->arrival.size > 0) ||
           ppoll(&(struct pollfd){wire->transport->fd, .events = POLLIN}, 1,
                 &(struct timespec){most_ns / UAVS_NS_PER_S, most_ns % UAVS_NS_PER_S}, NULL) > 0;
}

static uint64_t stamp_us(const struct uavs_wire *wire, double wall_s)
{
    uint64_t since_us = (uint64_t)(uavs_max(0, wall_s - wire->opened_s) * US_PER_S);
    uint64_t unix_us = (wire->opened_us + since_us) & ~(uint64_t)TLOG_LINK_BITS;
    return unix_us > wire->last_us ? unix_us : wire->last_us;
}

uint64_t uavs_wire_now_us(const struct uavs_wire *wire)
{
    return stamp_us(wire, uavs_wall_s());
}

uint64_t uavs_wire_take_stamp(struct uavs_wire *wire)
{
    return wire->last_us = uavs_wire_now_us(wire);
}

void uavs_wire_bar(struct uavs_wire *wire, bool (*is_barred)(const struct uavs_mavlink_frame *))
{
    wire->is_barred = is_barred;
}

/* A system is where its autopilot is, though its camera may speak from elsewhere. */
static void learn_route(struct uavs_wire *wire, const struct uavs_mavlink_frame *frame)
{
    struct route *route = &wire->routes[frame->system];
    size_t place = wire->transport->calls->greet(wire->transport);
    if (frame->component == AUTOPILOT || !route->from_autopilot) {
        route->place = place;
        route->serial = wire->transport->peers[place].serial;
        route->from_autopilot = frame->component == AUTOPILOT;
        route->speaks_2 |= frame->version == 2;
    }
}

static bool sift(struct uavs_wire *wire, struct uavs_wire_heard *heard)
{
    struct uavs_transport *transport = wire->transport;
    struct uavs_sifted sifted;
    while (wire->sifting && uavs_sieve_next(wire->sieve, &transport->arrival, &sifted)) {
        if (sifted.fate == UAVS_WIRE_ACCEPTED && wire->is_barred &&
            wire->is_barred(&sifted.frame)) {
            continue;
        }
        if (wire->recorder) {
            uavs_recorder_add(wire->recorder, wire->last_us, sifted.bytes, sifted.size);
        }
        if (sifted.fate == UAVS_WIRE_ACCEPTED) {
            learn_route(wire, &sifted.frame);
            *heard = (struct uavs_wire_heard){sifted.frame, wire->last_us, transport->received_s};
            return true;
        }
    }
    wire->sifting = false;
    return false;
}

bool uavs_wire_receive(struct uavs_wire *wire, struct uavs_wire_heard *heard)
{
    struct uavs_transport *transport = wire->transport;
    while (!sift(wire, heard)) {
        if (wire->turn_bytes >= TURN_BYTES || !transport->calls->read(transport)) {
            wire->turn_bytes = 0;
            if (wire->recorder) {
                uavs_recorder_flush(wire->recorder);
            }
            return false;
        }
        transport->arrival.unix_us = wire->last_us = stamp_us(wire, transport->received_s);
        wire->turn_bytes += READ_BYTES + transport->arrival.size;
        wire->sifting = true;
    }
    return true;
}

/* Every frame leaves through here. */
static bool write_to(struct uavs_wire *wire, size_t place, const uint8_t *frame, size_t size)
{
    struct uavs_transport *transport = wire->transport;
    if (!wire->may_leave_host && !uavs_socket_name_is_loopback(&transport->peers[place].name)) {
        wire->counts.withheld++;
        return false;
    }
    return transport->calls->write(transport, place, frame, size);
}

static bool tally(struct uavs_wire *wire, bool sent)
{
    wire->counts.sent += sent;
    wire->counts.unsent += !sent;
    return sent;
}

static bool deliver(struct uavs_wire *wire, int system, const uint8_t *frame, size_t size)
{
    const struct uavs_transport *transport = wire->transport;
    if (system != UAVS_WIRE_EVERYONE && transport->listens) {
        const struct route *route = &wire->routes[(uint8_t)system];
        return route->serial && route->serial == transport->peers[route->place].serial &&
               write_to(wire, route->place, frame, size);
    }
    bool sent = false;
    for (size_t place = 0; place < transport->npeers; place++) {
        sent |= transport->peers[place].serial && write_to(wire, place, frame, size);
    }
    return sent;
}

static size_t encode(struct uavs_wire *wire, struct uavs_mavlink_frame *frame,
                     uint8_t bytes[UAVS_MAVLINK_MAX_FRAME])
{
    frame->version = wire->has_key ? 2 : frame->version;
    size_t size = uavs_mavlink_encode(frame, bytes);
    if (size == 0 || !wire->has_key) {
        return size;
    }
    uint64_t ticks = uavs_sieve_ticks(wire->sieve, uavs_wire_now_us(wire));
    wire->signature.ticks = ticks > wire->signature.ticks ? ticks : wire->signature.ticks + 1;
    return uavs_sign(bytes, &wire->key, wire->signature);
}

bool uavs_wire_send(struct uavs_wire *wire, int system, const struct uavs_mavlink_frame *frame)
{
    struct uavs_mavlink_frame numbered = *frame;
    numbered.sequence = wire->sequences[frame->system][frame->component]++;
    const struct route *route = &wire->routes[(uint8_t)system];
    if (system != UAVS_WIRE_EVERYONE && route->serial && !route->speaks_2) {
        uavs_mav_downgrade(&numbered);
    }
    uint8_t bytes[UAVS_MAVLINK_MAX_FRAME];
    size_t size = encode(wire, &numbered, bytes);
    return tally(wire, size > 0 && deliver(wire, system, bytes, size));
}

bool uavs_wire_forward(struct uavs_wire *wire, const uint8_t *frame, size_t size)
{
    uint8_t bytes[UAVS_MAVLINK_MAX_FRAME];
    if (wire->has_key) {
        struct uavs_mavlink_frame read;
        bool good = uavs_mavlink_decode(frame, size, &read, &size) == UAVS_MAVLINK_GOOD;
        size = good ? encode(wire, &read, bytes) : 0;
        frame = bytes;
    }
    return tally(wire, size > 0 && deliver(wire, UAVS_WIRE_EVERYONE, frame, size));
}

bool uavs_wire_has_peer(const struct uavs_wire *wire)
{
    for (size_t place = 0; place < wire->transport->npeers; place++) {
        if (wire->transport->peers[place].serial) {
            return true;
        }
    }
    return false;
}

bool uavs_wire_has_room(const struct uavs_wire *wire)
{
    return wire->transport->backlog == 0;
}

bool uavs_wire_is_flushed(const struct uavs_wire *wire)
{
    return !wire->stream || uavs_tcp_is_flushed(wire->transport);
}

struct uavs_wire_counts uavs_wire_counts(const struct uavs_wire *wire)
{
    struct uavs_wire_counts counts = wire->counts;
    for (enum uavs_wire_fate fate = 0; fate < UAVS_WIRE_FATES; fate++) {
        counts.fates[fate] = uavs_sieve_count(wire->sieve, fate);
    }
    wire->transport->calls->count(wire->transport, &counts);
    return counts;
}
