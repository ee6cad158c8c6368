/* An airframe's figures: as given, as inherited from its base, and as follow from those. */
#ifndef UAVS_VEHICLE_AIRFRAME_H
#define UAVS_VEHICLE_AIRFRAME_H

#include "model/builder.h"

enum uavs_frame_figure {
    FRAME_ID,
    FRAME_BASE,
    FRAME_MASS,
    FRAME_INERTIA,
    FRAME_ROTORS,
    FRAME_ARM,
    FRAME_ROTOR_X,
    FRAME_ROTOR_Y,
    FRAME_ROTOR_SPIN,
    FRAME_ROTOR_RADIUS,
    FRAME_RADIUS,
    FRAME_THRUST_COEFFICIENT,
    FRAME_TORQUE_RATIO,
    FRAME_MAX_ROTOR_SPEED,
    FRAME_MOTOR_LAG,
    FRAME_ROTOR_DRAG,
    FRAME_AXIAL_DRAG,
    FRAME_BODY_DRAG,
    FRAME_CRASH_SPEED,
    FRAME_BATTERY,
    FRAME_ENDURANCE,
    FRAME_HOVER_POWER,
    FRAME_POWER_COEFFICIENT,
    FRAME_MAX_TILT,
    FRAME_MAX_LIFT,
    FRAME_MAX_RATE,
    FRAME_DRAG_GAINS,
    FRAME_POSITION_GAIN,
    FRAME_VELOCITY_GAINS,
    FRAME_ATTITUDE_GAINS,
    FRAME_RATE_GAINS,
    FRAME_YAW_RATE_GAINS,
    FRAME_FIGURES,
};

struct uavs_airframe {
    struct uavs_value values[FRAME_FIGURES]; /* by the fields of uavs_airframe_element */
    double thrust_to_weight;
    double hover_speeds_rad_s; /* summed over the rotors */
    double agility_rad_s2;     /* the angular acceleration in roll or pitch that a hover leaves */
};

/* Works out every figure but the gains. */
enum uavs_status uavs_airframe_read(struct uavs_builder *builder, const struct uavs_node *node,
                                    struct uavs_airframe *frame);

/* The time between updates of each stage of the cascade. */
struct uavs_periods {
    double position_s, attitude_s, rate_s;
};

/* Works out the gains and limits that were not given. */
void uavs_airframe_tune(struct uavs_airframe *frame, struct uavs_periods periods);

static inline double uavs_figure(const struct uavs_airframe *frame, enum uavs_frame_figure figure)
{
    return frame->values[figure].number[0];
}

#endif
