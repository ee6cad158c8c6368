#include "autonomy/leg.h"

#include "autonomy/progress.h"

/* A twin's plan works in heights above a level ground of its own. */
double uavs_charted_ground_m(const struct uavs_self *self, struct uavs_vec3 place_m)
{
    bool is_twin = uavs_setting(self->module, PLAN_LED) != 0;
    return is_twin ? 0 : uavs_site_ground_m(self->state->graph->site, place_m);
}

void uavs_leg_rest(const struct uavs_self *self, struct uavs_vec3 at)
{
    uavs_put3(self, LEG_POSITION, at);
    uavs_put3(self, LEG_VELOCITY, (struct uavs_vec3){0});
    uavs_put3(self, LEG_ACCELERATION, (struct uavs_vec3){0});
    uavs_put(self, LEG_SPEED, 0);
    uavs_put(self, LEG_BRAKING, false);
    uavs_put(self, LEG_TOP_SPEED, 0);
    uavs_put(self, LEG_END_SPEED, 0);
}

double uavs_leg_spare_mps2(const struct uavs_self *self)
{
    const double usable = 0.6; /* of the spare lift; the rest is for corrections */
    return usable * uavs_min(uavs_get(self, LEG_MAX_LIFT) - UAVS_GRAVITY_MPS2, UAVS_GRAVITY_MPS2);
}

/* A descent that the motors could not stop in time would end in the ground. */
static void limit_acceleration(const struct uavs_self *self, struct uavs_pace pace)
{
    double upright = fabs(uavs_get3(self, LEG_DIRECTION).z);
    uavs_put(self, LEG_LIMIT,
             uavs_min(uavs_leg_spare_mps2(self) / upright, pace.acceleration_mps2));
}

static double cruising_s(struct uavs_vec3 way, struct uavs_pace pace)
{
    double vertical_s = way.z > 0 ? way.z / pace.climb_mps : -way.z / pace.descent_mps;
    return uavs_max(uavs_level_length(way) / pace.speed_mps, vertical_s);
}

void uavs_leg_begin(const struct uavs_self *self, struct uavs_vec3 end, struct uavs_pace pace)
{
    const double negligible_m = 1e-9;
    struct uavs_vec3 way = uavs_sub(end, uavs_get3(self, LEG_POSITION));
    double length_m = uavs_length(way);
    if (length_m < negligible_m) {
        uavs_leg_rest(self, end);
        return;
    }
    uavs_put3(self, LEG_END, end);
    uavs_put3(self, LEG_DIRECTION, uavs_scale(way, 1 / length_m));
    uavs_put(self, LEG_LEFT, length_m);
    uavs_put(self, LEG_TOP_SPEED, length_m / cruising_s(way, pace));
    limit_acceleration(self, pace);
}

void uavs_leg_repace(const struct uavs_self *self, struct uavs_pace pace)
{
    if (uavs_leg_moves(self) && !uavs_is(self, LEG_BRAKING)) {
        uavs_put(self, LEG_TOP_SPEED, 1 / cruising_s(uavs_get3(self, LEG_DIRECTION), pace));
    }
}

void uavs_leg_descend(const struct uavs_self *self, struct uavs_pace pace)
{
    const double flare_m = 0.5, touchdown_mps = 0.5;
    struct uavs_vec3 end = uavs_get3(self, LEG_POSITION);
    double ground_m = uavs_ground_m(self, end);
    uavs_put(self, LEG_LEFT, end.z - ground_m - flare_m);
    end.z = ground_m + flare_m;
    uavs_put3(self, LEG_END, end);
    uavs_put3(self, LEG_DIRECTION, (struct uavs_vec3){0, 0, -1});
    uavs_put(self, LEG_TOP_SPEED, pace.descent_mps);
    uavs_put(self, LEG_END_SPEED, uavs_min(touchdown_mps, pace.descent_mps));
    limit_acceleration(self, pace);
}

void uavs_leg_coast(const struct uavs_self *self, struct uavs_vec3 velocity_mps,
                    struct uavs_pace pace)
{
    double speed_mps = uavs_length(velocity_mps);
    if (speed_mps > 0) {
        uavs_put3(self, LEG_DIRECTION, uavs_scale(velocity_mps, 1 / speed_mps));
        uavs_put3(self, LEG_VELOCITY, velocity_mps);
        uavs_put(self, LEG_SPEED, speed_mps);
        uavs_put(self, LEG_TOP_SPEED, speed_mps);
        limit_acceleration(self, pace);
    }
}

void uavs_leg_brake(const struct uavs_self *self, struct uavs_pace pace)
{
    if (!uavs_leg_moves(self)) {
        struct uavs_vec3 velocity_mps = uavs_get3(self, LEG_VELOCITY);
        velocity_mps.z = uavs_max(velocity_mps.z, 0); /* or the leg might end in the ground */
        uavs_leg_rest(self, uavs_get3(self, LEG_POSITION));
        uavs_leg_coast(self, velocity_mps, pace);
    }
    if (uavs_leg_moves(self)) {
        double speed_mps = uavs_get(self, LEG_SPEED);
        double stopping_m = speed_mps * speed_mps / (2 * uavs_get(self, LEG_LIMIT));
        struct uavs_vec3 way = uavs_scale(uavs_get3(self, LEG_DIRECTION), stopping_m);
        uavs_put3(self, LEG_END, uavs_add(uavs_get3(self, LEG_POSITION), way));
        uavs_put(self, LEG_LEFT, stopping_m);
        uavs_put(self, LEG_END_SPEED, 0);
        uavs_put(self, LEG_TOP_SPEED, speed_mps);
        uavs_put(self, LEG_BRAKING, true);
    }
}
