/* The latency table: of each flow, or of each of its senders or receivers. */
#include <math.h>
#include <string.h>

#include "analysis/latency.h"
#include "analysis/sample/keys.h"
#include "analysis/tables.h"

/* A flow's pools, by group and then by part. */
struct pooled {
    struct uavs_traffic traffic;
    struct uavs_latency_pool *pools;
};

static void add_columns(struct uavs_table *table, const struct uavs_sample *sample,
                        struct uavs_heading *headings, struct uavs_digits *names)
{
    static const struct uavs_heading figures[] = {
        {"runs", .show = UAVS_SHOW_EXACT},      {"sent", .show = UAVS_SHOW_EXACT},
        {"delivered", .show = UAVS_SHOW_EXACT}, {"lost", .show = UAVS_SHOW_EXACT},
        {"in_flight", .show = UAVS_SHOW_EXACT}, {"on_time", .show = UAVS_SHOW_INTERVAL},
        {"min_ms", .show = UAVS_SHOW_ROUNDED},  {"mean_ms", .show = UAVS_SHOW_INTERVAL},
    };
    size_t count = 0;
    headings[count++] = (struct uavs_heading){"flow", .key = true};
    if (sample->side) {
        headings[count++] = (struct uavs_heading){sample->side, .key = true};
    }
    memcpy(&headings[count], figures, sizeof figures);
    count += UAVS_COUNT(figures);
    struct uavs_quantiles quantiles = uavs_sample_quantiles(sample);
    for (size_t q = 0; q < quantiles.count; q++) {
        names[q] = uavs_quantile_name(quantiles.shares[q]);
        headings[count++] = (struct uavs_heading){names[q].text, .show = UAVS_SHOW_INTERVAL};
    }
    headings[count++] = (struct uavs_heading){"max_ms", .show = UAVS_SHOW_ROUNDED};
    uavs_keyed_columns(table, sample, headings, count);
}

static void add_figures(struct uavs_table *table, const struct uavs_latency_pool *pool)
{
    const struct uavs_latency *latency = &pool->total;
    uavs_table_number(table, latency->runs);
    uavs_table_number(table, latency->sent);
    uavs_table_number(table, latency->delivered);
    uavs_table_number(table, latency->lost);
    uavs_table_number(table, latency->in_flight);
    uavs_table_estimate(table, latency->on_time);
    uavs_table_number(table, latency->min_ms);
    uavs_table_estimate(table, latency->mean_ms);
    for (size_t q = 0; q < pool->quantiles.count; q++) {
        uavs_table_estimate(table, latency->quantiles_ms[q]);
    }
    uavs_table_number(table, latency->max_ms);
}

static void add_rows(struct uavs_table *table, const struct uavs_sample *sample, size_t group,
                     const struct pooled *flow)
{
    size_t nparts = uavs_traffic_parts(&flow->traffic);
    for (size_t part = 0; part < nparts; part++) {
        const struct uavs_latency_pool *pool = &flow->pools[group * nparts + part];
        if (pool->total.present) {
            uavs_keyed_row(table, sample, &sample->groups[group]);
            uavs_table_text(table, flow->traffic.flow);
            if (flow->traffic.ends.items) {
                uavs_table_text(table, flow->traffic.ends.items[part]);
            }
            add_figures(table, pool);
        }
    }
}

static void warn_of_shortage(const struct uavs_sample *sample, const struct pooled *flow,
                             struct uavs_error *err)
{
    double fewest = INFINITY;
    for (size_t i = 0; i < sample->ngroups * uavs_traffic_parts(&flow->traffic); i++) {
        double delivered = flow->pools[i].total.delivered;
        fewest = delivered > 0 ? fmin(fewest, delivered) : fewest;
    }
    struct uavs_quantiles quantiles = uavs_sample_quantiles(sample);
    for (size_t q = 0; q < quantiles.count; q++) {
        struct uavs_text text = {0};
        uavs_explain_shortage(&text, flow->traffic.flow, quantiles.shares[q], fewest,
                              sample->confidence);
        if (text.length > 0) {
            uavs_warn(err, UAVS_NOWHERE, "%s; fly more or longer runs", uavs_text_of(&text));
        }
        uavs_text_free(&text);
    }
}

/* Flows that keep nothing of the side are left out with a warning, or an error if all are. */
static enum uavs_status find_ends(struct uavs_sample *sample, struct pooled *flows,
                                  struct uavs_error *err)
{
    bool any = false;
    for (size_t i = 0; i < sample->flows.count; i++) {
        UAVS_TRY(uavs_traffic_find_ends(sample, &flows[i].traffic, err));
        any |= flows[i].traffic.ends.count > 0;
    }
    for (size_t i = 0; i < sample->flows.count; i++) {
        if (flows[i].traffic.ends.count == 0) {
            const char *flow = flows[i].traffic.flow;
            uavs_error_add(err, any, UAVS_IN_FILE(sample->sources->results->source),
                           "flow %s has nothing stored by %s; run it with keep=\"%s\" on its "
                           "<flow>, or with --set %s.keep=%s",
                           flow, sample->side, sample->side, flow, sample->side);
        }
    }
    return any ? UAVS_OK : UAVS_EINPUT;
}

enum uavs_status uavs_tabulate_latency(struct uavs_sample *sample, struct uavs_table *table,
                                       struct uavs_error *err)
{
    enum { OTHER_COLUMNS = 11 };
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_FLOW, err));
    struct uavs_arena *arena = &sample->arena;
    struct uavs_quantiles quantiles = uavs_sample_quantiles(sample);
    struct pooled *flows = uavs_arena_alloc(arena, sample->flows.count, sizeof *flows);
    struct uavs_digits *names = uavs_arena_alloc(arena, quantiles.count, sizeof *names);
    struct uavs_heading *headings =
        uavs_arena_alloc(arena, OTHER_COLUMNS + quantiles.count, sizeof *headings);
    if (!flows || !names || !headings) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < sample->flows.count; i++) {
        flows[i].traffic = (struct uavs_traffic){sample->flows.items[i], .side = sample->side};
    }
    UAVS_TRY(sample->side ? find_ends(sample, flows, err) : UAVS_OK);
    for (size_t i = 0; i < sample->flows.count; i++) {
        UAVS_TRY(uavs_traffic_pool(sample, &flows[i].traffic, quantiles, &flows[i].pools, err));
        warn_of_shortage(sample, &flows[i], err);
    }
    add_columns(table, sample, headings, names);
    for (size_t group = 0; group < sample->ngroups; group++) {
        for (size_t i = 0; i < sample->flows.count; i++) {
            add_rows(table, sample, group, &flows[i]);
        }
    }
    return UAVS_OK;
}
