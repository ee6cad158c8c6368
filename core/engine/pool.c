#include "engine/pool.h"

#include <stdlib.h>

#include "base/pages.h"
#include "engine/state.h"

static bool grow(struct uavs_pool *pool, size_t wanted)
{
    size_t size = pool->type->size;
    size_t capacity = wanted > 2 * pool->capacity ? wanted : 2 * pool->capacity;
    size_t limit = pool->type->limit;
    capacity = wanted <= limit && limit < capacity ? limit : capacity;
    if (capacity * size < UAVS_LARGE_BYTES) {
        return uavs_reserve(&pool->bytes, &pool->capacity, wanted, size) != NULL;
    }
    capacity = capacity * size < UAVS_HUGE_PAGE_BYTES ? UAVS_HUGE_PAGE_BYTES / size : capacity;
    unsigned char *bytes = uavs_pages_alloc(capacity * size);
    if (!bytes) {
        return false;
    }
    if (pool->bytes) {
        memcpy(bytes, pool->bytes, (pool->skipped + pool->count) * size);
    }
    free(pool->bytes);
    pool->bytes = bytes;
    pool->capacity = capacity;
    return true;
}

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
    if ((!pool->bytes || end + count > pool->capacity) && !grow(pool, end + count)) {
        uavs_state_fail(state, "out of memory, as %s needs room for %zu %s", pool->owner,
                        pool->count + count, type->name);
        return NULL;
    }
    pool->count += count;
    return memset(pool->bytes + end * type->size, 0, count * type->size);
}
