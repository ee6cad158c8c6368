/* Latency: its distribution or, against a parameter, its quantiles. */
#include "analysis/figures/plot_kinds.h"

enum uavs_status uavs_plot_latency(const struct uavs_plot *plot, struct uavs_sample *sample,
                                   struct uavs_figure *figure, struct uavs_error *err)
{
    if (!plot->x) {
        return (plot->logy ? uavs_plot_tail : uavs_plot_cdf)(plot, sample, figure, err);
    }
    UAVS_TRY(uavs_sample_need(sample, UAVS_NEED_FLOW, err));
    struct uavs_plot quantiles = *plot;
    quantiles.y = plot->y.count > 0 ? plot->y : sample->flows;
    return uavs_plot_sweep(&quantiles, sample, figure, err);
}
