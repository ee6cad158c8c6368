#include "scenarios/extremes.h"

#include <string.h>

#include "base/maths.h"
#include "base/units.h"

enum { MOST_EXTREMES = 64 };

static const char *cell_at(const struct uavs_points *points, size_t row, size_t column)
{
    return points->cells[row * points->ncolumns + column];
}

static void add_extreme(struct uavs_points *points, size_t row)
{
    for (size_t i = 0; i < points->nextremes; i++) {
        if (points->extremes[i] == row) {
            return;
        }
    }
    if (points->nextremes < MOST_EXTREMES) {
        points->extremes[points->nextremes++] = (uint32_t)row;
    }
}

static void add_least_and_greatest(struct uavs_points *points, size_t column)
{
    size_t least = 0, greatest = 0;
    double low = INFINITY, high = -INFINITY;
    for (size_t row = 0; row < points->nrows; row++) {
        struct uavs_quantity quantity;
        uavs_quantity_parse(cell_at(points, row, column), &quantity);
        double number = uavs_quantity_base(quantity);
        least = number < low ? row : least;
        greatest = number > high ? row : greatest;
        low = uavs_min(low, number);
        high = uavs_max(high, number);
    }
    add_extreme(points, least);
    add_extreme(points, greatest);
}

static void add_each_text(struct uavs_points *points, size_t column)
{
    for (size_t row = 0; row < points->nrows && points->nextremes < MOST_EXTREMES; row++) {
        size_t i = 0;
        while (i < points->nextremes && strcmp(cell_at(points, points->extremes[i], column),
                                               cell_at(points, row, column)) != 0) {
            i++;
        }
        if (i == points->nextremes) {
            add_extreme(points, row);
        }
    }
}

bool uavs_find_extremes(struct uavs_points *points, struct uavs_arena *arena)
{
    points->extremes = uavs_arena_alloc(arena, MOST_EXTREMES, sizeof *points->extremes);
    if (!points->extremes) {
        return false;
    }
    for (size_t column = 0; column < points->ncolumns; column++) {
        if (!points->is_text[column]) {
            add_least_and_greatest(points, column);
        }
    }
    for (size_t column = 0; column < points->ncolumns; column++) {
        if (points->is_text[column]) {
            add_each_text(points, column);
        }
    }
    return true;
}
