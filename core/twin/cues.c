#include "twin/cues.h"

#define SKETCH_STEP_S 0.2 /* divides every horizon */

/* A rough flight from the present: how far it gets ahead of constant velocity. */
struct sketch {
    struct uavs_vec3 start_mps, velocity_mps, lead_m;
};

static void extend(struct sketch *sketch, struct uavs_vec3 velocity_mps)
{
    struct uavs_vec3 mean = uavs_scale(uavs_add(sketch->velocity_mps, velocity_mps), 0.5);
    sketch->lead_m =
        uavs_add_scaled(sketch->lead_m, uavs_sub(mean, sketch->start_mps), SKETCH_STEP_S);
    sketch->velocity_mps = velocity_mps;
}

/* Speeding up ends at the cruising speed, and slowing down ends at rest. */
static struct uavs_vec3 surge(struct uavs_vec3 velocity, struct uavs_vec3 acceleration,
                              double cruise_mps)
{
    struct uavs_vec3 next = uavs_add_scaled(velocity, acceleration, SKETCH_STEP_S);
    struct uavs_vec3 level = uavs_within(uavs_level(next), cruise_mps);
    if (uavs_dot(level, velocity) <= 0) {
        level = (struct uavs_vec3){0};
    }
    level.z = next.z * velocity.z <= 0 ? 0 : next.z;
    return level;
}

/* Heads for the waypoint at the cruising speed, and brakes in time. */
static struct uavs_vec3 approach(struct uavs_vec3 velocity, struct uavs_vec3 way_m,
                                 double cruise_mps, double climb_mps)
{
    const double braking_mps2 = 1.2, turning_mps2 = 2, closing_per_s = 1;
    struct uavs_vec3 wanted = uavs_scale(way_m, closing_per_s);
    double level_mps = uavs_min(cruise_mps, sqrt(2 * braking_mps2 * uavs_level_length(way_m)));
    double vertical_mps = uavs_clamp(wanted.z, -climb_mps, climb_mps);
    wanted = uavs_within(uavs_level(wanted), level_mps);
    wanted.z = vertical_mps;
    return uavs_add(velocity,
                    uavs_within(uavs_sub(wanted, velocity), turning_mps2 * SKETCH_STEP_S));
}

static void sketch_ahead(struct uavs_cues *cues, const struct uavs_motion *motion,
                         struct uavs_vec3 waypoint_m)
{
    const double least_cruise_mps = 2, least_climb_mps = 0.5;
    const struct uavs_kinematics *state = &motion->state;
    struct uavs_vec3 velocity = state->velocity_mps;
    struct uavs_vec3 way_m = uavs_sub(waypoint_m, state->position_m);
    way_m.z = isfinite(way_m.z) ? way_m.z : 0;
    double cruise_mps =
        uavs_max(uavs_max(motion->cruise_mps, uavs_level_length(velocity)), least_cruise_mps);
    double climb_mps = uavs_max(fabs(velocity.z), least_climb_mps);
    struct sketch surging = {velocity, velocity, {0, 0, 0}}, approaching = surging;
    int steps = 0;
    for (size_t h = 0; h < UAVS_HORIZONS; h++) {
        for (; (steps + 0.5) * SKETCH_STEP_S < uavs_horizon_s(h); steps++) {
            if (uavs_length(surging.velocity_mps) > 0) {
                extend(&surging, surge(surging.velocity_mps, state->acceleration_mps2, cruise_mps));
            } else {
                extend(&surging, surging.velocity_mps);
            }
            if (uavs_is_known(way_m)) {
                struct uavs_vec3 left_m = uavs_add_scaled(uavs_sub(way_m, approaching.lead_m),
                                                          velocity, -steps * SKETCH_STEP_S);
                extend(&approaching,
                       approach(approaching.velocity_mps, left_m, cruise_mps, climb_mps));
            }
        }
        cues->ahead[h][0] = uavs_scale(surging.lead_m, 1 / uavs_horizon_s(h));
        cues->ahead[h][CUE_WAYPOINT - CUE_SURGE] =
            uavs_scale(approaching.lead_m, 1 / uavs_horizon_s(h));
    }
}

/* The level acceleration across the track; it fades out at walking pace. */
static struct uavs_vec3 turn(const struct uavs_kinematics *state)
{
    const double slow_mps = 1;
    struct uavs_vec3 across = {-state->velocity_mps.y, state->velocity_mps.x, 0};
    return uavs_scale(across, uavs_dot(across, state->acceleration_mps2) /
                                  (uavs_dot(across, across) + slow_mps * slow_mps));
}

static struct uavs_vec3 bend(const struct uavs_lagged *lagged)
{
    return uavs_sub(uavs_rise(lagged), uavs_earlier_rise(lagged));
}

void uavs_cues_read(struct uavs_cues *cues, const struct uavs_motion *motion,
                    const struct uavs_drag *drag, struct uavs_vec3 waypoint_m)
{
    const double near_m = 1, most_offset_m = 2, most_mps = 5; /* bounds on stray values */
    const struct uavs_kinematics *state = &motion->state;
    struct uavs_vec3 *cue = cues->common;
    cue[CUE_VELOCITY] = state->velocity_mps;
    cue[CUE_ACCELERATION] = state->acceleration_mps2;
    cue[CUE_JERK] = bend(&motion->velocity.brief);
    cue[CUE_TREND] = uavs_rise(&motion->velocity.slow);
    cue[CUE_OLD_TREND] = uavs_earlier_rise(&motion->velocity.slow);
    cue[CUE_TURN] = turn(state);

    cue[CUE_QUICK_VELOCITY] =
        uavs_within(uavs_sub(motion->quick.velocity_mps, state->velocity_mps), most_mps);
    cue[CUE_CALM_VELOCITY] =
        uavs_within(uavs_sub(motion->calm.velocity_mps, state->velocity_mps), most_mps);
    cue[CUE_CALM_ACCELERATION] = motion->calm.acceleration_mps2;
    cue[CUE_CALM_POSITION] = uavs_sub(motion->calm.position_m, state->position_m);
    cue[CUE_HAUNT] = uavs_within(uavs_sub(motion->haunt_m, state->position_m), near_m);

    cue[CUE_SURPLUS] = uavs_add_scaled(uavs_drag_surplus_mps2(drag, motion),
                                       uavs_level(state->acceleration_mps2), -motion->lean.known);
    cue[CUE_LEAN_RATE] = uavs_rise(&motion->lean.brief);
    cue[CUE_LEAN_JERK] = bend(&motion->lean.brief);
    cue[CUE_LEAN_TREND] = uavs_rise(&motion->lean.slow);

    const struct uavs_signal *target = &motion->target_velocity;
    cue[CUE_TARGET_VELOCITY] = uavs_within(
        uavs_add_scaled(target->brief.now, state->velocity_mps, -target->known), most_mps);
    cue[CUE_TARGET_RATE] = uavs_add_scaled(uavs_rise(&target->brief),
                                           uavs_rise(&motion->velocity.brief), -target->known);
    cue[CUE_TARGET_TREND] = uavs_add_scaled(uavs_rise(&target->slow),
                                            uavs_rise(&motion->velocity.slow), -target->known);
    cue[CUE_TARGET_OFFSET] = uavs_within(motion->target_offset.brief.now, most_offset_m);
    sketch_ahead(cues, motion, waypoint_m);
}
