#include "worlds/camera/shading.h"

#include "base/hash.h"

/* The pattern is value noise in octaves, each four times as coarse as the last. */
enum { OCTAVES = 5, OCTAVE_BITS = 2, CELL_BITS = 8, CELL = 1 << CELL_BITS };
static const double finest_cell_m = 0.125;

static const struct uavs_vec3 sun = {0.36, -0.48, 0.8}; /* in the south-east, 53 degrees up */
static const double ambient = 0.45, horizon = 0.85, zenith = 0.6;
static const double albedos[] = {[UAVS_SEES_GROUND] = 0.4,
                                 [UAVS_SEES_SOLID] = 0.65,
                                 [UAVS_SEES_OBSTACLE] = 0.3,
                                 [UAVS_SEES_VEHICLE] = 0.12};

void uavs_texture_make(struct uavs_texture *pattern)
{
    for (size_t i = 0; i < UAVS_COUNT(pattern->cells); i++) {
        for (size_t corner = 0; corner < 4; corner++) {
            uint64_t column = (i + corner % 2) % UAVS_PATTERN_SIDE;
            uint64_t row = (i / UAVS_PATTERN_SIDE + corner / 2) % UAVS_PATTERN_SIDE;
            int shade = (int)(uavs_hash_word(uavs_hash_word(0, row), column) % UINT8_MAX);
            pattern->cells[i][corner] = (int8_t)(shade - INT8_MAX);
        }
    }
}

/* Up to INT8_MAX CELL^2 either way, at a place in 1 / CELL of a cell. */
static inline int32_t noise_at(const struct uavs_texture *pattern, uint64_t x, uint64_t y)
{
    const int8_t *corners = pattern->cells[y / CELL % UAVS_PATTERN_SIDE * UAVS_PATTERN_SIDE +
                                           x / CELL % UAVS_PATTERN_SIDE];
    int32_t across = (int32_t)(x % CELL), along = (int32_t)(y % CELL);
    int32_t first = corners[0] * CELL + (corners[1] - corners[0]) * across;
    int32_t second = corners[2] * CELL + (corners[3] - corners[2]) * across;
    return first * CELL + (second - first) * along;
}

/* From -1 to 1. An octave fades as its cells shrink from two pixels to one, so nothing flickers. */
static inline double pattern_at(const struct uavs_texture *pattern, double x_m, double y_m,
                                double pixels_per_m)
{
    uint64_t x = (uint64_t)(int64_t)(x_m * (CELL / finest_cell_m));
    uint64_t y = (uint64_t)(int64_t)(y_m * (CELL / finest_cell_m));
    double sum = 0;
    for (int octave = OCTAVES - 1; octave >= 0; octave--) {
        int bits = OCTAVE_BITS * octave;
        double weight = pixels_per_m * (finest_cell_m * (1 << bits)) - 1;
        if (weight <= 0) {
            break;
        }
        sum += uavs_min(weight, 1) * noise_at(pattern, x >> bits, y >> bits);
    }
    return sum * (1.0 / (OCTAVES * INT8_MAX * CELL * CELL));
}

/* The pattern is laid on a surface along the axis that is nearest to its normal. */
static inline double pattern_on(const struct uavs_texture *pattern, struct uavs_vec3 place_m,
                                struct uavs_vec3 normal, double pixels_per_m)
{
    bool level = 2 * normal.z * normal.z >= 1, eastern = fabs(normal.x) > fabs(normal.y);
    return pattern_at(pattern, !level && eastern ? place_m.y : place_m.x,
                      level ? place_m.y : place_m.z, pixels_per_m);
}

static inline double sky_light(struct uavs_vec3 ray)
{
    return ray.z > 0 ? horizon + (zenith - horizon) * ray.z / uavs_length(ray) : horizon;
}

static inline double surface_light(const struct uavs_pinhole *pinhole,
                                   const struct uavs_shading *shading, struct uavs_vec3 ray,
                                   double nearness, struct uavs_surface surface)
{
    struct uavs_vec3 normal = uavs_scale(
        (struct uavs_vec3){surface.east, surface.north, surface.up}, 1.0 / UAVS_UNIT_NORMAL);
    double light =
        albedos[surface.what] * (ambient + (1 - ambient) * uavs_max(uavs_dot(normal, sun), 0));
    double depth_m = 1 / nearness;
    if (surface.what < UAVS_SEES_OTHER) {
        double slant = uavs_min(fabs(uavs_dot(normal, ray)), 1);
        light *=
            1 + shading->contrast * pattern_on(shading->pattern,
                                               uavs_add(pinhole->eye_m, uavs_scale(ray, depth_m)),
                                               normal, pinhole->focal_px * nearness * slant);
    }
    double far = depth_m / pinhole->range_m;
    return light + (horizon - light) * far * far;
}

void uavs_shade_view(const struct uavs_view *view, struct uavs_shading shading, uint8_t *grey,
                     size_t stride)
{
    const struct uavs_pinhole pinhole = view->pinhole;
    struct uavs_vec3 step = uavs_scale(pinhole.right, 1 / pinhole.focal_px);
    double gain = UINT8_MAX * shading.exposure;
    for (size_t row = 0; row < pinhole.height; row++, grey += stride) {
        const struct uavs_surface *surfaces = &view->surfaces[row * pinhole.width];
        const double *nearness = &view->nearness[row * pinhole.width];
        struct uavs_vec3 ray = uavs_pinhole_ray(&pinhole, 0, row);
        for (size_t i = 0; i < pinhole.width; i++, ray = uavs_add(ray, step)) {
            double light = surfaces[i].what == UAVS_SEES_NOTHING
                               ? sky_light(ray)
                               : surface_light(&pinhole, &shading, ray, nearness[i], surfaces[i]);
            grey[i] = (uint8_t)uavs_min(gain * light + 0.5, UINT8_MAX);
        }
    }
}
