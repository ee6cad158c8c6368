/* Linear estimation: a Gaussian belief about a few numbers, and small symmetric systems. */
#ifndef UAVS_TWIN_FIT_REGRESSION_H
#define UAVS_TWIN_FIT_REGRESSION_H

#include <stdbool.h>

#include "base/random.h"

enum { UAVS_BELIEVED = 5 };

/* A number that is not used has mean and variance 0. */
struct uavs_belief {
    double mean[UAVS_BELIEVED];
    double covariance[UAVS_BELIEVED][UAVS_BELIEVED];
};

/* Forgets all about one number, and gives it a prior. */
void uavs_belief_assume(struct uavs_belief *belief, size_t which, double mean, double deviation);

/* Lets one number wander for `dt_s`, by `deviation` in a second. */
void uavs_belief_drift(struct uavs_belief *belief, size_t which, double deviation, double dt_s);

/* Kalman's update for outcome = factors . numbers + noise. Returns the innovation. */
double uavs_belief_observe(struct uavs_belief *belief, const double factors[UAVS_BELIEVED],
                           double outcome, double noise_variance);

double uavs_belief_deviation(const struct uavs_belief *belief, size_t which);

/* Replaces the mean by a draw. */
void uavs_belief_draw(struct uavs_belief *belief, struct uavs_rng *rng);

/* Two numbers, of two systems that are solved side by side. */
typedef double uavs_pair __attribute__((vector_size(2 * sizeof(double))));

/* Solves matrix x = vector, for two positive definite matrices of n rows, given by their lower
 * triangles, row after row. It overwrites the matrices, and leaves x in `vector`. */
void uavs_solve_symmetric(size_t n, uavs_pair *triangle, uavs_pair *vector);

#endif
