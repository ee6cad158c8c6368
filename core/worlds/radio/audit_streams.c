/* The audit of reliable streams; see stream.c. */
#include "worlds/radio/audit.h"

/* The messages that are cut whole are those whose last segments the receiver has yet to deliver. */
static bool audit_queue(struct uavs_audit *audit, const struct uavs_net *net,
                        const struct uavs_reliable_stream *stream, int64_t ncut)
{
    const struct uavs_pool *messages = &net->pools[RADIO_MESSAGES];
    int64_t last = 0, cutting = 0, place = 0;
    for (const int64_t *link = &stream->messages.head; *link; place++) {
        if (!uavs_audit_claim(audit, link, messages, *link, 1) ||
            !uavs_audit_hold(audit, link, messages)) {
            return false;
        }
        last = *link;
        const struct uavs_message *message = uavs_message_at(net, last);
        if (!uavs_audit_that(audit, link,
                             message->kind <= UAVS_REPLY &&
                                 message->destination == stream->destination)) {
            return false;
        }
        cutting = place == ncut ? last : cutting;
        link = &message->next;
    }
    return uavs_audit_that(audit, &stream->messages.tail, !last || stream->messages.tail == last) &&
           uavs_audit_that(audit, &stream->cutting, place >= ncut && stream->cutting == cutting) &&
           uavs_audit_within(audit, &stream->cut_bytes, 0,
                             cutting ? uavs_message_at(net, cutting)->size_bytes : 0);
}

static bool audit_window(struct uavs_audit *audit, const struct uavs_net *net,
                         const struct uavs_reliable_stream *stream)
{
    int64_t ncut = 0;
    for (int64_t number = stream->oldest; number < stream->fresh; number++) {
        const struct uavs_segment *segment =
            uavs_segment_at(net, stream->ring + number % stream->room);
        if (!(uavs_audit_count(audit, &segment->size_bytes) &&
              uavs_audit_within(audit, &segment->last, false, true) &&
              uavs_audit_past(audit, &segment->sent_ns) &&
              uavs_audit_count(audit, &segment->hops) &&
              uavs_audit_time(audit, &segment->lag_ns))) {
            return false;
        }
        ncut += number >= stream->expected && segment->last;
    }
    return audit_queue(audit, net, stream, ncut);
}

static bool audit_stream(struct uavs_audit *audit, const struct uavs_net *net,
                         const struct uavs_reliable_stream *stream)
{
    const double shortest_s = 1e-9, longest_s = uavs_seconds(UAVS_LATEST_NS);
    return uavs_audit_antenna(audit, net, &stream->source) &&
           uavs_audit_antenna(audit, net, &stream->destination) &&
           uavs_audit_flow(audit, net, &stream->flow) &&
           uavs_audit_index(audit, &stream->priority, UAVS_PRIORITIES) &&
           uavs_audit_hops(audit, net, &stream->most_hops) &&
           uavs_audit_count(audit, &stream->unconfirmed) &&
           uavs_audit_count(audit, &stream->window) && uavs_audit_count(audit, &stream->serial) &&
           uavs_audit_count(audit, &stream->timeout_serial) &&
           uavs_audit_real(audit, &stream->srtt_s, 0, longest_s) &&
           uavs_audit_real(audit, &stream->rttvar_s, 0, longest_s) &&
           uavs_audit_real(audit, &stream->rto_s, shortest_s, longest_s) &&
           uavs_audit_within(audit, &stream->room, 1, UAVS_MOST_COUNT) &&
           uavs_audit_claim(audit, &stream->ring, &net->pools[RADIO_SEGMENTS], stream->ring,
                            stream->room) &&
           uavs_audit_count(audit, &stream->oldest) &&
           uavs_audit_within(audit, &stream->fresh, stream->oldest,
                             stream->oldest + stream->room) &&
           uavs_audit_within(audit, &stream->expected, stream->oldest, stream->fresh) &&
           uavs_audit_within(audit, &stream->expiry_ns, 0,
                             stream->oldest < stream->fresh ? UAVS_LATEST_NS : 0) &&
           audit_window(audit, net, stream);
}

/* A segment or a receipt. */
static bool audit_piece(struct uavs_audit *audit, const struct uavs_net *net,
                        const struct uavs_message *piece)
{
    if (!uavs_audit_hold(audit, &piece->stream, &net->pools[RADIO_STREAMS])) {
        return false;
    }
    const struct uavs_reliable_stream *stream = uavs_reliable_stream_at(net, piece->stream);
    int64_t end = piece->kind == UAVS_SEGMENT ? stream->destination : stream->source;
    return uavs_audit_within(audit, &piece->destination, end, end) &&
           uavs_audit_within(audit, &piece->number, 0, stream->fresh - 1) &&
           uavs_audit_count(audit, &piece->serial) &&
           uavs_audit_within(audit, &piece->expected, 0, stream->expected);
}

static bool audit_senders(struct uavs_audit *audit, const struct uavs_net *net,
                          const struct uavs_roster *streams)
{
    if (!uavs_audit_notes(audit, net, streams)) {
        return false;
    }
    UAVS_EACH_ENTRY (struct uavs_note, note, &net->pools[RADIO_NOTES], streams) {
        if (!uavs_audit_hold(audit, &note->value, &net->pools[RADIO_STREAMS]) ||
            !uavs_audit_that(audit, &note->key,
                             (uint32_t)note->key ==
                                 uavs_reliable_stream_at(net, note->value)->destination)) {
            return false;
        }
    }
    return true;
}

bool uavs_audit_streams(struct uavs_audit *audit, const struct uavs_net *net)
{
    const struct uavs_pool *streams = &net->pools[RADIO_STREAMS];
    bool sound = true;
    for (int64_t i = 1; sound && i < (int64_t)streams->count; i++) {
        sound = !uavs_is_in_use(audit, streams, i) ||
                audit_stream(audit, net, uavs_reliable_stream_at(net, i));
    }
    for (int64_t i = 1; sound && i < uavs_antennas_end(net); i++) {
        sound = audit_senders(audit, net, &uavs_antenna_at(net, i)->streams);
    }
    for (int64_t i = 1; sound && i < (int64_t)net->pools[RADIO_MESSAGES].count; i++) {
        const struct uavs_message *message = uavs_message_at(net, i);
        sound = (message->kind != UAVS_SEGMENT && message->kind != UAVS_RECEIPT) ||
                audit_piece(audit, net, message);
    }
    return sound;
}
