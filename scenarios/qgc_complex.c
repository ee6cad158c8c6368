/* A plan's complex items, as the simple items that QGroundControl would send for them. */
#include <string.h>
#include <strings.h>

#include "scenarios/mavlink.h"
#include "scenarios/pattern.h"
#include "scenarios/qgc.h"

#define WIDEST_M 100e3
#define HIGHEST_M 10e3
#define LEAST_SPACING_M 0.5

enum { LEAST_CORNERS = 3, MOST_CORNERS = 1000, MOST_LAYERS = 1000 };

/* The corners that a survey's "entryLocation" names. */
enum { TOP_LEFT, TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT };

/* An outline, in metres from its first corner. */
struct site {
    struct uavs_geodetic origin;
    struct uavs_polyline area;
    int frame;
};

static int frame_by(const json_t *object, const char *relative_key)
{
    return json_is_false(json_object_get(object, relative_key)) ? UAVS_FRAME_GLOBAL
                                                                : UAVS_FRAME_RELATIVE;
}

static enum uavs_status add(struct uavs_qgc *qgc, int command, int frame,
                            struct uavs_geodetic point)
{
    struct uavs_mission_item item = {
        .number = qgc->number, .command = command, .frame = frame, .point = point};
    return uavs_mission_add(qgc->mission, item, qgc->err);
}

static enum uavs_status add_waypoint(struct uavs_qgc *qgc, const struct site *site,
                                     struct uavs_vec3 at_m, double alt_m)
{
    struct uavs_geodetic point = uavs_to_geodetic(site->origin, at_m);
    point.alt_m = alt_m;
    return add(qgc, UAVS_NAV_WAYPOINT, site->frame, point);
}

static enum uavs_status read_outline(const struct uavs_qgc *qgc, const json_t *json,
                                     struct site *site)
{
    const json_t *polygon = json_object_get(json, "polygon");
    size_t count = json_array_size(polygon);
    if (count < LEAST_CORNERS || count > MOST_CORNERS) {
        return uavs_qgc_fail(qgc, "\"polygon\" is not a list of %d to %d corners", LEAST_CORNERS,
                             MOST_CORNERS);
    }
    struct uavs_vec3 *corners = uavs_arena_alloc(&qgc->mission->arena, count, sizeof *corners);
    if (!corners) {
        return uavs_no_memory(qgc->err);
    }
    site->area = (struct uavs_polyline){corners, count};
    for (size_t i = 0; i < count; i++) {
        struct uavs_geodetic corner = {0};
        bool is_point = uavs_qgc_point(json_array_get(polygon, i), &corner);
        corner.alt_m = 0;
        site->origin = i == 0 ? corner : site->origin;
        if (!is_point || !(uavs_chord_m(site->origin, corner) <= WIDEST_M)) {
            return uavs_qgc_fail(qgc, "corner %zu is not a [latitude, longitude] near the others",
                                 i + 1);
        }
        corners[i] = uavs_to_local(site->origin, corner);
    }
    return UAVS_OK;
}

/* Surveys before version 4 store only the grid's settings. */
static enum uavs_status read_old_survey(struct uavs_qgc *qgc, const json_t *json)
{
    const json_t *settings = json_object_get(json, "grid");
    struct site site = {.frame = frame_by(settings, "relativeAltitude")};
    const json_t *entry = json_object_get(settings, "entryLocation");
    double corner = entry ? json_number_value(entry) : TOP_RIGHT;
    struct uavs_survey_grid grid = {
        .from_last_line = corner == TOP_RIGHT || corner == BOTTOM_RIGHT,
        .from_far_end = corner == BOTTOM_LEFT || corner == BOTTOM_RIGHT,
        .crossed = json_is_true(json_object_get(json, "refly90Degrees")),
    };
    double alt_m;
    UAVS_TRY(read_outline(qgc, json, &site));
    UAVS_TRY(uavs_qgc_number(qgc, settings, "altitude", -HIGHEST_M, HIGHEST_M, &alt_m));
    UAVS_TRY(uavs_qgc_number(qgc, settings, "angle", -360, 360, &grid.angle_deg));
    UAVS_TRY(uavs_qgc_number(qgc, settings, "spacing", LEAST_SPACING_M, WIDEST_M, &grid.spacing_m));
    UAVS_TRY(uavs_qgc_number(qgc, settings, "turnAroundDistance", 0, WIDEST_M, &grid.turnaround_m));

    struct uavs_polyline path;
    if (!uavs_pattern_survey(&qgc->mission->arena, site.area, grid, &path)) {
        return uavs_no_memory(qgc->err);
    }
    for (size_t i = 0; i < path.count; i++) {
        UAVS_TRY(add_waypoint(qgc, &site, path.points[i], alt_m));
    }
    uavs_warn(qgc->err, UAVS_IN_FILE(qgc->mission->file),
              "item %d is a survey in an old layout, without waypoints; its lines are laid out "
              "from its outline, and its camera is not modelled",
              qgc->number);
    return UAVS_OK;
}

struct layers {
    double count;
    double first_m, step_m;
    double entrance_m; /* NaN before version 3, which flies straight to the first layer */
};

static enum uavs_status read_layers(const struct uavs_qgc *qgc, const json_t *json,
                                    struct layers *layers)
{
    const json_t *camera = json_object_get(json, "CameraCalc");
    UAVS_TRY(uavs_qgc_number(qgc, json, "Layers", 1, MOST_LAYERS, &layers->count));
    UAVS_TRY(
        uavs_qgc_number(qgc, camera, "AdjustedFootprintFrontal", 0, HIGHEST_M, &layers->step_m));
    if (!json_object_get(json, "EntranceAltitude")) {
        layers->entrance_m = NAN;
        return uavs_qgc_number(qgc, json, "Altitude", -HIGHEST_M, HIGHEST_M, &layers->first_m);
    }
    bool downwards = json_is_true(json_object_get(json, "StartFromTop"));
    const char *edge_key = downwards ? "StructureHeight" : "ScanBottomAlt";
    UAVS_TRY(uavs_qgc_number(qgc, json, edge_key, -HIGHEST_M, HIGHEST_M, &layers->first_m));
    layers->step_m *= downwards ? -1 : 1;
    layers->first_m += layers->step_m / 2;
    return uavs_qgc_number(qgc, json, "EntranceAltitude", -HIGHEST_M, HIGHEST_M,
                           &layers->entrance_m);
}

static enum uavs_status read_structure_scan(struct uavs_qgc *qgc, const json_t *json)
{
    struct site site = {.frame = frame_by(json, "altitudeRelative")};
    struct layers layers;
    double distance_m;
    UAVS_TRY(read_outline(qgc, json, &site));
    UAVS_TRY(read_layers(qgc, json, &layers));
    UAVS_TRY(uavs_qgc_number(qgc, json_object_get(json, "CameraCalc"), "DistanceToSurface", 0,
                             WIDEST_M, &distance_m));
    struct uavs_polyline lap;
    if (!uavs_pattern_around(&qgc->mission->arena, site.area, distance_m, &lap)) {
        return uavs_no_memory(qgc->err);
    }
    uavs_warn(qgc->err, UAVS_IN_FILE(qgc->mission->file),
              "item %d is a structure scan, whose camera and structure are not modelled; its path "
              "is flown",
              qgc->number);

    bool has_entrance = !isnan(layers.entrance_m);
    if (has_entrance) {
        UAVS_TRY(add_waypoint(qgc, &site, lap.points[0], layers.entrance_m));
    }
    for (int layer = 0; layer < (int)layers.count; layer++) {
        for (size_t i = 0; i <= lap.count; i++) {
            UAVS_TRY(add_waypoint(qgc, &site, lap.points[i < lap.count ? i : 0],
                                  layers.first_m + layer * layers.step_m));
        }
    }
    return has_entrance ? add_waypoint(qgc, &site, lap.points[0], layers.entrance_m) : UAVS_OK;
}

static enum uavs_status read_landing_pattern(struct uavs_qgc *qgc, const json_t *json)
{
    const json_t *start = json_object_get(json, "landingApproachCoordinate");
    struct uavs_geodetic approach;
    struct uavs_geodetic landing;
    if (!uavs_qgc_point(start ? start : json_object_get(json, "loiterCoordinate"), &approach) ||
        !uavs_qgc_point(json_object_get(json, "landCoordinate"), &landing)) {
        return uavs_qgc_fail(qgc, "the landing pattern lacks its approach or its \"%s\"",
                             "landCoordinate");
    }
    uavs_warn(qgc->err, UAVS_IN_FILE(qgc->mission->file),
              "item %d is a landing pattern, whose glide is not modelled; it is flown level from "
              "its approach, and then straight down",
              qgc->number);
    int frame =
        frame_by(json, json_object_get(json, "altitudesAreRelative") ? "altitudesAreRelative"
                                                                     : "loiterAltitudeRelative");
    UAVS_TRY(add(qgc, UAVS_NAV_LOITER_TO_ALT, frame, approach));
    return add(qgc, UAVS_NAV_LAND, frame, landing);
}

static enum uavs_status read_pattern(struct uavs_qgc *qgc, const json_t *json)
{
    const char *type = json_string_value(json_object_get(json, "complexItemType"));
    type = type ? type : "survey"; /* at first the only one */
    if (json_object_get(json, "grid")) {
        return read_old_survey(qgc, json);
    }
    if (strcasecmp(type, "StructureScan") == 0) {
        return read_structure_scan(qgc, json);
    }
    if (strcasestr(type, "LandingPattern")) {
        return read_landing_pattern(qgc, json);
    }
    return uavs_qgc_fail(qgc, "the \"%s\" pattern lists no waypoints under \"Items\"", type);
}

enum uavs_status uavs_qgc_complex_item(struct uavs_qgc *qgc, const json_t *json)
{
    const json_t *transects = json_object_get(json, "TransectStyleComplexItem");
    const json_t *items = json_object_get(transects, "Items");
    if (json_array_size(items) == 0) {
        UAVS_TRY(read_pattern(qgc, json));
        qgc->number++;
    }
    for (size_t i = 0; i < json_array_size(items); i++) {
        UAVS_TRY(uavs_qgc_simple_item(qgc, json_array_get(items, i)));
    }
    return UAVS_OK;
}
