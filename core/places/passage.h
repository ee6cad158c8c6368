/* Which straight stretches of a trip keep its clearance. */
#ifndef UAVS_PLACES_PASSAGE_H
#define UAVS_PLACES_PASSAGE_H

#include "places/path.h"

/* A trip, with the clearance that its two ends have. */
struct uavs_passage {
    struct uavs_trip trip;
    double from_room_m, to_room_m;
};

struct uavs_passage uavs_passage_of(struct uavs_trip trip);

bool uavs_passage_clears(const struct uavs_passage *passage, struct uavs_vec3 from_m,
                         struct uavs_vec3 to_m);

#endif
