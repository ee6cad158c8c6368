/* Where each member of a system starts: a square grid, filled row by row from the south-west. */
#include "engine/scatter.h"
#include "engine/state.h"
#include "model/place.h"
#include "vehicle/vocabulary.h"

enum { POSITION, OFFSET, YAW, AT, SPACING, HEADING, GROUND, DRAPED };

static const struct uavs_field fields[] = {
    [POSITION] = {"position", "this member's place, which is its home", .role = UAVS_OUTPUT,
                  .unit = "m", .width = 3},
    [OFFSET] = {"offset", "of that place from the grid's centre", .role = UAVS_OUTPUT, .unit = "m",
                .width = 3},
    [YAW] = {"yaw", "the heading, anticlockwise from east", .role = UAVS_OUTPUT, .unit = "rad"},
    [AT] = {"at", "the centre of the grid", .role = UAVS_PARAMETER, .initial = true, .unit = "m",
            .width = 3},
    [SPACING] = {"spacing", "between neighbours", .role = UAVS_PARAMETER, .initial = true,
                 .unit = "m", .max = 1e5},
    [HEADING] = {"heading", "clockwise from north", .role = UAVS_PARAMETER, .initial = true,
                 .unit = "deg"},
    [GROUND] = {"ground", "how far up the ground is at the centre", .unit = "m", .fallback = "0"},
    [DRAPED] = {"draped", "the grid rises and falls with the ground", .type = UAVS_FLAG,
                .fallback = "false"},
};

struct grid {
    double count, columns, rows;
    double spacing_m;
};

static struct grid grid_of(const struct uavs_system *system, double spacing_m)
{
    double count = (double)system->count;
    double columns = ceil(sqrt(count));
    return (struct grid){count, columns, ceil(count / columns), spacing_m};
}

static struct uavs_vec3 offset_of(struct grid grid, double member)
{
    double row = floor(member / grid.columns);
    double column = member - row * grid.columns;
    struct uavs_vec3 cells = {column - (grid.columns - 1) / 2, row - (grid.rows - 1) / 2, 0};
    return uavs_scale(cells, grid.spacing_m);
}

/* The member whose cell is nearest, or the last one where that cell is empty. */
static double member_near(struct grid grid, struct uavs_vec3 offset_m)
{
    double column = rint(offset_m.x / grid.spacing_m + (grid.columns - 1) / 2);
    double row = rint(offset_m.y / grid.spacing_m + (grid.rows - 1) / 2);
    return uavs_min(uavs_clamp(row, 0, grid.rows - 1) * grid.columns +
                        uavs_clamp(column, 0, grid.columns - 1),
                    grid.count - 1);
}

static enum uavs_status prepare(struct uavs_module *module, struct uavs_arena *arena,
                                struct uavs_error *err)
{
    (void)arena;
    if (module->nscatters > 0 &&
        uavs_scatter_reach(module, AT, 2).least < uavs_setting(module, GROUND)) {
        return uavs_fail(err, UAVS_EINPUT, module->where,
                         "a member of %s can start under the ground; to scatter only east and "
                         "north, give its <scatter> numbers=\"1 2\"",
                         module->system->name);
    }
    return UAVS_OK;
}

/* From its place in a level grid. */
static struct uavs_vec3 settled(const struct uavs_module *pad, const struct uavs_site *site,
                                struct uavs_vec3 place_m)
{
    if (uavs_setting(pad, DRAPED) != 0) {
        place_m.z = uavs_site_ground_m(site, place_m) + (place_m.z - uavs_setting(pad, GROUND));
    }
    return place_m;
}

static void start(const struct uavs_self *self)
{
    const double east_deg = 90;
    struct grid grid = grid_of(self->module->system, uavs_get(self, SPACING));
    struct uavs_vec3 offset_m = offset_of(grid, uavs_member(self));
    uavs_put3(self, OFFSET, offset_m);
    const struct uavs_site *site = self->state->graph->site;
    struct uavs_vec3 place_m = settled(self->module, site, uavs_add(uavs_get3(self, AT), offset_m));
    if (site && site->terrain) {
        place_m.z = uavs_max(place_m.z, uavs_site_ground_m(site, place_m)); /* after a scatter */
    }
    uavs_put3(self, POSITION, place_m);
    uavs_put(self, YAW, (east_deg - uavs_get(self, HEADING)) * UAVS_DEGREE);
}

/* Reads a system's stock pad, if it has one. */
static bool read_grid(const struct uavs_system *system, struct grid *grid,
                      struct uavs_vec3 *centre_m)
{
    const struct uavs_module *pad = uavs_system_module(system, "pad");
    if (!pad || pad->kind != &uavs_pad_kind) {
        return false;
    }
    const double *at = pad->values[AT].number;
    *grid = grid_of(system, uavs_setting(pad, SPACING));
    *centre_m = (struct uavs_vec3){at[0], at[1], at[2]};
    return true;
}

bool uavs_pad_extent(const struct uavs_system *system, struct uavs_extent *extent)
{
    struct grid grid;
    struct uavs_vec3 centre_m;
    if (!read_grid(system, &grid, &centre_m)) {
        return false;
    }
    struct uavs_vec3 corner_m = offset_of(grid, 0);
    *extent = (struct uavs_extent){uavs_add(centre_m, corner_m), uavs_sub(centre_m, corner_m),
                                   grid.spacing_m};
    return true;
}

static enum uavs_status check_member(struct uavs_builder *builder, struct uavs_where where,
                                     uint32_t member, struct uavs_vec3 place_m, double radius_m)
{
    const struct uavs_site *site = builder->model->graph.site;
    struct uavs_entity_name name = uavs_member_name(builder->system, member);
    UAVS_TRY(uavs_check_on_map(builder, where, name.text, place_m));
    if (uavs_site_height_m(site, place_m) < 0) {
        return uavs_fail(builder->err, UAVS_EINPUT, where,
                         "%s is under the ground, which is at z = %.1f there; give at two numbers, "
                         "and a height if it is to be above the ground",
                         name.text, uavs_tenths(uavs_site_ground_m(site, place_m)));
    }
    const char *solid = uavs_solid_met(site, place_m, radius_m);
    if (solid) {
        return uavs_fail(builder->err, UAVS_EINPUT, where,
                         "%s starts inside %s, at %.1f %.1f; move it, or raise it", name.text,
                         solid, uavs_tenths(place_m.x), uavs_tenths(place_m.y));
    }
    return UAVS_OK;
}

enum uavs_status uavs_pad_settle(struct uavs_builder *builder, struct uavs_where where, bool draped,
                                 double radius_m)
{
    const struct uavs_site *site = builder->model->graph.site;
    struct grid grid;
    struct uavs_vec3 centre_m;
    if (!site || builder->lacks_ground || !read_grid(builder->system, &grid, &centre_m)) {
        return UAVS_OK;
    }
    struct uavs_module *pad = uavs_system_module(builder->system, "pad");
    pad->values[GROUND].number[0] = uavs_site_ground_m(site, centre_m);
    pad->values[DRAPED].number[0] = draped;
    for (uint32_t member = 0; member < builder->system->count; member++) {
        struct uavs_vec3 place_m = settled(pad, site, uavs_add(centre_m, offset_of(grid, member)));
        UAVS_TRY(check_member(builder, where, member, place_m, radius_m));
    }
    return UAVS_OK;
}

/* And its body too. */
static bool read_footprint(const struct uavs_system *system, struct grid *grid,
                           struct uavs_vec3 *centre_m, double *radius_m)
{
    const struct uavs_module *body = uavs_system_module(system, "body");
    int radius = body ? uavs_field_find(body->kind->fields, body->kind->nfields, "radius") : -1;
    if (radius < 0 || !read_grid(system, grid, centre_m)) {
        return false;
    }
    *radius_m = uavs_setting(body, radius);
    return true;
}

static bool overlap(const struct uavs_system *a, const struct uavs_system *b)
{
    struct grid few, many;
    struct uavs_vec3 few_at, many_at;
    double few_radius_m, many_radius_m;
    if (!read_footprint(a->count < b->count ? a : b, &few, &few_at, &few_radius_m) ||
        !read_footprint(a->count < b->count ? b : a, &many, &many_at, &many_radius_m)) {
        return false;
    }
    for (size_t member = 0; member < (size_t)few.count; member++) {
        struct uavs_vec3 place =
            uavs_sub(uavs_add(few_at, offset_of(few, (double)member)), many_at);
        struct uavs_vec3 nearest = offset_of(many, member_near(many, place));
        if (uavs_length(uavs_sub(place, nearest)) < few_radius_m + many_radius_m) {
            return true;
        }
    }
    return false;
}

/* The box around a system's bodies at the start. It is inside out where there are none. */
struct uavs_system_box {
    struct uavs_vec3 low_m, high_m;
};

static struct uavs_system_box footprint_of(const struct uavs_system *system)
{
    struct grid grid;
    struct uavs_vec3 centre_m;
    double radius_m;
    if (system->late || !read_footprint(system, &grid, &centre_m, &radius_m)) {
        return (struct uavs_system_box){{INFINITY, 0, 0}, {-INFINITY, 0, 0}};
    }
    struct uavs_vec3 half_m =
        uavs_sub((struct uavs_vec3){radius_m, radius_m, radius_m}, offset_of(grid, 0));
    return (struct uavs_system_box){uavs_sub(centre_m, half_m), uavs_add(centre_m, half_m)};
}

static bool meet(const struct uavs_system_box *a, const struct uavs_system_box *b)
{
    return a->low_m.x <= b->high_m.x && b->low_m.x <= a->high_m.x && a->low_m.y <= b->high_m.y &&
           b->low_m.y <= a->high_m.y && a->low_m.z <= b->high_m.z && b->low_m.z <= a->high_m.z;
}

enum uavs_status uavs_pad_warn_of_overlap(struct uavs_builder *builder, struct uavs_where where)
{
    struct uavs_system *const *systems = builder->model->graph.systems;
    const struct uavs_system_box own = footprint_of(builder->system);
    for (size_t i = 0; systems[i] != builder->system; i++) {
        if (i == builder->nfootprints) {
            if (!UAVS_APPEND(builder->arena, builder->footprints, builder->nfootprints)) {
                return uavs_no_memory(builder->err);
            }
            builder->footprints[i] = footprint_of(systems[i]);
        }
        if (meet(&own, &builder->footprints[i]) && overlap(builder->system, systems[i])) {
            uavs_warn(builder->err, where,
                      "%s starts in collision with %s; move one with <start at>",
                      builder->system->name, systems[i]->name);
            break;
        }
    }
    return UAVS_OK;
}

const struct uavs_kind uavs_pad_kind = {
    .name = "pad",
    .help = "places each member on the starting grid",
    UAVS_FIELDS(fields),
    .prepare = prepare,
    .start = start,
};
