#include "worlds/dryden.h"

#define FOOT_M 0.3048
#define ROOT_2 1.4142135623730951
#define ROOT_3 1.7320508075688772

struct uavs_dryden uavs_dryden_at(double height_m, double w20_mps)
{
    double height_ft = uavs_clamp(height_m / FOOT_M, 10, 1000);
    double k04 = uavs_exp(0.4 * uavs_log(0.177 + 0.000823 * height_ft));
    return (struct uavs_dryden){
        .level_length_m = height_ft * FOOT_M / (k04 * k04 * k04),
        .vertical_length_m = height_ft * FOOT_M,
        .level_sigma_mps = 0.1 * w20_mps / k04,
        .vertical_sigma_mps = 0.1 * w20_mps,
    };
}

/* One step of a = distance / length for two equal lags in series, the first driven by white noise.
 * Their covariance is P = [1 1/2; 1/2 1/2], and the transition F = exp(-a) [1 0; a 1]. The noise
 * that keeps P has covariance P - F P F', whose Cholesky factor is [first 0; shared own]. */
struct step {
    double a, decay;
    double first, shared, own;
};

static struct step step_of(double distance_m, double length_m)
{
    const double shortest = 1e-9, longest = 50; /* exp(-50) is as good as none */
    double a = uavs_clamp(distance_m / length_m, shortest, longest);
    double decay = uavs_exp(-a);
    double kept = decay * decay;
    double first = sqrt(1 - kept);
    double shared = (0.5 - kept * (a + 0.5)) / first;
    double own2 = 0.5 - kept * (a * a + a + 0.5) - shared * shared;
    return (struct step){a, decay, first, shared, sqrt(uavs_max(own2, 0))};
}

/* (1 + sqrt(3) s) / (1 + s)^2 is sqrt(3) of the first lag and 1 - sqrt(3) of the second, and that
 * sum has variance 2. */
static double advance_pair(double lags[2], struct step step, const double noise[2])
{
    lags[1] =
        step.decay * (step.a * lags[0] + lags[1]) + step.shared * noise[0] + step.own * noise[1];
    lags[0] = step.decay * lags[0] + step.first * noise[0];
    return (ROOT_3 * lags[0] + (1 - ROOT_3) * lags[1]) / ROOT_2;
}

struct uavs_vec3 uavs_dryden_advance(double states[UAVS_DRYDEN_STATES], struct uavs_dryden scales,
                                     double distance_m, struct uavs_rng *rng)
{
    double noise[UAVS_DRYDEN_STATES];
    uavs_rng_normals(rng, noise, UAVS_DRYDEN_STATES);
    struct step level = step_of(distance_m, scales.level_length_m);
    struct step vertical = step_of(distance_m, scales.vertical_length_m);
    states[0] = level.decay * states[0] + level.first * noise[0];
    return (struct uavs_vec3){
        scales.level_sigma_mps * states[0],
        scales.level_sigma_mps * advance_pair(&states[1], level, &noise[1]),
        scales.vertical_sigma_mps * advance_pair(&states[3], vertical, &noise[3]),
    };
}
