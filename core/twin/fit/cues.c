#include "twin/fit/cues.h"

#define SKETCH_STEP_S 0.2 /* divides every horizon */

/* The velocity a step later, for a vehicle that heads for its waypoint and brakes in time. */
static struct uavs_vec3 approach(struct uavs_vec3 velocity, struct uavs_vec3 way_m,
                                 double cruise_mps, double climb_mps)
{
    const double braking_mps2 = 1.2, turning_mps2 = 2, closing_per_s = 1;
    double level_mps = uavs_min(cruise_mps, sqrt(2 * braking_mps2 * uavs_level_length(way_m)));
    struct uavs_vec3 wanted = uavs_within(uavs_scale(uavs_level(way_m), closing_per_s), level_mps);
    wanted.z = uavs_clamp(closing_per_s * way_m.z, -climb_mps, climb_mps);
    return uavs_add(velocity,
                    uavs_within(uavs_sub(wanted, velocity), turning_mps2 * SKETCH_STEP_S));
}

static void sketch_approach(struct uavs_cues *cues, const struct uavs_motion *motion,
                            struct uavs_vec3 way_m)
{
    const double least_cruise_mps = 2, least_climb_mps = 0.5;
    struct uavs_vec3 start_mps = motion->state.velocity_mps;
    double cruise_mps =
        uavs_max(uavs_max(motion->cruise_mps, uavs_level_length(start_mps)), least_cruise_mps);
    double climb_mps = uavs_max(fabs(start_mps.z), least_climb_mps);
    struct uavs_vec3 velocity = start_mps, flown_m = {0};
    long steps = 0;
    for (size_t h = 0; h < UAVS_HORIZONS; h++) {
        for (; steps < lrint(uavs_horizon_s(h) / SKETCH_STEP_S); steps++) {
            struct uavs_vec3 next =
                approach(velocity, uavs_sub(way_m, flown_m), cruise_mps, climb_mps);
            flown_m = uavs_add_scaled(flown_m, uavs_add(velocity, next), SKETCH_STEP_S / 2);
            velocity = next;
        }
        cues->waypoint[h] = uavs_sub(uavs_scale(flown_m, 1 / uavs_horizon_s(h)), start_mps);
    }
}

static struct uavs_vec3 difference_mps(struct uavs_vec3 a, struct uavs_vec3 b)
{
    const double most_mps = 5; /* a stray value must not swamp the fit */
    return uavs_within(uavs_sub(a, b), most_mps);
}

void uavs_cues_read(struct uavs_cues *cues, const struct uavs_motion *motion,
                    const struct uavs_drag *drag, struct uavs_vec3 waypoint_m)
{
    const double near_m = 1, most_offset_m = 2; /* further off, only the direction counts */
    const struct uavs_kinematics *state = &motion->state;
    struct uavs_vec3 *cue = cues->common;
    *cues = (struct uavs_cues){0};
    cue[CUE_ACCELERATION] = state->acceleration_mps2;
    cue[CUE_TREND] = uavs_rise(&motion->velocity.slow);
    cue[CUE_OLD_TREND] = uavs_earlier_rise(&motion->velocity.slow);
    cue[CUE_QUICK_VELOCITY] = difference_mps(motion->quick.velocity_mps, state->velocity_mps);
    cue[CUE_CALM_VELOCITY] = difference_mps(motion->calm.velocity_mps, state->velocity_mps);
    cue[CUE_HAUNT] = uavs_within(uavs_sub(motion->haunt_m, state->position_m), near_m);
    if (motion->lean.known != 0) {
        cue[CUE_SURPLUS] =
            uavs_level(uavs_sub(uavs_drag_surplus_mps2(drag, motion), state->acceleration_mps2));
        cue[CUE_LEAN_RATE] = uavs_rise(&motion->lean.brief);
        cue[CUE_LEAN_TREND] = uavs_rise(&motion->lean.slow);
    }
    if (motion->target_velocity.known != 0) {
        const struct uavs_lagged *target = &motion->target_velocity.brief;
        cue[CUE_TARGET_VELOCITY] = difference_mps(target->now, state->velocity_mps);
        cue[CUE_TARGET_RATE] =
            difference_mps(uavs_rise(target), uavs_rise(&motion->velocity.brief));
    }
    cue[CUE_TARGET_OFFSET] = uavs_within(motion->target_offset.brief.now, most_offset_m);

    struct uavs_vec3 way_m = uavs_sub(waypoint_m, state->position_m);
    way_m.z = isfinite(way_m.z) ? way_m.z : 0;
    if (uavs_is_known(way_m)) {
        sketch_approach(cues, motion, way_m);
    }
}
