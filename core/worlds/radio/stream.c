/* A reliable, ordered stream for each flow and pair of antennas. The receiver answers each segment
 * with a receipt that names it and the next one that is missing. The sender repeats a segment when
 * three later transmissions have been answered, or after RFC 6298's timeout. The window is fixed:
 * there is no handshake and no congestion control. */
#include "engine/heap.h"
#include "worlds/radio/flow.h"
#include "worlds/radio/messages.h"
#include "worlds/radio/routing.h"
#include "worlds/radio/transport.h"

enum { REORDERING = 3 };

static const double first_rto_s = 1, longest_rto_s = 60;

static struct uavs_segment *segment_of(const struct uavs_net *net,
                                       const struct uavs_reliable_stream *stream, int64_t number)
{
    return uavs_segment_at(net, stream->ring + number % stream->room);
}

static double least_rto_s(const struct uavs_net *net, int64_t flow)
{
    struct uavs_self self = uavs_flow_of(net, flow);
    return uavs_get(&self, FLOW_MIN_RTO);
}

void uavs_stream_measure(struct uavs_reliable_stream *stream, double round_trip_s,
                         double least_rto_s)
{
    const double granularity_s = 1e-3;
    if (stream->srtt_s == 0) {
        stream->srtt_s = round_trip_s;
        stream->rttvar_s = round_trip_s / 2;
    } else {
        stream->rttvar_s = 0.75 * stream->rttvar_s + 0.25 * fabs(stream->srtt_s - round_trip_s);
        stream->srtt_s = 0.875 * stream->srtt_s + 0.125 * round_trip_s;
    }
    stream->rto_s = uavs_clamp(stream->srtt_s + uavs_max(granularity_s, 4 * stream->rttvar_s),
                               least_rto_s, longest_rto_s);
}

/* A timer that is too early sets the next one. */
static void set_timer(const struct uavs_net *net, int64_t index)
{
    struct uavs_reliable_stream *stream = uavs_reliable_stream_at(net, index);
    if (stream->expiry_ns && (!stream->timer_ns || stream->timer_ns > stream->expiry_ns)) {
        stream->timer_ns = stream->expiry_ns;
        uavs_net_post(net, stream->expiry_ns, RADIO_TIMEOUT, index);
    }
}

static void restart_timer(const struct uavs_net *net, int64_t index)
{
    struct uavs_reliable_stream *stream = uavs_reliable_stream_at(net, index);
    stream->expiry_ns = stream->oldest < stream->fresh ? net->now_ns + uavs_ns(stream->rto_s) : 0;
    set_timer(net, index);
}

static void send(const struct uavs_net *net, int64_t index, struct uavs_message message)
{
    const struct uavs_reliable_stream *stream = uavs_reliable_stream_at(net, index);
    bool back = message.kind == UAVS_RECEIPT;
    message.stream = index;
    message.flow = stream->flow;
    message.sent_ns = net->now_ns;
    message.size_bytes += UAVS_STREAM_HEADER_BYTES;
    message.priority = stream->priority;
    message.most_hops = stream->most_hops;
    message.source = back ? stream->destination : stream->source;
    message.destination = back ? stream->source : stream->destination;
    int64_t added = uavs_message_add(net, &message);
    if (added) {
        uavs_routing_send(net, added);
        uavs_message_release(net, added);
    }
}

static void transmit(const struct uavs_net *net, int64_t index, int64_t number)
{
    struct uavs_reliable_stream *stream = uavs_reliable_stream_at(net, index);
    struct uavs_segment *segment = segment_of(net, stream, number);
    if (segment->serial > 0) {
        uavs_tally_retry(net, &(struct uavs_message){.flow = stream->flow, .sent_ns = net->now_ns});
    }
    segment->serial = ++stream->serial;
    segment->sent_ns = net->now_ns;
    send(net, index,
         (struct uavs_message){.kind = UAVS_SEGMENT,
                               .number = number,
                               .serial = segment->serial,
                               .size_bytes = segment->size_bytes});
}

/* Most streams never use their window, so a ring grows only as it is filled. */
static bool make_room(const struct uavs_net *net, struct uavs_reliable_stream *stream)
{
    if (stream->fresh - stream->oldest < stream->room) {
        return true;
    }
    struct uavs_pool *pool = &net->pools[RADIO_SEGMENTS];
    struct uavs_reliable_stream larger = {.room = 2 * stream->room};
    if (!(larger.ring = uavs_heap_take_run(net->state, pool, (size_t)larger.room))) {
        return false;
    }
    for (int64_t number = stream->oldest; number < stream->fresh; number++) {
        *segment_of(net, &larger, number) = *segment_of(net, stream, number);
    }
    uavs_heap_give_run(pool, stream->ring, (size_t)stream->room);
    stream->ring = larger.ring;
    stream->room = larger.room;
    return true;
}

static void fill_window(const struct uavs_net *net, int64_t index)
{
    struct uavs_reliable_stream *stream = uavs_reliable_stream_at(net, index);
    int64_t most_bytes = net->tuning->mtu_bytes - UAVS_STREAM_HEADER_BYTES;
    while (stream->cutting && stream->fresh < stream->oldest + stream->window &&
           make_room(net, stream)) {
        const struct uavs_message *message = uavs_message_at(net, stream->cutting);
        int64_t left_bytes = message->size_bytes - stream->cut_bytes;
        bool last = left_bytes <= most_bytes;
        *segment_of(net, stream, stream->fresh) =
            (struct uavs_segment){.size_bytes = last ? left_bytes : most_bytes, .last = last};
        stream->cut_bytes = last ? 0 : stream->cut_bytes + most_bytes;
        stream->cutting = last ? message->next : stream->cutting;
        transmit(net, index, stream->fresh++);
    }
    if (!stream->expiry_ns) {
        restart_timer(net, index);
    }
}

static int64_t open_stream(const struct uavs_net *net, const struct uavs_message *message)
{
    int64_t window = (int64_t)uavs_setting(uavs_flow_of(net, message->flow).module, FLOW_WINDOW);
    int64_t ring = uavs_heap_take_run(net->state, &net->pools[RADIO_SEGMENTS], 1);
    int64_t index = ring ? uavs_heap_take(net->state, &net->pools[RADIO_STREAMS]) : 0;
    if (index) {
        *uavs_reliable_stream_at(net, index) = (struct uavs_reliable_stream){
            message->source,       message->destination,
            .flow = message->flow, .most_hops = message->most_hops,
            .ring = ring,          .room = 1,
            .window = window,      .rto_s = uavs_max(first_rto_s, least_rto_s(net, message->flow))};
    }
    return index;
}

void uavs_stream_send(const struct uavs_net *net, int64_t index)
{
    struct uavs_message *message = uavs_message_at(net, index);
    message->cause = UAVS_DOWN;
    if (!uavs_antenna_works(net, message->source)) {
        return;
    }
    struct uavs_note *note =
        uavs_note_enter(net, &uavs_antenna_at(net, message->source)->streams,
                        uavs_key(2 * message->flow + message->kind, message->destination));
    if (!note || (!note->value && !(note->value = open_stream(net, message)))) {
        return;
    }
    struct uavs_reliable_stream *stream = uavs_reliable_stream_at(net, note->value);
    if (stream->unconfirmed >= net->tuning->queue) {
        message->cause = UAVS_QUEUE_FULL;
        return;
    }
    message->holders++;
    stream->priority = message->priority;
    stream->unconfirmed++;
    stream->cutting = stream->cutting ? stream->cutting : index;
    uavs_chain_add(&net->pools[RADIO_MESSAGES], &stream->messages, index);
    fill_window(net, note->value);
}

/* A reply can open a stream, which moves this one. */
static void deliver_in_order(const struct uavs_net *net, int64_t index)
{
    for (;;) {
        struct uavs_reliable_stream *stream = uavs_reliable_stream_at(net, index);
        struct uavs_segment segment = *segment_of(net, stream, stream->expected);
        if (stream->expected == stream->fresh || !segment.hops) {
            return;
        }
        stream->expected++;
        if (segment.last) {
            int64_t message = uavs_chain_take(&net->pools[RADIO_MESSAGES], &stream->messages);
            uavs_flow_receive(
                net, message,
                &(struct uavs_arrival){stream->destination, segment.hops, segment.lag_ns});
            uavs_message_release(net, message);
        }
    }
}

static void take_segment(const struct uavs_net *net, const struct uavs_packet *packet)
{
    struct uavs_message message = *uavs_message_at(net, packet->message);
    const struct uavs_reliable_stream *stream = uavs_reliable_stream_at(net, message.stream);
    struct uavs_segment *segment = segment_of(net, stream, message.number);
    if (message.number >= stream->expected && !segment->hops) {
        segment->hops = packet->hops;
        segment->lag_ns = packet->lag_ns;
        deliver_in_order(net, message.stream);
    }
    send(net, message.stream,
         (struct uavs_message){.kind = UAVS_RECEIPT,
                               .number = message.number,
                               .serial = message.serial,
                               .expected = uavs_reliable_stream_at(net, message.stream)->expected});
}

static void take_receipt(const struct uavs_net *net, struct uavs_message receipt)
{
    struct uavs_reliable_stream *stream = uavs_reliable_stream_at(net, receipt.stream);
    struct uavs_segment *answered = segment_of(net, stream, receipt.number);
    if (receipt.number >= stream->oldest && !answered->confirmed) {
        answered->confirmed = true;
        /* A receipt names the transmission that it answers, as TCP's timestamps do. So a repeat
         * gives a sample too (RFC 6298, section 3), and a back-off ends with the losses. */
        if (receipt.serial == answered->serial) {
            uavs_stream_measure(stream, uavs_seconds(net->now_ns - answered->sent_ns),
                                least_rto_s(net, stream->flow));
        }
    }
    if (receipt.expected > stream->oldest) {
        for (; stream->oldest < receipt.expected; stream->oldest++) {
            stream->unconfirmed -= segment_of(net, stream, stream->oldest)->last;
        }
        restart_timer(net, receipt.stream);
    }
    /* All that was sent before a timeout has had its time. */
    int64_t lost_serial = receipt.serial - REORDERING;
    if (receipt.serial >= stream->timeout_serial && stream->timeout_serial > lost_serial) {
        lost_serial = stream->timeout_serial - 1;
    }
    for (int64_t number = stream->oldest; number < stream->fresh; number++) {
        const struct uavs_segment *segment = segment_of(net, stream, number);
        if (!segment->confirmed && segment->serial <= lost_serial) {
            transmit(net, receipt.stream, number);
        }
    }
    fill_window(net, receipt.stream);
}

void uavs_stream_receive(const struct uavs_net *net, const struct uavs_packet *packet)
{
    const struct uavs_message *message = uavs_message_at(net, packet->message);
    if (message->kind == UAVS_SEGMENT) {
        take_segment(net, packet);
    } else {
        take_receipt(net, *message);
    }
}

static void abandon(const struct uavs_net *net, struct uavs_reliable_stream *stream)
{
    for (int64_t message;
         (message = uavs_chain_take(&net->pools[RADIO_MESSAGES], &stream->messages));) {
        uavs_message_release(net, message);
    }
    stream->oldest = stream->expected = stream->fresh;
    stream->unconfirmed = stream->cutting = stream->cut_bytes = stream->expiry_ns = 0;
}

void uavs_streams_abandon(const struct uavs_net *net, int64_t antenna)
{
    UAVS_EACH_ENTRY (const struct uavs_note, note, &net->pools[RADIO_NOTES],
                     &uavs_antenna_at(net, antenna)->streams) {
        abandon(net, uavs_reliable_stream_at(net, note->value));
    }
}

void uavs_stream_timeout(const struct uavs_net *net, int64_t index)
{
    struct uavs_reliable_stream *stream = uavs_reliable_stream_at(net, index);
    if (stream->timer_ns != net->now_ns) {
        return;
    }
    stream->timer_ns = 0;
    if (stream->expiry_ns != net->now_ns) {
        set_timer(net, index);
    } else if (!uavs_antenna_works(net, stream->source)) {
        abandon(net, stream);
    } else {
        stream->rto_s = uavs_min(2 * stream->rto_s, longest_rto_s);
        transmit(net, index, stream->oldest);
        stream->timeout_serial = stream->serial;
        restart_timer(net, index);
    }
}
