/* A leg: a target that moves along a straight line from rest to rest, within limits on speed and
 * acceleration. It keeps its state in the first fields of the plan's module. */
#ifndef UAVS_AUTONOMY_LEG_H
#define UAVS_AUTONOMY_LEG_H

#include "autonomy/plan.h"
#include "places/site.h"
#include "vehicle/figures.h"

enum {
    LEG_POSITION,
    LEG_VELOCITY,
    LEG_ACCELERATION,
    LEG_END,
    LEG_DIRECTION,
    LEG_LEFT,
    LEG_SPEED,
    LEG_TOP_SPEED, /* 0 while the target is at rest */
    LEG_END_SPEED,
    LEG_LIMIT,
    LEG_BRAKING,
    LEG_MAX_LIFT,
    LEG_FIELDS,
};

/* clang-format off */
#define UAVS_LEG_ROWS \
    [LEG_POSITION] = {"target-position", "where the vehicle should be", UAVS_OUTPUT, \
                      .unit = "m", .width = 3}, \
    [LEG_VELOCITY] = {"target-velocity", "of that point", UAVS_OUTPUT, .unit = "m/s", .width = 3}, \
    [LEG_ACCELERATION] = {"target-acceleration", "of that point", UAVS_OUTPUT, \
                          .unit = "m/s^2", .width = 3}, \
    [LEG_END] = {"leg-end", "where its present leg ends", UAVS_STATE, .unit = "m", .width = 3}, \
    [LEG_DIRECTION] = {"leg-direction", "a unit vector", UAVS_STATE, .width = 3}, \
    [LEG_LEFT] = {"leg-left", "the way to the leg's end", UAVS_STATE, .unit = "m"}, \
    [LEG_SPEED] = {"leg-speed", "along the leg", UAVS_STATE, .unit = "m/s"}, \
    [LEG_TOP_SPEED] = {"leg-top-speed", "its limit; 0 at rest", UAVS_STATE, .unit = "m/s"}, \
    [LEG_END_SPEED] = {"leg-end-speed", "kept past the end, to land", UAVS_STATE, .unit = "m/s"}, \
    [LEG_LIMIT] = {"leg-acceleration", "its limit", UAVS_STATE, .unit = "m/s^2"}, \
    [LEG_BRAKING] = {"leg-braking", "it stops without waiting for the vehicle", \
                     .role = UAVS_STATE, .type = UAVS_FLAG}, \
    [LEG_MAX_LIFT] = {UAVS_MAX_LIFT_ROW, .role = UAVS_PARAMETER, .fallback = "15"}
/* clang-format on */

static inline bool uavs_leg_moves(const struct uavs_self *self)
{
    return uavs_is(self, LEG_TOP_SPEED);
}

static inline bool uavs_leg_lands(const struct uavs_self *self)
{
    return uavs_is(self, LEG_END_SPEED);
}

double uavs_charted_ground_m(const struct uavs_self *self, struct uavs_vec3 place_m);

/* How far up the ground is at a place, by the map of the vehicle whose plan this is. */
static inline double uavs_ground_m(const struct uavs_self *self, struct uavs_vec3 place_m)
{
    return self->state->graph->site ? uavs_charted_ground_m(self, place_m) : 0;
}

/* The most that a target may accelerate up or down. */
double uavs_leg_spare_mps2(const struct uavs_self *self);

/* Puts the target at rest at a place. */
void uavs_leg_rest(const struct uavs_self *self, struct uavs_vec3 at);

/* Starts a leg from where the target rests to another place. */
void uavs_leg_begin(const struct uavs_self *self, struct uavs_vec3 end, struct uavs_pace pace);

/* Gives the present leg other speeds, unless it is braking. */
void uavs_leg_repace(const struct uavs_self *self, struct uavs_pace pace);

/* Starts a leg straight down, which slows near the ground and goes on until it is ended. */
void uavs_leg_descend(const struct uavs_self *self, struct uavs_pace pace);

/* Gives a target at rest the vehicle's velocity. Brake next, as this leg has no end. */
void uavs_leg_coast(const struct uavs_self *self, struct uavs_vec3 velocity_mps,
                    struct uavs_pace pace);

/* Shortens the leg to the distance that stopping takes. A target that moves on no leg, as a
 * follower's does, gets one at this pace. */
void uavs_leg_brake(const struct uavs_self *self, struct uavs_pace pace);

#endif
