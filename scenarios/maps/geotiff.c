/* A GeoTIFF of one band, through libtiff and libgeotiff. Only its keys are read, so no result
 * depends on the version of PROJ or its database. */
#include "scenarios/maps/raster.h"

#ifndef UAVS_GEOTIFF_LIBRARY

enum uavs_status uavs_geotiff_read(struct uavs_raster *raster, const struct uavs_map_source *source)
{
    (void)raster;
    return uavs_source_fail(source, 0,
                            "this uavs was built without GeoTIFF; install libgeotiff-dev and build "
                            "it again, or convert the file with gdal_translate -of AAIGrid");
}

#else

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <geotiff.h>
#include <geovalues.h>
#include <xtiffio.h>

#include "base/dynamic.h"
#include "base/text.h"
#include "base/units.h"

/* libgeotiff brings PROJ, SQLite and curl along, which would slow every command's start. So it is
 * loaded when a TIFF is met, and libtiff with it. */
/* clang-format off */
#define FUNCTIONS(X) \
    X(GTIFFree) X(GTIFKeyGetSHORT) X(GTIFNewEx) X(TIFFClientOpenExt) X(TIFFClose) \
    X(TIFFComputeStrip) X(TIFFComputeTile) X(TIFFFieldPassCount) X(TIFFFindField) \
    X(TIFFGetField) X(TIFFGetFieldDefaulted) X(TIFFGetStrileByteCount) X(TIFFIsTiled) \
    X(TIFFOpenOptionsAlloc) X(TIFFOpenOptionsFree) X(TIFFOpenOptionsSetErrorHandlerExtR) \
    X(TIFFOpenOptionsSetWarningHandlerExtR) X(TIFFReadDirectory) X(TIFFReadEncodedStrip) \
    X(TIFFReadEncodedTile) X(TIFFStripSize) X(TIFFTileSize) X(XTIFFInitialize)
/* clang-format on */

struct library {
    FUNCTIONS(UAVS_DYNAMIC_MEMBER)
};

struct file {
    const struct uavs_map_source *source;
    struct library lib;
    toff_t at;
    TIFF *tiff;
    char complaint[200]; /* libtiff's first */
    uint16_t format, bits;
    double no_data;
    double scale, offset_m; /* from a sample to a height */
};

static tmsize_t read_bytes(thandle_t handle, void *buffer, tmsize_t wanted)
{
    struct file *file = handle;
    size_t left = file->at < file->source->size ? file->source->size - file->at : 0;
    size_t count = (size_t)wanted < left ? (size_t)wanted : left;
    memcpy(buffer, file->source->bytes + (left ? file->at : 0), count);
    file->at += count;
    return (tmsize_t)count;
}

static tmsize_t write_nothing(thandle_t handle, void *buffer, tmsize_t size)
{
    (void)handle, (void)buffer, (void)size;
    return -1;
}

static toff_t size_of(thandle_t handle)
{
    return ((const struct file *)handle)->source->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    struct file *file = handle;
    file->at = offset + (whence == SEEK_CUR ? file->at : whence == SEEK_END ? size_of(file) : 0);
    return file->at;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* `handle` is NULL for a warning, which is dropped. */
__attribute__((format(printf, 4, 0))) static int hear(TIFF *tiff, void *handle, const char *module,
                                                      const char *format, va_list arguments)
{
    (void)tiff, (void)module;
    struct file *file = handle;
    if (file && !*file->complaint) {
        vsnprintf(file->complaint, sizeof file->complaint, format, arguments);
    }
    return true;
}

static void ignore_keys(GTIF *keys, int level, const char *format, ...)
{
    (void)keys, (void)level, (void)format;
}

static enum uavs_status refuse(const struct file *file)
{
    return uavs_source_fail(file->source, 0, "cannot read this TIFF: %s; fetch or export it again",
                            *file->complaint ? file->complaint : "it is damaged");
}

/* 0 where the key is absent. */
static int key_of(const struct file *file, GTIF *keys, geokey_t key)
{
    unsigned short value = 0;
    file->lib.GTIFKeyGetSHORT(keys, key, &value, 0, 1);
    return value;
}

/* Some versions of libtiff know GDAL's tags, and the others give them with a count. */
static const char *text_tag(const struct file *file, uint32_t tag)
{
    TIFF *tiff = file->tiff;
    const TIFFField *field = file->lib.TIFFFindField(tiff, tag, TIFF_ASCII);
    const char *text = NULL;
    uint32_t count = 0;
    if (field && file->lib.TIFFFieldPassCount(field)) {
        return file->lib.TIFFGetField(tiff, tag, &count, &text) && text && memchr(text, '\0', count)
                   ? text
                   : "";
    }
    return field && file->lib.TIFFGetField(tiff, tag, &text) && text ? text : "";
}

static double number_after(const char *text, const char *label, double fallback)
{
    const char *found = strstr(text, label);
    double number;
    return found && uavs_number_scan(found + strlen(label), &number) ? number : fallback;
}

/* GeoTIFF 1.1 gives the heights' unit only through the EPSG code of their system, and GDAL may give
 * it in words. */
static double height_unit_m(const struct file *file, GTIF *keys, const char *about)
{
    static const struct {
        int code;
        const char *systems, *names[3];
        double unit_m;
    } feet[] = {
        {Linear_Foot, "5754 6130 6131 6132 8050 8228", {"ft<", "foot<", "feet<"}, 0.3048},
        {Linear_Foot_US_Survey,
         "5702 6360 8052 10919",
         {"US survey f", "ftUS<", "us-ft<"},
         1200.0 / 3937},
    };
    static const char label[] = "role=\"unittype\">";
    const char *name = strstr(about, label);
    int code = key_of(file, keys, VerticalUnitsGeoKey),
        system = key_of(file, keys, VerticalCSTypeGeoKey);
    for (size_t i = 0; i < UAVS_COUNT(feet); i++) {
        bool is_it = code ? code == feet[i].code
                          : uavs_words_find(feet[i].systems, uavs_digits(system).text) >= 0;
        for (size_t n = 0; name && n < UAVS_COUNT(feet[i].names); n++) {
            is_it |=
                strncasecmp(name + strlen(label), feet[i].names[n], strlen(feet[i].names[n])) == 0;
        }
        if (is_it) {
            return feet[i].unit_m;
        }
    }
    return 1;
}

static void read_keys(struct file *file, GTIF *keys, struct uavs_raster *raster)
{
    int model = key_of(file, keys, GTModelTypeGeoKey),
        code = key_of(file, keys, ProjectedCSTypeGeoKey);
    code = code || model == ModelTypeProjected ? code : key_of(file, keys, GeographicTypeGeoKey);
    if (code || model) {
        raster->crs = uavs_crs_of_epsg(code == KvUserDefined ? 0 : code);
    }
    if (key_of(file, keys, GTRasterTypeGeoKey) != RasterPixelIsPoint) {
        raster->west += raster->width / 2;
        raster->north -= raster->depth / 2;
    }
    const char *about = text_tag(file, TIFFTAG_GDAL_METADATA);
    double unit_m = height_unit_m(file, keys, about);
    file->scale = unit_m * number_after(about, "role=\"scale\">", 1);
    file->offset_m = unit_m * number_after(about, "role=\"offset\">", 0);
    file->no_data = number_after(text_tag(file, TIFFTAG_GDAL_NODATA), "", NAN);
}

static enum uavs_status read_position(struct file *file, struct uavs_raster *raster)
{
    enum { TIE_NUMBERS = 6, MATRIX_NUMBERS = 16 };
    uint16_t nscales = 0, nties = 0, count = 0;
    const double *scale, *tie, *matrix;
    if (file->lib.TIFFGetField(file->tiff, TIFFTAG_GEOPIXELSCALE, &nscales, &scale) &&
        nscales >= 2 && file->lib.TIFFGetField(file->tiff, TIFFTAG_GEOTIEPOINTS, &nties, &tie) &&
        nties >= TIE_NUMBERS) {
        *raster = (struct uavs_raster){.west = tie[3] - tie[0] * scale[0],
                                       .north = tie[4] + tie[1] * scale[1],
                                       .width = scale[0],
                                       .depth = scale[1]};
    } else if (file->lib.TIFFGetField(file->tiff, TIFFTAG_GEOTRANSMATRIX, &count, &matrix) &&
               count == MATRIX_NUMBERS && matrix[1] == 0 && matrix[4] == 0) {
        *raster = (struct uavs_raster){
            .west = matrix[3], .north = matrix[7], .width = matrix[0], .depth = -matrix[5]};
    } else {
        return uavs_source_fail(file->source, 0,
                                "this TIFF has no place on a map, or is rotated; make it a GeoTIFF "
                                "with north at the top, as gdalwarp does");
    }
    GTIF *keys = file->lib.GTIFNewEx(file->tiff, ignore_keys, NULL);
    if (!keys) {
        return refuse(file);
    }
    read_keys(file, keys, raster);
    file->lib.GTIFFree(keys);
    return UAVS_OK;
}

static enum uavs_status read_format(struct file *file)
{
    uint16_t bands = 0, colours = 0;
    file->lib.TIFFGetFieldDefaulted(file->tiff, TIFFTAG_SAMPLESPERPIXEL, &bands);
    file->lib.TIFFGetFieldDefaulted(file->tiff, TIFFTAG_SAMPLEFORMAT, &file->format);
    file->lib.TIFFGetFieldDefaulted(file->tiff, TIFFTAG_BITSPERSAMPLE, &file->bits);
    file->lib.TIFFGetField(file->tiff, TIFFTAG_PHOTOMETRIC, &colours);
    bool known = file->format == SAMPLEFORMAT_IEEEFP
                     ? file->bits == 32 || file->bits == 64
                     : file->format <= SAMPLEFORMAT_INT &&
                           (file->bits == 8 || file->bits == 16 || file->bits == 32);
    if (bands != 1 || !known || colours == PHOTOMETRIC_PALETTE) {
        return uavs_source_fail(file->source, 0,
                                "this TIFF has %d band%s of %d bits, and seems no grid of heights; "
                                "convert it with gdal_translate -b 1 -ot Float32",
                                bands, uavs_plural(bands), file->bits);
    }
    return UAVS_OK;
}

static double sample_at(const struct file *file, const void *block, size_t i)
{
    bool is_signed = file->format == SAMPLEFORMAT_INT;
    if (file->format == SAMPLEFORMAT_IEEEFP) {
        return file->bits == 32 ? ((const float *)block)[i] : ((const double *)block)[i];
    }
    switch (file->bits) {
    case 8:
        return is_signed ? (double)((const int8_t *)block)[i] : ((const uint8_t *)block)[i];
    case 16:
        return is_signed ? (double)((const int16_t *)block)[i] : ((const uint16_t *)block)[i];
    default:
        return is_signed ? (double)((const int32_t *)block)[i] : ((const uint32_t *)block)[i];
    }
}

/* A tile, or a strip. */
struct block {
    uint32_t column, row, columns, rows;
    void *samples;
    tmsize_t size;
};

static float height_m(const struct file *file, const void *row, size_t x)
{
    double sample = sample_at(file, row, x);
    return (float)sample == (float)file->no_data ? NAN
                                                 : (float)(sample * file->scale + file->offset_m);
}

/* A sparse file leaves out the blocks that have no data. In a mask, a bit of 0 is a missing cell.
 */
static bool read_block(struct file *file, const struct block *block, struct uavs_raster *raster)
{
    const struct library *lib = &file->lib;
    TIFF *tiff = file->tiff;
    bool is_tile = lib->TIFFIsTiled(tiff);
    uint32_t index = is_tile ? lib->TIFFComputeTile(tiff, block->column, block->row, 0, 0)
                             : lib->TIFFComputeStrip(tiff, block->row, 0);
    bool is_absent = lib->TIFFGetStrileByteCount(tiff, index) == 0;
    tmsize_t size = is_absent ? block->size
                              : (is_tile ? lib->TIFFReadEncodedTile : lib->TIFFReadEncodedStrip)(
                                    tiff, index, block->samples, block->size);
    size_t row_size = ((size_t)block->columns * file->bits + 7) / 8;
    for (size_t y = 0; y < block->rows && block->row + y < raster->rows; y++) {
        if (size < (tmsize_t)((y + 1) * row_size)) {
            return false;
        }
        const unsigned char *row = (const unsigned char *)block->samples + y * row_size;
        float *cells_m = &raster->cells_m[(block->row + y) * raster->columns + block->column];
        for (size_t x = 0; x < block->columns && block->column + x < raster->columns; x++) {
            cells_m[x] = is_absent                    ? NAN
                         : file->bits > 1             ? height_m(file, row, x)
                         : row[x / 8] << x % 8 & 0x80 ? cells_m[x]
                                                      : NAN;
        }
    }
    return true;
}

static enum uavs_status read_cells(struct file *file, struct uavs_raster *raster)
{
    const tmsize_t most_bytes = (tmsize_t)1 << 31;
    struct block block = {.columns = (uint32_t)raster->columns, .rows = (uint32_t)raster->rows};
    if (file->lib.TIFFIsTiled(file->tiff)) {
        file->lib.TIFFGetField(file->tiff, TIFFTAG_TILEWIDTH, &block.columns);
        file->lib.TIFFGetField(file->tiff, TIFFTAG_TILELENGTH, &block.rows);
        block.size = file->lib.TIFFTileSize(file->tiff);
    } else {
        file->lib.TIFFGetField(file->tiff, TIFFTAG_ROWSPERSTRIP, &block.rows);
        block.size = file->lib.TIFFStripSize(file->tiff);
    }
    bool sound = block.size > 0 && block.size <= most_bytes && block.columns > 0 && block.rows > 0;
    if (sound && !(block.samples = malloc((size_t)block.size))) {
        return uavs_no_memory(file->source->err);
    }
    for (size_t row = 0; sound && row < raster->rows; row += block.rows) {
        for (size_t column = 0; sound && column < raster->columns; column += block.columns) {
            block.row = (uint32_t)row;
            block.column = (uint32_t)column;
            sound = read_block(file, &block, raster);
        }
    }
    free(block.samples);
    return sound ? UAVS_OK : refuse(file);
}

/* A tag of 32 bits, or 0. */
static uint32_t long_tag(const struct file *file, uint32_t tag)
{
    uint32_t value = 0;
    file->lib.TIFFGetField(file->tiff, tag, &value);
    return value;
}

/* GDAL may mark the missing cells in a later image of one bit. */
static enum uavs_status read_mask(struct file *file, struct uavs_raster *raster)
{
    while (file->lib.TIFFReadDirectory(file->tiff)) {
        file->lib.TIFFGetFieldDefaulted(file->tiff, TIFFTAG_BITSPERSAMPLE, &file->bits);
        if (long_tag(file, TIFFTAG_SUBFILETYPE) == FILETYPE_MASK && file->bits == 1 &&
            long_tag(file, TIFFTAG_IMAGEWIDTH) == raster->columns &&
            long_tag(file, TIFFTAG_IMAGELENGTH) == raster->rows) {
            return read_cells(file, raster);
        }
    }
    return UAVS_OK;
}

static enum uavs_status read_open(struct file *file, struct uavs_raster *raster)
{
    UAVS_TRY(read_format(file));
    UAVS_TRY(read_position(file, raster));
    UAVS_TRY(uavs_raster_allot(raster, file->source, long_tag(file, TIFFTAG_IMAGEWIDTH),
                               long_tag(file, TIFFTAG_IMAGELENGTH)));
    UAVS_TRY(read_cells(file, raster));
    return read_mask(file, raster);
}

enum uavs_status uavs_geotiff_read(struct uavs_raster *raster, const struct uavs_map_source *source)
{
    struct file file = {.source = source};
    const char *cause =
        uavs_dynamic_load(UAVS_GEOTIFF_LIBRARY, FUNCTIONS(UAVS_DYNAMIC_NAME), &file.lib);
    if (cause) {
        return uavs_source_fail(source, 0,
                                "reading a GeoTIFF needs libgeotiff: %s; install libgeotiff-dev, "
                                "or convert the file with gdal_translate -of AAIGrid",
                                cause);
    }
    TIFFOpenOptions *options = file.lib.TIFFOpenOptionsAlloc();
    if (!options) {
        return uavs_no_memory(source->err);
    }
    file.lib.TIFFOpenOptionsSetErrorHandlerExtR(options, hear, &file);
    file.lib.TIFFOpenOptionsSetWarningHandlerExtR(options, hear, NULL);
    file.lib.XTIFFInitialize();
    file.tiff = file.lib.TIFFClientOpenExt("TIFF", "rm", &file, read_bytes, write_nothing, seek,
                                           close_nothing, size_of, NULL, NULL, options);
    file.lib.TIFFOpenOptionsFree(options);
    if (!file.tiff) {
        return refuse(&file);
    }
    enum uavs_status status = read_open(&file, raster);
    file.lib.TIFFClose(file.tiff);
    return status;
}

#endif
