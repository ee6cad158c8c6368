/* Path loss and fading: formulas only. uavs-radio(7) gives each one with its source. */
#ifndef UAVS_WORLDS_RADIO_PROPAGATION_H
#define UAVS_WORLDS_RADIO_PROPAGATION_H

#include <stdbool.h>

#include "base/maths.h"
#include "base/random.h"

struct uavs_site;

#define UAVS_LIGHT_MPS 299792458.0

#define UAVS_PROPAGATIONS "disc free-space log-distance two-ray al-hourani 3gpp"
enum { UAVS_DISC, UAVS_FREE_SPACE, UAVS_LOG_DISTANCE, UAVS_TWO_RAY, UAVS_AL_HOURANI, UAVS_3GPP };

#define UAVS_ENVIRONMENTS "suburban urban dense-urban high-rise rural urban-macro urban-micro"
enum { UAVS_SUBURBAN, UAVS_URBAN, UAVS_DENSE_URBAN, UAVS_HIGH_RISE, UAVS_RMA, UAVS_UMA, UAVS_UMI };

#define UAVS_FADINGS "none rayleigh nakagami rician"
enum { UAVS_NO_FADING, UAVS_RAYLEIGH, UAVS_NAKAGAMI, UAVS_RICIAN };

struct uavs_propagation {
    int64_t model, environment;
    double frequency_hz;
    double exponent;  /* of log-distance, beyond 1 m */
    double clutter_m; /* two antennas above this height are in free space */
};

/* What a model says of a path, by whether its line of sight is blocked. */
struct uavs_path_gain {
    double clear; /* the chance that it is not */
    double gain[2];
    double sigma_db[2]; /* of the model's own shadowing */
};

/* Gains are ratios of power, and never above 1. The disc has none. The site gives only the ends'
 * heights above the ground. */
struct uavs_path_gain uavs_path_between(const struct uavs_propagation *propagation,
                                        const struct uavs_site *site, struct uavs_vec3 a_m,
                                        struct uavs_vec3 b_m);

/* No path longer than this has the gain. */
double uavs_reach_m(const struct uavs_propagation *propagation, double gain);

/* A factor on power, with a mean of 1. `shape` is Nakagami's m, or Rice's K as a ratio. */
double uavs_fade(int64_t fading, double shape, struct uavs_rng *rng);

static inline double uavs_from_db(double db)
{
    const double nepers_per_db = 0.23025850929940458; /* ln(10) / 10 */
    return uavs_exp(db * nepers_per_db);
}

#endif
