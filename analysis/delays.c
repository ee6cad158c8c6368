#include "analysis/delays.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "analysis/keys.h"
#include "analysis/listing.h"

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

static void add_figures(struct uavs_table *table, struct uavs_delay_list list)
{
    struct uavs_delay_figures figures = uavs_delays_sum_up(list);
    uavs_table_number(table, (double)list.count);
    uavs_table_number(table, figures.min_ms);
    uavs_table_number(table, figures.mean_ms);
    uavs_table_number(table, figures.p50_ms);
    uavs_table_number(table, figures.p99_ms);
    uavs_table_number(table, figures.max_ms);
}

enum uavs_status uavs_tabulate_timing(struct uavs_sample *sample, const char *by,
                                      struct uavs_table *table, struct uavs_error *err)
{
    enum { NS_DECIMALS = 6 };
    static const struct uavs_heading headings[] = {
        {"vehicle", .key = true},
        {"stage", .key = true},
        {"n", .show = UAVS_SHOW_EXACT},
        {"min_ms", UAVS_SHOW_FIXED, .decimals = NS_DECIMALS},
        {"mean_ms", UAVS_SHOW_FIXED, .decimals = NS_DECIMALS},
        {"p50_ms", UAVS_SHOW_FIXED, .decimals = NS_DECIMALS},
        {"p99_ms", UAVS_SHOW_FIXED, .decimals = NS_DECIMALS},
        {"max_ms", UAVS_SHOW_FIXED, .decimals = NS_DECIMALS},
    };
    if (by && strcmp(by, "vehicle") != 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--by cannot be \"%s\" for timing; give --by vehicle", by);
    }
    struct uavs_strands strands;
    UAVS_TRY(uavs_delays_read(sample, by, &strands, err));
    size_t first = by ? 0 : 1;
    uavs_keyed_columns(table, sample, headings + first, UAVS_COUNT(headings) - first);
    for (size_t s = 0; s < strands.count; s++) {
        const struct uavs_strand *strand = &strands.items[s];
        const struct uavs_delays *delays = strand->tally;
        for (size_t stage = 0; stage < UAVS_STAGES; stage++) {
            if (delays->stages[stage].count == 0) {
                continue;
            }
            uavs_keyed_row(table, sample, &sample->groups[strand->group]);
            if (by) {
                uavs_table_text(table, strand->label);
            }
            uavs_table_text(table, uavs_stage_name(stage));
            add_figures(table, delays->stages[stage]);
        }
    }
    return UAVS_OK;
}
