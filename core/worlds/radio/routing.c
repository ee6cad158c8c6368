/* Direct routing: a packet's one hop is to its destination. */
#include "worlds/radio/layers.h"

void uavs_routing_send(const struct uavs_self *radio, int64_t packet)
{
    uavs_access_send(radio, packet);
}

void uavs_routing_receive(const struct uavs_self *radio, int64_t packet)
{
    struct uavs_self antenna = uavs_antenna_at(radio->state, uavs_packet_at(radio, packet)->to);
    if (antenna.lane && !uavs_is(&antenna, ANTENNA_DOWN)) {
        uavs_transport_receive(radio, packet);
    } else {
        uavs_packet_drop(radio, packet);
    }
}
