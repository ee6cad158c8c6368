#include "engine/entity.h"

#include <stdlib.h>

#include "base/pages.h"
#include "engine/scatter.h"

const struct uavs_pool_type uavs_patch_pool_type = {
    .name = "patches",
    .columns = "time_ns module field member n0 n1 n2 n3 n4 n5 n6 n7",
    .size = sizeof(struct uavs_patch),
    .limit = 1 << 24,
};

static void put_numbers(const struct uavs_self *self, int field, const double *numbers)
{
    for (size_t i = 0; i < uavs_field_width(&self->module->kind->fields[field]); i++) {
        *uavs_at(self, field, i) = numbers[i];
    }
}

static double *lane_at(const struct uavs_group *group, const struct uavs_system *system,
                       size_t slot)
{
    return uavs_lane_at(group->blocks, system->stride, slot);
}

static void clear_lane(double *lane, const struct uavs_system *system)
{
    for (size_t at = 0; at < system->stride; at += UAVS_LANES) {
        lane[at] = 0;
    }
}

bool uavs_group_reserve(struct uavs_group *group, const struct uavs_system *system, size_t slots)
{
    size_t wanted = (slots + UAVS_LANES - 1) / UAVS_LANES;
    if (wanted <= group->capacity) {
        return true;
    }
    size_t capacity = wanted > 2 * group->capacity ? wanted : 2 * group->capacity;
    size_t block_bytes = system->stride * sizeof(double);
    void *blocks = uavs_pages_alloc(capacity * block_bytes);
    if (!blocks) {
        return false;
    }
    if (group->capacity > 0) {
        memcpy(blocks, group->blocks, group->capacity * block_bytes);
    }
    free(group->blocks);
    group->blocks = blocks;
    group->capacity = capacity;
    return true;
}

/* The lowest vacant slot, zeroed. The group has room for one more. */
static size_t take_slot(struct uavs_group *group, const struct uavs_system *system)
{
    size_t slot = 0;
    if (group->vacant > 0) {
        group->vacant--;
        while (lane_at(group, system, slot)[UAVS_HEADER_SERIAL] != 0) {
            slot++;
        }
    } else {
        slot = group->count++;
        if (slot % UAVS_LANES == 0) {
            memset(lane_at(group, system, slot), 0, system->stride * sizeof(double));
        }
    }
    clear_lane(lane_at(group, system, slot), system);
    return slot;
}

void uavs_fill_fields(const struct uavs_self *self)
{
    const struct uavs_module *module = self->module;
    for (int f = 0; f < (int)module->kind->nfields; f++) {
        if (module->kind->fields[f].type == UAVS_STREAM) {
            uavs_put_stream(self, f,
                            uavs_rng_keyed(self->state->luck, module->system->key,
                                           uavs_member(self), module->purpose[f]));
        } else if (uavs_module_holds(module, (size_t)f) && !module->shares[f]) {
            put_numbers(self, f, module->values[f].number);
        }
    }
    const struct uavs_pool *pool = uavs_engine_pool(self->state, UAVS_PATCH_POOL);
    const struct uavs_patch *patches = uavs_pool_records(pool);
    for (size_t i = 0; i < pool->count; i++) {
        if (patches[i].module == module->index && patches[i].member == UAVS_ALL_MEMBERS) {
            put_numbers(self, (int)patches[i].field, patches[i].numbers);
        }
    }
    uavs_scatter_member(self);
}

static void copy_shadows(double *lane, const struct uavs_shadow *shadows, size_t count)
{
    for (const struct uavs_shadow *shadow = shadows; count-- > 0; shadow++) {
        for (size_t at = 0; at < shadow->width * UAVS_LANES; at += UAVS_LANES) {
            lane[shadow->copy + at] = lane[shadow->source + at];
        }
    }
}

bool uavs_spawn(struct uavs_state *state, const struct uavs_system *system,
                struct uavs_handle *handle)
{
    return uavs_spawn_member(state, system, state->groups[system->index].spawned, handle);
}

bool uavs_spawn_member(struct uavs_state *state, const struct uavs_system *system, uint32_t member,
                       struct uavs_handle *handle)
{
    struct uavs_group *group = &state->groups[system->index];
    size_t wanted = group->count < system->count ? system->count : group->count + 1;
    if (!uavs_group_reserve(group, system, wanted)) {
        uavs_state_fail(state, "out of memory");
        return false;
    }
    *handle = (struct uavs_handle){(uint32_t)take_slot(group, system), member};
    group->spawned = (member > group->spawned ? member : group->spawned) + 1;
    double *lane = lane_at(group, system, handle->slot);
    lane[UAVS_HEADER_SERIAL] = member + 1.0;

    const struct uavs_self entity = {state, .lane = lane, .slot = handle->slot,
                                     .now_ns = state->now_ns};
    for (size_t i = 0; i < system->nmodules; i++) {
        struct uavs_self self = uavs_sibling(&entity, system->modules[i]);
        uavs_fill_fields(&self);
    }
    for (size_t i = 0; i < system->nmodules; i++) {
        struct uavs_self self = uavs_sibling(&entity, system->modules[i]);
        copy_shadows(lane, system->delays, system->ndelays);
        if (self.module->kind->tune) {
            self.module->kind->tune(&self);
        }
        if (self.module->kind->start) {
            self.module->kind->start(&self);
        }
    }
    copy_shadows(lane, system->delays, system->ndelays);
    copy_shadows(lane, system->watches, system->nwatches);
    return true;
}

/* A member has the slot of its number until others have come and gone. */
struct uavs_self uavs_member_self(struct uavs_state *state, const struct uavs_module *module,
                                  uint32_t member)
{
    struct uavs_self likely = uavs_self_of(state, module, (struct uavs_handle){member, member});
    if (likely.lane || member >= state->groups[module->system->index].spawned) {
        return likely;
    }
    struct uavs_batch batch = uavs_batch_of(state, module);
    UAVS_EACH (self, &batch) {
        if (uavs_member(&self) == member) {
            return self;
        }
    }
    return likely;
}

static void spawn_first(struct uavs_state *state, bool worlds)
{
    for (size_t i = 0; i < state->graph->nsystems; i++) {
        const struct uavs_system *system = state->graph->systems[i];
        size_t count = uavs_system_is_world(system) == worlds && !system->late ? system->count : 0;
        struct uavs_handle handle;
        while (count > 0 && !state->failure[0] && uavs_spawn(state, system, &handle)) {
            count--;
        }
    }
}

void uavs_populate(struct uavs_state *state)
{
    spawn_first(state, true);
    spawn_first(state, false);
}

void uavs_despawn(const struct uavs_self *self)
{
    const struct uavs_system *system = self->module->system;
    clear_lane(self->lane, system);
    self->state->groups[system->index].vacant++;
}

void uavs_patch(struct uavs_state *state, const struct uavs_module *module, int field,
                int64_t member, const double *numbers)
{
    struct uavs_patch *patch = uavs_pool_extend(state, uavs_engine_pool(state, UAVS_PATCH_POOL), 1);
    if (!patch) {
        return;
    }
    *patch = (struct uavs_patch){state->now_ns, module->index, field, member, {0}};
    memcpy(patch->numbers, numbers,
           uavs_field_width(&module->kind->fields[field]) * sizeof(double));

    struct uavs_batch batch = uavs_batch_of(state, module);
    UAVS_EACH (self, &batch) {
        if (member == UAVS_ALL_MEMBERS || member == uavs_member(&self)) {
            put_numbers(&self, field, numbers);
            if (module->kind->tune) {
                module->kind->tune(&self);
            }
        }
    }
}
