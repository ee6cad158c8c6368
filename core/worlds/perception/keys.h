/* A roster (engine/roster.h) that an instance keeps in a field of its own. */
#ifndef UAVS_WORLDS_PERCEPTION_KEYS_H
#define UAVS_WORLDS_PERCEPTION_KEYS_H

#include "engine/audit.h"
#include "engine/roster.h"
#include "engine/state.h"

#define UAVS_ROSTER_TYPE .role = UAVS_STATE, .type = UAVS_WHOLE, .width = 3

static inline struct uavs_roster uavs_get_roster(const struct uavs_self *self, int field)
{
    struct uavs_vec3 numbers = uavs_get3(self, field);
    return (struct uavs_roster){(int64_t)numbers.x, (int64_t)numbers.y, (int64_t)numbers.z};
}

/* As uavs_roster_enter, in the module's first pool. */
static inline void *uavs_enter_key(const struct uavs_self *self, int field, int64_t key)
{
    struct uavs_roster roster = uavs_get_roster(self, field);
    void *record =
        uavs_roster_enter(self->state, uavs_pool_of(self->state, self->module, 0), &roster, key);
    uavs_put3(
        self, field,
        (struct uavs_vec3){(double)roster.first, (double)roster.capacity, (double)roster.count});
    return record;
}

/* Claims its run of that pool, whose lists of free room have been audited. */
static inline bool uavs_audit_keys(struct uavs_audit *audit, const struct uavs_self *self,
                                   int field)
{
    struct uavs_roster roster = uavs_get_roster(self, field);
    return uavs_audit_roster(audit, uavs_at(self, field, 0),
                             uavs_pool_of(self->state, self->module, 0), &roster);
}

#endif
