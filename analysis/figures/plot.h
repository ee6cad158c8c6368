/* The figures of uavs-stats(1). */
#ifndef UAVS_ANALYSIS_PLOT_H
#define UAVS_ANALYSIS_PLOT_H

#include "analysis/sample/sample.h"

#define UAVS_PLOT_KINDS                                                                  \
    "latency cdf tail histogram success sweep heatmap convergence forest tracks series " \
    "twin branches timing sensitivity"

/* As the options of the same names give them. Any but `kind` may be NULL or empty; without
 * `output`, the figure is text for a terminal. */
struct uavs_plot {
    const char *kind;
    const char *output;
    const char *script;
    const char *x;
    struct uavs_names y;
    const char *by;
    struct uavs_names margins;
    const char *width;
    const char *height;
    const char *title;
    const char *xlabel;
    const char *ylabel;
    bool logy;
    bool has_where, has_deadline; /* the sample follows those options, which some kinds cannot */
    uint64_t run;                 /* or UAVS_EVERY_RUN, for the first that was traced */
};

/* Finds the mistakes that show without a result file. */
enum uavs_status uavs_plot_check(const struct uavs_plot *plot, struct uavs_error *err);

struct uavs_figure;

/* Lays out a figure of a grouped sample, for uavs_figure_render. The sample is regrouped if the
 * figure is by a parameter that was not swept. Free the figure whether or not this succeeds. */
enum uavs_status uavs_plot_compose(const struct uavs_plot *plot, struct uavs_sample *sample,
                                   struct uavs_figure *figure, struct uavs_error *err);

/* Reads the text of --width, or NULL for the usual one. */
enum uavs_status uavs_plot_width(const char *text, double *width_mm, struct uavs_error *err);

#endif
