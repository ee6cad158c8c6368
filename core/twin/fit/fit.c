/* Follows a log: the calls of twin/fit/response.h. */
#include "twin/fit/fit.h"

/* Gives an instance zeroed room in a pool, and keeps its place in `field`. */
static bool reserve(const struct uavs_self *self, int pool_index, int field, size_t bytes)
{
    struct uavs_pool *pool = uavs_pool_of(self->state, self->module, pool_index);
    size_t first = pool->count;
    if (uavs_get(self, field) < 0 && uavs_pool_extend(self->state, pool, bytes / sizeof(double))) {
        uavs_put(self, field, (double)first);
    }
    return uavs_get(self, field) >= 0;
}

static struct uavs_build build_of(const struct uavs_airframe *frame)
{
    const double least_thrust_to_weight = 1.2; /* it does fly, whatever it was matched with */
    const struct uavs_value *values = frame->values;
    struct uavs_build build = {
        .mass_kg = uavs_figure(frame, FRAME_MASS),
        .thrust_to_weight = uavs_max(frame->thrust_to_weight, least_thrust_to_weight),
        .tilt_tangent = uavs_tan(uavs_figure(frame, FRAME_MAX_TILT) * UAVS_DEGREE),
        .crash_mps = uavs_figure(frame, FRAME_CRASH_SPEED),
        .nrotors = (double)values[FRAME_ROTOR_X].count,
    };
    for (size_t r = 0; r < values[FRAME_ROTOR_X].count; r++) {
        build.levers[r] =
            (struct uavs_vec3){values[FRAME_ROTOR_X].number[r], values[FRAME_ROTOR_Y].number[r],
                               values[FRAME_ROTOR_SPIN].number[r]};
    }
    return build;
}

static struct uavs_effort effort_of(const struct uavs_fit *fit)
{
    const struct uavs_motion *motion = &fit->motion;
    struct uavs_vec3 air = uavs_sub(motion->state.velocity_mps, uavs_drag_wind_mps(&fit->drag));
    struct uavs_vec3 thrust = uavs_add_scaled(uavs_drag_mps2(&fit->drag, air),
                                              uavs_rise(&motion->velocity.slow), 1 / UAVS_LONG_S);
    thrust.z += UAVS_GRAVITY_MPS2;
    return (struct uavs_effort){fit->footing.flying * uavs_length(thrust) / UAVS_GRAVITY_MPS2, air};
}

/* What is parked stays, whatever its log gives for a velocity. What only seems to stand may be in a
 * hover, and is predicted like any other. */
static struct uavs_kinematics expect(const struct uavs_fit *fit, double ahead_s)
{
    if (fit->footing.parked != 0) {
        return (struct uavs_kinematics){.position_m = fit->motion.state.position_m};
    }
    return uavs_outlook_state(&fit->outlook, uavs_loop_of(&fit->loop), &fit->motion, ahead_s);
}

void uavs_fit_coast(const struct uavs_self *self, const struct uavs_fit *fit)
{
    double unheard_s = uavs_max(0, uavs_seconds(self->now_ns) - fit->motion.time_s);
    struct uavs_kinematics state = {.position_m = fit->motion.state.position_m};
    if (fit->footing.flying != 0) {
        state = expect(fit, unheard_s);
        state.position_m.z = uavs_max(state.position_m.z, uavs_get(self, FIT_GROUND));
    }
    uavs_fit_place(self, state.position_m, state.velocity_mps);
    uavs_put3(self, FIT_RESPONSE, state.acceleration_mps2);
    double level = uavs_power_level(&fit->power) -
                   uavs_get(self, FIT_POWER) * unheard_s / uavs_power_energy_j(&fit->power);
    level -= uavs_get(self, FIT_DEFICIT);
    uavs_put(self, FIT_LEVEL, uavs_clamp(level, 0, uavs_get(self, FIT_CHARGE_CAP)));
}

static void take_report(const struct uavs_self *self, struct uavs_fit *fit,
                        const struct uavs_report *report, bool first)
{
    double since_s = first ? 0 : uavs_max(0, uavs_seconds(report->time_ns) - fit->motion.time_s);
    uavs_motion_update(&fit->motion, report, first);
    uavs_footing_update(&fit->footing, report, &fit->motion,
                        uavs_power_is_idle(&fit->power, report));
    uavs_put(self, FIT_GROUNDED, fit->footing.flying == 0);
    uavs_put(self, FIT_GROUND, fit->footing.ground_m);
    if (fit->footing.flying != 0) {
        uavs_loop_learn(&fit->loop, &fit->motion);
        uavs_drag_learn(&fit->drag, &fit->motion);
    }
    struct uavs_effort effort = effort_of(fit);
    uavs_power_learn(&fit->power, report, effort, since_s);
    uavs_put(self, FIT_POWER, uavs_power_w(&fit->power, effort));
    memset(fit->outlook.change_mps, 0, sizeof fit->outlook.change_mps);

    const double *q = report->attitude;
    for (size_t i = 0; i < UAVS_COUNT(report->attitude) && isfinite(q[0] + q[1] + q[2] + q[3]);
         i++) {
        *uavs_at(self, FIT_ATTITUDE, i) = q[i];
    }
    struct uavs_self then = *self;
    then.now_ns = report->time_ns;
    uavs_fit_coast(&then, fit);
}

void uavs_response_begin(const struct uavs_self *self, const struct uavs_airframe *frame,
                         double battery_mah, const struct uavs_report *first)
{
    if (!reserve(self, FIT_POOL, FIT_RECORD, sizeof(struct uavs_fit))) {
        return;
    }
    struct uavs_fit *fit = uavs_fit_of(self);
    *fit = (struct uavs_fit){
        .build = build_of(frame), .outlook.spread = {1, 1, 1}, .innovation_variance = 1};
    uavs_footing_begin(&fit->footing, first);
    uavs_loop_begin(&fit->loop);
    uavs_drag_begin(&fit->drag, frame);
    uavs_power_begin(&fit->power, frame, battery_mah);
    uavs_future_limit_lift(self, &fit->build);
    take_report(self, fit, first, true);
}

struct uavs_innovation uavs_response_check(const struct uavs_self *self,
                                           const struct uavs_report *report)
{
    const struct uavs_fit *fit = uavs_fit_of(self);
    if (!fit) {
        return (struct uavs_innovation){0};
    }
    double ahead_s = uavs_max(0, uavs_seconds(report->time_ns) - fit->motion.time_s);
    struct uavs_kinematics expected = expect(fit, ahead_s);
    return (struct uavs_innovation){
        .position_m = uavs_sub(report->position_m, expected.position_m),
        .expected_m = sqrt(fit->innovation_variance) *
                      uavs_outlook_radius_m(&fit->outlook, &fit->motion, ahead_s),
    };
}

struct uavs_innovation uavs_response_sync(const struct uavs_self *self,
                                          const struct uavs_report *report)
{
    const double memory_s = 10, least_variance = 0.05, most_ratio = 10;
    struct uavs_innovation innovation = uavs_response_check(self, report);
    struct uavs_fit *fit = uavs_fit_of(self);
    if (!fit) {
        return innovation;
    }
    take_report(self, fit, report, false);
    double ratio = uavs_min(uavs_length(innovation.position_m) / innovation.expected_m, most_ratio);
    fit->innovation_variance *=
        1 + uavs_news_share(fit->motion.step_s, memory_s) * (ratio * ratio - 1);
    fit->innovation_variance = uavs_max(fit->innovation_variance, least_variance);
    return innovation;
}

void uavs_response_land(const struct uavs_self *self)
{
    struct uavs_fit *fit = uavs_fit_of(self);
    if (fit && fit->footing.flying != 0) {
        uavs_footing_land(&fit->footing, fit->motion.state.position_m.z);
        uavs_put(self, FIT_GROUNDED, true);
        uavs_put(self, FIT_GROUND, fit->footing.ground_m);
        uavs_put(self, FIT_POWER, uavs_power_w(&fit->power, effort_of(fit)));
        uavs_fit_coast(self, fit);
    }
}

void uavs_response_predict(const struct uavs_self *self, const struct uavs_report *report,
                           struct uavs_prediction predictions[UAVS_HORIZONS])
{
    struct uavs_fit *fit = uavs_fit_of(self);
    if (!fit || !reserve(self, FIT_FORECAST_POOL, FIT_FORECAST, sizeof(struct uavs_forecast))) {
        memset(predictions, 0, UAVS_HORIZONS * sizeof *predictions); /* the run has failed */
        return;
    }
    double *numbers = uavs_pool_records(uavs_pool_of(self->state, self->module, FIT_FORECAST_POOL));
    struct uavs_situation now = {&fit->motion, &fit->drag, uavs_loop_of(&fit->loop),
                                 report->waypoint_m, fit->footing.flying != 0};
    uavs_forecast_renew((struct uavs_forecast *)(numbers + (size_t)uavs_get(self, FIT_FORECAST)),
                        &now, &fit->outlook);
    for (size_t h = 0; h < UAVS_HORIZONS; h++) {
        double ahead_s = uavs_horizon_s(h);
        predictions[h] =
            (struct uavs_prediction){ahead_s, expect(fit, ahead_s).position_m,
                                     uavs_outlook_radius_m(&fit->outlook, now.motion, ahead_s)};
    }
}

double uavs_response_uncertainty_m(const struct uavs_self *self)
{
    const struct uavs_fit *fit = uavs_fit_of(self);
    if (!fit) {
        return 0;
    }
    double unheard_s = uavs_max(0, uavs_seconds(self->now_ns) - fit->motion.time_s);
    return uavs_outlook_radius_m(&fit->outlook, &fit->motion, unheard_s);
}
