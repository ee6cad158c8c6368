/* <fault>: something that goes wrong at a time. Each is a world of its own: a *mishap* strikes
 * vehicles once and for good, *attrition* does so at a rate, and a *disruption* strikes radios or
 * sensors in spells. */
#ifndef UAVS_WORLDS_FAULTS_FAULT_H
#define UAVS_WORLDS_FAULTS_FAULT_H

#include "model/registry.h"
#include "worlds/fault_state.h"

extern const struct uavs_field uavs_fault_fields[FAULT_FIELDS];

/* In each kind's `start`: sets the timer of a fault that is not in a branch. */
void uavs_fault_schedule(const struct uavs_self *fault);

/* A branch's order, which sets the timer of a fault's module from now. */
void uavs_fault_order(struct uavs_state *state, const void *module);

void uavs_fault_draw_salt(const struct uavs_self *fault);

/* The salt, and the timers of a fault that has a record for each member in a pool. */
bool uavs_fault_audit(struct uavs_audit *audit, const struct uavs_self *fault,
                      const struct uavs_pool *members);

/* A blind future does not know of what the scenario has scheduled. */
static inline bool uavs_fault_is_unforeseen(const struct uavs_self *fault, int what)
{
    return what == FAULT_SCHEDULED && fault->state->fork.how == UAVS_BLIND_FUTURE;
}

/* These check a configured fault, and make its setup. */
enum uavs_status uavs_mishap_build(struct uavs_builder *builder, const struct uavs_node *node,
                                   struct uavs_module *fault);
enum uavs_status uavs_disruption_build(struct uavs_builder *builder, const struct uavs_node *node,
                                       struct uavs_module *fault);

extern const struct uavs_element uavs_fault_element;
extern const struct uavs_kind uavs_mishap_kind, uavs_attrition_kind;

#endif
