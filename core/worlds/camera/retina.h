/* The pixels of an event camera. One fires each time that its log intensity has moved by a
 * threshold since it last did (Gallego and others, "Event-based vision: a survey",
 * arXiv:1904.08405). The remainder is kept, so a slow change fires as often as a quick one. */
#ifndef UAVS_WORLDS_CAMERA_RETINA_H
#define UAVS_WORLDS_CAMERA_RETINA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From black to white is then under INT8_MAX thresholds. */
#define UAVS_LEAST_THRESHOLD 0.05

/* The log intensity of each grey level, ln(1 + level), in thresholds. */
struct uavs_log_levels {
    double steps[UINT8_MAX + 1];
};

void uavs_log_levels_make(struct uavs_log_levels *sensitivity, double threshold);

struct uavs_receptor {
    uint8_t first; /* the grey level that it began with */
    int8_t total;  /* its events since then; darker ones count as negative */
    int8_t latest; /* those of the latest frame */
};

void uavs_retina_begin(struct uavs_receptor *receptors, const uint8_t *grey, size_t count);
void uavs_retina_expose(struct uavs_receptor *receptors, const uint8_t *grey, size_t count,
                        const struct uavs_log_levels *sensitivity);

/* Whether its events lead from its first grey level to about some other. */
bool uavs_receptor_is_sound(const struct uavs_receptor *receptor,
                            const struct uavs_log_levels *sensitivity);

#endif
