/* The hazards that a vehicle has learnt of: obstacles that it has seen, and neighbours that have
 * fallen silent, as a lost twin does. This keeps its state in the first fields and the first pool
 * of the planner. */
#ifndef UAVS_AUTONOMY_LOOKOUT_H
#define UAVS_AUTONOMY_LOOKOUT_H

#include "engine/state.h"
#include "places/airspace.h"

enum { LOOKOUT_SIGHT, LOOKOUT_LOST_RADIUS, LOOKOUT_FIRST, LOOKOUT_FIELDS };

/* A vehicle's entries are a list in the pool, in order of key. */
struct uavs_lookout_entry {
    int64_t next;
    uint64_t key;
    int64_t system, member;
    int64_t due_ns; /* when it becomes a hazard, unless there is news */
    int64_t is_hazard;
    struct uavs_hazard sphere;
};

/* clang-format off */
#define UAVS_LOOKOUT_ROWS \
    [LOOKOUT_SIGHT] = {"sight", "how far off it sees an <obstacle>; 0 for not at all", \
                       .unit = "m", .fallback = "0", .max = 1e6}, \
    [LOOKOUT_LOST_RADIUS] = {"lost-radius", \
                             "of the hazard where a silent neighbour last was; 0 for none", \
                             .unit = "m", .fallback = "0", .max = 1e5}, \
    [LOOKOUT_FIRST] = {"first-sighting", "its index, or 0", .role = UAVS_STATE, .type = UAVS_WHOLE}
#define UAVS_LOOKOUT_POOL \
    {"sightings", "next key system member due_ns is_hazard x y z radius", \
     sizeof(struct uavs_lookout_entry), 1 << 24, false}
/* clang-format on */

/* Looks from the true place, and at the table of neighbours, if any. Call it from an event. Tells
 * whether a hazard is new or has moved. */
bool uavs_look_out(const struct uavs_self *self, struct uavs_vec3 eye_m,
                   struct uavs_vec3 believed_m, const struct uavs_module *neighbours);

/* Gives the hazards, to be freed, each shrunk if need be to leave `room_m` about a place. Fails
 * the run when memory runs out. */
size_t uavs_known_hazards(const struct uavs_self *self, struct uavs_vec3 at_m, double room_m,
                          struct uavs_hazard **hazards);

bool uavs_lookout_audit(struct uavs_audit *audit, const struct uavs_batch *batch);

#endif
