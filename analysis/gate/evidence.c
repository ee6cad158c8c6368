#include "analysis/gate/evidence.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "analysis/estimators/estimate.h"

struct gathering {
    const struct uavs_sample *sample;
    struct uavs_arena *arena;
    struct uavs_evidence *evidence;
};

static enum uavs_status keep(void *context, const struct uavs_replicate *replicate,
                             struct uavs_error *err)
{
    struct gathering *gathering = context;
    struct uavs_evidence *evidence = &gathering->evidence[replicate->group];
    struct uavs_replicate *place =
        UAVS_APPEND(gathering->arena, evidence->replicates, evidence->count);
    if (!place) {
        return uavs_no_memory(err);
    }
    *place = *replicate;
    return UAVS_OK;
}

/* A replicate costs more than one replication where some have no value, or are left out. */
static double cost_of(const struct uavs_sample *sample, const struct uavs_evidence *evidence)
{
    double planned = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        const struct uavs_replicate *replicate = &evidence->replicates[i];
        if (i == 0 || replicate->results != replicate[-1].results) {
            planned +=
                (double)(sample->replication_limit > 0 ? sample->replication_limit
                                                       : uavs_replicates_of(replicate->results));
        }
    }
    return fmax(1, planned / fmax(evidence->reading.replicates, 1));
}

enum uavs_status uavs_evidence_gather(struct uavs_sample *sample, const struct uavs_gauge *gauge,
                                      struct uavs_arena *arena, struct uavs_evidence **evidence,
                                      struct uavs_error *err)
{
    *evidence = uavs_arena_alloc(arena, sample->ngroups, sizeof **evidence);
    if (!*evidence) {
        return uavs_no_memory(err);
    }
    struct uavs_reading *readings;
    UAVS_TRY(uavs_gauge_read(sample, gauge, &readings, err));
    struct gathering gathering = {sample, arena, *evidence};
    UAVS_TRY(uavs_gauge_visit(sample, gauge, keep, &gathering, err));
    for (size_t group = 0; group < sample->ngroups; group++) {
        struct uavs_evidence *of_group = &(*evidence)[group];
        of_group->reading = readings[group];
        of_group->cost = gauge->stage ? readings[group].count / fmax(readings[group].replicates, 1)
                                      : cost_of(sample, of_group);
    }
    return UAVS_OK;
}

/* Until weigh_deliveries, a replicate's `value` counts the delivered and its `pull` the sent. */
static enum uavs_status count_deliveries(void *context, const struct uavs_sampled_run *run,
                                         struct uavs_error *err)
{
    struct gathering *gathering = context;
    struct uavs_evidence *evidence = &gathering->evidence[run->group];
    struct uavs_replicate *last =
        evidence->count > 0 ? &evidence->replicates[evidence->count - 1] : NULL;
    struct uavs_replicate replicate = {
        .group = run->group,
        .results = run->results,
        .replication = run->key.replication / run->results->runs_per_point,
        .run = run->run,
        .value = run->values[0],
        .pull = run->values[1],
    };
    if (!last || last->replication != replicate.replication ||
        !uavs_group_is_clustered(gathering->sample, run->group)) {
        return keep(context, &replicate, err);
    }
    last->value += replicate.value;
    last->pull += replicate.pull;
    return UAVS_OK;
}

static void weigh_deliveries(struct uavs_evidence *evidence, double confidence)
{
    struct uavs_ratio ratio = {0};
    for (size_t i = 0; i < evidence->count; i++) {
        uavs_ratio_add(&ratio, evidence->replicates[i].value, evidence->replicates[i].pull);
    }
    for (size_t i = 0; i < evidence->count; i++) {
        double delivered = evidence->replicates[i].value;
        double sent = evidence->replicates[i].pull;
        uavs_ratio_add_residual(&ratio, delivered, sent);
        evidence->replicates[i].value = delivered / sent;
        evidence->replicates[i].pull = delivered - sent * ratio.numerator / ratio.denominator;
    }
    evidence->reading = (struct uavs_reading){true, uavs_share_estimate(&ratio, confidence),
                                              ratio.runs, .count = ratio.denominator};
}

enum uavs_status uavs_evidence_of_delivery(struct uavs_sample *sample, const char *flow,
                                           struct uavs_arena *arena,
                                           struct uavs_evidence **evidence, struct uavs_error *err)
{
    const char *names[] = {uavs_arena_printf(arena, "%s.delivered", flow),
                           uavs_arena_printf(arena, "%s.sent", flow)};
    *evidence = uavs_arena_alloc(arena, sample->ngroups, sizeof **evidence);
    if (!*evidence || !names[0] || !names[1]) {
        return uavs_no_memory(err);
    }
    struct gathering gathering = {sample, arena, *evidence};
    UAVS_TRY(uavs_sample_visit(sample, (struct uavs_names){names, UAVS_COUNT(names)},
                               count_deliveries, &gathering, err));
    for (size_t group = 0; group < sample->ngroups; group++) {
        weigh_deliveries(&(*evidence)[group], sample->confidence);
        (*evidence)[group].cost = cost_of(sample, &(*evidence)[group]);
    }
    return UAVS_OK;
}

void uavs_evidence_average(struct uavs_evidence *evidence, double confidence)
{
    struct uavs_ratio mean = {0};
    for (size_t i = 0; i < evidence->count; i++) {
        uavs_ratio_add(&mean, evidence->replicates[i].value, 1);
    }
    for (size_t i = 0; i < evidence->count; i++) {
        struct uavs_replicate *replicate = &evidence->replicates[i];
        uavs_ratio_add_residual(&mean, replicate->value, 1);
        replicate->pull = replicate->value - mean.numerator / mean.denominator;
    }
    evidence->reading.estimate = uavs_ratio_estimate(&mean, confidence);
    evidence->reading.replicates = mean.runs;
}

bool uavs_evidence_is_empty(const struct uavs_evidence *evidence)
{
    return evidence->count == 0 && !(evidence->reading.count > 0);
}

double uavs_evidence_valued(const struct uavs_evidence *evidence)
{
    double valued = 0;
    for (size_t i = 0; i < evidence->count; i++) {
        valued += !isnan(evidence->replicates[i].value);
    }
    return valued;
}

struct uavs_side uavs_evidence_side(const struct uavs_evidence *evidence,
                                    const struct uavs_gauge *gauge, double confidence)
{
    const struct uavs_reading *reading = &evidence->reading;
    struct uavs_side side = {reading->estimate, fmax(reading->resolution, 0),
                             .replicates = fmax(reading->replicates, 0)};
    if (gauge->share) {
        /* Whichever of these gives the reading's interval is what that rests on. */
        const double counts[] = {reading->count, reading->replicates};
        for (size_t i = 0; i < UAVS_COUNT(counts); i++) {
            struct uavs_estimate wilson =
                uavs_wilson(rint(side.estimate.value * counts[i]), counts[i], confidence);
            if (wilson.lo == side.estimate.lo && wilson.hi == side.estimate.hi) {
                side.trials = counts[i];
            }
        }
    }
    return side;
}

double uavs_evidence_least_needed(const struct uavs_evidence *evidence,
                                  const struct uavs_gauge *gauge, double confidence)
{
    const struct uavs_reading *reading = &evidence->reading;
    if (!isnan(reading->estimate.lo) && !isnan(reading->estimate.hi)) {
        return 0;
    }
    double growth = 2;
    if (gauge->kind == UAVS_GAUGE_QUANTILE && reading->count > 0) {
        /* The far end is known once the values beyond the quantile outnumber the deviate squared.
         */
        double deviate = gsl_cdf_ugaussian_Qinv((1 - confidence) / 2);
        double values = deviate * deviate / fmin(gauge->quantile, 1 - gauge->quantile);
        growth = fmax(growth, fmax(values, reading->needed) / reading->count);
    }
    return ceil(evidence->cost * growth * fmax(reading->replicates, 1));
}

double uavs_worsening(enum uavs_worse worse, double from, double to)
{
    if (isnan(from) || isnan(to)) {
        return isnan(from) ? -INFINITY : INFINITY;
    }
    if (worse == UAVS_EITHER_WAY) {
        return fabs(to - from);
    }
    return worse == UAVS_IF_MORE ? to - from : from - to;
}

struct uavs_suspect uavs_evidence_worst(const struct uavs_evidence *evidence, enum uavs_worse worse,
                                        double against)
{
    struct uavs_suspect worst = {0};
    for (size_t i = 0; i < evidence->count; i++) {
        const struct uavs_replicate *replicate = &evidence->replicates[i];
        if (!worst.results || uavs_worsening(worse, against, replicate->value) >
                                  uavs_worsening(worse, against, worst.value)) {
            worst = (struct uavs_suspect){replicate->results, replicate->run, replicate->value};
        }
    }
    return worst;
}
