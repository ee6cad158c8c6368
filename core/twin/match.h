/* Chooses the airframe that a vehicle's twin starts from. */
#ifndef UAVS_TWIN_MATCH_H
#define UAVS_TWIN_MATCH_H

#include "telemetry/recording.h"
#include "vehicle/airframe.h"

/* The airframes to choose from: the scenario's own, and then the library's. */
struct uavs_hangar {
    struct uavs_airframe *frames;
    size_t count;
    size_t usual; /* the one for a vehicle that matches none */
    bool forced;  /* the one for every vehicle */
};

enum uavs_basis { UAVS_BY_SCENARIO, UAVS_BY_ID, UAVS_BY_TYPE, UAVS_BY_SIZE, UAVS_BY_DEFAULT };

struct uavs_airframe_match {
    const struct uavs_airframe *frame;
    enum uavs_basis basis;
};

/* `model` is "auto" or an airframe's id. */
enum uavs_status uavs_hangar_fill(struct uavs_hangar *hangar, struct uavs_builder *builder,
                                  const char *model, struct uavs_where where);

struct uavs_airframe_match uavs_hangar_match(const struct uavs_hangar *hangar,
                                             const struct uavs_track *track);

static inline const char *uavs_airframe_id(const struct uavs_airframe *frame)
{
    return frame->values[FRAME_ID].text;
}

#endif
