#include "twin/orders/illusion.h"

#include "telemetry/wire/messages.h"
#include "twin/live/station.h"
#include "twin/orders/surroundings.h"
#include "twin/sync.h"
#include "vehicle/heading.h"

enum { REACH_CM = 5000, NEAREST_CM = 1 };
#define CM_PER_M 100.0
#define SLAB_M 2.0

_Static_assert((int)UAVS_SECTORS == (int)UAVS_MAV_SECTORS, "a scan fills the message");

/* Without an attitude, the sectors count from north. */
static struct uavs_mavlink_frame scan_frame(const struct uavs_self *twin, uint8_t system)
{
    enum { FROM_NORTH = 0, FROM_NOSE = 12, AVOIDANCE_COMPONENT = 196 };
    const struct uavs_fleet *fleet = uavs_fleet_of(twin);
    struct uavs_self body = uavs_sibling(twin, fleet->body);
    const double *attitude = uavs_latest_report(twin)->attitude;
    bool is_oriented = !isnan(attitude[0]);
    struct uavs_scan scan = {uavs_get3(&body, fleet->body_position),
                             is_oriented ? uavs_heading_of(attitude) : 0,
                             .reach_m = REACH_CM / CM_PER_M, .slab_m = SLAB_M};
    uavs_scan_site(&scan, twin->state->graph->site);
    uavs_scan_bodies(&scan, twin->state, fleet->body);
    struct uavs_mav_obstacle_distance message = {
        .time_usec = (uint64_t)twin->state->now_ns / UAVS_NS_PER_US,
        .min_distance = NEAREST_CM,
        .max_distance = REACH_CM,
        .increment = (uint8_t)UAVS_SECTOR_DEG,
        .increment_f = (float)UAVS_SECTOR_DEG,
        .frame = is_oriented ? FROM_NOSE : FROM_NORTH,
    };
    for (size_t i = 0; i < UAVS_SECTORS; i++) {
        double range_cm = uavs_clamp(scan.ranges_m[i] * CM_PER_M, NEAREST_CM, REACH_CM + 1);
        message.distances[i] = (uint16_t)lrint(range_cm);
    }
    return uavs_mav_pack_obstacle_distance(system, AVOIDANCE_COMPONENT, &message);
}

/* The vehicles take turns over the period, so that no tick has much to do. */
static void tick(void *context, const struct uavs_live_view *view)
{
    const int64_t period_ns = UAVS_NS_PER_S / 10;
    int64_t tick_ns = view->model->graph.tick_ns;
    int64_t turns = period_ns > tick_ns ? period_ns / tick_ns : 1;
    (void)context;
    if (!view->live || !uavs_has_surroundings(&view->model->graph, view->fleet->body)) {
        return;
    }
    for (int64_t system = 1 + view->state->ticks % turns; system < UAVS_SYSTEM_IDS;
         system += turns) {
        struct uavs_live_row row;
        if (uavs_live_row(view, (int)system, &row) && !row.lost) {
            uavs_station_send(view, (int)system, scan_frame(&row.twin, (uint8_t)system));
        }
    }
}

struct uavs_live_hooks uavs_illusion_hooks(void)
{
    return (struct uavs_live_hooks){.tick = tick};
}
