#include "scenarios/mission.h"

#include <string.h>
#include <strings.h>

#include "base/encoding.h"
#include "scenarios/mavlink.h"

/* Beyond this the flat world is no longer true to a few metres (base/geodesy.h). */
#define FARTHEST_M 100e3
#define HIGHEST_GROUND_M 9e3
#define FAR_FIRST_LEG_M 5e3

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

static enum uavs_status read_by_content(struct uavs_mission *mission, const char *bytes,
                                        size_t size, struct uavs_error *err)
{
    struct uavs_where where = UAVS_IN_FILE(mission->file);
    const char *text = uavs_decoded(&mission->arena, bytes, size);
    if (text) {
        const char *first = text + strspn(text, " \t\r\n");
        if (!*first) {
            return uavs_fail(err, UAVS_EINPUT, where, "the mission file is empty; save it again");
        }
        if (*first == '{' && first[1] != '\\') {
            return uavs_qgc_plan_read(mission, text, err);
        }
        if (*first == '#' || starts_with(first + (*first == '"'), "QGC")) {
            return uavs_wpl_read(mission, text, err);
        }
    }
    return uavs_fail(err, UAVS_EINPUT, where, "this is not a mission; %s",
                     uavs_format_remedy(bytes, size,
                                        "give a QGroundControl .plan, or a list of waypoints "
                                        "whose first line is QGC WPL 110"));
}

static bool has_place(const struct uavs_mission_item *item)
{
    return uavs_command_of(item->command)->placed && uavs_point_is_given(item->point);
}

static bool is_on_earth(struct uavs_geodetic point)
{
    return fabs(point.lat_deg) <= 90 && fabs(point.lon_deg) <= 180;
}

static double level_chord_m(struct uavs_geodetic a, struct uavs_geodetic b)
{
    a.alt_m = b.alt_m = 0;
    return uavs_chord_m(a, b);
}

/* An autopilot sets its own home, so ground stations may leave a zero or stale one in the file. */
static enum uavs_status settle_home(struct uavs_mission *mission, struct uavs_error *err)
{
    struct uavs_where where = UAVS_IN_FILE(mission->file);
    struct uavs_geodetic *home = &mission->home;
    home->alt_m = isnan(home->alt_m) ? 0 : home->alt_m;
    const struct uavs_mission_item *first = NULL;
    for (size_t i = 0; i < mission->nitems && !first; i++) {
        first = has_place(&mission->items[i]) ? &mission->items[i] : NULL;
    }
    if (fabs(home->alt_m) > HIGHEST_GROUND_M) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "home's altitude is %g; give metres above sea level, within %g",
                         home->alt_m, HIGHEST_GROUND_M);
    }
    bool given = uavs_point_is_given(*home);
    if (given && !is_on_earth(*home)) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "home is at latitude %g and longitude %g; give degrees, within 90 and 180",
                         home->lat_deg, home->lon_deg);
    }
    if (!given) {
        *home = (struct uavs_geodetic){.alt_m = home->alt_m};
    }
    if (first && is_on_earth(first->point) &&
        (!given || level_chord_m(*home, first->point) > FARTHEST_M)) {
        home->lat_deg = first->point.lat_deg;
        home->lon_deg = first->point.lon_deg;
        uavs_warn(err, where, "the mission has no home position%s; the flight starts below item %d",
                  given ? " near its waypoints" : "", first->number);
    }
    return UAVS_OK;
}

static enum uavs_status check_places(const struct uavs_mission *mission, struct uavs_error *err)
{
    bool first = true;
    for (size_t i = 0; i < mission->nitems; i++) {
        const struct uavs_mission_item *item = &mission->items[i];
        if (!has_place(item)) {
            continue;
        }
        struct uavs_where where = uavs_item_where(mission, item);
        struct uavs_geodetic point = item->point;
        if (!is_on_earth(point)) {
            return uavs_fail(err, UAVS_EINPUT, where,
                             "item %d is at latitude %g and longitude %g; give degrees, within 90 "
                             "and 180",
                             item->number, point.lat_deg, point.lon_deg);
        }
        double distance_m = level_chord_m(mission->home, point);
        if (distance_m > FARTHEST_M) {
            return uavs_fail(err, UAVS_EINPUT, where,
                             "item %d is %.0f km from home, and the limit is %.0f km; check its "
                             "coordinates and the mission's home position",
                             item->number, distance_m / 1e3, FARTHEST_M / 1e3);
        }
        if (first && distance_m > FAR_FIRST_LEG_M) {
            uavs_warn(err, where,
                      "the first waypoint is %.1f km from home, where the flight starts; check the "
                      "mission's home position",
                      distance_m / 1e3);
        }
        first = false;
    }
    return UAVS_OK;
}

enum uavs_status uavs_mission_read(struct uavs_mission *mission, const char *file,
                                   const char *bytes, size_t size, struct uavs_error *err)
{
    *mission = (struct uavs_mission){.file = file};
    UAVS_TRY(read_by_content(mission, bytes, size, err));
    UAVS_TRY(settle_home(mission, err));
    return check_places(mission, err);
}
