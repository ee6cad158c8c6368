#include "engine/soundness.h"

#include <stdlib.h>

#include "base/text.h"
#include "engine/audit.h"
#include "engine/entity.h"

static bool is_whole(double number, double least, double most)
{
    return number >= least && number <= most && number == rint(number);
}

static bool audit_clock(struct uavs_audit *audit)
{
    const struct uavs_state *state = audit->state;
    return uavs_audit_within(audit, &state->now_ns, 0, UAVS_LATEST_NS / 2) &&
           uavs_audit_that(audit, &state->ticks,
                           state->now_ns / state->graph->tick_ns == state->ticks) &&
           uavs_audit_past(audit, &state->fork.time_ns);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool audit_group(struct uavs_audit *audit, const struct uavs_system *system)
{
    const struct uavs_group *group = &audit->state->groups[system->index];
    double *serials = uavs_audit_room(audit, group->count, sizeof *serials);
    bool sound = serials && group->count <= group->spawned && group->spawned < UINT32_MAX &&
                 (system->late || group->count >= system->count) &&
                 (!uavs_system_is_world(system) || (group->count == 1 && group->vacant == 0));
    for (size_t slot = 0; sound && slot < group->count; slot++) {
        const double *lane = uavs_lane_at(group->blocks, system->stride, slot);
        serials[slot] = lane[UAVS_HEADER_SERIAL];
        sound = is_whole(serials[slot], 0, group->spawned) &&
                is_whole(lane[UAVS_HEADER_SEQUENCE], 0, UAVS_MOST_COUNT);
    }
    if (sound) {
        qsort(serials, group->count, sizeof *serials, by_value);
    }
    for (size_t i = 1; sound && i < group->count; i++) {
        sound = serials[i - 1] == 0 || serials[i - 1] < serials[i];
    }
    return uavs_audit_that(audit, group, sound);
}

static bool audit_events(struct uavs_audit *audit, const struct uavs_pool *pool)
{
    const struct uavs_graph *graph = audit->state->graph;
    const struct uavs_event *events = uavs_pool_records(pool);
    int64_t earliest_ns = audit->state->now_ns - graph->tick_ns;
    bool sound = true;
    for (size_t i = 0; sound && i < pool->count; i++) {
        uint32_t module = events[i].module;
        sound = uavs_audit_within(audit, &events[i].time_ns, earliest_ns, INT64_MAX) &&
                uavs_audit_that(audit, &events[i].module,
                                module < graph->nmodules && graph->modules[module]->kind->event);
    }
    return sound;
}

/* Wires do not go by type, so any number may come in, and an output may pass it on. */
static bool may_pass_on(const struct uavs_kind *kind, const struct uavs_field *field)
{
    for (size_t f = 0; field->role == UAVS_OUTPUT && f < kind->nfields; f++) {
        if (kind->fields[f].role == UAVS_INPUT && kind->fields[f].type == field->type) {
            return true;
        }
    }
    return field->role == UAVS_INPUT;
}

/* What a field's row allows each of its numbers to be. */
struct bounds {
    bool applies, whole;
    double least, most;
};

/* Of a vehicle's real parameters only the times are bounded, as a twin fits the others freely. A
 * plug-in's whole numbers may be of any size. */
static struct bounds bounds_of(const struct uavs_kind *kind, const struct uavs_field *field)
{
    if (field->type == UAVS_STREAM || may_pass_on(kind, field)) {
        return (struct bounds){0};
    }
    if (field->type == UAVS_FLAG) {
        return (struct bounds){field->role == UAVS_PARAMETER, true, false, true};
    }
    if (field->type == UAVS_CHOICE) {
        return (struct bounds){true, true, 0, (double)uavs_words_count(field->choices) - 1};
    }
    bool whole = field->type == UAVS_WHOLE;
    if (field->role == UAVS_PARAMETER && uavs_field_is_bounded(field)) {
        return (struct bounds){whole || kind->is_world || uavs_same_text(field->unit, "s"), whole,
                               field->min, field->max};
    }
    double most = kind->internal ? UAVS_MOST_COUNT : INFINITY;
    return (struct bounds){whole, whole, -most, most};
}

/* What the scenario gave always passes: a default may lie out of bounds, to stand for "none". */
static bool audit_numbers(struct uavs_audit *audit, const struct uavs_module *module, size_t field,
                          struct bounds bounds, const double *numbers, size_t step)
{
    bool sound = true;
    for (size_t i = 0; sound && i < uavs_field_width(&module->kind->fields[field]); i++) {
        double number = numbers[i * step];
        bool fits = number >= bounds.least && number <= bounds.most &&
                    (!bounds.whole || number == rint(number));
        sound = uavs_audit_that(audit, &numbers[i * step],
                                fits || number == module->values[field].number[i]);
    }
    return sound;
}

static bool audit_patch(struct uavs_audit *audit, const struct uavs_patch *patch)
{
    const struct uavs_graph *graph = audit->state->graph;
    if (!uavs_audit_index(audit, &patch->module, graph->nmodules)) {
        return false;
    }
    const struct uavs_module *module = graph->modules[patch->module];
    size_t field = (size_t)patch->field;
    if (!uavs_audit_that(audit, &patch->field,
                         field < module->kind->nfields && uavs_module_holds(module, field) &&
                             module->kind->fields[field].role < UAVS_OUTPUT)) {
        return false;
    }
    struct bounds bounds = bounds_of(module->kind, &module->kind->fields[field]);
    return !bounds.applies || audit_numbers(audit, module, field, bounds, patch->numbers, 1);
}

static bool audit_table(struct uavs_audit *audit, const struct uavs_module *module)
{
    struct uavs_batch batch = uavs_batch_of(audit->state, module);
    for (size_t f = 0; f < module->kind->nfields; f++) {
        if (!uavs_module_holds(module, f) || module->shares[f]) {
            continue;
        }
        struct bounds bounds = bounds_of(module->kind, &module->kind->fields[f]);
        UAVS_EACH (self, &batch) {
            if (bounds.applies &&
                !audit_numbers(audit, module, f, bounds, uavs_at(&self, (int)f, 0), UAVS_LANES)) {
                return false;
            }
        }
    }
    return true;
}

static bool audit_engine(struct uavs_audit *audit)
{
    const struct uavs_graph *graph = audit->state->graph;
    const struct uavs_pool *patches = uavs_engine_pool(audit->state, UAVS_PATCH_POOL);
    bool sound = audit_clock(audit);
    for (size_t i = 0; sound && i < graph->nsystems; i++) {
        sound = audit_group(audit, graph->systems[i]);
    }
    for (int i = 0; sound && i < UAVS_EVENT_POOLS; i++) {
        sound = audit_events(audit, uavs_engine_pool(audit->state, i));
    }
    for (size_t i = 0; sound && i < patches->count; i++) {
        sound = audit_patch(audit, (const struct uavs_patch *)uavs_pool_records(patches) + i);
    }
    for (size_t i = 0; sound && i < graph->nmodules; i++) {
        sound = audit_table(audit, graph->modules[i]);
    }
    return sound;
}

static int by_module(const void *left, const void *right)
{
    const struct uavs_event *a = *(const struct uavs_event *const *)left;
    const struct uavs_event *b = *(const struct uavs_event *const *)right;
    return (a->module > b->module) - (a->module < b->module);
}

/* In order of their modules, and then NULL. */
static const struct uavs_event **list_events(struct uavs_audit *audit)
{
    const struct uavs_pool *pools = uavs_engine_pool(audit->state, 0);
    size_t count = 0, size = sizeof(const struct uavs_event *);
    for (int p = 0; p < UAVS_EVENT_POOLS; p++) {
        count += pools[p].count;
    }
    const struct uavs_event **events = uavs_audit_room(audit, count, size), **end = events;
    for (int p = 0; events && p < UAVS_EVENT_POOLS; p++) {
        for (size_t i = 0; i < pools[p].count; i++) {
            *end++ = (const struct uavs_event *)uavs_pool_records(&pools[p]) + i;
        }
    }
    if (events) {
        qsort(events, count, size, by_module);
    }
    return events;
}

static bool audit_kinds(struct uavs_audit *audit)
{
    const struct uavs_graph *graph = audit->state->graph;
    audit->ledgers = uavs_audit_room(audit, graph->npools, sizeof *audit->ledgers);
    audit->events = list_events(audit);
    bool sound = audit->ledgers && audit->events;
    for (size_t m = 0; sound && m < graph->nmodules; m++) {
        const struct uavs_module *module = graph->modules[m];
        audit->events += audit->nevents;
        audit->nevents = 0;
        while (audit->events[audit->nevents] && audit->events[audit->nevents]->module == m) {
            audit->nevents++;
        }
        struct uavs_batch batch = uavs_batch_of(audit->state, module);
        sound = !module->kind->audit || module->kind->audit(audit, &batch);
    }
    return sound;
}

enum uavs_status uavs_state_audit(struct uavs_state *state, struct uavs_flaw *flaw)
{
    struct uavs_audit audit = {.state = state};
    bool sound = audit_engine(&audit) && audit_kinds(&audit);
    uavs_arena_free(&audit.arena);
    if (!sound) {
        *flaw = uavs_flaw_at(state, audit.flaw);
    }
    return sound ? UAVS_OK : audit.out_of_memory ? UAVS_ENOMEM : UAVS_EINPUT;
}
