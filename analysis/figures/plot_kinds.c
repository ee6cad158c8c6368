#include "analysis/figures/plot_kinds.h"

#include <string.h>

#include "base/nearest.h"

enum uavs_status uavs_plot_choose(const struct uavs_plot *plot, const char *sort,
                                  struct uavs_names offered, struct uavs_names *chosen,
                                  struct uavs_error *err)
{
    for (size_t i = 0; i < plot->y.count; i++) {
        struct uavs_nearest nearest = {.wanted = plot->y.items[i]};
        bool known = false;
        for (size_t j = 0; j < offered.count; j++) {
            uavs_nearest_offer(&nearest, offered.items[j]);
            known |= strcmp(offered.items[j], nearest.wanted) == 0;
        }
        if (!known) {
            return uavs_fail(err, UAVS_EINPUT, UAVS_NOWHERE,
                             "--y takes a %s in plot %s, and \"%s\" is none; %s", sort, plot->kind,
                             nearest.wanted, uavs_nearest_hint(&nearest));
        }
    }
    *chosen = plot->y.count > 0 ? plot->y : offered;
    return UAVS_OK;
}
