/* Keeping a vehicle that is on no planned path off the terrain, the solids and its geofences, all
 * of which it knows from the start. */
#ifndef UAVS_AUTONOMY_CLEARANCE_H
#define UAVS_AUTONOMY_CLEARANCE_H

#include "autonomy/plan.h"
#include "places/walls.h"

struct uavs_keepout {
    struct uavs_airspace airspace;
    double clearance_m;
};

/* The plan module's `prepare`. */
enum uavs_status uavs_prepare_keepout(struct uavs_module *plan, struct uavs_arena *arena,
                                      struct uavs_error *err);

/* That of a vehicle's plan. False where there is nothing to keep clear of, or it ignores that. */
bool uavs_keepout_of(const struct uavs_self *plan, struct uavs_keepout *keepout);

/* Why the vehicle will not fly to a goal: it is off the map, in a solid or in a no-fly zone. */
struct uavs_reason uavs_keepout_bars(const struct uavs_self *plan, struct uavs_vec3 goal_m);

/* Whether its target is all but at rest, at its clearance from a solid or a fence. */
bool uavs_is_held_off(const struct uavs_self *plan);

/* These take a vehicle's plan, and a velocity for its target, which is at `here_m`. */

/* The velocity for the next `dt_s`, towards the wanted one, from which it can still stop short of
 * everything, and `ground_m` short of the ground. */
struct uavs_vec3 uavs_keep_clear(const struct uavs_self *plan, struct uavs_vec3 here_m,
                                 struct uavs_vec3 wanted_mps, struct uavs_pace pace,
                                 double ground_m, double dt_s);

/* Turned to pass a solid or a zone that stands before a place, or before where that will emerge. */
struct uavs_vec3 uavs_go_round(const struct uavs_self *plan, struct uavs_vec3 here_m,
                               struct uavs_vec3 wanted_mps, struct uavs_pace pace,
                               struct uavs_vec3 place_m, struct uavs_vec3 place_mps);

#endif
