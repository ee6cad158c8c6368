/* The consensus-based bundle algorithm (Choi, Brunet and How, 2009). A bid is a task's gain to the
 * bidder's route, but no more than its bid before, so that gains diminish whatever the layout. */
#ifndef UAVS_AUTONOMY_TASKS_CBBA_H
#define UAVS_AUTONOMY_TASKS_CBBA_H

#include "autonomy/tasks/view.h"

enum { UAVS_LARGEST_BUNDLE = 8 };

/* An agent's own tasks. Start from {0}. */
struct uavs_bundle {
    size_t count;
    int64_t won[UAVS_LARGEST_BUNDLE];   /* in the order of bidding */
    int64_t route[UAVS_LARGEST_BUNDLE]; /* in the order of flying */
};

/* Takes in the claims of another agent's view. Do so before its reports. */
void uavs_cbba_merge(const struct uavs_task_view *own, const struct uavs_task_view *other);

/* Drops the tasks that are closed; and the first that was outbid, with all that were won since. */
void uavs_cbba_release(const struct uavs_task_view *view, struct uavs_bundle *bundle);

/* Bids for tasks until the bundle has `most`, as the agent's own report has it at a time. */
void uavs_cbba_bid(const struct uavs_task_view *view, struct uavs_bundle *bundle, size_t most,
                   double now_s);

#endif
