#include "api/batch/campaign.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/batch/unpack.h"
#include "store/codec.h"
#include "store/identity.h"
#include "store/ledger.h"

/* Without --resume the user wants a fresh start, but finished work is still not ours to delete. */
static enum uavs_status set_aside(struct uavs_campaign *campaign, const char *target,
                                  struct uavs_error *err)
{
    char *moved_to;
    if (!uavs_folder_set_aside(&campaign->folder, &moved_to)) {
        return uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(campaign->folder.path),
                         "it holds the work of another study, and cannot be renamed: %s; remove "
                         "it, or give another -o",
                         strerror(errno));
    }
    uavs_warn(err, UAVS_IN_FILE(campaign->path),
              "the journal of another, unfinished study is now %s; remove it, or rename it back "
              "to resume that study",
              moved_to);
    free(moved_to);
    return uavs_folder_open(&campaign->folder, target, campaign->path, err);
}

/* A label that is damaged does no harm, as each record bears its study's key too. */
static enum uavs_status claim_folder(struct uavs_campaign *campaign, const char *target,
                                     const char *identity, struct uavs_error *err)
{
    struct uavs_folder *folder = &campaign->folder;
    struct uavs_aspect aspects[2];
    UAVS_TRY(uavs_folder_open(folder, target, campaign->path, err));
    bool foreign = folder->has_runs && folder->identity.length > 0 &&
                   uavs_identities_differ(uavs_text_of(&folder->identity), identity, NULL, aspects);
    if (foreign && campaign->resumes) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(folder->path),
                         "it is the journal of another study: its %s is %s, and this one's is %s; "
                         "resume it as it was begun, give another -o, or start afresh without "
                         "--resume",
                         aspects[0].name, aspects[0].value, aspects[1].value);
    }
    UAVS_TRY(foreign ? set_aside(campaign, target, err) : UAVS_OK);
    campaign->study->folder = folder;
    return strcmp(uavs_text_of(&folder->identity), identity) == 0 ||
                   uavs_folder_label(folder, identity)
               ? UAVS_OK
               : uavs_results_unwritten(campaign->path, false, errno, err);
}

enum uavs_status uavs_campaign_inherit(struct uavs_campaign *campaign,
                                       const struct uavs_results *results, bool failures,
                                       struct uavs_error *err)
{
    struct uavs_study *study = campaign->study;
    struct uavs_journal *journal = uavs_study_spare_journal(study);
    enum uavs_status status = uavs_results_unpack(results, &study->provenance, failures, journal,
                                                  campaign->watcher.stop, err);
    return journal->cause ? uavs_results_unwritten(study->path, study->spooled, journal->cause, err)
                          : status;
}

static enum uavs_status check_extension(const struct uavs_provenance *study, const char *path,
                                        const struct uavs_results *old, const char *identity,
                                        struct uavs_error *err)
{
    struct uavs_aspect aspects[2];
    if (uavs_identities_differ(old->identity, identity, NULL, aspects)) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                         "its Latin hypercube has %s points, and cannot be extended or cut to %s; "
                         "start afresh without --resume, and use --design sobol for a study that "
                         "may grow",
                         aspects[0].value, aspects[1].value);
    }
    if (old->replications > study->replications) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(path),
                         "it has %" PRIu64 " %s, and this batch would keep only %" PRIu64
                         "; raise -n, or start afresh without --resume",
                         old->replications / old->runs_per_point,
                         old->runs_per_point > 1 ? "base points" : "replications",
                         study->replications / old->runs_per_point);
    }
    return UAVS_OK;
}

/* Such an aspect can change with no change to the command, so the user is told. */
static bool is_of_code(const char *aspect)
{
    return strncmp(aspect, UAVS_ASPECT_PLUGIN, strlen(UAVS_ASPECT_PLUGIN)) == 0 ||
           strcmp(aspect, UAVS_ASPECT_CODEC) == 0 || strcmp(aspect, UAVS_ASPECT_RELEASE) == 0;
}

enum uavs_status uavs_earlier_results(const struct uavs_provenance *study, const char *path,
                                      struct uavs_results *old, bool *found, struct uavs_error *err)
{
    struct uavs_text text = {0};
    uavs_identity_write(&text, study);
    const char *identity = uavs_text_of(&text);
    struct uavs_error unreadable = {0};
    struct uavs_aspect aspects[2] = {0};
    bool ours = uavs_results_open(old, path, &unreadable) == UAVS_OK &&
                !uavs_identities_differ(old->identity, identity, UAVS_ASPECT_POINTS, aspects);
    if (!ours && is_of_code(aspects[0].name)) {
        uavs_warn(err, UAVS_IN_FILE(path),
                  "its %s is %s, and this batch's is %s, so none of its runs is kept",
                  aspects[0].name, aspects[0].value, aspects[1].value);
    }
    enum uavs_status status = ours ? check_extension(study, path, old, identity, err) : UAVS_OK;
    if (!(*found = ours && status == UAVS_OK)) {
        uavs_results_close(old);
    }
    uavs_error_free(&unreadable);
    uavs_text_free(&text);
    return status;
}

enum uavs_status uavs_campaign_extend(struct uavs_campaign *campaign,
                                      const struct uavs_results *old, struct uavs_error *err)
{
    struct uavs_error own = {0};
    enum uavs_status status = uavs_campaign_inherit(campaign, old, false, &own);
    for (size_t i = 0; status != UAVS_EINPUT && i < own.count; i++) {
        uavs_error_add(err, false, UAVS_IN_FILE(own.messages[i].file), "%s", own.messages[i].text);
    }
    if (status == UAVS_EINPUT) {
        uavs_warn(err, UAVS_IN_FILE(old->source),
                  "it is damaged; the runs that cannot be read are flown again");
    }
    uavs_error_free(&own);
    return status == UAVS_EINPUT ? UAVS_OK : status;
}

static bool is_finished(const struct uavs_provenance *study, const struct uavs_results *old)
{
    return old->replications == study->replications && old->failures.nrows == 0 &&
           !study->scope.until;
}

static enum uavs_status take_up_output(struct uavs_campaign *campaign, struct uavs_error *err)
{
    const struct uavs_provenance *study = &campaign->study->provenance;
    struct uavs_results *old = &campaign->results;
    bool found;
    UAVS_TRY(uavs_earlier_results(study, campaign->path, old, &found, err));
    if (found && is_finished(study, old)) {
        campaign->delivered = true;
        return UAVS_OK;
    }
    enum uavs_status status = found ? uavs_campaign_extend(campaign, old, err) : UAVS_OK;
    uavs_results_close(old);
    return status;
}

/* A finished study that was made read-only needs no journal. */
static bool is_archived(struct uavs_campaign *campaign)
{
    const struct uavs_provenance *study = &campaign->study->provenance;
    struct uavs_error unsaid = {0};
    bool found = false;
    if (uavs_output_check(campaign->path, &unsaid) != UAVS_OK) {
        uavs_earlier_results(study, campaign->path, &campaign->results, &found, &unsaid);
    }
    uavs_error_free(&unsaid);
    return found && is_finished(study, &campaign->results);
}

static enum uavs_status note_surplus(struct uavs_campaign *campaign, struct uavs_error *err)
{
    const struct uavs_study *study = campaign->study;
    if (!uavs_journals_surplus(&study->provenance, study->journals, study->njournals,
                               campaign->watcher.stop, &campaign->surplus)) {
        return errno == EINTR ? UAVS_ERUN
                              : uavs_fail(err, UAVS_EIO, UAVS_IN_FILE(campaign->folder.path),
                                          "cannot read it: %s", strerror(errno));
    }
    if (campaign->surplus > 0) {
        uavs_warn(err, UAVS_IN_FILE(campaign->folder.path),
                  "it has %" PRIu64 " finished run%s beyond this -n, and so will be kept; raise -n "
                  "and add --resume, or remove it",
                  campaign->surplus, campaign->surplus > 1 ? "s" : "");
    }
    return UAVS_OK;
}

static enum uavs_status open_for(struct uavs_campaign *campaign, const char *target,
                                 const char *identity, struct uavs_error *err)
{
    if (target && campaign->resumes && is_archived(campaign)) {
        campaign->delivered = true;
        return UAVS_OK;
    }
    UAVS_TRY(target ? claim_folder(campaign, target, identity, err) : UAVS_OK);
    UAVS_TRY(uavs_study_open(campaign->study, campaign->path, campaign->workers, err));
    UAVS_TRY(campaign->folder.has_runs ? note_surplus(campaign, err) : UAVS_OK);
    return target && campaign->resumes ? take_up_output(campaign, err) : UAVS_OK;
}

enum uavs_status uavs_campaign_open(struct uavs_campaign *campaign, struct uavs_error *err)
{
    struct uavs_output aim;
    campaign->output.fd = -1;
    UAVS_TRY(uavs_output_aim(&aim, campaign->path, err));
    struct uavs_text identity = {0};
    uavs_study_complete(campaign->study);
    uavs_identity_write(&identity, &campaign->study->provenance);
    enum uavs_status status =
        identity.failed
            ? uavs_no_memory(err)
            : open_for(campaign, campaign->lasts ? aim.target : NULL, uavs_text_of(&identity), err);
    uavs_text_free(&identity);
    uavs_output_discard(&aim);
    return status;
}

enum uavs_status uavs_campaign_write(struct uavs_campaign *campaign,
                                     const struct uavs_provenance *provenance,
                                     struct uavs_error *err)
{
    const struct uavs_study *study = campaign->study;
    struct uavs_output *output = &campaign->output;
    uavs_results_close(&campaign->results);
    uavs_output_discard(output);
    UAVS_TRY(uavs_output_open_as(output, campaign->path, campaign->folder.results_path, err));
    UAVS_TRY(uavs_results_write(output, provenance, study->journals, study->njournals,
                                campaign->watcher.stop, err));
    return uavs_results_open(&campaign->results, output->temp_path, err);
}

enum uavs_status uavs_campaign_deliver(struct uavs_campaign *campaign, struct uavs_error *err)
{
    UAVS_TRY(uavs_output_commit(&campaign->output, err));
    campaign->delivered = true;
    return UAVS_OK;
}

bool uavs_campaign_close(struct uavs_campaign *campaign)
{
    bool ours = campaign->study && campaign->study->folder;
    if (campaign->study) {
        uavs_output_discard(&campaign->output);
        uavs_study_close(campaign->study);
    }
    bool kept = ours && !campaign->delivered && uavs_folder_holds_runs(&campaign->folder);
    uavs_folder_close(&campaign->folder, campaign->delivered && campaign->surplus == 0);
    return kept;
}
