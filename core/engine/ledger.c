/* An audit's account of the records in heaps: which are free, which have an owner, and how many
 * hold each. So no two lists share a record, none is a loop, and none leads into free room. */
#include "engine/audit.h"
#include "engine/heap.h"

enum { FREE = 1 << 30, CLAIMED = 1 << 29, HOLDS = CLAIMED - 1 };

static uint32_t *ledger_of(const struct uavs_audit *audit, const struct uavs_pool *pool)
{
    return audit->ledgers[pool - audit->state->pools];
}

static bool mark_run(const struct uavs_audit *audit, const struct uavs_pool *pool, int64_t first,
                     size_t count, uint32_t mark)
{
    uint32_t *ledger = ledger_of(audit, pool);
    bool fits = first >= 0 && count <= pool->count && (size_t)first <= pool->count - count;
    for (size_t i = 0; fits && i < count; i++) {
        fits = !(ledger[(size_t)first + i] & (FREE | CLAIMED));
        ledger[(size_t)first + i] |= mark;
    }
    return fits;
}

/* Whether a record's members after the first are all 0. */
static bool audit_blank(struct uavs_audit *audit, const struct uavs_pool *pool,
                        const int64_t *record)
{
    bool sound = true;
    for (size_t i = 1; sound && i < pool->type->size / sizeof *record; i++) {
        sound = uavs_audit_within(audit, &record[i], 0, 0);
    }
    return sound;
}

static bool audit_lists(struct uavs_audit *audit, const struct uavs_pool *pool, size_t nlists)
{
    if (pool->count == 0) {
        return true;
    }
    uint32_t *ledger = uavs_audit_room(audit, pool->count, sizeof *ledger);
    audit->ledgers[pool - audit->state->pools] = ledger;
    bool sound =
        ledger &&
        uavs_audit_that(audit, pool, mark_run(audit, pool, 0, uavs_heap_head(pool, nlists), FREE));
    for (size_t list = 0; sound && list < nlists; list++) {
        const int64_t *link = (const int64_t *)uavs_heap_at(pool, 0) + list;
        while (*link && (sound = uavs_audit_that(
                             audit, link, mark_run(audit, pool, *link, (size_t)1 << list, FREE)))) {
            link = uavs_heap_at(pool, *link);
        }
    }
    return sound;
}

bool uavs_audit_heap(struct uavs_audit *audit, const struct uavs_pool *pool)
{
    bool sound = audit_lists(audit, pool, 1);
    for (int64_t i = 0; sound && i < (int64_t)pool->count; i++) {
        sound = uavs_is_in_use(audit, pool, i) || audit_blank(audit, pool, uavs_heap_at(pool, i));
    }
    return sound;
}

bool uavs_audit_heap_of_runs(struct uavs_audit *audit, const struct uavs_pool *pool)
{
    return audit_lists(audit, pool, UAVS_HEAP_SIZES);
}

bool uavs_audit_claim(struct uavs_audit *audit, const void *number, const struct uavs_pool *pool,
                      int64_t first, int64_t count)
{
    return uavs_audit_that(
        audit, number,
        count >= 0 && count <= (int64_t)pool->count &&
            mark_run(audit, pool, first, (size_t)1 << uavs_heap_list_for((size_t)count), CLAIMED));
}

bool uavs_is_in_use(const struct uavs_audit *audit, const struct uavs_pool *pool, int64_t index)
{
    return index > 0 && index < (int64_t)pool->count && !(ledger_of(audit, pool)[index] & FREE);
}

int64_t uavs_holds_on(const struct uavs_audit *audit, const struct uavs_pool *pool, int64_t index)
{
    return ledger_of(audit, pool)[index] & HOLDS;
}

bool uavs_audit_hold(struct uavs_audit *audit, const int64_t *number, const struct uavs_pool *pool)
{
    if (!uavs_audit_that(audit, number, uavs_is_in_use(audit, pool, *number))) {
        return false;
    }
    ledger_of(audit, pool)[*number]++;
    return true;
}

bool uavs_audit_roster(struct uavs_audit *audit, const void *number, const struct uavs_pool *pool,
                       const struct uavs_roster *roster)
{
    int64_t capacity = roster->capacity, count = 0;
    if (capacity == 0) {
        return uavs_audit_that(audit, number, roster->first == 0 && roster->count == 0);
    }
    bool sound = uavs_audit_claim(audit, number, pool, roster->first, capacity) &&
                 uavs_audit_that(audit, number, (capacity & (capacity - 1)) == 0);
    for (int64_t i = 0; sound && i < capacity; i++) {
        const int64_t *record = uavs_heap_at(pool, roster->first + i);
        count += *record != 0;
        sound = *record != 0 || audit_blank(audit, pool, record);
    }
    /* A search ends at a vacant record. */
    return sound &&
           uavs_audit_that(audit, number, count == roster->count && 4 * count <= 3 * capacity);
}
