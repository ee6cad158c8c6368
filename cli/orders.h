/* Where a live run's decisions go: to its vehicles under --send, and else into JSON lines. */
#ifndef UAVS_CLI_ORDERS_H
#define UAVS_CLI_ORDERS_H

#include "api/inputs.h"
#include "cli/flight.h"
#include "twin/live/listener.h"

/* Refuses the branches that cannot be put as commands, and a --decisions that has no use. Call it
 * once the scenario is loaded, and before any link is opened. */
enum uavs_status cli_orders_check(struct cli *cli, const struct cli_flight *flight,
                                  const struct uavs_inputs *inputs, bool is_live);

/* Adds the hooks to a live run, or to the replay of one. They live in the command's arena. */
void cli_orders_plug_in(struct cli *cli, const struct cli_flight *flight, struct uavs_live *run);

#endif
