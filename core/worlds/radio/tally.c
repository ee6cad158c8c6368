/* The world that counts one flow's messages, and its metrics. */
#include "engine/audit.h"
#include "worlds/latencies.h"
#include "worlds/radio/ends.h"
#include "worlds/vocabulary.h"

/* A message whose deadline may be still to come. It counts towards on_time only once that has
 * passed, however early it arrives: else the end of a run would favour the quick. */
struct recent {
    int64_t deadline_ns;
    int64_t copies;
    int64_t on_time;
};

static const struct uavs_pool_type pool_types[] = {
    [FLOW_HISTOGRAM_POOL] = {"latency bins", "count", sizeof(int64_t), UAVS_BINS, false},
    [FLOW_RECENT_POOL] = {"messages within their deadline", "deadline_ns copies on_time",
                          sizeof(struct recent), 1 << 26, false},
    [FLOW_ENDS_POOL] = {"tallies of senders and receivers",
                        "side module member bin until_ns copies marked sum_ns min_ns max_ns",
                        sizeof(struct uavs_end_tally), 1 << 25, false},
};

enum { SENT, DELIVERED, LOST, IN_FLIGHT, DUE, ON_TIME, MIN, MEAN, P50, P95, P99, MAX, LOST_BY };
enum { HOPS = LOST_BY + UAVS_CAUSES - 1, RETRIES, REORDERED, THROUGHPUT, AGE, METRICS };

#define COUNT .whole = true, .worse = UAVS_IF_MORE

static const struct uavs_metric metrics[METRICS] = {
    [SENT] = {"sent", .help = "messages, counted once for each intended receiver", .whole = true},
    [DELIVERED] = {"delivered", .help = "those that arrived", .whole = true, .worse = UAVS_IF_LESS},
    [LOST] = {"lost", .help = "those that never will", .whole = true, .worse = UAVS_IF_MORE},
    [IN_FLIGHT] = {"in_flight", .help = "those still queued or under way at the end", .whole = true,
                   .worse = UAVS_IF_MORE},
    [DUE] = {"due", .help = "those whose deadline fell inside the run", .whole = true},
    [ON_TIME] = {"on_time", .help = "the share of the due that arrived by their deadline",
                 .share = true, .worse = UAVS_IF_LESS},
    [MIN] = {"min_ms", .unit = "ms", .help = "the least latency", .worse = UAVS_IF_MORE},
    [MEAN] = {"mean_ms", .unit = "ms", .help = "the mean latency of the delivered",
              .worse = UAVS_IF_MORE},
    [P50] = {"p50_ms", .unit = "ms", .help = "its median, within 0.4%", .worse = UAVS_IF_MORE},
    [P95] = {"p95_ms", .unit = "ms", .help = "its 95th percentile, within 0.4%",
             .worse = UAVS_IF_MORE},
    [P99] = {"p99_ms", .unit = "ms", .help = "its 99th percentile, within 0.4%",
             .worse = UAVS_IF_MORE},
    [MAX] = {"max_ms", .unit = "ms", .help = "the greatest latency", .worse = UAVS_IF_MORE},
    [LOST_BY] = {"lost_range", .help = "the lost whose signal was too weak to notice", COUNT},
    {"lost_error", .help = "those lost to noise, or to the radio's loss", COUNT},
    {"lost_collision", .help = "those lost to another transmission", COUNT},
    {"lost_queue", .help = "those that a full queue dropped", COUNT},
    {"lost_no_route", .help = "those that found no way", COUNT},
    {"lost_down", .help = "those lost with an antenna or a link that was down", COUNT},
    [HOPS] = {"hops", .help = "the mean hops of the delivered", .worse = UAVS_IF_MORE},
    [RETRIES] = {"retries", .help = "repeated frames and segments", COUNT},
    [REORDERED] = {"reordered", .help = "the delivered that a later message had overtaken", COUNT},
    [THROUGHPUT] = {"throughput_bps", .unit = "bit/s", .help = "of the delivered, while active",
                    .worse = UAVS_IF_LESS},
    [AGE] = {"age_ms", .unit = "ms",
             .help = "the mean age of the freshest message that a receiver has from a sender",
             .worse = UAVS_IF_MORE},
};

static struct uavs_pool *recent_of(const struct uavs_self *flow)
{
    return uavs_pool_of(flow->state, flow->module, FLOW_RECENT_POOL);
}

int64_t uavs_tally_number(const struct uavs_self *flow)
{
    return (int64_t)uavs_get(flow, FLOW_RETIRED) + (int64_t)recent_of(flow)->count;
}

/* Adds up the recent messages whose deadline has passed, and returns how many they are. */
static inline size_t count_due(const struct uavs_self *flow, double *due, double *on_time)
{
    const struct recent *recent = uavs_pool_records(recent_of(flow));
    size_t count = 0;
    for (; count < recent_of(flow)->count && recent[count].deadline_ns < flow->now_ns; count++) {
        *due += (double)recent[count].copies;
        *on_time += (double)recent[count].on_time;
    }
    return count;
}

static bool counts(const struct uavs_self *flow, const struct uavs_message *message)
{
    return message->sent_ns >= uavs_ns(uavs_setting(flow->module, FLOW_WARMUP));
}

static bool keeps_ends(const struct uavs_self *flow)
{
    return uavs_setting(flow->module, FLOW_KEEP) != 0;
}

void uavs_tally_sent(const struct uavs_net *net, const struct uavs_message *message)
{
    const struct uavs_self world = uavs_flow_of(net, message->flow), *flow = &world;
    size_t passed = count_due(flow, uavs_at(flow, FLOW_DUE, 0), uavs_at(flow, FLOW_ON_TIME, 0));
    uavs_pool_drop_front(recent_of(flow), passed);
    uavs_increase(flow, FLOW_RETIRED, (double)passed);
    bool counted = counts(flow, message);
    int64_t deadline_ns = counted && uavs_is(flow, FLOW_DEADLINE)
                              ? flow->now_ns + uavs_ns(uavs_get(flow, FLOW_DEADLINE))
                              : -1;
    uavs_increase(flow, FLOW_SENT, counted ? (double)message->copies : 0);
    if (counted && keeps_ends(flow)) {
        uavs_ends_sent(flow, message, deadline_ns);
    }
    if (deadline_ns < 0) {
        uavs_increase(flow, FLOW_RETIRED, 1);
        return;
    }
    struct recent *recent = uavs_pool_append(flow->state, recent_of(flow), sizeof *recent);
    if (recent) {
        *recent = (struct recent){deadline_ns, message->copies, 0};
    }
}

static void record_latency(const struct uavs_self *flow, int64_t latency_ns)
{
    struct uavs_pool *histogram = uavs_pool_of(flow->state, flow->module, FLOW_HISTOGRAM_POOL);
    uavs_count_latency(flow->state, histogram, latency_ns);
    double latency = (double)latency_ns;
    bool first = !uavs_is(flow, FLOW_DELIVERED);
    uavs_put(flow, FLOW_MIN, first ? latency : uavs_min(latency, uavs_get(flow, FLOW_MIN)));
    uavs_put(flow, FLOW_MAX, uavs_max(latency, uavs_get(flow, FLOW_MAX)));
    uavs_increase(flow, FLOW_SUM, latency);
    uavs_increase(flow, FLOW_DELIVERED, 1);
}

/* Ages all grow by a second each second, so only their sum is kept. */
static inline void integrate_ages(const struct uavs_self *flow, double *area_s2,
                                  double *pair_time_s)
{
    double passed_s = uavs_seconds(flow->now_ns) - uavs_get(flow, FLOW_AGED);
    double growth_s = uavs_get(flow, FLOW_PAIRS) * passed_s;
    *area_s2 =
        uavs_get(flow, FLOW_AGE_AREA) + (uavs_get(flow, FLOW_AGES) + growth_s / 2) * passed_s;
    *pair_time_s = uavs_get(flow, FLOW_PAIR_TIME) + growth_s;
}

static inline void age_until_now(const struct uavs_self *flow)
{
    double now_s = uavs_seconds(flow->now_ns);
    integrate_ages(flow, uavs_at(flow, FLOW_AGE_AREA, 0), uavs_at(flow, FLOW_PAIR_TIME, 0));
    uavs_increase(flow, FLOW_AGES,
                  uavs_get(flow, FLOW_PAIRS) * (now_s - uavs_get(flow, FLOW_AGED)));
    uavs_put(flow, FLOW_AGED, now_s);
}

static void refresh(const struct uavs_net *net, const struct uavs_self *flow,
                    const struct uavs_message *message, int64_t antenna)
{
    struct uavs_note *freshest = uavs_note_enter(
        net, &uavs_antenna_at(net, message->source)->freshest, uavs_key(message->flow, antenna));
    if (!freshest) {
        return;
    }
    if (message->sent_ns < freshest->value) {
        uavs_increase(flow, FLOW_REORDERED, 1);
        return;
    }
    age_until_now(flow);
    bool first = freshest->more++ == 0;
    uavs_increase(flow, FLOW_PAIRS, first);
    uavs_increase(flow, FLOW_AGES,
                  uavs_seconds((first ? flow->now_ns : freshest->value) - message->sent_ns));
    freshest->value = message->sent_ns;
}

void uavs_tally_delivered(const struct uavs_net *net, const struct uavs_message *message,
                          struct uavs_address to, const struct uavs_arrival *arrival)
{
    struct uavs_self flow = uavs_flow_of(net, message->flow);
    if (!counts(&flow, message)) {
        return;
    }
    refresh(net, &flow, message, arrival->antenna);
    flow.now_ns += arrival->lag_ns;
    record_latency(&flow, flow.now_ns - message->sent_ns);
    uavs_increase(&flow, FLOW_HOPS_MADE, (double)arrival->hops);
    uavs_increase(&flow, FLOW_BYTES, (double)message->size_bytes);
    uavs_put(&flow, FLOW_LAST_DELIVERY, uavs_seconds(net->now_ns));

    struct recent *recent = uavs_pool_records(recent_of(&flow));
    int64_t place = message->number - (int64_t)uavs_get(&flow, FLOW_RETIRED);
    bool on_time = place >= 0 && flow.now_ns <= recent[place].deadline_ns;
    if (on_time) {
        recent[place].on_time++;
    }
    if (keeps_ends(&flow)) {
        struct uavs_message copy = *message;
        copy.copies = 1;
        copy.to = to;
        int64_t latency_ns = flow.now_ns - message->sent_ns;
        flow.now_ns = net->now_ns;
        uavs_ends_delivered(&flow, &copy, latency_ns, on_time ? recent[place].deadline_ns : -1);
    }
}

void uavs_tally_lost(const struct uavs_net *net, const struct uavs_message *message, int64_t copies,
                     enum uavs_cause cause)
{
    struct uavs_self flow = uavs_flow_of(net, message->flow);
    *uavs_at(&flow, FLOW_LOST, cause - 1) += counts(&flow, message) ? (double)copies : 0;
}

void uavs_tally_retry(const struct uavs_net *net, const struct uavs_message *message)
{
    struct uavs_self flow = uavs_flow_of(net, message->flow);
    uavs_increase(&flow, FLOW_RETRIES, counts(&flow, message));
}

const struct uavs_message *uavs_flow_under_way(const struct uavs_self *flow,
                                               const struct uavs_message *after)
{
    const struct uavs_flow_setup *route = flow->module->setup;
    const struct uavs_pool *pool = uavs_pool_of(flow->state, route->radio, RADIO_MESSAGES);
    const struct uavs_message *messages = uavs_pool_records(pool);
    for (size_t i = after ? (size_t)(after - messages) + 1 : 0; i < pool->count; i++) {
        if (messages[i].copies > 0 && messages[i].flow == flow->module->index &&
            counts(flow, &messages[i])) {
            return &messages[i];
        }
    }
    return NULL;
}

/* Counted from the messages themselves, so that sent = delivered + lost + in flight is a test. */
static double count_in_flight(const struct uavs_self *flow)
{
    int64_t copies = 0;
    for (const struct uavs_message *message = NULL;
         (message = uavs_flow_under_way(flow, message));) {
        copies += message->copies;
    }
    return (double)copies;
}

/* What is in flight at the fork counts as sent, but only later messages can be on time. */
static void fork_counts(const struct uavs_self *flow)
{
    age_until_now(flow);
    uavs_put(flow, FLOW_RETIRED, (double)uavs_tally_number(flow));
    recent_of(flow)->count = 0;
    uavs_pool_of(flow->state, flow->module, FLOW_HISTOGRAM_POOL)->count = 0;
    uavs_pool_of(flow->state, flow->module, FLOW_ENDS_POOL)->count = 0;
    for (int field = FLOW_SENT; field < FLOW_FIELDS; field++) {
        for (size_t i = 0; i < uavs_field_width(&uavs_flow_fields[field]); i++) {
            *uavs_at(flow, field, i) = 0;
        }
    }
    uavs_put(flow, FLOW_SENT, count_in_flight(flow));
    for (const struct uavs_message *message = NULL;
         (message = uavs_flow_under_way(flow, message));) {
        uavs_ends_sent(flow, message, -1);
    }
}

static double ratio(double amount, double whole)
{
    return whole > 0 ? amount / whole : NAN;
}

/* A flow that has stopped is active until its queues have drained. Orders keep their own times. */
static double active_s(const struct uavs_self *flow)
{
    double from_s =
        uavs_max(uavs_setting(flow->module, FLOW_WARMUP), uavs_seconds(flow->state->fork.time_ns));
    double to_s = uavs_seconds(flow->now_ns);
    const struct uavs_flow_setup *route = flow->module->setup;
    if (!route->has_orders) {
        from_s = uavs_max(from_s, uavs_get(flow, FLOW_START));
    }
    if (uavs_is(flow, FLOW_STOP)) {
        to_s = uavs_clamp(uavs_get(flow, FLOW_STOP), uavs_get(flow, FLOW_LAST_DELIVERY), to_s);
    }
    return to_s - from_s;
}

static void measure_network(const struct uavs_self *flow, double *values)
{
    values[LOST] = 0;
    for (size_t i = 0; i + 1 < UAVS_CAUSES; i++) {
        values[LOST] += values[LOST_BY + i] = *uavs_at(flow, FLOW_LOST, i);
    }
    values[HOPS] = ratio(uavs_get(flow, FLOW_HOPS_MADE), values[DELIVERED]);
    values[RETRIES] = uavs_get(flow, FLOW_RETRIES);
    values[REORDERED] = uavs_get(flow, FLOW_REORDERED);
    values[THROUGHPUT] = ratio(8 * uavs_get(flow, FLOW_BYTES), active_s(flow));
    double area_s2, pair_time_s;
    integrate_ages(flow, &area_s2, &pair_time_s);
    values[AGE] = 1e3 * ratio(area_s2, pair_time_s);
}

static void measure_latency(const struct uavs_self *flow, double *values)
{
    static const double shares[] = {[P50] = 0.5, [P95] = 0.95, [P99] = 0.99};
    const struct uavs_pool *histogram =
        uavs_pool_of(flow->state, flow->module, FLOW_HISTOGRAM_POOL);
    struct uavs_bin bins[UAVS_BINS];
    size_t nbins = uavs_histogram_compact(uavs_pool_records(histogram), histogram->count, bins);
    values[MIN] = uavs_get(flow, FLOW_MIN);
    values[MAX] = uavs_get(flow, FLOW_MAX);
    values[MEAN] = uavs_get(flow, FLOW_SUM) / values[DELIVERED];
    for (size_t i = P50; i <= P99; i++) {
        values[i] = uavs_histogram_quantile_ns(bins, nbins, shares[i], values[MIN], values[MAX]);
    }
    for (size_t i = MIN; i <= MAX; i++) {
        values[i] = nbins > 0 ? values[i] / UAVS_NS_PER_MS : NAN;
    }
}

static void measure(const struct uavs_batch *batch, double *values)
{
    struct uavs_self flow = uavs_world_self(batch->state, batch->module);
    values[SENT] = uavs_get(&flow, FLOW_SENT);
    values[DELIVERED] = uavs_get(&flow, FLOW_DELIVERED);
    values[IN_FLIGHT] = count_in_flight(&flow);
    values[DUE] = uavs_get(&flow, FLOW_DUE);
    values[ON_TIME] = uavs_get(&flow, FLOW_ON_TIME);
    count_due(&flow, &values[DUE], &values[ON_TIME]);
    values[ON_TIME] = ratio(values[ON_TIME], values[DUE]);
    measure_latency(&flow, values);
    measure_network(&flow, values);
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    struct uavs_self flow = uavs_world_self(batch->state, batch->module);
    const struct recent *recent = uavs_pool_records(recent_of(&flow));
    bool sound =
        uavs_audit_histogram(audit, uavs_pool_of(flow.state, flow.module, FLOW_HISTOGRAM_POOL));
    for (size_t i = 0; sound && i < recent_of(&flow)->count; i++) {
        sound = uavs_audit_count(audit, &recent[i].on_time);
    }
    return sound && uavs_ends_audit(audit, &flow);
}

const struct uavs_kind uavs_flow_kind = {
    .name = "traffic",
    .help = "the world that counts one flow's messages and their latencies",
    UAVS_FIELDS(uavs_flow_fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .is_world = true,
    .internal = true,
    .tune = uavs_flow_tune,
    .fork = fork_counts,
    .measure = measure,
    .latency = &pool_types[FLOW_HISTOGRAM_POOL],
    .ends = uavs_ends_measure,
    .audit = audit,
};
