/* A twin's delays: their distribution, or each vehicle's syncs one by one and summed up. */
#include <math.h>
#include <string.h>

#include "analysis/delays.h"
#include "analysis/figures/plot_kinds.h"
#include "analysis/sample/keys.h"

enum { BINS_PER_DECADE = 20, MOST_POINTS = 100000, FIGURES = 4 };

static const double us_per_ms = 1000;
static const double finest_us = 0.001; /* the clock's own */

/* The delays of one curve. */
struct curve {
    struct uavs_delay_list list;
    const char *label;
};

struct curves {
    struct curve *items;
    size_t count;
    double least_us, most_us;
    size_t longest;
    struct uavs_legend_entry *entries; /* by curve, with room for FIGURES more */
};

static double microseconds(double delay_ms)
{
    return fmax(delay_ms * us_per_ms, finest_us);
}

static bool add_curve(struct uavs_sample *sample, struct curves *curves, size_t group,
                      const char *name, struct uavs_delay_list list)
{
    if (list.count == 0) {
        return true;
    }
    const char *label = uavs_group_label(sample, group, name);
    struct curve *curve = label ? UAVS_APPEND(&sample->arena, curves->items, curves->count) : NULL;
    if (!curve) {
        return false;
    }
    *curve = (struct curve){list, label};
    curves->longest = list.count > curves->longest ? list.count : curves->longest;
    for (size_t i = 0; i < list.count; i++) {
        curves->least_us = fmin(curves->least_us, microseconds(list.ms[i]));
        curves->most_us = fmax(curves->most_us, microseconds(list.ms[i]));
    }
    return true;
}

static enum uavs_status find_curves(struct uavs_sample *sample, bool by_vehicle, bool by_stage,
                                    struct curves *curves, struct uavs_error *err)
{
    struct uavs_strands strands;
    UAVS_TRY(uavs_delays_read(sample, by_vehicle, &strands, err));
    *curves = (struct curves){.least_us = INFINITY};
    size_t only = by_vehicle ? UAVS_STAGE_SYNC : UAVS_STAGE_GENERATE;
    for (size_t s = 0; s < strands.count; s++) {
        const struct uavs_strand *strand = &strands.items[s];
        const struct uavs_delays *delays = strand->tally;
        for (size_t stage = 0; stage < UAVS_STAGES; stage++) {
            const char *name = by_stage ? uavs_stage_name(stage) : strand->label;
            if ((by_stage || stage == only) &&
                !add_curve(sample, curves, strand->group, name, delays->stages[stage])) {
                return uavs_no_memory(err);
            }
        }
    }
    if (curves->count == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "no %s was timed, so there is no delay to draw; replay a longer log",
                         uavs_stage_name(only));
    }
    curves->entries =
        uavs_arena_alloc(&sample->arena, curves->count + FIGURES, sizeof *curves->entries);
    for (size_t i = 0; curves->entries && i < curves->count; i++) {
        curves->entries[i] = (struct uavs_legend_entry){
            curves->items[i].label, .pen = uavs_swatch(uavs_colour(i, curves->count))};
    }
    return curves->entries ? UAVS_OK : uavs_no_memory(err);
}

static double bin_of(double delay_ms)
{
    return floor(BINS_PER_DECADE * log10(microseconds(delay_ms)));
}

static double edge_us(double bin)
{
    return pow(10, bin / BINS_PER_DECADE);
}

/* The outline of the bars of a sorted list. Gives the greatest share. */
static double add_histogram(struct uavs_figure *figure, const struct curve *curve)
{
    const struct uavs_delay_list list = curve->list;
    double tallest = 0;
    double last_bin = -INFINITY;
    uavs_figure_block(figure, curve->label, "delay_us share");
    for (size_t first = 0, end = 0; first < list.count; first = end) {
        double bin = bin_of(list.ms[first]);
        while (end < list.count && bin_of(list.ms[end]) == bin) {
            end++;
        }
        if (bin > last_bin + 1) {
            if (first > 0) {
                uavs_figure_row(figure, (double[]){edge_us(last_bin + 1), 0}, 2);
            }
            uavs_figure_row(figure, (double[]){edge_us(bin), 0}, 2);
        }
        double share = (double)(end - first) / (double)list.count;
        uavs_figure_row(figure, (double[]){edge_us(bin), share}, 2);
        uavs_figure_row(figure, (double[]){edge_us(bin + 1), share}, 2);
        tallest = fmax(tallest, share);
        last_bin = bin;
    }
    uavs_figure_row(figure, (double[]){edge_us(last_bin + 1), 0}, 2);
    return tallest;
}

/* Upright lines at a lone curve's median, mean and 99th percentile, which its legend gives. */
static enum uavs_status mark_figures(struct uavs_sample *sample, struct curve *curve,
                                     const struct uavs_axis *y, struct uavs_figure *figure,
                                     struct uavs_error *err)
{
    static const char *const names[] = {"median", "mean", "p99"};
    struct uavs_delay_figures figures = uavs_delays_sum_up(curve->list);
    const double marks_ms[] = {figures.p50_ms, figures.mean_ms, figures.p99_ms};
    struct uavs_legend_entry entries[UAVS_COUNT(names)];
    for (size_t i = 0; i < UAVS_COUNT(names); i++) {
        double mark_us = microseconds(marks_ms[i]);
        int decimals = (int)fmax(0, 2 - floor(log10(mark_us)));
        entries[i] = (struct uavs_legend_entry){
            uavs_arena_printf(&sample->arena, "%s %.*f µs", names[i], decimals, mark_us),
            .pen = {.dash = i + 1, .thickness = 0.7}};
        if (!entries[i].label) {
            return uavs_no_memory(err);
        }
        uavs_figure_upright(figure, names[i], mark_us, y, entries[i].pen);
    }
    uavs_figure_legend(figure, entries, UAVS_COUNT(entries), 0);
    return UAVS_OK;
}

static enum uavs_status draw_distribution(const struct uavs_plot *plot, struct uavs_sample *sample,
                                          struct curves *curves, struct uavs_figure *figure,
                                          struct uavs_error *err)
{
    double tallest = 0;
    for (size_t i = 0; i < curves->count; i++) {
        uavs_delays_sum_up(curves->items[i].list);
        tallest = fmax(tallest, add_histogram(figure, &curves->items[i]));
    }
    bool alone = curves->count == 1 && !plot->by;
    struct uavs_axis x = {plot->by ? "Delay (µs)" : "Generation delay (µs)", .log = true};
    struct uavs_axis y = {.label =
                              plot->by ? "Share of the stage's delays" : "Share of generations"};
    if (alone) {
        y.label = uavs_arena_printf(&sample->arena, "Share of %zu generation%s", curves->longest,
                                    uavs_plural(curves->longest));
    }
    x.label = plot->xlabel ? plot->xlabel : x.label;
    y.label = plot->ylabel ? plot->ylabel : y.label;
    if (!y.label) {
        return uavs_no_memory(err);
    }
    uavs_axis_span(&x, curves->least_us, curves->most_us);
    x.fine = true;
    uavs_axis_span(&y, 0, tallest);
    uavs_figure_only_panel(figure, &x, &y);
    for (size_t i = 0; i < curves->count; i++) {
        struct uavs_pen pen = {curves->entries[i].pen.rgb, .dash = 1, .thickness = 0.8};
        uavs_figure_curve(figure, i, "1:2:(0)", UAVS_MARK_BAND, pen);
        uavs_figure_curve(figure, i, "1:2", UAVS_MARK_LINE, pen);
    }
    if (alone) {
        return mark_figures(sample, curves->items, &y, figure, err);
    }
    uavs_figure_legend(figure, curves->entries, curves->count, 0);
    return UAVS_OK;
}

/* Of each `stride` syncs the slowest is kept, as it is spikes that a reader looks for. */
static size_t add_syncs(struct uavs_figure *figure, const struct curve *curve, size_t stride)
{
    size_t block = uavs_figure_block(figure, curve->label, "sync delay_us");
    for (size_t first = 0; first < curve->list.count; first += stride) {
        size_t slowest = first;
        for (size_t i = first; i < first + stride && i < curve->list.count; i++) {
            slowest = curve->list.ms[i] > curve->list.ms[slowest] ? i : slowest;
        }
        uavs_figure_row(figure,
                        (double[]){(double)slowest + 1, microseconds(curve->list.ms[slowest])}, 2);
    }
    return block;
}

static void draw_figures(struct curves *curves, struct uavs_figure *figure)
{
    /* The markers are a triangle, a circle, a square and a triangle that points down. */
    static const struct {
        const char *name;
        size_t point;
        const char *columns;
    } marks[FIGURES] = {{"greatest", 3, "1:2"},
                        {"mean", 1, "($1-0.12):3"},
                        {"median", 2, "($1+0.12):4"},
                        {"least", 4, "1:5"}};
    for (size_t i = 0; i < curves->count; i++) {
        struct uavs_delay_figures figures = uavs_delays_sum_up(curves->items[i].list);
        size_t block =
            uavs_figure_block(figure, curves->items[i].label, "place max_us mean_us p50_us min_us");
        double row[] = {(double)i, microseconds(figures.max_ms), microseconds(figures.mean_ms),
                        microseconds(figures.p50_ms), microseconds(figures.min_ms)};
        uavs_figure_row(figure, row, UAVS_COUNT(row));
        struct uavs_pen pen = {curves->entries[i].pen.rgb, .thickness = 1};
        uavs_figure_curve(figure, block, "1:5:(0):($2-$5)", UAVS_MARK_BARS, pen);
        for (size_t m = 0; m < FIGURES; m++) {
            pen.point = marks[m].point;
            uavs_figure_curve(figure, block, marks[m].columns, UAVS_MARK_LINE, pen);
            curves->entries[curves->count + m] = (struct uavs_legend_entry){
                marks[m].name, .pen = {UAVS_GREY, .point = pen.point, .thickness = 1}};
        }
    }
}

static enum uavs_status draw_vehicles(const struct uavs_plot *plot, struct uavs_sample *sample,
                                      struct curves *curves, struct uavs_figure *figure,
                                      struct uavs_error *err)
{
    const double panel_mm = uavs_figure_stretched_mm(figure, 0.36 * figure->width_mm);
    const char **names = uavs_arena_alloc(&sample->arena, curves->count, sizeof *names);
    if (!names) {
        return uavs_no_memory(err);
    }
    struct uavs_axis number = {plot->xlabel ? plot->xlabel : "Number of the sync", .step = 1,
                               .max = (double)curves->longest + 1};
    struct uavs_axis delay = {plot->ylabel ? plot->ylabel : "Sync delay (µs)", .log = plot->logy};
    struct uavs_axis vehicle = {"Vehicle", -0.5, (double)curves->count - 0.5, .categories = names,
                                .ncategories = curves->count};
    const double widest_plain = 10; /* past this ratio, a few spikes would flatten the rest */
    delay.log |= curves->most_us > widest_plain * curves->least_us;
    uavs_axis_span(&delay, curves->least_us, curves->most_us);
    uavs_figure_make_room(figure, &delay, panel_mm);
    uavs_figure_panel(figure, &number, &delay, panel_mm);
    size_t stride = curves->longest * curves->count / MOST_POINTS + 1;
    for (size_t i = 0; i < curves->count; i++) {
        struct uavs_pen pen = {curves->entries[i].pen.rgb, .dash = 1, .thickness = 0.6};
        uavs_figure_curve(figure, add_syncs(figure, &curves->items[i], stride), "1:2",
                          UAVS_MARK_LINE, pen);
        names[i] = curves->items[i].label;
    }
    uavs_figure_panel(figure, &vehicle, &delay, panel_mm);
    draw_figures(curves, figure);
    uavs_figure_legend(figure, curves->entries, curves->count + FIGURES, FIGURES);
    return UAVS_OK;
}

enum uavs_status uavs_plot_timing(const struct uavs_plot *plot, struct uavs_sample *sample,
                                  struct uavs_figure *figure, struct uavs_error *err)
{
    bool by_vehicle = plot->by && strcmp(plot->by, "vehicle") == 0;
    bool by_stage = plot->by && strcmp(plot->by, "stage") == 0;
    if (plot->by && !by_vehicle && !by_stage) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--by cannot be \"%s\" for plot timing; give vehicle or stage", plot->by);
    }
    if (plot->logy && !by_vehicle) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--logy applies to plot timing only with --by vehicle; leave it out");
    }
    struct curves curves;
    UAVS_TRY(find_curves(sample, by_vehicle, by_stage, &curves, err));
    return (by_vehicle ? draw_vehicles : draw_distribution)(plot, sample, &curves, figure, err);
}
