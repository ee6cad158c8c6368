/* The fitted values, as they are reported. */
#include "twin/fit/fit.h"

/* Data weigh more than the prior once they have halved its variance. */
static bool is_narrowed(double deviation, double prior_deviation)
{
    return 2 * deviation * deviation < prior_deviation * prior_deviation;
}

static struct uavs_fitted_value believed(const char *name, const char *unit, double value,
                                         double deviation, double prior_deviation)
{
    return (struct uavs_fitted_value){name, unit, value, deviation,
                                      is_narrowed(deviation, prior_deviation)};
}

/* A value that had to be held within bounds is not what the log said. */
static struct uavs_fitted_value bounded(const char *name, const char *unit, double value,
                                        const struct uavs_belief *belief, size_t which,
                                        double prior_deviation)
{
    double deviation =
        value == belief->mean[which] ? uavs_belief_deviation(belief, which) : prior_deviation;
    return believed(name, unit, value, deviation, prior_deviation);
}

static struct uavs_fitted_value wind(const char *name, const struct uavs_drag *drag, size_t push)
{
    struct uavs_vec3 wind_mps = uavs_drag_wind_mps(drag);
    return believed(name, "m/s", push == DRAG_PUSH_EAST ? wind_mps.x : wind_mps.y,
                    uavs_drag_wind_deviation_mps(drag, push), UAVS_PRIOR_WIND_MPS);
}

static struct uavs_fitted_value hover_power(const struct uavs_power *power)
{
    double hover_w = power->draw.mean[POWER_HOVER];
    return believed("hover-power", "W", hover_w, uavs_belief_deviation(&power->draw, POWER_HOVER),
                    UAVS_PRIOR_POWER_SPREAD * hover_w);
}

/* Without a current, the charge tells only the ratio of energy to power. */
static struct uavs_fitted_value battery(const struct uavs_power *power)
{
    double energy_j = uavs_power_energy_j(power);
    double spread =
        uavs_belief_deviation(&power->charge, CHARGE_DRAIN) * energy_j / power->nominal_j;
    if (power->metered == 0) {
        spread = sqrt(spread * spread + UAVS_PRIOR_POWER_SPREAD * UAVS_PRIOR_POWER_SPREAD);
    }
    return believed("battery", "J", energy_j, spread * energy_j,
                    UAVS_PRIOR_ENERGY_SPREAD * energy_j);
}

struct uavs_fitted_value uavs_response_fitted(const struct uavs_self *self, enum uavs_fitted which)
{
    const struct uavs_fit *fit = uavs_fit_of(self);
    if (!fit) {
        return (struct uavs_fitted_value){"", "", NAN, NAN, false};
    }
    const struct uavs_build *build = &fit->build;
    struct uavs_loop loop = uavs_loop_of(&fit->loop);
    switch (which) {
    case UAVS_FITTED_GAIN:
        return bounded("gain", "1/s", loop.gain_per_s, &fit->loop.belief, LOOP_GAIN,
                       UAVS_PRIOR_GAIN_DEVIATION);
    case UAVS_FITTED_LAG:
        return bounded("lag", "s", loop.lag_s, &fit->loop.belief, LOOP_LAG,
                       UAVS_PRIOR_LAG_DEVIATION_S);
    case UAVS_FITTED_DRAG:
        return bounded("drag", "1/s", uavs_drag_per_s(&fit->drag), &fit->drag.belief, DRAG_RATE,
                       UAVS_PRIOR_DRAG_SPREAD *
                           uavs_max(fit->drag.prior_per_s, uavs_drag_per_s(&fit->drag)));
    case UAVS_FITTED_WIND_EAST:
        return wind("wind-east", &fit->drag, DRAG_PUSH_EAST);
    case UAVS_FITTED_WIND_NORTH:
        return wind("wind-north", &fit->drag, DRAG_PUSH_NORTH);
    case UAVS_FITTED_HOVER_POWER:
        return hover_power(&fit->power);
    case UAVS_FITTED_BATTERY:
        return battery(&fit->power);
    case UAVS_FITTED_MASS:
        return (struct uavs_fitted_value){"mass", "kg", build->mass_kg,
                                          UAVS_PRIOR_MASS_SPREAD * build->mass_kg, false};
    default:
        return (struct uavs_fitted_value){
            "thrust-to-weight", "", build->thrust_to_weight,
            UAVS_PRIOR_SPARE_LIFT_SPREAD * (build->thrust_to_weight - 1), false};
    }
}
