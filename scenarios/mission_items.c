/* A mission's list of items, whatever format it came in. */
#include "scenarios/mavlink.h"
#include "scenarios/mission.h"

enum uavs_status uavs_mission_add(struct uavs_mission *mission, struct uavs_mission_item item,
                                  struct uavs_error *err)
{
    if (mission->nitems == UAVS_MOST_ITEMS) {
        return uavs_fail(err, UAVS_EINPUT, uavs_item_where(mission, &item),
                         "the mission has more than the %d items that MAVLink allows; split it",
                         UAVS_MOST_ITEMS);
    }
    struct uavs_mission_item *added = UAVS_APPEND(&mission->arena, mission->items, mission->nitems);
    if (!added) {
        return uavs_no_memory(err);
    }
    *added = item;
    return UAVS_OK;
}

void uavs_mission_free(struct uavs_mission *mission)
{
    uavs_arena_free(&mission->arena);
    *mission = (struct uavs_mission){0};
}

struct uavs_listing uavs_mission_listing(const struct uavs_mission *mission)
{
    struct uavs_listing listing = {0};
    struct uavs_geodetic first = {0};
    struct uavs_vec3 last_m = {0};
    for (size_t i = 0; i < mission->nitems; i++) {
        const struct uavs_mission_item *item = &mission->items[i];
        if (!uavs_command_of(item->command)->listed || !uavs_point_is_given(item->point)) {
            continue;
        }
        if (listing.waypoints++ == 0) {
            first = (struct uavs_geodetic){item->point.lat_deg, item->point.lon_deg, 0};
        }
        struct uavs_vec3 at_m = uavs_to_local(first, item->point);
        listing.length_m += uavs_level_length(uavs_sub(at_m, last_m));
        last_m = at_m;
    }
    return listing;
}
