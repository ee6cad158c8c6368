/* A run names a script's file as a resource, since no path may reach a result. */
#ifndef UAVS_EXTEND_LUA_PATHS_H
#define UAVS_EXTEND_LUA_PATHS_H

#include "model/spec.h"

/* Makes the errors of the spec's scripts name their files as the user does. */
void uavs_lua_name_paths(const struct uavs_spec *spec, struct uavs_error *err);

#endif
