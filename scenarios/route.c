/* Runs a mission's items as an autopilot would, and notes each step that the vehicle takes. */
#include "scenarios/route.h"

#include "scenarios/mavlink.h"
#include "scenarios/review.h"

/* ArduCopter turns on the spot at 20 degrees a second, its default CIRCLE_RATE. */
#define TURN_ON_SPOT_S 18.0
#define SAME_PLACE_M 0.1
#define WIDEST_CIRCLE_M 10e3

enum { MOST_STEPS = 50000, MOST_ITEMS_RUN = 10 * 1000 * 1000, CIRCLE_SIDES = 16 };

/* The parameters of DO_CHANGE_SPEED. */
enum { CLIMB_SPEED = 2, DESCENT_SPEED = 3, DEFAULT_SPEED = -2 };

/* All that decides which steps the next items give. */
struct flight {
    bool airborne;
    struct uavs_geodetic at;
    double speed_mps[UAVS_PACES];
    size_t counted_jumps;
};

struct progress {
    bool reached;
    const struct uavs_mission_item *target; /* of a jump, once it has been looked up */
    double jumps;
    bool spent;
    /* Of an endless jump, when it was last taken. */
    struct flight flight;
    size_t nsteps;
};

struct pilot {
    struct uavs_mission *mission;
    struct uavs_route *route;
    struct uavs_error *err;
    struct progress *progress; /* by item */
    const struct uavs_mission_item *item;
    size_t next;
    bool loops;
    struct flight flight;
};

static const struct uavs_geodetic unchanged = {NAN, NAN, NAN};

static struct uavs_where here(const struct pilot *pilot)
{
    return uavs_item_where(pilot->mission, pilot->item);
}

static void finish(struct pilot *pilot)
{
    pilot->next = pilot->mission->nitems;
}

static enum uavs_status too_long(const struct pilot *pilot)
{
    return uavs_fail(pilot->err, UAVS_EINPUT, here(pilot),
                     "item %d: with its jumps and turns the mission is longer than %d steps; lower "
                     "their counts, or give a jump the count -1 to repeat for ever",
                     pilot->item->number, MOST_STEPS);
}

static enum uavs_status add_step(struct pilot *pilot, enum uavs_route_action action,
                                 struct uavs_geodetic to, double hold_s)
{
    struct uavs_route *route = pilot->route;
    if (route->nsteps == MOST_STEPS) {
        return too_long(pilot);
    }
    struct uavs_route_step *step = UAVS_APPEND(&pilot->mission->arena, route->steps, route->nsteps);
    if (!step) {
        return uavs_no_memory(pilot->err);
    }
    *step = (struct uavs_route_step){pilot->item, action, to, .hold_s = hold_s};
    for (int pace = 0; pace < UAVS_PACES; pace++) {
        step->speed_mps[pace] = action == UAVS_ROUTE_HOLD ? NAN : pilot->flight.speed_mps[pace];
    }
    return UAVS_OK;
}

static enum uavs_status hold(struct pilot *pilot, double time_s)
{
    return time_s > 0 ? add_step(pilot, UAVS_ROUTE_HOLD, unchanged, time_s) : UAVS_OK;
}

static enum uavs_status take_off(struct pilot *pilot, double height_m)
{
    if (isnan(height_m)) {
        height_m = UAVS_LOW_HEIGHT_M;
        uavs_warn(pilot->err, here(pilot),
                  "item %d leaves the ground without an altitude; it is flown at %g m",
                  pilot->item->number, height_m);
    }
    pilot->flight.airborne = true;
    return add_step(pilot, UAVS_ROUTE_TAKEOFF, (struct uavs_geodetic){NAN, NAN, height_m}, NAN);
}

static enum uavs_status fly_to(struct pilot *pilot, struct uavs_geodetic point, double height_m)
{
    bool takes_off = !pilot->flight.airborne;
    if (takes_off) {
        UAVS_TRY(take_off(pilot, height_m));
    }
    struct uavs_geodetic to = {NAN, NAN, height_m};
    if (uavs_point_is_given(point)) {
        to.lat_deg = pilot->flight.at.lat_deg = point.lat_deg;
        to.lon_deg = pilot->flight.at.lon_deg = point.lon_deg;
    } else if (takes_off || isnan(height_m)) {
        return UAVS_OK;
    }
    return add_step(pilot, UAVS_ROUTE_GOTO, to, NAN);
}

/* ArduCopter climbs where it stands. PX4 does too, and then flies to the item's place. */
static enum uavs_status run_takeoff(struct pilot *pilot, double height_m)
{
    struct uavs_geodetic point = pilot->item->point;
    bool moves = !pilot->mission->ardupilot && uavs_point_is_given(point) &&
                 uavs_level_length(uavs_to_local(pilot->flight.at, point)) > SAME_PLACE_M;
    return fly_to(pilot, moves ? point : unchanged, height_m);
}

static enum uavs_status run_landing(struct pilot *pilot)
{
    if (uavs_point_is_given(pilot->item->point)) {
        UAVS_TRY(fly_to(pilot, pilot->item->point, NAN));
    }
    pilot->flight.airborne = false;
    return add_step(pilot, UAVS_ROUTE_LAND, unchanged, NAN);
}

/* Joins the circle at its nearest point. A positive radius is clockwise. */
static enum uavs_status run_turns(struct pilot *pilot, double height_m)
{
    const struct uavs_mission_item *item = pilot->item;
    double turns = item->param[0] > 0 ? item->param[0] : 0;
    double radius_m = uavs_clamp(item->param[2], -WIDEST_CIRCLE_M, WIDEST_CIRCLE_M);
    if (turns * CIRCLE_SIDES > MOST_STEPS) {
        return too_long(pilot);
    }
    if (!(fabs(item->param[2]) > SAME_PLACE_M)) {
        UAVS_TRY(fly_to(pilot, item->point, height_m));
        return hold(pilot, turns * TURN_ON_SPOT_S);
    }
    struct uavs_geodetic centre = uavs_point_is_given(item->point) ? item->point : pilot->flight.at;
    centre.alt_m = pilot->mission->home.alt_m;
    struct uavs_vec3 from_m = uavs_to_local(centre, pilot->flight.at);
    double entry = uavs_atan2(from_m.x, from_m.y);
    for (long side = 0; side <= lrint(turns * CIRCLE_SIDES); side++) {
        double share = (double)(side % CIRCLE_SIDES) / CIRCLE_SIDES;
        double bearing = entry + copysign(2 * UAVS_PI * share, radius_m);
        struct uavs_vec3 outwards = {uavs_sin(bearing), uavs_cos(bearing), 0};
        UAVS_TRY(fly_to(pilot, uavs_to_geodetic(centre, uavs_scale(outwards, fabs(radius_m))),
                        height_m));
    }
    return UAVS_OK;
}

static void change_speed(struct pilot *pilot)
{
    double type = pilot->item->param[0];
    double speed_mps = pilot->item->param[1];
    enum uavs_route_pace pace = type == CLIMB_SPEED     ? UAVS_PACE_CLIMB
                                : type == DESCENT_SPEED ? UAVS_PACE_DESCENT
                                                        : UAVS_PACE_LEVEL;
    if (speed_mps >= UAVS_SLOWEST_MPS) {
        pilot->flight.speed_mps[pace] = speed_mps;
    } else if (speed_mps == DEFAULT_SPEED) {
        pilot->flight.speed_mps[pace] = NAN;
    }
}

static bool same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool same_point(struct uavs_geodetic a, struct uavs_geodetic b)
{
    return same_number(a.lat_deg, b.lat_deg) && same_number(a.lon_deg, b.lon_deg) &&
           same_number(a.alt_m, b.alt_m);
}

static bool same_speeds(const double *a, const double *b)
{
    bool same = true;
    for (int pace = 0; pace < UAVS_PACES; pace++) {
        same &= same_number(a[pace], b[pace]);
    }
    return same;
}

static bool same_step(const struct uavs_route_step *a, const struct uavs_route_step *b)
{
    return a->item == b->item && a->action == b->action && same_point(a->to, b->to) &&
           same_speeds(a->speed_mps, b->speed_mps);
}

/* The steps from `start` on will come again and again. Where the steps before them are the same,
 * the loop can start sooner. */
static enum uavs_status close_loop(struct pilot *pilot, size_t start)
{
    struct uavs_route *route = pilot->route;
    finish(pilot);
    if (start == route->nsteps) {
        return add_step(pilot, UAVS_ROUTE_HOLD, unchanged, NAN);
    }
    while (start > 0 && same_step(&route->steps[start - 1], &route->steps[route->nsteps - 1])) {
        start--;
        route->nsteps--;
    }
    route->loop = start;
    pilot->loops = true;
    return UAVS_OK;
}

static enum uavs_status jump_for_ever(struct pilot *pilot, struct progress *progress)
{
    const struct flight *now = &pilot->flight;
    const struct flight *then = &progress->flight;
    if (progress->jumps++ > 0 && now->airborne == then->airborne &&
        now->counted_jumps == then->counted_jumps && same_speeds(now->speed_mps, then->speed_mps)) {
        return close_loop(pilot, progress->nsteps);
    }
    progress->flight = *now;
    progress->nsteps = pilot->route->nsteps;
    return UAVS_OK;
}

/* The items of a pattern share a number that is only a guess, so the last match is the best. */
static const struct uavs_mission_item *find_target(const struct pilot *pilot)
{
    const struct uavs_mission_item *jump = pilot->item;
    for (size_t i = pilot->mission->nitems; i-- > 0;) {
        const struct uavs_mission_item *item = &pilot->mission->items[i];
        if (jump->command == UAVS_DO_JUMP
                ? item->number == jump->param[0]
                : item->command == UAVS_JUMP_TAG && item->param[0] == jump->param[0]) {
            return item;
        }
    }
    return NULL;
}

/* A jump's count is for the whole flight, as in PX4, and in ArduPilot until 2025. */
static enum uavs_status run_jump(struct pilot *pilot, struct progress *progress)
{
    const struct uavs_mission_item *jump = pilot->item;
    double count = trunc(jump->param[1]);
    if (!(count < 0 || progress->jumps < count)) {
        if (progress->spent && count > 0) {
            uavs_warn(pilot->err, here(pilot),
                      "item %d is reached again after its count is used up, and is passed over; "
                      "newer ArduPilot counts afresh",
                      jump->number);
        }
        progress->spent = true;
        return UAVS_OK;
    }
    if (!progress->target && !(progress->target = find_target(pilot))) {
        return uavs_fail(pilot->err, UAVS_EINPUT, here(pilot),
                         "item %d jumps to %s %g, which the mission does not fly; name one that it "
                         "does",
                         jump->number, jump->command == UAVS_DO_JUMP ? "item" : "tag",
                         jump->param[0]);
    }
    pilot->next = (size_t)(progress->target - pilot->mission->items);
    if (count < 0) {
        return jump_for_ever(pilot, progress);
    }
    progress->jumps++;
    pilot->flight.counted_jumps++;
    return UAVS_OK;
}

static enum uavs_status run_item(struct pilot *pilot, struct progress *progress)
{
    const struct uavs_mission_item *item = pilot->item;
    double height_m = uavs_item_height_m(pilot->mission, item);
    switch (item->command) {
    case UAVS_NAV_WAYPOINT:
    case UAVS_NAV_SPLINE_WAYPOINT:
    case UAVS_NAV_LOITER_TIME:
        UAVS_TRY(fly_to(pilot, item->point, height_m));
        return hold(pilot, item->param[0]);
    case UAVS_NAV_LOITER_TO_ALT:
    case UAVS_NAV_ARC_WAYPOINT:
    case UAVS_NAV_PAYLOAD_PLACE:
        return fly_to(pilot, item->point, height_m);
    case UAVS_NAV_LOITER_UNLIM:
        finish(pilot);
        UAVS_TRY(fly_to(pilot, item->point, height_m));
        return add_step(pilot, UAVS_ROUTE_HOLD, unchanged, NAN);
    case UAVS_NAV_LOITER_TURNS:
        return run_turns(pilot, height_m);
    case UAVS_NAV_TAKEOFF:
    case UAVS_NAV_VTOL_TAKEOFF:
        return run_takeoff(pilot, height_m);
    case UAVS_NAV_LAND:
    case UAVS_NAV_VTOL_LAND:
        return run_landing(pilot);
    case UAVS_NAV_RETURN_TO_LAUNCH:
        finish(pilot);
        return add_step(pilot, UAVS_ROUTE_RETURN, unchanged, NAN);
    case UAVS_NAV_DELAY:
        return hold(pilot, item->param[0]);
    case UAVS_DO_CHANGE_SPEED:
        change_speed(pilot);
        return UAVS_OK;
    case UAVS_DO_JUMP:
    case UAVS_DO_JUMP_TAG:
        return run_jump(pilot, progress);
    default:
        return UAVS_OK;
    }
}

static void warn_of_unreached(const struct pilot *pilot)
{
    const struct uavs_mission_item *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < pilot->mission->nitems; i++) {
        const struct uavs_mission_item *item = &pilot->mission->items[i];
        if (!pilot->progress[i].reached && uavs_command_of(item->command)->placed) {
            first = first ? first : item;
            count++;
        }
    }
    if (first) {
        uavs_warn(pilot->err, uavs_item_where(pilot->mission, first),
                  "%zu waypoint%s, from item %d on, %s never reached; a return, an endless loiter "
                  "or a jump comes first",
                  count, count > 1 ? "s" : "", first->number, count > 1 ? "are" : "is");
    }
}

enum uavs_status uavs_route_make(struct uavs_route *route, struct uavs_mission *mission,
                                 struct uavs_error *err)
{
    *route = (struct uavs_route){.mission = mission};
    UAVS_TRY(uavs_mission_review(mission, err));
    struct pilot pilot = {
        .mission = mission,
        .route = route,
        .err = err,
        .progress = uavs_arena_alloc(&mission->arena, mission->nitems, sizeof *pilot.progress),
        .flight = {.at = mission->home, .speed_mps = {NAN, NAN, NAN}},
    };
    if (!pilot.progress) {
        return uavs_no_memory(err);
    }
    for (size_t run = 0; pilot.next < mission->nitems; run++) {
        struct progress *progress = &pilot.progress[pilot.next];
        progress->reached = true;
        pilot.item = &mission->items[pilot.next++];
        UAVS_TRY(run < MOST_ITEMS_RUN ? run_item(&pilot, progress) : too_long(&pilot));
    }
    if (route->nsteps == 0) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(mission->file),
                         "the mission has nothing to fly; add a take-off or a waypoint");
    }
    route->loop = pilot.loops ? route->loop : route->nsteps;
    warn_of_unreached(&pilot);
    return UAVS_OK;
}
