/* A member's progress is the distance that it has flown of its share of the circuit. */
#include "autonomy/tours/tour.h"

#include "autonomy/planner.h"
#include "autonomy/progress.h"
#include "autonomy/steps.h"
#include "autonomy/tours/handover.h"
#include "model/outline.h"

enum { POINTS = PACE_FIELDS, HEIGHT, STAGGER, SWATH, HEADING, MOST_FIELDS };
enum { TIMES = SWATH };

/* clang-format off */
#define TOUR_ROWS(points_help) \
    UAVS_PACE_ROWS, \
    [POINTS] = {"points", points_help ", as \"x y, x y, x y\"", .type = UAVS_TEXT, \
                .required = true}, \
    [HEIGHT] = {"height", "above the ground, kept within a tenth", .unit = "m", .required = true, \
                .min = 1, .max = UAVS_FARTHEST_M}, \
    [STAGGER] = {"stagger", "how much higher each member flies than the one before", .unit = "m", \
                 .fallback = "0", .max = 1e3}
/* clang-format on */

static const struct uavs_field cover_fields[] = {
    TOUR_ROWS("the area's corners"),
    [SWATH] = {"swath", "the width of ground that a vehicle covers", .unit = "m", .required = true,
               .min = 0.1, .max = UAVS_FARTHEST_M},
    [HEADING] = {"heading", "of the lanes, clockwise from north; by default the area's length",
                 .unit = "deg", .min = -360, .max = 360},
};

static const struct uavs_field patrol_fields[] = {
    TOUR_ROWS("the corners of the loop"),
    [TIMES] = {"times", "how often each member goes round; for ever without this",
               .type = UAVS_WHOLE, .min = 1, .max = UAVS_MOST_STEPS},
};

#define NEAR_M 1e-3

/* How far along a straight stretch a place is, or 0 if it is off it. */
static double progress_m(struct uavs_vec3 from_m, struct uavs_vec3 to_m, struct uavs_vec3 at_m)
{
    double behind_m = uavs_level_length(uavs_sub(at_m, from_m));
    double detour_m = behind_m + uavs_level_length(uavs_sub(to_m, at_m)) -
                      uavs_level_length(uavs_sub(to_m, from_m));
    return detour_m < NEAR_M ? behind_m : 0;
}

#define STRIDE_M 5.0 /* by which a member leaves out what its planner shuns */

/* The next goal on the way to a place: short of it, if `may_stop_short` and the place is shunned.
 * False if there is none. */
static bool find_goal(const struct uavs_self *plan, struct uavs_vec3 to_m, double height_m,
                      bool may_stop_short, struct uavs_vec3 *goal_m)
{
    const struct uavs_site *site = plan->state->graph->site;
    struct uavs_vec3 here_m = uavs_get3(plan, LEG_POSITION);
    *goal_m = uavs_contour_step(site, here_m, here_m, height_m);
    if (fabs(goal_m->z - here_m.z) > height_m / 10 && !uavs_planner_shuns(plan, *goal_m)) {
        return true;
    }
    *goal_m = uavs_contour_step(site, here_m, to_m, height_m);
    while (uavs_planner_shuns(plan, *goal_m)) {
        if (!may_stop_short) {
            *goal_m = uavs_contour_step(site, to_m, to_m, height_m);
            return !uavs_planner_shuns(plan, *goal_m);
        }
        struct uavs_vec3 way_m = uavs_sub(*goal_m, here_m);
        double share = 1 - STRIDE_M / uavs_level_length(way_m);
        if (share * uavs_level_length(way_m) < STRIDE_M / 2 || !isfinite(share)) {
            return false;
        }
        to_m = uavs_add(here_m, uavs_scale(way_m, share));
        *goal_m = uavs_contour_step(site, to_m, to_m, height_m);
    }
    return true;
}

enum going { JOINING, ON_LINE, FINISHED };

/* Goes on with a share, of which `flown_m` has been flown or left out. The way to where the vehicle
 * is counts too, if it `has_joined` the line and is still on that. */
static enum going fly_share(const struct uavs_self *plan, const struct uavs_tour *tour,
                            size_t share, double *flown_m, bool has_joined)
{
    const struct uavs_circuit *circuit = &tour->circuit;
    double first_m =
        uavs_circuit_length_m(circuit) * (double)share / (double)plan->module->system->count;
    double last_m = first_m + uavs_tour_share_m(tour);
    struct uavs_vec3 here_m = uavs_get3(plan, LEG_POSITION), goal_m;

    double along_m = first_m + *flown_m;
    double bend_m = uavs_min(uavs_circuit_next_bend_m(circuit, along_m), last_m);
    if (has_joined) {
        along_m += progress_m(uavs_circuit_place(circuit, along_m),
                              uavs_circuit_place(circuit, bend_m), here_m);
    }
    along_m = along_m > bend_m - NEAR_M ? bend_m : along_m;
    if (along_m == last_m) {
        *flown_m = uavs_tour_share_m(tour);
        return FINISHED;
    }

    struct uavs_vec3 to_m = uavs_circuit_place(circuit, along_m);
    bool on_line = uavs_level_length(uavs_sub(to_m, here_m)) < 2 * NEAR_M;
    if (on_line) {
        along_m = uavs_max(along_m, first_m + NEAR_M / 10); /* It has joined. */
        bend_m = uavs_min(uavs_circuit_next_bend_m(circuit, along_m), last_m);
        to_m = uavs_circuit_place(circuit, bend_m);
    }
    double height_m = tour->height_m + uavs_member(plan) * tour->stagger_m;
    bool found = find_goal(plan, to_m, height_m, on_line, &goal_m);
    *flown_m = along_m - first_m + (found ? 0 : STRIDE_M);
    if (found && !uavs_head_for(plan, goal_m)) {
        uavs_plan_give_up(plan);
    }
    return on_line ? ON_LINE : JOINING;
}

/* PLAN_HOLD_LEFT is the member's progress or, with handovers, whether it has joined its share. */
static bool pursue(const struct uavs_self *plan, const struct uavs_activity *activity, double dt_s)
{
    (void)dt_s;
    const struct uavs_plan *setup = plan->module->setup;
    double *kept = uavs_at(plan, PLAN_HOLD_LEFT, 0);
    if (!setup->handover || activity->type != &uavs_cover_activity) {
        return fly_share(plan, activity->setup, uavs_member(plan), kept, *kept > 0) == FINISHED;
    }
    struct uavs_stint stint = uavs_take_stint(plan, activity->setup);
    *kept = stint.flown_m && fly_share(plan, activity->setup, stint.share, stint.flown_m,
                                       *kept > 0 && !stint.is_new) == ON_LINE;
    return stint.is_over;
}

static enum uavs_status check_on_map(struct uavs_builder *builder, const struct uavs_node *node,
                                     struct uavs_ring outline)
{
    const struct uavs_site *site = builder->model->graph.site;
    for (size_t i = 0; i < outline.count; i++) {
        struct uavs_vec3 at_m = outline.corners_m[i];
        if (site && site->terrain && !uavs_terrain_covers(site->terrain, at_m.x, at_m.y)) {
            return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                             "<%s> has corner %zu, %g %g, off the map; move it", node->name, i + 1,
                             at_m.x, at_m.y);
        }
    }
    return UAVS_OK;
}

static enum uavs_status read_tour(struct uavs_builder *builder, const struct uavs_node *node,
                                  struct uavs_activity *activity, struct uavs_value *values,
                                  struct uavs_ring *outline)
{
    const struct uavs_element *element = activity->type->element;
    UAVS_TRY(uavs_read(builder, node, element->fields, element->nfields, values));
    UAVS_TRY(uavs_read_outline(builder, node, values[POINTS].text,
                               element == &uavs_cover_element ? 3 : 2, outline));
    UAVS_TRY(check_on_map(builder, node, *outline));
    struct uavs_tour *tour = uavs_arena_alloc(builder->arena, 1, sizeof *tour);
    if (!tour) {
        return uavs_no_memory(builder->err);
    }
    tour->height_m = values[HEIGHT].number[0];
    tour->stagger_m = values[STAGGER].number[0];
    activity->setup = tour;
    return UAVS_OK;
}

static enum uavs_status read_cover(struct uavs_builder *builder, const struct uavs_node *node,
                                   struct uavs_system *swarm, struct uavs_activity *activity)
{
    const double most_lanes = 1e5;
    struct uavs_value values[MOST_FIELDS];
    struct uavs_ring area;
    UAVS_TRY(read_tour(builder, node, activity, values, &area));
    struct uavs_tour *tour = (struct uavs_tour *)activity->setup;
    double swath_m = values[SWATH].number[0], heading = values[HEADING].number[0] * UAVS_DEGREE;
    struct uavs_vec3 direction = values[HEADING].given
                                     ? (struct uavs_vec3){uavs_sin(heading), uavs_cos(heading), 0}
                                     : uavs_lengthwise(area);
    if (uavs_width_across_m(area, direction) > most_lanes * swath_m) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<cover> would have more than %g lanes; widen its swath", most_lanes);
    }
    UAVS_TRY(uavs_build_coverage(builder, node, swarm, area, swath_m, &tour->patch));
    if (!uavs_circuit_add_lanes(&tour->circuit, builder->arena, area, direction, swath_m)) {
        return uavs_no_memory(builder->err);
    }
    tour->laps = 1 / (double)swarm->count;
    return UAVS_OK;
}

static enum uavs_status read_patrol(struct uavs_builder *builder, const struct uavs_node *node,
                                    struct uavs_system *swarm, struct uavs_activity *activity)
{
    (void)swarm;
    struct uavs_value values[MOST_FIELDS];
    struct uavs_ring loop;
    UAVS_TRY(read_tour(builder, node, activity, values, &loop));
    struct uavs_tour *tour = (struct uavs_tour *)activity->setup;
    for (size_t i = 0; i <= loop.count; i++) {
        if (!uavs_circuit_add(&tour->circuit, builder->arena, loop.corners_m[i % loop.count])) {
            return uavs_no_memory(builder->err);
        }
    }
    tour->laps = values[TIMES].given ? values[TIMES].number[0] : INFINITY;
    return uavs_circuit_length_m(&tour->circuit) >= 1
               ? UAVS_OK
               : uavs_fail(builder->err, UAVS_EINPUT, node->where,
                           "<patrol> is under 1 m long; move its points apart, or use <hold>");
}

const struct uavs_element uavs_cover_element = {
    .name = "cover",
    .help = "sweeps an area in lanes, of which each member flies an equal length",
    UAVS_FIELDS(cover_fields),
};

const struct uavs_element uavs_patrol_element = {
    .name = "patrol",
    .help = "flies round a loop, which the members join at even intervals",
    UAVS_FIELDS(patrol_fields),
};

const struct uavs_activity_type uavs_cover_activity = {&uavs_cover_element, read_cover, pursue};
const struct uavs_activity_type uavs_patrol_activity = {&uavs_patrol_element, read_patrol, pursue};
