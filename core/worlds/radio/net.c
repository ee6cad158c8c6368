#include "worlds/radio/net.h"

#include "engine/heap.h"

const struct uavs_tuning *uavs_net_tune(struct uavs_state *state, const struct uavs_module *module)
{
    static const struct uavs_tuning idle = {0};
    const struct uavs_self self = uavs_world_self(state, module), *radio = &self;
    struct uavs_pool *pool = uavs_pool_of(state, module, RADIO_TUNING);
    struct uavs_tuning *tuning = uavs_pool_extend(radio->state, pool, 1);
    if (tuning && !uavs_radio_tuning(radio->module, radio, tuning)) {
        uavs_state_fail(radio->state, "radio %s cannot send ofdm at %gMbps; use " UAVS_OFDM_RATES,
                        radio->module->system->name, tuning->data.rate_bps / 1e6);
    }
    return tuning ? tuning : &idle;
}

static uint64_t draw(const struct uavs_net *net, int64_t antenna, uint64_t bound)
{
    struct uavs_self self = uavs_antenna_self(net, antenna);
    if (!self.lane) {
        return 0;
    }
    struct uavs_rng rng = uavs_get_stream(&self, ANTENNA_CHANCE);
    uint64_t drawn = bound ? uavs_rng_below(&rng, bound) : uavs_rng_next(&rng);
    uavs_put_stream(&self, ANTENNA_CHANCE, rng);
    return drawn;
}

uint64_t uavs_antenna_draw(const struct uavs_net *net, int64_t antenna)
{
    return draw(net, antenna, 0);
}

int64_t uavs_antenna_draw_to(const struct uavs_net *net, int64_t antenna, int64_t most)
{
    return (int64_t)draw(net, antenna, (uint64_t)most + 1);
}

void uavs_chain_add(const struct uavs_pool *pool, struct uavs_chain *chain, int64_t index)
{
    *(int64_t *)uavs_heap_at(pool, index) = 0;
    *(chain->head ? (int64_t *)uavs_heap_at(pool, chain->tail) : &chain->head) = index;
    chain->tail = index;
}

int64_t uavs_chain_take(const struct uavs_pool *pool, struct uavs_chain *chain)
{
    int64_t index = chain->head;
    chain->head = index ? *(int64_t *)uavs_heap_at(pool, index) : 0;
    return index;
}
