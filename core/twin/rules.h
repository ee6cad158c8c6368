/* The figures of a <twin> that its user may want to change during a live run. There they are the
 * parameters of a module; in the replay of a log they are constants. */
#ifndef UAVS_TWIN_RULES_H
#define UAVS_TWIN_RULES_H

#include "twin/fleet.h"

/* Of any module whose setup is its fleet. */
struct uavs_fleet_rules uavs_rules_of(const struct uavs_self *self);

/* Adds that module to the system that is being built. */
enum uavs_status uavs_build_rules(struct uavs_builder *builder, struct uavs_fleet *fleet);

#endif
