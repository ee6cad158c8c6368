/* A bucket sort by time. Many pending events are mostly spread evenly over the near future, so each
 * bucket gets a few. */
#include "engine/turn.h"

#include <stdlib.h>

enum { EVENTS_PER_BUCKET = 2, MOST_INSERTED = 24 };

struct buckets {
    int64_t first_ns;
    double per_ns;
    size_t count;
};

/* They reach a little beyond twice the mean wait, so a few distant events do not crowd the rest. */
static struct buckets buckets_for(const struct uavs_event *events, size_t count)
{
    const double reach = 2.5;
    double waits_ns = 1;
    for (size_t i = 1; i < count; i++) {
        waits_ns += (double)(events[i].time_ns - events[0].time_ns);
    }
    size_t nbuckets = count / EVENTS_PER_BUCKET + 1;
    return (struct buckets){events[0].time_ns,
                            (double)nbuckets * (double)count / (reach * waits_ns), nbuckets};
}

static size_t bucket_of(struct buckets buckets, const struct uavs_event *event)
{
    double place = (double)(event->time_ns - buckets.first_ns) * buckets.per_ns;
    return (size_t)(int64_t)uavs_min(place, (double)(buckets.count - 1));
}

static int by_turn(const void *a, const void *b)
{
    return uavs_precedes(uavs_turn_of(b), a) - uavs_precedes(uavs_turn_of(a), b);
}

static void sort_bucket(struct uavs_event *events, size_t count)
{
    if (count > MOST_INSERTED) {
        qsort(events, count, sizeof *events, by_turn);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        struct uavs_event event = events[i];
        size_t place = i;
        for (; place > 0 && uavs_precedes(uavs_turn_of(&event), &events[place - 1]); place--) {
            events[place] = events[place - 1];
        }
        events[place] = event;
    }
}

/* `starts` has a zero for each bucket. */
static void sort_into(struct uavs_event *sorted, const struct uavs_event *events, size_t count,
                      struct buckets buckets, uint32_t *starts)
{
    for (size_t i = 0; i < count; i++) {
        starts[bucket_of(buckets, &events[i])]++;
    }
    for (size_t b = 1; b < buckets.count; b++) {
        starts[b] += starts[b - 1];
    }
    for (size_t i = count; i > 0; i--) {
        sorted[--starts[bucket_of(buckets, &events[i - 1])]] = events[i - 1];
    }
    for (size_t b = 0; b < buckets.count; b++) {
        size_t end = b + 1 < buckets.count ? starts[b + 1] : count;
        sort_bucket(&sorted[starts[b]], end - starts[b]);
    }
}

bool uavs_line_up(struct uavs_state *state, struct uavs_pool *heap, struct uavs_pool *line)
{
    const size_t size = sizeof(struct uavs_event);
    size_t lined = line->count, count = heap->count + lined;
    size_t for_buckets = (count / EVENTS_PER_BUCKET + 1) * sizeof(uint32_t) / size + 1;
    struct uavs_event *room = uavs_pool_extend(state, heap, lined + for_buckets);
    if (!room) {
        return false;
    }
    if (lined > 0) {
        memcpy(room, uavs_pool_records(line), lined * size);
    }
    heap->count = line->count = line->skipped = 0;
    struct uavs_event *sorted = uavs_pool_extend(state, line, count);
    struct uavs_event *events = uavs_pool_records(heap);
    if (!sorted) {
        return false;
    }
    sort_into(sorted, events, count, buckets_for(events, count), (uint32_t *)&room[lined]);

    /* At the line's end, distant timers would keep new messages out. In order, they are a heap. */
    line->count = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_timer = uavs_class_in_rank(sorted[i].rank) == UAVS_TIMER;
        *(is_timer ? &events[heap->count++] : &sorted[line->count++]) = sorted[i];
    }
    return true;
}
