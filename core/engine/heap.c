/* A run's room is rounded up to a power of two, and each size has its own list. */
#include "engine/heap.h"

size_t uavs_heap_head(const struct uavs_pool *pool, size_t nlists)
{
    return (nlists * sizeof(int64_t) + pool->type->size - 1) / pool->type->size;
}

static int64_t take(struct uavs_state *state, struct uavs_pool *pool, size_t nlists, size_t list)
{
    if (pool->count == 0 && !uavs_pool_extend(state, pool, uavs_heap_head(pool, nlists))) {
        return 0;
    }
    int64_t *heads = uavs_heap_at(pool, 0);
    int64_t first = heads[list];
    if (first == 0) {
        first = (int64_t)pool->count;
        return uavs_pool_extend(state, pool, (size_t)1 << list) ? first : 0;
    }
    int64_t *next = uavs_heap_at(pool, first);
    heads[list] = *next;
    *next = 0;
    __builtin_prefetch(uavs_heap_at(pool, heads[list]));
    return first;
}

size_t uavs_heap_list_for(size_t count)
{
    return count <= 1 ? 0 : (size_t)(64 - __builtin_clzll(count - 1));
}

int64_t uavs_heap_add(struct uavs_state *state, struct uavs_pool *pool)
{
    return take(state, pool, 1, 0);
}

int64_t uavs_heap_take_run(struct uavs_state *state, struct uavs_pool *pool, size_t count)
{
    return take(state, pool, UAVS_HEAP_SIZES, uavs_heap_list_for(count));
}

void uavs_heap_give_run(struct uavs_pool *pool, int64_t first, size_t count)
{
    int64_t *head = (int64_t *)pool->bytes + uavs_heap_list_for(count);
    *(int64_t *)uavs_heap_at(pool, first) = *head;
    *head = first;
}
