/* What becomes of the bytes that a link receives. */
#ifndef UAVS_TELEMETRY_WIRE_FATE_H
#define UAVS_TELEMETRY_WIRE_FATE_H

enum uavs_wire_fate {
    UAVS_WIRE_ACCEPTED,
    UAVS_WIRE_UNKNOWN, /* a known sender's message of another dialect: recorded, but not read */
    /* The rest are dropped. */
    UAVS_WIRE_NOISE, /* counted in bytes */
    UAVS_WIRE_PARTIAL,
    UAVS_WIRE_CORRUPT,
    UAVS_WIRE_DUPLICATE,
    UAVS_WIRE_REORDERED,
    UAVS_WIRE_FLOOD,
    UAVS_WIRE_UNSIGNED,
    UAVS_WIRE_WRONG_SIGNATURE,
    UAVS_WIRE_REPLAYED,
    UAVS_WIRE_FATES,
};

#endif
