/* Each branch's odds against the time of the fork and, where they were traced, the futures. */
#include <math.h>
#include <string.h>

#include "analysis/branches.h"
#include "analysis/figures/fan.h"
#include "analysis/figures/plot_kinds.h"
#include "analysis/sample/keys.h"

enum { MOST_MARKERS = 25, STAR = 7, PALE_GREY = 0xb8b8b8 };

struct odds_plot {
    struct uavs_sample *sample;
    struct uavs_branches branches;
    struct uavs_names names; /* of the branches, without `actual` */
    size_t *groups;          /* of the sample: those that have odds */
    size_t ngroups;
    struct uavs_axis x;
    double dodge_s; /* between the markers of one series and the next */
    double zero_s;  /* the time at 0 on the axis */
    const char *only_time;
    size_t most_forks;
    size_t nplaces; /* side by side at a fork: the series, and then `actual` */
    struct uavs_legend_entry *entries;
    size_t nentries;
};

/* A single time is a category, so its series can have the whole width. */
static bool spread_one_fork(struct odds_plot *plot, double fork_s)
{
    plot->zero_s = fork_s;
    plot->only_time = uavs_arena_printf(&plot->sample->arena, "%.10g", fork_s);
    uavs_axis_name(&plot->x, &plot->only_time, 1);
    plot->dodge_s = 1 / (double)(plot->nplaces + 1);
    return plot->only_time;
}

static bool survey(struct odds_plot *plot)
{
    const double spare = 0.08;
    const double clear_step = 0.018; /* of the axis; about a marker's width */
    const double widest_spread = 0.1;
    double first_s = INFINITY;
    double last_s = -INFINITY;
    double closest_s = INFINITY;
    size_t forks = 0;
    bool has_actual = false;
    for (size_t i = 0; i < plot->branches.count; i++) {
        const struct uavs_odds *odds = &plot->branches.odds[i];
        if (!odds->is_actual &&
            uavs_names_add(&plot->sample->arena, &plot->names, odds->branch) == SIZE_MAX) {
            return false;
        }
        if (i == 0 || odds->group != odds[-1].group) {
            if (!UAVS_APPEND(&plot->sample->arena, plot->groups, plot->ngroups)) {
                return false;
            }
            plot->groups[plot->ngroups - 1] = odds->group;
            forks = 1;
        } else if (odds->fork_s > odds[-1].fork_s) {
            closest_s = fmin(closest_s, odds->fork_s - odds[-1].fork_s);
            forks++;
        }
        plot->most_forks = forks > plot->most_forks ? forks : plot->most_forks;
        has_actual |= odds->is_actual;
        first_s = fmin(first_s, odds->fork_s);
        last_s = fmax(last_s, odds->fork_s);
    }
    plot->nplaces = plot->names.count * plot->ngroups + has_actual;
    if (last_s <= first_s) {
        return spread_one_fork(plot, first_s);
    }
    double margin_s = spare * (last_s - first_s);
    plot->x.min = first_s - margin_s;
    plot->x.max = last_s + margin_s;
    double axis_s = plot->x.max - plot->x.min;
    double spread_s = fmin(widest_spread * axis_s, closest_s / 2);
    plot->dodge_s = fmin(clear_step * axis_s, spread_s / (double)plot->nplaces);
    return true;
}

static bool add_entry(struct odds_plot *plot, const char *label, struct uavs_pen pen)
{
    struct uavs_legend_entry *entry =
        label ? UAVS_APPEND(&plot->sample->arena, plot->entries, plot->nentries) : NULL;
    if (entry) {
        *entry = (struct uavs_legend_entry){label, .pen = pen};
    }
    return entry;
}

/* Gives the block of one branch in one group, or SIZE_MAX if it has no rate. A NULL `branch` is
 * `actual`. */
static size_t add_block(const struct odds_plot *plot, size_t group, const char *branch,
                        struct uavs_figure *figure)
{
    size_t block = SIZE_MAX;
    for (size_t i = 0; i < plot->branches.count; i++) {
        const struct uavs_odds *odds = &plot->branches.odds[i];
        bool is_wanted = odds->is_actual ? !branch : branch && strcmp(odds->branch, branch) == 0;
        if (odds->group != plot->groups[group] || !is_wanted || isnan(odds->rate.value)) {
            continue;
        }
        if (block == SIZE_MAX) {
            block = uavs_figure_block(figure, odds->branch, "fork_s rate rate_lo rate_hi");
        }
        uavs_figure_row(
            figure, (double[]){odds->fork_s, odds->rate.value, odds->rate.lo, odds->rate.hi}, 4);
    }
    return block;
}

static double shift_of(const struct odds_plot *plot, size_t place)
{
    double middle = (double)(plot->nplaces - 1) / 2;
    double aside_s =
        plot->most_forks <= MOST_MARKERS ? plot->dodge_s * ((double)place - middle) : 0;
    return aside_s - plot->zero_s;
}

/* The shift is gnuplot's, so the data stays true. */
static void add_curve(struct uavs_figure *figure, size_t block, double shift_s, const char *ys,
                      enum uavs_mark mark, struct uavs_pen pen)
{
    char columns[64];
    snprintf(columns, sizeof columns, "($1%+.10g):%s", shift_s, ys);
    uavs_figure_curve(figure, block, columns, mark, pen);
}

/* Colour follows the branch, and dashes the group. So do markers if there are several groups, as a
 * single fork has no line. */
static struct uavs_pen pen_of(const struct odds_plot *plot, size_t branch, size_t group)
{
    size_t shape = plot->ngroups > 1 ? group % (STAR - 1) : branch;
    size_t point = plot->most_forks <= MOST_MARKERS ? shape + 1 : 0;
    return (struct uavs_pen){uavs_colour(branch, plot->names.count), group + 1, point, 1};
}

static void draw_branches(const struct odds_plot *plot, struct uavs_figure *figure)
{
    size_t ngroups = plot->ngroups;
    size_t nseries = plot->names.count * ngroups;
    for (size_t series = 0; ngroups > 0 && series < nseries; series++) {
        size_t branch = series / ngroups;
        size_t block = add_block(plot, series % ngroups, plot->names.items[branch], figure);
        if (block == SIZE_MAX) {
            continue;
        }
        struct uavs_pen pen = pen_of(plot, branch, series % ngroups);
        double shift_s = shift_of(plot, series);
        add_curve(figure, block, shift_s, pen.point ? "3:(0):($4-$3)" : "3:4",
                  pen.point ? UAVS_MARK_BARS : UAVS_MARK_BAND, pen);
        add_curve(figure, block, shift_s, "2", UAVS_MARK_LINE, pen);
    }
}

static bool draw_thresholds(struct odds_plot *plot, struct uavs_figure *figure)
{
    const struct uavs_pen pen = {PALE_GREY, .dash = 1, .thickness = 1.3};
    size_t block = uavs_figure_block(figure, "threshold", "fork_s rate");
    for (size_t s = 0; s < plot->sample->nsources; s++) {
        double threshold = plot->sample->sources[s].results->judging.threshold;
        uavs_figure_row(figure, NULL, 0);
        uavs_figure_row(figure, (double[]){plot->x.min, threshold}, 2);
        uavs_figure_row(figure, (double[]){plot->x.max, threshold}, 2);
    }
    uavs_figure_curve(figure, block, "1:2", UAVS_MARK_LINE, pen);
    return add_entry(plot, "threshold", pen);
}

static bool draw_actual(struct odds_plot *plot, struct uavs_figure *figure)
{
    const struct uavs_pen pen = {.point = STAR, .thickness = 1.3};
    bool any = false;
    for (size_t group = 0; group < plot->ngroups; group++) {
        size_t block = add_block(plot, group, NULL, figure);
        if (block != SIZE_MAX) {
            add_curve(figure, block, shift_of(plot, plot->nplaces - 1), "2", UAVS_MARK_LINE, pen);
            any = true;
        }
    }
    return !any || add_entry(plot, UAVS_ACTUAL_NAME, pen);
}

/* A branch that --where has left out has no futures in the fan, and needs no pen. */
static struct uavs_pen pen_in_fan(const struct odds_plot *plot, const struct uavs_fan *fan,
                                  const char *name)
{
    size_t group = 0;
    while (group + 1 < plot->ngroups && plot->groups[group] != fan->group) {
        group++;
    }
    for (size_t branch = 0; branch < plot->names.count; branch++) {
        if (strcmp(plot->names.items[branch], name) == 0) {
            return pen_of(plot, branch, group);
        }
    }
    return (struct uavs_pen){0};
}

static bool draw_fan(struct odds_plot *plot, const struct uavs_fan *fan, struct uavs_figure *figure)
{
    const struct uavs_pen history = {.dash = 1, .thickness = 0.6};
    const struct uavs_forks *forks = &fan->results->forks;
    struct uavs_arena *arena = &plot->sample->arena;
    struct uavs_pen *pens = uavs_arena_alloc(arena, forks->nbranches, sizeof *pens);
    for (size_t i = 0; pens && i < forks->nbranches; i++) {
        pens[i] = pen_in_fan(plot, fan, forks->branches[i]);
    }
    if (pens) {
        uavs_fan_draw(fan, pens, history, figure);
    }
    return pens && add_entry(plot, forks->has_actual ? "real track" : "history", history) &&
           add_entry(plot, "fork", UAVS_FORK_PEN);
}

static bool name_series(struct odds_plot *plot)
{
    bool added = true;
    bool grouped = plot->ngroups > 1;
    for (size_t i = 0; added && i < plot->names.count; i++) {
        struct uavs_pen pen = pen_of(plot, i, 0);
        added = add_entry(plot, plot->names.items[i], grouped ? uavs_swatch(pen.rgb) : pen);
    }
    for (size_t i = 0; added && grouped && i < plot->ngroups; i++) {
        struct uavs_pen pen = pen_of(plot, 0, i);
        pen.rgb = UAVS_GREY;
        pen.dash = plot->most_forks > 1 ? pen.dash : 0;
        added = add_entry(plot, uavs_group_label(plot->sample, plot->groups[i], NULL), pen);
    }
    return added;
}

enum uavs_status uavs_plot_branches(const struct uavs_plot *plot, struct uavs_sample *sample,
                                    struct uavs_figure *figure, struct uavs_error *err)
{
    struct odds_plot odds = {.sample = sample};
    struct uavs_fan fan;
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_BRANCHES, err));
    UAVS_TRY(uavs_branches_judge(sample, &odds.branches, err));
    if (odds.branches.count == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--where leaves no branch to draw; `uavs-stats runs` shows which runs "
                         "meet it");
    }
    UAVS_TRY(uavs_fan_read(sample, plot->run, &fan, err));
    const char *criterion =
        sample->nsources == 1 ? sample->sources->results->judging.criterion : NULL;
    struct uavs_axis y = {plot->ylabel, .min = -0.04, .max = 1.04};
    if (!y.label) {
        y.label = criterion ? uavs_arena_printf(&sample->arena, "Success rate of %s", criterion)
                            : "Success rate";
    }
    const char *time = odds.branches.decided ? "Time of the decision (s)" : "Time of the fork (s)";
    odds.x.label = plot->xlabel ? plot->xlabel : time;
    if (!y.label || !survey(&odds) || !name_series(&odds)) {
        return uavs_no_memory(err);
    }
    if (fan.results) {
        const double odds_mm = uavs_figure_stretched_mm(figure, 0.4 * figure->width_mm);
        uavs_fan_make_room(&fan, figure);
        uavs_figure_make_room(figure, &y, odds_mm);
        uavs_figure_panel(figure, &odds.x, &y, odds_mm);
    } else {
        uavs_figure_only_panel(figure, &odds.x, &y);
    }
    bool drawn = draw_thresholds(&odds, figure);
    draw_branches(&odds, figure);
    if (!drawn || !draw_actual(&odds, figure) || (fan.results && !draw_fan(&odds, &fan, figure))) {
        return uavs_no_memory(err);
    }
    uavs_figure_legend(figure, odds.entries, odds.nentries, odds.nentries - odds.names.count);
    struct uavs_text note = {0};
    uavs_text_printf(&note, "%.10g%% intervals", 100 * sample->confidence);
    uavs_figure_take_note(figure, &note);
    return UAVS_OK;
}
