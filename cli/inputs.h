/* Which files the command line of uavs-run or uavs-batch names as inputs. */
#ifndef UAVS_CLI_INPUTS_H
#define UAVS_CLI_INPUTS_H

#include "cli/live.h"

/* Sorts the operands into the scenario and logs, or gives a usage error. It also refuses an output
 * that would replace a log, a snapshot or the other output. */
struct uavs_inputs cli_inputs_named(struct cli *cli, const struct cli_flight *flight);

/* Reads them all, and notes the logs and the snapshot in the study. The errors are in cli->err.
 * False unless the spec is whole enough to be checked for more. */
bool cli_inputs_read(struct uavs_inputs *inputs, struct cli *cli, const struct cli_flight *flight,
                     struct cli_live *live, struct uavs_study *study);

#endif
