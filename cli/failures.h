/* Tells of the runs that failed. */
#ifndef UAVS_CLI_FAILURES_H
#define UAVS_CLI_FAILURES_H

#include "cli/flight.h"
#include "store/results.h"

struct cli_failures {
    const struct cli_flight *flight;
    const struct uavs_provenance *study;
    const char *scenario; /* as the user named it */
    const struct uavs_results *results;
};

/* Reports the first few, each with the command that repeats it, and then their number. */
enum cli_exit cli_failures_report(const struct cli_failures *failures, struct uavs_error *err);

#endif
