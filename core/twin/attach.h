/* Gives a scenario the logs that its twins replay. */
#ifndef UAVS_TWIN_ATTACH_H
#define UAVS_TWIN_ATTACH_H

#include "model/spec.h"
#include "telemetry/recording.h"

/* Reads the logs in the frame of the scenario's <origin>, if it has one, adds <twin id="fleet">
 * unless it has a <twin>, and sets spec->recording. Call it before any flight, also without logs:
 * then it refuses a scenario with a <twin>, and leaves any other alone. The recording must outlive
 * the spec's runners. Free it whether or not this succeeds. */
enum uavs_status uavs_twin_attach(struct uavs_spec *spec, struct uavs_recording *recording,
                                  const struct uavs_log *logs, size_t nlogs,
                                  struct uavs_error *err);

/* Its steps before and after reading, for a live run. The first gives the frame that the scenario
 * asks for, in `room`, or NULL. */
enum uavs_status uavs_twin_frame(const struct uavs_spec *spec, struct uavs_geodetic *room,
                                 const struct uavs_geodetic **origin, struct uavs_error *err);
enum uavs_status uavs_twin_adopt(struct uavs_spec *spec, const struct uavs_recording *recording,
                                 struct uavs_error *err);

#endif
