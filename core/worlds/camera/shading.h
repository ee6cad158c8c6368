/* From what each pixel sees to how bright it is: a fixed sun and sky, a pattern that is fixed to
 * the site, and haze towards the camera's range. There are no shadows. */
#ifndef UAVS_WORLDS_CAMERA_SHADING_H
#define UAVS_WORLDS_CAMERA_SHADING_H

#include "places/view.h"

enum { UAVS_SEES_OBSTACLE = UAVS_SEES_OTHER, UAVS_SEES_VEHICLE };
enum { UAVS_PATTERN_SIDE = 64 };

/* A tile of random shades. Each cell has those of its four corners. */
struct uavs_texture {
    int8_t cells[UAVS_PATTERN_SIDE * UAVS_PATTERN_SIDE][4];
};

/* It is always the same. */
void uavs_texture_make(struct uavs_texture *pattern);

struct uavs_shading {
    const struct uavs_texture *pattern;
    double contrast; /* of the pattern, from 0 to 1 */
    double exposure; /* multiplies all light */
};

/* Gives each pixel a level in proportion to its light, up to 255. Rows are `stride` apart. */
void uavs_shade_view(const struct uavs_view *view, struct uavs_shading shading, uint8_t *grey,
                     size_t stride);

#endif
