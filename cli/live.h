/* uavs-run --twin udp://... or tcp://..., and the replay of what that records. */
#ifndef UAVS_CLI_LIVE_H
#define UAVS_CLI_LIVE_H

#include "api/inputs.h"
#include "cli/flight.h"

struct cli_live;

/* In the command's arena, for any run; or a usage error. */
struct cli_live *cli_live_make(struct cli *cli, const struct cli_flight *flight,
                               const struct uavs_inputs *inputs);
void cli_live_close(struct cli_live *live);

/* Whether the one log is an address. */
bool cli_is_live(const struct cli_live *live);

/* Checks the scenario, opens the link and the recording, and waits for the first position. From
 * then on, until cli_live_finish, a signal ends the run in good order. */
enum uavs_status cli_live_attach(struct cli_live *live, struct uavs_inputs *inputs,
                                 const struct uavs_study *study);

/* Before a history is flown in this process: gives its hooks to a live run or a replay of one. */
void cli_live_plug_in(struct cli_live *live, struct uavs_inputs *inputs);

/* After that flight: completes the recording, and makes it the study's log. */
enum uavs_status cli_live_finish(struct cli_live *live, struct uavs_inputs *inputs,
                                 struct uavs_study *study);

#endif
