/* Collisions and separation. Each body is a sphere that moves in a straight line from one tick to
 * the next, and the closest approach within the tick is solved exactly, so no speed tunnels. */
#include <stdlib.h>

#include "engine/lanes.h"
#include "model/builder.h"
#include "places/site.h"
#include "worlds/near_miss.h"
#include "worlds/neighbours.h"
#include "worlds/obstacle.h"
#include "worlds/scenery/sketch.h"
#include "worlds/vocabulary.h"

enum { OUTCOME, COUNT, CLOSEST, WIDEST, ROSTER };
enum { WRECKS, ONLY_COUNTS };

#define NEVER_MET_M 1e300

#define OUTCOME_ROW                                                           \
    "outcome", "whether a collision wrecks both vehicles or is only counted", \
        .role = UAVS_PARAMETER, .type = UAVS_CHOICE, .choices = "wreck count", .fallback = "wreck"

static const struct uavs_field element_fields[] = {{OUTCOME_ROW}, {UAVS_NEAR_MISS_ROW}};

static const struct uavs_field world_fields[] = {
    [OUTCOME] = {OUTCOME_ROW},
    [COUNT] = {"count", "collisions so far", .role = UAVS_STATE, .type = UAVS_WHOLE},
    [CLOSEST] = {"closest", "the least separation so far", .role = UAVS_STATE, .unit = "m",
                 .fallback = "1e300"},
    [WIDEST] = {"widest", "the largest radius of any body so far", .role = UAVS_STATE, .unit = "m"},
    [ROSTER] = {"roster-changed", "a body has been added or resized since the last tick",
                .role = UAVS_STATE, .type = UAVS_FLAG},
};

enum { LAST_POSITION, STRUCK, RADIUS, LAST_RADIUS, SPAWNED, POSITION, IMMUNE };

static const struct uavs_field body_fields[] = {
    [LAST_POSITION] = {"last-position", "at the tick before", .role = UAVS_STATE, .unit = "m",
                       .width = 3},
    [STRUCK] = {"struck", "a collision has wrecked the vehicle", .role = UAVS_OUTPUT,
                .type = UAVS_FLAG},
    [RADIUS] = {"radius", "of the sphere that collides", .role = UAVS_PARAMETER, .unit = "m",
                .required = true, .min = 1e-3, .max = 1e3},
    [LAST_RADIUS] = {"last-radius", "at the tick before", .role = UAVS_STATE, .unit = "m"},
    [SPAWNED] = {"spawned", "the tick at which it was", .role = UAVS_STATE, .type = UAVS_WHOLE},
    [POSITION] = {"position", "the true one", .role = UAVS_INPUT, .unit = "m", .width = 3,
                  .required = true},
    [IMMUNE] = {"immune", "contacts count, but do not wreck it", .role = UAVS_INPUT,
                .type = UAVS_FLAG, .seldom = true},
};

/* Whose sweep a record is. */
struct owner {
    int64_t child;
    struct uavs_handle handle;
};

enum { OWNER_POOL = UAVS_NEIGHBOUR_POOLS, CONTACT_POOL, NEAR_POOL };

static const struct uavs_pool_type pool_types[] = {
    UAVS_NEIGHBOUR_POOL_TYPES,
    [OWNER_POOL] = {"bodies", "child handle", sizeof(struct owner), 1 << 24, true},
    [CONTACT_POOL] = {"contacts", "pair", sizeof(struct uavs_pair), 1 << 26, true},
    [NEAR_POOL] = {"near misses", "pair", sizeof(struct uavs_pair), 1 << 26, true},
};

static const struct uavs_metric metrics[] = {
    {"collisions",
     .help = "how often a vehicle came into contact with another, an obstacle or a solid",
     .whole = true, .global = true, .worse = UAVS_IF_MORE},
    {"min_separation_m", .unit = "m", .help = "the least distance between two vehicles' centres",
     .global = true, .worse = UAVS_IF_LESS},
};

static size_t count_bodies(const struct uavs_self *world)
{
    size_t count = 0;
    for (size_t i = 0; i < world->module->nchildren; i++) {
        const struct uavs_module *child = world->module->children[i];
        const struct uavs_group *group = &world->state->groups[child->system->index];
        count += child->kind == &uavs_body_kind ? group->count - group->vacant : 0;
    }
    return count;
}

static void list_owners(const struct uavs_self *world, struct owner *owner)
{
    for (size_t i = 0; i < world->module->nchildren; i++) {
        struct uavs_batch bodies = uavs_batch_of(world->state, world->module->children[i]);
        if (bodies.module->kind == &uavs_body_kind) {
            UAVS_EACH (body, &bodies) {
                *owner++ = (struct owner){(int64_t)i, uavs_handle_of(&body)};
            }
        }
    }
}

enum { FIRST = 1, SECOND = 2, BOTH = FIRST | SECOND }; /* lanes of a vector */
_Static_assert(UAVS_VECTOR_LANES == 2, "build this file for the baseline");

/* A struct uavs_movement_box for each lane. */
struct spreads {
    uavs_vector low[3], high[3], total;
};

/* Returns the sweep after the last that it has written. */
UAVS_INLINE struct uavs_move *sweep_vector(struct uavs_lanes lanes, unsigned occupied,
                                           struct uavs_move *sweep, struct spreads *spreads)
{
    uavs_vector from[3], to[3], moved[3];
    UAVS_EACH_AXIS (i) {
        from[i] = uavs_load(lanes, LAST_POSITION, i);
        to[i] = uavs_load(lanes, POSITION, i);
    }
    UAVS_EACH_AXIS (i) {
        uavs_store(lanes, LAST_POSITION, i, to[i]);
        moved[i] = to[i] - from[i];
        if (occupied != BOTH) {
            moved[i] = uavs_all(occupied == FIRST ? moved[i][0] : moved[i][1]);
        }
        spreads->low[i] = uavs_lesser(spreads->low[i], moved[i]);
        spreads->high[i] = uavs_greater(spreads->high[i], moved[i]);
    }
    spreads->total += moved[0] + moved[1] + moved[2];
    if (occupied & FIRST) {
        *sweep++ = (struct uavs_move){{from[0][0], from[1][0], from[2][0]},
                                      {to[0][0], to[1][0], to[2][0]}};
    }
    if (occupied & SECOND) {
        *sweep++ = (struct uavs_move){{from[0][1], from[1][1], from[2][1]},
                                      {to[0][1], to[1][1], to[2][1]}};
    }
    return sweep;
}

UAVS_INLINE struct uavs_move *sweep_bodies(const struct uavs_batch *bodies, struct uavs_move *sweep,
                                           struct spreads *spreads)
{
    bool has_gaps = bodies->state->groups[bodies->module->system->index].vacant > 0;
    UAVS_EACH_VECTOR (lanes, bodies) {
        uavs_prefetch_ahead(bodies, lanes, lanes.offset[POSITION], 3);
        uavs_prefetch_ahead(bodies, lanes, lanes.offset[LAST_POSITION], 3);
        bool is_full = !has_gaps && lanes.slot + UAVS_VECTOR_LANES <= bodies->count;
        unsigned occupied = is_full ? BOTH : uavs_bits_of(uavs_occupied(lanes));
        sweep = occupied == BOTH ? sweep_vector(lanes, BOTH, sweep, spreads)
                : occupied       ? sweep_vector(lanes, occupied, sweep, spreads)
                                 : sweep;
    }
    return sweep;
}

static struct uavs_movement_box gather_sweeps(const struct uavs_self *world,
                                              struct uavs_move *sweep)
{
    const uavs_vector far = uavs_all(INFINITY);
    struct spreads each = {{far, far, far}, {-far, -far, -far}, uavs_all(0)};
    for (size_t i = 0; i < world->module->nchildren; i++) {
        struct uavs_batch bodies = uavs_batch_of(world->state, world->module->children[i]);
        if (bodies.module->kind == &uavs_body_kind) {
            sweep = sweep_bodies(&bodies, sweep, &each);
        }
    }
    double low[3], high[3];
    UAVS_EACH_AXIS (i) {
        low[i] = uavs_min(each.low[i][0], each.low[i][1]);
        high[i] = uavs_max(each.high[i][0], each.high[i][1]);
    }
    return (struct uavs_movement_box){
        {low[0], low[1], low[2]}, {high[0], high[1], high[2]}, each.total[0] + each.total[1]};
}

static inline double closest_square(const struct uavs_move *a, const struct uavs_move *b)
{
    struct uavs_vec3 start = uavs_sub(a->from, b->from);
    struct uavs_vec3 end = uavs_sub(a->to, b->to);
    struct uavs_vec3 change = uavs_sub(end, start);
    double closing = -uavs_dot(start, change);
    double change2 = uavs_dot(change, change);
    struct uavs_vec3 closest = closing <= 0 ? start
                               : closing >= change2
                                   ? end
                                   : uavs_add(start, uavs_scale(change, closing / change2));
    return uavs_dot(closest, closest);
}

static struct uavs_self body_at(const struct uavs_self *world, size_t index)
{
    const struct owner *owners =
        uavs_pool_records(uavs_pool_of(world->state, world->module, OWNER_POOL));
    return uavs_self_of(world->state, world->module->children[owners[index].child],
                        owners[index].handle);
}

static bool is_newcomer(const struct uavs_self *body)
{
    return uavs_get(body, SPAWNED) + 1 == (double)body->state->ticks;
}

/* A contact counts in the tick in which it begins, by motion or by growth. Two wrecks do not
 * collide again. */
static bool begins_contact(const struct uavs_self *world, const struct uavs_move *sweeps,
                           struct uavs_pair pair, double closest2)
{
    struct uavs_self a = body_at(world, pair.first);
    struct uavs_self b = body_at(world, pair.second);
    double touch_m = uavs_get(&a, RADIUS) + uavs_get(&b, RADIUS);
    struct uavs_vec3 start = uavs_sub(sweeps[pair.first].from, sweeps[pair.second].from);
    double last_touch_m = uavs_get(&a, LAST_RADIUS) + uavs_get(&b, LAST_RADIUS);
    bool newcomer = is_newcomer(&a) || is_newcomer(&b);
    return closest2 < touch_m * touch_m &&
           (newcomer || uavs_dot(start, start) >= last_touch_m * last_touch_m) &&
           !(uavs_is(&a, STRUCK) && uavs_is(&b, STRUCK));
}

static int by_bodies(const void *left, const void *right)
{
    const struct uavs_pair *a = left, *b = right;
    if (a->first != b->first) {
        return a->first < b->first ? -1 : 1;
    }
    return a->second < b->second ? -1 : 1;
}

static void strike(const struct uavs_self *world, const struct uavs_self *body, const char *other)
{
    uavs_note(body, "collision", "with %s", other);
    if (uavs_get(world, OUTCOME) == WRECKS && !uavs_is(body, IMMUNE)) {
        uavs_put(body, STRUCK, true);
    }
}

/* The contacts of one tick are simultaneous: all are found before any wrecks a vehicle. */
static void resolve(const struct uavs_self *world, struct uavs_pool *contacts)
{
    struct uavs_pair *pairs = uavs_pool_records(contacts);
    qsort(pairs, contacts->count, sizeof *pairs, by_bodies);
    for (size_t i = 0; i < contacts->count; i++) {
        const struct uavs_self both[2] = {body_at(world, pairs[i].first),
                                          body_at(world, pairs[i].second)};
        for (size_t side = 0; side < 2; side++) {
            strike(world, &both[side], uavs_entity_name(&both[1 - side]).text);
        }
    }
    uavs_increase(world, COUNT, (double)contacts->count);
    contacts->count = 0;
}

/* A near miss counts in the tick in which it begins, unless both are wrecks. */
static bool begins_near_miss(const struct uavs_self *world, const struct uavs_move *sweeps,
                             struct uavs_pair pair, double near_m)
{
    struct uavs_vec3 start = uavs_sub(sweeps[pair.first].from, sweeps[pair.second].from);
    if (uavs_dot(start, start) < near_m * near_m) {
        return false;
    }
    struct uavs_self a = body_at(world, pair.first), b = body_at(world, pair.second);
    return !(uavs_is(&a, STRUCK) && uavs_is(&b, STRUCK));
}

static void report_near_misses(const struct uavs_self *world, struct uavs_pool *misses)
{
    struct uavs_pair *pairs = uavs_pool_records(misses);
    qsort(pairs, misses->count, sizeof *pairs, by_bodies);
    for (size_t i = 0; i < misses->count; i++) {
        struct uavs_self a = body_at(world, pairs[i].first), b = body_at(world, pairs[i].second);
        uavs_near_miss_count(world->module->setup, &a, &b);
    }
    misses->count = 0;
}

static void add_pair(struct uavs_state *state, struct uavs_pool *pool, struct uavs_pair pair)
{
    struct uavs_pair *added = uavs_pool_extend(state, pool, 1);
    if (added) {
        *added = pair;
    }
}

static void examine_pair(const struct uavs_self *world, struct uavs_pool *pools,
                         struct uavs_pair pair)
{
    const struct uavs_move *sweeps = uavs_pool_records(&pools[UAVS_SWEEP_POOL]);
    double touch_m = 2 * uavs_get(world, WIDEST);
    double near_m = uavs_near_miss_m(world->module->setup);
    double closest2 = closest_square(&sweeps[pair.first], &sweeps[pair.second]);
    uavs_put(world, CLOSEST, uavs_min(sqrt(closest2), uavs_get(world, CLOSEST)));
    if (closest2 < near_m * near_m && begins_near_miss(world, sweeps, pair, near_m)) {
        add_pair(world->state, &pools[NEAR_POOL], pair);
    }
    if (closest2 < touch_m * touch_m && begins_contact(world, sweeps, pair, closest2)) {
        add_pair(world->state, &pools[CONTACT_POOL], pair);
    }
}

/* A pair that has been within reach in this tick ends it within reach and the tick's spread. */
static void examine_pairs(const struct uavs_self *world, struct uavs_pool *pools,
                          struct uavs_leeway *leeway, double reach_m)
{
    const struct uavs_move *sweeps = uavs_pool_records(&pools[UAVS_SWEEP_POOL]);
    const struct uavs_pair *pairs = uavs_pool_records(&pools[UAVS_PAIR_POOL]);
    size_t npairs = pools[UAVS_PAIR_POOL].count;
    double suspect_m = (reach_m + leeway->tick_m) * (1 + UAVS_ROUNDING);
    double least2 = INFINITY;
    for (size_t i = 0; i < npairs; i++) {
        struct uavs_vec3 end = uavs_sub(sweeps[pairs[i].first].to, sweeps[pairs[i].second].to);
        double end2 = uavs_dot(end, end);
        least2 = uavs_min(end2, least2);
        if (end2 <= suspect_m * suspect_m) {
            examine_pair(world, pools, pairs[i]);
        }
    }
    leeway->apart_m = sqrt(least2) * (1 - UAVS_ROUNDING);
    if (pools[NEAR_POOL].count > 0) {
        report_near_misses(world, &pools[NEAR_POOL]);
    }
    if (pools[CONTACT_POOL].count > 0) {
        resolve(world, &pools[CONTACT_POOL]);
    }
}

/* Obstacles are few and may be large, so each is tried against every body. */
static void examine_obstacle(const struct uavs_self *world, const struct uavs_module *module,
                             const struct uavs_move *sweeps, size_t count)
{
    struct uavs_batch batch = uavs_batch_of(world->state, module);
    UAVS_EACH (obstacle, &batch) {
        struct uavs_move own = {uavs_get3(&obstacle, OBSTACLE_LAST_POSITION),
                                uavs_get3(&obstacle, OBSTACLE_POSITION)};
        for (size_t i = 0; i < count; i++) {
            struct uavs_self body = body_at(world, i);
            double touch_m = uavs_get(&obstacle, OBSTACLE_RADIUS) + uavs_get(&body, RADIUS);
            if (!uavs_is(&body, STRUCK) && closest_square(&own, &sweeps[i]) < touch_m * touch_m &&
                (is_newcomer(&body) ||
                 uavs_length(uavs_sub(own.from, sweeps[i].from)) >=
                     uavs_get(&obstacle, OBSTACLE_LAST_RADIUS) + uavs_get(&body, LAST_RADIUS))) {
                strike(world, &body, uavs_entity_name(&obstacle).text);
                uavs_increase(world, COUNT, 1);
            }
        }
        uavs_put(&obstacle, OBSTACLE_LAST_RADIUS, uavs_get(&obstacle, OBSTACLE_RADIUS));
    }
}

/* The face at which a contact with a solid begins in this tick, or NULL. */
static const struct uavs_face *face_met(const struct uavs_site *site, const struct uavs_self *body,
                                        const struct uavs_move *move)
{
    const struct uavs_sweep sweep = {move->from, move->to, uavs_get(body, RADIUS)};
    const struct uavs_face *face;
    double share = uavs_solids_sweep(&site->solids, &sweep, INFINITY, &face);
    if (is_newcomer(body)) {
        return face ? face : uavs_site_solid_at(site, move->from);
    }
    bool grown = sweep.radius_m > uavs_get(body, LAST_RADIUS);
    return face && (share > 0 || grown) && !uavs_site_solid_at(site, move->from) ? face : NULL;
}

static void examine_solids(const struct uavs_self *world, const struct uavs_site *site,
                           const struct uavs_move *moves, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct uavs_self body = body_at(world, i);
        const struct uavs_face *face =
            uavs_is(&body, STRUCK) ? NULL : face_met(site, &body, &moves[i]);
        if (face) {
            strike(world, &body, site->names[face->solid]);
            uavs_increase(world, COUNT, 1);
        }
    }
}

/* Makes room for the sweeps of this many bodies, and lists whose they are. */
static bool renumber(const struct uavs_self *world, struct uavs_pool *pools, size_t count)
{
    uavs_put(world, ROSTER, false);
    pools[UAVS_SWEEP_POOL].count = pools[OWNER_POOL].count = 0;
    struct owner *owners = uavs_pool_extend(world->state, &pools[OWNER_POOL], count);
    if (owners) {
        list_owners(world, owners);
    }
    return owners && uavs_pool_extend(world->state, &pools[UAVS_SWEEP_POOL], count);
}

/* Only pairs that could touch or set a new record matter. Any pair bounds the record, and members
 * with consecutive numbers start side by side. */
static void examine_bodies(const struct uavs_self *world, struct uavs_pool *pools,
                           const struct uavs_movement_box *moves, bool renumbered)
{
    const struct uavs_move *sweeps = uavs_pool_records(&pools[UAVS_SWEEP_POOL]);
    for (size_t i = 1; renumbered && i < pools[UAVS_SWEEP_POOL].count; i++) {
        double apart_m = sqrt(closest_square(&sweeps[i - 1], &sweeps[i]));
        uavs_put(world, CLOSEST, uavs_min(apart_m, uavs_get(world, CLOSEST)));
    }
    double reach_m = uavs_max(uavs_get(world, CLOSEST), 2 * uavs_get(world, WIDEST));
    reach_m = uavs_max(reach_m, uavs_near_miss_m(world->module->setup));
    struct uavs_leeway *leeway =
        uavs_neighbours_refresh(world->state, pools, moves, reach_m, renumbered);
    if (leeway && !leeway->is_still && leeway->apart_m <= reach_m) {
        examine_pairs(world, pools, leeway, reach_m);
    }
}

static void update(const struct uavs_batch *batch)
{
    struct uavs_state *state = batch->state;
    struct uavs_self world = uavs_world_self(state, batch->module);
    struct uavs_pool *pools = uavs_pool_of(state, batch->module, 0);
    size_t count = count_bodies(&world);
    bool renumbered = uavs_is(&world, ROSTER) || count != pools[OWNER_POOL].count;
    if (renumbered && !renumber(&world, pools, count)) {
        return;
    }
    struct uavs_move *sweeps = uavs_pool_records(&pools[UAVS_SWEEP_POOL]);
    if (!sweeps) {
        return;
    }
    struct uavs_movement_box moves = gather_sweeps(&world, sweeps);
    if (count > 1) {
        examine_bodies(&world, pools, &moves, renumbered);
    }
    for (size_t i = 0; i < batch->module->nchildren; i++) {
        if (batch->module->children[i]->kind == &uavs_obstacle_kind) {
            examine_obstacle(&world, batch->module->children[i], sweeps, count);
        }
    }
    if (state->graph->site && state->graph->site->solids.nfaces > 0) {
        examine_solids(&world, state->graph->site, sweeps, count);
    }
    for (size_t i = 0; renumbered && i < count; i++) {
        struct uavs_self body = body_at(&world, i);
        uavs_put(&body, LAST_RADIUS, uavs_get(&body, RADIUS));
    }
}

static void fork_counts(const struct uavs_self *world)
{
    uavs_put(world, COUNT, 0);
    uavs_put(world, CLOSEST, NEVER_MET_M);
    uavs_put(world, ROSTER, true);
}

static void measure(const struct uavs_batch *batch, double *values)
{
    struct uavs_self world = uavs_world_self(batch->state, batch->module);
    values[0] = uavs_get(&world, COUNT);
    values[1] = uavs_get(&world, CLOSEST) < NEVER_MET_M ? uavs_get(&world, CLOSEST) : NAN;
}

static void tune_body(const struct uavs_self *self)
{
    struct uavs_self world = uavs_world_self(self->state, self->module->world);
    uavs_put(&world, WIDEST, uavs_max(uavs_get(&world, WIDEST), uavs_get(self, RADIUS)));
    uavs_put(&world, ROSTER, true);
}

static void start_body(const struct uavs_self *self)
{
    uavs_put3(self, LAST_POSITION, uavs_get3(self, POSITION));
    uavs_put(self, SPAWNED, (double)self->state->ticks);
}

const struct uavs_kind uavs_collision_kind = {
    .name = "collision",
    .help = "the world that finds contacts between bodies",
    UAVS_FIELDS(world_fields),
    UAVS_POOLS(pool_types),
    UAVS_METRICS(metrics),
    .is_world = true,
    .internal = true,
    .update = update,
    .fork = fork_counts,
    .measure = measure,
    .depict = uavs_sketch_site,
};

const struct uavs_kind uavs_body_kind = {
    .name = "body",
    .help = "the sphere by which a vehicle collides",
    UAVS_FIELDS(body_fields),
    .world = "collision",
    .tune = tune_body,
    .start = start_body,
};

static enum uavs_status build(struct uavs_builder *builder, const struct uavs_node *node)
{
    struct uavs_module *world, *near_misses = NULL;
    UAVS_TRY(uavs_build_world(builder, &uavs_collision_kind, node, &world));
    if (uavs_node_text(node, "near-miss")) {
        UAVS_TRY(uavs_build_world(builder, &uavs_near_miss_kind, node, &near_misses));
    }
    world->setup = near_misses;
    return UAVS_OK;
}

const struct uavs_element uavs_collisions_element = {
    .name = "collisions",
    .help = "what a collision between vehicles does, and what counts as a near miss",
    UAVS_FIELDS(element_fields),
    .top = true,
    .once = true,
    .implied = true,
    .phase = UAVS_WORLDS,
    .build = build,
};
