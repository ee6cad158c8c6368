/* Whether a sender's frame is new, a duplicate, or overtaken by a later one. */
#ifndef UAVS_TELEMETRY_WIRE_ORDER_H
#define UAVS_TELEMETRY_WIRE_ORDER_H

#include "telemetry/mavlink.h"
#include "telemetry/wire/fate.h"

enum { UAVS_ORDER_WINDOW = 64, UAVS_ORDER_CLOCKS = 4 };

/* Start from {0}. */
struct uavs_frame_order {
    struct uavs_frame_mark {
        uint64_t identity, unix_us;
    } recent[UAVS_ORDER_WINDOW];
    size_t taken;

    uint8_t sequence; /* the newest */
    uint64_t unix_us; /* when that came */
    int steadiness;   /* how well the sequence has been counting by one */
    uint32_t boot_ms; /* the sender's clock, as last told */
    struct uavs_frame_clock {
        uint32_t boot_ms;
        uint64_t unix_us;
        uint32_t doubted_ms;     /* an older time that has come since, */
        uint64_t doubted_us;     /* and when; or 0 */
    } clocks[UAVS_ORDER_CLOCKS]; /* of each message that tells it */
};

/* Accepted, duplicate or reordered. */
enum uavs_wire_fate uavs_frame_order_judge(struct uavs_frame_order *order,
                                           const struct uavs_mavlink_frame *frame,
                                           uint64_t unix_us);

/* Notes a frame that has passed. Only the header of an unknown message is read. */
void uavs_frame_order_take(struct uavs_frame_order *order, const struct uavs_mavlink_frame *frame,
                           uint64_t unix_us);

#endif
