/* A guest holds a part of the state in a form of its own, such as an interpreter's tables. Its
 * module's pools have the same, but are brought up to date only when they are to be looked at. */
#ifndef UAVS_ENGINE_GUEST_H
#define UAVS_ENGINE_GUEST_H

#include "engine/state.h"

/* A kind makes one when it first needs it, and adds it to state->guests. */
struct uavs_guest {
    const struct uavs_module *module;
    struct uavs_state *state;
    /* Writes the pools. What it writes may not depend on when it has been called before. */
    void (*settle)(struct uavs_guest *guest);
    /* The pools are being replaced, and are the truth from now on. */
    void (*forget)(struct uavs_guest *guest);
    void (*release)(struct uavs_guest *guest);
    struct uavs_guest *next;
};

/* The module's, or NULL while it has none. */
static inline struct uavs_guest *uavs_find_guest(const struct uavs_self *self)
{
    struct uavs_guest *guest = self->state->guests;
    while (guest && guest->module != self->module) {
        guest = guest->next;
    }
    return guest;
}

/* Call it before reading every pool. Copying, checking and fingerprinting do. */
static inline void uavs_settle_guests(const struct uavs_state *state)
{
    for (struct uavs_guest *guest = state->guests; guest; guest = guest->next) {
        guest->settle(guest);
    }
}

#endif
