#include "twin/fit/power.h"

#include "twin/fit/motion.h"

#define GAUGE_DEVIATION 0.01 /* logs give whole per cents */
#define FAR 3                /* a ratio to the model's power that no manoeuvre explains */

static void assume_draw(struct uavs_power *power, double hover_w)
{
    /* By momentum theory a slow climb adds v / (2 v_induced) of the power; v_induced is ~6 m/s. */
    const double climb_per_mps = 0.05, climb_deviation = 0.03;
    const double speed_deviation = 1e-3; /* a tenth more or less at 10 m/s */
    uavs_belief_assume(&power->draw, POWER_HOVER, hover_w, UAVS_PRIOR_POWER_SPREAD * hover_w);
    uavs_belief_assume(&power->draw, POWER_CLIMB, climb_per_mps * hover_w,
                       climb_deviation * hover_w);
    uavs_belief_assume(&power->draw, POWER_SPEED, 0, speed_deviation * hover_w);
}

void uavs_power_begin(struct uavs_power *power, const struct uavs_airframe *frame,
                      double battery_mah)
{
    *power = (struct uavs_power){.nominal_j = uavs_figure(frame, FRAME_BATTERY),
                                 .capacity_mah = battery_mah > 0 ? battery_mah : 0};
    double rotors = (double)frame->values[FRAME_ROTOR_X].count;
    double speed_rad_s = frame->hover_speeds_rad_s / rotors;
    assume_draw(power, uavs_figure(frame, FRAME_POWER_COEFFICIENT) * rotors * speed_rad_s *
                           speed_rad_s * speed_rad_s);
    uavs_belief_assume(&power->charge, CHARGE_START, 1, 0);
    uavs_belief_assume(&power->charge, CHARGE_DRAIN, 1, UAVS_PRIOR_ENERGY_SPREAD);
}

static void list_factors(struct uavs_effort effort, double factors[UAVS_BELIEVED])
{
    factors[POWER_HOVER] = effort.load * sqrt(effort.load);
    factors[POWER_CLIMB] = effort.air_mps.z;
    factors[POWER_SPEED] = uavs_dot(uavs_level(effort.air_mps), effort.air_mps);
}

double uavs_power_w(const struct uavs_power *power, struct uavs_effort effort)
{
    const double least_share = 0.5; /* the other terms must not be carried far past their data */
    if (effort.load == 0) {
        return 0;
    }
    double factors[UAVS_BELIEVED];
    list_factors(effort, factors);
    const double *mean = power->draw.mean;
    double lifting_w = uavs_max(0, mean[POWER_HOVER]) * factors[POWER_HOVER];
    return uavs_max(least_share * lifting_w, lifting_w + mean[POWER_CLIMB] * factors[POWER_CLIMB] +
                                                 mean[POWER_SPEED] * factors[POWER_SPEED]);
}

bool uavs_power_is_idle(const struct uavs_power *power, const struct uavs_report *report)
{
    return power->metered != 0 &&
           FAR * report->voltage_v * report->current_a < power->draw.mean[POWER_HOVER];
}

static double drain(const struct uavs_power *power)
{
    const double least = 0.1; /* a gauge that is stuck must not make the battery endless */
    return uavs_max(least, power->charge.mean[CHARGE_DRAIN]);
}

double uavs_power_energy_j(const struct uavs_power *power)
{
    return power->nominal_j / drain(power);
}

double uavs_power_level(const struct uavs_power *power)
{
    const double *mean = power->charge.mean;
    return uavs_clamp(mean[CHARGE_START] - mean[CHARGE_DRAIN] * power->used, 0, 1);
}

/* The matched airframe may be of quite another size, so a reading that is far above the fit, as
 * the first may be, begins it again. Unless the log states a capacity, the endurance is kept. */
static void rescale(struct uavs_power *power, double ratio)
{
    assume_draw(power, ratio * power->draw.mean[POWER_HOVER]);
    power->nominal_j *= power->rated != 0 ? 1 : ratio;
    power->metered = 1;
}

static void learn_draw(struct uavs_power *power, double drawn_w, struct uavs_effort effort,
                       double dt_s)
{
    const double noise = 0.08, correlation_s = 2, drift = 0.004; /* shares of the hover power */
    double expected_w = uavs_power_w(power, effort);
    if (expected_w <= 0) {
        return;
    }
    if (power->metered == 0 || drawn_w > FAR * expected_w) {
        rescale(power, drawn_w / expected_w);
    } else if (drawn_w * FAR < expected_w) {
        return; /* it has landed somewhere higher, or is falling */
    }
    double hover_w = power->draw.mean[POWER_HOVER];
    double factors[UAVS_BELIEVED] = {0};
    list_factors(effort, factors);
    uavs_belief_drift(&power->draw, POWER_HOVER, drift * hover_w, dt_s);
    uavs_belief_observe(&power->draw, factors, drawn_w,
                        noise * noise * hover_w * hover_w * correlation_s / dt_s);
}

static void learn_charge(struct uavs_power *power, double level, double dt_s)
{
    const double correlation_s = 5, drift = 5e-4;
    const double leap = 0.1; /* a new battery, a reboot or a failing cell */
    if (power->gauged == 0 || fabs(level - uavs_power_level(power)) > leap) {
        power->gauged = 1;
        power->used = 0;
        uavs_belief_assume(&power->charge, CHARGE_START, level, GAUGE_DEVIATION);
    } else if (dt_s > 0) {
        const double factors[UAVS_BELIEVED] = {[CHARGE_START] = 1, [CHARGE_DRAIN] = -power->used};
        uavs_belief_drift(&power->charge, CHARGE_START, drift, dt_s);
        uavs_belief_observe(&power->charge, factors, level,
                            GAUGE_DEVIATION * GAUGE_DEVIATION * correlation_s / dt_s);
    }
}

void uavs_power_learn(struct uavs_power *power, const struct uavs_report *report,
                      struct uavs_effort effort, double dt_s)
{
    const double joules_per_mah_v = 3.6;
    const double least_a = 0.3, most_w = 1e6; /* outside these there is no working sensor */
    double drawn_w = report->voltage_v * report->current_a;
    bool metered = report->current_a > least_a && drawn_w > 0 && drawn_w < most_w;
    if (metered && dt_s > 0) {
        learn_draw(power, drawn_w, effort, uavs_min(dt_s, UAVS_LONGEST_GAP_S));
    }
    /* A true capacity beside an assumed power would give a false endurance. */
    if (metered && power->metered != 0 && power->capacity_mah > 0 && power->rated == 0) {
        power->nominal_j = joules_per_mah_v * power->capacity_mah * report->voltage_v;
        power->rated = 1;
    }
    bool counted = metered && power->metered != 0;
    power->used += (counted ? drawn_w : uavs_power_w(power, effort)) * dt_s / power->nominal_j;
    /* Autopilots without a gauge report 0 from the start. */
    if (report->battery <= 1 &&
        (report->battery > 0 || (power->gauged != 0 && report->battery == 0))) {
        learn_charge(power, report->battery, dt_s);
    }
}
