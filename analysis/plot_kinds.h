/* The kinds of figure. Each adds its panels and its legend to a figure that has its title. */
#ifndef UAVS_ANALYSIS_PLOT_KINDS_H
#define UAVS_ANALYSIS_PLOT_KINDS_H

#include "analysis/figure.h"
#include "analysis/plot.h"

typedef enum uavs_status uavs_plot_kind(const struct uavs_plot *plot, struct uavs_sample *sample,
                                        struct uavs_figure *figure, struct uavs_error *err);

uavs_plot_kind uavs_plot_latency, uavs_plot_success, uavs_plot_tracks;
uavs_plot_kind uavs_plot_twin, uavs_plot_branches, uavs_plot_timing;

#endif
