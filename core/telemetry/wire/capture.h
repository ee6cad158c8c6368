/* Records what a link hears, and sends nothing. */
#ifndef UAVS_TELEMETRY_WIRE_CAPTURE_H
#define UAVS_TELEMETRY_WIRE_CAPTURE_H

#include <signal.h>

#include "telemetry/wire/recorder.h"
#include "telemetry/wire/wire.h"

struct uavs_wire_capture {
    /* The caller sets these, and leaves the rest {0}. */
    struct uavs_wire *wire;
    struct uavs_recorder *recorder;
    const volatile sig_atomic_t *stop;
    void (*tell)(void *context, bool connected); /* of each change, unless the link listens */
    void *context;

    bool heard[UINT8_MAX + 1]; /* by system */
    size_t nsystems;
    bool connected;
};

/* Goes on until the time is up, `stop` is set, or a write fails. */
void uavs_wire_capture_for(struct uavs_wire_capture *capture, double duration_s);

#endif
