/* The airframes that a replay's twins ended with, as a scenario file to include. */
#ifndef UAVS_ANALYSIS_AIRFRAMES_H
#define UAVS_ANALYSIS_AIRFRAMES_H

#include "analysis/sample/sample.h"

/* Writes those of one run of the sample's only file: `run` or, for UAVS_EVERY_RUN, the first. */
enum uavs_status uavs_airframes_write(struct uavs_sample *sample, uint64_t run, FILE *out,
                                      struct uavs_error *err);

#endif
