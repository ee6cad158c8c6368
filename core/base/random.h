/* Keyed random streams: PCG64-DXSM, seeded as NumPy's SeedSequence seeds it. */
#ifndef UAVS_BASE_RANDOM_H
#define UAVS_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

#include <gsl/gsl_rng.h>

struct uavs_rng {
    uint64_t state_high, state_low;
    uint64_t increment_high, increment_low;
};

/* The part of a stream's key that a whole run shares. The sweep cell is not in it, so the cells
 * of one replication have the same luck. */
struct uavs_luck {
    uint64_t seed;
    uint32_t replication;
    uint32_t fork;
    uint32_t future;
    uint32_t behind; /* the streams are those of the replication that is so many before */
};

/* The stream of one member of a group for one purpose. Names are given by uavs_hash_text(0, ...).
 */
struct uavs_rng uavs_rng_keyed(struct uavs_luck luck, uint64_t group, uint32_t member,
                               uint64_t purpose);

/* The stream of numpy.random.PCG64DXSM(SeedSequence(seed, spawn_key=key)). */
struct uavs_rng uavs_rng_seeded(uint64_t seed, const uint32_t *key, size_t nkey);

/* A short-lived stream from a word drawn from a keyed one, and a label that tells its uses apart.
 */
struct uavs_rng uavs_rng_derived(uint64_t drawn, uint64_t label);

static inline uint64_t uavs_rng_next(struct uavs_rng *rng)
{
    const uint64_t multiplier = 0xda942042e4dd58b5U;
    uint64_t output = rng->state_high;
    output ^= output >> 32;
    output *= multiplier;
    output ^= output >> 48;
    output *= rng->state_low | 1;

    unsigned __int128 low = (unsigned __int128)rng->state_low * multiplier + rng->increment_low;
    rng->state_high = rng->state_high * multiplier + rng->increment_high + (uint64_t)(low >> 64);
    rng->state_low = (uint64_t)low;
    return output;
}

/* In [0, 1). */
static inline double uavs_rng_uniform(struct uavs_rng *rng)
{
    return (double)(uavs_rng_next(rng) >> 11) * 0x1p-53;
}

/* From 0 to bound - 1, without bias. */
uint64_t uavs_rng_below(struct uavs_rng *rng, uint64_t bound);

/* With mean 1. */
double uavs_rng_exponential(struct uavs_rng *rng);

/* Fills `normals` with independent draws of mean 0 and variance 1. */
void uavs_rng_normals(struct uavs_rng *rng, double *normals, size_t count);

/* From the gamma distribution with a scale of 1 and this shape, which is above 0. */
double uavs_rng_gamma(struct uavs_rng *rng, double shape);

/* The same generator for GSL's routines. Its state is a struct uavs_rng. */
extern const gsl_rng_type uavs_gsl_pcg;

#endif
