/* The element and the kinds that replay logs (uavs-twins(7)). The fitted one is in response.h. */
#ifndef UAVS_TWIN_VOCABULARY_H
#define UAVS_TWIN_VOCABULARY_H

#include "model/registry.h"

extern const struct uavs_element uavs_twin_element;

extern const struct uavs_kind uavs_replay_kind;
extern const struct uavs_kind uavs_sync_kind;
extern const struct uavs_kind uavs_course_kind;

#endif
