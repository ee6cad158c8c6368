/* The fields of the kinds that the flight kernel updates, and the kernel's entry points. */
#ifndef UAVS_VEHICLE_FLIGHT_H
#define UAVS_VEHICLE_FLIGHT_H

#include "engine/instance.h"
#include "vehicle/figures.h"

/* What the cascade follows. */
enum uavs_control { UAVS_CONTROL_OFF, UAVS_CONTROL_POSITION, UAVS_CONTROL_VELOCITY };
#define UAVS_CONTROL_CHOICES "off position velocity"

/* In each list, what the kernel touches comes first, so that it shares cache lines. */
enum {
    DYN_POSITION,
    DYN_VELOCITY,
    DYN_ATTITUDE,
    DYN_RATE,
    DYN_GROUNDED,
    DYN_LIFT_GAIN,
    DYN_TORQUE_GAINS,
    DYN_GYRO_GAINS,
    DYN_DRAG_GAINS,
    DYN_DECAYS,
    DYN_MAX_ROTOR_SPEED,
    DYN_IMPAIRED,
    DYN_ROTOR_SPEED,
    DYN_CRASHED,
    DYN_ROTOR_HEALTH,
    DYN_COMMAND,
    DYN_WIND,
    DYN_START,
    DYN_START_YAW,
    DYN_MASS,
    DYN_INERTIA,
    DYN_THRUST_COEFFICIENT,
    DYN_TORQUE_RATIO,
    DYN_MOTOR_LAG,
    DYN_ROTOR_DRAG,
    DYN_AXIAL_DRAG,
    DYN_BODY_DRAG,
    DYN_CRASH_SPEED,
    DYN_ROTOR_X,
    DYN_ROTOR_Y,
    DYN_ROTOR_SPIN,
};

enum {
    NAV_POSITION,
    NAV_VELOCITY,
    NAV_ATTITUDE,
    NAV_RATE,
    NAV_GROUNDED,
    NAV_TRUE_POSITION,
    NAV_TRUE_VELOCITY,
    NAV_TRUE_ATTITUDE,
    NAV_TRUE_RATE,
    NAV_TRUE_GROUNDED,
    NAV_SIGNALS = NAV_TRUE_POSITION,
};

_Static_assert((int)NAV_POSITION == DYN_POSITION && (int)NAV_VELOCITY == DYN_VELOCITY &&
                   (int)NAV_ATTITUDE == DYN_ATTITUDE && (int)NAV_RATE == DYN_RATE &&
                   (int)NAV_GROUNDED == DYN_GROUNDED,
               "the kernel writes both modules' motion with one function");

enum {
    POS_THRUST,
    POS_INTEGRAL,
    POS_LAST_VELOCITY,
    POS_TILT_TANGENT,
    POS_POSITION_GAIN,
    POS_VELOCITY_GAINS,
    POS_DRAG_GAINS,
    POS_MAX_LIFT,
    POS_MAX_CORRECTION,
    POS_MAX_TILT,
    POS_POSITION,
    POS_VELOCITY,
    POS_GROUNDED,
    POS_CONTROL,
    POS_TARGET_POSITION,
    POS_TARGET_VELOCITY,
    POS_TARGET_ACCELERATION,
};

enum {
    ATT_TARGET_RATE,
    ATT_LIFT,
    ATT_FACING,
    ATT_FACING_YAW,
    ATT_GAINS,
    ATT_MAX_RATE,
    ATT_ATTITUDE,
    ATT_THRUST,
    ATT_YAW,
};

enum {
    RATE_INTEGRAL,
    RATE_LAST_RATE,
    RATE_SCALES,
    RATE_GAINS,
    RATE_YAW_GAINS,
    RATE_MAX_ROTOR_SPEED,
    RATE_COMMAND,
    RATE_RATE,
    RATE_GROUNDED,
    RATE_CONTROL,
    RATE_TARGET_RATE,
    RATE_LIFT,
    RATE_MASS,
    RATE_INERTIA,
    RATE_THRUST_COEFFICIENT,
    RATE_TORQUE_RATIO,
    RATE_ROTOR_X,
    RATE_ROTOR_Y,
    RATE_ROTOR_SPIN,
};

enum { GAIN_P, GAIN_I, GAIN_D };

enum { UAVS_AXES = 4 }; /* lift, roll, pitch, yaw */

/* The modules that update in each sub-step, in their order. */
enum { LOOP_BODY, LOOP_NAVIGATION, LOOP_RATE, LOOP_PARTS };

/* The updates of a rigid body and of the stages that steer it, in one precision. */
struct uavs_inner_loop {
    void (*dynamics)(const struct uavs_batch *batch);
    void (*attitude)(const struct uavs_batch *batch);
    void (*rate)(const struct uavs_batch *batch);
    /* Sub-steps of the dynamics and the navigation, with the rate stage between them. */
    void (*fused)(const struct uavs_batch parts[LOOP_PARTS], size_t nsubsteps);
};

/* The update functions for one instruction set. Each gives the same bits as every other. */
struct uavs_kernel {
    const char *name;
    void (*point_mass)(const struct uavs_batch *batch);
    void (*navigation)(const struct uavs_batch *batch);
    void (*position)(const struct uavs_batch *batch);
    const struct uavs_inner_loop *double_loop, *single_loop;
};

/* The setup of each of these kinds. The arrays are for those that have rotors. */
struct uavs_flight {
    const struct uavs_kernel *kernel;
    const struct uavs_inner_loop *loop; /* the kernel's, in the system's precision */
    size_t nrotors;
    double effect[UAVS_AXES][UAVS_MOST_ROTORS]; /* of each rotor's thrust on each axis */
    double mixer[UAVS_MOST_ROTORS][UAVS_AXES];  /* its pseudo-inverse */
    float single_effect[UAVS_AXES][UAVS_MOST_ROTORS], single_mixer[UAVS_MOST_ROTORS][UAVS_AXES];
};

extern const struct uavs_kernel uavs_baseline_kernel;
extern const struct uavs_kernel uavs_avx2_kernel;
extern const struct uavs_inner_loop uavs_baseline_double_loop, uavs_baseline_single_loop;
extern const struct uavs_inner_loop uavs_avx2_double_loop, uavs_avx2_single_loop;

/* Works out the arrays from the values of rotor-x, rotor-y and rotor-spin. */
enum uavs_status uavs_flight_geometry(struct uavs_flight *flight, const struct uavs_value lists[3],
                                      struct uavs_where where, struct uavs_error *err);

/* A `prepare` for these kinds. It picks the fastest kernel that the CPU has, or the one that
 * $UAVS_KERNEL names, and works out the arrays from the rotor-* settings if the kind has them. */
enum uavs_status uavs_flight_prepare(struct uavs_module *module, struct uavs_arena *arena,
                                     struct uavs_error *err);

/* The `prepare` of both kinds of airframe, which also checks the step and the weight. */
enum uavs_status uavs_airframe_prepare(struct uavs_module *module, struct uavs_arena *arena,
                                       struct uavs_error *err);

static inline const struct uavs_flight *uavs_flight_of(const struct uavs_module *module)
{
    return module->setup;
}

#endif
