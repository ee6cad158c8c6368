/* New luck for a state, and forks of it. */
#include "engine/state.h"

void uavs_state_reseed(struct uavs_state *state, struct uavs_luck luck)
{
    state->luck = luck;
    for (size_t m = 0; m < state->graph->nmodules; m++) {
        const struct uavs_module *module = state->graph->modules[m];
        struct uavs_batch batch = uavs_batch_of(state, module);
        for (int f = 0; f < (int)module->kind->nfields; f++) {
            if (module->kind->fields[f].type != UAVS_STREAM) {
                continue;
            }
            UAVS_EACH (self, &batch) {
                uavs_put_stream(&self, f,
                                uavs_rng_keyed(luck, module->system->key, uavs_member(&self),
                                               module->purpose[f]));
            }
        }
    }
}

void uavs_state_fork(struct uavs_state *state, enum uavs_forking how, struct uavs_luck luck)
{
    state->fork = (struct uavs_fork){how, state->now_ns};
    if (uavs_is_future(state)) {
        uavs_state_reseed(state, luck);
    }
    for (size_t m = 0; m < state->graph->nmodules; m++) {
        const struct uavs_module *module = state->graph->modules[m];
        if (module->kind->fork) {
            struct uavs_batch batch = uavs_batch_of(state, module);
            UAVS_EACH (self, &batch) {
                module->kind->fork(&self);
            }
        }
    }
}
