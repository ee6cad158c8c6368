/* What the sweeps and the overrides of a study act on. */
#ifndef UAVS_STUDY_TARGETS_H
#define UAVS_STUDY_TARGETS_H

#include "study/sweep.h"

/* Gives bare swept values the unit of their attribute. Where that is not known, refuses bare values
 * other than 0 among values with a unit. Every cell must be valid. */
enum uavs_status uavs_sweeps_settle_units(struct uavs_sweeps *sweeps, const struct uavs_spec *spec,
                                          const struct uavs_registry *registry,
                                          struct uavs_error *err);

/* Warns of each overridden parameter that no attribute uses, even through other parameters. The
 * spec must be valid. */
enum uavs_status uavs_warn_of_idle_overrides(const struct uavs_spec *spec, struct uavs_luck luck,
                                             struct uavs_error *err);

#endif
