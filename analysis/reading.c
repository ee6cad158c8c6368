/* Reads a gauge in each group, and in each of the group's replicates. */
#include <math.h>
#include <string.h>

#include "analysis/delays.h"
#include "analysis/estimators/ranks.h"
#include "analysis/gauge.h"
#include "analysis/latency.h"
#include "analysis/metrics.h"

static struct uavs_quantiles quantiles_of(const struct uavs_gauge *gauge)
{
    return (struct uavs_quantiles){&gauge->quantile, gauge->kind == UAVS_GAUGE_QUANTILE};
}

static struct uavs_reading read_pool(const struct uavs_gauge *gauge,
                                     const struct uavs_latency_pool *pool, double confidence)
{
    const struct uavs_latency *total = &pool->total;
    struct uavs_reading reading = {total->present, total->mean_ms, pool->mean_ms.runs,
                                   .count = total->delivered};
    reading.undelivered = 1 - total->delivered / total->sent;
    if (gauge->kind == UAVS_GAUGE_ON_TIME) {
        reading = (struct uavs_reading){total->present, total->on_time, pool->on_time.runs,
                                        .count = pool->on_time.denominator};
        reading.resolution = (pool->perhaps_on_time - pool->surely_on_time) / fmax(total->sent, 1);
    } else if (gauge->kind == UAVS_GAUGE_QUANTILE) {
        struct uavs_span span = uavs_latency_span(total, pool->cuts->bin);
        reading.estimate = *total->quantiles_ms;
        reading.needed = uavs_quantile_needs(gauge->quantile, confidence);
        reading.resolution =
            fmax(reading.estimate.value - span.from_ms, span.to_ms - reading.estimate.value);
    } else if (gauge->kind != UAVS_GAUGE_LATENCY) {
        double extreme_ms = gauge->kind == UAVS_GAUGE_LEAST ? total->min_ms : total->max_ms;
        reading.estimate = (struct uavs_estimate){extreme_ms, extreme_ms, extreme_ms};
    }
    return reading;
}

static enum uavs_status pool_gauge(struct uavs_sample *sample, const struct uavs_gauge *gauge,
                                   struct uavs_latency_pool **pools, struct uavs_error *err)
{
    if (gauge->stage) {
        return uavs_delays_pool(sample, gauge->stage, quantiles_of(gauge), pools, err);
    }
    struct uavs_traffic traffic = {.flow = gauge->flow};
    return uavs_traffic_pool(sample, &traffic, quantiles_of(gauge), pools, err);
}

enum uavs_status uavs_gauge_read(struct uavs_sample *sample, const struct uavs_gauge *gauge,
                                 struct uavs_reading **readings, struct uavs_error *err)
{
    if (!(*readings = uavs_arena_alloc(&sample->arena, sample->ngroups, sizeof **readings))) {
        return uavs_no_memory(err);
    }
    if (gauge->flow || gauge->stage) {
        struct uavs_latency_pool *pools;
        UAVS_TRY(pool_gauge(sample, gauge, &pools, err));
        for (size_t group = 0; group < sample->ngroups; group++) {
            (*readings)[group] = read_pool(gauge, &pools[group], sample->confidence);
        }
        return UAVS_OK;
    }
    struct uavs_metrics metrics = {.names = {(const char *[]){gauge->name}, 1}};
    UAVS_TRY(uavs_metrics_measure(sample, &metrics, err));
    for (size_t group = 0; group < sample->ngroups; group++) {
        const struct uavs_statistic *metric = uavs_metric_at(&metrics, group, 0);
        (*readings)[group] = (struct uavs_reading){metric->present, metric->mean,
                                                   metric->replicates, .count = metric->valued};
    }
    return UAVS_OK;
}

enum uavs_status uavs_gauge_read_parts(struct uavs_sample *sample, const struct uavs_gauge *gauge,
                                       const struct uavs_traffic *traffic,
                                       struct uavs_reading **readings, struct uavs_error *err)
{
    size_t count = sample->ngroups * uavs_traffic_parts(traffic);
    struct uavs_latency_pool *pools;
    if (!(*readings = uavs_arena_alloc(&sample->arena, count, sizeof **readings))) {
        return uavs_no_memory(err);
    }
    UAVS_TRY(uavs_traffic_pool(sample, traffic, quantiles_of(gauge), &pools, err));
    for (size_t i = 0; i < count; i++) {
        (*readings)[i] = read_pool(gauge, &pools[i], sample->confidence);
    }
    return UAVS_OK;
}

/* The runs of a column so far, in one replicate. */
struct partial {
    struct uavs_sampled_run first;
    double runs, sum, valued;
};

struct walk {
    struct uavs_sample *sample;
    const struct uavs_gauge *gauge;
    uavs_replicate_visitor *visit;
    void *context;
    struct uavs_error *err;
    enum uavs_status status;
    /* By group: the first for pooled messages, and the others for a column. */
    struct uavs_latency_pool *pools;
    struct uavs_reading *readings;
    struct partial *partials;
};

static void pass_on(struct walk *walk, const struct uavs_sampled_run *run, double value,
                    double pull)
{
    bool is_own = run->key.forked && !uavs_group_is_clustered(walk->sample, run->group);
    struct uavs_replicate replicate = {
        .group = run->group,
        .results = run->results,
        .replication =
            is_own ? run->key.future : run->key.replication / run->results->runs_per_point,
        .run = run->run,
        .value = value,
        .pull = isfinite(pull) ? pull : 0,
    };
    if (walk->status == UAVS_OK) {
        walk->status = walk->visit(walk->context, &replicate, walk->err);
    }
}

static bool visit_messages(void *context, const struct uavs_sampled_run *run, size_t part,
                           const struct uavs_flow_run *messages)
{
    (void)part;
    struct walk *walk = context;
    const struct uavs_gauge *gauge = walk->gauge;
    const struct uavs_latency_pool *pool = &walk->pools[run->group];
    if (gauge->kind == UAVS_GAUGE_ON_TIME) {
        pass_on(walk, run, messages->on_time / messages->due,
                messages->on_time - pool->total.on_time.value * messages->due);
    } else if (gauge->kind == UAVS_GAUGE_LATENCY) {
        pass_on(walk, run, messages->mean_ms,
                (messages->mean_ms - pool->total.mean_ms.value) * messages->delivered);
    } else if (gauge->kind == UAVS_GAUGE_QUANTILE) {
        double below = uavs_count_below(messages->latencies, pool->cuts);
        pass_on(walk, run,
                uavs_quantile_ms(messages->latencies, gauge->quantile, messages->min_ms,
                                 messages->max_ms),
                gauge->quantile * messages->delivered - below);
    } else {
        pass_on(walk, run, gauge->kind == UAVS_GAUGE_LEAST ? messages->min_ms : messages->max_ms,
                0);
    }
    return true;
}

static void end_partial(struct walk *walk, size_t group)
{
    struct partial *partial = &walk->partials[group];
    if (partial->runs > 0) {
        pass_on(walk, &partial->first, partial->sum / partial->valued,
                partial->sum - walk->readings[group].estimate.value * partial->valued);
    }
    *partial = (struct partial){0};
}

static enum uavs_status visit_value(void *context, const struct uavs_sampled_run *run,
                                    struct uavs_error *err)
{
    (void)err;
    struct walk *walk = context;
    struct partial *partial = &walk->partials[run->group];
    if (partial->first.history != run->history ||
        !uavs_group_is_clustered(walk->sample, run->group)) {
        end_partial(walk, run->group);
    }
    if (partial->runs++ == 0) {
        partial->first = *run;
    }
    if (isfinite(*run->values)) {
        partial->sum += *run->values;
        partial->valued++;
    }
    return walk->status;
}

static enum uavs_status visit_column(struct walk *walk, struct uavs_error *err)
{
    struct uavs_sample *sample = walk->sample;
    walk->partials = uavs_arena_alloc(&sample->arena, sample->ngroups, sizeof *walk->partials);
    if (!walk->partials) {
        return uavs_no_memory(err);
    }
    struct uavs_names column = {(const char *[]){walk->gauge->name}, 1};
    UAVS_TRY(uavs_gauge_read(sample, walk->gauge, &walk->readings, err));
    UAVS_TRY(uavs_sample_visit(sample, column, visit_value, walk, err));
    for (size_t group = 0; group < sample->ngroups; group++) {
        end_partial(walk, group);
    }
    return walk->status;
}

enum uavs_status uavs_gauge_visit(struct uavs_sample *sample, const struct uavs_gauge *gauge,
                                  uavs_replicate_visitor *visit, void *context,
                                  struct uavs_error *err)
{
    struct walk walk = {sample, gauge, visit, context, .err = err};
    if (!gauge->flow) {
        return gauge->stage ? UAVS_OK : visit_column(&walk, err);
    }
    struct uavs_traffic traffic = {.flow = gauge->flow};
    UAVS_TRY(pool_gauge(sample, gauge, &walk.pools, err));
    UAVS_TRY(uavs_messages_visit(sample, &traffic, visit_messages, &walk, err));
    return walk.status;
}
