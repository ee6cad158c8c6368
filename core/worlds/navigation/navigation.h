/* <navigation>: vehicles that fly by an estimate. The *sky* is the world that moves every error on,
 * and each vehicle's *estimator* adds its errors to the truth. uavs-navigation(7) gives the model.
 */
#ifndef UAVS_WORLDS_NAVIGATION_NAVIGATION_H
#define UAVS_WORLDS_NAVIGATION_NAVIGATION_H

#include "engine/state.h"
#include "model/registry.h"
#include "vehicle/navigation.h"

#define UAVS_SOURCE_CHOICES "barometer gnss none"
enum uavs_height_source { UAVS_BAROMETER, UAVS_GNSS, UAVS_NO_SOURCE };

/* Each error is kept with a variance of 1, and scaled when it is read. The drifts are the first
 * channels, and the noises are all of them. */
enum {
    CHANNEL_GNSS,
    CHANNEL_BAROMETER = CHANNEL_GNSS + 3,
    CHANNEL_VELOCITY,
    DRIFT_CHANNELS = CHANNEL_VELOCITY,
    NOISE_CHANNELS = CHANNEL_VELOCITY + 3,
};

/* An estimator begins with the fields of perfect navigation. */
enum {
    EST_HOME = NAV_TRUE_GROUNDED + 1,
    EST_ERROR,
    EST_VELOCITY_ERROR,
    EST_FIX,
    EST_HEIGHT_SOURCE,
    EST_DENIED,
    EST_DRIFTS,
    EST_NOISES,
    EST_ZEROS,
    EST_OFFSET,
    EST_SLIP,
    EST_CHANCE,
    EST_LUCK,
    EST_SAMPLES,
    EST_SQUARES,
    EST_WORST,
};

/* Draws the errors of a vehicle that has just been spawned. */
void uavs_sky_admit(const struct uavs_self *estimator);

extern const struct uavs_element uavs_navigation_element;
extern const struct uavs_kind uavs_sky_kind, uavs_estimator_kind;

#endif
