#include "autonomy/formation.h"

#include "autonomy/progress.h"
#include "autonomy/steering.h"
#include "autonomy/steps.h"
#include "model/elements.h"

enum { SHAPE = PACE_FIELDS, SPACING, COLUMNS, ANGLE, HEADING, TURN_RATE, WARMUP, ATTRIBUTES };
enum { LINE, WEDGE, GRID, CIRCLE };

static const struct uavs_field attributes[ATTRIBUTES] = {
    UAVS_PACE_ROWS,
    [SHAPE] = {"shape", "a line abreast, a V, rows, or a ring", .type = UAVS_CHOICE,
               .choices = "line wedge grid circle", .required = true},
    [SPACING] = {"spacing", "between neighbours", .unit = "m", .fallback = "10", .min = 0.01,
                 .max = 1e5},
    [COLUMNS] = {"columns", "of a grid; by default it is square", .type = UAVS_WHOLE, .min = 1,
                 .max = 1e6},
    [ANGLE] = {"angle", "between a wedge's arms", .unit = "deg", .fallback = "90", .min = 10,
               .max = 180},
    [HEADING] = {"heading", "clockwise from north; by default a leader's course, or else north",
                 .unit = "deg", .min = -360, .max = 360},
    [TURN_RATE] = {"turn-rate", "how fast it may turn to that course", .unit = "deg/s",
                   .fallback = "10", .min = 0.01, .max = 360},
    [WARMUP] = {"warmup", "the time to take up the shape, in which no error is counted",
                .unit = "s", .fallback = "0", .max = UAVS_LONGEST_TIME_S},
};

/* In spacings. */
static struct uavs_vec3 place_of(const struct uavs_value *values, double member, double count)
{
    int shape = (int)values[SHAPE].number[0];
    if (shape == WEDGE) {
        double side = fmod(member, 2) == 0 ? 1 : -1;
        struct uavs_vec3 arm = uavs_towards(values[ANGLE].number[0] / 2 * UAVS_DEGREE);
        return uavs_scale((struct uavs_vec3){side * arm.x, -arm.y, 0}, ceil(member / 2));
    }
    if (shape == CIRCLE) {
        double radius = count > 1 ? 0.5 / uavs_sin(UAVS_PI / count) : 0;
        return uavs_scale(uavs_towards(2 * UAVS_PI * member / count), radius);
    }
    double columns = shape == LINE           ? count
                     : values[COLUMNS].given ? uavs_min(values[COLUMNS].number[0], count)
                                             : ceil(sqrt(count));
    double row = floor(member / columns), rows = ceil(count / columns);
    return (struct uavs_vec3){member - row * columns - (columns - 1) / 2, row - (rows - 1) / 2, 0};
}

static const struct uavs_formation *formation_of(const struct uavs_self *plan,
                                                 const struct uavs_plan_step *step)
{
    const struct uavs_plan *setup = plan->module->setup;
    const struct uavs_formations *all = step->formation ? setup->formation->setup : NULL;
    return all ? &all->list[step->formation - 1] : NULL;
}

struct uavs_vec3 uavs_member_offset_m(const struct uavs_self *plan,
                                      const struct uavs_plan_step *step)
{
    const struct uavs_formation *formation = formation_of(plan, step);
    return formation ? uavs_facing(formation->ahead, uavs_formation_place_m(formation, plan))
                     : uavs_get3(plan, PLAN_OFFSET);
}

/* The first course that a vehicle hears of is taken at once, as it has no shape to keep yet. */
static double turn_rad_s(const struct uavs_self *self, struct uavs_vec3 leader_mps,
                         double most_rad_s, double dt_s)
{
    const double slowest_mps = 0.5; /* a leader slower than this has no course */
    const double easing_s = 1;
    bool moves = uavs_level_length(leader_mps) >= slowest_mps;
    double course_rad = uavs_atan2(leader_mps.x, leader_mps.y);
    if (moves && !uavs_is(self, FORMATION_STEERED)) {
        uavs_put(self, FORMATION_COURSE, course_rad);
    }
    uavs_put(self, FORMATION_STEERED, true);
    double left_rad = remainder(course_rad - uavs_get(self, FORMATION_COURSE), 2 * UAVS_PI);
    return moves ? uavs_clamp(left_rad / uavs_max(easing_s, dt_s), -most_rad_s, most_rad_s) : 0;
}

struct uavs_berth uavs_keep_berth(const struct uavs_self *plan, const struct uavs_plan_step *step,
                                  struct uavs_vec3 leader_mps, double dt_s)
{
    const struct uavs_formation *formation = formation_of(plan, step);
    if (!formation || formation->turn_rad_s == 0) {
        return (struct uavs_berth){.offset_m =
                                       uavs_add(step->at, uavs_member_offset_m(plan, step))};
    }
    const struct uavs_plan *setup = plan->module->setup;
    struct uavs_self self = uavs_sibling(plan, setup->formation);
    double rate_rad_s = turn_rad_s(&self, leader_mps, formation->turn_rad_s, dt_s);
    struct uavs_vec3 offset_m =
        uavs_facing(uavs_towards(uavs_get(&self, FORMATION_COURSE)),
                    uavs_add(step->at, uavs_formation_place_m(formation, plan)));
    uavs_increase(&self, FORMATION_COURSE, rate_rad_s * dt_s);
    return (struct uavs_berth){offset_m, {rate_rad_s * offset_m.y, -rate_rad_s * offset_m.x, 0}};
}

static const struct uavs_field fields[] = {
    [FORMATION_COURSE] = {"course", "where its shape faces behind a leader, clockwise from north",
                          UAVS_STATE, .unit = "rad"},
    [FORMATION_STEERED] = {"steered", "it has heard of a leader", UAVS_STATE, .type = UAVS_FLAG},
    [FORMATION_PRESENT] = {"present", "the formation that it is in, from 1; or 0", UAVS_STATE,
                           .type = UAVS_WHOLE},
    [FORMATION_SINCE] = {"since", "when it was first seen in that", UAVS_STATE, .unit = "s"},
    [FORMATION_SAMPLES] = {"samples", "of its error", UAVS_STATE, .type = UAVS_WHOLE},
    [FORMATION_SQUARES] = {"squares", "their sum of squares", UAVS_STATE, .unit = "m^2"},
    [FORMATION_WORST] = {"worst", "the greatest", UAVS_STATE, .unit = "m"},
    [FORMATION_POSITION] = {"position", "the true one, for the error alone", UAVS_INPUT,
                            .unit = "m", .width = 3},
};

static const struct uavs_metric metrics[] = {
    {"formation_error_m", .unit = "m", .worse = UAVS_IF_MORE,
     .help = "the root mean square of the members' distances from their places in a formation"},
    {"formation_error_max_m", .unit = "m", .help = "the greatest", .worse = UAVS_IF_MORE},
};

static void fork_errors(const struct uavs_self *self)
{
    for (int field = FORMATION_SAMPLES; field <= FORMATION_WORST; field++) {
        uavs_put(self, field, 0);
    }
}

static void measure(const struct uavs_batch *batch, double *values)
{
    double samples = 0, squares_m2 = 0, worst_m = 0;
    UAVS_EACH (self, batch) {
        samples += uavs_get(&self, FORMATION_SAMPLES);
        squares_m2 += uavs_get(&self, FORMATION_SQUARES);
        worst_m = uavs_max(worst_m, uavs_get(&self, FORMATION_WORST));
    }
    values[0] = samples > 0 ? sqrt(squares_m2 / samples) : NAN;
    values[1] = samples > 0 ? worst_m : NAN;
}

const struct uavs_kind uavs_formation_kind = {
    .name = "formation",
    .help = "the way that a member's formation faces, and the member's error in it",
    UAVS_FIELDS(fields),
    UAVS_METRICS(metrics),
    .internal = true,
    .world = "formation-judge",
    .fork = fork_errors,
    .measure = measure,
};

static enum uavs_status add_judge(struct uavs_builder *builder, struct uavs_where where)
{
    const struct uavs_graph *graph = &builder->model->graph;
    for (size_t i = 0; i < graph->nsystems; i++) {
        const struct uavs_system *system = graph->systems[i];
        if (system->nmodules > 0 && system->modules[0]->kind == &uavs_formation_judge_kind) {
            return UAVS_OK;
        }
    }
    struct uavs_system *enclosing = builder->system;
    const struct uavs_node bare = {.name = "formation", .where = where};
    struct uavs_module *judge;
    enum uavs_status status = uavs_build_world(builder, &uavs_formation_judge_kind, &bare, &judge);
    builder->system = enclosing;
    return status;
}

/* The swarm's formations, with a module for them if they are its first. */
static enum uavs_status find_formations(struct uavs_builder *builder, struct uavs_where where,
                                        struct uavs_module *plan, struct uavs_formations **all)
{
    struct uavs_plan *setup = uavs_plan_setup(plan, builder->arena);
    *all = setup && setup->formation ? (struct uavs_formations *)setup->formation->setup
                                     : uavs_arena_alloc(builder->arena, 1, sizeof **all);
    if (!setup || !*all) {
        return uavs_no_memory(builder->err);
    }
    if (setup->formation) {
        return UAVS_OK;
    }
    struct uavs_module *module;
    UAVS_TRY(add_judge(builder, where));
    UAVS_TRY(uavs_build_module(builder, plan->system, "formation", &uavs_formation_kind, where,
                               &module));
    (*all)->plan = plan;
    module->setup = *all;
    setup->formation = module;
    return uavs_wire_truth(builder, plan->system, "formation.position");
}

static enum uavs_status check(struct uavs_builder *builder, const struct uavs_node *node,
                              const struct uavs_value *values, const struct uavs_system *swarm)
{
    int shape = (int)values[SHAPE].number[0];
    bool stray_angle = values[ANGLE].given && shape != WEDGE;
    if (!uavs_spec_find(builder->spec, "swarm", swarm->name)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "only a swarm can fly in <formation>, and %s is none; remove it",
                         swarm->name);
    }
    if (stray_angle || (values[COLUMNS].given && shape != GRID)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<formation> takes %s only for a %s; remove it",
                         stray_angle ? "angle" : "columns", stray_angle ? "wedge" : "grid");
    }
    if (values[HEADING].given && values[TURN_RATE].given) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "a <formation> with a heading never turns; remove that, or turn-rate");
    }
    return UAVS_OK;
}

static enum uavs_status lay_out(struct uavs_builder *builder, const struct uavs_value *values,
                                size_t count, struct uavs_formation *formation)
{
    *formation = (struct uavs_formation){
        .places_m = uavs_arena_alloc(builder->arena, count, sizeof *formation->places_m),
        .nplaces = count,
        .ahead = uavs_towards(values[HEADING].number[0] * UAVS_DEGREE),
        .turn_rad_s = values[HEADING].given ? 0 : values[TURN_RATE].number[0] * UAVS_DEGREE,
        .warmup_s = values[WARMUP].number[0],
    };
    for (size_t i = 0; formation->places_m && i < count; i++) {
        formation->places_m[i] =
            uavs_scale(place_of(values, (double)i, (double)count), values[SPACING].number[0]);
    }
    return formation->places_m ? UAVS_OK : uavs_no_memory(builder->err);
}

enum uavs_status uavs_read_formation(struct uavs_builder *builder, const struct uavs_node *node,
                                     struct uavs_module *plan, struct uavs_plan *compiled,
                                     size_t first)
{
    struct uavs_value values[ATTRIBUTES];
    struct uavs_formations *all;
    UAVS_TRY(UAVS_READ(builder, node, attributes, values));
    UAVS_TRY(check(builder, node, values, plan->system));
    UAVS_TRY(find_formations(builder, node->where, plan, &all));
    struct uavs_formation *formation = UAVS_APPEND(builder->arena, all->list, all->count);
    UAVS_TRY(formation ? lay_out(builder, values, plan->system->count, formation)
                       : uavs_no_memory(builder->err));
    bool formed = false, used = false;
    struct uavs_plan_step *steps = compiled->steps;
    for (size_t i = first; i < compiled->nsteps; i++) {
        bool forms = steps[i].sets_place || steps[i].action == UAVS_FOLLOW;
        bool keeps = formed && (steps[i].action == UAVS_GOTO || steps[i].action == UAVS_HOLD);
        if (steps[i].formation == 0 && (forms || keeps)) {
            steps[i].formation = (int32_t)all->count;
        }
        formed = steps[i].formation == (int32_t)all->count;
        used |= formed;
    }
    return used ? UAVS_OK
                : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                            "nothing would take up this <formation>; put a <follow> or "
                            "a <goto> to a place in it");
}

const struct uavs_element uavs_formation_element = {
    .name = "formation",
    .help = "gives the members a shape to keep in its steps, in place of their starting grid",
    UAVS_FIELDS(attributes),
    .children = UAVS_STEPS,
};
