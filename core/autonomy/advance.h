/* The plan module's update, which moves each vehicle's target along its leg. A file defines UPDATE,
 * and includes this to build it for the instruction set that the file is compiled for. */
#include "autonomy/progress.h"
#include "engine/lanes.h"

/* The speed that the vehicle's lag allows, as near as the acceleration can come to it. */
UAVS_INLINE uavs_vector next_speed(struct uavs_lanes lanes, double dt_s)
{
    const double slack_m = 3; /* past this lead the target slows, and at twice it, it waits */
    const double easing_s = 0.6,
                 least_gain = 0.05; /* eases into the top speed, against overshoot */
    uavs_vector speed = uavs_load(lanes, LEG_SPEED, 0), limit = uavs_load(lanes, LEG_LIMIT, 0);
    uavs_vector ahead_m[3];
    UAVS_EACH_AXIS (i) {
        ahead_m[i] = (uavs_load(lanes, LEG_POSITION, i) - uavs_load(lanes, PLAN_POSITION, i)) *
                     uavs_load(lanes, LEG_DIRECTION, i);
    }
    uavs_vector lead_m =
        uavs_pick(uavs_are(lanes, LEG_BRAKING), uavs_all(0), ahead_m[0] + ahead_m[1] + ahead_m[2]);
    uavs_vector wanted = uavs_load(lanes, LEG_TOP_SPEED, 0) *
                         uavs_between(2 - lead_m * (1 / slack_m), uavs_all(0), uavs_all(1));
    uavs_vector gain =
        uavs_between((wanted - speed) * (1 / easing_s), least_gain * limit, limit) * dt_s;
    return uavs_between(wanted, speed - limit * dt_s, speed + gain);
}

UAVS_INLINE void move_on(uavs_mask moving, struct uavs_lanes lanes, uavs_vector next, double dt_s)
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

UAVS_INLINE void advance(const struct uavs_batch *batch, struct uavs_lanes lanes, uavs_mask moving,
                         uavs_vector next, double dt_s)
{
    uavs_vector end_speed = uavs_load(lanes, LEG_END_SPEED, 0);
    uavs_vector limit = uavs_load(lanes, LEG_LIMIT, 0), change = limit * dt_s;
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
        move_on(~(uavs_mask){0}, lanes, next, dt_s); /* which compiles to plain stores */
        return;
    }
    move_on(moving & ~arriving, lanes, next, dt_s);
    UAVS_EACH_LANE (lane, moving & arriving) {
        struct uavs_self self = uavs_lane_self(batch, lanes, lane);
        uavs_leg_rest(&self, uavs_get3(&self, LEG_END));
    }
}

/* The lanes that need no directing: on a leg through the air, with nothing in the plan's way. */
UAVS_INLINE uavs_mask under_way(struct uavs_lanes lanes, bool is_twin)
{
    uavs_mask held = uavs_are(lanes, PLAN_LOST) | uavs_are(lanes, PLAN_PAUSED) |
                     uavs_equal(uavs_load(lanes, PLAN_MODE, 0), uavs_all(MODE_PAUSED)) |
                     uavs_are(lanes, PLAN_GROUNDED) | uavs_are(lanes, PLAN_TOUCHED);
    if (is_twin) {
        held |= ~uavs_are(lanes, PLAN_STEP);
    }
    return uavs_are(lanes, LEG_TOP_SPEED) & ~held;
}

/* Returns the lanes whose targets are to move. */
UAVS_INLINE uavs_mask direct(const struct uavs_batch *batch, struct uavs_lanes lanes, bool is_twin)
{
    uavs_mask moving = under_way(lanes, is_twin);
    UAVS_EACH_LANE (lane, uavs_occupied(lanes) & ~moving) {
        struct uavs_self self = uavs_lane_self(batch, lanes, lane);
        moving |= uavs_mask_of((unsigned)uavs_pursuit_direct(&self, batch->dt_s) << lane);
    }
    return moving;
}

/* A move is a long chain of dependent operations, so two passes let the CPU overlap more of them.
 */
void UPDATE(const struct uavs_batch *batch)
{
    struct move {
        uavs_mask moving;
        uavs_vector next_mps;
        struct uavs_lanes lanes;
    } moves[UAVS_TILE_LANES / UAVS_VECTOR_LANES], *end = moves;
    bool is_twin = uavs_setting(batch->module, PLAN_LED) != 0;
    double dt_s = batch->dt_s;
    UAVS_EACH_VECTOR (lanes, batch) {
        uavs_mask moving = direct(batch, lanes, is_twin);
        if (uavs_bits_of(moving)) {
            *end++ = (struct move){moving, next_speed(lanes, dt_s), lanes};
        }
    }
    for (const struct move *move = moves; move < end; move++) {
        advance(batch, move->lanes, move->moving, move->next_mps, dt_s);
    }
}
