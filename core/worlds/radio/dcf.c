/* IEEE 802.11's distributed coordination function, without RTS and CTS. A back-off is not counted
 * down slot by slot: it is settled whenever the medium turns busy. */
#include "worlds/radio/access.h"
#include "worlds/radio/channel.h"
#include "worlds/radio/medium.h"
#include "worlds/radio/messages.h"
#include "worlds/radio/prefetch.h"
#include "worlds/radio/routing.h"

static int64_t later(int64_t a_ns, int64_t b_ns)
{
    return a_ns > b_ns ? a_ns : b_ns;
}

static int64_t difs_ns(const struct uavs_tuning *tuning)
{
    return tuning->sifs_ns + 2 * tuning->slot_ns;
}

/* A timer that is too early sets the next one, which spares the queue of events most stale ones. */
static void set_timer(const struct uavs_net *net, int64_t antenna)
{
    struct uavs_contender *contender = uavs_contender_at(net, antenna);
    if (contender->phase != UAVS_CONTENDING || uavs_receiver_at(net, antenna)->busy) {
        return;
    }
    contender->due_ns =
        later(contender->free_ns + contender->slots * net->tuning->slot_ns, net->now_ns);
    if (!contender->timer_ns || contender->timer_ns > contender->due_ns) {
        contender->timer_ns = contender->due_ns;
        uavs_net_post(net, contender->due_ns, RADIO_TURN, antenna);
    }
}

static void back_off(const struct uavs_net *net, int64_t antenna)
{
    struct uavs_contender *contender = uavs_contender_at(net, antenna);
    contender->slots =
        uavs_antenna_draw_to(net, antenna, later(contender->window, net->tuning->cw_min));
}

/* Who is due before it can notice the other's frame goes ahead, and that is how frames collide. */
void uavs_dcf_busy(const struct uavs_net *net, int64_t antenna)
{
    struct uavs_contender *contender = uavs_contender_at(net, antenna);
    int64_t noticed_ns = net->now_ns + uavs_sensing_ns(net->tuning);
    if (contender->slots > 0 && noticed_ns > contender->free_ns) {
        int64_t passed = (noticed_ns - contender->free_ns) / net->tuning->slot_ns;
        contender->slots = later(contender->slots - passed, 0);
    }
    contender->due_ns = contender->due_ns <= noticed_ns ? contender->due_ns : 0;
}

void uavs_dcf_heard(const struct uavs_net *net, int64_t antenna, int64_t from, bool decoded)
{
    const struct uavs_tuning *tuning = net->tuning;
    struct uavs_contender *contender = uavs_contender_at(net, antenna);
    contender->eifs_ns = decoded ? 0 : net->now_ns + tuning->sifs_ns + tuning->slowest_ack_ns;
    if (decoded && uavs_receiver_at(net, from)->sending == UAVS_DATA_FRAME) {
        int64_t to = uavs_packet_at(net, uavs_antenna_at(net, from)->sending)->receiver;
        if (to && to != antenna) {
            contender->nav_ns = net->now_ns + tuning->sifs_ns + tuning->ack_ns;
        }
    }
}

void uavs_dcf_idle(const struct uavs_net *net, int64_t antenna)
{
    struct uavs_contender *contender = uavs_contender_at(net, antenna);
    contender->free_ns =
        later(net->now_ns, later(contender->nav_ns, contender->eifs_ns)) + difs_ns(net->tuning);
    set_timer(net, antenna);
}

/* A packet that finds the medium idle and no back-off running waits for DIFS only, as in ns-3. */
void uavs_dcf_engage(const struct uavs_net *net, int64_t antenna)
{
    uavs_prefetch_turn(net, antenna);
    struct uavs_contender *contender = uavs_contender_at(net, antenna);
    bool sensed = uavs_receiver_at(net, antenna)->busy;
    if (!sensed && net->now_ns >= contender->free_ns + contender->slots * net->tuning->slot_ns) {
        contender->slots = 0;
    }
    if (contender->slots == 0 && (sensed || net->now_ns < contender->nav_ns)) {
        back_off(net, antenna);
    } else if (contender->slots == 0) {
        contender->free_ns = later(contender->free_ns, net->now_ns + difs_ns(net->tuning));
    }
    contender->phase = UAVS_CONTENDING;
    set_timer(net, antenna);
}

static void take_turn(const struct uavs_net *net, int64_t antenna)
{
    struct uavs_contender *contender = uavs_contender_at(net, antenna);
    if (contender->timer_ns != net->now_ns) {
        return;
    }
    contender->timer_ns = 0;
    if (contender->due_ns > net->now_ns) {
        contender->timer_ns = contender->due_ns;
        uavs_net_post(net, contender->due_ns, RADIO_TURN, antenna);
        return;
    }
    bool due = contender->due_ns && !uavs_receiver_at(net, antenna)->sending;
    contender->due_ns = 0;
    if (!due) {
        return;
    }
    contender->slots = 0;
    int64_t packet = uavs_queue_peek(net, antenna);
    contender->phase = packet ? UAVS_EXCHANGING : UAVS_RESTING;
    if (packet) {
        uavs_queue_take(net, antenna);
        uavs_net_post(net, net->now_ns + uavs_queue_transmit(net, antenna), RADIO_TRANSMITTED,
                      antenna);
        uavs_medium_begin(net, antenna, UAVS_DATA_FRAME, uavs_packet_at(net, packet)->luck);
    }
}

/* Every exchange is followed by a back-off, whether or not another packet waits. */
static void end_exchange(const struct uavs_net *net, int64_t antenna, bool done)
{
    const struct uavs_tuning *tuning = net->tuning;
    struct uavs_contender *contender = uavs_contender_at(net, antenna);
    struct uavs_packet *packet = uavs_packet_at(net, uavs_antenna_at(net, antenna)->sending);
    bool again = !done && packet->tries++ < tuning->retries;
    int64_t doubled = 2 * later(contender->window, tuning->cw_min) + 1;
    contender->window = !again ? 0 : doubled < tuning->cw_max ? doubled : tuning->cw_max;
    back_off(net, antenna);
    if (done) {
        uavs_packet_end(net, uavs_queue_finish(net, antenna), UAVS_RECEIVED);
    } else if (!again) {
        uavs_routing_give_up(net, uavs_queue_finish(net, antenna));
    }
    contender->phase = uavs_queue_peek(net, antenna) ? UAVS_CONTENDING : UAVS_RESTING;
    if (!uavs_receiver_at(net, antenna)->busy) {
        uavs_dcf_idle(net, antenna);
    }
}

static enum uavs_cause outcome_at(struct uavs_hearings hearings, int64_t antenna)
{
    for (size_t i = 0; i < hearings.count; i++) {
        if (hearings.items[i].antenna == antenna) {
            return (enum uavs_cause)hearings.items[i].cause;
        }
    }
    return UAVS_OUT_OF_RANGE;
}

static void end_broadcast(const struct uavs_net *net, const struct uavs_packet *packet,
                          struct uavs_hearings hearings)
{
    uavs_prefetch_delivery(net, packet, hearings);
    for (size_t i = 0; i < hearings.count; i++) {
        struct uavs_hearing hearing = hearings.items[i];
        if (uavs_routing_wants(net, packet, hearing.antenna)) {
            uavs_channel_carry(net, packet, hearing.antenna, (enum uavs_cause)hearing.cause);
        }
    }
    end_exchange(net, packet->sender, true);
}

static void end_unicast(const struct uavs_net *net, const struct uavs_packet *packet,
                        struct uavs_hearings hearings)
{
    const struct uavs_tuning *tuning = net->tuning;
    int64_t to = packet->receiver;
    enum uavs_cause cause = uavs_channel_carry(net, packet, to, outcome_at(hearings, to));
    if (packet->tries == 0 || packet->cause != UAVS_RECEIVED) {
        uavs_packet_at(net, uavs_antenna_at(net, packet->sender)->sending)->cause = cause;
    }
    if (cause == UAVS_RECEIVED && !uavs_contender_at(net, to)->answering) {
        uavs_contender_at(net, to)->answering = packet->sender;
        uavs_net_post(net, net->now_ns + tuning->sifs_ns, RADIO_ANSWER, to);
    } else {
        int64_t patience_ns = tuning->sifs_ns + tuning->slot_ns + tuning->data.preamble_ns;
        uavs_net_post(net, net->now_ns + patience_ns, RADIO_UNANSWERED, packet->sender);
    }
}

static int64_t discharge(const struct uavs_net *net, int64_t antenna)
{
    int64_t asker = uavs_contender_at(net, antenna)->answering;
    uavs_contender_at(net, antenna)->answering = 0;
    return asker;
}

static void answer(const struct uavs_net *net, int64_t antenna)
{
    if (uavs_receiver_at(net, antenna)->sending) {
        end_exchange(net, discharge(net, antenna), false);
        return;
    }
    uavs_increase(&net->radio, RADIO_AIRTIME, (double)net->tuning->ack_ns);
    uavs_net_post(net, net->now_ns + net->tuning->ack_ns, RADIO_TRANSMITTED, antenna);
    uavs_medium_begin(net, antenna, UAVS_ACK_FRAME, uavs_antenna_draw(net, antenna));
}

static void end_frame(const struct uavs_net *net, int64_t antenna)
{
    bool ack = uavs_receiver_at(net, antenna)->sending == UAVS_ACK_FRAME;
    struct uavs_hearings hearings = uavs_medium_end(net, antenna);
    if (ack) {
        int64_t asker = discharge(net, antenna);
        uint64_t luck = uavs_receiver_at(net, antenna)->luck;
        double unused_s = 0;
        end_exchange(net, asker,
                     outcome_at(hearings, asker) == UAVS_RECEIVED &&
                         uavs_channel_hazard(net, antenna, asker, luck, &unused_s) ==
                             UAVS_RECEIVED);
        return;
    }
    struct uavs_packet packet = *uavs_packet_at(net, uavs_antenna_at(net, antenna)->sending);
    (packet.receiver ? end_unicast : end_broadcast)(net, &packet, hearings);
}

void uavs_dcf_handle(const struct uavs_net *net, enum uavs_radio_event what, int64_t antenna)
{
    switch (what) {
    case RADIO_TURN:
        take_turn(net, antenna);
        break;
    case RADIO_TRANSMITTED:
        end_frame(net, antenna);
        break;
    case RADIO_ANSWER:
        answer(net, antenna);
        break;
    default:
        end_exchange(net, antenna, false);
    }
}
