#include "analysis/tables.h"

#include "analysis/metrics.h"
#include "analysis/sample/condition.h"
#include "analysis/sample/keys.h"

enum uavs_status uavs_tabulate_success(struct uavs_sample *sample, struct uavs_table *table,
                                       struct uavs_error *err)
{
    static const struct uavs_heading headings[] = {
        {"criterion", .key = true},
        {"runs", .show = UAVS_SHOW_EXACT},
        {"successes", .show = UAVS_SHOW_EXACT},
        {"rate", .show = UAVS_SHOW_INTERVAL},
    };
    struct uavs_metrics criteria = {.names = sample->criteria};
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_CRITERION, err));
    UAVS_TRY(uavs_metrics_measure(sample, &criteria, err));
    uavs_keyed_columns(table, sample, headings, UAVS_COUNT(headings));
    for (size_t group = 0; group < sample->ngroups; group++) {
        for (size_t i = 0; i < criteria.names.count; i++) {
            const struct uavs_statistic *criterion = uavs_metric_at(&criteria, group, i);
            if (criterion->present) {
                uavs_keyed_row(table, sample, &sample->groups[group]);
                uavs_table_text(table, criteria.names.items[i]);
                uavs_table_number(table, criterion->valued);
                uavs_table_number(table, criterion->sum);
                uavs_table_estimate(table, criterion->mean);
            }
        }
    }
    return UAVS_OK;
}

static void add_metric(struct uavs_table *table, const struct uavs_stored_column *column,
                       const struct uavs_statistic *metric)
{
    uavs_table_text(table, column->name);
    uavs_table_text(table, *column->unit ? column->unit : NULL);
    uavs_table_number(table, metric->runs);
    uavs_table_number(table, metric->valued);
    uavs_table_estimate(table, metric->mean);
    uavs_table_number(table, metric->sd);
    uavs_table_number(table, metric->min);
    uavs_table_number(table, metric->max);
}

static enum uavs_status choose_metrics(struct uavs_sample *sample, struct uavs_names named,
                                       struct uavs_names *names, struct uavs_error *err)
{
    if (named.count == 0) {
        UAVS_TRY(uavs_varying_parameters(sample, names, err));
        return uavs_sample_names(sample, UAVS_STORED_METRIC, names, err);
    }
    for (size_t i = 0; i < named.count; i++) {
        const struct uavs_stored_column *column;
        UAVS_TRY(uavs_column_named(sample, "--y", named.items[i], &column, err));
        if (column->type == UAVS_STORED_TEXT || column->choices) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                             "--y names \"%s\", which is text and has no mean; name a metric",
                             column->name);
        }
    }
    *names = named;
    return UAVS_OK;
}

enum uavs_status uavs_tabulate_metrics(struct uavs_sample *sample, struct uavs_names named,
                                       struct uavs_table *table, struct uavs_error *err)
{
    static const struct uavs_heading headings[] = {
        {"metric", .key = true},
        {"unit", .show = UAVS_SHOW_TEXT},
        {"runs", .show = UAVS_SHOW_EXACT},
        {"n", .show = UAVS_SHOW_EXACT},
        {"mean", .show = UAVS_SHOW_INTERVAL, .mixed = true},
        {"sd", .show = UAVS_SHOW_ROUNDED, .mixed = true},
        {"min", .show = UAVS_SHOW_ROUNDED, .mixed = true},
        {"max", .show = UAVS_SHOW_ROUNDED, .mixed = true},
    };
    struct uavs_metrics metrics = {0};
    UAVS_TRY(choose_metrics(sample, named, &metrics.names, err));
    UAVS_TRY(uavs_metrics_measure(sample, &metrics, err));
    uavs_keyed_columns(table, sample, headings, UAVS_COUNT(headings));
    for (size_t group = 0; group < sample->ngroups; group++) {
        for (size_t i = 0; i < metrics.names.count; i++) {
            const struct uavs_statistic *metric = uavs_metric_at(&metrics, group, i);
            if (metric->present) {
                uavs_keyed_row(table, sample, &sample->groups[group]);
                add_metric(table, uavs_sample_find(sample, metrics.names.items[i]), metric);
            }
        }
    }
    return UAVS_OK;
}
