/* The simple items of a QGroundControl plan. Over the versions their seven parameters have been
 * stored in three ways:
 *
 *     "param1": ... "param4": ..., "coordinate": [three]
 *     "params": [four], "coordinate": [three]
 *     "params": [seven] */
#include <limits.h>
#include <string.h>

#include "scenarios/qgc.h"

enum { ALL_PARAMS = 7 };

enum uavs_status uavs_qgc_number(const struct uavs_qgc *qgc, const json_t *object, const char *key,
                                 double min, double max, double *number)
{
    const json_t *member = json_object_get(object, key);
    *number = json_number_value(member);
    if (!member) {
        return uavs_qgc_fail(qgc, "\"%s\" is missing", key);
    }
    if (!json_is_number(member) || *number < min || *number > max) {
        return uavs_qgc_fail(qgc, "\"%s\" is not a number from %g to %g", key, min, max);
    }
    return UAVS_OK;
}

static enum uavs_status read_whole(const struct uavs_qgc *qgc, const json_t *object,
                                   const char *key, int *whole)
{
    double number;
    UAVS_TRY(uavs_qgc_number(qgc, object, key, 0, USHRT_MAX, &number));
    *whole = (int)number;
    return *whole == number ? UAVS_OK : uavs_qgc_fail(qgc, "\"%s\" is not a whole number", key);
}

bool uavs_qgc_param(const json_t *json, double *param)
{
    *param = json_is_number(json) ? json_number_value(json) : NAN;
    return !json || json_is_number(json) || json_is_null(json);
}

bool uavs_qgc_point(const json_t *array, struct uavs_geodetic *point)
{
    return json_array_size(array) >= 2 &&
           uavs_qgc_param(json_array_get(array, 0), &point->lat_deg) &&
           uavs_qgc_param(json_array_get(array, 1), &point->lon_deg) &&
           uavs_qgc_param(json_array_get(array, 2), &point->alt_m);
}

static enum uavs_status read_params(const struct uavs_qgc *qgc, const json_t *json,
                                    struct uavs_mission_item *item)
{
    static const char *const keys[UAVS_ITEM_PARAMS] = {"param1", "param2", "param3", "param4"};
    const json_t *params = json_object_get(json, "params");
    const json_t *coordinate = json_object_get(json, "coordinate");
    if (!coordinate && json_array_size(params) != ALL_PARAMS) {
        return uavs_qgc_fail(qgc, "\"params\" is not a list of %d values", ALL_PARAMS);
    }
    double numbers[ALL_PARAMS];
    for (size_t i = 0; i < ALL_PARAMS; i++) {
        bool by_key = !params && i < UAVS_ITEM_PARAMS;
        if (!uavs_qgc_param(by_key ? json_object_get(json, keys[i]) : json_array_get(params, i),
                            &numbers[i])) {
            return uavs_qgc_fail(qgc, "parameter %zu is neither a number nor null", i + 1);
        }
    }
    memcpy(item->param, numbers, sizeof item->param);
    const double *place = &numbers[UAVS_ITEM_PARAMS];
    item->point = (struct uavs_geodetic){place[0], place[1], place[2]};
    if (coordinate && !uavs_qgc_point(coordinate, &item->point)) {
        return uavs_qgc_fail(qgc, "\"%s\" is not [latitude, longitude, altitude]", "coordinate");
    }
    return UAVS_OK;
}

enum uavs_status uavs_qgc_simple_item(struct uavs_qgc *qgc, const json_t *json)
{
    const char *id_key = json_object_get(json, "doJumpId") ? "doJumpId" : "id";
    double id = json_number_value(json_object_get(json, id_key));
    qgc->number = id >= 1 && id <= USHRT_MAX ? (int)id : qgc->number;
    struct uavs_mission_item item = {.number = qgc->number};
    UAVS_TRY(read_whole(qgc, json, "command", &item.command));
    UAVS_TRY(read_whole(qgc, json, "frame", &item.frame));
    UAVS_TRY(read_params(qgc, json, &item));
    qgc->number++;
    return uavs_mission_add(qgc->mission, item, qgc->err);
}
