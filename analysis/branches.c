#include "analysis/branches.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/estimators/estimate.h"
#include "analysis/metrics.h"
#include "analysis/sample/keys.h"

static const struct uavs_results *results_of(const struct uavs_sample *sample, size_t group)
{
    return sample->groups[group].source->results;
}

/* Each file's own criterion and objective, and `run`, which every future has. */
static enum uavs_status measure(struct uavs_sample *sample, struct uavs_metrics *metrics,
                                struct uavs_error *err)
{
    for (size_t s = 0; s < sample->nsources; s++) {
        const struct uavs_judging *judging = &sample->sources[s].results->judging;
        const char *names[] = {"run", judging->criterion, judging->objective};
        for (size_t i = 0; i < UAVS_COUNT(names); i++) {
            if (names[i] && uavs_sample_find(sample, names[i]) &&
                uavs_names_add(&sample->arena, &metrics->names, names[i]) == SIZE_MAX) {
                return uavs_no_memory(err);
            }
        }
    }
    return uavs_metrics_measure(sample, metrics, err);
}

static struct uavs_estimate mean_of(const struct uavs_metrics *metrics, size_t group,
                                    const char *name)
{
    for (size_t i = 0; name && i < metrics->names.count; i++) {
        if (strcmp(metrics->names.items[i], name) == 0) {
            return uavs_metric_at(metrics, group, i)->mean;
        }
    }
    return uavs_point(NAN);
}

static struct uavs_odds odds_of(const struct uavs_sample *sample,
                                const struct uavs_metrics *metrics, size_t index)
{
    const struct uavs_run_group *group = &sample->groups[index];
    const struct uavs_results *results = results_of(sample, index);
    struct uavs_odds odds = {
        .group = group->history,
        .fork_s = group->settings[sample->nparameters].number,
        .branch = uavs_branch_name(&results->forks, group->branch),
        .order = group->branch,
        .futures = uavs_metric_at(metrics, index, 0)->runs,
        .rate = mean_of(metrics, index, results->judging.criterion),
        .objective = mean_of(metrics, index, results->judging.objective),
        .is_actual = group->branch == results->forks.nbranches,
    };
    if (!results->judging.criterion && odds.futures > 0) {
        odds.rate = uavs_point(1);
    }
    if (odds.is_actual) {
        /* What happened is no sample, however often it is replayed. */
        odds.rate = uavs_point(odds.rate.value);
        odds.objective = uavs_point(odds.objective.value);
        odds.order = SIZE_MAX;
    }
    return odds;
}

static enum uavs_status gather_forks(struct uavs_sample *sample, struct uavs_branches *branches,
                                     struct uavs_error *err)
{
    struct uavs_metrics metrics = {0};
    UAVS_TRY(measure(sample, &metrics, err));
    branches->odds = uavs_arena_alloc(&sample->arena, sample->nforked, sizeof *branches->odds);
    if (!branches->odds) {
        return uavs_no_memory(err);
    }
    for (size_t group = sample->nhistories; group < sample->ngroups; group++) {
        branches->odds[branches->count++] = odds_of(sample, &metrics, group);
    }
    return UAVS_OK;
}

static int compare_odds(const void *first, const void *second)
{
    const struct uavs_odds *a = first;
    const struct uavs_odds *b = second;
    if (a->group != b->group) {
        return a->group < b->group ? -1 : 1;
    }
    if (a->fork_s != b->fork_s) {
        return a->fork_s < b->fork_s ? -1 : 1;
    }
    return a->order != b->order ? (a->order < b->order ? -1 : 1) : strcmp(a->branch, b->branch);
}

size_t uavs_fork_size(const struct uavs_branches *branches, size_t first)
{
    const struct uavs_odds *odds = &branches->odds[first];
    size_t size = 1;
    while (first + size < branches->count && odds[size].group == odds->group &&
           odds[size].fork_s == odds->fork_s) {
        size++;
    }
    return size;
}

/* `standings` has room for the fork. A branch whose futures all failed to run has no rate, and so
 * cannot be the best. */
static void rank_fork(const struct uavs_judging *judging, struct uavs_odds *odds, size_t count,
                      struct uavs_standing *standings)
{
    count -= odds[count - 1].is_actual;
    for (size_t i = 0; i < count; i++) {
        standings[i] = (struct uavs_standing){.rate = odds[i].rate.value,
                                              .objective = odds[i].objective.value};
    }
    uavs_rank(judging, standings, count);
    for (size_t i = 0; i < count; i++) {
        odds[i].ranked = odds[i].futures > 0;
        odds[i].verdict = standings[i].verdict;
    }
}

enum uavs_status uavs_branches_judge(struct uavs_sample *sample, struct uavs_branches *branches,
                                     struct uavs_error *err)
{
    *branches = (struct uavs_branches){.decided = sample->nforked == 0};
    uavs_sample_show_forks(sample, true);
    UAVS_TRY((branches->decided ? uavs_decisions_gather : gather_forks)(sample, branches, err));
    uavs_sample_show_forks(sample, false);
    struct uavs_standing *standings =
        uavs_arena_alloc(&sample->arena, branches->count, sizeof *standings);
    if (!standings) {
        return uavs_no_memory(err);
    }
    if (branches->count > 0) {
        qsort(branches->odds, branches->count, sizeof *branches->odds, compare_odds);
    }
    for (size_t i = 0, size; i < branches->count; i += size) {
        size = uavs_fork_size(branches, i);
        rank_fork(&results_of(sample, branches->odds[i].group)->judging, &branches->odds[i], size,
                  standings);
    }
    return UAVS_OK;
}

static const char *flown_by(const struct uavs_sample *sample, const struct uavs_odds *odds)
{
    if (odds->is_actual) {
        return "log";
    }
    return strcmp(odds->branch, "continue") == 0 ? results_of(sample, odds->group)->continuation
                                                 : NULL;
}

void uavs_branch_rows(const struct uavs_sample *sample, const struct uavs_branches *branches,
                      struct uavs_table *table)
{
    static const char *const verdicts[] = {
        [UAVS_BEST] = "best", [UAVS_KEPT] = "kept", [UAVS_DISCARDED] = "discarded"};
    static const struct uavs_heading headings[] = {
        {"fork_s", UAVS_SHOW_EXACT, .key = true},
        {"branch", .key = true},
        {"futures", .show = UAVS_SHOW_EXACT},
        {"rate", .show = UAVS_SHOW_INTERVAL},
        {"objective", .show = UAVS_SHOW_INTERVAL, .mixed = true},
        {"verdict", .show = UAVS_SHOW_TEXT},
        {"flies", .show = UAVS_SHOW_TEXT},
        {"offered", .show = UAVS_SHOW_EXACT},
        {"chosen", .show = UAVS_SHOW_EXACT},
    };
    size_t unused = branches->decided ? 0 : 2;
    uavs_keyed_columns(table, sample, headings, UAVS_COUNT(headings) - unused);
    for (size_t i = 0; i < branches->count; i++) {
        const struct uavs_odds *odds = &branches->odds[i];
        uavs_keyed_row(table, sample, &sample->groups[odds->group]);
        uavs_table_number(table, odds->fork_s);
        uavs_table_text(table, odds->branch);
        uavs_table_number(table, odds->futures);
        uavs_table_estimate(table, odds->rate);
        uavs_table_estimate(table, odds->objective);
        uavs_table_text(table, odds->ranked ? verdicts[odds->verdict] : NULL);
        uavs_table_text(table, flown_by(sample, odds));
        if (branches->decided) {
            uavs_table_number(table, odds->offered);
            uavs_table_number(table, odds->chosen);
        }
    }
}

enum uavs_status uavs_tabulate_branches(struct uavs_sample *sample, struct uavs_table *table,
                                        struct uavs_error *err)
{
    struct uavs_branches branches;
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_BRANCHES, err));
    UAVS_TRY(uavs_branches_judge(sample, &branches, err));
    for (size_t s = 0; s < sample->nsources; s++) {
        const struct uavs_results *results = sample->sources[s].results;
        if (results->forks.count > 0 && !results->judging.criterion &&
            !results->judging.objective) {
            uavs_warn(err, UAVS_IN_FILE(results->source),
                      "every rate is 1, even after a crash, as nothing judges the futures; add a "
                      "<success> to the scenario");
        }
    }
    uavs_branch_rows(sample, &branches, table);
    return UAVS_OK;
}
