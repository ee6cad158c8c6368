#include "engine/pool.h"

#include "engine/state.h"

void *uavs_pool_extend(struct uavs_state *state, struct uavs_pool *pool, size_t count)
{
    const struct uavs_pool_type *type = pool->type;
    if (count > type->limit - pool->count) {
        uavs_state_fail(state, "%s needs more than its limit of %zu %s", pool->owner, type->limit,
                        type->name);
        return NULL;
    }
    if (pool->skipped > pool->count) {
        memcpy(pool->bytes, uavs_pool_records(pool), pool->count * type->size);
        pool->skipped = 0;
    }
    size_t end = pool->skipped + pool->count;
    if ((!pool->bytes || end + count > pool->capacity) &&
        !uavs_reserve(&pool->bytes, &pool->capacity, end + count, type->size)) {
        uavs_state_fail(state, "out of memory");
        return NULL;
    }
    pool->count += count;
    return memset(pool->bytes + end * type->size, 0, count * type->size);
}
