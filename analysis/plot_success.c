/* Success rates with their intervals, against a swept parameter or side by side. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/metrics.h"
#include "analysis/plot_kinds.h"
#include "analysis/series.h"

enum { MOST_MARKERS = 25 }; /* along a line */

struct point {
    size_t series;
    double x;
    struct uavs_estimate y;
};

struct rates {
    struct uavs_chart chart;
    struct uavs_metrics criteria;
    const struct uavs_facet *along;
    struct point *points; /* by series, and then by x */
    struct uavs_axis x, y;
    double dodge; /* see dodge_step */
};

static enum uavs_status find_subjects(struct rates *rates, struct uavs_error *err)
{
    struct uavs_chart *chart = &rates->chart;
    for (size_t i = 0; i < chart->sample->ngroups * chart->members.count; i++) {
        /* A history has no fork, and so no place among those that have. */
        bool is_history = i / chart->members.count < chart->sample->nhistories;
        if (rates->criteria.of[i].valued == 0 || (is_history && chart->sample->nforked > 0)) {
            continue;
        }
        UAVS_TRY(uavs_chart_add(chart, i, err));
    }
    if (chart->nsubjects == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "no run finished, so there is no rate to draw");
    }
    return UAVS_OK;
}

/* The first swept parameter that varies; else the criteria, or the sources if only they vary. */
static const struct uavs_facet *usual_x(const struct uavs_chart *chart, const struct uavs_facet *by)
{
    const struct uavs_facet *criterion = &chart->facets[chart->nfacets - 1];
    const struct uavs_facet *other = NULL;
    for (const struct uavs_facet *facet = chart->facets; facet <= criterion; facet++) {
        if (facet != by && facet->values.count > 1) {
            if (facet->key != SIZE_MAX) {
                return facet;
            }
            other = facet;
        }
    }
    return other ? other : criterion != by ? criterion : chart->facets;
}

static double setting_of(const struct rates *rates, size_t subject)
{
    const struct uavs_chart *chart = &rates->chart;
    const struct uavs_group *group = &chart->sample->groups[chart->subjects[subject].group];
    return rates->along->key == SIZE_MAX ? NAN : group->settings[rates->along->key].number;
}

static void fit_categories(struct rates *rates)
{
    const double spread = 0.5; /* of a category's slot, that its series take */
    const struct uavs_chart *chart = &rates->chart;
    rates->x.categories = rates->along->values.items;
    rates->x.ncategories = rates->along->values.count;
    rates->x.min = -0.5;
    rates->x.max = (double)rates->x.ncategories - 0.5;
    for (size_t i = 0; i < chart->nsubjects; i++) {
        double place = ((double)chart->subjects[i].series + 0.5) / (double)chart->nseries - 0.5;
        rates->points[i].x = (double)rates->along->value_of[i] + spread * place;
    }
}

/* Values such as 1, 10, 100 and 1000, most of which would crowd at the left, get a log scale. */
static void fit_numbers(struct rates *rates)
{
    const double spare = 0.04;
    struct uavs_axis *x = &rates->x;
    size_t count = rates->chart.nsubjects;
    bool whole = true;
    x->min = INFINITY;
    x->max = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        rates->points[i].x = setting_of(rates, i);
        x->min = fmin(x->min, rates->points[i].x);
        x->max = fmax(x->max, rates->points[i].x);
        whole &= rates->points[i].x == rint(rates->points[i].x);
    }
    size_t crowded = 0;
    for (size_t i = 0; i < count; i++) {
        crowded += rates->points[i].x <= x->max / 10;
    }
    x->log = x->min > 0 && x->max >= 100 * x->min && 2 * crowded > count;
    x->step = whole ? 1 : 0;
    double factor = x->log ? pow(x->max / x->min, spare) : 1;
    double margin = x->log ? 0 : spare * (x->max - x->min);
    x->min = x->min / factor - margin;
    x->max = x->max * factor + margin;
}

static bool is_numeric(const struct rates *rates)
{
    bool varies = false;
    for (size_t i = 0; i < rates->chart.nsubjects; i++) {
        if (isnan(setting_of(rates, i))) {
            return false;
        }
        varies |= setting_of(rates, i) != setting_of(rates, 0);
    }
    return varies;
}

/* On a log scale it is the failures that are worth seeing. A rate of 0 keeps only its upper bound.
 */
static void fit_failures(struct rates *rates)
{
    double least = 1;
    for (size_t i = 0; i < rates->chart.nsubjects; i++) {
        struct uavs_estimate *y = &rates->points[i].y;
        *y = (struct uavs_estimate){y->value < 1 ? 1 - y->value : NAN, 1 - y->hi, 1 - y->lo};
        least = fmin(least, y->lo > 0 ? y->lo : y->hi / 10);
    }
    rates->y.min = pow(10, floor(log10(least)));
    rates->y.max = 1.2;
    for (size_t i = 0; i < rates->chart.nsubjects; i++) {
        rates->points[i].y.lo = fmax(rates->points[i].y.lo, rates->y.min);
    }
}

static int compare_points(const void *a, const void *b)
{
    const struct point *p = a;
    const struct point *q = b;
    if (p->series != q->series) {
        return p->series < q->series ? -1 : 1;
    }
    return (p->x > q->x) - (p->x < q->x);
}

static enum uavs_status place_points(struct rates *rates, struct uavs_error *err)
{
    struct uavs_chart *chart = &rates->chart;
    rates->points =
        uavs_arena_alloc(&chart->sample->arena, chart->nsubjects, sizeof *rates->points);
    if (!rates->points) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < chart->nsubjects; i++) {
        const struct uavs_subject *subject = &chart->subjects[i];
        rates->points[i].series = subject->series;
        rates->points[i].y =
            uavs_metric_at(&rates->criteria, subject->group, subject->member)->mean;
    }
    if (chart->lines) {
        fit_numbers(rates);
    } else {
        fit_categories(rates);
    }
    if (rates->y.log) {
        fit_failures(rates);
    }
    qsort(rates->points, chart->nsubjects, sizeof *rates->points, compare_points);
    return UAVS_OK;
}

static enum uavs_status label_axes(struct rates *rates, const struct uavs_plot *plot,
                                   struct uavs_error *err)
{
    struct uavs_sample *sample = rates->chart.sample;
    const struct uavs_facet *along = rates->along;
    const char *unit = rates->x.ncategories == 0 ? sample->keys[along->key]->unit : "";
    const char *criterion = uavs_chart_only_member(&rates->chart);
    const char *rate = plot->logy ? "Failure rate" : "Success rate";
    if (along == &rates->chart.facets[rates->chart.nfacets - 1]) {
        criterion = NULL;
    }
    rates->x.label = plot->xlabel;
    rates->y.label = plot->ylabel;
    if (!plot->xlabel) {
        rates->x.label =
            *unit ? uavs_arena_printf(&sample->arena, "%s (%s)", along->name, unit) : along->name;
    }
    if (!plot->ylabel) {
        rates->y.label =
            criterion ? uavs_arena_printf(&sample->arena, "%s of %s", rate, criterion) : rate;
    }
    return rates->x.label && rates->y.label ? UAVS_OK : uavs_no_memory(err);
}

/* The distance between two values of x, as a share of the axis. */
static double share_of_axis(const struct uavs_axis *x, double from, double to)
{
    return x->log ? log(to / from) / log(x->max / x->min) : (to - from) / (x->max - x->min);
}

/* How far each series' markers stand from those of the next, as a share of the axis. */
static double dodge_step(const struct rates *rates)
{
    const double clear_step = 0.018;    /* about a marker's width */
    const double widest_spread = 0.065; /* which the axis has to spare at its ends */
    const struct uavs_chart *chart = &rates->chart;
    if (!chart->lines || !chart->markers || chart->nseries == 1) {
        return 0;
    }
    double spread = widest_spread;
    for (const struct point *p = rates->points + 1; p < rates->points + chart->nsubjects; p++) {
        if (p->series == p[-1].series && p->x > p[-1].x) {
            spread = fmin(spread, share_of_axis(&rates->x, p[-1].x, p->x) / 2);
        }
    }
    return fmin(clear_step, spread / (double)(chart->nseries - 1));
}

/* Draws the columns `ys` of a series against x. The shift is gnuplot's, so the data stays true. */
static void add_curve(const struct rates *rates, struct uavs_figure *figure, size_t series,
                      const char *ys, enum uavs_mark mark, struct uavs_pen pen)
{
    const struct uavs_axis *x = &rates->x;
    double shift = rates->dodge * ((double)series - (double)(rates->chart.nseries - 1) / 2);
    char columns[64];
    if (shift == 0) {
        snprintf(columns, sizeof columns, "1:%s", ys);
    } else if (x->log) {
        snprintf(columns, sizeof columns, "($1*%.6g):%s", pow(x->max / x->min, shift), ys);
    } else {
        snprintf(columns, sizeof columns, "($1%+.6g):%s", shift * (x->max - x->min), ys);
    }
    uavs_figure_curve(figure, series, columns, mark, pen);
}

/* Dense bars would hide each other, and several bands would blend into a colour of no series. */
static void add_intervals(const struct rates *rates, struct uavs_figure *figure, size_t series,
                          size_t npoints)
{
    const double bound_width = 0.35; /* of the rate's line */
    struct uavs_pen pen = rates->chart.series[series].pen;
    if (rates->chart.markers || npoints == 1) {
        add_curve(rates, figure, series, "3:(0):($4-$3)", UAVS_MARK_BARS, pen);
    } else if (rates->chart.nseries == 1) {
        add_curve(rates, figure, series, "3:4", UAVS_MARK_BAND, pen);
    } else {
        pen.thickness *= bound_width;
        add_curve(rates, figure, series, "3", UAVS_MARK_LINE, pen);
        add_curve(rates, figure, series, "4", UAVS_MARK_LINE, pen);
    }
}

static void draw(struct rates *rates, struct uavs_figure *figure)
{
    const struct uavs_chart *chart = &rates->chart;
    const struct point *point = rates->points;
    const struct point *end = point + chart->nsubjects;
    for (size_t i = 0; i < chart->nseries; i++) {
        const struct uavs_legend_entry *series = &chart->series[i];
        uavs_figure_block(figure, series->label, "x rate rate_lo rate_hi");
        size_t count = 0;
        for (; point < end && point->series == i; point++, count++) {
            uavs_figure_row(figure, (double[]){point->x, point->y.value, point->y.lo, point->y.hi},
                            4);
        }
        add_intervals(rates, figure, i, count);
    }
    for (size_t i = 0; i < chart->nseries; i++) {
        add_curve(rates, figure, i, "2", UAVS_MARK_LINE, chart->series[i].pen);
    }
}

enum uavs_status uavs_plot_success(const struct uavs_plot *plot, struct uavs_sample *sample,
                                   struct uavs_figure *figure, struct uavs_error *err)
{
    struct rates rates = {
        .chart = {.sample = sample, .member_name = "criterion", .members = sample->criteria},
        .criteria = {.names = sample->criteria},
        .y = {.min = -0.025, .max = 1.025, .log = plot->logy},
    };
    struct uavs_chart *chart = &rates.chart;
    const struct uavs_facet *by;
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_CRITERION, err));
    UAVS_TRY(uavs_metrics_measure(sample, &rates.criteria, err));
    UAVS_TRY(find_subjects(&rates, err));
    UAVS_TRY(uavs_chart_find_facets(chart, err));
    UAVS_TRY(uavs_chart_facet(chart, "--x", plot->x, &rates.along, err));
    UAVS_TRY(uavs_chart_facet(chart, "--by", plot->by, &by, err));
    rates.along = rates.along ? rates.along : usual_x(chart, by);
    if (rates.along == by) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "\"%s\" is on the x axis, so --by cannot take it; leave --by out",
                         by->name);
    }
    chart->lines = is_numeric(&rates);
    chart->markers = !chart->lines || rates.along->values.count <= MOST_MARKERS;
    UAVS_TRY(uavs_chart_find_series(chart, rates.along, by, err));
    UAVS_TRY(place_points(&rates, err));
    UAVS_TRY(label_axes(&rates, plot, err));
    rates.dodge = dodge_step(&rates);

    uavs_figure_only_panel(figure, &rates.x, &rates.y);
    draw(&rates, figure);
    uavs_chart_legend(chart, figure);
    return UAVS_OK;
}
