#include "twin/landing.h"

/* Over the last half second or more, as far as the track is unbroken. */
static struct uavs_vec3 recent_velocity_mps(const struct uavs_track *track,
                                            const struct uavs_report *report)
{
    const struct uavs_report *from = report;
    while (from > track->reports && !from->broken &&
           report->time_ns - from->time_ns < UAVS_NS_PER_S / 2) {
        from--;
    }
    return from == report ? (struct uavs_vec3){0}
                          : uavs_scale(uavs_sub(report->position_m, from->position_m),
                                       1 / uavs_seconds(report->time_ns - from->time_ns));
}

bool uavs_is_aloft(const struct uavs_track *track, const struct uavs_report *report,
                   bool was_flying)
{
    const double drift_m = 3, moving_mps = 2;
    if (report->position_m.z - uavs_ground_m(track, report) <= drift_m) {
        return false;
    }
    struct uavs_vec3 velocity_mps = recent_velocity_mps(track, report);
    return (was_flying ? uavs_length(velocity_mps) : -velocity_mps.z) > moving_mps;
}

double uavs_impact_mps(const struct uavs_track *track, const struct uavs_report *report)
{
    const double above_m = 2;
    const int64_t recent_ns = 6 * (int64_t)UAVS_NS_PER_S; /* a touchdown takes a while to show */
    const struct uavs_report *high = report;
    while (high->position_m.z - report->position_m.z < above_m) {
        if (high == track->reports || high->broken || report->time_ns - high->time_ns > recent_ns) {
            return 0;
        }
        high--;
    }
    /* Over a gap, the vehicle may have slowed down unheard. */
    const int64_t gap_ns = 3 * (int64_t)UAVS_NS_PER_S / 2;
    return high[1].time_ns - high->time_ns > gap_ns ? 0 : -recent_velocity_mps(track, high).z;
}
