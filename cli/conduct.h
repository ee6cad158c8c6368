/* Takes a valid study through its campaign, with what only a command may add: signals, progress,
 * and messages between the steps. */
#ifndef UAVS_CLI_CONDUCT_H
#define UAVS_CLI_CONDUCT_H

#include "api/batch/shards.h"
#include "cli/live.h"
#include "cli/progress.h"

struct cli_conduct {
    struct cli *cli;
    const struct cli_flight *flight;
    struct uavs_study *study;
    struct uavs_campaign *campaign; /* filled here; the caller closes its results */
    struct uavs_inputs *inputs;
    struct cli_live *live;
    const struct uavs_shards *shards; /* of a merge */
    size_t workers;                   /* 0 flies in this process */
    bool streams;                     /* a file goes to standard output */

    /* Private. */
    struct cli_progress progress;
};

/* A signal that comes meanwhile ends the process once the work is safe. */
enum uavs_status cli_conduct(struct cli_conduct *job);

#endif
