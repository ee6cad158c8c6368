#include "worlds/camera/retina.h"

#include "base/maths.h"

void uavs_log_levels_make(struct uavs_log_levels *sensitivity, double threshold)
{
    for (int level = 0; level <= UINT8_MAX; level++) {
        sensitivity->steps[level] = uavs_log1p(level) / threshold;
    }
}

void uavs_retina_begin(struct uavs_receptor *receptors, const uint8_t *grey, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        receptors[i] = (struct uavs_receptor){.first = grey[i]};
    }
}

void uavs_retina_expose(struct uavs_receptor *receptors, const uint8_t *grey, size_t count,
                        const struct uavs_log_levels *sensitivity)
{
    for (size_t i = 0; i < count; i++) {
        struct uavs_receptor *receptor = &receptors[i];
        double change = sensitivity->steps[grey[i]] - sensitivity->steps[receptor->first];
        receptor->latest = (int8_t)(change - receptor->total);
        receptor->total = (int8_t)(receptor->total + receptor->latest);
    }
}

bool uavs_receptor_is_sound(const struct uavs_receptor *receptor,
                            const struct uavs_log_levels *sensitivity)
{
    const double slack = 2; /* the remainder, which is under 1, and rounding */
    double level = sensitivity->steps[receptor->first] + receptor->total;
    return level > -slack && level < sensitivity->steps[UINT8_MAX] + slack;
}
