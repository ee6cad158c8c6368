/* Rosters: small hash tables in the state. Any number of them share one pool, as a heap of runs. A
 * record's first member is its key, which is never 0. A roster starts from {0}, and lies outside
 * the pool of its records. */
#ifndef UAVS_ENGINE_ROSTER_H
#define UAVS_ENGINE_ROSTER_H

#include "engine/pool.h"

struct uavs_roster {
    int64_t first, capacity, count;
};

/* The columns of a record's member that is a roster. */
#define UAVS_ROSTER_COLUMNS(name) " " name " " name "_capacity " name "_count"

/* The record with this key, or NULL. */
void *uavs_roster_find(const struct uavs_pool *pool, const struct uavs_roster *roster, int64_t key);

/* Likewise, but adds a zeroed record where there is none, which may move all of the pool's records.
 * NULL when it has failed the run. */
void *uavs_roster_enter(struct uavs_state *state, struct uavs_pool *pool,
                        struct uavs_roster *roster, int64_t key);

/* The record with this key will soon be wanted. */
void uavs_roster_prefetch(const struct uavs_pool *pool, const struct uavs_roster *roster,
                          int64_t key);

/* The record that follows `after`, in an order that a run repeats; start from NULL. */
void *uavs_roster_next(const struct uavs_pool *pool, const struct uavs_roster *roster,
                       const void *after);

#define UAVS_EACH_ENTRY(type, entry, pool, roster) \
    for (__typeof__(type) *(entry) = NULL; ((entry) = uavs_roster_next(pool, roster, entry));)

/* Whether two rosters have the same records in the same order, as when they were entered alike. */
bool uavs_rosters_alike(const struct uavs_pool *pool, const struct uavs_roster *a,
                        const struct uavs_roster *b);

void uavs_roster_clear(struct uavs_pool *pool, struct uavs_roster *roster);

#endif
