/* A vehicle's path is a run of corners in the module's pool, from where it began. */
#include "autonomy/planner.h"

#include <stdio.h>
#include <stdlib.h>

#include "autonomy/clearance.h"
#include "autonomy/lookout.h"
#include "autonomy/peers.h"
#include "autonomy/progress.h"
#include "engine/audit.h"
#include "engine/event.h"
#include "engine/heap.h"
#include "places/path.h"

#define LOOK_EVERY_NS (UAVS_NS_PER_S / 4)

enum {
    CLEARANCE = LOOKOUT_FIELDS,
    CEILING,
    CELL,
    FIRST,
    COUNT,
    CORNER,
    STEP,
    GOAL,
    REPLANS,
    FAILURES,
    POSITION,
};

#define WHOLE .role = UAVS_STATE, .type = UAVS_WHOLE

static const struct uavs_field fields[] = {
    UAVS_LOOKOUT_ROWS,
    [CLEARANCE] = {"clearance", "that a path keeps from everything", .role = UAVS_PARAMETER,
                   .unit = "m", .fallback = "3", .min = 0.1, .max = 1e3},
    [CEILING] = {"ceiling", "the greatest height of a path's corners above the ground",
                 .role = UAVS_PARAMETER, .unit = "m", .fallback = "120", .min = 1, .max = 1e5},
    [CELL] = {"cell", "the spacing of the search; by default it suits each trip", .unit = "m",
              .min = 0.1, .max = 1e4},
    [FIRST] = {"first", "the index of its path's first corner", WHOLE},
    [COUNT] = {"count", "of that path's corners", WHOLE},
    [CORNER] = {"corner", "the one that it flies to", WHOLE},
    [STEP] = {"step", "of the plan, that the path serves", WHOLE},
    [GOAL] = {"goal", "likewise", .role = UAVS_STATE, .unit = "m", .width = 3},
    [REPLANS] = {"replans", "how often a hazard has blocked its path", WHOLE},
    [FAILURES] = {"failures", "how often it has found no path", WHOLE},
    [POSITION] = {"position", "the true one, to look from", .role = UAVS_INPUT, .unit = "m",
                  .width = 3, .required = true},
};

enum { CORNER_POOL = 1 };

static const struct uavs_pool_type pool_types[] = {
    UAVS_LOOKOUT_POOL,
    [CORNER_POOL] = {"corners of paths", "x y z", sizeof(struct uavs_vec3), 1 << 24, false},
};

static const struct uavs_metric metrics[] = {
    {"replans", .help = "how often a member left its path for a new hazard", .whole = true,
     .worse = UAVS_IF_MORE},
    {"unreachable", .help = "how often a member found no path to a goal", .whole = true,
     .worse = UAVS_IF_MORE},
};

struct setup {
    const struct uavs_module *plan, *neighbours;
};

static bool find_planner(const struct uavs_self *plan, struct uavs_self *self)
{
    const struct uavs_plan *setup = plan->module->setup;
    if (setup->planner) {
        *self = uavs_sibling(plan, setup->planner);
        return true;
    }
    return false;
}

static bool same(struct uavs_vec3 a, struct uavs_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static struct uavs_vec3 corner_of(const struct uavs_self *self, double corner)
{
    return *(struct uavs_vec3 *)uavs_heap_at(uavs_pool_of(self->state, self->module, CORNER_POOL),
                                             (int64_t)(uavs_get(self, FIRST) + corner));
}

static void forget_path(const struct uavs_self *self)
{
    if (uavs_is(self, COUNT)) {
        uavs_heap_give_run(uavs_pool_of(self->state, self->module, CORNER_POOL),
                           (int64_t)uavs_get(self, FIRST), (size_t)uavs_get(self, COUNT));
        uavs_put(self, COUNT, 0);
    }
}

static void keep_path(const struct uavs_self *self, const struct uavs_self *plan,
                      const struct uavs_airway *path)
{
    struct uavs_pool *pool = uavs_pool_of(self->state, self->module, CORNER_POOL);
    int64_t first = uavs_heap_take_run(self->state, pool, path->count);
    if (first) {
        memcpy(uavs_heap_at(pool, first), path->corners_m, path->count * sizeof *path->corners_m);
        uavs_put(self, FIRST, (double)first);
        uavs_put(self, COUNT, (double)path->count);
        uavs_put(self, CORNER, 1);
        uavs_put(self, STEP, uavs_get(plan, PLAN_STEP));
        uavs_put3(self, GOAL, uavs_get3(plan, PLAN_GOAL));
    }
}

static bool has_path(const struct uavs_self *self, const struct uavs_self *plan)
{
    return uavs_is(self, COUNT) && uavs_get(self, STEP) == uavs_get(plan, PLAN_STEP) &&
           same(uavs_get3(self, GOAL), uavs_get3(plan, PLAN_GOAL));
}

/* Free its hazards. A vehicle that is within one may stay as near as it is, so that it can leave.
 */
static struct uavs_airspace known_airspace(const struct uavs_self *self,
                                           const struct uavs_self *plan)
{
    const double ample = 1.001; /* against rounding */
    const struct uavs_plan *setup = plan->module->setup;
    struct uavs_hazard *hazards;
    size_t count = uavs_known_hazards(self, uavs_get3(plan, LEG_POSITION),
                                      ample * uavs_get(self, CLEARANCE), &hazards);
    return (struct uavs_airspace){self->state->graph->site, setup->zones, setup->nzones, hazards,
                                  count};
}

bool uavs_planner_shuns(const struct uavs_self *plan, struct uavs_vec3 at_m)
{
    struct uavs_self self;
    if (!find_planner(plan, &self)) {
        return false;
    }
    struct uavs_airspace airspace = known_airspace(&self, plan);
    double height_m = at_m.z - uavs_site_ground_m(airspace.site, at_m);
    struct uavs_sweep place = {at_m, at_m, uavs_min(uavs_get(&self, CLEARANCE), height_m / 2)};
    bool shunned =
        *uavs_airspace_bars(&airspace, at_m).text || !uavs_airspace_clears(&airspace, place);
    free((void *)airspace.hazards);
    return shunned;
}

static void note_failure(const struct uavs_self *self, struct uavs_vec3 to_m, const char *reason)
{
    uavs_note(self, "unreachable", "%.1f %.1f %.1f: %s", uavs_tenths(to_m.x), uavs_tenths(to_m.y),
              uavs_tenths(to_m.z), reason);
}

bool uavs_planner_refuses(const struct uavs_self *plan)
{
    struct uavs_self self;
    if (find_planner(plan, &self)) {
        return false;
    }
    struct uavs_vec3 goal_m = uavs_get3(plan, PLAN_GOAL);
    struct uavs_reason reason = uavs_keepout_bars(plan, goal_m);
    if (*reason.text) {
        char text[sizeof "the goal is " + sizeof reason.text];
        snprintf(text, sizeof text, "the goal is %s", reason.text);
        note_failure(plan, goal_m, text);
    }
    return *reason.text;
}

static void note_path(const struct uavs_self *self, const struct uavs_airway *path,
                      struct uavs_vec3 to_m)
{
    if (path->count == 0) {
        uavs_increase(self, FAILURES, 1);
        note_failure(self, to_m, path->reason.text);
    } else if (path->count > 2) {
        uavs_note(self, "path", "of %zu legs and %.1f m", path->count - 1,
                  uavs_airway_length_m(path));
    }
}

static bool needs_no_path(const struct uavs_self *plan, struct uavs_vec3 next_m)
{
    struct uavs_vec3 here_m = uavs_get3(plan, LEG_POSITION), way_m = uavs_sub(next_m, here_m);
    bool lifts_off = uavs_is(plan, PLAN_GROUNDED) ||
                     here_m.z <= uavs_site_ground_m(plan->state->graph->site, here_m);
    return uavs_level_length(way_m) == 0 && (lifts_off || way_m.z == 0);
}

bool uavs_planner_depart(const struct uavs_self *plan, struct uavs_vec3 next_m,
                         struct uavs_pace pace)
{
    struct uavs_self self;
    if (!find_planner(plan, &self) || needs_no_path(plan, next_m)) {
        uavs_leg_begin(plan, next_m, pace);
        return true;
    }
    struct uavs_airspace airspace = known_airspace(&self, plan);
    struct uavs_trip trip = {&airspace,
                             uavs_get3(plan, LEG_POSITION),
                             next_m,
                             uavs_get(&self, CLEARANCE),
                             uavs_get(&self, CEILING),
                             uavs_setting(self.module, CELL)};
    if (uavs_level_length(uavs_sub(next_m, trip.from_m)) == 0 && uavs_planner_shuns(plan, next_m)) {
        trip.to_m = uavs_get3(plan, PLAN_GOAL);
        trip.to_m.z = next_m.z;
    }
    forget_path(&self);
    struct uavs_airway path;
    if (!uavs_find_path(trip, &path)) {
        uavs_state_fail(self.state, "out of memory");
    }
    note_path(&self, &path, trip.to_m);
    if (path.count > 0) {
        keep_path(&self, plan, &path);
        uavs_leg_begin(plan, path.corners_m[1], pace);
    }
    free(path.corners_m);
    free((void *)airspace.hazards);
    return path.count > 0;
}

bool uavs_planner_goes_on(const struct uavs_self *plan)
{
    struct uavs_self self;
    if (!find_planner(plan, &self)) {
        return false;
    }
    double corner = uavs_get(&self, CORNER);
    if (!has_path(&self, plan) || corner + 1 == uavs_get(&self, COUNT) ||
        !same(corner_of(&self, corner), uavs_get3(plan, LEG_POSITION))) {
        forget_path(&self);
        return false;
    }
    uavs_put(&self, CORNER, corner + 1);
    uavs_leg_begin(plan, corner_of(&self, corner + 1),
                   uavs_own_pace(plan, uavs_present_step(plan)));
    return true;
}

/* By half the clearance, or a path that was drawn to graze a hazard might be found wanting. */
static bool is_blocked(const struct uavs_self *self, const struct uavs_self *plan)
{
    struct uavs_airspace airspace = known_airspace(self, plan);
    struct uavs_sweep leg = {.to_m = uavs_get3(plan, LEG_POSITION),
                             .radius_m = uavs_get(self, CLEARANCE) / 2};
    bool blocked = false;
    for (size_t i = (size_t)uavs_get(self, CORNER); i < (size_t)uavs_get(self, COUNT); i++) {
        leg = (struct uavs_sweep){leg.to_m, corner_of(self, (double)i), leg.radius_m};
        blocked |= uavs_airspace_endangers(&airspace, leg);
    }
    free((void *)airspace.hazards);
    return blocked;
}

static void look(const struct uavs_self *self, const struct uavs_event *event)
{
    (void)event;
    const struct setup *setup = self->module->setup;
    struct uavs_self plan = uavs_sibling(self, setup->plan);
    if (uavs_is(&plan, PLAN_LOST)) {
        return;
    }
    if (uavs_look_out(self, uavs_get3(self, POSITION), uavs_get3(&plan, PLAN_POSITION),
                      setup->neighbours) &&
        has_path(self, &plan) && is_blocked(self, &plan)) {
        uavs_increase(self, REPLANS, 1);
        uavs_note(self, "replan", "a hazard blocks the path");
        forget_path(self);
        uavs_leg_brake(&plan, uavs_present_step(&plan)->pace);
    }
    uavs_post(self, self, UAVS_TIMER, self->now_ns + LOOK_EVERY_NS, 0, 0);
}

static void start(const struct uavs_self *self)
{
    if (uavs_setting(self->module, LOOKOUT_SIGHT) > 0 ||
        uavs_setting(self->module, LOOKOUT_LOST_RADIUS) > 0) {
        uavs_post(self, self, UAVS_TIMER, self->now_ns, 0, 0);
    }
}

static void fork_count(const struct uavs_self *self)
{
    uavs_put(self, REPLANS, 0);
    uavs_put(self, FAILURES, 0);
}

static void measure(const struct uavs_batch *batch, double *values)
{
    UAVS_EACH (self, batch) {
        values[0] += uavs_get(&self, REPLANS);
        values[1] += uavs_get(&self, FAILURES);
    }
}

static enum uavs_status prepare(struct uavs_module *module, struct uavs_arena *arena,
                                struct uavs_error *err)
{
    struct setup *setup = uavs_arena_alloc(arena, 1, sizeof *setup);
    if (!setup) {
        return uavs_no_memory(err);
    }
    setup->plan = uavs_system_module(module->system, "plan");
    setup->neighbours = uavs_system_module(module->system, "neighbours");
    module->setup = setup;
    return UAVS_OK;
}

static bool audit(struct uavs_audit *audit, const struct uavs_batch *batch)
{
    const struct uavs_pool *corners = uavs_pool_of(batch->state, batch->module, CORNER_POOL);
    bool sound = uavs_lookout_audit(audit, batch) && uavs_audit_heap_of_runs(audit, corners);
    UAVS_EACH (self, batch) {
        double count = uavs_get(&self, COUNT);
        sound = sound &&
                (count == 0 || (uavs_audit_field(audit, &self, CORNER, 0, count - 1) &&
                                uavs_audit_claim(audit, uavs_at(&self, FIRST, 0), corners,
                                                 (int64_t)uavs_get(&self, FIRST), (int64_t)count)));
    }
    return sound;
}

const struct uavs_kind uavs_planner_kind = {
    .name = "planner",
    .help = "finds paths for a vehicle's plan, and looks out for hazards",
    UAVS_FIELDS(fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .internal = true,
    .prepare = prepare,
    .start = start,
    .event = look,
    .fork = fork_count,
    .measure = measure,
    .audit = audit,
};

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_system *swarm = builder->system;
    struct uavs_module *plan = uavs_system_module(swarm, "plan"), *module;
    if (!plan || plan->kind != &uavs_plan_kind) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "nothing would use this <planner>, as the plan module of %s has been "
                         "replaced; remove one of them",
                         swarm->name);
    }
    struct uavs_plan *setup = uavs_plan_setup(plan, builder->arena);
    if (!setup) {
        return uavs_no_memory(builder->err);
    }
    UAVS_TRY(
        uavs_build_module(builder, swarm, "planner", &uavs_planner_kind, node->where, &module));
    UAVS_TRY(uavs_configure(builder, module, node));
    setup->planner = module;
    if (uavs_setting(module, LOOKOUT_LOST_RADIUS) > 0 &&
        !uavs_hears_of(builder, swarm->name, NULL)) {
        uavs_warn(builder->err, node->where,
                  "lost-radius does nothing, as %s hears of no neighbours; add a <flow to=\"%s\"> "
                  "that holds <motion/>",
                  swarm->name, swarm->name);
    }
    UAVS_TRY(uavs_build_wire(builder,
                             (struct uavs_connection){swarm, "planner", "plan", .orders_only = true,
                                                      .where = node->where}));
    return uavs_wire_truth(builder, swarm, "planner.position");
}

const struct uavs_element uavs_planner_element = {
    .name = "planner",
    .help = "makes the swarm's steps go round terrain, solids, geofences and hazards",
    UAVS_FIELDS(fields),
    .once = true,
    .build = build,
};
