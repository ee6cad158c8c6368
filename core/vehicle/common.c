#include "vehicle/common.h"

/* The slots of the first instance and of the first that is unlike it, if any. It is empty while
 * there is doubt. */
const struct uavs_pool_type uavs_common_pools[1] = {{"variants", "slot", sizeof(int64_t), 2, true}};

void uavs_doubt_common(const struct uavs_self *self)
{
    uavs_pool_of(self->state, self->module, 0)->count = 0;
}

static bool is_like(const struct uavs_self *self, const double *lane, int field)
{
    bool alike = true;
    for (size_t i = 0; i < uavs_field_width(&self->module->kind->fields[field]); i++) {
        const double *other = lane + self->offset[field] + i * UAVS_LANES;
        alike &=
            memcmp((const char *)uavs_at(self, field, i), (const char *)other, sizeof *other) == 0;
    }
    return alike;
}

static void list_variants(struct uavs_batch all, struct uavs_pool *pool, int first, int last)
{
    UAVS_EACH (self, &all) {
        bool listed = pool->count > 0;
        for (int field = first; listed && field <= last; field++) {
            listed = is_like(&self, all.blocks, field);
        }
        if (!listed) {
            int64_t *slot = uavs_pool_extend(all.state, pool, 1);
            if (!slot) {
                pool->count = 0;
                return;
            }
            *slot = (int64_t)self.slot;
        }
        if (pool->count > 1) {
            return;
        }
    }
}

const double *uavs_find_common(const struct uavs_batch *batch, int first, int last)
{
    const struct uavs_group *group = &batch->state->groups[batch->module->system->index];
    /* A vacant lane has lost its values, and a convoy carries other systems' entities too. */
    if (group->vacant > 0 || batch->blocks == batch->state->convoy_blocks) {
        return NULL;
    }
    struct uavs_pool *pool = uavs_pool_of(batch->state, batch->module, 0);
    if (pool->count == 0) {
        list_variants(uavs_batch_of(batch->state, batch->module), pool, first, last);
    }
    return pool->count == 1 ? group->blocks : NULL;
}
