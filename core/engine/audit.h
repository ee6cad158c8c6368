/* What a kind's `audit` checks its state with, when that has come from outside (soundness.h).
 *
 * An audit vouches for what the kind's code relies on: indices, links, counts and times. It must
 * pass every state that a run can be in between two ticks, and may not change one. Measurements,
 * such as places and sums, are left alone: a wrong one gives a wrong result, or fails the run.
 *
 * Each check gives whether it holds, so chain them with &&. It is given the address of a number in
 * the state, from which the engine names the system, the module and the field or column. */
#ifndef UAVS_ENGINE_AUDIT_H
#define UAVS_ENGINE_AUDIT_H

#include "engine/event.h"
#include "engine/roster.h"

struct uavs_audit {
    struct uavs_state *state;
    const struct uavs_event *const *events; /* that wait for the module, in no particular order */
    size_t nevents;
    /* The rest is private. */
    struct uavs_arena arena;
    uint32_t **ledgers; /* by pool and record; see ledger.c */
    const void *flaw;   /* the first number that was found wrong, or a pool of the wrong size */
    bool out_of_memory;
};

/* Sums and differences of a few such numbers cannot overflow, and a double holds any such count. */
#define UAVS_MOST_COUNT (INT64_C(1) << 53)
#define UAVS_LATEST_NS (INT64_MAX / 4)

/* Blames `number` unless the condition holds. That may also be a pool, for its count of records. */
static inline bool uavs_audit_that(struct uavs_audit *audit, const void *number, bool holds)
{
    audit->flaw = holds || audit->flaw ? audit->flaw : number;
    return holds;
}

static inline bool uavs_audit_within(struct uavs_audit *audit, const int64_t *number, int64_t least,
                                     int64_t most)
{
    return uavs_audit_that(audit, number, *number >= least && *number <= most);
}

/* The place of one of `count` things. */
static inline bool uavs_audit_index(struct uavs_audit *audit, const int64_t *number, size_t count)
{
    return uavs_audit_within(audit, number, 0, (int64_t)count - 1);
}

static inline bool uavs_audit_count(struct uavs_audit *audit, const int64_t *number)
{
    return uavs_audit_within(audit, number, 0, UAVS_MOST_COUNT);
}

/* An instant or a span, or -1 for none. */
static inline bool uavs_audit_time(struct uavs_audit *audit, const int64_t *time_ns)
{
    return uavs_audit_within(audit, time_ns, -1, UAVS_LATEST_NS);
}

static inline bool uavs_audit_past(struct uavs_audit *audit, const int64_t *time_ns)
{
    return uavs_audit_within(audit, time_ns, 0, audit->state->now_ns);
}

static inline bool uavs_audit_real(struct uavs_audit *audit, const double *number, double least,
                                   double most)
{
    return uavs_audit_that(audit, number, *number >= least && *number <= most);
}

/* A field's first number. The engine has seen to it that a count among the state is whole. */
static inline bool uavs_audit_field(struct uavs_audit *audit, const struct uavs_self *self,
                                    int field, double least, double most)
{
    return uavs_audit_real(audit, uavs_at(self, field, 0), least, most);
}

/* The same for each instance of a batch. */
bool uavs_audit_fields(struct uavs_audit *audit, const struct uavs_batch *batch, int field,
                       double least, double most);

/* A field that holds an instant so far, in nanoseconds. */
static inline bool uavs_audit_pasts(struct uavs_audit *audit, const struct uavs_batch *batch,
                                    int field)
{
    return uavs_audit_fields(audit, batch, field, 0, (double)batch->now_ns);
}

static inline bool uavs_audit_size(struct uavs_audit *audit, const struct uavs_pool *pool,
                                   size_t count)
{
    return uavs_audit_that(audit, pool, pool->count == count);
}

/* For a module that has a place for each member in its pools. */
bool uavs_audit_members(struct uavs_audit *audit, const struct uavs_batch *batch);

/* A pool that is a dense histogram. */
bool uavs_audit_histogram(struct uavs_audit *audit, const struct uavs_pool *pool);

/* A module's index, which must be of this kind. */
bool uavs_audit_module(struct uavs_audit *audit, const int64_t *index,
                       const struct uavs_kind *kind);

/* Zeroed room for more than `count` things, until the audit ends. With NULL, give false. */
void *uavs_audit_room(struct uavs_audit *audit, size_t count, size_t size);

/* ledger.c: heaps (heap.h). First audit a heap's lists of free room, by whether it serves single
 * records or runs. Then each of its other records can be claimed once, and held any number of
 * times. `number` is the one that refers to the record. */

bool uavs_audit_heap(struct uavs_audit *audit, const struct uavs_pool *pool);
bool uavs_audit_heap_of_runs(struct uavs_audit *audit, const struct uavs_pool *pool);

bool uavs_audit_claim(struct uavs_audit *audit, const void *number, const struct uavs_pool *pool,
                      int64_t first, int64_t count);
bool uavs_audit_hold(struct uavs_audit *audit, const int64_t *number, const struct uavs_pool *pool);

bool uavs_is_in_use(const struct uavs_audit *audit, const struct uavs_pool *pool, int64_t index);
int64_t uavs_holds_on(const struct uavs_audit *audit, const struct uavs_pool *pool, int64_t index);

/* Claims a roster's run. Its records can then be walked. */
bool uavs_audit_roster(struct uavs_audit *audit, const void *number, const struct uavs_pool *pool,
                       const struct uavs_roster *roster);

#endif
