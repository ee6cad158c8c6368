/* Forecasts the command from the cues, by weights that the errors correct as the flight goes on. */
#ifndef UAVS_TWIN_FIT_FORECAST_H
#define UAVS_TWIN_FIT_FORECAST_H

#include "twin/fit/cues.h"
#include "twin/fit/loop.h"

/* A sphere of this many deviations holds 90% of a normal error: chi with 3 degrees of freedom. */
#define UAVS_DEVIATIONS_IN_RADIUS 2.5

/* What is expected after the last report. */
struct uavs_outlook {
    /* The steady command that leads to each prediction, less the present velocity. */
    struct uavs_vec3 change_mps[UAVS_HORIZONS];
    double spread[UAVS_HORIZONS]; /* each region's radius over its first guess */
};

enum { UAVS_LEVEL, UAVS_VERTICAL, UAVS_PLANES };
enum { UAVS_MOMENTS = 32 };

/* A prediction that waits for its outcomes. */
struct uavs_moment {
    double time_s;
    double judged; /* horizons so far */
    double span_s; /* of the flight that it stands for */
    double radius_m[UAVS_HORIZONS];
    struct uavs_kinematics state;
    struct uavs_cues cues;
    struct uavs_vec3 proposed_m[UAVS_HORIZONS]; /* the lead over constant velocity, unguarded */
    struct uavs_vec3 lead_m[UAVS_HORIZONS];     /* the same, as predicted */
};

/* Sums that fade with time, for one horizon and plane. */
struct uavs_cue_sums {
    double squares[UAVS_CUES * (UAVS_CUES + 1) / 2];
    double products[UAVS_CUES];
    /* Integrals over time, of the proposed lead squared, of its product with the true one, of its
     * error squared, and of 1. */
    double claimed, earned, missed, audited_s;
};

/* All doubles. Start from {0}. */
struct uavs_forecast {
    double begun, ended; /* counts of moments, which lie in a ring */
    double last_time_s;
    struct uavs_vec3 last_position_m;
    struct uavs_moment moments[UAVS_MOMENTS];
    struct uavs_cue_sums evidence[UAVS_HORIZONS][UAVS_PLANES];
};

/* What a forecast is made from. */
struct uavs_situation {
    const struct uavs_motion *motion;
    const struct uavs_drag *drag;
    struct uavs_loop loop;
    struct uavs_vec3 waypoint_m;
    bool flying;
};

/* Learns from the outcomes that the last report has brought, and renews the outlook. */
void uavs_forecast_renew(struct uavs_forecast *forecast, const struct uavs_situation *now,
                         struct uavs_outlook *outlook);

/* The state that is expected `ahead_s` after the last report, and its 90% radius. */
struct uavs_kinematics uavs_outlook_state(const struct uavs_outlook *outlook, struct uavs_loop loop,
                                          const struct uavs_motion *motion, double ahead_s);
double uavs_outlook_radius_m(const struct uavs_outlook *outlook, const struct uavs_motion *motion,
                             double ahead_s);

#endif
