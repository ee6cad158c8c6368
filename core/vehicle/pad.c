/* Where each member of a system starts: a square grid, filled row by row from the south-west. */
#include "engine/instance.h"
#include "vehicle/vocabulary.h"

enum { POSITION, OFFSET, YAW, AT, SPACING, HEADING };

static const struct uavs_field fields[] = {
    [POSITION] = {"position", "this member's place, which is its home", .role = UAVS_OUTPUT,
                  .unit = "m", .width = 3},
    [OFFSET] = {"offset", "of that place from the grid's centre", .role = UAVS_OUTPUT, .unit = "m",
                .width = 3},
    [YAW] = {"yaw", "the heading, anticlockwise from east", .role = UAVS_OUTPUT, .unit = "rad"},
    [AT] = {"at", "the centre of the grid", .role = UAVS_PARAMETER, .unit = "m", .width = 3},
    [SPACING] = {"spacing", "between neighbours", .role = UAVS_PARAMETER, .unit = "m", .max = 1e5},
    [HEADING] = {"heading", "clockwise from north", .role = UAVS_PARAMETER, .unit = "deg"},
};

static void start(const struct uavs_self *self)
{
    const double east_deg = 90;
    double count = (double)self->module->system->count;
    double columns = ceil(sqrt(count));
    double rows = ceil(count / columns);
    double row = floor(uavs_member(self) / columns);
    double column = uavs_member(self) - row * columns;
    struct uavs_vec3 cells = {column - (columns - 1) / 2, row - (rows - 1) / 2, 0};
    struct uavs_vec3 offset_m = uavs_scale(cells, uavs_get(self, SPACING));
    uavs_put3(self, OFFSET, offset_m);
    uavs_put3(self, POSITION, uavs_add(uavs_get3(self, AT), offset_m));
    uavs_put(self, YAW, (east_deg - uavs_get(self, HEADING)) * UAVS_DEGREE);
}

const struct uavs_kind uavs_pad_kind = {
    .name = "pad",
    .help = "places each member on the starting grid",
    UAVS_FIELDS(fields),
    .start = start,
};
