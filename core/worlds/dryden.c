/* All of this is arithmetic without calls or branches, so that compilers vectorise it. It is done
 * in short passes, as the processor then overlaps the lanes' long chains of operations. */
#include "worlds/dryden.h"

#include "base/maths.h"

#define FOOT_M 0.3048
#define ROOT_2 1.4142135623730951
#define ROOT_3 1.7320508075688772

#define INLINE static inline __attribute__((always_inline))

/* k^-0.2 for k from 0.185 to 1, by Newton's method. The error of 3% at the start is squared and
 * tripled by each round. */
INLINE double inverse_fifth_root(double k)
{
    double root = 1.535 + k * (0.52 * k - 1.04);
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++) {
        double square = root * root;
        root = 1.2 * root - 0.2 * k * square * (square * square);
    }
    return root;
}

INLINE struct uavs_dryden scales_at(double height_m, double w20_mps)
{
    double root = inverse_fifth_root(0.177 + 0.000823 / FOOT_M * height_m);
    double growth = root * root;
    return (struct uavs_dryden){
        .level_length_m = height_m * growth * (growth * growth),
        .vertical_length_m = height_m,
        .level_sigma_mps = 0.1 * w20_mps * growth,
        .vertical_sigma_mps = 0.1 * w20_mps,
    };
}

INLINE double within_model_m(double height_m)
{
    return uavs_clamp(height_m, 10 * FOOT_M, 1000 * FOOT_M);
}

struct uavs_dryden uavs_dryden_at(double height_m, double w20_mps)
{
    return scales_at(within_model_m(height_m), w20_mps);
}

/* 1 - exp(-a) for a from 0 to 50: Taylor's series for a small part of a, which is then doubled. */
INLINE double share_lost(double a)
{
    enum { DOUBLINGS = 8 };
    double x = a / (1 << DOUBLINGS), square = x * x;
    double lost = x * ((1 - x / 2) + square * ((1.0 / 6 - x * (1.0 / 24)) +
                                               square * (1.0 / 120 - x * (1.0 / 720))));
#pragma GCC unroll 8
    for (int doubling = 0; doubling < DOUBLINGS; doubling++) {
        lost *= 2 - lost;
    }
    return lost;
}

/* One step of a = distance / length for two equal lags in series, the first driven by white noise.
 * Their covariance is P = [1 1/2; 1/2 1/2], and the transition F = exp(-a) [1 0; a 1]. The noise
 * that keeps P has covariance P - F P F', whose Cholesky factor is [first 0; shared own]. */
struct steps {
    double a[UAVS_DRYDEN_LANES], decay[UAVS_DRYDEN_LANES];
    double first[UAVS_DRYDEN_LANES], shared[UAVS_DRYDEN_LANES], own[UAVS_DRYDEN_LANES];
};

INLINE void complete(struct steps *steps, size_t count)
{
    const double shortest = 1e-9, longest = 50; /* exp(-50) is as good as none */
    double lost[UAVS_DRYDEN_LANES];
    for (size_t i = 0; i < count; i++) {
        steps->a[i] = uavs_clamp(steps->a[i], shortest, longest);
    }
    for (size_t i = 0; i < count; i++) {
        lost[i] = share_lost(steps->a[i]);
    }
    for (size_t i = 0; i < count; i++) {
        double a = steps->a[i], decay = 1 - lost[i], renewed = lost[i] * (2 - lost[i]);
        double first = sqrt(renewed), carried = decay * decay * a;
        double shared = (renewed / 2 - carried) / first;
        steps->decay[i] = decay;
        steps->first[i] = first;
        steps->shared[i] = shared;
        /* Only rounding can make this negative. */
        steps->own[i] = sqrt(fabs(renewed / 2 - carried * (a + 1) - shared * shared));
    }
}

INLINE double advance_lag(struct uavs_gusts *gusts, size_t state, const struct steps *steps,
                          size_t i)
{
    double *lag = &gusts->states[state][i];
    return *lag = steps->decay[i] * *lag + steps->first[i] * gusts->noise[state][i];
}

/* (1 + sqrt(3) s) / (1 + s)^2 is sqrt(3) of the first lag and 1 - sqrt(3) of the second, and that
 * sum has variance 2. */
INLINE double advance_pair(struct uavs_gusts *gusts, size_t state, const struct steps *steps,
                           size_t i)
{
    double *second = &gusts->states[state + 1][i];
    *second = steps->decay[i] * (steps->a[i] * gusts->states[state][i] + *second) +
              steps->shared[i] * gusts->noise[state][i] +
              steps->own[i] * gusts->noise[state + 1][i];
    return ROOT_3 / ROOT_2 * advance_lag(gusts, state, steps, i) + (1 - ROOT_3) / ROOT_2 * *second;
}

/* Fills the last pair of lanes, so that no pass has one left over. */
INLINE size_t make_even(struct uavs_gusts *gusts, size_t count)
{
    if (count % 2 != 0) {
        gusts->height_m[count] = gusts->distance_m[count] = 0;
        for (size_t state = 0; state < UAVS_DRYDEN_STATES; state++) {
            gusts->states[state][count] = gusts->noise[state][count] = 0;
        }
    }
    return (count + 1) & ~(size_t)1;
}

void uavs_dryden_advance(struct uavs_gusts *restrict gusts, size_t count, double w20_mps)
{
    struct steps level, vertical;
    count = make_even(gusts, count);
    for (size_t i = 0; i < count; i++) {
        gusts->height_m[i] = within_model_m(gusts->height_m[i]);
    }
    for (size_t i = 0; i < count; i++) {
        struct uavs_dryden scales = scales_at(gusts->height_m[i], w20_mps);
        level.a[i] = gusts->distance_m[i] / scales.level_length_m;
        vertical.a[i] = gusts->distance_m[i] / scales.vertical_length_m;
        gusts->gust_mps[0][i] = gusts->gust_mps[1][i] = scales.level_sigma_mps;
        gusts->gust_mps[2][i] = scales.vertical_sigma_mps;
    }
    complete(&level, count);
    complete(&vertical, count);
    for (size_t i = 0; i < count; i++) {
        gusts->gust_mps[0][i] *= advance_lag(gusts, 0, &level, i);
        gusts->gust_mps[1][i] *= advance_pair(gusts, 1, &level, i);
        gusts->gust_mps[2][i] *= advance_pair(gusts, 3, &vertical, i);
    }
}
