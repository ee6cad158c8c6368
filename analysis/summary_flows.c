#include "analysis/summary_flows.h"

#include <math.h>

#include "analysis/sample/keys.h"

static bool shows(const struct uavs_sample *sample, size_t quantile)
{
    const double usual = 0.95;
    return sample->quantiles.count > 0 || uavs_usual_quantiles().shares[quantile] == usual;
}

static void add_figures(const struct uavs_sample *sample, const struct uavs_latency *latency,
                        struct uavs_table *table)
{
    uavs_table_number(table, latency->sent);
    uavs_table_number(table, latency->lost);
    uavs_table_number(table, latency->in_flight);
    uavs_table_estimate(table, latency->on_time);
    uavs_table_estimate(table, latency->mean_ms);
    for (size_t q = 0; q < uavs_sample_quantiles(sample).count; q++) {
        if (shows(sample, q)) {
            uavs_table_estimate(table, latency->quantiles_ms[q]);
        }
    }
}

void uavs_summary_flows(const struct uavs_sample *sample, const struct uavs_latency *latencies,
                        struct uavs_table *table)
{
    static const struct uavs_heading headings[] = {
        {"flow", .key = true},
        {"sent", .show = UAVS_SHOW_EXACT},
        {"lost", .show = UAVS_SHOW_EXACT},
        {"in_flight", .show = UAVS_SHOW_EXACT},
        {"on_time", .show = UAVS_SHOW_INTERVAL},
        {"mean_ms", .show = UAVS_SHOW_INTERVAL},
    };
    uavs_keyed_columns(table, sample, headings, UAVS_COUNT(headings));
    struct uavs_quantiles quantiles = uavs_sample_quantiles(sample);
    for (size_t q = 0; q < quantiles.count; q++) {
        if (shows(sample, q)) {
            struct uavs_digits name = uavs_quantile_name(quantiles.shares[q]);
            uavs_table_column(table, (struct uavs_heading){name.text, .show = UAVS_SHOW_INTERVAL});
        }
    }
    for (size_t i = 0; i < sample->ngroups * sample->flows.count; i++) {
        if (latencies[i].present) {
            uavs_keyed_row(table, sample, &sample->groups[i / sample->flows.count]);
            uavs_table_text(table, sample->flows.items[i % sample->flows.count]);
            add_figures(sample, &latencies[i], table);
        }
    }
}

void uavs_summary_flow_note(const struct uavs_sample *sample, const struct uavs_latency *latencies,
                            size_t flow, struct uavs_text *text)
{
    double fewest = INFINITY;
    for (size_t group = 0; group < sample->ngroups; group++) {
        double delivered = latencies[group * sample->flows.count + flow].delivered;
        fewest = delivered > 0 ? fmin(fewest, delivered) : fewest;
    }
    struct uavs_quantiles quantiles = uavs_sample_quantiles(sample);
    for (size_t q = quantiles.count; q-- > 0 && text->length == 0;) {
        if (shows(sample, q)) {
            uavs_explain_shortage(text, sample->flows.items[flow], quantiles.shares[q], fewest,
                                  sample->confidence);
        }
    }
}
