/* What the readers of a QGroundControl plan's simple and complex items share. */
#ifndef UAVS_SCENARIOS_QGC_H
#define UAVS_SCENARIOS_QGC_H

#include "base/json.h"
#include "scenarios/mission.h"

struct uavs_qgc {
    struct uavs_mission *mission;
    struct uavs_error *err;
    int number; /* of the item being read */
};

/* An error in the item being read. */
#define uavs_qgc_fail(qgc, format, ...)                                                      \
    uavs_fail((qgc)->err, UAVS_EINPUT, UAVS_IN_FILE((qgc)->mission->file),                   \
              "item %d: " format "; save the plan again with QGroundControl", (qgc)->number, \
              __VA_ARGS__)

/* The member `key` of an object, which must be a number from `min` to `max`. */
enum uavs_status uavs_qgc_number(const struct uavs_qgc *qgc, const json_t *object, const char *key,
                                 double min, double max, double *number);

/* JSON has no NaN, so QGroundControl writes null. That and NULL give NaN; false for all else that
 * is no number. */
bool uavs_qgc_param(const json_t *json, double *param);

/* Reads [latitude, longitude] or [latitude, longitude, altitude]. False for anything else. */
bool uavs_qgc_point(const json_t *array, struct uavs_geodetic *point);

enum uavs_status uavs_qgc_simple_item(struct uavs_qgc *qgc, const json_t *json);
enum uavs_status uavs_qgc_complex_item(struct uavs_qgc *qgc, const json_t *json);

#endif
