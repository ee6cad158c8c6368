#include "twin/fit/loop.h"

void uavs_loop_begin(struct uavs_loop_fit *fit)
{
    const double first_noise_mps2 = 0.1;
    *fit = (struct uavs_loop_fit){.noise_variance = first_noise_mps2 * first_noise_mps2};
    uavs_belief_assume(&fit->belief, LOOP_GAIN, UAVS_PRIOR_GAIN, UAVS_PRIOR_GAIN_DEVIATION);
    uavs_belief_assume(&fit->belief, LOOP_LAG, UAVS_PRIOR_LAG_S, UAVS_PRIOR_LAG_DEVIATION_S);
    uavs_belief_assume(&fit->belief, LOOP_FEED, 0.5, 0.5);
    uavs_belief_assume(&fit->belief, LOOP_STIFFNESS, 0, 1);
}

/* The rate of change of the band-passed signal. */
static struct uavs_vec3 band_rate(const struct uavs_lagged *lagged)
{
    return uavs_scale(uavs_sub(uavs_rise(lagged), uavs_earlier_rise(lagged)), 1 / UAVS_BRIEF_S);
}

/* The outcome is the lean, and not the acceleration, which gusts share in and would bias the gain
 * by. A band-pass takes out what the controller's integral holds. The feed-forward's share and the
 * stiffness in position are fitted only so that they do not pass for gain. */
void uavs_loop_learn(struct uavs_loop_fit *fit, const struct uavs_motion *motion)
{
    const double longest_step_s = 0.3; /* slower logs do not resolve the lag */
    const double correlation_s = 1, memory_s = 10, least_variance = 1e-4;
    double dt_s = motion->step_s;
    if (dt_s == 0 || dt_s > longest_step_s || motion->velocity_logged == 0 ||
        motion->lean.known == 0 || motion->target_velocity.known == 0) {
        return;
    }
    const struct uavs_vec3 terms[] = {
        [LOOP_GAIN] = uavs_sub(uavs_earlier_rise(&motion->target_velocity.brief),
                               uavs_earlier_rise(&motion->velocity.brief)),
        [LOOP_LAG] = uavs_scale(band_rate(&motion->lean.brief), -1),
        [LOOP_FEED] = band_rate(&motion->target_velocity.brief),
        [LOOP_STIFFNESS] = uavs_earlier_rise(&motion->target_offset.brief),
    };
    double east[UAVS_BELIEVED] = {0}, north[UAVS_BELIEVED] = {0};
    for (size_t i = 0; i < UAVS_COUNT(terms); i++) {
        east[i] = terms[i].x;
        north[i] = terms[i].y;
    }
    struct uavs_vec3 lean = uavs_earlier_rise(&motion->lean.brief);
    double variance = (fit->noise_variance + least_variance) * correlation_s / dt_s;
    struct uavs_vec3 miss = {0};
    miss.x = uavs_belief_observe(&fit->belief, east, lean.x, variance);
    miss.y = uavs_belief_observe(&fit->belief, north, lean.y, variance);
    fit->noise_variance +=
        uavs_news_share(dt_s, memory_s) * (uavs_dot(miss, miss) / 2 - fit->noise_variance);
}

struct uavs_loop uavs_loop_of(const struct uavs_loop_fit *fit)
{
    const double least_gain = 0.7, most_gain = 6, least_lag_s = 0.03;
    const double most_product = 1; /* of gain and lag: a damping ratio of 0.5 */
    double gain = uavs_clamp(fit->belief.mean[LOOP_GAIN], least_gain, most_gain);
    return (struct uavs_loop){
        gain, uavs_clamp(fit->belief.mean[LOOP_LAG], least_lag_s, most_product / gain)};
}

/* Where a state leads with no command. The response is linear, so it is all in `unit`: where a unit
 * of acceleration leads, along x, and a unit of velocity, along y. */
static struct uavs_kinematics follow(const struct uavs_kinematics *unit,
                                     const struct uavs_kinematics *from)
{
    struct uavs_vec3 a = from->acceleration_mps2, v = from->velocity_mps;
    return (struct uavs_kinematics){
        .position_m = uavs_add_scaled(uavs_add_scaled(from->position_m, a, unit->position_m.x), v,
                                      unit->position_m.y),
        .velocity_mps =
            uavs_add_scaled(uavs_scale(a, unit->velocity_mps.x), v, unit->velocity_mps.y),
        .acceleration_mps2 =
            uavs_add_scaled(uavs_scale(a, unit->acceleration_mps2.x), v, unit->acceleration_mps2.y),
    };
}

/* Takes the steps by repeated squaring, in the frame that moves with the command. */
struct uavs_kinematics uavs_loop_carry(struct uavs_loop loop, struct uavs_kinematics state,
                                       struct uavs_vec3 command_mps, double span_s)
{
    int steps = (int)ceil(span_s / UAVS_LOOP_STEP_S);
    if (steps <= 0) {
        return state;
    }
    struct uavs_kinematics unit = {.acceleration_mps2.x = 1, .velocity_mps.y = 1};
    uavs_loop_step(loop, &unit, (struct uavs_vec3){0}, (struct uavs_vec3){0}, span_s / steps);
    state.velocity_mps = uavs_sub(state.velocity_mps, command_mps);
    for (; steps > 1; steps /= 2) {
        if (steps % 2) {
            state = follow(&unit, &state);
        }
        unit = follow(&unit, &unit);
    }
    state = follow(&unit, &state);
    state.velocity_mps = uavs_add(state.velocity_mps, command_mps);
    state.position_m = uavs_add_scaled(state.position_m, command_mps, span_s);
    return state;
}
