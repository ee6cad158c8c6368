/* A grid of elevations, as its file has it. */
#ifndef UAVS_SCENARIOS_MAPS_RASTER_H
#define UAVS_SCENARIOS_MAPS_RASTER_H

#include "scenarios/maps/crs.h"
#include "scenarios/maps/source.h"

enum { UAVS_MOST_RASTER_CELLS = 1 << 28 };

struct uavs_raster {
    struct uavs_crs crs;
    size_t columns, rows;
    double west, north;  /* the centre of the first cell, in the units of the system */
    double width, depth; /* of a cell */
    float *cells_m;      /* by row from the north; NaN where one is missing */
};

#define UAVS_RASTER_FORMATS "an ESRI ASCII grid, an SRTM .hgt tile or a GeoTIFF"

/* Reads whichever of these the file is. */
enum uavs_status uavs_raster_read(struct uavs_raster *raster, const struct uavs_map_source *source);

/* Gives each missing cell the value of a nearest known one. False when memory runs out. */
bool uavs_raster_fill(struct uavs_raster *raster);

/* A point's column as x and its row as y, with fractions. */
struct uavs_vec3 uavs_raster_index(const struct uavs_raster *raster, struct uavs_vec3 point);
struct uavs_vec3 uavs_raster_point(const struct uavs_raster *raster, double column, double row);

/* Bilinear, at such an index; beyond the edge, as on it. */
double uavs_raster_sample_m(const struct uavs_raster *raster, struct uavs_vec3 index);

/* For the readers of each format. This checks the size, and makes room for the cells. */
enum uavs_status uavs_raster_allot(struct uavs_raster *raster, const struct uavs_map_source *source,
                                   double columns, double rows);
enum uavs_status uavs_esri_read(struct uavs_raster *raster, const struct uavs_map_source *source);
enum uavs_status uavs_srtm_read(struct uavs_raster *raster, const struct uavs_map_source *source);
enum uavs_status uavs_geotiff_read(struct uavs_raster *raster,
                                   const struct uavs_map_source *source);

#endif
