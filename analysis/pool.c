#include "analysis/pool.h"

#include <stdlib.h>
#include <string.h>

static const double quantile_shares[UAVS_QUANTILES] = {0.5, 0.95, 0.99};

/* Makes the counts cover the bins from `first` up to `end`. They grow an octave at a time. */
static bool cover(struct uavs_pool *pool, uint32_t first, uint32_t end)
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

/* The stored share is a quotient of counts, so rounding gives the count back. */
static double count_on_time(const struct uavs_flow_run *run)
{
    return rint(run->on_time * run->due);
}

bool uavs_pool_add(struct uavs_pool *pool, const struct uavs_flow_run *run)
{
    struct uavs_latency *total = &pool->total;
    total->min_ms = total->runs > 0 ? fmin(total->min_ms, run->min_ms) : run->min_ms;
    total->max_ms = total->runs > 0 ? fmax(total->max_ms, run->max_ms) : run->max_ms;
    total->runs++;
    total->sent += run->sent;
    total->delivered += run->delivered;
    total->lost += run->lost;
    total->in_flight += run->in_flight;
    uavs_ratio_add(&pool->on_time, count_on_time(run), run->due);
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

static double quantile_ms(const struct uavs_latency *latency, double share)
{
    double time_ns = uavs_histogram_quantile_ns(latency->latencies.bins, latency->latencies.nbins,
                                                share, rint(latency->min_ms * UAVS_NS_PER_MS),
                                                rint(latency->max_ms * UAVS_NS_PER_MS));
    return time_ns / UAVS_NS_PER_MS;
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
    return (struct uavs_cut){latencies.bins[i].bin, left / (double)latencies.bins[i].count};
}

bool uavs_pool_seal(struct uavs_pool *pool, struct uavs_arena *arena)
{
    struct uavs_latency *total = &pool->total;
    size_t nbins = 0;
    for (uint32_t i = 0; i < pool->nbins; i++) {
        nbins += pool->counts[i] > 0;
    }
    struct uavs_bin *bins = uavs_arena_alloc(arena, nbins, sizeof *bins);
    if (!bins) {
        return false;
    }
    total->latencies.bins = bins;
    for (uint32_t i = 0; i < pool->nbins; i++) {
        if (pool->counts[i] > 0) {
            bins[total->latencies.nbins++] =
                (struct uavs_bin){pool->first_bin + i, pool->counts[i]};
        }
    }
    for (size_t q = 0; nbins > 0 && q < UAVS_QUANTILES; q++) {
        pool->cuts[q] = cut_at(total->latencies, quantile_shares[q]);
        pool->below[q] = (struct uavs_ratio){
            .numerator = quantile_shares[q] * pool->mean_ms.denominator,
            .denominator = pool->mean_ms.denominator,
            .runs = pool->mean_ms.runs,
        };
    }
    return true;
}

static double count_below(struct uavs_latencies latencies, struct uavs_cut cut)
{
    double count = 0;
    for (size_t i = 0; i < latencies.nbins && latencies.bins[i].bin <= cut.bin; i++) {
        count += (double)latencies.bins[i].count * (latencies.bins[i].bin < cut.bin ? 1 : cut.part);
    }
    return count;
}

void uavs_pool_revisit(struct uavs_pool *pool, const struct uavs_flow_run *run)
{
    uavs_ratio_add_residual(&pool->on_time, count_on_time(run), run->due);
    uavs_ratio_add_residual(&pool->mean_ms, run->mean_ms * run->delivered, run->delivered);
    for (size_t q = 0; q < UAVS_QUANTILES; q++) {
        uavs_ratio_add_residual(&pool->below[q], count_below(run->latencies, pool->cuts[q]),
                                run->delivered);
    }
}

struct uavs_span uavs_latency_span(const struct uavs_latency *latency, uint32_t bin)
{
    return (struct uavs_span){
        fmax(uavs_bin_edge_ns(bin) / UAVS_NS_PER_MS, latency->min_ms),
        fmin(uavs_bin_edge_ns(bin + 1) / UAVS_NS_PER_MS, latency->max_ms),
    };
}

/* Each end goes out to the edge of its bin. One beyond the data is not known. */
static struct uavs_estimate estimate_quantile(const struct uavs_pool *pool, size_t q,
                                              double confidence)
{
    const struct uavs_latency *total = &pool->total;
    struct uavs_estimate shares = uavs_woodruff_shares(&pool->below[q], confidence);
    struct uavs_estimate time_ms = uavs_point(quantile_ms(total, quantile_shares[q]));
    if (shares.lo > 0) {
        time_ms.lo = uavs_latency_span(total, cut_at(total->latencies, shares.lo).bin).from_ms;
    }
    if (shares.hi < 1) {
        time_ms.hi = uavs_latency_span(total, cut_at(total->latencies, shares.hi).bin).to_ms;
    }
    return time_ms;
}

struct uavs_latency uavs_pool_conclude(const struct uavs_pool *pool, double confidence)
{
    struct uavs_latency latency = pool->total;
    if (latency.latencies.nbins == 0) {
        latency.min_ms = latency.max_ms = NAN;
    }
    latency.on_time = uavs_share_estimate(&pool->on_time, confidence);
    latency.mean_ms = uavs_ratio_estimate(&pool->mean_ms, confidence);
    if (latency.min_ms == latency.max_ms) {
        /* Any spread is the rounding of the sums. */
        latency.mean_ms = uavs_student(latency.min_ms, 0, pool->mean_ms.runs, confidence);
    }
    for (size_t q = 0; q < UAVS_QUANTILES; q++) {
        latency.quantiles_ms[q] = estimate_quantile(pool, q, confidence);
    }
    return latency;
}

void uavs_pool_free(struct uavs_pool *pool)
{
    free(pool->counts);
    *pool = (struct uavs_pool){0};
}
