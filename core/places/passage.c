#include "places/passage.h"

#define TIGHT_REACH 4 /* how many clearances from an end that has less a path may have less too */

/* Checks the stretch next to an end that lacks the clearance, and takes it off the sweep. */
static bool leaves(const struct uavs_trip *trip, struct uavs_vec3 *end_m, struct uavs_vec3 other_m,
                   double room_m)
{
    double share = TIGHT_REACH * trip->clearance_m / uavs_length(uavs_sub(*end_m, other_m));
    struct uavs_sweep stretch = {
        *end_m, uavs_add(*end_m, uavs_scale(uavs_sub(other_m, *end_m), share)), room_m};
    *end_m = stretch.to_m;
    return uavs_airspace_clears(trip->airspace, stretch);
}

bool uavs_passage_clears(const struct uavs_passage *passage, struct uavs_vec3 from_m,
                         struct uavs_vec3 to_m)
{
    const struct uavs_trip *trip = &passage->trip;
    double full_m = trip->clearance_m, whole_m = uavs_length(uavs_sub(from_m, to_m));
    double from_room_m =
        uavs_length(uavs_sub(from_m, trip->from_m)) == 0 ? passage->from_room_m : full_m;
    double to_room_m = uavs_length(uavs_sub(to_m, trip->to_m)) == 0 ? passage->to_room_m : full_m;
    double tight_m = ((from_room_m < full_m) + (to_room_m < full_m)) * TIGHT_REACH * full_m;
    if (whole_m <= tight_m) {
        return uavs_airspace_clears(
            trip->airspace, (struct uavs_sweep){from_m, to_m, uavs_min(from_room_m, to_room_m)});
    }
    return (from_room_m == full_m || leaves(trip, &from_m, to_m, from_room_m)) &&
           (to_room_m == full_m || leaves(trip, &to_m, from_m, to_room_m)) &&
           uavs_airspace_clears(trip->airspace, (struct uavs_sweep){from_m, to_m, full_m});
}

/* The clearance, or else the first of its halves that a place has; at last 0. */
static double room_at_m(const struct uavs_trip *trip, struct uavs_vec3 at_m)
{
    const int most_halvings = 6;
    for (int i = 0; i <= most_halvings; i++) {
        double room_m = trip->clearance_m / (1 << i);
        if (uavs_airspace_clears(trip->airspace, (struct uavs_sweep){at_m, at_m, room_m})) {
            return room_m;
        }
    }
    return 0;
}

struct uavs_passage uavs_passage_of(struct uavs_trip trip)
{
    return (struct uavs_passage){trip, room_at_m(&trip, trip.from_m), room_at_m(&trip, trip.to_m)};
}
