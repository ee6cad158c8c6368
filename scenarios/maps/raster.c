#include "scenarios/maps/raster.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum uavs_status uavs_raster_allot(struct uavs_raster *raster, const struct uavs_map_source *source,
                                   double columns, double rows)
{
    if (columns < 2 || rows < 2 || columns != floor(columns) || rows != floor(rows) ||
        columns * rows > UAVS_MOST_RASTER_CELLS) {
        return uavs_source_fail(source, 0,
                                "the grid is %g by %g cells; give one of at least 2 by 2, and at "
                                "most %d in all",
                                columns, rows, UAVS_MOST_RASTER_CELLS);
    }
    raster->columns = (size_t)columns;
    raster->rows = (size_t)rows;
    raster->cells_m =
        uavs_arena_alloc(source->arena, raster->columns * raster->rows, sizeof *raster->cells_m);
    return raster->cells_m ? UAVS_OK
                           : uavs_fail(source->err, UAVS_ENOMEM, UAVS_IN_FILE(source->path),
                                       "out of memory for a grid of %zu by %zu cells; crop it",
                                       raster->columns, raster->rows);
}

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
static enum uavs_status read_tile(struct uavs_raster *raster, const struct uavs_map_source *source)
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
             : suffix && strcasecmp(suffix, ".hgt") == 0 ? read_tile(raster, source)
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

/* Lists the cells beside one, and the cell itself in place of those beyond the edge. */
static void list_beside(const struct uavs_raster *raster, size_t cell, size_t beside[4])
{
    size_t column = cell % raster->columns, row = cell / raster->columns;
    beside[0] = cell - (column > 0);
    beside[1] = cell + (column + 1 < raster->columns);
    beside[2] = cell - (row > 0 ? raster->columns : 0);
    beside[3] = cell + (row + 1 < raster->rows ? raster->columns : 0);
}

/* Breadth first, from all known cells at once. */
bool uavs_raster_fill(struct uavs_raster *raster)
{
    size_t ncells = raster->columns * raster->rows, count = 0;
    uint32_t *queue = calloc(ncells, sizeof *queue);
    if (!queue) {
        return false;
    }
    for (size_t cell = 0; cell < ncells; cell++) {
        if (!isnan(raster->cells_m[cell])) {
            queue[count++] = (uint32_t)cell;
        }
    }
    for (size_t next = 0; next < count && count < ncells; next++) {
        size_t beside[4];
        list_beside(raster, queue[next], beside);
        for (size_t i = 0; i < UAVS_COUNT(beside); i++) {
            if (isnan(raster->cells_m[beside[i]])) {
                raster->cells_m[beside[i]] = raster->cells_m[queue[next]];
                queue[count++] = (uint32_t)beside[i];
            }
        }
    }
    free(queue);
    return true;
}

struct uavs_vec3 uavs_raster_point(const struct uavs_raster *raster, double column, double row)
{
    return (struct uavs_vec3){raster->west + column * raster->width,
                              raster->north - row * raster->depth, 0};
}

struct uavs_vec3 uavs_raster_index(const struct uavs_raster *raster, struct uavs_vec3 point)
{
    if (raster->crs.kind == UAVS_CRS_GEOGRAPHIC) {
        double middle = raster->west + (double)raster->columns * raster->width / 2;
        point.x += 360 * rint((middle - point.x) / 360);
    }
    return (struct uavs_vec3){(point.x - raster->west) / raster->width,
                              (raster->north - point.y) / raster->depth, 0};
}

double uavs_raster_sample_m(const struct uavs_raster *raster, struct uavs_vec3 index)
{
    double x = index.x > 0 ? uavs_min(index.x, (double)raster->columns - 1) : 0;
    double y = index.y > 0 ? uavs_min(index.y, (double)raster->rows - 1) : 0;
    size_t column = (size_t)uavs_min(x, (double)raster->columns - 2);
    size_t row = (size_t)uavs_min(y, (double)raster->rows - 2);
    const float *upper = &raster->cells_m[row * raster->columns + column];
    const float *lower = upper + raster->columns;
    x -= (double)column;
    y -= (double)row;
    return (1 - y) * ((1 - x) * upper[0] + x * upper[1]) + y * ((1 - x) * lower[0] + x * lower[1]);
}
