/* What uavs-batch has and uavs-run lacks: shards, targets, time limits, dry runs and resuming. */
#ifndef UAVS_CLI_BATCH_H
#define UAVS_CLI_BATCH_H

#include "analysis/print/table.h"
#include "cli/flight.h"
#include "study/study.h"

/* Gives the study its scope and its time limit, or a usage error. */
void cli_batch_read_options(struct cli *cli, const struct cli_flight *flight,
                            struct uavs_study *study);

/* The errors that show once the scenario has had its say on the design. False if the study is
 * too large to be worth validating. */
bool cli_batch_check_design(struct cli *cli, const struct uavs_study *study);

/* Checks the output and the targets. Prints the cells, and the time and disk that they will take.
 */
enum cli_exit cli_batch_dry_run(struct cli *cli, const struct cli_flight *flight,
                                struct uavs_study *study, size_t workers, enum uavs_format format);

/* Appends the command line, with --resume and `more` among its options. */
void cli_batch_resume_command(struct uavs_text *command, const struct cli *cli,
                              const struct cli_flight *flight, const char *more);

/* Says that the work is kept, and gives the command that goes on with it. */
void cli_batch_offer_resume(const struct cli *cli, const struct cli_flight *flight);

#endif
