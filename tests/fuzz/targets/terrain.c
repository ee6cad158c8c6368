/* An ESRI grid or a GeoTIFF as <terrain>, or GeoJSON or OBJ as <buildings>. The file's start says
 * which element it is given to, and its length picks the attributes. An SRTM tile has no structure
 * but its size. */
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

static bool run(struct fuzz_input input)
{
    bool is_raster = input.size > 0 && strchr("nNIM\xff", input.bytes[0]);
    return fuzz_try_scenario(is_raster ? terrains[input.size % UAVS_COUNT(terrains)]
                                       : buildings[input.size % UAVS_COUNT(buildings)],
                             input);
}

const struct fuzz_target fuzz_terrain = {"terrain", .run = run};
