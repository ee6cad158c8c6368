/* Each table is a run of entries in the module's pool, sorted by key. Those that have expired stay
 * until a newcomer is entered. */
#include "autonomy/peers.h"

#include "autonomy/vocabulary.h"
#include "base/prefetch.h"
#include "engine/audit.h"
#include "engine/heap.h"
#include "worlds/latencies.h"

enum { FIRST, COUNT, ROOM, FENCES, SINCE, KNOWN_TIME, AGE_AREA, UPDATES, SUM, MIN, MAX, FIELDS };

#define WHOLE .role = UAVS_STATE, .type = UAVS_WHOLE

static const struct uavs_field fields[FIELDS] = {
    [FIRST] = {"first", "the index of its first entry", WHOLE},
    [COUNT] = {"count", "of its entries, of which some may have expired", WHOLE},
    [ROOM] = {"room", "for entries", WHOLE},
    [FENCES] = {"fences", "how many entries come before each eighth of the keys", WHOLE},
    [SINCE] = {"since", "when it was spawned, or the fork was", .role = UAVS_STATE, .unit = "ns"},
    [KNOWN_TIME] = {"known-time", "how long its former entries lasted", .role = UAVS_STATE,
                    .unit = "s"},
    [AGE_AREA] = {"age-area", "the integral of their ages", .role = UAVS_STATE, .unit = "s^2"},
    [UPDATES] = {"updates", "that it has entered", WHOLE},
    [SUM] = {"sum", "of their latencies", .role = UAVS_STATE, .unit = "ns"},
    [MIN] = {"min", "the least latency", .role = UAVS_STATE, .unit = "ns"},
    [MAX] = {"max", "the greatest latency", .role = UAVS_STATE, .unit = "ns"},
};

enum { ENTRY_POOL, HISTOGRAM_POOL };

static const struct uavs_pool_type pool_types[] = {
    [ENTRY_POOL] = {"entries of neighbours",
                    "key system member made_ns heard_ns expiry_ns x y z vx vy vz",
                    sizeof(struct uavs_peer), 1 << 24, false},
    [HISTOGRAM_POOL] = {"latency bins", "count", sizeof(int64_t), UAVS_BINS, false},
};

enum { MEAN_KNOWN, MEAN_AGE, ALL_UPDATES, MEAN_LATENCY, P95_LATENCY, MAX_LATENCY };

#define MILLISECONDS .unit = "ms", .worse = UAVS_IF_MORE

static const struct uavs_metric metrics[] = {
    [MEAN_KNOWN] = {"neighbours", .help = "how many others a member knows of, on average",
                    .worse = UAVS_IF_LESS},
    [MEAN_AGE] = {"neighbour_age_ms", .help = "the mean age of what it knows", MILLISECONDS},
    [ALL_UPDATES] = {"updates", .help = "those that freshened a table", .whole = true,
                     .worse = UAVS_IF_LESS},
    [MEAN_LATENCY] = {"update_ms", .help = "their mean latency, from end to end", MILLISECONDS},
    [P95_LATENCY] = {"update_p95_ms", .help = "its 95th percentile, within 0.4%", MILLISECONDS},
    [MAX_LATENCY] = {"update_max_ms", .help = "the greatest", MILLISECONDS},
};

struct entries {
    struct uavs_peer *begin, *end;
};

static inline struct entries entries_of(const struct uavs_self *table)
{
    if (!uavs_is(table, ROOM)) {
        return (struct entries){0};
    }
    struct uavs_peer *begin = uavs_heap_at(uavs_pool_of(table->state, table->module, ENTRY_POOL),
                                           (int64_t)uavs_get(table, FIRST));
    return (struct entries){begin, begin + (size_t)uavs_get(table, COUNT)};
}

/* Keys are hashes, so each eighth of them has few entries. A table of up to MOST_FENCED keeps where
 * each but the first begins, so that a search reads few cache lines, and known ones. */
enum { PARTS = 8, PART_SHIFT = 61, FENCE_BITS = 7, MOST_FENCED = (1 << FENCE_BITS) - 1 };

static double fences_of(struct entries all)
{
    const struct uavs_peer *peer = all.begin;
    uint64_t fences = 0;
    for (uint64_t part = 1; part < PARTS && all.end - all.begin <= MOST_FENCED; part++) {
        while (peer != all.end && peer->key >> PART_SHIFT < part) {
            peer++;
        }
        fences |= (uint64_t)(peer - all.begin) << FENCE_BITS * (part - 1);
    }
    return (double)fences;
}

/* The entries among which the key would be. */
static inline struct entries entries_near(const struct uavs_self *table, uint64_t key)
{
    struct entries all = entries_of(table);
    ptrdiff_t count = all.end - all.begin;
    if (count == 0 || count > MOST_FENCED) {
        return all;
    }
    uint64_t fences = (uint64_t)(int64_t)uavs_get(table, FENCES) << FENCE_BITS |
                      (uint64_t)count << FENCE_BITS * PARTS;
    fences >>= FENCE_BITS * (key >> PART_SHIFT);
    return (struct entries){all.begin + (fences & MOST_FENCED),
                            all.begin + (fences >> FENCE_BITS & MOST_FENCED)};
}

static struct uavs_peer *entry_for(const struct uavs_self *table, uint64_t key)
{
    for (struct entries range = entries_near(table, key); range.begin != range.end;) {
        struct uavs_peer *middle = range.begin + (range.end - range.begin) / 2;
        if (middle->key == key) {
            return middle;
        }
        range = middle->key < key ? (struct entries){middle + 1, range.end}
                                  : (struct entries){range.begin, middle};
    }
    return NULL;
}

void uavs_peer_prefetch(const struct uavs_self *table, uint64_t key)
{
    enum { MOST_ENTRIES = 8 };
    struct entries near = entries_near(table, key);
    if (near.begin != near.end && near.end - near.begin <= MOST_ENTRIES) {
        uavs_prefetch(near.begin, (size_t)(near.end - near.begin) * sizeof *near.begin);
    }
}

const struct uavs_peer *uavs_peer_find(const struct uavs_self *table, uint64_t key)
{
    const struct uavs_peer *peer = entry_for(table, key);
    return peer && table->now_ns < peer->expiry_ns ? peer : NULL;
}

const struct uavs_peer *uavs_peer_next(const struct uavs_self *table, const struct uavs_peer *after)
{
    enum { READ_AHEAD = 32 };
    struct entries all = entries_of(table);
    const struct uavs_peer *peer = after ? after + 1 : all.begin;
    if (!after && all.begin != all.end) {
        ptrdiff_t count = all.end - all.begin;
        uavs_prefetch(peer, (size_t)(count < READ_AHEAD ? count : READ_AHEAD) * sizeof *peer);
    }
    while (peer != all.end && peer->expiry_ns <= table->now_ns) {
        peer++;
    }
    return peer != all.end ? peer : NULL;
}

/* Adds the time for which an entry has counted so far, and the integral of its age. */
static void integrate(const struct uavs_self *table, const struct uavs_peer *peer, double *time_s,
                      double *area_s2)
{
    int64_t fork_ns = table->state->fork.time_ns;
    int64_t from_ns = peer->heard_ns > fork_ns ? peer->heard_ns : fork_ns;
    int64_t to_ns = peer->expiry_ns < table->now_ns ? peer->expiry_ns : table->now_ns;
    double span_s = to_ns > from_ns ? uavs_seconds(to_ns - from_ns) : 0;
    *time_s += span_s;
    *area_s2 += (uavs_seconds(from_ns - peer->made_ns) + span_s / 2) * span_s;
}

static void retire(const struct uavs_self *table, const struct uavs_peer *peer)
{
    integrate(table, peer, uavs_at(table, KNOWN_TIME, 0), uavs_at(table, AGE_AREA, 0));
}

static void drop_expired(const struct uavs_self *table)
{
    struct entries all = entries_of(table);
    size_t kept = 0;
    for (const struct uavs_peer *peer = all.begin; peer != all.end; peer++) {
        if (peer->expiry_ns <= table->now_ns) {
            retire(table, peer);
        } else {
            all.begin[kept++] = *peer;
        }
    }
    uavs_put(table, COUNT, (double)kept);
}

static bool grow(const struct uavs_self *table)
{
    struct uavs_pool *pool = uavs_pool_of(table->state, table->module, ENTRY_POOL);
    size_t room = (size_t)uavs_get(table, ROOM), larger = room ? 2 * room : 1;
    int64_t old = (int64_t)uavs_get(table, FIRST);
    int64_t new = uavs_heap_take_run(table->state, pool, larger);
    if (!new) {
        return false;
    }
    if (room > 0) {
        memcpy(uavs_heap_at(pool, new), uavs_heap_at(pool, old), room * sizeof(struct uavs_peer));
        uavs_heap_give_run(pool, old, room);
    }
    uavs_put(table, FIRST, (double)new);
    uavs_put(table, ROOM, (double)larger);
    return true;
}

/* Opens the place where this key belongs. NULL if it has failed the run. */
static struct uavs_peer *make_place(const struct uavs_self *table, uint64_t key)
{
    drop_expired(table);
    if (uavs_get(table, COUNT) == uavs_get(table, ROOM) && !grow(table)) {
        return NULL;
    }
    struct entries all = entries_of(table);
    struct uavs_peer *place = all.end;
    for (; place != all.begin && place[-1].key > key; place--) {
        *place = place[-1];
    }
    uavs_increase(table, COUNT, 1);
    return place;
}

static void count_latency(const struct uavs_self *table, int64_t latency_ns)
{
    struct uavs_pool *histogram = uavs_pool_of(table->state, table->module, HISTOGRAM_POOL);
    uavs_count_latency(table->state, histogram, latency_ns);
    double latency = (double)latency_ns;
    uavs_put(table, MIN,
             uavs_is(table, UPDATES) ? uavs_min(latency, uavs_get(table, MIN)) : latency);
    uavs_put(table, MAX, uavs_max(latency, uavs_get(table, MAX)));
    uavs_increase(table, SUM, latency);
    uavs_increase(table, UPDATES, 1);
}

void uavs_peer_learn(const struct uavs_self *table, const struct uavs_peer *update)
{
    struct uavs_peer *peer = entry_for(table, update->key);
    bool own =
        update->system == table->module->system->index && update->member == uavs_member(table);
    if (own || update->expiry_ns <= table->now_ns || (peer && peer->made_ns >= update->made_ns)) {
        return;
    }
    bool is_new = !peer;
    if (peer) {
        retire(table, peer);
    } else if (!(peer = make_place(table, update->key))) {
        return;
    }
    *peer = *update;
    peer->heard_ns = table->now_ns;
    if (is_new) {
        uavs_put(table, FENCES, fences_of(entries_of(table)));
    }
    count_latency(table, table->now_ns - update->made_ns);
}

static void start(const struct uavs_self *table)
{
    uavs_put(table, SINCE, (double)table->now_ns);
}

static void fork_counts(const struct uavs_self *table)
{
    start(table);
    uavs_pool_of(table->state, table->module, HISTOGRAM_POOL)->count = 0;
    for (int field = KNOWN_TIME; field < FIELDS; field++) {
        uavs_put(table, field, 0);
    }
}

static void measure_ages(const struct uavs_batch *batch, double *values)
{
    double member_time_s = 0, time_s = 0, area_s2 = 0;
    UAVS_EACH (table, batch) {
        member_time_s += uavs_seconds(batch->now_ns - (int64_t)uavs_get(&table, SINCE));
        time_s += uavs_get(&table, KNOWN_TIME);
        area_s2 += uavs_get(&table, AGE_AREA);
        for (struct entries rest = entries_of(&table); rest.begin != rest.end; rest.begin++) {
            integrate(&table, rest.begin, &time_s, &area_s2);
        }
    }
    values[MEAN_KNOWN] = member_time_s > 0 ? time_s / member_time_s : NAN;
    values[MEAN_AGE] = time_s > 0 ? 1e3 * area_s2 / time_s : NAN;
}

static void measure_latency(const struct uavs_batch *batch, double *values)
{
    double count = 0, sum_ns = 0, min_ns = INFINITY, max_ns = 0;
    UAVS_EACH (table, batch) {
        count += uavs_get(&table, UPDATES);
        sum_ns += uavs_get(&table, SUM);
        min_ns = uavs_is(&table, UPDATES) ? uavs_min(min_ns, uavs_get(&table, MIN)) : min_ns;
        max_ns = uavs_max(max_ns, uavs_get(&table, MAX));
    }
    const struct uavs_pool *histogram = uavs_pool_of(batch->state, batch->module, HISTOGRAM_POOL);
    struct uavs_bin bins[UAVS_BINS];
    size_t nbins = uavs_histogram_compact(uavs_pool_records(histogram), histogram->count, bins);
    values[ALL_UPDATES] = count;
    values[MEAN_LATENCY] = sum_ns / count;
    values[P95_LATENCY] = uavs_histogram_quantile_ns(bins, nbins, 0.95, min_ns, max_ns);
    values[MAX_LATENCY] = max_ns;
    for (size_t i = MEAN_LATENCY; i <= MAX_LATENCY; i++) {
        values[i] = count > 0 ? values[i] / UAVS_NS_PER_MS : NAN;
    }
}

static void measure(const struct uavs_batch *batch, double *values)
{
    measure_ages(batch, values);
    measure_latency(batch, values);
}

bool uavs_audit_peers(struct uavs_audit *audit, const struct uavs_peer *peers, size_t count)
{
    bool sound = true;
    for (size_t i = 0; sound && i < count; i++) {
        sound = uavs_audit_index(audit, &peers[i].system, audit->state->graph->nsystems) &&
                uavs_audit_past(audit, &peers[i].made_ns) &&
                uavs_audit_past(audit, &peers[i].heard_ns) &&
                uavs_audit_time(audit, &peers[i].expiry_ns);
    }
    return sound;
}

static bool audit_table(struct uavs_audit *audit, const struct uavs_self *table)
{
    double room = uavs_get(table, ROOM);
    if (!uavs_audit_field(audit, table, COUNT, 0, room) ||
        (room > 0 && !uavs_audit_claim(audit, uavs_at(table, FIRST, 0),
                                       uavs_pool_of(table->state, table->module, ENTRY_POOL),
                                       (int64_t)uavs_get(table, FIRST), (int64_t)room))) {
        return false;
    }
    struct entries all = entries_of(table);
    return uavs_audit_field(audit, table, FENCES, fences_of(all), fences_of(all)) &&
           uavs_audit_peers(audit, all.begin, (size_t)uavs_get(table, COUNT));
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_pool *pools = uavs_pool_of(batch->state, batch->module, 0);
    bool sound = uavs_audit_heap_of_runs(audit, &pools[ENTRY_POOL]) &&
                 uavs_audit_histogram(audit, &pools[HISTOGRAM_POOL]) &&
                 uavs_audit_pasts(audit, batch, SINCE);
    UAVS_EACH (table, batch) {
        sound = sound && audit_table(audit, &table);
    }
    return sound;
}

const struct uavs_kind uavs_neighbours_kind = {
    .name = "neighbours",
    .help = "what flows with <motion> or a <scene> have told an entity of the others",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .internal = true,
    .start = start,
    .fork = fork_counts,
    .measure = measure,
    .audit = audit,
};

enum uavs_status uavs_build_neighbours(struct uavs_builder *builder, struct uavs_system *system,
                                       const struct uavs_module **table)
{
    const struct uavs_kind *kind = &uavs_neighbours_kind;
    struct uavs_module *module = uavs_system_module(system, kind->name);
    if (!module || module->kind != kind) {
        UAVS_TRY(uavs_build_module(builder, system, kind->name, kind, system->where, &module));
    }
    *table = module;
    return UAVS_OK;
}
