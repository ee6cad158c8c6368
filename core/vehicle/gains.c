/* Gains from an airframe's figures. Each loop is made a few times slower than the one inside it,
 * starting from what the motors' lag allows. uavs-models(7) gives the rules. */
#include "vehicle/airframe.h"

/* Periods shorter than this give the same gains, so that a finer step refines the same flight. */
#define DESIGN_PERIOD_S 0.01

static void unless_given(struct uavs_airframe *frame, enum uavs_frame_figure figure, size_t count,
                         struct uavs_vec3 numbers)
{
    if (!frame->values[figure].given) {
        frame->values[figure] =
            (struct uavs_value){true, count, {numbers.x, numbers.y, numbers.z}, NULL};
    }
}

/* A loop of this bandwidth, closed every `period_s`, keeps its phase margin. */
static double sampled(double bandwidth, double period_s)
{
    const double most_rad_per_period = 0.3;
    return uavs_min(bandwidth, most_rad_per_period / period_s);
}

void uavs_airframe_tune(struct uavs_airframe *frame, struct uavs_periods periods)
{
    const double quickest_lag_s = 0.025; /* the D term shortens a longer lag to this... */
    const double most_damping = 4;       /* ...within reason */
    const double fastest_rate_loop = 25; /* rad/s */
    const double typical_tilt_rad = 0.8; /* a change of tilt that must not saturate the motors */
    const double yaw_slowness = 0.4;
    const double usable_thrust = 0.85; /* of what a hover leaves; the rest is for steering */

    double period_s = uavs_max(periods.rate_s, DESIGN_PERIOD_S);
    double lag_s = uavs_figure(frame, FRAME_MOTOR_LAG);
    double damping =
        uavs_clamp(lag_s / uavs_max(quickest_lag_s, 2.5 * period_s) - 1, 0, most_damping);
    double rate = uavs_min(0.5 / (lag_s / (1 + damping) + period_s), fastest_rate_loop);
    /* A slow motor that is asked for more than it has responds more slowly still. */
    double agility = frame->agility_rad_s2 / (1 + damping);
    double attitude =
        sampled(uavs_min(rate / 3, sqrt(agility / typical_tilt_rad)), periods.attitude_s);
    double velocity = sampled(attitude / 2.5, periods.position_s);
    double rate_p = rate * (1 + damping);

    unless_given(frame, FRAME_RATE_GAINS, 3,
                 (struct uavs_vec3){rate_p, rate_p * attitude / 4, damping});
    unless_given(frame, FRAME_YAW_RATE_GAINS, 3,
                 (struct uavs_vec3){yaw_slowness * rate_p, yaw_slowness * rate_p / 4, damping});
    unless_given(frame, FRAME_ATTITUDE_GAINS, 2,
                 (struct uavs_vec3){attitude, yaw_slowness * attitude / 2, 0});
    unless_given(frame, FRAME_VELOCITY_GAINS, 3,
                 (struct uavs_vec3){velocity, velocity * velocity / 5, 0.1});
    unless_given(frame, FRAME_POSITION_GAIN, 1, (struct uavs_vec3){velocity / 3, 0, 0});
    struct uavs_vec3 drag = {uavs_figure(frame, FRAME_ROTOR_DRAG) * frame->hover_speeds_rad_s,
                             uavs_figure(frame, FRAME_BODY_DRAG), 0};
    unless_given(frame, FRAME_DRAG_GAINS, 2, uavs_scale(drag, 1 / uavs_figure(frame, FRAME_MASS)));
    double spare = usable_thrust * (frame->thrust_to_weight - 1);
    unless_given(frame, FRAME_MAX_LIFT, 1,
                 (struct uavs_vec3){UAVS_GRAVITY_MPS2 * (1 + spare), 0, 0});
}
