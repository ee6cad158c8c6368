/* A twin's error against the horizon, beside those of the naive predictors. */
#include <math.h>
#include <string.h>

#include "analysis/accuracy.h"
#include "analysis/figures/plot_kinds.h"
#include "analysis/sample/keys.h"

static const char *const predictor_names[UAVS_PREDICTORS] = {"twin", "constant velocity", "hold"};

static void fit_axes(const struct uavs_strands *strands, struct uavs_axis *x, struct uavs_axis *y)
{
    const double spare = 1.05;
    const double finest_m = 1e-3;
    double least_m = INFINITY;
    double most_m = finest_m;
    for (size_t s = 0; s < strands->count; s++) {
        const struct uavs_accuracy *accuracy = strands->items[s].tally;
        for (size_t h = 0; h < accuracy->count; h++) {
            x->max = fmax(x->max, spare * accuracy->horizons[h].horizon_s);
            for (size_t i = 0; i < UAVS_PREDICTORS; i++) {
                least_m = fmin(least_m, uavs_rms_m(&accuracy->horizons[h], i));
                most_m = fmax(most_m, uavs_rms_m(&accuracy->horizons[h], i));
            }
        }
    }
    uavs_axis_span(y, fmax(least_m, finest_m), most_m);
}

static size_t add_block(struct uavs_figure *figure, const char *label,
                        const struct uavs_accuracy *accuracy)
{
    size_t block = uavs_figure_block(figure, label, "horizon_s rms_m cv_rms_m hold_rms_m");
    for (size_t h = 0; h < accuracy->count; h++) {
        double row[1 + UAVS_PREDICTORS] = {accuracy->horizons[h].horizon_s};
        for (size_t i = 0; i < UAVS_PREDICTORS; i++) {
            row[1 + i] = uavs_rms_m(&accuracy->horizons[h], i);
        }
        uavs_figure_row(figure, row, UAVS_COUNT(row));
    }
    return block;
}

/* Colour tells the strands apart or, where there is one, the predictors. */
static enum uavs_status draw(struct uavs_sample *sample, const struct uavs_strands *strands,
                             struct uavs_figure *figure, struct uavs_error *err)
{
    static const char *const columns[UAVS_PREDICTORS] = {"1:2", "1:3", "1:4"};
    size_t nnamed = strands->count > 1 ? strands->count : 0;
    struct uavs_legend_entry *entries =
        uavs_arena_alloc(&sample->arena, nnamed + UAVS_PREDICTORS, sizeof *entries);
    if (!entries) {
        return uavs_no_memory(err);
    }
    struct uavs_legend_entry *predictors = entries + nnamed;
    for (size_t i = 0; i < UAVS_PREDICTORS; i++) {
        uint32_t rgb = nnamed > 0 ? UAVS_GREY : uavs_colour(i, UAVS_PREDICTORS);
        predictors[i] =
            (struct uavs_legend_entry){predictor_names[i], .pen = {rgb, i + 1, i + 1, 1}};
    }
    for (size_t s = 0; s < strands->count; s++) {
        const struct uavs_strand *strand = &strands->items[s];
        const char *label = uavs_group_label(sample, strand->group, strand->label);
        if (!label) {
            return uavs_no_memory(err);
        }
        size_t block = add_block(figure, label, strand->tally);
        for (size_t i = UAVS_PREDICTORS; i-- > 0;) {
            struct uavs_pen pen = predictors[i].pen;
            pen.rgb = nnamed > 0 ? uavs_colour(s, nnamed) : pen.rgb;
            uavs_figure_curve(figure, block, columns[i], UAVS_MARK_LINE, pen);
        }
        if (nnamed > 0) {
            entries[s] =
                (struct uavs_legend_entry){label, .pen = uavs_swatch(uavs_colour(s, nnamed))};
        }
    }
    uavs_figure_legend(figure, entries, nnamed + UAVS_PREDICTORS, nnamed > 0 ? UAVS_PREDICTORS : 0);
    return UAVS_OK;
}

enum uavs_status uavs_plot_twin(const struct uavs_plot *plot, struct uavs_sample *sample,
                                struct uavs_figure *figure, struct uavs_error *err)
{
    if (plot->by && strcmp(plot->by, "vehicle") != 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                         "--by cannot be \"%s\" for plot twin; give --by vehicle", plot->by);
    }
    struct uavs_strands strands;
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_TWIN, err));
    UAVS_TRY(uavs_accuracy_measure(sample, plot->by, &strands, err));
    struct uavs_axis x = {plot->xlabel ? plot->xlabel : "Horizon (s)", .step = 1};
    struct uavs_axis y = {plot->ylabel ? plot->ylabel : "RMS error of position (m)",
                          .log = plot->logy};
    fit_axes(&strands, &x, &y);
    if (x.max == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE, UAVS_NO_SCORES);
    }
    uavs_figure_only_panel(figure, &x, &y);
    return draw(sample, &strands, figure, err);
}
