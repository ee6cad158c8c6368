#include "analysis/summary_page.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/accuracy.h"
#include "analysis/alarms.h"
#include "analysis/branches.h"
#include "analysis/network.h"
#include "analysis/print/escape.h"
#include "analysis/sample/keys.h"
#include "analysis/summary_flows.h"
#include "analysis/tables.h"

enum { MOST_VEHICLES = 8, MOST_ALARMS = 10, MOST_BRANCH_ROWS = 30 };

static void describe(struct uavs_text *line, const struct uavs_results *results)
{
    uavs_text_printf(line, "%s, seed %" PRIu64, results->scenario, results->seed);
    if (strcmp(results->design, "random") != 0) {
        uavs_text_printf(line, ", %s design", results->design);
    }
    if (results->first_replication > 0) {
        uavs_text_printf(line, ", %sreplication %" PRIu64, results->replications > 1 ? "from " : "",
                         results->first_replication);
    }
    for (size_t i = 0; i < results->noverrides; i++) {
        uavs_text_printf(line, ", %s=%s", results->overrides[i].name, results->overrides[i].value);
    }
    uavs_text_printf(line, ": %" PRIu64 " run%s", results->runs.nrows,
                     uavs_plural(results->runs.nrows));
    if (results->ncells > 1) {
        uavs_text_printf(line, " in %zu cells", results->ncells);
    }
    if (results->forks.count > 0) {
        uavs_text_printf(line, " with the futures of %zu fork%s", results->forks.count,
                         uavs_plural(results->forks.count));
    }
    if (results->pruned > 0) {
        uavs_text_printf(line, ", and %" PRIu64 " pruned", results->pruned);
    }
    if (results->scope.shards > 0) {
        uavs_text_printf(line, " of shard %" PRIu64 "/%" PRIu64, results->scope.shard,
                         results->scope.shards);
    }
    if (uavs_runs_missing(results) > 0) {
        uavs_text_printf(line, ", and %" PRIu64 " missing", uavs_runs_missing(results));
    }
    if (results->unrepeatable) {
        uavs_text_printf(line, ", %s and so not repeatable", results->unrepeatable);
    }
}

/* Writes and frees a line. */
static enum uavs_status write_line(const struct uavs_summary *summary, struct uavs_text *line,
                                   struct uavs_error *err)
{
    struct uavs_text escaped = {0};
    if (summary->format == UAVS_FORMAT_MD) {
        uavs_escape_markdown(&escaped, uavs_text_of(line));
    } else if (summary->format == UAVS_FORMAT_LATEX) {
        uavs_escape_latex(&escaped, uavs_text_of(line));
    } else {
        uavs_escape_terminal(&escaped, uavs_text_of(line));
    }
    fprintf(summary->out, "%s\n", uavs_text_of(&escaped));
    bool failed = line->failed || escaped.failed;
    uavs_text_free(&escaped);
    uavs_text_free(line);
    return failed ? uavs_no_memory(err) : UAVS_OK;
}

static enum uavs_status write_heading(const struct uavs_summary *summary, struct uavs_error *err)
{
    const struct uavs_sample *sample = summary->sample;
    const char *between = summary->format == UAVS_FORMAT_TABLE ? "" : "\n";
    struct uavs_text line = {0};
    for (size_t s = 0; s < sample->nsources; s++) {
        if (sample->nsources > 1 || sample->labelled) {
            uavs_text_printf(&line, "%s: ", sample->sources[s].label);
        }
        describe(&line, sample->sources[s].results);
        fputs(s > 0 ? between : "", summary->out);
        UAVS_TRY(write_line(summary, &line, err));
    }
    if (!uavs_sample_is_replicated(sample) && sample->criteria.count == 0 && sample->nforked == 0) {
        return UAVS_OK;
    }
    fputs(between, summary->out);
    uavs_text_printf(&line, "Intervals are at %.10g%% confidence.", 100 * sample->confidence);
    return write_line(summary, &line, err);
}

static void tabulate_one_group(const struct uavs_summary *summary, struct uavs_table *table)
{
    static const struct uavs_heading spread[] = {
        {"metric", .key = true},
        {"mean", .show = UAVS_SHOW_INTERVAL, .mixed = true},
        {"min", .show = UAVS_SHOW_ROUNDED, .mixed = true},
        {"max", .show = UAVS_SHOW_ROUNDED, .mixed = true},
    };
    static const struct uavs_heading single[] = {
        {"metric", .key = true},
        {"value", .show = UAVS_SHOW_ROUNDED, .mixed = true},
    };
    const struct uavs_sample *sample = summary->sample;
    bool replicated = uavs_sample_is_replicated(sample);
    uavs_keyed_columns(table, sample, replicated ? spread : single,
                       replicated ? UAVS_COUNT(spread) : UAVS_COUNT(single));
    for (size_t i = 0; i < summary->metrics.names.count; i++) {
        const struct uavs_statistic *metric = uavs_metric_at(&summary->metrics, 0, i);
        uavs_keyed_row(table, sample, sample->groups);
        uavs_table_text(table, summary->metrics.names.items[i]);
        uavs_table_estimate(table, metric->mean);
        if (replicated) {
            uavs_table_number(table, metric->min);
            uavs_table_number(table, metric->max);
        }
    }
}

/* A column for each metric, so that the eye can run down it from group to group. */
static void tabulate_groups(const struct uavs_summary *summary, struct uavs_table *table)
{
    const struct uavs_sample *sample = summary->sample;
    const struct uavs_metrics *metrics = &summary->metrics;
    uavs_keyed_columns(table, sample, NULL, 0);
    for (size_t i = 0; i < metrics->names.count; i++) {
        uavs_table_column(
            table, (struct uavs_heading){metrics->names.items[i], .show = UAVS_SHOW_INTERVAL});
    }
    for (size_t group = 0; group < sample->ngroups; group++) {
        uavs_keyed_row(table, sample, &sample->groups[group]);
        for (size_t i = 0; i < metrics->names.count; i++) {
            uavs_table_estimate(table, uavs_metric_at(metrics, group, i)->mean);
        }
    }
}

/* A mean over only some of the runs, such as those that finished their plan, can mislead. */
static enum uavs_status note_gaps(const struct uavs_summary *summary, struct uavs_error *err)
{
    const struct uavs_metrics *metrics = &summary->metrics;
    bool first = true;
    for (size_t i = 0; i < metrics->names.count; i++) {
        double runs = 0;
        double valued = 0;
        for (size_t group = 0; group < summary->sample->ngroups; group++) {
            runs += uavs_metric_at(metrics, group, i)->runs;
            valued += uavs_metric_at(metrics, group, i)->valued;
        }
        if (valued > 0 && valued < runs) {
            struct uavs_text line = {0};
            uavs_text_printf(&line, "%s has no value in %.0f of %.0f runs; means leave those out.",
                             metrics->names.items[i], runs - valued, runs);
            fputs(first ? "\n" : "", summary->out);
            UAVS_TRY(write_line(summary, &line, err));
            first = false;
        }
    }
    return UAVS_OK;
}

/* Writes and frees a sentence that goes under a table, if there is one. */
static enum uavs_status write_note(const struct uavs_summary *summary, struct uavs_text *line,
                                   struct uavs_error *err)
{
    if (line->length == 0) {
        return UAVS_OK;
    }
    uavs_text_add(line, ".");
    fputs(summary->format == UAVS_FORMAT_TABLE ? "" : "\n", summary->out);
    return write_line(summary, line, err);
}

static enum uavs_status write_flows(const struct uavs_summary *summary, struct uavs_table *table,
                                    struct uavs_error *err)
{
    struct uavs_sample *sample = summary->sample;
    uavs_summary_flows(sample, summary->latencies, table);
    UAVS_TRY(uavs_table_finish(table, err));
    for (size_t flow = 0; flow < sample->flows.count; flow++) {
        struct uavs_text line = {0};
        UAVS_TRY(uavs_explain_losses(sample, sample->flows.items[flow], &line, err));
        UAVS_TRY(write_note(summary, &line, err));
        UAVS_TRY(uavs_explain_bitrate(sample, sample->flows.items[flow], &line, err));
        UAVS_TRY(write_note(summary, &line, err));
        uavs_summary_flow_note(sample, summary->latencies, flow, &line);
        UAVS_TRY(write_note(summary, &line, err));
    }
    return UAVS_OK;
}

static const char *gap_of(const struct uavs_summary *summary)
{
    return summary->format == UAVS_FORMAT_LATEX ? "\n\\medskip\n" : "\n";
}

/* Writes and frees the line that goes above a table. */
static enum uavs_status write_caption(const struct uavs_summary *summary, struct uavs_text *line,
                                      struct uavs_error *err)
{
    fputs(gap_of(summary), summary->out);
    UAVS_TRY(write_line(summary, line, err));
    fputs(summary->format == UAVS_FORMAT_TABLE ? "" : "\n", summary->out);
    return UAVS_OK;
}

static enum uavs_status write_twin(const struct uavs_summary *summary, struct uavs_table *table,
                                   struct uavs_error *err)
{
    struct uavs_strands strands;
    UAVS_TRY(uavs_accuracy_measure(summary->sample, true, &strands, err));
    if (strands.count > MOST_VEHICLES && strands.count > summary->sample->nhistories) {
        UAVS_TRY(uavs_accuracy_measure(summary->sample, false, &strands, err));
    }
    if (strands.count == 0) {
        return UAVS_OK;
    }
    struct uavs_text line = {0};
    uavs_text_add(&line,
                  "The twin's errors, beside constant velocity (cv) and staying put (hold):");
    UAVS_TRY(write_caption(summary, &line, err));
    uavs_accuracy_rows(summary->sample, &strands, table);
    return uavs_table_finish(table, err);
}

/* The review of an incident starts from these, so a lone replay shows them. */
static enum uavs_status write_alarms(const struct uavs_summary *summary, struct uavs_table *table,
                                     struct uavs_error *err)
{
    const struct uavs_results *results = summary->sample->sources->results;
    bool is_lone =
        summary->sample->nsources == 1 && results->ncells == 1 && results->replications == 1;
    size_t count = 0;
    if (is_lone && uavs_results_record(results, "fits")->nrows > 0) {
        UAVS_TRY(uavs_count_alarms(results, &count, err));
    }
    if (count == 0) {
        return UAVS_OK;
    }
    struct uavs_text line = {0};
    if (count > MOST_ALARMS) {
        uavs_text_printf(
            &line, "The first %d of %zu alarms; `uavs-stats events` has all:", MOST_ALARMS, count);
    } else {
        uavs_text_add(&line, "Alarms:");
    }
    UAVS_TRY(write_caption(summary, &line, err));
    UAVS_TRY(uavs_tabulate_alarms(results, MOST_ALARMS, table, err));
    return uavs_table_finish(table, err);
}

/* Keeps the best branch of each fork or, where none is, the first, which is `continue`. */
static void keep_leaders(struct uavs_branches *branches)
{
    size_t kept = 0;
    for (size_t first = 0, size; first < branches->count; first += size) {
        size = uavs_fork_size(branches, first);
        size_t leader = first;
        for (size_t i = first; i < first + size; i++) {
            leader =
                branches->odds[i].ranked && branches->odds[i].verdict == UAVS_BEST ? i : leader;
        }
        branches->odds[kept++] = branches->odds[leader];
    }
    branches->count = kept;
}

static void describe_judging(struct uavs_text *line, const struct uavs_judging *judging)
{
    if (judging->criterion) {
        uavs_text_printf(line, " need a rate of %.10g in %s", judging->threshold,
                         judging->criterion);
    }
    if (judging->objective) {
        uavs_text_printf(line, "%s rank by the %s %s", judging->criterion ? ", and" : "",
                         judging->maximises ? "most" : "least", judging->objective);
    }
    if (!judging->criterion) {
        uavs_text_add(line, " (without a <success>, every rate is 1)");
    }
}

static enum uavs_status write_branches(const struct uavs_summary *summary, struct uavs_table *table,
                                       struct uavs_error *err)
{
    struct uavs_sample *sample = summary->sample;
    struct uavs_branches branches;
    UAVS_TRY(uavs_branches_judge(sample, &branches, err));
    size_t all = branches.count;
    if (all == 0) {
        return UAVS_OK;
    }
    if (all > MOST_BRANCH_ROWS) {
        keep_leaders(&branches);
        branches.count = branches.count < MOST_BRANCH_ROWS ? branches.count : MOST_BRANCH_ROWS;
    }
    struct uavs_text line = {0};
    uavs_text_add(&line, branches.decided ? "The decisions' branches" : "Branches");
    if (sample->nsources == 1) {
        describe_judging(&line, &sample->sources->results->judging);
    }
    uavs_text_add(&line, ":");
    UAVS_TRY(write_caption(summary, &line, err));
    uavs_branch_rows(sample, &branches, table);
    UAVS_TRY(uavs_table_finish(table, err));
    if (branches.count == all) {
        return UAVS_OK;
    }
    uavs_text_printf(&line,
                     "These are %zu of %zu rows, one to a fork; `uavs-stats branches` has all.",
                     branches.count, all);
    fputs(summary->format == UAVS_FORMAT_TABLE ? "" : "\n", summary->out);
    return write_line(summary, &line, err);
}

enum uavs_status uavs_summary_for_people(const struct uavs_summary *summary,
                                         struct uavs_table *table, struct uavs_error *err)
{
    struct uavs_sample *sample = summary->sample;
    const char *gap = gap_of(summary);
    UAVS_TRY(write_heading(summary, err));
    if (sample->nhistories == 0) { /* --where has kept only futures. */
        return write_branches(summary, table, err);
    }
    if (sample->criteria.count > 0) {
        fputs(gap, summary->out);
        UAVS_TRY(uavs_tabulate_success(sample, table, err));
        UAVS_TRY(uavs_table_finish(table, err));
    }
    if (sample->flows.count > 0) {
        fputs(gap, summary->out);
        UAVS_TRY(write_flows(summary, table, err));
    }
    if (summary->metrics.names.count > 0) {
        fputs(gap, summary->out);
        (sample->ngroups == 1 ? tabulate_one_group : tabulate_groups)(summary, table);
        UAVS_TRY(uavs_table_finish(table, err));
    }
    UAVS_TRY(note_gaps(summary, err));
    UAVS_TRY(write_twin(summary, table, err));
    UAVS_TRY(write_alarms(summary, table, err));
    return write_branches(summary, table, err);
}
