#include "base/random.h"

#include <limits.h>
#include <stdbool.h>

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/ziggurat.h"

typedef unsigned __int128 u128;

static u128 join(uint64_t high, uint64_t low)
{
    return (u128)high << 64 | low;
}

/* PCG's seeding. NumPy does it with the 128-bit multiplier, though DXSM steps with the short one.
 */
static inline struct uavs_rng from_words(const uint64_t word[4])
{
    u128 multiplier = join(0x2360ed051fc65da4U, 0x4385df649fccf645U);
    u128 increment = join(word[2], word[3]) << 1 | 1;
    u128 state = (increment + join(word[0], word[1])) * multiplier + increment;
    return (struct uavs_rng){(uint64_t)(state >> 64), (uint64_t)state, (uint64_t)(increment >> 64),
                             (uint64_t)increment};
}

/* SeedSequence's hash, whose constant changes with each use. */
struct scrambler {
    uint32_t constant;
    uint32_t multiplier;
};

static uint32_t fold(uint32_t value)
{
    return value ^ (value >> 16);
}

static uint32_t scramble(struct scrambler *scrambler, uint32_t value)
{
    value ^= scrambler->constant;
    scrambler->constant *= scrambler->multiplier;
    return fold(value * scrambler->constant);
}

static uint32_t mix(uint32_t x, uint32_t y)
{
    return fold(0xca01f9ddU * x - 0x4973f715U * y);
}

struct uavs_rng uavs_rng_seeded(uint64_t seed, const uint32_t *key, size_t nkey)
{
    enum { POOL = 4 };
    struct scrambler in = {0x43b0d7e5U, 0x931e8875U};
    uint32_t pool[POOL] = {(uint32_t)seed, (uint32_t)(seed >> 32), 0, 0};
    for (size_t i = 0; i < POOL; i++) {
        pool[i] = scramble(&in, pool[i]);
    }
    for (size_t i = 0; i < POOL + nkey; i++) {
        for (size_t j = 0; j < POOL; j++) {
            if (j != i) {
                pool[j] = mix(pool[j], scramble(&in, i < POOL ? pool[i] : key[i - POOL]));
            }
        }
    }

    struct scrambler out = {0x8b51f9ddU, 0x58f38dedU};
    uint64_t word[4];
    for (size_t i = 0; i < UAVS_COUNT(word); i++) {
        word[i] = scramble(&out, pool[2 * i % POOL]);
        word[i] |= (uint64_t)scramble(&out, pool[(2 * i + 1) % POOL]) << 32;
    }
    return from_words(word);
}

struct uavs_rng uavs_rng_keyed(struct uavs_luck luck, uint64_t group, uint32_t member,
                               uint64_t purpose)
{
    uint32_t replication = luck.replication - luck.behind;
    const uint32_t key[] = {replication,
                            luck.fork,
                            luck.future,
                            (uint32_t)group,
                            (uint32_t)(group >> 32),
                            member,
                            (uint32_t)purpose,
                            (uint32_t)(purpose >> 32)};
    return uavs_rng_seeded(luck.seed, key, UAVS_COUNT(key));
}

struct uavs_rng uavs_rng_derived(uint64_t drawn, uint64_t label)
{
    uint64_t word[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < UAVS_COUNT(word); i++) {
        word[i] = uavs_hash_word(uavs_hash_word(drawn, i), label);
    }
    return from_words(word);
}

/* Lemire's method (2019): multiply, and reject the few products that would favour some results. */
uint64_t uavs_rng_below(struct uavs_rng *rng, uint64_t bound)
{
    u128 product;
    do {
        product = (u128)uavs_rng_next(rng) * bound;
    } while ((uint64_t)product < bound && (uint64_t)product < -bound % bound);
    return (uint64_t)(product >> 64);
}

double uavs_rng_exponential(struct uavs_rng *rng)
{
    return -uavs_log(1 - uavs_rng_uniform(rng));
}

/* Marsaglia (1964). */
static double normal_beyond(struct uavs_rng *rng, double edge)
{
    for (;;) {
        double excess = uavs_rng_exponential(rng) / edge;
        if (2 * uavs_rng_exponential(rng) > excess * excess) {
            return edge + excess;
        }
    }
}

/* A point of the ziggurat. Its layer and its place come from separate bits (Doornik, 2005). */
struct point {
    const double *edges; /* of its layer, and of the next */
    double x;
};

static inline struct point next_point(struct uavs_rng *rng)
{
    uint64_t word = uavs_rng_next(rng);
    const double *edges = &uavs_ziggurat_edges[word % UAVS_ZIGGURAT_LAYERS];
    return (struct point){edges, (double)((int64_t)word >> 11) * 0x1p-52 * edges[0]};
}

/* All but 1.5% are. */
static bool is_covered(struct point point)
{
    return fabs(point.x) < point.edges[1];
}

/* Whether the point, at a random height in its layer, lies under the curve. */
static bool is_under_curve(struct uavs_rng *rng, struct point point)
{
    double bottom = uavs_exp((point.x * point.x - point.edges[0] * point.edges[0]) / 2);
    double top = uavs_exp((point.x * point.x - point.edges[1] * point.edges[1]) / 2);
    return bottom + uavs_rng_uniform(rng) * (top - bottom) < 1;
}

__attribute__((noinline)) static double normal_from(struct uavs_rng *rng, struct point point)
{
    for (; !is_covered(point); point = next_point(rng)) {
        if (point.edges == uavs_ziggurat_edges) {
            return copysign(normal_beyond(rng, point.edges[1]), point.x);
        }
        if (is_under_curve(rng, point)) {
            break;
        }
    }
    return point.x;
}

void uavs_rng_normals(struct uavs_rng *rng, double *normals, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct point point = next_point(rng);
        normals[i] = is_covered(point) ? point.x : normal_from(rng, point);
    }
}

/* Marsaglia and Tsang (2000). GSL has it too, but on the C library's logarithm. */
double uavs_rng_gamma(struct uavs_rng *rng, double shape)
{
    if (shape < 1) {
        double boost = uavs_pow(1 - uavs_rng_uniform(rng), 1 / shape);
        return boost * uavs_rng_gamma(rng, shape + 1);
    }
    double d = shape - 1.0 / 3;
    for (;;) {
        double x;
        uavs_rng_normals(rng, &x, 1);
        double root = 1 + x / sqrt(9 * d);
        double v = root * root * root;
        if (v > 0 && -uavs_rng_exponential(rng) < x * x / 2 + d * (1 - v + uavs_log(v))) {
            return d * v;
        }
    }
}

static void gsl_set(void *state, unsigned long seed)
{
    *(struct uavs_rng *)state = uavs_rng_seeded(seed, NULL, 0);
}

static unsigned long gsl_get(void *state)
{
    return (unsigned long)uavs_rng_next(state);
}

static double gsl_get_double(void *state)
{
    return uavs_rng_uniform(state);
}

const gsl_rng_type uavs_gsl_pcg = {
    .name = "pcg64-dxsm",
    .max = ULONG_MAX,
    .min = 0,
    .size = sizeof(struct uavs_rng),
    .set = gsl_set,
    .get = gsl_get,
    .get_double = gsl_get_double,
};
