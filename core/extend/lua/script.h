/* <script>: a Lua behaviour of each member of a swarm or station. uavs-lua(7) describes it. */
#ifndef UAVS_EXTEND_LUA_SCRIPT_H
#define UAVS_EXTEND_LUA_SCRIPT_H

#include "model/registry.h"

/* The asset of a <script>. */
struct uavs_lua_source {
    const char *path; /* for messages about the scenario */
    const char *name; /* as a resource: for messages about a run, which are stored */
    const char *text; /* with a NUL after it */
    size_t size;
    bool is_inline;
    int lines_above; /* in its file */
};

/* NULL unless the node is a <script> that has been loaded. */
const struct uavs_lua_source *uavs_script_source(const struct uavs_node *node);

extern const struct uavs_element uavs_script_element, uavs_arg_element, uavs_metric_element;
extern const struct uavs_kind uavs_script_kind;

#endif
