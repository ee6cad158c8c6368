/* <party>: people or vehicles on the ground, which stand, keep to a route, or pursue a contact. */
#include "engine/audit.h"
#include "model/elements.h"
#include "model/place.h"
#include "worlds/perception/contacts.h"
#include "worlds/sides/vocabulary.h"
#include "worlds/sides/walker.h"

enum { ID, COUNT, RADIO, ROUTE, LOOP, AT, HEIGHT, SPEED, START, PURSUE };
enum { POSITION = PURSUE + 1, VELOCITY, NEXT, READY, DELAYED, END_TIME, DISABLED, FIELDS };

#define SPEED_TYPE .role = UAVS_PARAMETER, .unit = "m/s", .max = 200

static const struct uavs_field fields[FIELDS] = {
    [ID] = {"id", "its name; the members are ID.0, ID.1 and so on", .type = UAVS_ID,
            .required = true},
    [COUNT] = {"count", "how many members", .type = UAVS_WHOLE, .fallback = "1", .min = 1,
               .max = 1e6},
    [RADIO] = {"radio", "the radios that it uses", .type = UAVS_REFERENCES, .choices = "radio"},
    [ROUTE] = {"route", "the places that it goes to in turn, as \"x y, x y\"", .type = UAVS_TEXT},
    [LOOP] = {"loop", "after the last place it goes to the first, for ever", .type = UAVS_FLAG,
              .fallback = "false"},
    [AT] = {"at", "east and north of its start", .role = UAVS_PARAMETER, .initial = true,
            .unit = "m", .width = 2, .fallback = "0 0", .min = -UAVS_FARTHEST_M,
            .max = UAVS_FARTHEST_M},
    [HEIGHT] = {"height", "of its eyes and antenna above the ground", .role = UAVS_PARAMETER,
                .unit = "m", .fallback = "1.7", .min = 0.1, .max = 1000},
    [SPEED] = {"speed", "along the route, on the level", SPEED_TYPE, .min = 0.001,
               .fallback = "1.4"},
    [START] = {"start", "when it sets off", .role = UAVS_PARAMETER, .initial = true, .unit = "s",
               .fallback = "0", .max = UAVS_LONGEST_TIME_S},
    [PURSUE] = {"pursue", "the speed at which it leaves the route for its nearest contact",
                SPEED_TYPE},
    [POSITION] = {"position", "east, north and up", .role = UAVS_OUTPUT, .unit = "m", .width = 3,
                  .trace = "x_m y_m z_m"},
    [VELOCITY] = {"velocity", "over the ground, on the level", .role = UAVS_OUTPUT, .unit = "m/s",
                  .width = 3, .trace = "vx_mps vy_mps vz_mps"},
    [NEXT] = {"next", "the place on the route that it is bound for", .role = UAVS_STATE,
              .type = UAVS_WHOLE},
    [READY] = {"ready", "it stands until this time", .role = UAVS_STATE, .unit = "s"},
    [DELAYED] = {"delayed", "by the barriers that it has met", .role = UAVS_STATE, .unit = "s"},
    [END_TIME] = {"end-time", "when it reached the route's end", .role = UAVS_STATE, .unit = "s"},
    [DISABLED] = {"disabled", "it is out of action", .role = UAVS_INPUT, .type = UAVS_FLAG},
};

enum { COMPLETED, TIME, DELAY };

static const struct uavs_metric metrics[] = {
    [COMPLETED] = {"completed", .help = "the share that reached the route's end", .share = true},
    [TIME] = {"time_s", .unit = "s", .help = "when the last did; empty if one did not"},
    [DELAY] = {"delay_s", .unit = "s", .help = "the mean delay of the barriers that a member met"},
};

static bool has_arrived(const struct uavs_self *self)
{
    const struct uavs_walk *walk = self->module->setup;
    return uavs_get(self, NEXT) == (double)walk->route.count;
}

static void stand_at(const struct uavs_self *self, struct uavs_vec3 place_m)
{
    place_m.z = uavs_site_ground_m(self->state->graph->site, place_m) + uavs_get(self, HEIGHT);
    uavs_put3(self, POSITION, place_m);
}

/* Cuts a move short just past its first barrier, and returns the delay there. */
static double hinder(const struct uavs_self *self, struct uavs_vec3 from_m, struct uavs_vec3 *to_m)
{
    const double past_m = 1e-6;
    const struct uavs_walk *walk = self->module->setup;
    const struct uavs_vec3 goal_m = *to_m, move_m = uavs_sub(goal_m, from_m);
    double share = INFINITY, delay_s = 0;
    for (size_t i = 0; i < walk->nbarriers; i++) {
        share = uavs_min(share, uavs_barrier_crossing(walk->barriers[i], from_m, goal_m));
    }
    if (share > 1) {
        return 0;
    }
    share += past_m / uavs_level_length(move_m);
    *to_m = share < 1 ? uavs_add(from_m, uavs_scale(move_m, share)) : goal_m;
    for (size_t i = 0; i < walk->nbarriers; i++) {
        if (uavs_barrier_crossing(walk->barriers[i], from_m, goal_m) <= share) {
            double own_s = uavs_barrier_delay_s(self->state, walk->barriers[i]);
            uavs_note(self, "barrier", "%s, for %.1f s", walk->barriers[i]->system->name, own_s);
            delay_s += own_s;
        }
    }
    return delay_s;
}

/* Moves towards a goal from the time READY, until it is there, meets a barrier, or it is now. True
 * if it is there. */
static bool stride(const struct uavs_self *self, struct uavs_vec3 goal_m, double speed_mps)
{
    struct uavs_vec3 from_m = uavs_get3(self, POSITION), to_m = goal_m;
    from_m.z = to_m.z = 0;
    struct uavs_vec3 way_m = uavs_sub(to_m, from_m);
    double now_s = uavs_seconds(self->now_ns), length_m = uavs_level_length(way_m);
    double reach_m = speed_mps * (now_s - uavs_get(self, READY));
    if (length_m > reach_m) {
        to_m = uavs_add(from_m, uavs_scale(way_m, reach_m / length_m));
    }
    const struct uavs_vec3 free_m = to_m;
    double delay_s = hinder(self, from_m, &to_m);
    stand_at(self, to_m);
    if (delay_s == 0 && length_m > reach_m && to_m.x == free_m.x && to_m.y == free_m.y) {
        uavs_put3(self, VELOCITY, uavs_scale(way_m, speed_mps / length_m));
        uavs_put(self, READY, now_s);
        return false;
    }
    uavs_increase(self, READY, uavs_level_length(uavs_sub(to_m, from_m)) / speed_mps + delay_s);
    uavs_increase(self, DELAYED, delay_s);
    return to_m.x == goal_m.x && to_m.y == goal_m.y;
}

static const struct uavs_sighting *quarry_of(const struct uavs_self *self)
{
    const struct uavs_walk *walk = self->module->setup;
    if (!walk->contacts || !uavs_is(self, PURSUE)) {
        return NULL;
    }
    struct uavs_self table = uavs_sibling(self, walk->contacts);
    return uavs_contact_nearest(&table, NULL, uavs_get3(self, POSITION));
}

static void pass_place(const struct uavs_self *self)
{
    uavs_increase(self, NEXT, 1);
    if (has_arrived(self) && uavs_setting(self->module, LOOP) != 0) {
        uavs_put(self, NEXT, 0);
    } else if (has_arrived(self)) {
        uavs_put(self, END_TIME, uavs_get(self, READY));
        uavs_note(self, "done", "at the end of its route");
    }
}

static void go(const struct uavs_self *self)
{
    enum { MOST_AT_ONCE = 1000 }; /* a loop of no length must not hang the run */
    const struct uavs_walk *walk = self->module->setup;
    const struct uavs_sighting *quarry = quarry_of(self);
    double now_s = uavs_seconds(self->now_ns);
    uavs_put3(self, VELOCITY, (struct uavs_vec3){0});
    for (int i = 0; i < MOST_AT_ONCE && uavs_get(self, READY) < now_s && !uavs_is(self, DISABLED);
         i++) {
        if (quarry
                ? stride(self, uavs_sighting_reckon(quarry, self->now_ns), uavs_get(self, PURSUE))
                : has_arrived(self)) {
            break;
        }
        if (!quarry &&
            stride(self, walk->route.points[(size_t)uavs_get(self, NEXT)], uavs_get(self, SPEED))) {
            pass_place(self);
        }
    }
    uavs_put(self, READY, uavs_max(uavs_get(self, READY), now_s));
}

static void start(const struct uavs_self *self)
{
    const struct uavs_walk *walk = self->module->setup;
    struct uavs_vec3 at_m = {*uavs_at(self, AT, 0), *uavs_at(self, AT, 1), 0};
    stand_at(self, at_m);
    uavs_put(self, READY, uavs_get(self, START));
    /* The first tick's looks reckon with this velocity. */
    struct uavs_vec3 way_m = uavs_sub(walk->route.count > 0 ? walk->route.points[0] : at_m, at_m);
    if (!uavs_is(self, START) && uavs_length(way_m) > 0) {
        uavs_put3(self, VELOCITY, uavs_scale(way_m, uavs_get(self, SPEED) / uavs_length(way_m)));
    }
}

static void update(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        go(&self);
    }
}

static void count_afresh(const struct uavs_self *self)
{
    uavs_put(self, DELAYED, 0);
}

/* A party on a loop never ends, and so keeps no run going. */
static bool busy(const struct uavs_batch *batch)
{
    UAVS_EACH (self, batch) {
        if (uavs_setting(batch->module, LOOP) == 0 && !has_arrived(&self) &&
            !uavs_is(&self, DISABLED)) {
            return true;
        }
    }
    return false;
}

static void measure(const struct uavs_batch *batch, double *values)
{
    double count = 0;
    UAVS_EACH (self, batch) {
        count++;
        values[COMPLETED] += has_arrived(&self);
        values[TIME] = uavs_max(values[TIME], uavs_get(&self, END_TIME) -
                                                  uavs_seconds(batch->state->fork.time_ns));
        values[DELAY] += uavs_get(&self, DELAYED);
    }
    values[TIME] = values[COMPLETED] == count ? values[TIME] : NAN;
    values[COMPLETED] /= count;
    values[DELAY] /= count;
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_walk *walk = batch->module->setup;
    return uavs_audit_fields(audit, batch, NEXT, 0, (double)walk->route.count);
}

const struct uavs_kind uavs_walker_kind = {
    .name = "walker",
    .help = "moves a member of a party over the ground",
    UAVS_FIELDS(fields),
    UAVS_METRICS(metrics),
    .internal = true,
    .start = start,
    .update = update,
    .fork = count_afresh,
    .busy = busy,
    .measure = measure,
    .audit = audit,
};

/* The first solid that is met on a walk over the ground, at a height above it, or NULL. */
static const char *solid_on_way(const struct uavs_site *site, struct uavs_vec3 from_m,
                                struct uavs_vec3 to_m, double height_m)
{
    const struct uavs_terrain *terrain = site->terrain;
    const struct uavs_vec3 way_m = uavs_sub(to_m, from_m);
    double stride_m =
        terrain ? uavs_min(terrain->east_step_m, terrain->north_step_m) / 2 : INFINITY;
    size_t count = (size_t)(uavs_level_length(way_m) / stride_m) + 1;
    struct uavs_sweep sweep = {0};
    const struct uavs_face *face = NULL;
    for (size_t i = 0; i <= count; i++) {
        sweep.from_m = sweep.to_m;
        sweep.to_m = uavs_add(from_m, uavs_scale(way_m, (double)i / (double)count));
        sweep.to_m.z = uavs_site_ground_m(site, sweep.to_m) + height_m;
        if (i > 0 && uavs_solids_sweep(&site->solids, &sweep, INFINITY, &face) <= 1) {
            return site->names[face->solid];
        }
    }
    return NULL;
}

/* `start_m` is NULL where it is not known. */
static void check_route(struct uavs_builder *builder, const struct uavs_node *node,
                        const struct uavs_module *module, const struct uavs_vec3 *start_m)
{
    const struct uavs_point_pairs route = ((const struct uavs_walk *)module->setup)->route;
    const struct uavs_site *site = builder->model->graph.site;
    size_t nlegs =
        site && site->solids.nfaces > 0 ? route.count + (uavs_setting(module, LOOP) != 0) : 0;
    for (size_t i = start_m ? 0 : 1; i < nlegs; i++) {
        struct uavs_vec3 from_m = i > 0 ? route.points[i - 1] : *start_m;
        struct uavs_vec3 to_m = route.points[i < route.count ? i : 0];
        const char *solid = solid_on_way(site, from_m, to_m, uavs_setting(module, HEIGHT));
        if (solid) {
            uavs_warn(builder->err, node->where,
                      "%s would walk through %s on the way from %g %g to %g %g, as nothing stops "
                      "a party; add places to its route that lead round",
                      module->system->name, solid, from_m.x, from_m.y, to_m.x, to_m.y);
            return;
        }
    }
}

/* A <scatter> may move the start, which then goes unchecked. */
static enum uavs_status check_places(struct uavs_builder *builder, const struct uavs_node *node,
                                     const struct uavs_module *module)
{
    const struct uavs_walk *walk = module->setup;
    const struct uavs_site *site = builder->model->graph.site;
    struct uavs_vec3 at_m = {module->values[AT].number[0], module->values[AT].number[1], 0};
    at_m.z = uavs_site_ground_m(site, at_m) + uavs_setting(module, HEIGHT);
    for (size_t i = 0; i < walk->route.count; i++) {
        UAVS_TRY(uavs_check_on_map(builder, node->where, "this route", walk->route.points[i]));
    }
    if (uavs_node_child(node, "scatter")) {
        check_route(builder, node, module, NULL);
        return UAVS_OK;
    }
    const char *name = module->system->name, *solid = uavs_solid_met(site, at_m, 0);
    if (solid) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "%s would start inside %s; move it", name, solid);
    }
    UAVS_TRY(uavs_check_on_map(builder, node->where, name, at_m));
    check_route(builder, node, module, &at_m);
    return UAVS_OK;
}

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    const char *id = uavs_node_text(node, "id");
    struct uavs_walk *walk = uavs_arena_alloc(builder->arena, 1, sizeof *walk);
    if (!id || !walk) {
        return id ? uavs_no_memory(builder->err) : UAVS_EINPUT;
    }
    struct uavs_module *module, *contacts = NULL;
    UAVS_TRY(uavs_build_system(builder, id, node->where));
    struct uavs_system *system = builder->system;
    UAVS_TRY(uavs_build_module(builder, system, "walker", &uavs_walker_kind, node->where, &module));
    UAVS_TRY(uavs_configure(builder, module, node));
    module->setup = walk;
    system->count = (size_t)uavs_setting(module, COUNT);
    system->numbered = true;
    bool loops = uavs_setting(module, LOOP) != 0;
    if (module->values[ROUTE].given) {
        UAVS_TRY(uavs_read_path(builder, node, &fields[ROUTE], loops ? 2 : 1, &walk->route));
        builder->has_work |= !loops;
    } else if (loops) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<party> %s has no route to loop; give it one", id);
    }
    if (module->values[PURSUE].given) {
        UAVS_TRY(uavs_check_informed(builder, node, system, UAVS_ANY_NEWS));
        UAVS_TRY(uavs_build_contacts(builder, system, &contacts));
    }
    walk->contacts = contacts;
    return check_places(builder, node, module);
}

const struct uavs_element uavs_party_element = {
    .name = "party",
    .help = "people or vehicles on the ground, which stand, keep to a route, or pursue contacts",
    UAVS_FIELDS(fields),
    .children = "scatter",
    .top = true,
    .phase = UAVS_ENTITIES,
    .build = build,
};
