/* What all parts of a steward see of its run, and tell of it. */
#include "twin/live/listener.h"
#include "twin/live/steward.h"

struct uavs_live_view uavs_steward_view(const struct uavs_live_steward *steward)
{
    struct uavs_live *live = steward->feed->live;
    return (struct uavs_live_view){live && live->wire ? live : NULL, steward->model, steward->fleet,
                                   steward->watch->state};
}

size_t uavs_first_line_from(const struct uavs_feed *feed, int64_t time_ns)
{
    size_t low = 0;
    for (size_t high = feed->nlines; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (feed->lines[middle].time_ns < time_ns) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void uavs_steward_tell(const struct uavs_live_steward *steward, const char *vehicle,
                       const char *kind, const char *detail)
{
    const struct uavs_observer *observer = &steward->watch->observer;
    if (observer->event) {
        observer->event(observer->context, steward->watch->state->now_ns, vehicle, kind, detail);
    }
}
