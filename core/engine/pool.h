/* Pools: the parts of the state whose size changes. Refer to records by index, as they move. */
#ifndef UAVS_ENGINE_POOL_H
#define UAVS_ENGINE_POOL_H

#include "engine/kind.h"

struct uavs_pool {
    const struct uavs_pool_type *type;
    const char *owner; /* for the message when it is full */
    unsigned char *bytes;
    size_t skipped; /* records dropped from the front, whose room is not yet reused */
    size_t count;   /* may be lowered, to drop records from the back */
    size_t capacity;
};

static inline void *uavs_pool_records(const struct uavs_pool *pool)
{
    return pool->bytes ? pool->bytes + pool->skipped * pool->type->size : NULL;
}

/* Appends zeroed records and returns the first. Past the pool's limit or the machine's memory it
 * fails the run and returns NULL. */
void *uavs_pool_extend(struct uavs_state *state, struct uavs_pool *pool, size_t count);

/* Likewise for one record of a size that the caller knows, and that it must fill. */
static inline void *uavs_pool_append(struct uavs_state *state, struct uavs_pool *pool, size_t size)
{
    enum { SLACK = 64 }; /* dropped records, whose room is not yet worth reusing */
    size_t end = pool->skipped + pool->count;
    if (end >= pool->capacity || pool->skipped > pool->count + SLACK ||
        pool->count == pool->type->limit) {
        return uavs_pool_extend(state, pool, 1);
    }
    pool->count++;
    return pool->bytes + end * size;
}

static inline void uavs_pool_drop_front(struct uavs_pool *pool, size_t count)
{
    pool->skipped += count;
    pool->count -= count;
}

#endif
