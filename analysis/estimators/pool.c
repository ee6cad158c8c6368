#include "analysis/estimators/pool.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/estimators/ranks.h"

/* Makes the counts cover the bins from `first` up to `end`. They grow an octave at a time. */
static bool cover(struct uavs_latency_pool *pool, uint32_t first, uint32_t end)
{
    enum { OCTAVE = 1 << UAVS_OCTAVE_BITS };
    uint32_t old_end = pool->first_bin + pool->nbins;
    if (pool->counts) {
        if (first >= pool->first_bin && end <= old_end) {
            return true;
        }
        first = first < pool->first_bin ? first : pool->first_bin;
        end = end > old_end ? end : old_end;
    }
    first -= first % OCTAVE;
    uint32_t nbins = (end - first + OCTAVE - 1) / OCTAVE * OCTAVE;
    uint64_t *counts = calloc(nbins, sizeof *counts);
    if (!counts) {
        return false;
    }
    if (pool->counts) {
        memcpy(counts + (pool->first_bin - first), pool->counts, pool->nbins * sizeof *counts);
    }
    free(pool->counts);
    pool->counts = counts;
    pool->first_bin = first;
    pool->nbins = nbins;
    return true;
}

static struct uavs_span span_of(uint32_t bin, double min_ms, double max_ms)
{
    return (struct uavs_span){fmax(uavs_bin_edge_ns(bin) / UAVS_NS_PER_MS, min_ms),
                              fmin(uavs_bin_edge_ns(bin + 1) / UAVS_NS_PER_MS, max_ms)};
}

struct uavs_span uavs_latency_span(const struct uavs_latency *latency, uint32_t bin)
{
    return span_of(bin, latency->min_ms, latency->max_ms);
}

void uavs_flow_run_judge(struct uavs_flow_run *run, double deadline_ms)
{
    run->due = run->delivered + run->lost;
    run->on_time = run->surely_on_time = 0;
    run->perhaps_on_time = run->in_flight;
    for (size_t i = 0; i < run->latencies.nbins; i++) {
        struct uavs_span span = span_of(run->latencies.bins[i].bin, run->min_ms, run->max_ms);
        if (span.from_ms > deadline_ms) {
            break;
        }
        double count = (double)run->latencies.bins[i].count;
        bool whole = span.to_ms <= deadline_ms;
        run->on_time +=
            whole ? count : count * (deadline_ms - span.from_ms) / (span.to_ms - span.from_ms);
        run->surely_on_time += whole ? count : 0;
        run->perhaps_on_time += count;
    }
}

bool uavs_latency_pool_add(struct uavs_latency_pool *pool, const struct uavs_flow_run *run)
{
    struct uavs_latency *total = &pool->total;
    total->min_ms = total->runs > 0 ? fmin(total->min_ms, run->min_ms) : run->min_ms;
    total->max_ms = total->runs > 0 ? fmax(total->max_ms, run->max_ms) : run->max_ms;
    total->runs += run->runs;
    total->sent += run->sent;
    total->delivered += run->delivered;
    total->lost += run->lost;
    total->in_flight += run->in_flight;
    pool->surely_on_time += run->surely_on_time;
    pool->perhaps_on_time += run->perhaps_on_time;
    uavs_ratio_add(&pool->on_time, run->on_time, run->due);
    uavs_ratio_add(&pool->mean_ms, run->mean_ms * run->delivered, run->delivered);

    const struct uavs_bin *bins = run->latencies.bins;
    size_t nbins = run->latencies.nbins;
    if (nbins > 0 && !cover(pool, bins[0].bin, bins[nbins - 1].bin + 1)) {
        return false;
    }
    for (size_t i = 0; i < nbins; i++) {
        pool->counts[bins[i].bin - pool->first_bin] += bins[i].count;
    }
    return true;
}

double uavs_quantile_ms(struct uavs_latencies latencies, double share, double min_ms, double max_ms)
{
    return uavs_histogram_quantile_ns(latencies.bins, latencies.nbins, share,
                                      rint(min_ms * UAVS_NS_PER_MS),
                                      rint(max_ms * UAVS_NS_PER_MS)) /
           UAVS_NS_PER_MS;
}

static struct uavs_cut cut_at(struct uavs_latencies latencies, double share)
{
    double left = 0;
    for (size_t i = 0; i < latencies.nbins; i++) {
        left += (double)latencies.bins[i].count;
    }
    left *= share;
    size_t i = 0;
    for (; i + 1 < latencies.nbins && left > (double)latencies.bins[i].count; i++) {
        left -= (double)latencies.bins[i].count;
    }
    return (struct uavs_cut){latencies.bins[i].bin, .part = left / (double)latencies.bins[i].count};
}

/* Moves the counts that are not 0 to total.latencies. */
static bool compact(struct uavs_latency_pool *pool, struct uavs_arena *arena)
{
    size_t nbins = 0;
    for (uint32_t i = 0; i < pool->nbins; i++) {
        nbins += pool->counts[i] > 0;
    }
    struct uavs_bin *bins = uavs_arena_alloc(arena, nbins, sizeof *bins);
    struct uavs_latencies *latencies = &pool->total.latencies;
    latencies->bins = bins;
    for (uint32_t i = 0; bins && i < pool->nbins; i++) {
        if (pool->counts[i] > 0) {
            bins[latencies->nbins++] = (struct uavs_bin){pool->first_bin + i, pool->counts[i]};
        }
    }
    free(pool->counts);
    pool->counts = NULL;
    pool->nbins = 0;
    return bins;
}

bool uavs_latency_pool_as_run(struct uavs_latency_pool *pool, struct uavs_arena *arena,
                              struct uavs_flow_run *run)
{
    bool compacted = compact(pool, arena);
    const struct uavs_latency *total = &pool->total;
    *run = (struct uavs_flow_run){
        .runs = total->runs,
        .sent = total->sent,
        .delivered = total->delivered,
        .lost = total->lost,
        .in_flight = total->in_flight,
        .due = pool->on_time.denominator,
        .on_time = pool->on_time.numerator,
        .surely_on_time = pool->surely_on_time,
        .perhaps_on_time = pool->perhaps_on_time,
        .min_ms = total->min_ms,
        .mean_ms = pool->mean_ms.numerator / pool->mean_ms.denominator,
        .max_ms = total->max_ms,
        .latencies = total->latencies,
    };
    return compacted;
}

bool uavs_latency_pool_seal(struct uavs_latency_pool *pool, struct uavs_quantiles quantiles,
                            struct uavs_arena *arena)
{
    pool->quantiles = quantiles;
    pool->cuts = uavs_arena_alloc(arena, quantiles.count, sizeof *pool->cuts);
    pool->quantiles_ms = uavs_arena_alloc(arena, quantiles.count, sizeof *pool->quantiles_ms);
    if (!compact(pool, arena) || !pool->cuts || !pool->quantiles_ms) {
        return false;
    }
    for (size_t q = 0; pool->total.latencies.nbins > 0 && q < quantiles.count; q++) {
        pool->cuts[q] = cut_at(pool->total.latencies, quantiles.shares[q]);
        pool->cuts[q].below = (struct uavs_ratio){
            .numerator = quantiles.shares[q] * pool->mean_ms.denominator,
            .denominator = pool->mean_ms.denominator,
            .runs = pool->mean_ms.runs,
        };
    }
    return true;
}

double uavs_count_below(struct uavs_latencies latencies, const struct uavs_cut *cut)
{
    uint64_t count = 0;
    size_t i = 0;
    for (; i < latencies.nbins && latencies.bins[i].bin < cut->bin; i++) {
        count += latencies.bins[i].count;
    }
    bool shares_bin = i < latencies.nbins && latencies.bins[i].bin == cut->bin;
    return (double)count + (shares_bin ? (double)latencies.bins[i].count * cut->part : 0);
}

void uavs_latency_pool_revisit(struct uavs_latency_pool *pool, const struct uavs_flow_run *run)
{
    uavs_ratio_add_residual(&pool->on_time, run->on_time, run->due);
    uavs_ratio_add_residual(&pool->mean_ms, run->mean_ms * run->delivered, run->delivered);
    for (size_t q = 0; q < pool->quantiles.count; q++) {
        struct uavs_cut *cut = &pool->cuts[q];
        uavs_ratio_add_residual(&cut->below, uavs_count_below(run->latencies, cut), run->delivered);
    }
}

/* Each end goes out to the edge of its bin. One beyond the data is not known. */
static struct uavs_estimate estimate_quantile(const struct uavs_latency_pool *pool, size_t q,
                                              double confidence)
{
    const struct uavs_latency *total = &pool->total;
    double share = pool->quantiles.shares[q];
    if (total->latencies.nbins == 0 || total->delivered < uavs_quantile_needs(share, confidence)) {
        return uavs_point(NAN);
    }
    struct uavs_estimate shares = uavs_woodruff_shares(&pool->cuts[q].below, confidence);
    struct uavs_estimate time_ms =
        uavs_point(uavs_quantile_ms(total->latencies, share, total->min_ms, total->max_ms));
    if (shares.lo > 0) {
        time_ms.lo = uavs_latency_span(total, cut_at(total->latencies, shares.lo).bin).from_ms;
    }
    if (shares.hi < 1) {
        time_ms.hi = uavs_latency_span(total, cut_at(total->latencies, shares.hi).bin).to_ms;
    }
    return time_ms;
}

/* Messages whose lateness is not known widen the interval by all that they could do. */
static struct uavs_estimate estimate_on_time(const struct uavs_latency_pool *pool,
                                             double confidence)
{
    struct uavs_estimate share = uavs_share_estimate(&pool->on_time, confidence);
    if (pool->perhaps_on_time > 0 && !isnan(share.lo)) {
        double sent = pool->total.sent;
        share.lo = fmax(0, share.lo - (share.value - pool->surely_on_time / sent));
        share.hi = fmin(1, share.hi + (pool->perhaps_on_time / sent - share.value));
    }
    return share;
}

struct uavs_latency uavs_latency_pool_conclude(struct uavs_latency_pool *pool, double confidence)
{
    struct uavs_latency latency = pool->total;
    if (latency.latencies.nbins == 0) {
        latency.min_ms = latency.max_ms = NAN;
    }
    latency.on_time = estimate_on_time(pool, confidence);
    latency.mean_ms = uavs_ratio_estimate(&pool->mean_ms, confidence);
    if (latency.min_ms == latency.max_ms) {
        /* Any spread is the rounding of the sums. */
        latency.mean_ms = uavs_student(latency.min_ms, 0, pool->mean_ms.runs, confidence);
    }
    latency.mean_ms = uavs_bounded(latency.mean_ms, 0, INFINITY);
    for (size_t q = 0; q < pool->quantiles.count; q++) {
        pool->quantiles_ms[q] = estimate_quantile(pool, q, confidence);
    }
    latency.quantiles_ms = pool->quantiles_ms;
    return latency;
}

void uavs_latency_pool_free(struct uavs_latency_pool *pool)
{
    free(pool->counts);
    *pool = (struct uavs_latency_pool){0};
}
