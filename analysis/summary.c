#include "analysis/summary.h"

#include <string.h>
#include <unistd.h>

#include "analysis/network.h"
#include "analysis/summary_page.h"
#include "analysis/summary_rows.h"

enum { LOG_WIDTH = 100 }; /* of a summary that goes to no terminal */

/* People are spared a radio's counters, and the causes to which no vehicle was lost. */
static enum uavs_status judge_detail(struct uavs_sample *sample, const char *name, bool *spared,
                                     struct uavs_error *err)
{
    static const char causes[] =
        ".lost_collision .lost_crash .lost_battery .lost_fault .lost_encounter";
    const char *dot = strchr(name, '.');
    if (!dot || uavs_words_find(causes, dot) < 0) {
        *spared = uavs_is_radio_detail(sample, name);
        return UAVS_OK;
    }
    struct uavs_metrics lost = {.names = {&name, 1}};
    UAVS_TRY(uavs_metrics_measure(sample, &lost, err));
    *spared = true;
    for (size_t group = 0; group < sample->ngroups; group++) {
        *spared &= uavs_metric_at(&lost, group, 0)->sum == 0;
    }
    return UAVS_OK;
}

static enum uavs_status measure(struct uavs_summary *summary, struct uavs_error *err)
{
    struct uavs_sample *sample = summary->sample;
    struct uavs_names *names = &summary->metrics.names;
    struct uavs_names all = {0};
    UAVS_TRY(uavs_sample_names(sample, UAVS_STORED_METRIC, &all, err));
    for (size_t i = 0; i < all.count; i++) {
        bool spared = uavs_is_flow_metric(sample, all.items[i]);
        if (!spared && uavs_format_is_for_people(summary->format)) {
            UAVS_TRY(judge_detail(sample, all.items[i], &spared, err));
        }
        if (spared) {
            continue;
        }
        if (!UAVS_APPEND(&sample->arena, names->items, names->count)) {
            return uavs_no_memory(err);
        }
        names->items[names->count - 1] = all.items[i];
    }
    UAVS_TRY(uavs_varying_parameters(sample, names, err));
    UAVS_TRY(uavs_metrics_measure(sample, &summary->metrics, err));
    return uavs_latency_measure(sample, &summary->latencies, err);
}

static enum uavs_status write_for_programs(const struct uavs_summary *summary,
                                           struct uavs_table *table, struct uavs_error *err)
{
    UAVS_TRY(
        uavs_summary_tabulate(summary->sample, &summary->metrics, summary->latencies, table, err));
    return uavs_table_finish(table, err);
}

enum uavs_status uavs_summary_write_sample(struct uavs_sample *sample, enum uavs_format format,
                                           FILE *out, struct uavs_error *err)
{
    struct uavs_summary summary = {.sample = sample, .format = format, .out = out};
    uavs_sample_show_forks(sample, !uavs_format_is_for_people(format));
    UAVS_TRY(measure(&summary, err));
    struct uavs_table table = {
        .out = out, .format = format, .width = isatty(fileno(out)) ? 0 : LOG_WIDTH};
    enum uavs_status status = uavs_format_is_for_people(format)
                                  ? uavs_summary_for_people(&summary, &table, err)
                                  : write_for_programs(&summary, &table, err);
    uavs_table_discard(&table);
    return status;
}

enum uavs_status uavs_summary_write(const struct uavs_results *results, enum uavs_format format,
                                    FILE *out, struct uavs_error *err)
{
    struct uavs_source source = {.label = results->source, .results = results};
    struct uavs_sample sample = {
        .sources = &source, .nsources = 1, .confidence = UAVS_DEFAULT_CONFIDENCE};
    enum uavs_status status = uavs_sample_group(&sample, err);
    if (status == UAVS_OK) {
        status = uavs_summary_write_sample(&sample, format, out, err);
    }
    uavs_sample_free(&sample);
    return status;
}
