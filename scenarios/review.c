#include "scenarios/review.h"

#include <limits.h>
#include <stdio.h>

#include "base/text.h"
#include "scenarios/mavlink.h"

#define LOWEST_M 0.1
#define HIGHEST_M 10e3
#define LONGEST_HOLD_S 86400.0

enum { MOST_NAMED = 5 }; /* items in one warning */

typedef bool item_test(const struct uavs_mission *mission, const struct uavs_mission_item *item,
                       int command);

static bool is_above_sea(const struct uavs_mission_item *item)
{
    return item->frame == UAVS_FRAME_GLOBAL || item->frame == UAVS_FRAME_GLOBAL_INT;
}

static bool is_above_terrain(const struct uavs_mission_item *item)
{
    return item->frame == UAVS_FRAME_TERRAIN || item->frame == UAVS_FRAME_TERRAIN_INT;
}

/* Old versions of QGroundControl gave a take-off the frame of a command without a place. */
static bool is_above_home(const struct uavs_mission_item *item)
{
    return item->frame == UAVS_FRAME_RELATIVE || item->frame == UAVS_FRAME_RELATIVE_INT ||
           item->frame == UAVS_FRAME_MISSION;
}

static double written_height_m(const struct uavs_mission *mission,
                               const struct uavs_mission_item *item)
{
    bool lands = item->command == UAVS_NAV_LAND || item->command == UAVS_NAV_VTOL_LAND;
    if (!uavs_command_of(item->command)->placed || lands ||
        (mission->ardupilot && item->point.alt_m == 0)) {
        return NAN;
    }
    return item->point.alt_m - (is_above_sea(item) ? mission->home.alt_m : 0);
}

double uavs_item_height_m(const struct uavs_mission *mission, const struct uavs_mission_item *item)
{
    double height_m = written_height_m(mission, item);
    return height_m < LOWEST_M ? UAVS_LOW_HEIGHT_M : height_m;
}

static bool has_command(const struct uavs_mission *mission, const struct uavs_mission_item *item,
                        int command)
{
    (void)mission;
    return item->command == command;
}

static bool follows_terrain(const struct uavs_mission *mission,
                            const struct uavs_mission_item *item, int command)
{
    (void)command;
    return is_above_terrain(item) && !isnan(written_height_m(mission, item));
}

static bool lacks_datum(const struct uavs_mission *mission, const struct uavs_mission_item *item,
                        int command)
{
    (void)command;
    return is_above_sea(item) && mission->home.alt_m == 0 && written_height_m(mission, item) > 0;
}

static bool is_grounded(const struct uavs_mission *mission, const struct uavs_mission_item *item,
                        int command)
{
    (void)command;
    return written_height_m(mission, item) < LOWEST_M;
}

static bool waits_for_clock(const struct uavs_mission *mission,
                            const struct uavs_mission_item *item, int command)
{
    return has_command(mission, item, command) && item->param[0] < 0;
}

/* One warning, at the first of the items that pass the test. */
static void warn_of(const struct uavs_mission *mission, item_test *test, int command,
                    const char *what, struct uavs_error *err)
{
    struct uavs_text numbers = {0};
    const struct uavs_mission_item *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < mission->nitems; i++) {
        const struct uavs_mission_item *item = &mission->items[i];
        if (test(mission, item, command) && count++ < MOST_NAMED) {
            uavs_text_printf(&numbers, "%s%d", first ? ", " : "", item->number);
            first = first ? first : item;
        }
    }
    if (count > MOST_NAMED) {
        uavs_text_printf(&numbers, " and %zu more", count - MOST_NAMED);
    }
    if (first) {
        uavs_warn(err, uavs_item_where(mission, first), "item%s %s: %s", count > 1 ? "s" : "",
                  uavs_text_of(&numbers), what);
    }
    uavs_text_free(&numbers);
}

static void warn_of_commands(const struct uavs_mission *mission, struct uavs_error *err)
{
    bool warned[USHRT_MAX + 1] = {0};
    for (size_t i = 0; i < mission->nitems && err->count < UAVS_MAX_MESSAGES / 2; i++) {
        int number = mission->items[i].command;
        const struct uavs_mission_command *command = uavs_command_of(number);
        if (command->exact || warned[number]) {
            continue;
        }
        warned[number] = true;
        char what[BUFSIZ];
        snprintf(what, sizeof what, "%s (command %d) is not modelled; it is %s%s",
                 command->name ? command->name : "an unknown action", number,
                 command->flown ? "flown as " : "left out", command->flown ? command->flown : "");
        warn_of(mission, has_command, number, what, err);
    }
}

static bool holds_for_param1(int command)
{
    return command == UAVS_NAV_WAYPOINT || command == UAVS_NAV_SPLINE_WAYPOINT ||
           command == UAVS_NAV_LOITER_TIME || command == UAVS_NAV_DELAY;
}

static enum uavs_status check_item(const struct uavs_mission *mission,
                                   const struct uavs_mission_item *item, struct uavs_error *err)
{
    struct uavs_where where = uavs_item_where(mission, item);
    double height_m = written_height_m(mission, item);
    bool has_place = uavs_command_of(item->command)->placed &&
                     (uavs_point_is_given(item->point) || !isnan(height_m));
    if (has_place && !is_above_sea(item) && !is_above_home(item) && !is_above_terrain(item)) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "item %d is in frame %d; use 3 (above home), 0 (above sea level) or 10 "
                         "(above terrain)",
                         item->number, item->frame);
    }
    if (height_m > HIGHEST_M) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "item %d is %g m above home; give metres, up to %g", item->number,
                         height_m, HIGHEST_M);
    }
    if (holds_for_param1(item->command) && item->param[0] > LONGEST_HOLD_S) {
        return uavs_fail(err, UAVS_EINPUT, where, "item %d waits for %g s; the limit is %g",
                         item->number, item->param[0], LONGEST_HOLD_S);
    }
    if (item->command == UAVS_DO_CHANGE_SPEED && item->param[1] > UAVS_FASTEST_MPS) {
        return uavs_fail(err, UAVS_EINPUT, where,
                         "item %d sets a speed of %g; give metres per second, up to %g",
                         item->number, item->param[1], UAVS_FASTEST_MPS);
    }
    return UAVS_OK;
}

enum uavs_status uavs_mission_review(const struct uavs_mission *mission, struct uavs_error *err)
{
    for (size_t i = 0; i < mission->nitems; i++) {
        UAVS_TRY(check_item(mission, &mission->items[i], err));
    }
    warn_of_commands(mission, err);
    warn_of(mission, waits_for_clock, UAVS_NAV_DELAY,
            "waiting for a time of day is not modelled; the delay is left out", err);
    warn_of(
        mission, follows_terrain, 0,
        "the altitude is above terrain, which a mission does not follow; it is taken as above home",
        err);
    warn_of(mission, lacks_datum, 0,
            "the altitude is above sea level, and home's is 0 or missing; give home's altitude "
            "unless it is at sea level",
            err);
    char what[BUFSIZ];
    snprintf(what, sizeof what,
             "the altitude is not above home, and the ground is flat; it is flown at %g m",
             UAVS_LOW_HEIGHT_M);
    warn_of(mission, is_grounded, 0, what, err);
    return UAVS_OK;
}
