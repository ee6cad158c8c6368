#include "analysis/figures/latency_spread.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "analysis/figures/lettering.h"
#include "analysis/figures/plot_kinds.h"

enum { MOST_MARKS = 4 };

static const double marked_quantiles[] = {0.5, 0.95, 0.99};

const struct uavs_latency *uavs_spread_latency(const struct uavs_spread *spread, size_t subject)
{
    const struct uavs_subject *which = &spread->chart.subjects[subject];
    return &spread->pools[which->member][which->place].total;
}

static enum uavs_status pool_flows(struct uavs_spread *spread, struct uavs_traffic *traffics,
                                   struct uavs_error *err)
{
    struct uavs_chart *chart = &spread->chart;
    struct uavs_quantiles quantiles = {marked_quantiles, UAVS_COUNT(marked_quantiles)};
    for (size_t i = 0; i < chart->members.count; i++) {
        UAVS_TRY(uavs_chart_traffic(chart, chart->members.items[i], &traffics[i], err));
        UAVS_TRY(uavs_traffic_pool(chart->sample, &traffics[i], quantiles, &spread->pools[i], err));
    }
    return UAVS_OK;
}

static enum uavs_status find_subjects(struct uavs_spread *spread, struct uavs_error *err)
{
    struct uavs_chart *chart = &spread->chart;
    struct uavs_arena *arena = &chart->sample->arena;
    size_t nflows = chart->members.count;
    struct uavs_traffic *traffics = uavs_arena_alloc(arena, nflows, sizeof *traffics);
    spread->pools = uavs_arena_alloc(arena, nflows, sizeof(struct uavs_latency_pool *));
    UAVS_TRY(traffics && spread->pools ? pool_flows(spread, traffics, err) : uavs_no_memory(err));
    size_t silent = 0;
    for (size_t i = 0; i < chart->sample->ngroups * nflows; i++) {
        size_t flow = i % nflows;
        for (size_t part = 0; part < uavs_traffic_parts(&traffics[flow]); part++) {
            struct uavs_subject subject = uavs_subject_of(i / nflows, flow, &traffics[flow], part);
            const struct uavs_latency *latency = &spread->pools[flow][subject.place].total;
            if (latency->latencies.nbins > 0) {
                UAVS_TRY(uavs_chart_add(chart, subject, err));
            } else {
                silent += latency->present;
            }
        }
    }
    if (chart->nsubjects == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "no message was delivered, so there is no latency to draw; "
                         "`uavs-stats latency` counts those that were lost");
    }
    if (silent > 0) {
        uavs_warn(err, UAVS_NOWHERE,
                  "%zu of %zu curves cannot be drawn, as no message was delivered; "
                  "`uavs-stats latency` shows which",
                  silent, silent + chart->nsubjects);
    }
    return UAVS_OK;
}

/* Shares of a few thousandths show only on a log scale, so a linear one cuts a long tail short. */
static void fit_axis(struct uavs_spread *spread, bool whole_tail)
{
    const double spare = 0.03;
    const double visible = 0.995;       /* of each curve's deliveries */
    const double longest_tail = 1.25;   /* times the latency that holds those */
    const double farthest_deadline = 3; /* times the axis */
    struct uavs_axis *x = &spread->x;
    x->min = INFINITY;
    for (size_t i = 0; i < spread->chart.nsubjects; i++) {
        const struct uavs_latency *latency = uavs_spread_latency(spread, i);
        x->min = fmin(x->min, latency->min_ms);
        x->max = fmax(x->max, uavs_quantile_ms(latency->latencies, visible, latency->min_ms,
                                               latency->max_ms));
        spread->slowest_ms = fmax(spread->slowest_ms, latency->max_ms);
    }
    if (whole_tail || spread->slowest_ms <= longest_tail * x->max) {
        x->max = spread->slowest_ms;
    }
    double deadline_ms = spread->chart.sample->deadline_ms;
    if (deadline_ms > 0 && deadline_ms <= farthest_deadline * x->max) {
        x->min = fmin(x->min, deadline_ms);
        x->max = fmax(x->max, deadline_ms);
    }
    /* Detail within a bin is not known, so the axis never spreads one wide. */
    double margin_ms = spare * fmax(x->max - x->min, x->max > 0 ? x->max / 4 : 1);
    x->min = x->min < x->max / 4 ? 0 : x->min - margin_ms;
    x->max += margin_ms;
}

enum uavs_status uavs_spread_open(struct uavs_spread *spread, const struct uavs_plot *plot,
                                  struct uavs_sample *sample, const struct uavs_figure *figure,
                                  struct uavs_error *err)
{
    *spread =
        (struct uavs_spread){.chart = {sample, "flow", .lines = true, .as_text = figure->as_text}};
    struct uavs_chart *chart = &spread->chart;
    const struct uavs_facet *by;
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_FLOW, err));
    UAVS_TRY(uavs_plot_choose(plot, "flow", sample->flows, &chart->members, err));
    UAVS_TRY(find_subjects(spread, err));
    UAVS_TRY(uavs_chart_find_facets(chart, err));
    UAVS_TRY(uavs_chart_facet(chart, "--by", plot->by, &by, err));
    UAVS_TRY(uavs_chart_find_series(chart, NULL, by, err));
    fit_axis(spread, plot->logy);
    const char *flow = uavs_chart_only_member(chart);
    spread->x.label = plot->xlabel ? plot->xlabel
                      : flow       ? uavs_arena_printf(&sample->arena, "Latency of %s (ms)", flow)
                                   : "Latency (ms)";
    return spread->x.label ? UAVS_OK : uavs_no_memory(err);
}

static const char *losses_of(struct uavs_arena *arena, const struct uavs_latency *latency)
{
    struct uavs_digits lost = uavs_percent_text(latency->lost / latency->sent);
    return latency->in_flight == 0
               ? uavs_arena_printf(arena, "%s lost", lost.text)
               : uavs_arena_printf(arena, "%s lost, %s in flight", lost.text,
                                   uavs_percent_text(latency->in_flight / latency->sent).text);
}

static void say_losses(const struct uavs_spread *spread, struct uavs_text *note)
{
    double least = 1;
    double most = 0;
    for (size_t i = 0; i < spread->chart.nsubjects; i++) {
        const struct uavs_latency *latency = uavs_spread_latency(spread, i);
        least = fmin(least, 1 - latency->delivered / latency->sent);
        most = fmax(most, 1 - latency->delivered / latency->sent);
    }
    uavs_say_undelivered(note, least, most);
}

/* For three digits. */
static int decimals_of(double number)
{
    return (int)fmax(0, 2 - floor(log10(number)));
}

struct marks {
    struct uavs_legend_entry entries[MOST_MARKS];
    size_t count;
};

static bool mark(const struct uavs_spread *spread, const char *name, double at_ms, size_t dash,
                 const struct uavs_axis *y, struct marks *marks, struct uavs_figure *figure)
{
    if (!(at_ms > 0 && at_ms >= spread->x.min && at_ms <= spread->x.max)) {
        return true;
    }
    struct uavs_legend_entry *entry = &marks->entries[marks->count++];
    *entry =
        (struct uavs_legend_entry){uavs_arena_printf(&spread->chart.sample->arena, "%s %.*f ms",
                                                     name, decimals_of(at_ms), at_ms),
                                   .pen = {.dash = dash, .thickness = 0.6}};
    uavs_figure_upright(figure, name, at_ms, y, entry->pen);
    return entry->label;
}

static bool mark_quantiles(const struct uavs_spread *spread, const struct uavs_axis *y,
                           struct marks *marks, struct uavs_figure *figure)
{
    const struct uavs_estimate *quantiles_ms = uavs_spread_latency(spread, 0)->quantiles_ms;
    bool marked = true;
    for (size_t i = 0; i < UAVS_COUNT(marked_quantiles); i++) {
        char name[16];
        snprintf(name, sizeof name, "p%g", 100 * marked_quantiles[i]);
        marked &= mark(spread, name, quantiles_ms[i].value, i + 2, y, marks, figure);
    }
    return marked;
}

enum uavs_status uavs_spread_explain(struct uavs_spread *spread, const struct uavs_axis *y,
                                     struct uavs_figure *figure, struct uavs_error *err)
{
    struct uavs_chart *chart = &spread->chart;
    struct marks marks = {0};
    bool said = chart->nsubjects > 1 || mark_quantiles(spread, y, &marks, figure);
    said &= mark(spread, "deadline", chart->sample->deadline_ms, 1, y, &marks, figure);
    bool remarked = chart->nseries <= UAVS_DISTINCT_COLOURS;
    for (size_t i = 0; remarked && i < chart->nsubjects; i++) {
        struct uavs_legend_entry *series = &chart->series[chart->subjects[i].series];
        series->label = *series->label ? series->label : uavs_chart_only_member(chart);
        series->remark = losses_of(&chart->sample->arena, uavs_spread_latency(spread, i));
        said = said && series->remark;
        chart->key = NULL;
    }
    if (!said) {
        return uavs_no_memory(err);
    }
    uavs_chart_legend(chart, figure);
    uavs_figure_legend(figure, marks.entries, marks.count, 0);
    struct uavs_text note = {0};
    if (!remarked) {
        say_losses(spread, &note);
    }
    if (spread->slowest_ms > spread->x.max) {
        uavs_text_printf(&note, "%s slowest took %.*f ms", remarked ? "The" : "; the",
                         decimals_of(spread->slowest_ms), spread->slowest_ms);
    }
    uavs_figure_take_note(figure, &note);
    return UAVS_OK;
}
