#include "telemetry/wire/capture.h"

#include "base/clock.h"
#include "base/maths.h"

static void take_frames(struct uavs_wire_capture *capture)
{
    for (struct uavs_wire_heard heard; uavs_wire_receive(capture->wire, &heard);) {
        capture->nsystems += !capture->heard[heard.frame.system];
        capture->heard[heard.frame.system] = true;
    }
    if (!uavs_wire_listens(capture->wire) &&
        capture->connected != uavs_wire_has_peer(capture->wire)) {
        capture->connected = !capture->connected;
        capture->tell(capture->context, capture->connected);
    }
}

/* What was waiting at the end belongs to the recording, unless it never stops coming. */
void uavs_wire_capture_for(struct uavs_wire_capture *capture, double duration_s)
{
    const double glance_s = 0.2, grace_s = 0.2;
    uavs_wire_record(capture->wire, capture->recorder);
    double end_s = uavs_wall_s() + duration_s;
    while (!*capture->stop && uavs_wall_s() < end_s && uavs_recorder_flush(capture->recorder)) {
        uavs_wire_wait(capture->wire, uavs_min(end_s - uavs_wall_s(), glance_s));
        take_frames(capture);
    }
    end_s = uavs_wall_s() + grace_s;
    while (uavs_wire_wait(capture->wire, 0) && uavs_wall_s() < end_s) {
        take_frames(capture);
    }
}
