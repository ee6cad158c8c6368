#include "analysis/metrics.h"

#include <gsl/gsl_rstat.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/estimators/estimate.h"

struct tally {
    double runs;
    double sum;
    gsl_rstat_workspace *moments;
    struct uavs_clusters histories; /* stays empty unless the group is clustered */
};

struct tallies {
    const struct uavs_sample *sample;
    struct tally *by_group;
};

static enum uavs_status add_run(void *context, const struct uavs_sampled_run *run,
                                struct uavs_error *err)
{
    (void)err;
    const struct tallies *tallies = context;
    struct tally *tally = &tallies->by_group[run->group];
    if (uavs_group_is_clustered(tallies->sample, run->group)) {
        uavs_clusters_add(&tally->histories, run->history, run->values[0], 1);
    }
    tally->runs++;
    if (isfinite(run->values[0])) {
        tally->sum += run->values[0];
        gsl_rstat_add(run->values[0], tally->moments);
    }
    return UAVS_OK;
}

static struct uavs_estimate estimate_mean(const struct tally *tally,
                                          const struct uavs_statistic *metric,
                                          const struct uavs_stored_column *column,
                                          double confidence)
{
    double n = metric->valued;
    /* A share that never leaves 0, or 1, is a rate without an exception. */
    bool all_or_none =
        n > 1 && metric->min == metric->max && (metric->min == 0 || metric->min == 1);
    if (column->role == UAVS_STORED_SUCCESS || (column->share && all_or_none)) {
        return uavs_clustered_share(tally->histories, uavs_wilson(tally->sum, n, confidence),
                                    confidence);
    }
    /* A sum of counts is exact, where a running mean is not; a constant is the reverse. */
    double value = metric->min < metric->max ? tally->sum / n : metric->min;
    struct uavs_estimate mean = uavs_clustered_mean(
        tally->histories, uavs_student(value, metric->sd / sqrt(n), n, confidence), confidence);
    bool is_count = column->type == UAVS_STORED_WHOLE && metric->min >= 0;
    return uavs_bounded(mean, column->share || is_count ? 0 : -INFINITY,
                        column->share ? 1 : INFINITY);
}

static struct uavs_statistic conclude(const struct tally *tally,
                                      const struct uavs_stored_column *column, double confidence)
{
    const gsl_rstat_workspace *moments = tally->moments;
    double n = (double)gsl_rstat_n(moments);
    struct uavs_statistic metric = {
        .runs = tally->runs,
        .valued = n,
        .replicates = tally->histories.open_count > 0 ? tally->histories.totals.count + 1 : n,
        .sum = tally->sum,
        .sd = n > 1 ? gsl_rstat_sd(moments) : NAN,
        .min = n > 0 ? gsl_rstat_min(moments) : NAN,
        .max = n > 0 ? gsl_rstat_max(moments) : NAN,
    };
    metric.mean = estimate_mean(tally, &metric, column, confidence);
    return metric;
}

static enum uavs_status measure_all(const struct uavs_sample *sample, struct uavs_metrics *metrics,
                                    struct tally *tallies, struct uavs_error *err)
{
    for (size_t group = 0; group < sample->ngroups; group++) {
        tallies[group].moments = gsl_rstat_alloc();
        if (!tallies[group].moments) {
            return uavs_no_memory(err);
        }
    }
    for (size_t i = 0; i < metrics->names.count; i++) {
        const char *name = metrics->names.items[i];
        const struct uavs_stored_column *column = uavs_sample_find(sample, name);
        struct tallies context = {sample, tallies};
        UAVS_TRY(uavs_sample_visit(sample, (struct uavs_names){&name, 1}, add_run, &context, err));
        for (size_t group = 0; group < sample->ngroups; group++) {
            struct uavs_statistic *metric = &metrics->of[group * metrics->names.count + i];
            *metric = conclude(&tallies[group], column, sample->confidence);
            if (uavs_sample_joins_runs(sample) && !uavs_sample_is_replicated(sample)) {
                metric->mean = uavs_point(metric->mean.value);
            }
            metric->present = uavs_group_has(sample, group, name);
            tallies[group] = (struct tally){.moments = tallies[group].moments};
            gsl_rstat_reset(tallies[group].moments);
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_metrics_measure(struct uavs_sample *sample, struct uavs_metrics *metrics,
                                      struct uavs_error *err)
{
    metrics->of = uavs_arena_alloc(&sample->arena, sample->ngroups * metrics->names.count,
                                   sizeof *metrics->of);
    struct tally *tallies = metrics->of ? calloc(sample->ngroups, sizeof *tallies) : NULL;
    if (!tallies) {
        return uavs_no_memory(err);
    }
    enum uavs_status status = measure_all(sample, metrics, tallies, err);
    for (size_t group = 0; group < sample->ngroups && tallies[group].moments; group++) {
        gsl_rstat_free(tallies[group].moments);
    }
    free(tallies);
    return status;
}

enum uavs_status uavs_varying_parameters(struct uavs_sample *sample, struct uavs_names *names,
                                         struct uavs_error *err)
{
    struct uavs_metrics parameters = {0};
    UAVS_TRY(uavs_sample_names(sample, UAVS_STORED_PARAMETER, &parameters.names, err));
    UAVS_TRY(uavs_metrics_measure(sample, &parameters, err));
    for (size_t i = 0; i < parameters.names.count; i++) {
        bool varies = false;
        for (size_t group = 0; group < sample->ngroups; group++) {
            varies |= uavs_metric_at(&parameters, group, i)->sd > 0;
        }
        if (varies &&
            uavs_names_add(&sample->arena, names, parameters.names.items[i]) == SIZE_MAX) {
            return uavs_no_memory(err);
        }
    }
    return UAVS_OK;
}
