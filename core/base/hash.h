/* 64-bit hashes for stream keys and fingerprints. They tell values apart; they resist no attack. */
#ifndef UAVS_BASE_HASH_H
#define UAVS_BASE_HASH_H

#include <stdint.h>

/* Folds one word into a hash, with SplitMix64's step and output function (Steele, Lea and Flood,
 * 2014). For a given hash it is one-to-one in the word. */
static inline uint64_t uavs_hash_word(uint64_t hash, uint64_t word)
{
    uint64_t z = (hash ^ word) + 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

static inline uint64_t uavs_hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++) {
        hash = uavs_hash_word(hash, (unsigned char)*text);
    }
    return uavs_hash_word(hash, 0);
}

#endif
