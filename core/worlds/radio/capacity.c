/* Whether a radio's packets fit its queues and slots. */
#include "worlds/radio/prospects.h"
#include "worlds/radio/routing.h"
#include "worlds/radio/transport.h"

struct uavs_pieces uavs_cut(const struct uavs_tuning *tuning, int64_t size_bytes,
                            int64_t header_bytes)
{
    int64_t most_bytes = tuning->mtu_bytes - header_bytes;
    int64_t full = size_bytes / most_bytes, rest_bytes = size_bytes % most_bytes;
    int64_t full_ns = uavs_airtime_ns(&tuning->data, tuning->mtu_bytes + tuning->overhead_bytes);
    int64_t rest_ns =
        rest_bytes
            ? uavs_airtime_ns(&tuning->data, rest_bytes + header_bytes + tuning->overhead_bytes)
            : 0;
    return (struct uavs_pieces){full + (rest_bytes > 0), full ? full_ns : rest_ns,
                                (double)full * uavs_seconds(full_ns) + uavs_seconds(rest_ns)};
}

struct uavs_pieces uavs_pieces_of(const struct uavs_tuning *tuning, const struct uavs_module *flow,
                                  int64_t size_bytes)
{
    return uavs_cut(tuning, size_bytes, uavs_is_reliable(flow) ? UAVS_STREAM_HEADER_BYTES : 0);
}

int64_t uavs_full_bytes(const struct uavs_module *flow)
{
    const struct uavs_flow_setup *route = flow->setup;
    return (int64_t)uavs_setting(flow, FLOW_SIZE) + route->full_bytes;
}

static bool fits_slot(const struct uavs_tuning *tuning, struct uavs_pieces pieces)
{
    return tuning->mac != UAVS_TDMA || pieces.longest_ns <= tuning->slot_ns - tuning->guard_ns;
}

/* `field` is the size of the flow's message, or of its reply. */
static enum uavs_status check_fit(const struct uavs_prospects *prospects,
                                  const struct uavs_module *flow, int field)
{
    const struct uavs_tuning *tuning = &prospects->tuning;
    const char *radio = prospects->radio->system->name;
    const char *what = field == FLOW_SIZE ? "message" : "reply";
    struct uavs_pieces pieces = uavs_pieces_of(tuning, flow, (int64_t)uavs_setting(flow, field));
    if (!fits_slot(tuning, pieces)) {
        return uavs_fail(
            prospects->builder->err, UAVS_EINPUT, flow->where,
            "a %s of flow %s can never fit: a packet takes %.4gms, and a slot of radio "
            "%s has %.4gms; lengthen the slot, or give the radio a smaller mtu",
            what, flow->system->name, 1e3 * uavs_seconds(pieces.longest_ns), radio,
            1e3 * uavs_seconds(tuning->slot_ns - tuning->guard_ns));
    }
    if (!uavs_is_reliable(flow) && pieces.count > tuning->queue) {
        return uavs_fail(
            prospects->builder->err, UAVS_EINPUT, flow->where,
            "a %s of flow %s can never fit: it makes %lld packets, and a queue of "
            "radio %s holds %lld; raise the queue or the mtu, or make the flow reliable",
            what, flow->system->name, (long long)pieces.count, radio, (long long)tuning->queue);
    }
    return UAVS_OK;
}

/* Only a warning, as the sender may never have that much to tell. */
static void warn_if_full(const struct uavs_prospects *prospects, const struct uavs_module *flow)
{
    const struct uavs_tuning *tuning = &prospects->tuning;
    struct uavs_pieces pieces = uavs_pieces_of(tuning, flow, uavs_full_bytes(flow));
    const struct uavs_flow_setup *route = flow->setup;
    int64_t queued = (1 + route->more_messages) * (uavs_is_reliable(flow) ? 1 : pieces.count);
    bool slots = fits_slot(tuning, pieces);
    if (!slots || queued > tuning->queue) {
        uavs_warn(prospects->builder->err, flow->where,
                  "a full %s of flow %s would not fit a %s of radio %s; %s",
                  route->more_messages > 0 ? "frame" : "scene", flow->system->name,
                  slots ? "queue" : "slot", prospects->radio->system->name,
                  slots ? "raise the queue or the mtu"
                        : "lengthen the slot, or give the radio a smaller mtu");
    }
}

enum uavs_status uavs_check_capacity(const struct uavs_prospects *prospects)
{
    const struct uavs_tuning *tuning = &prospects->tuning;
    const struct uavs_module *radio = prospects->radio;
    if (uavs_has_routers(tuning) && !fits_slot(tuning, uavs_cut(tuning, UAVS_BEACON_BYTES, 0))) {
        return uavs_fail(prospects->builder->err, UAVS_EINPUT, radio->where,
                         "a beacon can never fit a slot of radio %s; lengthen the slot",
                         radio->system->name);
    }
    enum uavs_status status = UAVS_OK;
    for (size_t f = 0; f < prospects->nflows; f++) {
        const struct uavs_module *flow = prospects->flows[f];
        status = uavs_first_failure(status, check_fit(prospects, flow, FLOW_SIZE));
        status = uavs_first_failure(status, check_fit(prospects, flow, FLOW_REPLY));
        if (status == UAVS_OK) {
            warn_if_full(prospects, flow);
        }
    }
    return status;
}
