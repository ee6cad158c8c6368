#include "worlds/radio/ends.h"

#include <stdlib.h>

#include "base/histogram.h"
#include "engine/audit.h"
#include "worlds/radio/messages.h"

enum { SENT = -1, UNDER_WAY = -2 };

struct tallies {
    struct uavs_end_tally *items;
    size_t count;
};

static int compare_ends(const struct uavs_end_tally *a, const struct uavs_end_tally *b)
{
    int64_t difference = a->side != b->side       ? a->side - b->side
                         : a->module != b->module ? a->module - b->module
                                                  : a->member - b->member;
    return (difference > 0) - (difference < 0);
}

static int compare_keys(const struct uavs_end_tally *a, const struct uavs_end_tally *b)
{
    int64_t difference = a->bin != b->bin ? a->bin - b->bin : a->until_ns - b->until_ns;
    int order = compare_ends(a, b);
    return order ? order : (difference > 0) - (difference < 0);
}

/* By sum too, so that sums are added in one order whatever the C library. */
static int compare_tallies(const void *first, const void *second)
{
    const struct uavs_end_tally *a = first;
    const struct uavs_end_tally *b = second;
    int order = compare_keys(a, b);
    return order ? order : (a->sum_ns > b->sum_ns) - (a->sum_ns < b->sum_ns);
}

/* Gives the number that is left. */
static size_t merge(struct uavs_end_tally *tallies, size_t count, int64_t now_ns)
{
    for (size_t i = 0; i < count; i++) {
        tallies[i].until_ns = tallies[i].until_ns < now_ns ? -1 : tallies[i].until_ns;
    }
    qsort(tallies, count, sizeof *tallies, compare_tallies);
    struct uavs_end_tally *last = tallies;
    for (const struct uavs_end_tally *next = tallies + 1; next < tallies + count; next++) {
        if (compare_keys(last, next) != 0) {
            *++last = *next;
            continue;
        }
        last->copies += next->copies;
        last->marked += next->marked;
        last->sum_ns += next->sum_ns;
        last->min_ns = uavs_min(last->min_ns, next->min_ns);
        last->max_ns = uavs_max(last->max_ns, next->max_ns);
    }
    return (size_t)(last - tallies) + 1;
}

static bool keeps(const struct uavs_self *flow, enum uavs_flow_side side)
{
    return (int)uavs_setting(flow->module, FLOW_KEEP) & (1 << side);
}

static struct uavs_end_tally at_end(struct uavs_end_tally tally, enum uavs_flow_side side,
                                    struct uavs_address address)
{
    tally.side = side;
    tally.module = address.module;
    tally.member = address.handle.member;
    return tally;
}

typedef bool tally_taker(const struct uavs_self *flow, void *context, struct uavs_end_tally tally);

/* Gives `take` the tally of one copy for each end of each of the message's copies. */
static bool spread(const struct uavs_self *flow, const struct uavs_message *message,
                   struct uavs_end_tally tally, tally_taker *take, void *context)
{
    bool taken = true;
    if (keeps(flow, UAVS_SENDER)) {
        struct uavs_end_tally all = at_end(tally, UAVS_SENDER, message->from);
        all.copies *= (double)message->copies;
        all.marked *= (double)message->copies;
        taken = take(flow, context, all);
    }
    if (keeps(flow, UAVS_RECEIVER) && message->to.module != UAVS_EVERYONE) {
        taken &= take(flow, context, at_end(tally, UAVS_RECEIVER, message->to));
    } else if (keeps(flow, UAVS_RECEIVER)) {
        const struct uavs_flow_setup *route = flow->module->setup;
        struct uavs_net net = uavs_net_of(flow->state, route->radio);
        for (struct uavs_audience audience = {0};
             uavs_audience_next(flow->state, message, &audience);) {
            if (uavs_message_awaited(&net, message, uavs_antenna_of(net.state, audience.address))) {
                taken &= take(flow, context, at_end(tally, UAVS_RECEIVER, audience.address));
            }
        }
    }
    return taken;
}

static bool keep(const struct uavs_self *flow, void *context, struct uavs_end_tally tally)
{
    (void)context;
    enum { SLACK = 1024 };
    struct uavs_pool *pool = uavs_pool_of(flow->state, flow->module, FLOW_ENDS_POOL);
    if ((double)pool->count >= 2 * uavs_get(flow, FLOW_MERGED) + SLACK) {
        pool->count = merge(uavs_pool_records(pool), pool->count, flow->now_ns);
        uavs_put(flow, FLOW_MERGED, (double)pool->count);
    }
    struct uavs_end_tally *added = uavs_pool_extend(flow->state, pool, 1);
    if (added) {
        *added = tally;
    }
    return added;
}

void uavs_ends_sent(const struct uavs_self *flow, const struct uavs_message *message,
                    int64_t deadline_ns)
{
    struct uavs_end_tally tally = {
        .bin = SENT, .until_ns = deadline_ns, .copies = 1, .marked = deadline_ns >= 0};
    spread(flow, message, tally, keep, NULL);
}

void uavs_ends_delivered(const struct uavs_self *flow, const struct uavs_message *message,
                         int64_t latency_ns, int64_t deadline_ns)
{
    struct uavs_end_tally tally = {.bin = uavs_bin_of(latency_ns),
                                   .until_ns = deadline_ns,
                                   .copies = 1,
                                   .marked = deadline_ns >= 0};
    tally.sum_ns = tally.min_ns = tally.max_ns = (double)latency_ns;
    spread(flow, message, tally, keep, NULL);
}

struct listing {
    struct uavs_arena *arena;
    struct tallies tallies;
};

static bool list(const struct uavs_self *flow, void *context, struct uavs_end_tally tally)
{
    (void)flow;
    struct listing *listing = context;
    struct uavs_end_tally *added =
        UAVS_APPEND(listing->arena, listing->tallies.items, listing->tallies.count);
    if (added) {
        *added = tally;
    }
    return added;
}

/* `bins` has room for the tallies. */
static void sum_up(struct tallies tallies, struct uavs_bin *bins, struct uavs_end *end)
{
    double *figures = end->figures;
    size_t nbins = 0;
    figures[UAVS_FLOW_MIN] = figures[UAVS_FLOW_MAX] = NAN;
    for (const struct uavs_end_tally *t = tallies.items; t < tallies.items + tallies.count; t++) {
        double marked = t->until_ns < 0 ? t->marked : 0;
        if (t->bin < 0) {
            figures[t->bin == SENT ? UAVS_FLOW_SENT : UAVS_FLOW_IN_FLIGHT] += t->copies;
            figures[UAVS_FLOW_DUE] += marked;
            continue;
        }
        if (nbins == 0 || bins[nbins - 1].bin != t->bin) {
            bins[nbins++] = (struct uavs_bin){.bin = (uint32_t)t->bin};
        }
        bins[nbins - 1].count += (uint64_t)t->copies;
        figures[UAVS_FLOW_DELIVERED] += t->copies;
        figures[UAVS_FLOW_ON_TIME] += marked;
        figures[UAVS_FLOW_MEAN] += t->sum_ns;
        figures[UAVS_FLOW_MIN] = fmin(figures[UAVS_FLOW_MIN], t->min_ns / UAVS_NS_PER_MS);
        figures[UAVS_FLOW_MAX] = fmax(figures[UAVS_FLOW_MAX], t->max_ns / UAVS_NS_PER_MS);
    }
    figures[UAVS_FLOW_LOST] =
        figures[UAVS_FLOW_SENT] - figures[UAVS_FLOW_DELIVERED] - figures[UAVS_FLOW_IN_FLIGHT];
    figures[UAVS_FLOW_ON_TIME] /= figures[UAVS_FLOW_DUE];
    figures[UAVS_FLOW_MEAN] =
        figures[UAVS_FLOW_MEAN] / figures[UAVS_FLOW_DELIVERED] / UAVS_NS_PER_MS;
    end->latencies = (struct uavs_latencies){bins, nbins};
}

static bool add_end(const struct uavs_self *flow, struct tallies tallies, struct uavs_arena *arena,
                    struct uavs_ends *ends)
{
    const struct uavs_system *system = flow->state->graph->modules[tallies.items->module]->system;
    const char *name =
        uavs_arena_text(arena, uavs_member_name(system, (uint32_t)tallies.items->member).text);
    struct uavs_bin *bins = uavs_arena_alloc(arena, tallies.count, sizeof *bins);
    struct uavs_end *end = name && bins ? UAVS_APPEND(arena, ends->items, ends->count) : NULL;
    if (end) {
        *end = (struct uavs_end){flow->module->system->name,
                                 (enum uavs_flow_side)tallies.items->side, .name = name};
        sum_up(tallies, bins, end);
    }
    return end;
}

bool uavs_ends_measure(const struct uavs_self *flow, struct uavs_arena *arena,
                       struct uavs_ends *ends)
{
    const struct uavs_pool *pool = uavs_pool_of(flow->state, flow->module, FLOW_ENDS_POOL);
    if (pool->count == 0) {
        return true;
    }
    struct listing listing = {.arena = arena};
    bool listed = true;
    for (size_t i = 0; i < pool->count; i++) {
        listed &= list(flow, &listing, ((struct uavs_end_tally *)uavs_pool_records(pool))[i]);
    }
    struct uavs_end_tally under_way = {.bin = UNDER_WAY, .copies = 1};
    for (const struct uavs_message *message = NULL;
         (message = uavs_flow_under_way(flow, message));) {
        listed &= spread(flow, message, under_way, list, &listing);
    }
    struct uavs_end_tally *all = listing.tallies.items;
    size_t count = listed ? merge(all, listing.tallies.count, flow->now_ns) : 0;
    for (size_t first = 0, end = 0; listed && first < count; first = end) {
        while (end < count && compare_ends(&all[first], &all[end]) == 0) {
            end++;
        }
        listed = add_end(flow, (struct tallies){all + first, end - first}, arena, ends);
    }
    return listed;
}

bool uavs_ends_audit(struct uavs_audit *audit, const struct uavs_self *flow)
{
    const struct uavs_pool *pool = uavs_pool_of(flow->state, flow->module, FLOW_ENDS_POOL);
    const struct uavs_end_tally *tallies = uavs_pool_records(pool);
    bool sound = uavs_audit_field(audit, flow, FLOW_MERGED, 0, (double)pool->count);
    for (size_t i = 0; sound && i < pool->count; i++) {
        const struct uavs_end_tally *tally = &tallies[i];
        sound = uavs_audit_within(audit, &tally->side, UAVS_SENDER, UAVS_RECEIVER) &&
                uavs_audit_index(audit, &tally->module, flow->state->graph->nmodules) &&
                uavs_audit_count(audit, &tally->member) &&
                uavs_audit_within(audit, &tally->bin, SENT, UAVS_BINS - 1) &&
                uavs_audit_time(audit, &tally->until_ns) &&
                uavs_audit_real(audit, &tally->copies, 0, UAVS_MOST_COUNT);
    }
    return sound;
}
