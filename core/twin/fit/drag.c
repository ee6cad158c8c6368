#include "twin/fit/drag.h"

void uavs_drag_begin(struct uavs_drag *drag, const struct uavs_airframe *frame)
{
    const double least_prior_per_s = 0.1; /* an airframe may give no drag at all */
    const double trim_mps2 = 0.2;         /* about a degree */
    const double first_noise_mps2 = 0.3;
    double mass_kg = uavs_figure(frame, FRAME_MASS);
    double rotors = uavs_figure(frame, FRAME_ROTOR_DRAG) * frame->hover_speeds_rad_s / mass_kg;
    double body = uavs_figure(frame, FRAME_BODY_DRAG) * UAVS_DRAG_AIRSPEED_MPS / mass_kg;
    double rate = uavs_max(rotors + body, least_prior_per_s);
    *drag = (struct uavs_drag){.prior_per_s = rate,
                               .body_share = body / rate,
                               .noise_variance = first_noise_mps2 * first_noise_mps2};
    uavs_belief_assume(&drag->belief, DRAG_RATE, rate, UAVS_PRIOR_DRAG_SPREAD * rate);
    uavs_belief_assume(&drag->belief, DRAG_PUSH_EAST, 0, UAVS_PRIOR_WIND_MPS * rate);
    uavs_belief_assume(&drag->belief, DRAG_PUSH_NORTH, 0, UAVS_PRIOR_WIND_MPS * rate);
    uavs_belief_assume(&drag->belief, DRAG_TRIM_FORWARD, 0, trim_mps2);
    uavs_belief_assume(&drag->belief, DRAG_TRIM_LEFT, 0, trim_mps2);
}

double uavs_drag_per_s(const struct uavs_drag *drag)
{
    const double least_share = 0.25; /* of the prior; less would make any lean a gale */
    const double most_per_s = 3;
    return uavs_clamp(drag->belief.mean[DRAG_RATE], least_share * drag->prior_per_s, most_per_s);
}

struct uavs_vec3 uavs_drag_wind_mps(const struct uavs_drag *drag)
{
    const double most_mps = 25;
    const double *mean = drag->belief.mean;
    struct uavs_vec3 push = {mean[DRAG_PUSH_EAST], mean[DRAG_PUSH_NORTH], 0};
    return uavs_within(uavs_scale(push, 1 / uavs_drag_per_s(drag)), most_mps);
}

/* To first order, for the quotient of push and drag. */
double uavs_drag_wind_deviation_mps(const struct uavs_drag *drag, size_t push)
{
    const struct uavs_belief *belief = &drag->belief;
    double rate = uavs_drag_per_s(drag);
    double wind_mps = belief->mean[push] / rate;
    double variance = belief->covariance[push][push] -
                      2 * wind_mps * belief->covariance[push][DRAG_RATE] +
                      wind_mps * wind_mps * belief->covariance[DRAG_RATE][DRAG_RATE];
    return sqrt(uavs_max(0, variance)) / rate;
}

/* The drag at this airspeed over the stated one. */
static double growth(const struct uavs_drag *drag, struct uavs_vec3 air_mps)
{
    return 1 + drag->body_share * (uavs_length(air_mps) * (1 / UAVS_DRAG_AIRSPEED_MPS) - 1);
}

struct uavs_vec3 uavs_drag_mps2(const struct uavs_drag *drag, struct uavs_vec3 air_mps)
{
    return uavs_scale(air_mps, uavs_drag_per_s(drag) * growth(drag, air_mps));
}

struct uavs_vec3 uavs_drag_surplus_mps2(const struct uavs_drag *drag,
                                        const struct uavs_motion *motion)
{
    struct uavs_vec3 forward = motion->heading.slow.now;
    struct uavs_vec3 left = {-forward.y, forward.x, 0};
    struct uavs_vec3 air = uavs_sub(motion->state.velocity_mps, uavs_drag_wind_mps(drag));
    struct uavs_vec3 lean = uavs_sub(motion->lean.slow.now, uavs_drag_mps2(drag, air));
    lean = uavs_add_scaled(lean, forward, -drag->belief.mean[DRAG_TRIM_FORWARD]);
    return uavs_level(uavs_add_scaled(lean, left, -drag->belief.mean[DRAG_TRIM_LEFT]));
}

/* lean - acceleration = growth (drag velocity - push) + trim, with one lag on every term. */
void uavs_drag_learn(struct uavs_drag *drag, const struct uavs_motion *motion)
{
    const double wind_drift_mps = 0.1, drag_drift = 0.015; /* in a second */
    const double correlation_s = 3, memory_s = 10, least_variance = 1e-3;
    double dt_s = motion->step_s;
    if (dt_s == 0 || motion->lean.known == 0) {
        return;
    }
    double rate = uavs_drag_per_s(drag);
    uavs_belief_drift(&drag->belief, DRAG_RATE, drag_drift * rate, dt_s);
    uavs_belief_drift(&drag->belief, DRAG_PUSH_EAST, wind_drift_mps * rate, dt_s);
    uavs_belief_drift(&drag->belief, DRAG_PUSH_NORTH, wind_drift_mps * rate, dt_s);

    struct uavs_vec3 velocity = motion->velocity.slow.once;
    struct uavs_vec3 forward = motion->heading.slow.once;
    struct uavs_vec3 excess = uavs_add_scaled(motion->lean.slow.once,
                                              uavs_rise(&motion->velocity.slow), -1 / UAVS_LONG_S);
    double grown = growth(drag, uavs_sub(velocity, uavs_drag_wind_mps(drag)));
    const double east[UAVS_BELIEVED] = {grown * velocity.x, -grown, 0, forward.x, -forward.y};
    const double north[UAVS_BELIEVED] = {grown * velocity.y, 0, -grown, forward.y, forward.x};
    double variance = (drag->noise_variance + least_variance) * correlation_s / dt_s;
    struct uavs_vec3 miss = {0};
    miss.x = uavs_belief_observe(&drag->belief, east, excess.x, variance);
    miss.y = uavs_belief_observe(&drag->belief, north, excess.y, variance);
    drag->noise_variance +=
        uavs_news_share(dt_s, memory_s) * (uavs_dot(miss, miss) / 2 - drag->noise_variance);
}
