#include "autonomy/flocks/flock.h"

#include "autonomy/clearance.h"
#include "autonomy/flocks/flocking.h"
#include "autonomy/peers.h"
#include "autonomy/progress.h"
#include "autonomy/steering.h"
#include "autonomy/steps.h"
#include "model/elements.h"

enum { FOR = PACE_FIELDS, WITH, HEIGHT, CRUISE, HEADING, RESPONSE, EVERY, EXTRAPOLATE };
enum { SPACING = EXTRAPOLATE + 1, REPULSION, MOST_REPULSION, AT, LAT, LON, RADIUS };
enum { FRICTION = RADIUS + 1, FRICTION_SLACK, FRICTION_RANGE, FRICTION_BRAKING, FRICTION_SLOPE };
enum { WALL_SPEED = FRICTION_SLOPE + 1, WALL_RANGE, WALL_BRAKING, WALL_SLOPE, ATTRIBUTES };

#define BRAKING .unit = "m/s^2", .fallback = "2.5", .min = 1e-3, .max = 100
#define SLOPE .fallback = "0.4", .min = 1e-3, .max = 100

/* The defaults are those of the authors' simulator, robotsim. */
static const struct uavs_field attributes[ATTRIBUTES] = {
    UAVS_PACE_ROWS,
    [FOR] = {"for", "how long; for ever without this", .unit = "s", .max = UAVS_LONGEST_TIME_S},
    [WITH] = {"with", "the swarms to flock with; by default its own", .type = UAVS_REFERENCES,
              .choices = "swarm"},
    [HEIGHT] = {"height", "to keep above the ground", .unit = "m", .fallback = "30",
                .min = 2 * UAVS_FLOOR_M, .max = UAVS_FARTHEST_M},
    [CRUISE] = {"cruise", "v_flock: the speed of a vehicle alone", .unit = "m/s", .fallback = "4",
                .max = 200},
    [HEADING] = {"heading", "to set off on, clockwise from north; by default each at random",
                 .unit = "deg", .min = -360, .max = 360},
    [RESPONSE] = {"response", "the time constant of reaching the rule's velocity", .unit = "s",
                  .fallback = "1", .max = 1e3},
    [EVERY] = {"every", "the time between decisions", .unit = "s", .fallback = "100ms", .max = 60},
    [EXTRAPOLATE] = {"extrapolate", "whether to carry a neighbour's position forward by its age",
                     .type = UAVS_FLAG, .fallback = "false"},
    [SPACING] = {"spacing", "r_rep: within which neighbours repel", .unit = "m",
                 .fallback = "25.6668", .max = 1e5},
    [REPULSION] = {"repulsion", "p_rep: its speed for each metre within, in 1/s", .fallback = "0.4",
                   .max = 100},
    [MOST_REPULSION] = {"max-repulsion", "the most from one neighbour", .unit = "m/s",
                        .fallback = "6.19664", .max = 1e3},
    [AT] = {"at", "east and north of the arena's centre", .unit = "m", .width = 2,
            .fallback = "0 0", .min = -UAVS_FARTHEST_M, .max = UAVS_FARTHEST_M},
    [LAT] = UAVS_LAT_FIELD,
    [LON] = UAVS_LON_FIELD,
    [RADIUS] = {"radius", "of the arena; there is none without this", .unit = "m", .min = 1,
                .max = UAVS_FARTHEST_M},
    [FRICTION] = {"friction", "C_frict: the gain of aligning with a neighbour",
                  .fallback = "0.023802", .max = 100},
    [FRICTION_SLACK] = {"friction-slack", "v_frict: a difference of velocity that is left alone",
                        .unit = "m/s", .fallback = "0.5", .max = 200},
    [FRICTION_RANGE] = {"friction-range", "r_frict: beyond which a braking curve allows more",
                        .unit = "m", .fallback = "35.6668", .max = 1e5},
    [FRICTION_BRAKING] = {"friction-braking", "a_frict: that curve's deceleration", BRAKING},
    [FRICTION_SLOPE] = {"friction-slope", "p_frict: its first slope, in 1/s", SLOPE},
    [WALL_SPEED] = {"wall-speed", "v_shill: the inward speed to align with at the arena's wall",
                    .unit = "m/s", .fallback = "6.52174", .max = 200},
    [WALL_RANGE] = {"wall-range", "r_shill: how far inside the wall its braking curve starts",
                    .unit = "m", .fallback = "0", .min = -1e5, .max = 1e5},
    [WALL_BRAKING] = {"wall-braking", "a_shill: that curve's deceleration", BRAKING},
    [WALL_SLOPE] = {"wall-slope", "p_shill: its first slope, in 1/s", SLOPE},
};

enum { WANTED, NEXT, LUCK, VELOCITY };

static const struct uavs_field fields[] = {
    [WANTED] = {"wanted", "the velocity that the rule last gave", UAVS_STATE, .unit = "m/s",
                .width = 3},
    [NEXT] = {"next", "the time of the next decision", UAVS_STATE, .unit = "ns"},
    [LUCK] = {"luck", "for the way to set off", .role = UAVS_STATE, .type = UAVS_STREAM},
    [VELOCITY] = {"velocity", "as the vehicle believes it", UAVS_INPUT, .unit = "m/s", .width = 3},
};

const struct uavs_kind uavs_flock_kind = {
    .name = "flock",
    .help = "what a vehicle keeps between the decisions of a <flock> step",
    UAVS_FIELDS(fields),
    .internal = true,
};

struct flock {
    struct uavs_flocking rule;
    const struct uavs_module *table;
    uint64_t *mates; /* the keys of their systems */
    size_t nmates;
    double duration_s, height_m, cruise_mps, response_s;
    double heading_rad; /* NaN for one at random */
    int64_t every_ns;
    bool extrapolates;
};

static bool is_mate(const struct flock *flock, const struct uavs_system *system)
{
    for (size_t i = 0; i < flock->nmates; i++) {
        if (flock->mates[i] == system->key) {
            return true;
        }
    }
    return false;
}

/* Along its own velocity. One that is nearly at rest keeps to what it last wanted, or sets off. */
static struct uavs_vec3 course_of(const struct uavs_self *self, const struct flock *flock)
{
    const double resting_mps = 0.25;
    struct uavs_vec3 way = uavs_get3(self, VELOCITY);
    way = uavs_level_length(way) > resting_mps ? way : uavs_get3(self, WANTED);
    double speed_mps = uavs_level_length(way);
    if (speed_mps > 0) {
        return (struct uavs_vec3){way.x / speed_mps, way.y / speed_mps, 0};
    }
    struct uavs_rng rng = uavs_get_stream(self, LUCK);
    double drawn_rad = 2 * UAVS_PI * uavs_rng_uniform(&rng);
    uavs_put_stream(self, LUCK, rng);
    return uavs_towards(isnan(flock->heading_rad) ? drawn_rad : flock->heading_rad);
}

static struct uavs_vec3 rule_velocity(const struct uavs_self *self, const struct flock *flock,
                                      struct uavs_vec3 here_m)
{
    struct uavs_self table = uavs_sibling(self, flock->table);
    struct uavs_vec3 own_mps = uavs_get3(self, VELOCITY);
    struct uavs_vec3 sum_mps = uavs_add(uavs_scale(course_of(self, flock), flock->cruise_mps),
                                        uavs_flocking_wall(&flock->rule, here_m, own_mps));
    UAVS_EACH_PEER (peer, &table) {
        if (is_mate(flock, self->state->graph->systems[peer->system])) {
            struct uavs_vec3 there_m =
                flock->extrapolates ? uavs_peer_reckon(peer, self->now_ns) : peer->position_m;
            sum_mps = uavs_add(sum_mps, uavs_flocking_pair(&flock->rule, uavs_sub(there_m, here_m),
                                                           uavs_sub(peer->velocity_mps, own_mps)));
        }
    }
    return sum_mps;
}

/* Adds a shill agent for each solid and geofence at the vehicle's level. The ground has none, as a
 * flock climbs it. */
static struct uavs_vec3 with_shills(struct uavs_vec3 sum_mps, const struct uavs_flocking *rule,
                                    const struct uavs_keepout *keepout, struct uavs_vec3 here_m,
                                    struct uavs_vec3 own_mps)
{
    double stopping_m = uavs_stopping_m(rule->wall_mps + uavs_level_length(own_mps),
                                        rule->wall.braking_mps2, rule->wall.slope_per_s);
    struct uavs_reach reach = {stopping_m + rule->wall.range_m + keepout->clearance_m,
                               .rise_m = keepout->clearance_m};
    struct uavs_walls walls = uavs_find_walls(&keepout->airspace, here_m, reach);
    for (size_t i = 0; i < walls.count; i++) {
        const struct uavs_wall *wall = &walls.list[i];
        if (uavs_level_length(wall->normal) > fabs(wall->normal.z)) {
            sum_mps =
                uavs_add(sum_mps, uavs_flocking_shill(rule, wall->normal,
                                                      wall->gap_m - keepout->clearance_m, own_mps));
        }
    }
    return sum_mps;
}

static double climb_mps(const struct uavs_self *plan, const struct flock *flock,
                        struct uavs_pace pace)
{
    const double gain_per_s = 1;
    struct uavs_vec3 here_m = uavs_get3(plan, LEG_POSITION);
    struct uavs_vec3 soon_m =
        uavs_add(here_m, uavs_scale(uavs_get3(plan, LEG_VELOCITY), 1 / gain_per_s));
    double gap_m = uavs_ground_m(plan, soon_m) + flock->height_m - here_m.z;
    double speed_mps = uavs_braking_mps(fabs(gap_m), pace.acceleration_mps2 / 2, gain_per_s);
    return uavs_clamp(copysign(speed_mps, gap_m), -pace.descent_mps, pace.climb_mps);
}

/* On the level only the velocity is commanded, so the target stays over the vehicle. */
static void fly(const struct uavs_self *plan, const struct uavs_activity *activity, double dt_s)
{
    const struct flock *flock = activity->setup;
    struct uavs_self self = uavs_sibling(plan, activity->module);
    struct uavs_vec3 here_m = uavs_get3(plan, PLAN_POSITION);
    struct uavs_pace pace = uavs_steering_pace(plan);
    if ((double)self.now_ns >= uavs_get(&self, NEXT)) {
        struct uavs_vec3 sum_mps = rule_velocity(&self, flock, here_m);
        struct uavs_keepout keepout;
        if (uavs_keepout_of(plan, &keepout)) {
            sum_mps =
                with_shills(sum_mps, &flock->rule, &keepout, here_m, uavs_get3(&self, VELOCITY));
        }
        uavs_put3(&self, WANTED, uavs_shortened(sum_mps, uavs_length(sum_mps), pace.speed_mps));
        uavs_put(&self, NEXT, (double)(self.now_ns + flock->every_ns));
    }
    struct uavs_vec3 old_mps = uavs_get3(plan, LEG_VELOCITY);
    struct uavs_vec3 new_mps =
        uavs_add(old_mps, uavs_scale(uavs_sub(uavs_get3(&self, WANTED), old_mps),
                                     dt_s / uavs_max(flock->response_s, dt_s)));
    new_mps.z = climb_mps(plan, flock, pace);
    new_mps = uavs_keep_clear(plan, here_m, new_mps, pace, flock->height_m / 2, dt_s);
    uavs_steer(plan, new_mps, pace.acceleration_mps2, dt_s);
    here_m.z = uavs_get3(plan, LEG_POSITION).z;
    uavs_put3(plan, LEG_POSITION, here_m);
}

/* PLAN_HOLD_LEFT is the time that it has flocked. */
static bool pursue(const struct uavs_self *plan, const struct uavs_activity *activity, double dt_s)
{
    const struct flock *flock = activity->setup;
    if (uavs_get(plan, PLAN_HOLD_LEFT) + dt_s / 2 >= flock->duration_s) {
        return true;
    }
    if (uavs_plan_is_parked(plan)) {
        struct uavs_vec3 goal_m = uavs_get3(plan, LEG_POSITION);
        goal_m.z += flock->height_m;
        uavs_head_for(plan, goal_m);
    } else if (dt_s > 0) {
        uavs_increase(plan, PLAN_HOLD_LEFT, dt_s);
        fly(plan, activity, dt_s);
    }
    return false;
}

static enum uavs_status read_mates(struct uavs_builder *builder, const struct uavs_node *node,
                                   const char *ids, const struct uavs_system *swarm,
                                   struct flock *flock)
{
    for (struct uavs_words words = {.rest = ids}; uavs_words_next(&words);) {
        const char *id = uavs_arena_bytes(builder->arena, words.word, words.length);
        if (!id || !UAVS_APPEND(builder->arena, flock->mates, flock->nmates)) {
            return uavs_no_memory(builder->err);
        }
        flock->mates[flock->nmates - 1] = uavs_hash_text(0, id);
        if (!uavs_spec_find(builder->spec, "swarm", id)) {
            return UAVS_EINPUT; /* The check has reported it. */
        }
        if (!uavs_hears_of(builder, swarm->name, id)) {
            return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                             "%s would never learn where the members of %s are; add a <flow "
                             "from=\"%s\" to=\"%s\" broadcast=\"true\"> that holds <motion/>",
                             swarm->name, id, id, swarm->name);
        }
    }
    return UAVS_OK;
}

static enum uavs_status read_rule(struct uavs_builder *builder, const struct uavs_node *node,
                                  const struct uavs_value *values, struct uavs_flocking *rule)
{
    bool geodetic = values[LAT].given || values[LON].given;
    if ((geodetic || values[AT].given) && !values[RADIUS].given) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<flock> has an arena's centre but no size; give it a radius");
    }
    *rule = (struct uavs_flocking){
        .spacing_m = values[SPACING].number[0],
        .repulsion_per_s = values[REPULSION].number[0],
        .most_repulsion_mps = values[MOST_REPULSION].number[0],
        .friction = {values[FRICTION].number[0], values[FRICTION_SLACK].number[0],
                     values[FRICTION_RANGE].number[0], values[FRICTION_BRAKING].number[0],
                     values[FRICTION_SLOPE].number[0]},
        .wall = {1, 0, values[WALL_RANGE].number[0], values[WALL_BRAKING].number[0],
                 values[WALL_SLOPE].number[0]},
        .wall_mps = values[WALL_SPEED].number[0],
        .centre_m = {values[AT].number[0], values[AT].number[1], 0},
        .radius_m = values[RADIUS].given ? values[RADIUS].number[0] : INFINITY,
    };
    return geodetic ? uavs_read_place(builder, node, &values[LAT], &values[LON], &rule->centre_m)
                    : UAVS_OK;
}

static enum uavs_status find_module(struct uavs_builder *builder, struct uavs_system *swarm,
                                    struct uavs_where where, const struct uavs_module **found)
{
    struct uavs_module *module = uavs_system_module(swarm, "flock");
    if (!module || module->kind != &uavs_flock_kind) {
        UAVS_TRY(uavs_build_module(builder, swarm, "flock", &uavs_flock_kind, where, &module));
        UAVS_TRY(
            uavs_build_wire(builder, (struct uavs_connection){swarm, "navigation.velocity",
                                                              "flock.velocity", .stock = true}));
    }
    *found = module;
    return UAVS_OK;
}

static enum uavs_status read_flock(struct uavs_builder *builder, const struct uavs_node *node,
                                   struct uavs_system *swarm, struct uavs_activity *activity)
{
    struct uavs_value values[ATTRIBUTES];
    struct flock *flock = uavs_arena_alloc(builder->arena, 1, sizeof *flock);
    UAVS_TRY(flock ? UAVS_READ(builder, node, attributes, values) : uavs_no_memory(builder->err));
    *flock = (struct flock){
        .duration_s = values[FOR].given ? values[FOR].number[0] : INFINITY,
        .height_m = values[HEIGHT].number[0],
        .cruise_mps = values[CRUISE].number[0],
        .response_s = values[RESPONSE].number[0],
        .heading_rad = values[HEADING].given ? values[HEADING].number[0] * UAVS_DEGREE : NAN,
        .every_ns = uavs_ns(values[EVERY].number[0]),
        .extrapolates = values[EXTRAPOLATE].number[0] != 0,
    };
    activity->setup = flock;
    UAVS_TRY(read_rule(builder, node, values, &flock->rule));
    bool named = values[WITH].given && *values[WITH].text;
    UAVS_TRY(read_mates(builder, node, named ? values[WITH].text : swarm->name, swarm, flock));
    UAVS_TRY(uavs_build_neighbours(builder, swarm, &flock->table));
    return find_module(builder, swarm, node->where, &activity->module);
}

const struct uavs_element uavs_flock_element = {
    .name = "flock",
    .help = "flocks by the rule of Vasarhelyi et al., on what flows have told the vehicle",
    UAVS_FIELDS(attributes),
};

const struct uavs_activity_type uavs_flock_activity = {&uavs_flock_element, read_flock, pursue};
