/* The inside of the stepping API's set of environments. */
#ifndef UAVS_API_STEPPING_ENVS_H
#define UAVS_API_STEPPING_ENVS_H

#include <locale.h>

#include "api/inspect.h"
#include "api/public.h"
#include "api/stepping/episode.h"
#include "extend/agent/agent.h"
#include "extend/plugin/plugins.h"

/* A team, with its numbers for every environment side by side. A step then visits each state just
 * once, and the other calls visit none. */
struct uavs_bench {
    struct uavs_team team;
    struct uavs_array state, action;
    size_t squad; /* in the game */
    float *seen, *chosen;
    double *rewards;
    uint8_t *standings;
    bool *has_chosen; /* by environment */
};

struct uavs_envs {
    size_t holders; /* the caller, and each snapshot */
    bool is_open;
    struct uavs_error err;
    struct uavs_text message;
    locale_t plain; /* for reading numbers, whatever locale the caller's program has set */
    struct uavs_arena arena;
    struct uavs_plugins plugins;
    struct uavs_request request;
    struct uavs_inspection inspection;
    struct uavs_theatre theatre;
    uint64_t seed;
    struct uavs_episode *episodes;
    bool *is_over; /* by environment */
    size_t count;
    struct uavs_bench *benches;
    size_t nbenches;
};

#endif
