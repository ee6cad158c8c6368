#include "analysis/summary_rows.h"

#include "analysis/accuracy.h"
#include "analysis/sample/cursor.h"
#include "analysis/sample/keys.h"

struct row {
    struct uavs_table *table;
    const struct uavs_sample *sample;
    size_t group;
    const char *kind;
    const char *owner; /* what the name belongs to, or NULL */
    double runs;
};

static void add_row(const struct row *row, const char *name, struct uavs_estimate value)
{
    struct uavs_text full = {0};
    uavs_text_printf(&full, "%s%s%s", row->owner ? row->owner : "", row->owner ? "." : "", name);
    uavs_keyed_row(row->table, row->sample, &row->sample->groups[row->group]);
    uavs_table_text(row->table, row->kind);
    uavs_table_text(row->table, uavs_text_of(&full));
    uavs_table_number(row->table, row->runs);
    uavs_table_estimate(row->table, value);
    row->table->failed |= full.failed;
    uavs_text_free(&full);
}

/* Gives the runs of each group that failed. */
static enum uavs_status count_failures(struct uavs_sample *sample, double **failures,
                                       struct uavs_error *err)
{
    *failures = uavs_arena_alloc(&sample->arena, sample->ngroups, sizeof **failures);
    if (!*failures) {
        return uavs_no_memory(err);
    }
    for (size_t s = 0; s < sample->nsources; s++) {
        const struct uavs_source *source = &sample->sources[s];
        const struct uavs_results *results = source->results;
        struct uavs_cursor cursor = {.table = &results->failures, .end = results->failures.nrows};
        size_t run = uavs_cursor_column(&cursor, "run");
        while (uavs_cursor_next(&cursor, err)) {
            struct uavs_run_key key = uavs_stored_key(results, uavs_cursor_number(&cursor, run));
            size_t group = uavs_source_group(source, key);
            if (group < sample->ngroups) {
                (*failures)[group]++;
            }
        }
        UAVS_TRY(uavs_cursor_close(&cursor));
    }
    return UAVS_OK;
}

static void add_run_rows(struct row row, double finished, double failed)
{
    row.kind = "runs";
    row.runs = finished + failed;
    add_row(&row, "finished", uavs_point(finished));
    add_row(&row, "missing", uavs_point(failed));
}

static void add_metric_rows(struct row row, const char *kind, const struct uavs_metrics *metrics)
{
    row.kind = kind;
    for (size_t i = 0; i < metrics->names.count; i++) {
        const struct uavs_statistic *metric = uavs_metric_at(metrics, row.group, i);
        row.runs = metric->valued;
        if (metric->present) {
            add_row(&row, metrics->names.items[i], metric->mean);
        }
    }
}

static void add_flow_rows(struct row row, const struct uavs_latency *latencies)
{
    row.kind = "latency";
    for (size_t flow = 0; flow < row.sample->flows.count; flow++) {
        const struct uavs_latency *latency = &latencies[row.group * row.sample->flows.count + flow];
        if (!latency->present) {
            continue;
        }
        row.owner = row.sample->flows.items[flow];
        row.runs = latency->runs;
        add_row(&row, "sent", uavs_point(latency->sent));
        add_row(&row, "delivered", uavs_point(latency->delivered));
        add_row(&row, "lost", uavs_point(latency->lost));
        add_row(&row, "in_flight", uavs_point(latency->in_flight));
        add_row(&row, "on_time", latency->on_time);
        add_row(&row, "min_ms", uavs_point(latency->min_ms));
        add_row(&row, "mean_ms", latency->mean_ms);
        struct uavs_quantiles quantiles = uavs_sample_quantiles(row.sample);
        for (size_t q = 0; q < quantiles.count; q++) {
            add_row(&row, uavs_quantile_name(quantiles.shares[q]).text, latency->quantiles_ms[q]);
        }
        add_row(&row, "max_ms", uavs_point(latency->max_ms));
    }
}

static void add_horizon_rows(struct row row, const char *vehicle,
                             const struct uavs_horizon *horizon)
{
    struct uavs_text owner = {0};
    uavs_text_printf(&owner, "%s.%.10gs", vehicle, horizon->horizon_s);
    row.owner = uavs_text_of(&owner);
    add_row(&row, "n", uavs_point(horizon->n));
    add_row(&row, "rms_m", uavs_point(uavs_rms_m(horizon, UAVS_BY_TWIN)));
    add_row(&row, "cv_rms_m", uavs_point(uavs_rms_m(horizon, UAVS_BY_CONSTANT_VELOCITY)));
    add_row(&row, "hold_rms_m", uavs_point(uavs_rms_m(horizon, UAVS_BY_HOLD)));
    add_row(&row, "coverage", uavs_point(horizon->covered / horizon->n));
    row.table->failed |= owner.failed;
    uavs_text_free(&owner);
}

static void add_twin_rows(struct row row, double runs, const struct uavs_strands *vehicles)
{
    row.kind = "twin";
    row.runs = runs;
    for (size_t i = 0; i < vehicles->count; i++) {
        const struct uavs_strand *vehicle = &vehicles->items[i];
        const struct uavs_accuracy *accuracy = vehicle->tally;
        for (size_t h = 0; vehicle->group == row.group && h < accuracy->count; h++) {
            add_horizon_rows(row, vehicle->label, &accuracy->horizons[h]);
        }
    }
}

enum uavs_status uavs_summary_tabulate(struct uavs_sample *sample,
                                       const struct uavs_metrics *metrics,
                                       const struct uavs_latency *latencies,
                                       struct uavs_table *table, struct uavs_error *err)
{
    static const struct uavs_heading headings[] = {
        {"kind", .show = UAVS_SHOW_TEXT},
        {"name", .show = UAVS_SHOW_TEXT},
        {"runs", .show = UAVS_SHOW_EXACT},
        {"value", .show = UAVS_SHOW_INTERVAL},
    };
    struct uavs_metrics criteria = {.names = sample->criteria};
    struct uavs_metrics runs = {.names = {(const char *[]){"run"}, 1}};
    struct uavs_strands vehicles;
    double *failures;
    UAVS_TRY(uavs_accuracy_measure(sample, true, &vehicles, err));
    UAVS_TRY(count_failures(sample, &failures, err));
    UAVS_TRY(uavs_metrics_measure(sample, &criteria, err));
    UAVS_TRY(uavs_metrics_measure(sample, &runs, err));

    uavs_keyed_columns(table, sample, headings, UAVS_COUNT(headings));
    for (size_t group = 0; group < sample->ngroups; group++) {
        struct row row = {.table = table, .sample = sample, .group = group};
        double finished = uavs_metric_at(&runs, group, 0)->runs;
        add_run_rows(row, finished, failures[group]);
        add_metric_rows(row, "success", &criteria);
        add_flow_rows(row, latencies);
        add_metric_rows(row, "metric", metrics);
        add_twin_rows(row, finished, &vehicles);
    }
    return UAVS_OK;
}
