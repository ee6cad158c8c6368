#include "api/batch/jobs.h"

#include "study/cpus.h"

static enum uavs_status recall(struct uavs_job *job, struct uavs_error *err)
{
    UAVS_TRY(uavs_depot_locate(&job->depot, job->output, err));
    job->depot.shards = job->shards;
    job->stored.rerun = (struct uavs_rerun){.folders = job->folders, .nfolders = job->nfolders};
    job->study = (struct uavs_study){.registry = job->registry, .timeout_s = job->timeout_s};
    return uavs_shards_recall(&job->stored, uavs_depot_file(&job->depot, UAVS_DEPOT_STUDY),
                              &job->study, err);
}

/* Ends a campaign that has come this far with `status`. */
static enum uavs_status finish(struct uavs_job *job, struct uavs_campaign *campaign,
                               enum uavs_status status, struct uavs_error *err)
{
    if (status == UAVS_OK && !campaign->delivered) {
        status = uavs_campaign_write(campaign, &job->study.provenance, err);
        status = status == UAVS_OK ? uavs_campaign_deliver(campaign, err) : status;
    }
    job->flown = campaign->results.runs.nrows;
    job->failed = campaign->results.failures.nrows;
    uavs_campaign_close(campaign);
    uavs_results_close(&campaign->results);
    return status;
}

static enum uavs_status take_from_output(struct uavs_job *job, struct uavs_campaign *campaign,
                                         struct uavs_error *err)
{
    struct uavs_provenance whole = job->study.provenance;
    whole.scope = (struct uavs_scope){0};
    struct uavs_results old = {0};
    bool found;
    UAVS_TRY(uavs_earlier_results(&whole, job->output, &old, &found, err));
    enum uavs_status status = found ? uavs_campaign_extend(campaign, &old, err) : UAVS_OK;
    uavs_results_close(&old);
    return status;
}

static enum uavs_status fly(struct uavs_job *job, struct uavs_campaign *campaign,
                            struct uavs_error *err)
{
    UAVS_TRY(uavs_campaign_open(campaign, err));
    if (campaign->delivered) {
        return UAVS_OK;
    }
    UAVS_TRY(job->extends ? take_from_output(job, campaign, err) : UAVS_OK);
    return uavs_study_fly(&job->study, campaign->watcher, err);
}

enum uavs_status uavs_job_fly(struct uavs_job *job, uint64_t shard, struct uavs_error *err)
{
    UAVS_TRY(recall(job, err));
    job->study.provenance.scope = (struct uavs_scope){.shard = shard, .shards = job->shards};
    struct uavs_campaign campaign = {
        &job->study,     uavs_depot_part(&job->depot, shard), uavs_usable_cpus(), .lasts = true,
        .resumes = true, .watcher.stop = job->stop,
    };
    return finish(job, &campaign, fly(job, &campaign, err), err);
}

static enum uavs_status gather(struct uavs_job *job, struct uavs_campaign *campaign,
                               struct uavs_error *err)
{
    const char **parts = uavs_arena_alloc(&job->depot.arena, job->shards, sizeof *parts);
    if (!parts) {
        return uavs_no_memory(err);
    }
    for (uint64_t shard = 0; shard < job->shards; shard++) {
        parts[shard] = uavs_depot_part(&job->depot, shard);
    }
    job->stored.paths = parts;
    job->stored.count = job->shards;
    UAVS_TRY(uavs_shards_check(&job->stored, err));
    UAVS_TRY(uavs_campaign_open(campaign, err));
    return uavs_shards_bequeath(&job->stored, campaign, err);
}

enum uavs_status uavs_job_merge(struct uavs_job *job, struct uavs_error *err)
{
    UAVS_TRY(recall(job, err));
    UAVS_TRY(uavs_depot_check_finished(&job->depot, &job->study.provenance, err));
    struct uavs_campaign campaign = {&job->study,   job->output,     .workers = 1,
                                     .lasts = true, .output.fd = -1, .watcher.stop = job->stop};
    UAVS_TRY(finish(job, &campaign, gather(job, &campaign, err), err));
    uavs_results_close(&job->stored.first); /* NFS keeps a file that is open under another name. */
    if (job->failed > 0) {
        uavs_depot_drop_ticket(&job->depot);
    } else {
        uavs_depot_clear(&job->depot);
    }
    return UAVS_OK;
}

void uavs_job_free(struct uavs_job *job)
{
    uavs_shards_free(&job->stored);
    uavs_arena_free(&job->depot.arena);
}
