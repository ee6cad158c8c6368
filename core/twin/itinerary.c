#include "twin/itinerary.h"

#include <stdlib.h>

#include "autonomy/commands.h"
#include "autonomy/plan.h"
#include "telemetry/wire/command.h"
#include "twin/sync.h"

/* A log's mission as it stood at a report. Start from its track, and free `items`. */
struct mission {
    const struct uavs_track *track;
    const struct uavs_logged_item **items; /* by number */
    int size;
    size_t taken;             /* of the track's items */
    int clear_from, clear_to; /* the items from the one up to the other are known to lead on */
};

enum sequel { LEADS_ON, COMES_DOWN, UNTOLD };

static enum sequel sequel_of(const struct uavs_logged_item *item)
{
    switch (item ? item->command : UAVS_DO_JUMP) {
    case UAVS_DO_JUMP:
    case UAVS_DO_JUMP_TAG:
        return UNTOLD;
    case UAVS_NAV_RETURN_TO_LAUNCH:
    case UAVS_NAV_LAND:
    case UAVS_NAV_VTOL_LAND:
        return COMES_DOWN;
    default:
        return LEADS_ON;
    }
}

/* MAVLink numbers items in 16 bits. False when memory runs out. */
static bool make_room(struct mission *mission)
{
    for (size_t i = 0; i < mission->track->nitems; i++) {
        int number = mission->track->items[i].number;
        mission->size =
            number >= mission->size && number <= UINT16_MAX ? number + 1 : mission->size;
    }
    mission->items = calloc((size_t)mission->size + 1, sizeof *mission->items);
    return mission->items;
}

/* Reports must come in order of time, as the items do. */
static void advance(struct mission *mission, const struct uavs_report *report)
{
    const struct uavs_track *track = mission->track;
    while (mission->taken < track->nitems &&
           track->items[mission->taken].known_ns <= report->time_ns) {
        const struct uavs_logged_item *item = &track->items[mission->taken++];
        if (item->number >= 0 && item->number < mission->size) {
            mission->items[item->number] = item;
        }
        if (sequel_of(item) != LEADS_ON && item->number < mission->clear_to) {
            mission->clear_from = mission->clear_to = 0;
        }
    }
}

/* Some logs give each item only as it begins. A mission is whole if it comes down. */
static bool is_whole(struct mission *mission, const struct uavs_report *report)
{
    advance(mission, report);
    if (!(report->mission_item >= 0 && report->mission_item < mission->size)) {
        return false;
    }
    int number = (int)report->mission_item;
    if (number < mission->clear_from || number > mission->clear_to) {
        mission->clear_from = mission->clear_to = number;
    }
    while (sequel_of(mission->items[mission->clear_to]) == LEADS_ON) {
        mission->clear_to++;
    }
    return sequel_of(mission->items[mission->clear_to]) == COMES_DOWN;
}

const char *uavs_itinerary_summary(const struct uavs_fleet *fleet)
{
    bool missions = false, tracks = false;
    for (const struct uavs_twin *twin = fleet->twins; twin < fleet->twins + fleet->ntwins; twin++) {
        struct mission mission = {.track = twin->track};
        if (!make_room(&mission)) {
            return NULL;
        }
        const struct uavs_report *reports = twin->track->reports;
        for (size_t i = 0; i < twin->track->nreports; i++) {
            /* The first and last report of each item tell enough. */
            if (i > 0 && i + 1 < twin->track->nreports &&
                reports[i - 1].mission_item == reports[i].mission_item &&
                reports[i + 1].mission_item == reports[i].mission_item) {
                continue;
            }
            bool known = is_whole(&mission, &reports[i]);
            missions |= known;
            tracks |= !known;
        }
        free(mission.items);
    }
    return !missions ? "track" : tracks ? "mission and track" : "mission";
}

/* An autopilot's own cruising speed is no item, so the fastest of the mission so far stands in. */
static double cruise_mps(const struct uavs_track *track, const struct uavs_report *latest)
{
    const double usual_mps = 5, least_mps = 1;
    const int64_t span_ns = 2 * (int64_t)UAVS_NS_PER_S;
    double fastest_mps = 0;
    const struct uavs_report *to = latest;
    for (const struct uavs_report *from = latest;
         from > track->reports && !from->broken && isfinite(from[-1].mission_item);) {
        from--;
        if (to->time_ns - from->time_ns >= span_ns) {
            double way_m = uavs_level_length(uavs_sub(to->position_m, from->position_m));
            fastest_mps = uavs_max(fastest_mps, way_m / uavs_seconds(to->time_ns - from->time_ns));
            to = from;
        }
    }
    return fastest_mps >= least_mps ? fastest_mps : usual_mps;
}

struct writer {
    const struct uavs_self *twin;
    struct uavs_pace pace;
    int64_t first; /* step, or -1 */
};

static void add(struct writer *writer, struct uavs_plan_step step)
{
    step.pace = writer->pace;
    int64_t index = uavs_plan_add(writer->twin->state, uavs_fleet_of(writer->twin)->plan, &step, 1);
    writer->first = writer->first < 0 ? index : writer->first;
}

static void add_move(struct writer *writer, enum uavs_action action, struct uavs_vec3 at_m)
{
    struct uavs_plan_step step = {(int32_t)action,
                                  .sets_place = action == UAVS_GOTO && isfinite(at_m.x + at_m.y)};
    double height_m = at_m.z - uavs_get(writer->twin, SYNC_GROUND);
    step.sets_height = height_m > 0;
    step.at = (struct uavs_vec3){step.sets_place ? at_m.x : 0, step.sets_place ? at_m.y : 0,
                                 step.sets_height ? height_m : 0};
    add(writer, step);
}

static void add_hold(struct writer *writer, double duration_s)
{
    if (duration_s > 0) {
        add(writer, (struct uavs_plan_step){UAVS_HOLD, .duration_s = duration_s});
    }
}

static void change_speed(struct writer *writer, const struct uavs_logged_item *item)
{
    if (item->command == UAVS_DO_CHANGE_SPEED && item->params[1] > 0) {
        *(item->params[0] == UAVS_MAV_CLIMB_SPEED     ? &writer->pace.climb_mps
          : item->params[0] == UAVS_MAV_DESCENT_SPEED ? &writer->pace.descent_mps
                                                      : &writer->pace.speed_mps) = item->params[1];
    }
}

/* Tells whether the mission goes on after the item. */
static bool add_item(struct writer *writer, const struct uavs_logged_item *item)
{
    switch (item->command) {
    case UAVS_NAV_TAKEOFF:
    case UAVS_NAV_VTOL_TAKEOFF:
        add_move(writer, UAVS_TAKEOFF, item->at_m);
        return true;
    case UAVS_NAV_WAYPOINT:
    case UAVS_NAV_SPLINE_WAYPOINT:
    case UAVS_NAV_LOITER_TIME:
        add_move(writer, UAVS_GOTO, item->at_m);
        add_hold(writer, item->params[0]);
        return true;
    case UAVS_NAV_LOITER_TURNS:
    case UAVS_NAV_LOITER_TO_ALT:
    case UAVS_NAV_ARC_WAYPOINT:
    case UAVS_NAV_PAYLOAD_PLACE:
        add_move(writer, UAVS_GOTO, item->at_m);
        return true;
    case UAVS_NAV_DELAY:
        add_hold(writer, item->params[0]);
        return true;
    case UAVS_NAV_LOITER_UNLIM:
        add_move(writer, UAVS_GOTO, item->at_m);
        add(writer, (struct uavs_plan_step){UAVS_HOLD, .duration_s = UAVS_FOREVER});
        return false;
    case UAVS_NAV_RETURN_TO_LAUNCH:
        add(writer, (struct uavs_plan_step){.action = UAVS_GO_HOME});
        break;
    case UAVS_NAV_LAND:
    case UAVS_NAV_VTOL_LAND:
        add_move(writer, UAVS_GOTO, (struct uavs_vec3){item->at_m.x, item->at_m.y, NAN});
        break;
    default:
        change_speed(writer, item);
        return true;
    }
    add(writer, (struct uavs_plan_step){.action = UAVS_LAND});
    return false;
}

static void fly(const struct uavs_self *twin, const struct mission *mission,
                const struct uavs_report *report)
{
    struct writer writer = {twin, UAVS_USUAL_PACE, -1};
    writer.pace.speed_mps = cruise_mps(mission->track, report);
    int number = 0;
    for (; number < (int)report->mission_item; number++) {
        if (mission->items[number]) {
            change_speed(&writer, mission->items[number]);
        }
    }
    while (mission->items[number] && add_item(&writer, mission->items[number])) {
        number++;
    }
    add(&writer, (struct uavs_plan_step){.action = UAVS_END});
    if (!twin->state->failure[0]) {
        struct uavs_self plan = uavs_sibling(twin, uavs_fleet_of(twin)->plan);
        uavs_plan_replace(&plan, writer.first);
    }
}

bool uavs_itinerary_resume(const struct uavs_self *course, const struct uavs_self *twin)
{
    const struct uavs_report *report = uavs_latest_report(twin);
    struct mission mission = {.track = uavs_track_of(twin)};
    if (!make_room(&mission)) {
        uavs_state_fail(twin->state, "out of memory");
        return false;
    }
    bool known = is_whole(&mission, report);
    if (known) {
        uavs_note(course, "continue", "its mission, from item %.0f", report->mission_item);
        fly(twin, &mission, report);
    }
    free(mission.items);
    return known;
}
