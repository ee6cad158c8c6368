/* New scenarios: from a mission file, or from a starter. */
#ifndef UAVS_SCENARIOS_IMPORT_H
#define UAVS_SCENARIOS_IMPORT_H

#include "base/text.h"
#include "scenarios/mission.h"

struct uavs_import {
    size_t items;
    struct uavs_listing listing;
    double
        flown_m; /* level, from home, with the jumps and the return; one lap of an endless loop */
    bool endless;
};

/* Appends a commented scenario that flies the mission at `path` ("-" is standard input), reports
 * over a radio and has a criterion of success. It names no other file. */
enum uavs_status uavs_scenario_import(const char *path, struct uavs_text *out,
                                      struct uavs_import *import, struct uavs_error *err);

/* Appends the starter of that name; NULL gives the usual one. */
enum uavs_status uavs_scenario_starter(const char *name, struct uavs_text *out,
                                       struct uavs_error *err);

#endif
