/* <study>: the replications and the sweeps of a batch, in the scenario itself. */
#ifndef UAVS_STUDY_ELEMENTS_H
#define UAVS_STUDY_ELEMENTS_H

#include <stdint.h>

#include "model/registry.h"

/* They add nothing to a model. */
extern const struct uavs_element uavs_study_element, uavs_sweep_element;

/* The replications that the scenario's <study> asks for, or the default. */
enum uavs_status uavs_spec_replications(const struct uavs_spec *spec, uint64_t *replications,
                                        struct uavs_error *err);

#endif
