#include "study/study.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "store/identity.h"
#include "store/snapshot/snapshot.h"
#include "study/pilot.h"

void uavs_study_complete(struct uavs_study *study)
{
    struct uavs_provenance *provenance = &study->provenance;
    provenance->layout = &study->sweeps->layout;
    provenance->resources = study->spec->resources;
    provenance->nresources = study->spec->nresources;
    provenance->plugins = study->spec->plugins;
    provenance->swept = study->sweeps->swept;
    provenance->nswept = study->sweeps->nswept;
    provenance->ncells = study->sweeps->ncells;
}

static uint32_t key_of(const struct uavs_provenance *provenance)
{
    struct uavs_text identity = {0};
    uavs_identity_write(&identity, provenance);
    uint32_t key = (uint32_t)uavs_hash_text(0, uavs_text_of(&identity));
    uavs_text_free(&identity);
    return key;
}

static enum uavs_status open_journals(struct uavs_study *study, struct uavs_error *err)
{
    const struct uavs_folder *folder = study->folder;
    const struct uavs_layout *layout = study->provenance.layout;
    size_t named =
        folder && folder->njournals > study->nworkers ? folder->njournals : study->nworkers;
    study->journals = calloc(named + 1, sizeof *study->journals);
    study->skipped_records = calloc(layout->nrecords + 1, sizeof *study->skipped_records);
    if (!study->journals || !study->skipped_records || !study->beside) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < layout->nrecords; i++) {
        study->skipped_records[i] = !uavs_stores_record(&study->provenance, layout->records[i]);
    }
    uint32_t key = key_of(&study->provenance);
    while (study->njournals <= named) {
        size_t number = study->njournals++;
        struct uavs_journal *journal = &study->journals[number];
        bool opened = folder && number < named
                          ? uavs_folder_journal(folder, number, journal, layout)
                          : uavs_journal_open(journal, study->beside, layout);
        if (!opened && errno == EMFILE) {
            return uavs_fail(err, UAVS_EIO, UAVS_NOWHERE,
                             "%zu workers need more open files than are allowed; use fewer, or "
                             "raise ulimit -n",
                             named);
        }
        if (!opened) {
            return uavs_results_unwritten(study->path, study->spooled, errno, err);
        }
        journal->skips = study->skipped_records;
        journal->key = key;
    }
    return UAVS_OK;
}

enum uavs_status uavs_study_open(struct uavs_study *study, const char *path, size_t nworkers,
                                 struct uavs_error *err)
{
    uavs_study_complete(study);
    uint64_t nruns = uavs_study_turns(study);
    study->nworkers = nworkers < nruns ? nworkers : nruns;

    /* Only a trial: while the runs fly, there is no such file for a kill to leave behind. */
    struct uavs_output trial;
    UAVS_TRY(
        uavs_output_open_as(&trial, path, study->folder ? study->folder->results_path : NULL, err));
    study->path = path;
    study->spooled = !trial.target;
    study->beside = strdup(trial.temp_path);
    uavs_output_discard(&trial);
    return open_journals(study, err);
}

void uavs_study_close(struct uavs_study *study)
{
    for (size_t i = 0; i < study->njournals; i++) {
        uavs_journal_close(&study->journals[i]);
    }
    free(study->journals);
    free(study->skipped_records);
    free(study->beside);
    study->beside = NULL;
    study->journals = NULL;
    study->skipped_records = NULL;
    study->njournals = 0;
}

enum uavs_status uavs_study_fly_alone(struct uavs_study *study, struct uavs_error *err)
{
    struct uavs_pilot pilot = {.study = study, .journal = &study->journals[0]};
    enum uavs_status status = UAVS_OK;
    for (uint64_t turn = 0; turn < uavs_run_count(&study->provenance) && status == UAVS_OK;
         turn++) {
        status = uavs_pilot_fly(&pilot, uavs_run_in_turn(&study->provenance, turn), err);
        if (status == UAVS_OK && pilot.journal->cause) {
            status = uavs_results_unwritten(study->path, study->spooled, pilot.journal->cause, err);
        }
    }
    uavs_pilot_free(&pilot);
    return status;
}
