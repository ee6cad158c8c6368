#include "cli/flight.h"

#include "analysis/summary.h"
#include "api/batch/shards.h"
#include "api/escorts.h"
#include "api/images/album.h"
#include "api/images/taping.h"
#include "cli/batch.h"
#include "cli/broadcast.h"
#include "cli/conduct.h"
#include "cli/design.h"
#include "cli/failures.h"
#include "cli/flight_checks.h"
#include "cli/inputs.h"
#include "cli/live.h"
#include "cli/rerun.h"
#include "cli/slurm.h"
#include "extend/lua/paths.h"
#include "model/runner.h"
#include "study/cpus.h"
#include "study/forking.h"

struct job {
    struct cli *cli;
    const struct cli_flight *flight;
    enum uavs_format format;
    bool streams;   /* a file goes to standard output, so the summary does not */
    size_t workers; /* 0 flies in this process, where a run that fails is an error */
    struct uavs_fork_request forking;
    struct uavs_plugins plugins;
    struct cli_escorts escorts;
    struct uavs_escort_pair video, album;
    struct uavs_inputs inputs;
    struct cli_live *live;
    struct uavs_repeat repeat;
    struct uavs_sweeps sweeps;
    struct uavs_study study;
    struct uavs_shards shards;
    struct uavs_campaign campaign;
};

/* An option's number, or `otherwise` where it was not given. */
static uint64_t whole_or(struct cli *cli, const char *option, const char *text, uint64_t min,
                         uint64_t max, uint64_t otherwise)
{
    return text ? cli_whole(cli, option, text, min, max) : otherwise;
}

/* The luck that the options choose, over what the provenance has. */
static void read_luck(struct job *job)
{
    struct uavs_provenance *provenance = &job->study.provenance;
    provenance->seed =
        whole_or(job->cli, "--seed", job->flight->seed, 0, UINT64_MAX, provenance->seed);
    provenance->first_replication = whole_or(job->cli, "--rep", job->flight->replication, 0,
                                             UINT32_MAX, provenance->first_replication);
}

static void read_options(struct job *job)
{
    struct cli *cli = job->cli;
    const struct cli_flight *flight = job->flight;
    bool shows_alarms = !flight->is_batch && flight->twins.count > 0;
    job->study.provenance = (struct uavs_provenance){
        .overrides = cli_overrides(cli, "--set", flight->sets),
        .noverrides = flight->sets.count,
        .design = UAVS_RANDOM_DESIGN,
        .replications = whole_or(cli, "-n", flight->replications, 1, UINT32_MAX, 1),
        .has_trace = flight->trace && flight->output,
        .has_events = ((flight->trace || !flight->is_batch) && flight->output) || shows_alarms,
        .has_all_records = (flight->trace && flight->output) || !flight->is_batch,
        .has_timing = flight->timing && flight->output,
        .free_running = flight->nodes.free_running,
    };
    read_luck(job);
    size_t workers = whole_or(cli, "-j", flight->jobs, 1, CLI_MOST_WORKERS, uavs_usable_cpus());
    job->workers = flight->is_batch || flight->fork_at || flight->rerun ? workers : 0;
    uint64_t futures = whole_or(cli, "--futures", flight->futures, 1, UAVS_MOST_FUTURES, 0);
    job->forking = (struct uavs_fork_request){flight->fork_at, (uint32_t)futures, flight->prune};
    if (flight->rerun) {
        cli_rerun_check_options(cli, flight);
    }
    cli_flight_check_combinations(cli, flight);
    cli_slurm_check_options(cli, flight);
    cli_batch_read_options(cli, flight, &job->study);
    job->escorts = cli_escorts_make(cli, &flight->nodes);
    job->streams = cli_flight_check_outputs(cli, flight);
    if (!flight->rerun && !flight->merges) {
        job->inputs = cli_inputs_named(cli, flight);
    }
    job->live = cli_live_make(cli, flight, &job->inputs);
}

/* Loads and validates all that it can, so that every error shows at once. */
static void prepare(struct job *job)
{
    const struct cli_flight *flight = job->flight;
    struct uavs_error *err = &job->cli->err;
    struct uavs_study *study = &job->study;
    struct uavs_provenance *provenance = &study->provenance;
    uavs_format_parse(flight->format, &job->format, err);
    if (flight->rerun) {
        cli_rerun_prepare(&job->repeat, job->cli, flight, study);
        job->workers = provenance->forks.count > 0 ? job->workers : 0;
        return;
    }
    if (flight->merges) {
        job->shards = (struct uavs_shards){job->cli->operands.items, job->cli->operands.count,
                                           .rerun = {.folders = flight->resources.items,
                                                     .nfolders = flight->resources.count,
                                                     .output = flight->output}};
        uavs_shards_open(&job->shards, study, err);
        return;
    }
    enum uavs_status swept =
        uavs_sweeps_parse(&job->sweeps, cli_overrides(job->cli, "--sweep", flight->sweeps),
                          flight->sweeps.count, provenance->overrides, provenance->noverrides, err);
    if (!cli_inputs_read(&job->inputs, job->cli, flight, job->live, study) || swept != UAVS_OK ||
        (flight->is_batch &&
         uavs_sweeps_adopt(&job->sweeps, study->spec, study->registry, provenance->overrides,
                           provenance->noverrides, err) != UAVS_OK)) {
        return;
    }
    if (!flight->seed && !flight->from) {
        uavs_spec_seed(study->spec, &provenance->seed, err);
    }
    read_luck(job);
    cli_design_adopt(job->cli, flight, &job->inputs.spec, study);
    if (!cli_batch_check_design(job->cli, study)) {
        return;
    }
    uavs_sweeps_validate(&job->sweeps, study->spec, study->registry, uavs_study_first_luck(study),
                         err);
    if (flight->fork_at && err->errors == 0) {
        uavs_study_fork(study, job->forking, &job->cli->arena, err);
    }
}

/* Each address serves one worker, and so one run at a time. */
static void choose_escorts(struct job *job)
{
    const struct cli_flight *flight = job->flight;
    const struct uavs_node *node = cli_nodes_check(job->cli, &flight->nodes, job->study.spec);
    job->study.escorts = node ? job->escorts.sessions : job->escorts.pacing;
    if (node) {
        cli_flight_check_nodes(job->cli, flight, node, job->workers, job->escorts.nsessions);
        job->workers = job->workers ? job->escorts.nsessions : 0;
    } else if (job->study.escorts && job->workers) {
        uavs_error_add(&job->cli->err, false, UAVS_NOWHERE,
                       "--speed paces one history, and this run has forks; leave it out");
    }
    if (flight->mavlink) {
        job->study.escorts =
            cli_broadcast_escort(job->cli, flight, job->study.spec, job->escorts.pacing,
                                 &job->study.provenance.commanded);
    }
    if (flight->video && job->workers) {
        uavs_error_add(&job->cli->err, false, UAVS_NOWHERE,
                       "--video saves one history, and this run has forks; leave it out");
    } else if (flight->video) {
        job->study.escorts =
            uavs_escorts_join(&job->video, uavs_taping_escort(flight->video), job->study.escorts);
    }
}

static void choose_album(struct job *job)
{
    if (job->workers) {
        uavs_error_add(&job->cli->err, false, UAVS_NOWHERE,
                       "--images shows one history, and this run has forks; leave it out");
    }
    job->study.escorts =
        uavs_escorts_join(&job->album, uavs_album_escort(job->flight->images), job->study.escorts);
}

static enum uavs_status conduct(struct job *job)
{
    return cli_conduct(&(struct cli_conduct){job->cli, job->flight, &job->study, &job->campaign,
                                             &job->inputs, job->live, &job->shards, job->workers,
                                             .streams = job->streams});
}

static enum cli_exit work(struct job *job)
{
    if (!cli_plugins_open(&job->plugins, job->cli, job->flight->plugins, job->flight->output)) {
        return CLI_TROUBLE;
    }
    prepare(job);
    if (job->cli->err.errors == 0 && !job->flight->merges) {
        choose_escorts(job);
    }
    if (job->cli->err.errors == 0 && job->flight->images) {
        choose_album(job);
    }
    if (!cli_report(job->cli)) {
        return CLI_TROUBLE;
    }
    if (job->flight->slurm) {
        bool finished;
        enum cli_exit status = cli_slurm(job->cli, job->flight, &job->study, job->format,
                                         &job->campaign.results, &finished);
        if (!finished) {
            return status;
        }
    } else if (job->flight->dry_run) {
        return cli_batch_dry_run(job->cli, job->flight, &job->study, job->workers, job->format);
    } else if (conduct(job) != UAVS_OK) {
        return CLI_TROUBLE;
    }
    if (!job->streams && uavs_summary_write(&job->campaign.results, job->format, stdout,
                                            &job->cli->err) != UAVS_OK) {
        return CLI_TROUBLE;
    }
    if (job->flight->rerun) {
        return cli_rerun_judge(&job->repeat, job->cli, &job->campaign.results);
    }
    struct cli_failures failures = {job->flight, &job->study.provenance, job->inputs.scenario,
                                    &job->campaign.results};
    enum cli_exit status = cli_failures_report(&failures, &job->cli->err);
    uavs_lua_name_paths(job->study.spec, &job->cli->err);
    return status;
}

int cli_fly(struct cli *cli, const struct cli_flight *flight)
{
    struct job job = {.cli = cli, .flight = flight};
    job.study = (struct uavs_study){&job.inputs.spec, &job.plugins.registry, .sweeps = &job.sweeps};
    read_options(&job);
    enum cli_exit status = work(&job);
    uavs_results_close(&job.campaign.results);
    uavs_shards_free(&job.shards);
    uavs_sweeps_free(&job.sweeps);
    cli_live_close(job.live);
    uavs_inputs_free(&job.inputs);
    uavs_repeat_free(&job.repeat);
    uavs_plugins_close(&job.plugins);
    return cli_finish(cli, status);
}
