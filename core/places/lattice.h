/* The search behind path.h: Lazy Theta* (Nash, Koenig and Tovey, 2010) on a lattice whose levels
 * follow the ground. */
#ifndef UAVS_PLACES_LATTICE_H
#define UAVS_PLACES_LATTICE_H

#include "places/passage.h"

enum uavs_finding { UAVS_FOUND, UAVS_SHUT_IN, UAVS_TOO_FAR, UAVS_NO_ROOM };

/* Sets the path's corners if it finds one. UAVS_NO_ROOM is for memory. */
enum uavs_finding uavs_search_lattice(const struct uavs_passage *passage, double cell_m,
                                      struct uavs_airway *path);

#endif
