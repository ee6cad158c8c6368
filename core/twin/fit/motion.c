#include "twin/fit/motion.h"

#define QUICK_S 0.2 /* the memories of the two parabolas */
#define CALM_S 0.6
#define HAUNT_S 4.0
#define CRUISE_S 60.0
#define MOST_ACCELERATION_MPS2 (2 * UAVS_GRAVITY_MPS2) /* more than this is a fault of the log */
#define MOST_SPEED_MPS 150.0                           /* likewise */

/* A first-order lag's exact step for an input that is linear between samples. */
struct lag_step {
    double kept, ramp;
};

static struct lag_step lag_step(double dt_s, double lag_s)
{
    double kept = uavs_exp(-dt_s / lag_s);
    return (struct lag_step){kept, dt_s > 0 ? (1 - kept) * lag_s / dt_s : 1};
}

static struct uavs_vec3 lag(struct uavs_vec3 output, struct uavs_vec3 before, struct uavs_vec3 now,
                            struct lag_step step)
{
    struct uavs_vec3 settled = uavs_add_scaled(now, uavs_sub(before, now), step.ramp);
    return uavs_add_scaled(settled, uavs_sub(output, before), step.kept);
}

static void advance(struct uavs_lagged *lagged, struct uavs_vec3 now, struct lag_step step)
{
    struct uavs_vec3 once = lag(lagged->once, lagged->now, now, step);
    *lagged = (struct uavs_lagged){now, once, lag(lagged->twice, lagged->once, once, step)};
}

struct lag_steps {
    bool afresh;
    struct lag_step brief, slow;
};

static void follow(struct uavs_lagged_signal *signal, struct uavs_vec3 now,
                   const struct lag_steps *steps)
{
    if (!uavs_is_known(now)) {
        *signal = (struct uavs_lagged_signal){0};
    } else if (steps->afresh || signal->known == 0) {
        *signal = (struct uavs_lagged_signal){1, {now, now, now}, {now, now, now}};
    } else {
        advance(&signal->brief, now, steps->brief);
        advance(&signal->slow, now, steps->slow);
    }
}

/* The fading-memory filter of degree 2 (Brookner, Tracking and Kalman Filtering Made Easy, 1.3). */
static void fit_parabola(struct uavs_kinematics *fit, struct uavs_vec3 position_m, double dt_s,
                         double memory_s)
{
    double kept = uavs_exp(-dt_s / memory_s);
    double lost = 1 - kept;
    struct uavs_vec3 velocity = uavs_add_scaled(fit->velocity_mps, fit->acceleration_mps2, dt_s);
    struct uavs_vec3 expected =
        uavs_add_scaled(fit->position_m, uavs_add(fit->velocity_mps, velocity), dt_s / 2);
    struct uavs_vec3 miss = uavs_sub(position_m, expected);
    fit->position_m = uavs_add_scaled(expected, miss, 1 - kept * kept * kept);
    fit->velocity_mps = uavs_within(
        uavs_add_scaled(velocity, miss, 1.5 * lost * lost * (1 + kept) / dt_s), MOST_SPEED_MPS);
    fit->acceleration_mps2 = uavs_within(
        uavs_add_scaled(fit->acceleration_mps2, miss, lost * lost * lost / (dt_s * dt_s)),
        MOST_ACCELERATION_MPS2);
}

static void follow_position(struct uavs_motion *motion, const struct uavs_report *report)
{
    double dt_s = motion->step_s;
    if (dt_s > 0) {
        /* A memory shorter than the time between reports would only amplify their jitter. */
        fit_parabola(&motion->quick, report->position_m, dt_s, uavs_max(QUICK_S, dt_s / 2));
        fit_parabola(&motion->calm, report->position_m, dt_s, uavs_max(CALM_S, dt_s));
        motion->haunt_m =
            uavs_add_scaled(motion->haunt_m, uavs_sub(report->position_m, motion->haunt_m),
                            uavs_news_share(dt_s, HAUNT_S));
    }
}

/* Fills in the level or the vertical part, if the log gives only the other. */
static struct uavs_vec3 completed(struct uavs_vec3 given, struct uavs_vec3 other)
{
    bool level = isfinite(given.x) && isfinite(given.y);
    if (!level && !isfinite(given.z)) {
        return given;
    }
    return (struct uavs_vec3){level ? given.x : other.x, level ? given.y : other.y,
                              isfinite(given.z) ? given.z : other.z};
}

/* After a break the vehicle moves on as it did. After a gap, its mean velocity is all there is. */
static void restart(struct uavs_motion *motion, const struct uavs_report *report, double gap_s)
{
    struct uavs_vec3 velocity = motion->state.velocity_mps;
    if (motion->velocity_logged != 0) {
        velocity = completed(report->velocity_mps, velocity);
    } else if (gap_s > UAVS_LONGEST_GAP_S && !report->broken) {
        velocity = uavs_scale(uavs_sub(report->position_m, motion->state.position_m), 1 / gap_s);
    }
    motion->quick = (struct uavs_kinematics){.position_m = report->position_m,
                                             .velocity_mps = uavs_within(velocity, MOST_SPEED_MPS)};
    motion->calm = motion->quick;
    motion->haunt_m = report->position_m;
}

static void follow_attitude(struct uavs_motion *motion, const double q[4],
                            const struct lag_steps *steps)
{
    const double least_upright = 0.4; /* further over, the lean no longer tells the thrust */
    const struct uavs_vec3 unknown = {NAN, NAN, NAN};
    struct uavs_vec3 up = {2 * (q[1] * q[3] + q[0] * q[2]), 2 * (q[2] * q[3] - q[0] * q[1]),
                           1 - 2 * (q[1] * q[1] + q[2] * q[2])};
    struct uavs_vec3 forward = {1 - 2 * (q[2] * q[2] + q[3] * q[3]),
                                2 * (q[1] * q[2] + q[0] * q[3]), 0};
    bool upright = up.z > least_upright;
    follow(&motion->lean, upright ? uavs_scale(uavs_level(up), UAVS_GRAVITY_MPS2 / up.z) : unknown,
           steps);
    follow(&motion->heading, upright ? forward : unknown, steps);
}

void uavs_motion_update(struct uavs_motion *motion, const struct uavs_report *report, bool first)
{
    double time_s = uavs_seconds(report->time_ns);
    double gap_s = first ? 0 : time_s - motion->time_s;
    bool afresh = gap_s <= 0 || gap_s > UAVS_LONGEST_GAP_S || report->broken;
    motion->time_s = time_s;
    motion->step_s = afresh ? 0 : gap_s;
    motion->velocity_logged = uavs_level_length(report->velocity_mps) < MOST_SPEED_MPS;
    if (afresh) {
        restart(motion, report, gap_s);
    }
    follow_position(motion, report);

    struct lag_steps steps = {afresh, lag_step(motion->step_s, UAVS_BRIEF_S),
                              lag_step(motion->step_s, UAVS_LONG_S)};
    struct uavs_vec3 velocity = motion->quick.velocity_mps;
    if (motion->velocity_logged != 0) {
        velocity = uavs_within(completed(report->velocity_mps, velocity), MOST_SPEED_MPS);
    }
    follow(&motion->velocity, velocity, &steps);
    struct uavs_vec3 acceleration =
        uavs_scale(uavs_rise(&motion->velocity.brief), 1 / UAVS_BRIEF_S);
    motion->state = (struct uavs_kinematics){report->position_m, velocity,
                                             uavs_within(acceleration, MOST_ACCELERATION_MPS2)};
    motion->cruise_mps =
        uavs_max(uavs_level_length(motion->velocity.slow.once),
                 motion->cruise_mps * (1 - uavs_news_share(motion->step_s, CRUISE_S)));

    follow_attitude(motion, report->attitude, &steps);
    follow(&motion->target_velocity, completed(report->target_velocity_mps, velocity), &steps);
    follow(&motion->target_offset,
           uavs_sub(completed(report->target_position_m, report->position_m), report->position_m),
           &steps);
}
