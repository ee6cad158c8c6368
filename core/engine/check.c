/* Finds a number that is no longer finite, and names it. */
#include "base/text.h"
#include "engine/guest.h"
#include "engine/lanes.h"

static void check_field(struct uavs_state *state, const struct uavs_module *module, int f)
{
    const struct uavs_field *field = &module->kind->fields[f];
    size_t width = uavs_field_width(field);
    struct uavs_batch batch = uavs_batch_of(state, module);
    UAVS_EACH (self, &batch) {
        for (size_t i = 0; i < width; i++) {
            if (!isfinite(*uavs_at(&self, f, i))) {
                uavs_state_fail(state,
                                "%s.%s of %s is no longer finite; check its airframe, gains and "
                                "modules, or shorten the clock's substep",
                                module->id, field->name, uavs_entity_name(&self).text);
                return;
            }
        }
    }
}

static bool is_checked(const struct uavs_field *field)
{
    return (field->role == UAVS_OUTPUT || field->role == UAVS_STATE) && field->type == UAVS_REAL;
}

/* Nought times a number is nought, unless that is not finite. */
static bool are_finite(const struct uavs_batch *batch)
{
    const struct uavs_kind *kind = batch->module->kind;
    uavs_mask spoilt = {0};
    for (int f = 0; f < (int)kind->nfields; f++) {
        size_t width = is_checked(&kind->fields[f]) ? uavs_field_width(&kind->fields[f]) : 0;
        for (size_t i = 0; i < width; i++) {
            UAVS_EACH_VECTOR (lanes, batch) {
                spoilt |=
                    uavs_occupied(lanes) & ~uavs_equal(0 * uavs_load(lanes, f, i), uavs_all(0));
            }
        }
    }
    return uavs_bits_of(spoilt) == 0;
}

/* Goes through a few blocks at a time, so that each is fetched once. */
static bool is_finite(struct uavs_state *state, const struct uavs_system *system)
{
    const size_t most = 4 * UAVS_LANES;
    const struct uavs_group *group = &state->groups[system->index];
    bool finite = true;
    for (size_t first = 0; first < group->count; first += most) {
        struct uavs_batch tile = {.blocks = uavs_lane_at(group->blocks, system->stride, first),
                                  .stride = system->stride,
                                  .count =
                                      group->count - first < most ? group->count - first : most};
        for (size_t i = 0; i < system->nmodules; i++) {
            tile.module = system->modules[i];
            finite &= are_finite(&tile);
        }
    }
    return finite;
}

static void find_infinite(struct uavs_state *state, const struct uavs_system *system)
{
    for (size_t i = 0; i < system->nmodules; i++) {
        const struct uavs_module *module = system->modules[i];
        for (int f = 0; f < (int)module->kind->nfields; f++) {
            if (is_checked(&module->kind->fields[f])) {
                check_field(state, module, f);
            }
        }
    }
}

enum uavs_status uavs_state_check(struct uavs_state *state, struct uavs_error *err)
{
    uavs_settle_guests(state);
    for (size_t i = 0; i < state->graph->nsystems; i++) {
        if (!is_finite(state, state->graph->systems[i])) {
            find_infinite(state, state->graph->systems[i]);
        }
    }
    if (!state->failure[0]) {
        return UAVS_OK;
    }
    return uavs_fail(err, UAVS_ERUN, UAVS_NOWHERE, "by %s s, %s",
                     uavs_digits(uavs_seconds(state->now_ns)).text, state->failure);
}
