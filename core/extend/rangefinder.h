/* <rangefinder>: a fan of beams that turns with its vehicle and stays level as that tilts. */
#ifndef UAVS_EXTEND_RANGEFINDER_H
#define UAVS_EXTEND_RANGEFINDER_H

#include "engine/state.h"
#include "model/registry.h"

enum { UAVS_MOST_BEAMS = 360 };

/* The system's module "rangefinder", or NULL. */
const struct uavs_module *uavs_rangefinder_of(const struct uavs_system *system);

size_t uavs_rangefinder_beams(const struct uavs_module *rangefinder);

/* The distance along each beam, from left to right, or the reach where it meets nothing. Reading
 * changes nothing, and gives the same numbers throughout a tick. */
void uavs_rangefinder_read(const struct uavs_self *rangefinder, double *ranges_m);

extern const struct uavs_element uavs_rangefinder_element;
extern const struct uavs_kind uavs_rangefinder_kind;

#endif
