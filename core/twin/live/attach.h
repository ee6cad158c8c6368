/* Gives a scenario the live feed that its twins follow. */
#ifndef UAVS_TWIN_LIVE_ATTACH_H
#define UAVS_TWIN_LIVE_ATTACH_H

#include "model/registry.h"
#include "model/spec.h"
#include "twin/live/listener.h"

/* Refuses what cannot be flown live, without waiting for a vehicle, so that no flight is under way
 * before a mistake shows. */
enum uavs_status uavs_twin_check_live(const struct uavs_spec *spec,
                                      const struct uavs_registry *registry, struct uavs_error *err);

/* A new path for the recording, with the date in it: beside the results, so that a rerun finds it.
 * `output` may be NULL. NULL without memory. */
const char *uavs_live_recording_name(struct uavs_arena *arena, const char *output);

/* As uavs_twin_attach(), for a live run that is open. It waits for the first position. */
enum uavs_status uavs_twin_attach_live(struct uavs_spec *spec, struct uavs_recording *recording,
                                       struct uavs_live *live, struct uavs_error *err);

#endif
