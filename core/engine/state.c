#include "engine/state.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/pages.h"
#include "base/utf8.h"
#include "engine/convoy.h"
#include "engine/entity.h"
#include "engine/event.h"
#include "engine/guest.h"

static size_t count_pools(const struct uavs_graph *graph)
{
    return graph->npools + UAVS_ENGINE_POOLS;
}

static bool make_convoy_blocks(struct uavs_state *state)
{
    size_t bytes = UAVS_CONVOY_BLOCKS * state->graph->convoy_stride * sizeof(double);
    if (bytes > 0 && (state->convoy_blocks = uavs_pages_alloc(bytes))) {
        memset(state->convoy_blocks, 0, bytes);
    }
    return bytes == 0 || state->convoy_blocks;
}

/* A loop over no entities still works out where the first would be, which it cannot from NULL. */
static bool make_idle_blocks(struct uavs_state *state)
{
    bool made = true;
    for (size_t i = 0; made && i < state->graph->nsystems; i++) {
        const struct uavs_system *system = state->graph->systems[i];
        made = (!system->late && system->count > 0) ||
               uavs_group_reserve(&state->groups[i], system, 1);
    }
    return made;
}

struct uavs_state *uavs_state_alloc(const struct uavs_graph *graph)
{
    struct uavs_state *state = calloc(1, sizeof *state);
    if (!state) {
        return NULL;
    }
    state->graph = graph;
    state->groups = calloc(graph->nsystems + 1, sizeof *state->groups);
    state->pools = calloc(count_pools(graph), sizeof *state->pools);
    if (!state->groups || !state->pools || !make_convoy_blocks(state) || !make_idle_blocks(state)) {
        uavs_state_free(state);
        return NULL;
    }
    for (size_t i = 0; i < graph->nmodules; i++) {
        const struct uavs_module *module = graph->modules[i];
        for (int p = 0; p < (int)module->kind->npools; p++) {
            *uavs_pool_of(state, module, p) =
                (struct uavs_pool){&module->kind->pools[p], .owner = module->system->name};
        }
    }
    for (int p = 0; p < UAVS_EVENT_POOLS; p++) {
        *uavs_engine_pool(state, p) =
            (struct uavs_pool){&uavs_event_pool_types[p], .owner = "the run"};
    }
    *uavs_engine_pool(state, UAVS_PATCH_POOL) =
        (struct uavs_pool){&uavs_patch_pool_type, .owner = "the run"};
    return state;
}

void uavs_state_free(struct uavs_state *state)
{
    if (!state) {
        return;
    }
    while (state->guests) {
        struct uavs_guest *guest = state->guests;
        state->guests = guest->next;
        guest->release(guest);
    }
    for (size_t i = 0; state->groups && i < state->graph->nsystems; i++) {
        free(state->groups[i].blocks);
    }
    for (size_t i = 0; state->pools && i < count_pools(state->graph); i++) {
        free(state->pools[i].bytes);
    }
    free(state->convoy_blocks);
    free(state->groups);
    free(state->pools);
    free(state);
}

static void empty(struct uavs_state *state)
{
    for (struct uavs_guest *guest = state->guests; guest; guest = guest->next) {
        guest->forget(guest);
    }
    for (size_t i = 0; i < state->graph->nsystems; i++) {
        struct uavs_group *group = &state->groups[i];
        *group = (struct uavs_group){.blocks = group->blocks, .capacity = group->capacity};
    }
    for (size_t i = 0; i < count_pools(state->graph); i++) {
        state->pools[i].count = 0;
        state->pools[i].skipped = 0;
    }
    state->failure[0] = '\0';
}

void uavs_state_reset(struct uavs_state *state, struct uavs_luck luck)
{
    empty(state);
    state->luck = luck;
    state->fork = (struct uavs_fork){UAVS_UNFORKED, 0};
    state->ticks = 0;
    state->now_ns = 0;
    for (size_t i = 0; i < state->graph->nmodules; i++) {
        const struct uavs_module *module = state->graph->modules[i];
        if (module->kind->reset) {
            module->kind->reset(state, module);
        }
    }
}

static bool copy_group(struct uavs_group *copy, const struct uavs_group *original,
                       const struct uavs_system *system)
{
    if (!uavs_group_reserve(copy, system, original->count)) {
        return false;
    }
    size_t nblocks = (original->count + UAVS_LANES - 1) / UAVS_LANES;
    if (nblocks > 0) {
        memcpy(copy->blocks, original->blocks, nblocks * system->stride * sizeof(double));
    }
    copy->count = original->count;
    copy->vacant = original->vacant;
    copy->spawned = original->spawned;
    return true;
}

enum uavs_status uavs_state_copy(struct uavs_state *copy, const struct uavs_state *original,
                                 struct uavs_error *err)
{
    const struct uavs_graph *graph = original->graph;
    uavs_settle_guests(original);
    empty(copy);
    for (size_t i = 0; i < graph->nsystems; i++) {
        if (!copy_group(&copy->groups[i], &original->groups[i], graph->systems[i])) {
            return uavs_no_memory(err);
        }
    }
    for (size_t i = 0; i < count_pools(graph); i++) {
        const struct uavs_pool *pool = &original->pools[i];
        if (pool->count > 0) {
            void *records = uavs_pool_extend(copy, &copy->pools[i], pool->count);
            if (!records) {
                return uavs_no_memory(err);
            }
            memcpy(records, uavs_pool_records(pool), pool->count * pool->type->size);
        }
    }
    copy->luck = original->luck;
    copy->fork = original->fork;
    copy->ticks = original->ticks;
    copy->now_ns = original->now_ns;
    memcpy(copy->failure, original->failure, sizeof copy->failure);
    return UAVS_OK;
}

void uavs_state_fail(struct uavs_state *state, const char *format, ...)
{
    if (!state->failure[0]) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(state->failure, sizeof state->failure, format, arguments);
        va_end(arguments);
        uavs_utf8_mend(state->failure);
    }
}

void uavs_note(const struct uavs_self *self, const char *kind, const char *format, ...)
{
    const struct uavs_listener *listener = &self->state->listener;
    if (listener->note) {
        char detail[256];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(detail, sizeof detail, format, arguments);
        va_end(arguments);
        uavs_utf8_trim(detail);
        uavs_utf8_mend(detail);
        listener->note(listener->context, self, kind, detail);
    }
}

void uavs_record(const struct uavs_self *self, const struct uavs_record_type *type,
                 const char *label, const double *values)
{
    const struct uavs_listener *listener = &self->state->listener;
    if (listener->record && (listener->measures || !type->measured)) {
        listener->record(listener->context, type, self->now_ns,
                         label ? label : uavs_entity_name(self).text, values);
    }
}

struct uavs_entity_name uavs_member_name(const struct uavs_system *system, uint32_t member)
{
    struct uavs_entity_name name;
    if (member < system->nnames) {
        snprintf(name.text, sizeof name.text, "%s", system->names[member]);
        return name;
    }
    snprintf(name.text, sizeof name.text, system->numbered ? "%s.%" PRIu32 : "%s", system->name,
             member);
    return name;
}

struct uavs_entity_name uavs_entity_name(const struct uavs_self *self)
{
    return uavs_member_name(self->module->system, uavs_member(self));
}
