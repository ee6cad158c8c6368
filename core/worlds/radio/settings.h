/* A <radio>'s attributes, and the figures that its layers work with. */
#ifndef UAVS_WORLDS_RADIO_SETTINGS_H
#define UAVS_WORLDS_RADIO_SETTINGS_H

#include "engine/instance.h"
#include "model/registry.h"
#include "worlds/radio/modulation.h"
#include "worlds/radio/propagation.h"

enum {
    RADIO_ID,
    RADIO_PRESET,
    RADIO_RANGE,
    RADIO_RATE,
    RADIO_DELAY,
    RADIO_JITTER,
    RADIO_LOSS,
    RADIO_QUEUE,
    RADIO_MTU,
    RADIO_OVERHEAD,
    RADIO_PREAMBLE,
    RADIO_PROPAGATION,
    RADIO_ENVIRONMENT,
    RADIO_CLUTTER,
    RADIO_OBSTRUCTION,
    RADIO_EXPONENT,
    RADIO_FREQUENCY,
    RADIO_POWER,
    RADIO_GAIN,
    RADIO_SENSITIVITY,
    RADIO_NOISE,
    RADIO_MIN_SNR,
    RADIO_MODULATION,
    RADIO_SHADOWING,
    RADIO_DECORRELATION,
    RADIO_FADING,
    RADIO_NAKAGAMI_M,
    RADIO_RICIAN_K,
    RADIO_BURST_START,
    RADIO_BURST_END,
    RADIO_BURST_LOSS,
    RADIO_TRACE,
    RADIO_TRACE_SENDER,
    RADIO_TRACE_START,
    RADIO_TRACE_END,
    RADIO_MAC,
    RADIO_SLOT,
    RADIO_GUARD,
    RADIO_SIFS,
    RADIO_CW_MIN,
    RADIO_CW_MAX,
    RADIO_RETRIES,
    RADIO_CAPTURE,
    RADIO_CARRIER_SENSE,
    RADIO_ROUTING,
    RADIO_HOPS,
    RADIO_STAGGER,
    RADIO_BEACON,
    RADIO_ADVERT,
    RADIO_STORE,
    RADIO_CHANCE,
    RADIO_SALT,
    RADIO_TRANSMISSIONS,
    RADIO_RECEPTIONS,
    RADIO_AIRTIME,
    RADIO_ROUTING_AIRTIME,
    RADIO_SURVEYS,
    RADIO_CONNECTED,
    RADIO_FIELDS
};
extern const struct uavs_field uavs_radio_fields[RADIO_FIELDS];

/* Out of their attributes' ranges, these stand for "as the model says" and "as the sensitivity". */
#define UAVS_OWN_SHADOWING_DB (-1)
#define UAVS_AS_SENSITIVITY_DBM (-1000)

enum { UAVS_NO_MAC, UAVS_TDMA, UAVS_DCF };
enum { UAVS_DIRECT, UAVS_FLOOD, UAVS_GEOGRAPHIC, UAVS_LINK_STATE };

/* A *level* is a power, as a multiple of the receiver's noise. */
struct uavs_tuning {
    struct uavs_propagation propagation;
    struct uavs_mode data, ack;
    double range_m;
    double link_m;      /* beyond which no packet gets through */
    double reach_m;     /* beyond which no signal has the faintest level */
    double emitted;     /* the level after a path with a gain of 1 */
    double sensitivity; /* the least level at which a frame is noticed */
    double carrier;     /* the least at which the medium is busy */
    double faintest;    /* the least that can matter, before shadowing and fading */
    double shadowing_db, decorrelation_m;
    int64_t shadowed; /* links have a memory of their shadowing or their line of sight */
    int64_t fading;
    double fading_shape;
    double loss, burst_start, burst_end, burst_loss;
    double delay_s, jitter_s;
    int64_t mac, routing;
    int64_t queue, mtu_bytes, overhead_bytes;
    int64_t slot_ns, guard_ns, sifs_ns;
    int64_t turns; /* in a frame of TDMA */
    int64_t ack_ns, slowest_ack_ns;
    int64_t cw_min, cw_max, retries, capture;
    int64_t hops;
    int64_t stagger_ns, beacon_ns, advert_ns, store_ns;
};
/* clang-format off */
#define UAVS_TUNING_COLUMNS \
    "model environment frequency exponent clutter" UAVS_MODE_COLUMNS("data") \
    UAVS_MODE_COLUMNS("ack") " range link reach emitted sensitivity carrier faintest shadowing " \
    "decorrelation shadowed fading shape loss burst_start burst_end burst_loss delay jitter mac " \
    "routing queue mtu overhead slot guard sifs turns ack slowest_ack cw_min cw_max retries " \
    "capture hops stagger beacon advert store"
/* clang-format on */

/* Gives a configured radio its preset's values and the defaults that follow from its choices, and
 * checks that they go together. */
enum uavs_status uavs_radio_settle(struct uavs_builder *builder, struct uavs_module *radio);

/* Works out the tuning of a running radio, or, if `self` is NULL, of the radio as the scenario
 * gives it. False if the modulation has no such rate. */
bool uavs_radio_tuning(const struct uavs_module *radio, const struct uavs_self *self,
                       struct uavs_tuning *tuning);

#endif
