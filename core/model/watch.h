/* Feeds an observer from a running state: its trace, and its notes in order of time. */
#ifndef UAVS_MODEL_WATCH_H
#define UAVS_MODEL_WATCH_H

#include "engine/state.h"
#include "model/model.h"

struct uavs_watch {
    const struct uavs_model *model;
    struct uavs_state *state;
    struct uavs_observer observer;
    const struct uavs_escort *escort; /* NULL unless it is set after uavs_watch_begin */
    bool is_cut;                      /* a steward has ended the run */
    double *row;
    struct uavs_arena arena; /* the notes of this tick */
    struct uavs_watched_note *notes;
    size_t nnotes;
};

/* Makes itself the state's listener until uavs_watch_end. `observer` may be NULL. */
void uavs_watch_begin(struct uavs_watch *watch, const struct uavs_model *model,
                      struct uavs_state *state, const struct uavs_observer *observer);

/* Passes on the notes so far. */
void uavs_watch_flush(struct uavs_watch *watch);

/* Passes on a row for each traced entity. */
void uavs_watch_sample(struct uavs_watch *watch);

void uavs_watch_end(struct uavs_watch *watch);

#endif
