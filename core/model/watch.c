#include "model/watch.h"

#include <stdlib.h>

struct uavs_watched_note {
    int64_t time_ns;
    uint64_t entity; /* in order of name */
    size_t sequence;
    const char *name, *kind, *detail;
};

static void keep_note(void *context, const struct uavs_self *self, const char *kind,
                      const char *detail)
{
    struct uavs_watch *watch = context;
    struct uavs_watched_note note = {
        .time_ns = self->now_ns,
        .entity = (uint64_t)self->module->system->index << 32 | uavs_member(self),
        .sequence = watch->nnotes,
        .name = uavs_arena_text(&watch->arena, uavs_entity_name(self).text),
        .kind = kind,
        .detail = uavs_arena_text(&watch->arena, detail),
    };
    if (note.name && note.detail && UAVS_APPEND(&watch->arena, watch->notes, watch->nnotes)) {
        watch->notes[note.sequence] = note;
    } else {
        uavs_state_fail(watch->state, "out of memory");
    }
}

static void pass_record(void *context, const struct uavs_record_type *type, int64_t time_ns,
                        const char *label, const double *values)
{
    const struct uavs_watch *watch = context;
    for (size_t i = 0; i < watch->model->layout.nrecords; i++) {
        if (watch->model->layout.records[i] == type) {
            watch->observer.record(watch->observer.context, i, time_ns, label, values);
        }
    }
}

void uavs_watch_begin(struct uavs_watch *watch, const struct uavs_model *model,
                      struct uavs_state *state, const struct uavs_observer *observer)
{
    *watch = (struct uavs_watch){.model = model, .state = state};
    if (observer) {
        watch->observer = *observer;
    }
    state->listener = (struct uavs_listener){watch, watch->observer.event ? keep_note : NULL,
                                             watch->observer.record ? pass_record : NULL,
                                             watch->observer.measures};
}

static int by_time(const void *left, const void *right)
{
    const struct uavs_watched_note *a = left, *b = right;
    if (a->time_ns != b->time_ns) {
        return a->time_ns < b->time_ns ? -1 : 1;
    }
    if (a->entity != b->entity) {
        return a->entity < b->entity ? -1 : 1;
    }
    return a->sequence < b->sequence ? -1 : 1;
}

void uavs_watch_flush(struct uavs_watch *watch)
{
    if (watch->nnotes == 0) {
        return;
    }
    qsort(watch->notes, watch->nnotes, sizeof *watch->notes, by_time);
    for (const struct uavs_watched_note *note = watch->notes; note < watch->notes + watch->nnotes;
         note++) {
        watch->observer.event(watch->observer.context, note->time_ns, note->name, note->kind,
                              note->detail);
    }
    uavs_arena_clear(&watch->arena);
    watch->nnotes = 0;
}

/* The probes are those of one system. */
static void sample_system(struct uavs_watch *watch, const struct uavs_probe *probes, size_t nprobes)
{
    for (size_t c = 0; c < watch->model->layout.ntrace; c++) {
        watch->row[c] = NAN;
    }
    struct uavs_batch batch = uavs_batch_of(watch->state, probes->system->modules[0]);
    UAVS_EACH (self, &batch) {
        for (size_t i = 0; i < nprobes; i++) {
            watch->row[probes[i].column] = self.lane[probes[i].offset];
        }
        watch->observer.sample(watch->observer.context, self.now_ns, uavs_entity_name(&self).text,
                               watch->row);
    }
}

static void depict(struct uavs_watch *watch, bool first)
{
    const struct uavs_graph *graph = &watch->model->graph;
    for (size_t m = 0; watch->observer.record && m < graph->nmodules; m++) {
        if (graph->modules[m]->kind->depict) {
            struct uavs_batch batch = uavs_batch_of(watch->state, graph->modules[m]);
            batch.module->kind->depict(&batch, first);
        }
    }
}

void uavs_watch_sample(struct uavs_watch *watch)
{
    const struct uavs_model *model = watch->model;
    if (!watch->observer.sample) {
        return;
    }
    bool first = !watch->row;
    if (first && !(watch->row = calloc(model->layout.ntrace + 1, sizeof *watch->row))) {
        uavs_state_fail(watch->state, "out of memory");
        return;
    }
    const struct uavs_probe *probes = model->probes;
    for (size_t begin = 0, end = 0; begin < model->nprobes; begin = end) {
        while (end < model->nprobes && probes[end].system == probes[begin].system) {
            end++;
        }
        sample_system(watch, &probes[begin], end - begin);
    }
    depict(watch, first);
}

void uavs_watch_end(struct uavs_watch *watch)
{
    uavs_watch_flush(watch);
    watch->state->listener = (struct uavs_listener){0};
    uavs_arena_free(&watch->arena);
    free(watch->row);
}
