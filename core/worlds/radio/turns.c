/* Access without contention. With no MAC an antenna sends whenever it likes, and under TDMA in its
 * own slot of each frame. Either way a packet meets nothing but noise. */
#include "worlds/radio/access.h"
#include "worlds/radio/channel.h"
#include "worlds/radio/earshot.h"
#include "worlds/radio/links.h"
#include "worlds/radio/messages.h"
#include "worlds/radio/prefetch.h"
#include "worlds/radio/routing.h"

int64_t uavs_turns_per_frame(const struct uavs_module *radio)
{
    size_t count = 0;
    for (size_t i = 0; i < radio->nchildren; i++) {
        count += uavs_members_of(radio->children[i]->system);
    }
    return count > 0 ? (int64_t)count : 1;
}

/* By bisection, as OFDM's time on the air rises in steps. */
int64_t uavs_turns_most_bytes(const struct uavs_tuning *tuning)
{
    if (tuning->mac != UAVS_TDMA) {
        return tuning->mtu_bytes;
    }
    int64_t low = 1;
    for (int64_t high = tuning->mtu_bytes + 1; high - low > 1;) {
        int64_t middle = low + (high - low) / 2;
        int64_t airtime_ns = uavs_airtime_ns(&tuning->data, middle + tuning->overhead_bytes);
        *(airtime_ns <= tuning->slot_ns - tuning->guard_ns ? &low : &high) = middle;
    }
    return low;
}

/* When the packet can start so as to end before the slot's guard. */
static int64_t turn_ns(const struct uavs_net *net, int64_t antenna, int64_t packet)
{
    const struct uavs_tuning *tuning = net->tuning;
    int64_t size_bytes = uavs_packet_at(net, packet)->size_bytes;
    int64_t spare_ns =
        tuning->slot_ns - tuning->guard_ns - uavs_airtime_ns(&tuning->data, size_bytes);
    if (spare_ns < 0) {
        uavs_state_fail(net->state,
                        "a packet of %lld B does not fit a slot of radio %s; lengthen the slot, or "
                        "give a smaller mtu",
                        (long long)size_bytes, net->radio.module->system->name);
    }
    int64_t turns = tuning->turns;
    int64_t frame_ns = turns * tuning->slot_ns;
    int64_t into_ns = (net->now_ns + frame_ns - (antenna - 1) % turns * tuning->slot_ns) % frame_ns;
    return net->now_ns + (into_ns <= spare_ns ? 0 : frame_ns - into_ns);
}

void uavs_turns_engage(const struct uavs_net *net, int64_t antenna)
{
    int64_t packet = uavs_queue_peek(net, antenna);
    if (!packet) {
        return;
    }
    int64_t start_ns = net->tuning->mac == UAVS_TDMA ? turn_ns(net, antenna, packet) : net->now_ns;
    if (start_ns > net->now_ns) {
        uavs_net_post(net, start_ns, RADIO_TURN, antenna);
        return;
    }
    uavs_queue_take(net, antenna);
    uavs_net_post(net, start_ns + uavs_queue_transmit(net, antenna), RADIO_TRANSMITTED, antenna);
}

static enum uavs_cause reach(const struct uavs_net *net, const struct uavs_packet *packet,
                             struct uavs_signal clear)
{
    const struct uavs_tuning *tuning = net->tuning;
    double level = uavs_channel_level(net, packet->sender, clear, packet->luck);
    enum uavs_cause cause = UAVS_RECEIVED;
    if (level < tuning->sensitivity || level < tuning->data.least_sinr) {
        cause = UAVS_OUT_OF_RANGE;
    } else if (level < tuning->data.clean_sinr || uavs_is_troubled(net)) {
        cause = uavs_channel_decode_alone(net, packet, uavs_signal_of(clear.antenna, level));
    }
    return uavs_channel_carry(net, packet, clear.antenna, cause);
}

static enum uavs_cause radiate(const struct uavs_net *net, const struct uavs_packet *packet)
{
    if (!uavs_antenna_works(net, packet->sender)) {
        return UAVS_DOWN;
    }
    if (packet->receiver) {
        double level = uavs_clear_level(net, uavs_antenna_place_m(net, packet->sender),
                                        uavs_antenna_place_m(net, packet->receiver));
        return reach(net, packet, uavs_signal_of(packet->receiver, level));
    }
    struct uavs_earshot earshot = uavs_earshot_of(net, packet->sender);
    uavs_prefetch_audience(net, packet, earshot);
    for (size_t i = 0; i < earshot.count; i++) {
        if (uavs_routing_wants(net, packet, earshot.signals[i].antenna)) {
            reach(net, packet, earshot.signals[i]);
        }
    }
    return UAVS_RECEIVED;
}

void uavs_turns_transmitted(const struct uavs_net *net, int64_t antenna)
{
    struct uavs_packet packet = *uavs_packet_at(net, uavs_antenna_at(net, antenna)->sending);
    enum uavs_cause cause = radiate(net, &packet);
    uavs_packet_end(net, uavs_queue_finish(net, antenna), cause);
    uavs_turns_engage(net, antenna);
}
