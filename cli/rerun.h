/* What --rerun adds to a flight: its study comes from a result file, and it ends with a verdict. */
#ifndef UAVS_CLI_RERUN_H
#define UAVS_CLI_RERUN_H

#include "api/rerun/repeat.h"
#include "cli/flight.h"

/* Gives a usage error for an option that would change the run. */
void cli_rerun_check_options(struct cli *cli, const struct cli_flight *flight);

/* Fills the study. The errors are in cli->err. */
void cli_rerun_prepare(struct uavs_repeat *repeat, struct cli *cli, const struct cli_flight *flight,
                       struct uavs_study *study);

/* Compares the run with the stored one, and says how that went. */
enum cli_exit cli_rerun_judge(const struct uavs_repeat *repeat, struct cli *cli,
                              const struct uavs_results *fresh);

#endif
