#include "twin/surprise.h"

#include "twin/landing.h"
#include "twin/rules.h"
#include "worlds/geofence.h"
#include "worlds/obstacle.h"

enum { KNOTS = UAVS_HORIZONS + 1 };

/* Straight lines between places, at times from the present. */
struct path {
    double time_s[KNOTS];
    struct uavs_vec3 at_m[KNOTS];
};

struct pass {
    double time_s, distance_m;
};

/* Tells whether a sign that has just been seen is the first of an episode. */
static bool begins_episode(const struct uavs_self *twin, enum uavs_surprise surprise)
{
    /* A battery's reading rises and falls with the load, so its episodes lapse slowly. */
    const double quiet_s = surprise == UAVS_SURPRISE_BATTERY ? 60 : 5;
    double now_s = uavs_seconds(twin->now_ns);
    double *lapses_s = uavs_at(twin, SYNC_EPISODES, surprise);
    bool begins = now_s >= *lapses_s;
    *lapses_s = now_s + quiet_s;
    return begins;
}

/* A pilot's sharp turn also leaves the 90% region, so a miss alone is no fault. But hardly a pilot
 * drops a vehicle at half of gravity or lays it on its side. A climb that ends is no drop. */
static void look_for_fault(const struct uavs_self *twin, struct uavs_miss miss)
{
    const double dropped_m = 2.5, regions = 2, sinking_mps = 1, drained = 0.15;
    const int64_t at_once_ns = 5 * (int64_t)UAVS_NS_PER_S;
    const struct uavs_report *report = uavs_latest_report(twin);
    const struct uavs_report *before = report - 1;
    bool drops = miss.radius_m > 0 &&
                 -miss.error_m.z > uavs_max(dropped_m, regions * miss.radius_m) &&
                 -uavs_recent_velocity_mps(uavs_track_of(twin), report).z > sinking_mps;
    bool overturns = uavs_is_overturned(report);
    bool drains = before->battery - report->battery > drained &&
                  report->time_ns - before->time_ns < at_once_ns;
    if (!(drops || overturns || drains) || !begins_episode(twin, UAVS_SURPRISE_FAULT)) {
        return;
    }
    if (drops) {
        uavs_note(twin, "surprise", "fault: %.1f m below where it was predicted to be",
                  -miss.error_m.z);
    } else if (overturns) {
        uavs_note(twin, "surprise", "fault: tilted by %.0f degrees", uavs_tilt_deg(report));
    } else {
        uavs_note(twin, "surprise", "fault: the battery fell from %.0f%% to %.0f%%",
                  100 * before->battery, 100 * report->battery);
    }
}

void uavs_surprise_look_back(const struct uavs_self *twin, struct uavs_miss miss)
{
    const struct uavs_report *report = uavs_latest_report(twin);
    double reserve = uavs_rules_of(twin).reserve;
    if (uavs_is(twin, SYNC_GROUNDED)) {
        return;
    }
    if (uavs_is(twin, SYNC_REPORT) && !report->broken) {
        look_for_fault(twin, miss);
    }
    if (report->battery < reserve && begins_episode(twin, UAVS_SURPRISE_BATTERY)) {
        uavs_note(twin, "surprise", "battery: %.1f%% is under the reserve of %g%%",
                  100 * report->battery, 100 * reserve);
    }
}

/* Past its last knot, a path goes straight on. */
static struct uavs_vec3 along(const struct path *path, double time_s)
{
    size_t to = 1;
    while (to < KNOTS - 1 && path->time_s[to] < time_s) {
        to++;
    }
    double share = (time_s - path->time_s[to - 1]) / (path->time_s[to] - path->time_s[to - 1]);
    return uavs_add(path->at_m[to - 1],
                    uavs_scale(uavs_sub(path->at_m[to], path->at_m[to - 1]), share));
}

static struct pass closest_pass(const struct path *own, const struct path *other)
{
    struct uavs_vec3 from_m = uavs_sub(own->at_m[0], along(other, 0));
    struct pass closest = {0, uavs_length(from_m)};
    for (size_t k = 1; k < KNOTS; k++) {
        struct uavs_vec3 to_m = uavs_sub(own->at_m[k], along(other, own->time_s[k]));
        struct uavs_vec3 change_m = uavs_sub(to_m, from_m);
        double closing = -uavs_dot(from_m, change_m);
        double share = closing > 0 ? uavs_min(1, closing / uavs_dot(change_m, change_m)) : 0;
        double distance_m = uavs_length(uavs_add(from_m, uavs_scale(change_m, share)));
        if (distance_m < closest.distance_m) {
            double span_s = own->time_s[k] - own->time_s[k - 1];
            closest = (struct pass){own->time_s[k - 1] + share * span_s, distance_m};
        }
        from_m = to_m;
    }
    return closest;
}

/* The same entity's output called "velocity" beside the source of a body's position, or else 0. */
static struct uavs_vec3 velocity_of(const struct uavs_self *body, int position)
{
    const struct uavs_module *source = body->module->links[position].module;
    int field = uavs_field_find(source->kind->fields, source->kind->nfields, "velocity");
    if (field < 0 || source->kind->fields[field].role != UAVS_OUTPUT ||
        source->kind->fields[field].width != 3) {
        return (struct uavs_vec3){0};
    }
    struct uavs_self mover = uavs_sibling(body, source);
    return uavs_get3(&mover, field);
}

/* A twin that is heard has its own predictions. Anything else keeps its velocity. */
static struct path path_of(const struct uavs_fleet *fleet, const struct uavs_self *other,
                           const struct path *own)
{
    struct path path;
    struct uavs_self twin = uavs_sibling(other, fleet->sync);
    if (other->module == fleet->body && !uavs_is(&twin, SYNC_SILENT)) {
        const struct uavs_report *report = uavs_latest_report(&twin);
        for (int k = 0; k < KNOTS; k++) {
            path.time_s[k] = own->time_s[k] - uavs_seconds(other->now_ns - report->time_ns);
            path.at_m[k] = k ? uavs_get3(&twin, SYNC_PATH + k - 1) : report->position_m;
        }
        return path;
    }
    bool is_obstacle = other->module->kind == &uavs_obstacle_kind;
    struct uavs_vec3 at_m =
        uavs_get3(other, is_obstacle ? OBSTACLE_POSITION : fleet->body_position);
    struct uavs_vec3 velocity_mps =
        is_obstacle ? uavs_get3(other, OBSTACLE_MOTION) : velocity_of(other, fleet->body_position);
    for (size_t k = 0; k < KNOTS; k++) {
        path.time_s[k] = own->time_s[k];
        path.at_m[k] = uavs_add(at_m, uavs_scale(velocity_mps, own->time_s[k]));
    }
    return path;
}

/* Between centres. A lost twin's growth and an obstacle's size come on top of the margin. */
static double least_separation_m(const struct uavs_self *twin, const struct uavs_self *other,
                                 double separation_m)
{
    const struct uavs_fleet *fleet = uavs_fleet_of(twin);
    double own_m = uavs_get(twin, SYNC_RADIUS);
    bool is_obstacle = other->module->kind == &uavs_obstacle_kind;
    double radius_m = uavs_get(other, is_obstacle ? OBSTACLE_RADIUS : fleet->body_radius);
    struct uavs_self fellow = uavs_sibling(other, fleet->sync);
    double core_m = other->module == fleet->body ? uavs_get(&fellow, SYNC_RADIUS)
                    : is_obstacle                ? 0
                                                 : radius_m;
    double margin_m = separation_m > 0 ? separation_m : 2 * (own_m + core_m);
    return margin_m + radius_m - core_m;
}

/* Spares most pairs of a large fleet the comparison of their paths. `own_m` is how far the path
 * from `at_m` reaches, with its share of the separation. */
static bool is_out_of_reach(const struct uavs_fleet *fleet, const struct uavs_self *other,
                            struct uavs_vec3 at_m, double own_m)
{
    struct uavs_self fellow = uavs_sibling(other, fleet->sync);
    if (other->module != fleet->body || uavs_is(&fellow, SYNC_SILENT)) {
        return false;
    }
    /* The fellow's path is older than ours, and so is extended. */
    double reach_m = own_m + 2 * (uavs_get(&fellow, SYNC_REACH) + uavs_get(&fellow, SYNC_RADIUS));
    struct uavs_vec3 apart_m = uavs_sub(at_m, uavs_get3(&fellow, SYNC_POSITION));
    return uavs_dot(apart_m, apart_m) > reach_m * reach_m;
}

/* When a formation brakes or turns, the twin that is heard first predicts so before the others do.
 * So a pass that is still far off must be foreseen for a while. */
static bool is_confirmed(const struct uavs_self *twin, struct pass pass)
{
    const double imminent_s = 2;
    const int64_t lasting_ns = UAVS_NS_PER_S / 2;
    const struct uavs_report *first =
        &uavs_track_of(twin)->reports[(size_t)uavs_get(twin, SYNC_CLOSING)];
    return pass.time_s < imminent_s || twin->now_ns - first->time_ns >= lasting_ns;
}

/* Tells whether it foresees one. */
static bool look_for_conflict(const struct uavs_self *twin, const struct path *own)
{
    const struct uavs_fleet *fleet = uavs_fleet_of(twin);
    const struct uavs_module *world = fleet->body->world;
    double separation_m = uavs_rules_of(twin).separation_m;
    struct uavs_vec3 at_m = uavs_get3(twin, SYNC_POSITION);
    double reach_m =
        uavs_get(twin, SYNC_REACH) + uavs_max(separation_m, 2 * uavs_get(twin, SYNC_RADIUS));
    for (size_t i = 0; i < world->nchildren; i++) {
        struct uavs_batch others = uavs_batch_of(twin->state, world->children[i]);
        UAVS_EACH (other, &others) {
            if (other.lane == twin->lane || is_out_of_reach(fleet, &other, at_m, reach_m)) {
                continue;
            }
            double limit_m = least_separation_m(twin, &other, separation_m);
            struct path path = path_of(fleet, &other, own);
            struct pass pass = closest_pass(own, &path);
            if (pass.distance_m < limit_m) {
                if (is_confirmed(twin, pass) && begins_episode(twin, UAVS_SURPRISE_CONFLICT)) {
                    uavs_note(twin, "surprise", "conflict: %.2f m from %s in %.1f s",
                              pass.distance_m, uavs_entity_name(&other).text, pass.time_s);
                }
                return true;
            }
        }
    }
    return false;
}

static void look_for_fence(const struct uavs_self *twin, const struct path *own)
{
    enum { PLACES = 20 }; /* tried along the path, after the present one */
    if (!uavs_system_module(twin->module->system, "geofence")) {
        return;
    }
    for (int i = 0; i <= PLACES; i++) {
        double time_s = own->time_s[KNOTS - 1] * i / PLACES;
        const char *fence = uavs_geofence_broken(twin->module->system, along(own, time_s));
        if (fence) {
            if (begins_episode(twin, UAVS_SURPRISE_GEOFENCE)) {
                uavs_note(twin, "surprise", "geofence: it will break %s in %.1f s", fence, time_s);
            }
            return;
        }
    }
}

void uavs_surprise_look_ahead(const struct uavs_self *twin,
                              const struct uavs_prediction predictions[UAVS_HORIZONS])
{
    struct path own = {.at_m = {uavs_latest_report(twin)->position_m}};
    double reach_m = 0;
    for (int h = 0; h < UAVS_HORIZONS; h++) {
        own.time_s[h + 1] = predictions[h].horizon_s;
        own.at_m[h + 1] = predictions[h].position_m;
        uavs_put3(twin, SYNC_PATH + h, predictions[h].position_m);
        reach_m = uavs_max(reach_m, uavs_length(uavs_sub(own.at_m[h + 1], own.at_m[0])));
    }
    uavs_put(twin, SYNC_REACH, reach_m);
    bool flies = !uavs_is(twin, SYNC_GROUNDED);
    if (!flies || !look_for_conflict(twin, &own)) {
        uavs_put(twin, SYNC_CLOSING, uavs_get(twin, SYNC_REPORT) + 1);
    }
    if (flies) {
        look_for_fence(twin, &own);
    }
}
