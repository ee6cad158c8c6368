/* What --rerun adds to a flight: its study comes from a result file, and it ends with a verdict. */
#ifndef UAVS_CLI_RERUN_H
#define UAVS_CLI_RERUN_H

#include "api/rerun/rerun.h"
#include "cli/flight.h"

/* Start from {0}. */
struct cli_rerun {
    struct uavs_results stored;
    struct uavs_rerun rerun;
    uint64_t run;        /* in the stored file */
    uint64_t renumbered; /* in the new one */
    const char *failure; /* the stored run's message, if it failed */
};

/* Gives a usage error for an option that would change the run. */
void cli_rerun_check_options(struct cli *cli, const struct cli_flight *flight);

/* Fills the study. The errors are in cli->err. */
void cli_rerun_prepare(struct cli_rerun *again, struct cli *cli, const struct cli_flight *flight,
                       struct uavs_study *study);

/* Compares the run with the stored one, and says how that went. */
enum cli_exit cli_rerun_judge(struct cli_rerun *again, struct cli *cli,
                              const struct uavs_results *fresh);

/* After the study is closed. */
void cli_rerun_free(struct cli_rerun *again);

#endif
