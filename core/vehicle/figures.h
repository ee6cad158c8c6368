/* The rows that <airframe> shares with the modules that need its figures. A swarm offers each
 * figure to every module that has an attribute of the same name, users' kinds included. */
#ifndef UAVS_VEHICLE_FIGURES_H
#define UAVS_VEHICLE_FIGURES_H

#include "engine/field.h"

enum { UAVS_MOST_ROTORS = UAVS_WIDEST };

/* clang-format off */
#define UAVS_NEEDED_PARAMETER .role = UAVS_PARAMETER, .required = true

#define UAVS_MASS_ROW \
    "mass", "take-off mass", .unit = "kg", .min = 1e-3, .max = 1e4
#define UAVS_INERTIA_ROW \
    "inertia", "principal moments about the forward, left and up axes", \
    .unit = "kg*m^2", .width = 3, .min = 1e-9, .max = 1e6
#define UAVS_ROTOR_X_ROW \
    "rotor-x", "how far forward of the centre of mass each rotor is", \
    .type = UAVS_LIST, .unit = "m", .width = UAVS_MOST_ROTORS, .min = -100, .max = 100
#define UAVS_ROTOR_Y_ROW \
    "rotor-y", "how far to the left each rotor is", \
    .type = UAVS_LIST, .unit = "m", .width = UAVS_MOST_ROTORS, .min = -100, .max = 100
#define UAVS_ROTOR_SPIN_ROW \
    "rotor-spin", "for each rotor, 1 for anticlockwise from above and -1 for clockwise", \
    .type = UAVS_LIST, .width = UAVS_MOST_ROTORS, .min = -1, .max = 1
#define UAVS_THRUST_COEFFICIENT_ROW \
    "thrust-coefficient", "a rotor's thrust over the square of its speed", \
    .unit = "N/(rad/s)^2", .min = 1e-12, .max = 100
#define UAVS_TORQUE_RATIO_ROW \
    "torque-ratio", "a rotor's torque over its thrust", \
    .unit = "m", .fallback = "0.016", .min = 1e-4, .max = 10
#define UAVS_MAX_ROTOR_SPEED_ROW \
    "max-rotor-speed", "the speed at which a motor saturates", \
    .unit = "rad/s", .min = 1, .max = 1e5
#define UAVS_MOTOR_LAG_ROW \
    "motor-lag", "the time constant of a rotor's speed", \
    .unit = "s", .fallback = "25ms", .min = 1e-4, .max = 1
#define UAVS_ROTOR_DRAG_ROW \
    "rotor-drag", "a rotor's drag in its plane, over its speed and the airspeed", \
    .unit = "N/(rad/s)/(m/s)", .fallback = "0", .max = 10
#define UAVS_AXIAL_DRAG_ROW \
    "rotor-axial-drag", "a rotor's drag along its axis, likewise", \
    .unit = "N/(rad/s)/(m/s)", .fallback = "0", .max = 10
#define UAVS_BODY_DRAG_ROW \
    "body-drag", "the body's drag over the square of the airspeed", \
    .unit = "N/(m/s)^2", .fallback = "0", .max = 100
#define UAVS_CRASH_SPEED_ROW \
    "crash-speed", "meeting the ground faster than this loses the vehicle", \
    .unit = "m/s", .fallback = "4", .max = 1e4
#define UAVS_BATTERY_ROW \
    "battery", "the energy in a full battery, such as 74Wh", .unit = "J", .min = 1, .max = 1e12
#define UAVS_POWER_COEFFICIENT_ROW \
    "power-coefficient", "electrical power over the sum of the cubes of the rotor speeds", \
    .unit = "W/(rad/s)^3", .max = 1e3
#define UAVS_MAX_TILT_ROW \
    "max-tilt", "the most that the controller leans the thrust", \
    .unit = "deg", .fallback = "45", .min = 1, .max = 80
#define UAVS_MAX_LIFT_ROW \
    "max-lift", "the most thrust that the controller asks for, over the mass", \
    .unit = "m/s^2", .min = 9.81, .max = 1e4
#define UAVS_MAX_RATE_ROW \
    "max-rate", "the fastest turn that the controller asks for", \
    .unit = "rad/s", .fallback = "4", .min = 0.01, .max = 100
#define UAVS_DRAG_GAINS_ROW \
    "drag-gains", "feed-forward, from the target's level velocity and its square to acceleration", \
    .width = 2, .max = 1e3
#define UAVS_POSITION_GAIN_ROW \
    "position-gain", "P, from position error to velocity, in 1/s", .max = 1e3
#define UAVS_VELOCITY_GAINS_ROW \
    "velocity-gains", "P, I and D, from velocity error to acceleration, in SI", \
    .width = 3, .max = 1e4
#define UAVS_ATTITUDE_GAINS_ROW \
    "attitude-gains", "P for tilt and for yaw, from angle error to body rate, in 1/s", \
    .width = 2, .max = 1e3
#define UAVS_RATE_GAINS_ROW \
    "rate-gains", "P, I and D, from roll or pitch rate error to angular acceleration, in SI", \
    .width = 3, .max = 1e5
#define UAVS_YAW_RATE_GAINS_ROW \
    "yaw-rate-gains", "P, I and D for the yaw rate, likewise", .width = 3, .max = 1e5
/* clang-format on */

#endif
