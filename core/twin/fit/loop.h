/* The response: how the closed loop of autopilot and airframe follows a commanded velocity,
 *
 *     lag a' + a = gain (command - v) + feed-forward
 *
 * Predictions, coasting and futures all move by uavs_loop_step. */
#ifndef UAVS_TWIN_FIT_LOOP_H
#define UAVS_TWIN_FIT_LOOP_H

#include "twin/fit/motion.h"
#include "twin/fit/regression.h"

#define UAVS_LOOP_STEP_S 0.04 /* the longest */

enum { LOOP_GAIN, LOOP_LAG, LOOP_FEED, LOOP_STIFFNESS };

#define UAVS_PRIOR_GAIN 2.0
#define UAVS_PRIOR_GAIN_DEVIATION 0.7
#define UAVS_PRIOR_LAG_S 0.2
#define UAVS_PRIOR_LAG_DEVIATION_S 0.08

struct uavs_loop {
    double gain_per_s, lag_s;
};

struct uavs_loop_fit {
    struct uavs_belief belief;
    double noise_variance;
};

void uavs_loop_begin(struct uavs_loop_fit *fit);

/* Learns from a vehicle in flight, if its log has velocity, attitude and a velocity setpoint. */
void uavs_loop_learn(struct uavs_loop_fit *fit, const struct uavs_motion *motion);

/* The fit's mean, kept to loops that are stable. */
struct uavs_loop uavs_loop_of(const struct uavs_loop_fit *fit);

static inline void uavs_loop_step(struct uavs_loop loop, struct uavs_kinematics *state,
                                  struct uavs_vec3 command_mps, struct uavs_vec3 feed_mps2,
                                  double dt_s)
{
    struct uavs_vec3 before_mps = state->velocity_mps;
    struct uavs_vec3 wanted =
        uavs_add_scaled(feed_mps2, uavs_sub(command_mps, before_mps), loop.gain_per_s);
    state->acceleration_mps2 =
        uavs_add_scaled(state->acceleration_mps2, uavs_sub(wanted, state->acceleration_mps2),
                        uavs_news_share(dt_s, loop.lag_s));
    state->velocity_mps = uavs_add_scaled(before_mps, state->acceleration_mps2, dt_s);
    state->position_m =
        uavs_add_scaled(state->position_m, uavs_add(before_mps, state->velocity_mps), dt_s / 2);
}

/* Where a steady command leads in `span_s`, which is a few seconds at most. */
struct uavs_kinematics uavs_loop_carry(struct uavs_loop loop, struct uavs_kinematics state,
                                       struct uavs_vec3 command_mps, double span_s);

#endif
