/* The fields of the response kind, for the files that make it up. */
#ifndef UAVS_TWIN_FIT_H
#define UAVS_TWIN_FIT_H

#include "twin/response.h"

enum {
    FIT_POSITION,
    FIT_VELOCITY,
    FIT_ATTITUDE,
    FIT_LOCAL_POSITION,
    FIT_GROUNDED,
    FIT_CRASHED,
    FIT_LEVEL,
    FIT_EMPTY,
    FIT_GROUND,
    FIT_HEARD_TIME,
    FIT_HEARD_POSITION,
    FIT_VALUES,
    FIT_CHARGE_CAP,
    FIT_ROTOR_HEALTH,
    FIT_CONTROL,
    FIT_TARGET_POSITION,
    FIT_TARGET_VELOCITY,
    FIT_TARGET_ACCELERATION,
    FIT_WIND,
};

#endif
