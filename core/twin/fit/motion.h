/* The state filter: velocity, acceleration and their recent past, from reports at any rate. */
#ifndef UAVS_TWIN_FIT_MOTION_H
#define UAVS_TWIN_FIT_MOTION_H

#include "telemetry/recording.h"

/* Reports further apart than this tell nothing of what lay between them. */
#define UAVS_LONGEST_GAP_S 2.5

struct uavs_kinematics {
    struct uavs_vec3 position_m, velocity_mps, acceleration_mps2;
};

/* A signal, and the same through one and two first-order lags. */
struct uavs_lagged {
    struct uavs_vec3 now, once, twice;
};

#define UAVS_BRIEF_S 0.25 /* the time constants of the lags */
#define UAVS_LONG_S 1.0

struct uavs_lagged_signal {
    double known; /* 1 if the last report gave it; else the rest is 0 */
    struct uavs_lagged brief, slow;
};

struct uavs_motion {
    double time_s;
    double step_s; /* since the report before, or 0 after a gap or a break */
    struct uavs_kinematics state;
    struct uavs_kinematics quick, calm; /* parabolas through the latest positions */
    double velocity_logged;             /* 1 or 0 */
    double cruise_mps;                  /* the highest level speed of late */
    struct uavs_vec3 haunt_m;           /* the mean position of late */
    struct uavs_lagged_signal velocity;
    struct uavs_lagged_signal
        lean; /* the level part of the thrust over the mass, by the attitude */
    struct uavs_lagged_signal heading; /* the level part of the forward axis */
    struct uavs_lagged_signal target_velocity;
    struct uavs_lagged_signal target_offset; /* from the position to its setpoint */
};

/* Takes in a report. Start from {0}, with `first` set. */
void uavs_motion_update(struct uavs_motion *motion, const struct uavs_report *report, bool first);

static inline bool uavs_is_known(struct uavs_vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static inline struct uavs_vec3 uavs_level(struct uavs_vec3 a)
{
    return (struct uavs_vec3){a.x, a.y, 0};
}

/* Shortened to `most`, if it is longer. */
static inline struct uavs_vec3 uavs_within(struct uavs_vec3 a, double most)
{
    double square = uavs_dot(a, a);
    return square > most * most ? uavs_scale(a, most / sqrt(square)) : a;
}

/* The rate of change of `once`, times the time constant. */
static inline struct uavs_vec3 uavs_rise(const struct uavs_lagged *lagged)
{
    return uavs_sub(lagged->now, lagged->once);
}

/* The same for `twice`: a band-pass. */
static inline struct uavs_vec3 uavs_earlier_rise(const struct uavs_lagged *lagged)
{
    return uavs_sub(lagged->once, lagged->twice);
}

/* The weight of `dt_s` of news in a mean that remembers for `memory_s`. */
static inline double uavs_news_share(double dt_s, double memory_s)
{
    return dt_s / (dt_s + memory_s);
}

#endif
