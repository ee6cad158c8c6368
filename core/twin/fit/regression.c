#include "twin/fit/regression.h"

#include <string.h>

#include "base/maths.h"

void uavs_belief_assume(struct uavs_belief *belief, size_t which, double mean, double deviation)
{
    for (size_t i = 0; i < UAVS_BELIEVED; i++) {
        belief->covariance[which][i] = 0;
        belief->covariance[i][which] = 0;
    }
    belief->mean[which] = mean;
    belief->covariance[which][which] = deviation * deviation;
}

void uavs_belief_drift(struct uavs_belief *belief, size_t which, double deviation, double dt_s)
{
    belief->covariance[which][which] += deviation * deviation * dt_s;
}

double uavs_belief_observe(struct uavs_belief *belief, const double factors[UAVS_BELIEVED],
                           double outcome, double noise_variance)
{
    double shared[UAVS_BELIEVED] = {0}; /* each number's covariance with the outcome */
    double variance = noise_variance;
    double innovation = outcome;
    for (size_t i = 0; i < UAVS_BELIEVED; i++) {
        for (size_t j = 0; j < UAVS_BELIEVED; j++) {
            shared[i] += belief->covariance[i][j] * factors[j];
        }
        variance += factors[i] * shared[i];
        innovation -= factors[i] * belief->mean[i];
    }
    double precision = 1 / variance;
    for (size_t i = 0; i < UAVS_BELIEVED; i++) {
        belief->mean[i] += shared[i] * precision * innovation;
        for (size_t j = 0; j < UAVS_BELIEVED; j++) {
            belief->covariance[i][j] -= shared[i] * shared[j] * precision;
        }
    }
    return innovation;
}

double uavs_belief_deviation(const struct uavs_belief *belief, size_t which)
{
    return sqrt(uavs_max(0, belief->covariance[which][which]));
}

/* Cholesky's factor, in the lower triangle. A direction without variance gets a column of zeros. */
static void factorise(size_t n, double *matrix)
{
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            double rest = matrix[i * n + j];
            for (size_t k = 0; k < j; k++) {
                rest -= matrix[i * n + k] * matrix[j * n + k];
            }
            double pivot = matrix[j * n + j];
            matrix[i * n + j] = i == j ? sqrt(uavs_max(0, rest)) : pivot > 0 ? rest / pivot : 0;
        }
    }
}

void uavs_belief_draw(struct uavs_belief *belief, struct uavs_rng *rng)
{
    double factor[UAVS_BELIEVED * UAVS_BELIEVED];
    double normals[UAVS_BELIEVED];
    memcpy(factor, belief->covariance, sizeof factor);
    factorise(UAVS_BELIEVED, factor);
    uavs_rng_normals(rng, normals, UAVS_BELIEVED);
    for (size_t i = 0; i < UAVS_BELIEVED; i++) {
        for (size_t j = 0; j <= i; j++) {
            belief->mean[i] += factor[i * UAVS_BELIEVED + j] * normals[j];
        }
    }
}

/* 0 for a direction without variance. */
static uavs_pair inverse_of(uavs_pair pivot)
{
    return (uavs_pair){pivot[0] > 0 ? 1 / pivot[0] : 0, pivot[1] > 0 ? 1 / pivot[1] : 0};
}

/* Gaussian elimination from the last row up, whose inner loop has no step wait for another. */
void uavs_solve_symmetric(size_t n, uavs_pair *triangle, uavs_pair *vector)
{
    for (size_t last = n; last-- > 0;) {
        uavs_pair *pivots = triangle + last * (last + 1) / 2, *row = triangle;
        pivots[last] = inverse_of(pivots[last]);
        for (size_t i = 0; i < last; i++, row += i) {
            uavs_pair share = pivots[i] * pivots[last];
            for (size_t j = 0; j <= i; j++) {
                row[j] -= share * pivots[j];
            }
            vector[i] -= share * vector[last];
        }
    }
    const uavs_pair *row = triangle;
    for (size_t i = 0; i < n; i++, row += i) {
        uavs_pair rest = vector[i];
        for (size_t j = 0; j < i; j++) {
            rest -= row[j] * vector[j];
        }
        vector[i] = rest * row[i];
    }
}
