/* Records that come and go, inside a pool. They are known by their index, and 0 is none: the pool's
 * first records hold the lists of free room. A pool serves single records or runs, never both.
 * Taking may move the pool, and gives 0 when it has failed the run. */
#ifndef UAVS_ENGINE_HEAP_H
#define UAVS_ENGINE_HEAP_H

#include <string.h>

#include "base/prefetch.h"
#include "engine/pool.h"

/* gcc makes a string instruction of a memset of known size, and that is slow to start. */
static inline void uavs_clear_words(void *start, size_t size)
{
    enum { PIECE = 64 };
#pragma GCC unroll 8
    for (size_t at = 0; at < size; at += PIECE) {
        memset((char *)start + at, 0, size - at < PIECE ? size - at : PIECE);
    }
}

/* For uavs_heap_take_sized, when no record is free. */
int64_t uavs_heap_add(struct uavs_state *state, struct uavs_pool *pool);

/* The next two, for busy callers that know the records' size when they are compiled. */
static inline int64_t uavs_heap_take_sized(struct uavs_state *state, struct uavs_pool *pool,
                                           size_t size)
{
    int64_t *head = (int64_t *)pool->bytes;
    if (pool->count == 0 || *head == 0) {
        return uavs_heap_add(state, pool);
    }
    int64_t index = *head, *next = (int64_t *)(pool->bytes + (size_t)index * size);
    *head = *next;
    *next = 0;
    uavs_prefetch(pool->bytes + (size_t)*head * size, size);
    return index;
}

static inline void uavs_heap_give_sized(struct uavs_pool *pool, int64_t index, size_t size)
{
    int64_t *head = (int64_t *)pool->bytes, *next = (int64_t *)(pool->bytes + (size_t)index * size);
    uavs_clear_words(next, size);
    *next = *head;
    *head = index;
}

/* A zeroed record. While it is free, its first member is the heap's and the rest are zero. */
static inline int64_t uavs_heap_take(struct uavs_state *state, struct uavs_pool *pool)
{
    return uavs_heap_take_sized(state, pool, pool->type->size);
}

/* The first of `count` records in a row, which hold whatever they held before. */
int64_t uavs_heap_take_run(struct uavs_state *state, struct uavs_pool *pool, size_t count);
void uavs_heap_give_run(struct uavs_pool *pool, int64_t first, size_t count);

static inline void *uavs_heap_at(const struct uavs_pool *pool, int64_t index)
{
    return pool->bytes + (size_t)index * pool->type->size;
}

/* For audits: the list that a run is freed to, which holds 2^list records; and how many of the
 * pool's first records hold the lists. */
enum { UAVS_HEAP_SIZES = 32 };
size_t uavs_heap_list_for(size_t count);
size_t uavs_heap_head(const struct uavs_pool *pool, size_t nlists);

#endif
