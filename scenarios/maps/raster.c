#include "scenarios/maps/raster.h"

#include <stdlib.h>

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
