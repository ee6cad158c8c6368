#include "analysis/figures/plot_kinds.h"

#include <stdio.h>

#include "analysis/sample/condition.h"

enum uavs_status uavs_plot_choose(const struct uavs_plot *plot, const char *sort,
                                  struct uavs_names offered, struct uavs_names *chosen,
                                  struct uavs_error *err)
{
    char verb[32];
    snprintf(verb, sizeof verb, "plot %s", plot->kind);
    UAVS_TRY(uavs_names_check(plot->y, offered, sort, verb, err));
    *chosen = plot->y.count > 0 ? plot->y : offered;
    return UAVS_OK;
}
