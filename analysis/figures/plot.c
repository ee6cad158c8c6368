#include "analysis/figures/plot.h"

#include <math.h>
#include <string.h>

#include "analysis/figures/gnuplot.h"
#include "analysis/figures/plot_axes.h"
#include "analysis/figures/plot_kinds.h"
#include "analysis/listing.h"
#include "base/units.h"

static const double usual_width_mm = 120;
static const double least_width_mm = 60;
static const double least_height_mm = 25;
static const double longest_mm = 1000;

#define OF_RUNS "--y --by --logy --where --deadline"

/* In the order of UAVS_PLOT_KINDS. */
static const struct kind {
    uavs_plot_kind *compose;
    const char *options;
    bool regroups;      /* --x and --by may be parameters that were not swept */
    size_t nparameters; /* that it looks for among the drawn ones, if too few were swept */
} kinds[] = {
    {uavs_plot_latency, "--x " OF_RUNS, .regroups = true},
    {uavs_plot_cdf, OF_RUNS, .regroups = true},
    {uavs_plot_tail, OF_RUNS, .regroups = true},
    {uavs_plot_histogram, OF_RUNS, .regroups = true},
    {uavs_plot_success, "--x " OF_RUNS, .regroups = true},
    {uavs_plot_sweep, "--x " OF_RUNS, .regroups = true, .nparameters = 1},
    {uavs_plot_heatmap, "--x " OF_RUNS, .regroups = true, .nparameters = 2},
    {uavs_plot_convergence, OF_RUNS, .regroups = true},
    {uavs_plot_forest, .options = "--margin --where --deadline"},
    {uavs_plot_tracks, .options = "--by --run --where"},
    {uavs_plot_series, .options = "--y --by --logy --run --where"},
    {uavs_plot_twin, .options = "--by --logy --where"},
    {uavs_plot_branches, .options = "--run --where"},
    {uavs_plot_timing, .options = "--by --logy --where"},
    {uavs_plot_sensitivity, .options = "--y --where"},
};

/* In printers' units, which scenarios have no use for. 0 if the text is no length. */
static double length_mm(const char *text)
{
    static const double millimetres[] = {1, 10, 25.4, 25.4 / 72};
    double number;
    const char *unit = uavs_number_scan(text, &number);
    int place = unit ? uavs_words_find("mm cm in pt", unit) : -1;
    return place < 0 ? 0 : number * millimetres[place];
}

enum uavs_status uavs_plot_width(const char *text, double *width_mm, struct uavs_error *err)
{
    static const double columns_mm[] = {89, 183};
    int columns = text ? uavs_words_find("single double", text) : -1;
    *width_mm = columns >= 0 ? columns_mm[columns] : text ? length_mm(text) : usual_width_mm;
    if (*width_mm < least_width_mm || *width_mm > longest_mm) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--width cannot be \"%s\"; give single, double, or from %gmm to %gmm, in "
                         "mm, cm, in or pt",
                         text, least_width_mm, longest_mm);
    }
    return UAVS_OK;
}

/* Without --height, `height_mm` is 0. */
static enum uavs_status parse_size(const struct uavs_plot *plot, double *width_mm,
                                   double *height_mm, struct uavs_error *err)
{
    *height_mm = plot->height ? length_mm(plot->height) : 0;
    UAVS_TRY(uavs_plot_width(plot->width, width_mm, err));
    if (plot->height && (*height_mm < least_height_mm || *height_mm > longest_mm)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--height cannot be \"%s\"; give from %gmm to %gmm, in mm, cm, in or pt",
                         plot->height, least_height_mm, longest_mm);
    }
    return UAVS_OK;
}

enum uavs_status uavs_plot_check(const struct uavs_plot *plot, struct uavs_error *err)
{
    int kind = uavs_words_find(UAVS_PLOT_KINDS, plot->kind);
    if (kind < 0) {
        struct uavs_nearest nearest = {.wanted = plot->kind};
        uavs_nearest_offer_words(&nearest, UAVS_PLOT_KINDS);
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "unknown kind of figure \"%s\"%s; %s",
                         plot->kind, strchr(plot->kind, '.') ? ", as files come after it" : "",
                         uavs_nearest_hint(&nearest));
    }
    const char *given[] = {
        plot->x ? "--x" : NULL,
        plot->y.count > 0 ? "--y" : NULL,
        plot->by ? "--by" : NULL,
        plot->margins.count > 0 ? "--margin" : NULL,
        plot->logy ? "--logy" : NULL,
        plot->run != UAVS_EVERY_RUN ? "--run" : NULL,
        plot->has_where ? "--where" : NULL,
        plot->has_deadline ? "--deadline" : NULL,
    };
    for (size_t i = 0; i < UAVS_COUNT(given); i++) {
        if (given[i] && uavs_words_find(kinds[kind].options, given[i]) < 0) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                             "%s does not apply to plot %s, which takes: %s", given[i], plot->kind,
                             kinds[kind].options);
        }
    }
    double width_mm;
    double height_mm;
    UAVS_TRY(parse_size(plot, &width_mm, &height_mm, err));
    return uavs_figure_check_path(plot->output, err);
}

static enum uavs_status lay_out(const struct uavs_plot *plot, struct uavs_sample *sample,
                                struct uavs_figure *figure, struct uavs_error *err)
{
    uavs_figure_title(figure, plot->title);
    UAVS_TRY(
        kinds[uavs_words_find(UAVS_PLOT_KINDS, plot->kind)].compose(plot, sample, figure, err));
    uavs_figure_finish(figure);
    return UAVS_OK;
}

/* What the lettering takes is known only from a first layout. The panels get the rest. */
static enum uavs_status lay_out_again(const struct uavs_plot *plot, struct uavs_sample *sample,
                                      double height_mm, struct uavs_figure *figure,
                                      struct uavs_error *err)
{
    const double least_stretch = 0.25;
    double lettering_mm = figure->height_mm - figure->panels_mm;
    double least_mm = ceil(lettering_mm + least_stretch * figure->panels_mm);
    if (height_mm < least_mm) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--height %s leaves no room beside the labels and the legend; give at "
                         "least %gmm",
                         plot->height, least_mm);
    }
    struct uavs_figure fresh = {.width_mm = figure->width_mm,
                                .as_text = figure->as_text,
                                .stretch = (height_mm - lettering_mm) / figure->panels_mm};
    uavs_figure_free(figure);
    *figure = fresh;
    return lay_out(plot, sample, figure, err);
}

enum uavs_status uavs_plot_compose(const struct uavs_plot *plot, struct uavs_sample *sample,
                                   struct uavs_figure *figure, struct uavs_error *err)
{
    *figure = (struct uavs_figure){.as_text = uavs_figure_is_text(plot->output)};
    double height_mm;
    UAVS_TRY(uavs_plot_check(plot, err));
    UAVS_TRY(parse_size(plot, &figure->width_mm, &height_mm, err));
    const struct kind *kind = &kinds[uavs_words_find(UAVS_PLOT_KINDS, plot->kind)];
    struct uavs_plot settled = *plot;
    if (kind->regroups) {
        UAVS_TRY(uavs_plot_settle(&settled, kind->nparameters, sample, err));
    }
    UAVS_TRY(lay_out(&settled, sample, figure, err));
    return plot->height ? lay_out_again(&settled, sample, height_mm, figure, err) : UAVS_OK;
}
