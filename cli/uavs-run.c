/* uavs-run: flies one replication of a scenario. */
#include "cli/flight.h"

static const char usage[] =
    "Usage: uavs-run [FILE] [OPTION]...\n"
    "Flies a scenario once, and prints a summary. Without FILE, or with -, it reads\n"
    "the scenario from standard input.\n";

static const char examples[] =
    "  uavs-scenario new | uavs-run\n"
    "  uavs-run relay.xml --set drones=5 --set clock.duration=60s\n"
    "  uavs-run relay.xml --rep 17 --trace -o run.h5    # replication 17 of a batch\n"
    "  uavs-run relay.xml --trace -o - | uavs-stats plot tracks - -o tracks.svg\n";

int main(int argc, char **argv)
{
    struct cli_flight flight = {.replications = 1, .events = true};
    const char *replication = "0";
    const struct cli_option options[] = {
        {"rep", 0, "K", "fly replication K of the batch with this seed (default 0)",
         .text = &replication},
        {"trace", .help = "also store each vehicle's track", .flag = &flight.trace},
        CLI_FLIGHT_OPTIONS(flight),
    };
    struct cli cli = {"uavs-run", usage, examples, .options = options,
                      .noptions = UAVS_COUNT(options)};
    cli_parse(&cli, argc, argv);
    if (cli.operands.count > 1) {
        cli_usage_error(&cli, "give one scenario, not also \"%s\"", cli.operands.items[1]);
    }
    flight.scenario = cli.operands.count > 0 ? cli.operands.items[0] : "-";
    flight.first_replication = cli_whole(&cli, "--rep", replication, 0, UINT32_MAX);
    return cli_fly(&cli, &flight);
}
