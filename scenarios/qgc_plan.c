/* QGroundControl's JSON. A .plan wraps a mission, which the older .mission files hold alone. */
#include <string.h>

#include "base/text.h"
#include "scenarios/qgc.h"

enum { ARDUPILOT = 3 /* MAV_AUTOPILOT */, NEWEST_PLAN = 1, NEWEST_MISSION = 2 };

/* The MAV_TYPE of a generic vehicle, and of each rotorcraft. */
static const char rotorcraft[] = "0 2 3 4 13 14 15 29 35 43";

static double id_of(const json_t *item)
{
    return json_number_value(json_object_get(item, "id"));
}

/* Version 1 keeps the complex items in a list of their own, and ids give the order. */
static enum uavs_status read_items(struct uavs_qgc *qgc, const json_t *items, const json_t *apart)
{
    size_t next_apart = 0;
    for (size_t i = 0; i <= json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        while (next_apart < json_array_size(apart) &&
               (!item || id_of(json_array_get(apart, next_apart)) < id_of(item))) {
            UAVS_TRY(uavs_qgc_complex_item(qgc, json_array_get(apart, next_apart++)));
        }
        if (json_object_get(item, "complexItemType") || json_object_get(item, "polygon")) {
            UAVS_TRY(uavs_qgc_complex_item(qgc, item));
        } else if (item) {
            UAVS_TRY(uavs_qgc_simple_item(qgc, item));
        }
    }
    return UAVS_OK;
}

static enum uavs_status read_settings(struct uavs_mission *mission, const json_t *json,
                                      struct uavs_error *err)
{
    struct uavs_where where = UAVS_IN_FILE(mission->file);
    const json_t *firmware = json_object_get(json, "firmwareType");
    firmware = firmware ? firmware : json_object_get(json, "MAV_AUTOPILOT");
    mission->ardupilot = json_number_value(firmware) == ARDUPILOT;

    const json_t *home = json_object_get(json, "plannedHomePosition");
    home = json_is_object(home) ? json_object_get(home, "coordinate") : home;
    if (home && !json_is_null(home) && !uavs_qgc_point(home, &mission->home)) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "cannot read \"plannedHomePosition\"; write [latitude, longitude, "
                         "altitude], as numbers");
    }
    if (!uavs_qgc_param(json_object_get(json, "hoverSpeed"), &mission->speed_mps) ||
        mission->speed_mps > UAVS_FASTEST_MPS) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "cannot use \"hoverSpeed\"; write a number of metres per second, up to %g",
                         UAVS_FASTEST_MPS);
    }
    mission->speed_mps = mission->speed_mps >= UAVS_SLOWEST_MPS ? mission->speed_mps : 0;

    struct uavs_digits type = uavs_digits(json_number_value(json_object_get(json, "vehicleType")));
    if (uavs_words_find(rotorcraft, type.text) < 0) {
        uavs_warn(err, where,
                  "the plan is for vehicle type %s, which is not modelled; a multirotor flies it, "
                  "at the hover speed",
                  type.text);
    }
    return UAVS_OK;
}

static void note_extras(struct uavs_mission *mission, const json_t *plan, struct uavs_where where,
                        struct uavs_error *err)
{
    const json_t *fence = json_object_get(plan, "geoFence");
    mission->has_fence = json_array_size(json_object_get(fence, "polygons")) > 0 ||
                         json_array_size(json_object_get(fence, "circles")) > 0 ||
                         json_array_size(json_object_get(fence, "polygon")) > 0;
    if (json_array_size(json_object_get(json_object_get(plan, "rallyPoints"), "points")) > 0) {
        uavs_warn(err, where, "the rally points are not modelled; a return flies home");
    }
}

static enum uavs_status read_plan(struct uavs_mission *mission, const json_t *plan,
                                  struct uavs_error *err)
{
    struct uavs_where where = UAVS_IN_FILE(mission->file);
    const json_t *wrapped = json_object_get(plan, "mission");
    const json_t *json = wrapped ? wrapped : plan;
    const json_t *items = json_object_get(json, "items");
    if (!json_is_array(items)) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "this JSON holds no \"mission\" with a list of \"items\"; give a .plan as "
                         "QGroundControl saves it");
    }
    if (json_number_value(json_object_get(json, "version")) > NEWEST_MISSION ||
        (wrapped && json_number_value(json_object_get(plan, "version")) > NEWEST_PLAN)) {
        uavs_warn(err, where,
                  "the file is newer than plan version %d with mission version %d, and is read as "
                  "if it were that; check the result",
                  NEWEST_PLAN, NEWEST_MISSION);
    }
    UAVS_TRY(read_settings(mission, json, err));
    note_extras(mission, plan, where, err);
    struct uavs_qgc qgc = {.mission = mission, .err = err, .number = 1};
    return read_items(&qgc, items, json_object_get(json, "complexItems"));
}

enum uavs_status uavs_qgc_plan_read(struct uavs_mission *mission, const char *text,
                                    struct uavs_error *err)
{
    struct uavs_json_text json = {mission->file, text,
                                  .remedy = "mend it, or save the plan again with QGroundControl"};
    json_t *plan;
    UAVS_TRY(uavs_json_take(&json, 0, &plan, err));
    enum uavs_status status = read_plan(mission, plan, err);
    json_decref(plan);
    return status;
}
