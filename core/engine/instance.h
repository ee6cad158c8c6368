/* How a kind's functions reach the fields of its instances.
 *
 * The entities of a system lie in blocks of UAVS_LANES. Within a block each number of each field is
 * one vector, with a lane for each entity, so a kernel can work on whole blocks while plain code
 * works on one `self` at a time. Every number is a double; whole numbers are exact up to 2^53. */
#ifndef UAVS_ENGINE_INSTANCE_H
#define UAVS_ENGINE_INSTANCE_H

#include <string.h>

#include "base/maths.h"
#include "base/random.h"
#include "engine/graph.h"

#define UAVS_LANES ((size_t)4)

/* Each block begins with the engine's own fields. */
enum {
    UAVS_HEADER_SERIAL = 0,                /* the member's number + 1, or 0 in a vacant lane */
    UAVS_HEADER_SEQUENCE = 1 * UAVS_LANES, /* events that it has posted */
    UAVS_HEADER_END = 2 * UAVS_LANES,
};

/* Some consecutive instances of one module. Lanes may be vacant, also past `count` in the last
 * block; a kernel may compute on them, as nothing reads the result. */
struct uavs_batch {
    struct uavs_state *state;
    const struct uavs_module *module;
    double *blocks;
    size_t stride; /* doubles from one block to the next */
    size_t first;  /* the slot of the first lane */
    size_t count;  /* lanes */
    int64_t now_ns;
    double dt_s; /* the module's period */
};

/* One instance. It is valid until an entity is spawned. */
struct uavs_self {
    struct uavs_state *state;
    const struct uavs_module *module;
    const uint32_t *offset;
    double *lane; /* NULL for no instance */
    size_t slot;
    int64_t now_ns;
};

/* Where the lane with this index begins, among blocks that are `stride` doubles apart. */
static inline double *uavs_lane_at(double *blocks, size_t stride, size_t index)
{
    return blocks + index / UAVS_LANES * stride + index % UAVS_LANES;
}

/* The first instance in the batch at or after `slot`. */
static inline struct uavs_self uavs_self_from(const struct uavs_batch *batch, size_t slot)
{
    struct uavs_self self = {batch->state, batch->module, batch->module->offset,
                             NULL,         slot,          batch->now_ns};
    for (size_t i = slot - batch->first; i < batch->count; i++, self.slot++) {
        double *lane = uavs_lane_at(batch->blocks, batch->stride, i);
        if (lane[UAVS_HEADER_SERIAL] != 0) {
            self.lane = lane;
            break;
        }
    }
    return self;
}

#define UAVS_EACH(self, batch)                                                        \
    for (struct uavs_self(self) = uavs_self_from(batch, (batch)->first); (self).lane; \
         (self) = uavs_self_from(batch, (self).slot + 1))

/* The same entity's instance of another module of its system. */
static inline struct uavs_self uavs_sibling(const struct uavs_self *self,
                                            const struct uavs_module *module)
{
    struct uavs_self sibling = *self;
    sibling.module = module;
    sibling.offset = module->offset;
    return sibling;
}

/* The entity's number within its system, from 0, in order of spawning. */
static inline uint32_t uavs_member(const struct uavs_self *self)
{
    return (uint32_t)self->lane[UAVS_HEADER_SERIAL] - 1;
}

/* Whether the field is a part of the module's own state, and not a setting or another's output. */
static inline bool uavs_module_holds(const struct uavs_module *module, size_t field)
{
    return module->kind->fields[field].role != UAVS_SETTING && !module->links[field].module;
}

/* Number `index` of a field. Write only to your own outputs and state. */
static inline double *uavs_at(const struct uavs_self *self, int field, size_t index)
{
    return self->lane + self->offset[field] + index * UAVS_LANES;
}

static inline double uavs_get(const struct uavs_self *self, int field)
{
    return *uavs_at(self, field, 0);
}

/* The least value of a field over a batch; NaN if it is empty. */
static inline double uavs_least(const struct uavs_batch *batch, int field)
{
    double least = NAN;
    UAVS_EACH (self, batch) {
        least = uavs_min(least, uavs_get(&self, field));
    }
    return least;
}

static inline void uavs_put(const struct uavs_self *self, int field, double value)
{
    *uavs_at(self, field, 0) = value;
}

static inline bool uavs_is(const struct uavs_self *self, int field)
{
    return uavs_get(self, field) != 0;
}

static inline void uavs_increase(const struct uavs_self *self, int field, double amount)
{
    *uavs_at(self, field, 0) += amount;
}

static inline struct uavs_vec3 uavs_get3(const struct uavs_self *self, int field)
{
    const double *x = uavs_at(self, field, 0);
    return (struct uavs_vec3){x[0], x[UAVS_LANES], x[2 * UAVS_LANES]};
}

static inline void uavs_put3(const struct uavs_self *self, int field, struct uavs_vec3 value)
{
    double *x = uavs_at(self, field, 0);
    x[0] = value.x;
    x[UAVS_LANES] = value.y;
    x[2 * UAVS_LANES] = value.z;
}

/* Get a stream, draw from it, and put it back. */
static inline struct uavs_rng uavs_get_stream(const struct uavs_self *self, int field)
{
    struct uavs_rng rng;
    memcpy(&rng.state_high, uavs_at(self, field, 0), sizeof(double));
    memcpy(&rng.state_low, uavs_at(self, field, 1), sizeof(double));
    memcpy(&rng.increment_high, uavs_at(self, field, 2), sizeof(double));
    memcpy(&rng.increment_low, uavs_at(self, field, 3), sizeof(double));
    return rng;
}

static inline void uavs_put_stream(const struct uavs_self *self, int field, struct uavs_rng rng)
{
    memcpy(uavs_at(self, field, 0), &rng.state_high, sizeof(double));
    memcpy(uavs_at(self, field, 1), &rng.state_low, sizeof(double));
    memcpy(uavs_at(self, field, 2), &rng.increment_high, sizeof(double));
    memcpy(uavs_at(self, field, 3), &rng.increment_low, sizeof(double));
}

/* The first number of a setting. */
static inline double uavs_setting(const struct uavs_module *module, int field)
{
    return module->values[field].number[0];
}

#endif
