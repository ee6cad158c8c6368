/* What a new study flies: a scenario, flight logs and a snapshot. The steps come in this order. */
#ifndef UAVS_API_INPUTS_H
#define UAVS_API_INPUTS_H

#include "study/study.h"
#include "telemetry/recording.h"

struct uavs_inputs {
    /* The caller sets these, and leaves the rest {0}. */
    const char *scenario; /* NULL where logs or a snapshot stand in for it */
    const struct uavs_log *logs;
    size_t nlogs;
    bool embeds; /* the results are to hold the logs, the maps and the snapshot */

    struct uavs_arena arena;
    struct uavs_snapshot *snapshot; /* NULL until one is open */
    struct uavs_spec spec;
    struct uavs_recording recording;
};

/* Has the study start from a snapshot, as uavs_study_resume does. */
enum uavs_status uavs_inputs_resume(struct uavs_inputs *inputs, const char *path, bool reseeds,
                                    struct uavs_study *study, struct uavs_error *err);

/* Loads the scenario, or else the snapshot's, or else one with only a <twin>. After an error the
 * spec has a root if it is whole enough to be checked for more. */
enum uavs_status uavs_inputs_load(struct uavs_inputs *inputs, struct uavs_study *study,
                                  struct uavs_error *err);

/* Gives the logs to the spec, holds that against the snapshot, and notes them in the study. A live
 * run has twin/live/attach.h instead. */
enum uavs_status uavs_inputs_attach(struct uavs_inputs *inputs, struct uavs_study *study,
                                    struct uavs_error *err);

/* Makes what a live run has recorded the study's log. The path is not copied. */
enum uavs_status uavs_inputs_note_recording(struct uavs_inputs *inputs, const char *path,
                                            struct uavs_study *study, struct uavs_error *err);

/* After the study is closed. */
void uavs_inputs_free(struct uavs_inputs *inputs);

#endif
