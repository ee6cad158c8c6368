/* uavs-batch slurm-job: what the jobs of --slurm run. All that it prints goes to their logs. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/batch/jobs.h"
#include "cli/plugins.h"
#include "cli/signals.h"
#include "cli/slurm.h"
#include "study/cpus.h"

static const char usage[] = "Usage: uavs-batch slurm-job fly|merge -o OUT --shards N [OPTION]...\n"
                            "Flies the shard $SLURM_ARRAY_TASK_ID of the study in OUT.slurm, or\n"
                            "merges its shards. The jobs that --slurm submits run this.\n";

static enum uavs_status fly(struct cli *cli, struct uavs_job *job)
{
    const char *task = getenv("SLURM_ARRAY_TASK_ID");
    uint64_t shard = cli_whole(cli, "SLURM_ARRAY_TASK_ID", task ? task : "", 0, job->shards - 1);
    cli_remark(cli, "Flying shard %" PRIu64 "/%" PRIu64 " with -j%zu.", shard, job->shards,
               uavs_usable_cpus());
    return uavs_job_fly(job, shard, &cli->err);
}

int cli_slurm_job(int argc, char **argv)
{
    struct uavs_plugins plugins;
    struct uavs_job job = {.registry = &plugins.registry};
    struct cli_list resources = {0}, plugin_files = {0};
    const char *shards = NULL, *timeout = NULL;
    const struct cli_option options[] = {
        {"output", 'o', "OUT", "the whole study's file", .text = &job.output},
        {"shards", 0, "N", "the number of shards", .text = &shards},
        {"resources", 0, "DIR", "look here for the logs of a replay", .list = &resources},
        {CLI_PLUGIN_OPTION(&plugin_files)},
        {"timeout", 0, "TIME", "fail a run that takes longer", .text = &timeout, .verbs = "fly"},
        {"resume", .help = "take the runs that OUT has", .flag = &job.extends, .verbs = "fly"},
    };
    struct cli cli = {"uavs-batch",
                      usage,
                      "  uavs-batch slurm-job merge -o a.h5 --shards 8\n",
                      "fly merge",
                      .options = options,
                      .noptions = UAVS_COUNT(options)};
    cli_parse(&cli, argc, argv);
    if (!job.output || !shards || cli.operands.count > 0) {
        cli_usage_error(&cli, "slurm-job needs -o OUT and --shards N, and no other file");
    }
    job.shards = cli_whole(&cli, "--shards", shards, 1, UAVS_MOST_SHARDS);
    job.folders = resources.items;
    job.nfolders = resources.count;
    job.timeout_s = timeout ? cli_duration(&cli, "--timeout", timeout) : 0;
    job.stop = cli_signals_catch();

    bool done = cli_plugins_open(&plugins, &cli, plugin_files, job.output) &&
                (strcmp(cli.verb, "fly") == 0 ? fly(&cli, &job) : uavs_job_merge(&job, &cli.err)) ==
                    UAVS_OK;
    if (done) {
        cli_remark(&cli, "Done: %" PRIu64 " runs flown, %" PRIu64 " failed.", job.flown,
                   job.failed);
    }
    uavs_job_free(&job);
    uavs_plugins_close(&plugins);
    cli_report(&cli);
    cli_signals_release();
    return cli_finish(&cli, !done ? CLI_TROUBLE : job.failed ? CLI_RUNS_MISSING : CLI_DONE);
}
