/* Open addressing with linear probing and Fibonacci hashing, never over three quarters full. */
#include "engine/roster.h"

#include <string.h>

#include "base/prefetch.h"
#include "engine/heap.h"

enum { SMALLEST = 4 };

static int64_t home_of(int64_t key)
{
    return (int64_t)((uint64_t)key * 0x9e3779b97f4a7c15U >> 33);
}

/* The record with this key, or else the vacant one where it belongs. */
static int64_t *probe(const struct uavs_pool *pool, const struct uavs_roster *roster, int64_t key)
{
    for (int64_t place = home_of(key);; place++) {
        int64_t *record = uavs_heap_at(pool, roster->first + (place & (roster->capacity - 1)));
        if (*record == key || *record == 0) {
            return record;
        }
    }
}

void *uavs_roster_find(const struct uavs_pool *pool, const struct uavs_roster *roster, int64_t key)
{
    int64_t *record = roster->count > 0 ? probe(pool, roster, key) : NULL;
    return record && *record ? record : NULL;
}

void uavs_roster_prefetch(const struct uavs_pool *pool, const struct uavs_roster *roster,
                          int64_t key)
{
    if (roster->count > 0) {
        uavs_prefetch(uavs_heap_at(pool, roster->first + (home_of(key) & (roster->capacity - 1))),
                      UAVS_CACHE_LINE);
    }
}

static bool grow(struct uavs_state *state, struct uavs_pool *pool, struct uavs_roster *roster)
{
    struct uavs_roster larger = {.capacity = roster->capacity ? 2 * roster->capacity : SMALLEST,
                                 .count = roster->count};
    if (!(larger.first = uavs_heap_take_run(state, pool, (size_t)larger.capacity))) {
        return false;
    }
    memset(uavs_heap_at(pool, larger.first), 0, (size_t)larger.capacity * pool->type->size);
    UAVS_EACH_ENTRY (int64_t, record, pool, roster) {
        memcpy(probe(pool, &larger, *record), record, pool->type->size);
    }
    uavs_roster_clear(pool, roster);
    *roster = larger;
    return true;
}

void *uavs_roster_enter(struct uavs_state *state, struct uavs_pool *pool,
                        struct uavs_roster *roster, int64_t key)
{
    int64_t *record = uavs_roster_find(pool, roster, key);
    if (record) {
        return record;
    }
    if (4 * (roster->count + 1) > 3 * roster->capacity && !grow(state, pool, roster)) {
        return NULL;
    }
    record = probe(pool, roster, key);
    *record = key;
    roster->count++;
    return record;
}

void *uavs_roster_next(const struct uavs_pool *pool, const struct uavs_roster *roster,
                       const void *after)
{
    if (roster->count == 0) {
        return NULL;
    }
    size_t size = pool->type->size;
    unsigned char *record = uavs_heap_at(pool, roster->first);
    const unsigned char *end = record + (size_t)roster->capacity * size;
    record += after ? (size_t)((const unsigned char *)after - record) + size : 0;
    while (record < end && *(int64_t *)record == 0) {
        record += size;
    }
    return record < end ? record : NULL;
}

bool uavs_rosters_alike(const struct uavs_pool *pool, const struct uavs_roster *a,
                        const struct uavs_roster *b)
{
    return a->capacity == b->capacity &&
           (a->capacity == 0 || memcmp(uavs_heap_at(pool, a->first), uavs_heap_at(pool, b->first),
                                       (size_t)a->capacity * pool->type->size) == 0);
}

void uavs_roster_clear(struct uavs_pool *pool, struct uavs_roster *roster)
{
    if (roster->capacity > 0) {
        uavs_heap_give_run(pool, roster->first, (size_t)roster->capacity);
    }
    *roster = (struct uavs_roster){0};
}
