#include "worlds/radio/messages.h"

#include "engine/heap.h"
#include "worlds/radio/parcel.h"

static int64_t take_message(const struct uavs_net *net)
{
    return uavs_heap_take_sized(net->state, &net->pools[RADIO_MESSAGES],
                                sizeof(struct uavs_message));
}

static inline void copy_message(const struct uavs_net *net, struct uavs_message *copy,
                                const struct uavs_message *message)
{
    enum { HALF = offsetof(struct uavs_message, marks) / 2 };
    /* In halves, as for uavs_clear_words. The rosters stay empty. */
    memcpy(copy, message, HALF);
    memcpy((char *)copy + HALF, (const char *)message + HALF, HALF);
    copy->holders = 1;
    if (copy->parcel) {
        uavs_parcel_hold(net, copy->parcel);
    }
}

int64_t uavs_message_add(const struct uavs_net *net, const struct uavs_message *message)
{
    int64_t index = take_message(net);
    if (index) {
        copy_message(net, uavs_message_at(net, index), message);
    }
    return index;
}

static void lose(const struct uavs_net *net, struct uavs_message *message, int64_t copies,
                 int64_t cause)
{
    message->copies -= copies;
    uavs_tally_lost(net, message, copies, (enum uavs_cause)cause);
}

void uavs_message_end(const struct uavs_net *net, int64_t index)
{
    struct uavs_message *message = uavs_message_at(net, index);
    struct uavs_pool *notes = &net->pools[RADIO_NOTES];
    if (message->copies > 0) {
        UAVS_EACH_ENTRY (struct uavs_note, mark, notes, &message->marks) {
            if (mark->key < uavs_key(1, 0) && mark->more && mark->value < message->fragments) {
                lose(net, message, 1, mark->more);
            }
        }
        lose(net, message, message->copies, message->cause);
    }
    if (message->parcel) {
        uavs_parcel_release(net, message->parcel, message->flow);
    }
    if (message->marks.capacity > 0 || message->listed.capacity > 0) {
        uavs_roster_clear(notes, &message->marks);
        uavs_roster_clear(notes, &message->listed);
    }
    uavs_heap_give_sized(&net->pools[RADIO_MESSAGES], index, sizeof *message);
}

int64_t uavs_message_split(const struct uavs_net *net, int64_t index, int64_t antenna)
{
    int64_t added = take_message(net);
    if (added) {
        struct uavs_message *whole = uavs_message_at(net, index);
        struct uavs_message *single = uavs_message_at(net, added);
        copy_message(net, single, whole);
        whole->copies--;
        single->copies = 1;
        single->to = uavs_inbox_address(net, whole, antenna);
        single->destination = antenna;
    }
    return added;
}

bool uavs_message_awaited(const struct uavs_net *net, const struct uavs_message *message,
                          int64_t antenna)
{
    bool meant = message->destination            ? antenna == message->destination
                 : message->kind == UAVS_REQUEST ? uavs_is_audience(net, message, antenna)
                                                 : antenna != message->source;
    const struct uavs_note *mark =
        meant && message->marks.count > 0 ? uavs_note_find(net, &message->marks, antenna) : NULL;
    return meant && (!mark || mark->value < message->fragments);
}

void uavs_message_miss(const struct uavs_net *net, int64_t index, int64_t antenna,
                       enum uavs_cause cause)
{
    struct uavs_message *message = uavs_message_at(net, index);
    if (message->copies == 0 || cause == UAVS_OUT_OF_RANGE ||
        !uavs_message_awaited(net, message, antenna)) {
        return;
    }
    if (!uavs_message_is_marked(net, message)) {
        lose(net, message, 1, cause);
        return;
    }
    struct uavs_note *mark = uavs_note_enter(net, &message->marks, antenna);
    if (mark) {
        mark->more = cause;
    }
}

int64_t uavs_packet_copy(const struct uavs_net *net, const struct uavs_packet *packet,
                         int64_t message)
{
    int64_t index = uavs_heap_take_sized(net->state, &net->pools[RADIO_PACKETS], sizeof *packet);
    if (index) {
        *uavs_packet_at(net, index) = *packet;
        uavs_packet_at(net, index)->message = message;
    }
    return index;
}

int64_t uavs_packet_add(const struct uavs_net *net, const struct uavs_packet *packet)
{
    uavs_message_at(net, packet->message)->holders++;
    return uavs_packet_copy(net, packet, packet->message);
}

void uavs_packet_end(const struct uavs_net *net, int64_t index, enum uavs_cause cause)
{
    int64_t message = uavs_packet_at(net, index)->message;
    if (cause != UAVS_RECEIVED) {
        uavs_message_at(net, message)->cause = cause;
    }
    uavs_heap_give_sized(&net->pools[RADIO_PACKETS], index, sizeof(struct uavs_packet));
    uavs_message_release(net, message);
}
