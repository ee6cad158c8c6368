/* The way from a scenario to a result file and its summary, which uavs-run and uavs-batch share. */
#ifndef UAVS_CLI_FLIGHT_H
#define UAVS_CLI_FLIGHT_H

#include "cli/command.h"

struct cli_flight {
    /* The options, as given. */
    struct cli_list sets, sweeps;
    const char *seed, *output, *format;
    bool trace;

    const char *scenario;
    uint64_t first_replication, replications;
    size_t workers; /* 0 flies in this process, where a run that fails is an error */
    bool events;    /* stored even without a trace */
};

/* The rows of a command's table of options that both commands have. */
// clang-format off
#define CLI_FLIGHT_OPTIONS(flight) \
    {"set", 0, "NAME=VALUE", "change a <param>, or an attribute as ID.ATTRIBUTE; may be repeated", \
     .list = &(flight).sets}, \
    {"seed", 0, "N", "use this seed in place of the scenario's", .text = &(flight).seed}, \
    {"output", 'o', "OUT", "store the results in this HDF5 file; - sends them to standard " \
     "output in place of the summary", .text = &(flight).output}, \
    {"format", 0, "FORMAT", "of the summary: table (the default), csv, tsv, json, md or latex", \
     .text = &(flight).format}
// clang-format on

/* Does all that is left of the command, and gives what main returns. */
int cli_fly(struct cli *cli, const struct cli_flight *flight);

#endif
