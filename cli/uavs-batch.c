/* uavs-batch: flies many replications of a scenario, over sweeps, in parallel. */
#include <string.h>

#include "cli/flight.h"
#include "cli/slurm.h"

static const char usage[] =
    "Usage: uavs-batch FILE [OPTION]...\n"
    "       uavs-batch merge PART... -o OUT\n"
    "Flies many replications of a scenario, for each combination of the swept values,\n"
    "and prints a summary. With - it reads the scenario from standard input, and with\n"
    "--twin it needs none.\n";

static const char examples[] =
    "  uavs-batch relay.xml -n 200 -o relay.h5\n"
    "  uavs-batch relay.xml --sweep drones=5,10,20 --sweep mesh.delay=0ms:20ms:5ms\n"
    "  uavs-batch relay.xml --sweep loss=0.04:0.06:0.005 -o - | uavs-stats success -\n"
    "  uavs-batch relay.xml -n 256 --design saltelli -o saltelli.h5\n"
    "  uavs-batch survey.xml -n 20 --fork-at 30s:120s:30s --futures 50 --prune\n"
    "  uavs-batch relay.xml -n 1000000 --resume -o relay.h5\n"
    "  uavs-batch relay.xml -n 10000 --until status.p95_ms=1% --until mission=2pt\n"
    "  uavs-batch relay.xml --shard 0/2 -o a.h5; uavs-batch relay.xml --shard 1/2 -o b.h5\n"
    "  uavs-batch merge a.h5 b.h5 -o relay.h5\n"
    "  uavs-batch relay.xml -n 1000000 --slurm --sbatch --time=2:00:00 -o relay.h5\n";

static const char merge_usage[] =
    "Usage: uavs-batch merge PART... -o OUT\n"
    "Joins the files of all of a study's shards, in any order, into the file that one\n"
    "batch would have written.\n";

static int merge(int argc, char **argv)
{
    struct cli_flight flight = {.is_batch = true, .merges = true, .arguments = argv};
    const struct cli_option options[] = {
        {"output", 'o', "OUT", "the whole study's file; - is standard output",
         .text = &flight.output},
        {"resources", 0, "DIR", "look here for logs and large maps, and then beside shard 0",
         .list = &flight.resources},
        {CLI_PLUGIN_OPTION(&flight.plugins)},
        {"resume", .help = "has no effect: a merge that was stopped starts again",
         .flag = &flight.resume},
        {"format", 0, "FORMAT", "of the summary", .text = &flight.format},
    };
    struct cli cli = {"uavs-batch", merge_usage, "  uavs-batch merge part-*.h5 -o study.h5\n",
                      "merge",      options,     .noptions = UAVS_COUNT(options)};
    cli_parse(&cli, argc, argv);
    if (cli.operands.count == 0 || !flight.output) {
        cli_usage_error(&cli, "merge needs the shards' files, and -o OUT");
    }
    return cli_fly(&cli, &flight);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "slurm-job") == 0) {
        return cli_slurm_job(argc - 1, argv + 1);
    }
    struct cli_flight flight = {.is_batch = true, .arguments = argv};
    const struct cli_option options[] = {
        {"replications", 'n', "N", "runs for each combination (default: as <study> says, or 100)",
         .text = &flight.replications},
        {"sweep", 0, "NAME=VALUES",
         "try each of A,B,C or of FROM:TO:STEP, which includes TO; several sweeps multiply",
         .list = &flight.sweeps},
        {"trace", .help = "also store every run's tracks, events and predictions",
         .flag = &flight.trace},
        {"until", 0, "METRIC=HALF_WIDTH",
         "stop each cell once this 95% interval is so narrow, or at -n; may be repeated",
         .list = &flight.untils},
        {"resume",
         .help = "go on with an unfinished batch, or extend a finished one to a larger -n",
         .flag = &flight.resume},
        {"shard", 0, "I/N", "fly only part I of N, from 0, for merge", .text = &flight.shard},
        {"slurm",
         .help = "submit the study to Slurm as an array of shards and a merge; -j is then "
                 "the CPUs of each task; see `man uavs-slurm`",
         .flag = &flight.slurm},
        {"shards", 0, "N[%M]",
         "with --slurm, make N tasks (default: up to 64), and run at most M at a time",
         .text = &flight.shards},
        {"sbatch", 0, "OPTION", "with --slurm, pass this option to sbatch; may be repeated",
         .list = &flight.sbatch},
        {"wait", .help = "with --slurm, wait for the jobs and print the summary",
         .flag = &flight.wait},
        {"timeout", 0, "TIME", "fail a run that takes longer than this", .text = &flight.timeout},
        {"dry-run", .help = "list the cells, and estimate the time and disk",
         .flag = &flight.dry_run},
        CLI_FLIGHT_OPTIONS(flight),
    };
    struct cli cli = {"uavs-batch",
                      usage,
                      examples,
                      .options = options,
                      .noptions = UAVS_COUNT(options),
                      .sibling = "uavs-run",
                      .siblings_options =
                          "rep rerun run snapshot snapshot-at from speed video images"};
    const char *first = cli_first_operand(&cli, argc, argv);
    if (first && strcmp(first, "merge") == 0) {
        return merge(argc, argv);
    }
    cli_parse(&cli, argc, argv);
    return cli_fly(&cli, &flight);
}
