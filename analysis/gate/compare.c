#include "analysis/gate/compare.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/estimators/estimate.h"
#include "analysis/gate/pairs.h"
#include "analysis/gate/rules.h"

/* One rule in one cell. */
struct trial {
    struct uavs_rule rule;
    struct uavs_match match;
    struct uavs_evidence *base, *new;
    struct uavs_pairs pairs;
    double confidence;
};

static bool is_extreme(const struct uavs_gauge *gauge)
{
    return gauge->kind == UAVS_GAUGE_LEAST || gauge->kind == UAVS_GAUGE_MOST;
}

/* A table bounds a flawless share by the runs that could hold an exception, and so puts it lower
 * than one with a single late message. In a guard that nobody asked for, that would keep the best
 * links from passing. */
static void trust_flawless(struct uavs_reading *reading, double confidence)
{
    double share = reading->estimate.value;
    if ((share == 0 || share == 1) && !isnan(reading->estimate.lo)) {
        reading->estimate = uavs_wilson(share * reading->count, reading->count, confidence);
    }
}

static void prepare(const struct trial *trial, struct uavs_evidence *evidence)
{
    if (is_extreme(&trial->rule.gauge)) {
        uavs_evidence_average(evidence, trial->confidence);
    } else if (trial->rule.implied && trial->rule.gauge.kind == UAVS_GAUGE_ON_TIME) {
        trust_flawless(&evidence->reading, trial->confidence);
    }
}

static struct uavs_contrast contrast_of(const struct trial *trial)
{
    const struct uavs_gauge *gauge = &trial->rule.gauge;
    struct uavs_contrast contrast = {
        .before = uavs_evidence_side(trial->base, gauge, trial->confidence),
        .after = uavs_evidence_side(trial->new, gauge, trial->confidence),
        .confidence = trial->confidence,
        .correlation = trial->pairs.correlation,
        .pairs = gauge->kind == UAVS_GAUGE_RATE ? trial->pairs.count : 0,
    };
    /* A share of a base that may be 0 has no bounds, so the margin is then taken as an amount. */
    struct uavs_estimate base = contrast.before.estimate;
    contrast.relative = trial->rule.relative && base.value != 0 && !(base.lo <= 0 && base.hi >= 0);
    double margin = trial->rule.amount;
    margin *= trial->rule.relative && !contrast.relative ? fabs(base.value) : 1;
    contrast.least = gauge->worse == UAVS_IF_MORE ? -INFINITY : -margin;
    contrast.most = gauge->worse == UAVS_IF_LESS ? INFINITY : margin;
    return contrast;
}

static bool has_lost_its_value(const struct uavs_evidence *evidence)
{
    return !uavs_evidence_is_empty(evidence) && !(evidence->reading.count > 0);
}

/* A mean over the runs that have a value would improve if the worst of them lost theirs. */
static bool fewer_have_a_value(const struct trial *trial)
{
    if (trial->rule.gauge.kind != UAVS_GAUGE_MEAN) {
        return false;
    }
    struct uavs_contrast valued = {
        .before.estimate = uavs_wilson(uavs_evidence_valued(trial->base),
                                       (double)trial->base->count, trial->confidence),
        .after.estimate = uavs_wilson(uavs_evidence_valued(trial->new), (double)trial->new->count,
                                      trial->confidence),
    };
    return uavs_contrast_change(&valued).hi < 0;
}

static void settle(struct uavs_gate_row *row, enum uavs_gate_verdict verdict, const char *note)
{
    row->verdict = verdict;
    row->note = note;
}

/* Gives the verdicts that need no interval. */
static bool settle_outright(const struct trial *trial, struct uavs_gate_row *row)
{
    if (trial->match.identical && trial->pairs.same) {
        settle(row, UAVS_GATE_PASS, "identical runs");
        row->change = (struct uavs_estimate){0, 0, 0};
    } else if (uavs_evidence_is_empty(trial->base) || uavs_evidence_is_empty(trial->new)) {
        settle(row, UAVS_GATE_INCONCLUSIVE, "one side has no runs");
    } else if (has_lost_its_value(trial->base)) {
        bool appeared = !has_lost_its_value(trial->new);
        bool matters = appeared && row->gauge.worse == UAVS_EITHER_WAY;
        settle(row, matters ? UAVS_GATE_REGRESS : UAVS_GATE_PASS,
               appeared ? "the base has no value" : "neither side has a value");
    } else if (has_lost_its_value(trial->new)) {
        settle(row, UAVS_GATE_REGRESS, "no value any more");
    } else if (fewer_have_a_value(trial)) {
        settle(row, UAVS_GATE_REGRESS, "fewer runs have a value");
    } else {
        return false;
    }
    return true;
}

/* So that 7% is shown as it was given, and not as 100 times the double nearest 0.07. */
static double scaled(double margin, double scale)
{
    const double decimals = 1e9;
    return scale == 1 ? margin : rint(margin * scale * decimals) / decimals;
}

/* A run that is no worse than its partner, or than the base, has nothing to show. */
static void name_suspects(const struct trial *trial, struct uavs_gate_row *row)
{
    enum uavs_worse worse = trial->rule.gauge.worse;
    bool paired = trial->pairs.count > 0;
    double before = paired ? trial->pairs.worst_base.value : row->base.value;
    struct uavs_suspect worst =
        paired ? trial->pairs.worst_new : uavs_evidence_worst(trial->new, worse, before);
    if (worst.results && uavs_worsening(worse, before, worst.value) > 0) {
        row->worst_base = trial->pairs.worst_base;
        row->worst_new = worst;
    }
}

static void judge(const struct trial *trial, struct uavs_gate_row *row)
{
    const struct uavs_gauge *gauge = &trial->rule.gauge;
    struct uavs_contrast contrast = contrast_of(trial);
    struct uavs_estimate change = uavs_contrast_change(&contrast);
    double scale = contrast.relative || gauge->share ? UAVS_POINTS : 1;
    row->unit = contrast.relative ? "%" : gauge->share ? "pt" : gauge->unit;
    row->base = contrast.before.estimate;
    row->new = contrast.after.estimate;
    row->change =
        (struct uavs_estimate){change.value * scale, change.lo * scale, change.hi * scale};
    row->least = scaled(contrast.least, scale);
    row->most = scaled(contrast.most, scale);
    row->margin = isinf(row->most) ? -row->least : row->most;
    row->pairs = trial->pairs.count;
    name_suspects(trial, row);
    if (settle_outright(trial, row)) {
        return;
    }
    settle(row, uavs_contrast_judge(&contrast, change),
           is_extreme(gauge) ? "the mean of each run's own" : NULL);
    if (row->verdict == UAVS_GATE_INCONCLUSIVE) {
        double least = fmax(uavs_evidence_least_needed(trial->base, gauge, trial->confidence),
                            uavs_evidence_least_needed(trial->new, gauge, trial->confidence));
        uavs_gate_advise(row, &contrast, least, fmax(trial->base->cost, trial->new->cost));
    }
}

/* The state of a comparison while it works through one rule. */
struct hearing {
    struct uavs_sample *sample;
    struct uavs_gate *gate;
    bool paired;
    struct uavs_arena arena;
    struct uavs_evidence *evidence, *deliveries; /* by group */
};

/* An on_time that the user named, and that only one side has, is judged as any lost value is. */
static bool lacks_deadline(const struct trial *trial)
{
    int lacking = has_lost_its_value(trial->base) + has_lost_its_value(trial->new);
    return trial->rule.gauge.kind == UAVS_GAUGE_ON_TIME && lacking >= (trial->rule.implied ? 1 : 2);
}

/* Without a deadline there is no on_time, so the delivered share guards the latency instead. */
static enum uavs_status guard_by_delivery(struct hearing *hearing, struct trial *trial,
                                          struct uavs_error *err)
{
    struct uavs_gauge *gauge = &trial->rule.gauge;
    if (!hearing->deliveries) {
        UAVS_TRY(uavs_evidence_of_delivery(hearing->sample, gauge->flow, &hearing->arena,
                                           &hearing->deliveries, err));
    }
    trial->base = &hearing->deliveries[trial->match.base];
    trial->new = &hearing->deliveries[trial->match.new];
    gauge->name = uavs_arena_printf(&hearing->sample->arena, "%s.delivered_share", gauge->flow);
    return gauge->name ? UAVS_OK : uavs_no_memory(err);
}

static enum uavs_status hear(struct hearing *hearing, const struct uavs_rule *rule,
                             struct uavs_match match, struct uavs_error *err)
{
    struct uavs_sample *sample = hearing->sample;
    struct trial trial = {*rule, match, &hearing->evidence[match.base],
                          &hearing->evidence[match.new], .confidence = sample->confidence};
    if (!trial.base->reading.present || !trial.new->reading.present) {
        const struct uavs_source *lacking = &sample->sources[trial.base->reading.present];
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(lacking->results->source),
                         "there is no %s here to compare; make a new baseline, or name with "
                         "--margin the metrics that both files have",
                         rule->gauge.name);
    }
    if (uavs_evidence_is_empty(trial.base) && uavs_evidence_is_empty(trial.new)) {
        return UAVS_OK;
    }
    if (lacks_deadline(&trial)) {
        UAVS_TRY(guard_by_delivery(hearing, &trial, err));
    }
    prepare(&trial, trial.base);
    prepare(&trial, trial.new);
    if (hearing->paired) {
        trial.pairs = uavs_pairs_of(trial.base, trial.new, rule->gauge.worse);
    }
    struct uavs_gate_row *row = uavs_gate_add(sample, hearing->gate, match.new, &trial.rule.gauge);
    if (!row) {
        return uavs_no_memory(err);
    }
    judge(&trial, row);
    return UAVS_OK;
}

static enum uavs_status apply(struct uavs_sample *sample, const struct uavs_rule *rule,
                              struct uavs_matches matches, struct uavs_gate *gate,
                              struct uavs_error *err)
{
    struct hearing hearing = {sample, gate, .paired = matches.paired};
    enum uavs_status status =
        uavs_evidence_gather(sample, &rule->gauge, &hearing.arena, &hearing.evidence, err);
    for (size_t i = 0; status == UAVS_OK && i < matches.count; i++) {
        if (uavs_gate_judges(sample, matches.items[i].new, &rule->gauge)) {
            status = hear(&hearing, rule, matches.items[i], err);
        }
    }
    uavs_arena_free(&hearing.arena);
    return status;
}

/* Runs without a partner would put back the noise that pairing takes out. */
static const char *choose_method(struct uavs_sample *sample, bool paired)
{
    const struct uavs_results *base = sample->sources[0].results;
    const struct uavs_results *new = sample->sources[1].results;
    if (!paired) {
        return base->seed != new->seed          ? "unpaired, as the seeds differ"
               : !uavs_designs_agree(base, new) ? "unpaired, as the designs differ"
                                                : "unpaired, as no replication is in both";
    }
    if (base->replications == new->replications ||
        base->first_replication != new->first_replication) {
        return "paired by replication";
    }
    sample->replication_limit =
        uavs_replicates_of(base->replications < new->replications ? base : new);
    return uavs_arena_printf(&sample->arena, "paired by replication, over the %" PRIu64 " in both",
                             sample->replication_limit);
}

enum uavs_status uavs_compare(struct uavs_sample *sample, struct uavs_names margins,
                              struct uavs_gate *gate, struct uavs_error *err)
{
    if (sample->nsources != 2 || sample->pooled) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "a comparison is of two result files; give the baseline and then the new");
    }
    struct uavs_matches matches;
    struct uavs_rules rules = {0};
    UAVS_TRY(uavs_matches_find(sample, &matches, err));
    UAVS_TRY(uavs_rules_of_margins(sample, margins, &rules, err));
    *gate = (struct uavs_gate){.compares = true, .confidence = sample->confidence};
    uint64_t replication_limit = sample->replication_limit;
    gate->method = choose_method(sample, matches.paired);

    size_t comparisons = 0;
    for (size_t r = 0; r < rules.count; r++) {
        for (size_t i = 0; i < matches.count; i++) {
            comparisons += uavs_gate_judges(sample, matches.items[i].new, &rules.items[r].gauge);
        }
    }
    sample->confidence = uavs_gate_confidence(gate->confidence, comparisons);
    enum uavs_status status = gate->method ? UAVS_OK : uavs_no_memory(err);
    for (size_t r = 0; status == UAVS_OK && r < rules.count; r++) {
        status = apply(sample, &rules.items[r], matches, gate, err);
    }
    sample->confidence = gate->confidence;
    sample->replication_limit = replication_limit;
    return status == UAVS_OK ? uavs_gate_conclude(sample, gate, err) : status;
}
