/* An ESRI grid or a GeoTIFF as <terrain>, or GeoJSON or OBJ as <buildings>. The file's start says
 * which element it is given to, and its length picks the attributes.
 *
 * An SRTM tile has no structure but its name and its size, which is megabytes. So a first line
 * that ends in ".hgt" is a tile's name, and what follows is repeated to fill it. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/scenario.h"

#define SITE(elements) "<scenario>" elements "<swarm id='s' model='x500'/></scenario>"
#define ORIGIN "<origin lat='47' lon='8' alt='400'/>"

static const char *const terrains[] = {
    SITE("<terrain file='input'/>"),
    SITE("<terrain file='input' crs='local' missing='fill' size='90 60' cell='7'/>"),
    SITE("<terrain file='input' crs='EPSG:4326' size='2km'/>"),
    SITE("<terrain file='input' crs='EPSG:32632' missing='fill'/>"),
    SITE(ORIGIN "<terrain file='input' size='500'/>"),
};

static const char *const buildings[] = {
    SITE("<buildings file='input'/>"),
    SITE("<buildings file='input' height='8'/>"),
    SITE("<terrain relief='30' size='200' cell='40'/><buildings file='input' crs='local'/>"),
    SITE("<buildings file='input' crs='EPSG:32632' height='8'/>"),
    SITE(ORIGIN "<buildings file='input' parts='house'/>"),
};

static const char *const tile_attributes[] = {
    "size='300' missing='fill'",
    "size='2km' cell='90'",
    "size='500'",
};

static bool is_tile_name(struct fuzz_input line)
{
    const size_t suffix = strlen(".hgt");
    bool is_name = line.size > suffix && line.size < FUZZ_NAME_BYTES &&
                   memcmp(line.bytes + line.size - suffix, ".hgt", suffix) == 0;
    for (size_t i = 0; is_name && i < line.size; i++) {
        is_name = isalnum(line.bytes[i]) || line.bytes[i] == '.';
    }
    return is_name;
}

/* Where there is no time to fill it, the tile is as short as its pattern. */
static bool try_tile(struct fuzz_input line, struct fuzz_input pattern)
{
    const size_t side = 1201;
    size_t size = pattern.size > 0 && fuzz_has_time(pattern, 32) ? 2 * side * side : pattern.size;
    struct uavs_text tile = {0}, xml = {0};
    while (tile.length < size && !tile.failed) {
        size_t left = size - tile.length;
        uavs_text_bytes(&tile, pattern.bytes, pattern.size < left ? pattern.size : left);
    }
    char *name = fuzz_string(line);
    uavs_text_printf(&xml, SITE("%s<terrain file='%s' %s/>"), pattern.size % 2 ? ORIGIN : "", name,
                     tile_attributes[pattern.size % UAVS_COUNT(tile_attributes)]);
    bool accepted = fuzz_try_named(uavs_text_of(&xml), name, fuzz_input_of(&tile));
    free(name);
    uavs_text_free(&tile);
    uavs_text_free(&xml);
    return accepted;
}

static bool run(struct fuzz_input input)
{
    struct fuzz_input rest = input, line = fuzz_take_line(&rest);
    if (is_tile_name(line)) {
        return try_tile(line, rest);
    }
    bool is_raster = input.size > 0 && strchr("nNIM\xff", input.bytes[0]);
    return fuzz_try_scenario(is_raster ? terrains[input.size % UAVS_COUNT(terrains)]
                                       : buildings[input.size % UAVS_COUNT(buildings)],
                             input);
}

/* Two tiles, the second with voids. The other seeds are files. */
static bool sow(size_t number, struct uavs_text *seed)
{
    uavs_text_printf(seed, number == 0 ? "N47E008.hgt\n" : "s01w180.hgt\n");
    for (size_t i = 0; i < 7 - number; i++) {
        fuzz_put(seed, number == 1 && i == 3 ? 0x80 : 1 | (140 + 3 * i) << 8, 2); /* big-endian */
    }
    return number < 2;
}

const struct fuzz_target fuzz_terrain = {"terrain", run, sow};
