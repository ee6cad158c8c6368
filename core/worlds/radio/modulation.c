#include "worlds/radio/modulation.h"

#include "base/maths.h"
#include "base/memory.h"

/* The convolutional codes of 802.11: a union bound on the decoded bit error rate is `scale` times
 * the sum of weight * D^distance. From Pei and Henderson, "Validation of OFDM error rate model in
 * ns-3" (2010), after Frenger et al. (1998). */
static const struct code {
    double scale;
    int first_distance, step;
    double weights[10];
} half = {1.0 / 2, 10, 2, {36, 211, 1404, 11633, 77433, 502690, 3322763, 21292910, 134365911}},
  two_thirds = {1.0 / 4, 6, 1, {3, 70, 285, 1276, 6160, 27128, 117019, 498860, 2103891, 8784123}},
  three_quarters = {
      1.0 / 6, 5, 1, {42, 201, 1492, 10469, 62935, 379644, 2253373, 13073811, 75152755, 428005675}};

/* Before decoding, the bit error rate is factor * erfc(sqrt(SINR / spread)). */
static const struct ofdm_rate {
    double rate_bps;
    double factor, spread;
    const struct code *code;
} ofdm_rates[] = {
    {6e6, 0.5, 1, &half},
    {9e6, 0.5, 1, &three_quarters},
    {12e6, 0.5, 2, &half},
    {18e6, 0.5, 2, &three_quarters},
    {24e6, 3.0 / 8, 10, &half},
    {36e6, 3.0 / 8, 10, &three_quarters},
    {48e6, 7.0 / 24, 42, &two_thirds},
    {54e6, 7.0 / 24, 42, &three_quarters},
};

static const struct ofdm_rate *ofdm_rate_of(double rate_bps)
{
    for (size_t i = 0; i < UAVS_COUNT(ofdm_rates); i++) {
        if (ofdm_rates[i].rate_bps == rate_bps) {
            return &ofdm_rates[i];
        }
    }
    return NULL;
}

/* erfc(z) for z = sqrt(square), within 2e-11 of itself, and several times as fast as uavs_erfc.
 * The polynomial in t = (z - 3) / (z + 3) interpolates (z + 3) exp(z^2) erfc(z) at the 16 Chebyshev
 * points from -1 to 1. */
static double erfc_of_root(double square)
{
    static const double terms[] = {
        1.07400690709584,      -0.883394453166957,   0.590228356143065,    -0.310467262280207,
        0.119527781584082,     -0.0268272265542492,  -0.00121258081470665, 0.00303399612404742,
        -0.000547652568318124, -0.00027651044727528, 0.000106116066993955, 2.9796335221377e-05,
        -1.56690278814153e-05, -3.9682623658166e-06, 1.53330130103768e-06, 4.20028058556454e-07};
    double inverse = 1 / (sqrt(square) + 3), t = 1 - 6 * inverse, sum = 0;
#pragma GCC unroll 8
    for (size_t i = UAVS_COUNT(terms); i > 0; i -= 2) {
        sum = sum * (t * t) + (terms[i - 2] + terms[i - 1] * t);
    }
    return sum * inverse * uavs_exp(-square);
}

static double ofdm_bit_error(const struct ofdm_rate *rate, double sinr)
{
    const struct code *code = rate->code;
    double raw = rate->factor * erfc_of_root(sinr / rate->spread);
    double square = 4 * raw * (1 - raw), d = sqrt(square);
    double step = code->step == 2 ? square : d, sum = 0;
#pragma GCC unroll 10
    for (size_t i = UAVS_COUNT(code->weights); i > 0; i--) {
        sum = sum * step + code->weights[i - 1];
    }
    double first = code->first_distance % 2 != 0 ? d : 1;
    for (int i = 0; i < code->first_distance / 2; i++) {
        first *= square;
    }
    return uavs_min(code->scale * first * sum, 1);
}

static double bit_error(const struct uavs_mode *mode, double sinr)
{
    const struct ofdm_rate *rate = ofdm_rate_of(mode->rate_bps);
    switch (mode->modulation) {
    case UAVS_BPSK:
        return erfc_of_root(sinr) / 2;
    case UAVS_FSK:
        return uavs_exp(-sinr / 2) / 2;
    case UAVS_OFDM:
        return rate ? ofdm_bit_error(rate, sinr) : 1;
    default:
        return sinr < mode->least_sinr;
    }
}

bool uavs_mode_prepare(struct uavs_mode *mode)
{
    const double negligible = 1e-12, step = 1.25;
    mode->clean_sinr = mode->least_sinr;
    if (mode->modulation == UAVS_OFDM && !ofdm_rate_of(mode->rate_bps)) {
        return false;
    }
    while (bit_error(mode, mode->clean_sinr) > negligible) {
        mode->clean_sinr *= step;
    }
    return true;
}

static struct uavs_mode at_rate(struct uavs_mode mode, double ofdm_rate_bps)
{
    if (mode.modulation == UAVS_OFDM) {
        mode.rate_bps = ofdm_rate_bps;
        uavs_mode_prepare(&mode);
    }
    return mode;
}

/* The highest of the mandatory rates that is not above the frame's. */
struct uavs_mode uavs_mode_answering(struct uavs_mode mode)
{
    return at_rate(mode, mode.rate_bps >= 24e6 ? 24e6 : mode.rate_bps >= 12e6 ? 12e6 : 6e6);
}

struct uavs_mode uavs_mode_slowest(struct uavs_mode mode)
{
    return at_rate(mode, ofdm_rates[0].rate_bps);
}

int64_t uavs_airtime_ns(const struct uavs_mode *mode, int64_t size_bytes)
{
    enum { SYMBOL_NS = 4000, SERVICE_AND_TAIL_BITS = 22 };
    if (mode->modulation != UAVS_OFDM) {
        return mode->preamble_ns + uavs_ns(8 * (double)size_bytes / mode->rate_bps);
    }
    double symbol_bits = mode->rate_bps * SYMBOL_NS / UAVS_NS_PER_S;
    double symbols = ceil((double)(SERVICE_AND_TAIL_BITS + 8 * size_bytes) / symbol_bits);
    return mode->preamble_ns + SYMBOL_NS * (int64_t)symbols;
}

/* OFDM's is the SIGNAL field, at the slowest rate (IEEE 802.11-2020, 17.3.4). */
bool uavs_header_survives(const struct uavs_mode *mode, double sinr)
{
    const double signal_bits = 24, log_2 = 0.693;
    if (mode->modulation != UAVS_OFDM || sinr >= mode->clean_sinr) {
        return sinr >= mode->least_sinr;
    }
    return signal_bits * ofdm_bit_error(&ofdm_rates[0], sinr) < log_2;
}

/* log(1 - chance). Most are small enough for three terms of its series to give every digit. */
static double log_of_rest(double chance)
{
    const double small = 1e-5;
    return chance < small ? -chance * (1 + chance * (0.5 + chance * (1.0 / 3)))
           : chance < 1   ? uavs_log1p(-chance)
                          : -INFINITY;
}

double uavs_log_survival(const struct uavs_mode *mode, double sinr, int64_t time_ns)
{
    if (sinr >= mode->clean_sinr || time_ns <= 0) {
        return 0;
    }
    return uavs_seconds(time_ns) * mode->rate_bps * log_of_rest(bit_error(mode, sinr));
}
