/* An ESRI ASCII grid: lines of a key and a number, and then the cells by row from the north. */
#include <string.h>

#include "scenarios/maps/raster.h"

enum { COLUMNS, ROWS, WEST_EDGE, SOUTH_EDGE, WEST, SOUTH, CELL, DX, DY, NO_DATA, KEYS };

static const char *const keys[KEYS] = {"ncols",     "nrows",       "xllcorner", "yllcorner",
                                       "xllcenter", "yllcenter",   "cellsize",  "dx",
                                       "dy",        "nodata_value"};

static bool next_word(struct uavs_scanner *scanner)
{
    while (!uavs_scan_word(scanner)) {
        if (!uavs_scan_line(scanner)) {
            return false;
        }
    }
    return true;
}

static bool read_number(const struct uavs_scanner *scanner, double *number)
{
    *number = NAN;
    return uavs_scanned_number(scanner, number) || uavs_scanned_is(scanner, "nan") ||
           uavs_scanned_is(scanner, "-nan");
}

/* Leaves NaN for a key that is absent, and the scanner on the first word after the header. */
static enum uavs_status read_header(struct uavs_scanner *scanner,
                                    const struct uavs_map_source *source, double header[KEYS])
{
    for (size_t key = 0; key < KEYS; key++) {
        header[key] = NAN;
    }
    while (next_word(scanner)) {
        size_t key = 0;
        while (key < KEYS && !uavs_scanned_is(scanner, keys[key])) {
            key++;
        }
        if (key == KEYS) {
            break;
        }
        if (!uavs_scan_word(scanner) || !read_number(scanner, &header[key])) {
            return uavs_source_fail(source, scanner->line, "%s is \"%.*s\"; give a number",
                                    keys[key], UAVS_SCANNED(scanner));
        }
    }
    return UAVS_OK;
}

static enum uavs_status lay_out(struct uavs_raster *raster, const struct uavs_map_source *source,
                                const double header[KEYS], int line)
{
    raster->width = isnan(header[DX]) ? header[CELL] : header[DX];
    raster->depth = isnan(header[DY]) ? header[CELL] : header[DY];
    raster->west = isnan(header[WEST]) ? header[WEST_EDGE] + raster->width / 2 : header[WEST];
    double south = isnan(header[SOUTH]) ? header[SOUTH_EDGE] + raster->depth / 2 : header[SOUTH];
    raster->north = south + (header[ROWS] - 1) * raster->depth;
    int lacking = isnan(header[COLUMNS])                 ? COLUMNS
                  : isnan(header[ROWS])                  ? ROWS
                  : isnan(raster->width + raster->depth) ? CELL
                  : isnan(raster->west)                  ? WEST_EDGE
                  : isnan(south)                         ? SOUTH_EDGE
                                                         : KEYS;
    if (lacking != KEYS) {
        return uavs_source_fail(source, line,
                                "no header has given %s by here; give " UAVS_RASTER_FORMATS,
                                keys[lacking]);
    }
    double ncells = header[COLUMNS] * header[ROWS];
    if (ncells > (double)source->size && ncells <= UAVS_MOST_RASTER_CELLS) {
        return uavs_source_fail(source, line,
                                "its header says %g by %g cells, which its %zu bytes cannot hold; "
                                "export it again",
                                header[COLUMNS], header[ROWS], source->size);
    }
    return uavs_raster_allot(raster, source, header[COLUMNS], header[ROWS]);
}

enum uavs_status uavs_esri_read(struct uavs_raster *raster, const struct uavs_map_source *source)
{
    struct uavs_scanner scanner = {.line = 1};
    double header[KEYS];
    UAVS_TRY(uavs_source_text(source, UAVS_RASTER_FORMATS, &scanner.rest));
    UAVS_TRY(read_header(&scanner, source, header));
    UAVS_TRY(lay_out(raster, source, header, scanner.line));
    size_t count = 0, ncells = raster->columns * raster->rows;
    bool has_point = false, has_comma = false;
    for (bool more = scanner.length > 0; more; more = next_word(&scanner), count++) {
        double height_m;
        if (!read_number(&scanner, &height_m)) {
            return uavs_source_fail(source, scanner.line,
                                    "\"%.*s\" is not a height; give numbers, with spaces between",
                                    UAVS_SCANNED(&scanner));
        }
        has_point = has_point || memchr(scanner.word, '.', (size_t)scanner.length);
        has_comma = has_comma || memchr(scanner.word, ',', (size_t)scanner.length - 1);
        if (has_point && has_comma) {
            return uavs_source_fail(source, scanner.line,
                                    "by \"%.*s\" the heights have both points and commas; use one "
                                    "decimal mark, and none between thousands",
                                    UAVS_SCANNED(&scanner));
        }
        if (count < ncells) {
            raster->cells_m[count] = height_m == header[NO_DATA] ? NAN : (float)height_m;
        }
    }
    if (count != ncells) {
        return uavs_source_fail(source, scanner.line,
                                "the grid has %zu values, and its header says %zu by %zu, which is "
                                "%zu; export it again",
                                count, raster->columns, raster->rows, ncells);
    }
    return UAVS_OK;
}
