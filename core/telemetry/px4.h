/* What PX4's topics mean. ulog.c finds them in a log. */
#ifndef UAVS_TELEMETRY_PX4_H
#define UAVS_TELEMETRY_PX4_H

#include "telemetry/autopilot.h"
#include "telemetry/topic.h"

enum uavs_px4_source { UAVS_PX4_LOCAL, UAVS_PX4_GLOBAL };

struct uavs_px4 {
    struct uavs_latest latest;
    bool has_position;
    double resets;                  /* the sum of the estimator's counters */
    struct uavs_geodetic reference; /* the zero of the local frame */
    struct uavs_geodetic waypoint;  /* the navigator's */
    int64_t controller_ns;          /* when the position controller last gave its setpoint */
    int mode;                       /* nav_state, or -1 */
    double mission_item;
    bool failsafe;
};

/* Each takes a struct uavs_px4. */
extern const struct uavs_topic uavs_px4_topics[];

enum uavs_status uavs_px4_start(struct uavs_px4 *px4, struct uavs_intake *intake);

#endif
