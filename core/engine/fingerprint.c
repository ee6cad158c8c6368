#include "base/hash.h"
#include "engine/guest.h"

static uint64_t bits_at(const void *word)
{
    uint64_t bits;
    memcpy(&bits, word, sizeof bits);
    return bits;
}

static uint64_t hash_group(uint64_t hash, const struct uavs_group *group,
                           const struct uavs_system *system)
{
    hash = uavs_hash_word(uavs_hash_word(hash, system->key), group->spawned);
    for (size_t slot = 0; slot < group->count; slot++) {
        const double *lane = uavs_lane_at(group->blocks, system->stride, slot);
        size_t count = lane[UAVS_HEADER_SERIAL] != 0 ? system->nnumbers : 0;
        for (size_t i = 0; i < count; i++) {
            hash = uavs_hash_word(hash, bits_at(&lane[system->numbers[i]]));
        }
    }
    return hash;
}

/* Pools are mostly zeros, such as empty bins and free records, so only the rest is hashed. */
static uint64_t hash_pool(uint64_t hash, const struct uavs_pool *pool)
{
    const unsigned char *bytes = uavs_pool_records(pool);
    hash = uavs_hash_word(hash, pool->count);
    for (size_t at = 0; at < pool->count * pool->type->size; at += sizeof(uint64_t)) {
        uint64_t word = bits_at(bytes + at);
        hash = word ? uavs_hash_word(hash + at, word) : hash;
    }
    return hash;
}

/* The record of patches is left out, so that a value gives one fingerprint whether it was drawn or
 * written in the scenario. */
uint64_t uavs_state_fingerprint(const struct uavs_state *state)
{
    const struct uavs_graph *graph = state->graph;
    uavs_settle_guests(state);
    uint64_t hash = uavs_hash_word(0, (uint64_t)state->now_ns);
    for (size_t i = 0; i < graph->nsystems; i++) {
        hash = hash_group(hash, &state->groups[i], graph->systems[i]);
    }
    for (size_t i = 0; i < graph->npools + UAVS_EVENT_POOLS; i++) {
        hash = state->pools[i].type->cache ? hash : hash_pool(hash, &state->pools[i]);
    }
    return hash;
}
