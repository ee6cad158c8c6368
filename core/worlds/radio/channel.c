#include "worlds/radio/channel.h"

#include "base/hash.h"
#include "worlds/radio/interference.h"
#include "worlds/radio/measured.h"
#include "worlds/radio/messages.h"
#include "worlds/radio/obstruction.h"
#include "worlds/radio/outages.h"
#include "worlds/radio/routing.h"

enum purpose { HAZARD, FADE, DECODE, HARM };
enum { GOOD = 1, BAD };

static inline struct uavs_rng rng_at(const struct uavs_net *net, int64_t antenna, uint64_t luck,
                                     enum purpose purpose)
{
    return uavs_rng_derived(luck, uavs_antenna_at(net, antenna)->key + purpose);
}

static struct uavs_roster *pairs_of(const struct uavs_net *net, int64_t a, int64_t b)
{
    return &uavs_antenna_at(net, a < b ? a : b)->links;
}

static struct uavs_antenna_pair *enter_pair(const struct uavs_net *net, int64_t a, int64_t b)
{
    return uavs_roster_enter(net->state, &net->pools[RADIO_LINKS], pairs_of(net, a, b),
                             a < b ? b : a);
}

/* Gudmundson (1991): the correlation falls exponentially with the distance that the ends move. */
static void move_pair(const struct uavs_net *net, struct uavs_antenna_pair *pair, int64_t a,
                      int64_t b)
{
    struct uavs_vec3 low_m = uavs_antenna_place_m(net, a < b ? a : b);
    struct uavs_vec3 high_m = uavs_antenna_place_m(net, a < b ? b : a);
    double moved_m = uavs_length(uavs_sub(low_m, pair->ends_m[0])) +
                     uavs_length(uavs_sub(high_m, pair->ends_m[1]));
    if (pair->moves > 0 && !(moved_m > 0)) {
        return;
    }
    double kept = pair->moves > 0 ? uavs_exp(-moved_m / net->tuning->decorrelation_m) : 0;
    uint64_t salt = (uint64_t)uavs_get(&net->radio, RADIO_SALT);
    struct uavs_rng rng =
        uavs_rng_derived(uavs_hash_word(salt, (uint64_t)pair->moves++),
                         uavs_antenna_at(net, a)->key + uavs_antenna_at(net, b)->key);
    double news[2];
    uavs_rng_normals(&rng, news, 2);
    pair->shadow = kept * pair->shadow + sqrt(1 - kept * kept) * news[0];
    pair->blockage = kept * pair->blockage + sqrt(1 - kept * kept) * news[1];
    pair->ends_m[0] = low_m;
    pair->ends_m[1] = high_m;
}

static double shadowed_level(const struct uavs_net *net, const struct uavs_antenna_pair *pair,
                             int64_t from, struct uavs_signal clear)
{
    const struct uavs_tuning *tuning = net->tuning;
    if (tuning->propagation.model < UAVS_AL_HOURANI) {
        return clear.level * uavs_from_db(tuning->shadowing_db * pair->shadow);
    }
    struct uavs_path_gain path = uavs_path_between(&tuning->propagation, net->state->graph->site,
                                                   uavs_antenna_place_m(net, from),
                                                   uavs_antenna_place_m(net, clear.antenna));
    bool blocked = uavs_erfc(pair->blockage / sqrt(2)) / 2 > path.clear;
    double sigma_db = tuning->shadowing_db == UAVS_OWN_SHADOWING_DB ? path.sigma_db[blocked]
                                                                    : tuning->shadowing_db;
    return tuning->emitted * path.gain[blocked] * uavs_from_db(sigma_db * pair->shadow) *
           uavs_obstruction_gain(net, uavs_antenna_place_m(net, from),
                                 uavs_antenna_place_m(net, clear.antenna));
}

bool uavs_channel_varies(const struct uavs_net *net)
{
    return net->tuning->shadowed || net->tuning->fading || uavs_is_troubled(net);
}

double uavs_channel_level(const struct uavs_net *net, int64_t from, struct uavs_signal clear,
                          uint64_t luck)
{
    const struct uavs_tuning *tuning = net->tuning;
    if (!(clear.level >= tuning->faintest)) {
        return 0;
    }
    double level = clear.level;
    struct uavs_antenna_pair *pair = tuning->shadowed ? enter_pair(net, from, clear.antenna) : NULL;
    if (pair) {
        move_pair(net, pair, from, clear.antenna);
        level = shadowed_level(net, pair, from, clear);
    }
    if (tuning->fading) {
        struct uavs_rng rng = rng_at(net, clear.antenna, luck, FADE);
        level *= uavs_fade(tuning->fading, tuning->fading_shape, &rng);
    }
    return uavs_is_troubled(net) ? level * uavs_link_gain(net, from, clear.antenna) : level;
}

/* What the trace and the degradations do to a packet. */
static struct uavs_harm harm_of(const struct uavs_net *net, int64_t from, int64_t to,
                                struct uavs_rng *rng)
{
    struct uavs_link_reading reading =
        uavs_is_measured(net) ? uavs_reading_now(net) : (struct uavs_link_reading){0};
    struct uavs_harm harm = {1 - reading.loss, reading.delay_s};
    uavs_link_degrade(net, from, to, rng, &harm);
    return harm;
}

static bool is_harmed(const struct uavs_net *net)
{
    return uavs_is_troubled(net) || uavs_is_measured(net);
}

bool uavs_channel_joins(const struct uavs_net *net, int64_t from, struct uavs_signal clear)
{
    static const struct uavs_antenna_pair median = {0};
    const struct uavs_tuning *tuning = net->tuning;
    int64_t to = clear.antenna;
    double level = clear.level;
    if (tuning->shadowed && level >= tuning->faintest) {
        const struct uavs_antenna_pair *pair = uavs_roster_find(
            &net->pools[RADIO_LINKS], pairs_of(net, from, to), from < to ? to : from);
        level = shadowed_level(net, pair ? pair : &median, from, clear);
    }
    double noise = 1;
    if (is_harmed(net)) {
        if (uavs_link_is_out(net, from, to) || harm_of(net, from, to, NULL).survival == 0) {
            return false;
        }
        level *= uavs_link_gain(net, from, to);
        noise += uavs_steady_interference(net, to);
    }
    return level >= uavs_max(tuning->sensitivity, tuning->data.least_sinr * noise) &&
           uavs_antenna_works(net, from) && uavs_antenna_works(net, to);
}

/* Whether log(1 - u) is below log_survival. It is below -u, and mostly that settles it. */
static bool survives(double u, double log_survival)
{
    const double rounding = 0.999;
    return -rounding * u < log_survival ||
           (log_survival > -INFINITY && uavs_log(1 - u) < log_survival);
}

enum uavs_cause uavs_channel_decode(const struct uavs_net *net, int64_t to, uint64_t luck,
                                    double log_survival, double log_undisturbed)
{
    if (log_survival == 0) {
        return UAVS_RECEIVED;
    }
    struct uavs_rng rng = rng_at(net, to, luck, DECODE);
    double uniform = uavs_rng_uniform(&rng);
    return survives(uniform, log_survival)      ? UAVS_RECEIVED
           : survives(uniform, log_undisturbed) ? UAVS_COLLISION
                                                : UAVS_BIT_ERROR;
}

enum uavs_cause uavs_channel_decode_alone(const struct uavs_net *net,
                                          const struct uavs_packet *packet,
                                          struct uavs_signal signal)
{
    const struct uavs_mode *mode = &net->tuning->data;
    int64_t airtime_ns = uavs_airtime_ns(mode, packet->size_bytes);
    double undisturbed = uavs_log_survival(mode, signal.level, airtime_ns - mode->preamble_ns);
    double survival =
        uavs_is_troubled(net) ? uavs_interfered_log_survival(net, signal, airtime_ns) : undisturbed;
    return uavs_channel_decode(net, signal.antenna, packet->luck, survival, undisturbed);
}

/* Gilbert and Elliott's chain, which takes a step with each packet and starts in its steady state.
 */
static double burst_loss(const struct uavs_net *net, int64_t from, int64_t to, double drawn)
{
    const struct uavs_tuning *tuning = net->tuning;
    struct uavs_antenna_pair *pair = enter_pair(net, from, to);
    if (!pair) {
        return 0;
    }
    int64_t *state = &pair->burst[from < to];
    double bad = *state == GOOD  ? tuning->burst_start
                 : *state == BAD ? 1 - tuning->burst_end
                                 : tuning->burst_start / (tuning->burst_start + tuning->burst_end);
    *state = drawn < bad ? BAD : GOOD;
    return *state == BAD ? tuning->burst_loss : tuning->loss;
}

/* What the radio's own attributes say. */
static enum uavs_cause own_hazard(const struct uavs_net *net, int64_t from, int64_t to,
                                  uint64_t luck, double *delay_s)
{
    const struct uavs_tuning *tuning = net->tuning;
    *delay_s += tuning->delay_s;
    if (tuning->loss == 0 && tuning->burst_start == 0 && tuning->jitter_s == 0) {
        return UAVS_RECEIVED;
    }
    struct uavs_rng rng = rng_at(net, to, luck, HAZARD);
    double drawn = uavs_rng_uniform(&rng);
    *delay_s += uavs_rng_uniform(&rng) * tuning->jitter_s;
    double loss =
        tuning->burst_start > 0 ? burst_loss(net, from, to, uavs_rng_uniform(&rng)) : tuning->loss;
    return drawn < loss ? UAVS_BIT_ERROR : UAVS_RECEIVED;
}

/* Harm has draws of its own, so that a run with a fault shares its other luck with one without. */
enum uavs_cause uavs_channel_hazard(const struct uavs_net *net, int64_t from, int64_t to,
                                    uint64_t luck, double *delay_s)
{
    if (!uavs_antenna_works(net, to)) {
        return UAVS_DOWN;
    }
    enum uavs_cause cause = own_hazard(net, from, to, luck, delay_s);
    if (!is_harmed(net)) {
        return cause;
    }
    if (uavs_link_is_out(net, from, to)) {
        return UAVS_DOWN;
    }
    struct uavs_rng rng = rng_at(net, to, luck, HARM);
    double drawn = uavs_rng_uniform(&rng);
    struct uavs_harm harm = harm_of(net, from, to, &rng);
    *delay_s += harm.delay_s;
    return drawn < harm.survival ? cause : UAVS_BIT_ERROR;
}

/* A plain broadcast is settled when it has been transmitted, so a copy that is still on its way
 * becomes a message of its own. */
static int64_t message_to_carry(const struct uavs_net *net, int64_t index, int64_t to)
{
    struct uavs_message *message = uavs_message_at(net, index);
    if (message->kind == UAVS_REQUEST && !message->destination &&
        !uavs_message_is_marked(net, message)) {
        return uavs_message_split(net, index, to);
    }
    message->holders++;
    return index;
}

static void arrive_later(const struct uavs_net *net, const struct uavs_packet *packet, int64_t to,
                         int64_t time_ns)
{
    int64_t message = message_to_carry(net, packet->message, to);
    int64_t index = message ? uavs_packet_copy(net, packet, message) : 0;
    if (index) {
        uavs_packet_at(net, index)->receiver = to;
        uavs_packet_at(net, index)->hops++;
        uavs_net_post(net, time_ns, RADIO_ARRIVED, index);
    }
}

enum uavs_cause uavs_channel_carry(const struct uavs_net *net, const struct uavs_packet *packet,
                                   int64_t to, enum uavs_cause cause)
{
    double flight_s = 0, delay_s = 0;
    if (cause == UAVS_RECEIVED) {
        struct uavs_vec3 gap_m =
            uavs_sub(uavs_antenna_place_m(net, packet->sender), uavs_antenna_place_m(net, to));
        flight_s = uavs_max(uavs_length(gap_m), 0) / UAVS_LIGHT_MPS;
        cause = uavs_channel_hazard(net, packet->sender, to, packet->luck, &delay_s);
    }
    if (cause != UAVS_RECEIVED) {
        if (!packet->receiver) {
            uavs_message_miss(net, packet->message, to, cause);
        }
        return cause;
    }
    if (packet->receiver && packet->tries > 0 && packet->cause == UAVS_RECEIVED) {
        return cause; /* Only the acknowledgement was lost, and the receiver knows the repeat. */
    }
    if (net->tuning->mac == UAVS_DCF && delay_s == 0) {
        struct uavs_packet arrival = *packet;
        arrival.receiver = to;
        arrival.hops++;
        arrival.lag_ns += uavs_ns(flight_s);
        uavs_routing_receive(net, &arrival);
    } else {
        arrive_later(net, packet, to, net->now_ns + uavs_ns(delay_s + flight_s));
    }
    return cause;
}
