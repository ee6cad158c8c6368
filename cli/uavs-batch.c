/* uavs-batch: flies many replications of a scenario, over sweeps, in parallel. */
#include <sys/resource.h>

#include "cli/flight.h"
#include "study/study.h"

enum { MOST_WORKERS = 4096 };

static const char usage[] =
    "Usage: uavs-batch FILE [OPTION]...\n"
    "Flies many replications of a scenario, for each combination of the swept values,\n"
    "and prints a summary. With - it reads the scenario from standard input.\n";

static const char examples[] =
    "  uavs-batch relay.xml -n 200 -o relay.h5\n"
    "  uavs-batch relay.xml --sweep drones=5,10,20 --sweep mesh.delay=0ms:20ms:5ms\n"
    "  uavs-batch relay.xml --sweep loss=0.04:0.06:0.005 -o - | uavs-stats success -\n";

/* Each worker takes two descriptors, and the usual soft limit is 1024. */
static void allow_more_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

int main(int argc, char **argv)
{
    struct cli_flight flight = {0};
    const char *replications = "100";
    const char *jobs = NULL;
    const struct cli_option options[] = {
        {"replications", 'n', "N", "runs for each combination (default 100)",
         .text = &replications},
        {"jobs", 'j', "N", "worker processes (default: one for each usable CPU)", .text = &jobs},
        {"sweep", 0, "NAME=VALUES",
         "try each of A,B,C or of FROM:TO:STEP, which includes TO; several sweeps multiply",
         .list = &flight.sweeps},
        {"trace", .help = "also store every run's tracks and events", .flag = &flight.trace},
        CLI_FLIGHT_OPTIONS(flight),
    };
    struct cli cli = {"uavs-batch", usage, examples, .options = options,
                      .noptions = UAVS_COUNT(options)};
    cli_parse(&cli, argc, argv);
    if (cli.operands.count == 0) {
        cli_usage_error(&cli, "give a scenario file; `uavs-scenario new` prints one to start from");
    }
    if (cli.operands.count > 1) {
        cli_usage_error(&cli, "give one scenario, not also \"%s\"", cli.operands.items[1]);
    }
    flight.scenario = cli.operands.items[0];
    flight.replications = cli_whole(&cli, "-n", replications, 1, UINT32_MAX);
    flight.workers = jobs ? cli_whole(&cli, "-j", jobs, 1, MOST_WORKERS) : uavs_usable_cpus();
    allow_more_files();
    return cli_fly(&cli, &flight);
}
