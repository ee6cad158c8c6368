/* From a radio's attributes to the figures that its layers work with. */
#include "worlds/radio/access.h"
#include "worlds/radio/settings.h"

struct source {
    const struct uavs_module *radio;
    const struct uavs_self *self;
};

static double real(struct source source, int field)
{
    return source.self && uavs_radio_fields[field].role != UAVS_SETTING
               ? uavs_get(source.self, field)
               : uavs_setting(source.radio, field);
}

static int64_t whole(struct source source, int field)
{
    return (int64_t)real(source, field);
}

static int64_t time_ns(struct source source, int field)
{
    return uavs_ns(real(source, field));
}

static double level(struct source source, double power_dbm)
{
    return uavs_from_db(power_dbm - real(source, RADIO_NOISE));
}

/* Beyond which no clear path gives the level. */
static double distance_m(const struct uavs_tuning *tuning, double least_level)
{
    return uavs_min(tuning->range_m,
                    uavs_reach_m(&tuning->propagation, least_level / tuning->emitted));
}

/* Everybody in a disc hears the same, far above the noise. */
static void tune_disc(struct uavs_tuning *tuning)
{
    tuning->emitted = 0x1p24;
    tuning->sensitivity = tuning->carrier = tuning->faintest = 1;
    tuning->link_m = tuning->reach_m = tuning->range_m;
}

static void tune_levels(struct source source, struct uavs_tuning *tuning)
{
    /* Chance lifts a signal by more than these once in 20,000 packets at most. */
    const double shadow_sigmas = 4, cellular_sigma_db = 8, fading_db = 13;
    const double interference_db = -7; /* where ns-3 stops counting, next to the noise */

    double sensitivity_dbm = real(source, RADIO_SENSITIVITY);
    double carrier_dbm = real(source, RADIO_CARRIER_SENSE);
    bool senses_alike = carrier_dbm == UAVS_AS_SENSITIVITY_DBM;
    tuning->emitted = level(source, real(source, RADIO_POWER) + 2 * real(source, RADIO_GAIN));
    tuning->sensitivity = level(source, sensitivity_dbm);
    tuning->carrier = level(source, senses_alike ? sensitivity_dbm : carrier_dbm);
    tuning->shadowing_db = real(source, RADIO_SHADOWING);
    tuning->decorrelation_m = real(source, RADIO_DECORRELATION);
    tuning->shadowed = tuning->shadowing_db != 0 || tuning->propagation.model >= UAVS_AL_HOURANI;
    tuning->fading = whole(source, RADIO_FADING);
    tuning->fading_shape = tuning->fading == UAVS_RICIAN
                               ? uavs_from_db(real(source, RADIO_RICIAN_K))
                               : real(source, RADIO_NAKAGAMI_M);

    double sigma_db =
        tuning->shadowing_db == UAVS_OWN_SHADOWING_DB ? cellular_sigma_db : tuning->shadowing_db;
    double lift_db = shadow_sigmas * sigma_db + (tuning->fading ? fading_db : 0);
    tuning->faintest = level(source, sensitivity_dbm - lift_db);
    double needed = uavs_max(tuning->sensitivity, tuning->data.least_sinr) * uavs_from_db(-lift_db);
    tuning->link_m = distance_m(tuning, needed);
    if (tuning->mac == UAVS_DCF) {
        tuning->faintest =
            uavs_min(tuning->faintest, uavs_min(tuning->carrier, uavs_from_db(interference_db)));
    }
    tuning->reach_m = distance_m(tuning, tuning->faintest);
}

bool uavs_radio_tuning(const struct uavs_module *radio, const struct uavs_self *self,
                       struct uavs_tuning *tuning)
{
    enum { ACK_BYTES = 14, BEACONS_PER_ADVERT = 3 };
    struct source source = {radio, self};
    *tuning = (struct uavs_tuning){
        .propagation = {whole(source, RADIO_PROPAGATION), whole(source, RADIO_ENVIRONMENT),
                        real(source, RADIO_FREQUENCY), real(source, RADIO_EXPONENT),
                        real(source, RADIO_CLUTTER)},
        .data = {whole(source, RADIO_MODULATION), real(source, RADIO_RATE),
                 time_ns(source, RADIO_PREAMBLE),
                 .least_sinr = uavs_from_db(real(source, RADIO_MIN_SNR))},
        .range_m = real(source, RADIO_RANGE),
        .loss = real(source, RADIO_LOSS),
        .burst_start = real(source, RADIO_BURST_START),
        .burst_end = real(source, RADIO_BURST_END),
        .burst_loss = real(source, RADIO_BURST_LOSS),
        .delay_s = real(source, RADIO_DELAY),
        .jitter_s = real(source, RADIO_JITTER),
        .mac = whole(source, RADIO_MAC),
        .routing = whole(source, RADIO_ROUTING),
        .queue = whole(source, RADIO_QUEUE),
        .mtu_bytes = whole(source, RADIO_MTU),
        .overhead_bytes = whole(source, RADIO_OVERHEAD),
        .slot_ns = time_ns(source, RADIO_SLOT),
        .guard_ns = time_ns(source, RADIO_GUARD),
        .sifs_ns = time_ns(source, RADIO_SIFS),
        .turns = uavs_turns_per_frame(radio),
        .cw_min = whole(source, RADIO_CW_MIN),
        .cw_max = whole(source, RADIO_CW_MAX),
        .retries = whole(source, RADIO_RETRIES),
        .capture = whole(source, RADIO_CAPTURE),
        .hops = whole(source, RADIO_HOPS),
        .stagger_ns = time_ns(source, RADIO_STAGGER),
        .beacon_ns = time_ns(source, RADIO_BEACON),
        .advert_ns = time_ns(source, RADIO_ADVERT),
        .store_ns = time_ns(source, RADIO_STORE),
    };
    tuning->advert_ns += tuning->advert_ns ? 0 : BEACONS_PER_ADVERT * tuning->beacon_ns;
    if (tuning->propagation.model == UAVS_DISC) {
        tune_disc(tuning);
    } else {
        tune_levels(source, tuning);
    }
    bool known = uavs_mode_prepare(&tuning->data);
    tuning->ack = uavs_mode_answering(tuning->data);
    struct uavs_mode slowest = uavs_mode_slowest(tuning->data);
    tuning->ack_ns = uavs_airtime_ns(&tuning->ack, ACK_BYTES);
    tuning->slowest_ack_ns = uavs_airtime_ns(&slowest, ACK_BYTES);
    return known;
}
