#include "analysis/delays.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "analysis/listing.h"
#include "analysis/sample/keys.h"

const char *uavs_stage_name(size_t stage)
{
    static const char *const names[UAVS_STAGES] = {"generate", "sync", "predict"};
    return names[stage];
}

static bool add_delay(struct uavs_arena *arena, void *tally, const struct uavs_strand_row *row)
{
    double stage = row->values[UAVS_TIMING_STAGE];
    double delay_ms = row->values[UAVS_TIMING_DELAY];
    if (!(stage >= 0 && stage < UAVS_STAGES && delay_ms >= 0 && isfinite(delay_ms))) {
        return true;
    }
    struct uavs_delay_list *list = &((struct uavs_delays *)tally)->stages[(size_t)stage];
    if (list->count == 0 || row->history != list->history) {
        size_t *start = UAVS_APPEND(arena, list->starts, list->nstarts);
        if (!start) {
            return false;
        }
        *start = list->count;
        list->history = row->history;
    }
    double *added = UAVS_APPEND(arena, list->ms, list->count);
    if (added) {
        *added = delay_ms;
    }
    return added;
}

enum uavs_status uavs_delays_read(struct uavs_sample *sample, bool by_vehicle,
                                  struct uavs_strands *strands, struct uavs_error *err)
{
    *strands = (struct uavs_strands){&uavs_timing_record, !by_vehicle, sizeof(struct uavs_delays),
                                     .add = add_delay};
    uavs_sample_show_forks(sample, false);
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_TIMING, err));
    return uavs_strands_read(sample, UAVS_EVERY_RUN, strands, err);
}

struct uavs_delay_figures uavs_delays_sum_up(struct uavs_delay_list list)
{
    const double tail = 0.99;
    gsl_sort(list.ms, 1, list.count);
    return (struct uavs_delay_figures){
        .min_ms = list.ms[0],
        .mean_ms = gsl_stats_mean(list.ms, 1, list.count),
        .p50_ms = gsl_stats_median_from_sorted_data(list.ms, 1, list.count),
        .p99_ms = gsl_stats_quantile_from_sorted_data(list.ms, 1, list.count, tail),
        .max_ms = list.ms[list.count - 1],
    };
}

/* Wall time is no replication's luck, so a lone one is cut into stretches that stand in for them:
 * the method of batch means. */
static size_t count_stretches(struct uavs_delay_list list)
{
    enum { STRETCHES = 10 };
    return list.nstarts > 1 ? list.nstarts : list.count < STRETCHES ? list.count : STRETCHES;
}

static size_t stretch_start(struct uavs_delay_list list, size_t stretch)
{
    size_t count = count_stretches(list);
    if (stretch >= count) {
        return list.count;
    }
    return list.nstarts > 1 ? list.starts[stretch] : list.count * stretch / count;
}

static bool gather(struct uavs_delay_list list, size_t stretch, struct uavs_arena *arena,
                   struct uavs_flow_run *delays)
{
    const double longest_ms = 1e12;
    struct uavs_latency_pool pool = {0};
    bool added = true;
    for (size_t i = stretch_start(list, stretch); i < stretch_start(list, stretch + 1); i++) {
        double ms = fmin(list.ms[i], longest_ms);
        struct uavs_bin bin = {uavs_bin_of(llrint(ms * UAVS_NS_PER_MS)), 1};
        struct uavs_flow_run one = {.runs = 1,
                                    .delivered = 1,
                                    .min_ms = ms,
                                    .mean_ms = ms,
                                    .max_ms = ms,
                                    .latencies = {&bin, 1}};
        added &= uavs_latency_pool_add(&pool, &one);
    }
    return uavs_latency_pool_as_run(&pool, arena, delays) && added;
}

/* The list must be in the order of its measuring. */
static bool pool_list(struct uavs_sample *sample, struct uavs_delay_list list,
                      struct uavs_quantiles quantiles, struct uavs_latency_pool *pool)
{
    struct uavs_arena arena = {0};
    size_t count = count_stretches(list);
    struct uavs_flow_run *stretches = uavs_arena_alloc(&arena, count, sizeof *stretches);
    bool pooled = stretches;
    for (size_t i = 0; pooled && i < count; i++) {
        pooled =
            gather(list, i, &arena, &stretches[i]) && uavs_latency_pool_add(pool, &stretches[i]);
    }
    pooled = uavs_latency_pool_seal(pool, quantiles, &sample->arena) && pooled;
    for (size_t i = 0; pooled && i < count; i++) {
        uavs_latency_pool_revisit(pool, &stretches[i]);
    }
    if (pooled) {
        pool->total = uavs_latency_pool_conclude(pool, sample->confidence);
        pool->total.present = count > 0;
    }
    uavs_arena_free(&arena);
    return pooled;
}

enum uavs_status uavs_delays_pool(struct uavs_sample *sample, const char *stage,
                                  struct uavs_quantiles quantiles, struct uavs_latency_pool **pools,
                                  struct uavs_error *err)
{
    bool shows_forks = sample->ngroups > sample->nhistories;
    struct uavs_strands strands;
    UAVS_TRY(uavs_delays_read(sample, false, &strands, err));
    uavs_sample_show_forks(sample, shows_forks);
    size_t place = 0;
    while (place + 1 < UAVS_STAGES && strcmp(uavs_stage_name(place), stage) != 0) {
        place++;
    }
    bool pooled = (*pools = uavs_arena_alloc(&sample->arena, sample->ngroups, sizeof **pools));
    for (size_t group = 0, s = 0; pooled && group < sample->ngroups; group++) {
        struct uavs_delay_list list = {0};
        if (s < strands.count && strands.items[s].group == group) {
            list = ((const struct uavs_delays *)strands.items[s++].tally)->stages[place];
        }
        pooled = pool_list(sample, list, quantiles, &(*pools)[group]);
    }
    return pooled ? UAVS_OK : uavs_no_memory(err);
}

static struct uavs_estimate around(double exact, struct uavs_estimate binned)
{
    return (struct uavs_estimate){exact, binned.lo > exact ? exact : binned.lo,
                                  binned.hi < exact ? exact : binned.hi};
}

static void add_figures(struct uavs_table *table, struct uavs_sample *sample,
                        struct uavs_delay_list list)
{
    static const double shares[] = {0.5, 0.99};
    struct uavs_latency_pool pool = {0};
    if (!pool_list(sample, list, (struct uavs_quantiles){shares, UAVS_COUNT(shares)}, &pool)) {
        table->failed = true;
        return;
    }
    struct uavs_delay_figures figures = uavs_delays_sum_up(list);
    uavs_table_number(table, (double)list.count);
    uavs_table_number(table, figures.min_ms);
    uavs_table_estimate(table, around(figures.mean_ms, pool.total.mean_ms));
    uavs_table_estimate(table, around(figures.p50_ms, pool.quantiles_ms[0]));
    uavs_table_estimate(table, around(figures.p99_ms, pool.quantiles_ms[1]));
    uavs_table_number(table, figures.max_ms);
}

enum uavs_status uavs_tabulate_timing(struct uavs_sample *sample, bool by_vehicle,
                                      struct uavs_table *table, struct uavs_error *err)
{
    enum { NS_DECIMALS = 6 };
    static const struct uavs_heading headings[] = {
        {"vehicle", .key = true},
        {"stage", .key = true},
        {"n", .show = UAVS_SHOW_EXACT},
        {"min_ms", UAVS_SHOW_FIXED, .decimals = NS_DECIMALS},
        {"mean_ms", .show = UAVS_SHOW_INTERVAL},
        {"p50_ms", .show = UAVS_SHOW_INTERVAL},
        {"p99_ms", .show = UAVS_SHOW_INTERVAL},
        {"max_ms", UAVS_SHOW_FIXED, .decimals = NS_DECIMALS},
    };
    struct uavs_strands strands;
    UAVS_TRY(uavs_delays_read(sample, by_vehicle, &strands, err));
    size_t first = by_vehicle ? 0 : 1;
    uavs_keyed_columns(table, sample, headings + first, UAVS_COUNT(headings) - first);
    for (size_t s = 0; s < strands.count; s++) {
        const struct uavs_strand *strand = &strands.items[s];
        const struct uavs_delays *delays = strand->tally;
        for (size_t stage = 0; stage < UAVS_STAGES; stage++) {
            if (delays->stages[stage].count == 0) {
                continue;
            }
            uavs_keyed_row(table, sample, &sample->groups[strand->group]);
            if (by_vehicle) {
                uavs_table_text(table, strand->label);
            }
            uavs_table_text(table, uavs_stage_name(stage));
            add_figures(table, sample, delays->stages[stage]);
        }
    }
    return UAVS_OK;
}
