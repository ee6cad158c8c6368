/* The conduct module: which order a twin's vehicle has accepted, and how it carries that out. It
 * learns all from the log, so a live run and the replay of its recording agree (uavs-orders(7)). */
#ifndef UAVS_TWIN_CONDUCT_H
#define UAVS_TWIN_CONDUCT_H

#include "autonomy/plan.h"
#include "model/builder.h"
#include "twin/fleet.h"

/* Gives the fleet that is being built its module, if the scenario takes decisions as it runs. */
enum uavs_status uavs_build_conduct(struct uavs_builder *builder, struct uavs_fleet *fleet);

/* The plan that a branch gives to a member of the fleet, or NULL. */
const struct uavs_plan *uavs_branch_plan(const struct uavs_branch *branch,
                                         const struct uavs_fleet *fleet, uint32_t member);

/* Whether a twin's vehicle is to be given a plan that begins so. Only a take-off lifts one off the
 * ground. `twin` is its sync module. */
bool uavs_may_order(const struct uavs_self *twin, const struct uavs_plan_step *first);

/* These take any of the twin's modules whose setup is its fleet, and do nothing without a conduct
 * module. */

/* The vehicle has accepted a step, counted from 0, of the plan that a branch has for it. False if
 * the scenario has no such step. */
bool uavs_conduct_accept(const struct uavs_self *twin, const char *branch, size_t step);

/* The vehicle will not get the rest of its order. */
void uavs_conduct_abandon(const struct uavs_self *twin);

/* The vehicle is heard again, and may have missed the branch in force. */
void uavs_conduct_rejoin(const struct uavs_self *twin);

/* The vehicle has left the ground. Unless its order lifted it, the new flight starts afresh. */
void uavs_conduct_lift(const struct uavs_self *twin);

/* Takes an event of the log, which may show that the vehicle has left its order. */
void uavs_conduct_hear(const struct uavs_self *twin, const struct uavs_logged_event *event);

struct uavs_errand {
    size_t branch; /* that it last accepted in this flight, or 0 */
    size_t step;   /* from 0 */
    bool stands;   /* nobody has overruled it */
    bool done;     /* the vehicle is ready for the next */
};
struct uavs_errand uavs_conduct_errand(const struct uavs_self *twin);

/* In a live decision's future: takes back a branch's plan that its vehicle would not be given. */
void uavs_conduct_withhold(const struct uavs_self *twin);

/* In a future: has the twin's plan keep the pace at which its vehicle has obeyed so far. */
void uavs_conduct_pace(const struct uavs_self *twin);

/* In a future: gives the twin's plan the rest of its order. False if it has none. */
bool uavs_conduct_go_on(const struct uavs_self *twin);

extern const struct uavs_kind uavs_conduct_kind;

#endif
