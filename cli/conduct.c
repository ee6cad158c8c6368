#include "cli/conduct.h"

#include <sys/resource.h>

#include "api/batch/rounds.h"
#include "base/file.h"
#include "cli/batch.h"
#include "cli/signals.h"
#include "extend/lua/paths.h"
#include "study/splitting.h"

/* A pipe may block for ever. */
static void before_commit(const struct uavs_output *output)
{
    if (!output->target) {
        cli_signals_release();
    }
}

/* It is stored before the run goes on, so that it outlives whatever ends the run. */
static enum uavs_status store_snapshot(struct cli_conduct *job)
{
    struct uavs_error *err = &job->cli->err;
    struct uavs_compiled_cell compiled;
    const struct uavs_state *state;
    enum uavs_status status =
        uavs_study_fly_until(job->study, job->flight->snapshot_at, &compiled, &state, err);
    struct uavs_output output = {.fd = -1};
    const volatile sig_atomic_t *stop = cli_signals_catch();
    if (status == UAVS_OK) {
        status = cli_report(job->cli) ? uavs_output_open(&output, job->flight->snapshot, err)
                                      : UAVS_EINPUT;
    }
    if (status == UAVS_OK) {
        status = uavs_study_write_snapshot(job->study, state, &output, err);
    }
    uavs_cell_free(&compiled);
    if (status == UAVS_OK && !*stop) {
        before_commit(&output);
        status = uavs_output_commit(&output, err);
    }
    uavs_output_discard(&output);
    cli_signals_release();
    return status;
}

/* Each worker takes two descriptors, and the usual soft limit is 1024. */
static void allow_more_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static enum uavs_status gather_runs(struct cli_conduct *job)
{
    const struct cli_flight *flight = job->flight;
    struct uavs_error *err = &job->cli->err;
    if (flight->merges) {
        return uavs_shards_bequeath(job->shards, job->campaign, err);
    }
    if (flight->untils.count > 0) {
        struct uavs_names targets = {flight->untils.items, flight->untils.count};
        return uavs_campaign_fly_until(job->campaign, targets, &job->cli->arena, err);
    }
    if (flight->snapshot) {
        cli_signals_release();
        UAVS_TRY(store_snapshot(job));
        cli_signals_catch();
    }
    if (job->workers) {
        return uavs_study_fly(job->study, job->campaign->watcher, err);
    }
    if (!cli_is_live(job->live)) {
        /* With no workers and no file, a signal leaves nothing to clean up. */
        cli_signals_release();
    }
    cli_live_plug_in(job->live, job->inputs);
    enum uavs_status status = uavs_study_fly_alone(job->study, err);
    status = uavs_first_failure(status, cli_live_finish(job->live, job->inputs, job->study));
    bool flown = status == UAVS_OK && cli_report(job->cli);
    cli_signals_catch();
    return flown ? UAVS_OK : UAVS_ERUN;
}

static enum uavs_status fly_and_store(struct cli_conduct *job)
{
    struct uavs_campaign *campaign = job->campaign;
    struct uavs_error *err = &job->cli->err;
    UAVS_TRY(uavs_campaign_open(campaign, err));
    if (!cli_report(job->cli)) {
        return UAVS_EINPUT;
    }
    if (campaign->delivered) {
        return UAVS_OK;
    }
    UAVS_TRY(gather_runs(job));
    UAVS_TRY(uavs_campaign_write(campaign, &job->study->provenance, err));
    if (!job->flight->output || *campaign->watcher.stop) {
        return UAVS_OK;
    }
    before_commit(&campaign->output);
    return uavs_campaign_deliver(campaign, err);
}

enum uavs_status cli_conduct(struct cli_conduct *job)
{
    const struct cli_flight *flight = job->flight;
    allow_more_files();
    job->progress = cli_progress_start(0, job->cli->quiet);
    *job->campaign = (struct uavs_campaign){
        job->study,
        flight->output ? flight->output : "-",
        job->workers && !flight->merges ? job->workers : 1,
        .lasts = flight->is_batch && !job->streams,
        .resumes = flight->resume && !flight->merges,
        .watcher = {&job->progress, cli_progress_show, cli_signals_catch(), cli_progress_begin},
    };
    enum uavs_status status = fly_and_store(job);
    cli_progress_end(&job->progress);
    uavs_lua_name_paths(job->study->spec, &job->cli->err);
    if (uavs_campaign_close(job->campaign)) {
        cli_report(job->cli);
        cli_batch_offer_resume(job->cli, flight);
    }
    cli_signals_release();
    return status;
}
