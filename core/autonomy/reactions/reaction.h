/* Reactions: steps that interrupt a plan on a perception, a message, a timer or a threshold. */
#ifndef UAVS_AUTONOMY_REACTIONS_REACTION_H
#define UAVS_AUTONOMY_REACTIONS_REACTION_H

#include "autonomy/activity.h"
#include "model/elements.h"
#include "worlds/perception/company.h"

enum uavs_trigger {
    UAVS_ON_DETECTION,
    UAVS_ON_REPORT,
    UAVS_ON_MESSAGE,
    UAVS_ON_TIMER,
    UAVS_ON_THRESHOLD
};

/* The setup of a swarm's module for one reaction. */
struct uavs_reflex {
    enum uavs_trigger trigger;
    enum uavs_action last;
    double priority;
    const struct uavs_module *plan;
    struct uavs_plan steps;

    const struct uavs_module *contacts;
    struct uavs_company subjects; /* or none, for all */
    uint64_t sound;               /* or 0, for any contact */
    bool again;

    const struct uavs_module *watched;
    int field;
    size_t number;
    double least, most;
};

/* The key of the contact that an instance of such a module last answered, or 0. */
int64_t uavs_reflex_contact(const struct uavs_self *self);

/* The struct uavs_client function of a reflex on a message. */
struct uavs_delivery;
void uavs_reflex_hear(const struct uavs_self *self, const struct uavs_delivery *delivery);

/* The rows that both the element and the module have. */
enum { REFLEX_AT, REFLEX_EVERY, REFLEX_TIMES, REFLEX_ATTRIBUTES };

/* clang-format off */
#define UAVS_REFLEX_ROWS(first) \
    [(first) + REFLEX_AT] = {"at", "of a timer: when it first rings; by default after every", \
        .role = UAVS_PARAMETER, .initial = true, .unit = "s", .max = UAVS_LONGEST_TIME_S}, \
    [(first) + REFLEX_EVERY] = {"every", "of a timer: the time between rings", \
        .role = UAVS_PARAMETER, .unit = "s", .min = 1e-3, .max = UAVS_LONGEST_TIME_S}, \
    [(first) + REFLEX_TIMES] = {"times", "how often each member may react", \
        .role = UAVS_PARAMETER, .type = UAVS_WHOLE, .fallback = "1000000000", .max = 1e9}
/* clang-format on */

extern const struct uavs_element uavs_reaction_element;
extern const struct uavs_kind uavs_reflex_kind;
extern const struct uavs_kind uavs_reflex_count_kind;

extern const struct uavs_element uavs_approach_element;

#endif
