#include "api/inputs.h"

#include "scenarios/load.h"
#include "store/snapshot/snapshot.h"
#include "study/splitting.h"
#include "twin/attach.h"

static const char bare_scenario[] =
    "<scenario version=\"1\" name=\"replay\"><twin id=\"fleet\"/></scenario>\n";

static enum uavs_status note_file(struct uavs_inputs *inputs, const char *path,
                                  struct uavs_file_note *note, struct uavs_error *err)
{
    return uavs_file_note(note, path, inputs->embeds ? &inputs->arena : NULL, err);
}

enum uavs_status uavs_inputs_resume(struct uavs_inputs *inputs, const char *path, bool reseeds,
                                    struct uavs_study *study, struct uavs_error *err)
{
    struct uavs_snapshot *snapshot = uavs_arena_alloc(&inputs->arena, 1, sizeof *snapshot);
    if (!snapshot) {
        return uavs_no_memory(err);
    }
    UAVS_TRY(uavs_snapshot_open(snapshot, path, err));
    inputs->snapshot = snapshot;
    uavs_study_resume(study, snapshot, path, reseeds);
    return note_file(inputs, path, &study->provenance.resumption.file, err);
}

enum uavs_status uavs_inputs_load(struct uavs_inputs *inputs, struct uavs_study *study,
                                  struct uavs_error *err)
{
    const struct uavs_override *sets = study->provenance.overrides;
    size_t nsets = study->provenance.noverrides;
    const struct uavs_snapshot *snapshot = study->snapshot;
    study->provenance.embeds = inputs->embeds;
    if (inputs->scenario) {
        return uavs_scenario_load(&inputs->spec, inputs->scenario, study->registry, sets, nsets,
                                  err);
    }
    if (snapshot) {
        return uavs_scenario_recall(&inputs->spec, snapshot->resources, snapshot->nresources,
                                    study->registry, sets, nsets, err);
    }
    return uavs_scenario_parse(&inputs->spec, "(no scenario)", bare_scenario, study->registry, sets,
                               nsets, err);
}

static enum uavs_status note_logs(struct uavs_inputs *inputs, const struct uavs_log *logs,
                                  size_t nlogs, struct uavs_study *study, struct uavs_error *err)
{
    struct uavs_log_note *notes = uavs_arena_alloc(&inputs->arena, nlogs, sizeof *notes);
    if (!notes) {
        return uavs_no_memory(err);
    }
    for (size_t i = 0; i < nlogs; i++) {
        notes[i].log = logs[i];
        UAVS_TRY(note_file(inputs, logs[i].path, &notes[i].file, err));
    }
    study->provenance.logs = notes;
    study->provenance.nlogs = nlogs;
    return UAVS_OK;
}

enum uavs_status uavs_inputs_attach(struct uavs_inputs *inputs, struct uavs_study *study,
                                    struct uavs_error *err)
{
    const struct uavs_snapshot *snapshot = study->snapshot;
    if (snapshot && inputs->nlogs == 0) {
        /* Of the two errors for missing logs, this one names them. */
        UAVS_TRY(uavs_snapshot_check_spec(snapshot, &inputs->spec, err));
    }
    UAVS_TRY(uavs_twin_attach(&inputs->spec, &inputs->recording, inputs->logs, inputs->nlogs, err));
    if (snapshot && inputs->nlogs > 0) {
        UAVS_TRY(uavs_snapshot_check_spec(snapshot, &inputs->spec, err));
    }
    return note_logs(inputs, inputs->logs, inputs->nlogs, study, err);
}

enum uavs_status uavs_inputs_note_recording(struct uavs_inputs *inputs, const char *path,
                                            struct uavs_study *study, struct uavs_error *err)
{
    return note_logs(inputs, &(struct uavs_log){.path = path}, 1, study, err);
}

void uavs_inputs_free(struct uavs_inputs *inputs)
{
    uavs_spec_free(&inputs->spec);
    uavs_recording_free(&inputs->recording);
    if (inputs->snapshot) {
        uavs_snapshot_close(inputs->snapshot);
    }
    uavs_arena_free(&inputs->arena);
}
