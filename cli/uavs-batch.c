/* uavs-batch: flies many replications of a scenario, over sweeps, in parallel. */
#include "cli/flight.h"

static const char usage[] =
    "Usage: uavs-batch FILE [OPTION]...\n"
    "Flies many replications of a scenario, for each combination of the swept values,\n"
    "and prints a summary. With - it reads the scenario from standard input, and with\n"
    "--twin it needs none.\n";

static const char examples[] =
    "  uavs-batch relay.xml -n 200 -o relay.h5\n"
    "  uavs-batch relay.xml --sweep drones=5,10,20 --sweep mesh.delay=0ms:20ms:5ms\n"
    "  uavs-batch relay.xml --sweep loss=0.04:0.06:0.005 -o - | uavs-stats success -\n"
    "  uavs-batch survey.xml -n 20 --fork-at 30s:120s:30s --futures 50 --prune\n";

int main(int argc, char **argv)
{
    struct cli_flight flight = {.is_batch = true};
    const struct cli_option options[] = {
        {"replications", 'n', "N", "runs for each combination (default: as <study> says, or 100)",
         .text = &flight.replications},
        {"sweep", 0, "NAME=VALUES",
         "try each of A,B,C or of FROM:TO:STEP, which includes TO; several sweeps multiply",
         .list = &flight.sweeps},
        {"trace", .help = "also store every run's tracks, events and predictions",
         .flag = &flight.trace},
        CLI_FLIGHT_OPTIONS(flight),
    };
    struct cli cli = {"uavs-batch", usage, examples, .options = options,
                      .noptions = UAVS_COUNT(options)};
    cli_parse(&cli, argc, argv);
    return cli_fly(&cli, &flight);
}
