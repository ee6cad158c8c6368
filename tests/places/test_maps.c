/* The readers of map files, against GDAL's values in the shared folder, PROJ, and plain geometry.
 */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "scenarios/load.h"
#include "scenarios/maps/estate.h"
#include "scenarios/maps/raster.h"
#include "tests/support/trial.h"

struct sample {
    struct uavs_arena arena;
    struct uavs_error err;
    struct uavs_map_source source;
    const char *header, *row; /* of expected.tsv */
};

static struct uavs_map_source read_whole(struct sample *sample, const char *path)
{
    struct uavs_text text = {0};
    assert_ok(uavs_file_read(path, UAVS_MOST_MAP_BYTES, UAVS_NOWHERE, &text, &sample->err),
              &sample->err);
    struct uavs_map_source source = {uavs_arena_text(&sample->arena, path),
                                     uavs_arena_bytes(&sample->arena, text.bytes, text.length),
                                     text.length, &sample->arena, &sample->err};
    uavs_text_free(&text);
    return source;
}

static void open_sample(struct sample *sample, const char *name)
{
    *sample = (struct sample){0};
    sample->header = read_whole(sample, test_shared("data/expected.tsv")).bytes;
    sample->row = strstr(sample->header, name);
    require(sample->row);
    sample->source =
        read_whole(sample, test_shared(uavs_arena_printf(&sample->arena, "data/terrain/%s", name)));
}

static void close_sample(struct sample *sample)
{
    uavs_arena_free(&sample->arena);
    uavs_error_free(&sample->err);
}

static const char *cell(const struct sample *sample, const char *column)
{
    const char *row = sample->row;
    for (const char *name = sample->header;
         strncmp(name, column, strlen(column)) != 0 || !strchr("\t\r\n", name[strlen(column)]);
         name = strchr(name, '\t') + 1) {
        row = strchr(row, '\t') + 1;
    }
    return row;
}

/* One of the numbers of a cell, which commas separate. */
static double expected(const struct sample *sample, const char *column, int index)
{
    const char *text = cell(sample, column);
    for (int i = 0; i < index; i++) {
        text = strchr(text, ',') + 1;
    }
    return strtod(text, NULL);
}

static double after(const char *text, const char *label)
{
    const char *value = strstr(text, label) + strlen(label);
    return *value == 'n' ? NAN : strtod(value, NULL);
}

static void check_probes(const struct sample *sample, const struct uavs_raster *raster)
{
    const char *probe = cell(sample, "probes");
    for (int i = 0; i < 5; i++, probe = strstr(probe, "z=") + 1) {
        double column = after(probe, "col="), row = after(probe, "row="), z = after(probe, "z=");
        struct uavs_vec3 point = uavs_raster_point(raster, column, row);
        double height_m = raster->cells_m[(size_t)row * raster->columns + (size_t)column];
        assert_near(point.x, after(probe, "x="), 1e-7);
        assert_near(point.y, after(probe, "y="), 1e-7);
        assert_int_equal(isnan(height_m) != 0, isnan(z) != 0);
        assert_near(isnan(z) ? 0 : height_m - z, 0, 5e-4);
    }
}

static void check_raster(const char *name)
{
    struct sample sample;
    struct uavs_raster raster;
    open_sample(&sample, name);
    if (uavs_raster_read(&raster, &sample.source) != UAVS_OK) {
        assert_message(&sample.err, "built without GeoTIFF");
        close_sample(&sample);
        skip();
    }
    const char *frame = cell(&sample, "frame");
    assert_near(raster.crs.epsg, *frame == 'E' ? after(frame, "EPSG:") : 0, 0);
    assert_near((double)raster.columns, expected(&sample, "width", 0), 0);
    assert_near((double)raster.rows, expected(&sample, "height", 0), 0);
    assert_near(raster.width, expected(&sample, "cell", 0), 1e-12);
    assert_near(raster.depth, expected(&sample, "cell", 1), 1e-12);
    double least_m = INFINITY, most_m = -INFINITY, missing = 0;
    for (size_t i = 0; i < raster.columns * raster.rows; i++) {
        least_m = fmin(least_m, raster.cells_m[i]);
        most_m = fmax(most_m, raster.cells_m[i]);
        missing += isnan(raster.cells_m[i]) != 0;
    }
    assert_near(least_m, expected(&sample, "min", 0), 5e-4);
    assert_near(most_m, expected(&sample, "max", 0), 5e-4);
    assert_near(missing, after(cell(&sample, "notes"), " in "), 0);
    check_probes(&sample, &raster);
    close_sample(&sample);
}

TEST(an_esri_grid_is_as_gdal_reads_it)
{
    check_raster("hillslope_10m.asc");
}

TEST(a_geotiff_is_as_gdal_reads_it)
{
    check_raster("vinschgau.tif");
}

TEST(an_srtm_tile_is_as_gdal_reads_it)
{
    check_raster("N00E010.hgt");
}

static void check_bounds(const struct sample *sample, struct uavs_box box, int axes,
                         double tolerance)
{
    const double low[] = {box.low_m.x, box.low_m.y, box.low_m.z};
    const double high[] = {box.high_m.x, box.high_m.y, box.high_m.z};
    for (int i = 0; i < axes; i++) {
        assert_near(low[i], expected(sample, "min", i), tolerance);
        assert_near(high[i], expected(sample, "max", i), tolerance);
    }
}

TEST(a_city_block_has_its_faces_objects_and_bounds)
{
    struct sample sample;
    struct uavs_estate estate = {0};
    open_sample(&sample, "delft_block.obj");
    assert_ok(uavs_obj_read(&estate, &sample.source, sample.source.bytes, NULL), &sample.err);
    assert_near((double)estate.nfaces, expected(&sample, "items", 0), 0);
    assert_near((double)estate.nnames, after(cell(&sample, "notes"), "; "), 0);
    struct uavs_box box = UAVS_EMPTY_BOX;
    for (size_t i = 0; i < 3 * estate.nfaces; i++) {
        box = uavs_box_with(box, estate.faces[i / 3].triangle.corners_m[i % 3]);
    }
    check_bounds(&sample, box, 3, 5e-4);
    close_sample(&sample);
}

TEST(footprints_have_their_count_heights_and_bounds)
{
    struct sample sample;
    struct uavs_estate estate = {0};
    struct uavs_crs crs;
    open_sample(&sample, "footprints_lonlat.geojson");
    assert_ok(uavs_geojson_read(&estate, &crs, &sample.source, sample.source.bytes, NULL),
              &sample.err);
    assert_near(crs.epsg, after(cell(&sample, "frame"), "EPSG:"), 0);
    assert_near((double)estate.nfootprints, expected(&sample, "items", 0), 0);
    struct uavs_box box = UAVS_EMPTY_BOX;
    for (size_t f = 0; f < estate.nfootprints; f++) {
        const struct uavs_footprint *footprint = &estate.footprints[f];
        for (size_t i = 0; i < footprint->rings->count; i++) {
            struct uavs_vec3 corner = footprint->rings->corners_m[i];
            box = uavs_box_with(
                box, (struct uavs_vec3){corner.x, corner.y, footprint->storeys.height_m});
        }
    }
    check_bounds(&sample, box, 2, 5e-8);
    assert_near(box.low_m.z, after(cell(&sample, "notes"), "height "), 0);
    assert_near(box.high_m.z, after(cell(&sample, "notes"), " to "), 0);
    close_sample(&sample);
}

/* From cs2cs of PROJ 9.1. */
TEST(utm_agrees_with_proj_to_a_millimetre)
{
    static const struct {
        int epsg;
        struct uavs_vec3 point;
        struct uavs_geodetic earth;
    } cases[] = {
        {32632, {598375, 5192875, 0}, {46.8821305345, 10.2911427596, 0}},
        {32632, {300000, 7000000, 0}, {63.0739966029, 5.0396479968, 0}},
        {32756, {334000, 6252000, 0}, {-33.8592617045, 151.2055146869, 0}},
    };
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct uavs_crs crs = uavs_crs_of_epsg(cases[i].epsg);
        assert_near(uavs_chord_m(uavs_crs_to_earth(crs, cases[i].point), cases[i].earth), 0, 1e-3);
        assert_near(uavs_length(uavs_sub(uavs_crs_from_earth(crs, cases[i].earth), cases[i].point)),
                    0, 1e-3);
    }
}

/* Opens a scenario that begins with an element whose file has these contents. */
static enum uavs_status try_file(struct trial *trial, const char *element, const char *rest,
                                 const char *contents)
{
    struct uavs_scratch scratch = {0};
    require(uavs_scratch_open(&scratch, "map") &&
            uavs_write_all(scratch.fd, contents, strlen(contents)));
    enum uavs_status status = trial_try(
        trial, uavs_arena_printf(&trial->arena, "<%s file='%s' %s", element, scratch.path, rest));
    uavs_scratch_remove(&scratch);
    return status;
}

static const struct uavs_model *model_of(const struct trial *trial)
{
    return uavs_runner_model(trial->runner);
}

static double top_m(const struct trial *trial, double east_m, double north_m)
{
    return uavs_site_top_m(model_of(trial)->graph.site, (struct uavs_vec3){east_m, north_m, 0});
}

/* A plane in UTM is nearly one in the frame, but turned by 1.2 degrees here. */
TEST(a_projected_raster_lands_where_its_coordinates_say)
{
    const struct uavs_geodetic known = {46.6585897156, 10.6975379402, 0}; /* 629875 5168625 */
    struct uavs_text grid = {0};
    uavs_text_add(&grid, "ncols 41\nnrows 41\nxllcenter 627000\nyllcenter 5166000\ncellsize 100\n");
    for (int i = 0; i < 41 * 41; i++) {
        int column = i % 41, row = 40 - i / 41;
        uavs_text_printf(&grid, "%d ", 1000 + 30 * column + 10 * row);
    }
    struct trial trial = {0};
    assert_ok(try_file(&trial, "terrain", "crs='EPSG:32632'/>", grid.bytes), &trial.err);
    struct uavs_geodetic origin = model_of(&trial)->layout.origin;
    struct uavs_vec3 at_m = uavs_to_local(origin, known);
    assert_near(origin.alt_m, 1000 + 30 * 20 + 10 * 20, 0.01);
    assert_near(top_m(&trial, 0, 0), 0, 0.01);
    assert_near(origin.alt_m + top_m(&trial, at_m.x, at_m.y), 1000 + 0.3 * 2875 + 0.1 * 2625, 0.02);
    uavs_text_free(&grid);
    trial_close(&trial);
}

#define GRID "ncols 3\nnrows 3\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value -1\n"

TEST(a_local_grid_keeps_its_cells_and_fills_the_missing)
{
    struct trial trial = {0};
    assert_ok(try_file(&trial, "terrain", "anchor='105 205 50'/>",
                       GRID "-1 57 58\n57 54,5 55\n50 51 52\n"),
              &trial.err);
    assert_message(&trial.err,
                   "1 of the 9 cells in use are missing, the first in column 0 of row 0");
    assert_near(top_m(&trial, 20, 0), 2, 0);
    assert_near(top_m(&trial, 10, 10), 4.5, 0);
    assert_near(top_m(&trial, 0, 20), 7, 0);
    trial_close(&trial);
}

#define COURTYARD                                                  \
    "\"geometry\": {\"type\": \"MultiPolygon\", \"coordinates\": " \
    "[[[[0,0],[30,0],[30,30],[0,30],[0,0]],"                       \
    "[[10,10],[20,10],[20,20],[10,20]]], [[[50,0],[60,0],[60,9]]]]}"

TEST(a_footprint_has_its_holes_parts_and_height)
{
    static const struct {
        const char *properties, *rest;
        double height_m;
    } cases[] = {
        {"\"height\": 12", "", 12},
        {"\"HEIGHT\": \"40 ft\"", "", 12.192},
        {"\"height\": null, \"building:levels\": \"5\"", "", 15},
        {"\"height\": 12, \"roof top\": 7", "property='roof top'", 7},
        {"", "height='4'", 4},
    };
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct trial trial = {0};
        assert_ok(try_file(&trial, "buildings",
                           uavs_arena_printf(&trial.arena, "crs='local' %s/>", cases[i].rest),
                           uavs_arena_printf(&trial.arena, "{\"properties\": {%s}, " COURTYARD "}",
                                             cases[i].properties)),
                  &trial.err);
        assert_int_equal(trial.err.count, 0);
        assert_near(top_m(&trial, 5, 15), cases[i].height_m, 1e-9);
        assert_near(top_m(&trial, 58, 2), cases[i].height_m, 1e-9);
        assert_near(top_m(&trial, 15, 15), 0, 0);
        trial_close(&trial);
    }
}

/* The roof is an L, which a fan from its first corner would fill in. */
TEST(a_mesh_keeps_hollow_corners_and_can_be_set_upright)
{
    struct trial trial = {0};
    assert_ok(
        try_file(
            &trial, "buildings", "up='y' scale='2' parts='roof'/>",
            "v 0 3 -2\nv 0 3 0\nv 2 3 0\nv 2 3 -1\nv 1 3 -1\nv 1 3 -2\n"
            "o roof\nf 4/1 5/1 -1//2 1 2 3\no cloud\nv 0 9 0\nv 9 9 0\nv 0 9 -9\nf -3 -2 -1\n"),
        &trial.err);
    assert_near(top_m(&trial, 1, 3.5), 6, 1e-9);
    assert_near(top_m(&trial, 3.5, 1), 6, 1e-9);
    assert_near(top_m(&trial, 2.5, 2.5), 0, 0);
    trial_close(&trial);
}

TEST(bad_files_are_named)
{
    static const char *const cases[][4] = {
        {"terrain", "/>", "", "the file is empty"},
        {"terrain", "/>", "PK\3\4", "unpack it first"},
        {"terrain", "/>", "x,y,z\n", "no header has given ncols"},
        {"terrain", "/>", "ncols 16384 nrows 16384 xllcorner 0 yllcorner 0 cellsize 1 7",
         "its 60 bytes cannot hold"},
        {"terrain", "/>", GRID "1 2 3\n4 5", "has 5 values, and its header says 3 by 3"},
        {"terrain", "/>", GRID "1 2 3\n4 five 6", "\"five\" is not a height"},
        {"terrain", "/>", GRID "-1 -1 -1 -1 -1 -1 -1 -1 -1", "9 of the 9 cells"},
        {"terrain", "missing='refuse'/>", GRID "1 2 3 4 5 -1 7 8 9", "column 2 of row 1"},
        {"terrain", "crs='EPSG:27700'/>", GRID "1 2 3 4 5 6 7 8 9", "is not supported"},
        {"terrain", "crs='EPSG:4326'/>", GRID "1 2 3 4 5 6 7 8 9",
         "not a longitude and a latitude"},
        {"terrain", "anchor='0 0'/>", GRID "1 2 3 4 5 6 7 8 9", "anchor is off the map"},
        {"terrain", "/>", "ncols 2\nnrows 2\nxllcorner 8\nyllcorner 47\ncellsize 0.001\n1 2 3 4",
         "may be degrees"},
        {"terrain", "crs='4326'/><origin lat='8' lon='47'/>",
         "ncols 2\nnrows 2\nxllcorner 8\nyllcorner 47\ncellsize 0.001\n1 2 3 4",
         "<origin> is off the map"},
        {"buildings", "/>", "{\"type\": ", "malformed JSON"},
        {"buildings", "/>", "{\"features\": []}", "holds no Polygon"},
        {"buildings", "/>", "{\"type\": \"Polygon\", \"coordinates\": [[[0,0],[1,1],[0,0]]]}",
         "feature 1 has a broken polygon"},
        {"buildings", "/>",
         "{\"crs\": {\"properties\": {\"name\": \"urn:ogc:def:crs:EPSG::28992\"}}, " COURTYARD "}",
         "EPSG:28992, is not supported"},
        {"buildings", "/><origin lat='-50' lon='0'/>", "{" COURTYARD "}", "km from the origin"},
        {"buildings", "/>", "v 0 0 0\nv 1 0\n", "give it three numbers"},
        {"buildings", "/>", "v 0 0 0\nv 1 0 0\nf 1 2 3\n", "names the vertex \"3\""},
        {"buildings", "parts='Hall'/>", "o hall\nv 0 0 0\n",
         "no object, group or material \"Hall\""},
        {"buildings", "/>", "hello\n", "holds no faces"},
    };
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        struct trial trial = {0};
        assert_int_equal(try_file(&trial, cases[i][0], cases[i][1], cases[i][2]), UAVS_EINPUT);
        assert_message(&trial.err, cases[i][3]);
        trial_close(&trial);
    }
}

TEST_MAIN(CASE(an_esri_grid_is_as_gdal_reads_it), CASE(a_geotiff_is_as_gdal_reads_it),
          CASE(an_srtm_tile_is_as_gdal_reads_it),
          CASE(a_city_block_has_its_faces_objects_and_bounds),
          CASE(footprints_have_their_count_heights_and_bounds),
          CASE(utm_agrees_with_proj_to_a_millimetre),
          CASE(a_projected_raster_lands_where_its_coordinates_say),
          CASE(a_local_grid_keeps_its_cells_and_fills_the_missing),
          CASE(a_footprint_has_its_holes_parts_and_height),
          CASE(a_mesh_keeps_hollow_corners_and_can_be_set_upright), CASE(bad_files_are_named))
