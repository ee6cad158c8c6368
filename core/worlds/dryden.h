/* Dryden turbulence below 1000 ft (MIL-F-8785C), as gusts along, across and above the mean wind. */
#ifndef UAVS_WORLDS_DRYDEN_H
#define UAVS_WORLDS_DRYDEN_H

#include "base/maths.h"
#include "base/random.h"

enum { UAVS_DRYDEN_STATES = 5 }; /* one along the wind, and two for each other direction */

struct uavs_dryden {
    double level_length_m, vertical_length_m;
    double level_sigma_mps, vertical_sigma_mps;
};

/* For the wind speed at 20 ft that sets the intensity. Heights are kept from 10 to 1000 ft. */
struct uavs_dryden uavs_dryden_at(double height_m, double w20_mps);

/* Moves the filters through `distance_m` of frozen air; INFINITY forgets the past, and so starts
 * them. The update is exact, so the statistics do not depend on the step, and the states have unit
 * scale, so they hold as the height changes. Returns the gust. */
struct uavs_vec3 uavs_dryden_advance(double states[UAVS_DRYDEN_STATES], struct uavs_dryden scales,
                                     double distance_m, struct uavs_rng *rng);

#endif
