#include "twin/fleet.h"

#include <stdlib.h>

static int by_arrival(const void *left, const void *right)
{
    const struct uavs_twin *a = left, *b = right;
    int order = uavs_order_of(a->track->reports[0].time_ns, b->track->reports[0].time_ns);
    order = order ? order : uavs_order_of(a->rank, b->rank);
    return order ? order : uavs_order_of(a->track - b->track, 0);
}

/* At one time: reports before events, then by priority, then the longest unheard first. */
static int by_delivery(const void *left, const void *right)
{
    const struct uavs_message_due *a = left, *b = right;
    int order = uavs_order_of(a->time_ns, b->time_ns);
    order = order ? order : uavs_order_of(a->is_event, b->is_event);
    order = order ? order : uavs_order_of(a->rank, b->rank);
    order = order ? order : uavs_order_of(b->waited_ns, a->waited_ns);
    order = order ? order : uavs_order_of(a->member, b->member);
    return order ? order : uavs_order_of((int64_t)a->index, (int64_t)b->index);
}

/* What a log says before its first position is told when the twin is generated. */
static void add_messages(struct uavs_fleet *fleet, uint32_t member)
{
    const struct uavs_track *track = fleet->twins[member].track;
    struct uavs_message_due message = {.member = member, .rank = fleet->twins[member].rank};
    int64_t first_ns = track->reports[0].time_ns;
    for (message.index = 0; message.index < track->nreports; message.index++) {
        int64_t time_ns = track->reports[message.index].time_ns;
        message.waited_ns = message.index > 0 ? time_ns - message.time_ns : INT64_MAX;
        message.time_ns = time_ns;
        fleet->timeline[fleet->nmessages++] = message;
    }
    message.is_event = true;
    message.waited_ns = 0;
    for (message.index = 0; message.index < track->nevents; message.index++) {
        int64_t time_ns = track->events[message.index].time_ns;
        message.time_ns = time_ns > first_ns ? time_ns : first_ns;
        fleet->timeline[fleet->nmessages++] = message;
    }
}

enum uavs_status uavs_fleet_schedule(struct uavs_fleet *fleet, struct uavs_arena *arena,
                                     struct uavs_error *err)
{
    size_t count = 0;
    qsort(fleet->twins, fleet->ntwins, sizeof *fleet->twins, by_arrival);
    for (size_t i = 0; i < fleet->ntwins; i++) {
        count += fleet->twins[i].track->nreports + fleet->twins[i].track->nevents;
    }
    if (!(fleet->timeline = uavs_arena_alloc(arena, count, sizeof *fleet->timeline))) {
        return uavs_no_memory(err);
    }
    for (uint32_t member = 0; member < fleet->ntwins; member++) {
        add_messages(fleet, member);
    }
    qsort(fleet->timeline, count, sizeof *fleet->timeline, by_delivery);
    return UAVS_OK;
}

enum uavs_status uavs_fleet_check(struct uavs_module *module, struct uavs_arena *arena,
                                  struct uavs_error *err)
{
    (void)arena;
    if (module->setup) {
        return UAVS_OK;
    }
    return uavs_fail(err, UAVS_EINPUT, module->where,
                     "module %s of %s has no log to follow; only a <twin> has a %s, so remove it",
                     module->id, module->system->name, module->kind->name);
}
