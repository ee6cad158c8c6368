/* Drag and wind, from how far a multirotor leans beyond what its acceleration needs. */
#ifndef UAVS_TWIN_FIT_DRAG_H
#define UAVS_TWIN_FIT_DRAG_H

#include "twin/fit/motion.h"
#include "twin/fit/regression.h"
#include "vehicle/airframe.h"

#define UAVS_DRAG_AIRSPEED_MPS 5.0 /* at which the drag is stated */
#define UAVS_PRIOR_WIND_MPS 3.0    /* the deviation on each axis */
#define UAVS_PRIOR_DRAG_SPREAD 0.6 /* a share of the airframe's figure */

/* The push is drag times wind, which keeps the fit linear. The trim is the lean of a level hover
 * in still air, along the body's axes. */
enum { DRAG_RATE, DRAG_PUSH_EAST, DRAG_PUSH_NORTH, DRAG_TRIM_FORWARD, DRAG_TRIM_LEFT };

struct uavs_drag {
    struct uavs_belief belief;
    double prior_per_s;
    double body_share; /* of the stated drag, the part that goes with the square of the airspeed */
    double noise_variance;
};

void uavs_drag_begin(struct uavs_drag *drag, const struct uavs_airframe *frame);

/* Learns from a vehicle in flight, if its log has an attitude. */
void uavs_drag_learn(struct uavs_drag *drag, const struct uavs_motion *motion);

/* Drag over mass and airspeed. */
double uavs_drag_per_s(const struct uavs_drag *drag);

struct uavs_vec3 uavs_drag_wind_mps(const struct uavs_drag *drag);

/* The deviation of the wind on the axis of DRAG_PUSH_EAST or DRAG_PUSH_NORTH. */
double uavs_drag_wind_deviation_mps(const struct uavs_drag *drag, size_t push);

/* The thrust over the mass that holds a velocity through the air. */
struct uavs_vec3 uavs_drag_mps2(const struct uavs_drag *drag, struct uavs_vec3 air_mps);

/* The level acceleration that the present lean, which must be known, gives. */
struct uavs_vec3 uavs_drag_surplus_mps2(const struct uavs_drag *drag,
                                        const struct uavs_motion *motion);

#endif
