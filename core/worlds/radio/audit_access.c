/* The audit of queues and of medium access. An event takes for granted the state that it was posted
 * in, so each antenna must have just those waiting that its state calls for. */
#include "worlds/radio/access.h"
#include "worlds/radio/audit.h"
#include "worlds/radio/medium.h"

/* What waits for an antenna. */
struct agenda {
    int64_t events[RADIO_UNANSWERED + 1];
    int64_t answers; /* that others owe it */
};

static bool audit_queue(struct uavs_audit *audit, const struct uavs_net *net, int64_t index)
{
    const struct uavs_antenna *antenna = uavs_antenna_at(net, index);
    int64_t count = antenna->sending != 0;
    bool sound = !antenna->sending || uavs_audit_packet(audit, net, &antenna->sending, index);
    for (size_t p = 0; sound && p < UAVS_PRIORITIES; p++) {
        sound = uavs_audit_packets(audit, net, &antenna->waiting[p], index, &count);
    }
    return sound && uavs_audit_within(audit, &antenna->queued, count, count);
}

static bool audit_turns(struct uavs_audit *audit, const struct uavs_antenna *antenna,
                        const int64_t *events)
{
    return uavs_audit_that(audit, &antenna->sending,
                           events[RADIO_TRANSMITTED] == (antenna->sending != 0)) &&
           uavs_audit_that(audit, &antenna->engaged,
                           events[RADIO_TURN] + events[RADIO_TRANSMITTED] ==
                               (antenna->engaged != 0));
}

static bool audit_receiver(struct uavs_audit *audit, const struct uavs_net *net,
                           const struct uavs_receiver *receiver, const int64_t *events)
{
    bool sound = uavs_audit_antenna_or_none(audit, net, &receiver->locked) &&
                 uavs_audit_past(audit, &receiver->piece_ns) &&
                 uavs_audit_past(audit, &receiver->started_ns) &&
                 uavs_audit_within(audit, &receiver->sending, 0, UAVS_ACK_FRAME) &&
                 uavs_audit_that(audit, &receiver->sending,
                                 events[RADIO_TRANSMITTED] == (receiver->sending != 0));
    if (!sound || !receiver->sending) {
        return sound;
    }
    sound = uavs_audit_claim(audit, &receiver->signals, &net->pools[RADIO_SIGNALS],
                             receiver->signals, receiver->nsignals);
    for (int64_t i = 0; sound && i < receiver->nsignals; i++) {
        const struct uavs_signal *signal = uavs_signal_at(net, receiver->signals + i);
        sound = uavs_audit_that(audit, signal,
                                signal->antenna > 0 && signal->antenna < uavs_antennas_end(net));
    }
    return sound;
}

/* An exchange waits for one thing: its frame's end, an answer, or the end of its patience. */
static bool audit_contender(struct uavs_audit *audit, const struct uavs_net *net, int64_t index,
                            const struct agenda *agenda)
{
    const struct uavs_antenna *antenna = uavs_antenna_at(net, index);
    const struct uavs_contender *contender = uavs_contender_at(net, index);
    int64_t frame = uavs_receiver_at(net, index)->sending;
    int64_t waits = (frame == UAVS_DATA_FRAME) + agenda->answers + agenda->events[RADIO_UNANSWERED];
    int64_t answers = (frame == UAVS_ACK_FRAME) + agenda->events[RADIO_ANSWER];
    int64_t most_slots = (int64_t)uavs_radio_fields[RADIO_CW_MAX].max;
    return uavs_audit_that(audit, &contender->phase,
                           waits == (contender->phase == UAVS_EXCHANGING)) &&
           uavs_audit_that(audit, &antenna->sending,
                           !waits || (antenna->sending && antenna->engaged)) &&
           uavs_audit_that(audit, &contender->answering, answers == (contender->answering != 0)) &&
           uavs_audit_within(audit, &contender->due_ns, 0, waits ? 0 : INT64_MAX) &&
           uavs_audit_within(audit, &contender->window, 0, most_slots) &&
           uavs_audit_within(audit, &contender->slots, 0, most_slots) &&
           uavs_audit_time(audit, &contender->free_ns) &&
           uavs_audit_time(audit, &contender->nav_ns) &&
           uavs_audit_time(audit, &contender->eifs_ns);
}

bool uavs_audit_access(struct uavs_audit *audit, const struct uavs_net *net)
{
    bool contends = net->tuning->mac == UAVS_DCF;
    int64_t end = uavs_antennas_end(net);
    struct agenda *agendas = uavs_audit_room(audit, (size_t)end, sizeof *agendas);
    bool sound = agendas != NULL;
    for (size_t i = 0; sound && i < audit->nevents; i++) {
        if (audit->events[i]->what <= RADIO_UNANSWERED) {
            agendas[audit->events[i]->data].events[audit->events[i]->what]++;
        }
    }
    for (int64_t i = 1; sound && contends && i < end; i++) {
        const int64_t *asker = &uavs_contender_at(net, i)->answering;
        if ((sound = uavs_audit_antenna_or_none(audit, net, asker))) {
            agendas[*asker].answers++;
        }
    }
    for (int64_t i = 1; sound && i < end; i++) {
        sound =
            audit_queue(audit, net, i) &&
            (contends ? audit_receiver(audit, net, uavs_receiver_at(net, i), agendas[i].events) &&
                            audit_contender(audit, net, i, &agendas[i])
                      : audit_turns(audit, uavs_antenna_at(net, i), agendas[i].events));
    }
    return sound;
}
