#include "analysis/plot.h"

#include "analysis/gnuplot.h"
#include "analysis/listing.h"
#include "analysis/plot_kinds.h"
#include "base/units.h"

static const double usual_width_mm = 120;
static const double least_width_mm = 60;
static const double most_width_mm = 1000;

/* In the order of UAVS_PLOT_KINDS. */
static const struct {
    uavs_plot_kind *compose;
    const char *options;
} kinds[] = {
    {uavs_plot_latency, "--by --logy"}, {uavs_plot_success, "--x --by --logy"},
    {uavs_plot_tracks, "--run"},        {uavs_plot_twin, "--by --logy"},
    {uavs_plot_branches, "--run"},      {uavs_plot_timing, "--by --logy"},
};

/* Printers' units, which scenarios have no use for. */
static double paper_unit_mm(const char *unit)
{
    static const double millimetres[] = {1, 10, 25.4, 25.4 / 72};
    int place = uavs_words_find("mm cm in pt", unit);
    return place < 0 ? 0 : millimetres[place];
}

static enum uavs_status parse_width(const char *text, double *width_mm, struct uavs_error *err)
{
    *width_mm = usual_width_mm;
    const char *unit = text ? uavs_number_scan(text, width_mm) : "mm";
    *width_mm *= unit ? paper_unit_mm(unit) : 0;
    if (*width_mm < least_width_mm || *width_mm > most_width_mm) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--width cannot be \"%s\"; give from %gmm to %gmm, in mm, cm, in or pt",
                         text, least_width_mm, most_width_mm);
    }
    return UAVS_OK;
}

enum uavs_status uavs_plot_check(const struct uavs_plot *plot, struct uavs_error *err)
{
    int kind = uavs_words_find(UAVS_PLOT_KINDS, plot->kind);
    if (kind < 0) {
        struct uavs_nearest nearest = {.wanted = plot->kind};
        uavs_nearest_offer_words(&nearest, UAVS_PLOT_KINDS);
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, "unknown kind of figure \"%s\"; %s",
                         plot->kind, uavs_nearest_hint(&nearest));
    }
    const char *given[] = {
        plot->x ? "--x" : NULL,
        plot->by ? "--by" : NULL,
        plot->logy ? "--logy" : NULL,
        plot->run != UAVS_EVERY_RUN ? "--run" : NULL,
    };
    for (size_t i = 0; i < UAVS_COUNT(given); i++) {
        if (given[i] && uavs_words_find(kinds[kind].options, given[i]) < 0) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                             "%s does not apply to plot %s, which takes: %s", given[i], plot->kind,
                             kinds[kind].options);
        }
    }
    double width_mm;
    UAVS_TRY(parse_width(plot->width, &width_mm, err));
    return uavs_figure_check_path(plot->output, err);
}

enum uavs_status uavs_plot_compose(const struct uavs_plot *plot, struct uavs_sample *sample,
                                   struct uavs_figure *figure, struct uavs_error *err)
{
    *figure = (struct uavs_figure){0};
    UAVS_TRY(uavs_plot_check(plot, err));
    UAVS_TRY(parse_width(plot->width, &figure->width_mm, err));
    uavs_figure_title(figure, plot->title);
    return kinds[uavs_words_find(UAVS_PLOT_KINDS, plot->kind)].compose(plot, sample, figure, err);
}
