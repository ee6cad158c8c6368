/* uavs-run: flies one replication of a scenario or a replay, and its forks. */
#include "cli/flight.h"

static const char usage[] =
    "Usage: uavs-run [FILE] [OPTION]...\n"
    "       uavs-run --rerun RESULTS --run N [--resources DIR] [--trace] [-o OUT]\n"
    "Flies a scenario once, or replays flight logs, and prints a summary. With -, or\n"
    "without any of FILE, --twin and --from, it reads the scenario from standard input.\n";

static const char examples[] =
    "  uavs-scenario new | uavs-run\n"
    "  uavs-run relay.xml --set drones=5 --set clock.duration=60s\n"
    "  uavs-run relay.xml --rep 17 --trace -o run.h5    # replication 17 of a batch\n"
    "  uavs-run relay.xml --trace -o - | uavs-stats plot tracks - -o tracks.svg\n"
    "  uavs-run --twin logs/*.ulg -o replay.h5\n"
    "  uavs-run whatif.xml --twin flight.tlog --fork-at 200s,280s --futures 200\n"
    "  uavs-run whatif.xml --twin udp://127.0.0.1:14550 -o live.h5    # until Ctrl-C\n"
    "  uavs-run relay.xml --snapshot-at 30s --snapshot half.h5\n"
    "  uavs-run --from half.h5 --reseed --rep 3\n"
    "  uavs-run --rerun night.h5 --run 412 --trace -o run.h5\n";

int main(int argc, char **argv)
{
    struct cli_flight flight = {0};
    const struct cli_option options[] = {
        {"rep", 0, "K", "fly replication K of the batch with this seed (default 0)",
         .text = &flight.replication},
        {"replications", 'n', "N", "that batch's -n, on which a Latin hypercube depends",
         .text = &flight.batch_size},
        {"trace", .help = "also store each vehicle's track", .flag = &flight.trace},
        {"video", 0, "DIR", "save each <video> here: as taken, as received and as shown",
         .text = &flight.video},
        {"images", 0, "DIR", "write each <camera>'s frames into this new folder",
         .text = &flight.images},
        {"speed", 0, "X", "fly no faster than X times real time; it changes no result",
         .text = &flight.nodes.speed},
        {"free-running",
         .help = "keep to --speed (default 1) and never wait for a node; not repeatable",
         .flag = &flight.nodes.free_running},
        {"mavlink", 0, "ADDRESS",
         "have the vehicles speak MAVLink to udp://HOST:PORT or at tcp://HOST:PORT, and obey "
         "commands, at --speed (default 1)",
         .text = &flight.mavlink},
        {"mavlink-every", 0, "TIME", "between each vehicle's reports (default 100ms)",
         .text = &flight.mavlink_every},
        CLI_FLIGHT_OPTIONS(flight),
        {"record", 0, "FILE",
         "keep what a live run hears in this new .tlog (default: beside -o, by date)",
         .text = &flight.live.record},
        {"send", .help = "let a live run send to its vehicles", .flag = &flight.live.send},
        {"decisions", 0, "FILE",
         "write the decisions of a live run or its replay here, as JSON lines (default: standard "
         "output, if live without --send)",
         .text = &flight.decisions},
        {"signing-key", 0, "FILE", "sign the MAVLink that is sent, and take only frames signed so",
         .text = &flight.live.key},
        {"allow-unsigned", .help = "with --send or --mavlink, send beyond loopback without signing",
         .flag = &flight.live.allow_unsigned},
        {"snapshot-at", 0, "T", "take a snapshot at this offset or ISO time",
         .text = &flight.snapshot_at},
        {"snapshot", 0, "FILE", "store that snapshot here", .text = &flight.snapshot},
        {"from", 0, "FILE", "continue from this snapshot", .text = &flight.from},
        {"reseed", .help = "with --from, go on with new luck, which --seed and --rep choose",
         .flag = &flight.reseed},
        {"rerun", 0, "RESULTS", "fly a run of this result file again, and compare the two",
         .text = &flight.rerun},
        {"run", 0, "N", "with --rerun, the run's number", .text = &flight.run},
        {CLI_RESOURCES_OPTION(&flight.resources)},
    };
    struct cli cli = {"uavs-run",
                      usage,
                      examples,
                      .options = options,
                      .noptions = UAVS_COUNT(options),
                      .sibling = "uavs-batch",
                      .siblings_options = "sweep until resume shard slurm dry-run timeout"};
    cli_parse(&cli, argc, argv);
    return cli_fly(&cli, &flight);
}
