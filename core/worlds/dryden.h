/* Dryden turbulence below 1000 ft (MIL-F-8785C), as gusts along, across and above the mean wind. */
#ifndef UAVS_WORLDS_DRYDEN_H
#define UAVS_WORLDS_DRYDEN_H

#include <stddef.h>

enum { UAVS_DRYDEN_STATES = 5 }; /* one along the wind, and two for each other direction */
enum { UAVS_DRYDEN_LANES = 32 };

struct uavs_dryden {
    double level_length_m, vertical_length_m;
    double level_sigma_mps, vertical_sigma_mps;
};

/* For the wind speed at 20 ft that sets the intensity. Heights are kept from 10 to 1000 ft. */
struct uavs_dryden uavs_dryden_at(double height_m, double w20_mps);

/* Some vehicles side by side, so that the arithmetic is done in vectors. No lane affects another.
 */
struct uavs_gusts {
    double height_m[UAVS_DRYDEN_LANES];
    double distance_m[UAVS_DRYDEN_LANES];                /* through the frozen air */
    double noise[UAVS_DRYDEN_STATES][UAVS_DRYDEN_LANES]; /* standard normal */
    double states[UAVS_DRYDEN_STATES][UAVS_DRYDEN_LANES];
    double gust_mps[3][UAVS_DRYDEN_LANES];
};

/* Moves the states of the first `count` lanes through their distance, and gives their gusts.
 * INFINITY forgets the past, and so starts them. The update is exact, so the statistics do not
 * depend on the step, and the states have unit scale, so they hold as the height changes. */
void uavs_dryden_advance(struct uavs_gusts *gusts, size_t count, double w20_mps);

#endif
