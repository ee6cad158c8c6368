#include "autonomy/leg.h"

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

/* The speed that the vehicle's lag allows, as near as the acceleration can come to it. */
static uavs_vector next_speed(struct uavs_lanes lanes, const uavs_vector vehicle_m[3], double dt_s)
{
    const double slack_m = 3; /* past this lead the target slows, and at twice it, it waits */
    const double easing_s = 0.6,
                 least_gain = 0.05; /* eases into the top speed, against overshoot */
    uavs_vector speed = uavs_load(lanes, LEG_SPEED, 0), limit = uavs_load(lanes, LEG_LIMIT, 0);
    uavs_vector ahead_m[3];
    UAVS_EACH_AXIS (i) {
        ahead_m[i] =
            (uavs_load(lanes, LEG_POSITION, i) - vehicle_m[i]) * uavs_load(lanes, LEG_DIRECTION, i);
    }
    uavs_vector lead_m =
        uavs_pick(uavs_are(lanes, LEG_BRAKING), uavs_all(0), ahead_m[0] + ahead_m[1] + ahead_m[2]);
    uavs_vector wanted = uavs_load(lanes, LEG_TOP_SPEED, 0) *
                         uavs_between(2 - lead_m * (1 / slack_m), uavs_all(0), uavs_all(1));
    uavs_vector gain =
        uavs_between((wanted - speed) * (1 / easing_s), least_gain * limit, limit) * dt_s;
    return uavs_between(wanted, speed - limit * dt_s, speed + gain);
}

static inline __attribute__((always_inline)) void move_on(uavs_mask moving, struct uavs_lanes lanes,
                                                          uavs_vector next, double dt_s)
{
    uavs_vector speed = uavs_load(lanes, LEG_SPEED, 0);
    uavs_vector left_m = uavs_load(lanes, LEG_LEFT, 0) - (speed + next) / 2 * dt_s;
    uavs_vector acceleration = (next - speed) / dt_s;
    uavs_store_where(moving, lanes, LEG_LEFT, 0, left_m);
    uavs_store_where(moving, lanes, LEG_SPEED, 0, next);
    UAVS_EACH_AXIS (i) {
        uavs_vector direction = uavs_load(lanes, LEG_DIRECTION, i);
        uavs_store_where(moving, lanes, LEG_POSITION, i,
                         uavs_load(lanes, LEG_END, i) - direction * left_m);
        uavs_store_where(moving, lanes, LEG_VELOCITY, i, direction * next);
        uavs_store_where(moving, lanes, LEG_ACCELERATION, i, direction * acceleration);
    }
}

void uavs_legs_advance(const struct uavs_batch *batch, size_t slot, uavs_mask moving, int vehicle)
{
    struct uavs_lanes lanes = uavs_lanes_at(batch, slot);
    const uavs_vector vehicle_m[3] = {uavs_load(lanes, vehicle, 0), uavs_load(lanes, vehicle, 1),
                                      uavs_load(lanes, vehicle, 2)};
    uavs_vector next = next_speed(lanes, vehicle_m, batch->dt_s);
    uavs_vector end_speed = uavs_load(lanes, LEG_END_SPEED, 0);
    uavs_vector limit = uavs_load(lanes, LEG_LIMIT, 0), change = limit * batch->dt_s;
    /* The most speed after this update from which the rest of the leg is enough to slow down:
     * (speed + next) dt / 2 + (next^2 - end_speed^2) / (2 limit) = left. */
    uavs_vector room = 2 * limit * uavs_load(lanes, LEG_LEFT, 0) -
                       uavs_load(lanes, LEG_SPEED, 0) * change + end_speed * end_speed;
    uavs_mask slowing = uavs_below(room, next * (next + change));
    if (uavs_bits_of(slowing)) {
        uavs_vector most =
            uavs_roots(change * change / 4 + uavs_greater(room, uavs_all(0))) - change / 2;
        next = uavs_pick(slowing, uavs_lesser(next, uavs_greater(most, end_speed)), next);
    }
    uavs_mask arriving = (uavs_mask)(room <= uavs_all(0)) & ~uavs_are(lanes, LEG_END_SPEED);
    if (uavs_bits_of(~moving | arriving) == 0) {
        move_on(~(uavs_mask){0}, lanes, next, batch->dt_s); /* which compiles to plain stores */
        return;
    }
    move_on(moving & ~arriving, lanes, next, batch->dt_s);
    UAVS_EACH_LANE (lane, moving & arriving) {
        struct uavs_self self = uavs_lane_self(batch, lanes, lane);
        uavs_leg_rest(&self, uavs_get3(&self, LEG_END));
    }
}
