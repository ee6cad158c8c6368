#include "twin/fit/forecast.h"

#define SPACING_S 0.18 /* between the moments that are learned from */
#define MEMORY_S 300.0
#define GUARD_MEMORY_S 60.0
#define WEIGHT_DEVIATION 1.0 /* of each weight, from 0, before any outcome */
#define GUARD_PRIOR_S 10.0   /* the guard starts with this much flight's worth of trust */
#define MISS_RATE 0.1

/* The response is linear, so at one horizon it comes down to two numbers: the lead over constant
 * velocity for a unit change of command, and for a unit of present acceleration. */
struct reach {
    double command_s, acceleration_s2;
};

static struct reach reach_of(struct uavs_loop loop, size_t horizon)
{
    struct uavs_kinematics start = {.acceleration_mps2.y = 1};
    struct uavs_vec3 lead_m =
        uavs_loop_carry(loop, start, (struct uavs_vec3){1, 0, 0}, uavs_horizon_s(horizon))
            .position_m;
    return (struct reach){lead_m.x, lead_m.y};
}

static struct uavs_vec3 part(struct uavs_vec3 a, size_t plane)
{
    return plane == UAVS_LEVEL ? uavs_level(a) : (struct uavs_vec3){0, 0, a.z};
}

/* How lively the flight is, as an acceleration that errors grow with. */
static double stir_mps2(const struct uavs_motion *motion)
{
    const double calm_mps2 = 0.15, per_speed = 0.04, per_acceleration = 0.3;
    return calm_mps2 + per_speed * uavs_length(motion->state.velocity_mps) +
           per_acceleration * uavs_length(motion->state.acceleration_mps2);
}

static double prior_radius_m(double stir, size_t horizon)
{
    const double radii_s2[UAVS_HORIZONS] = {1, 3.5, 18};
    return stir * radii_s2[horizon];
}

/* `needed_mps` is the change of command that would have been right. */
static void gather(struct uavs_cue_sums *evidence, const struct uavs_moment *moment, size_t horizon,
                   struct uavs_vec3 needed_mps, size_t plane)
{
    double kept = 1 - uavs_news_share(moment->span_s, MEMORY_S);
    double *square = evidence->squares;
    for (size_t i = 0; i < UAVS_CUES; i++) {
        struct uavs_vec3 cue =
            uavs_scale(part(uavs_cue(&moment->cues, horizon, i), plane), moment->span_s);
        for (size_t j = 0; j <= i; j++, square++) {
            *square = kept * *square + uavs_dot(cue, uavs_cue(&moment->cues, horizon, j));
        }
        evidence->products[i] = kept * evidence->products[i] + uavs_dot(cue, needed_mps);
    }
}

static void audit(struct uavs_cue_sums *evidence, struct uavs_vec3 proposed_m,
                  struct uavs_vec3 lead_m, double span_s)
{
    struct uavs_vec3 miss_m = uavs_sub(lead_m, proposed_m);
    double kept = 1 - uavs_news_share(span_s, GUARD_MEMORY_S);
    evidence->claimed = kept * evidence->claimed + span_s * uavs_dot(proposed_m, proposed_m);
    evidence->earned = kept * evidence->earned + span_s * uavs_dot(proposed_m, lead_m);
    evidence->missed = kept * evidence->missed + span_s * uavs_dot(miss_m, miss_m);
    evidence->audited_s = kept * evidence->audited_s + span_s;
}

/* Adaptive conformal inference (Gibbs and Candes, 2021), on the logarithm of the radius. */
static double corrected_spread(double spread, bool missed, double span_s)
{
    const double rate_per_s = 0.08, least = 0.1, most = 10;
    return uavs_clamp(spread * (1 + rate_per_s * span_s * (missed - MISS_RATE)), least, most);
}

static void judge(struct uavs_forecast *forecast, const struct uavs_moment *moment, size_t horizon,
                  struct uavs_vec3 outcome_m, struct reach reach, double *spread)
{
    const struct uavs_kinematics *then = &moment->state;
    struct uavs_vec3 lead_m = uavs_add_scaled(uavs_sub(outcome_m, then->position_m),
                                              then->velocity_mps, -uavs_horizon_s(horizon));
    struct uavs_vec3 needed_mps =
        uavs_scale(uavs_add_scaled(lead_m, then->acceleration_mps2, -reach.acceleration_s2),
                   1 / reach.command_s);
    for (size_t plane = 0; plane < UAVS_PLANES; plane++) {
        struct uavs_cue_sums *evidence = &forecast->evidence[horizon][plane];
        gather(evidence, moment, horizon, needed_mps, plane);
        audit(evidence, part(moment->proposed_m[horizon], plane), part(lead_m, plane),
              moment->span_s);
    }
    double miss_m = uavs_length(uavs_sub(lead_m, moment->lead_m[horizon]));
    *spread = corrected_spread(*spread, miss_m > moment->radius_m[horizon], moment->span_s);
}

static struct uavs_moment *moment_at(struct uavs_forecast *forecast, size_t count)
{
    return &forecast->moments[count % UAVS_MOMENTS];
}

/* Judges each horizon that ended between the last two reports, by a line between those. */
static void learn(struct uavs_forecast *forecast, const struct uavs_motion *motion,
                  const struct reach reaches[UAVS_HORIZONS], double spread[UAVS_HORIZONS])
{
    struct uavs_vec3 step_m = uavs_sub(motion->state.position_m, forecast->last_position_m);
    for (size_t m = (size_t)forecast->ended; m < (size_t)forecast->begun; m++) {
        struct uavs_moment *moment = moment_at(forecast, m);
        for (size_t h = (size_t)moment->judged; h < UAVS_HORIZONS; h++) {
            double early_s = motion->time_s - (moment->time_s + uavs_horizon_s(h));
            if (early_s < 0) {
                break;
            }
            struct uavs_vec3 outcome_m =
                uavs_add_scaled(motion->state.position_m, step_m, -early_s / motion->step_s);
            judge(forecast, moment, h, outcome_m, reaches[h], &spread[h]);
            moment->judged++;
        }
        forecast->ended += moment->judged == UAVS_HORIZONS;
    }
}

/* The mean square of the proposals' errors in this flight, beginning from a typical one. */
static double error_variance_m2(const struct uavs_cue_sums *evidence, size_t horizon, size_t plane)
{
    const double typical_mps2[UAVS_PLANES] = {0.4, 0.2}, worth_s = 2;
    const double least_m2 = 1e-6;
    double typical_m = prior_radius_m(typical_mps2[plane], horizon);
    return least_m2 +
           (evidence->missed + worth_s * typical_m * typical_m) / (evidence->audited_s + worth_s);
}

/* Ridge regression, in both planes at once. Errors are alike for about a horizon, so each such span
 * counts as one. */
static struct uavs_vec3 propose(const struct uavs_cue_sums evidence[UAVS_PLANES],
                                const struct uavs_cues *cues, size_t horizon, struct reach reach)
{
    const struct uavs_cue_sums *level = &evidence[UAVS_LEVEL], *vertical = &evidence[UAVS_VERTICAL];
    uavs_pair triangle[UAVS_COUNT(level->squares)], weights[UAVS_CUES];
    double deviation_s = reach.command_s * WEIGHT_DEVIATION;
    uavs_pair ridge = uavs_horizon_s(horizon) / (deviation_s * deviation_s) *
                      (uavs_pair){error_variance_m2(level, horizon, UAVS_LEVEL),
                                  error_variance_m2(vertical, horizon, UAVS_VERTICAL)};
    for (size_t k = 0; k < UAVS_COUNT(triangle); k++) {
        triangle[k] = (uavs_pair){level->squares[k], vertical->squares[k]};
    }
    for (size_t i = 0; i < UAVS_CUES; i++) {
        triangle[i * (i + 1) / 2 + i] += ridge;
        weights[i] = (uavs_pair){level->products[i], vertical->products[i]};
    }
    uavs_solve_symmetric(UAVS_CUES, triangle, weights);
    struct uavs_vec3 change_mps = {0};
    for (size_t i = 0; i < UAVS_CUES; i++) {
        struct uavs_vec3 cue = uavs_cue(cues, horizon, i);
        change_mps.x += cue.x * weights[i][UAVS_LEVEL];
        change_mps.y += cue.y * weights[i][UAVS_LEVEL];
        change_mps.z += cue.z * weights[i][UAVS_VERTICAL];
    }
    return change_mps;
}

/* The share of a proposed lead that past ones have earned. At 0, velocity is constant. */
static double trust(const struct uavs_cue_sums *evidence, size_t horizon, size_t plane)
{
    double goodwill = GUARD_PRIOR_S * error_variance_m2(evidence, horizon, plane);
    return uavs_clamp((evidence->earned + goodwill) / (evidence->claimed + goodwill), 0, 1);
}

static struct uavs_vec3 forecast_change(const struct uavs_forecast *forecast,
                                        struct uavs_moment *moment, size_t horizon,
                                        struct reach reach)
{
    struct uavs_vec3 carried_m = uavs_scale(moment->state.acceleration_mps2, reach.acceleration_s2);
    const struct uavs_cue_sums *evidence = forecast->evidence[horizon];
    moment->proposed_m[horizon] = uavs_add_scaled(
        carried_m, propose(evidence, &moment->cues, horizon, reach), reach.command_s);
    for (size_t plane = 0; plane < UAVS_PLANES; plane++) {
        moment->lead_m[horizon] =
            uavs_add_scaled(moment->lead_m[horizon], part(moment->proposed_m[horizon], plane),
                            trust(&evidence[plane], horizon, plane));
    }
    return uavs_scale(uavs_sub(moment->lead_m[horizon], carried_m), 1 / reach.command_s);
}

static void remember(struct uavs_forecast *forecast, struct uavs_moment *moment)
{
    const double longest_span_s = 1;
    moment->span_s = SPACING_S;
    if (forecast->begun > forecast->ended) {
        double last_s = moment_at(forecast, (size_t)forecast->begun - 1)->time_s;
        moment->span_s = uavs_min(moment->time_s - last_s, longest_span_s);
    }
    if (moment->span_s >= SPACING_S) {
        *moment_at(forecast, (size_t)forecast->begun) = *moment;
        forecast->begun++;
    }
}

void uavs_forecast_renew(struct uavs_forecast *forecast, const struct uavs_situation *now,
                         struct uavs_outlook *outlook)
{
    const struct uavs_motion *motion = now->motion;
    struct reach reaches[UAVS_HORIZONS];
    for (size_t h = 0; h < UAVS_HORIZONS; h++) {
        reaches[h] = reach_of(now->loop, h);
    }
    if (motion->step_s > 0 && motion->time_s - forecast->last_time_s == motion->step_s) {
        learn(forecast, motion, reaches, outlook->spread);
    } else {
        forecast->ended = forecast->begun;
    }
    forecast->last_time_s = motion->time_s;
    forecast->last_position_m = motion->state.position_m;

    struct uavs_moment moment = {.time_s = motion->time_s, .state = motion->state};
    uavs_cues_read(&moment.cues, motion, now->drag, now->waypoint_m);
    for (size_t h = 0; h < UAVS_HORIZONS; h++) {
        outlook->change_mps[h] = forecast_change(forecast, &moment, h, reaches[h]);
        moment.radius_m[h] = uavs_outlook_radius_m(outlook, motion, uavs_horizon_s(h));
    }
    if (now->flying) {
        remember(forecast, &moment);
    }
}

/* The first horizon at or after `ahead_s`, or the last, and how far towards it that time is. */
static size_t bracket(double ahead_s, double *share)
{
    size_t horizon = 1;
    while (horizon + 1 < UAVS_HORIZONS && uavs_horizon_s(horizon) < ahead_s) {
        horizon++;
    }
    double from_s = uavs_horizon_s(horizon - 1);
    *share = uavs_clamp((ahead_s - from_s) / (uavs_horizon_s(horizon) - from_s), 0, 1);
    return horizon;
}

/* Past the last horizon nothing is known of the command, and the expected velocity fades. */
struct uavs_kinematics uavs_outlook_state(const struct uavs_outlook *outlook, struct uavs_loop loop,
                                          const struct uavs_motion *motion, double ahead_s)
{
    const double fading_s = 15;
    double share;
    size_t h = bracket(ahead_s, &share);
    struct uavs_vec3 command =
        uavs_add_scaled(motion->state.velocity_mps, outlook->change_mps[h - 1], 1 - share);
    command = uavs_add_scaled(command, outlook->change_mps[h], share);
    double beyond_s = ahead_s - uavs_horizon_s(UAVS_HORIZONS - 1);
    struct uavs_kinematics state =
        uavs_loop_carry(loop, motion->state, command, uavs_min(ahead_s, uavs_horizon_s(h)));
    if (beyond_s > 0) {
        double left = uavs_exp(-beyond_s / fading_s);
        state.position_m =
            uavs_add_scaled(state.position_m, state.velocity_mps, fading_s * (1 - left));
        state.velocity_mps = uavs_scale(state.velocity_mps, left);
        state.acceleration_mps2 = uavs_scale(state.velocity_mps, -1 / fading_s);
    }
    return state;
}

/* Past the last horizon the radius goes on growing as it did before it. */
double uavs_outlook_radius_m(const struct uavs_outlook *outlook, const struct uavs_motion *motion,
                             double ahead_s)
{
    const double fix_m = 0.05; /* what a report itself leaves open */
    double stir = stir_mps2(motion);
    double from_s = 0, from_m = fix_m;
    for (size_t h = 0;; h++) {
        double to_s = uavs_horizon_s(h);
        double to_m = uavs_max(from_m + fix_m, outlook->spread[h] * prior_radius_m(stir, h));
        if (ahead_s <= to_s || h + 1 == UAVS_HORIZONS) {
            return from_m + (to_m - from_m) * (ahead_s - from_s) / (to_s - from_s);
        }
        from_s = to_s;
        from_m = to_m;
    }
}
