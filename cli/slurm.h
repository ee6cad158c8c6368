/* uavs-batch --slurm, and the subcommand that its jobs run. */
#ifndef UAVS_CLI_SLURM_H
#define UAVS_CLI_SLURM_H

#include "analysis/print/table.h"
#include "cli/flight.h"
#include "study/study.h"

/* A usage error for options that do not go with --slurm, or only with it. */
void cli_slurm_check_options(struct cli *cli, const struct cli_flight *flight);

/* Submits a study that is valid, or shows how. Where the output is finished by the time that this
 * returns, it opens `results` and sets *finished. */
enum cli_exit cli_slurm(struct cli *cli, const struct cli_flight *flight, struct uavs_study *study,
                        enum uavs_format format, struct uavs_results *results, bool *finished);

/* The main of `uavs-batch slurm-job`, whose arguments start at that word. */
int cli_slurm_job(int argc, char **argv);

#endif
