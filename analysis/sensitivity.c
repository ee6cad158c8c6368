/* Jansen's (1999) estimators. Half the mean squared difference between two runs is the variance
 * that is due to what differs between them: everything from A to B, one factor from A to its
 * variant, and all but that factor from the variant to B. Each index is then a ratio of two sums
 * over the base points, and has the interval of analysis/estimators/estimate.h. */
#include "analysis/sensitivity.h"

#include <math.h>
#include <string.h>

#include "analysis/estimators/estimate.h"
#include "analysis/sample/keys.h"
#include "base/nearest.h"

enum pass { RATIOS, RESIDUALS, PASSES };

struct factor_tally {
    struct uavs_ratio own, others;
};

struct tally {
    uint64_t open;  /* the history of the base point that is being gathered */
    size_t nvalues; /* that it has so far */
    double *values; /* of its runs: A, A with each factor from B, and B */
    double seen, points;
    double varied;                /* the points whose A and B differ */
    struct factor_tally *factors; /* in the order of the design */
};

struct walk {
    enum pass pass;
    size_t nfactors;
    struct tally *tallies; /* by group */
};

/* Unlike uavs_ratio_add, this counts a point whose denominator is 0. */
static void add_terms(struct uavs_ratio *ratio, enum pass pass, double numerator,
                      double denominator)
{
    if (pass == RATIOS) {
        ratio->numerator += numerator;
        ratio->denominator += denominator;
        ratio->runs++;
    } else {
        double residual = numerator - ratio->numerator / ratio->denominator * denominator;
        ratio->squared_residuals += residual * residual;
    }
}

static double squared(double x)
{
    return x * x;
}

static void add_point(const struct walk *walk, struct tally *tally)
{
    double a = tally->values[0], b = tally->values[walk->nfactors + 1];
    tally->points += walk->pass == RATIOS;
    tally->varied += walk->pass == RATIOS && a != b;
    for (size_t i = 0; i < walk->nfactors; i++) {
        double variant = tally->values[i + 1];
        add_terms(&tally->factors[i].own, walk->pass, squared(a - variant), squared(a - b));
        add_terms(&tally->factors[i].others, walk->pass, squared(variant - b), squared(a - b));
    }
}

static enum uavs_status add_run(void *context, const struct uavs_sampled_run *run,
                                struct uavs_error *err)
{
    (void)err;
    const struct walk *walk = context;
    struct tally *tally = &walk->tallies[run->group];
    if (tally->open != run->history) {
        tally->open = run->history;
        tally->nvalues = 0;
        tally->seen += walk->pass == RATIOS;
    }
    uint64_t nruns = run->results->runs_per_point;
    tally->values[run->key.replication % nruns] = *run->values;
    if (isfinite(*run->values) && ++tally->nvalues == nruns) {
        add_point(walk, tally);
    }
    return UAVS_OK;
}

static struct uavs_indices conclude(const struct tally *tally, const struct factor_tally *factor,
                                    double confidence)
{
    if (tally->points < 2 || tally->varied == 0) {
        return (struct uavs_indices){uavs_point(NAN), uavs_point(NAN)};
    }
    struct uavs_estimate own = uavs_ratio_estimate(&factor->own, confidence);
    struct uavs_estimate others = uavs_ratio_estimate(&factor->others, confidence);
    if (own.value == 0 || others.value == 0) {
        /* Pairs that all agree leave room for a share that differ as much as A and B do. */
        double unseen = uavs_wilson(0, tally->varied, confidence).hi;
        struct uavs_estimate none = {0, 0, unseen}, all = {1, 1 - unseen, 1};
        return own.value == 0 ? (struct uavs_indices){none, none} : (struct uavs_indices){all, all};
    }
    /* A mean of squares is skewed, and much less so on a log scale. */
    double stretch = exp((own.hi - own.value) / own.value);
    return (struct uavs_indices){
        .first = {1 - others.value, 1 - others.hi, 1 - others.lo},
        .total = {own.value, own.value / stretch, own.value * stretch},
    };
}

static bool has_factors_of(const struct uavs_results *a, const struct uavs_results *b)
{
    bool same = a->nfactors == b->nfactors;
    for (size_t i = 0; same && i < a->nfactors; i++) {
        same = strcmp(a->factors[i], b->factors[i]) == 0;
    }
    return same;
}

static enum uavs_status check_design(const struct uavs_results *results,
                                     const struct uavs_results *first, struct uavs_error *err)
{
    struct uavs_where at = UAVS_IN_FILE(results->source);
    if (strcmp(results->design, "saltelli") != 0) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "its design, %s, cannot give Sobol indices, which need runs that differ "
                         "in one parameter; run the batch with --design saltelli",
                         results->design);
    }
    if (results->nfactors == 0) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "no parameter was drawn in it; give a <param> a dist, and leave it out of "
                         "--set and --sweep");
    }
    if (uavs_replicates_of(results) < 2) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "it has only one base point; run uavs-batch with -n of some hundreds");
    }
    if (!has_factors_of(results, first)) {
        return uavs_fail(err, UAVS_EINPUT, at,
                         "it draws other parameters than %s; analyse each file by itself",
                         first->source);
    }
    return UAVS_OK;
}

static enum uavs_status check_metric(const struct uavs_results *results, const char *metric,
                                     struct uavs_error *err)
{
    struct uavs_nearest nearest = {.wanted = metric};
    for (size_t i = 0; i < results->runs.ncolumns; i++) {
        const struct uavs_stored_column *column = &results->runs.columns[i];
        if (column->type != UAVS_STORED_TEXT && column->role != UAVS_STORED_KEY) {
            if (strcmp(column->name, metric) == 0) {
                return UAVS_OK;
            }
            uavs_nearest_offer(&nearest, column->name);
        }
    }
    return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(results->source),
                     "its runs have no number called \"%s\"; %s", metric,
                     uavs_nearest_hint(&nearest));
}

static enum uavs_status check(const struct uavs_sample *sample, const char *metric,
                              struct uavs_error *err)
{
    for (size_t s = 0; s < sample->nsources; s++) {
        UAVS_TRY(check_design(sample->sources[s].results, sample->sources->results, err));
        UAVS_TRY(check_metric(sample->sources[s].results, metric, err));
    }
    if (sample->splits_cells) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "Sobol indices need every run of a cell; give --where only swept "
                         "parameters, or run the batch with a narrower distribution");
    }
    return UAVS_OK;
}

static enum uavs_status tally_groups(struct uavs_sample *sample, const char *metric,
                                     struct walk *walk, struct uavs_error *err)
{
    struct uavs_arena *arena = &sample->arena;
    if (!(walk->tallies = uavs_arena_alloc(arena, sample->ngroups, sizeof *walk->tallies))) {
        return uavs_no_memory(err);
    }
    for (struct tally *tally = walk->tallies; tally < walk->tallies + sample->ngroups; tally++) {
        tally->values = uavs_arena_alloc(arena, walk->nfactors + 2, sizeof *tally->values);
        tally->factors = uavs_arena_alloc(arena, walk->nfactors, sizeof *tally->factors);
        if (!tally->values || !tally->factors) {
            return uavs_no_memory(err);
        }
    }
    for (walk->pass = RATIOS; walk->pass < PASSES; walk->pass++) {
        for (size_t group = 0; group < sample->ngroups; group++) {
            walk->tallies[group].open = UINT64_MAX;
        }
        UAVS_TRY(uavs_sample_visit(sample, (struct uavs_names){&metric, 1}, add_run, walk, err));
    }
    return UAVS_OK;
}

static void warn_of_gaps(const struct uavs_sample *sample, const char *metric,
                         const struct tally *tallies, struct uavs_error *err)
{
    double seen = 0, points = 0;
    size_t constant = 0;
    for (size_t group = 0; group < sample->ngroups; group++) {
        seen += tallies[group].seen;
        points += tallies[group].points;
        constant += tallies[group].points > 0 && tallies[group].varied == 0;
    }
    if (points < seen) {
        uavs_warn(err, UAVS_NOWHERE,
                  "%.0f of %.0f base points are left out, as some run of theirs has no %s, and "
                  "that biases the indices; choose a metric that every run has",
                  seen - points, seen, metric);
    }
    if (constant > 0) {
        uavs_warn(err, UAVS_NOWHERE,
                  "%s does not vary in %zu of %zu cells, so it has no indices there; widen the "
                  "distributions, or choose another metric",
                  metric, constant, sample->ngroups);
    }
}

static size_t place_in_design(const struct uavs_results *results, const char *name)
{
    size_t place = 0;
    while (place < results->nfactors && strcmp(results->factors[place], name) != 0) {
        place++;
    }
    return place;
}

enum uavs_status uavs_sensitivity_measure(struct uavs_sample *sample, const char *metric,
                                          struct uavs_sensitivity *sensitivity,
                                          struct uavs_error *err)
{
    const struct uavs_results *results = sample->sources->results;
    struct walk walk = {.nfactors = results->nfactors};
    uavs_sample_show_forks(sample, false);
    UAVS_TRY(check(sample, metric, err));
    UAVS_TRY(tally_groups(sample, metric, &walk, err));
    warn_of_gaps(sample, metric, walk.tallies, err);

    struct uavs_arena *arena = &sample->arena;
    struct uavs_names *factors = &sensitivity->factors;
    *sensitivity = (struct uavs_sensitivity){
        .metric = metric,
        .points = uavs_arena_alloc(arena, sample->ngroups, sizeof *sensitivity->points),
        .indices =
            uavs_arena_alloc(arena, sample->ngroups * walk.nfactors, sizeof *sensitivity->indices),
    };
    bool made = sensitivity->points && sensitivity->indices;
    for (size_t i = 0; made && i < results->runs.ncolumns; i++) {
        const char *name = results->runs.columns[i].name;
        made = place_in_design(results, name) == walk.nfactors ||
               uavs_names_add(arena, factors, name) != SIZE_MAX;
    }
    for (size_t group = 0; made && group < sample->ngroups; group++) {
        const struct tally *tally = &walk.tallies[group];
        sensitivity->points[group] = tally->points;
        for (size_t i = 0; i < factors->count; i++) {
            sensitivity->indices[group * factors->count + i] =
                conclude(tally, &tally->factors[place_in_design(results, factors->items[i])],
                         sample->confidence);
        }
    }
    return made ? UAVS_OK : uavs_no_memory(err);
}

static void add_rows(struct uavs_table *table, const struct uavs_sample *sample, size_t group,
                     const struct uavs_sensitivity *sensitivity)
{
    for (size_t i = 0; i < sensitivity->factors.count; i++) {
        const struct uavs_indices *indices =
            &sensitivity->indices[group * sensitivity->factors.count + i];
        uavs_keyed_row(table, sample, &sample->groups[group]);
        uavs_table_text(table, sensitivity->metric);
        uavs_table_text(table, sensitivity->factors.items[i]);
        uavs_table_number(table, sensitivity->points[group]);
        uavs_table_estimate(table, indices->first);
        uavs_table_estimate(table, indices->total);
    }
}

enum uavs_status uavs_tabulate_sensitivity(struct uavs_sample *sample, struct uavs_names metrics,
                                           struct uavs_table *table, struct uavs_error *err)
{
    static const struct uavs_heading headings[] = {
        {"metric", .key = true},
        {"parameter", .key = true},
        {"points", .show = UAVS_SHOW_EXACT},
        {"first", .show = UAVS_SHOW_INTERVAL, .decimals = 3},
        {"total", .show = UAVS_SHOW_INTERVAL, .decimals = 3},
    };
    struct uavs_sensitivity *all = uavs_arena_alloc(&sample->arena, metrics.count, sizeof *all);
    if (!all) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < metrics.count; i++) {
        UAVS_TRY(uavs_sensitivity_measure(sample, metrics.items[i], &all[i], err));
    }
    uavs_keyed_columns(table, sample, headings, UAVS_COUNT(headings));
    for (size_t group = 0; group < sample->ngroups; group++) {
        for (size_t i = 0; i < metrics.count; i++) {
            add_rows(table, sample, group, &all[i]);
        }
    }
    return UAVS_OK;
}
