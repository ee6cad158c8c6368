/* Finds a raster's format, and checks what its reader gives. */
#include <string.h>
#include <strings.h>

#include "scenarios/maps/raster.h"

static bool is_tiff(const struct uavs_map_source *source)
{
    static const char magics[][4] = {
        {'I', 'I', 42, 0}, {'M', 'M', 0, 42}, {'I', 'I', 43, 0}, {'M', 'M', 0, 43}};
    bool found = false;
    for (size_t i = 0; i < UAVS_COUNT(magics) && source->size >= sizeof *magics; i++) {
        found |= memcmp(source->bytes, magics[i], sizeof *magics) == 0;
    }
    return found;
}

enum uavs_status uavs_raster_read(struct uavs_raster *raster, const struct uavs_map_source *source)
{
    /* Beyond the deepest sea and the highest peak lie only marks for a missing value. */
    const double lowest_m = -9998, highest_m = 9998;
    *raster = (struct uavs_raster){0};
    UAVS_TRY(uavs_source_check(source));
    const char *suffix = strrchr(source->path, '.');
    UAVS_TRY(is_tiff(source)                             ? uavs_geotiff_read(raster, source)
             : suffix && strcasecmp(suffix, ".hgt") == 0 ? uavs_srtm_read(raster, source)
                                                         : uavs_esri_read(raster, source));
    if (!(raster->width > 0 && raster->depth > 0 &&
          isfinite(raster->width + raster->depth + raster->west + raster->north))) {
        return uavs_source_fail(source, 0,
                                "its cells are %g by %g; give a grid with north at the top, and "
                                "cells of some size",
                                raster->width, raster->depth);
    }
    for (size_t i = 0; i < raster->columns * raster->rows; i++) {
        float height_m = raster->cells_m[i];
        raster->cells_m[i] = height_m > lowest_m && height_m < highest_m ? height_m : NAN;
    }
    return UAVS_OK;
}
