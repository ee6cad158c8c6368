#include "analysis/report/scene.h"

#include <inttypes.h>
#include <math.h>

void uavs_scene_number(const struct uavs_scene *scene, double number)
{
    if (isfinite(number)) {
        fprintf(scene->html->out, "%.10g", number);
    } else {
        fputs("null", scene->html->out);
    }
}

void uavs_scene_omit(struct uavs_scene *scene, uint64_t shown, uint64_t all, const char *things,
                     const char *which)
{
    if (shown < all) {
        uavs_text_printf(&scene->omissions, "It shows %" PRIu64 " of %" PRIu64 " %s%s. ", shown,
                         all, things, which);
    }
}
