/* SRTM's .hgt tiles. */
#include <stdlib.h>
#include <string.h>

#include "scenarios/maps/raster.h"

/* Reads a letter for the sign and then digits, as in "S07". NaN for anything else. */
static double tile_degrees(const char *text, const char *letters, int digits, double most)
{
    const char *letter = *text ? strchr(letters, *text) : NULL;
    if (!letter || strspn(text + 1, "0123456789") != (size_t)digits) {
        return NAN;
    }
    double degrees = (double)strtol(text + 1, NULL, 10);
    return degrees > most ? NAN : letter - letters < 2 ? degrees : -degrees;
}

/* A tile is a square of big-endian shorts, and only its name says where it is. */
enum uavs_status uavs_srtm_read(struct uavs_raster *raster, const struct uavs_map_source *source)
{
    enum { LAT_DIGITS = 2, LON_DIGITS = 3 };
    const char *name = strrchr(source->path, '/');
    name = name ? name + 1 : source->path;
    double south = tile_degrees(name, "NnSs", LAT_DIGITS, 90);
    double west = isnan(south) ? NAN : tile_degrees(name + 1 + LAT_DIGITS, "EeWw", LON_DIGITS, 180);
    if (isnan(west)) {
        return uavs_source_fail(source, 0,
                                "an SRTM tile's name gives its place, and this one's does not; "
                                "name it after its south-western corner, as N46E010.hgt");
    }
    if (source->size != (size_t)2 * 1201 * 1201 && source->size != (size_t)2 * 3601 * 3601) {
        return uavs_source_fail(source, 0,
                                "%zu bytes are no SRTM tile of 1201 or 3601 cells a side; fetch "
                                "it again",
                                source->size);
    }
    double side = sqrt((double)source->size / 2);
    *raster = (struct uavs_raster){uavs_crs_named("EPSG:4326"), .west = west, .north = south + 1,
                                   .width = 1 / (side - 1), .depth = 1 / (side - 1)};
    UAVS_TRY(uavs_raster_allot(raster, source, side, side));
    const unsigned char *bytes = (const unsigned char *)source->bytes;
    for (size_t i = 0; i < source->size / 2; i++) {
        int16_t height_m = (int16_t)(bytes[2 * i] << 8 | bytes[2 * i + 1]);
        raster->cells_m[i] = height_m == INT16_MIN ? NAN : (float)height_m;
    }
    return UAVS_OK;
}
