/* Central assignment: one agent gives each of the others one task at a time. */
#ifndef UAVS_AUTONOMY_TASKS_CENTRAL_H
#define UAVS_AUTONOMY_TASKS_CENTRAL_H

#include "autonomy/tasks/view.h"

/* Shares the open tasks among the agents that serve and have reported after a time, for the
 * greatest worth in all. One that has arrived at a task keeps it. `digest` stands for those tasks
 * and agents, and while they stay the same, so does the assignment: a vehicle on a detour might
 * else be sent to and fro for ever. False when memory runs out. */
bool uavs_central_assign(const struct uavs_task_view *view, int64_t after_ns, uint64_t *digest);

#endif
