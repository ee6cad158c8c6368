/* Medium access without contention: each antenna sends its own queue, first in, first out. */
#include "worlds/radio/layers.h"

static void transmit(const struct uavs_self *radio, const struct uavs_self *antenna, int64_t packet)
{
    double bits = 8 * (double)uavs_packet_at(radio, packet)->size_bytes;
    int64_t end_ns = radio->now_ns + uavs_ns(bits / uavs_get(radio, RADIO_RATE));
    /* This class puts the end of one transmission before a message made at that instant. */
    uavs_post(antenna, radio, UAVS_MESSAGE, end_ns, RADIO_TRANSMITTED, packet);
}

void uavs_access_send(const struct uavs_self *radio, int64_t packet)
{
    struct uavs_self antenna = uavs_antenna_at(radio->state, uavs_packet_at(radio, packet)->from);
    double queued = uavs_get(&antenna, ANTENNA_QUEUED);
    if (queued >= uavs_get(radio, RADIO_QUEUE)) {
        uavs_packet_drop(radio, packet);
        return;
    }
    if (queued == 0) {
        transmit(radio, &antenna, packet);
    } else {
        uavs_packet_at(radio, (int64_t)uavs_get(&antenna, ANTENNA_TAIL))->next = packet;
    }
    uavs_put(&antenna, ANTENNA_TAIL, (double)packet);
    uavs_put(&antenna, ANTENNA_QUEUED, queued + 1);
}

static void drop_queue(const struct uavs_self *radio, int64_t packet)
{
    while (packet != UAVS_NO_PACKET) {
        int64_t next = uavs_packet_at(radio, packet)->next;
        uavs_packet_drop(radio, packet);
        packet = next;
    }
}

void uavs_access_transmitted(const struct uavs_self *radio, int64_t packet)
{
    struct uavs_self antenna = uavs_antenna_at(radio->state, uavs_packet_at(radio, packet)->from);
    if (!antenna.lane || uavs_is(&antenna, ANTENNA_DOWN)) {
        drop_queue(radio, packet);
        if (antenna.lane) {
            uavs_put(&antenna, ANTENNA_QUEUED, 0);
        }
        return;
    }
    int64_t next = uavs_packet_at(radio, packet)->next;
    uavs_channel_send(radio, &antenna, packet);
    uavs_increase(&antenna, ANTENNA_QUEUED, -1);
    if (next != UAVS_NO_PACKET) {
        transmit(radio, &antenna, next);
    }
}
